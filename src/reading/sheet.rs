//! A table read row by row: the cells that are not blank, each with its kind.

use std::cell::Ref;
use std::rc::Rc;

use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::base::progress::Progress;
use crate::table::{Cell, Dimension, MAX_CELLS, Rect, Span, Style, Table, TextId};
use crate::values::{Kind, amount, trim};

/// A table gives its cells by columns, so they are read in bands of this many rows.
const BAND: usize = 1024;

/// Where a cell has its value from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// It is plain, or the first of its merge.
    Own,
    /// It is merged with the cell on its left.
    Left,
    /// It is in the first column of a merge that starts above.
    Above,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) text: TextId,
    /// Narrow, since there may be fifty million.
    col: u16,
    pub(crate) kind: Kind,
    pub(crate) origin: Origin,
}

impl Entry {
    pub(crate) fn col(self) -> u32 {
        self.col.into()
    }

    pub(crate) fn is_own(self) -> bool {
        self.origin == Origin::Own
    }
}

/// A sheet, or a rectangle of one. Rows and columns keep their numbers, and all else is blank.
#[derive(Clone)]
pub(crate) struct SheetRows {
    cells: Rc<RowEntries>,
    pub(crate) area: Rect,
}

struct RowEntries {
    /// In reading order.
    entries: Vec<Entry>,
    /// Where in `entries` each row ends, after a 0.
    ends: Vec<usize>,
    cols: Span,
    table: Table,
}

impl RowEntries {
    fn read_values(&mut self, rows: Span, progress: &Progress) -> Result<()> {
        let texts = self.table.pool().texts();
        // Texts are read several times as quickly in the order of the pool as in that of the cells.
        let is_pool_small = texts.len() <= rows.len() as usize * self.cols.len() as usize;
        let kinds = Vec::from_iter(texts.iter().take_while(|_| is_pool_small).map(Kind::of));
        let entry = |col: u32, text: TextId| {
            let known = kinds.get(text.index() as usize).copied();
            Some(Entry {
                text,
                col: col as u16,
                kind: known.unwrap_or_else(|| Kind::of(texts.get(text)))?,
                origin: Origin::Own,
            })
        };
        let cols = self.cols;
        let is_dense = Rect { rows, cols }.area() <= 2 * self.table.footprint();
        let mut band = vec![Vec::new(); BAND.min(rows.len() as usize)];
        for first in rows.iter().step_by(BAND) {
            progress.check()?;
            let rows = Span::between(first, rows.last.min(first + BAND as u32 - 1));
            // Reading every cell is several times as quick as seeking those in use, if most are.
            let columns = self.table.block(cols.iter().filter(|_| is_dense), rows);
            if !is_dense {
                for (piece, text) in self.table.values(Rect { rows, cols }) {
                    let entry = entry(piece.cols.first, text);
                    for row in piece.rows.iter() {
                        band[(row - first) as usize].extend(entry);
                    }
                }
            }
            for (index, sought) in band[..rows.len() as usize].iter_mut().enumerate() {
                self.entries.append(sought);
                for (col, column) in cols.iter().zip(&columns) {
                    self.entries
                        .extend(column[index].value.and_then(|text| entry(col, text)));
                }
                self.ends.push(self.entries.len());
            }
            if self.entries.len() as u64 > MAX_CELLS {
                let most = thousands(MAX_CELLS);
                let cause = format!("a sheet is read for its tables up to {most} cells");
                return Err(Error::new(cause).with_hint("delete some rows or columns first"));
            }
        }
        Ok(())
    }

    fn read_merges(&mut self, area: Rect, progress: &Progress) -> Result<()> {
        for shape in self.table.merges(&area.into()) {
            progress.check()?;
            let first = shape.first_cell();
            for rect in shape.rects().iter().filter_map(|rect| rect.overlap(area)) {
                for row in rect.rows.iter() {
                    let place = self.ends[row as usize - 1]..self.ends[row as usize];
                    let entries = &mut self.entries[place];
                    let start = entries.partition_point(|entry| entry.col() < rect.cols.first);
                    let members = entries[start..].iter_mut();
                    for member in members.take_while(|entry| entry.col() <= rect.cols.last) {
                        member.origin = match member.col() {
                            col if (row, col) == (first.row, first.col) => Origin::Own,
                            col if row > first.row && col == rect.cols.first => Origin::Above,
                            _ => Origin::Left,
                        };
                    }
                }
            }
        }
        Ok(())
    }
}

