//! What a session says after each tick.

/// What came of a call of [`Session::advance`](crate::Session::advance).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Progress {
    /// The machines are finding one another: at the start, or because one leaves or joins.
    Gathering,
    /// This machine is joining, and its world and game have just been replaced with the match's. No
    /// notice tells of the ticks that it missed, so draw all anew, and let a router
    /// [catch up](tickwright::Router::catch_up). Notices' ids start afresh.
    Restored,
    /// No new tick ran: inputs are missing, or this machine is ahead of the others.
    Waiting,
    /// The match moved on.
    Advanced,
    /// The game [is over](crate::Game::is_over), and every machine has confirmed its last tick.
    Over,
}
