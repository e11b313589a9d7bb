//! Finding rows and their records, and the checksum of them all.

use xxhash_rust::xxh3::xxh3_64;

use super::{
    checksum::Checksum,
    container::{Container, EachKind, Stored, each_kind},
    encoding::word,
    records::{Attribute, Header, Instance, Link, TagCount, Topic},
    row::Row,
    store::State,
};
use crate::{
    id::{AttributeId, EffectId, Entity, TagId},
    num::Num,
    rules::defs::{Access, Signals, Traits},
};

impl State {
    /// The row of a living entity.
    #[inline]
    pub fn row(&self, entity: Entity) -> Option<Row> {
        let row = self.row_even_if_empty(entity)?;
        self.is_living(row).then_some(row)
    }

    #[inline]
    fn is_living(&self, row: Row) -> bool {
        self.container(row).is_living()
    }

    /// Ids rise by at least one from row to row, so a row lies between two guesses, one counted
    /// from each end. Unless rows were swept on both sides of it, one of them is right.
    #[inline]
    pub(super) fn row_even_if_empty(&self, entity: Entity) -> Option<Row> {
        let latest = entity.0.wrapping_sub(self.ids.first()?.0);
        match self.ids.get(latest as usize) == Some(&entity) {
            true => Some(Row::new(latest as usize, entity)),
            false => self.row_from_end(entity),
        }
    }

    #[cold]
    #[inline(never)]
    fn row_from_end(&self, entity: Entity) -> Option<Row> {
        let from_end = self.ids.last()?.0.checked_sub(entity.0)? as usize;
        let earliest = (self.ids.len() - 1).saturating_sub(from_end);
        if self.ids[earliest] == entity {
            return Some(self.row_at(earliest));
        }
        self.ids.binary_search(&entity).ok().map(|index| self.row_at(index))
    }

    #[inline]
    pub fn row_at(&self, index: usize) -> Row {
        Row::new(index, self.ids[index])
    }

