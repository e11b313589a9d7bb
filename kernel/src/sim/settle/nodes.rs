//! Evaluates one node from its inputs.

use super::{
    lists::{Stale, Switched, Touched},
    pending::Node,
};
use crate::{
    expr::Expr,
    id::AttributeId,
    num::{Arithmetic, Num, wide},
    rules::defs::{AttributeDef, Defs, FollowMax, Modifier, Role},
    sim::{Sim, View, read::Values},
    state::{Attribute, Instance, Magnitude, Row, Writer},
};

/// Stores and returns the new current value of an attribute that nothing follows, with this base.
/// Its bounds have not moved, or it would have been evaluated as their successor.
#[inline(always)]
pub(in crate::sim) fn update_unfollowed(
    (writer, defs, math): (&mut Writer<'_>, &Defs, &Arithmetic),
    (place, old): (usize, Attribute),
    def: &AttributeDef,
    written: Num,
) -> Num {
    let values = Values { defs, math, own: writer.own() };
    let bounds = values.bounds(def, |_| false);
    let base = bounds.hold(written);
    let current = values.over(old.id, def, base, bounds);
    if values.own.summary.modifies & def.plan.bit != 0
        && current == base
        && values.is_unmodified(old.id)
    {
        writer.note_unmodified(def.plan.bit);
    }
    if current != old.current || base != old.base {
        writer.edit(place, |it: &mut Attribute| (it.base, it.current) = (base, current));
    }
    current
}

impl View<'_> {
    /// Whether an instance's `while` holds.
    pub fn should_be_on(self, row: Row, instance: &Instance) -> bool {
        self.effect(instance)
            .condition
            .as_ref()
            .is_none_or(|it| self.condition_holds(it, row, instance))
    }

    /// Whether one of an instance's live conditions holds.
    #[inline(never)]
    pub fn holds(self, condition: &Expr, row: Row, instance: &Instance) -> bool {
        self.live_value(condition, row, instance).is_true()
    }

    /// What a live modifier's magnitude should be, if it counts.
    #[inline(always)]
    pub fn magnitude(self, row: Row, instance: &Instance, modifier: &Modifier) -> Option<Num> {
        if !instance.on || self.state.container(row).attribute(modifier.attribute).is_none() {
            return None;
        }
        match &modifier.when {
            Some(when) if !self.holds(when, row, instance) => None,
            _ => Some(self.live_value(&modifier.value, row, instance)),
        }
    }
}

