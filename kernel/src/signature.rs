//! What a piece of the rules says, in a form by which it can be found again after a patch.

use alloc::boxed::Box;

use serde::{Deserialize, Serialize};

use crate::id::TABLES;

/// Stands for an expression, a step of a script, or the place of one in its definition.
///
/// The names that it mentions are kept apart from the rest, so that it can follow their renames.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Signature {
    /// A hash of all but the names.
    pub form: u64,
    /// For each name, in order, its table and its stamp.
    pub names: Box<[(u8, u64)]>,
}

impl Signature {
    /// Stands for the table of curves, which have no ids.
    pub const CURVES: u8 = u8::MAX;
}

const _: () = assert!(TABLES < Signature::CURVES as usize);
