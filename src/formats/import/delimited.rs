//! Reading csv, tsv and txt. Every field keeps its text, and every line its row.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::delimiter::{declared, detect, reader};
use super::{ImportOptions, Imported};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::table::{Cell, Sheet, Source, StyleId};

pub(super) fn read(
    bytes: &[u8],
    usual: u8,
    source: Source,
    options: &ImportOptions,
    progress: &Progress,
) -> Result<Imported> {
    let whole = decode(bytes, options.encoding.unwrap_or(UTF_8))?;
    let (declared, text) = declared(whole.trim_start_matches('\u{feff}'));
    let mut warnings = Vec::new();
    let delimiter = options
        .delimiter
        .or(declared)
        .map_or_else(|| detect(text, usual, &mut warnings), Ok)?;
    let line_at = |rest: &str| whole[..whole.len() - rest.len()].matches('\n').count() + 1;

    let (mut sheet, mut row) = (Sheet::default(), 0u32);
    let (mut reader, mut record) = (reader(text, delimiter), csv::StringRecord::new());
    let mut rest = text;
    while reader.read_record(&mut record).map_err(Error::new)? {
        // The csv crate skips blank lines, and drops stray quotes. So the text is followed alongside.
        while let Some(next) = strip_line_end(rest) {
            (rest, row) = (next, row.saturating_add(1));
        }
        row = row.saturating_add(1);
        for (col, field) in (1..).zip(&record) {
            let (value, after) =
                take_field(rest, field, delimiter).ok_or_else(|| unclosed_quote(line_at(rest)))?;
            sheet
                .push(Cell { row, col }, value, StyleId::default())
                .map_err(|error| Error::from(error).at(format!("line {}", line_at(rest))))?;
            rest = after.strip_prefix(char::from(delimiter)).unwrap_or(after);
        }
        rest = strip_line_end(rest).unwrap_or(rest);
        if row % 1024 == 0 {
            progress.report(reader.position().byte(), text.len() as u64)?;
        }
    }
    if sheet.cells.is_empty() {
        Err(Error::new("the file is empty: it has no values"))
    } else {
        Ok(Imported {
            source,
            sheet,
            warnings,
        })
    }
}

fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>> {
    let (text, used, malformed) = encoding.decode(bytes);
    if malformed || text.contains('\0') {
        let line = text
            .split(['\u{fffd}', '\0'])
            .next()
            .unwrap_or_default()
            .matches('\n')
            .count()
            + 1;
        let error = Error::new(format!("line {line} is not {} text", used.name()));
        return Err(
            error.with_hint("name its encoding with --encoding, such as euc-kr, shift_jis, windows-1252 or utf-16le")
        );
    }
    Ok(text)
}

fn strip_line_end(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n")
        .or_else(|| text.strip_prefix(['\r', '\n']))
}

/// The value of the field that `text` starts with and that was parsed as `field`, and the text after it.
/// `None` if its quote is not closed where the field ends.
fn take_field<'a, 'b: 'a>(
    text: &'b str,
    field: &'a str,
    delimiter: u8,
) -> Option<(&'a str, &'b str)> {
    let Some(mut inside) = text.strip_prefix('"') else {
        return Some((field, text.get(field.len()..)?));
    };
    let after = loop {
        let (_, after) = inside.split_once('"')?;
        match after.strip_prefix('"') {
            Some(more) => inside = more,
            None => break after,
        }
    };
    match after
        .find([char::from(delimiter), '\r', '\n'])
        .unwrap_or(after.len())
    {
        0 => Some((field, after)),
        // As in `"Best" shop`: the quotes are part of the text.
        stray if !field.contains(['\r', '\n']) => {
            Some(text.split_at(text.len() - after.len() + stray))
        }
        _ => None,
    }
}

fn unclosed_quote(line: usize) -> Error {
    Error::new(format!(
        "the quote that opens a field on line {line} is never closed"
    ))
    .with_hint("close it, and write a quote within a field as \"\"")
}
