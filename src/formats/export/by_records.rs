//! The exports that take a table as records: the typed formats, additions to an output, and a
//! stack whose rows have waited in a spool.

use std::io::Write;

use super::records::{Records, WriteFailure};
use super::spool::Spool;
use super::{Export, ExportFormat, Exported, appended, parquet, schema, sqlite};
use crate::base::atomic::Draft;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;

impl Export {
    /// Whether it can write nothing until it has seen every row.
    pub(crate) fn needs_all_records(&self) -> bool {
        self.changes_file() || self.format == ExportFormat::Parquet
    }

    /// Whether it changes a part of its file, and leaves the rest.
    pub(crate) fn changes_file(&self) -> bool {
        self.options.appends() || self.format == ExportFormat::Sqlite
    }

    /// Adds its rows below row 1 to `spool`, as those of the input called `name`.
    pub(crate) fn add_to(&self, spool: &mut Spool, name: &str) -> Result<()> {
        let added = self.records().visit_rows(|row| Ok(spool.add(row)?));
        added.map_err(|failure| self.failure(failure))?;
        spool.end_input(name)
    }

    /// Makes it write the rows of `spool` under these names, in place of its table.
    pub(crate) fn of_spool(self, spool: Spool, names: Vec<String>) -> Export {
        let spooled = Some((spool, names));
        Export { spooled, ..self }
    }

    /// Makes it refuse to replace a table of a database without `--force`, even one of cellog's.
    pub(crate) fn spare_own_table(&mut self) {
        self.replaces_own_table = false;
    }

    /// The table that it writes, if it goes into a database.
    pub(crate) fn table_name(&self) -> Option<&str> {
        (self.format == ExportFormat::Sqlite).then(|| self.options.table_in(self.path()))
    }

    pub(super) fn takes_records(&self) -> bool {
        self.needs_all_records() || self.spooled.is_some()
    }

    /// As [`Export::write_file`].
    pub(super) fn write_records(&self) -> Result<Exported, WriteFailure> {
        let (records, path, options) = (self.records(), self.path(), &self.options);
        let mut exported = Exported::default();
        let mut output = self.path.clone();
        if let Some(name) = self.table_name() {
            let table = sqlite::Destination {
                path,
                name,
                options,
                replaces_own: self.replaces_own_table,
            };
            exported = table.write(&records)?;
            output = table.described();
        } else if let Some(delimiter) = self.delimiter().filter(|_| options.appends()) {
            exported = appended::append(&records, path, delimiter, options)?;
        } else {
            let mut draft = Draft::new(path)?;
            self.write_records_to(draft.file(), &mut exported)?;
            draft.replace()?;
        }
        let rows = count(records.count, "row");
        let deed = match (options.appends(), &options.replace) {
            (false, _) => format!("wrote {rows} to {output}"),
            (true, None) => format!("added {rows} to {output}"),
            (true, Some(_)) => {
                let removed = count(exported.removed, "old row");
                format!("added {rows} to {output}, and removed {removed}")
            }
        };
        exported.answer.insert_str(0, &deed);
        Ok(exported)
    }

    /// For the formats that are written from start to end.
    pub(super) fn write_records_to(
        &self,
        out: &mut dyn Write,
        exported: &mut Exported,
    ) -> Result<(), WriteFailure> {
        let records = self.records();
        if let Some(delimiter) = self.delimiter() {
            exported.warnings = appended::write(&records, delimiter, &self.options, out)?;
            return Ok(());
        }
        let types = schema::types_of(&records)?;
        exported.answer = schema::describe(&records.names, &types);
        parquet::write(&records, &types, out)
    }

    fn records(&self) -> Records<'_> {
        match &self.spooled {
            Some((spool, names)) => Records::of_spool(spool, names.clone(), &self.progress),
            None => Records::of_table(&self.table, self.used, self.groups(), &self.progress),
        }
    }

    /// Refuses the options that would otherwise be ignored, and so have the output replaced.
    pub(super) fn check_record_options(&self) -> Result<()> {
        let (options, table) = (&self.options, self.table_name());
        let (cause, hint) = if self.changes_file() && self.path == "-" {
            (
                "a database or an --append needs a file, and - prints",
                "give the name of the output",
            )
        } else if options.appends() && self.delimiter().is_none() && table.is_none() {
            (
                "--append and --replace add rows only to csv, tsv and sqlite",
                "write one of those, or give all the files at once, as in `cellog 2026-*.csv -o all.parquet`",
            )
        } else if options.into.is_some() && table.is_none() {
            (
                "--into names a table in a database, and this output is not a database",
                "end its name in .sqlite or .db",
            )
        } else if table.is_some_and(|name| !sqlite::is_table_name(name)) {
            (
                "the name of a table cannot be empty, start with sqlite_ or have a NUL character",
                "--into gives the table another name",
            )
        } else {
            return Ok(());
        };
        Err(Error::new(cause).with_hint(hint))
    }
}
