//! Writing a table's used area as it streams out, to a file or to any other sink.

mod addition;
mod appended;
mod by_records;
mod concealment;
mod cover;
mod delimited;
mod html;
mod job;
mod json;
mod lineup;
mod markdown;
mod options;
mod parquet;
mod records;
mod relay;
mod schema;
mod spool;
mod sqlite;
mod waiting;
mod xlsx;

use std::io::{self, BufWriter, Write};
use std::path::Path;

pub(crate) use concealment::{Concealment, Veil};
pub(crate) use lineup::{Lineup, NamedColumn};
pub(crate) use options::{ExportFormat, ExportOptions, Merged};
pub(crate) use spool::{Spool, temporary_file};
pub(crate) use xlsx::{ParsedStyle, TypedValue};

use crate::base::atomic::Draft;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::formats::import::{is_named_as_workbook, is_workbook};
use crate::table::{EditError, Shape, Size, Table};
use job::ExportJob;
use records::WriteFailure;

/// An export that has passed every check that comes before writing.
pub(crate) struct Export {
    table: Table,
    used: Size,
    with_header: bool,
    concealment: Concealment,
    path: String,
    format: ExportFormat,
    options: ExportOptions,
    progress: Progress,
    /// The rows of a stack and its header, if they are written in place of the table.
    spooled: Option<(Spool, Vec<String>)>,
    replaces_own_table: bool,
}

/// What has become of an export to a file.
#[derive(Default)]
pub(crate) struct Exported {
    /// For the prompt: `wrote 3 rows and 2 columns to out.csv`.
    pub(crate) answer: String,
    pub(crate) warnings: Vec<String>,
    /// How many old rows `--replace` has removed.
    removed: u64,
}

