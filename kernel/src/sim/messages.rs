//! Finds who hears a message, and queues a job for each.

use alloc::{boxed::Box, sync::Arc, vec::Vec};

use super::{
    Refused, Sim,
    jobs::{Job, Payload},
};
use crate::{
    event::{Event, Message},
    id::{Entity, TagId},
    keyword::Reason,
    rules::defs::{Channel, Traits, Trigger},
    state::{Data, Delivery, Row, Run, Topic},
    tag::lineage,
};

impl Sim<'_> {
    /// Sends to `recipient`, or without one, to every entity. Only the channel's fields travel.
    pub(super) fn send(
        &mut self,
        channel: TagId,
        recipient: Option<Entity>,
        sender: Entity,
        given: &Data,
        targets: Vec<Entity>,
    ) -> Result<(), Refused> {
        let defs = self.defs;
        let row = recipient.map(|entity| self.view().living(entity)).transpose()?;
        let (mut data, mut may_be_heard) = (Data::default(), row.is_none());
        for tag in lineage(channel, &defs.parents) {
            for &name in &defs.fields[tag.index()] {
                data.set(name, given.get(name).ok_or(Reason::MissingData.because_of(name))?);
            }
            may_be_heard |= row.is_some_and(|row| self.view().may_hear(row, tag));
        }
        self.events.push(Event::Message(Box::new(Message {
            channel,
            sender: sender.somebody(),
            recipient,
            fields: data.as_slice().to_vec(),
            targets: targets.clone(),
        })));
        if !may_be_heard {
            return Ok(());
        }
        let heard = Arc::new(Delivery::message(sender, channel, data, targets));
        match row {
            Some(row) => self.deliver(row, channel, &heard),
            None => self
                .audience(channel)
                .into_iter()
                .for_each(|row| self.deliver(row, channel, &heard)),
        }
        Ok(())
    }

    /// The entities on which something may hear this channel, by id.
    fn audience(&self, channel: TagId) -> Vec<Row> {
        let entries = lineage(channel, &self.defs.parents)
            .flat_map(|tag| self.state.about(Topic::Channel(tag)));
        let mut rows: Vec<_> = entries.filter_map(|(entity, _)| self.state.row(entity)).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }

    /// Walks from the channel up to its root: at each, effects, then waiting abilities, then triggers.
    fn deliver(&mut self, row: Row, channel: TagId, heard: &Arc<Delivery>) {
        let defs = self.defs;
        for tag in lineage(channel, &defs.parents) {
            if !self.view().may_hear(row, tag) {
                continue;
            }
            let hears = |it: Channel| it.tag == tag && (it.partial || tag == channel);
            for place in 0..self.state.instances(row).len() {
                let instance = &self.state.instances(row)[place];
                if !(instance.traits.has(Traits::LISTENS) && instance.on) {
                    continue;
                }
                let (effect, serial) = (instance.effect, instance.serial);
                let listeners = defs.effects[effect.index()].listeners.iter();
                for hook in listeners.filter(|it| hears(it.channel)).filter_map(|it| it.actions) {
                    self.enqueue_with(
                        Job::Listener { hook, row, serial },
                        Payload::message(heard),
                        effect,
                    );
                }
            }
            for place in 0..self.state.list::<Run>(row).len() {
                let run = &self.state.list::<Run>(row)[place];
                if run.awaited(defs).is_some_and(hears) {
                    let job = Job::Answer { row, serial: run.serial, step: run.step };
                    self.enqueue_with(job, Payload::message(heard), run.ability);
                }
            }
            for ability in self.view().triggered_by(row, tag) {
                if matches!(defs.abilities[ability.index()].trigger, Some(Trigger::Message(it)) if hears(it))
                {
                    self.enqueue_with(
                        Job::Trigger { row, ability },
                        Payload::message(heard),
                        ability,
                    );
                }
            }
        }
    }
}
