//! Evens out the ticks that reach a spectator in fits and starts.

/// One that lags makes up this part of its lag in each call.
const CATCH_UP_SHARE: usize = 8;

/// The most ticks in one call.
const MAX_SPEED: usize = 16;

#[derive(Debug)]
pub(super) struct Playback {
    /// How many ticks it aims to keep in hand.
    buffer: usize,
    /// For how many more calls the buffer fills.
    filling: usize,
}

impl Playback {
    pub fn new(buffer: usize) -> Self {
        Self { buffer, filling: buffer }
    }

    /// How many of the ticks in hand to run now. Having run dry, it pauses once for the whole buffer
    /// instead of at every late packet.
    pub fn due(&mut self, held: usize) -> usize {
        if held == 0 {
            self.filling = self.buffer;
            return 0;
        }
        if self.filling > 0 && held <= self.buffer {
            self.filling -= 1;
            return 0;
        }
        self.filling = 0;
        let lag = (held - 1).saturating_sub(self.buffer.saturating_mul(2));
        (1 + lag.div_ceil(CATCH_UP_SHARE)).min(MAX_SPEED)
    }
}
