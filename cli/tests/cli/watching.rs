//! `test --watch`.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use crate::Desk;

/// Only so that a watch that has gone deaf fails the test, and does not hang it.
const PATIENCE: Duration = Duration::from_secs(30);

struct Watch {
    child: Child,
    runs: mpsc::Receiver<String>,
}

impl Watch {
    /// Waits for the first run, in which the one scenario passes.
    fn start(command: &mut Command) -> Self {
        let mut child = command.args(["--watch", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, runs) = mpsc::channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        let watch = Self { child, runs };
        watch.assert_sees(r#""passed":1"#);
        watch
    }

    #[track_caller]
    fn assert_sees(&self, part: &str) {
        let mut runs = std::iter::from_fn(|| self.runs.recv_timeout(PATIENCE).ok());
        assert!(runs.any(|run| run.contains(part)), "no run with {part}");
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn it_runs_again_on_each_save() {
    let desk = Desk::new();
    let watch = Watch::start(&mut desk.command("test game"));
    desk.write("elsewhere/more.toml", "[[scenario]]\nname = 'more'\nscript = [{ wait = 1 }]");
    for (from, to, then) in
        [("elsewhere", "game/sub", r#""passed":2"#), ("game/sub", "elsewhere", r#""passed":1"#)]
    {
        fs::rename(desk.path(from), desk.path(to)).unwrap();
        watch.assert_sees(then);
    }
    for (old, new, then) in [("0.8", "0.7", r#""failed":1"#), ("period", "perod", "unknown key")] {
        desk.edit("game/rules.toml", old, new);
        watch.assert_sees(then);
    }
    desk.edit("game/rules.toml", "perod", "period");
    desk.run(0, "inspect a.twr --save mid.tws");
    desk.go_on("{ expect = 'hero.Health == 70' }");
    watch.assert_sees(r#""passed":1"#);
    desk.run(0, "inspect a.twr --tick 45 --save mid.tws");
    watch.assert_sees(r#""failed":2"#);
}

/// Windows keeps a folder that is in use where it is.
#[cfg(unix)]
#[test]
fn it_goes_on_when_the_folder_is_replaced() {
    for (within, rules) in [("", "game"), ("game", ".")] {
        let desk = Desk::new();
        let watch =
            Watch::start(desk.command(&format!("test {rules}")).current_dir(desk.path(within)));
        desk.run(0, "new next");
        desk.edit("next/scenarios.toml", "a frostbolt", "a swap");
        fs::rename(desk.path("game"), desk.path("old")).unwrap();
        fs::rename(desk.path("next"), desk.path("game")).unwrap();
        watch.assert_sees("a swap");
        desk.edit("game/scenarios.toml", "a swap", "an edit");
        watch.assert_sees("an edit");

        fs::remove_dir_all(desk.path("game")).unwrap();
        watch.assert_sees(r#""kind":"rules""#);
        desk.run(0, "new game");
        watch.assert_sees("a frostbolt");
        desk.edit("game/scenarios.toml", "a frostbolt", "an edit");
        watch.assert_sees("an edit");
    }
}

#[cfg(unix)]
#[test]
fn it_follows_a_link_that_is_pointed_elsewhere() {
    let desk = Desk::new();
    desk.run(0, "new next");
    desk.edit("next/scenarios.toml", "a frostbolt", "a swap");
    std::os::unix::fs::symlink("game", desk.path("current")).unwrap();
    std::os::unix::fs::symlink("next", desk.path("later")).unwrap();
    let watch = Watch::start(&mut desk.command("test current"));
    fs::rename(desk.path("later"), desk.path("current")).unwrap();
    watch.assert_sees("a swap");
    desk.edit("next/scenarios.toml", "a swap", "an edit");
    watch.assert_sees("an edit");
}

#[test]
fn it_sees_files_outside_the_folder_whatever_their_letter_case() {
    let desk = Desk::new();
    desk.write("tables/levels.csv", "x,1\nPower,2");
    desk.write("saves/end.tws", "");
    desk.run(0, "inspect a.twr --save saves/end.tws");
    desk.write("game/curves.toml", "curve.Power.file = '../Tables/Levels.csv'");
    let watch = Watch::start(&mut desk.command("test game"));
    desk.write("tables/levels.csv", "x,1\nMight,2");
    watch.assert_sees(r#""kind":"rules""#);
    desk.write("tables/levels.csv", "x,1\nPower,2");
    let resumed = "[[scenario]]\nname = 'on'\nstart = '../Saves/End.tws'\nscript = [{ wait = 1 }]";
    desk.write("game/z.toml", resumed);
    watch.assert_sees(r#""passed":2"#);
    desk.write("saves/end.tws", "no save");
    watch.assert_sees("End.tws");
}

#[test]
fn it_sees_an_imported_file_that_has_never_loaded() {
    let desk = Desk::new();
    desk.write("tables/units.json", r#"[{ "Name": "Imported", "Nonsense": 1 }]"#);
    let watch = Watch::start(&mut desk.command("test game"));
    desk.write(
        "game/units.toml",
        "import = [{ file = '../tables/units.json', into = 'archetype' }]",
    );
    watch.assert_sees("Nonsense");
    desk.write("tables/units.json", r#"[{ "Name": "Imported" }]"#);
    watch.assert_sees(r#""passed":1"#);
    desk.write("tables/units.json", r#"[{ "Name": "Imported", "Rubbish": 1 }]"#);
    watch.assert_sees("Rubbish");
}
