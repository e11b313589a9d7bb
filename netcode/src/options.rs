//! What a session keeps of the choices that its builder was given.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Options {
    pub tick_rate: usize,
    pub prediction: usize,
    pub delay: usize,
    pub sparse_saving: bool,
    pub sync_test: bool,
    pub playback_buffer: usize,
}

impl Options {
    /// In lockstep, an input must be sent before its tick can run.
    pub fn input_delay(&self) -> usize {
        self.delay.max(usize::from(self.prediction == 0))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Role {
    Player { me: usize },
    Spectator { host: usize },
}

impl Role {
    pub fn me(self) -> Option<usize> {
        match self {
            Self::Player { me } => Some(me),
            Self::Spectator { .. } => None,
        }
    }
}
