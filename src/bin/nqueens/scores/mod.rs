//! The results of `bench`, as it writes them and as `compare` reads them.

mod plot;
mod read;
mod row;

pub use self::plot::{Plot, Series};
pub use self::read::read;
pub use self::row::Row;
