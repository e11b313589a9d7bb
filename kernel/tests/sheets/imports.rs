//! A definition for each row.

use tickwright::{Rules, Suite};

use crate::{assert_refused, assert_same, load};

const BASE: &str = "
attribute = { Life = {}, Might = {}, Mana = {} }
archetype.Unit.attributes = { Life = 1, Might = 3 }
ability.Spell = { cost = { Mana = 5, Life = 1 }, script = [{ apply = 'Hit' }] }
ability.Fixed.script = [{ apply = 'Hit', data = { Amount = 1 } }]
effect.Hit.execute = [{ attribute = 'Life', add = '-Harm()' }]
formula.Harm.value = 'data.Amount'
effect.Timed = { duration = 'data.Duration' }
effect.Doubled = { duration = '2 * data.Duration' }
[effect.Potion]
duration = 1
data = { Bonus = 1, Rank = 2 }
stacking = { by = 'source', limit = 2 }
modifiers = [{ attribute = 'Might', add = 'data.Bonus * data.Rank' }]
";

fn import(file: &str, into: &str, keys: &str) -> String {
    format!("import = [{{ file = '{file}', into = '{into}', {keys} }}]{BASE}")
}

fn units(keys: &str) -> String {
    import("t.csv", "archetype", &format!("extends = 'Unit', {keys}"))
}

const UNITS: &str = "
archetype.Rat = { extends = 'Unit', attributes = { Life = 8, Might = 1.5 }, tags = ['Beast', 'Size.Small'] }
archetype.Ogre = { extends = 'Unit', attributes = { Life = 1200.5 } }";

#[test]
fn archetypes_however_they_are_saved() {
    let written = format!("{UNITS}{BASE}");
    for (keys, table) in [
        (
            "ignore = ['Mana', 'Sum']",
            "Mana,Life,Might,tags\nRat,8,1.5,Beast Size.Small\nOgre,1200.5\nSum,1208.5",
        ),
        ("", "Unit,Life,Might,tags\nRat,8,1.5,Beast Size.Small\nOgre,1200.5,,"),
        (
            "",
            "sep=;\r\n;TAGS;life;Might\r\nOgre;;1.200,5\r\n;;\r\nRat;Size.Small, Beast;8;150%\r\n",
        ),
        (
            "",
            "Bestiary, 2024\n\n\t---\tLife\tMight\ttags\t\n\tRat\t8\t1.5\tBeast|Size.Small\t\n\tOgre\t1 200.5",
        ),
        (
            "columns = { 'Hit points' = 'Life', Kind = 'tags' }, ignore = ['Mana', 'Notes']",
            "Id,Hit points,Might,Mana,Kind,Notes\nRat,8,1.5,n/a,Beast;Size.Small,\"a,\nb\"\nOgre,1200.5\n,,,,,a note",
        ),
        (
            "ignore = 'others'",
            "Id,Life,Art,,Might,tags\nRat,8,a,b,1.5,Beast Size.Small\nOgre,1200.5",
        ),
        (
            "where = { Act = 1 }",
            "Id,Act,attributes.Life,Might,tags\nRat,1,8,1.5,Beast Size.Small\nRat,2,9\nOgre,1,1200.5",
        ),
        (
            "",
            "---,Life,Might,Tags\nRat,\"8.000000\",\"1.500000\",\
             \"(GameplayTags=((TagName=\"\"Beast\"\"),(TagName=\"\"Size.Small\"\")))\"\n\
             Ogre,\"1200.500000\",\"\",\"(GameplayTags=)\"",
        ),
    ] {
        assert_same(&units(keys), table, &written);
        let marked = format!("\u{feff}{table}");
        let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_same(&units(keys), utf16, &written);
    }
    let json = r#"[
      { "Art": { "Mesh": "a", "Lods": [{}] }, "Name": "Rat", "Stats": { "Life": 8, "Might": "1.5" },
        "Tags": { "GameplayTags": [{ "TagName": "Beast" }, { "TagName": "Size.Small" }], "ParentTags": [] } },
      { "Name": "Ogre", "Stats": { "Life": 1200.500, "Might": null }, "Tags": [] }]"#;
    let keys = "extends = 'Unit', ignore = ['Art'], columns = { Stats = 'attributes' }";
    assert_same(&import("t.json", "archetype", keys), json, &written);
}

