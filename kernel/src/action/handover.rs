//! What a reload leaves for a recorder, and for running it again, in the same process.

use alloc::{sync::Arc, vec::Vec};
use core::{
    fmt,
    hash::{Hash, Hasher},
    panic::AssertUnwindSafe,
};

use crate::expr::Function;

/// The functions that the new rules call, and a snapshot from just before the reload. A recorder sees
/// only frames, and needs both to learn those functions' answers. With them are the new rules' texts,
/// which no replay or snapshot may hold.
///
/// It is no part of a command's bytes, and any two compare as equal.
#[derive(Clone, Default)]
pub(crate) struct Handover(Option<Arc<Contents>>);

struct Contents {
    /// They are pure, so a command stays safe to use after a panic.
    functions: AssertUnwindSafe<Vec<Function>>,
    /// Only if there are functions.
    snapshot: Option<Vec<u8>>,
    texts: Vec<u8>,
}

impl Handover {
    pub fn new(functions: Vec<Function>, snapshot: Option<Vec<u8>>, texts: Vec<u8>) -> Self {
        Self(Some(Arc::new(Contents { functions: AssertUnwindSafe(functions), snapshot, texts })))
    }

    pub fn get(&self) -> Option<(&[Function], &[u8])> {
        self.0.as_deref().and_then(|it| Some((&it.functions[..], it.snapshot.as_deref()?)))
    }

    pub fn texts(&self) -> Option<&[u8]> {
        self.0.as_deref().map(|it| &it.texts[..])
    }
}

impl PartialEq for Handover {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Handover {}

impl Hash for Handover {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Handover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
