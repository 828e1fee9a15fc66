//! Writing a file so that a crash leaves the old one or the new one, never a mix.
//!
//! `docs/internals/format.md` lists what this allows for on NFS, SMB, FAT and Windows.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::base::files;
use crate::base::readers::Readers;

/// A draft's name is this and random letters. It is locked for as long as its writer lives.
const DRAFT_PREFIX: &str = ".cellog-draft-";
const DRAFT_LETTERS: usize = 8;

/// A file being written beside its destination. Dropping it leaves the destination as it was.
pub(crate) struct Draft {
    file: File,
    path: TempPath,
    destination: PathBuf,
}

impl Draft {
    /// If `destination` is a symbolic link, the draft is for the file that the link points to, even if
    /// that does not exist yet. The link itself stays.
    pub(crate) fn new(destination: &Path) -> io::Result<Self> {
        Draft::for_readers(destination, Readers::Anyone)
    }

    /// As [`Draft::new`], for a file that only `readers` may read. If it replaces a file with fewer
    /// readers, it gets no more than that one had.
    pub(crate) fn for_readers(destination: &Path, readers: Readers) -> io::Result<Self> {
        let destination = files::follow_links(destination)?;
        let old = files::plain_or_absent(&destination)?;
        let readers = readers.and(old.as_ref().map_or(Readers::Anyone, Readers::of));
        let folder = folder_of(&destination);
        remove_abandoned_drafts(folder);
        let (file, path) = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .rand_bytes(DRAFT_LETTERS)
            .make_in(folder, |path| create_locked(path, readers))?
            .into_parts();
        // FAT and some shares have no modes to keep, and refuse these.
        if let Some(old) = old {
            allow_unsupported(readers.pass_on(&old, &file))?;
        }
        allow_unsupported(readers.confine(&file))?;
        Ok(Self {
            file,
            path,
            destination,
        })
    }

    pub(crate) fn file(&mut self) -> &mut File {
        &mut self.file
    }

    /// Puts the draft in place of whatever is at the destination.
    pub(crate) fn replace(self) -> io::Result<()> {
        let (file, destination) = self.rename_over(&mut None::<File>)?;
        drop(file);
        sync_folder(folder_of(&destination))
    }

    /// Puts the draft in place of the file that `old` holds open, and returns it, still locked.
    ///
    /// `old` is closed first only where an open file cannot be replaced.
    pub(crate) fn replace_open<T>(self, old: &mut Option<T>) -> io::Result<File> {
        let (file, destination) = self.rename_over(old)?;
        sync_folder(folder_of(&destination))?;
        Ok(file)
    }

    /// Puts the draft in place and returns it, still locked, or fails with `AlreadyExists`.
    pub(crate) fn create(self) -> io::Result<File> {
        self.file.sync_all()?;
        if let Err(failure) = self.path.persist_noclobber(&self.destination) {
            // Some file systems have neither links nor a rename that will not replace.
            allow_unsupported(Err(failure.error))?;
            if self.destination.try_exists()? {
                return Err(ErrorKind::AlreadyExists.into());
            }
            failure.path.persist(&self.destination)?;
        }
        sync_folder(folder_of(&self.destination))?;
        Ok(self.file)
    }

    fn rename_over<T>(mut self, old: &mut Option<T>) -> io::Result<(File, PathBuf)> {
        self.file.sync_all()?;
        let rename = || fs::rename(&self.path, &self.destination);
        rename_or_close(rename, || {
            *old = None;
            allow_replacing(&self.destination);
        })?;
        self.path.disable_cleanup(true);
        Ok((self.file, self.destination))
    }
}

/// `tempfile` would make the file private. Opened here, it gets the usual permissions of a new file,
/// as far as `readers` allow.
fn create_locked(path: &Path, readers: Readers) -> io::Result<File> {
    let mut options = File::options();
    readers.create_with(&mut options);
    let file = options.read(true).write(true).create_new(true).open(path)?;
    // Until it is locked, another process may take it for abandoned. Then another name is tried.
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(ErrorKind::AlreadyExists.into()),
        _ if !path.exists() => Err(ErrorKind::AlreadyExists.into()),
        _ => Ok(file),
    }
}

/// Windows and SMB may refuse to rename over a file that is open.
fn rename_or_close(rename: impl Fn() -> io::Result<()>, close: impl FnOnce()) -> io::Result<()> {
    let is_refusal = |kind| matches!(kind, ErrorKind::PermissionDenied | ErrorKind::ResourceBusy);
    match rename() {
        Err(error) if cfg!(windows) || is_refusal(error.kind()) => {
            close();
            rename()
        }
        renamed => renamed,
    }
}

/// Clears the read-only mark, since Windows refuses to rename over such a file. Callers have already
/// asked for `--force` before they replace one.
fn allow_replacing(path: &Path) {
    if cfg!(windows)
        && let Ok(metadata) = fs::metadata(path)
    {
        let mut permissions = metadata.permissions();
        #[expect(clippy::permissions_set_readonly_false, reason = "only on Windows")]
        permissions.set_readonly(false);
        // The rename reports what is wrong.
        let _ = fs::set_permissions(path, permissions);
    }
}

/// Removes the drafts that killed processes left in `folder`. They are only clutter, so it cannot fail.
pub(crate) fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let letters = name
            .to_str()
            .and_then(|name| name.strip_prefix(DRAFT_PREFIX));
        if letters.is_some_and(|letters| letters.len() == DRAFT_LETTERS)
            && let Ok(file) = files::open_plain(&entry.path())
            && file.try_lock_shared().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Makes `folder` and its missing parents, durably.
pub(crate) fn create_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    let parent = folder_of(folder);
    if !parent.exists() && parent != folder {
        create_folder(parent)?;
    }
    fs::create_dir_all(folder)?;
    sync_folder(parent)
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

/// Makes a rename in `folder` durable where that is possible. It is not on Windows, in a folder that
/// may be written to but not read, or on some network shares.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(windows) {
        return Ok(());
    }
    allow_unsupported(File::open(folder).and_then(|folder| folder.sync_all()))
}

/// Passes over the ways in which a file system says that it does no such thing.
pub(crate) fn allow_unsupported(result: io::Result<()>) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match result {
        Err(error) if matches!(error.kind(), Unsupported | InvalidInput | PermissionDenied) => {
            Ok(())
        }
        result => result,
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn the_old_file_is_closed_only_where_it_cannot_be_replaced_while_open() {
        let is_open = Cell::new(true);
        rename_or_close(|| Ok(()), || is_open.set(false)).unwrap();
        assert!(is_open.get());
        let as_on_a_share = || match is_open.get() {
            true => Err(ErrorKind::PermissionDenied.into()),
            false => Ok(()),
        };
        rename_or_close(as_on_a_share, || is_open.set(false)).unwrap();
    }

    #[test]
    fn a_new_draft_clears_away_abandoned_ones_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let live = Draft::new(&path("a")).unwrap();
        for name in [".cellog-draft-abcd1234", ".cellog-config"] {
            fs::write(path(name), "x").unwrap();
        }
        Draft::new(&path("b")).unwrap().replace().unwrap();
        assert!(!path(".cellog-draft-abcd1234").exists() && path(".cellog-config").exists());
        live.replace().unwrap();
    }
}
