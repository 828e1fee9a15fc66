//! A log on disk: locked by one process, appended to, and watched in case it is taken away.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::frame::{CRC, HEADER};
use super::lock::{lock, open_to_write};
use super::reader::read_open_file;
use super::save::{create, create_numbered, save, set_aside};
use crate::base::atomic::{Draft, allow_unsupported, create_folder, folder_of};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::readers::Readers;

/// What a log is written to. Tests put a faulty one in place of the file.
pub(crate) trait Disk {
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()>;
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()>;
    fn truncate(&mut self, length: u64) -> io::Result<()>;
    fn sync(&mut self) -> io::Result<()>;
    /// Its length, if `path` still leads to it.
    fn length_at(&self, path: &Path) -> Option<u64>;
}

impl Disk for File {
    fn read_at(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(offset))?;
        self.read_exact(bytes)
    }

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

    fn length_at(&self, path: &Path) -> Option<u64> {
        let length = self.metadata().ok()?.len();
        files::is_at(self, path).then_some(length)
    }
}

pub(crate) struct LogFile {
    path: PathBuf,
    /// It still leads to the file if the program changes its current folder.
    absolute_path: PathBuf,
    /// `None` once the file has been given up.
    disk: Option<Box<dyn Disk>>,
    synced: Synced,
    /// Whether the file may have bytes after the synced ones, left by a crash or a failed write.
    has_stray_bytes: bool,
    /// Who may read it, if it has to be written anew.
    readers: Readers,
}

/// What is known to be on disk.
struct Synced {
    /// The header names the format, so it changes in an upgrade.
    header: Vec<u8>,
    length: usize,
    /// The checksums form a chain, so the last stands for all the bytes.
    last_check: Vec<u8>,
}

impl Synced {
    fn of(log: &[u8]) -> Synced {
        Synced {
            header: log[..HEADER].into(),
            length: log.len(),
            last_check: log[log.len() - CRC..].into(),
        }
    }
}

/// How a sync ended, if the disk did not fail.
#[derive(PartialEq)]
#[must_use]
pub(crate) enum SyncEnd {
    OnDisk,
    /// Something else has removed, replaced or written to the file, so it must be written anew.
    FileIsLost,
}

impl LogFile {
    /// Makes a new file that holds `log` and is locked from its first moment.
    pub(crate) fn create(path: &Path, log: &[u8]) -> io::Result<LogFile> {
        let file = create(path, log, Readers::Anyone)?;
        Ok(LogFile::on(Box::new(file), path, log))
    }

    /// As [`LogFile::create`], at `path` or else at the first free one of `NAME-2`, `NAME-3` and so on.
    pub(crate) fn create_near(path: &Path, log: &[u8], readers: Readers) -> io::Result<LogFile> {
        let numbered = |number| {
            let mut name = path.file_stem().unwrap_or_default().to_owned();
            if number > 1 {
                name.push(format!("-{number}"));
            }
            path.with_file_name(name)
                .with_added_extension(path.extension().unwrap_or_default())
        };
        let (file, path) = create_numbered(numbered, log, readers)?;
        Ok(LogFile::on(Box::new(file), &path, log))
    }

    /// Locks an existing file and reads it.
    pub(crate) fn open(path: &Path) -> Result<(LogFile, Vec<u8>)> {
        let file = open_to_write(path).map_err(|error| Error::io("open", path, &error))?;
        lock(&file, path)?;
        let bytes = read_open_file(&file, path)?;
        // A killed writer may have left bytes that it never synced. This session builds on them, so they
        // must be on disk before it answers anything.
        file.sync_data()
            .map_err(|error| Error::io("sync", path, &error))?;
        Ok((LogFile::on(Box::new(file), path, &bytes), bytes))
    }