impl Sim<'_> {
    /// Returns whether what depends on the node must follow.
    #[inline(always)]
    pub(super) fn update_as(&mut self, role: Role, node: Node) -> bool {
        let Node { row, serial, .. } = node;
        match role {
            Role::Current(attribute) => self.update_attribute(row, attribute, true, |_| false),
            Role::Base(attribute) => self.update_attribute(row, attribute, false, |_| false),
            Role::Modifier(effect, place) => {
                let modifier = &self.defs.effects[effect.index()].modifiers[place as usize];
                self.keep_magnitude(node, modifier, true)
            }
            Role::While(_) => self.switch(node, |view, instance| view.should_be_on(row, instance)),
            Role::Until(_) => {
                self.work.settling.untils.push((row, serial));
                false
            }
            Role::Upto(..)
            | Role::Tag(_)
            | Role::Stacks(_)
            | Role::Global(_)
            | Role::Link(_)
            | Role::Size(_) => true,
        }
    }

    /// Switches off a modifier or an effect, as a cycle starts.
    pub(super) fn switch_off(&mut self, node: Node) {
        match self.defs.plan.vertices[node.vertex as usize].role {
            Role::Modifier(effect, place) => {
                let modifier = &self.defs.effects[effect.index()].modifiers[place as usize];
                self.keep_magnitude(node, modifier, false)
            }
            Role::While(_) => self.switch(node, |_, _| false),
            _ => false,
        };
    }

    /// Works out a modifier's magnitude, or switches it off. Returns whether that changed it.
    #[inline(always)]
    fn keep_magnitude(&mut self, node: Node, modifier: &Modifier, on: bool) -> bool {
        let (Node { row, serial, .. }, own) = (node, self.state.container(node.row));
        let kept = modifier.slot.and_then(|slot| own.magnitude(serial, slot));
        let Some((place, old)) = kept.map(|it| (it.0, it.1.value())) else { return false };
        let Some((_, instance)) = own.find_near::<Instance>(serial, 0) else { return false };
        let new = if on { self.view().magnitude(row, instance, modifier) } else { None };
        if new != old {
            self.state.writer(row).edit(place, |settled: &mut Magnitude| settled.set(new));
        }
        new != old
    }

    #[inline(never)]
    fn switch(&mut self, node: Node, wanted: impl FnOnce(View<'_>, &Instance) -> bool) -> bool {
        let Node { row, serial, .. } = node;
        let Some(place) = self.state.place::<Instance>(row, serial) else { return false };
        let instance = &self.state.instances(row)[place];
        let on = wanted(self.view(), instance);
        let changed = on != instance.on;
        if changed {
            let def = &self.defs.effects[instance.effect.index()];
            self.state.edit(row, place, |instance: &mut Instance| instance.on = on);
            self.count_granted_tags(row, def, on);
            self.work.settling.switched.push(Switched { row, serial, was_there: true });
            self.recheck_runs_reading(row);
            if !def.abilities.is_empty() {
                self.recheck_own_runs(row);
            }
        }
        changed
    }

    /// Bounds the base, and if `whole`, computes the current value too. Returns whether the last of
    /// those changed. A bound that `off` picks does not apply.
    #[inline(always)]
    pub(super) fn update_attribute(
        &mut self,
        row: Row,
        attribute: AttributeId,
        whole: bool,
        off: impl Fn(AttributeId) -> bool,
    ) -> bool {
        let def = &self.defs.attributes[attribute.index()];
        let found = self.state.container(row).attribute(attribute);
        let Some((place, &old)) = found.filter(|_| !def.meta) else { return false };
        let entry = self.touch(row, place, old);
        let Touched { written, fresh, .. } = self.work.settling.touched[entry];
        let values = self.view().values(row);
        let bounds = values.bounds(def, &off);
        let followed = match def.follow_max {
            Some(follow) if !fresh => values
                .bound(def.max, off)
                .map_or(written, |max| self.follow(row, def, follow, written, max)),
            _ => written,
        };
        let base = bounds.hold(followed);
        let current = match whole {
            true => self.with_offset(row, attribute, values.over(attribute, def, base, bounds)),
            false => old.current,
        };
        if (base, current) != (old.base, old.current) {
            self.state
                .writer(row)
                .edit(place, |it: &mut Attribute| (it.base, it.current) = (base, current));
        }
        let touched = &mut self.work.settling.touched[entry];
        if whole {
            (touched.new, touched.stale) = (current, Stale::NOTHING);
            current != old.current
        } else {
            touched.stale = touched.stale.without_base();
            base.on_grid() != old.base.on_grid()
        }
    }

    /// A base after following its `max` from where that was before the settling to `new`.
    #[inline(never)]
    fn follow(&self, row: Row, def: &AttributeDef, follow: FollowMax, base: Num, new: Num) -> Num {
        let max = def.max.and_then(|max| self.state.attribute(row, max.attribute()?));
        let touched = max.and_then(|max| {
            self.work.settling.touched.get(max.touch as usize).filter(|entry| entry.is(row, max.id))
        });
        let old = touched.filter(|entry| !entry.fresh).map_or(new, |entry| entry.old);
        let followed = match follow {
            FollowMax::Ratio if old == new || old == Num::ZERO => return base,
            // What is too small to be read must not grow into something.
            FollowMax::Ratio if !base.is_true() => 0,
            FollowMax::Ratio => wide(base) * wide(new) / wide(old),
            FollowMax::Gain if new > old => wide(base) + wide(new) - wide(old),
            FollowMax::Gain => return base,
        };
        def.written(self.math.narrow(followed))
    }
}