#[test]
fn a_row_keeps_the_entries_that_it_does_not_set() {
    assert_same(
        &import("t.csv", "effect", "extends = 'Potion'"),
        "Item,Bonus,Rank,duration,stacking.limit,extends,ui.name\n\
         Great,,7,infinite,,Tonic,\n\
         Tonic,2.5,,level * 2,5,,\"A \"\"weak\"\" one\"\n\
         Plain",
        &format!(
            "effect.Tonic = {{ extends = 'Potion', duration = 'level*2', data = {{ Bonus = 2.5, Rank = 2 }}, \
               stacking = {{ by = 'source', limit = 5 }} }}
            effect.Great = {{ extends = 'Tonic', duration = 'infinite', data = {{ Bonus = 2.5, Rank = 7 }} }}
            effect.Plain.extends = 'Potion'{BASE}"
        ),
    );
    assert_same(
        &import("t.csv", "ability", "extends = 'Spell'"),
        "Spell,Amount,cost.Mana,Cooldown,cancellable,on_end\nBolt,30,12,1.5,TRUE,[{ cue = 'Done' }]",
        &format!(
            "ability.Bolt = {{ extends = 'Spell', data = {{ Amount = 30 }}, cost = {{ Mana = 12, Life = 1 }}, \
             cooldown = 1.5, cancellable = true, on_end = [{{ cue = 'Done' }}] }}{BASE}"
        ),
    );
}

#[test]
fn a_heading_that_is_both_data_and_a_key_must_be_settled_unless_they_are_one() {
    let table = "Id,Duration\nA,3";
    let row = |keys: &str| format!("effect.A = {{ {keys} }}{BASE}");
    let doubled = |keys: &str| import("t.csv", "effect", &format!("extends = 'Doubled', {keys}"));
    let timed = import("t.csv", "effect", "extends = 'Timed'");
    assert_same(&timed, table, &row("extends = 'Timed', data.Duration = 3"));
    assert_refused(&doubled(""), table, &["row 1, column 2", "both a key", "`\"data.Duration\"`"]);
    let [data, key] =
        ["data.Duration", "duration"].map(|it| doubled(&format!("columns.Duration = '{it}'")));
    assert_same(&data, table, &row("extends = 'Doubled', data.Duration = 3"));
    assert_same(&key, table, &row("extends = 'Doubled', duration = 3"));
    assert_same(&import("t.csv", "effect", ""), table, &row("duration = 3"));
}

#[test]
fn an_error_names_the_file_the_row_and_the_column() {
    for (keys, table, parts) in [
        (
            "",
            "Id,Life,Mihgt\nRat,1,2",
            &["t.csv:1:9: row 1, column 3", "did you mean `Might`?"][..],
        ),
        ("", "Id,Life\n\nRat,lots", &["t.csv:3:5: row 3, column 2 (`Life`)", "`lots`"]),
        ("", "Id;Life\nRat;1.500", &["row 2, column 2 (`Life`)", "`decimal ="]),
        ("", "Id,Life\nRat,1,5", &["row 2, column 3", "more cells"]),
        ("", "Id,Life,\nRat,1,5", &["row 2, column 3", "no heading"]),
        ("", "Id,Life\nRat,1\nRAT,2", &["row 3, column 1 (`Id`)", "first in row 2"]),
        ("", "Id,Life\nUnit,1", &["row 2, column 1", "defined twice; first at rules.toml:3"]),
        ("", "Id,Life\nGiant rat,1", &["row 2, column 1", "`Giant rat` is no name"]),
        ("", "Id,Life\nRat,1\nTotal,1", &["row 3, column 1", "list `Total` in `ignore`"]),
        ("", "Life,Might\n8,1", &["row 1, column 1", "must name the rows"]),
        ("", "Id,Life\n,1", &["row 2, column 2", "no name"]),
        ("", "Id,Life,life\nRat,1,1", &["row 1, column 3", "already"]),
        ("", "Id,abilities\nRat,Spel", &["t.csv:2:5: row 2, column 2 (`abilities`)", "`Spell`?"]),
        ("", "Id,tags\nRat,\"['A'], extends = 'B'\"", &["row 2, column 2", "not valid TOML"]),
        ("", "Id,attributes\nRat,1", &["`attributes.Name`"]),
        ("", "Id,Hp\nRat,Life\nBat,1", &["row 1:", "`header = 1` or `header = 2`"]),
        ("", "Id;Life;a,tags\nRat;1", &["`separator ="]),
        ("", "", &["rules.toml:1", "empty"]),
        ("", "I\0d\0", &["t.csv:1:1", "not UTF-8"]),
        ("ignore = 'others'", "Rat,8\nOgre,9", &["row 1:", "names no column"]),
        ("ignore = ['others']", "Id,Life,Art\nRat,8,a", &["`Art` is neither"]),
        (
            "ignore = 'others', columns.Hpp = 'Life'",
            "Id,Hp,Might\nRat,8,1",
            &["rules.toml:1", "`Hp`?"],
        ),
        (
            "ignore = 'others', columns.Hp = 'Lif'",
            "Id,Hp,Might\nRat,8,1",
            &["rules.toml:1", "`Life`?"],
        ),
    ] {
        assert_refused(&units(keys), table, parts);
    }
    let effects = import("t.csv", "effect", "extends = 'Potion'");
    for (table, parts) in [
        (&b"Id,Amount,Rank\nA,1,1"[..], &["`Amount` is neither", "`ignore`"][..]),
        (b"Id,duration\nA,2024-03-04", &["row 2, column 2", "not a number"]),
        (b"Id,duration\nA,1 +", &["t.csv:2:3: row 2, column 2 (`duration`)"]),
        (b"Id,chance\nA,25", &["row 2, column 2 (`chance`)", "write 25% as 0.25"]),
        (b"Id,ui.name\nA,\xe9lixir", &["row 2, column 2", "not UTF-8"]),
    ] {
        assert_refused(&effects, table, parts);
    }
    assert_refused(
        &import("t.csv", "ability", "extends = 'Fixed'"),
        "Id,Amount\nA,1",
        &["neither"],
    );
    assert_refused(
        &import("t.csv", "archetype", "extends = 'Unti'"),
        "Id\nA\nB",
        &["rules.toml:1", "`Unit`?"],
    );
    let json = "[{ \"Name\": \"A\", \"Life\": 1 },\n{ \"Name\": \"B\", \"Life\": \"x\" }]";
    assert_refused(
        &import("t.json", "archetype", ""),
        json,
        &["t.json:2:24: row 2, column `Life`"],
    );
}

