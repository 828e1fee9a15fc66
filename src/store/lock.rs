//! The lock on a session file. It is the operating system's, so it ends with the process.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind::*};
use std::path::Path;
use std::time::Duration;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files;

/// Another cellog may lock a file for a moment, only to look at it. So a file counts as in use only if it
/// stays locked through this many tries.
const TRIES: u32 = 5;
const PAUSE: Duration = Duration::from_millis(10);

/// Opens a file to read, write and lock: NFS gives an exclusive lock only to a writer.
pub(super) fn open_to_write(path: &Path) -> io::Result<File> {
    files::plain_or_absent(path)?;
    File::options().read(true).write(true).open(path)
}

/// Takes the exclusive lock on `file`, which [`open_to_write`] opened from `path`.
pub(super) fn lock(file: &File, path: &Path) -> Result<()> {
    take(file, path, File::try_lock)
}

/// Opens and locks a file that is to be replaced, and so may be read-only. `None` if there is none.
pub(super) fn hold(path: &Path) -> Result<Option<File>> {
    let failed = |error| Error::io("write", path, &error);
    match open_to_write(path) {
        Ok(file) => lock(&file, path).map(|()| Some(file)),
        Err(error) if error.kind() == NotFound => Ok(None),
        Err(error) if error.kind() == PermissionDenied => {
            let file = File::open(path).map_err(failed)?;
            take(&file, path, File::try_lock_shared).map(|()| Some(file))
        }
        Err(error) => Err(failed(error)),
    }
}

/// Where the file system has no locks, this succeeds. A log then notices a second writer by its bytes.
fn take(file: &File, path: &Path, try_lock: fn(&File) -> Result<(), TryLockError>) -> Result<()> {
    // A lock stays with the old file when another is renamed into its place.
    if is_taken(file, try_lock) || !files::is_at(file, path) {
        return Err(in_use(path));
    }
    Ok(())
}

fn is_taken(file: &File, try_lock: fn(&File) -> Result<(), TryLockError>) -> bool {
    for _ in 0..TRIES {
        if !matches!(try_lock(file), Err(TryLockError::WouldBlock)) {
            return false;
        }
        std::thread::sleep(PAUSE);
    }
    true
}

/// Opens and locks a file only if it is certain that no process is using it.
pub(super) fn hold_unused(path: &Path) -> Option<File> {
    let file = open_to_write(path).ok()?;
    (file.try_lock().is_ok() && files::is_at(&file, path)).then_some(file)
}

/// Whether a process is writing to the file at `path`.
pub(super) fn is_locked(path: &Path) -> bool {
    files::open_plain(path).is_ok_and(|file| is_taken(&file, File::try_lock_shared))
}

/// Fails if a process is writing to the file at `path`.
pub(crate) fn check_not_in_use(path: &Path) -> Result<()> {
    if is_locked(path) {
        return Err(in_use(path));
    }
    Ok(())
}

fn in_use(path: &Path) -> Error {
    Error::new(format!(
        "{} is in use by another cellog process, which has locked it",
        path.display()
    ))
    .with_kind(ErrorKind::InUse)
    .with_hint("quit that one first: two writers would mix their events")
}
