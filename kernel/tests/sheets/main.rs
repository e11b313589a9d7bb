//! Tables give the rules that the same numbers would give in TOML, or a message that names the cell.

mod curves;
mod imports;
mod tags;
#[cfg(feature = "spreadsheets")]
mod workbooks;

use tickwright::{LoadError, Patch, Rules, Suite};

/// The table has the name that the rules give first as a `file`.
fn load(rules: &str, table: impl AsRef<[u8]>) -> Result<Rules, LoadError> {
    let name = rules.split("file = '").nth(1).and_then(|rest| rest.split('\'').next()).unwrap();
    Rules::builder().file("rules.toml", rules).file(name, table).build()
}

/// They have the fingerprint of `written`, also when they are stored without the table.
#[track_caller]
fn assert_same(rules: &str, table: impl AsRef<[u8]>, written: &str) {
    let shown = String::from_utf8_lossy(table.as_ref()).into_owned();
    let loaded = load(rules, table).unwrap_or_else(|error| panic!("{shown}\n{error}"));
    let expected = Rules::parse(written).unwrap().fingerprint();
    let stored = Patch::of(&loaded).load(None).unwrap();
    let [text] = stored.sources() else { panic!("more than one file is stored") };
    let text = String::from_utf8_lossy(text.bytes());
    assert_eq!([loaded.fingerprint(), stored.fingerprint()], [expected; 2], "{shown}\n{text}");
    loaded.warnings();
}

/// There is one error, and it has all of these parts.
#[track_caller]
fn assert_refused(rules: &str, table: impl AsRef<[u8]>, parts: &[&str]) {
    let shown: String = String::from_utf8_lossy(table.as_ref()).chars().take(200).collect();
    let error = load(rules, table).expect_err(&shown);
    let message = error.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{shown}\n{message}");
    let [only] = error.diagnostics() else { panic!("{shown}\n{message}") };
    assert!(only.source_text().get(only.span().unwrap()).is_some());
}

#[test]
fn the_samples_pass_their_scenarios() {
    for name in ["curves", "rows", "unreal"] {
        let path = format!("{}/tests/sheets/files/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        let suite = Suite::build(Rules::builder().path(path)).unwrap();
        suite.scenarios()[0].test().unwrap();
        assert!(suite.rules().sources().iter().all(|source| source.holds_rules()));
        let files = suite.rules().sources().iter();
        let again = files.fold(Rules::builder(), |all, it| all.file(it.name(), it.bytes()));
        assert_eq!(again.build().unwrap().fingerprint(), suite.rules().fingerprint());
    }
}

#[test]
fn no_cut_or_changed_byte_makes_a_load_panic() {
    let rules = |file: &str| {
        format!(
            "import = [{{ file = '{file}', into = 'effect', extends = 'P' }}, {{ file = '{file}', into = 'tags' }}]
            effect.P = {{ duration = 'data.B' }}
            curve = {{ A = {{ file = '{file}' }}, B = {{ file = '{file}', column = 'B', where = {{ tags = 'T' }} }} }}"
        )
    };
    for (file, text) in [
        ("t.csv", "é,B,tags,on_end\r\n\r\nA,\"1,5\",T,\"[{ cue = 'é' }]\"\r\nLV2,3,\"T\nU\",\n"),
        (
            "t.json",
            r#"[{"Name":"A","B":1.5,"tags":["é"],"ui":{"a":"\u00e9"}},{"Name":"L2","1":3}]"#,
        ),
        ("t.ini", "[é]\n+GameplayTagList=(Tag=\"A.é\",DevComment=\"\\\"\")\n"),
    ] {
        let (rules, mut refused) = (rules(file), 0);
        for at in 0..text.len() {
            let changed =
                |byte| [&text.as_bytes()[..at], &[byte], &text.as_bytes()[at + 1..]].concat();
            let all =
                b"\",\n;[\xff".map(changed).into_iter().chain([text.as_bytes()[..at].to_vec()]);
            for error in all.filter_map(|bytes| load(&rules, bytes).err()) {
                let shows =
                    |it: &tickwright::Diagnostic| it.source_text().get(it.span()?).map(drop);
                assert!(error.diagnostics().iter().all(|it| shows(it).is_some()), "{error}");
                refused += 1;
            }
        }
        assert!(refused > text.len());
    }
}
