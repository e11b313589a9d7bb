//! Machines that follow the confirmed ticks of one player's machine, their host.
//!
//! A spectator follows for the whole match. A player who joins follows until it has caught up, and its
//! host then lets it in. Neither is in any GGRS session meanwhile, so neither can hold up the players.

mod audience;
mod follower;
mod playback;

pub(crate) use audience::Audience;
pub(crate) use follower::Follower;
