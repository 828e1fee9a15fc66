//! The steps that take away what is around a table: other tables, its title and its notes.
//!
//! Each finds its place by what the sheet holds where it can, so that its recipe takes a longer
//! title or more rows next month.

use super::describe::{column, delete, is_first_at, landmark, test_of};
use super::purpose::Purpose::{Notes, OtherTables};
use super::trial::Trial;
use crate::base::error::Result;
use crate::edits::{Delete, Selection, is_blank_line};
use crate::reading::{ColumnRole, RowRole};
use crate::syntax::{Condition, Line, Test};
use crate::table::Dimension::{self, Col, Row};
use crate::table::{Cell, Span, Table};

pub(super) fn other_tables(trial: &mut Trial) -> Result<()> {
    let region = trial.block.region;
    // The columns at the right go first, so that those at the left keep their letters.
    trial.make(OtherTables, from(&trial.table, Col, region.cols.last + 1))?;
    trial.make(OtherTables, before(&trial.table, Col, region.cols.first))?;
    if region.rows.first > 1 {
        trial.make(OtherTables, tables_above(trial).into_iter().flatten())?;
    }
    let next = next_text(trial, region.rows);
    let below = next.and_then(|row| from(&trial.table, Row, row));
    trial.make(OtherTables, below)
}

/// A header that an earlier table has too is no landmark, but a line of the title may be one.
fn tables_above(trial: &Trial) -> Vec<Option<Delete>> {
    let (block, table) = (trial.block, &trial.table);
    let top = block.area.rows.first;
    let mut starts = [top].into_iter().chain(block.title.iter().map(|it| it.0));
    let start = starts.find(|&row| landmark(table, Row, row, Line::At).is_some());
    let by_name = landmark(table, Row, top, |col| column(table, col));
    match (start, by_name.zip(Span::new(2, top - 1))) {
        // `[Store] = Store` finds the header that comes again, since a name leaves row 1 alone.
        (None, Some((again, rows))) => vec![
            delete(Row, &[rows], Some(Selection::Before(again))),
            delete(Row, &[Span::one(1)], None),
        ],
        _ => vec![before(table, Row, start.unwrap_or(block.region.rows.first))],
    }
}

pub(super) fn title(trial: &Trial) -> Option<Delete> {
    let top = trial.span_now(Row, trial.block.area.rows)?.first;
    if trial.block.header.is_some() {
        return before(&trial.table, Row, top);
    }
    let (rows, number) = (Span::new(1, top - 1)?, test_of(Row, None, Test::number()));
    let landmark = Some(number).filter(|it| is_first_at(&trial.table, it, top));
    delete(Row, &[rows], landmark.map(Selection::Before))
}

/// Those below the last row of data.
pub(super) fn notes(trial: &mut Trial) -> Result<()> {
    let Some(first) = next_text(trial, trial.block.area.rows) else {
        return Ok(());
    };
    let last = (trial.span_now(Row, trial.block.area.rows)).map_or(0, |it| it.last);
    for condition in signs_of_data(trial) {
        let tried = trial.attempt(Delete::of(Row, Selection::After(condition)))?;
        if let Some(tried) = tried.filter(|it| it.table.used().rows == last) {
            trial.keep(Notes, tried);
            return Ok(());
        }
    }
    trial.make(Notes, from(&trial.table, Row, first))
}

/// Conditions that rows of data pass and notes may not, the most lasting first: the row has a figure,
/// or it has something in a column that the last rows of data all fill.
fn signs_of_data(trial: &Trial) -> Vec<Condition> {
    const SAMPLE: usize = 50;
    const MOST_COLUMNS: usize = 3;
    let block = trial.block;
    let is_data = |&row: &u32| matches!(block.role(row), RowRole::Data | RowRole::Total);
    let rows = Vec::from_iter(block.area.rows.iter().rev().filter(is_data).take(SAMPLE));
    let is_filled = |row, col| trial.start.content(Cell { row, col }).value.is_some();
    let cols = block.columns.iter().skip(1).map(|it| it.number);
    let full = cols.filter(|&col| rows.iter().all(|&row| is_filled(row, col)));

    let mut conditions = Vec::new();
    if !trial.cols(ColumnRole::Figures).is_empty() {
        conditions.push(test_of(Row, None, Test::figure()));
    }
    for col in trial.now(Col, &Vec::from_iter(full.take(MOST_COLUMNS))) {
        conditions.push(test_of(Row, Some(Line::At(col)), Test::filled()));
    }
    conditions
}

/// Where the first row that is not blank, below some `rows` of the reading, stands now.
fn next_text(trial: &Trial, rows: Span) -> Option<u32> {
    let mut below = trial.span_now(Row, rows)?.last + 1..=trial.table.used().rows;
    below.find(|&row| !is_blank_line(&trial.table, Row, row))
}

fn before(table: &Table, dimension: Dimension, line: u32) -> Option<Delete> {
    let lines = Span::new(1, line - 1)?;
    let start = landmark(table, dimension, line, Line::At);
    delete(dimension, &[lines], start.map(Selection::Before))
}

/// A row that says row 1 again, as the header of a second table may, is found by a column's name.
fn from(table: &Table, dimension: Dimension, line: u32) -> Option<Delete> {
    let lines = Span::new(line, table.used().along(dimension))?;
    let mut start = landmark(table, dimension, line, Line::At);
    if start.is_none() && dimension == Row {
        start = landmark(table, Row, line, |col| column(table, col));
    }
    delete(dimension, &[lines], start.map(Selection::From))
}
