//! Reading delimited text as it streams by. Every field keeps its text, and every line its row.

mod delimiter;
mod fields;

use std::io::Read;

use encoding_rs::UTF_8;

use super::filler::Filler;
use super::text::Window;
use super::workbook::Content;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::table::{Cell, Dialect, EditError, ImportOptions, Sheet, SheetCell, StyleId};
use crate::values::MAX_VALUE;
use fields::{Quoting, field, line_end};

/// No field is read with less than this after its start, short of the file's end. It is more than
/// the longest value takes, so a field that runs out of the window is too long.
const LOOKAHEAD: usize = 5 * MAX_VALUE;

/// `usual` is the delimiter that the file's name suggests.
pub(super) fn read(input: impl Read, usual: u8, options: &ImportOptions) -> Result<Content> {
    let mut window = Window::new(input, options.encoding.unwrap_or(UTF_8))?;
    let text = window.text().trim_start_matches('\u{feff}');
    let (declared, text) = delimiter::declared(text);
    let mut warnings = Vec::new();
    let delimiter = match options.delimiter.or(declared) {
        Some(delimiter) => delimiter,
        None => delimiter::detect(text, window.is_last(), usual, &mut warnings)?,
    };
    let mut reader = Reader {
        delimiter,
        filler: Filler::default(),
        cell: Cell { row: 1, col: 1 },
        stray_quotes: None,
    };
    let mut at = window.text().len() - text.len();
    loop {
        at = reader.read_window(&window, at)?;
        if window.is_last() {
            break;
        }
        // What is kept before the next field lets a quote be judged by the row before.
        let kept_from = window
            .text()
            .floor_char_boundary(at.saturating_sub(MAX_VALUE));
        window.advance(kept_from)?;
        at -= kept_from;
    }
    if let Some((line, quotes)) = reader.stray_quotes {
        let quotes = count(quotes, "quote");
        warnings.push(format!(
            "took as text {quotes} that would swallow rows (the first on line {line})"
        ));
    }
    let sheet = reader.filler.finish();
    warnings.extend(on_code_fence(&sheet));
    Ok(Content {
        sheet,
        dialect: Dialect {
            delimiter: Some(delimiter).filter(|&delimiter| delimiter != b','),
            ..Dialect::default()
        },
        warnings,
        ..Content::default()
    })
}

/// Text that was copied from a chat or a Markdown page often has its lines of backticks around it.
fn on_code_fence(sheet: &Sheet) -> Option<String> {
    let [first, .., last] = sheet.cells[..] else {
        return None;
    };
    let is_fence = |cell: SheetCell| cell.col == 1 && sheet.texts.get(cell.text).starts_with("```");
    (is_fence(first) && is_fence(last)).then(|| {
        format!(
            "the first and the last line are a Markdown code fence, and were read as rows; to remove them: `DELETE ROWS {},{}`",
            first.row, last.row
        )
    })
}

struct Reader {
    delimiter: u8,
    filler: Filler,
    /// Where the next field goes.
    cell: Cell,
    /// The line of the first, and how many there are.
    stray_quotes: Option<(u64, u64)>,
}

impl Reader {
    /// Reads the fields from `at` that surely end within the window, and gives where the next starts.
    fn read_window(&mut self, window: &Window<impl Read>, mut at: usize) -> Result<usize> {
        let text = window.text();
        let spare = if window.is_last() { 0 } else { LOOKAHEAD };
        while at + spare < text.len() {
            let field = field(text, at, self.delimiter);
            match field.quoting {
                Quoting::Sound => {}
                Quoting::Unclosed => {
                    return Err(unclosed_quote(window.line_at(at), window.is_last()));
                }
                Quoting::Swallowing => {
                    self.stray_quotes
                        .get_or_insert_with(|| (window.line_at(at), 0))
                        .1 += 1;
                }
            }
            let on_its_line = |error: Error| error.at(format!("line {}", window.line_at(at)));
            if field.length >= LOOKAHEAD - 2 {
                return Err(on_its_line(EditError::ValueTooLong.into()));
            }
            let added = self.filler.add(self.cell, &field.value, StyleId::default());
            added.map_err(on_its_line)?;
            at += field.length;
            match line_end(&text.as_bytes()[at..]) {
                0 => (at, self.cell.col) = (at + 1, self.cell.col.saturating_add(1)),
                length => {
                    at += length;
                    (self.cell.row, self.cell.col) = (self.cell.row.saturating_add(1), 1);
                }
            }
        }
        Ok(at)
    }
}

fn unclosed_quote(line: u64, has_seen_the_end: bool) -> Error {
    let how = match has_seen_the_end {
        true => "is never closed",
        false => "is not closed within the limit of 32,767 characters",
    };
    Error::new(format!("the quote that opens a field on line {line} {how}"))
        .with_hint("close it, and write a quote within a field as \"\"")
}
