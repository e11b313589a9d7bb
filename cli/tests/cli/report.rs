//! `report` as a command. What its page does is tested in browsers, by `.ci/viewer`.

use serde_json::{Value, json};

use crate::{Desk, assert_has};

#[test]
fn a_report_says_what_it_holds_and_is_the_same_each_time() {
    let desk = Desk::new();
    let whole = desk.json(0, "report a.twr -o a.html");
    let expected = json!({
        "ok": true,
        "path": "a.html",
        "bytes": desk.read("a.html").len(),
        "first_tick": 0,
        "last_tick": desk.json(0, "inspect a.twr")["tick"],
        "counts": { "entities": 2, "events": whole["counts"]["events"] },
    });
    assert_eq!(whole, expected);
    assert_has(&desk.run(0, "report a.twr -o b.html"), &["wrote b.html: ticks 0 to"]);
    assert_eq!(desk.read("a.html"), desk.read("b.html"));

    let events = |part: &Value| part["counts"]["events"].as_u64().unwrap();
    let before = events(&desk.json(0, "report a.twr -o a.html --to 30"));
    let after = events(&desk.json(0, "report a.twr -o a.html --from 31"));
    assert!(before > 0 && after > 0);
    assert_eq!(before + after, events(&whole));
}

#[test]
fn a_part_has_the_events_of_its_first_and_last_ticks() {
    let desk = Desk::new();
    let events = |options: &str| {
        desk.json(0, &format!("report a.twr -o a.html {options}"))["counts"]["events"].as_u64()
    };
    assert!(events("--to 1") > Some(0));
    assert_eq!(events("--from 1 --to 1"), events("--to 1"));
}

#[test]
#[cfg(unix)]
fn the_embedded_data_holds_no_markup() {
    let desk = Desk::new();
    desk.write("<!--<script>.twr", desk.read("a.twr"));
    desk.run(0, "report <!--<script>.twr -o a.html");
    let page = desk.text("a.html");
    let (_, data) = page.split_once(r#"type="application/json">"#).unwrap();
    let (data, _) = data.split_once('<').unwrap();
    assert_eq!(serde_json::from_str::<Value>(data).unwrap()["title"], "<!--<script>.twr");
}

#[test]
fn a_report_that_fails_leaves_the_old_files() {
    let desk = Desk::new();
    let replay = desk.read("a.twr");
    desk.write("cut.twr", &replay[..replay.len() - 5]);
    desk.run(0, "report a.twr -o a.html --to 1");
    let old = desk.text("a.html");
    let files = || desk.path("").read_dir().unwrap().count();
    let before = files();
    for (code, arguments, cause) in [
        (1, "cut.twr -o a.html", "cut short"),
        (2, "none.twr -o a.html", "cannot read it"),
        (2, "game/rules.toml -o a.html", "not a Tickwright replay"),
        (2, "a.twr -o a.html --to 99999", "no tick 99999"),
        (2, "a.twr -o a.html --from 99999", "no tick 99999"),
        (2, "a.twr -o a.html --from 9 --to 8", "--from 9 is after --to 8"),
        (2, "a.twr -o none/a.html", "cannot write it"),
        (2, "a.twr -o ./a.twr", "named as an input"),
    ] {
        assert_has(&desk.run(code, &format!("report {arguments}")), &[cause]);
    }
    assert_eq!((desk.text("a.html"), desk.read("a.twr"), files()), (old, replay, before));

    let intact_to = &desk.json(1, "report cut.twr -o a.html")["error"]["tick"];
    desk.run(0, &format!("report cut.twr -o a.html --to {intact_to}"));
}
