//! The one way to write records.
//!
//! A write journals the old record and moves the checksum. A record that comes *enters* all that is
//! derived: the timers, the summaries, the index and the tallies. One that goes *leaves* the last two.
//! Timers and summaries may be too early and say too much, so they need no repair.

use core::{any::Any, hint::cold_path, mem::ManuallyDrop, num::NonZeroU64};

use smallvec::SmallVec;

use super::{
    container::{Container, Stored},
    list::List,
    log::NextPeriod,
    records::{Attribute, Instance, Magnitude, Record, TagCount, Timers, Topic},
    row::Row,
    store::{Ledger, State},
    wake_times::as_wake,
};
use crate::{
    id::{EffectId, Entity},
    rules::defs::{Defs, Followed, Summary, Traits},
};

/// One container, open for writing. Holding it saves finding the container for each read and write.
pub(crate) struct Writer<'a> {
    row: Row,
    own: &'a mut Container,
    ledger: &'a mut Ledger,
}

/// The record as an instance, if it is one. That is decided at compile time.
#[inline]
fn as_instance<R: Record>(record: &R) -> Option<&Instance> {
    (record as &dyn Any).downcast_ref()
}

/// What the derived data needs to know of a record, read in one go while it is at hand.
#[derive(Clone, Copy)]
struct Facts {
    timers: Timers,
    hears: u16,
    is_indexed: bool,
    /// For an instance, the attributes that it modifies, and whether its summary says more.
    modifies: u64,
    does_more: bool,
}

impl Facts {
    #[inline(always)]
    fn of<R: Record>(record: &R, owner: Entity, defs: &Defs) -> Self {
        let summary = as_instance(record).map(|instance| instance.summary(owner, defs));
        Self {
            timers: record.timers(),
            hears: record.hears(defs),
            is_indexed: record.may_have_topics(owner, defs),
            modifies: summary.map_or(0, |summary| summary.modifies),
            does_more: summary.is_some_and(Summary::does_more_than_modify),
        }
    }
}

impl State {
    /// Opens an entity's container.
    #[inline]
    pub fn writer(&mut self, row: Row) -> Writer<'_> {
        Writer { row, own: &mut self.containers[row.index()], ledger: &mut self.ledger }
    }

    /// Opens the container of a row's records of one kind.
    #[inline]
    fn writer_of<R: Record>(&mut self, row: Row) -> Writer<'_> {
        match R::OF_WORLD {
            true => Writer { row, own: &mut self.world, ledger: &mut self.ledger },
            false => self.writer(row),
        }
    }

    /// Adds a record whose key the row does not have, and returns its place.
    #[inline]
    pub fn insert<R: Stored>(&mut self, row: Row, record: R) -> usize {
        let list = self.list::<R>(row);
        let place = match list.last() {
            Some(last) if last.key() > record.key() => {
                list.partition_point(|each| each.key() < record.key())
            }
            _ => list.len(),
        };
        if self.writer_of::<R>(row).insert_at(place, record) {
            self.tell_followed::<R>(row, place);
        }
        place
    }

    /// As [`Self::insert`], for a record with the greatest key.
    #[inline(always)]
    pub fn append<R: Stored>(&mut self, row: Row, record: R) -> usize {
        let mut writer = self.writer_of::<R>(row);
        let (place, facts) = (writer.own.list::<R>().len(), writer.facts(&record));
        // With nothing to drop on a panic, the compiler keeps its fields in registers.
        let record = ManuallyDrop::new(record);
        R::list_mut(writer.own).append(|| ManuallyDrop::into_inner(record));
        if writer.admit::<R>(place, facts) {
            self.tell_followed::<R>(row, place);
        }
        place
    }

    #[inline(always)]
    pub fn remove<R: Stored>(&mut self, row: Row, place: usize) {
        self.writer_of::<R>(row).remove::<R>(place);
    }

    /// As [`Writer::edit`].
    #[inline]
    pub fn edit<R: Stored>(&mut self, row: Row, place: usize, change: impl FnOnce(&mut R)) {
        self.writer_of::<R>(row).edit(place, change);
    }

    /// As [`Writer::edit`], for a change that may alter the record's topics.
    pub fn rewrite<R: Stored>(&mut self, row: Row, place: usize, change: impl FnOnce(&mut R)) {
        let mut writer = self.writer_of::<R>(row);
        writer.leave::<R>(place, writer.facts_at::<R>(place));
        writer.overwrite(place, change);
        if writer.enter::<R>(place, writer.facts_at::<R>(place)) {
            self.tell_followed::<R>(row, place);
        }
    }

    /// Takes back one write. The caller restores the checksum.
    #[inline(always)]
    pub(super) fn undo_write<R: Stored>(&mut self, row: Row, place: usize, old: Option<&R>) {
        if self.writer_of::<R>(row).undo(place, old) {
            self.tell_followed::<R>(row, place);
        }
    }

    /// Marks each entity that a record reads as having a reader. Unmarked entities can skip the index.
    #[cold]
    #[inline(never)]
    fn tell_followed<R: Stored>(&mut self, row: Row, place: usize) {
        let mut topics = SmallVec::<[Topic; 4]>::new();
        let record = &self.list::<R>(row)[place];
        record.topics(row.entity, self.ledger.rules.defs(), |topic, _| topics.push(topic));
        for topic in topics {
            let defs = self.ledger.rules.defs();
            let (entity, followed, watched) = match topic {
                Topic::Source(entity, effect) => {
                    (entity, defs.effects[effect.index()].plan.follows_of_source, false)
                }
                Topic::Watch(entity) => (entity, Followed::default(), true),
                Topic::List(entity, link) => {
                    let plan = &defs.links[usize::from(link)].plan;
                    (entity, plan.followed, !plan.watched.is_empty())
                }
                _ => continue,
            };
            // One that has despawned may come back in a rewind.
            let Some(other) = self.row_even_if_empty(entity) else { continue };
            let other = &mut self.containers[other.index()];
            other.followed_remotely = other.followed_remotely.union(followed);
            other.watched |= watched;
        }
    }
}