impl SheetRows {
    pub(crate) fn read(table: &Table, progress: &Progress) -> Result<SheetRows> {
        SheetRows::read_top(table, u32::MAX, progress)
    }

    /// At most the first `rows` rows. An empty table gives its one blank cell A1.
    pub(super) fn read_top(table: &Table, rows: u32, progress: &Progress) -> Result<SheetRows> {
        let used = table.used();
        let area = Rect {
            rows: Span::between(1, used.rows.min(rows).max(1)),
            cols: Span::between(1, used.cols.max(1)),
        };
        let mut cells = RowEntries {
            entries: Vec::with_capacity(area.area().min(table.footprint()) as usize),
            ends: vec![0],
            cols: area.cols,
            table: table.clone(),
        };
        cells.read_values(area.rows, progress)?;
        cells.read_merges(area, progress)?;
        let cells = Rc::new(cells);
        Ok(SheetRows { cells, area })
    }

    /// `area` must lie within this one.
    pub(super) fn inside(&self, area: Rect) -> SheetRows {
        let cells = self.cells.clone();
        SheetRows { cells, area }
    }

    /// Only these of its rows or columns.
    pub(super) fn part(&self, dimension: Dimension, lines: Span) -> SheetRows {
        self.inside(self.area.with(dimension, lines))
    }

    pub(crate) fn table(&self) -> &Table {
        &self.cells.table
    }

    /// A row outside the sheet is blank.
    #[inline]
    pub(crate) fn row(&self, number: u32) -> Row<'_> {
        let mut entries = &self.cells.entries[..0];
        if self.area.rows.contains(number) {
            let (index, ends) = (number as usize, &self.cells.ends);
            entries = &self.cells.entries[ends[index - 1]..ends[index]];
        }
        if self.area.cols != self.cells.cols {
            let before = |col| entries.partition_point(|entry| entry.col() < col);
            entries = &entries[before(self.area.cols.first)..before(self.area.cols.last + 1)];
        }
        Row { number, entries }
    }

    /// Those of these rows that are not blank.
    pub(crate) fn within(&self, rows: Span) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        let rows = rows.iter().map(|number| self.row(number));
        rows.filter(|row| !row.is_blank())
    }

    pub(crate) fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.within(self.area.rows)
    }

    /// Whether an empty row stands just above.
    pub(crate) fn has_gap_above(&self, row: u32) -> bool {
        row > self.area.rows.first && self.row(row - 1).entries.is_empty()
    }

    /// What the figure in a cell adds to a sum. `point` is the decimal mark of the table's texts, while
    /// that of a workbook's own numbers is always a point.
    pub(crate) fn amount(&self, cell: Cell, point: char) -> Option<f64> {
        let text = self.text(self.figure(cell)?);
        amount(&text, self.point_in(cell, point))
    }

    /// As [`SheetRows::amount`] for each. The texts of a long table lie far apart, and are read several
    /// times as quickly together.
    pub(super) fn amounts(&self, cells: &[Cell], point: char) -> Vec<Option<f64>> {
        let texts = self.table().pool().texts();
        let figures = cells.iter().map(|&cell| Some(self.figure(cell)?.text));
        let figures = Vec::from_iter(texts.of_all(figures)).into_iter().zip(cells);
        Vec::from_iter(figures.map(|(text, &cell)| amount(text, self.point_in(cell, point))))
    }

    fn figure(&self, cell: Cell) -> Option<Entry> {
        let entry = self.row(cell.row).at(cell.col);
        entry.filter(|it| it.is_own() && it.kind.is_numeric())
    }

    fn point_in(&self, cell: Cell, point: char) -> char {
        let (table, styles) = (self.table(), self.table().pool().styles());
        let style = || &styles.list()[usize::from(table.content(cell).style.0)];
        match point != '.' && matches!(style(), Style::Number(_)) {
            true => '.',
            false => point,
        }
    }

    /// The first texts of a row, trimmed, as one line.
    pub(super) fn joined(&self, row: Row) -> String {
        let trimmed = |entry| trim(&self.text(entry)).into_owned();
        Vec::from_iter(row.own().take(20).map(trimmed)).join(" ")
    }

    /// It must be dropped before an edit is made.
    pub(crate) fn text(&self, entry: Entry) -> Ref<'_, str> {
        Ref::map(self.table().pool().texts(), |texts| texts.get(entry.text))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) number: u32,
    entries: &'a [Entry],
}

