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
    /// Ctrl-C ended it. A shell gives this number to any program that ends so.
    Interrupted = 130,
}

impl Status {
    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Ok }
    }

    /// The word that a command's last line begins with.
    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Failed | Self::Unusable => "FAILED",
            Self::Interrupted => "INTERRUPTED",
        }
    }
}
