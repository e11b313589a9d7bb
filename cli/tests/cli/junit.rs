//! A JUnit file never passes unless the command does.

use crate::{Desk, assert_has, warnings::DOUBTFUL};

#[test]
fn a_command_that_cannot_run_replaces_a_green_file() {
    let desk = Desk::new();
    desk.write("typo.toml", "\neffect.Rest.duraton = 1");
    for (arguments, cause) in [
        ("test game --scenario fire --junit out.xml", "no scenario is named"),
        ("test typo.toml --junit out.xml", r#"file="typo.toml" line="2""#),
        ("test nowhere --watch --junit out.xml", "nowhere: cannot read it"),
        ("test game --no-such-option --junit out.xml", "--no-such-option"),
        ("--json test --junit=out.xml", "&lt;RULES&gt;"),
        ("verify a.twr --rules typo.toml --junit out.xml", r#"file="typo.toml" line="2""#),
        ("verify a.twr --shard 3/2 --junit out.xml", "expected K/N"),
        ("verify game --junit out.xml", "no .twr file"),
    ] {
        desk.run(0, "test game --junit out.xml");
        desk.run(2, arguments);
        assert_has(&desk.text("out.xml"), &[r#"tests="1" failures="0" errors="1""#, cause]);
    }
}

#[test]
fn cases_say_where_they_are_and_a_denied_warning_is_one() {
    let desk = Desk::new();
    desk.write("slow.toml", DOUBTFUL);
    desk.run(0, "test slow.toml --junit out.xml");
    assert_has(
        &desk.text("out.xml"),
        &[r#"tests="1" failures="0""#, r#"file="slow.toml" line="6""#],
    );
    desk.run(1, "test slow.toml --junit out.xml --deny-warnings");
    assert_has(
        &desk.text("out.xml"),
        &[r#"tests="2" failures="1""#, r#"file="slow.toml" line="5""#],
    );
    desk.run(0, "verify a.twr --junit out.xml");
    assert_has(&desk.text("out.xml"), &[r#"file="a.twr""#]);
}
