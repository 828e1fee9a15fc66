//! Finding the rows that add up others. They are only ever pointed out.

use super::columns::Columns;
use super::sheet::{Row, Sheet};
use super::wording::Kind;
use crate::edits::{Sums, total_word};
use crate::table::Table;
use crate::values::read_number;

/// How many columns are added up.
const MOST_SUMMED: usize = 4;

/// Only up to this many rows are totals sought at any level, which needs an index of the sums.
const MOST_INDEXED: u32 = 100_000;

type Values = [f64; MOST_SUMMED];

/// The rows below row 1 that are totals, in order.
pub(super) fn find(table: &Table, sheet: &Sheet, columns: &Columns) -> Vec<u32> {
    let mut totals = plain_totals(sheet, columns);
    if sheet.height() <= MOST_INDEXED {
        let sums = Sums::of(table);
        totals.extend((2..=sheet.height()).filter(|&row| sums.surely_adds_up(row)));
    }
    totals.sort_unstable();
    totals.dedup();
    totals
}

/// Those with a total's label, those that end a section or the table, and a first that adds up all.
fn plain_totals(sheet: &Sheet, columns: &Columns) -> Vec<u32> {
    let figures = columns
        .numeric()
        .filter(|&col| columns.kind(col) == Kind::Figure);
    // Ranks start with 1 + 2 = 3.
    let is_serial = |&col: &u32| {
        let mut rows = (1..=3).zip(sheet.below(1));
        rows.all(|(rank, row)| values(sheet, row, &[col])[0] == f64::from(rank))
    };
    let summed: Vec<u32> = figures
        .filter(|col| !is_serial(col))
        .take(MOST_SUMMED)
        .collect();
    let last = sheet.height();
    let mut totals = Vec::new();
    let (mut section, mut all) = (Sum::default(), Sum::default());
    let mut first: Option<(u32, Values)> = None;
    for row in sheet.below(1) {
        let values = values(sheet, row, &summed);
        // One column adds up by chance too often, except at the very end.
        let needed = if row.number == last {
            summed.len().div_ceil(2)
        } else {
            summed.len().max(2)
        };
        if is_labelled(sheet, row) || section.is(values, needed) || all.is(values, needed) {
            totals.push(row.number);
            section = Sum::default();
        } else if row.width() > 1 {
            first = first.or(Some((row.number, values)));
            section.add(values);
            all.add(values);
        } else {
            section = Sum::default();
        }
    }
    if let Some((row, values)) = first
        && all.rows > 3
        && all.is(values.map(|value| value * 2.0), summed.len().div_ceil(2))
    {
        totals.push(row);
    }
    totals
}

/// A total that is rounded, or that counts text, shows only by its label.
fn is_labelled(sheet: &Sheet, row: Row) -> bool {
    let label = row.own().find(|entry| entry.kind == Kind::Word);
    label.is_some_and(|label| {
        let text = sheet.text(label);
        row.width() > 1 && text.len() < 20 && is_total(&text)
    })
}

/// Whether it is a word for a total and no more.
fn is_total(label: &str) -> bool {
    let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
    total_word(label).is_some_and(|word| letters(word) == letters(label))
}

fn values(sheet: &Sheet, row: Row, cols: &[u32]) -> Values {
    let mut values = Values::default();
    for (value, &col) in values.iter_mut().zip(cols) {
        if let Some(entry) = row.at(col).filter(|entry| entry.kind.is_numeric()) {
            let text = sheet.text(entry);
            let dressed = || read_number(&text, '.')?.parse().ok();
            *value = text.parse().ok().or_else(dressed).unwrap_or(0.0);
        }
    }
    values
}

#[derive(Default)]
struct Sum {
    sums: Values,
    rows: u32,
}

impl Sum {
    fn add(&mut self, values: Values) {
        for (sum, value) in self.sums.iter_mut().zip(values) {
            *sum += value;
        }
        self.rows += 1;
    }

    /// Whether `values` are these sums in at least `needed` columns.
    fn is(&self, values: Values, needed: usize) -> bool {
        let is_equal =
            |&(sum, value): &(f64, f64)| value != 0.0 && ((sum - value) / value).abs() < 1e-9;
        let equal = self.sums.into_iter().zip(values).filter(is_equal);
        self.rows > 1 && equal.count() >= needed.max(1)
    }
}
