//! Saying why some input cannot be read, and where.

use crate::error::{Error, printable};

pub(super) type Result<T = (), E = Error> = std::result::Result<T, E>;

pub(super) fn unreadable(line: usize, cause: impl ToString) -> Error {
    Error::Unreadable { line, cause: cause.to_string() }
}

/// The line that `part`, a slice of `text`, starts on.
pub(super) fn line_of(part: &str, text: &str) -> usize {
    1 + text[..part.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count()
}

/// The start of some text from the input, fit to show in a message.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 24;
    let shown = printable(&String::from_iter(text.chars().take(LONGEST)));
    format!("'{shown}{}'", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}
