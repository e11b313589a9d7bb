//! What a session needs of a game.

use serde::{Serialize, de::DeserializeOwned};
use tickwright::{Command, Event, World};

/// The game's own state, such as positions and projectiles, and how a tick moves it and the world.
///
/// It is saved by cloning, and its checksum is of what it serialises, so nothing that it holds can be
/// left out of either by oversight. Keep everything that a tick reads in it or in the world.
pub trait Game: Clone + Serialize {
    /// What a player does in one tick. It may serialise to at most 32 bytes. A missing input is
    /// predicted to be the last one again, so let it say what is held, not what was just pressed.
    type Input: Serialize + DeserializeOwned + Default;

    /// Turns one input for each player into commands; the session then steps the world. A player who
    /// is absent has no input. This may be called many times for one tick, and must change nothing else.
    fn tick(&mut self, world: &mut World, inputs: &[Option<Self::Input>]);

    /// Hears the events of the tick that has just been stepped: those of its commands, then those of
    /// the step. Launch a projectile here, and let [`tick`](Self::tick) fly it.
    ///
    /// It runs again for each rollback, as `tick` does, so what it keeps is the same on all machines.
    /// It does not hear of what was done to the world before the session began.
    fn hear(&mut self, world: &World, events: &[Event]) {
        let _ = (world, events);
    }

    /// Whether a command that a player [issued](crate::Session::issue) may run. None may, unless this
    /// is overridden. Its names have been resolved to ids. Check its source, targets and data too.
    fn allows(&self, world: &World, player: usize, command: &Command) -> bool {
        let _ = (world, player, command);
        false
    }

    /// Whether the match has ended. No more ticks run, so that every peer stops on the same one.
    fn is_over(&self, world: &World) -> bool {
        let _ = world;
        false
    }
}
