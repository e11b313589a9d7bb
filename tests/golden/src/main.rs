//! Simulates the golden matches again, and compares state and events with the record at every tick.
//!
//! They are built into the program, so it runs the same natively, under an emulator and as WebAssembly.

use std::process::ExitCode;

use include_dir::{Dir, include_dir};
use tickwright_replay::Player;

static MATCHES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/matches");

fn main() -> ExitCode {
    let (mut ticks, mut commands) = (0, 0);
    for file in MATCHES.files() {
        match Player::new(file.contents()).and_then(|mut player| player.verify()) {
            Ok(verified) => {
                (ticks, commands) = (ticks + verified.last_tick, commands + verified.commands)
            }
            Err(error) => {
                eprintln!("{}: {error}", file.path().display());
                return ExitCode::FAILURE;
            }
        }
    }
    println!(
        "{} golden matches verified: {ticks} ticks, {commands} commands",
        MATCHES.files().count()
    );
    if ticks > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use tickwright::{EventKind, Reason};

    use super::*;

    #[test]
    fn the_matches_verify_and_hold_every_kind_of_event_and_command() {
        let (mut kinds, mut reasons, mut actions) =
            (HashSet::new(), HashSet::new(), HashSet::new());
        for file in MATCHES.files() {
            let mut player = Player::new(file.contents()).unwrap();
            while let Some(frame) =
                player.step().unwrap_or_else(|error| panic!("{file:?}: {error}"))
            {
                actions
                    .extend(frame.commands().iter().map(|it| std::mem::discriminant(it.action())));
                for event in frame.events() {
                    kinds.insert(event.kind());
                    if let tickwright::Event::Refused { reason, .. } = event {
                        reasons.insert(*reason);
                    }
                }
            }
        }
        let missing: Vec<_> = EventKind::ALL.iter().filter(|kind| !kinds.contains(kind)).collect();
        assert!(missing.is_empty(), "no match has {missing:?}");
        // Commands that make no sense under the rules never reach a frame.
        reasons.extend([Reason::UnknownName, Reason::Invalid]);
        let missing: Vec<_> =
            Reason::ALL.iter().filter(|reason| !reasons.contains(reason)).collect();
        assert!(missing.is_empty(), "no match has a refusal for {missing:?}");
        assert_eq!(actions.len(), 26, "each action but `Malformed`");
    }
}
