//! Which entity under the new rules stands for which of the match as it was.
//!
//! Rules that summon more or fewer give every later entity another number.

use std::collections::{BTreeMap, VecDeque};

use tickwright::{ArchetypeId, Entity, Event, Lookup, Rules};

use crate::difference::Owner;

pub(super) const OLD: usize = 0;
pub(super) const NEW: usize = 1;

/// Who summoned an entity, by both numbers, and its archetype in the new rules.
type Origin = (Owner, Option<ArchetypeId>);

#[derive(Default)]
pub(super) struct Twins {
    /// For each side, the entities whose number on the other is not the same. It is nobody's if they have none.
    others: [BTreeMap<Entity, Entity>; 2],
    /// For each side, the summoned entities that the other has yet to match, oldest first.
    waiting: [BTreeMap<Origin, VecDeque<Entity>>; 2],
}

impl Twins {
    /// The number on the other side of an entity on this one.
    pub fn across(&self, side: usize, entity: Entity) -> Entity {
        match self.others[side].get(&entity) {
            Some(&twin) => twin,
            // This side has not given the number out yet, and there it is another's.
            None if self.others[1 - side].contains_key(&entity) => Entity::NOBODY,
            None => entity,
        }
    }

    /// Both numbers of an entity on this side.
    pub fn both(&self, side: usize, entity: Entity) -> [Entity; 2] {
        let mut both = [self.across(side, entity); 2];
        both[side] = entity;
        both
    }

    /// Either may be nobody.
    pub fn pair(&mut self, both: [Entity; 2]) {
        for side in [OLD, NEW].into_iter().filter(|&side| both[side] != Entity::NOBODY) {
            match both[OLD] == both[NEW] {
                true => self.others[side].remove(&both[side]),
                false => self.others[side].insert(both[side], both[1 - side]),
            };
        }
    }

    /// Pairs the entities that one summoner has made of one archetype, in their order, whenever they come.
    /// `events` are those of each side from one moment, without what a command itself spawned.
    pub fn pair_summoned<'a>(
        &mut self,
        events: [impl Iterator<Item = &'a Event>; 2],
        rules: &Rules,
    ) {
        let spawn = |(side, event): (usize, &Event)| match *event {
            Event::Spawned { entity, archetype, by, .. } => Some((side, entity, archetype, by)),
            _ => None,
        };
        let [old, new] = events;
        let spawns = old.map(|it| (OLD, it)).chain(new.map(|it| (NEW, it))).filter_map(spawn);
        for (side, entity, archetype, by) in spawns {
            let origin =
                (by.map(|by| self.both(side, by)), archetype.and_then(|id| id.lookup(rules)));
            self.meet(side, entity, origin);
        }
    }

    fn meet(&mut self, side: usize, entity: Entity, origin: Origin) {
        let (mut both, others) = ([entity; 2], &mut self.waiting[1 - side]);
        let twin = others.get_mut(&origin).and_then(VecDeque::pop_front);
        if others.get(&origin).is_some_and(VecDeque::is_empty) {
            others.remove(&origin);
        }
        both[1 - side] = twin.unwrap_or(Entity::NOBODY);
        let alone = self.both(1 - side, both[1 - side]);
        self.pair(both);
        match twin {
            None => self.waiting[side].entry(origin).or_default().push_back(entity),
            Some(_) => self.adopt(1 - side, alone, both),
        }
    }

    /// What an entity summoned while it had no twin now waits under both of its numbers.
    fn adopt(&mut self, side: usize, alone: [Entity; 2], both: [Entity; 2]) {
        let theirs = self.waiting[side].range((Some(alone), None)..).map(|it| *it.0);
        for origin in theirs.take_while(|it| it.0 == Some(alone)).collect::<Vec<_>>() {
            let summoned = self.waiting[side].remove(&origin).unwrap_or_default();
            self.waiting[side].insert((Some(both), origin.1), summoned);
        }
    }
}
