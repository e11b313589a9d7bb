//! What the simulation needs to know of the rules, worked out once at load.

use super::defs::Defs;

#[derive(Debug, Default)]
pub(crate) struct Plan {}
#[derive(Debug, Default)]
pub(crate) struct AttributePlan {}
#[derive(Debug, Default)]
pub(crate) struct EffectPlan {}
#[derive(Debug, Default)]
pub(crate) struct ModifierPlan {}

/// Fills in every `plan` field.
pub(crate) fn derive(_defs: &mut Defs) {}
