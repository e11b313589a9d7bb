//! Reads the description from source.

mod commands;
mod events;
mod flat;
mod source;
mod words;

use crate::{Result, api::Api};

pub fn api() -> Result<Api> {
    let mut api = Api::default();
    words::read(&mut api)?;
    commands::read(&mut api)?;
    events::read(&mut api)?;
    flat::read(&mut api)?;
    Ok(api)
}
