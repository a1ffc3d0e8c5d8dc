//! Keeping records in files, whatever happens to those.

mod destination;
mod errors;
mod folder;
mod held;
mod journal;
mod lock;
mod output;
mod reader;
mod saver;

pub(crate) use destination::Destination;
pub(super) use errors::mark_errors;
pub(crate) use folder::{Folder, files_in};
pub use held::Held;
#[cfg(test)]
pub(crate) use journal::LARGEST_FILE_IN_TESTS;
pub(super) use output::{Draft, InputFile};
pub(super) use reader::Reader;
pub(crate) use saver::Saver;
