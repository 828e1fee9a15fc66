//! The prompt's working logs: making one, and knowing when one may go.

use std::fs;
use std::path::{Path, PathBuf};

use super::compare::{holds, may_be_related};
use super::directory::{Directory, ListedSession, WORKING_PREFIX, is_working_log, working_log_at};
use super::lock::{check_not_in_use, hold, hold_unused};
use super::log_file::LogFile;
use super::reader::{read_file, read_open_file, summarize};
use crate::base::atomic::remove_abandoned_drafts;
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::readers::Readers;

impl Directory {
    pub(crate) fn create_working_log(&self, log: &[u8], now: Time) -> Result<LogFile> {
        self.create()?;
        let name = format!("{WORKING_PREFIX}{}", now.local().format("%Y%m%d-%H%M%S"));
        LogFile::create_near(&self.resolve(&name), log, Readers::Nobody)
            .map_err(|error| self.unwritable(&error))
    }

    /// Whether the working log at `path`, which holds `log`, may be removed: a saved file holds all
    /// its changes. That is the one that it was last saved to or loaded from, or any in the directory.
    pub(crate) fn release(&self, path: &Path, log: &[u8]) -> bool {
        let summary = match summarize(log) {
            // A cut-off tail may be a change that no other file holds.
            Ok(summary) if summary.whole == log.len() => summary,
            _ => return false,
        };
        let is_copy = |other: &Path| {
            working_log_at(other).is_none()
                && !files::are_same(other, path)
                && may_be_related(other, log)
                && read_file(other).is_ok_and(|saved| {
                    holds(&saved, log, summary.last_change) && summarize(&saved).is_ok()
                })
        };
        if summary.last_change == 0 || self.list().iter().any(|listed| is_copy(&listed.path)) {
            return true;
        }
        // With its working log gone, `--continue` would not know of a session saved elsewhere.
        let elsewhere = summary.name.as_ref().map(|name| self.resolve(name));
        elsewhere.is_some_and(|saved| is_copy(&saved) && self.remember(&saved).is_ok())
    }

    /// Removes what ended runs left and nobody needs, and returns their working logs that must stay.
    pub(crate) fn tidy(&self) -> Result<Vec<ListedSession>> {
        remove_abandoned_drafts(self.path());
        let mut unsaved = Vec::new();
        for listed in self.read()? {
            if !is_working_log(&listed.path) {
                continue;
            }
            let Some(file) = hold_unused(&listed.path) else {
                unsaved.extend((!listed.is_in_use()).then_some(listed));
                continue;
            };
            let log = read_open_file(&file, &listed.path);
            if log.is_ok_and(|log| self.release(&listed.path, &log)) {
                // If it cannot be removed it is only clutter.
                let _ = fs::remove_file(&listed.path);
            } else {
                unsaved.push(listed);
            }
        }
        Ok(unsaved)
    }

    /// Removes the working log `session`, unless it is in use, and returns its path.
    pub(crate) fn discard(&self, session: &str) -> Result<PathBuf> {
        let path = self.find(session)?;
        if !is_working_log(&path) {
            let error = Error::new(format!(
                "`{session}` is a saved session, and --discard throws away only unsaved work"
            ));
            return Err(error.with_hint(format!("to throw it away, delete {}", path.display())));
        }
        check_not_in_use(&path)?;
        let _held = hold(&path)?;
        fs::remove_file(&path).map_err(|error| Error::io("remove", &path, &error))?;
        Ok(path)
    }
}
