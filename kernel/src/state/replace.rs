//! Replaces an entity's records with those that a server has sent. Nothing may be journalled meanwhile.

use alloc::{collections::BTreeMap, vec::Vec};
use core::mem;

use super::{
    container::{Container, EachKind, Stored, each_kind},
    records::Link,
    row::Row,
    store::State,
};
use crate::id::{Entity, LinkId};

impl State {
    /// Gives a row to each of these entities that has none, wherever among the others its id puts it.
    pub fn make_rows(&mut self, entities: impl Iterator<Item = Entity>) {
        let mut new: Vec<_> = entities.filter(|&it| self.row_even_if_empty(it).is_none()).collect();
        new.sort_unstable();
        if new.first().is_none_or(|first| self.ids.last() < Some(first)) {
            return new.into_iter().for_each(|entity| _ = self.add_row(entity));
        }
        let old = mem::take(&mut self.ids).into_iter().zip(mem::take(&mut self.containers));
        let mut all: BTreeMap<_, _> = old.collect();
        all.extend(new.into_iter().map(|entity| (entity, Container::default())));
        (self.ids, self.containers) = all.into_iter().unzip();
        let rows = self.ids.len();
        self.ledger.schedule.both().into_iter().for_each(|times| times.wake_all(rows));
    }

    /// Makes these the records of an entity that has a row, or with nobody, those of the world.
    /// It keeps its links for as long as it is there: those come with the lists.
    pub fn replace(&mut self, entity: Entity, records: &Container) {
        struct Fill<'a>(&'a mut State, Row, &'a Container);
        impl EachKind for Fill<'_> {
            fn visit<R: Stored>(&mut self) {
                let Self(state, row, records) = self;
                if R::OF_WORLD == (*row == Row::WORLD) {
                    for place in (0..state.list::<R>(*row).len()).rev() {
                        state.remove::<R>(*row, place);
                    }
                    records.list::<R>().iter().for_each(|it| _ = state.insert(*row, it.clone()));
                }
            }
        }
        let row =
            if entity.is_nobody() { Some(Row::WORLD) } else { self.row_even_if_empty(entity) };
        let Some(row) = row else { return };
        let mut links = Vec::new();
        if row != Row::WORLD {
            links = self.list::<Link>(row).to_vec();
            self.remove_entity(row);
        }
        each_kind(&mut Fill(self, row, records));
        if self.row(entity).is_some() {
            links.into_iter().for_each(|link| _ = self.insert(row, link));
        }
    }

    /// Makes these the members of an entity's lists, in order. One that is not there is passed over.
    pub fn replace_lists(&mut self, to: Entity, members: &[(LinkId, Entity)]) {
        let old =
            self.links_to(to).flat_map(|link| self.linked(to, link).map(move |it| (link, it)));
        old.collect::<Vec<_>>()
            .into_iter()
            .for_each(|(link, holder)| _ = self.unlinked(holder, link));
        for (&(link, holder), rank) in members.iter().zip(Link::FIRST_RANK..) {
            if let Some(row) = self.unlinked(holder, link.place()) {
                self.insert(row, Link { link, to, rank });
            }
        }
    }

    /// The row of a living entity, once it is without this link.
    fn unlinked(&mut self, holder: Entity, link: u16) -> Option<Row> {
        let row = self.row(holder)?;
        self.place::<Link>(row, link).into_iter().for_each(|it| self.remove::<Link>(row, it));
        Some(row)
    }
}
