//! A working log on disk: locked by one process, and only ever appended to.

use std::fs::{File, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::frame::HEADER;
use super::reader::read_open_file;
use crate::atomic::Draft;
use crate::error::{Error, ErrorKind, Result};

/// What a log is written to. Tests put a faulty one in place of the file.
pub(crate) trait Disk {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()>;
    fn truncate(&mut self, length: u64) -> io::Result<()>;
    fn sync(&mut self) -> io::Result<()>;
}

impl Disk for File {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(offset))?;
        self.write_all(bytes)
    }

    fn truncate(&mut self, length: u64) -> io::Result<()> {
        self.set_len(length)
    }

    fn sync(&mut self) -> io::Result<()> {
        self.sync_data()
    }
}

pub(crate) struct LogFile {
    path: PathBuf,
    disk: Box<dyn Disk>,
    /// The header on disk, which says the format.
    header: Vec<u8>,
    /// How many bytes are known to be on disk.
    synced: usize,
    /// Whether anything may lie past those, from a crash or a failed write.
    ragged: bool,
}

impl LogFile {
    /// Makes a new file that holds `bytes` and is locked from its first moment.
    pub(crate) fn create(path: &Path, bytes: &[u8]) -> io::Result<LogFile> {
        let mut draft = Draft::new(path)?;
        draft.file().try_lock()?;
        draft.file().write_all(bytes)?;
        Ok(LogFile::on(Box::new(draft.create()?), path, bytes))
    }

    /// Locks an existing file and reads it.
    pub(crate) fn open(path: &Path) -> Result<(LogFile, Vec<u8>)> {
        let file = File::options()
            .read(true)
            .write(true)
            .open(path)
            .map_err(|error| Error::io("open", path, &error))?;
        lock(&file, path)?;
        let bytes = read_open_file(&file, path)?;
        // A killed writer may have left bytes that it never synced, and answers will rest on them.
        file.sync_data()
            .map_err(|error| Error::io("sync", path, &error))?;
        Ok((LogFile::on(Box::new(file), path, &bytes), bytes))
    }

    pub(crate) fn on(disk: Box<dyn Disk>, path: &Path, synced: &[u8]) -> LogFile {
        LogFile {
            path: path.into(),
            disk,
            header: synced[..HEADER].into(),
            synced: synced.len(),
            ragged: false,
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Moves the last bytes of the file, which are `tail`, to a file of their own, and returns its path.
    pub(crate) fn drop_tail(&mut self, tail: &[u8]) -> Result<PathBuf> {
        let aside = set_aside(&self.path, tail)?;
        (self.synced, self.ragged) = (self.synced - tail.len(), true);
        self.trim()
            .map_err(|error| Error::io("write", &self.path, &error))?;
        Ok(aside)
    }

    /// Brings the file up to `log`, which starts with what is already there.
    ///
    /// A failed sync is never just tried again, because the system may have dropped the pages:
    /// the file is cut back to what is known, and the rest is written anew.
    pub(crate) fn sync(&mut self, log: &[u8]) -> Result<()> {
        let new = &log[self.synced..];
        if new.is_empty() {
            return Ok(());
        }
        if !log.starts_with(&self.header) {
            self.upgrade(&log[..self.synced])
                .map_err(|error| Error::io("upgrade", &self.path, &error))?;
        }
        let written = self
            .trim()
            .and_then(|()| self.disk.write_at(self.synced as u64, new))
            .and_then(|()| self.disk.sync());
        if let Err(error) = written {
            self.ragged = true;
            // If this fails too, the next write tries again first.
            let _ = self.trim();
            return Err(Error::io("write", &self.path, &error));
        }
        self.synced = log.len();
        Ok(())
    }

    /// Replaces the file by `log`, which is the same events in another format.
    fn upgrade(&mut self, log: &[u8]) -> io::Result<()> {
        let mut draft = Draft::new(&self.path)?;
        draft.file().try_lock()?;
        draft.file().write_all(log)?;
        *self = LogFile::on(Box::new(draft.replace()?), &self.path, log);
        Ok(())
    }

    fn trim(&mut self) -> io::Result<()> {
        if self.ragged {
            self.disk.truncate(self.synced as u64)?;
            self.disk.sync()?;
            self.ragged = false;
        }
        Ok(())
    }
}

/// Takes the lock on `file`, which was opened from `path`. It ends with the process, however that ends.
pub(super) fn lock(file: &File, path: &Path) -> Result<()> {
    let failed = |error| Error::io("lock", path, &error);
    match file.try_lock() {
        Err(TryLockError::Error(error)) => Err(failed(error)),
        // A lock stays with the old file when another is renamed into its place.
        Ok(())
            if file
                .try_clone()
                .and_then(Handle::from_file)
                .map_err(failed)?
                == Handle::from_path(path).map_err(failed)? =>
        {
            Ok(())
        }
        _ => Err(in_use(path)),
    }
}

/// Whether a process is writing to the file at `path`.
pub(super) fn is_locked(path: &Path) -> bool {
    File::open(path)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

pub(super) fn in_use(path: &Path) -> Error {
    Error::new(format!(
        "{} is in use by another cellog process, which has locked it",
        path.display()
    ))
    .with_kind(ErrorKind::InUse)
    .with_hint("quit that one first: two writers would mix their events")
}

/// Keeps the cut-off `tail` of the log at `path` beside it, as `NAME.cut-1` or the next free number.
pub(super) fn set_aside(path: &Path, tail: &[u8]) -> Result<PathBuf> {
    let mut number = 1;
    loop {
        let aside = path.with_added_extension(format!("cut-{number}"));
        let written = Draft::new(&aside)
            .and_then(|mut draft| draft.file().write_all(tail).and_then(|()| draft.create()));
        match written {
            Ok(_) => return Ok(aside),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(Error::io("write", &aside, &error)),
        }
    }
}
