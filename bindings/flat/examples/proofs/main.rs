//! What the bindings are tested against. `bindings/README.md` lists its modes.

mod calls;
mod description;
mod script;
mod serve;

use std::{env, error::Error, fs, path::Path, time::Instant};

use tickwright_workloads::{
    Crowd, Workload,
    plan::{Pace, Plan, Style},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["scripts", folder] => scripts(folder.as_ref()),
        ["serve", replay] => serve::serve(replay.as_ref()),
        ["churn", size, ticks, rules] => churn(size.parse()?, ticks.parse()?, rules.as_ref()),
        _ => Err("usage: proofs scripts DIR | serve FILE | churn SIZE TICKS FILE".into()),
    }
}

fn scripts(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for (golden, name, replay) in tickwright_golden::matches() {
        let script = tickwright_golden::player(golden, &name, replay).and_then(script::of);
        fs::write(
            folder.join(format!("{name}.script")),
            script.map_err(|it| format!("{name}: {it}"))?,
        )?;
    }
    Ok(())
}

/// Prints the nanoseconds of a tick, by the median of every ten, and the checksum at the end.
fn churn(size: usize, ticks: usize, rules: &Path) -> Result<()> {
    let mut crowd = Crowd::new(Plan { pace: Pace::Churn, style: Style::Game, size });
    let time = |_| {
        let start = Instant::now();
        crowd.run(10);
        start.elapsed().as_nanos() / 10
    };
    let mut times: Vec<_> = (0..ticks / 10).map(time).collect();
    times.sort_unstable();
    crowd.check();
    let world = crowd.into_world();
    println!("{} {:016x}", times.get(times.len() / 2).unwrap_or(&0), world.checksum());
    Ok(fs::write(rules, world.rules().sources()[0].bytes())?)
}
