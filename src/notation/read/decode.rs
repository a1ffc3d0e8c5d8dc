//! From bytes to text.

use std::io::Read;

use super::refusal::{Result, line_of};
use crate::error::Error;

/// Enough to tell text from binary, so that an endless binary source is refused at once.
const FIRST_BYTES: u64 = 4096;

pub(super) fn decode(mut source: impl Read, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    source.by_ref().take(FIRST_BYTES).read_to_end(&mut bytes).map_err(Error::Read)?;
    to_text(&bytes)?;
    source.take(limit + 1 - bytes.len() as u64).read_to_end(&mut bytes).map_err(Error::Read)?;
    if bytes.len() as u64 > limit {
        let line = bytes.split(|&byte| byte == b'\n').count();
        refuse!(line, "the input passes the limit of {limit} bytes; split it");
    }
    to_text(&bytes)
}

fn to_text(bytes: &[u8]) -> Result<String> {
    // A byte-order mark overrules the encoding.
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // Tab, line ends, form feed, the end-of-file mark of DOS, and the escape of colours.
    match text.bytes().position(|byte| byte < b' ' && !b"\t\n\r\x0c\x1a\x1b".contains(&byte)) {
        Some(at) => refuse!(
            line_of(&text[at..], &text),
            "this is binary data, or UTF-16 with no byte-order mark; give plain text in UTF-8"
        ),
        None => Ok(text.into_owned()),
    }
}