#[test]
fn a_fault_in_play_is_laid_at_its_cell() {
    let rules = "import = [{ file = 't.csv', into = 'effect' }]
        scenario = [{ name = 'a', script = [{ spawn = 'a' }, { apply = 'B', on = 'a' }] }]";
    let files =
        Rules::builder().file("a.toml", rules).file("t.csv", "Id,duration\nA,1\nB,1 / (level - 1)");
    let failure = Suite::build(files).unwrap().scenarios()[0].test().unwrap_err().to_string();
    assert!(failure.contains("t.csv:3:3: row 3, column 2 (`duration`)"), "{failure}");
}

#[test]
fn one_file_serves_several_imports_and_a_curve() {
    let rules = format!(
        "import = [
          {{ file = 't.csv', into = 'archetype', where = {{ Kind = 'unit' }}, ignore = ['duration'] }},
          {{ file = 't.csv', into = 'effect', where = {{ Kind = 'buff' }}, ignore = 'others' }}]
        curve.C = {{ file = 't.csv', column = 'Life' }}{BASE}"
    );
    let written = format!(
        "archetype.A1.attributes.Life = 5\neffect.B.duration = 2\ncurve.C.points = [[1, 5]]{BASE}"
    );
    assert_same(&rules, "Id,Kind,Life,duration\nA1,Unit,5,\nB,Buff,,2", &written);
}

#[test]
fn tables_past_a_limit_are_refused() {
    let rows = |count| (0..count).map(|row| format!("R{row},1\n")).collect::<String>();
    let long = format!("Id,data.{}\n{}", "x".repeat(1 << 20), rows(100));
    assert_refused(&import("t.csv", "effect", ""), long, &["32 MiB"]);
    let error = load(&units(""), "1,".repeat(2_000_001)).unwrap_err().to_string();
    assert!(error.contains("2,000,000 cells"), "{error}");
}

#[test]
fn texts_come_as_they_are_written_and_are_checked_at_their_cells() {
    let rules = "import = [{ file = 't.csv', into = 'effect', extends = 'Potion' }]
        effect.Potion = { duration = 1, ui = { icon = 'flask' } }";
    let table = "Id,ui.name.de,ui.code,ui.text\r\n\
        A,\"NSLOCTEXT(\"\"a\"\", \"\"b\"\", \"\"Trank\"\")\",007,\"\"\"Drink,\r\nfriend\\\"\"\"";
    let loaded = load(rules, table).unwrap();
    let row = loaded.definition("effect", "A").unwrap();
    let texts = ["icon", "name.de", "code", "text"].map(|key| row.text(key).unwrap());
    assert_eq!(texts, ["flask", "Trank", "007", "\"Drink,\nfriend\\\""]);
    assert_refused(
        rules,
        "Id,ui.text\nA,Lasts {levle}",
        &["t.csv:2:3: row 2, column 2 (`ui.text`)"],
    );
}
