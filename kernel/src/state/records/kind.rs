//! What every kind of record provides.

use alloc::vec::Vec;

use crate::{
    id::{AnyId, ArchetypeId, EffectId, Entity, FeatureId, TagId},
    rules::defs::Defs,
    state::encoding::{Decoder, Lead, Word},
};

/// Something by which the index finds records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Topic {
    /// Instances of an effect that read this source, and are on another entity.
    Source(Entity, EffectId),
    /// Instances of an effect that follows globals.
    Globals(EffectId),
    /// Runs whose `while` may read this entity, or with nobody, globals.
    Watch(Entity),
    /// Whatever may hear this channel.
    Channel(TagId),
    /// Entities that can receive components.
    Archetype(ArchetypeId),
    /// Entities with a tag that `pause` mentions.
    Pause,
    /// Instances and runs that belong to a feature.
    Feature(FeatureId),
    /// Those whose link at this place is that entity. The index orders them by their numbers.
    List(Entity, u16),
}

/// The tick of a timer that is not running.
pub(crate) const NEVER: u64 = u64::MAX;

/// The ticks at which a record is next due.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timers {
    /// Of the instance or the run.
    pub serial: u64,
    pub period: u64,
    /// An expiry, or the end of a wait.
    pub end: u64,
}

impl Timers {
    #[inline]
    pub fn due(self) -> u64 {
        self.period.min(self.end)
    }
}

pub(crate) trait Record: Clone + 'static {
    /// Names the kind in checksums and snapshots.
    const KIND: u8;
    /// Whether it belongs to the world, and not to an entity.
    const OF_WORLD: bool = false;
    /// Orders the records of one row, and is unique among them.
    type Key: Copy + Ord;
    /// The words that every record of the kind has, beginning with its [`Lead`].
    type Head: AsRef<[Word]>;

    fn key(&self) -> Self::Key;

    fn head(&self, owner: Entity) -> Self::Head;

    /// Whether words follow the head.
    #[inline]
    fn has_tail(&self) -> bool {
        false
    }

    /// All its words, if they are as many as most records of the kind have. Those are quick to hash.
    #[inline]
    fn usual_words(&self, owner: Entity) -> Option<impl AsRef<[Word]>> {
        (!self.has_tail()).then(|| self.head(owner))
    }

    fn write_tail(&self, _out: &mut Vec<Word>) {}

    /// Reads what follows the lead, and checks all that can be checked without the rules.
    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self>;

    /// Completes a record that has been read, and says whether its definition allows it.
    fn fit(&mut self, _defs: &Defs) -> bool {
        true
    }

    /// Visits each id that it holds, for the legend of a snapshot.
    fn each_id(&self, defs: &Defs, visit: &mut impl FnMut(AnyId));

    #[inline]
    fn timers(&self) -> Timers {
        Timers { serial: 0, period: NEVER, end: NEVER }
    }

    /// The earliest tick at which a timer of this record is due.
    #[inline]
    fn due(&self) -> u64 {
        self.timers().due()
    }

    /// The number that it took from the world's counter, if it took one.
    fn serial(&self) -> Option<u64> {
        None
    }

    /// A quick way for the most common records to say that they have no topics.
    #[inline]
    fn may_have_topics(&self, _owner: Entity, _defs: &Defs) -> bool {
        true
    }

    /// Whether another record of the same key would be indexed and summarised just as this one is.
    #[inline]
    fn has_topics_of(&self, _other: &Self) -> bool {
        true
    }

    /// What the abilities hear that it gives to its entity for as long as it is there, as in
    /// [`Summary::hears`](crate::rules::defs::Summary::hears).
    #[inline]
    fn hears(&self, _defs: &Defs) -> u16 {
        0
    }

    /// Visits each topic under which the index holds it.
    fn topics(&self, _owner: Entity, _defs: &Defs, _visit: impl FnMut(Topic, u64)) {}

    /// Where it stands among its entity's records in a snapshot, if not by its key.
    fn stored_rank(&self) -> u64 {
        0
    }

    #[inline]
    fn encode(&self, owner: Entity, out: &mut Vec<Word>) {
        out.extend_from_slice(self.head(owner).as_ref());
        if self.has_tail() {
            self.write_tail(out);
        }
    }

    /// As [`Self::encode`], with what is only shown and so is no part of the checksum.
    #[inline]
    fn store(&self, owner: Entity, out: &mut Vec<Word>) {
        self.encode(owner, out);
    }
}

#[inline]
pub(super) fn lead<R: Record>(owner: Entity, id: u16, flags: u8) -> Word {
    Lead { kind: R::KIND, flags, id, owner }.word()
}
