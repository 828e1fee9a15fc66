//! Writing a table's used area to a file, atomically, in the format that its extension names.

mod delimited;
mod html;
mod json;
mod xlsx;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::str::FromStr;

use crate::atomic::Draft;
use crate::error::{Error, Result};
use crate::phrase::count;
use crate::progress::Progress;
use crate::table::{Cell, EditError, Shape, Size, Table};

#[derive(Debug, Clone, Default)]
pub(crate) struct ExportOptions {
    pub(crate) force: bool,
    pub(crate) merged: Option<Merged>,
    pub(crate) verbatim: bool,
    pub(crate) bom: bool,
}

/// What delimited text has in a group's members after the first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Merged {
    Fill,
    Blank,
}

impl FromStr for Merged {
    type Err = Error;

    fn from_str(word: &str) -> Result<Merged> {
        match word.to_ascii_lowercase().as_str() {
            "fill" => Ok(Merged::Fill),
            "blank" => Ok(Merged::Blank),
            _ => Err(Error::new(format!(
                "--merged takes fill or blank, not `{word}`"
            ))),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Delimited(u8),
    Xlsx,
    Html,
    Json,
}

impl Kind {
    pub(super) fn of(path: &Path) -> Option<Kind> {
        Some(match super::extension(path).as_str() {
            "csv" => Kind::Delimited(b','),
            "tsv" => Kind::Delimited(b'\t'),
            "xlsx" => Kind::Xlsx,
            "html" | "htm" => Kind::Html,
            "json" => Kind::Json,
            _ => return None,
        })
    }
}

/// One export under way.
struct Job<'a> {
    table: &'a Table,
    used: Size,
    options: &'a ExportOptions,
    progress: &'a Progress,
    warnings: Vec<String>,
}

/// Returns its warnings.
pub(crate) fn export(
    table: &Table,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Vec<String>> {
    let unknown = || {
        let error = Error::new(format!(
            "the name {} does not say which format to write",
            path.display()
        ));
        error.with_hint("end it in .csv, .tsv, .xlsx, .html or .json; - prints CSV")
    };
    let kind = Kind::of(path).ok_or_else(unknown)?;
    let mut job = Job::new(table, options, progress)?;
    if !matches!(kind, Kind::Delimited(_)) && (options.merged.is_some() || options.bom) {
        job.warnings
            .push("--merged and --bom apply only to csv and tsv".into());
    }
    let mut write = || {
        let mut draft = Draft::new(path)?;
        let mut out = BufWriter::with_capacity(1 << 16, draft.file());
        match kind {
            Kind::Delimited(delimiter) => job.delimited(&mut out, delimiter),
            Kind::Xlsx => job.xlsx(&mut out),
            Kind::Html => job.html(
                &mut out,
                &path.file_stem().unwrap_or_default().to_string_lossy(),
            ),
            Kind::Json => job.json(&mut out),
        }?;
        out.flush()?;
        drop(out);
        draft.replace()
    };
    write().map_err(|error| Error::io("write", path, &error))?;
    Ok(job.warnings)
}

/// Writes the table as CSV, and returns the warnings.
pub(crate) fn export_to(
    mut out: &mut dyn Write,
    table: &Table,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Vec<String>> {
    let mut job = Job::new(table, options, progress)?;
    job.delimited(&mut out, b',').map_err(Error::new)?;
    Ok(job.warnings)
}

/// Refuses a table that is too large to export.
pub(crate) fn check_exportable(table: &Table) -> Result<()> {
    Job::new(table, &ExportOptions::default(), &Progress::default()).map(|_| ())
}

impl<'a> Job<'a> {
    fn new(
        table: &'a Table,
        options: &'a ExportOptions,
        progress: &'a Progress,
    ) -> Result<Job<'a>> {
        let used = table.used();
        EditError::check_cells(used.rect().map_or(0, |rect| rect.area())).map_err(|error| {
            Error::new(error).with_hint(format!(
                "the used area is {used}; DELETE the far rows or columns first"
            ))
        })?;
        Ok(Job {
            table,
            used,
            options,
            progress,
            warnings: Vec::new(),
        })
    }

    /// The cells of each row of the used area. It reports progress, and fails once the user interrupts.
    fn rows(
        &self,
    ) -> impl Iterator<Item = io::Result<impl Iterator<Item = Cell> + use<>>> + use<'a> {
        let (Size { rows, cols }, progress) = (self.used, self.progress);
        (1..=rows).map(move |row| {
            progress.report(row.into(), rows.into())?;
            Ok((1..=cols).map(move |col| Cell { row, col }))
        })
    }

    fn merges(&self) -> Vec<Shape> {
        self.used
            .rect()
            .map(|rect| self.table.merges(rect))
            .unwrap_or_default()
    }

    /// For a format that merges only rectangles.
    fn merges_as_rects(&mut self) -> Vec<crate::table::Rect> {
        let merges = self.merges();
        let split: Vec<&Shape> = merges
            .iter()
            .filter(|shape| shape.rects().len() > 1)
            .collect();
        if let Some(first) = split.first() {
            let (groups, cell) = (count(split.len(), "group"), first.first_cell());
            self.warnings.push(format!(
                "{groups} that no rectangle fits (the first at {cell}): written as rectangles that each hold the value"
            ));
        }
        merges
            .iter()
            .flat_map(Shape::rects)
            .copied()
            .filter(|rect| rect.area() > 1)
            .collect()
    }
}
