//! The steps that take away what is around a table: its title, its notes, and blank rows and columns.

use super::landmarks;
use super::trial::Trial;
use crate::anatomy::{Block, Row, Sheet};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::table::{Dimension, Span};
use crate::values::trim;

/// `block` is the whole of the trial's table.
pub(super) fn delete_title_and_notes(trial: &mut Trial, block: &Block) -> Result<()> {
    let (sheet, top) = (block.sheet(), block.top());
    if block.is_list() {
        return Ok(());
    }
    if let Some(rows) = Span::new(1, top - 1) {
        let conditions = match block.header() {
            Some(_) => landmarks::of_row(sheet, sheet.row(top)),
            None => landmarks::of_first_data(block),
        };
        let place = block
            .header()
            .map_or("above the data", |_| "above the header");
        let summary = deletion(sheet, rows, place);
        delete_by(trial, Dimension::Row, rows, "BEFORE", &conditions, summary)?;
    }
    let Some(first_note) = sheet.below(block.last()).next() else {
        return Ok(());
    };
    // The rows from `first` on, as they stand without the title, and their summary.
    let from = |first: u32| {
        let rows = Span::between(first, sheet.bottom());
        let summary = deletion(sheet, rows, "below the table");
        (rows.moved_to(first + 1 - top), summary)
    };
    let (rows, summary) = from(block.last() + 1);
    if trial.delete(
        Dimension::Row,
        &[rows],
        landmarks::of_notes(block),
        &summary,
    )? {
        return Ok(());
    }
    let (rows, summary) = from(first_note.number);
    let conditions = landmarks::of_first_note(sheet, first_note);
    delete_by(trial, Dimension::Row, rows, "FROM", &conditions, summary)
}

/// Deletes `lines` by the first of `conditions` that picks just them, or else by their position.
pub(super) fn delete_by(
    trial: &mut Trial,
    dimension: Dimension,
    lines: Span,
    keyword: &str,
    conditions: &[String],
    summary: String,
) -> Result<()> {
    let noun = dimension.pick("ROW", "COL");
    let commands = conditions
        .iter()
        .map(|condition| format!("DELETE {noun}S {keyword} {condition}"));
    if trial.delete(dimension, &[lines], commands, &summary)? {
        return Ok(());
    }
    let position = dimension.span_label(lines);
    trial.make(&format!("DELETE {noun} {position}"), summary)
}

/// `deleted 3 rows above the header, with "Sales" and 1 more value`.
pub(super) fn deletion(sheet: &Sheet, rows: Span, place: &str) -> String {
    let mut values = sheet.within(rows).flat_map(Row::own);
    let lost = values.next().map(|first| {
        let first = brief(&trim(&sheet.text(first)));
        match values.count() {
            0 => format!(", with {first}"),
            more => format!(", with {first} and {}", count(more, "more value")),
        }
    });
    let rows = count(rows.len(), "row");
    format!("deleted {rows} {place}{}", lost.unwrap_or_default())
}

/// `filled` is how many of the lines are not blank.
pub(super) fn delete_blank(trial: &mut Trial, dimension: Dimension, filled: u32) -> Result<()> {
    let lines = trial.table.used().along(dimension);
    if lines <= filled {
        return Ok(());
    }
    let blank = count(lines - filled, &format!("blank {}", dimension.noun()));
    let line = format!("DELETE {} BLANK", dimension.pick("ROWS", "COLS"));
    trial.make(&line, format!("deleted {blank}"))
}
