//! The game's own listeners: for messages, for extensions and for the states of features.

mod extensions;
mod messages;
mod payload;

use alloc::{
    boxed::Box,
    collections::{BTreeMap, VecDeque},
    format,
};
use core::{any::Any, fmt, mem};

pub use extensions::Extension;
pub use messages::{Heard, Inbox, Listen};
pub use payload::{Fields, Payload, RouterError};

use crate::{
    command::Name,
    event::{Event, Message},
    feed::{EventId, Notice, Status},
    id::{ArchetypeId, Entity, FeatureId, Id, TagId},
    keyword::FeatureState,
    rules::{Lookup, Rules},
    world::World,
};

/// Hands a [`Feed`](crate::Feed)'s notices to the game's listeners, so none is called twice because of
/// a rollback.
///
/// A callback is given `G`, which is whatever the game passes to [`deliver`](Self::deliver), and the
/// router itself, to subscribe and unsubscribe with. Who hears an event is fixed before the first of
/// them is called, less those who are unsubscribed by their turn.
///
/// ```
/// # use tickwright::*;
/// struct Hit { amount: Num }
///
/// impl Payload for Hit {
///     fn read(fields: &Fields) -> Result<Self, RouterError> {
///         Ok(Hit { amount: fields.number("Amount")? })
///     }
/// }
///
/// let mut world = World::new(&Rules::parse(r#"message."Event.Hit".fields = ["Amount"]"#)?);
/// let (mut feed, mut router) = (Feed::new(), Router::<Vec<Num>>::new(&world));
/// router.subscribe(Listen::exact("Event.Hit"), |log, _, hit: Heard<Hit>| {
///     log.push(hit.payload.amount);
/// })?;
///
/// world.run(Command::broadcast("Event.Hit").data("Amount", 7))?;
/// feed.push(world.step());
/// feed.confirm(world.tick());
/// let mut log = Vec::new();
/// router.deliver(&mut log, feed.notices())?;
/// assert_eq!(log, [Num::from(7)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Router<G = ()> {
    rules: Rules,
    listeners: BTreeMap<Subscription, Listener<G>>,
    /// Who is subscribed to what, and whether to its descendants too.
    interests: BTreeMap<Interest, BTreeMap<Subscription, bool>>,
    inboxes: BTreeMap<Subscription, VecDeque<Box<dyn Any + Send + Sync>>>,
    /// The receivers of the confirmed world.
    receivers: BTreeMap<Entity, ArchetypeId>,
    notices: VecDeque<Notice>,
    calls: VecDeque<(Subscription, Call)>,
    delivering: bool,
    next: Subscription,
}

/// Ends a subscription, a handler or an observer when given to [`Router::unsubscribe`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subscription(u64);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Interest {
    Channel { channel: TagId, status: Status },
    Features,
    Archetype(ArchetypeId),
}

impl Interest {
    fn follow(&mut self, rules: &Rules) {
        match self {
            Self::Channel { channel, .. } => *channel = channel.lookup(rules).unwrap_or(*channel),
            Self::Archetype(archetype) => {
                *archetype = archetype.lookup(rules).unwrap_or(*archetype)
            }
            Self::Features => {}
        }
    }
}

enum Call {
    Message {
        id: EventId,
        tick: u64,
        message: Message,
    },
    Feature(FeatureId, FeatureState),
    Extension(Entity, Extension),
    /// A handler that was taken away has heard its last.
    Retire,
}

type Callback<G> =
    Box<dyn FnMut(&mut G, &mut Router<G>, Call) -> Result<(), RouterError> + Send + Sync>;

struct Listener<G> {
    interest: Interest,
    /// Taken out while it is being called.
    callback: Option<Callback<G>>,
}

impl<G> Router<G> {
    /// A router without listeners. `world` must hold nothing that could still be rolled back: its
    /// entities are the first receivers.
    pub fn new(world: &World) -> Self {
        Self {
            rules: world.rules().clone(),
            listeners: BTreeMap::new(),
            interests: BTreeMap::new(),
            inboxes: BTreeMap::new(),
            receivers: extensions::receivers(world),
            notices: VecDeque::new(),
            calls: VecDeque::new(),
            delivering: false,
            next: Subscription(0),
        }
    }

    /// Calls `observer` with each state that any feature enters, once that is confirmed.
    pub fn observe_features(
        &mut self,
        mut observer: impl FnMut(&mut G, &mut Self, FeatureId, FeatureState) + Send + Sync + 'static,
    ) -> Subscription {
        self.add(Interest::Features, false, move |game, router, call| {
            if let Call::Feature(feature, state) = call {
                observer(game, router, feature, state);
            }
            Ok(())
        })
    }

