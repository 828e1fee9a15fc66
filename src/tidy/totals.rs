//! Finding the rows that add up others. They are only ever pointed out.

use super::columns::Columns;
use super::sheet::{Row, Sheet};
use super::wording::Kind;
use crate::edits::read_number;

/// How many columns are added up.
const MOST_SUMMED: usize = 4;

/// A total that is rounded, or that counts text, shows only by its label.
const LABELS: &[&str] = &[
    "total",
    "totals",
    "subtotal",
    "sum",
    "summe",
    "gesamt",
    "insgesamt",
    "totale",
    "totaal",
    "итого",
    "всего",
    "合计",
    "总计",
    "小计",
    "合計",
    "總計",
    "総計",
    "小計",
    "計",
    "계",
    "합계",
    "총계",
    "소계",
];

type Sums = [f64; MOST_SUMMED];

/// The rows below row 1 that are totals, in order.
pub(super) fn find(sheet: &Sheet, columns: &Columns) -> Vec<u32> {
    let figures = columns
        .numeric()
        .filter(|&col| columns.kind(col) == Kind::Figure);
    let summed: Vec<u32> = figures.take(MOST_SUMMED).collect();
    let last = sheet.height();
    let mut totals = Vec::new();
    let (mut section, mut all) = (Sum::default(), Sum::default());
    let mut first: Option<(u32, Sums)> = None;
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
        totals.insert(totals.partition_point(|&total| total < row), row);
    }
    totals
}

fn is_labelled(sheet: &Sheet, row: Row) -> bool {
    let label = row.own().find(|entry| entry.kind == Kind::Word);
    label.is_some_and(|label| {
        let text = sheet.text(label);
        row.width() > 1 && text.len() < 20 && is_total(&text)
    })
}

fn is_total(label: &str) -> bool {
    let mut letters = label.to_lowercase();
    letters.retain(char::is_alphanumeric);
    LABELS.contains(&letters.strip_prefix("grand").unwrap_or(&letters))
}

fn values(sheet: &Sheet, row: Row, cols: &[u32]) -> Sums {
    let mut values = Sums::default();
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
    sums: Sums,
    rows: u32,
}

impl Sum {
    fn add(&mut self, values: Sums) {
        for (sum, value) in self.sums.iter_mut().zip(values) {
            *sum += value;
        }
        self.rows += 1;
    }

    /// Whether `values` are these sums in at least `needed` columns.
    fn is(&self, values: Sums, needed: usize) -> bool {
        let is_equal =
            |&(sum, value): &(f64, f64)| value != 0.0 && ((sum - value) / value).abs() < 1e-9;
        let equal = self.sums.into_iter().zip(values).filter(is_equal);
        self.rows > 1 && equal.count() >= needed.max(1)
    }
}
