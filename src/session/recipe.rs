//! The `recipe` command: the edits in effect, as a script.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::{Answer, Detail, Done, Outcome, Session};
use crate::base::atomic::Draft;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::quote_path;
use crate::cleaning::recipe::Recipe;
use crate::command::{self, Command, Request};
use crate::history::StepId;
use crate::store;
use crate::table::Pool;

impl Session {
    pub(super) fn recipe(
        &mut self,
        path: Option<String>,
        force: bool,
        checked: bool,
        at: StepId,
        detail: Detail,
    ) -> Result<Outcome> {
        let recipe = Recipe::of(&mut self.history, at)?;
        let script = match checked {
            true => recipe.checked(&self.progress)?,
            false => recipe.plain(),
        };
        let script = self.with_notes(script, !checked, at)?;
        let edits = script.lines().filter(|line| !line.starts_with('#')).count();
        let is_unchecked = !checked && edits > 0 && recipe.source().is_some();
        let Some(path) = path else {
            return Ok(Answer::Recipe {
                script,
                is_unchecked,
            }
            .into());
        };

        let file = Path::new(&path);
        store::check_replaceable(file, force)?;
        // Only an older recipe is replaced unasked, and not by nothing: `recipe` is an easy slip for `source`.
        let is_expendable = |old: Vec<u8>| {
            old.is_empty()
                || (edits > 0 && str::from_utf8(&old).is_ok_and(|old| are_edits(old.lines())))
        };
        if !force && file.is_file() && !fs::read(file).is_ok_and(is_expendable) {
            let why = if edits == 0 {
                "there are no edits to write"
            } else {
                "it is no recipe"
            };
            let error = Error::new(format!("{path} exists, and {why}"))
                .with_kind(ErrorKind::WouldOverwrite);
            return Err(error.with_hint(format!(
                "`source {}` runs a script; to replace the file, add --force",
                quote_path(&path)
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
            edits,
            is_unchecked,
        }))
    }
}

/// Whether the lines are those of a recipe, with nothing else but comments and blanks.
pub(super) fn are_edits<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let scratch = Pool::default();
    let mut commands = lines
        .filter_map(|line| command::parse(line, &scratch).transpose())
        .peekable();
    commands.peek().is_some()
        && commands.all(|command| match command {
            Ok(Command::Other(request)) => matches!(*request, Request::RecipeLine),
            other => matches!(other, Ok(Command::Edit(_))),
        })
}
