//! What a reload leaves for a recorder, and for running it again, in the same process.

use alloc::{sync::Arc, vec::Vec};
use core::{
    fmt,
    hash::{Hash, Hasher},
    panic::AssertUnwindSafe,
};

use crate::expr::Function;

/// The functions that the new rules call, and a snapshot from just before the reload. A recorder sees
/// only frames, and needs both to learn those functions' answers.
///
/// It is no part of a command's bytes, and any two compare as equal.
#[derive(Clone, Default)]
pub(crate) struct Handover {
    contents: Option<Arc<Contents>>,
    /// The packed `ui` of the new rules, which no replay or snapshot may hold.
    pub texts: Option<Arc<[u8]>>,
}

struct Contents {
    /// They are pure, so a command stays safe to use after a panic.
    functions: AssertUnwindSafe<Vec<Function>>,
    snapshot: Vec<u8>,
}

impl Handover {
    pub fn new(functions: Vec<Function>, snapshot: Vec<u8>) -> Self {
        let contents = Contents { functions: AssertUnwindSafe(functions), snapshot };
        Self { contents: Some(Arc::new(contents)), texts: None }
    }

    pub fn get(&self) -> Option<(&[Function], &[u8])> {
        self.contents.as_deref().map(|it| (&it.functions[..], &it.snapshot[..]))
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