    /// The living entities' rows, by id.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        (0..self.ids.len()).map(|index| self.row_at(index)).filter(|&row| self.is_living(row))
    }

    /// An entity's container.
    #[inline]
    pub fn container(&self, row: Row) -> &Container {
        &self.containers[row.index()]
    }

    /// The container of a row's records of one kind.
    #[inline]
    fn home<R: Stored>(&self, row: Row) -> &Container {
        if R::OF_WORLD { &self.world } else { self.container(row) }
    }

    /// A row's records of one kind, in the order of their keys.
    #[inline]
    pub fn list<R: Stored>(&self, row: Row) -> &[R] {
        self.home::<R>(row).list()
    }

    /// How many records of a kind there are in all rows.
    #[inline]
    pub fn count<R: Stored>(&self) -> usize {
        self.ledger.counts[usize::from(R::KIND)]
    }

    #[inline]
    pub fn place<R: Stored>(&self, row: Row, key: R::Key) -> Option<usize> {
        self.home::<R>(row).place::<R>(key)
    }

    /// As [`Self::place`], for a record that is likely to be at `guess`.
    #[inline]
    pub fn place_near<R: Stored>(&self, row: Row, key: R::Key, guess: usize) -> Option<usize> {
        self.home::<R>(row).find_near::<R>(key, guess).map(|found| found.0)
    }

    #[inline]
    pub fn get<R: Stored>(&self, row: Row, key: R::Key) -> Option<&R> {
        self.place::<R>(row, key).map(|place| &self.list(row)[place])
    }

    pub fn header(&self, row: Row) -> &Header {
        &self.list(row)[0]
    }

    #[inline]
    pub fn attribute_place(&self, row: Row, id: AttributeId) -> Option<usize> {
        self.container(row).attribute(id).map(|found| found.0)
    }

    #[inline]
    pub fn attribute(&self, row: Row, id: AttributeId) -> Option<&Attribute> {
        self.container(row).attribute(id).map(|found| found.1)
    }

    #[inline]
    pub fn instances(&self, row: Row) -> &[Instance] {
        self.list(row)
    }

    #[inline]
    pub fn magnitude_place(&self, row: Row, serial: u64, slot: u32) -> Option<usize> {
        self.container(row).magnitude(serial, slot).map(|found| found.0)
    }

    #[inline]
    pub fn tag_count(&self, row: Row, tag: TagId) -> u64 {
        self.get::<TagCount>(row, tag).map_or(0, |count| count.total)
    }

    /// Each row that can have records of a kind, with those records.
    pub(super) fn lists<R: Stored>(&self) -> impl Iterator<Item = (Row, &[R])> {
        let entities = self.rows().take_while(|_| !R::OF_WORLD);
        entities.chain(R::OF_WORLD.then_some(Row::WORLD)).map(|row| (row, self.list(row)))
    }

    /// The owners and serials of the records about a topic, in order.
    pub fn about(&self, topic: Topic) -> impl Iterator<Item = (Entity, u64)> {
        self.ledger.index.about(topic)
    }

    /// The effects of which an instance on another entity reads `source`.
    pub fn effects_reading(&self, source: Entity) -> impl Iterator<Item = EffectId> {
        self.ledger.index.effects_reading(source)
    }

    /// The entity that a holder has as its link at this place, or nobody.
    #[inline]
    pub fn link(&self, holder: Row, link: u16) -> Entity {
        self.get::<Link>(holder, link).map_or(Entity::NOBODY, |it| it.to)
    }

    /// Those whose link at this place is `to`, in the order of the list.
    pub fn linked(
        &self,
        to: Entity,
        link: u16,
    ) -> impl DoubleEndedIterator<Item = Entity> + ExactSizeIterator + Clone {
        self.ranked(to, link).map(|member| member.1)
    }

    /// As [`Self::linked`], each after its rank.
    pub fn ranked(
        &self,
        to: Entity,
        link: u16,
    ) -> impl DoubleEndedIterator<Item = (u64, Entity)> + ExactSizeIterator + Clone {
        self.ledger.index.list(to, link).iter().copied()
    }

    /// The places of the links of which an entity has a list.
    pub fn links_to(&self, to: Entity) -> impl Iterator<Item = u16> {
        self.ledger.index.links_to(to)
    }

    /// An attribute's current value, if the entity has it and every reader sees it alike.
    #[inline(always)]
    pub fn current_for_all(&self, entity: Entity, id: AttributeId) -> Option<Num> {
        self.current_in_row_for_all(self.row_even_if_empty(entity)?, id)
    }

    #[inline(always)]
    pub fn current_in_row_for_all(&self, row: Row, id: AttributeId) -> Option<Num> {
        let own = self.container(row);
        // The count comes first, since the summary lies in another cache line.
        if self.ledger.qualified > 0 && own.summary.traits.has(Traits::QUALIFIES) {
            return None;
        }
        own.attribute(id).map(|found| found.1.current)
    }

    /// Adds [`Signals::QUALIFIERS`] while any instance has a modifier with `source_tags` or `target_tags`,
    /// since a tag can then change what a read sees.
    #[inline]
    pub fn with_qualifiers(&self, signals: Signals) -> Signals {
        if self.ledger.qualified > 0 { signals.union(Signals::QUALIFIERS) } else { signals }
    }

    /// How the client whose world this is stands to one of its entities.
    pub fn access(&self, entity: Entity) -> Access {
        self.veil.as_ref().map_or(Access::Owned, |veil| veil.access(entity))
    }

    pub fn is_journalling(&self) -> bool {
        self.ledger.journalling
    }

    pub fn keeps_checksum(&self) -> bool {
        self.ledger.checksum.on
    }

    /// Costs nothing to speak of if it is kept, and a pass over every record if not.
    #[inline]
    pub fn checksum(&self) -> u64 {
        let sum = if self.ledger.checksum.on { self.ledger.checksum.sum } else { self.fresh_sum() };
        let [seed, tick, entity, serial] = self.counters.words(self.seed);
        xxh3_64([seed, tick, entity, serial, word(sum)].as_flattened())
    }

    #[inline(never)]
    pub(super) fn fresh_sum(&self) -> u64 {
        struct Sum<'a>(&'a State, Checksum);
        impl EachKind for Sum<'_> {
            fn visit<R: Stored>(&mut self) {
                for (row, list) in self.0.lists::<R>() {
                    list.iter().for_each(|record| self.1.add(record, row.entity));
                }
            }
        }
        let mut sum = Sum(self, Checksum::new(true));
        each_kind(&mut sum);
        sum.1.sum
    }
}
