//! The rows that a step deleted, and what tells them from those that it kept.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::anatomy::ColumnRole;
use crate::cleaning::recipe::script::Action;
use crate::cleaning::recipe::write::step::{each, gone};
use crate::cleaning::recipe::write::writer::Writer;
use crate::edits::{Amount, Delete, Edit, End, Guard, Reading, Selection};
use crate::syntax::{Clause, Condition, Test};
use crate::table::{Dimension, Rect, Span, Table};
use crate::values::total_word;

/// Rules are drawn from so many of the first columns.
const MOST_COLUMNS: u32 = 30;

/// The most columns that a condition on empty cells lists.
pub(super) const MOST_GAPS: usize = 4;

/// How many rows tell what the others are like.
const SAMPLE: usize = 200;

pub(super) struct Deleted<'w> {
    pub(super) writer: &'w Writer<'w>,
    pub(super) reading: Reading,
    /// Ascending.
    pub(super) rows: Vec<u32>,
    /// How many rows of the body were kept.
    pub(super) kept: u32,
    /// For each column from A, how many of the kept rows have a value there.
    filled: Vec<u32>,
    /// The columns that rules are drawn from. One that only repeats the title tells no rows apart.
    pub(super) columns: Vec<u32>,
}

impl<'w> Deleted<'w> {
    /// The rows that `goal` lacks, with the blank ones that it leaves out of sight at its end.
    pub(super) fn towards(writer: &'w Writer<'w>, goal: &Table) -> Option<Self> {
        let mut rows = each(&gone(&writer.table, goal, Dimension::Row));
        let mut left =
            (1..=writer.table.used().rows).filter(|row| rows.binary_search(row).is_err());
        let unseen = left
            .by_ref()
            .skip(goal.used().rows as usize)
            .collect::<Vec<_>>();
        rows.extend(unseen);
        rows.sort_unstable();
        (!rows.is_empty()).then(|| Deleted::new(writer, rows))?
    }

    pub(super) fn new(writer: &'w Writer<'w>, rows: Vec<u32>) -> Option<Self> {
        let (table, body) = (&writer.table, writer.body()?);
        let reading = Reading::of(table, writer.head, writer.progress).ok()?;
        let (mut filled, mut kept) = (vec![0; table.used().cols as usize], 0);
        let sheet = reading.block.sheet();
        for row in sheet
            .within(body)
            .filter(|it| rows.binary_search(&it.number).is_err())
        {
            kept += 1;
            row.entries()
                .for_each(|entry| filled[entry.col() as usize - 1] += 1);
        }
        let is_constant = |&col: &u32| {
            writer.in_start(col).is_none()
                && writer.text(body.first, col) == writer.text(body.last, col)
        };
        let columns = (1..=table.used().cols.min(MOST_COLUMNS)).filter(|col| !is_constant(col));
        let columns = columns.collect();
        Some(Deleted {
            writer,
            reading,
            rows,
            kept,
            filled,
            columns,
        })
    }

    pub(super) fn text(&self, row: u32, col: u32) -> String {
        self.writer.text(row, col)
    }

    /// How many values a row had in the file.
    pub(super) fn width(&self, row: u32) -> u32 {
        self.reading.own_width(row)
    }

    /// How many of the kept rows have a value in `col`.
    pub(super) fn filled(&self, col: u32) -> u32 {
        self.filled[col as usize - 1]
    }

    /// The first column in which kept rows have values. Labels stand there, and notes.
    pub(super) fn leftmost(&self) -> u32 {
        let first = self.columns.iter().find(|&&col| self.filled(col) > 0);
        first.copied().unwrap_or(1)
    }

    pub(super) fn is_figures(&self, col: u32) -> bool {
        self.reading.block.column_role(col) == ColumnRole::Figures
    }

    pub(super) fn has_figure(&self, row: u32) -> bool {
        let mut entries = self.reading.block.sheet().row(row).own();
        entries.any(|it| it.kind.is_numeric() && self.is_figures(it.col()))
    }

    /// The distinct values of a column in the first `most` rows below the header.
    pub(super) fn values(&self, col: u32, most: u32) -> BTreeSet<String> {
        let rows = self
            .writer
            .body()
            .map(|body| Span::between(body.first, body.first + most.min(body.len()) - 1));
        let rect = rows.map(|rows| Rect {
            rows,
            cols: Span::one(col),
        });
        self.writer.distinct(rect.as_slice())
    }

