//! Keeping a session on disk: the working log, commits, `save` and `load`.

use std::fs;
use std::path::{Path, PathBuf};

use super::Session;
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::history::{Event, Pace};
use crate::phrase::count;
use crate::store::{self, Directory, LogFile, Opened};

/// Where events go as they happen.
pub(crate) enum Keeping {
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
        let log = self.journal.seal();
        let length = log.len();
        let written = match &mut self.keeping {
            Keeping::Given(file) | Keeping::Working(Some(file)) => file.sync(log),
            Keeping::Working(file @ None) if self.changed => self
                .directory
                .create_working_log(log, now)
                .map(|new| *file = Some(new)),
            Keeping::Working(None) | Keeping::Memory => Ok(()),
        };
        let changed = std::mem::take(&mut self.changed);
        match written {
            Err(error) if changed => Err(CommitError {
                error: self.roll_back().err().unwrap_or(error),
                rolled_back: true,
            }),
            written => {
                (self.committed, self.unsaved) = (length, self.unsaved || changed);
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
        Ok(())
    }

    /// Makes the file at `path` the session: continues the one in it, or else creates it.
    pub(crate) fn keep_in(&mut self, path: &Path) -> Result<()> {
        if path.exists() {
            let (file, opened) = self.open_log(path)?;
            self.become_session(opened, Keeping::Given(file));
        } else {
            let file = LogFile::create(path, self.journal.seal())
                .map_err(|error| Error::io("create", path, &error))?;
            self.keeping = Keeping::Given(file);
        }
        Ok(())
    }

    /// The file that events go to.
    pub(crate) fn log_path(&self) -> Option<&Path> {
        match &self.keeping {
            Keeping::Given(file) | Keeping::Working(Some(file)) => Some(file.path()),
            Keeping::Working(None) | Keeping::Memory => None,
        }
    }

    /// The file given with `--log`.
    pub(crate) fn given_log(&self) -> Option<&Path> {
        self.log_path()
            .filter(|_| matches!(self.keeping, Keeping::Given(_)))
    }

    pub(super) fn is_own_log(&self, path: &Path) -> bool {
        self.log_path()
            .is_some_and(|own| same_file::is_same_file(own, path).unwrap_or(false))
    }

    /// Lets go of the working log. It is removed if a saved file holds its changes, and else its path is returned.
    pub(crate) fn close(&mut self) -> Option<PathBuf> {
        let Keeping::Working(file) = &mut self.keeping else {
            return None;
        };
        let file = file.take()?;
        if !self.directory.holds_changes(self.journal.seal()) {
            return Some(file.path().into());
        }
        // If it cannot be removed it is only clutter, and the next start tries again.
        let _ = fs::remove_file(file.path());
        None
    }

    pub(super) fn save(&mut self, name: Option<String>, force: bool, now: Time) -> Result<PathBuf> {
        let name = match (name, &self.keeping) {
            (Some(name), _) => name,
            (None, Keeping::Given(file)) => {
                Path::new(".").join(file.path()).to_string_lossy().into()
            }
            (None, _) => self.name.clone().ok_or_else(|| {
                Error::new("this session has no name yet").with_hint("give it one: save NAME")
            })?,
        };
        let path = self.directory.resolve(&name);
        if store::is_working_log(&path) {
            return Err(Error::new(format!("`{name}` is the name of a working log"))
                .with_hint("save under a name of your own"));
        }
        if crate::formats::is_table_file(&path) && !force {
            let error = Error::new(format!(
                "`save` writes a session, and {name} is named like a table file"
            ));
            return Err(error.with_hint(format!(
                "for the table: export {name}; for a session of that name, add --force"
            )));
        }
        if Directory::is_name(&name) {
            self.directory.create()?;
        }
        let before = self.journal.seal().len();
        self.journal
            .append(&Event::Save(name.clone()), self.history.pool(), now);
        // The file given with --log gets the event at the next commit.
        if !self.is_own_log(&path) {
            store::save(&path, self.journal.seal(), force)
                .inspect_err(|_| self.journal.truncate(before))?;
        }
        (self.name, self.unsaved) = (Some(name), false);
        Ok(path)
    }

    pub(super) fn load(&mut self, name: &str, now: Time) -> Result<PathBuf> {
        if let Keeping::Given(file) = &self.keeping {
            let error = Error::new(format!(
                "cannot load another session: under --log, {} is the session",
                file.path().display()
            ));
            return Err(error.with_hint("start cellog without --log"));
        }
        let path = self.directory.find(name)?;
        if self.is_own_log(&path) {
            return Err(Error::new(format!(
                "`{name}` is this session's own working log"
            )));
        }
        let is_working_log = store::is_working_log(&path);
        let (opened, keeping) = match self.keeping {
            // The prompt goes on in a working log, where a copy would leave two.
            Keeping::Working(_) if is_working_log => self
                .open_log(&path)
                .map(|(file, opened)| (opened, Keeping::Working(Some(file))))?,
            Keeping::Working(_) => (self.open_copy(&path)?, Keeping::Working(None)),
            _ => (self.open_copy(&path)?, Keeping::Memory),
        };
        if let Some(left) = self.close() {
            let name = left.file_stem().unwrap_or_default().display();
            self.warnings.push(format!(
                "your unsaved work stays in its working log; `load {name}` resumes it"
            ));
        }
        self.become_session(opened, keeping);
        self.unsaved = is_working_log;
        if !is_working_log {
            self.journal
                .append(&Event::Load(name.into()), self.history.pool(), now);
            self.name = Some(name.into());
        }
        Ok(path)
    }

    fn open_copy(&mut self, path: &Path) -> Result<Opened> {
        if store::is_working_log(path) {
            store::check_not_in_use(path)?;
        }
        let opened = store::open(store::read_file(path)?, Pace::Lazy, &self.progress)
            .map_err(|error| error.about(path))?;
        if !opened.tail.is_empty() {
            self.warnings.push(format!(
                "{}; they stay in the file",
                cut_short(path, opened.events, opened.tail.len())
            ));
        }
        Ok(opened)
    }

    fn open_log(&mut self, path: &Path) -> Result<(LogFile, Opened)> {
        let (mut file, bytes) = LogFile::open(path)?;
        let opened =
            store::open(bytes, Pace::Lazy, &self.progress).map_err(|error| error.about(path))?;
        if !opened.tail.is_empty() {
            let aside = file.drop_tail(&opened.tail)?;
            self.warnings.push(format!(
                "{}; they are set aside in {}",
                cut_short(path, opened.events, opened.tail.len()),
                aside.display()
            ));
        }
        Ok((file, opened))
    }

    fn become_session(&mut self, opened: Opened, keeping: Keeping) {
        (self.history, self.journal, self.name, self.keeping) =
            (opened.history, opened.journal, opened.name, keeping);
        (self.committed, self.changed) = (self.journal.len(), false);
    }
}

/// What to say of a log whose last record is not whole.
pub(crate) fn cut_short(path: &Path, events: u64, bytes: usize) -> String {
    format!(
        "{} is cut short after event {events}, and the {} after that cannot be used",
        path.display(),
        count(bytes, "byte")
    )
}
