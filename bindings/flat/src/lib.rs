//! Tickwright as plain records, numbers and JSON: the one layer under every binding.
//!
//! The generator reads this crate's source, and gives each public method, record and comment to every
//! language. `bindings/README.md` says which types a signature may have.

#![forbid(unsafe_code)]
#![deny(missing_docs)]
#![allow(rustdoc::broken_intra_doc_links, reason = "the generator words them for each language")]

mod client;
mod command;
mod error;
mod event;
mod feed;
#[rustfmt::skip]
mod generated;
mod json;
mod library;
mod records;
mod replay;
mod request;
mod rules;
#[cfg(feature = "tools")]
mod scenario;
mod server;
mod showing;
#[cfg(feature = "tools")]
mod tools;
mod values;
mod view;
mod world;

pub use client::Client;
pub use command::{Argument, Command};
pub use error::{Error, Result};
pub use feed::Feed;
pub use generated::names::*;
pub use json::Json;
pub use library::*;
pub use records::*;
pub use replay::{Player, Recorder};
pub use rules::{Function, Rules, RulesBuilder};
#[cfg(feature = "tools")]
pub use scenario::record_scenario;
pub use server::{Permission, Server};
pub use showing::{Preview, Tooltip};
#[cfg(feature = "tools")]
pub use tools::{Simulation, Story, Suite};
pub use values::*;
pub use view::View;
pub use world::World;
