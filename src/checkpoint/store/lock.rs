//! Opening a file for one writer at a time, while anyone may read it.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use same_file::Handle;

use crate::checkpoint::Notice;
use crate::error::{Error, FileProblem};

/// How long to wait for a lock. A killed process keeps its own until its memory is freed.
pub(super) const PATIENCE: Duration = Duration::from_secs(4);
const LOCK_INTERVAL: Duration = Duration::from_millis(20);

/// Takes the file for this process until it is closed. It is created if need be.
#[cfg(not(windows))]
pub(super) fn open(
    path: &Path,
    patience: Duration,
    tell: &mut dyn FnMut(Notice),
) -> Result<File, Error> {
    let file = OpenOptions::new()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
        .map_err(Error::io(path))?;
    let is_locked = !is_on_smb(&file)
        && wait(path, patience, || match file.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => None,
            locked => Some(locked.is_ok()),
        })?;
    if !is_locked {
        tell(Notice::NoLocks { path: path.to_owned() });
    }
    // Its last holder may have removed or replaced it since we opened it.
    if is_at(&file, path) { Ok(file) } else { Err(FileProblem::InUse.at(path)) }
}

/// A lock would keep readers out on Windows, so the file is shared with all but writers.
#[cfg(windows)]
pub(super) fn open(
    path: &Path,
    patience: Duration,
    _: &mut dyn FnMut(Notice),
) -> Result<File, Error> {
    use std::os::windows::fs::OpenOptionsExt;

    const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
    const SHARING_VIOLATION: i32 = 32;
    let mut options = OpenOptions::new();
    // A handle that only appends could not truncate.
    options.read(true).write(true).create(true).truncate(false).share_mode(SHARE_READ_AND_DELETE);
    let attempt = || match options.open(path) {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => None,
        opened => Some(opened),
    };
    wait(path, patience, attempt)?.map_err(Error::io(path))
}

/// `attempt` gives `None` while another process has the file.
fn wait<T>(path: &Path, patience: Duration, attempt: impl Fn() -> Option<T>) -> Result<T, Error> {
    let start = Instant::now();
    loop {
        match attempt() {
            Some(outcome) => return Ok(outcome),
            None if start.elapsed() >= patience => return Err(FileProblem::InUse.at(path)),
            None => std::thread::sleep(LOCK_INTERVAL),
        }
    }
}

/// Linux makes a lock on SMB keep readers out too.
#[cfg(target_os = "linux")]
fn is_on_smb(file: &File) -> bool {
    const CIFS_AND_SMB2: [u32; 2] = [0xff53_4d42, 0xfe53_4d42];
    rustix::fs::fstatfs(file).is_ok_and(|system| CIFS_AND_SMB2.contains(&(system.f_type as u32)))
}

#[cfg(not(any(windows, target_os = "linux")))]
fn is_on_smb(_: &File) -> bool {
    false
}

/// Opening the path also makes a network file system fetch the file's true length.
pub(super) fn is_at(file: &File, path: &Path) -> bool {
    let is_same =
        || io::Result::Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?);
    path.is_file() && is_same().unwrap_or(false)
}

/// Whether some process has the file's lock. Where there are no locks, that cannot be told.
pub(super) fn is_held(path: &Path) -> bool {
    let is_refused =
        |file: File| matches!(file.try_lock_shared(), Err(std::fs::TryLockError::WouldBlock));
    !cfg!(windows) && path.is_file() && File::open(path).is_ok_and(is_refused)
}
