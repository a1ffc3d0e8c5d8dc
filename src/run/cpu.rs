//! What this machine's CPU is called.

/// Keeps a checkpoint's lines short.
const LONGEST_NAME: usize = 80;

/// The model's name where the system tells it, else the architecture. Printable ASCII.
pub(crate) fn cpu_name() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    let words: Vec<&str> =
        model.map_or(std::env::consts::ARCH, |(_, name)| name).split_whitespace().collect();
    words
        .join(" ")
        .chars()
        .filter(|letter| (' '..='~').contains(letter))
        .take(LONGEST_NAME)
        .collect()
}
