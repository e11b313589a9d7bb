//! Finds the cues that hidden effects have executed. Nothing in such an event says so.

use alloc::collections::BTreeMap;

use crate::{
    command::{Action, Command},
    event::Event,
    rules::defs::{Defs, Visible},
    world::World,
};

/// Of one frame.
#[derive(Debug, Default)]
pub(super) struct HiddenCues {
    /// By their places among its events.
    found: BTreeMap<usize, Visible>,
    /// How many of its events have been looked at.
    read: usize,
}

impl HiddenCues {
    /// Who may see the cue at this place.
    #[inline]
    pub fn at(&self, place: usize) -> Visible {
        self.found.get(&place).copied().unwrap_or_default()
    }

    /// Looks at the events that are new, under the rules that caused them. An effect's cues come
    /// straight after the event of its execution.
    pub fn read(&mut self, defs: &Defs, events: &[Event]) {
        let first = core::mem::replace(&mut self.read, events.len());
        if defs.visibility.hidden_effects.is_empty() {
            return;
        }
        for (place, event) in events.iter().enumerate().skip(first) {
            // The world may have been reloaded before it was served. No client hears of that tick.
            if let Event::EffectExecuted { effect, .. } = *event
                && defs.names.has(effect)
            {
                let count = defs.effects[effect.index()].executed_cues().len();
                let visible = defs.visibility.of(effect);
                self.found.extend((place + 1..).take(count).map(|it| (it, visible)));
            }
        }
    }

    /// Call it before a reload, since other rules may give an effect other cues.
    pub fn catch_up(&mut self, world: &World) {
        self.read(world.rules().defs(), world.open_frame().events());
    }

    /// Catches up if the command is a reload.
    #[inline]
    pub fn before(&mut self, command: &Command, world: &World) {
        if matches!(command.action(), Action::Reload { .. }) {
            self.catch_up(world);
        }
    }
}
