//! Progress is for terminals.

use std::{ffi::OsStr, fs::File, io::Read, os::unix::ffi::OsStrExt, process::Stdio};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};

use crate::{Desk, assert_has};

/// What a command shows on standard error, if that is a terminal.
fn on_terminal(desk: &Desk, arguments: &str) -> String {
    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&screen).and_then(|()| unlockpt(&screen)).unwrap();
    let name = ptsname(&screen, Vec::new()).unwrap();
    let terminal = File::options().write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap();
    let mut command = desk.command(arguments);
    command.env("TERM", "xterm").stdout(Stdio::null()).stderr(terminal);
    let mut child = command.spawn().unwrap();
    drop(command);
    let mut shown = Vec::new();
    // Linux ends it with an error, once nobody has the terminal open.
    _ = File::from(screen).read_to_end(&mut shown);
    assert!(child.wait().unwrap().success());
    String::from_utf8(shown).unwrap()
}

#[test]
fn it_is_shown_and_erased_on_a_terminal_and_never_in_a_pipe_or_beside_json() {
    let desk = Desk::new();
    for (arguments, part) in [
        ("test game", "of 1 scenario"),
        ("verify a.twr", "of 1 replay"),
        ("fuzz game --runs 1", "1 run"),
        ("report a.twr -o a.html", "writing the page"),
    ] {
        let shown = on_terminal(&desk, arguments);
        assert_has(&shown, &[part]);
        assert!(shown.ends_with("\u{1b}[2K"), "{shown:?}");
        assert_eq!(on_terminal(&desk, &format!("{arguments} --json")), "");
        assert_eq!(desk.command(arguments).output().unwrap().stderr, b"");
    }
}
