//! The rows that a step deleted, and what tells them from those that it kept.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::cleaning::recipe::lines::{each, out_of_sight};
use crate::cleaning::recipe::writer::Writer;
use crate::edits::{Sums, number_columns, total_word};
use crate::table::{Dimension, Rect, Span};
use crate::values::{is_blank, is_numeric};

/// Rules are drawn from so many of the first columns.
const MOST_COLUMNS: u32 = 30;

/// The most columns that a condition on empty cells lists.
pub(super) const MOST_GAPS: usize = 4;

/// How many rows tell what the others are like.
pub(super) const SAMPLE: usize = 200;

pub(super) struct Deleted<'w> {
    pub(super) writer: &'w Writer<'w>,
    rows: HashSet<u32>,
    /// How many rows were kept.
    pub(super) kept: u32,
    /// For each column from A, how many of the kept rows have a value there.
    filled: Vec<u32>,
    /// The columns of numbers.
    pub(super) numbers: Vec<u32>,
    /// The first column to go by. One that only repeats the title tells no rows apart.
    first: u32,
    sums: OnceCell<Sums>,
}

impl<'w> Deleted<'w> {
    pub(super) fn new(writer: &'w Writer<'w>, rows: &[u32]) -> Self {
        let (table, body) = (&writer.table, writer.body());
        let rows: HashSet<u32> = rows.iter().copied().collect();
        let kept = |span: Span| span.iter().filter(|row| !rows.contains(row)).count() as u32;
        let mut filled = vec![0; table.used().cols as usize];
        if let Some((used, body)) = table.used().rect().zip(body) {
            let texts = table.pool().texts();
            for (piece, text) in table.values(Rect { rows: body, ..used }) {
                if !is_blank(texts.get(text)) {
                    filled[piece.cols.first as usize - 1] += kept(piece.rows);
                }
            }
        }
        let first_imported = (1..=table.used().cols).find(|&col| writer.is_imported(col));
        let is_constant = |col: u32| {
            Some(col) < first_imported
                && body
                    .is_some_and(|body| writer.text(body.first, col) == writer.text(body.last, col))
        };
        Deleted {
            writer,
            kept: body.map_or(0, kept),
            rows,
            filled,
            numbers: number_columns(table, body),
            first: (1..).find(|&col| !is_constant(col)).unwrap_or(1),
            sums: OnceCell::new(),
        }
    }

    pub(super) fn text(&self, row: u32, col: u32) -> String {
        self.writer.text(row, col)
    }

    pub(super) fn width(&self, row: u32) -> u32 {
        self.writer.width(row)
    }

    /// The columns that rules are drawn from.
    pub(super) fn columns(&self) -> impl DoubleEndedIterator<Item = u32> + use<> {
        self.first..=(self.filled.len() as u32).min(MOST_COLUMNS)
    }

    /// How many of the kept rows have a value in `col`.
    pub(super) fn filled(&self, col: u32) -> u32 {
        self.filled[col as usize - 1]
    }

    /// The first column in which kept rows have values. Labels stand there, and notes.
    pub(super) fn leftmost(&self) -> u32 {
        self.columns()
            .find(|&col| self.filled(col) > 0)
            .unwrap_or(1)
    }

    pub(super) fn is_number_column(&self, col: u32) -> bool {
        self.numbers.contains(&col)
    }

    /// The distinct values of a column in the first `most` rows below the header.
    pub(super) fn values(&self, col: u32, most: u32) -> BTreeSet<String> {
        let Some(body) = self.writer.body() else {
            return BTreeSet::new();
        };
        let rows = Span::between(body.first, body.first + most.min(body.len()) - 1);
        self.writer.values(
            &Rect {
                rows,
                cols: Span::one(col),
            }
            .into(),
        )
    }

    /// Whether a column names its rows, rather than sorting them into kinds.
    pub(super) fn is_mostly_distinct(&self, col: u32) -> bool {
        let rows = self.writer.body().map_or(0, Span::len).min(SAMPLE as u32);
        2 * self.values(col, rows).len() as u32 > rows
    }

    /// A column by name, or else any cell of the row.
    pub(super) fn place(&self, col: u32) -> String {
        self.writer.name(col).unwrap_or_else(|| "*".into())
    }

    /// Whether a row has a word for a total.
    pub(super) fn is_total(&self, row: u32) -> bool {
        self.columns()
            .any(|col| total_word(&self.text(row, col)).is_some())
    }

    /// Whether a row has a number in a column of numbers.
    pub(super) fn has_figure(&self, row: u32) -> bool {
        let mut texts = self.numbers.iter().map(|&col| self.text(row, col));
        texts.any(|text| is_numeric(&text))
    }

    pub(super) fn adds_up(&self, row: u32) -> bool {
        self.sums
            .get_or_init(|| Sums::of(&self.writer.table))
            .adds_up(row)
    }

    /// Whether some of `rows` add up others.
    pub(super) fn has_sums(&self, rows: &[u32]) -> bool {
        rows.iter()
            .take(SAMPLE)
            .any(|&row| self.width(row) > 0 && self.adds_up(row))
    }

    /// The most values that a note among `rows` has, and how many of them have more.
    pub(super) fn note_shape(&self, rows: &[u32]) -> (u32, usize) {
        let usual = self.filled.iter().sum::<u32>() / self.kept.max(1);
        let is_pair = |&row: &u32| self.width(row) == 2 && !self.is_total(row);
        let width = 1 + u32::from(usual >= 4 && rows.iter().take(SAMPLE).any(is_pair));
        (
            width,
            rows.iter().filter(|&&row| self.width(row) > width).count(),
        )
    }

    /// The rows that `selection` takes; `None` if it is refused.
    pub(super) fn takes(&self, selection: &str) -> Option<Vec<u32>> {
        let after = self.writer.run(&format!("DELETE ROWS {selection}"))?;
        Some(each(&out_of_sight(
            &self.writer.table,
            &after,
            Dimension::Row,
        )))
    }

    /// Whether the session deleted all of `rows`.
    pub(super) fn has_all(&self, rows: &[u32]) -> bool {
        rows.iter().all(|row| self.rows.contains(row))
    }

    /// The rows that `selection` takes, if there are some and the session deleted all of them.
    pub(super) fn picks(&self, selection: &str) -> Option<Vec<u32>> {
        self.takes(selection)
            .filter(|rows| !rows.is_empty() && self.has_all(rows))
    }

    pub(super) fn is_empty_in(&self, rows: &[u32], col: u32) -> bool {
        rows.iter().all(|&row| self.text(row, col).is_empty())
    }

    /// The columns that are empty in all of `rows` but mostly filled in the kept ones, fullest first.
    pub(super) fn gaps(&self, rows: &[u32]) -> Vec<u32> {
        let is_gap = |&col: &u32| 2 * self.filled(col) > self.kept && self.is_empty_in(rows, col);
        let mut cols: Vec<u32> = self.columns().filter(is_gap).collect();
        cols.sort_by_key(|&col| Reverse(self.filled(col)));
        cols
    }

    /// A condition that the named ones of these columns are empty, and the columns that it has.
    pub(super) fn all_empty(&self, cols: &[u32]) -> Option<(String, Vec<u32>)> {
        let named = cols
            .iter()
            .filter_map(|&col| Some((format!("{} = EMPTY", self.writer.name(col)?), col)));
        let (tests, cols): (Vec<String>, Vec<u32>) = named.take(MOST_GAPS).unzip();
        (!tests.is_empty()).then(|| (tests.join(" AND "), cols))
    }
}
