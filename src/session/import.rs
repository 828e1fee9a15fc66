//! The `import` command: a table file becomes one step.

use std::fs;

use super::recipe::are_edits;
use super::{Done, Session};
use crate::clock::Time;
use crate::edits::Edit;
use crate::error::{Error, Result};
use crate::formats::{self, ImportOptions};
use crate::history::Event;
use crate::phrase::count;
use crate::table::Import;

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
        let hidden = import.hidden;
        let is_script = import.table.used().cols == 1 && are_edits(read.sheet.texts.iter().take(3));
        let answer = import.answer(&self.history.hold_table()?);

        let source = import.source.clone();
        self.apply(&Event::Edit(Edit::import(import)), now)?;
        self.journal.append_import(&source, read.sheet, now);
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
        Ok(Done::Edited(answer))
    }
}
