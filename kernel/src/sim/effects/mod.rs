//! Effects: whether an application lands, what it then does, and how instances go.

mod admit;
mod application;
mod execute;
mod intercept;
mod land;
mod remove;

pub(super) use application::SpareExtras;
pub(super) use remove::{Filter, Which};
