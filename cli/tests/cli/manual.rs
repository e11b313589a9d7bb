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

#[test]
fn the_designers_duel_goes_as_its_page_says() {
    let (desk, page) = (Desk::new(), include_str!("../../../docs/for-designers.md"));
    desk.write("duel.toml", page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap());
    desk.run(0, "test duel.toml");

    let sweep = "simulate duel.toml --vary ability.Fireball.data.Damage=15,20,25";
    let report = desk.json(1, sweep);
    let wins = [0, 1, 2].map(|it| &report["variants"][it]["measures"]["MageWins"]["mean"]);
    let wins = wins.map(|it| it.as_f64().unwrap());
    let [weak, fair, strong] = wins.map(|it| format!("{:.0}%", it * 100.0));
    for claim in [
        sweep,
        &format!("`MageWins` is {}: the mage wins {strong} of them", wins[2]),
        &format!("she wins {weak}, {fair} and {strong}."),
    ] {
        assert!(page.contains(claim), "the page does not say {claim:?}");
    }

    desk.edit("duel.toml", "Damage = 25", "Damage = 20");
    desk.run(0, "simulate duel.toml");
    desk.run(1, "test duel.toml");
    desk.edit("duel.toml", "== 75", "== 80");
    desk.edit("duel.toml", "== 63", "== 68");
    desk.run(0, "test duel.toml");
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
