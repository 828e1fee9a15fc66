//! The reading of a table, for use after edits have moved its rows.
//!
//! A sheet is read once. Its rows keep their ids through every edit, so the role of a row can be
//! looked up later, when the title is gone and the rest has been sorted.

use std::rc::Rc;

use strum::{IntoStaticStr, VariantArray};

use super::describe::line_label;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::reading::{Block, ColumnRole, Corrections, Evidence, Reading, RowRole, Total};
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::{Kind, TotalLabel, is_blank, names_a_summary};

/// The first or the last row of figures, where a grand total stands.
#[derive(Clone, Copy, PartialEq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "UPPERCASE")]
pub(crate) enum End {
    First,
    Last,
}

/// Rows are given by their numbers in `table`, except where a method takes the table of `now`.
#[derive(Clone)]
pub(crate) struct Roles {
    /// The table as it was read.
    pub(crate) table: Table,
    pub(crate) reading: Rc<Reading>,
    /// Which of the reading's tables is meant.
    pub(crate) index: usize,
    /// The rows that count as its header. They may be fewer than the reading takes for one.
    pub(crate) header: Option<Span>,
}

impl Roles {
    /// Reads `table`. With a `header`, those rows are taken for one.
    pub(crate) fn read(table: &Table, header: Option<Span>, progress: &Progress) -> Result<Roles> {
        Roles::read_with(table, Corrections::of(table), header, progress)
    }

    /// Those of the table that has `header`, or of the largest with the header that it is read with.
    pub(crate) fn read_with(
        table: &Table,
        mut known: Corrections,
        header: Option<Span>,
        progress: &Progress,
    ) -> Result<Roles> {
        header.into_iter().for_each(|it| known.expect_header(it));
        let reading = Reading::with(table, &known, progress)?;
        let has_header = |it: &Block| header.is_some_and(|rows| it.area.rows.contains(rows.last));
        let blocks = reading.tables.iter().enumerate().rev();
        let (index, block) = blocks
            .max_by_key(|(_, it)| (has_header(it), it.area.area()))
            .ok_or_else(|| Error::new("the table is empty"))?;
        Ok(Roles {
            table: table.clone(),
            header: header.or(block.header),
            index,
            reading: reading.into(),
        })
    }

    /// With its tables as one, if they are printed pages.
    pub(crate) fn pages_joined(mut self, progress: &Progress) -> Result<Roles> {
        if let Some(whole) = self.reading.pages_joined(&self.table, None, progress)? {
            (self.reading, self.index) = (whole.into(), 0);
        }
        Ok(self)
    }

    pub(crate) fn block(&self) -> &Block {
        &self.reading.tables[self.index]
    }

    /// The first row below the title.
    pub(crate) fn top(&self) -> u32 {
        self.header.unwrap_or(self.block().area.rows).first
    }

    /// The first row below the header.
    pub(crate) fn first(&self) -> u32 {
        self.header.map_or(self.top(), |rows| rows.last + 1)
    }

    /// Whether the reading too takes the last row of the header for one.
    pub(crate) fn has_header_as_read(&self) -> bool {
        (self.header).is_none_or(|rows| self.block().role(rows.last) == RowRole::Header)
    }

    /// The last row above the notes.
    pub(crate) fn bottom(&self) -> u32 {
        self.block().area.rows.last
    }

    pub(crate) fn row_at(&self, end: End) -> u32 {
        match end {
            End::First => self.first(),
            End::Last => self.bottom(),
        }
    }

    /// `None` for a row of another table.
    pub(crate) fn role(&self, row: u32) -> Option<RowRole> {
        let block = self.block();
        let has_it = |other: &Block| other.role(row) != RowRole::Blank;
        Some(match block.role(row) {
            _ if self.header.is_some_and(|rows| rows.contains(row)) => RowRole::Header,
            RowRole::Blank if self.reading.tables.iter().any(has_it) => return None,
            RowRole::Blank => RowRole::Blank,
            _ if row < self.top() => RowRole::Title,
            RowRole::Header if self.header.is_none() => RowRole::Data,
            role => role,
        })
    }

