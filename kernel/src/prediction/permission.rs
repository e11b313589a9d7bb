//! Who may issue what.

use alloc::collections::{BTreeMap, BTreeSet};

use crate::{
    command::{Action, Command},
    id::Entity,
    rules::Lookup,
    world::World,
};

/// One client of a [`Server`](super::Server). Ids rise in the order of joining and are never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub(super) u64);

/// A client's command, put to the game just before it would run.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// Who asks.
    pub client: ClientId,
    /// What for. Its names have been resolved to ids.
    pub command: &'a Command,
    /// The server's world.
    pub world: &'a World,
    pub(super) owners: &'a BTreeMap<Entity, ClientId>,
}

impl Request<'_> {
    /// Whether the client that asks owns the entity.
    pub fn owns(&self, entity: Entity) -> bool {
        self.owners.get(&entity) == Some(&self.client)
    }

    /// What [`Server::step`](super::Server::step) allows: to activate and to cancel the abilities of
    /// the client's own entities, in their own name.
    ///
    /// An activation may not bring data, which would let the client choose its own damage; name a
    /// target twice; or start an ability that has a `trigger`, which is for the rules to start.
    pub fn is_allowed_by_default(&self) -> bool {
        let (command, rules) = (self.command, self.world.rules());
        let owns = |entity: Option<Entity>| entity.is_some_and(|entity| self.owns(entity));
        match command.action() {
            Action::Activate { ability, data, targets } => {
                owns(command.source())
                    && data.is_empty()
                    && targets.iter().collect::<BTreeSet<_>>().len() == targets.len()
                    && ability.lookup(rules).is_some_and(|ability| !rules.has_trigger(ability))
            }
            Action::Cancel { .. } => owns(command.source()) && owns(command.target()),
            _ => false,
        }
    }
}
