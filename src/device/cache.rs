//! Keeping the best settings of each model and driver in the user's cache folder.
//!
//! Whatever goes wrong here only means that the device is timed again.

use std::fs::File;
use std::io::{Read, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::kernels::SOURCE;
use super::list::Found;
use super::tuning::Tuning;

/// Far more than the settings take.
const MOST_BYTES: u64 = 1000;

/// Other kernels, or part of a card, may like other settings.
fn path(found: &Found) -> Option<PathBuf> {
    let key = format!(
        "{}\n{}\n{}\n{SOURCE}",
        found.device.name, found.device.driver, found.compute_units
    );
    let folder = etcetera::choose_base_strategy().ok()?.cache_dir().join("nqueens");
    Some(folder.join(format!("tuning-{:08x}.txt", crc32fast::hash(key.as_bytes()))))
}

pub(super) fn read(found: &Found) -> Option<Tuning> {
    let (file, mut text) =
        (File::open(path(found).filter(|it| it.is_file())?).ok()?, String::new());
    file.take(MOST_BYTES).read_to_string(&mut text).ok()?;
    Tuning::parse(&text).ok().filter(|it| it.is_settled)
}

/// Nodes that share a home may all write at once, so it goes by a rename.
pub(super) fn write(found: &Found, tuning: Tuning) -> Option<()> {
    let path = path(found)?;
    std::fs::create_dir_all(path.parent()?).ok()?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
    writeln!(file, "{}", tuning.words()).ok()?;
    file.persist(path).ok().map(drop)
}
