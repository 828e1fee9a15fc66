//! The offers about rows: totals, and headings.

use super::{Offer, look_like};
use crate::base::text::brief;
use crate::cleaning::tidy::describe::{
    self, LONGEST_TYPED, by_labels, column, length, picks, test_of,
};
use crate::cleaning::tidy::repair::is_lone;
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Edit, Selection, line_texts};
use crate::reading::{ColumnRole, Evidence, RowRole};
use crate::syntax::{Line, Test};
use crate::table::Dimension::{Col, Row};
use crate::table::Span;

/// `noun` is what each of the rows looks like.
pub(super) fn delete(trial: &Trial, rows: Vec<u32>, noun: &str) -> Option<Offer> {
    let by_name = by_labels(trial, &rows, |col| column(&trial.table, col));
    let by_name = by_name.filter(|it| length(it) <= LONGEST_TYPED);
    let condition = by_name.or_else(|| by_labels(trial, &rows, Line::At));
    let deletion = describe::delete(Row, &Span::runs(&rows), condition.map(Selection::Where))?;
    let command = Edit::new(deletion).spell(&trial.table.pool().texts());
    Some(Offer::new(noun, &look_like(Row, &rows, noun), &command).on(Row, rows))
}

/// They are offered before the fill of the groups, so that a grand total gets into no group. A total
/// that has the name of its group is not offered until the other rows have that name too.
pub(super) fn totals(trial: &Trial, remarks: &mut Vec<String>) -> Option<Offer> {
    let (block, rows) = (trial.block, trial.rows(RowRole::Total));
    if (block.groups.iter()).any(|it| block.role(it.label.row) == RowRole::Total) {
        return None;
    }
    let Some(unsure) = (block.totals.iter()).find(|it| it.evidence == Evidence::Unsure) else {
        return delete(trial, rows, "total");
    };
    let (row, label) = (trial.now(Row, &[unsure.line]).pop()?, brief(&unsure.label));
    remarks.push(format!(
        "row {row} ({label}) may be a total or data, so no total is offered until \
         `ROLE ROW {row} total` or `ROLE ROW {row} data` says which"
    ));
    None
}

pub(super) fn headings(trial: &Trial, remarks: &mut Vec<String>) -> Option<Offer> {
    let (table, block, mut rows) = (&trial.table, trial.block, trial.rows(RowRole::Heading));
    rows.pop_if(|row| *row == table.used().rows);
    let start = |&row: &u32| Some(line_texts(table, Row, row).next()?.0.col);
    // One heading alone, with rows above it, parts nothing from the rest.
    let col = start(rows.first().filter(|&&row| row == 2 || rows.len() > 1)?)?;
    let finding = look_like(Row, &rows, "heading");
    // `SECTION` makes one level, of one column. Anything else would put rows under the wrong heading.
    let is_one_level = Span::runs(&rows).len() == rows.len()
        && rows
            .iter()
            .all(|row| start(row) == Some(col) && is_lone(table, *row))
        && (block.parents.iter()).all(|it| block.role(it.0) != RowRole::Heading);
    if !is_one_level {
        remarks.push(format!(
            "{finding}, but not of one level and one cell; `tidy --long`, on the sheet as it was imported, works out the levels"
        ));
        return None;
    }
    let figures = trial.cols(ColumnRole::Figures);
    let beside = column(table, figures.first().copied().unwrap_or(col + 1));
    let has_no_figure = Some(test_of(Row, Some(beside), Test::among([""])));
    let condition = has_no_figure.filter(|it| picks(table, it, &rows));
    let condition = condition.or_else(|| by_labels(trial, &rows, |col| column(table, col)))?;
    let name = column(table, col).spell(Col);
    let command = format!("SECTION {name} section WHERE {condition}");
    Some(Offer::new("headings", &finding, &command).on(Row, rows))
}
