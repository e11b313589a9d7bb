//! Tells the game of each event once, however often its tick is simulated.

use alloc::{
    collections::{BTreeMap, VecDeque},
    vec,
    vec::Vec,
};
use core::cmp::Reverse;

use serde::{Deserialize, Serialize};

use crate::{
    event::{Cause, Event, EventKind},
    frame::Frame,
    id::{AnyId, Entity},
};

/// Turns frames, some of them simulated many times, into [`Notice`]s. It is never rolled back.
///
/// Every event is told as [`Status::Predicted`] when it first appears. When its tick becomes final it
/// is told once more: as confirmed, or as cancelled if the last simulation of that tick lacked it.
///
/// Two events are the same if they agree in tick, entity, source, kind and subject, and in how many
/// such events came before them in the tick. Magnitudes and handles may differ.
///
/// ```
/// # use tickwright::{Command, Feed, Rules, Status, World};
/// # let mut world = World::new(&Rules::parse("")?);
/// let mut feed = Feed::new();
/// let before = world.checkpoint();
/// world.run(Command::spawn_plain())?;
/// feed.push(world.step());
///
/// world.rewind(&before)?; // It turns out that nothing was spawned.
/// feed.push(world.step());
/// assert_eq!(feed.confirm(1).len(), 1);
///
/// let told: Vec<_> = feed.notices().map(|notice| notice.status).collect();
/// assert_eq!(told, [Status::Predicted, Status::Cancelled]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Feed {
    is_of_client: bool,
    /// The last simulation of each tick that is not final. Those after `newest` were abandoned.
    held: BTreeMap<u64, Held>,
    newest: u64,
    confirmed: u64,
    /// What was told as predicted, and is not yet decided.
    undecided: BTreeMap<Identity, Notice>,
    notices: VecDeque<Notice>,
    next_id: u64,
}

/// How sure an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(clippy::exhaustive_enums, reason = "a game must handle each, so there can be no fourth")]
pub enum Status {
    /// It has appeared, and may yet be taken back. Start sounds and visuals here.
    Predicted,
    /// It is final, with these values. Keep score here.
    Confirmed,
    /// It never happened. Take down what its prediction put up.
    Cancelled,
}

/// Ties an event's prediction to its confirmation or cancellation. It means nothing to another feed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(u64);

impl EventId {
    /// For the bindings.
    #[doc(hidden)]
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

/// Names one request of one [`Client`](crate::Client). Keys rise, and are no part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Key(pub(crate) u64);

impl Key {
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

/// What a [`Feed`] says of one event.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// The same in both notices of an event.
    pub id: EventId,
    /// How sure it is.
    pub status: Status,
    /// The tick of its frame.
    pub tick: u64,
    /// The client's own request that caused it, if one did.
    pub key: Option<Key>,
    /// The event: with its final values if confirmed, else as it was predicted.
    pub event: Event,
    /// Why it happened.
    pub cause: Cause,
}

/// What an event is known by: a request may run on a later tick than was predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Anchor {
    Tick(u64),
    Key(Key),
}

/// What an entity is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Alias {
    Id(Entity),
    /// In the frame of its summons, which a client numbers otherwise than the server: its summoner, its
    /// archetype, and how many such came before.
    Summoned(Option<Entity>, Option<AnyId>, usize),
}

