//! Figures as people read them.

use std::path::Path;

use nqueens::{Conflict, Square};

/// Three significant digits, in the largest fitting unit.
pub fn seconds(seconds: f64) -> String {
    const UNITS: [(f64, &str); 6] = [
        (31_557_600.0, "years"),
        (86_400.0, "days"),
        (3600.0, "h"),
        (60.0, "min"),
        (1.0, "s"),
        (0.001, "ms"),
    ];
    let fits =
        |&&(length, _): &&(f64, &str)| seconds >= length * if length > 1.0 { 2.0 } else { 1.0 };
    let (length, unit) = UNITS.iter().find(fits).unwrap_or(&UNITS[5]);
    format!("{} {unit}", three_digits(seconds / length))
}

pub fn bytes(bytes: u64) -> String {
    let (size, unit) = if bytes >= 1_000_000_000 { (1e9, "GB") } else { (1e6, "MB") };
    format!("{} {unit}", three_digits(bytes as f64 / size))
}

/// A score, to four digits or to the point.
pub fn score(score: f64) -> String {
    let decimals = if score > 0.0 { (3.0 - score.log10().floor()).max(0.0) } else { 0.0 };
    format!("{score:.*}", decimals as usize)
}

pub fn three_digits(value: f64) -> String {
    match value {
        ..9.995 => format!("{value:.2}"),
        ..99.95 => format!("{value:.1}"),
        ..1e6 => format!("{value:.0}"),
        _ => format!("{value:.2e}"),
    }
}

/// "1 unit", "2 units".
pub fn plural(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "8 × H100 and A100".
pub fn tally(names: &[String]) -> String {
    let run = |same: &[String]| match same.len() {
        1 => same[0].clone(),
        count => format!("{count} × {}", same[0]),
    };
    Vec::from_iter(names.chunk_by(PartialEq::eq).map(run)).join(" and ")
}

/// A number that may be too large for a float, from its logarithm, to four digits.
pub fn power_of_ten(log10: f64) -> String {
    // Rounding may carry into the exponent, so the float's own formatting does that part.
    let text = format!("{:.3e}", 10f64.powf(log10 - log10.floor()));
    let (digits, carry) = text.split_once('e').unwrap_or((&text, "0"));
    format!("{digits}e{}", log10.floor() + carry.parse().unwrap_or(0.0))
}

pub fn conflict(conflict: Conflict, name: impl Fn(Square) -> String) -> String {
    format!(
        "the queens at {} and {} attack each other along a {}",
        name(conflict.first),
        name(conflict.second),
        conflict.line
    )
}

/// A line for each row, with the columns aligned.
pub fn table<Row: AsRef<[String]>>(rows: &[Row]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row.as_ref()[column].chars().count()).max();
    let widths: Vec<usize> =
        (0..rows.first().map_or(0, |row| row.as_ref().len())).filter_map(width).collect();
    let line = |row: &Row| {
        let cells =
            row.as_ref().iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// Lines with no control character in them, which could take over a terminal.
pub fn harmless(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

/// The same, within one line.
pub fn line(text: &str) -> String {
    harmless(text).replace('\n', "\u{fffd}")
}

pub fn path(path: &Path) -> String {
    line(&path.to_string_lossy())
}
