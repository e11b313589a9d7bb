//! Setting and unsetting links, and reordering their lists.

use alloc::vec::Vec;

use super::{Refused, Rolls, Sim, settle::Relinked};
use crate::{
    id::{Entity, LinkId},
    rules::defs::{Signals, VertexId},
    state::{Link, Row},
};

impl Sim<'_> {
    pub(super) fn link(
        &mut self,
        (on, by): (Entity, Entity),
        link: LinkId,
        to: Entity,
        first: bool,
    ) -> Result<(), Refused> {
        let row = self.view().living(to).and(self.view().living(on))?;
        self.view().needs_link(on, link.place());
        self.set_link(row, link, to, first, false);
        self.settle_if_marked(by);
        Ok(())
    }

    pub(super) fn unlink(
        &mut self,
        (on, by): (Entity, Entity),
        link: LinkId,
    ) -> Result<(), Refused> {
        self.view().needs_link(on, link.place());
        self.unset_link(self.view().living(on)?, link.place());
        self.settle_if_marked(by);
        Ok(())
    }

    /// Puts a holder at one end of a living entity's list. The caller settles.
    pub(super) fn set_link(
        &mut self,
        row: Row,
        link: LinkId,
        to: Entity,
        first: bool,
        fresh: bool,
    ) {
        let mut members = self.state.ranked(to, link.place());
        let rank = match if first { members.next() } else { members.next_back() } {
            Some((_, end)) if end == row.entity => return,
            Some((rank, _)) if first => rank - 1,
            Some((rank, _)) => rank + 1,
            None => Link::FIRST_RANK,
        };
        drop(members);
        let (old, new) = (self.state.link(row, link.place()), Link { link, to, rank });
        match self.state.place::<Link>(row, link.place()) {
            Some(place) => self.state.rewrite(row, place, |it| *it = new),
            None => _ = self.state.insert(row, new),
        }
        if old != to {
            self.mark_link(Relinked { row, link, old, new: to, fresh });
        }
    }

    fn unset_link(&mut self, row: Row, link: u16) {
        if let Some(place) = self.state.place::<Link>(row, link) {
            let Link { link, to: old, .. } = self.state.list(row)[place];
            self.state.remove::<Link>(row, place);
            self.mark_link(Relinked { row, link, old, new: Entity::NOBODY, fresh: false });
        }
    }

    fn mark_link(&mut self, change: Relinked) {
        let Relinked { row, link, old, new, .. } = change;
        self.mark_readers_of_link(self.defs.links[link.index()].plan.vertex, row, link);
        [old, new].into_iter().for_each(|entity| self.mark_size(entity, link));
        self.work.settling.relinked.push(change);
    }

    fn mark_size(&mut self, entity: Entity, link: LinkId) {
        if let Some(row) = self.state.row(entity) {
            self.mark_readers_of_link(self.defs.links[link.index()].plan.size, row, link);
        }
    }

    fn mark_readers_of_link(&mut self, vertex: Option<VertexId>, row: Row, link: LinkId) {
        if let Some(vertex) = vertex.filter(|_| self.may_follow(row, Signals::link(link.place()))) {
            self.mark(vertex, row);
        }
        self.recheck_runs_reading(row);
    }

    /// Takes an entity out of the state, and so out of its lists. Unsets the links to it, and makes those
    /// who go with it the next to despawn. The caller settles.
    pub(super) fn remove_with_links(&mut self, row: Row) {
        let own = self.state.list::<Link>(row).to_vec();
        self.state.remove_entity(row);
        own.into_iter().for_each(|it| self.mark_size(it.to, it.link));
        let state = &*self.state;
        let holders_of = |link| {
            state.linked(row.entity, link).filter_map(move |it| Some((state.row(it)?, link)))
        };
        let holders: Vec<_> = state.links_to(row.entity).flat_map(holders_of).collect();
        for (holder, link) in holders.into_iter().rev() {
            self.unset_link(holder, link);
            if self.defs.links[usize::from(link)].despawns {
                self.work.despawns.push_front(holder.entity);
            }
        }
    }

    /// The members trade their ranks. No live expression reads the order, so nothing settles.
    pub(super) fn shuffle(&mut self, on: Entity, link: LinkId) -> Result<(), Refused> {
        self.view().living(on)?;
        let (ranks, mut members): (Vec<_>, Vec<_>) = self.state.ranked(on, link.place()).unzip();
        let (swaps, rolls) = (members.len().saturating_sub(1) as u32, Rolls::default());
        let Some(mut draws) = self.view().draw(on, swaps, &rolls).filter(|_| swaps > 0) else {
            return Ok(());
        };
        (1..=swaps)
            .rev()
            .for_each(|last| members.swap(last as usize, draws.below(last + 1) as usize));
        self.spend(rolls);
        for (member, rank) in members.into_iter().zip(ranks) {
            if let Some(row) = self.state.row(member)
                && let Some(place) = self.state.place::<Link>(row, link.place())
            {
                self.state.rewrite(row, place, |it: &mut Link| it.rank = rank);
            }
        }
        Ok(())
    }
}
