//! One table of a sheet: where its title, header, data and notes are, and what each line is for.

use std::cell::OnceCell;

use super::columns::Columns;
use super::roles::{ColumnRole, Parts, RowRole};
use super::sheet::{Row, Sheet};
use super::sums::{MOST_COLUMNS, Total};
use super::wording::{ends_in_colon, is_aside};
use super::{header, notation, notes};
use crate::table::{Rect, Span};
use crate::values::{Kind, trim};

/// What takes a pass over all the rows is worked out when it is first asked for.
pub(crate) struct Block {
    /// The table with its title and its notes.
    sheet: Sheet,
    /// `None` for a plain list, which has no title and no notes.
    columns: Option<Columns>,
    /// The header or, if there is none, the first row of data.
    first_rows: Span,
    has_header: bool,
    /// Rows that look like more of a header that was given.
    units: Option<Span>,
    /// The last row before the notes.
    last: u32,
    column_roles: OnceCell<Vec<ColumnRole>>,
    totals: OnceCell<Vec<Total>>,
}

impl Block {
    pub(super) fn find(sheet: Sheet) -> Block {
        let columns = Columns::of(&sheet);
        let Some(known) = &columns else {
            let first = sheet.rows().next().map_or(sheet.top(), |row| row.number);
            return Block::new(sheet, columns, Span::one(first));
        };
        let header = header::find(&sheet, known);
        let is_data = header::is_plainly_data(&sheet, known, sheet.row(header.first));
        Block {
            has_header: header.len() > 1 || !is_data,
            ..Block::new(sheet, columns, header)
        }
    }

    pub(super) fn under(sheet: Sheet, header: Span) -> Block {
        let columns = Columns::of(&sheet);
        let units = columns.as_ref();
        Block {
            units: units.and_then(|columns| header::further_tiers(&sheet, columns, header)),
            ..Block::new(sheet, columns, header)
        }
    }

    pub(super) fn of_header(sheet: Sheet, header: Span) -> Block {
        Block {
            columns: Columns::of(&sheet),
            ..Block::new(sheet, None, header)
        }
    }

    fn new(sheet: Sheet, columns: Option<Columns>, header: Span) -> Block {
        Block {
            last: match &columns {
                Some(columns) => notes::last_row(&sheet, columns, header),
                None => sheet.bottom(),
            },
            sheet,
            columns,
            first_rows: header,
            has_header: true,
            units: None,
            column_roles: OnceCell::new(),
            totals: OnceCell::new(),
        }
    }

    /// The part of the sheet that has the table, its title and its notes.
    pub(crate) fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// Whether the sheet was not cut into regions.
    pub(crate) fn is_whole_sheet(&self) -> bool {
        self.sheet.is_whole()
    }

    /// Whether it has too few rows of several values to tell a title or a note from an item.
    pub(crate) fn is_list(&self) -> bool {
        self.columns.is_none()
    }

    /// The first row below the title.
    pub(crate) fn top(&self) -> u32 {
        self.first_rows.first
    }

    /// The last row before the notes.
    pub(crate) fn last(&self) -> u32 {
        self.last
    }

    /// `None` if the first row is plainly data.
    pub(crate) fn header(&self) -> Option<Span> {
        self.has_header.then_some(self.first_rows)
    }

    /// The rows between the header and the notes.
    pub(crate) fn body(&self) -> Option<Span> {
        let header = self.units.or(self.header());
        Span::new(header.map_or(self.top(), |rows| rows.last + 1), self.last)
    }

