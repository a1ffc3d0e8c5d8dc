//! What a damaged line may have said. That is never believed, but it is reason to count again.

use std::ops::Range;

use super::{Checksums, Record, Subject};

const CHECKSUM_DIGITS: usize = 8;
const RUN_DIGITS: usize = 12;
const CRC_POLYNOMIAL: u32 = 0xedb8_8320;

/// The subtotals of `units` that the line reads as: both as it stands, and with one byte put right.
/// If that makes it a `run` line, it is kept, since it holds no subtotal and may name a caught device.
pub(crate) fn salvage(
    line: &[u8],
    (subject, checksums): (&Subject, &Checksums),
    units: Range<u64>,
) -> Vec<Record> {
    let line = String::from_utf8_lossy(line.trim_ascii()).replace(char::REPLACEMENT_CHARACTER, "?");
    let mended = mended(&line, checksums).unwrap_or_default();
    let readings = readings(&line).into_iter().chain(readings(&mended));
    let doubts =
        readings.filter(|(unit, _)| units.contains(unit)).map(|(unit, it)| Record::Doubt(unit, it));
    doubts
        .chain(
            Record::parse(&mended, subject, checksums)
                .filter(|it| matches!(it, Record::Run { .. })),
        )
        .collect()
}

/// A line that has lost its end may hold two records. A subtotal with nothing after it may be torn.
fn readings(line: &str) -> Vec<(u64, u128)> {
    let reading = |words: &[&str]| {
        let is_kind = ["unit", "void", "doubt"].iter().any(|kind| words[0].ends_with(kind));
        Some((words[1].parse().ok()?, words[2].parse().ok()?))
            .filter(|_| is_kind || words[3].len() == RUN_DIGITS)
    };
    Vec::from_iter(line.split_whitespace()).windows(4).filter_map(reading).collect()
}

/// A CRC is linear, so the difference of two checksums, run backwards, shrinks to one byte where that was changed.
fn mended(line: &str, checksums: &Checksums) -> Option<String> {
    let (text, checksum) = line.split_at_checked(line.len().checked_sub(1 + CHECKSUM_DIGITS)?)?;
    let right = format!(" {:08x}", checksums.checksum(text));
    if right.bytes().zip(checksum.bytes()).filter(|(one, other)| one != other).count() == 1 {
        return Some(format!("{text}{right}"));
    }
    let mut difference =
        checksums.checksum(text) ^ u32::from_str_radix(checksum.get(1..)?, 16).ok()?;
    let back =
        |crc: u32, _| if crc >> 31 == 1 { (crc ^ CRC_POLYNOMIAL) << 1 | 1 } else { crc << 1 };
    let mut bytes = line.as_bytes().to_vec();
    let at = (0..text.len()).rfind(|_| {
        difference = (0..u8::BITS).fold(difference, back);
        difference <= u8::MAX.into()
    })?;
    bytes[at] ^= difference as u8;
    String::from_utf8(bytes).ok()
}