    /// Whether a column names its rows, rather than sorting them into kinds.
    pub(super) fn is_mostly_distinct(&self, col: u32) -> bool {
        let rows = self.writer.body().map_or(0, Span::len).min(SAMPLE as u32);
        2 * self.values(col, rows).len() as u32 > rows
    }

    /// Whether the values of a column repeat, so that it may say what kind of row each is.
    pub(super) fn has_kinds(&self, col: u32) -> bool {
        let rows = self.writer.body().map_or(0, Span::len).min(SAMPLE as u32);
        4 * self.values(col, rows).len() as u32 <= 3 * rows.min(self.filled(col) + 1)
    }

    /// Whether a row is a total, or has a word for one.
    pub(super) fn is_total(&self, row: u32) -> bool {
        let has_word = |&col: &u32| total_word(&self.text(row, col)).is_some();
        self.reading.is_total(row) || self.columns.iter().any(has_word)
    }

    /// The end of the table at which `rows` stand, if they are one total that towers over the rest.
    pub(super) fn end_of_total(&self, rows: &[u32]) -> Option<End> {
        let is_there = |end: &End| end.towering(&self.reading.block).as_slice() == rows;
        End::BOTH
            .into_iter()
            .find(is_there)
            .filter(|_| self.is_total(rows[0]))
    }

    /// A test of a column by its name, or else of any cell of the row.
    pub(super) fn clause(&self, col: u32, test: Test) -> Clause {
        let place = self.writer.name(col);
        Clause { place, test }
    }

    /// The rows that `selection` takes; `None` if it is refused.
    pub(super) fn takes(&self, selection: &Selection) -> Option<Vec<u32>> {
        let after = self.writer.run(&deletion(selection.clone()))?;
        Some(each(&gone(&self.writer.table, &after, Dimension::Row)))
    }

    /// Whether the session deleted all of `rows`.
    pub(super) fn has_all(&self, rows: &[u32]) -> bool {
        rows.iter().all(|row| self.rows.binary_search(row).is_ok())
    }

    /// The rows that `selection` takes, if there are some and the session deleted all of them.
    pub(super) fn picks(&self, selection: &Selection) -> Option<Vec<u32>> {
        self.takes(selection)
            .filter(|rows| !rows.is_empty() && self.has_all(rows))
    }

    pub(super) fn is_empty_in(&self, rows: &[u32], col: u32) -> bool {
        let sheet = self.reading.block.sheet();
        sample(rows)
            .iter()
            .all(|&row| sheet.row(row).at(col).is_none())
    }

    /// The columns that are empty in all of `rows` but mostly filled in the kept ones, fullest first.
    pub(super) fn gaps(&self, rows: &[u32]) -> Vec<u32> {
        let mut cols = self.columns.clone();
        cols.retain(|&col| 2 * self.filled(col) > self.kept && self.is_empty_in(rows, col));
        cols.sort_by_key(|&col| Reverse(self.filled(col)));
        cols
    }

    /// Tests that the first few of these columns that have names are empty.
    pub(super) fn all_empty(&self, cols: &[u32]) -> Vec<Clause> {
        let clauses = cols.iter().map(|&col| self.clause(col, Test::among([""])));
        clauses
            .filter(|it| it.place.is_some())
            .take(MOST_GAPS)
            .collect()
    }
}

pub(super) fn sample(rows: &[u32]) -> &[u32] {
    &rows[..rows.len().min(SAMPLE)]
}

/// The condition that a row meets all of `clauses`.
pub(super) fn all_of(clauses: Vec<Clause>) -> Condition {
    Condition::new(Dimension::Row, vec![clauses])
}

/// The condition that some cell of a row passes `test`.
pub(crate) fn any_cell(test: Test) -> Condition {
    all_of(vec![Clause { place: None, test }])
}

pub(crate) fn no_rows(condition: Condition) -> Guard {
    Guard::Count(Amount::Just(0), Dimension::Row, Selection::Where(condition))
}

pub(super) fn deletion(selection: Selection) -> Action {
    let dimension = Dimension::Row;
    Action::Edit(Edit::new(Delete {
        dimension,
        selection,
    }))
}
