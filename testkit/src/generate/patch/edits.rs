//! Carries out one edit. What is new comes from a definition that is generated for the same names.

use toml::{Table, Value};

use super::Edit;
use super::document::{list_at, mentions, names_in, prune, reworded, table_at, text};
use super::renames::{Renames, Thing};
use crate::generate::links::SUMMONS_ALLOWED;
use crate::generate::swarm::{Kind, Part, Swarm};
use crate::generate::values::Place;

/// Keys that change together, since one may need another.
type Group = (Kind, &'static [&'static str]);

pub struct Editor {
    swarm: Swarm,
    pub document: Table,
    pub renames: Renames,
}

impl Editor {
    pub fn new(document: Table, seed: u64) -> Self {
        let text = text(&document);
        let needing = [
            (Part::Curves, "Ramp"),
            (Part::Meta, "Harm"),
            (Part::Messages, "Ping"),
            (Part::Formulas, "Blend"),
            (Part::Summons, SUMMONS_ALLOWED),
        ];
        let lacking = needing.into_iter().filter(|it| !mentions(&text, it.1)).map(|it| it.0);
        let forbidden: Vec<_> = lacking.chain([Part::Extremes]).collect();
        let mut swarm = Swarm::new(seed, true, &forbidden);
        swarm.counts = Kind::ALL.map(|kind| {
            let names = names_in(&document, kind.table());
            (0..).take_while(|&index| names.contains(&kind.name(index))).count()
        });
        let rate = document.get("tick_rate").and_then(Value::as_integer);
        swarm.tick_rate = rate.map_or(swarm.tick_rate, |rate| rate as u32);
        Self { swarm, document, renames: Renames::default() }
    }

    /// `None` if the rules have nothing to make it on.
    pub fn make(&mut self, edit: Edit) -> Option<()> {
        use Kind::{Ability, Attribute, Effect, Feature, Link};
        // What is generated names an attribute and an effect as it pleases.
        (self.swarm.has(Attribute) && self.swarm.has(Effect)).then_some(())?;
        match edit {
            Edit::Addition => self.add(),
            Edit::Unused => self.add_unused(),
            Edit::UnusedSnapshots => self.add_unused_snapshots(),
            Edit::Rewrite => self.rewrite(),
            Edit::Numbers => self.change_numbers(),
            Edit::TickRate => self.set("tick_rate", self.swarm.pick(&[1, 3, 4, 7, 20, 60]).into()),
            Edit::Limits => {
                self.set("limits", self.swarm.limits().body().parse::<Table>().ok()?.into())
            }
            Edit::Modifiers => self.change_keys(&[(Effect, &["modifiers"])]),
            Edit::Snapshots => self.change_snapshots(),
            Edit::Stacking => self.change_keys(&[(Effect, &["stacking", "on_overflow"])]),
            Edit::Periods => self.change_keys(&[(
                Effect,
                &["period", "period_remainder", "execute_on_apply", "resume"],
            )]),
            Edit::Durations => self
                .change_keys(&[(Effect, &["duration"]), (Ability, &["cooldown", "cooldown_tag"])]),
            Edit::Script => self.change_keys(&[(Ability, &["script"])]),
            Edit::Conditions => self.change_keys(&[
                (Effect, &["while"]),
                (Effect, &["until"]),
                (Effect, &["source_gone"]),
                (Ability, &["while"]),
                (Ability, &["trigger"]),
                (Link, &["gone"]),
            ]),
            Edit::Grants => self.change_keys(&[
                (Effect, &["grants"]),
                (Effect, &["abilities"]),
                (Ability, &["grants"]),
            ]),
            Edit::Data => self.change_keys(&[(Effect, &["data"]), (Ability, &["data"])]),
            Edit::Gifts => self.change_gifts(),
            Edit::Features => self.change_keys(&[
                (Feature, &["requires"]),
                (Feature, &["add"]),
                (Feature, &["start", "waits"]),
                (Effect, &["feature"]),
                (Ability, &["feature"]),
            ]),
            Edit::Bounds => self.change_keys(&[(
                Attribute,
                &["min", "max", "follow_max", "round", "precision", "absent"],
            )]),
            Edit::OwnData => self.rename_own_data(),
            Edit::Removal => self.remove(),
            Edit::Renames => {
                self.rename(|swarm, word| format!("{}{word}", swarm.pick(&["Aa", "Zz"])))
            }
            Edit::RenamesInOrder => self.rename(|_, word| format!("{word}_new")),
        }
    }

