//! Going on in a session from a file: `load`, and `--log`.

use std::path::{Path, PathBuf};

use super::{Session, Storage};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::readers::Readers;
use crate::history::{Event, Pace};
use crate::store::{self, LogFile, Opened};

impl Session {
    /// Makes the file at `path` the session: continues the one in it, or else creates it.
    pub(crate) fn keep_in(&mut self, path: &Path) -> Result<()> {
        if path.exists() {
            let (file, opened) = self.open_log(path)?;
            self.become_session(opened, Storage::Given(file));
        } else {
            let file = LogFile::create(path, self.journal.seal())
                .map_err(|error| Error::io("create", path, &error))?;
            self.storage = Storage::Given(file);
        }
        Ok(())
    }

    pub(super) fn load(&mut self, name: &str, now: Time) -> Result<PathBuf> {
        if let Storage::Given(file) = &self.storage {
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
        let working_log = store::working_log_at(&path);
        let (is_working_log, path) = (working_log.is_some(), working_log.unwrap_or(path));
        let (opened, storage) = match self.storage {
            // The prompt continues a working log in place. A copy would leave two logs of the same work.
            Storage::Working(_) if is_working_log => {
                let (mut file, opened) = self.open_log(&path)?;
                file.confine(Readers::Nobody)?;
                (opened, Storage::Working(Some(file)))
            }
            Storage::Working(_) => (self.open_copy(&path)?, Storage::Working(None)),
            _ => (self.open_copy(&path)?, Storage::Memory),
        };
        if let Some(left) = self.close() {
            let name = left.file_stem().unwrap_or_default().display();
            self.warnings.push(format!(
                "your unsaved work stays in its working log; `load {name}` resumes it"
            ));
        }
        self.become_session(opened, storage);
        self.unsaved = is_working_log;
        if !is_working_log {
            let event = Event::Load(name.into());
            self.history.apply(&event, now, Pace::Eager)?;
            self.append(&event, now);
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
        let mut opened =
            store::open(bytes, Pace::Lazy, &self.progress).map_err(|error| error.about(path))?;
        if !opened.tail.is_empty() {
            let aside = file.drop_tail(opened.journal.seal(), &opened.tail)?;
            self.warnings.push(format!(
                "{}; they are set aside in {}",
                cut_short(path, opened.events, opened.tail.len()),
                aside.display()
            ));
        }
        Ok((file, opened))
    }

    fn become_session(&mut self, opened: Opened, storage: Storage) {
        (self.history, self.journal, self.name, self.storage) =
            (opened.history, opened.journal, opened.name, storage);
        (self.committed, self.changed) = (self.journal.len(), false);
        self.confined = self.history.files_read().len();
        self.exported.clear();
        self.calculate_from_now_on();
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
