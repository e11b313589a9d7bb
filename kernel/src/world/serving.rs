//! What a server and a client need of their worlds.

use alloc::vec::Vec;

use super::{World, history::History};
use crate::{
    frame::Frame,
    id::{AnyId, Entity},
    rules::{Rules, defs::Defs},
    sight::{Developed, install},
    sim::Sim,
    state::{Mark, State},
};

impl World {
    /// Gives up every checkpoint, and stops journalling.
    pub(crate) fn forget_history(&mut self) {
        self.history = History::new(self.history.ticks);
        self.state.forget(None);
    }

    /// Starts a journal of its writes, in a world without checkpoints. It ends with a reload.
    pub(crate) fn watch_writes(&mut self) -> Mark {
        self.state.forget(None);
        self.state.mark()
    }

    pub(crate) fn records_and_rules(&self) -> (&Defs, &State) {
        (self.rules.defs(), &self.state)
    }

    /// A client's world before the server's first word.
    pub(crate) fn for_client(rules: &Rules, history: u64) -> Self {
        let mut state = State::new(rules, 0, false, &[]);
        install(rules.defs(), &mut state, Vec::new());
        Self::of(rules, state, history)
    }

    /// Makes a client's world the server's at the end of this frame, by replacing what has changed.
    pub(crate) fn take_update(&mut self, frame: Frame, changes: Vec<(Entity, Developed)>) {
        self.forget_history();
        self.state.counters.tick = frame.tick;
        install(self.rules.defs(), &mut self.state, changes);
        self.state.sweep();
        self.open.reopen(frame.tick + 1, Default::default());
        *self.closed = frame;
    }

    /// Does some work in a client's world, and keeps only the events that the server would tell it.
    #[cold]
    #[inline(never)]
    pub(super) fn veiled<T>(&mut self, work: impl FnOnce(&mut Sim<'_>) -> T) -> T {
        // What is summoned in one tick keeps its ids, however much of the ticks before is confirmed.
        let counters = &mut self.state.counters;
        let of_tick = Entity::FIRST_PROVISIONAL + ((counters.tick as u32 % (1 << 15)) << 12);
        counters.next_entity = counters.next_entity.max(of_tick);
        let first = self.open.events.len();
        let result = work(&mut self.sim());
        let (defs, state) = (self.rules.defs(), &self.state);
        self.open.events.retain_from(first, |event| event.is_told(defs, |it| state.access(it)));
        result
    }

    /// False if this is a client's world, and the client may not see this of the entity or of nobody.
    pub(super) fn shows(&self, entity: Entity, id: impl Into<AnyId>) -> bool {
        let visible = self.rules.defs().visibility.of(id);
        self.state.veil.as_ref().is_none_or(|veil| veil.access(entity).shows(visible))
    }
}

impl Entity {
    /// A client numbers what it predicts to be summoned from here on.
    pub(crate) const FIRST_PROVISIONAL: u32 = 0xF000_0000;

    /// Whether a [`Client`](crate::Client) has made this id up for a summons that it predicts. The server
    /// knows no such entity, and the notice that confirms its `Spawned` has the real id.
    pub fn is_provisional(self) -> bool {
        self.0 >= Self::FIRST_PROVISIONAL && !self.is_nobody()
    }
}
