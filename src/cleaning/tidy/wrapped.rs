//! A label that runs on into the next row, beside values that are merged over both. Filling those
//! merges would count the values twice, so the two rows become one.

use super::trial::Trial;
use crate::anatomy::{Block, Origin, Row, Sheet};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::syntax::spell_name;
use crate::table::column_letters;
use crate::values::without_marks;

/// What becomes of a footnote mark at the end of a label. A joined one is no longer raised.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marks {
    Kept,
    Dropped,
}

/// Each takes a step of its own.
const MOST_JOINED: usize = 5;

/// The trial's table is `block` without its title. Returns how many rows go.
pub(super) fn join_labels(trial: &mut Trial, block: &Block, marks: Marks) -> Result<u32> {
    let sheet = block.sheet();
    let rests: Vec<Row> = block
        .rows()
        .skip(1)
        .filter(|&row| is_rest(sheet, row))
        .take(MOST_JOINED + 1)
        .collect();
    let Some(col) = rests.first().map(|row| row.start()) else {
        return Ok(0);
    };
    let label = |row: u32| {
        sheet
            .row(row)
            .at(col)
            .map_or(String::new(), |it| sheet.text(it).to_owned())
    };
    let is_unique = |row: u32| {
        let text = sheet.row(row).at(col).map(|it| it.text);
        sheet
            .rows()
            .filter(|other| other.at(col).map(|it| it.text) == text)
            .count()
            == 1
    };
    if rests.len() > MOST_JOINED || !rests.iter().all(|row| is_unique(row.number - 1)) {
        return Ok(0);
    }
    let mut labels: Vec<String> = rests
        .iter()
        .map(|row| spell_name(label(row.number).trim()).into())
        .collect();
    labels.dedup();
    let column = column_letters(col);
    let condition = format!("{column} IN {}", labels.join(" "));
    let rows: Vec<u32> = rests
        .iter()
        .map(|row| row.number + 1 - block.top())
        .collect();
    if !trial.picks(&condition, &rows)? {
        return Ok(0);
    }
    for row in &rests {
        let start = label(row.number - 1);
        let mut end = label(row.number);
        if marks == Marks::Dropped {
            end = without_marks(&end, &sheet.table().raised(row.cell(col))).into();
        }
        let whole = format!("{} {}", start.trim(), end.trim());
        let line = format!(
            "REPLACE {} {} {column}:{column}",
            spell_name(&start),
            spell_name(&whole)
        );
        trial.make(&line, format!("joined the two lines of {}", brief(&whole)))?;
    }
    trial.make(
        &format!("DELETE ROWS WHERE {condition}"),
        format!(
            "deleted {} that only ended a label",
            count(rests.len(), "row")
        ),
    )?;
    Ok(rests.len() as u32)
}

/// Whether the label above ends in a comma, and all else in the row is merged with what is above.
fn is_rest(sheet: &Sheet, row: Row) -> bool {
    let mut values = row.values();
    let start = values
        .next()
        .filter(|label| label.is_own())
        .and_then(|label| sheet.row(row.number - 1).at(label.col()));
    row.width() > 2
        && values.all(|value| value.origin == Origin::Above)
        && start
            .is_some_and(|it| it.is_own() && sheet.text(it).trim_end().ends_with([',', '，', '、']))
}
