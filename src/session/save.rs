//! The `save` command.

use std::path::{Path, PathBuf};

use super::{Session, Storage};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::base::text::quote_path;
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
                let hint = format!("give it one, as in `save {}`", self.free_name());
                Error::new("this session has no name yet").with_hint(hint)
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
                "to write the table, type `export {}`; to save a session of that name, add --force",
                quote_path(&name)
            )));
        }
        if Directory::is_name(&name) {
            self.directory.create()?;
        }
        let before = self.journal.seal().len();
        self.append(&Event::Save(name.clone()), now);
        // The file given with --log gets the event at the next commit.
        if !is_own_log {
            let readers = self.readers();
            store::save(&path, self.journal.seal(), force, readers)
                .inspect_err(|_| self.journal.truncate(before))?;
        }
        self.warn_of_waiting();
        (self.name, self.unsaved) = (Some(name), false);
        Ok(path)
    }

    /// A name that no session has yet: that of the imported file, if it will do.
    fn free_name(&self) -> String {
        let source = self.history.sources().last();
        let stem = source.and_then(|source| Path::new(&source.path).file_stem()?.to_str());
        let is_plain = |stem: &&str| {
            stem.starts_with(char::is_alphanumeric)
                && stem
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_".contains(c))
        };
        let stem = stem.filter(is_plain).unwrap_or("my-table");
        let (mut name, mut number) = (stem.to_owned(), 1);
        while self.directory.resolve(&name).exists() {
            number += 1;
            name = format!("{stem}-{number}");
        }
        name
    }
}
