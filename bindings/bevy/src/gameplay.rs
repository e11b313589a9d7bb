//! The world, as a resource.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::prelude::*;
use tickwright::Frame;

/// The match: a [`tickwright::World`], which it dereferences to.
///
/// To start another match or open a save, insert a new one. The old one's Bevy entities are then
/// despawned, as they are when it is removed.
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Gameplay {
    #[deref]
    world: tickwright::World,
    pub(crate) serial: Serial,
    /// The frames that the feed has not had yet, by tick. None is of a future that was abandoned.
    pub(crate) unheard: Vec<Frame>,
    /// The last rule set that it took or refused.
    pub(crate) offered: Option<Serial>,
}

impl Gameplay {
    /// Takes a world at any tick. The entities that it has get Bevy entities.
    pub fn new(world: tickwright::World) -> Self {
        Self { world, serial: Serial::next(), unheard: Vec::new(), offered: None }
    }

    /// Moves on one tick, whose events become messages. The plugin calls it in
    /// [`TickwrightSystems::Step`](crate::TickwrightSystems::Step).
    pub fn step(&mut self) -> &Frame {
        self.forget_abandoned();
        let frame = self.world.step();
        self.unheard.push(frame.clone());
        frame
    }

    pub(crate) fn forget_abandoned(&mut self) {
        let kept = self.unheard.partition_point(|frame| frame.tick() <= self.world.tick());
        self.unheard.truncate(kept);
    }
}

/// Tells a value from the one that it has replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Serial(u64);

impl Serial {
    pub fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// It is there for as long as a rollback session is.
#[derive(Resource, Debug)]
pub(crate) struct InSession {
    /// The last tick that no rollback can change.
    pub confirmed: u64,
}