    /// Whether a column has values between the header and the notes.
    pub(crate) fn has_values(&self, col: u32) -> bool {
        let (table, cols) = (&self.table, Span::one(col));
        let rows = Span::new(self.first(), self.bottom()).into_iter();
        let mut values = rows.flat_map(|rows| table.lone_values(Rect { rows, cols }));
        values.any(|(_, text)| !is_blank(table.pool().texts().get(text)))
    }

    /// Whether a column has nothing there but zeros and marks, as that of a month to come has.
    pub(crate) fn is_void(&self, col: u32) -> bool {
        let rows = Span::new(self.first(), self.bottom());
        rows.is_none_or(|rows| is_void(&self.table, Rect::column(col, rows)))
    }

    /// Whether a column has a value that is merged over several rows below the header.
    pub(crate) fn has_merged_labels(&self, col: u32) -> bool {
        let rows = Span::new(self.first(), self.bottom()).into_iter();
        let mut merges = rows.flat_map(|rows| self.table.merges(&Rect::column(col, rows).into()));
        merges.any(|it| it.hull().rows.len() > 1)
    }

    /// The texts in the rows that have a role.
    pub(crate) fn texts(&self, role: RowRole) -> Vec<String> {
        let (region, texts) = (self.block().region, self.table.pool().texts());
        let rows = region
            .rows
            .iter()
            .filter(|&row| self.role(row) == Some(role));
        let values = rows.flat_map(|row| self.table.values(Rect::row(row, region.cols)));
        values.map(|(_, id)| texts.get(id).to_owned()).collect()
    }

    /// The columns with a role, without those that have no values, whose role is a mere guess.
    pub(crate) fn filled_columns(&self, role: ColumnRole) -> Vec<u32> {
        let cols = self.block().columns_that_are(role).into_iter();
        cols.filter(|&col| self.has_values(col)).collect()
    }

    /// Where a row of `now` stood when the table was read, unless an edit has made it since.
    pub(crate) fn source(&self, now: &Table, row: u32) -> Option<u32> {
        let row = now.line_in(&self.table, Dimension::Row, row);
        row.filter(|&row| row <= self.last_row())
    }

    /// The role of a row of `now`. One that an edit has made is data.
    pub(crate) fn role_in(&self, now: &Table, row: u32) -> Option<RowRole> {
        (self.source(now, row)).map_or(Some(RowRole::Data), |row| self.role(row))
    }

    /// The same for several rows, without those that an edit has made.
    pub(crate) fn sources(&self, now: &Table, rows: &[u32]) -> Vec<u32> {
        rows.iter()
            .filter_map(|&row| self.source(now, row))
            .collect()
    }

    /// Whether a row of `now` would be missed if it went with the title or the notes.
    pub(crate) fn is_data(&self, now: &Table, row: u32) -> bool {
        let has_names = self.source(now, row) == self.header.map(|rows| rows.last);
        has_names || matches!(self.role_in(now, row), None | Some(RowRole::Data))
    }

    /// Where those of `rows` that are left stand in `now`, ascending.
    pub(crate) fn follow(&self, rows: impl IntoIterator<Item = u32>, now: &Table) -> Vec<u32> {
        self.table
            .lines_in(now, Dimension::Row, &Vec::from_iter(rows))
    }

    /// Where the rows for which `is_wanted` holds stand in `now`, ascending.
    pub(crate) fn rows(&self, now: &Table, is_wanted: impl Fn(u32) -> bool) -> Vec<u32> {
        self.follow((1..=self.last_row()).filter(|&row| is_wanted(row)), now)
    }

    fn last_row(&self) -> u32 {
        let regions = self.reading.tables.iter();
        regions.map(|it| it.region.rows.last).max().unwrap_or(0)
    }

    /// Whether a row of data has a single value. It may as well be a heading or a note.
    pub(crate) fn is_bare(&self, row: u32) -> bool {
        let (block, cols) = (self.block(), self.block().area.cols);
        self.role(row) == Some(RowRole::Data)
            && cols.len() > 1
            && block
                .columns
                .iter()
                .any(|it| it.role == ColumnRole::Figures)
            && self.table.values(Rect::row(row, cols)).count() == 1
    }

    /// The last row, if it is such a one.
    pub(crate) fn bare_end(&self) -> Option<u32> {
        Some(self.bottom()).filter(|&row| self.is_bare(row))
    }

