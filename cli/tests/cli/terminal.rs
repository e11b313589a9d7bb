//! Users' names stay text, and the binary behaves in a pipeline.

use std::io;

use quick_xml::{Reader, events::Event};

use crate::{Desk, assert_has};

#[test]
fn names_cannot_steer_a_terminal_or_break_the_junit_file() {
    let desk = Desk::new();
    let name = r"a&b </testcase> \u001b[2J\u009b\r\n\u202e\uffff";
    let script = "[{ spawn = 'hero' }, { expect = 'hero.A == 1' }] # \u{9b}31m";
    desk.write(
        "odd.toml",
        format!("attribute.A = {{}}\n[[scenario]]\nname = \"{name}\"\nscript = {script}"),
    );
    let mut world = tickwright::World::new(&tickwright::Rules::parse("").unwrap());
    world.run(tickwright::Command::spawn_plain().named("\u{1b}]0;title\u{7}")).unwrap();
    desk.record("odd.twr", &world);

    let printed = [
        desk.run(1, "test odd.toml --junit out.xml"),
        desk.run(1, "run odd.toml"),
        desk.run(2, "run odd.toml --scenario other"),
        desk.run(0, "inspect odd.twr"),
        desk.text("out.xml"),
    ];
    for text in &printed {
        assert_has(text, &[r"\u{1b}"]);
        let is_live = |it: char| it != '\n' && (it.is_control() || "\u{202e}\u{ffff}".contains(it));
        assert!(!text.contains(is_live), "{text:?}");
    }
    let (mut xml, mut tags) = (Reader::from_str(&printed[4]), Vec::new());
    loop {
        match xml.read_event().unwrap() {
            Event::Start(tag) => tags.push(tag.name().as_ref().to_owned()),
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(tags, ["testsuites", "testsuite", "testcase", "failure"]);
    assert_has(&printed[4], &["a&amp;b &lt;/testcase&gt;"]);
}

#[test]
fn colour_is_left_out_of_a_pipe_unless_it_is_forced() {
    let desk = Desk::new();
    assert!(!desk.run(0, "test game").contains('\u{1b}'));
    let forced =
        desk.command("test game").env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output();
    assert!(forced.unwrap().stdout.contains(&0x1b));
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_files() {
    let desk = Desk::new();
    for (code, arguments) in [
        (0, "run game --record b.twr"),
        (0, "schema"),
        (0, "completions zsh"),
        (0, "verify a.twr --json"),
        (0, "test game --watch"),
        (0, "--help"),
        (2, "check nowhere"),
    ] {
        let closed = || io::pipe().unwrap().1;
        let status = desk.command(arguments).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}");
    }
    assert_eq!(desk.read("b.twr"), desk.read("a.twr"));
}

#[test]
fn completions_know_the_options() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_has(&desk.run(0, &format!("completions {shell}")), &["inspect", "shard"]);
    }
}
