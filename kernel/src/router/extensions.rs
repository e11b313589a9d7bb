//! Extension handlers, and the receivers that they hear of.

use alloc::{collections::BTreeMap, vec::Vec};

use super::{Call, Interest, Router, RouterError, Subscription};
use crate::{
    command::Name,
    id::{ArchetypeId, Entity, Indexed, TagId},
    world::World,
};

/// What an extension handler hears of a receiver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extension {
    /// The receiver has been spawned.
    ReceiverAdded,
    /// The receiver has been despawned.
    ReceiverRemoved,
    /// The handler has been registered, and the receiver was there already.
    ExtensionAdded,
    /// The handler has been taken away, and the receiver is still there.
    ExtensionRemoved,
    /// The game ran [`Command::extension_event`](crate::Command::extension_event) with this tag.
    Event(TagId),
}

pub(super) fn receivers(world: &World) -> BTreeMap<Entity, ArchetypeId> {
    let typed = world.entities().filter_map(|entity| Some((entity, world.archetype(entity)?)));
    typed.filter(|&(_, archetype)| world.rules().is_receiver(archetype)).collect()
}

impl<G> Router<G> {
    /// Registers a handler for the entities of an archetype and its descendants, except those with
    /// `receiver = false`. It hears only what is confirmed.
    ///
    /// Each entity is added once and removed once. What it hears on being registered or taken away
    /// comes after the present callback, or else at the start of the next [`deliver`](Self::deliver).
    ///
    /// # Errors
    ///
    /// The rules lack the archetype.
    pub fn extend(
        &mut self,
        archetype: impl Into<Name<ArchetypeId>>,
        mut handler: impl FnMut(&mut G, &mut Self, Entity, Extension) + Send + Sync + 'static,
    ) -> Result<Subscription, RouterError> {
        let archetype = self.look_up(&archetype.into())?;
        let subscription =
            self.add(Interest::Archetype(archetype), true, move |game, router, call| {
                if let Call::Extension(entity, extension) = call {
                    handler(game, router, entity, extension);
                }
                Ok(())
            });
        self.tell_of_receivers(subscription, archetype, Extension::ExtensionAdded);
        Ok(subscription)
    }

    /// Catches up with a world that a snapshot has replaced, whose events were never heard. At the
    /// next [`deliver`](Self::deliver), handlers hear of the receivers that went and came meanwhile.
    pub fn catch_up(&mut self, world: &World) {
        self.follow(world.rules());
        let now = receivers(world);
        let gone = self.receivers.iter().filter(|&(entity, was)| now.get(entity) != Some(was));
        for entity in gone.map(|(&entity, _)| entity).collect::<Vec<_>>() {
            self.remove_receiver(entity);
        }
        now.into_iter().for_each(|(entity, archetype)| self.add_receiver(entity, archetype));
    }

    pub(super) fn tell_of_receivers(
        &mut self,
        handler: Subscription,
        of: ArchetypeId,
        what: Extension,
    ) {
        let theirs = self.receivers.iter().filter(|&(_, &is)| self.rules.is_a(is, of));
        self.calls.extend(theirs.map(|(&entity, _)| (handler, Call::Extension(entity, what))));
    }

    /// One that the world had when the router was made is known already.
    pub(super) fn add_receiver(&mut self, entity: Entity, archetype: ArchetypeId) {
        if self.rules.is_receiver(archetype) && self.receivers.insert(entity, archetype).is_none() {
            self.tell_handlers(entity, Extension::ReceiverAdded);
        }
    }

    pub(super) fn remove_receiver(&mut self, entity: Entity) {
        self.tell_handlers(entity, Extension::ReceiverRemoved);
        self.receivers.remove(&entity);
    }

    /// Tells them in the order of registering.
    pub(super) fn tell_handlers(&mut self, entity: Entity, what: Extension) {
        let Some(&archetype) = self.receivers.get(&entity) else { return };
        let all = self.interests.range(Interest::Archetype(ArchetypeId::at(0))..);
        let theirs = all.filter(|(interest, _)| match **interest {
            // Its archetype may have gone in a reload, which despawns it.
            Interest::Archetype(of) => archetype == of || self.rules.is_a(archetype, of),
            _ => false,
        });
        let mut handlers: Vec<_> = theirs.flat_map(|(_, handlers)| handlers.keys()).collect();
        handlers.sort_unstable();
        self.calls.extend(handlers.into_iter().map(|&to| (to, Call::Extension(entity, what))));
    }
}
