//! The `export` command.

mod write_back;

use std::io::Write;
use std::path::Path;

use super::follow::are_waiting;
use super::import::formulas::unknown_results;
use super::storage::FileStamp;
use super::{Answer, Detail, Done, Outcome, Session};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::formats::{Export, ExportOptions};
use crate::syntax::lost_signs;

impl Session {
    pub(super) fn export(
        &mut self,
        path: String,
        options: &ExportOptions,
        detail: Detail,
    ) -> Result<Outcome> {
        if options.writes_back {
            return self.write_back(path, options, detail);
        }
        let table = self.history.table()?.clone();
        let mut export = Export::new(table, &path, options, &self.progress)?;
        if export.can_conceal() {
            export.conceal(self.concealment()?);
        }
        if path == "-" {
            self.settle_export(&export)?;
            let write = move |out: &mut dyn Write| export.write_to(out);
            return Ok(Answer::Stream(Box::new(write)).into());
        }
        let file = Path::new(&path);
        let loss = self.check_export_spares(&mut export, detail)?;
        self.settle_export(&export)?;
        let written = export.write_file();
        let exported = written.map_err(|error| error.if_missing(file))?;
        self.warnings.extend(exported.warnings);
        self.warnings.extend(loss);
        // A file that rows were added to holds more than this session's work.
        if !options.appends() {
            self.exported.extend(FileStamp::of(file));
        }
        Ok(detail.done(Done::Exported(exported.answer)))
    }

    /// Refuses if the current table may be wrong once it is written as `export` is.
    pub(crate) fn settle_export(&mut self, export: &Export) -> Result<()> {
        let accepts = export.options().accepts;
        let mut doubts = Vec::from_iter(self.doubt_of_stop(accepts));
        doubts.extend(unknown_results(self.history.table()?));
        if !export.keeps_number_formats() {
            doubts.extend(lost_signs(self.history.table()?));
        }
        self.settle(&doubts, accepts)
    }

    /// Only the `--accept` of `export` itself passes this. On the command line that option asks for
    /// a recipe to go on past its stops, and not for a table that is half cleaned.
    pub(super) fn doubt_of_stop(&self, export_accepts: bool) -> Option<Doubt> {
        let waiting = are_waiting(self.history.waiting_lines()?);
        let doubt = Doubt::new(
            DoubtKind::Unfinished,
            format!("the table is not finished: --like stopped, and {waiting}"),
            "`resume` goes on, and `accept` goes past the stop; \
             to write the table as it stands, add --accept to an `export` command",
        );
        Some(match export_accepts {
            true => doubt.guessing("it is written as it stands"),
            false => doubt,
        })
    }
}
