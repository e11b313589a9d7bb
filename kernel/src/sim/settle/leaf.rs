//! The whole settling of an attribute on which nothing depends: no queue, and no list to sort.

use crate::{
    id::AttributeId,
    num::{Arithmetic, Num},
    rules::defs::{AttributeDef, Defs},
    sim::read::Values,
    state::{Attribute, Door},
};

/// Writes a leaf's base and settles it. Returns its old and new current values if they differ.
///
/// Nothing else may be waiting to be settled, so its bounds have not moved.
#[inline(always)]
pub(in crate::sim) fn update_leaf(
    door: &mut Door<'_>,
    defs: &Defs,
    math: &Arithmetic,
    (attribute, def): (AttributeId, &AttributeDef),
    write: impl FnOnce(Num) -> Num,
) -> Option<[Num; 2]> {
    let own = door.container();
    let (place, &Attribute { base: old_base, current: old, .. }) = own.attribute(attribute)?;
    let values = Values { defs, math, own };
    let bounds = values.bounds(def, |_| false);
    let base = bounds.hold(write(old_base));
    let new = values.over(attribute, def, base, bounds, &());
    if new != old || base != old_base {
        door.edit(place, |it: &mut Attribute| (it.base, it.current) = (base, new));
    }
    (new != old).then_some([old, new])
}
