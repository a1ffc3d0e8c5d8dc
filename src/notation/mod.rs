//! Reading and writing placements and boards, and drawing them.

mod picture;
mod read;
mod write;

pub use picture::Picture;
pub use read::{Input, Reading};
pub use write::Notation;
