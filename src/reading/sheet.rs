//! A table read row by row: the cells that are not blank, each with its kind.

use std::cell::Ref;
use std::rc::Rc;

use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::base::progress::Progress;
use crate::table::{Cell, Dimension, MAX_CELLS, Rect, Size, Span, Style, Table, TextId, Texts};
use crate::values::{Kind, amount, trim};

/// Where a cell has its value from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// It is plain, or the first of its group.
    Own,
    /// It is merged with the cell on its left.
    Left,
    /// It is in the first column of a group that starts above.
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
pub(crate) struct Sheet {
    cells: Rc<Cells>,
    /// The first row and column.
    corner: Cell,
    /// The last row and column.
    size: Size,
}

/// The kind of each text of the pool, as far as it is known.
struct Kinds(Vec<Option<Option<Kind>>>);

impl Kinds {
    #[inline]
    fn of(&mut self, text: TextId, texts: &Texts) -> Option<Kind> {
        *self.0[text.index() as usize].get_or_insert_with(|| Kind::of(texts.get(text)))
    }
}

struct Cells {
    /// In reading order.
    entries: Vec<Entry>,
    /// Where in `entries` each row ends, after a 0.
    ends: Vec<usize>,
    cols: u32,
    table: Table,
}

impl Cells {
    /// For an area that is mostly in use, as nearly every sheet is. It is read in blocks of rows.
    fn read_all(
        &mut self,
        table: &Table,
        area: Rect,
        kinds: &mut Kinds,
        progress: &Progress,
    ) -> Result<()> {
        const BLOCK_CELLS: u32 = 1 << 14;
        let texts = table.pool().texts();
        // Texts are read several times as quickly in the order of the pool as in that of the cells.
        if texts.len() as u64 <= area.area() {
            for (kind, text) in kinds.0.iter_mut().zip(texts.iter()) {
                kind.get_or_insert_with(|| Kind::of(text));
            }
        }
        self.entries.reserve(area.area() as usize);
        let height = (BLOCK_CELLS / self.cols).max(64);
        for first in area.rows.iter().step_by(height as usize) {
            progress.check()?;
            let rows = Span::between(first, area.rows.last.min(first + height - 1));
            let columns = table.block(self.cols, rows);
            for (index, row) in rows.iter().enumerate() {
                for (col, contents) in (1..).zip(&columns) {
                    if let Some(text) = contents[index].value
                        && let Some(kind) = kinds.of(text, &texts)
                    {
                        self.entries
                            .push(entry(text, Cell { row, col }.into(), kind));
                    }
                }
                self.ends[row as usize] = self.entries.len();
            }
        }
        Ok(())
    }

    /// For an area with few cells in use, which the table gives by columns. So one pass counts the
    /// cells of each row, and another places them.
    fn read_scattered(
        &mut self,
        table: &Table,
        area: Rect,
        kinds: &mut Kinds,
        progress: &Progress,
    ) -> Result<()> {
        let texts = table.pool().texts();
        let mut kind_of = |text: TextId| kinds.of(text, &texts);
        let (mut total, mut filler) = (0, None);
        // This is several times as quick as a `for` loop over the nested iterator.
        table.values(area).try_for_each(|(piece, text)| {
            progress.check()?;
            let Some(kind) = kind_of(text) else {
                return Ok(());
            };
            total += piece.area();
            if total > MAX_CELLS {
                let cause = format!(
                    "a sheet is read for its tables up to {} cells",
                    thousands(MAX_CELLS)
                );
                return Err(Error::new(cause).with_hint("delete some rows or columns first"));
            }
            for row in piece.rows.iter() {
                self.ends[row as usize] += 1;
            }
            filler = Some(entry(text, piece, kind));
            Ok(())
        })?;
        for row in 1..self.ends.len() {
            self.ends[row] += self.ends[row - 1];
        }
        self.entries = filler.map_or(Vec::new(), |filler| vec![filler; total as usize]);
        let mut next = self.ends.clone();
        table.values(area).try_for_each(|(piece, text)| {
            if let Some(kind) = kind_of(text) {
                for row in piece.rows.iter() {
                    let place = &mut next[row as usize - 1];
                    self.entries[*place] = entry(text, piece, kind);
                    *place += 1;
                }
            }
            Ok(progress.check()?)
        })
    }

