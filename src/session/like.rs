//! `--like SESSION`: what it takes to treat another file as that session treated its own.

use std::path::Path;

use super::follow::are_waiting;
use super::load::cut_short;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::base::text::quote_path;
use crate::cleaning::recipe::Recipe;
use crate::formats::{ImportOptions, TableFile};
use crate::history::Pace;
use crate::store::{self, Directory};
use crate::table::{Size, Source};
use crate::values::period::outline;

/// A plain value, so that any number of threads may each clean a file by it.
pub(crate) struct Like {
    /// What to call the script in a message.
    pub(crate) name: String,
    /// The size that the session began with.
    pub(crate) size: Size,
    /// Its checked recipe.
    pub(super) script: String,
    /// Whether every check that cellog made is accepted.
    pub(super) accepts: bool,
    /// What is to be said of the session itself.
    pub(super) warnings: Vec<String>,
    /// As it was typed.
    pub(super) session: String,
    source: Source,
}

impl Like {
    /// Reads a session, by name or path, and leaves its file as it is.
    pub(crate) fn open(name: &str, directory: &Directory, progress: &Progress) -> Result<Like> {
        let path = directory.find(name)?;
        let opened = store::open(store::read_file(&path)?, Pace::Lazy, progress)
            .map_err(|error| error.about(&path))?;
        if !opened.tail.is_empty() {
            let cause = cut_short(&path, opened.events, opened.tail.len());
            return Err(Error::new(cause).with_hint(
                "its recipe may lack steps; open it, check the table, and `save` it again",
            ));
        }
        let (head, mut history) = (opened.history.head(), opened.history);
        let recipe = Recipe::of(&mut history, head)?;
        let source = recipe.source().cloned().ok_or_else(|| {
            Error::new(format!(
                "--like needs a session that imported a file, and `{name}` has no import in effect"
            ))
            .with_hint(format!("to run its edits anyway, write them out with `cellog {}{} -c 'recipe edits.txt'`, and use -f edits.txt", quote_path(name), directory.as_option()))
        })?;
        let mut warnings = recipe.warnings(progress)?;
        warnings.extend(history.waiting_lines().map(|script| {
            let waiting = are_waiting(script);
            format!("`{name}` was saved after a stop, and {waiting} in it, which are left out")
        }));
        Ok(Like {
            accepts: false,
            warnings,
            name: format!("--like {name}"),
            size: recipe.size(),
            script: recipe.checked(progress)?,
            session: name.into(),
            source,
        })
    }

    /// The file that the session imported.
    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// With `accepts`, it passes every check that cellog made.
    pub(crate) fn accepting(self, accepts: bool) -> Like {
        Like { accepts, ..self }
    }

    /// As [`Like::import_options`], where the caller picks the sheets.
    pub(crate) fn options_for_any_sheet(&self, given: ImportOptions) -> ImportOptions {
        let own = &self.source.options;
        ImportOptions {
            encoding: given.encoding.or(own.encoding),
            delimiter: given.delimiter.or(own.delimiter),
            ..given
        }
    }

    /// How to import the file at `path`: as `given`, and otherwise as the session did.
    pub(crate) fn import_options(
        &self,
        path: &str,
        given: ImportOptions,
        progress: &Progress,
    ) -> ImportOptions {
        let mut options = self.options_for_any_sheet(given);
        if options.sheet.is_none() {
            options.sheet = self.sheet_in(path, &options, progress);
        }
        options
    }

    /// The sheet that stands for the one that the session read. A file that cannot be opened, or
    /// has no such sheet, is left for the import to refuse.
    fn sheet_in(&self, path: &str, options: &ImportOptions, progress: &Progress) -> Option<String> {
        let asked = self.source.options.sheet.clone();
        let read = self.source.sheet.as_ref()?;
        let by_number = asked
            .as_ref()
            .is_some_and(|asked| asked != read && asked.parse::<u32>().is_ok());
        // A pipe can be read only once.
        if by_number || !Path::new(path).is_file() {
            return asked;
        }
        let file = TableFile::open(path, options, progress).ok()?;
        let tabs = file.sheets().iter().filter(|tab| tab.has_cells);
        let has_it = tabs.clone().any(|tab| tab.name == *read);
        let visible: Vec<&String> = tabs
            .filter(|tab| tab.visible)
            .map(|tab| &tab.name)
            .collect();
        let alike: Vec<&String> = visible
            .iter()
            .copied()
            .filter(|name| outline(name) == outline(read))
            .collect();
        match (&visible[..], &alike[..]) {
            // A new month in front of the old ones is the sheet to read, but a new cover is not.
            ([first, ..], [newest, ..]) if asked.is_none() && first == newest => None,
            _ if has_it => Some(read.clone()),
            ([] | [_], _) => None,
            (_, [only]) => Some(only.to_string()),
            _ => asked,
        }
    }
}