    /// `synced` is what `disk` holds.
    pub(crate) fn on(disk: Box<dyn Disk>, path: &Path, synced: &[u8]) -> LogFile {
        LogFile {
            path: path.into(),
            absolute_path: std::path::absolute(path).unwrap_or_else(|_| path.into()),
            disk: Some(disk),
            synced: Synced::of(synced),
            has_stray_bytes: false,
            readers: Readers::at(path),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Closes the file to all but `readers`.
    pub(crate) fn confine(&mut self, readers: Readers) -> Result<()> {
        if readers == Readers::Anyone {
            return Ok(());
        }
        self.readers = self.readers.and(readers);
        let Some(place) = self.place() else {
            return Ok(());
        };
        let confined = File::open(&place).and_then(|file| self.readers.confine(&file));
        allow_unsupported(confined).map_err(|error| Error::io("protect", &place, &error))
    }

    /// Moves `tail`, which follows `log` in the file, to a file of its own, and returns its path.
    pub(crate) fn drop_tail(&mut self, log: &[u8], tail: &[u8]) -> Result<PathBuf> {
        let aside = set_aside(&self.path, tail)?;
        (self.synced, self.has_stray_bytes) = (Synced::of(log), true);
        self.trim()
            .map_err(|error| Error::io("write", &self.path, &error))?;
        Ok(aside)
    }

    /// Brings the file up to `log`, which starts with the events that are already there.
    ///
    /// A failed sync is never just tried again, because the system may have dropped the pages:
    /// the file is cut back to what is known, and the rest is written anew.
    pub(crate) fn sync(&mut self, log: &[u8]) -> Result<SyncEnd> {
        let (old, new) = log.split_at(self.synced.length);
        let Some(place) = self.place() else {
            return Ok(SyncEnd::FileIsLost);
        };
        if new.is_empty() {
            return Ok(SyncEnd::OnDisk);
        }
        if !log.starts_with(&self.synced.header) {
            let upgraded = self.upgrade(&place, old);
            if upgraded.map_err(|error| Error::io("upgrade", &place, &error))? != SyncEnd::OnDisk {
                return Ok(SyncEnd::FileIsLost);
            }
        }
        if let Err(error) = self.append(new) {
            self.has_stray_bytes = true;
            // If this fails too, the next write tries again first.
            let _ = self.trim();
            return Err(Error::io("write", &self.path, &error));
        }
        let before = std::mem::replace(&mut self.synced, Synced::of(log));
        if self.place().is_none() {
            (self.synced, self.disk) = (before, None);
            return Ok(SyncEnd::FileIsLost);
        }
        Ok(SyncEnd::OnDisk)
    }

    /// Writes a lost file anew with `log`: where it was, unless what is there now holds anything
    /// else, and then beside that. Returns what to tell the user.
    pub(crate) fn restore(&mut self, log: &[u8]) -> Result<String> {
        // If the file was written to in place, our own lock would be in the way.
        self.disk = None;
        let path = self.path.clone();
        let failed = |error| Error::io("write", &path, &error);
        let fate = match path.exists() {
            true => "changed by another program",
            false => "removed",
        };
        create_folder(folder_of(&path)).map_err(failed)?;
        let remedy = match save(&path, log, false, self.readers) {
            Ok(file) => {
                *self = LogFile::on(Box::new(file), &path, log);
                "the whole session has been written there again".into()
            }
            Err(_) => {
                *self = LogFile::create_near(&path, log, self.readers).map_err(failed)?;
                format!(
                    "it is left alone, and the whole session is now in {}",
                    self.path.display()
                )
            }
        };
        Ok(format!(
            "{} was {fate} while in use; {remedy}",
            path.display()
        ))
    }

    /// Removes the file, unless another has taken its place.
    pub(crate) fn remove(&mut self) -> io::Result<()> {
        self.place().map_or(Ok(()), fs::remove_file)
    }

    /// The path that leads to the file, if one does and it is as it was left.
    fn place(&mut self) -> Option<PathBuf> {
        let disk = self.disk.as_mut()?;
        let (path, length) = [&self.path, &self.absolute_path]
            .into_iter()
            .find_map(|path| Some((path, disk.length_at(path)?)))?;
        let (end, mut last_check) = (self.synced.length as u64, [0; CRC]);
        disk.read_at(end - CRC as u64, &mut last_check).ok()?;
        let is_as_left =
            self.synced.last_check == last_check && (length == end || self.has_stray_bytes);
        is_as_left.then(|| path.clone())
    }

    /// Replaces the file by `log`, which is the same events in another format.
    fn upgrade(&mut self, place: &Path, log: &[u8]) -> io::Result<SyncEnd> {
        let mut draft = Draft::new(place)?;
        draft.file().write_all(log)?;
        draft.file().sync_all()?;
        if self.place().is_none() {
            return Ok(SyncEnd::FileIsLost);
        }
        self.disk = Some(Box::new(draft.replace_open(&mut self.disk)?));
        (self.synced, self.has_stray_bytes) = (Synced::of(log), false);
        Ok(SyncEnd::OnDisk)
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.trim()?;
        let disk = self.disk.as_mut().ok_or(io::ErrorKind::NotFound)?;
        disk.write_at(self.synced.length as u64, bytes)?;
        disk.sync()
    }

    fn trim(&mut self) -> io::Result<()> {
        if self.has_stray_bytes
            && let Some(disk) = &mut self.disk
        {
            disk.truncate(self.synced.length as u64)?;
            disk.sync()?;
            self.has_stray_bytes = false;
        }
        Ok(())
    }
}
