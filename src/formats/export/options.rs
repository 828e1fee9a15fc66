//! What a user may say about the file to write.

use std::path::Path;
use std::str::FromStr;

use crate::base::error::{Error, Result};
use crate::formats::extension;

#[derive(Debug, Clone, Default)]
pub(crate) struct ExportOptions {
    pub(crate) force: bool,
    /// Whether each doubt of this export is settled by its best guess.
    pub(crate) accepts: bool,
    /// It outranks the extension.
    pub(crate) format: Option<ExportFormat>,
    pub(crate) merged: Option<Merged>,
    pub(crate) verbatim: bool,
    pub(crate) bom: bool,
    /// Whether the imported workbook is written, with the session's values in it.
    pub(crate) writes_back: bool,
    /// The table of a database.
    pub(crate) into: Option<String>,
    pub(crate) append: bool,
    /// The column whose values tell which old rows the new ones replace.
    pub(crate) replace: Option<String>,
    /// Whether rows are added even if their columns differ from the output's.
    pub(crate) union: bool,
}

impl ExportOptions {
    /// Whether the rows are added to those that the output has.
    pub(crate) fn appends(&self) -> bool {
        self.append || self.replace.is_some()
    }

    /// The table that they name in the database at `path`.
    pub(crate) fn table_in<'a>(&'a self, path: &'a Path) -> &'a str {
        let stem = || path.file_stem()?.to_str();
        self.into.as_deref().or_else(stem).unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ExportFormat {
    Csv,
    Tsv,
    Xlsx,
    Html,
    Json,
    Markdown,
    Parquet,
    Sqlite,
}

impl ExportFormat {
    /// The format that a file's extension names.
    pub(crate) fn of(path: &Path) -> Option<ExportFormat> {
        extension(path).parse().ok()
    }
}

impl FromStr for ExportFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<ExportFormat> {
        match name.trim_start_matches('.').to_ascii_lowercase().as_str() {
            "csv" => Ok(ExportFormat::Csv),
            "tsv" => Ok(ExportFormat::Tsv),
            "xlsx" => Ok(ExportFormat::Xlsx),
            "html" | "htm" => Ok(ExportFormat::Html),
            "json" => Ok(ExportFormat::Json),
            "md" | "markdown" => Ok(ExportFormat::Markdown),
            "parquet" => Ok(ExportFormat::Parquet),
            "sqlite" | "sqlite3" | "db" => Ok(ExportFormat::Sqlite),
            _ => Err(Error::new(format!(
                "--format takes csv, tsv, xlsx, html, json, md, parquet or sqlite, not `{name}`"
            ))),
        }
    }
}

/// What a format with no merges has in a group's members after the first.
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
