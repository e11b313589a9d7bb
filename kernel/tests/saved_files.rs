//! Files as people save them give the same rules as clean ones, or a message that names the cause.

use tickwright::{LoadError, Rules};

const CURVES: &str = "curve.'Урон'.file = \"t.csv\"\ncurve.Share.file = \"t.csv\"";

fn load(table: impl AsRef<[u8]>) -> Result<u64, LoadError> {
    let rules = Rules::builder().file("rules.toml", CURVES).file("t.csv", table).build()?;
    Ok(rules.fingerprint())
}

/// The same text in each encoding, and with each kind of line end.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    vec![text.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.clone().into()]
}

#[test]
fn rules() {
    let text = "[attribute.'生命']\n[attribute.'स्वास्थ्य']\n[effect.'Feuer_ß']\n\
                chance = \"\"\"\ntarget.生命\n+ target.स्वास्थ्य\"\"\"\n";
    for bytes in encodings(text) {
        let rules = Rules::builder().file("rules.toml", bytes).build().unwrap();
        assert_eq!(rules.fingerprint(), Rules::parse(text).unwrap().fingerprint());
    }
}

#[test]
fn tables() {
    let points = "curve.'Урон'.points = [[1, -10], [2.5, 1200.5], [4, 30]]\n\
                  curve.Share.points = [[1, 0.5], [4, 0.125]]";
    let expected = Rules::parse(points).unwrap().fingerprint();
    for table in [
        "Name,1,2.5,4\nУрон,-10,1200.5,30\nShare,0.5,,0.125\n",
        ",1,2.5,4\rSHARE,50%,,12.5 %\rУрон,−10,\"1,200.5\",3e1",
        "Name\t1\t2.5\t4\nУрон\t-10\t1200.5\t30\nShare\t.5\t\t0.125\n",
        "Name\t1\t2,5\t4\nУрон\t-10\t1\u{a0}200,5\t30,000\nShare\t0,5\t\t0,125\n",
        "sep=;\nName;1;2,5;4\nУрон;-10;1.200,5;30\nShare;50%;;12,5%\n",
        "\"Name\",\"1\",\"2,5\",\"4\"\n\"Урон\",\"-10\",\"1200,5\",\"30\"\nShare,\"0,5\",\"\",\"0,125\"",
        " Name , 1 , 2.5 , 4 \n Урон , -10 , \"1200.5\" , +30\n Share , 0.5 ,  , 0.125",
        "Spells; second draft,,,\n\n,,,\nName,1,2.5,4,\n\nУрон,-10,1200.5,30,\n,,,\nShare,0.5,,0.125,\n\n",
        "Spells 2024\nName,1,2.5,4\nУрон,-10,1200.5,30\nShare,0.5,,0.125\n",
        ",Name,1,2.5,4,Notes\n,Урон,-10,1200.5,30,\"too\nstrong\"\n,Other,n/a\n,Share,0.5,,0.125",
    ] {
        for bytes in encodings(table) {
            assert_eq!(load(bytes), Ok(expected), "{table}");
        }
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_row() {
    for (table, start, words) in [
        ("x,1,2\nShare,1,2\nУрон,1,\"1,500\"", "t.csv:3:8", "decimals or thousands"),
        ("x;1;2\nShare;1;2\nУрон;1;1.500", "t.csv:3:8", "decimals or thousands"),
        ("x,1,2\nShare,1,2\nУрон,1,1.500", "t.csv:3:8", "decimals or thousands"),
        ("x\t1\t2\nShare\t0,5\t2.5\nУрон\t1\t1.500", "t.csv:3:8", "decimals or thousands"),
        ("x,1,2\r\nShare,1,2\r\n,,\r\nWar, 2024\r\nDay,5,10\r\nУрон,1,2", "t.csv:5:1", "`Day`"),
        ("x,1,2\nShare,1,2\nУрон,1,5,2,5", "t.csv:3:10", "row 3, column 4: `2` has no x"),
        ("x,1,2\nShare,1,2\nУрон,1,#REF!", "t.csv:3:8", "column 3 (`2`): cannot read `#REF!`"),
        ("x,1,2\nShare,1,2\nУрон,1,1.2.3", "t.csv:3:8", "not a number"),
        ("x,1,2\nShare,1,2\nУрон,1,9e9", "t.csv:3:8", "between"),
        ("x,1,2\nShare,1,2\nУрон,1,2\nshare,3,4", "t.csv:4:1", "a second row"),
        ("x,1,#N/A\nShare,1,2\nУрон,1,2", "t.csv:1:5", "column 3: cannot read `#N/A`"),
        ("x,2,1\nShare,1,2\nУрон,1,2", "t.csv:1:5", "must rise"),
        ("Share,1,2\nУрон,1,2", "t.csv:1:1", "needs a header"),
        ("x,Early,Late\nOther,1,2\nShare,1,2\nУрон,1,2", "t.csv:1:1", "must be numbers"),
        ("x,Early,Late\nHeroes\nOther,1,2\nShare,1,2\nУрон,1,2", "t.csv:1:1", "must be numbers"),
        (
            "x;1;2;Patch\nShare;1;2\nУрон;1;1.500\nOther;1;2;1.2",
            "t.csv:3:8",
            "decimals or thousands",
        ),
        ("x,1,2\nShare,1,2\n\nx,5,10\nУрон,1,2", "t.csv:4:1", "a second header"),
        ("x,1,2\nShar,1,2\nУрон,1,2", "rules.toml:2:20", "did you mean `Shar`?"),
    ] {
        let error = load(table).expect_err(table).to_string();
        assert!(error.starts_with(start) && error.contains(words), "{table}\n{error}");
    }
    let error = load(b"x,1\nShare,1\n\xd3\xf0\xee\xed,1").unwrap_err().to_string();
    assert!(error.contains("not UTF-8"), "{error}");
}

#[test]
fn another_cell_or_the_key_settles_the_decimal_mark() {
    let fingerprint = |rules: &str, table: &str, behaviour: Option<u32>| {
        let builder = Rules::builder().file("rules.toml", rules).file("t.csv", table);
        let builder = behaviour.into_iter().fold(builder, |it, number| it.behaviour(number));
        builder.build().map(|rules| rules.fingerprint()).ok()
    };
    let is = |y| fingerprint(&format!("curve.A.points = [[1, {y}]]"), "", None);
    let [plain, comma] =
        ["", ", decimal = ','"].map(|key| format!("curve.A = {{ file = 't.csv'{key} }}"));
    assert_eq!(fingerprint(&plain, "x;1\nA;-1.500\nB;0,5", None), is("-1500"));
    assert_eq!(fingerprint(&plain, "x;1\nA;1.500%\nB;0.5", None), is("0.015"));
    assert_eq!(fingerprint(&comma, "x;1\nA;1,500", None), is("1.5"));
    assert_eq!(fingerprint(&comma, "x;1\nA;10.000", None), is("10000"));
    assert_eq!(fingerprint(&comma, "x;1\nA;0.5", None), None);
    assert_eq!(fingerprint("curve.A = { points = [[1, 1]], decimal = ',' }", "", None), None);
    let old = fingerprint("curve.A.points = [[1, 1.5]]", "", Some(1));
    assert_eq!(fingerprint(&plain, "x;1\nA;1,500", Some(1)), old);
    assert_eq!(fingerprint(&plain, "x,1\nA,1.500", Some(1)), old);
}

#[test]
fn rows_that_no_curve_names_may_follow_an_empty_one_unless_they_rise() {
    for row in ["Other,9,7", "Other,1,2", "Notes", "Share,5,6\nOther,7,8"] {
        let share = if row.contains("Share") { "" } else { "Share,5,6" };
        assert_eq!(
            load(format!("x,1,2\n\nFirst,3,4\n\n{row}\nУрон,1,2\n{share}")).err(),
            None,
            "{row}"
        );
    }
}

#[test]
fn the_letter_case_of_a_path_makes_no_difference() {
    let (rules, table) = ("curve.A.file = 'Tables/Уровни.CSV'", "x,1\nA,2");
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("tables")).unwrap();
    std::fs::write(folder.path().join("tables/уровни.csv"), table).unwrap();
    std::fs::write(folder.path().join("a.toml"), rules).unwrap();
    let given = || Rules::builder().file("a.toml", rules).file("tables/уровни.csv", table);
    assert_eq!(
        Rules::load(folder.path()).unwrap().fingerprint(),
        given().build().unwrap().fingerprint()
    );
    let error = given().file("TABLES/уровни.csv", table).build().unwrap_err();
    assert!(error.to_string().contains("but for letter case"), "{error}");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_matters_only_if_it_could_be_rules() {
    for (name, loads) in
        [(".#a.toml", true), ("notes.txt", true), ("b.toml", false), ("more", false)]
    {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.toml"), "attribute.Health = {}").unwrap();
        std::os::unix::fs::symlink("gone", folder.path().join(name)).unwrap();
        assert_eq!(Rules::load(folder.path()).is_ok(), loads, "{name}");
    }
}
