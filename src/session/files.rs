//! The commands that read and write files other than sessions: `import`, `export` and `recipe`.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::rc::Rc;

use super::{Answer, Detail, Done, Outcome, Session};
use crate::atomic::Draft;
use crate::clock::Time;
use crate::command::{self, Command, quote, spell};
use crate::error::{Error, Result};
use crate::formats::{self, ExportOptions, ImportOptions};
use crate::history::Event;
use crate::phrase::count;
use crate::store;
use crate::table::{Edit, Import, Pool, Size};

impl Session {
    pub(super) fn import(
        &mut self,
        path: String,
        options: &ImportOptions,
        now: Time,
    ) -> Result<Done> {
        let read = formats::import(&path, options, &self.progress)?;
        let import = Import::new(read.source, &read.sheet, self.history.pool())
            .map_err(|error| Error::new(error).at(&path))?;
        let (sheet, hidden, used) = (
            import.source.sheet.clone(),
            import.hidden,
            import.table.used(),
        );
        let merges = import.table.group_count();
        let is_script = used.cols == 1 && are_edits(read.sheet.texts.iter().take(3));
        let replaced = self.history.hold_table()?.used() != Size::default();

        let event = Event::Edit(Edit::Import(Rc::new(import)));
        self.apply(&event, now)?;
        self.journal
            .append_import(&event, read.sheet, self.history.pool(), now);
        self.imported.extend(fs::canonicalize(&path));

        if hidden > 0 {
            self.warnings.push(format!(
                "left behind: {} hidden under a merge",
                count(hidden, "value")
            ));
        }
        self.warnings.extend(read.warnings);
        if is_script {
            self.warnings.push(format!(
                "{path} was read as a table but looks like a script, which `source` or -f runs"
            ));
        }
        Ok(Done::Imported {
            path,
            sheet,
            used,
            merges,
            replaced,
        })
    }

    pub(super) fn export(
        &mut self,
        path: String,
        options: &ExportOptions,
        detail: Detail,
    ) -> Result<Outcome> {
        let table = self.history.table()?.clone();
        if path == "-" {
            let (csv, warnings) = formats::export_text(&table, options, &self.progress)?;
            self.warnings.extend(warnings);
            return Ok(Answer::Document(csv).into());
        }
        let file = Path::new(&path);
        store::check_not_in_use(file)?;
        let precious = match options.force {
            false if self.has_imported(file) => Some(
                "a file that this session imported, and an export keeps only values and merges",
            ),
            false if store::is_session(file) => Some("a session"),
            _ => None,
        };
        if let Some(what) = precious {
            let error = Error::new(format!("{path} is {what}"));
            return Err(error.with_hint("export under another name, or add --force to replace it"));
        }
        self.warnings
            .extend(formats::export(&table, file, options, &self.progress)?);
        Ok(detail.done(Done::Exported {
            path,
            used: table.used(),
        }))
    }

    pub(super) fn recipe(
        &mut self,
        path: Option<String>,
        force: bool,
        detail: Detail,
    ) -> Result<Outcome> {
        let mut edits: Vec<Edit> = self
            .history
            .edits_in_effect(None)?
            .into_iter()
            .map(|(_, edit)| edit)
            .collect();
        let size = self.history.first_size();
        match edits
            .iter()
            .rposition(|edit| matches!(edit, Edit::Import(_)))
        {
            Some(import) => drop(edits.drain(..=import)),
            // The recipe will be run on a table of the usual size.
            None if !Size::PUZZLE.holds(size.corner()) => edits.insert(0, Edit::Resize(size)),
            None => {}
        }
        let script: String = edits
            .iter()
            .map(|edit| spell(edit, &self.history.pool().texts()) + "\n")
            .collect();
        let Some(path) = path else {
            return Ok(Answer::Document(script).into());
        };

        let file = Path::new(&path);
        store::check_not_in_use(file)?;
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
            let error = Error::new(format!("{path} exists, and {why}"));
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

    /// An earlier run may have had another current folder, so a file is also known by its name and checksum.
    fn has_imported(&self, path: &Path) -> bool {
        let is_it = |other: &Path| same_file::is_same_file(other, path).unwrap_or(false);
        let has_checksum =
            |checksum| fs::read(path).is_ok_and(|bytes| crc32fast::hash(&bytes) == checksum);
        self.imported.iter().any(|imported| is_it(imported))
            || self.history.sources().any(|source| {
                let typed = Path::new(&source.path);
                is_it(typed)
                    || (typed.file_name() == path.file_name() && has_checksum(source.checksum))
            })
    }
}

/// Whether the lines are edits, with nothing else but comments and blanks.
fn are_edits<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let scratch = Pool::default();
    let mut commands = lines
        .filter_map(|line| command::parse(line, &scratch).transpose())
        .peekable();
    commands.peek().is_some() && commands.all(|command| matches!(command, Ok(Command::Edit(_))))
}