    fn set(&mut self, key: &str, value: Value) -> Option<()> {
        self.document.insert(key.into(), value);
        Some(())
    }

    /// One of the definitions of these kinds.
    fn choose(&self, kinds: &[Kind]) -> Option<(Kind, usize)> {
        let all =
            kinds.iter().flat_map(|&kind| (0..self.swarm.count(kind)).map(move |at| (kind, at)));
        let all: Vec<_> = all.collect();
        (!all.is_empty()).then(|| self.swarm.pick(&all))
    }

    fn definition(&mut self, (kind, index): (Kind, usize)) -> &mut Table {
        table_at(&mut self.document, &[kind.table(), &kind.name(index)])
    }

    fn generate(&mut self, (kind, index): (Kind, usize), lasts: bool) -> Option<Table> {
        self.swarm.first_instant = if lasts { usize::MAX } else { index };
        self.swarm.definition(kind, index).body().parse().ok()
    }

    /// Some patches forget to, and are refused.
    fn list_as_removed(&mut self, names: impl IntoIterator<Item = String>) {
        if self.swarm.odds(75) {
            list_at(&mut self.document, "removed").extend(names.into_iter().map(Value::from));
        }
    }

    fn add(&mut self) -> Option<()> {
        let kind = self.swarm.pick(&Kind::ALL);
        let new = (kind, self.swarm.count(kind));
        self.swarm.counts[kind as usize] += 1;
        *self.definition(new) = self.generate(new, true)?;
        Some(())
    }

    /// Their names sort first, so that all others get new ids.
    fn add_unused(&mut self) -> Option<()> {
        for kind in Kind::ALL {
            let mut unused = match kind {
                Kind::Attribute | Kind::Feature => Table::new(),
                _ => self.generate((kind, 0), true)?,
            };
            unused.remove("cooldown_tag");
            // Even an unused write makes an attribute a pool, which changes its `absent`.
            unused.remove("cost");
            unused.remove("execute");
            prune(&mut unused, "set");
            // A link cannot share an attribute's name.
            let name = if matches!(kind, Kind::Link) { "AL" } else { "A" };
            table_at(&mut self.document, &[kind.table()]).insert(name.into(), unused.into());
        }
        list_at(&mut self.document, "tags").push("A.Tag".into());
        list_at(table_at(&mut self.document, &["message", "A.Channel"]), "fields").push("A".into());
        table_at(&mut self.document, &["global"]).insert("A".into(), 1.into());
        Some(())
    }

    /// One that extends another is left alone, since its own `let` would hide its parent's.
    fn add_unused_snapshots(&mut self) -> Option<()> {
        for index in 0..self.swarm.count(Kind::Effect) {
            let (name, is_wanted) = (self.swarm.between(0..=999), self.swarm.odds(70));
            let binding = format!("k{name} = snapshot(level + {name})");
            let effect = self.definition((Kind::Effect, index));
            if is_wanted && !effect.contains_key("extends") {
                list_at(effect, "let").insert(0, binding.into());
            }
        }
        Some(())
    }

    /// An effect may become instant, or lasting.
    fn rewrite(&mut self) -> Option<()> {
        let (chosen, lasts) = (self.choose(&Kind::ALL)?, self.swarm.odds(60));
        *self.definition(chosen) = self.generate(chosen, lasts)?;
        self.list_as_removed([chosen.0.name(chosen.1)]);
        Some(())
    }

    fn change_numbers(&mut self) -> Option<()> {
        let chosen = self.choose(&Kind::ALL)?;
        let old = self.definition(chosen).clone();
        *self.definition(chosen) = reworded(&old, |word| match word.parse::<u64>() {
            Ok(number) if self.swarm.odds(40) => {
                self.swarm.pick(&[number + 1, number.div_ceil(2)]).to_string()
            }
            _ => word.to_owned(),
        })?;
        Some(())
    }

    fn change_keys(&mut self, groups: &[Group]) -> Option<()> {
        (0..8).find_map(|_| {
            let (kind, keys) = self.swarm.pick(groups);
            self.change_keys_of(self.choose(&[kind])?, keys)
        })
    }

