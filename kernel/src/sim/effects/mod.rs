//! Effects: whether an application lands, what it then does, and how instances go.

mod admit;
mod application;
mod copy;
mod execute;
mod intercept;
mod land;
mod remove;
mod restack;

pub(super) use application::{Manner, SpareExtras};
pub(super) use copy::Copying;
pub(super) use remove::{Filter, Which};
pub(super) use restack::Ending;
