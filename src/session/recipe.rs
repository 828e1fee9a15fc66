//! The `recipe` command: the edits in effect, as a script.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::{Answer, Detail, Done, Outcome, Session};
use crate::atomic::Draft;
use crate::command::{self, Command};
use crate::edits::{Edit, Resize};
use crate::error::{Error, ErrorKind, Result};
use crate::store;
use crate::table::{Pool, Size};
use crate::text::quote;

impl Session {
    pub(super) fn recipe(
        &mut self,
        path: Option<String>,
        force: bool,
        detail: Detail,
    ) -> Result<Outcome> {
        let mut edits: Vec<Edit> = self
            .history
            .edits_in_effect(self.history.head(), None)?
            .into_iter()
            .map(|(_, edit)| edit)
            .collect();
        let size = self.history.first_size();
        match edits.iter().rposition(|edit| edit.as_import().is_some()) {
            Some(import) => edits = edits.split_off(import + 1),
            // The recipe will be run on a table of the usual size.
            None if !Size::PUZZLE.holds(size.corner()) => {
                edits.insert(0, Edit::new(Resize { size }))
            }
            None => {}
        }
        let script: String = edits
            .iter()
            .map(|edit| edit.spell(&self.history.pool().texts()) + "\n")
            .collect();
        let Some(path) = path else {
            return Ok(Answer::Document(script).into());
        };

        let file = Path::new(&path);
        store::check_replaceable(file, force)?;
        // Only an older recipe is replaced unasked, and not by nothing: `recipe` is an easy slip for `source`.
        let is_expendable = |old: Vec<u8>| {
            old.is_empty()
                || (!edits.is_empty()
                    && str::from_utf8(&old).is_ok_and(|old| are_edits(old.lines())))
        };
        if !force && file.is_file() && !fs::read(file).is_ok_and(is_expendable) {
            let why = if edits.is_empty() {
                "there are no edits to write"
            } else {
                "it is no recipe"
            };
            let error = Error::new(format!("{path} exists, and {why}"))
                .with_kind(ErrorKind::WouldOverwrite);
            return Err(error.with_hint(format!(
                "`source {}` runs a script; to replace the file, add --force",
                quote(&path)
            )));
        }
        let written = Draft::new(file).and_then(|mut draft| {
            draft
                .file()
                .write_all(script.as_bytes())
                .and_then(|()| draft.replace())
        });
        written.map_err(|error| Error::io("write", file, &error))?;
        Ok(detail.done(Done::WroteRecipe {
            path,
            edits: edits.len(),
        }))
    }
}

/// Whether the lines are edits, with nothing else but comments and blanks.
pub(super) fn are_edits<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let scratch = Pool::default();
    let mut commands = lines
        .filter_map(|line| command::parse(line, &scratch).transpose())
        .peekable();
    commands.peek().is_some() && commands.all(|command| matches!(command, Ok(Command::Edit(_))))
}
