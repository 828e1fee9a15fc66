//! Rows just below the header that are more of it: its units, its years or its columns' numbers.
//!
//! They are deleted by their place, so each must have a look that no row of data has.

use super::deleted::Deleted;
use super::guards::Deletion;
use crate::edits::is_missing;
use crate::syntax::spell_name;
use crate::table::{Dimension, Span, column_letters};
use crate::values::is_numeric;
use crate::values::period::is_dated;

const MOST_ROWS: usize = 3;

/// Takes them out of `rows`.
pub(super) fn take(deleted: &Deleted, rows: &mut Vec<u32>) -> Option<Span> {
    let top = deleted.writer.head?.last;
    let below = rows.iter().zip(top + 1..).take(MOST_ROWS);
    let count = below
        .take_while(|&(&row, next)| row == next && is_units(deleted, row))
        .count();
    rows.drain(..count);
    Span::new(top + 1, top + count as u32)
}

fn is_units(deleted: &Deleted, row: u32) -> bool {
    let label = deleted.text(row, deleted.leftmost());
    let cols = deleted
        .columns()
        .filter(|&col| deleted.is_number_column(col));
    let mut texts: Vec<String> = cols.map(|col| deleted.text(row, col)).collect();
    texts.retain(|text| !text.is_empty());

    let is_count = |text: &str| text.matches(char::is_numeric).count() <= 2;
    let is_unit = |text: &String| {
        !is_numeric(text) || (label.is_empty() && (is_dated(text) || is_count(text)))
    };
    let is_heading = deleted.width(row) <= deleted.leftmost() && !label.is_empty();
    let lacks_figures = !label.is_empty()
        && texts
            .iter()
            .all(|text| is_missing(text) && !text.contains(['%', '$', '€', '£']));
    !texts.is_empty()
        && texts.iter().all(is_unit)
        && !is_heading
        && !lacks_figures
        && !label.contains(|c: char| c.is_ascii_digit())
}

pub(super) fn deletion(deleted: &Deleted, rows: Span) -> Deletion {
    let mut deletion = Deletion::of(format!("DELETE ROW {}", Dimension::Row.span_label(rows)));
    for row in rows.iter() {
        let cols = 1..=deleted.writer.table.used().cols;
        let unit = cols
            .map(|col| deleted.text(row, col))
            .rfind(|text| !text.is_empty());
        let unit = unit.unwrap_or_default();
        deletion
            .before
            .push(format!("SOME {row}:{row} LIKE {}", spell_name(&unit)));
        // Any row of data has a number that is like a year.
        if is_numeric(&unit) {
            deletion.before.push(format!(
                "{}{row} = EMPTY",
                column_letters(deleted.leftmost())
            ));
        }
    }
    deletion
}
