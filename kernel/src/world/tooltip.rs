//! A definition's texts, with their numbers filled in.

use alloc::{
    format,
    string::{String, ToString},
    vec::Vec,
};

use super::World;
use crate::{
    command::Refusal,
    expr::Expr,
    id::{DataId, EffectId, Entity, Handle, TagId},
    keyword::Reason,
    num::Num,
    rules::{
        Definition,
        ui::{self, AtHand, Gap, Reader, Shown, Supposed},
    },
    state::{Instance, Veil},
};

/// Who and what a [tooltip](World::tooltip) is for. The default has neither a caster nor a target.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Casting {
    caster: Option<Entity>,
    target: Option<Entity>,
    level: Option<Num>,
    stacks: Option<u32>,
    data: Vec<(String, Num)>,
}

impl Casting {
    /// With this entity as `source`.
    pub fn by(caster: Entity) -> Self {
        Self { caster: Some(caster), ..Self::default() }
    }

    /// With this entity as `target`.
    #[must_use]
    pub fn on(self, target: Entity) -> Self {
        Self { target: Some(target), ..self }
    }

    /// If not given, it is the level at which the caster has the ability, or else 1.
    #[must_use]
    pub fn level(self, level: impl Into<Num>) -> Self {
        Self { level: Some(level.into()), ..self }
    }

    /// The stacks of an effect, up to its limit; 1 if not given.
    #[must_use]
    pub fn stacks(self, stacks: u32) -> Self {
        Self { stacks: Some(stacks), ..self }
    }

    /// One number of the effect's or the ability's data.
    #[must_use]
    pub fn data(mut self, name: &str, value: impl Into<Num>) -> Self {
        self.data.push((name.into(), value.into()));
        self
    }
}

/// A definition's `ui`, with a number for each expression in braces. One that cannot be known shows as `?`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tooltip {
    /// Each key with its text, by key.
    pub texts: Vec<(String, String)>,
    /// Each expression as it is written, with its value on the grid. It has none if it reads what is
    /// hidden from a client, or an entity or data that was not given.
    pub values: Vec<(String, Option<Num>)>,
}

impl Tooltip {
    /// The text of one key.
    pub fn text(&self, key: &str) -> Option<&str> {
        ui::entry(&self.texts, key).map(String::as_str)
    }

    /// The value of one expression, if the texts have it and it is known.
    pub fn value(&self, expression: &str) -> Option<Num> {
        *ui::entry(&self.values, expression)?
    }

    /// Fills in another text, such as a translation. `None` if its braces are faulty, or hold an
    /// expression that none of the definition's own texts has.
    pub fn fill(&self, text: &str) -> Option<String> {
        ui::fill(text, &self.values)
    }
}

impl World {
    /// The texts of a [definition](crate::Rules::definition), with the numbers that it would have if it
    /// were cast now. The caster need not have the ability, or be able to pay for it.
    ///
    /// ```
    /// # use tickwright::{Casting, Command, Rules, World};
    /// let rules = Rules::parse(r#"
    ///     attribute.Power.base = 7
    ///     ability.Bolt = { let = ["damage = level * source.Power"], ui.text = "Deals {damage}." }
    /// "#)?;
    /// let mut world = World::new(&rules);
    /// let witch = world.spawn_with(Command::spawn_plain())?;
    /// let tooltip = world.tooltip("ability", "Bolt", &Casting::by(witch).level(3))?;
    /// assert_eq!(tooltip.text("text"), Some("Deals 21."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The rules have no such definition, or lack one of the data names.
    pub fn tooltip(&self, kind: &str, name: &str, casting: &Casting) -> Result<Tooltip, Refusal> {
        let unknown = |cause| Refusal::explained(Reason::UnknownName, cause);
        let Some(definition) = self.rules.definition(kind, name) else {
            let is_named = match kind {
                "effect" => self.rules.id::<EffectId>(name).is_some(),
                "tag" | "message" => self.rules.id::<TagId>(name).is_some(),
                _ => false,
            };
            let cause = || unknown(format!("the rules define no {kind} {name:?}"));
            return is_named.then(Tooltip::default).ok_or_else(cause);
        };
        let at_hand = AtHand::named(self.rules.defs(), definition.kind(), name);
        let [caster, target] =
            [casting.caster, casting.target].map(|it| it.unwrap_or(Entity::NOBODY));
        let mut supposed = Supposed::new(at_hand, caster, target);
        supposed.level = casting.level.map_or_else(|| self.usual_level(at_hand, caster), Ok);
        if let (AtHand::Effect(_), Some(stacks)) = (at_hand, casting.stacks) {
            supposed.stacks = Ok(Num::from_count(stacks.into()));
        }
        for (name, value) in &casting.data {
            let name = self.rules.require::<DataId>(name).map_err(|it| unknown(it.to_string()))?;
            supposed.data.insert(name, Ok(*value));
        }
        Ok(self.render(definition, supposed))
    }

    /// The texts of an instance's effect, with its own source, level, stacks, data and snapshots. `None`
    /// once it has ended.
    pub fn tooltip_of(&self, handle: Handle) -> Option<Tooltip> {
        let active = self.effect(handle)?;
        let instance =
            self.state.get::<Instance>(self.state.row(handle.entity())?, handle.serial())?;
        let Some(definition) = self.rules.definition("effect", self.rules.name(active.effect))
        else {
            return Some(Tooltip::default());
        };
        let count = self.rules.defs().effects[active.effect.index()].inputs.snapshots.len();
        let kept = |&value: &Num| match self.state.veil {
            Some(_) if value == Veil::UNKNOWN => Err(Gap::Unknown),
            _ => Ok(value),
        };
        let supposed = Supposed {
            instance: Some(handle),
            level: Ok(active.level),
            stacks: Ok(Num::from_count(active.stacks.into())),
            duration: Some(active.duration.ok_or(Gap::Unknown)),
            data: active.data.iter().map(|&(name, value)| (name, Ok(value))).collect(),
            snapshots: instance.vars().iter().take(count).map(kept).collect(),
            ..Supposed::new(AtHand::Effect(active.effect), active.source, handle.entity())
        };
        Some(self.render(definition, supposed))
    }

    fn usual_level(&self, at_hand: AtHand, caster: Entity) -> Shown {
        let (AtHand::Ability(ability), false) = (at_hand, caster.is_nobody()) else {
            return Ok(Num::ONE);
        };
        let row = self.state.row(caster).filter(|_| self.shows(caster, ability));
        let row = row.ok_or(Gap::Unknown)?;
        Ok(self.viewing(|view| view.granted(row, ability)).unwrap_or(Num::ONE))
    }

    fn render(&self, definition: &Definition, supposed: Supposed) -> Tooltip {
        let evaluate = |expr: &Expr, supposed: &Supposed, lets: &[Shown]| {
            self.viewing(|view| view.show(expr, supposed, lets))
        };
        let reader = Reader { defs: self.rules.defs(), evaluate: &evaluate };
        let mut values = definition.values(&supposed.started(reader), reader);
        values.iter_mut().for_each(|it| it.1 = it.1.map(Num::on_grid));
        let filled = |text: &str| ui::fill(text, &values).unwrap_or_else(|| text.into());
        let texts = definition.texts().map(|(key, text)| (key.into(), filled(text))).collect();
        Tooltip { texts, values }
    }
}
