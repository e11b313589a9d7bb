//! Verifies the golden replays and snapshots on the machine that it is built for.

fn main() -> Result<(), String> {
    let (mut ticks, mut commands) = (0, 0);
    tickwright_golden::verify(|frame| {
        (ticks, commands) = (ticks + 1, commands + frame.commands().len());
    })?;
    let matches = tickwright_golden::part("replays").count();
    println!("{matches} golden replays and snapshots verified: {ticks} ticks, {commands} commands");
    Ok(())
}
