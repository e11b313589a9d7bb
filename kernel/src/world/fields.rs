//! The whole state by name, for tools that say where two worlds differ.

use alloc::{
    collections::BTreeMap,
    format,
    string::{String, ToString},
    vec::Vec,
};
use core::fmt::{Debug, Display};

use xxhash_rust::xxh3::xxh3_64;

use super::World;
use crate::{
    id::Entity,
    rules::Rules,
    state::{
        Attribute, Component, Data, Feature, Global, Grant, Instance, Link, Magnitude, NEVER,
        Record, Request, RollKey, Row, Run, TagCount,
    },
};

/// One piece of the state. Two worlds with the same fields have the same checksum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Where it is, such as `Health`, `base(Health)` or `effect Frostbite.stacks`. It is unique
    /// among the fields of one entity, and meant for people: its wording may change.
    pub path: String,
    /// What it holds.
    pub value: String,
}

struct FieldList<'a> {
    rules: &'a Rules,
    all: Vec<Field>,
    /// How many records have had each name, so that a second can be told from the first.
    seen: BTreeMap<String, usize>,
}

impl World {
    /// Every piece of an entity's state, most telling first; without an entity, of the world's own.
    pub fn fields(&self, entity: Option<Entity>) -> Vec<Field> {
        let mut fields = FieldList { rules: &self.rules, all: Vec::new(), seen: BTreeMap::new() };
        match entity.map(|entity| self.state.row(entity)) {
            None => self.world_fields(&mut fields),
            Some(Some(row)) => self.entity_fields(row, &mut fields),
            Some(None) => {}
        }
        fields.all
    }

    fn world_fields(&self, fields: &mut FieldList<'_>) {
        let (rules, state) = (&self.rules, &self.state);
        for global in state.list::<Global>(Row::WORLD) {
            fields.add(format!("global.{}", rules.name(global.id)), global.value);
        }
        for feature in state.list::<Feature>(Row::WORLD) {
            let Feature { forbidden, rested, goal, parked, error, .. } = *feature;
            let path = format!("feature {}", rules.name(feature.id));
            fields.add(&path, feature.state);
            fields.add(format!("{path}.forbidden"), forbidden);
            fields.add_debug(format!("{path}.progress"), (rested, goal, parked));
            fields.add_debug(
                format!("{path}.error"),
                error.map(|it| (it.0, it.1.map(|id| rules.name(id)))),
            );
        }
        for request in state.list::<Request>(Row::WORLD) {
            let path = format!(
                "request {} to {}",
                rules.name(request.component),
                rules.name(request.archetype)
            );
            if request.turn > 0 {
                fields.add(format!("{path}.turn"), request.turn);
            }
            fields.add(
                path,
                format_args!(
                    "{} by the game, {} by features",
                    request.by_game, request.by_features
                ),
            );
        }
        fields.add("tick", state.tick());
        fields.add("seed", state.seed);
        for RollKey(key) in state.list(Row::WORLD) {
            fields.add("hash of the roll key", format_args!("{:08x}", xxh3_64(key) as u32));
        }
        fields.add("next entity", state.counters.next_entity);
        fields.add("next serial", state.counters.next_serial);
    }

