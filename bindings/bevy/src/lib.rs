//! [Tickwright](tickwright)'s gameplay rules in Bevy.
//!
//! 1. Add [`TickwrightPlugin`]; or, with the feature `ggrs`, `TickwrightGgrsPlugin`.
//! 2. Insert [`Gameplay`] with a world of your own, or [`GameplayRules`] with an asset from the
//!    [`RuleLoader`], which the world then follows through every edit.
//! 3. Run commands on it in [`TickwrightSystems::Commands`]. The plugin steps it at the rules' `tick_rate`.
//! 4. Each of its entities has a Bevy entity with a [`GameplayEntity`]; [`SpawnGameplay`] makes both.
//! 5. Read its events as the messages [`Predicted`], [`Confirmed`] and [`Cancelled`].

#![forbid(unsafe_code)]

mod asset;
mod error;
mod events;
mod files;
mod gameplay;
#[cfg(feature = "ggrs")]
mod ggrs;
mod link;
mod plugin;
mod reload;

pub use asset::{RuleLoader, RuleSet};
pub use error::GameplayError;
pub use events::{Cancelled, Confirmed, ConfirmedFrame, GameplayEvent, Predicted};
pub use gameplay::Gameplay;
#[cfg(feature = "ggrs")]
pub use ggrs::TickwrightGgrsPlugin;
pub use link::{GameplayEntities, GameplayEntity, Linger, SpawnGameplay};
pub use plugin::{TickwrightPlugin, TickwrightSystems};
pub use reload::{GameplayRules, RulesChanged};
pub use tickwright;
