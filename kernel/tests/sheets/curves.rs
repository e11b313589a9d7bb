//! Curves in rows and in columns, and how they run between their points.

use tickwright::{Rules, Suite};

use crate::{assert_refused, assert_same, load};

const POINTS: &str = "curve.C.points = [[1, 0], [2, 1200.5], [10, 0.125]]";

fn curve(file: &str, keys: &str) -> String {
    format!("curve.C = {{ file = '{file}', {keys} }}")
}

#[test]
fn a_row_of_any_name() {
    for (keys, table) in [
        ("row = 'Hero.Stats Might'", "---,1,2,10\nC,1,1,1\nhero.stats might,0,1200.5,0.125"),
        ("row = '7'", "Id,1,2,10\n7,0,1200.5,0.125"),
        ("row = 'A'", "Name,Lv 1,Lv 2,Lv 10,Notes\nA,0,1200.5,0.125,fine"),
        ("row = 'A', header = 2", "Spells, 2024\nName,1,2,10\nA,0,1200.5,0.125"),
        (
            "row = 'A', header = 5",
            "x,5\r\nA,1\r\n\r\n\"two\nlines\"\r\ny,1,2,10\r\nA,0,1200.5,0.125",
        ),
        ("row = 'A', header = 1", "x,L1,L2,L10\nB,1,5,9\n\nD,3,4,5\nA,0,1200.5,0.125"),
    ] {
        assert_same(&curve("t.csv", keys), table, POINTS);
    }
    let json = r#"[{ "Name": "B", "2": 1, "3.125": 1 }, { "10": 0.125, "Name": "A", "1": 0, "2": 1.2005e3 }]"#;
    assert_same(&curve("t.json", "row = 'A'"), json, POINTS);
    assert_same(&curve("t.json", "row = 'B'"), json, "curve.C.points = [[2, 1], [3.125, 1]]");
}

#[test]
fn a_column() {
    for (keys, table) in [
        ("", "Level,Xp\n1,0\n2,1200.5\n5,\n10,0.125\n"),
        ("", ",xp\nLV1,0\nLv 2,\"1,200.5\"\nlv_010,12.5%"),
        ("", "Xp\n\n;Level;Notes;Xp\n;10th;1.2;0,125\n;;\n;2nd;;1.200,5\n;1st;a, b;0"),
        ("x = 'l'", "l,Xp,Icon\n1,0,Star1\n2,1200.5,Star2\n10,0.125,Star3"),
        ("x = 'Level'", "Xp\tLevel\n0\t1\n1200.5\t2\n0.125\t10"),
        ("x = 'l', where = { pace = 2 }", "pace,l,Xp\n1,1,9\n2,1,0\n2.0,2,1200.5\n02,10,0.125"),
        (
            "where = { 'The class' = 'mage', on = true }",
            "l,The class,on,Xp\n1,Mage,TRUE,0\n1,Mage,FALSE,9\n2,Monk,TRUE,9\n2,Mage,TRUE,1200.5\n10,Mage,TRUE,0.125",
        ),
    ] {
        assert_same(&curve("t.csv", &format!("column = 'Xp', {keys}")), table, POINTS);
    }
    let json = r#"[{"Name":"L1","S":{"Xp":0}},{"Name":"L2","S":{"Xp":1200.5}},{"Name":"L10","S":{"Xp":0.125}}]"#;
    assert_same(&curve("t.json", "column = 'S.Xp'"), json, POINTS);
}

