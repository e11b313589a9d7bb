//! The combat log: a scenario's events with their times, as lines or as JSON.

use serde_json::{Value, json};
use tickwright::{Cause, Event, Frame, World};

use crate::narrate::{Narrator, event_json};

/// Stands over the lines.
pub const HEADING: &str = "   time   tick";

/// What the lines show.
#[derive(Clone, Copy, clap::Args)]
pub struct Detail {
    /// Show every event, even those that only repeat another
    #[arg(long)]
    all: bool,
    /// End each line with the ability, period or expiry at the root of its chain
    #[arg(long)]
    causes: bool,
}

/// Must be given every frame of one play, in order.
pub struct CombatLog {
    narrator: Narrator,
    first_tick: u64,
    /// How many events the world began with. They open the first frame.
    opening_events: usize,
}

impl CombatLog {
    /// `world` is the one that the scenario starts with.
    pub fn new(world: &World) -> Self {
        let (narrator, opening_events) = (Narrator::new(world), world.open_frame().events().len());
        Self { narrator, first_tick: world.tick(), opening_events }
    }

    /// A line for each event; unless `all`, not for those that only repeat another.
    pub fn lines(
        &mut self,
        frame: &Frame,
        world: &World,
        Detail { all, causes }: Detail,
    ) -> impl Iterator<Item = String> {
        self.narrator.meet(frame, world);
        let (log, tick) = (&*self, frame.tick());
        let events = log.timed_events(frame).zip(log.narrator.echoes(frame));
        events.filter(move |&(_, is_echo)| all || !is_echo).map(move |((time, event, cause), _)| {
            let cause = (causes && cause != Cause::Command).then(|| log.narrator.cause(cause));
            let cause = cause.map(|cause| format!("  [{cause}]")).unwrap_or_default();
            format!("{time:6.2}s {tick:6}  {}{cause}", log.narrator.event(event))
        })
    }

    /// An object for each event.
    pub fn objects(&mut self, frame: &Frame, world: &World) -> impl Iterator<Item = Value> {
        self.narrator.meet(frame, world);
        let log = &*self;
        log.timed_events(frame).map(|(time, event, cause)| {
            let mut object = event_json(&log.narrator, event, cause);
            (object["tick"], object["time"]) = (json!(frame.tick()), json!(time));
            object
        })
    }

    /// Each event with its time in seconds. A frame's commands run before its step, so their events
    /// are a tick earlier than those of its timers.
    fn timed_events<'a>(&self, frame: &'a Frame) -> impl Iterator<Item = (f64, &'a Event, Cause)> {
        let before_step = match frame.commands().len().checked_sub(1) {
            Some(last) => frame.events_of(last).end,
            None if frame.tick() == self.first_tick + 1 => self.opening_events,
            None => 0,
        };
        frame.events_with_causes().enumerate().map(move |(place, (event, cause))| {
            let tick = frame.tick() - u64::from(place < before_step);
            (self.narrator.clock().seconds(tick), event, cause)
        })
    }
}
