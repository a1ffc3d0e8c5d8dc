//! Where the automatic checkpoints are.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::Context;
use etcetera::BaseStrategy;
use nqueens::Error;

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

/// Trouble with an automatic file is an error only at the start of a run with a time limit.
pub fn explain(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Error::Checkpoint { path, .. }) if path.starts_with(folder()) => error.context(
            "a run with a time limit would save nothing, so name a file with --checkpoint",
        ),
        _ => error,
    }
}