impl Export {
    /// `path` is `-` for standard output, which takes CSV unless the options say otherwise.
    pub(crate) fn new(
        table: Table,
        path: &str,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<Export> {
        if options.writes_back {
            return Err(
                Error::new("--write-back writes one workbook, and no stack of tables")
                    .with_hint("give one file, and pick its sheet with --sheet"),
            );
        }
        let named = match path {
            "-" => Some(ExportFormat::Csv),
            _ => ExportFormat::of(Path::new(path)),
        };
        let Some(format) = options.format.or(named) else {
            let error = Error::new(format!(
                "the name {path} does not say which format to write"
            ));
            return Err(error.with_hint(
                "end it in .csv, .tsv, .xlsx, .html, .json, .md, .parquet or .sqlite, or add --format; - prints CSV",
            ));
        };
        let used = table.used();
        EditError::check_cells(used.rect().map_or(0, |rect| rect.area())).map_err(|error| {
            Error::new(error).with_hint(format!(
                "the used area is {used}; DELETE the far rows or columns first"
            ))
        })?;
        let export = Export {
            table,
            used,
            with_header: true,
            concealment: Concealment::default(),
            path: path.into(),
            format,
            options: options.clone(),
            progress: progress.clone(),
            spooled: None,
            replaces_own_table: true,
        };
        export.check_record_options()?;
        Ok(export)
    }

    /// What parts its fields, if it is delimited text. Only that can be written in parts, one after another.
    pub(crate) fn delimiter(&self) -> Option<u8> {
        match self.format {
            ExportFormat::Csv => Some(b','),
            ExportFormat::Tsv => Some(b'\t'),
            _ => None,
        }
    }

    /// Writes just this much, though its last lines may be empty. Only delimited text can go on
    /// from an earlier part, without row 1.
    pub(crate) fn into_part(mut self, used: Size, with_header: bool) -> Export {
        self.options.bom &= with_header;
        Export {
            used,
            with_header,
            ..self
        }
    }

    pub(crate) fn path(&self) -> &Path {
        Path::new(&self.path)
    }

    pub(crate) fn options(&self) -> &ExportOptions {
        &self.options
    }

    /// Whether its format can hide a line or strike out a value. The others have only the values.
    pub(crate) fn can_conceal(&self) -> bool {
        matches!(self.format, ExportFormat::Xlsx | ExportFormat::Html)
    }

    pub(crate) fn keeps_number_formats(&self) -> bool {
        self.format == ExportFormat::Xlsx
    }

    pub(crate) fn conceal(&mut self, concealment: Concealment) {
        self.concealment = concealment;
    }

    /// Whether a database is at its path, of which it would leave nothing.
    pub(crate) fn would_replace_a_database(&self) -> bool {
        !self.changes_file() && sqlite::is_database(self.path())
    }

    /// Whether a workbook is at its path, other than a plain export that nobody has saved since.
    pub(crate) fn would_replace_a_workbook(&self) -> bool {
        let Ok(old) = files::open_plain(self.path()) else {
            return false;
        };
        // Whatever has such a name, cellog did not write it as xlsx. It may be a bank's web page.
        let is_named_so = self.format == ExportFormat::Xlsx
            && is_named_as_workbook(self.path())
            && old.metadata().is_ok_and(|old| old.len() > 0);
        (is_named_so || is_workbook(self.path())) && !xlsx::is_own_export(old)
    }

    /// Writes to the file at its path. Either all of it happens or none.
    pub(crate) fn write_file(&self) -> Result<Exported> {
        if self.takes_records() {
            let mut exported = self.write_records().map_err(|it| self.failure(it))?;
            exported.warnings.extend(self.idle_options());
            return Ok(exported);
        }
        let failed = |error: io::Error| self.failure(error.into());
        let mut draft = Draft::new(self.path()).map_err(failed)?;
        let warnings = self.write_to(draft.file())?;
        draft.replace().map_err(failed)?;
        let Size { rows, cols } = self.used;
        let (rows, cols) = (count(rows, "row"), count(cols, "column"));
        Ok(Exported {
            answer: format!("wrote {rows} and {cols} to {}", self.path),
            warnings,
            removed: 0,
        })
    }

    /// Returns the warnings.
    pub(crate) fn write_to(&self, out: &mut dyn Write) -> Result<Vec<String>> {
        let mut warnings = self.idle_options();
        let written = if self.takes_records() {
            let mut exported = Exported::default();
            let written = self.write_records_to(out, &mut exported);
            warnings.extend(exported.warnings);
            written
        } else {
            self.write_cells(out, &mut warnings).map_err(Into::into)
        };
        written.map_err(|failure| self.failure(failure))?;
        Ok(warnings)
    }

    fn write_cells(&self, out: &mut dyn Write, warnings: &mut Vec<String>) -> io::Result<()> {
        let (pool, groups) = (self.table.pool(), self.groups());
        let (texts, styles) = (&*pool.texts(), &*pool.styles());
        let Export {
            used,
            with_header,
            format,
            ref concealment,
            ref path,
            ref options,
            ref progress,
            ..
        } = *self;
        relay::run(&self.table, used.cols, out, |blocks, output| {
            let job = ExportJob {
                used,
                with_header,
                groups: &groups,
                concealment,
                texts,
                styles: styles.list(),
                options,
                progress,
                blocks,
            };
            let mut out = BufWriter::with_capacity(1 << 16, output);
            match format {
                ExportFormat::Csv => delimited::write(&job, b',', &mut out, warnings),
                ExportFormat::Tsv => delimited::write(&job, b'\t', &mut out, warnings),
                ExportFormat::Xlsx => xlsx::write(&job, &mut out, warnings),
                ExportFormat::Html => html::write(&job, path, &mut out, warnings),
                ExportFormat::Json => json::write(&job, &mut out),
                ExportFormat::Markdown => markdown::write(&job, &mut out),
                ExportFormat::Parquet | ExportFormat::Sqlite => unreachable!("they take records"),
            }?;
            out.flush()
        })
    }

    /// None if every member is simply written with its value.
    fn groups(&self) -> Vec<Shape> {
        let has_merges = matches!(
            self.format,
            ExportFormat::Xlsx | ExportFormat::Html | ExportFormat::Json
        );
        let is_blanking = self.options.merged == Some(Merged::Blank) && self.is_plain_text();
        match self.used.rect() {
            Some(used) if has_merges || is_blanking => self.table.merges(&used.into()),
            _ => Vec::new(),
        }
    }

    fn is_plain_text(&self) -> bool {
        self.delimiter().is_some() || self.format == ExportFormat::Markdown
    }

    /// A warning for each option that this format has no use for.
    fn idle_options(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.options.merged.is_some() && !self.is_plain_text() {
            warnings.push("--merged applies only to csv, tsv and md".into());
        }
        if self.options.bom && self.delimiter().is_none() {
            warnings.push("--bom applies only to csv and tsv".into());
        }
        warnings
    }

    /// A writer passes a refusal of its own as it is, or within an `io::Error`.
    fn failure(&self, failure: WriteFailure) -> Error {
        let error = failure.downcast::<io::Error>();
        let error = error.map_or_else(io::Error::other, |error| *error);
        match (self.progress.check(), error.downcast::<Error>()) {
            (Err(interrupted), _) => interrupted.into(),
            (_, Ok(refusal)) => refusal,
            (_, Err(error)) => Error::io("write", self.path(), &error),
        }
    }
}
