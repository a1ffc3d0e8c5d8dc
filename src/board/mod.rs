//! What is counted: boards, squares, placements, and sets of lines; and what is published about them.

pub(crate) mod bits;
mod constraints;
pub(crate) mod placement;
pub(crate) mod published;
pub(crate) mod square;
mod verdict;

pub use constraints::{Board, MAX_SIZE};
pub use placement::{Conflict, MAX_PLACEMENT_SIZE, Placement};
pub use published::{Confirmation, Published};
pub use square::{Line, Square};
pub use verdict::Verdict;
