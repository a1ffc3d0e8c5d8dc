//! The results of `bench`, as it writes them and as `compare` reads them.

mod bars;
mod plot;
mod read;
mod row;

pub use self::bars::Bars;
pub use self::plot::Plot;
pub use self::read::read;
pub use self::row::{Row, SHORTEST_SECONDS};
