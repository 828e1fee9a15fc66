//! Ways to say by content where the title ends and where the notes start, the most lasting first.
//!
//! They use letters, never names: a name would be gone once the title's step is reverted.

use std::cmp::Reverse;

use crate::anatomy::{Block, COLONS, Entry, Row, Sheet};
use crate::syntax::{bracketed, spell_name, spell_pattern};
use crate::table::{Span, column_letters};
use crate::values::{Kind, has_one_letter_at_most, trim};

/// The test for a number, a date, or a mark such as `..` or `x`.
const FIGURE: &str = "IS FIGURE";
/// How many cells of a row are tried as its landmark.
const MOST_TRIED: usize = 3;
/// How many columns witness that a row is data.
const WITNESSES: usize = 2;

/// Conditions for which `row` may be the first match. Digits are likely to change, so cells
/// without any come first, and then any digits will do.
pub(super) fn of_row(sheet: &Sheet, row: Row) -> Vec<String> {
    let text = |entry| trim(&sheet.text(entry)).into_owned();
    let mut cells: Vec<Entry> = row.own().filter(|&it| text(it).len() <= 200).collect();
    cells.sort_by_key(|&entry| text(entry).contains(|c: char| c.is_ascii_digit()));
    cells.truncate(MOST_TRIED);
    let test = |entry| lasting_test(&text(entry));
    let placed: Vec<String> = cells
        .iter()
        .map(|&it| format!("{} {}", column_letters(it.col()), test(it)))
        .collect();
    let mut conditions: Vec<String> = cells.iter().map(|&it| format!("* {}", test(it))).collect();
    conditions.extend(placed.iter().cloned());
    conditions.push(placed.join(" AND "));
    conditions.extend(
        cells
            .iter()
            .map(|&it| format!("* = {}", spell_name(&text(it)))),
    );
    conditions
}

/// Conditions for a row that has a name of the header in row `header` again. They go by that name
/// in brackets, which keeps them from matching the header itself.
pub(super) fn of_repeat(sheet: &Sheet, header: u32, row: Row) -> Vec<String> {
    let condition = |entry: Entry| {
        let name = bracketed(&sheet.text(sheet.row(header).at(entry.col())?));
        Some(format!(
            "{name} {}",
            lasting_test(&trim(&sheet.text(entry)))
        ))
    };
    row.own().filter_map(condition).take(MOST_TRIED).collect()
}

/// Conditions for which a column may be the first match, by the first words that it has.
pub(super) fn of_column(sheet: &Sheet, col: u32) -> Vec<String> {
    let mut conditions = Vec::new();
    for row in sheet.rows().filter(|row| row.has_own(col)).take(MOST_TRIED) {
        for entry in row.at(col).filter(|it| it.kind != Kind::Figure).iter() {
            let test = lasting_test(&trim(&sheet.text(*entry)));
            conditions.extend([format!("{} {test}", row.number), format!("* {test}")]);
        }
    }
    conditions
}

/// Conditions for the first row of a table that has no header: it has a number where they belong.
pub(super) fn of_first_data(block: &Block) -> Vec<String> {
    let cols = block.numeric_columns().into_iter().rev().take(MOST_TRIED);
    cols.map(|col| format!("{} IS NUMBER", column_letters(col)))
        .collect()
}

/// A test for a trimmed text that it still passes when its digits are others.
fn lasting_test(text: &str) -> String {
    if text.contains(|c: char| c.is_ascii_digit()) {
        let pattern = format!(r"^\s*{}\s*$", any_digits(text));
        format!("~ {}", spell_pattern(&pattern))
    } else {
        format!("= {}", spell_name(text))
    }
}

/// A pattern for a trimmed text, with any digits for its digits and any space for its spaces.
fn any_digits(text: &str) -> String {
    let mut pattern = String::new();
    for c in text.chars() {
        match c {
            '0'..='9' if pattern.ends_with(r"\d+") => {}
            '0'..='9' => pattern += r"\d+",
            ' ' => pattern += r"\s+",
            _ => pattern += &regex::escape(&c.to_string()),
        }
    }
    pattern
}

