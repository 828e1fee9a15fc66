//! Writing a table's used area as it streams out, to a file or to any other sink.

mod concealment;
mod cover;
mod delimited;
mod html;
mod job;
mod json;
mod markdown;
mod options;
mod relay;
mod xlsx;

use std::io::{self, BufWriter, Write};
use std::path::Path;

pub(crate) use concealment::{Concealment, Veil};
pub(crate) use options::{ExportFormat, ExportOptions, Merged};
pub(crate) use xlsx::{ParsedStyle, TypedValue};

use crate::base::atomic::Draft;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::progress::Progress;
use crate::formats::import::{is_named_as_workbook, is_workbook};
use crate::table::{EditError, Shape, Size, Table};
use job::ExportJob;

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
                "end it in .csv, .tsv, .xlsx, .html, .json or .md, or add --format; - prints CSV",
            ));
        };
        let used = table.used();
        EditError::check_cells(used.rect().map_or(0, |rect| rect.area())).map_err(|error| {
            Error::new(error).with_hint(format!(
                "the used area is {used}; DELETE the far rows or columns first"
            ))
        })?;
        Ok(Export {
            table,
            used,
            with_header: true,
            concealment: Concealment::default(),
            path: path.into(),
            format,
            options: options.clone(),
            progress: progress.clone(),
        })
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

    pub(crate) fn used(&self) -> Size {
        self.used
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

    /// Replaces the file at its path atomically, and returns the warnings.
    pub(crate) fn write_file(&self) -> Result<Vec<String>> {
        let mut draft = Draft::new(Path::new(&self.path)).map_err(|error| self.failure(error))?;
        let warnings = self.write_to(draft.file())?;
        draft.replace().map_err(|error| self.failure(error))?;
        Ok(warnings)
    }

    /// Returns the warnings.
    pub(crate) fn write_to(&self, out: &mut dyn Write) -> Result<Vec<String>> {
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
        let mut warnings = self.idle_options();
        let written = relay::run(&self.table, used.cols, out, |blocks, output| {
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
                ExportFormat::Csv => delimited::write(&job, b',', &mut out, &mut warnings),
                ExportFormat::Tsv => delimited::write(&job, b'\t', &mut out, &mut warnings),
                ExportFormat::Xlsx => xlsx::write(&job, &mut out, &mut warnings),
                ExportFormat::Html => html::write(&job, path, &mut out, &mut warnings),
                ExportFormat::Json => json::write(&job, &mut out),
                ExportFormat::Markdown => markdown::write(&job, &mut out),
            }?;
            out.flush()
        });
        written.map_err(|error| self.failure(error))?;
        Ok(warnings)
    }

    /// None if every member is simply written with its value.
    fn groups(&self) -> Vec<Shape> {
        let has_merges = matches!(
            self.format,
            ExportFormat::Xlsx | ExportFormat::Html | ExportFormat::Json
        );
        match self.used.rect() {
            Some(used) if has_merges || self.options.merged == Some(Merged::Blank) => {
                self.table.merges(&used.into())
            }
            _ => Vec::new(),
        }
    }

    /// A warning for each option that this format has no use for.
    fn idle_options(&self) -> Vec<String> {
        let is_delimited = self.delimiter().is_some();
        let mut warnings = Vec::new();
        if self.options.merged.is_some() && !is_delimited && self.format != ExportFormat::Markdown {
            warnings.push("--merged applies only to csv, tsv and md".into());
        }
        if self.options.bom && !is_delimited {
            warnings.push("--bom applies only to csv and tsv".into());
        }
        warnings
    }

    /// A writer passes a refusal of its own through the `io::Error`.
    fn failure(&self, error: io::Error) -> Error {
        match (self.progress.check(), error.downcast::<Error>()) {
            (Err(interrupted), _) => interrupted.into(),
            (_, Ok(refusal)) => refusal,
            (_, Err(error)) => Error::io("write", Path::new(&self.path), &error),
        }
    }
}
