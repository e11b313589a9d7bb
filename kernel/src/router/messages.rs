//! Subscriptions to message channels.

use alloc::{boxed::Box, vec::Vec};
use core::{fmt, marker::PhantomData};

use super::{Call, Fields, Interest, Payload, Router, RouterError, Subscription};
use crate::{
    command::Name,
    event::Message,
    feed::{EventId, Notice, Status},
    id::{Entity, TagId},
    num::Num,
};

/// Which messages a subscription hears, and when.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Listen {
    channel: Name<TagId>,
    partial: bool,
    status: Status,
}

impl Listen {
    /// Those on the channel itself.
    pub fn exact(channel: impl Into<Name<TagId>>) -> Self {
        Self { channel: channel.into(), partial: false, status: Status::Confirmed }
    }

    /// Those on the channel and on its descendants.
    pub fn partial(channel: impl Into<Name<TagId>>) -> Self {
        Self { partial: true, ..Self::exact(channel) }
    }

    /// Hears each message when it is predicted, or when it is cancelled, instead of when it is confirmed.
    pub fn when(self, status: Status) -> Self {
        Self { status, ..self }
    }
}

/// A message as a subscription hears it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heard<T> {
    /// The id of its notices, which ties a cancellation to its prediction.
    pub id: EventId,
    /// The tick in which it was sent.
    pub tick: u64,
    /// The channel that was really used.
    pub channel: TagId,
    /// Its `by`.
    pub sender: Option<Entity>,
    /// The entity that it was sent to; none for a broadcast.
    pub recipient: Option<Entity>,
    /// The entities that came with it.
    pub targets: Vec<Entity>,
    /// Its fields.
    pub payload: T,
}

/// A subscription whose messages wait for [`Router::poll`].
pub struct Inbox<T>(Subscription, PhantomData<fn() -> T>);

impl<T> fmt::Debug for Inbox<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Inbox").field(&self.0).finish()
    }
}

impl<T> From<Inbox<T>> for Subscription {
    fn from(inbox: Inbox<T>) -> Self {
        inbox.0
    }
}

impl<G> Router<G> {
    /// Calls `callback` with each message that `listen` matches.
    ///
    /// A message goes first to the subscriptions to its own channel, then to those to each ancestor;
    /// at each, in the order of subscribing.
    ///
    /// # Errors
    ///
    /// The rules lack the channel, or the channel lacks a field that the payload reads.
    pub fn subscribe<T: Payload>(
        &mut self,
        listen: Listen,
        mut callback: impl FnMut(&mut G, &mut Self, Heard<T>) + Send + Sync + 'static,
    ) -> Result<Subscription, RouterError> {
        let Listen { partial, status, .. } = listen;
        let channel = self.look_up(&listen.channel)?;
        let zeros: Vec<_> = self.rules.fields(channel).map(|field| (field, Num::ZERO)).collect();
        let trial = T::read(&Fields { rules: &self.rules, channel, values: &zeros });
        if let Err(missing @ RouterError::MissingField { .. }) = trial {
            return Err(missing);
        }
        Ok(self.add(Interest::Channel { channel, status }, partial, move |game, router, call| {
            if let Call::Message { id, tick, message } = call {
                let Message { channel, sender, recipient, fields, targets } = message;
                let payload = T::read(&Fields { rules: &router.rules, channel, values: &fields })?;
                let heard = Heard { id, tick, channel, sender, recipient, targets, payload };
                callback(game, router, heard);
            }
            Ok(())
        }))
    }

    /// Keeps each message that `listen` matches until it is polled.
    ///
    /// # Errors
    ///
    /// As [`subscribe`](Self::subscribe).
    pub fn inbox<T: Payload + Send + Sync + 'static>(
        &mut self,
        listen: Listen,
    ) -> Result<Inbox<T>, RouterError> {
        let own = self.next;
        let keep = move |_: &mut G, router: &mut Self, heard: Heard<T>| {
            router.inboxes.entry(own).or_default().push_back(Box::new(heard));
        };
        Ok(Inbox(self.subscribe(listen, keep)?, PhantomData))
    }

    /// Takes the oldest message out of an inbox.
    pub fn poll<T: 'static>(&mut self, inbox: &Inbox<T>) -> Option<Heard<T>> {
        let oldest = self.inboxes.get_mut(&inbox.0)?.pop_front()?;
        oldest.downcast().ok().map(|heard| *heard)
    }

    pub(super) fn route_message(&mut self, notice: &Notice, message: &Message) {
        let Notice { id, tick, status, .. } = *notice;
        for channel in self.rules.lineage(message.channel) {
            let listeners = self.interests.get(&Interest::Channel { channel, status });
            for (&subscription, &partial) in listeners.into_iter().flatten() {
                if partial || channel == message.channel {
                    let message = message.clone();
                    self.calls.push_back((subscription, Call::Message { id, tick, message }));
                }
            }
        }
    }
}
