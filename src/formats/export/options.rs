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
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ExportFormat {
    Csv,
    Tsv,
    Xlsx,
    Html,
    Json,
    Markdown,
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
            _ => Err(Error::new(format!(
                "--format takes csv, tsv, xlsx, html, json or md, not `{name}`"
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