/// Lines that may delete the notes, which are all below the block's body.
pub(super) fn of_notes(block: &Block) -> Vec<String> {
    let (sheet, numeric) = (block.sheet(), block.numeric_columns());
    let Some(body) = block.body() else {
        return Vec::new();
    };
    let end = End { sheet, body };
    let mut clauses = Vec::new();
    if !numeric.is_empty() && !end.is_in_notes(None, has_one_letter_at_most) {
        clauses.push(format!("* {FIGURE}"));
    }
    let mut fullest: Vec<u32> = (1..=sheet.right())
        .filter(|&col| block.filled(col) > 0)
        .skip(1)
        .collect();
    fullest.sort_by_key(|&col| Reverse((block.filled(col), col)));
    let takes_any_figure = !clauses.is_empty();
    let witnesses = fullest.iter().filter_map(|&col| end.witness(col));
    let telling = witnesses.filter(|clause| !(takes_any_figure && clause.ends_with(FIGURE)));
    clauses.extend(telling.take(WITNESSES));
    // Where each column of figures is a witness, its marks need no pattern.
    let is_witness = |col: u32| clauses.contains(&format!("{} != EMPTY", column_letters(col)));
    if takes_any_figure && numeric.into_iter().all(is_witness) {
        clauses[0] = "* IS NUMBER".into();
    }

    let after = |clauses: &[String]| format!("DELETE ROWS AFTER {}", clauses.join(" OR "));
    let mut lines = vec![after(&clauses)];
    // The last row may have a value in none of those columns.
    clauses.extend(
        sheet
            .row(body.last)
            .entries()
            .rev()
            .find_map(|it| end.witness(it.col())),
    );
    lines.push(after(&clauses));
    lines
}

/// Conditions for the first note: its opening words, as in `Source:`, and then all of it.
pub(super) fn of_first_note(sheet: &Sheet, note: Row) -> Vec<String> {
    let opening = note.own().next().and_then(|entry| {
        let text = trim(&sheet.text(entry)).into_owned();
        let end = text.find(COLONS).filter(|&end| (1..30).contains(&end))?;
        let pattern = format!(r"^\s*{}\s*[:：]", any_digits(text[..end].trim_end()));
        Some(format!("* ~ {}", spell_pattern(&pattern)))
    });
    opening.into_iter().chain(of_row(sheet, note)).collect()
}

struct End<'a> {
    sheet: &'a Sheet,
    body: Span,
}

impl End<'_> {
    /// The widest test of a column that data passes and no note does.
    fn witness(&self, col: u32) -> Option<String> {
        if !self.is_in_notes(Some(col), |_| true) {
            return Some(format!("{} != EMPTY", column_letters(col)));
        }
        let values = self
            .sheet
            .within(self.body)
            .rev()
            .take(200)
            .filter_map(|row| row.at(col));
        let letter = column_letters(col);
        if values.clone().any(|entry| entry.kind.is_numeric()) {
            let is_telling = !self.is_in_notes(Some(col), has_one_letter_at_most);
            return is_telling.then(|| format!("{letter} {FIGURE}"));
        }
        // A value has no colon, and is at most twice as long as the longest so far.
        let longest = values.map(|it| self.sheet.text(it).chars().count()).max()?;
        let most = (longest * 2).next_multiple_of(10).min(200);
        let is_short = |text: &str| !text.contains(COLONS) && text.chars().count() <= most;
        let pattern = spell_pattern(&format!("^[^:：]{{1,{most}}}$"));
        (!self.is_in_notes(Some(col), is_short)).then(|| format!("{letter} ~ {pattern}"))
    }

    /// Whether a note passes `test` in this column, or in any.
    fn is_in_notes(&self, col: Option<u32>, test: impl Fn(&str) -> bool) -> bool {
        let cells = self.sheet.below(self.body.last).flat_map(Row::entries);
        cells
            .filter(|entry| col.is_none_or(|col| entry.col() == col))
            .any(|entry| test(&self.sheet.text(entry)))
    }
}