#[test]
fn what_can_mean_two_things_is_refused_with_the_key_that_settles_it() {
    let xp = "column = 'Xp'";
    for (keys, table, parts) in [
        ("", "Level,1\nA,1,2\nC,3,4", &["t.csv:1:1: row 1:", "`header = 1` or `header = 2`"][..]),
        ("", ",Tier 1,Tier 2\nLevel,10,20\nC,5,6", &["`header = 1` or `header = 2`"]),
        ("", "x,1\nA,2\n\nMinute,10\nC,5", &["row 4:", "`header = 4` if it is"]),
        ("", "x,L1,L2\nA,2,1\n\ny,W5,W6\nC,5,6", &["row 4:", "second header"]),
        ("", "x,L1,L2\nC,#REF!,2", &["row 2, column 2 (`L1`)", "`#REF!`"]),
        ("", "x,1,Patch2\nC,1,2", &["row 1, column 3", "not labelled like `1`"]),
        ("", "Level,C\n1,2", &["write `column = \"C\"`"]),
        ("header = 9", "x,1\nC,2", &["rules.toml:1", "empty"]),
        ("x = 'a'", "x,1\nC,2", &["`x` is for a curve that reads a `column`"]),
        ("sheet = 'a'", "x,1\nC,2", &["only for a workbook"]),
        (xp, "l,Xp\n1,0\n2,\"1,500\"", &["t.csv:3:3: row 3, column 2 (`Xp`)", "`decimal ="]),
        (xp, "l,Xp\n1,0\n2,1,5", &["row 3, column 3", "more cells than the header"]),
        (xp, "l,Xp\r1,0\r\r1,5", &["row 4, column 1 (`l`)", "in row 2 too", "`where`"]),
        (xp, "l,Xp\n1,0\n,5", &["row 3", "no x value"]),
        (xp, "l,Xp\n1,0\nTotal,5", &["row 3", "`Total`"]),
        (xp, "Might,Xp,Name\n4,80,LV1\n6,95,LV2", &["row 1, column 3", "the curve's `x`"]),
        (xp, "l,Xp\n1k,0", &["`1k`"]),
        (xp, "l,Xp\nTier -1,0", &["`Tier -1`"]),
        (xp, "l,Xp\nBronze1,0\nSilver2,5", &["not labelled like `Bronze1`"]),
        (xp, "l,Xp,XP\n1,0,0", &["row 1, column 3", "a second column"]),
        (xp, "Xp,l\n1,0", &["name another one as `x`"]),
        (xp, "l,Exp\n1,0", &["no column `Xp`", "did you mean `Exp`?"]),
        (xp, "l,Xp,n\n1,0,\"a\n2,5,b", &["t.csv:2:5: row 2, column 3", "not closed"]),
        ("column = 'Xp', where = { p = 3 }", "l,p,Xp\n1,1,0", &["picks no row"]),
        ("column = 'Xp', where = { p = 1 }", "l,p,Xp\n1,1,0\n2,,5", &["row 3", "has no `p`"]),
    ] {
        assert_refused(&curve("t.csv", keys), table, parts);
    }
    assert_refused(
        &curve("t.json", ""),
        "[{\"Name\": \"C\",\n\"1\": }]",
        &["t.json:2:6", "not valid"],
    );
    assert_refused(&curve("t.json", ""), "{}", &["expected a list"]);
    assert_refused(
        &curve("t.json", ""),
        r#"[{"Name":"C","1":1,"1":2}]"#,
        &["row 1: `1` is written twice"],
    );
}

#[test]
fn old_rules_keep_the_guesses_of_their_release() {
    let old = || Rules::builder().behaviour(1);
    let expected = old().file("a.toml", "curve.C.points = [[1, 3], [2, 4]]").build().unwrap();
    for (file, table) in [
        ("t.csv", "Spells, 2024\nLevel,1,2\nC,3,4"),
        ("t.csv", "Level,1,2\nA,1,1\n\nB,9\nD,1\nC,3,4"),
        ("t.csv", "Level,1,2\nC,3,4\nA,\"not closed\nB"),
        ("t.json", "Level,1,2\nC,3,4"),
        ("t.xlsx", "Level,1,2\nC,3,4"),
    ] {
        let rules = old().file("a.toml", curve(file, "")).file(file, table).build().unwrap();
        assert_eq!(rules.fingerprint(), expected.fingerprint(), "{table}");
        assert!(load(&curve(file, ""), table).is_err(), "{table}");
    }
}

#[test]
fn many_curves_cannot_multiply_one_row_without_a_limit() {
    let row = |cell: fn(usize) -> String| (1..=10_000).map(cell).collect::<String>();
    let table = format!("x{}\nA{}", row(|x| format!(",{x}")), row(|_| ",1".into()));
    let rules: String =
        (0..1_000).map(|n| format!("curve.C{n} = {{ file = 't.csv', row = 'A' }}\n")).collect();
    assert_refused(&rules, table, &["limit of 1,000,000"]);
}

/// The numbers are those of the Hermite formula, worked out in fractions.
#[test]
fn a_cubic_curve_passes_through_its_points_with_the_slope_of_their_neighbours() {
    let suite = Suite::parse(
        r#"
        curve.C = { points = [[0, 0], [2, 10], [6, 30], [7, 0]], interpolate = "cubic" }
        curve.Vast = { points = [[-2e9, -2e9], [0, 2e9], [1, -2e9], [2e9, 2e9]], interpolate = "cubic" }
        [[scenario]]
        name = "values"
        script = [{ expect = [
          "curve(C, -1) == 0", "curve(C, 2) == 10", "curve(C, 6) == 30", "curve(C, 9) == 0",
          "curve(C, 1) == 3.75", "curve(C, 3) == 16.3125", "curve(C, 4) == 23.5", "curve(C, 6.5) == 14.75",
          "curve(Vast, -1e9) == 0", "curve(Vast, 0.25) == 1375000000",
        ] }]"#,
    );
    suite.unwrap().scenarios()[0].test().unwrap();
}
