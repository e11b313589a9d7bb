//! The records that belong to no entity.

use alloc::vec::Vec;

use super::kind::{Record, lead};
use crate::{
    id::{AnyId, ArchetypeId, ComponentId, Entity, FeatureId, GlobalId},
    keyword::FeatureState,
    num::Num,
    rules::defs::Defs,
    state::encoding::{Decoder, Lead, Word, flags, number, word},
};

/// There is one for each global, so its place is its id.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Global {
    pub id: GlobalId,
    pub value: Num,
}

impl Record for Global {
    const KIND: u8 = 7;
    const OF_WORLD: bool = true;
    type Key = GlobalId;
    type Head = [Word; 2];

    fn key(&self) -> GlobalId {
        self.id
    }

    fn head(&self, owner: Entity) -> Self::Head {
        [lead::<Self>(owner, self.id.place(), 0), number(self.value)]
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.id.into());
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        Some(Self { id: input.id(lead.id)?, value: input.number()? })
    }
}

/// What a feature in a step is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Parked {
    No,
    ForDependencies,
    ForAnswer,
}

/// There is one for each feature, so its place is its id.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feature {
    pub id: FeatureId,
    pub forbidden: bool,
    pub state: FeatureState,
    /// The resting state that it is in or last left; at first `unknown_status`.
    pub rested: FeatureState,
    /// The lowest and highest resting states at which it may stop, while it moves.
    pub goal: Option<(FeatureState, FeatureState)>,
    pub parked: Parked,
    /// The step that failed, and the dependency that failed it.
    pub error: Option<(FeatureState, Option<FeatureId>)>,
}

impl Feature {
    pub fn new(id: FeatureId, forbidden: bool) -> Self {
        let state = FeatureState::UnknownStatus;
        Self { id, forbidden, state, rested: state, goal: None, parked: Parked::No, error: None }
    }

    /// Whether it has come up to this resting state.
    pub fn has_reached(&self, state: FeatureState) -> bool {
        self.rested.is_resting() && self.rested >= state
    }

    /// Between commands it is at rest, or parked on its way up.
    fn fits(&self) -> bool {
        use FeatureState::{Activating, UnknownStatus, WaitingForDependencies};
        let rests = self.rested.is_resting() || self.rested == UnknownStatus;
        rests
            && match (self.goal, self.parked) {
                (None, parked) => parked == Parked::No && self.state == self.rested,
                (Some((low, high)), _) if low > high || !high.is_resting() => false,
                (_, Parked::No) => false,
                (_, Parked::ForDependencies) => {
                    matches!(self.state, WaitingForDependencies | Activating)
                }
                (_, Parked::ForAnswer) => self.state.is_upward_step(),
            }
    }
}

impl Record for Feature {
    const KIND: u8 = 8;
    const OF_WORLD: bool = true;
    type Key = FeatureId;
    type Head = [Word; 2];

    fn key(&self) -> FeatureId {
        self.id
    }

    fn head(&self, owner: Entity) -> Self::Head {
        let dependency = self.error.and_then(|error| error.1);
        let present = [self.goal.is_some(), self.error.is_some(), dependency.is_some()];
        let flags = flags([self.forbidden, present[0], present[1], present[2]]);
        let (low, high) = self.goal.map_or((0, 0), |(low, high)| (low as u8, high as u8));
        let step = self.error.map_or(0, |error| error.0 as u8);
        let [first, second] = dependency.map_or(0, |id| id.place()).to_le_bytes();
        let (state, rested, parked) = (self.state as u8, self.rested as u8, self.parked as u8);
        [
            lead::<Self>(owner, self.id.place(), flags),
            [state, rested, low, high, parked, step, first, second],
        ]
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.id.into());
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        let [now, rested, low, high, parked, step, first, second] = input.word()?.to_le_bytes();
        let state = |byte: u8| FeatureState::ALL.get(usize::from(byte)).copied();
        let dependency = input.id(u16::from_le_bytes([first, second]))?;
        let feature = Self {
            id: input.id(lead.id)?,
            forbidden: lead.flag(0),
            state: state(now)?,
            rested: state(rested)?,
            goal: lead.flag(1).then_some((state(low)?, state(high)?)),
            parked: *[Parked::No, Parked::ForDependencies, Parked::ForAnswer]
                .get(usize::from(parked))?,
            error: lead.flag(2).then_some((state(step)?, lead.flag(3).then_some(dependency))),
        };
        feature.fits().then_some(feature)
    }
}

/// The standing requests for one component on one archetype. The counts are never both 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub archetype: ArchetypeId,
    pub component: ComponentId,
    /// Kept apart so that the game cannot release what a feature requested.
    pub by_game: u64,
    pub by_features: u64,
    /// Greater for a later request, from 1. It is 0 where age can decide no base.
    pub turn: u64,
}

impl Record for Request {
    const KIND: u8 = 9;
    const OF_WORLD: bool = true;
    type Key = (ArchetypeId, ComponentId);
    type Head = [Word; 4];

    fn key(&self) -> Self::Key {
        (self.archetype, self.component)
    }

    fn head(&self, owner: Entity) -> Self::Head {
        let component = word(self.component.place().into());
        [
            lead::<Self>(owner, self.archetype.place(), self.has_tail().into()),
            component,
            word(self.by_game),
            word(self.by_features),
        ]
    }

    fn has_tail(&self) -> bool {
        self.turn > 0
    }

    fn write_tail(&self, out: &mut Vec<Word>) {
        out.push(word(self.turn));
    }

    fn each_id(&self, _: &Defs, visit: &mut impl FnMut(AnyId)) {
        visit(self.archetype.into());
        visit(self.component.into());
    }

    fn decode(lead: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        let (archetype, component) = (input.id(lead.id)?, input.next_id()?);
        let (by_game, by_features) = (input.count()?, input.count()?);
        let turn = if lead.flag(0) { input.count()? } else { 0 };
        let request = Self { archetype, component, by_game, by_features, turn };
        (by_game + by_features > 0).then_some(request)
    }
}

/// What rolls follow in place of the seed. Only a server's world has one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RollKey(pub [u8; 32]);

impl Record for RollKey {
    const KIND: u8 = 11;
    const OF_WORLD: bool = true;
    type Key = ();
    type Head = [Word; 5];

    fn key(&self) {}

    fn head(&self, owner: Entity) -> Self::Head {
        let mut head = [lead::<Self>(owner, 0, 0); 5];
        head[1..].as_flattened_mut().copy_from_slice(&self.0);
        head
    }

    fn each_id(&self, _: &Defs, _: &mut impl FnMut(AnyId)) {}

    fn decode(_: Lead, input: &mut Decoder<'_>) -> Option<Self> {
        input.words.split_off(..4)?.as_flattened().try_into().ok().map(Self)
    }
}