    /// The rows of the body that are not blank.
    pub(crate) fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        let body = self.body().into_iter();
        body.flat_map(|rows| self.sheet.within(rows))
    }

    /// From the header to the last row of data, without what stands beside it.
    pub(crate) fn area(&self) -> Option<Rect> {
        let last = self.sheet.between(self.top(), self.last).next_back()?;
        let mut cols = (1..=self.sheet.right()).filter(|&col| {
            matches!(
                self.column_role(col),
                ColumnRole::Labels | ColumnRole::Figures | ColumnRole::Flags
            )
        });
        let left = cols.next()?;
        Some(Rect {
            rows: Span::between(self.top(), last.number),
            cols: Span::between(left, cols.next_back().unwrap_or(left)),
        })
    }

    /// The first line of the last paragraph above the header that is more than a remark.
    pub(crate) fn title(&self) -> Option<String> {
        let text = |row: Row| Some(trim(&self.sheet.text(row.own().next()?)).into_owned());
        let above = self.sheet.between(1, self.top() - 1).rev();
        let mut openers = above.filter(|row| self.sheet.row(row.number - 1).is_blank());
        let mut texts = openers.clone().filter_map(text);
        let title = texts.find(|text| !is_aside(text) && text.contains(char::is_alphabetic));
        title.or_else(|| text(openers.next()?))
    }

    /// Whether the header is one row without merges, or there is none.
    pub(crate) fn has_flat_header(&self) -> bool {
        self.header()
            .is_none_or(|rows| rows.len() == 1 && !self.sheet.row(rows.first).has_merge())
    }

    /// Whether the sheet has no title, no notes and at most a flat header.
    pub(crate) fn is_bare(&self) -> bool {
        self.top() == 1 && self.has_flat_header() && self.last == self.sheet.bottom()
    }

    pub(crate) fn role(&self, number: u32) -> RowRole {
        let row = self.sheet.row(number);
        if row.is_blank() {
            RowRole::Blank
        } else if number < self.top() {
            RowRole::Title
        } else if self.header().is_some_and(|rows| rows.contains(number)) {
            RowRole::Header
        } else if self.units.is_some_and(|rows| rows.contains(number)) {
            RowRole::Units
        } else if number > self.last {
            RowRole::Note
        } else if self.is_heading(row) {
            RowRole::Heading
        } else if self.repeats_header(row) {
            RowRole::RepeatedHeader
        } else {
            match self.total(number) {
                Some(total) if total.is_sure => RowRole::Total,
                Some(_) => RowRole::Unsure,
                None => RowRole::Data,
            }
        }
    }

    /// The rows that have this role, from the top.
    pub(crate) fn rows_that_are(&self, role: RowRole) -> Vec<u32> {
        let rows = self.sheet.top()..=self.sheet.bottom();
        rows.filter(|&row| self.role(row) == role).collect()
    }

    /// Whether a row of the body has one text and nothing else.
    pub(crate) fn is_heading(&self, row: Row) -> bool {
        let is_label = |first| self.column_role(first) == ColumnRole::Labels;
        let is_name =
            |kind: Kind| kind == Kind::Word || (kind.is_numeric() && is_label(row.start()));
        !self.is_list() && row.is_lone() && row.own().all(|entry| is_name(entry.kind))
    }

    /// Whether a row of the body says the names of the header again.
    pub(crate) fn repeats_header(&self, row: Row) -> bool {
        self.parts().repeats_header(row)
    }

    /// The rows that add up others or may do so, from the top.
    pub(crate) fn totals(&self) -> &[Total] {
        self.totals.get_or_init(|| {
            self.parts()
                .totals(self.column_roles(), self.decimal_mark(), &[])
        })
    }

    /// Those of `rows`, which ascend, that add up one or more rows just above or below them.
    pub(crate) fn adding_up(&self, rows: &[u32]) -> Vec<u32> {
        let totals = self
            .parts()
            .totals(self.column_roles(), self.decimal_mark(), rows);
        let sums = totals.into_iter().filter(|total| total.of.is_some());
        sums.map(|total| total.row)
            .filter(|row| rows.binary_search(row).is_ok())
            .collect()
    }

    /// Whether a row has by far the largest figure in a third of the columns of figures. A total does,
    /// even if it cannot be added up, because its parts are nested or some are withheld.
    pub(crate) fn towers(&self, number: u32) -> bool {
        const BY_FAR: f64 = 1.5;
        let (sheet, point) = (self.sheet(), self.decimal_mark());
        let mut cols = self.columns_that_are(ColumnRole::Figures);
        cols.truncate(MOST_COLUMNS);
        let is_largest = |&&col: &&u32| {
            let own = sheet.amount(sheet.row(number), col, point).unwrap_or(0.0);
            let others = self.rows().filter(|row| row.number != number);
            let mut amounts = others.filter_map(|row| sheet.amount(row, col, point));
            own > 0.0 && amounts.all(|other| own >= BY_FAR * other)
        };
        3 * cols.iter().filter(is_largest).count() >= cols.len().max(1)
    }

    pub(crate) fn total(&self, row: u32) -> Option<Total> {
        let index = self.totals().binary_search_by_key(&row, |total| total.row);
        index.ok().map(|index| self.totals()[index])
    }

    /// The columns of figures that add up others.
    pub(crate) fn total_columns(&self) -> Vec<u32> {
        let totals = self
            .parts()
            .total_columns(self.column_roles(), self.decimal_mark());
        totals.into_iter().map(|total| total.row).collect()
    }

    pub(crate) fn column_role(&self, col: u32) -> ColumnRole {
        let role = self.column_roles().get(col as usize);
        role.copied().unwrap_or(ColumnRole::Blank)
    }

    /// The columns that have this role, from the left.
    pub(crate) fn columns_that_are(&self, role: ColumnRole) -> Vec<u32> {
        let cols = self.sheet.left()..=self.sheet.right();
        cols.filter(|&col| self.column_role(col) == role).collect()
    }

    /// The columns that are not blank between the title and the notes.
    pub(crate) fn filled_columns(&self) -> Vec<u32> {
        let cols = self.sheet.left()..=self.sheet.right();
        cols.filter(|&col| self.column_role(col) != ColumnRole::Blank)
            .collect()
    }

    /// The texts of the header above a column, from the top.
    pub(crate) fn names(&self, col: u32) -> Vec<String> {
        self.parts().names(col)
    }

    /// The first column of numbers after the first column, or just the second.
    pub(crate) fn first_value_column(&self) -> Option<u32> {
        Some(self.columns.as_ref()?.first_value)
    }

    /// How many rows of several values have one in this column.
    pub(crate) fn filled(&self, col: u32) -> u32 {
        self.columns.as_ref().map_or(0, |it| it.filled(col))
    }

    /// The columns after the first that are mostly figures, years or dates.
    pub(crate) fn numeric_columns(&self) -> Vec<u32> {
        self.columns.iter().flat_map(Columns::numeric).collect()
    }

    /// The decimal mark that reads more of its first figures.
    pub(crate) fn decimal_mark(&self) -> char {
        notation::decimal_mark(&self.sheet, self.rows())
    }

    /// A figure that the other decimal mark would read as another number, if none settles the mark.
    pub(crate) fn figure_in_doubt(&self) -> Option<String> {
        notation::figure_in_doubt(&self.sheet, self.rows())
    }

    /// Whether it is more than a few stray cells or a form such as `Account: | 123`.
    pub(super) fn is_a_table(&self) -> bool {
        let Some(area) = self.area().filter(|_| !self.is_list()) else {
            return false;
        };
        let records = self.sheet.within(area.rows).filter(|row| row.width() > 1);
        let is_field = |row: &Row| {
            let first = row.own().next();
            first.is_some_and(|it| ends_in_colon(&self.sheet.text(it)))
        };
        let (rows, fields) = (records.clone().count(), records.filter(is_field).count());
        let has_figures = self.rows().any(Row::has_figures);
        let least_rows = if has_figures && self.has_header { 2 } else { 3 };
        area.cols.len() > 1
            && rows >= least_rows + usize::from(area.cols.len() == 2 && self.title().is_none())
            && (fields * 2 < rows || rows > 6)
    }

    fn column_roles(&self) -> &[ColumnRole] {
        self.column_roles
            .get_or_init(|| self.parts().column_roles())
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            sheet: &self.sheet,
            header: self.header(),
            body: self.body(),
        }
    }
}
