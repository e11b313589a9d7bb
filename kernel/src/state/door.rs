//! The one way to write records.

use alloc::vec::Vec;
use core::iter;

use super::{
    Attribute, Container, Instance, Record, Row, State,
    ahead::fetch_room_after,
    checksum::Checksum,
    container::{KINDS, Logs, Stored},
    due::Schedule,
    index::Index,
    journal::Undo,
};
use crate::rules::Rules;

/// Lists up to this long grow one by one: most stay short, and there are very many.
const SHORT: usize = 8;

/// All that a write must keep true, beside the record itself.
#[derive(Clone, Debug)]
pub(super) struct Ledger {
    pub rules: Rules,
    pub checksum: Checksum,
    pub journalling: bool,
    pub logs: Logs,
    pub counts: [usize; KINDS],
    pub index: Index,
    pub schedule: Schedule,
}

impl Ledger {
    pub fn new(rules: &Rules, checksums: bool) -> Self {
        let (journalling, logs, counts, index, schedule) = Default::default();
        let (rules, checksum) = (rules.clone(), Checksum::new(checksums));
        Self { rules, checksum, journalling, logs, counts, index, schedule }
    }

    #[inline(always)]
    fn log<R: Record>(&mut self, row: Row, place: usize, old: Option<&R>) {
        if self.journalling {
            let undo = Undo { row: row.index() as u32, place: place as u32, old: old.cloned() };
            let entries = &mut R::log_mut(&mut self.logs).entries;
            entries.push_back(undo);
            fetch_room_after(entries.back());
        }
    }
}

/// One container, open for writing. Holding it saves finding the container for each read and write.
pub(crate) struct Door<'a> {
    row: Row,
    container: &'a mut Container,
    ledger: &'a mut Ledger,
}

impl State {
    /// Opens an entity's container.
    #[inline(always)]
    pub fn door(&mut self, row: Row) -> Door<'_> {
        Door { row, container: &mut self.containers[row.index()], ledger: &mut self.ledger }
    }

    /// Opens the container of a row's records of one kind.
    #[inline(always)]
    pub(super) fn door_to<R: Record>(&mut self, row: Row) -> Door<'_> {
        match R::OF_WORLD {
            true => Door { row, container: &mut self.world, ledger: &mut self.ledger },
            false => self.door(row),
        }
    }

    /// As [`Door::insert`].
    #[inline(always)]
    pub fn insert<R: Record>(&mut self, row: Row, record: R) -> usize {
        self.door_to::<R>(row).insert(record)
    }

    #[inline(always)]
    pub fn remove<R: Record>(&mut self, row: Row, place: usize) -> R {
        self.door_to::<R>(row).remove(place)
    }

    /// As [`Door::edit`].
    #[inline(always)]
    pub fn edit<R: Record>(&mut self, row: Row, place: usize, change: impl FnOnce(&mut R)) {
        self.door_to::<R>(row).edit(place, change);
    }

    /// As [`Door::edit`], for a change that may alter the record's topics.
    pub fn rewrite<R: Record>(&mut self, row: Row, place: usize, change: impl FnOnce(&mut R)) {
        let mut door = self.door_to::<R>(row);
        door.leave::<R>(place);
        door.overwrite(place, change);
        door.enter::<R>(place);
    }
}

