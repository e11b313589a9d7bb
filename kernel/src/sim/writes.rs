//! Direct changes: bases, data, an entity's own tags, globals.

use super::{Refused, Sim};
use crate::{
    id::{AttributeId, DataId, Entity, GlobalId, TagId},
    keyword::Operation,
    num::Num,
    state::{Global, Instance, Row},
};

impl Sim<'_> {
    /// Changes a base, which the settling then bounds. An attribute that the entity lacks is passed over.
    #[inline]
    pub(super) fn write_base(
        &mut self,
        row: Row,
        attribute: AttributeId,
        operation: Operation,
        magnitude: Num,
    ) {
        let Some(place) = self.state.attribute_place(row, attribute) else { return };
        let entry = self.touch(row, place);
        let written = &mut self.work.settling.touched[entry].written;
        let new = operation.execute(*written, magnitude, &self.math).on_grid();
        if core::mem::replace(written, new) != new {
            self.mark(self.defs.attributes[attribute.index()].plan.first, row);
        }
    }

    /// Keeps what an execution wrote to a meta attribute, so that the next in this settling builds on 0.
    pub(super) fn close_meta(&mut self, row: Row, attribute: AttributeId) {
        let is_meta = self.defs.attributes[attribute.index()].meta;
        if let Some(place) = self.state.attribute_place(row, attribute).filter(|_| is_meta) {
            let entry = self.touch(row, place);
            match &mut self.work.settling.touched[entry] {
                // One that has just come reports nothing, and must stay known as such.
                entry if entry.fresh => entry.written = Num::ZERO,
                _ => self.state.door(row).note_touch(place, u32::MAX),
            }
        }
    }

    #[inline]
    pub(super) fn set(
        &mut self,
        on: Entity,
        by: Entity,
        attribute: AttributeId,
        operation: Operation,
        value: Num,
    ) -> Result<(), Refused> {
        self.write_base(self.view().living(on)?, attribute, operation, value);
        self.settle(by);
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
            self.stir(Row::WORLD);
            self.settle(Entity::NOBODY);
        }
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
