//! The sessions in the manual are true.

use crate::Desk;

#[test]
fn each_session_prints_the_lines_that_the_manual_shows() {
    let desk = Desk::new();
    desk.run(0, "run game --record match.twr");
    desk.run(0, "new harsher");
    desk.edit("harsher/rules.toml", "add = -2", "add = -3");
    desk.run(0, "inspect match.twr --tick 45 --save fight.tws");
    crate::migrating::patch(&desk, true);
    desk.write("careless/rules.toml", desk.text("game/rules.toml").replace("Frostbite", "Chill"));
    assert_sessions(&desk, include_str!("../../../docs/command-line.md"), 5);
}

/// The page has at least so many.
pub fn assert_sessions(desk: &Desk, page: &str, least: usize) {
    let sessions: Vec<_> = page.split("```text\n$ tickwright ").skip(1).collect();
    assert!(sessions.len() >= least);
    for session in sessions {
        let (arguments, shown) = session.split_once('\n').unwrap();
        let printed = String::from_utf8(desk.command(arguments).output().unwrap().stdout).unwrap();
        let mut lines = printed.lines();
        for wanted in shown.lines().take_while(|line| *line != "```") {
            assert!(lines.any(|line| line == wanted), "no {wanted:?} in:\n{printed}");
        }
    }
}
