//! A server that runs the match, and clients that run ahead of it under prediction keys.

mod client;
mod limits;
mod permission;
mod requests;
mod server;
mod wire;

pub use client::{Client, Received};
pub use limits::ServerLimits;
pub use permission::{ClientId, Request};
pub use requests::Window;
pub use server::Server;
pub use wire::{MessageError, Rejection};