impl Door<'_> {
    #[inline(always)]
    pub fn container(&self) -> &Container {
        self.container
    }

    /// Adds a record whose key the container does not have, and returns its place.
    #[inline(always)]
    pub fn insert<R: Record>(&mut self, record: R) -> usize {
        let list = self.list_with_room::<R>();
        let place = match list.last() {
            Some(last) if last.key() > record.key() => {
                list.partition_point(|each| each.key() < record.key())
            }
            _ => list.len(),
        };
        list.insert(place, record);
        self.admit::<R>(place);
        place
    }

    /// As [`Self::insert`], for a record with the greatest key. It is made in place, without a copy.
    #[inline(always)]
    pub fn append<R: Record>(&mut self, record: impl FnOnce() -> R) {
        let list = self.list_with_room();
        let place = list.len();
        list.extend(iter::once_with(record));
        debug_assert!(list.is_sorted_by_key(R::key));
        self.admit::<R>(place);
    }

    #[inline(always)]
    pub fn remove<R: Record>(&mut self, place: usize) -> R {
        let record = &self.container.list::<R>()[place];
        self.ledger.checksum.subtract(record, self.row.entity);
        self.ledger.log(self.row, place, Some(record));
        self.take(place)
    }

    /// Changes a record in a way that leaves its key and its topics as they are.
    #[inline(always)]
    pub fn edit<R: Record>(&mut self, place: usize, change: impl FnOnce(&mut R)) {
        self.retally::<R>(place, -1);
        let timers = self.overwrite(place, change).timers();
        self.ledger.schedule.cover(self.row, &mut self.container.first_period, timers);
        self.retally::<R>(place, 1);
    }

    #[inline(always)]
    fn overwrite<R: Record>(&mut self, place: usize, change: impl FnOnce(&mut R)) -> &R {
        let (row, record) = (self.row, &mut R::list_mut(self.container)[place]);
        self.ledger.log(row, place, Some(&*record));
        self.ledger.checksum.follow(record, row.entity, change);
        record
    }

    /// Notes which entry of a settling's list is about an attribute. That is no part of the state.
    #[inline(always)]
    pub fn note_touch(&mut self, place: usize, touch: u32) {
        Attribute::list_mut(self.container)[place].touch = touch;
    }

    /// Notes that an instance's being on or off has been reported. That is no part of the state.
    pub fn note_announced(&mut self, place: usize) {
        let instance = &mut Instance::list_mut(self.container)[place];
        instance.announced = instance.on;
    }

    /// Takes back one write. The caller restores the checksum.
    #[inline(always)]
    pub(super) fn undo<R: Record>(&mut self, place: usize, old: Option<R>) {
        let now = self.container.list::<R>().get(place).map(R::key);
        match old {
            None => return drop(self.take::<R>(place)),
            Some(old) if now == Some(old.key()) => {
                self.leave::<R>(place);
                R::list_mut(self.container)[place] = old;
            }
            Some(old) => {
                self.list_with_room().insert(place, old);
                self.ledger.counts[usize::from(R::KIND)] += 1;
            }
        }
        self.enter::<R>(place);
    }

    #[inline(always)]
    fn list_with_room<R: Record>(&mut self) -> &mut Vec<R> {
        let list = R::list_mut(self.container);
        if list.len() == list.capacity() && list.len() < SHORT {
            list.reserve_exact(1);
        }
        list
    }

    /// Accounts for a record that has just been put in its list.
    #[inline(always)]
    fn admit<R: Record>(&mut self, place: usize) {
        self.ledger.checksum.add(&self.container.list::<R>()[place], self.row.entity);
        self.ledger.log::<R>(self.row, place, None);
        self.ledger.counts[usize::from(R::KIND)] += 1;
        self.enter::<R>(place);
    }

    #[inline(always)]
    fn take<R: Record>(&mut self, place: usize) -> R {
        self.leave::<R>(place);
        self.ledger.counts[usize::from(R::KIND)] -= 1;
        let list = R::list_mut(self.container);
        let last = if place + 1 == list.len() { list.pop() } else { None };
        last.unwrap_or_else(|| list.remove(place))
    }

    #[inline(always)]
    fn retally<R: Record>(&mut self, place: usize, sign: i128) {
        if R::KIND == Instance::KIND && self.container.is_crowded() {
            self.container.retally(place, self.ledger.rules.defs(), sign);
        }
    }

    /// Puts a record that is in its list into all that is derived.
    #[inline(always)]
    fn enter<R: Record>(&mut self, place: usize) {
        let record = &self.container.list::<R>()[place];
        let timers = record.timers();
        self.ledger.index.add(record, self.row.entity, self.ledger.rules.defs());
        self.ledger.schedule.cover(self.row, &mut self.container.first_period, timers);
        self.retally::<R>(place, 1);
    }

    /// Takes it out again. Its timers can stay: a wake may be too early.
    #[inline(always)]
    fn leave<R: Record>(&mut self, place: usize) {
        let record = &self.container.list::<R>()[place];
        self.ledger.index.remove(record, self.row.entity, self.ledger.rules.defs());
        self.retally::<R>(place, -1);
    }
}
