//! Table files: reading them into a sheet, and writing a table to them.
//!
//! Nothing here knows of edits or of the history.

mod built_in;
mod export;
mod formulas;
mod import;
mod number_format;
mod recalculator;
mod scalar;
mod write_back;

use std::path::Path;

pub(crate) use export::{
    Concealment, Export, ExportFormat, ExportOptions, Lineup, Merged, NamedColumn, ParsedStyle,
    Spool, TypedValue, Veil, temporary_file,
};
pub(crate) use import::{
    Imported, SheetSurvey, TableFile, import, parse_delimiter, parse_encoding,
    reserve_standard_input,
};

pub(crate) use number_format::as_percentage;
pub(crate) use recalculator::Recalculator;
pub(crate) use write_back::write_back;

pub(crate) use crate::table::ImportOptions;
use crate::table::{Rect, Size, Span, column_number};

/// The most rows and columns that the HTML standard lets one cell span.
const HTML_ROWS_SPANNED: u32 = 65_534;
const HTML_COLS_SPANNED: u32 = 1000;

/// Whether the name says that the file holds a table. A `txt` file may as well be a script.
pub(crate) fn is_table_file(path: &Path) -> bool {
    import::is_named_as_workbook(path) || ExportFormat::of(path).is_some()
}

fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// A range as files write it: `B2`, `$B$2:$D$5`, or `B:D` and `2:5`, which run to the sheet's edge.
fn range_of(text: &str) -> Option<Rect> {
    let corner = |text: &str| {
        let text = text.trim().trim_start_matches('$');
        let digits = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let col = column_number(&text[..text.len() - digits.len()]);
        let row = match digits.trim_start_matches('$') {
            "" => None,
            digits => Some(digits.parse::<u32>().ok().filter(|&row| row > 0)?),
        };
        (row.is_some() || col.is_some()).then_some((row, col))
    };
    let (from, to) = text.split_once(':').unwrap_or((text, text));
    let (from, to) = (corner(from)?, corner(to)?);
    let span = |from: Option<u32>, to: Option<u32>, edge| {
        Span::between(from.unwrap_or(1), to.unwrap_or(edge))
    };
    Some(Rect {
        rows: span(from.0, to.0, Size::MAX.rows),
        cols: span(from.1, to.1, Size::MAX.cols),
    })
}

/// The UTF-16 unit that `text` starts to name in xlsx's spelling: `_x000D`, which `_` completes.
fn escaped_unit(text: &str) -> Option<u16> {
    let digits = text.strip_prefix("_x")?.get(..4)?;
    u16::from_str_radix(digits, 16)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}

/// `text` as it stands in xlsx. What XML cannot hold is spelled `_x000D_`, and so is the `_` of a text
/// that starts like that.
fn xlsx_text(text: &str) -> std::borrow::Cow<'_, str> {
    let (mut new, mut done) = (String::new(), 0);
    for (at, c) in text.char_indices() {
        let escaped = match c {
            '\t' | '\n' => continue,
            '&' => "&amp;".into(),
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '_' if escaped_unit(&text[at..]).is_none() => continue,
            '_' | ..' ' | '\u{fffe}' | '\u{ffff}' => format!("_x{:04X}_", u32::from(c)),
            _ => continue,
        };
        new.extend([&text[done..at], &escaped]);
        done = at + c.len_utf8();
    }
    match done {
        0 => text.into(),
        _ => (new + &text[done..]).into(),
    }
}
