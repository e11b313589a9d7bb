//! The state of a match at a confirmed tick, for a machine that comes in late.

use serde::{Deserialize, Serialize};
use tickwright::World;

use crate::{
    Game, Halt,
    mail::Inbox,
    packed::Packed,
    packet::{Cargo, Terms, to_bytes},
    timeline::{Check, Timeline},
};

/// Reads a game's state. Only a game that joins needs to have such a function.
pub(crate) type ReadGame<G> = fn(&[u8]) -> postcard::Result<G>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Welcome {
    terms: Terms,
    /// Of the rules now, which a reload may have changed since the start.
    fingerprint: u64,
    check: Check,
    snapshot: Vec<u8>,
    game: Vec<u8>,
    inboxes: Vec<Inbox>,
}

impl Welcome {
    /// The bytes of a cargo with the timeline's confirmed state.
    pub fn cargo<G: Game>(timeline: &mut Timeline<G>, terms: Terms) -> Result<Vec<u8>, Halt> {
        let welcome = timeline.at_confirmed(|timeline| {
            Ok(Self {
                terms,
                fingerprint: timeline.world.rules().fingerprint(),
                check: timeline.check(timeline.confirmed),
                snapshot: timeline.world.snapshot(),
                game: postcard::to_allocvec(timeline.game())?,
                inboxes: timeline.inboxes().into(),
            })
        })?;
        let unserialisable = |why: postcard::Error| Halt::Unserialisable { cause: why.to_string() };
        let bytes = to_bytes(&welcome.map_err(unserialisable)?);
        Ok(to_bytes(&Cargo::Welcome(Packed::new(&bytes))))
    }

    /// Puts the state that `machine` has sent in place of the timeline's, and gives the match's terms.
    pub fn open<G: Game>(
        packed: &Packed,
        machine: usize,
        timeline: &mut Timeline<G>,
        read_game: ReadGame<G>,
    ) -> Result<Terms, Halt> {
        let failed = |cause: String| Halt::CannotJoin { cause };
        let welcome = packed.unpack().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        let welcome = welcome.ok_or_else(|| failed("its bytes are damaged".into()))?;
        let Self { terms, fingerprint: theirs, check, snapshot, game: bytes, inboxes } = welcome;
        let rules = timeline.world.rules();
        if rules.fingerprint() != theirs {
            return Err(Halt::OtherRules { machine, ours: rules.fingerprint(), theirs });
        }
        let world = World::builder(rules).history(timeline.world.history()).restore(&snapshot);
        let world = world.map_err(|why| failed(why.to_string()))?;
        if world.tick() != check.tick || inboxes.len() != timeline.players() {
            return Err(Halt::OtherStart { machine });
        }
        let game = read_game(&bytes)
            .map_err(|why| failed(format!("postcard cannot read the game's state back ({why})")))?;
        if postcard::to_allocvec(&game) != Ok(bytes) {
            return Err(failed("the game's state changes when it is read back".into()));
        }
        timeline.replace(world, game, inboxes, check);
        Ok(terms)
    }
}
