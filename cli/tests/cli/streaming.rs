//! `run --json` prints its events as it goes, and the result is still one plain object.

use std::{io::Read, process::Stdio};

use serde_json::Value;

use crate::Desk;

/// Each tick has two events.
fn desk_with_long_wait(ticks: usize, last_step: &str) -> Desk {
    let desk = Desk::new();
    let rules = format!(
        "tick_rate = 1
        attribute.Age.base = 0
        effect.Time = {{ duration = 'infinite', period = 1, execute = [{{ attribute = 'Age', add = 1 }}] }}
        [[scenario]]
        name = 'ageing'
        script = [{{ spawn = 'hero' }}, {{ apply = 'Time', on = 'hero' }}, {{ wait = {ticks} }}, {last_step}]"
    );
    desk.write("long.toml", rules);
    desk
}

#[test]
fn the_text_is_that_of_an_object_printed_whole_whether_it_passes_or_fails() {
    for (code, last_step) in [(0, ""), (1, "{ expect = 'hero.Age == 0' }")] {
        let text = desk_with_long_wait(100, last_step).run(code, "run long.toml --json");
        let object: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(text, format!("{object}\n"));
        let events = object["events"].as_array().unwrap();
        assert_eq!((events.len(), &events[201]["new"]), (202, &100.into()));
        assert_eq!(object["failure"].is_null(), code == 0);
    }
}

#[test]
fn a_pipe_that_closes_among_the_events_changes_neither_the_exit_code_nor_the_replay() {
    let desk = desk_with_long_wait(5_000, "{ expect = false }");
    desk.run(1, "run long.toml --record whole.twr");
    let mut command = desk.command("run long.toml --json --record cut.twr");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 1_000]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &[][..]));
    assert_eq!(desk.read("cut.twr"), desk.read("whole.twr"));
}

#[cfg(target_os = "linux")]
#[test]
fn ten_times_the_events_take_no_more_memory() {
    let peak_kilobytes = |ticks| {
        let desk = desk_with_long_wait(ticks, "");
        let mut command = desk.command("run long.toml --json");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = child.stdout.take().unwrap();
        // That is about half. The rest does not fit in the pipe, so the process is still there.
        stdout.read_exact(&mut vec![0; ticks * 120]).unwrap();
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        std::io::copy(&mut stdout, &mut std::io::sink()).unwrap();
        assert!(child.wait().unwrap().success());
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim_end_matches("kB").trim().parse::<u64>().unwrap()
    };
    let (short, long) = (peak_kilobytes(2_000), peak_kilobytes(20_000));
    assert!(long < short + 2_000, "{long} kB, against {short} kB");
}
