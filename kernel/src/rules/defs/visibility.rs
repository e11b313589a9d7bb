//! Which clients of a server see what.

use alloc::vec::Vec;

use super::Defs;
use crate::{
    expr::Fact,
    id::{AnyId, EffectId, Indexed, LinkId, TABLES},
};

/// The key `visible`. A later one is stricter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visible {
    #[default]
    All,
    Owner,
    Server,
}

/// How one client stands to one entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Unseen,
    Seen,
    Owned,
}

impl Access {
    /// Whether the client sees something of that entity.
    #[inline]
    pub fn shows(self, visible: Visible) -> bool {
        self as u8 > visible as u8
    }
}

/// One for each place. It ends after the last that is hidden.
#[derive(Debug, Default)]
pub(crate) struct Levels(Vec<Visible>);

impl Levels {
    #[inline]
    pub fn of(&self, place: usize) -> Visible {
        self.0.get(place).copied().unwrap_or_default()
    }

    /// Makes it at least so strict.
    pub fn hide(&mut self, place: usize, visible: Visible) {
        if visible > self.of(place) {
            self.0.resize(self.0.len().max(place + 1), Visible::All);
            self.0[place] = visible;
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Visibility {
    /// A tag is as hidden as its parent, and a data name as the most hidden thing that takes it.
    ids: [Levels; TABLES],
    /// By tag: who knows its true count, which takes seeing all its descendants.
    pub counts: Levels,
    /// By attribute: who sees every effect that modifies it, and every one that does so for some readers.
    pub channels: Levels,
    pub qualified: Levels,
    pub hidden_effects: Vec<EffectId>,
}

impl Visibility {
    #[inline]
    pub fn of<I: Into<AnyId>>(&self, id: I) -> Visible {
        let (table, id) = id.into().split();
        self.ids[table].of(id.place().into())
    }

    pub fn hide(&mut self, id: impl Into<AnyId>, visible: Visible) {
        let (table, id) = id.into().split();
        self.ids[table].hide(id.place().into(), visible);
    }
}

impl Defs {
    /// Who can work a fact out from what they see of its entity.
    pub fn visibility_of(&self, fact: &Fact) -> Visible {
        let all = &self.visibility;
        match *fact {
            Fact::Base(id) => all.of(id),
            Fact::Size(link) => all.of(LinkId::at(link)),
            Fact::Current(id) | Fact::Bonus(id) | Fact::Qualified(id) => {
                all.of(id).max(all.qualified.of(id.index()))
            }
            Fact::Upto(id, _) => all.of(id).max(all.channels.of(id.index())),
            Fact::Has(ref query) => {
                let mut strictest = Visible::All;
                query.each_tag(&mut |tag| strictest = strictest.max(all.counts.of(tag.index())));
                strictest
            }
            Fact::Count(tag) => all.counts.of(tag.index()),
            Fact::Stacks(effect, _) => all.of(effect),
            Fact::Remaining(ref query, _) => (all.hidden_effects.iter())
                .filter(|it| self.effects[it.index()].identity.matches(query))
                .fold(Visible::All, |strictest, &it| strictest.max(all.of(it))),
        }
    }
}
