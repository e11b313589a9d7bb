//! Direct changes: bases, data, an entity's own tags, globals.

use super::{Refused, Sim, settle::Stale};
use crate::{
    id::{AttributeId, DataId, Entity, GlobalId, TagId},
    keyword::Operation,
    num::Num,
    state::{Global, Instance, RollKey, Row},
};

/// One change to one base.
#[derive(Clone, Copy, Debug)]
pub(super) struct BaseChange {
    pub row: Row,
    pub attribute: AttributeId,
    pub operation: Operation,
    pub magnitude: Num,
}

impl Sim<'_> {
    /// Changes a base, which the settling then bounds. An attribute that the entity lacks is passed over.
    pub(super) fn write_base(&mut self, change: BaseChange) {
        let own = self.state.container(change.row);
        let Some((place, &record)) = own.attribute(change.attribute) else { return };
        let entry = self.touch(change.row, place, record);
        let written = &mut self.work.settling.touched[entry].written;
        let new = change.operation.execute(*written, change.magnitude, &self.math);
        let new = self.defs.attributes[change.attribute.index()].written(new);
        if core::mem::replace(written, new) != new {
            self.mark_stale(entry, Stale::BASE);
        }
    }

    /// Makes the changes of one execution, and settles once.
    #[inline(never)]
    pub(super) fn change_bases(&mut self, changes: &[BaseChange], cause: Entity) {
        changes.iter().for_each(|&change| self.write_base(change));
        if self.work.settling.batch {
            changes.iter().for_each(|change| self.close_meta(change.row, change.attribute));
        }
        self.settle(cause);
    }

    /// Keeps what an execution wrote to a meta attribute, so that the next in this settling builds on 0.
    fn close_meta(&mut self, row: Row, attribute: AttributeId) {
        if self.defs.attributes[attribute.index()].meta
            && let Some(entry) = self.touch_attribute(row, attribute)
        {
            match &mut self.work.settling.touched[entry] {
                // One that has just come reports nothing, and must stay known as such.
                entry if entry.fresh => entry.written = Num::ZERO,
                _ => {
                    let place = self.state.attribute_place(row, attribute);
                    place.into_iter().for_each(|it| self.state.note_touch(row, it, u32::MAX));
                }
            }
        }
    }

    #[inline(never)]
    pub(super) fn set(
        &mut self,
        on: Entity,
        by: Entity,
        attribute: AttributeId,
        operation: Operation,
        magnitude: Num,
    ) -> Result<(), Refused> {
        let row = self.view().living(on)?;
        self.change_base(BaseChange { row, attribute, operation, magnitude }, by);
        Ok(())
    }

    pub(super) fn set_tag(
        &mut self,
        on: Entity,
        by: Entity,
        tag: TagId,
        up: bool,
    ) -> Result<(), Refused> {
        self.count_own_tag(self.view().living(on)?, tag, up);
        self.settle(by);
        Ok(())
    }

    pub(super) fn set_global(&mut self, global: GlobalId, value: Num) {
        if self.state.list::<Global>(Row::WORLD)[global.index()].value != value {
            self.state.edit(Row::WORLD, global.index(), |record: &mut Global| record.value = value);
            self.mark_global(global);
            self.settle(Entity::NOBODY);
        }
    }

    #[cold]
    pub(super) fn key_rolls(&mut self, key: &[u8; 32]) {
        if self.state.count::<RollKey>() > 0 {
            self.state.remove::<RollKey>(Row::WORLD, 0);
        }
        self.state.insert(Row::WORLD, RollKey(*key));
    }

    /// Rewrites data of an instance, if it is still there. The caller settles.
    pub(super) fn write_data(&mut self, row: Row, serial: u64, name: DataId, value: Num) {
        let Some(place) = self.state.place::<Instance>(row, serial) else { return };
        let instance = &self.state.instances(row)[place];
        if instance.data().and_then(|data| data.get(name)) != Some(value) {
            let def = &self.defs.effects[instance.effect.index()];
            self.state.edit(row, place, |it: &mut Instance| it.extra_mut().data.set(name, value));
            self.mark_instance(def, row, serial);
        }
    }
}
