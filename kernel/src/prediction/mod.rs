//! A server that runs the match, and clients that run ahead of it under prediction keys.
//!
//! Each tick the `server` hands what happened to every `seat`. Its `teller` compares what that client may
//! see (`sight`) with what it holds, and writes the difference and the events in a `codec`. The
//! `client`'s `mirror` reads them, and the client predicts its `requests` on top.

mod audience;
mod client;
mod clock;
mod codec;
mod cues;
mod limits;
mod mirror;
mod news;
mod permission;
mod requests;
mod revisions;
mod seat;
mod server;
mod sight;
mod teller;
mod wire;

pub use client::{Client, Received};
pub use limits::ServerLimits;
pub use permission::{ClientId, Request};
pub use requests::Window;
pub use server::Server;
pub use wire::{MessageError, Rejection};