impl Writer<'_> {
    #[inline]
    pub fn own(&self) -> &Container {
        self.own
    }

    /// Changes a record in a way that leaves its key and its topics as they are.
    #[inline(always)]
    pub fn edit<R: Stored>(&mut self, place: usize, change: impl FnOnce(&mut R)) {
        self.retally::<R>(place, -1);
        let timers = self.overwrite(place, change).timers();
        self.ledger.schedule.cover(self.row, &mut self.own.first_period, timers);
        self.retally::<R>(place, 1);
    }

    /// Moves an instance's next period. No other write may change that.
    #[inline]
    pub fn set_next_period(&mut self, place: usize, tick: u64) {
        let serial = self.write_period(place, tick);
        self.ledger.schedule.cover_period(self.row, &mut self.own.first_period, serial, tick);
    }

    /// As [`Self::set_next_period`], for the one that [`State::only_due_period`] gave.
    #[inline(always)]
    pub fn move_only_period(&mut self, place: usize, tick: u64) {
        self.write_period(place, tick);
        self.own.first_period.place = place as u16;
        self.ledger.schedule.periods.set(self.row, self.own.first_period.others.min(as_wake(tick)));
    }

    /// Returns the instance's serial.
    #[inline(always)]
    fn write_period(&mut self, place: usize, tick: u64) -> u64 {
        let instance = &mut Instance::list_mut(self.own).as_mut_slice()[place];
        let Instance { serial, next_period, .. } = *instance;
        if self.ledger.journalling {
            let old = || Some(NextPeriod { serial: NonZeroU64::new(serial)?, tick: next_period });
            self.ledger.logs.periods.push(self.row, place, old);
        }
        self.ledger.checksum.follow(instance, self.row.entity, |it| it.next_period = tick);
        serial
    }

    /// Takes back a move of a period, unless the instance itself has been taken back.
    #[inline(always)]
    pub(super) fn undo_period(&mut self, guess: usize, old: NextPeriod) {
        let NextPeriod { serial, tick } = old;
        if let Some((place, _)) = self.own.find_near::<Instance>(serial.get(), guess) {
            Instance::list_mut(self.own).as_mut_slice()[place].next_period = tick;
            self.ledger.schedule.cover_period(
                self.row,
                &mut self.own.first_period,
                serial.get(),
                tick,
            );
        }
    }

    /// A count follows no other entity, so it needs no other container.
    #[inline(always)]
    pub fn insert_tag(&mut self, place: usize, count: TagCount) {
        _ = self.insert_at(place, count);
    }

    #[inline(always)]
    pub fn remove<R: Stored>(&mut self, place: usize) {
        let (record, holder) = (&self.own.list::<R>()[place], self.row.entity);
        let facts = self.facts(record);
        self.ledger.checksum.subtract(record, holder);
        if self.ledger.journalling {
            R::log_mut(&mut self.ledger.logs).push(self.row, place, || Some(record.clone()));
        }
        self.take::<R>(place, facts);
        if facts.does_more {
            self.own.narrow_summary(holder, self.ledger.rules.defs());
        }
    }

    /// Notes that no instance modifies the attributes with this bit. That is no part of the state.
    #[inline]
    pub fn note_unmodified(&mut self, bit: u64) {
        self.own.summary.modifies &= !bit;
    }

    /// This and the others that return a flag say whether the record went into the index.
    #[inline(always)]
    #[must_use]
    fn insert_at<R: Stored>(&mut self, place: usize, record: R) -> bool {
        let facts = self.facts(&record);
        R::list_mut(self.own).insert_at(place, record);
        self.admit::<R>(place, facts)
    }

    /// Accounts for a new record that has just been put in its list.
    #[inline(always)]
    #[must_use]
    fn admit<R: Stored>(&mut self, place: usize, facts: Facts) -> bool {
        self.ledger.counts[usize::from(R::KIND)] += 1;
        let indexed = self.enter::<R>(place, facts);
        if self.ledger.checksum.on {
            self.ledger.checksum.add(&self.own.list::<R>()[place], self.row.entity);
        }
        if self.ledger.journalling {
            R::log_mut(&mut self.ledger.logs).push(self.row, place, || None);
        }
        indexed
    }

    #[inline(always)]
    fn overwrite<R: Stored>(&mut self, place: usize, change: impl FnOnce(&mut R)) -> &R {
        let record = &mut R::list_mut(self.own).as_mut_slice()[place];
        if self.ledger.journalling {
            R::log_mut(&mut self.ledger.logs).push(self.row, place, || Some(record.clone()));
        }
        self.ledger.checksum.follow(record, self.row.entity, change);
        record
    }

    #[inline(always)]
    #[must_use]
    fn undo<R: Stored>(&mut self, place: usize, old: Option<&R>) -> bool {
        let Some(kept) = old else {
            self.take::<R>(place, self.facts_at::<R>(place));
            return false;
        };
        let is_tallied = self.is_tallied::<R>();
        let now = R::list_mut(self.own).as_mut_slice().get_mut(place);
        match now.filter(|now| now.key() == kept.key()) {
            Some(now) if now.has_topics_of(kept) && !is_tallied => {
                now.clone_from(kept);
                let timers = kept.timers();
                self.ledger.schedule.cover(self.row, &mut self.own.first_period, timers);
                return false;
            }
            Some(_) => {
                self.leave::<R>(place, self.facts_at::<R>(place));
                R::list_mut(self.own).as_mut_slice()[place].clone_from(kept);
            }
            None => {
                R::list_mut(self.own).insert_at(place, kept.clone());
                self.ledger.counts[usize::from(R::KIND)] += 1;
            }
        }
        self.enter::<R>(place, self.facts(kept))
    }

    #[inline(always)]
    fn take<R: Stored>(&mut self, place: usize, facts: Facts) {
        self.leave::<R>(place, facts);
        self.ledger.counts[usize::from(R::KIND)] -= 1;
        R::list_mut(self.own).remove_at(place);
    }

    /// Puts a record that is in its list into all that is derived.
    #[inline(always)]
    #[must_use]
    fn enter<R: Stored>(&mut self, place: usize, facts: Facts) -> bool {
        self.own.summary.modifies |= facts.modifies;
        self.own.own_abilities_hear |= facts.hears;
        self.ledger.schedule.cover(self.row, &mut self.own.first_period, facts.timers);
        if facts.is_indexed | facts.does_more {
            cold_path();
            self.enter_index_and_summary::<R>(place);
        }
        self.retally::<R>(place, 1);
        facts.is_indexed
    }

    #[inline(always)]
    fn leave<R: Stored>(&mut self, place: usize, facts: Facts) {
        if facts.is_indexed | facts.does_more {
            cold_path();
            self.leave_index::<R>(place);
        }
        self.retally::<R>(place, -1);
    }

    #[inline(always)]
    fn enter_index_and_summary<R: Stored>(&mut self, place: usize) {
        let (owner, defs) = (self.row.entity, self.ledger.rules.defs());
        let record = &self.own.list::<R>()[place];
        if record.may_have_topics(owner, defs) {
            self.ledger.index.add(record, owner, defs);
        }
        if let Some(summary) = as_instance(record).map(|instance| instance.summary(owner, defs)) {
            self.own.summary = self.own.summary.union(summary);
            self.ledger.qualified += usize::from(summary.traits.has(Traits::QUALIFIES));
        }
    }

    #[inline(always)]
    fn leave_index<R: Stored>(&mut self, place: usize) {
        let (record, defs) = (&self.own.list::<R>()[place], self.ledger.rules.defs());
        if record.may_have_topics(self.row.entity, defs) {
            self.ledger.index.remove(record, self.row.entity, defs);
        }
        let qualifies = as_instance(record).is_some_and(|it| it.traits.has(Traits::QUALIFIES));
        self.ledger.qualified -= usize::from(qualifies);
    }

    #[inline(always)]
    fn facts<R: Record>(&self, record: &R) -> Facts {
        Facts::of(record, self.row.entity, self.ledger.rules.defs())
    }

    #[inline(always)]
    fn facts_at<R: Stored>(&self, place: usize) -> Facts {
        self.facts(&self.own.list::<R>()[place])
    }

    #[inline]
    fn is_tallied<R: Record>(&self) -> bool {
        matches!(R::KIND, Instance::KIND | Magnitude::KIND) && self.own.is_crowded()
    }

    #[inline(always)]
    fn retally<R: Stored>(&mut self, place: usize, sign: i128) {
        if self.is_tallied::<R>() {
            self.own.retally::<R>(place, self.ledger.rules.defs(), sign);
        }
    }
}

