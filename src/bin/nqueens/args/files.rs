//! Checkpoints that are named by their folder.

use std::path::PathBuf;

use walkdir::{DirEntry, WalkDir};

use crate::terminal::{self, human};

/// Each folder stands for the `*.ckpt` files in it and below it. As in a shell, hidden ones are left out.
pub fn checkpoint_files(paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
    let is_shown = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let entry = entry.map_err(|error| anyhow::anyhow!("{error}"))?;
            if !entry.file_type().is_dir()
                && entry.path().extension().is_some_and(|it| it == "ckpt")
            {
                files.push(entry.into_path());
            }
        }
        if files.len() == before {
            terminal::warn(format_args!("the folder {} has no *.ckpt file", human::path(path)));
        }
    }
    Ok(files)
}
