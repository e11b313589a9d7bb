//! A snapshot or an export, read without its rules: what a migration starts from.

use alloc::{sync::Arc, vec::Vec};

use super::{
    body::{Body, Sink, read_counters, read_records},
    container::{Container, Stored},
    encoding::{Decoder, LARGEST_COUNT},
    envelope::{EXPORT, Envelope, SnapshotError, damaged, seal},
    legend::Legend,
    records::{Component, Grant, Header, Instance, Link, NEVER, Record, Run, TagCount, Wait},
    store::Counters,
};
use crate::{id::Entity, rules::Rules};

/// Its ids are only places, which the legend explains.
pub(crate) struct Save {
    pub legend: Legend,
    pub seed: u64,
    pub counters: Counters,
    /// By id.
    pub entities: Vec<(Entity, Container)>,
    pub world: Container,
}

impl Save {
    /// Checks all that can be checked without rules.
    pub fn read(envelope: &Envelope<'_>) -> Result<Self, SnapshotError> {
        let legend = envelope.legend().ok_or_else(|| damaged("its legend makes no sense"))?;
        Self::read_with(legend, envelope)
    }

    /// The entities that have names, in a snapshot of any format.
    pub fn names(envelope: &Envelope<'_>) -> Result<Vec<(Arc<str>, Entity)>, SnapshotError> {
        let entities = Self::read_with(Legend::default(), envelope)?.entities.into_iter();
        Ok(entities
            .filter_map(|(id, own)| Some((own.list::<Header>()[0].name.clone()?, id)))
            .collect())
    }

    fn read_with(legend: Legend, envelope: &Envelope<'_>) -> Result<Self, SnapshotError> {
        let mut words = Decoder { words: envelope.body, names: None };
        let (seed, counters) = read_counters(&mut words)?;
        let (entities, world) = Default::default();
        let mut save = Self { legend, seed, counters, entities, world };
        read_records(&mut words, &mut save)?;
        save.check().map_err(damaged)?;
        Ok(save)
    }

    /// As [`Self::read`]. An export numbers all that it mentions from the start, without gaps, so
    /// importing one cannot use up more of a world's ids than it has words.
    pub fn read_export(envelope: &Envelope<'_>) -> Result<Self, SnapshotError> {
        let (save, most) = (Self::read(envelope)?, envelope.body.len() as u64);
        let Counters { next_entity, next_serial, .. } = save.counters;
        let is_dense = save.entities.iter().zip(0..).all(|(entity, id)| entity.0 == Entity(id));
        match is_dense && u64::from(next_entity).max(next_serial) <= most {
            true => Ok(save),
            false => Err(damaged("it is not numbered as an export is")),
        }
    }

    /// The bytes of an export. The containers hold the ids of `rules`.
    pub fn write_export(rules: &Rules, counters: Counters, entities: &[Container]) -> Vec<u8> {
        let entities = (0..).map(Entity).zip(entities).collect();
        let body = Body { entities, world: &Container::default() };
        seal((EXPORT, rules), &body.legend(rules.defs()), &[], &body.words(counters.words(0)))
    }

    pub fn has(&self, entity: Entity) -> bool {
        self.place(entity).is_some()
    }

    fn place(&self, entity: Entity) -> Option<usize> {
        match self.entities.get(entity.0 as usize) {
            Some(found) if found.0 == entity => Some(entity.0 as usize),
            _ => self.entities.binary_search_by_key(&entity, |each| each.0).ok(),
        }
    }

    fn check(&self) -> Result<(), &'static str> {
        let Counters { tick, next_entity, next_serial } = self.counters;
        let was_spawned = |entity: Entity| entity == Entity::NOBODY || entity.0 < next_entity;
        let mut serials = Vec::new();
        for (_, own) in &self.entities {
            let (instances, runs) = (own.list::<Instance>(), own.list::<Run>());
            let instance_fits = |it: &Instance| {
                it.due() > tick
                    && (1..=i32::MAX as u32).contains(&it.stacks)
                    && was_spawned(it.source)
                    && !(it.frozen && self.has(it.source))
            };
            let run_fits = |it: &Run| {
                it.due() > tick
                    && it.wait != Wait::Time(NEVER)
                    && was_spawned(it.target)
                    && it.heard.as_ref().is_none_or(|heard| was_spawned(heard.sender))
            };
            if !(instances.iter().all(instance_fits) && runs.iter().all(run_fits)) {
                return Err("an effect or a running ability is in a state that none can be in");
            }
            if !own.list::<Link>().iter().all(|link| self.has(link.to)) {
                return Err("a link is to an entity that is not there");
            }
            let counts = own.list::<TagCount>().iter().map(|count| count.own);
            if counts.fold(0, u64::saturating_add) >= LARGEST_COUNT {
                return Err("an entity has too many tags");
            }
            if own.list::<Component>().iter().flat_map(|it| &it.landed).any(|&it| it >= next_serial)
            {
                return Err("a component's effect has a serial number that was never given out");
            }
            serials.extend(instances.iter().map(Instance::key).chain(runs.iter().map(Run::key)));
            serials.extend(own.list::<Grant>().iter().map(|grant| grant.serial));
        }
        serials.sort_unstable();
        let is_given = |serial: &u64| (1..next_serial).contains(serial);
        match serials.is_sorted_by(|a, b| a < b) && serials.iter().all(is_given) {
            true => Ok(()),
            false => Err("a serial number was never given out, or was given twice"),
        }
    }
}

impl Sink for Save {
    fn list<R: Stored>(&self, owner: Entity) -> Option<&[R]> {
        Some(if R::OF_WORLD {
            self.world.list()
        } else {
            self.entities[self.place(owner)?].1.list()
        })
    }

    fn add_entity(&mut self, entity: Entity) -> Option<()> {
        let rises = self.entities.last().is_none_or(|last| last.0 < entity);
        let was_spawned = entity.0 < self.counters.next_entity;
        (rises && was_spawned).then(|| self.entities.push((entity, Container::default())))
    }

    fn add<R: Stored>(&mut self, owner: Entity, record: R) -> Option<()> {
        match R::OF_WORLD {
            true => self.world.push(record),
            false => {
                let place = self.place(owner)?;
                self.entities[place].1.push(record);
            }
        }
        Some(())
    }
}
