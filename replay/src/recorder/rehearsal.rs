//! Learns the answers of the game's functions that a player will need.
//!
//! It plays each recorded frame in a world of its own, as a player will, and notes each call. So it
//! holds nothing of a misprediction or a tooltip, the game's world does no work for it, and a match
//! that went astray still shows as a mismatch rather than as a missing answer. While the rules call no
//! function it has no world, and does nothing.

use std::{mem, sync::Arc};

use tickwright::{Command, Function, FunctionBody, Num, Patch, Rules, World};

use crate::{
    format::{Answers, Callee, MOST_ANSWERS, Start, Table, reload},
    shared::Shared,
};

/// Past this size the answers so far are forgotten, which keeps the memory of both sides flat.
const REMEMBERED: usize = 1 << 18;
/// New answers of this size are worth a chunk.
const ENOUGH: usize = 1 << 15;

pub(super) struct Rehearsal {
    world: Option<World>,
    notes: Shared<Notes>,
    reloads: u32,
}

#[derive(Default)]
struct Notes {
    /// What a player will know once it has read the next chunk.
    known: Table,
    /// That chunk.
    unwritten: Answers,
    /// Rules that call functions get a chunk even if it is empty, to show that answers are recorded.
    is_due: bool,
}

impl Rehearsal {
    /// `stored` is what the replay holds of `rules`.
    pub fn new(rules: &Rules, stored: &Patch, start: &Start) -> Self {
        let mut rehearsal = Self { world: None, notes: Shared::default(), reloads: 0 };
        if stored.missing_functions(None).next().is_some() {
            let rules = rehearsal.noting(rules.clone());
            rehearsal.world = rules.and_then(|rules| start.world(&rules).ok());
        }
        rehearsal
    }

    pub fn is_playing(&self) -> bool {
        self.world.is_some()
    }

    pub fn run(&mut self, commands: &[Command]) {
        for command in commands {
            match (reload(command), &mut self.world) {
                (Some(patch), _) => self.reload(patch),
                (None, Some(world)) => _ = world.run(command.clone()),
                (None, None) => {}
            }
        }
    }

    /// Says whether enough answers have gathered to write them.
    pub fn step(&mut self) -> bool {
        let Some(world) = &mut self.world else { return false };
        world.step();
        self.notes.lock().unwritten.table.size() >= ENOUGH
    }

    #[cold]
    fn reload(&mut self, patch: &Patch) {
        self.reloads = self.reloads.saturating_add(1);
        self.world = patch.handover().and_then(|(rules, snapshot)| {
            Some(World::migrate(&self.noting(rules)?, snapshot).ok()?.0)
        });
    }

    /// The chunk that must come before the frames played since the last, if there need be one.
    pub fn take(&mut self) -> Option<Answers> {
        let notes = &mut *self.notes.lock();
        let chunk = mem::take(&mut notes.is_due).then(|| mem::take(&mut notes.unwritten));
        if notes.known.size() > REMEMBERED {
            (notes.known, notes.unwritten.replace_earlier) = (Table::default(), true);
        }
        chunk
    }

    fn noting(&self, rules: Rules) -> Option<Rules> {
        self.notes.lock().is_due = true;
        rules.with_bodies(|function| self.noting_body(function)).ok()
    }

    fn noting_body(&self, function: &Function) -> Option<FunctionBody> {
        match function.body.clone() {
            FunctionBody::Game(body) => Some(self.around(function, move |it| Some(body(it)))),
            FunctionBody::Answers(known) => Some(self.around(function, move |it| known(it))),
            FunctionBody::StandIn | FunctionBody::Absent => None,
        }
    }

    fn around(
        &self,
        function: &Function,
        ask: impl Fn(&[Num]) -> Option<Num> + Send + Sync + 'static,
    ) -> FunctionBody {
        let (notes, callee, reloads) = (self.notes.clone(), Callee::of(function), self.reloads);
        FunctionBody::Answers(Arc::new(move |arguments| {
            let call = (arguments.to_vec(), reloads);
            if let Some(answer) = notes.lock().known.get(&callee, &call) {
                return Some(answer);
            }
            let (answer, notes) = (ask(arguments)?, &mut *notes.lock());
            if notes.known.size() < MOST_ANSWERS {
                notes.known.insert(&callee, call.clone(), answer);
                notes.unwritten.table.insert(&callee, call, answer);
                notes.is_due = true;
            }
            Some(answer)
        }))
    }
}