/// Notes that are no part of the state, and so are neither journalled nor in the checksum.
impl State {
    /// Which entry of a settling's list is about an attribute.
    #[inline]
    pub fn note_touch(&mut self, row: Row, place: usize, touch: u32) {
        Attribute::list_mut(&mut self.containers[row.index()]).as_mut_slice()[place].touch = touch;
    }

    /// That an instance's being on or off has been reported.
    pub fn note_announced(&mut self, row: Row, place: usize) {
        let instances = Instance::list_mut(&mut self.containers[row.index()]);
        let instance = &mut instances.as_mut_slice()[place];
        instance.announced = instance.on;
    }

    /// That the index has no run that reads this entity.
    pub fn note_unwatched(&mut self, row: Row) {
        self.containers[row.index()].watched = false;
    }

    /// What effects on other entities still follow of this one, once an instance of `gone` has ended.
    pub fn note_remote_followers(&mut self, row: Row, gone: EffectId) {
        if self.about(Topic::Source(row.entity, gone)).next().is_some() {
            return;
        }
        let Defs { effects, links, .. } = self.ledger.rules.defs();
        let each =
            self.effects_reading(row.entity).map(|it| effects[it.index()].plan.follows_of_source);
        let each =
            each.chain(self.links_to(row.entity).map(|it| links[usize::from(it)].plan.followed));
        let all = each.reduce(|all, each| all.union(each)).unwrap_or_default();
        self.containers[row.index()].followed_remotely = all;
    }
}
