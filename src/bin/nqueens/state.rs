//! Where the automatic checkpoints are.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::Context;
use etcetera::BaseStrategy;

/// In the user's state folder, or in the working one for a user with no home.
pub fn folder() -> PathBuf {
    match etcetera::choose_base_strategy() {
        Ok(folders) => folders.state_dir().unwrap_or_else(|| folders.cache_dir()).join("nqueens"),
        Err(_) => PathBuf::from(".nqueens"),
    }
}

pub fn checkpoints() -> anyhow::Result<Vec<PathBuf>> {
    let entries = match folder().read_dir() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| folder().display().to_string())?,
    };
    let paths = entries.flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "ckpt"))
        .collect();
    files.sort();
    Ok(files)
}
