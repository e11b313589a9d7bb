//! Ctrl-C.

use std::{
    io::Read,
    os::unix::process::ExitStatusExt,
    process::{Child, Stdio},
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::{Desk, assert_has, warnings::DOUBTFUL};

/// A command that fills its pipe waits for the test, so it is still there to be interrupted.
fn start(desk: &Desk, arguments: &str) -> Child {
    desk.command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn interrupt(child: &Child) {
    kill_process(Pid::from_child(child), Signal::INT).unwrap();
}

#[test]
fn fuzz_sums_up() {
    let desk = Desk::new();
    desk.write("slow.toml", DOUBTFUL);
    let mut child = start(&desk, "fuzz slow.toml --seconds 600 -o found.toml");
    child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    interrupt(&child);
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(130));
    assert_has(&String::from_utf8(ended.stdout).unwrap(), &["INTERRUPTED nothing found", "seed 0"]);
    assert_eq!(desk.path("").read_dir().unwrap().count(), 3);
    assert_eq!(desk.json(0, "fuzz slow.toml --runs 1")["interrupted"], Value::Bool(false));
}

#[test]
fn only_whole_files_are_left() {
    let desk = Desk::with_save();
    (0..400).for_each(|it| desk.write(&format!("saves/{it:0200}.tws"), desk.read("mid.tws")));
    let mut child = start(&desk, "migrate saves --rules game -o out");
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    interrupt(&child);
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
    let left = desk.path("out").read_dir().unwrap().count();
    assert_eq!(desk.json(0, "migrate out --rules game")["migrated"], left);
}

#[test]
fn the_junit_file_fails() {
    let desk = Desk::new();
    desk.run(0, "test game --junit out.xml");
    desk.edit("game/scenarios.toml", "a frostbolt", &"a".repeat(200_000));
    let mut child = start(&desk, "test game --junit out.xml");
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    interrupt(&child);
    child.wait().unwrap();
    assert_has(&desk.text("out.xml"), &[r#"errors="1""#, "before it had finished"]);
}
