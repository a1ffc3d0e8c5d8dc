//! What is counted: boards, squares, placements, and sets of lines.

pub(crate) mod bits;
mod constraints;
pub(crate) mod placement;
pub(crate) mod square;

pub use constraints::{Board, MAX_SIZE};
pub use placement::{Conflict, MAX_PLACEMENT_SIZE, Placement};
pub use square::{Line, Square};
