//! A little more of one attribute for one entity of a script, from which a simulator learns its weight.

use alloc::format;

use super::{Failure, Scenario, play::Play};
use crate::{
    command::Command,
    id::{AttributeId, Entity},
    num::Num,
    place::Place,
};

#[derive(Clone, Copy)]
pub(super) struct Boost {
    /// The entity's place in the cast.
    pub slot: usize,
    attribute: AttributeId,
    amount: Num,
}

impl Scenario {
    /// For the simulator: adds to a base as soon as the entity at this place of the [cast](Self::cast)
    /// is there. A play fails unless the base takes all of it.
    #[doc(hidden)]
    pub fn with_boost(&self, slot: usize, attribute: AttributeId, amount: Num) -> Option<Self> {
        let boost = Some(Boost { slot, attribute, amount });
        (slot < self.cast().len()).then(|| Self { boost, ..self.clone() })
    }
}

impl Boost {
    /// `name` is the entity's.
    pub fn give(
        self,
        play: &mut Play,
        entity: Entity,
        name: &str,
        at: Place,
    ) -> Result<(), Failure> {
        let Self { attribute, amount, .. } = self;
        let before = play.world().base(entity, attribute);
        _ = play.give(Command::add(attribute, entity, amount), at)?;
        let stat = play.world().rules().name(attribute);
        let message = match before.zip(play.world().base(entity, attribute)) {
            Some((before, after)) if (after - before).on_grid() == amount.on_grid() => {
                return Ok(());
            }
            Some((before, after)) => format!(
                "`{name}.{stat}` cannot be weighed by a step of {amount}, which takes its base \
                 from {before} to {after}; give a step that fits, as in `{name}.{stat}=-1`"
            ),
            None => format!("`{name}` has no `{stat}` to weigh"),
        };
        Err(play.fail(at, message))
    }
}
