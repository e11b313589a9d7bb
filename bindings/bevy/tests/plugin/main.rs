//! The plugin in headless apps. It is one program, since each has to link Bevy.

mod assets;
mod game;
mod golden;
mod links;
#[cfg(feature = "ggrs")]
mod peers;
#[cfg(feature = "ggrs")]
mod rollback;
mod schedules;
