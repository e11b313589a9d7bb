//! What one client may see of the state, and how that becomes a world of its own.
//!
//! On the server a `lens` turns an entity's records into an [`Image`](crate::state::Image). On the client,
//! `develop` turns that back into records.

mod develop;
mod lens;

pub(crate) use develop::{Developed, develop, install};
pub(crate) use lens::{Picture, picture};
