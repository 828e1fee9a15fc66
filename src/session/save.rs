//! The `save` command.

use std::path::{Path, PathBuf};

use super::{Session, Storage};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::history::Event;
use crate::store::{self, Directory};

impl Session {
    pub(super) fn save(&mut self, name: Option<String>, force: bool, now: Time) -> Result<PathBuf> {
        let name = match (name, &self.storage) {
            (Some(name), _) => name,
            (None, Storage::Given(file)) => {
                Path::new(".").join(file.path()).to_string_lossy().into()
            }
            (None, _) => self.name.clone().ok_or_else(|| {
                Error::new("this session has no name yet").with_hint("give it one: save NAME")
            })?,
        };
        let path = self.directory.resolve(&name);
        let is_own_log = self.is_own_log(&path);
        if store::working_log_at(&path).is_some() || (is_own_log && self.given_log().is_none()) {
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
        if !is_own_log {
            store::save(&path, self.journal.seal(), force)
                .inspect_err(|_| self.journal.truncate(before))?;
        }
        (self.name, self.unsaved) = (Some(name), false);
        Ok(path)
    }
}