    /// Ends a subscription or an inbox at once. An extension handler first hears that it is removed.
    /// Gives false if it had ended already.
    pub fn unsubscribe(&mut self, subscription: impl Into<Subscription>) -> bool {
        let subscription = subscription.into();
        let Some(&Listener { interest, .. }) = self.listeners.get(&subscription) else {
            return false;
        };
        if self.interests.entry(interest).or_default().remove(&subscription).is_none() {
            return false;
        }
        if let Interest::Archetype(archetype) = interest {
            // Calls that are queued for it still run, so that it hears each entity added and removed.
            self.tell_of_receivers(subscription, archetype, Extension::ExtensionRemoved);
            self.calls.push_back((subscription, Call::Retire));
        } else {
            self.listeners.remove(&subscription);
            self.inboxes.remove(&subscription);
        }
        true
    }

    /// Calls the listeners for each notice in turn. Call it every frame, even with no notices.
    ///
    /// A subscription whose payload cannot be read misses that message. All else is delivered.
    /// Notices that a callback delivers wait for their turn.
    ///
    /// # Errors
    ///
    /// The first payload that could not be read.
    pub fn deliver(
        &mut self,
        game: &mut G,
        notices: impl IntoIterator<Item = Notice>,
    ) -> Result<(), RouterError> {
        self.notices.extend(notices);
        if mem::replace(&mut self.delivering, true) {
            return Ok(());
        }
        let mut result = Ok(());
        loop {
            while let Some((subscription, call)) = self.calls.pop_front() {
                result = result.and(self.call(game, subscription, call));
            }
            let Some(notice) = self.notices.pop_front() else { break };
            self.route(notice);
        }
        self.delivering = false;
        result
    }

    fn route(&mut self, mut notice: Notice) {
        if let Event::Reloaded(rules) = &notice.event {
            let rules = rules.get().filter(|_| notice.status != Status::Cancelled);
            return rules.into_iter().for_each(|rules| self.follow(rules));
        }
        // The event may be from before a reload that has been heard of since.
        notice.event.follow(&self.rules);
        notice.cause.follow(&self.rules);
        match notice.event {
            Event::Message(ref message) => self.route_message(&notice, message),
            _ if notice.status != Status::Confirmed => {}
            Event::Spawned { entity, archetype: Some(is), .. } => self.add_receiver(entity, is),
            Event::Despawned { entity, .. } => self.remove_receiver(entity),
            Event::Extension { entity, tag, .. } => {
                self.tell_handlers(entity, Extension::Event(tag));
            }
            Event::FeatureState { feature, state } => {
                let observers = self.interests.get(&Interest::Features).into_iter().flatten();
                self.calls.extend(observers.map(|(&to, _)| (to, Call::Feature(feature, state))));
            }
            _ => {}
        }
    }

    /// Takes other rules. A listener for something that they lack waits, in case later ones have it.
    fn follow(&mut self, rules: &Rules) {
        self.rules = rules.clone();
        for (mut interest, listeners) in mem::take(&mut self.interests) {
            interest.follow(rules);
            self.interests.entry(interest).or_default().extend(listeners);
        }
        self.listeners.values_mut().for_each(|listener| listener.interest.follow(rules));
        self.receivers.values_mut().for_each(|it| *it = it.lookup(rules).unwrap_or(*it));
    }

    fn call(&mut self, game: &mut G, to: Subscription, call: Call) -> Result<(), RouterError> {
        if matches!(call, Call::Retire) {
            self.listeners.remove(&to);
        }
        let callback = self.listeners.get_mut(&to).and_then(|listener| listener.callback.take());
        let Some(mut callback) = callback else { return Ok(()) };
        let result = callback(game, self, call);
        if let Some(listener) = self.listeners.get_mut(&to) {
            listener.callback = Some(callback);
        }
        result
    }

    fn add(
        &mut self,
        interest: Interest,
        descendants: bool,
        callback: impl FnMut(&mut G, &mut Self, Call) -> Result<(), RouterError> + Send + Sync + 'static,
    ) -> Subscription {
        let subscription = self.next;
        self.next.0 += 1;
        let callback = Some(Box::new(callback) as Callback<G>);
        self.listeners.insert(subscription, Listener { interest, callback });
        self.interests.entry(interest).or_default().insert(subscription, descendants);
        subscription
    }

    fn look_up<I: Id>(&self, name: &Name<I>) -> Result<I, RouterError> {
        name.lookup(&self.rules).ok_or_else(|| RouterError::UnknownName {
            kind: I::KIND,
            name: match name {
                Name::Id(id) => format!("{id:?}"),
                Name::Text(text) => format!("{text:?}"),
            },
        })
    }
}

impl<G> fmt::Debug for Router<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router").field("listeners", &self.listeners.len()).finish_non_exhaustive()
    }
}
