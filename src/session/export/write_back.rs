//! `export --write-back`: handing the imported workbook back with the session's values in it.

use std::io::Write;
use std::path::Path;

use crate::base::atomic::Draft;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files;
use crate::base::phrase::count;
use crate::base::readers::Readers;
use crate::base::text::cut;
use crate::edits::Insert;
use crate::formats::{self, Export, ExportFormat, ExportOptions};
use crate::history::StepId;
use crate::session::spared::check_output;
use crate::session::storage::FileStamp;
use crate::session::{Answer, Detail, Done, Outcome, Session};
use crate::table::{LineChange, Table};

impl Session {
    pub(super) fn write_back(
        &mut self,
        path: String,
        options: &ExportOptions,
        detail: Detail,
    ) -> Result<Outcome> {
        let (table, file) = (self.history.table()?.clone(), Path::new(&path));
        let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
        let is_named_otherwise =
            ExportFormat::of(file).is_some_and(|format| format != ExportFormat::Xlsx);
        if options
            .format
            .map_or(is_named_otherwise, |format| format != ExportFormat::Xlsx)
        {
            return Err(
                Error::new("--write-back writes a workbook, and no other format")
                    .with_hint("end the name in .xlsx or .xlsm, or leave out --write-back"),
            );
        }
        if options.appends() || options.into.is_some() {
            let cause =
                "--write-back writes a workbook, which takes no --append, --replace or --into";
            return Err(Error::new(cause));
        }
        self.check_lines_are_in_place()?;
        let doubts = Vec::from_iter(self.doubt_of_stop(options.accepts));
        self.settle(&doubts, options.accepts)?;
        if path != "-"
            && !options.force
            && table
                .source()
                .is_some_and(|source| files::are_same(Path::new(&source.path), file))
        {
            return Err(
                Error::new(format!("{path} is the workbook that this session imported"))
                    .with_kind(ErrorKind::WouldOverwrite)
                    .with_hint("write it back under another name, or add --force to replace it"),
            );
        }
        let is_own = |own: &FileStamp| files::are_same(&own.path, file) && own.is_current();
        if path != "-" && !self.exported.iter().any(is_own) {
            let as_workbook = ExportOptions {
                format: Some(ExportFormat::Xlsx),
                writes_back: false,
                ..options.clone()
            };
            if !options.force {
                self.check_not_imported(file, false)?;
            }
            check_output(
                &Export::new(table.clone(), &path, &as_workbook, &self.progress)?,
                self.like_source.as_ref(),
            )?;
        }
        let written = formats::write_back(&table, &self.progress)?;
        // Excel opens no workbook whose name says otherwise of its macros than it does itself.
        let (right, wrong) = if written.has_macros {
            ("xlsm", "xlsx")
        } else {
            ("xlsx", "xlsm")
        };
        if [wrong, "xls", "xlsb", "ods"]
            .iter()
            .any(|other| extension == *other)
        {
            return Err(Error::new(format!(
                "the workbook is an {right}, and Excel would not open it as {path}"
            ))
            .with_hint(format!("end the name in .{right}")));
        }
        let bytes = written.bytes;
        if path == "-" {
            let write = move |out: &mut dyn Write| {
                out.write_all(&bytes)
                    .map_err(|error| Error::io("write", Path::new("-"), &error))?;
                Ok(written.warnings.clone())
            };
            return Ok(Answer::Stream(Box::new(write)).into());
        }
        let write = || {
            let mut draft = Draft::for_readers(
                file,
                table
                    .source()
                    .map_or(Readers::Anyone, |it| Readers::at(Path::new(&it.path))),
            )?;
            draft.file().write_all(&bytes)?;
            draft.replace()
        };
        write().map_err(|error| Error::io("write", file, &error).if_missing(file))?;
        self.warnings.extend(written.warnings);
        self.exported.extend(FileStamp::of(file));
        let changed = [
            (written.cells, "value"),
            (written.merges, "merge"),
            (written.results, "result"),
        ];
        let [cells, merges, results] = changed.map(|(number, noun)| count(number, noun));
        Ok(detail.done(Done::WrittenBack(format!(
            "wrote the workbook to {path}, with {cells}, {merges} and {results} changed"
        ))))
    }

    /// Formulas, charts and names in the workbook point to addresses, and would then mean other cells.
    /// A column that an edit adds after the last one moves none.
    fn check_lines_are_in_place(&mut self) -> Result<()> {
        let edits = self.history.edits_in_effect(self.history.head(), None)?;
        let Some(import) = edits
            .iter()
            .rposition(|(_, edit)| edit.as_import().is_some())
        else {
            return Ok(());
        };
        let mut table = self.history.table_at(StepId::START)?;
        for (index, (step, edit)) in edits
            .into_iter()
            .enumerate()
            .filter(|(_, (_, edit))| !edit.is_guard())
        {
            let tried = edit.try_on(&table, &self.progress)?;
            let is_added_at_end = |change: &LineChange| {
                let &LineChange::Insert {
                    dimension, before, ..
                } = change
                else {
                    return false;
                };
                let reach = |table: &Table| table.used().along(dimension);
                before > reach(&table).max(table.as_imported().map_or(0, reach))
                    && tried.edit.as_operation::<Insert>().is_none()
            };
            if let Some(change) = tried
                .line_changes
                .iter()
                .find(|change| index > import && !is_added_at_end(change))
            {
                let did = match change {
                    LineChange::Insert { dimension, .. } => {
                        format!("inserted {}s", dimension.noun())
                    }
                    LineChange::Delete(dimension, _) => format!("deleted {}s", dimension.noun()),
                    LineChange::Reorder(dimension, _) => format!("moved {}s", dimension.noun()),
                    _ => "moved rows and columns".into(),
                };
                let command = cut(&self.history.command_of(step), 60).into_owned();
                return Err(Error::new(format!("step {step} ({command}) has {did}, so the cells are no longer where the workbook has them"))
                    .with_hint(format!("`revert {step}` takes it back; or leave out --write-back to export the table alone")));
            }
            table = tried.table;
        }
        Ok(())
    }
}
