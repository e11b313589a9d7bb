//! A server with predicting clients.

mod bounds;
mod clock;
mod handles;
mod keys;
mod link;
mod permissions;
mod reach;
mod recovery;
mod secrets;
mod sight;
mod summons;
mod tooltips;
mod views;
