//! Stat weights: what one more point of an attribute is worth.

use std::str::FromStr;

use tickwright::{AttributeId, Num, Scenario};

use crate::{Error, sweep};

const TENTH: Num = Num::ratio(1, 10);

/// An attribute of one of the scenario's entities, which is to be weighed.
///
/// As text it is `hero.Power`, or `hero.Power=10` with the step by which its base is raised.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stat {
    entity: String,
    attribute: String,
    step: Option<Num>,
}

impl FromStr for Stat {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, step) = match text.rsplit_once('=') {
            Some((name, step)) => (name, Some(sweep::number(step)?.on_grid())),
            None => (text, None),
        };
        let advice = "expected ENTITY.ATTRIBUTE, perhaps with a step other than 0: `hero.Power=10`";
        let parts = name.trim().rsplit_once('.').filter(|_| step != Some(Num::ZERO));
        let (entity, attribute) = parts.ok_or_else(|| Error::Invalid(advice.into()))?;
        Ok(Self { entity: entity.into(), attribute: attribute.into(), step })
    }
}

impl Stat {
    /// Its name as the rules spell it, its step, and the scenario in which it is raised by that.
    pub(crate) fn raise(&self, scenario: &Scenario) -> Result<(String, Num, Scenario), Error> {
        let (cast, rules) = (scenario.cast(), scenario.rules());
        let attribute: AttributeId =
            rules.require(&self.attribute).map_err(|error| Error::Invalid(error.to_string()))?;
        let unknown = || {
            let (name, known) = (&self.entity, cast[..cast.len().min(20)].join(", "));
            Error::Invalid(format!("the scenario has no entity `{name}` to weigh; it has {known}"))
        };
        let slot = cast.iter().position(|it| it.eq_ignore_ascii_case(&self.entity));
        let slot = slot.ok_or_else(unknown)?;

        let mut base = None;
        let plain = scenario.measure(|scene| {
            base = base.or_else(|| scene.world().base(scene.cast()[slot], attribute));
        });
        // A whole point would swamp a share, such as a chance of 0.25.
        let is_share = base.is_some_and(|base| base != 0 && base.abs() < 1);
        let steps = match self.step {
            Some(step) => vec![step],
            None if is_share => vec![TENTH],
            None => vec![Num::ONE, TENTH],
        };
        let mut why = String::new();
        for step in steps {
            let raised = scenario.with_boost(slot, attribute, step).ok_or_else(unknown)?;
            match raised.measure(|_| ()) {
                Err(failure) if plain.is_ok() => why = failure.diagnostic().to_string(),
                // A scenario that fails by itself is reported as a failed run.
                _ => {
                    return Ok((format!("{}.{}", cast[slot], rules.name(attribute)), step, raised));
                }
            }
        }
        Err(Error::Invalid(why))
    }
}
