//! The records that say what an entity is.

use alloc::{sync::Arc, vec::Vec};

use super::kind::{Record, Topic, lead};
use crate::{
    id::{AnyId, ArchetypeId, AttributeId, ComponentId, Entity, TagId},
    num::Num,
    rules::defs::Defs,
    state::encoding::{Decoder, Lead, Word, flags, number, word, write_bytes, write_list},
};

/// Every living entity has exactly one.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub archetype: Option<ArchetypeId>,
    /// How far its random stream has been read.
    pub rolls: u64,
    pub name: Option<Arc<str>>,
}

impl Record for Header {
    const KIND: u8 = 0;
    type Key = ();
    type Head = [Word; 2];

    fn key(&self) {}

    fn head(&self, owner: Entity) -> Self::Head {
        let flags = flags([self.archetype.is_some(), self.name.is_some()]);
        [lead::<Self>(owner, self.archetype.map_or(0, |id| id.place()), flags), word(self.rolls)]
    }

    fn has_tail(&self) -> bool {
        self.name.is_some()
    }

    fn write_tail(&self, out: &mut Vec<Word>) {
        write_bytes(out, self.name.as_deref().unwrap_or_default().as_bytes());
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        self.archetype.into_iter().for_each(|id| visit(id.into()));
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        let archetype = if lead.flag(0) { Some(input.id(lead.id)?) } else { None };
        let mut header = Self { archetype, rolls: input.count()?, name: None };
        if lead.flag(1) {
            header.name = Some(str::from_utf8(input.bytes()?).ok()?.into());
        }
        Some(header)
    }

    fn topics(&self, _: Entity, defs: &Defs, mut visit: impl FnMut(Topic, u64)) {
        if let Some(archetype) = self.archetype
            && defs.archetypes[archetype.index()].receiver
            && !defs.components.is_empty()
        {
            visit(Topic::Archetype(archetype), 0);
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attribute {
    pub id: AttributeId,
    /// Whether the entity has it apart from any component.
    pub own: bool,
    /// A guess at its place in the settling's list of touched attributes. It is no part of the state.
    pub touch: u32,
    pub base: Num,
    pub current: Num,
}

impl Attribute {
    pub fn new(id: AttributeId, own: bool) -> Self {
        Self { id, own, touch: 0, base: Num::ZERO, current: Num::ZERO }
    }
}

impl Record for Attribute {
    const KIND: u8 = 1;
    type Key = AttributeId;
    type Head = [Word; 3];

    #[inline]
    fn key(&self) -> AttributeId {
        self.id
    }

    #[inline]
    fn head(&self, owner: Entity) -> Self::Head {
        [
            lead::<Self>(owner, self.id.place(), self.own.into()),
            number(self.base),
            number(self.current),
        ]
    }

    #[inline]
    fn may_have_topics(&self, _: Entity, _: &Defs) -> bool {
        false
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.id.into());
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        let blank = Self::new(input.id(lead.id)?, lead.flag(0));
        Some(Self { base: input.number()?, current: input.number()?, ..blank })
    }
}

/// There is one for each tag whose total is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TagCount {
    pub tag: TagId,
    /// The entity's own count of just this tag.
    pub own: u64,
    /// Own and granted counts, of this tag and its descendants.
    pub total: u64,
}

impl Record for TagCount {
    const KIND: u8 = 2;
    type Key = TagId;
    type Head = [Word; 3];

    #[inline]
    fn key(&self) -> TagId {
        self.tag
    }

    #[inline]
    fn head(&self, owner: Entity) -> Self::Head {
        [lead::<Self>(owner, self.tag.place(), 0), word(self.own), word(self.total)]
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.tag.into());
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        Some(Self { tag: input.id(lead.id)?, own: input.count()?, total: input.count()? })
    }

    #[inline]
    fn may_have_topics(&self, _: Entity, defs: &Defs) -> bool {
        defs.plan.tags[self.tag.index()].pauses
    }

    fn topics(&self, owner: Entity, defs: &Defs, mut visit: impl FnMut(Topic, u64)) {
        if self.may_have_topics(owner, defs) {
            visit(Topic::Pause, self.tag.place().into());
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Component {
    pub id: ComponentId,
    /// The serials of the instances in which its effects landed.
    pub landed: Vec<u64>,
}

impl Record for Component {
    const KIND: u8 = 6;
    type Key = ComponentId;
    type Head = [Word; 1];

    fn key(&self) -> ComponentId {
        self.id
    }

    fn head(&self, owner: Entity) -> Self::Head {
        [lead::<Self>(owner, self.id.place(), 0)]
    }

    fn has_tail(&self) -> bool {
        true
    }

    fn write_tail(&self, out: &mut Vec<Word>) {
        write_list(out, &self.landed, |&serial| [word(serial)]);
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.id.into());
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        Some(Self { id: input.id(lead.id)?, landed: input.list(Decoder::count)? })
    }

    fn hears(&self, defs: &Defs) -> u16 {
        let given = &defs.components[self.id.index()].abilities;
        given.iter().fold(0, |bits, &(ability, _)| bits | defs.hearing_of(&[ability]))
    }

    fn topics(&self, _: Entity, defs: &Defs, mut visit: impl FnMut(Topic, u64)) {
        // Counted down from the top, where no serial reaches.
        let number = u64::MAX - u64::from(self.id.place());
        for &(ability, _) in &defs.components[self.id.index()].abilities {
            defs.trigger_channel(ability)
                .into_iter()
                .for_each(|tag| visit(Topic::Channel(tag), number));
        }
    }
}
