//! The exit codes.

/// How a command ended. Of several, the greatest stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// All is well.
    Ok = 0,
    /// A check failed.
    Failed = 1,
    /// Bad usage, or input that cannot be read.
    Unusable = 2,
}

impl Status {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Ok }
    }
}
