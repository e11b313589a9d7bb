//! A number that a definition has, such as its duration, worked out as play would.

use alloc::vec::Vec;

use super::supposed::{AtHand, Gap, Reader, Shown, Supposed, both};
use crate::{
    expr::{Expr, Load},
    id::EffectId,
    keyword::Operation,
    num::{Arithmetic, Num},
    rules::defs::{AbilityDef, Duration, EffectDef},
};

#[derive(Debug)]
pub(super) enum Figure {
    /// Of the definition, or of the last of these effects, each of which the one before applies.
    Part(Vec<EffectId>, Part),
    /// A `snapshot` that only the text takes, so that no instance has kept it.
    Snapshot(Expr),
}

/// Those with a number are by their place in the definition's list.
#[derive(Debug)]
pub(super) enum Part {
    /// A `let` name, a datum, the level or the stacks.
    Own(Load),
    Duration,
    Period,
    Chance,
    Limit,
    Modifier(usize),
    Entry(usize),
    Cooldown,
    Cost(usize),
}

impl Figure {
    /// `earlier` are the values of the figures before it.
    pub fn value(&self, it: &Supposed, earlier: &[Shown], reader: Reader) -> Shown {
        match self {
            Self::Snapshot(_) if it.instance.is_some() => Err(Gap::Unknown),
            Self::Snapshot(value) => it.value_with(value, earlier, reader),
            Self::Part(effects, part) => {
                let mut applied = None;
                for &effect in effects {
                    let by = applied.as_ref().unwrap_or(it);
                    applied = Some(by.applying(effect, reader).ok_or(Gap::Unknown)?);
                }
                part.value(applied.as_ref().unwrap_or(it), reader).unwrap_or(Err(Gap::Unknown))
            }
        }
    }
}

impl Part {
    /// `None` if the definition has no such part.
    pub fn value(&self, it: &Supposed, reader: Reader) -> Option<Shown> {
        match (self, it.at_hand) {
            (Self::Own(load), _) => it.load(load, &it.lets),
            (_, AtHand::Effect(id)) => self.of_effect(&reader.defs.effects[id.index()], it, reader),
            (_, AtHand::Ability(id)) => {
                self.of_ability(&reader.defs.abilities[id.index()], it, reader)
            }
            (_, AtHand::Nothing) => None,
        }
    }

    fn of_effect(&self, def: &EffectDef, it: &Supposed, reader: Reader) -> Option<Shown> {
        let value = |expr| it.value(expr, reader);
        let scaled = |operation: Operation, expr| match def.stacking {
            Some(stacking) if !stacking.scale => value(expr),
            _ => both(value(expr), it.stacks).map(|(magnitude, stacks)| {
                operation.scale(magnitude, stacks.to_count(), &Arithmetic::default())
            }),
        };
        Some(match *self {
            Self::Duration => {
                let own = match (it.duration, &def.duration) {
                    (Some(full), _) if it.instance.is_some() => return Some(full),
                    (Some(given), _) => given,
                    (None, Duration::Timed(seconds)) => value(seconds),
                    (None, Duration::Infinite) => Err(Gap::Endless),
                    (None, Duration::Instant) => return None,
                };
                let seconds = match (own, &def.max_duration) {
                    (_, None) => own,
                    (Err(Gap::Endless), Some(most)) => value(most),
                    (_, Some(most)) => both(own, value(most)).map(|(own, most)| own.min(most)),
                };
                seconds.map(|seconds| in_whole_ticks(seconds, reader))
            }
            Self::Period => {
                let period = def.period.as_ref()?;
                value(&period.seconds).map(|seconds| match period.carries_remainder {
                    true => seconds.max(in_whole_ticks(Num::ZERO, reader)),
                    false => in_whole_ticks(seconds, reader),
                })
            }
            Self::Chance => value(def.chance.as_ref()?).map(|it| it.clamp(Num::ZERO, Num::ONE)),
            Self::Limit => Ok(Num::from_count(def.stacking?.limit.into())),
            Self::Modifier(place) => {
                def.modifiers.get(place).map(|it| scaled(it.operation, &it.value))?
            }
            Self::Entry(place) => {
                def.execute.get(place).map(|it| scaled(it.operation, &it.value))?
            }
            Self::Own(_) | Self::Cooldown | Self::Cost(_) => return None,
        })
    }

    fn of_ability(&self, def: &AbilityDef, it: &Supposed, reader: Reader) -> Option<Shown> {
        match *self {
            Self::Cost(place) => Some(it.value(&def.cost.get(place)?.value, reader)),
            Self::Cooldown => Some(it.value(&def.cooldown.as_ref()?.0, reader).map(|seconds| {
                let starts = seconds.on_grid() > Num::ZERO;
                if starts { in_whole_ticks(seconds, reader) } else { Num::ZERO }
            })),
            _ => None,
        }
    }
}

/// The seconds that a time really takes, which are at least a tick's.
fn in_whole_ticks(seconds: Num, reader: Reader) -> Num {
    let (math, rate) = (Arithmetic::default(), reader.defs.library.tick_rate);
    math.seconds(math.span(seconds, rate), rate)
}
