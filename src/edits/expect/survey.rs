//! Telling rows of data from notes, totals and headers by how they look.
//!
//! A stored `EXPECT` must pass for ever, so these rules are part of the session format.

use std::sync::LazyLock;

use regex::Regex;

use crate::table::{Dimension, Rect, Span, Table, TextMap};
use crate::values::{Number, is_blank, is_numeric, trim};

/// How many rows tell what a column holds.
pub(super) const SAMPLE: usize = 200;

static TOTAL: LazyLock<Regex> = LazyLock::new(|| {
    let words = "(sub-? ?|sous-|grand )?total(s|e|es)?|totaal|sum|(zwischen|gesamt)?summe|(ins)?gesamt|итого|всего";
    let pattern =
        format!(r"(?i)\b({words})\b|[합소총누] *계|[合小总總総] *[计計]|^\s*[계计計]\s*$");
    Regex::new(&pattern).expect("the pattern is well formed")
});

/// A text that is longer than this is no label.
const LONGEST_LABEL: usize = 60;

/// The word for a total that a text has, as it is written there.
pub(crate) fn total_word(text: &str) -> Option<&str> {
    TOTAL.find(text).map(|word| word.as_str().trim())
}

/// Whether it only says that there is no value: `-`, `..`, `x`, `N/A`.
pub(crate) fn is_missing(text: &str) -> bool {
    let letters: String = text.chars().filter(|c| c.is_alphanumeric()).collect();
    letters.len() <= 1 || ["na", "nan", "null", "nil"].contains(&&*letters.to_lowercase())
}

/// The columns in which the first values of `rows` are mostly numbers.
pub(crate) fn number_columns(table: &Table, rows: Option<Span>) -> Vec<u32> {
    let (Some(rows), texts) = (rows, table.pool().texts()) else {
        return Vec::new();
    };
    let has_numbers = |&col: &u32| {
        let (cols, mut numbers, mut words) = (Span::one(col), 0, 0);
        for (_, text) in table.values(Rect { rows, cols }).take(SAMPLE) {
            match texts.get(text) {
                text if is_numeric(text) => numbers += 1,
                text => words += u32::from(!is_missing(text)),
            }
        }
        numbers > words
    };
    (1..=table.used().cols).filter(has_numbers).collect()
}

/// How many values each row in use has, by its number. Cells that are merged count once.
pub(crate) fn widths(table: &Table) -> Vec<u32> {
    let mut widths = vec![0; table.used().rows as usize + 1];
    let Some(used) = table.used().rect() else {
        return widths;
    };
    let merges = table.merges(&used.into());
    let merged = merges.iter().flat_map(|group| group.rects());
    let merged = merged.filter_map(|&rect| Some((rect, table.content(rect.top_left()).value?)));
    let texts = table.pool().texts();
    for (piece, text) in table.lone_values(used).chain(merged) {
        if !is_blank(texts.get(text)) {
            for row in piece.rows.iter() {
                widths[row as usize] += 1;
            }
        }
    }
    widths
}

/// Whether a row is no label that only lacks its numbers: it is blank, or merged across, or long,
/// or it starts with a footnote's mark (`*`, `(a)`, `1)`), or has words after a colon.
pub(super) fn is_no_label(table: &Table, row: u32) -> bool {
    let texts = table.pool().texts();
    let values = table.values(Rect::band(Dimension::Row, Span::one(row), table.size()));
    let values = values.map(|(_, text)| trim(texts.get(text)));
    let values: Vec<_> = values.filter(|text| !text.is_empty()).take(2).collect();
    let Some(text) = values.first() else {
        return true;
    };
    let is_marked =
        text.starts_with(['*', '†', '‡', '※', '©']) || text.chars().take(3).any(|c| c == ')');
    let has_colon = text
        .split_once([':', '：'])
        .is_some_and(|(_, rest)| !rest.is_empty());
    values.get(1) == Some(text) || text.chars().count() > LONGEST_LABEL || is_marked || has_colon
}

/// The rows below row 1 with a short label that ends in a word for a total, or that has such a
/// word while the row is emptier than the one above it.
pub(super) fn totals(table: &Table, widths: &[u32]) -> Vec<u32> {
    let Some(body) = body(table) else {
        return Vec::new();
    };
    let (texts, mut known) = (table.pool().texts(), TextMap::new(table.pool()));
    let mut rows = Vec::new();
    for (piece, text) in table.values(body) {
        let ends_in_word = *known.get_or_insert_with(text, || {
            let text = texts.get(text);
            if text.len() > 80 || !text.contains(char::is_alphabetic) {
                return None;
            }
            let after = &text[TOTAL.find(text)?.end()..];
            (text.split_whitespace().count() <= 4).then(|| !after.contains(char::is_alphabetic))
        });
        let is_emptier = |row: u32| widths[row as usize] < widths[row as usize - 1] && row > 2;
        if let Some(ends_in_word) = ends_in_word {
            rows.extend(
                piece
                    .rows
                    .iter()
                    .filter(|&row| ends_in_word || is_emptier(row)),
            );
        }
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// The rows below row 1 that say its names again, and row 2 if it looks like more of the header.
pub(super) fn headers(table: &Table) -> Vec<u32> {
    let Some(body) = body(table) else {
        return Vec::new();
    };
    let texts = table.pool().texts();
    let text = |row, col| texts.of(table.content(Dimension::Row.cell(row, col)).value);
    let mut repeats = vec![0; body.rows.last as usize + 1];
    let mut named = 0;
    for column in body.columns() {
        let name = trim(text(1, column.cols.first));
        named += u32::from(!name.is_empty());
        let parts: Vec<&str> = name.split(" / ").filter(|part| !is_numeric(part)).collect();
        for (piece, value) in table.values(column) {
            let value = texts.get(value).trim();
            if !value.is_empty() && parts.contains(&value) {
                for row in piece.rows.iter() {
                    repeats[row as usize] += 1;
                }
            }
        }
    }
    let numbers = number_columns(table, Span::new(3, body.rows.last));
    let seconds = || numbers.iter().map(|&col| text(2, col));
    let has_units = !seconds().any(is_numeric) && !seconds().all(is_missing);
    let lacks_label = is_blank(text(2, 1))
        && body.rows.last > 3
        && (3..=body.rows.last).all(|row| !is_blank(text(row, 1)))
        && !seconds().any(|text| Number::parse(text).is_some());
    let is_header = |&row: &u32| {
        let repeats = repeats[row as usize];
        (repeats >= 2 && 2 * repeats >= named)
            || (row == 2 && (repeats > 0 || has_units || lacks_label))
    };
    body.rows.iter().filter(is_header).collect()
}

fn body(table: &Table) -> Option<Rect> {
    let used = table.used().rect()?;
    Some(used.with(Dimension::Row, Span::new(2, used.rows.last)?))
}