    fn read_merges(&mut self, table: &Table, area: Rect, progress: &Progress) -> Result<()> {
        for shape in table.merges(&area.into()) {
            progress.check()?;
            let first = shape.first_cell();
            for rect in shape.rects().iter().filter_map(|rect| rect.overlap(area)) {
                for row in rect.rows.iter() {
                    let entries =
                        &mut self.entries[self.ends[row as usize - 1]..self.ends[row as usize]];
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

impl Sheet {
    pub(crate) fn read(table: &Table, progress: &Progress) -> Result<Sheet> {
        Sheet::read_top(table, u32::MAX, progress)
    }

    /// At most the first `rows` rows.
    pub(super) fn read_top(table: &Table, rows: u32, progress: &Progress) -> Result<Sheet> {
        let used = table.used();
        let size = Size {
            rows: used.rows.min(rows),
            ..used
        };
        let mut cells = Cells {
            entries: Vec::new(),
            ends: vec![0; size.rows as usize + 1],
            cols: size.cols,
            table: table.clone(),
        };
        if let Some(area) = size.rect() {
            let kinds = &mut Kinds(vec![None; table.pool().texts().len()]);
            match area.area() <= MAX_CELLS.min(2 * table.footprint()) {
                true => cells.read_all(table, area, kinds, progress)?,
                false => cells.read_scattered(table, area, kinds, progress)?,
            }
            cells.read_merges(table, area, progress)?;
        }
        Ok(Sheet {
            cells: Rc::new(cells),
            corner: Cell { row: 1, col: 1 },
            size,
        })
    }

    /// Only these of its rows or columns.
    pub(super) fn part(&self, dimension: Dimension, lines: Span) -> Sheet {
        let mut part = self.clone();
        match dimension {
            Dimension::Row => (part.corner.row, part.size.rows) = (lines.first, lines.last),
            Dimension::Col => (part.corner.col, part.size.cols) = (lines.first, lines.last),
        }
        part
    }

    pub(super) fn inside(&self, area: Rect) -> Sheet {
        let mut part = self
            .part(Dimension::Row, area.rows)
            .part(Dimension::Col, area.cols);
        part.size.rows = part.size.rows.min(self.bottom());
        part.size.cols = part.size.cols.min(self.right());
        part
    }

    /// `None` if it has no cells.
    pub(super) fn rect(&self) -> Option<Rect> {
        Some(Rect {
            rows: Span::new(self.top(), self.bottom())?,
            cols: Span::new(self.left(), self.right())?,
        })
    }

    pub(crate) fn table(&self) -> &Table {
        &self.cells.table
    }

    pub(crate) fn top(&self) -> u32 {
        self.corner.row
    }

    pub(crate) fn bottom(&self) -> u32 {
        self.size.rows
    }

    pub(crate) fn left(&self) -> u32 {
        self.corner.col
    }

    pub(crate) fn right(&self) -> u32 {
        self.size.cols
    }

    /// A row outside the sheet is blank.
    pub(crate) fn row(&self, number: u32) -> Row<'_> {
        let mut entries = &self.cells.entries[..0];
        if (self.top()..=self.bottom()).contains(&number) {
            let (index, ends) = (number as usize, &self.cells.ends);
            entries = &self.cells.entries[ends[index - 1]..ends[index]];
        }
        if self.left() > 1 || self.right() < self.cells.cols {
            let before = |col| entries.partition_point(|entry| entry.col() < col);
            entries = &entries[before(self.left())..before(self.right() + 1)];
        }
        Row { number, entries }
    }

    /// The rows from `first` to `last` that are not blank.
    pub(crate) fn between(
        &self,
        first: u32,
        last: u32,
    ) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        let rows = (first.max(self.top())..=last.min(self.bottom())).map(|number| self.row(number));
        rows.filter(|row| !row.is_blank())
    }

    pub(crate) fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.below(0)
    }

    pub(crate) fn below(&self, row: u32) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.between(row + 1, self.bottom())
    }

    pub(crate) fn within(&self, rows: Span) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.between(rows.first, rows.last)
    }

