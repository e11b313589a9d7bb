//! Writes some of a world's entities, so that nothing in the bytes depends on that world.
//!
//! The entities are numbered from 0 in the order given, and those that they only mention follow.
//! Serials are numbered from 1, time is counted from now, and the seed is left out. So are the links to
//! entities that stay behind.

use alloc::{collections::BTreeMap, format, sync::Arc, vec::Vec};

use crate::{
    command::Refusal,
    id::{Entity, LinkId},
    keyword::Reason,
    rules::Rules,
    sim::View,
    state::{
        Attribute, Component, Container, Counters, Delivery, Grant, Instance, Link, NEVER, Row,
        Run, Save, TagCount,
    },
};

pub(crate) fn export(
    rules: &Rules,
    view: View<'_>,
    entities: impl Iterator<Item = Entity>,
) -> Result<Vec<u8>, Refusal> {
    let (state, mut rows, mut numbers) = (view.state, Vec::new(), BTreeMap::new());
    for entity in entities {
        let gone = || Refusal::explained(Reason::NoEntity, format!("{entity} does not exist"));
        rows.push(state.row(entity).ok_or_else(gone)?);
        if numbers.insert(entity, Entity(numbers.len() as u32)).is_some() {
            return Err(Refusal::explained(Reason::Invalid, format!("{entity} is given twice")));
        }
    }
    if rows.is_empty() {
        return Err(Refusal::explained(Reason::Invalid, "there is no entity to export".into()));
    }
    let mut serials = Vec::new();
    for &row in &rows {
        serials.extend(state.instances(row).iter().map(|it| it.serial));
        serials.extend(state.list::<Run>(row).iter().map(|it| it.serial));
        serials.extend(state.list::<Grant>(row).iter().map(|it| it.serial));
    }
    serials.sort_unstable();
    let links = rows.iter().flat_map(|&row| state.list::<Link>(row));
    let mut ranks: Vec<_> = links.map(|it| (it.to, it.link, it.rank)).collect();
    ranks.sort_unstable();
    let mut writer = Exporter { view, count: rows.len() as u32, numbers, serials, ranks };
    let containers: Vec<_> = rows.into_iter().map(|row| writer.entity(row)).collect();
    let (next_entity, next_serial) = (writer.numbers.len() as u32, writer.serials.len() as u64 + 1);
    Ok(Save::write_export(rules, Counters { tick: 0, next_entity, next_serial }, &containers))
}

struct Exporter<'a> {
    view: View<'a>,
    /// How many entities go.
    count: u32,
    numbers: BTreeMap<Entity, Entity>,
    serials: Vec<u64>,
    /// The links of those that go, sorted.
    ranks: Vec<(Entity, LinkId, u64)>,
}

impl Exporter<'_> {
    fn entity(&mut self, row: Row) -> Container {
        let (state, mut new) = (self.view.state, Container::default());
        new.push(state.header(row).clone());
        state.list::<Attribute>(row).iter().for_each(|&attribute| new.push(attribute));
        state.list::<TagCount>(row).iter().for_each(|&count| new.push(count));
        state.instances(row).iter().for_each(|instance| new.push(self.instance(row, instance)));
        state.list(row).iter().for_each(|run| new.push(self.run(run)));
        for grant in state.list::<Grant>(row) {
            new.push(Grant { serial: self.serial(grant.serial), ..*grant });
        }
        for Component { id, landed } in state.list(row) {
            let landed = landed.iter().filter(|&&it| state.place::<Instance>(row, it).is_some());
            new.push(Component { id: *id, landed: landed.map(|&it| self.serial(it)).collect() });
        }
        for &Link { link, to: old, rank } in state.list(row) {
            if let Some(&to) = self.numbers.get(&old).filter(|it| it.0 < self.count) {
                let [first, own] =
                    [0, rank].map(|it| self.ranks.partition_point(|&each| each < (old, link, it)));
                new.push(Link { link, to, rank: Link::FIRST_RANK + (own - first) as u64 });
            }
        }
        new
    }

    fn instance(&mut self, row: Row, old: &Instance) -> Instance {
        let mut new = Instance {
            serial: self.serial(old.serial),
            source: self.number(old.source),
            expires: self.timer(old.expires),
            next_period: self.timer(old.next_period),
            ..old.clone()
        };
        let stays_behind = self.view.state.row(old.source).filter(|_| new.source.0 >= self.count);
        if let Some(source) = stays_behind.filter(|_| self.view.effect(old).plan.reads_source) {
            new.freeze(&self.view.frozen_reads(old, row.entity, source));
        }
        new
    }

    fn run(&mut self, old: &Run) -> Run {
        let heard =
            |heard: &Delivery| Delivery { sender: self.number(heard.sender), ..heard.clone() };
        Run {
            heard: old.heard.as_deref().map(heard).map(Arc::new),
            serial: self.serial(old.serial),
            target: self.number(old.target),
            targets: old.targets.iter().map(|&target| self.number(target)).collect(),
            wait: old.wait.moved(|tick| self.timer(tick)),
            ..old.clone()
        }
    }

    fn number(&mut self, entity: Entity) -> Entity {
        let next = Entity(self.numbers.len() as u32);
        entity.somebody().map_or(entity, |entity| *self.numbers.entry(entity).or_insert(next))
    }

    fn serial(&self, serial: u64) -> u64 {
        self.serials.partition_point(|&each| each <= serial) as u64
    }

    fn timer(&self, tick: u64) -> u64 {
        if tick == NEVER { NEVER } else { tick - self.view.state.tick() }
    }
}
