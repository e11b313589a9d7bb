//! Unreal's lists of tags.

use crate::{assert_refused, assert_same};

const INI: &str = "import = [{ file = 'Tags.ini', into = 'tags', ignore = ['Odd-one'] }]";

#[test]
fn only_the_lists_count() {
    let ini = r#"[/Script/GameplayTags.GameplayTagsSettings]
        InvalidTagCharacters="\"',"
        +GameplayTagRedirects=(OldTagName="Old",NewTagName="A.B")
        +GameplayTagList=(Tag="A.B",DevComment="")
        ;+GameplayTagList=(Tag="Commented",DevComment="")
        GameplayTagList=(DevComment="a \", Tag=\"Quoted\"", Tag = "C")
        +RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag="D",DevComment="")
        +GameplayTagList=(Tag="Odd-one")
        +GameplayTagList=(Tag="Gone")
        -GameplayTagList=(Tag="Gone")"#;
    assert_same(INI, ini.replace('\n', "\r\n"), "tags = ['A.B', 'C', 'D']");
    let table = "---,Tag,DevComment\n0,A.B,\n1,C,\"a, b\"";
    assert_same("import = [{ file = 't.csv', into = 'tags' }]", table, "tags = ['C', 'A.B']");
}

#[test]
fn errors() {
    assert_refused(INI, "[A]\n+GameplayTagList=(Tag=\"A B\")", &["Tags.ini:2:24", "is no tag"]);
    assert_refused(INI, "[A]\n+GameplayTagList=(Name=\"A\")", &["Tags.ini:2:1", "expected"]);
    assert_refused(INI, "[Engine]\nFrameRate=60", &["rules.toml:1", "no line such as"]);
}
