//! Rules that have only names, under which a snapshot can be looked at without its own.

use alloc::{sync::Arc, vec::Vec};

use super::{Loaded, Rules, compile::Compiled, defs::Defs, plan};

impl Rules {
    /// `defs` has a definition for each name. Nothing can be run under the result.
    pub(crate) fn outline(mut defs: Defs, fingerprint: u64, behaviour: u32) -> Self {
        plan::derive(&mut defs);
        let compiled = Compiled { defs, ..Compiled::default() };
        let hash = fingerprint.wrapping_sub(behaviour.into());
        let (behaviour, sources, definitions) = (Some(behaviour), Vec::new(), Vec::new());
        Self(Arc::new(Loaded { compiled, written: hash, hash, behaviour, sources, definitions }))
    }
}
