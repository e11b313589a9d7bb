//! A golden match as a script, for a language to reissue through its own API.
//!
//! Numbers are little-endian. A *count* has 32 bits and a *word* 64; *bytes* are a count and then so many.
//!
//! | Part | Holds |
//! |---|---|
//! | rules | the behaviour number as a count; a count of files, and each one's name and contents as bytes |
//! | start | the fingerprint as a word; a snapshot as bytes |
//! | ticks | a count of them. Each has commands, an attachment as bytes, and as words its checksum and its hash |
//! | tail | commands, and the last checksum as a word |
//!
//! Commands are a count, and each one's calls as bytes. The rules may use stand-ins, `twice(x)`, which is
//! `x + x`, and version 3 of `share(x, y)`, which is `x / y`.
//!
//! A tick's hash begins at 0, and [`mix`]es in for each event: its kind, its cause, the cause's entity and
//! subject; its own fields in order, a handle as its serial and entity; and each detail's four fields.

use serde_json::{Value, json};
use tickwright::{Cause, Command, Event, Rules};
use tickwright_flat::{Argument, Detail};
use tickwright_replay::Player;

use crate::{
    Result, calls,
    description::{item, items, number, variant, word},
};

fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1)
}

/// From how the kernel serialises it, and so without the flat layer's record.
fn words(event: &Event, cause: Cause) -> Result<Vec<u64>> {
    let (serialised, cause_name) = (serde_json::to_value(event)?, serde_json::to_value(cause)?);
    let (kind, fields) = variant(&serialised);
    let entity = |value: &Value| word(&json!({ "newtype": "Entity" }), value);
    let mut words = vec![
        number("EventKind", kind),
        number("Cause", variant(&cause_name).0),
        entity(&json!(cause.entity())),
        word(&json!({ "newtype": "AnyId" }), &json!(cause.subject())),
    ];
    for field in items(&item("events", kind)["fields"]) {
        let value = match (kind, field["name"].as_str().unwrap()) {
            ("CueExecuted", "level") => &fields["detail"]["level"],
            ("CueExecuted", "change") => &fields["detail"]["changes"][0][1],
            (_, name) => &fields[name.trim_end_matches("_value")],
        };
        match field["type"].get("record") {
            Some(_) => words
                .extend([value["serial"].as_u64().unwrap_or(0), event.entity().unwrap().to_bits()]),
            None => words.push(word(&field["type"], value)),
        }
    }
    let detail = |it: Detail| [it.kind as u64, it.entity.0.into(), it.id.0, it.value.bits as u64];
    words.extend(Detail::all_of(event).into_iter().flat_map(detail));
    Ok(words)
}

#[derive(Default)]
struct Script(Vec<u8>);

impl Script {
    fn put(&mut self, part: &(impl Argument + ?Sized)) {
        part.write(&mut |bytes| self.0.extend(bytes));
    }

    fn commands(&mut self, commands: &[Command], rules: &Rules) -> Result<()> {
        self.put(&(commands.len() as u32));
        commands.iter().try_for_each(|it| calls::of(it, rules).map(|calls| self.put(&calls[..])))
    }
}

pub fn of(mut player: Player<&[u8]>) -> Result<Vec<u8>> {
    let (mut script, mut ticks, mut count) = (Script::default(), Script::default(), 0_u32);
    let (rules, open) = (player.world().rules().clone(), player.world().open_frame());
    script.put(&rules.behaviour());
    script.put(&(rules.sources().len() as u32));
    for source in rules.sources() {
        script.put(source.name());
        script.put(source.bytes());
    }
    script.put(&rules.fingerprint());
    script.put(&player.world().snapshot()[..]);
    // The snapshot holds what these did.
    let mut begun = (open.commands().len(), open.events().len());
    while let Some(frame) = player.step()? {
        let (commands, events) = std::mem::take(&mut begun);
        ticks.commands(&frame.commands()[commands..], &rules)?;
        ticks.put(frame.attachment());
        ticks.put(&frame.checksum().ok_or("a frame has no checksum")?);
        let mut events = frame.events_with_causes().skip(events);
        let hash = events
            .try_fold(0, |hash, it| words(it.0, it.1).map(|it| it.into_iter().fold(hash, mix)));
        ticks.put(&hash?);
        count += 1;
    }
    script.put(&count);
    script.0.extend(ticks.0);
    script.commands(&player.world().open_frame().commands()[begun.0..], &rules)?;
    script.put(&player.world().checksum());
    Ok(script.0)
}

#[test]
fn every_command_of_the_short_golden_matches_comes_back_from_its_calls() {
    for (golden, name, replay) in tickwright_golden::matches().filter(|it| it.1 != "arena") {
        let script = tickwright_golden::player(golden, &name, replay).and_then(of);
        assert!(script.is_ok(), "{name}: {script:?}");
    }
}
