//! Checkpoints that are named by their folder.

use std::path::PathBuf;

use nqueens::Checkpoints;

use crate::terminal::{self, human};

/// Each folder stands for the checkpoints in it and below it.
pub fn checkpoint_files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let found = if path.is_dir() { Checkpoints::files_in(path)? } else { vec![path.clone()] };
        if found.is_empty() {
            terminal::warn(format_args!("the folder {} has no *.ckpt file", human::path(path)));
        }
        files.extend(found);
    }
    Ok(files)
}
