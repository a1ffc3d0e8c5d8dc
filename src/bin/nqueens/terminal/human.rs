//! Figures as people read them.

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

fn three_digits(value: f64) -> String {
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
