//! Finding the rows whose numbers are the sums of the rows just above or just below them.

use foldhash::{HashMap, HashMapExt};

use super::survey::{SAMPLE, number_columns};
use crate::table::{Span, Table};
use crate::values::read_common_number;
use crate::values::trim;

/// The most columns that are added up.
const MOST_COLUMNS: usize = 8;

/// Numbers are counted in ten-thousandths, so that sums are exact.
const SCALE: f64 = 10_000.0;

/// The running totals of a table's columns of numbers, below row 1.
pub(crate) struct Sums(Vec<Column>);

struct Column {
    /// The total up to and including each row.
    running: Vec<i64>,
    /// The rows at which each running total stands.
    rows: HashMap<i64, Span>,
}

/// How well a row fits as the sum of a run of others.
struct Fit {
    rows: u32,
    /// The significant digits of the numbers that add up. The more, the less likely it is chance.
    digits: u32,
}

impl Sums {
    pub(crate) fn of(table: &Table) -> Sums {
        let (last, texts) = (table.used().rows, table.pool().texts());
        let mut cols = number_columns(table, Span::new(2, last));
        cols.truncate(MOST_COLUMNS);
        let (mut columns, point) = (Vec::new(), decimal_mark(table, &cols));
        for col in cols {
            let (mut running, mut total) = (vec![0, 0], 0i64);
            let mut rows = HashMap::with_capacity(last as usize);
            rows.insert(0, Span::one(1));
            for (row, content) in (2..).zip(table.column(col, Span::between(2, last))) {
                let number = amount(texts.of(content.value), point).unwrap_or_default();
                total = total.wrapping_add((number * SCALE).round() as i64);
                running.push(total);
                rows.entry(total).or_insert(Span::one(row)).last = row;
            }
            columns.push(Column { running, rows });
        }
        Sums(columns)
    }

    /// Whether the row adds up one or more others.
    pub(crate) fn adds_up(&self, row: u32) -> bool {
        self.fits(row).next().is_some()
    }

    /// Whether it adds up two or more, in so many digits that no row of this table would by chance.
    pub(crate) fn surely_adds_up(&self, row: u32) -> bool {
        let rows = self.0.first().map_or(1, |column| column.running.len());
        let digits = 6 + rows.ilog10();
        self.fits(row)
            .any(|fit| fit.rows >= 2 && fit.digits >= digits)
    }

    /// The runs beside `row` that at least half of its numbers are the sums of.
    fn fits(&self, row: u32) -> impl Iterator<Item = Fit> {
        let runs = self.0.iter().flat_map(move |column| column.runs(row));
        runs.filter_map(move |run| {
            let (mut numbers, mut fitting, mut digits, mut previous) = (0, 0, 0, 0);
            for column in &self.0 {
                let own = column.sum(Span::one(row));
                numbers += u32::from(own != 0);
                if own != 0 && own == column.sum(run) {
                    fitting += 1;
                    // The same number again makes chance no less likely.
                    if own != std::mem::replace(&mut previous, own) {
                        digits += own.unsigned_abs().to_string().trim_end_matches('0').len() as u32;
                    }
                }
            }
            let rows = run.len();
            (fitting > 0 && 2 * fitting >= numbers).then_some(Fit { rows, digits })
        })
    }
}

impl Column {
    fn sum(&self, rows: Span) -> i64 {
        let at = |row: u32| self.running.get(row as usize).copied();
        let ends = at(rows.last).zip(at(rows.first.saturating_sub(1)));
        ends.map_or(0, |(end, start)| end.wrapping_sub(start))
    }

    /// The runs beside `row` that may add up to its number.
    fn runs(&self, row: u32) -> impl Iterator<Item = Span> {
        let (own, before) = (self.sum(Span::one(row)), self.sum(Span::between(1, row)));
        let ends = move |total: i64| {
            let rows = self.rows.get(&total).filter(|_| own != 0);
            rows.into_iter().flat_map(|rows| [rows.first, rows.last])
        };
        let above = ends(before.wrapping_sub(own).wrapping_sub(own));
        let above = above.filter_map(move |start| Span::new(start + 1, row - 1));
        let below = ends(before.wrapping_add(own)).filter_map(move |end| Span::new(row + 1, end));
        above.chain(below)
    }
}

/// A comma, if only that reads the first values of these columns.
fn decimal_mark(table: &Table, cols: &[u32]) -> char {
    let (texts, mut needed) = (table.pool().texts(), (false, false));
    for &col in cols {
        let rows = Span::between(2, table.used().rows.min(SAMPLE as u32));
        for content in table.column(col, rows) {
            let text = texts.of(content.value);
            let [by_point, by_comma] = ['.', ','].map(|point| amount(text, point).is_some());
            needed.0 |= by_point && !by_comma;
            needed.1 |= by_comma && !by_point;
        }
    }
    if needed == (false, true) { ',' } else { '.' }
}

/// A percentage is none, for a total's is seldom the sum.
fn amount(text: &str, point: char) -> Option<f64> {
    if text.is_empty() || text.contains('%') {
        return None;
    }
    let plain = text.parse().ok().filter(|_| point == '.');
    plain.or_else(|| read_common_number(&trim(text), point)?.parse().ok())
}
