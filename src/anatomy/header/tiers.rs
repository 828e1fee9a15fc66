//! The rows above and below a row of names that belong to the header too.

use super::Search;
use crate::anatomy::sheet::{Entry, Origin, Row};
use crate::anatomy::wording::{column_number, is_bracketed, is_latin, is_unit};
use crate::table::Span;
use crate::values::Kind;

const MOST_TIERS: usize = 8;
/// How many rows of data a doubtful tier is compared with.
const SAMPLE: usize = 1000;

impl Search<'_> {
    pub(super) fn with_tiers(&self, anchor: Row) -> Span {
        let mut header = Span::one(anchor.number);
        for row in self.sheet.between(1, anchor.number - 1).rev() {
            if self.sheet.has_gap_above(header.first) || !self.is_upper_tier(row, header.first) {
                break;
            }
            header.first = row.number;
        }
        self.with_lower_tiers(header)
    }

    pub(super) fn with_lower_tiers(&self, mut header: Span) -> Span {
        for row in self.sheet.below(header.last).take(MOST_TIERS) {
            let is_last = self.sheet.below(row.number).next().is_none();
            if is_last || !(self.numbers_the_columns(row) || self.is_lower_tier(row, header)) {
                break;
            }
            header.last = row.number;
        }
        header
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
        let splits = row.own().any(|it| self.is_shared(it.col(), header));
        let is_tied = row.has(Origin::Above);
        let is_labelled = self.is_labelled(row, header);
        let fit = columns.fit(row);
        if fit.is_data() {
            return splits && !is_labelled && (is_tied || self.is_series(row));
        }
        if fit.words + fit.periods == 0 {
            return ((splits && !is_labelled) || is_tied) && !self.has_values_of_later_rows(row);
        }
        if !is_labelled {
            let is_name =
                fit.words > 0 || splits || is_tied || !self.is_named(columns.left, header);
            return is_name && !self.is_one_of_several_headings(row);
        }
        let mut cells = columns.numeric_cells(row);
        if fit.numbers == 0 && cells.clone().all(|entry| is_unit(&sheet.text(entry))) {
            return true;
        }
        let first = cells.next().map(|entry| entry.text);
        let differs = cells.any(|entry| Some(entry.text) != first);
        fit.numbers == 0 && differs && (splits || is_tied || self.names_again(row, header))
    }

    /// Whether the header does not yet tell this column from the one on its left.
    fn is_shared(&self, col: u32, header: Span) -> bool {
        let follows_a_name = || self.sheet.within(header).any(|tier| tier.start() < col);
        col > self.columns.left
            && !self.is_named(col, header)
            && (self.is_covered(col, header) || (self.columns.is_usual(col) && follows_a_name()))
    }

    fn is_named(&self, col: u32, header: Span) -> bool {
        self.sheet.within(header).any(|tier| tier.has_own(col))
    }

    /// Whether it has a name, or is under a merged one.
    fn is_covered(&self, col: u32, header: Span) -> bool {
        self.sheet.within(header).any(|tier| tier.at(col).is_some())
    }

    /// Whether it has a value in a column of words that has a name already, as a row of data has.
    fn is_labelled(&self, row: Row, header: Span) -> bool {
        let columns = self.columns;
        row.own().map(Entry::col).any(|col| {
            let is_in_group = self.is_shared(col, header)
                || (self.is_shared(col + 1, header) && row.has_own(col + 1));
            let is_beside = !columns.is_usual(col)
                && !self.is_covered(col, header)
                && col > columns.first_value;
            columns.kind(col) == Kind::Word && !is_in_group && !is_beside
        })
    }

    /// Whether it names all the figures once more, as in another language. Below the one plain
    /// header of a clean table, words such as `unknown` are data.
    fn names_again(&self, row: Row, header: Span) -> bool {
        let sheet = self.sheet;
        let is_latin = |row: Row| row.own().all(|entry| is_latin(&sheet.text(entry)));
        let may_be_clean = is_latin(row) == is_latin(sheet.row(header.first))
            && !sheet.has_several_rows_to(header.last)
            && sheet.row(header.last).is_all_different();
        self.columns.fit(row).words == self.columns.numeric().count()
            && !may_be_clean
            && !self.recurs(row)
    }

    /// Whether one of its words stands further down among figures, where it is a value.
    fn recurs(&self, row: Row) -> bool {
        self.sheet.below(row.number).take(SAMPLE).any(|later| {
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
        is_heading(row) && self.sheet.below(row.number).take(SAMPLE).any(is_heading)
    }
}
