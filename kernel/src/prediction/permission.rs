//! Who may issue what.

use alloc::{collections::BTreeSet, vec::Vec};

use super::sight::Sight;
use crate::{
    command::{Action, Command},
    id::{AbilityId, Entity},
    rules::{
        Lookup,
        defs::{Access, Visible},
    },
    world::World,
};

/// One client of a [`Server`](super::Server). Ids rise in the order of joining and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub(super) u64);

impl ClientId {
    /// For the bindings.
    #[doc(hidden)]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// For the bindings.
    #[doc(hidden)]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// A client's command, put to the game just before it would run.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// Who asks.
    pub client: ClientId,
    /// What for. Its names have been resolved to ids, and its handle is the server's.
    pub command: &'a Command,
    /// The server's world.
    pub world: &'a World,
    pub(super) sight: &'a Sight,
}

impl Request<'_> {
    /// Whether the client that asks owns the entity.
    pub fn owns(&self, entity: Entity) -> bool {
        self.sight.access(entity) == Access::Owned
    }

    /// Whether the entity is living, and the client that asks sees it.
    pub fn sees(&self, entity: Entity) -> bool {
        self.world.exists(entity) && self.sight.access(entity) != Access::Unseen
    }

    /// If the command is a `cancel`, the running abilities that it would stop, in order of activation.
    pub fn cancels(&self) -> Vec<AbilityId> {
        let running = self.command.target().into_iter().flat_map(|it| self.world.running(it));
        self.matching(running.map(|run| run.ability))
    }

    /// Those of the abilities that the query of a `cancel` matches.
    fn matching(&self, abilities: impl Iterator<Item = AbilityId>) -> Vec<AbilityId> {
        let rules = self.world.rules();
        let Action::Cancel { query } = self.command.action() else { return Vec::new() };
        let Ok(query) = rules.query(query) else { return Vec::new() };
        abilities.filter(|it| rules.defs().abilities[it.index()].tags.matches(&query)).collect()
    }

    /// What [`Server::step`](super::Server::step) allows: to activate and to cancel the abilities of
    /// the client's own entities, in their own name.
    ///
    /// An activation may not bring data, which would let the client choose its own damage, or start an
    /// ability that has a `trigger` or `visible = "server"`. It may name entities other than the owner only
    /// if the ability has `accepts`: one, or as many as its `max_targets`; each only once; and only those
    /// that the client [`sees`](Self::sees). A cancel may stop only abilities with `cancellable = true`.
    pub fn is_allowed_by_default(&self) -> bool {
        let (command, rules) = (self.command, self.world.rules());
        let Some(owner) = command.source().filter(|&owner| self.owns(owner)) else { return false };
        match command.action() {
            Action::Activate { ability, data, targets } => {
                let allows = |ability| {
                    !(rules.has_trigger(ability) || self.is_secret(ability))
                        && self.may_name(ability, owner, targets)
                };
                data.is_empty() && ability.lookup(rules).is_some_and(allows)
            }
            Action::Cancel { .. } => self.owns(command.on) && self.may_cancel(),
            _ => false,
        }
    }

    fn is_secret(&self, ability: AbilityId) -> bool {
        self.world.rules().defs().visibility.of(ability) == Visible::Server
    }

    fn may_name(&self, ability: AbilityId, owner: Entity, targets: &[Entity]) -> bool {
        let most = self.world.rules().defs().abilities[ability.index()].client_targets;
        let on = Some(self.command.on).filter(|&on| on != owner);
        let named: BTreeSet<_> = targets.iter().copied().chain(on).collect();
        let mut others = named.iter().filter(|&&it| it != owner);
        named.len() == targets.len() + on.iter().len()
            && others.clone().count() <= most as usize
            && others.all(|&it| self.sees(it))
    }

    /// An ability that only the server sees counts as running, or the verdict would tell whether it is.
    fn may_cancel(&self) -> bool {
        let rules = self.world.rules();
        let secret = rules.ids().filter(|&it| self.is_secret(it));
        let mut stopped = self.cancels().into_iter().chain(self.matching(secret));
        stopped.all(|it| rules.defs().abilities[it.index()].cancellable)
    }
}
