//! The `import` command: a table file becomes one step.

pub(super) mod formulas;

use std::fs;
use std::path::Path;

use super::recipe::are_edits;
use super::{Done, Session};
use crate::base::clock::Time;
use crate::base::doubt::Doubt;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::threads::side_by_side;
use crate::edits::Edit;
use crate::formats::{self, ImportOptions, Imported};
use crate::history::Event;
use crate::store::ImportRecord;
use crate::table::{ImportDraft, MAX_TEXT, Meter};

impl Session {
    pub(super) fn import(
        &mut self,
        path: String,
        options: &ImportOptions,
        now: Time,
    ) -> Result<Done> {
        let imported = formats::import(&path, options, &self.progress);
        let imported = imported.map_err(|error| error.if_missing(Path::new(&path)))?;
        self.take_import(imported, now)
    }

    /// Makes a step of a sheet that has been read.
    pub(crate) fn take_import(&mut self, imported: Imported, now: Time) -> Result<Done> {
        let Imported {
            source,
            sheet,
            warnings,
            doubts,
        } = imported;
        let path = source.path.clone();
        let name = if path == "-" { "standard input" } else { &path };
        let accepted = Doubt::settle(&doubts, self.accepts).map_err(|error| error.at(name))?;
        let first_texts: Vec<String> = sheet.texts.iter().take(3).map(Into::into).collect();
        let (mut meter, mut buffer) = (Meter::new(&self.progress), Vec::new());
        let pool = self.history.pool();
        let (draft, record) = side_by_side(
            || pool.within(MAX_TEXT, || ImportDraft::of(&sheet, pool, &mut meter)),
            || ImportRecord::new(&source, &sheet, &mut buffer, &self.progress),
        )
        .map_err(Error::new)?;
        self.progress.check()?;
        let record = record?;
        let draft = draft.map_err(|error| Error::new(error).at(&path))?;
        let import = draft.finish(source.clone(), sheet);
        let hidden = import.hidden;
        let is_script =
            import.table.used().cols == 1 && are_edits(first_texts.iter().map(String::as_str));
        let answer = import.answer(&self.history.hold_table()?);

        self.apply(&Event::Edit(Edit::import(import)), now)?;
        self.calculate_from_now_on();
        self.journal.append_import(&record, now);
        self.imported.extend(fs::canonicalize(&path));

        if hidden > 0 {
            self.warnings.push(format!(
                "did not import {} hidden under a merge, since merged cells show only their first value",
                count(hidden, "value")
            ));
        }
        self.warnings.extend(accepted.into_iter().chain(warnings));
        if is_script {
            self.warnings.push(format!(
                "{path} was read as a table but looks like a script, which `source` or -f runs"
            ));
        }
        Ok(Done::Imported(answer, self.history.table()?.clone().into()))
    }
}