    /// Whether a row stands at an end of the table, and is labelled as an average or the like.
    pub(crate) fn is_summary(&self, row: u32) -> bool {
        let label = || line_label(&self.table, Dimension::Row, row);
        (row == self.first() || row == self.bottom())
            && names_a_summary(&label())
            && TotalLabel::of(&label()).is_none()
    }

    /// The last total, if it stands below its parts and takes in the first total or its parts.
    pub(crate) fn grand_total(&self) -> Option<u32> {
        let all = self.block().totals.iter();
        let mut totals = all.filter(|it| it.dimension == Dimension::Row && it.is_sure());
        let last = totals
            .next_back()
            .filter(|it| !self.is_by_chance(it.line))?;
        let first = totals.next().unwrap_or(last);
        let parts = last.reach()?;
        let end_of_first = first
            .reach()
            .map_or(first.line, |it| it.last.max(first.line));
        (parts.first <= end_of_first && parts.last < last.line).then_some(last.line)
    }

    /// Whether the reading lists a row among its totals, on whatever evidence.
    pub(crate) fn may_be_total(&self, row: u32) -> bool {
        self.block().total(Dimension::Row, row).is_some()
    }

    pub(crate) fn adds_up(&self, row: u32) -> bool {
        let total = self.block().total(Dimension::Row, row);
        total.is_some_and(|it| it.evidence == Evidence::AddsUp)
    }

    /// The total in this row, if nothing but its figures tells it from data.
    pub(crate) fn plain_total(&self, row: u32) -> Option<&Total> {
        let total = self.block().total(Dimension::Row, row)?;
        let is_filled = |row, col| self.table.content(Cell { row, col }).value.is_some();
        let part = total.parts.first()?.last;
        let labels = self.block().columns_that_are(ColumnRole::Labels);
        let lacks_label = |&col: &u32| is_filled(part, col) && !is_filled(row, col);
        let is_told = total.is_told || TotalLabel::of(&total.label).is_some();
        (!is_told && !labels.iter().any(lacks_label)).then_some(total)
    }

    /// Whether a total may well be data that happens to be the sum of two other rows.
    pub(crate) fn is_by_chance(&self, row: u32) -> bool {
        let parts = |it: &Total| it.parts.iter().map(|rows| rows.len()).sum::<u32>();
        self.plain_total(row).is_some_and(|it| parts(it) <= 2)
    }

    /// Those of `rows` that add up others, once the reading is told to take them for totals.
    pub(crate) fn adding_up(&self, rows: &[u32], progress: &Progress) -> Result<Vec<u32>> {
        let mut corrections = Corrections::of(&self.table);
        for &row in rows {
            corrections.pin_row(row, RowRole::Total);
        }
        let told = Roles::read_with(&self.table, corrections, self.header, progress)?;
        let fits = |it: &Total| it.evidence == Evidence::AddsUp && it.misfits.is_empty();
        let adds_up = |&row: &u32| {
            let mut totals = told.reading.tables.iter().chain([self.block()]);
            totals.any(|block| block.total(Dimension::Row, row).is_some_and(fits))
        };
        Ok(rows.iter().copied().filter(adds_up).collect())
    }

    /// The rows of `now` that may be a total, where one was expected and is not there by its name.
    /// For that it is enough that the row at the `end` adds up, in however few digits.
    pub(crate) fn suspects(&self, now: &Table, end: End, progress: &Progress) -> Result<Vec<u32>> {
        let rows = self.rows(now, |row| self.may_be_total(row) && !self.is_by_chance(row));
        match rows.is_empty() {
            true => Ok(self.follow(self.adding_up(&[self.row_at(end)], progress)?, now)),
            false => Ok(rows),
        }
    }
}

/// Whether some cells have nothing but zeros and marks such as `-`.
pub(crate) fn is_void(table: &Table, cells: Rect) -> bool {
    let texts = table.pool().texts();
    let mut values = table.lone_values(cells).map(|(_, id)| texts.get(id));
    values.all(|text| match Kind::of(text) {
        Some(Kind::Figure) => !text.contains(|c| matches!(c, '1'..='9')),
        kind => matches!(kind, None | Some(Kind::Mark)),
    })
}