type Likeness = (Anchor, Option<Alias>, Option<Alias>, EventKind, Option<AnyId>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Identity {
    likeness: Likeness,
    ordinal: usize,
}

impl Identity {
    /// The least identity with this anchor.
    fn first(anchor: Anchor) -> Self {
        Self { likeness: (anchor, None, None, EventKind::ALL[0], None), ordinal: 0 }
    }

    fn of_each(frame: &Frame, keys: &[(usize, Key)], renumbers: bool) -> Vec<Self> {
        let mut anchors = vec![Anchor::Tick(frame.tick()); frame.events().len()];
        for &(command, key) in keys {
            anchors[frame.events_of(command)].fill(Anchor::Key(key));
        }
        let (mut seen, mut summonses, mut aliases) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let identify = |(event, anchor): (&Event, Anchor)| {
            if let (true, &Event::Spawned { entity, by: Some(by), .. }) = (renumbers, event) {
                let (by, archetype) =
                    (Some(by).filter(|it| !aliases.contains_key(it)), event.subject());
                let before =
                    summonses.entry((anchor, by, archetype)).and_modify(|it| *it += 1).or_insert(0);
                aliases.insert(entity, Alias::Summoned(by, archetype, *before));
            }
            let alias = |entity| aliases.get(&entity).copied().unwrap_or(Alias::Id(entity));
            let [entity, source] = [event.entity(), event.source()].map(|it| it.map(alias));
            let likeness = (anchor, entity, source, event.kind(), event.subject());
            let ordinal = *seen.entry(likeness).and_modify(|count| *count += 1).or_insert(0);
            Self { likeness, ordinal }
        };
        frame.events().iter().zip(anchors).map(identify).collect()
    }
}

#[derive(Clone, Debug)]
struct Held {
    frame: Frame,
    keys: Vec<(usize, Key)>,
    /// One for each event.
    identities: Vec<Identity>,
}

impl Feed {
    /// A feed that has heard nothing. Its first frame may have any tick.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn of_client() -> Self {
        Self { is_of_client: true, ..Self::default() }
    }

    /// Takes a frame, whether its tick is new or simulated again, and abandons any later frames.
    /// A tick that is final already is ignored.
    pub fn push(&mut self, frame: &Frame) {
        self.push_keyed(frame, &[]);
    }

    /// As [`push`](Self::push). `keys` pairs places among the frame's commands with their requests.
    pub(crate) fn push_keyed(&mut self, frame: &Frame, keys: &[(usize, Key)]) {
        let tick = frame.tick();
        self.newest = tick;
        if tick <= self.confirmed {
            return;
        }
        // Most re-simulated ticks say what they said before, which needs no sorting out.
        if let Some(held) = self.held.get_mut(&tick)
            && (keys.is_empty() && held.keys.is_empty())
            && held.frame.events() == frame.events()
        {
            return held.frame.clone_from(frame);
        }
        let identities = Identity::of_each(frame, keys, self.is_of_client);
        for (&identity, (event, cause)) in identities.iter().zip(frame.events_with_causes()) {
            self.undecided.entry(identity).or_insert_with(|| {
                let key = match identity.likeness.0 {
                    Anchor::Key(key) => Some(key),
                    Anchor::Tick(_) => None,
                };
                let (id, status) = (EventId(self.next_id), Status::Predicted);
                let notice = Notice { id, status, tick, key, event: event.clone(), cause };
                self.next_id += 1;
                self.notices.push_back(notice.clone());
                notice
            });
        }
        self.held.insert(tick, Held { frame: frame.clone(), keys: keys.to_vec(), identities });
    }

    /// Makes the frames up to `tick` final, as far as they have been pushed, and hands them on in
    /// order. Call it only once any re-simulation is over.
    pub fn confirm(&mut self, tick: u64) -> Vec<Frame> {
        let due = self.held.extract_if(..=tick.min(self.newest), |_, _| true);
        let due: Vec<_> = due.map(|(_, held)| held).collect();
        due.into_iter().map(|held| self.decide(held)).collect()
    }

    /// Cancellations go first, so that what was shown in error is down before its replacement is final.
    fn decide(&mut self, Held { frame, keys, identities }: Held) -> Frame {
        let (tick, status) = (frame.tick(), Status::Confirmed);
        let confirm = |(identity, (event, cause)): (&Identity, (&Event, Cause))| {
            Some(Notice {
                status,
                tick,
                event: event.clone(),
                cause,
                ..self.undecided.remove(identity)?
            })
        };
        let confirmed: Vec<_> =
            identities.iter().zip(frame.events_with_causes()).filter_map(confirm).collect();
        self.skip_to(tick);
        keys.iter().for_each(|&(_, key)| self.cancel_key(key));
        self.notices.extend(confirmed);
        frame
    }

    /// Gives up on the ticks up to `tick`, as when a snapshot has replaced them: what was predicted
    /// for them is cancelled.
    pub fn skip_to(&mut self, tick: u64) {
        self.confirmed = self.confirmed.max(tick);
        self.held.extract_if(..=tick, |_, _| true).for_each(drop);
        self.cancel(Anchor::Tick(0), Anchor::Tick(tick.saturating_add(1)));
    }

    /// Cancels what is still predicted under a key that has been decided.
    pub(crate) fn cancel_key(&mut self, key: Key) {
        self.cancel(Anchor::Key(key), Anchor::Key(Key(key.0 + 1)));
    }

    /// Cancels the newest first, as an undo does.
    fn cancel(&mut self, from: Anchor, until: Anchor) {
        let range = Identity::first(from)..Identity::first(until);
        let gone = self.undecided.extract_if(range, |_, _| true);
        let mut gone: Vec<_> =
            gone.map(|(_, notice)| Notice { status: Status::Cancelled, ..notice }).collect();
        gone.sort_unstable_by_key(|notice| Reverse(notice.id));
        self.notices.extend(gone);
    }

    /// The last tick that is final; 0 at first.
    pub fn confirmed_tick(&self) -> u64 {
        self.confirmed
    }

    /// Takes out what there is to tell, oldest first. Notices are kept until they are taken.
    pub fn notices(&mut self) -> impl Iterator<Item = Notice> {
        core::iter::from_fn(|| self.notices.pop_front())
    }
}
