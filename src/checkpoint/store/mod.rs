//! Keeping records in files, whatever happens to those.

mod destination;
mod held;
mod journal;
mod lock;
mod output;
mod reader;
mod saver;

pub(crate) use destination::Destination;
pub use held::Held;
pub(super) use output::{Draft, Input};
pub(super) use reader::Reader;
pub(crate) use saver::Saver;