impl<'a> Row<'a> {
    /// Its values from the left, a merged one once.
    pub(crate) fn values(self) -> impl DoubleEndedIterator<Item = Entry> + Clone + 'a {
        let entries = self.entries.iter().copied();
        entries.filter(|entry| entry.origin != Origin::Left)
    }

    /// Its values without those that a merge brings down from above.
    pub(crate) fn own(self) -> impl DoubleEndedIterator<Item = Entry> + Clone + 'a {
        self.entries.iter().copied().filter(|entry| entry.is_own())
    }

    pub(crate) fn width(self) -> usize {
        self.values().count()
    }

    /// As `DELETE ROWS BLANK` has it.
    pub(crate) fn is_blank(self) -> bool {
        self.own().next().is_none()
    }

    /// The column of its first value, or 0.
    pub(crate) fn start(self) -> u32 {
        self.entries.first().map_or(0, |entry| entry.col())
    }

    /// The column of its last value, or 0.
    pub(crate) fn end(self) -> u32 {
        self.entries.last().map_or(0, |entry| entry.col())
    }

    pub(crate) fn at(self, col: u32) -> Option<Entry> {
        // In a row without gaps it is at its own place.
        let own_place = self.entries.get(col.wrapping_sub(self.start()) as usize);
        if let Some(&entry) = own_place.filter(|entry| entry.col() == col) {
            return Some(entry);
        }
        let found = self.entries.binary_search_by_key(&col, |entry| entry.col());
        found.ok().map(|index| self.entries[index])
    }

    pub(crate) fn cell(self, col: u32) -> Cell {
        Dimension::Row.cell(self.number, col)
    }

    pub(crate) fn has_own(self, col: u32) -> bool {
        self.at(col).is_some_and(Entry::is_own)
    }

    pub(crate) fn has(self, origin: Origin) -> bool {
        self.entries.iter().any(|entry| entry.origin == origin)
    }

    /// Whether `other` says these names again, as at the top of each printed page.
    pub(super) fn shares_most_with(self, other: Row) -> bool {
        let is_same = |entry: &Entry| self.at(entry.col()).is_some_and(|it| it.text == entry.text);
        let mut same = other.values().filter(is_same);
        // Nearly every row differs from the header at once.
        let may_be_so = other.values().take(2).any(|it| is_same(&it));
        let count = if may_be_so { same.clone().count() } else { 0 };
        count > 1
            && count + 1 >= other.width()
            && count * 2 >= self.width()
            && same.any(|it| it.kind != Kind::Figure)
    }

    /// Whether it has one text, which a merge may have left in several cells.
    pub(crate) fn is_lone(self) -> bool {
        let is_all = |first: &Entry| self.entries.iter().all(|it| it.text == first.text);
        self.entries.first().is_some_and(is_all)
    }

    /// Its one value, apart from any that a merge brings down from above.
    pub(super) fn only_own(self) -> Option<Entry> {
        let first = self.own().next()?;
        self.own().all(|it| it.text == first.text).then_some(first)
    }

    /// Whether there is a figure after its first value, which may be a footnote's number.
    pub(crate) fn has_figures(self) -> bool {
        self.values().skip(1).any(|it| it.kind == Kind::Figure)
    }
}
