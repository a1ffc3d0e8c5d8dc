//! From bytes to text.

use std::io::Read;

use super::unreadable;
use crate::Error;

/// Enough to tell text from binary, so that an endless binary source is refused at once.
const FIRST_BYTES: u64 = 4096;

pub(super) fn decode(mut source: impl Read, limit: u64) -> Result<String, Error> {
    let mut bytes = Vec::new();
    source.by_ref().take(FIRST_BYTES).read_to_end(&mut bytes).map_err(Error::Read)?;
    to_text(bytes.clone())?;
    source.take(limit + 1 - bytes.len() as u64).read_to_end(&mut bytes).map_err(Error::Read)?;
    if bytes.len() as u64 > limit {
        return Err(unreadable(
            line_at(&bytes),
            format_args!("the input passes the limit of {limit} bytes; split it"),
        ));
    }
    to_text(bytes)
}

/// The line that the end of `bytes` is on.
fn line_at(bytes: &[u8]) -> usize {
    1 + bytes.iter().filter(|&&byte| byte == b'\n').count()
}

fn to_text(bytes: Vec<u8>) -> Result<String, Error> {
    let utf16 = |unit: fn([u8; 2]) -> u16| -> String {
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        char::decode_utf16(units)
            .map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..=255, ..] => utf16(u16::from_be_bytes),
        // An older Windows encoding can only matter in a title.
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect()),
    };
    // Tab, line ends, form feed, and the end-of-file mark of DOS.
    match text.bytes().position(|byte| byte < b' ' && !b"\t\n\r\x0c\x1a".contains(&byte)) {
        Some(at) => {
            Err(unreadable(line_at(&text.as_bytes()[..at]), "this is binary data; give plain text"))
        }
        None => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_input_is_refused() {
        let error = |byte| decode(std::io::repeat(byte), 10_000).unwrap_err().to_string();
        assert_eq!(error(b'\n'), "line 10002: the input passes the limit of 10000 bytes; split it");
        assert_eq!(error(0), "line 1: this is binary data; give plain text");
    }
}
