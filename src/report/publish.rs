//! Making a [`Report`] fit to publish: without the names of machines, and with one checkpoint beside it.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::hash::Hash;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{FileDigest, Report};
use crate::checkpoint::Checkpoints;
use crate::error::{Error, FileProblem};

const PAGE: &str = "report.md";

fn number<K: Eq + Hash>(numbers: &mut HashMap<K, usize>, key: K) -> usize {
    let next = numbers.len() + 1;
    *numbers.entry(key).or_insert(next)
}

/// Whether a file is named after a host, a job or a card. A short name must stand there as a whole word.
fn is_named_after(file: &str, name: &str) -> bool {
    const SHORT: usize = 4;
    let words = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), " ");
    let (file, name) = (words(file), words(name));
    file.split(' ').any(|word| word == name) || name.len() > SHORT && file.contains(&name)
}

impl Report {
    /// Numbers the hosts in place of their names, and so the files' folders, and any file that is named
    /// after a machine or a job. It leaves out jobs and the addresses of cards, but not labels. The files
    /// themselves still name them, unless it is [published](Self::publish).
    #[must_use]
    pub fn without_hosts(mut self) -> Self {
        let (mut hosts, mut folders) = (HashMap::new(), HashMap::new());
        let mut names = BTreeSet::new();
        for run in &mut self.runs {
            let short_host =
                run.host.as_deref().and_then(|host| host.split('.').next()).map(str::to_owned);
            names.extend([short_host, run.job.take(), run.address.take()].into_iter().flatten());
            run.host = run.host.take().map(|name| format!("host {}", number(&mut hosts, name)));
        }
        for (place, FileDigest { path, .. }) in (1..).zip(&mut self.files) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if names.iter().any(|private| is_named_after(&name, private)) {
                path.set_file_name(format!("file-{place}.ckpt"));
            }
            if let (Some(folder), Some(name)) = (path.parent(), path.file_name())
                && !["", "."].map(Path::new).contains(&folder)
            {
                *path = Path::new(&format!("folder-{}", number(&mut folders, folder.to_owned())))
                    .join(name);
            }
        }
        Self { names_hosts: false, ..self }
    }

    /// Writes `report.md` to a folder, and beside it the `checkpoints` that it is of, as one file.
    /// Returns the report of that file. If it is [`without_hosts`](Self::without_hosts), so is the
    /// file, and so are the `checkpoints` from then on.
    ///
    /// # Errors
    ///
    /// As for [`check_folder`](Self::check_folder), or if a file cannot be written.
    pub fn publish(
        self,
        checkpoints: &mut Checkpoints,
        folder: impl AsRef<Path>,
    ) -> Result<Self, Error> {
        let [checkpoint, page] = paths(checkpoints, folder.as_ref())?;
        if !self.names_hosts {
            checkpoints.number_machines();
        }
        checkpoints.write(&checkpoint)?;
        let bytes = checkpoint.metadata().map_err(Error::io(&checkpoint))?.len();
        let name = checkpoint.file_name().unwrap_or_default().into();
        let file = FileDigest { path: name, ..FileDigest::of((&checkpoint, bytes))? };
        let report = Self { files: vec![file], is_packed: vec![false], ..self };
        let written = File::create_new(&page)
            .and_then(|mut file| file.write_all(report.to_string().as_bytes()));
        written.map_err(Error::io(&page)).map(|()| report)
    }

    /// Makes the folder, and tells ahead of the checks whether [`publish`](Self::publish) would be refused.
    ///
    /// # Errors
    ///
    /// If either file exists, or the folder takes no new one.
    pub fn check_folder(checkpoints: &Checkpoints, folder: impl AsRef<Path>) -> Result<(), Error> {
        checkpoints.check_output(&paths(checkpoints, folder.as_ref())?[0])
    }
}

/// Those of the checkpoint and of the page, which must be free.
fn paths(checkpoints: &Checkpoints, folder: &Path) -> Result<[PathBuf; 2], Error> {
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let paths =
        [&format!("q{}.ckpt", checkpoints.board().size()), PAGE].map(|name| folder.join(name));
    match paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(FileProblem::Exists.at(path)),
        None => Ok(paths),
    }
}
