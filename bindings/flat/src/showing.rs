//! Tooltips and previews: what a player is shown before acting.

use serde_json::json;
use tickwright as kernel;

use crate::{
    AnyId, Casting, Change, ChangeKind, DataValue, Entity, Error, Handle, Json, Num, Outcome,
    Result, Rules, Status, View,
};

impl Rules {
    /// Everything that the files define, with its `ui` as it is written: a JSON array.
    pub fn definitions(&self) -> Json {
        let one = |it: &kernel::Definition| json!({ "kind": it.kind(), "name": it.name(), "ui": it.texts().collect::<Json>() });
        self.0.definitions().iter().map(one).collect()
    }

    /// One entry of a definition's `ui` as it is written, such as an icon; empty if it has none.
    /// A kind is a word such as `ability`.
    pub fn text(&self, kind: &str, name: &str, key: &str) -> Result<String> {
        let unknown =
            || Error::new(Status::UnknownName, format!("the rules define no {kind} {name:?}"));
        match self.0.definition(kind, name) {
            Some(definition) => Ok(definition.text(key).unwrap_or_default().into()),
            // Cooldowns, and tags without a table, have no definition.
            None if kind == "effect" && self.0.id::<kernel::EffectId>(name).is_some() => {
                Ok(String::new())
            }
            None if kind == "tag" && self.0.id::<kernel::TagId>(name).is_some() => {
                Ok(String::new())
            }
            None => Err(unknown()),
        }
    }
}

impl View<'_> {
    /// The texts of a definition, with the numbers that it would have if it were cast now. A kind is a word
    /// such as `ability`. The caster and the target may be nobody.
    pub fn tooltip(
        &self,
        kind: &str,
        name: &str,
        caster: Entity,
        target: Entity,
        casting: Casting,
        data: &[DataValue],
    ) -> Result<Tooltip> {
        let (rules, mut cast) =
            (self.0.rules(), kernel::Casting::by(caster.into()).on(target.into()));
        if casting.level != Num::default() {
            cast = cast.level(casting.level);
        }
        if casting.stacks > 0 {
            cast = cast.stacks(casting.stacks);
        }
        for it in data {
            cast = cast.data(rules.name(it.name.known(rules)?), it.value);
        }
        let tooltip = self.0.tooltip(kind, name, &cast);
        tooltip.map(Tooltip).map_err(|error| Error::new(Status::UnknownName, error))
    }

    /// The texts of an instance, with its own source, level, stacks, data and snapshots. It has none once
    /// the instance has ended.
    pub fn tooltip_of(&self, instance: Handle) -> Tooltip {
        Tooltip(self.0.tooltip_of(instance.into()).unwrap_or_default())
    }
}

/// A definition's `ui`, with a number for each expression in braces. One that cannot be known shows as `?`.
#[derive(Debug)]
pub struct Tooltip(kernel::Tooltip);

impl Tooltip {
    /// The text of one key; empty if it has none.
    pub fn text(&self, key: &str) -> String {
        self.0.text(key).unwrap_or_default().into()
    }

    /// The value of one expression, if the texts have it and it is known.
    pub fn value(&self, expression: &str) -> Option<Num> {
        self.0.value(expression).map(Into::into)
    }

    /// Fills in another text, such as a translation, with the expressions that its own texts have.
    pub fn fill(&self, text: &str) -> Result<String> {
        let why = "has faulty braces, or an expression that the definition's own texts lack";
        self.0.fill(text).ok_or_else(|| Error::new(Status::BadArgument, format!("{text:?} {why}")))
    }

    /// All of it, as a JSON object with `texts` by key and `values` by expression.
    pub fn json(&self) -> Json {
        let values = self.0.values.iter().map(|it| (&it.0, it.1.map(|value| value.to_string())));
        json!({ "texts": self.0.texts.iter().cloned().collect::<Json>(), "values": values.collect::<Json>() })
    }
}

/// What a command would change. A chance runs from 0 to 1.
#[derive(Debug)]
pub struct Preview(pub(crate) kernel::Preview);

impl Preview {
    /// Whether anything rolled. The numbers then come from a fixed sample; otherwise they are exact.
    pub fn is_estimate(&self) -> bool {
        self.0.is_estimate
    }

    /// Whether a client's world left out something that needs what is hidden from it.
    pub fn is_partial(&self) -> bool {
        self.0.is_partial
    }

    /// Refused, for the most common reason, if the command can be.
    pub fn outcome(&self) -> Outcome {
        self.0.refusal.as_ref().map_or(Outcome::DONE, Outcome::refused)
    }

    /// The chance that the command is refused.
    pub fn refusal_chance(&self) -> Num {
        self.0.refusal_chance.into()
    }

    /// Its entries: by kind, then by entity, then by name.
    pub fn changes(&self) -> Vec<Change> {
        let entry = |kind, entity: kernel::Entity, subject, numbers: [kernel::Num; 3]| {
            let [least, mean, greatest] = numbers.map(Into::into);
            Change { kind, entity: entity.into(), subject, least, mean, greatest }
        };
        let spread = |it: kernel::Spread| [it.least, it.mean, it.greatest];
        let kernel::Preview { attributes, gained, lost, spawned, despawned, .. } = &self.0;
        let mut all = Vec::new();
        all.extend(
            attributes
                .iter()
                .map(|it| entry(ChangeKind::Attribute, it.0, AnyId::of(it.1), spread(it.2))),
        );
        all.extend(
            gained.iter().map(|it| entry(ChangeKind::Gained, it.0, AnyId::of(it.1), [it.2; 3])),
        );
        all.extend(lost.iter().map(|it| entry(ChangeKind::Lost, it.0, AnyId::of(it.1), [it.2; 3])));
        all.extend(spawned.iter().map(|it| {
            let archetype = it.0.map(AnyId::of).unwrap_or_default();
            entry(ChangeKind::Spawned, kernel::Entity::NOBODY, archetype, spread(it.1))
        }));
        all.extend(
            despawned.iter().map(|it| entry(ChangeKind::Despawned, it.0, AnyId(0), [it.1; 3])),
        );
        all
    }
}