    fn entity_fields(&self, row: Row, fields: &mut FieldList<'_>) {
        let (rules, state) = (&self.rules, &self.state);
        for attribute in state.list::<Attribute>(row) {
            let name = rules.name(attribute.id);
            fields.add(name, attribute.current);
            fields.add(format!("base({name})"), attribute.base);
            if !attribute.own {
                fields.add(format!("origin({name})"), "a component");
            }
        }
        for count in state.list::<TagCount>(row) {
            let value = format_args!("{} ({} its own)", count.total, count.own);
            fields.add(format!("tag {}", rules.name(count.tag)), value);
        }
        for Link { link, to, rank } in state.list(row) {
            fields.add(format!("link {}", rules.name(*link)), to);
            fields.add(
                format!("link {}.rank", rules.name(*link)),
                rank.wrapping_sub(Link::FIRST_RANK) as i64,
            );
        }
        let mut magnitudes = state.list::<Magnitude>(row);
        for instance in state.instances(row) {
            let count = magnitudes.partition_point(|magnitude| magnitude.serial <= instance.serial);
            fields.add_instance(instance, magnitudes.split_off(..count).unwrap_or_default());
        }
        state.list(row).iter().for_each(|run| fields.add_run(run));
        for grant in state.list::<Grant>(row) {
            let path = fields.numbered("grant", rules.name(grant.ability));
            fields.add(format!("{path}.level"), grant.level);
            fields.add(format!("{path}.serial"), grant.serial);
        }
        for component in state.list::<Component>(row) {
            fields.add_debug(format!("component {}", rules.name(component.id)), &component.landed);
        }
        let header = state.header(row);
        fields.add("its archetype", header.archetype.map_or("none", |id| rules.name(id)));
        fields.add("its name", header.name.as_ref().map_or("none".into(), |it| format!("`{it}`")));
        fields.add("rolls spent", header.rolls);
    }
}

impl FieldList<'_> {
    fn add(&mut self, path: impl Display, value: impl Display) {
        self.all.push(Field { path: path.to_string(), value: value.to_string() });
    }

    fn add_debug(&mut self, path: impl Display, value: impl Debug) {
        self.add(path, format_args!("{value:?}"));
    }

    fn add_tick(&mut self, path: String, tick: u64) {
        if tick != NEVER {
            self.add(path, format_args!("tick {tick}"));
        }
    }

    fn add_data(&mut self, path: &str, data: &Data) {
        for &(name, value) in data.as_slice() {
            self.add(format!("{path}.{}", self.rules.name(name)), value);
        }
    }

    fn numbered(&mut self, kind: &str, name: &str) -> String {
        let path = format!("{kind} {name}");
        let seen = self.seen.entry(path.clone()).or_default();
        *seen += 1;
        if *seen == 1 { path } else { format!("{path}[{seen}]") }
    }

    fn add_instance(&mut self, instance: &Instance, magnitudes: &[Magnitude]) {
        let path = self.numbered("effect", self.rules.name(instance.effect));
        self.add(format!("{path}.stacks"), instance.stacks);
        self.add(format!("{path}.on"), instance.on);
        self.add(format!("{path}.source"), instance.source);
        self.add(format!("{path}.level"), instance.level);
        self.add_tick(format!("{path}.expires"), instance.expires);
        self.add_tick(format!("{path}.next period"), instance.next_period);
        if instance.remainder() != 0 {
            self.add(format!("{path}.remainder"), instance.remainder());
        }
        instance.data().into_iter().for_each(|data| self.add_data(&format!("{path}.data"), data));
        for (slot, value) in magnitudes.iter().filter_map(|it| Some((it.slot, it.value()?))) {
            self.add(format!("{path}.live modifier {}", slot + 1), value);
        }
        if instance.overrules() {
            self.add(format!("{path}.given time"), true);
        }
        if instance.frozen {
            self.add(format!("{path}.frozen"), true);
        }
        if !instance.vars().is_empty() {
            self.add_debug(format!("{path}.kept values"), instance.vars());
        }
        self.add(format!("{path}.serial"), instance.serial);
    }

    fn add_run(&mut self, run: &Run) {
        let path = self.numbered("ability", self.rules.name(run.ability));
        self.add(format!("{path}.step"), run.step);
        self.add(format!("{path}.target"), run.target);
        self.add(format!("{path}.level"), run.level);
        self.add_tick(format!("{path}.waits until"), run.due());
        self.add_data(&format!("{path}.data"), &run.data);
        self.add_debug(format!("{path}.snapshots"), &run.snapshots);
        self.add_debug(format!("{path}.targets"), &run.targets);
        if let Some(heard) = &run.heard {
            self.add(format!("{path}.sender"), heard.sender);
            self.add(
                format!("{path}.channel"),
                heard.channel.map_or("", |tag| self.rules.name(tag)),
            );
            self.add_data(&format!("{path}.message"), &heard.data);
        }
        self.add(format!("{path}.serial"), run.serial);
    }
}
