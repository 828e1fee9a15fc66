//! Where a table starts beside another.
//!
//! It may do so after a blank column, where the first name of the header comes again, or where some
//! columns only begin far down. Each such place is scored, and a score above 0 cuts the region there.

use std::collections::BTreeSet;

use crate::reading::Reader;
use crate::reading::model::Signs;
use crate::reading::seen::{Seen, describe};
use crate::reading::sheet::{Entry, Row, SheetRows};
use crate::table::{Dimension, Span};
use crate::values::Kind;

/// How many rows tell what some columns hold.
const SAMPLE: usize = 300;
/// Columns begin far down if there are more rows than this above them.
const FAR: usize = 6;
/// No more places are tried in one region.
const MOST_PLACES: usize = 200;
/// A place that is not cut is a doubt if its score is this near to 0.
const NEAR: f64 = 0.25;

/// The columns of each table or stack of tables, from the left, and those at which one nearly starts.
pub(super) fn parts(region: &SheetRows, reader: &Reader) -> (Vec<Span>, Vec<u32>) {
    // A lone title or note may stand anywhere, so it does not fill a column.
    let records = Vec::from_iter(region.rows().filter(|row| row.width() > 1).take(SAMPLE));
    let (all, places) = (region.area, places(region, &records));
    let (mut parts, mut near, mut first) = (Vec::new(), Vec::new(), all.cols.first);
    let ends = places.iter().skip(1).map(|it| it.0 - 1);
    for (&(col, way), last) in places.iter().zip(ends.chain([all.cols.last])) {
        let sides = [(first, col - 1), (col, last)];
        let [left, right] = sides.map(|(a, b)| region.part(Dimension::Col, Span::between(a, b)));
        let sides = [&left, &right].map(|sheet| Side::of(sheet, &records));
        let signs = signs(&sides);
        let subject = format_args!("cut {col} {} {}", all.rows.first, all.rows.last);
        let score = reader.score(subject, &[("cut", &signs), (way, &signs)])[0];
        if score > 0.0 {
            parts.push(left.area.cols);
            first = col;
        } else if score > -NEAR {
            near.push(col);
        }
    }
    parts.push(Span::between(first, all.cols.last));
    (parts, near)
}

/// The columns at which a table may start, each with the context in which it is scored.
fn places(region: &SheetRows, records: &[Row]) -> Vec<(u32, &'static str)> {
    // For each column, the index of the first of the records that has a value there, and that value.
    let mut tops = vec![None; region.area.cols.last as usize + 2];
    for (index, row) in records.iter().enumerate() {
        for entry in row.own() {
            tops[entry.col() as usize].get_or_insert((index, entry.text));
        }
    }
    let mut filled = (0..)
        .zip(&tops)
        .filter_map(|(col, top)| Some((col, (*top)?)));
    let first = filled.next().map(|it| it.1);
    let place = |(col, top): (u32, (usize, _))| match tops[col as usize - 1] {
        None => Some((col, "cut.gap")),
        Some(_) if Some(top) == first => Some((col, "cut.again")),
        Some(left) => (top.0 > left.0 + FAR).then_some((col, "cut.late")),
    };
    filled.filter_map(place).take(MOST_PLACES).collect()
}

/// What stands on one side of a place, in the rows that have several values.
struct Side<'a> {
    sheet: &'a SheetRows,
    /// Those of the rows that have something on this side.
    rows: Vec<Row<'a>>,
    cols: BTreeSet<u32>,
    /// The values of its first column.
    keys: Vec<(u32, Entry)>,
}

impl<'a> Side<'a> {
    fn of(sheet: &'a SheetRows, records: &[Row]) -> Side<'a> {
        let rows = records.iter().map(|row| sheet.row(row.number));
        let rows = Vec::from_iter(rows.filter(|row| !row.is_blank()));
        let cols = BTreeSet::from_iter(rows.iter().flat_map(|row| row.own().map(Entry::col)));
        let key = |row: &Row| Some((row.number, row.at(*cols.first()?)?));
        let keys = rows.iter().filter_map(key).collect();
        Side {
            sheet,
            rows,
            cols,
            keys,
        }
    }

    /// Adds the signs of this side alone, and how far it reaches beyond the `other`.
    fn describe(&self, name: &str, other: &Side, signs: &mut Signs) {
        signs.count(format_args!("{name}width"), self.cols.len(), 4);
        signs.count(format_args!("{name}rows"), self.rows.len(), 8);
        signs.share_of(format_args!("{name}figures"), &self.rows, has_figure);
        signs.share(format_args!("{name}keys"), self.keys.len(), self.rows.len());
        let keys = self.keys.iter().skip(1).take(20);
        let keys = Vec::from_iter(keys.map(|it| Seen::of(self.sheet, it.1)));
        describe(signs, &format!("{name}key-"), &keys);
        signs.flag(
            format_args!("{name}header"),
            !self.rows.first().is_some_and(has_figure),
        );

        let data = Vec::from_iter(self.rows.iter().skip_while(|row| !has_figure(row)));
        let is_alone = |row: &&Row| other.sheet.row(row.number).width() == 0;
        signs.share_of(format_args!("{name}alone"), &data, is_alone);
        let [first, last] =
            [other.rows.first(), other.rows.last()].map(|it| it.map(|it| it.number));
        let above = data.iter().filter(|row| Some(row.number) <= first);
        signs.count(format_args!("{name}above"), above.count(), 8);
        let below = self.rows.iter().filter(|row| Some(row.number) > last);
        signs.count(format_args!("{name}below"), below.count(), 8);
    }
}

fn has_figure(row: &Row) -> bool {
    row.own().any(|it| it.kind == Kind::Figure)
}

fn signs([left, right]: &[Side; 2]) -> Signs {
    let mut signs = Signs::default();
    left.describe("left-", right, &mut signs);
    right.describe("", left, &mut signs);
    let name = |side: &Side| side.keys.first().map(|it| (it.0, it.1.text));
    signs.flag("same-name", name(left) == name(right));
    signs
}