    /// `None` if nothing has changed.
    fn change_keys_of(&mut self, chosen: (Kind, usize), keys: &[&str]) -> Option<()> {
        let old = self.definition(chosen).clone();
        let (mut new, mut other) =
            (old.clone(), self.generate(chosen, old.contains_key("duration"))?);
        for &key in keys {
            match (new.get_mut(key), other.remove(key)) {
                (Some(Value::Array(items)), Some(Value::Array(others))) => {
                    self.splice(items, others)
                }
                (_, Some(value)) => _ = new.insert(key.into(), value),
                (_, None) => _ = new.remove(key),
            }
        }
        (new != old).then(|| *self.definition(chosen) = new)
    }

    /// Takes an item out, puts one in, or moves one.
    fn splice(&self, items: &mut Vec<Value>, mut others: Vec<Value>) {
        let takes = !items.is_empty() && self.swarm.odds(60);
        let taken = takes.then(|| items.remove(self.swarm.between(0..=items.len() - 1)));
        let new = match self.swarm.between(0..=2) {
            0 if takes => None,
            1 if takes => taken,
            _ => others.pop(),
        };
        new.into_iter().for_each(|item| items.insert(self.swarm.between(0..=items.len()), item));
    }

    /// A new snapshot goes before the others where it can, so that they move.
    fn change_snapshots(&mut self) -> Option<()> {
        let chosen = self.choose(&[Kind::Effect, Kind::Ability])?;
        let mut new = self.definition(chosen).clone();
        if mentions(&text(&new), "snapshot") && self.swarm.odds(30) {
            new = reworded(&new, |word| if word == "snapshot" { "abs" } else { word }.into())?;
        }
        let snapshot = format!("snapshot({})", self.swarm.expression(Place::owned(), 1));
        let attribute = self.swarm.any(Kind::Attribute);
        let modifier = format!("{{ attribute = '{attribute}', add = '{snapshot}' }}");
        let step = format!("{{ set_global = 'G1', value = '{snapshot}' }}");
        let binding = format!("k{} = {snapshot}", self.swarm.between(0..=999));
        match chosen.0 {
            Kind::Ability => list_at(&mut new, "script").push(step.parse().ok()?),
            _ if new.contains_key("duration") && self.swarm.odds(60) => {
                list_at(&mut new, "modifiers").insert(0, modifier.parse().ok()?);
            }
            _ => list_at(&mut new, "let").insert(0, binding.into()),
        }
        *self.definition(chosen) = new;
        Some(())
    }

    fn change_gifts(&mut self) -> Option<()> {
        let chosen = self.choose(&[Kind::Archetype, Kind::Component])?;
        let keys =
            ["attributes", "tags", "abilities", "effects", "extends", "components", "receiver"];
        let keys: Vec<_> = keys.into_iter().filter(|_| self.swarm.odds(50)).collect();
        self.change_keys_of(chosen, &keys)?;
        let (giver, attributes) = (chosen.0.name(chosen.1), names_in(&self.document, "attribute"));
        self.list_as_removed(attributes.iter().map(|attribute| format!("{giver}.{attribute}")));
        Some(())
    }

    fn rename_own_data(&mut self) -> Option<()> {
        let chosen = self.choose(&[Kind::Effect, Kind::Ability])?;
        let new = |word: &str| if word == "Extra" { "Fee" } else { word }.into();
        *self.definition(chosen) = reworded(self.definition(chosen), new)?;
        table_at(&mut self.document, &["was", "data"]).insert("Fee".into(), vec!["Extra"].into());
        Some(())
    }

    fn remove(&mut self) -> Option<()> {
        let mut things = Thing::all(&self.document);
        let thing = things.swap_remove(self.swarm.between(0..=things.len() - 1));
        prune(&mut self.document, thing.word());
        self.list_as_removed([thing.name]);
        Some(())
    }

    fn rename(&mut self, new: impl Fn(&Swarm, &str) -> String) -> Option<()> {
        // A written tag does not follow the ability whose name is a part of it.
        let text = text(&self.document);
        let is_free = |thing: &Thing| !text.contains(&format!("Cooldown.{}.", thing.name));
        let things = Thing::all(&self.document).into_iter().filter(is_free);
        for thing in things.filter(|_| self.swarm.odds(50)) {
            let word = new(&self.swarm, thing.word());
            self.renames.0.push((thing, word));
        }
        self.document = self.renames.there(&self.document)?;
        Some(())
    }
}
