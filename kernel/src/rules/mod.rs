//! A rule set: what designers wrote, checked and compiled.

pub(crate) mod defs;
mod lookup;
pub(crate) mod plan;

use alloc::sync::Arc;

use defs::Defs;
pub use lookup::Lookup;

/// A checked and compiled rule set. It never changes, and is cheap to clone.
#[derive(Clone)]
pub struct Rules(Arc<Loaded>);

struct Loaded {
    defs: Defs,
    fingerprint: u64,
}

impl Rules {
    /// Stands for what these rules do in this release. Peers compare it before they play.
    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    #[inline]
    pub(crate) fn defs(&self) -> &Defs {
        &self.0.defs
    }

    /// Compiles a query that a command or a reader gives as text, or says what is wrong with it.
    pub(crate) fn query(&self, text: &str) -> Result<crate::tag::Query, alloc::string::String> {
        self.id(text).map(crate::tag::Query::Tag).ok_or_else(|| text.into())
    }
}

impl core::fmt::Debug for Rules {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Rules({:016x})", self.fingerprint())
    }
}
