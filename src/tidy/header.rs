//! Finding the header: the first row as wide as the table, and the tiers above and below it.

use super::columns::Columns;
use super::sheet::{Entry, Origin, Row, Sheet};
use super::wording::{
    Kind, column_number, ends_in_colon, has_colon, is_aside, is_bracketed, is_dated, is_unit,
};
use crate::table::Span;
use crate::text::width;

/// More rows than this above a header are no title.
const MOST_TITLE_ROWS: usize = 30;
const MOST_TIERS: usize = 8;
/// A lone text wider than this is a title, wherever it starts.
const TITLE_WIDTH: usize = 30;

/// The rows of the header. All above them is the title.
pub(super) fn find(sheet: &Sheet, columns: &Columns) -> Span {
    let search = Search { sheet, columns };
    let first = sheet.rows().next().map_or(1, |row| row.number);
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

    fn with_tiers(&self, anchor: Row) -> Span {
        let mut header = Span::one(anchor.number);
        for row in self.sheet.between(1, anchor.number - 1).rev() {
            if self.sheet.has_gap_above(header.first) || !self.is_upper_tier(row, header.first) {
                break;
            }
            header.first = row.number;
        }
        for row in self.sheet.below(anchor.number).take(MOST_TIERS) {
            let is_last = self.sheet.below(row.number).next().is_none();
            if is_last || !(self.numbers_the_columns(row) || self.is_lower_tier(row, header)) {
                break;
            }
            header.last = row.number;
        }
        header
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

    /// Whether its numbers count up by one, perhaps several times over, as months or ages do.
    fn is_series(&self, row: Row) -> bool {
        let cells = self.columns.numeric_cells(row);
        let numbers: Option<Vec<u16>> = cells
            .filter(|entry| entry.kind.is_numeric())
            .map(|entry| self.sheet.text(entry).trim().parse().ok())
            .collect();
        let numbers = numbers.unwrap_or_default();
        let is_step = |pair: &[u16]| pair[1].checked_sub(pair[0]) == Some(1);
        numbers.get(..2).is_some_and(is_step)
            && (numbers.windows(2)).all(|pair| is_step(pair) || pair[1] == numbers[0])
    }

    fn is_long(&self, row: Row) -> bool {
        row.own()
            .any(|entry| width(self.sheet.text(entry).trim()) > TITLE_WIDTH)
    }

    fn starts_with_colon(&self, row: Row) -> bool {
        row.own().next().is_some_and(|entry| self.has_colon(entry))
    }

    fn has_colon(&self, entry: Entry) -> bool {
        has_colon(&self.sheet.text(entry))
    }

    /// Whether a row that is wide enough for a header only says whose table this is, or of when.
    fn is_preamble(&self, row: Row) -> bool {
        if row.width() > 1 && self.is_unit_line(row) {
            return true;
        }
        let has_colon = self.starts_with_colon(row);
        let mut later = self.sheet.below(row.number).take(MOST_TITLE_ROWS);
        let next = later.find(|&next| {
            let is_plainer = has_colon && !self.starts_with_colon(next);
            self.columns.is_full(next) && (next.width() > row.width() || is_plainer)
        });
        let Some(next) = next.filter(|&next| !self.is_data(next)) else {
            return false;
        };
        if row.width() == 1 {
            return self.is_remark(row);
        }
        let is_parted = (row.number + 1..=next.number).any(|row| self.sheet.has_gap_above(row));
        let has_names = self.columns.fit(next).is_names();
        let is_next = self.sheet.between(row.number + 1, next.number).count() == 1;
        if is_parted && is_next && has_names && self.needs_no_tier(next) {
            return true;
        }
        if self.sheet.row(row.number + 1).has(Origin::Above) {
            return false;
        }
        if row.width() >= self.columns.width {
            let is_pair = row.own().any(|entry| !self.has_colon(entry));
            let may_be_names = !self.sheet.has_several_rows_to(row.number)
                && row.own().all(|it| ends_in_colon(&self.sheet.text(it)));
            return has_colon && ((is_parted && is_pair) || (has_names && !may_be_names));
        }
        let is_plain = row.start() <= self.columns.left && !row.has_merge();
        (is_parted && is_plain && next.start() <= self.columns.left && row.end() < next.end())
            || ((has_colon || has_names) && self.is_caption(row, next))
    }

    /// Whether a lone value is `(in tonnes)`, `Unit: won` or a date, and not the name of all the figures.
    fn is_remark(&self, row: Row) -> bool {
        let heads_the_figures = row.has_merge() && row.start() <= self.columns.first_value;
        let is_at_the_side = row.start() > self.columns.first_value;
        let is_remark = |text: &str| is_aside(text) || (is_at_the_side && is_dated(text));
        !heads_the_figures && row.own().all(|entry| is_remark(&self.sheet.text(entry)))
    }

    /// Whether it ends as `May | Unit: kg` does, above a header that is whole without it.
    fn is_unit_line(&self, row: Row) -> bool {
        let below = self.sheet.row(row.number + 1);
        let is_unit = |text: &str| has_colon(text) && is_aside(text);
        row.own()
            .next_back()
            .is_some_and(|last| is_unit(&self.sheet.text(last)))
            && (row.width() == 2 || row.width() < below.width())
            && self.columns.fit(below).is_names()
            && self.needs_no_tier(below)
    }

    /// Whether a row gives every column a name of its own.
    fn needs_no_tier(&self, row: Row) -> bool {
        row.start() <= self.columns.left
            && row.width() >= self.columns.width
            && !row.has_merge()
            && row.is_all_different()
    }

    /// Whether a row of several values is `Period: | May` or `Table 1 | Sales`, and no tier of `below`.
    fn is_caption(&self, row: Row, below: Row) -> bool {
        if row.start() > self.columns.left {
            return row.own().all(|entry| self.has_colon(entry));
        }
        if self.starts_with_colon(row) {
            return true;
        }
        let heads_one_column = |entry: Entry| {
            let next = below.entries().find(|next| next.col() > entry.col());
            next.is_none_or(|next| row.has_own(next.col()))
        };
        let is_narrow = row.width() == 2 || row.width() * 2 <= self.columns.width;
        is_narrow
            && row.own().all(|entry| below.has_own(entry.col()))
            && row.own().any(heads_one_column)
    }

    fn is_upper_tier(&self, row: Row, top: u32) -> bool {
        let below = self.sheet.row(top);
        if below.has(Origin::Above) {
            return true;
        }
        if row.width() > 1 {
            return !self.is_caption(row, below) && !self.is_preamble(row) && !self.is_data(row);
        }
        let is_topmost = self.sheet.between(1, row.number - 1).next().is_none();
        let heads_some_labels = row.has_merge() && row.end() < below.end();
        let is_placed = row.start() >= self.columns.first_value
            || (row.start() > self.columns.left && heads_some_labels);
        let is_title = is_topmost && self.is_long(row) && !row.has_merge();
        is_placed && row.start() <= below.end() && !is_title && !self.is_remark(row)
    }

    /// Whether it is `(1) (2) (3)`, or `1 2 3` in a report whose figures are nothing like that.
    fn numbers_the_columns(&self, row: Row) -> bool {
        let sheet = self.sheet;
        let number = |entry| column_number(&sheet.text(entry));
        let cells = row
            .own()
            .filter(|&it| it.kind.is_numeric() || number(it).is_some());
        let count = cells.clone().count();
        if count < 2 || !cells.clone().map(number).eq((1..=count).map(Some)) {
            return false;
        }
        let is_large = |it: Entry| it.kind == Kind::Figure && sheet.text(it).trim().len() > 2;
        let mut later = sheet.below(row.number).take(20).flat_map(Row::own);
        let is_in_a_report = sheet.has_several_rows_to(row.number - 1);
        cells.clone().any(|entry| is_bracketed(&sheet.text(entry)))
            || (is_in_a_report && count > 2 && later.any(is_large))
    }

    fn is_lower_tier(&self, row: Row, header: Span) -> bool {
        let (sheet, columns) = (self.sheet, self.columns);
        let is_named = |col| sheet.within(header).any(|tier| tier.has_own(col));
        let is_covered = |col| sheet.within(header).any(|tier| tier.at(col).is_some());
        // A column that only this row would tell from the one on its left.
        let is_shared = |col: u32| {
            col > columns.left
                && !is_named(col)
                && (is_covered(col)
                    || (columns.is_usual(col) && is_named_before(sheet, header, col)))
        };
        let splits = row.own().any(|entry| is_shared(entry.col()));
        let is_tied = row.has(Origin::Above);
        let is_labelled = row.own().any(|entry| {
            let col = entry.col();
            let is_in_span = is_shared(col) || (is_shared(col + 1) && row.has_own(col + 1));
            let is_beside = !columns.is_usual(col) && !is_covered(col) && col > columns.first_value;
            columns.kind(col) == Kind::Word && !is_in_span && !is_beside
        });
        let fit = columns.fit(row);
        if fit.is_data() {
            return splits && !is_labelled && (is_tied || self.is_series(row));
        }
        if fit.words + fit.periods == 0 {
            return (splits && !is_labelled) || (is_tied && !self.has_values_of_later_rows(row));
        }
        if !is_labelled {
            let is_name = fit.words > 0 || splits || is_tied || !is_named(columns.left);
            return is_name && !self.is_one_of_several_headings(row);
        }
        let mut cells = columns.numeric_cells(row);
        if fit.numbers == 0 && cells.clone().all(|entry| is_unit(&sheet.text(entry))) {
            return true;
        }
        let first = cells.next().map(|entry| entry.text);
        let differs = cells.any(|entry| Some(entry.text) != first);
        // The names again, in another language.
        let is_latin = |row: Row| {
            row.own()
                .all(|it| !sheet.text(it).contains(is_beyond_latin))
        };
        let is_translated = is_latin(row) != is_latin(sheet.row(header.first));
        let names_all = fit.words == columns.numeric().count()
            && (is_translated
                || sheet.has_several_rows_to(header.last)
                || !sheet.row(header.last).is_all_different())
            && !self.recurs(row);
        fit.numbers == 0 && differs && (splits || is_tied || names_all)
    }

    /// Whether one of its words stands further down among figures, where it is a value.
    fn recurs(&self, row: Row) -> bool {
        self.sheet.below(row.number).take(1000).any(|later| {
            let mut cells = self.columns.numeric_cells(later);
            cells.any(|entry| row.at(entry.col()).is_some_and(|it| it.text == entry.text))
        })
    }

    /// Whether it is a lone text over the figures, as the later sections of the table have too.
    fn is_one_of_several_headings(&self, row: Row) -> bool {
        let is_heading = |other: Row| {
            other.width() == 1
                && other.start() == row.start()
                && self.columns.fit(other).is_names()
                && self.sheet.row(other.number + 1).has_figures()
        };
        is_heading(row) && self.sheet.below(row.number).take(1000).any(is_heading)
    }

    /// The first row of a smaller table that stands above `top`, and that must not go with the title.
    fn table_above(&self, top: u32) -> Option<u32> {
        let (mut start, mut rows, mut figures) = (None, 0, 0);
        for row in self.sheet.between(1, top - 1) {
            let is_record = row.width() > 1 && !self.starts_with_colon(row);
            if !is_record || self.sheet.has_gap_above(row.number) {
                (start, rows, figures) = (None, 0, 0);
            }
            if is_record {
                start = start.or(Some(row.number));
                rows += 1;
                figures += row
                    .values()
                    .skip(1)
                    .filter(|it| it.kind == Kind::Figure)
                    .count();
            }
            if figures >= 2 || rows >= 5 {
                return start;
            }
        }
        None
    }
}

fn is_beyond_latin(c: char) -> bool {
    c >= 'Ͱ' && c.is_alphabetic()
}

fn is_named_before(sheet: &Sheet, header: Span, col: u32) -> bool {
    sheet.within(header).any(|tier| tier.start() < col)
}
