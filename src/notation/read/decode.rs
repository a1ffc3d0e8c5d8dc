//! From bytes to text.

use std::io::Read;

use crate::error::Error;

/// Enough to tell text from binary, so that an endless binary source is refused at once.
const FIRST_BYTES: u64 = 4096;

pub(super) fn decode(mut source: impl Read, limit: u64) -> Result<String, Error> {
    let mut bytes = Vec::new();
    source.by_ref().take(FIRST_BYTES).read_to_end(&mut bytes).map_err(Error::Read)?;
    to_text(&bytes)?;
    source.take(limit + 1 - bytes.len() as u64).read_to_end(&mut bytes).map_err(Error::Read)?;
    if bytes.len() as u64 > limit {
        refuse!(line_at(&bytes), "the input passes the limit of {limit} bytes; split it");
    }
    to_text(&bytes)
}

/// The line that the end of `bytes` is on.
pub(super) fn line_at(bytes: &[u8]) -> usize {
    1 + bytes.iter().filter(|&&byte| byte == b'\n').count()
}

fn to_text(bytes: &[u8]) -> Result<String, Error> {
    // A byte-order mark overrules this.
    let encoding = match bytes {
        [1..0x80, 0, 1..=255, 0, ..] => encoding_rs::UTF_16LE,
        [0, 1..0x80, 0, 1..=255, ..] => encoding_rs::UTF_16BE,
        _ => encoding_rs::UTF_8,
    };
    let text = encoding.decode(bytes).0;
    // Tab, line ends, form feed, the end-of-file mark of DOS, and the escape of colours.
    match text.bytes().position(|byte| byte < b' ' && !b"\t\n\r\x0c\x1a\x1b".contains(&byte)) {
        Some(at) => {
            refuse!(line_at(&text.as_bytes()[..at]), "this is binary data; give plain text")
        }
        None => Ok(text.into_owned()),
    }
}
