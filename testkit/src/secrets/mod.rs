//! What a client may see, worked out from the manual through the public API, and rules that hide things.

mod events;
mod hiding;
mod levels;
mod lines;
mod partial;
mod view;

pub use events::{CueOrigins, Turns, heard, told};
pub use hiding::{with_bait, with_secrets};
use levels::Level;
pub use levels::Levels;
pub use lines::{Line, Names, same};
pub use view::{Sight, Viewer};
