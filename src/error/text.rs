//! Putting users' text, and lists, into a message.

use std::path::Path;

/// One line with no control character, which could take over a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// A path as one word for a shell. A pattern stands in for each character that cannot be shown.
pub(crate) fn shell_word(path: &Path) -> String {
    let name = shown(path);
    let name = if name.starts_with('-') { format!("./{name}") } else { name };
    let quoted = |part: &str| shlex::try_quote(part).unwrap_or_default().into_owned();
    Vec::from_iter(name.split('\u{fffd}').map(quoted)).join("?")
}

pub(crate) fn name_units(units: &[u64]) -> String {
    format!("unit{} {}", if units.len() == 1 { "" } else { "s" }, name_some(units))
}

pub(super) fn name_some(items: &[impl ToString]) -> String {
    const MOST_NAMED: usize = 20;
    let named = Vec::from_iter(items.iter().take(MOST_NAMED).map(ToString::to_string)).join(", ");
    match items.len() {
        ..=MOST_NAMED => named,
        all => format!("{named} and {} more", all - MOST_NAMED),
    }
}
