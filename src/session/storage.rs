//! Where a session's events go as they happen, and the commit that puts them there.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Session;
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::history::Pace;
use crate::store::{self, LogFile, SyncEnd};

/// Where events go as they happen.
pub(crate) enum Storage {
    /// Nowhere, until `save`.
    Memory,
    /// To a working log in the sessions directory, made at the first change.
    Working(Option<LogFile>),
    /// To the file given with `--log`.
    Given(LogFile),
}

pub(crate) struct CommitError {
    pub(crate) error: Error,
    /// Whether changes had to be taken back. If not, only queries are waiting to be written.
    pub(crate) rolled_back: bool,
}

impl Session {
    /// Puts every event so far on disk. If that fails, the changes since the last commit are taken back.
    pub(crate) fn commit(&mut self, now: Time) -> Result<(), CommitError> {
        let newly_read = self.readers_since(self.confined);
        self.confined = self.history.files_read().len();
        let log = self.journal.seal();
        let length = log.len();
        let written = match &mut self.storage {
            Storage::Given(file) | Storage::Working(Some(file)) => {
                match file.confine(newly_read).and_then(|()| file.sync(log)) {
                    Ok(SyncEnd::FileIsLost) => {
                        file.restore(log).map(|told| self.warnings.push(told))
                    }
                    synced => synced.map(drop),
                }
            }
            Storage::Working(file @ None) if self.changed => self
                .directory
                .create_working_log(log, now)
                .map(|new| *file = Some(new)),
            Storage::Working(None) | Storage::Memory => Ok(()),
        };
        let changed = std::mem::take(&mut self.changed);
        match written {
            Err(error) if changed => Err(CommitError {
                error: self.roll_back().err().unwrap_or(error),
                rolled_back: true,
            }),
            written => {
                (self.committed, self.unsaved) = (length, self.unsaved || changed);
                self.only_import.take_if(|_| changed);
                written.map_err(|error| CommitError {
                    error,
                    rolled_back: false,
                })
            }
        }
    }

    /// How many bytes the next commit has to write.
    pub(crate) fn uncommitted(&self) -> usize {
        self.journal.len() - self.committed
    }

    /// The log is the only truth, so going back is replaying less of it.
    fn roll_back(&mut self) -> Result<()> {
        self.journal.truncate(self.committed);
        self.progress.reset();
        let opened = store::open(self.journal.seal().to_vec(), Pace::Lazy, &self.progress);
        self.history = opened
            .map_err(|error| error.about(Path::new("the session")))?
            .history;
        self.confined = self.history.files_read().len();
        self.calculate_from_now_on();
        Ok(())
    }

    /// The file that events go to.
    pub(crate) fn log_path(&self) -> Option<&Path> {
        match &self.storage {
            Storage::Given(file) | Storage::Working(Some(file)) => Some(file.path()),
            Storage::Working(None) | Storage::Memory => None,
        }
    }

    /// The file given with `--log`.
    pub(crate) fn given_log(&self) -> Option<&Path> {
        self.log_path()
            .filter(|_| matches!(self.storage, Storage::Given(_)))
    }

    pub(super) fn is_own_log(&self, path: &Path) -> bool {
        self.log_path()
            .is_some_and(|own| files::are_same(own, path))
    }

    /// Removes the working log, whatever it holds.
    pub(super) fn discard(&mut self) -> Result<()> {
        if let Some(path) = self.given_log() {
            let error = Error::new(format!(
                "under --log, {} is the session, and no working log",
                path.display()
            ));
            return Err(error.with_hint("`quit` keeps it; to throw it away, delete the file then"));
        }
        if let Storage::Working(working) = &mut self.storage {
            if let Some(file) = working {
                file.remove()
                    .map_err(|error| Error::io("remove", file.path(), &error))?;
            }
            (*working, self.changed) = (None, false);
        }
        Ok(())
    }

    /// Says that the session so far is only the import of `file`, which cellog was started with.
    pub(crate) fn started_with(&mut self, file: &Path) {
        self.only_import = FileStamp::of(file);
    }

    /// Lets go of the working log. It is removed if another file holds its work, and else its path is returned.
    pub(crate) fn close(&mut self) -> Option<PathBuf> {
        let Storage::Working(file) = &mut self.storage else {
            return None;
        };
        let mut file = file.take()?;
        let only_import = self.only_import.take();
        let is_expendable = only_import.is_some_and(|then| then.is_current())
            || self.directory.release(file.path(), self.journal.seal());
        if !is_expendable {
            return Some(file.path().into());
        }
        // If it cannot be removed it is only clutter.
        let _ = file.remove();
        None
    }
}

/// A file as it was at some time.
#[derive(PartialEq)]
pub(super) struct FileStamp {
    pub(super) path: PathBuf,
    pub(super) length: u64,
    pub(super) modified: SystemTime,
}

impl FileStamp {
    pub(super) fn of(path: &Path) -> Option<FileStamp> {
        let found = files::plain_or_absent(path).ok()??;
        Some(FileStamp {
            path: path.into(),
            length: found.len(),
            modified: found.modified().ok()?,
        })
    }

    pub(super) fn is_current(&self) -> bool {
        FileStamp::of(&self.path).as_ref() == Some(self)
    }
}
