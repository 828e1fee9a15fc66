//! Telling the lines of a title from a header, where they are as wide as one.

use super::{MOST_TITLE_ROWS, Search};
use crate::anatomy::sheet::{Entry, Origin, Row};
use crate::anatomy::wording::{ends_in_colon, has_colon, has_year_and_month, is_aside};
use crate::values::Kind;

impl Search<'_> {
    /// Whether a row that is wide enough for a header only says whose table this is, or of when.
    pub(super) fn is_preamble(&self, row: Row) -> bool {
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
        match row.width() {
            1 => self.is_remark(row),
            _ => self.introduces(row, next),
        }
    }

    /// Whether a row of several values is no header, since `next` makes a better one.
    fn introduces(&self, row: Row, next: Row) -> bool {
        let has_colon = self.starts_with_colon(row);
        let has_corner = row.start() <= self.columns.left;
        let is_parted = (row.number + 1..=next.number).any(|row| self.sheet.has_gap_above(row));
        let has_names = self.columns.fit(next).is_names();
        let is_next = self.sheet.between(row.number + 1, next.number).count() == 1;
        if is_parted && is_next && has_corner && has_names && self.needs_no_tier(next) {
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
        let is_plain = has_corner && !row.has_merge();
        (is_parted && is_plain && next.start() <= self.columns.left && row.end() < next.end())
            || ((has_colon || has_names) && self.is_caption(row, next))
    }

    /// Whether a lone value is `(in tonnes)`, `Unit: won` or a date, and not the name of all the figures.
    pub(super) fn is_remark(&self, row: Row) -> bool {
        let heads_the_figures = row.has_merge() && row.start() <= self.columns.first_value;
        let is_at_the_side = row.start() > self.columns.first_value;
        let is_remark = |text: &str| is_aside(text) || (is_at_the_side && has_year_and_month(text));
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
    pub(super) fn is_caption(&self, row: Row, below: Row) -> bool {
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

    /// The first row of a smaller table that stands above `top`, and that must not go with the title.
    pub(super) fn table_above(&self, top: u32) -> Option<u32> {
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

    pub(super) fn starts_with_colon(&self, row: Row) -> bool {
        row.own().next().is_some_and(|entry| self.has_colon(entry))
    }

    fn has_colon(&self, entry: Entry) -> bool {
        has_colon(&self.sheet.text(entry))
    }
}