    /// Whether an empty row stands just above.
    pub(crate) fn has_gap_above(&self, row: u32) -> bool {
        row > self.top() && self.row(row - 1).entries.is_empty()
    }

    pub(super) fn is_bold(&self, row: Row, entry: Entry) -> bool {
        self.table().look(row.cell(entry.col())).font.bold
    }

    /// Whether it is a number that a workbook gave, whose decimal mark is always a point.
    pub(super) fn is_native(&self, row: Row, entry: Entry) -> bool {
        let (table, cell) = (self.table(), row.cell(entry.col()));
        let style = usize::from(table.content(cell).style.0);
        matches!(table.pool().styles().list()[style], Style::Number(_))
    }

    /// What the figure in a column of `row` adds to a sum, where `point` is the table's decimal mark.
    pub(crate) fn amount(&self, row: Row, col: u32, point: char) -> Option<f64> {
        let (entry, point) = self.figure(row, col, point)?;
        amount(&self.text(entry), point)
    }

    /// As [`Sheet::amount`] for each of many cells, and faster.
    pub(super) fn for_each_amount(
        &self,
        cells: impl Iterator<Item = Cell>,
        point: char,
        mut visit: impl FnMut(Option<f64>),
    ) {
        let figures = cells.map(|cell| self.figure(self.row(cell.row), cell.col, point));
        let texts = self.table().pool().texts();
        for (figure, text) in texts.beside(figures, |it| it.map(|(entry, _)| entry.text)) {
            visit(figure.and_then(|(_, point)| amount(text, point)));
        }
    }

    /// The cell if it has a number of its own, and the decimal mark of that.
    fn figure(&self, row: Row, col: u32, point: char) -> Option<(Entry, char)> {
        let entry = row
            .at(col)
            .filter(|it| it.is_own() && it.kind.is_numeric())?;
        let is_point = point == '.' || self.is_native(row, entry);
        Some((entry, if is_point { '.' } else { point }))
    }

    /// The first texts of a row, trimmed, as one line.
    pub(super) fn joined(&self, row: Row) -> String {
        let texts = row
            .own()
            .take(20)
            .map(|it| trim(&self.text(it)).into_owned());
        Vec::from_iter(texts).join(" ")
    }

    /// It must be dropped before an edit is made.
    pub(crate) fn text(&self, entry: Entry) -> Ref<'_, str> {
        Ref::map(self.table().pool().texts(), |texts| texts.get(entry.text))
    }
}

fn entry(text: TextId, piece: Rect, kind: Kind) -> Entry {
    Entry {
        text,
        col: piece.cols.first as u16,
        kind,
        origin: Origin::Own,
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) number: u32,
    entries: &'a [Entry],
}

impl<'a> Row<'a> {
    /// Every member of a group is among them.
    pub(crate) fn entries(self) -> impl DoubleEndedIterator<Item = Entry> + Clone + 'a {
        self.entries.iter().copied()
    }

    pub(crate) fn own(self) -> impl DoubleEndedIterator<Item = Entry> + Clone + 'a {
        self.entries().filter(|entry| entry.is_own())
    }

    /// Its values from the left, a merged one once.
    pub(crate) fn values(self) -> impl DoubleEndedIterator<Item = Entry> + Clone + 'a {
        self.entries().filter(|entry| entry.origin != Origin::Left)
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
        let found = self.entries.binary_search_by_key(&col, |entry| entry.col());
        found.ok().map(|index| self.entries[index])
    }

    pub(crate) fn cell(self, col: u32) -> Cell {
        Cell {
            row: self.number,
            col,
        }
    }

    pub(crate) fn has_own(self, col: u32) -> bool {
        self.at(col).is_some_and(Entry::is_own)
    }

    pub(crate) fn has(self, origin: Origin) -> bool {
        self.entries().any(|entry| entry.origin == origin)
    }

    pub(crate) fn has_merge(self) -> bool {
        self.entries().any(|entry| !entry.is_own())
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
        let mut texts = self.entries().map(|entry| entry.text);
        texts
            .next()
            .is_some_and(|first| texts.all(|text| text == first))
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
