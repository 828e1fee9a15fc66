//! Reading delimited text as it streams by. Every field keeps its text, and every line its row.

mod delimiter;
mod fields;
mod saved;

use std::io::Read;

use encoding_rs::UTF_8;

pub(crate) use saved::{SavedLine, SavedText};

use super::filler::Filler;
use super::text::TextWindow;
use super::workbook::ReadSheet;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::table::{Cell, EditError, ImportOptions, Sheet, StyleId};
use crate::values::MAX_VALUE;
use fields::{LOOKAHEAD, Quoting, field, line_end, unclosed_quote};

const FENCE: &str = "```";

/// `size` is the file's, or 0. `usual` is the delimiter that the file's name suggests.
pub(super) fn read(
    input: impl Read,
    size: u64,
    usual: u8,
    options: &ImportOptions,
) -> Result<ReadSheet> {
    let mut window = TextWindow::new(input, options.encoding.unwrap_or(UTF_8))?;
    let text = window.text().trim_start_matches('\u{feff}');
    let fenced = after_fence(text);
    let (declared, text) = delimiter::declared(fenced.unwrap_or(text));
    let is_fenced = fenced.is_some();
    let sample = match is_fenced {
        true => text.trim_end().trim_end_matches(FENCE),
        false => text,
    };
    let mut content = ReadSheet::default();
    let delimiter = match options.delimiter.or(declared) {
        Some(delimiter) => delimiter,
        None => delimiter::detect(sample, window.is_last(), usual, &mut content)?,
    };
    let mut reader = CsvReader {
        delimiter,
        filler: Filler::default(),
        cell: Cell { row: 1, col: 1 },
        stray_quotes: None,
    };
    let mut at = window.text().len() - text.len();
    at = reader.read_window(&window, at)?;
    reader
        .filler
        .expect(at as u64, if window.is_last() { 0 } else { size });
    while !window.is_last() {
        // What is kept before the next field lets a quote be judged by the row before.
        let kept_from = window
            .text()
            .floor_char_boundary(at.saturating_sub(MAX_VALUE));
        window.advance(kept_from)?;
        at = reader.read_window(&window, at - kept_from)?;
    }
    if let Some((line, quotes)) = reader.stray_quotes {
        let quotes = count(quotes, "quote");
        content.warnings.push(format!(
            "took as text {quotes} that would swallow rows (the first on line {line})"
        ));
    }
    content.sheet = reader.filler.finish();
    if is_fenced {
        let Sheet { cells, texts, .. } = &mut content.sheet;
        cells.pop_if(|last| last.col == 1 && texts.get(last.text).trim_end() == FENCE);
    }
    content.dialect.delimiter =
        Some(delimiter).filter(|&byte| byte != b',' && byte != delimiter::NONE);
    Ok(content)
}

/// What follows a first line such as ` ```csv `. Text that was copied from a chat or a Markdown page
/// often has such lines around it, which are no rows.
fn after_fence(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(FENCE)?;
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == ' ');
    let length = line_end(rest.as_bytes());
    (length > 0).then(|| &rest[length..])
}

struct CsvReader {
    delimiter: u8,
    filler: Filler,
    /// Where the next field goes.
    cell: Cell,
    /// The line of the first, and how many there are.
    stray_quotes: Option<(u64, u64)>,
}

impl CsvReader {
    /// Reads the fields from `at` that surely end within the window, and gives where the next starts.
    fn read_window(&mut self, window: &TextWindow<impl Read>, mut at: usize) -> Result<usize> {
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
