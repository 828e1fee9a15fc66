//! The `import` command: a table file becomes one step.

use std::fs;
use std::rc::Rc;

use super::recipe::are_edits;
use super::{Done, Session};
use crate::clock::Time;
use crate::error::{Error, Result};
use crate::formats::{self, ImportOptions};
use crate::history::Event;
use crate::phrase::count;
use crate::table::{Edit, Import, Size};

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

        let source = import.source.clone();
        self.apply(&Event::Edit(Edit::Import(Rc::new(import))), now)?;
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
        Ok(Done::Imported {
            path,
            sheet,
            used,
            merges,
            replaced,
        })
    }
}
