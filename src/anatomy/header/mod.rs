//! Finding the header: the first row that is as wide as the table and no part of the `title`,
//! with its `tiers` above and below.

mod tiers;
mod title;

use super::columns::Columns;
use super::sheet::{Entry, Row, Sheet};
use crate::base::text::width;
use crate::table::Span;
use crate::values::{Kind, is_date};

/// More rows than this above a header are no title.
const MOST_TITLE_ROWS: usize = 30;
/// A lone text wider than this is a title, wherever it starts.
const TITLE_WIDTH: usize = 30;

/// The rows of the header. All above them is the title.
pub(super) fn find(sheet: &Sheet, columns: &Columns) -> Span {
    let search = Search { sheet, columns };
    let first = sheet.rows().next().map_or(sheet.top(), |row| row.number);
    let mut candidates = sheet.rows().take(MOST_TITLE_ROWS + 1);
    let Some(anchor) = candidates.find(|&row| columns.is_full(row) && !search.is_preamble(row))
    else {
        return Span::one(first);
    };
    let header = search.around(anchor);
    let rows = search.table_above(header.first).map_or(header, Span::one);
    // A merge is not cut in two.
    let mut last = rows.last;
    while sheet.row(last + 1).is_blank() && sheet.row(last + 1).has_merge() {
        last += 1;
    }
    Span { last, ..rows }
}

/// Whether the row is so much like those below it that the table has no header.
pub(super) fn is_plainly_data(sheet: &Sheet, columns: &Columns, row: Row) -> bool {
    let is_like_its_column = |entry: Entry| match columns.kind(entry.col()) {
        Kind::Word => true,
        kind => entry.kind == kind || entry.kind == Kind::Mark,
    };
    let starts_with_a_date = |row: Row| {
        let first = row.own().next();
        first.is_some_and(|entry| is_date(sheet.text(entry).trim()))
    };
    let next = sheet.below(row.number).next();
    let is_dated = starts_with_a_date(row) && next.is_some_and(starts_with_a_date);
    // Years, ages or sizes across the top rise from left to right.
    let numbers = whole_numbers(sheet, columns.numeric_cells(row));
    let are_years =
        numbers.len() >= 2 && columns.numeric_cells(row).all(|it| it.kind == Kind::Period);
    let is_scale = (numbers.len() >= 3 || are_years) && numbers.is_sorted_by(|a, b| a < b);
    (is_dated || (columns.fit(row).is_data() && !is_scale))
        && row.start() <= columns.left
        && row.own().all(is_like_its_column)
        && Search { sheet, columns }.with_tiers(row).len() == 1
}

/// The rows just below `header` that look like more of it, such as a row of units.
pub(super) fn further_tiers(sheet: &Sheet, columns: &Columns, header: Span) -> Option<Span> {
    let longer = Search { sheet, columns }.with_lower_tiers(header);
    Span::new(header.last + 1, longer.last)
}

/// Whether the numbers of these cells count up by one, perhaps several times over, as months or ages do.
pub(super) fn is_series(sheet: &Sheet, cells: impl Iterator<Item = Entry>) -> bool {
    let numbers = whole_numbers(sheet, cells);
    let is_step = |pair: &[u16]| pair[1].checked_sub(pair[0]) == Some(1);
    numbers.get(..2).is_some_and(is_step)
        && (numbers.windows(2)).all(|pair| is_step(pair) || pair[1] == numbers[0])
}

/// The numbers among `cells`, or none unless all are small and whole.
fn whole_numbers(sheet: &Sheet, cells: impl Iterator<Item = Entry>) -> Vec<u16> {
    let numbers = cells.filter(|entry| entry.kind.is_numeric());
    let numbers: Option<Vec<u16>> = numbers
        .map(|entry| sheet.text(entry).trim().parse::<u16>().ok())
        .collect();
    numbers.unwrap_or_default()
}

struct Search<'a> {
    sheet: &'a Sheet,
    columns: &'a Columns,
}

impl Search<'_> {
    fn around(&self, anchor: Row) -> Span {
        if self.is_data(anchor) {
            let mut above = self.sheet.between(1, anchor.number - 1).rev();
            let names = above.find(|row| row.width() > 1 || row.start() > self.columns.left);
            if let Some(names) =
                names.filter(|&it| !self.is_data(it) && !self.starts_with_colon(it))
            {
                return self.with_tiers(names);
            }
            // Either numbers are the names, or there is no header.
            let first = self.sheet.rows().find(|row| row.width() > 1);
            return Span::one(self.cautious_top(first.unwrap_or(anchor)));
        }
        let below = self.sheet.below(anchor.number).take(100);
        let balance: i32 = below.map(|row| if row.width() > 1 { 1 } else { -1 }).sum();
        match self.cautious_top(anchor) {
            // A list with a few remarks beside it.
            top if balance < 0 && top < anchor.number && !self.columns.fit(anchor).is_names() => {
                Span::one(top)
            }
            _ => {
                let header = self.with_tiers(anchor);
                self.better_header(anchor, header.last)
                    .map_or(header, |row| self.with_tiers(row))
            }
        }
    }

    /// A row that names every column, between a ragged `anchor` and the first figures.
    fn better_header(&self, anchor: Row, last: u32) -> Option<Row<'_>> {
        let (columns, numeric) = (self.columns, self.columns.numeric().count());
        if anchor.start() > columns.left || anchor.width() >= columns.width || numeric < 2 {
            return None;
        }
        let later = self.sheet.below(last).take(MOST_TITLE_ROWS);
        let mut before_figures = later.take_while(|row| !row.has_figures());
        before_figures.find(|&row| {
            row.width() >= columns.width
                && columns.fit(row).words == numeric
                && row.is_all_different()
        })
    }

    /// Where the table starts if short, plain lines just above `row` may be part of it.
    fn cautious_top(&self, row: Row) -> u32 {
        let is_title = |row: Row| {
            row.is_blank() || (row.width() == 1 && (row.has_merge() || self.is_long(row)))
        };
        let mut top = row.number;
        while !is_title(self.sheet.row(top - 1)) {
            top -= 1;
        }
        top
    }

    fn is_data(&self, row: Row) -> bool {
        if self.columns.numeric().next().is_none() {
            return self.has_values_of_later_rows(row);
        }
        let has_corner = row.start() > self.columns.left;
        self.columns.fit(row).is_data() && !(self.is_series(row) && (has_corner || row.width() > 3))
    }

    /// Whether one of its texts comes again and again further down, as a name would not.
    fn has_values_of_later_rows(&self, row: Row) -> bool {
        let shares = |later: Row, entry: Entry| {
            later
                .at(entry.col())
                .is_some_and(|it| it.is_own() && it.text == entry.text)
        };
        let later = self.sheet.below(row.number).take(20);
        let others = later.filter(|&later| !row.own().all(|entry| shares(later, entry)));
        row.own()
            .any(|entry| others.clone().filter(|&later| shares(later, entry)).count() > 2)
    }

    fn is_series(&self, row: Row) -> bool {
        is_series(self.sheet, self.columns.numeric_cells(row))
    }

    fn is_long(&self, row: Row) -> bool {
        row.own()
            .any(|entry| width(self.sheet.text(entry).trim()) > TITLE_WIDTH)
    }
}
