//! A table read row by row: the cells that are not blank, each with its kind.

use std::cell::Ref;

use super::wording::Kind;
use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::base::progress::Progress;
use crate::table::{MAX_CELLS, Pool, Rect, Size, Span, Table, TextId, TextMap};

/// Where a cell has its value from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// It is plain, or the first of its group.
    Own,
    /// It is merged with the cell on its left.
    Left,
    /// It is in the first column of a group that starts above.
    Above,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub(super) text: TextId,
    /// Narrow, since there may be fifty million.
    col: u16,
    pub(super) kind: Kind,
    pub(super) origin: Origin,
}

impl Entry {
    pub(super) fn col(self) -> u32 {
        self.col.into()
    }

    pub(super) fn is_own(self) -> bool {
        self.origin == Origin::Own
    }
}

pub(super) struct Sheet {
    /// In reading order.
    entries: Vec<Entry>,
    /// Where in `entries` each row ends, after a 0.
    ends: Vec<usize>,
    cols: u32,
    pool: Pool,
}

impl Sheet {
    /// At most the first `rows` rows.
    pub(super) fn top(table: &Table, rows: u32, progress: &Progress) -> Result<Sheet> {
        let used = table.used();
        let size = Size {
            rows: used.rows.min(rows),
            ..used
        };
        let mut sheet = Sheet {
            entries: Vec::new(),
            ends: vec![0; size.rows as usize + 1],
            cols: size.cols,
            pool: table.pool().clone(),
        };
        if let Some(area) = size.rect() {
            sheet.read_values(table, area, progress)?;
            sheet.read_merges(table, area, progress)?;
        }
        Ok(sheet)
    }

    /// The table gives columns, so one pass counts the cells of each row and another places them.
    fn read_values(&mut self, table: &Table, area: Rect, progress: &Progress) -> Result<()> {
        let texts = table.pool().texts();
        let mut kinds = TextMap::new(table.pool());
        let mut kind_of = |text| *kinds.get_or_insert_with(text, || Kind::of(texts.get(text)));
        let (mut total, mut filler) = (0, None);
        for (piece, text) in table.values(area) {
            progress.check()?;
            let Some(kind) = kind_of(text) else { continue };
            total += piece.area();
            if total > MAX_CELLS {
                let cause = format!("tidy reads at most {} cells", thousands(MAX_CELLS));
                return Err(Error::new(cause).with_hint("delete some rows or columns first"));
            }
            for row in piece.rows.iter() {
                self.ends[row as usize] += 1;
            }
            filler = Some(entry(text, piece, kind));
        }
        for row in 1..self.ends.len() {
            self.ends[row] += self.ends[row - 1];
        }
        self.entries = filler.map_or(Vec::new(), |filler| vec![filler; total as usize]);
        let mut next = self.ends.clone();
        for (piece, text) in table.values(area) {
            progress.check()?;
            let Some(kind) = kind_of(text) else { continue };
            for row in piece.rows.iter() {
                let place = &mut next[row as usize - 1];
                self.entries[*place] = entry(text, piece, kind);
                *place += 1;
            }
        }
        Ok(())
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

    pub(super) fn height(&self) -> u32 {
        self.ends.len() as u32 - 1
    }

    pub(super) fn cols(&self) -> u32 {
        self.cols
    }

    /// A row outside the sheet is blank.
    pub(super) fn row(&self, number: u32) -> Row<'_> {
        let bounds = (number as usize)
            .checked_sub(1)
            .and_then(|index| self.ends.get(index..index + 2));
        let entries = bounds.map_or(&[][..], |ends| &self.entries[ends[0]..ends[1]]);
        Row { number, entries }
    }

    /// The rows from `first` to `last` that are not blank.
    pub(super) fn between(
        &self,
        first: u32,
        last: u32,
    ) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        let rows = (first..=last.min(self.height())).map(|number| self.row(number));
        rows.filter(|row| !row.is_blank())
    }

    pub(super) fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.below(0)
    }

    pub(super) fn below(&self, row: u32) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.between(row + 1, self.height())
    }

    pub(super) fn within(&self, rows: Span) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.between(rows.first, rows.last)
    }

    /// Whether there is more than one plain row of names down to `row`: a title or another tier.
    pub(super) fn has_several_rows_to(&self, row: u32) -> bool {
        self.between(1, row).nth(1).is_some()
    }

    /// Whether an empty row stands just above.
    pub(super) fn has_gap_above(&self, row: u32) -> bool {
        row > 1 && self.row(row - 1).entries.is_empty()
    }

    /// It must be dropped before an edit is made.
    pub(super) fn text(&self, entry: Entry) -> Ref<'_, str> {
        Ref::map(self.pool.texts(), |texts| texts.get(entry.text))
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
pub(super) struct Row<'a> {
    pub(super) number: u32,
    entries: &'a [Entry],
}

impl<'a> Row<'a> {
    /// Every member of a group is among them.
    pub(super) fn entries(self) -> impl DoubleEndedIterator<Item = Entry> + Clone + 'a {
        self.entries.iter().copied()
    }

    pub(super) fn own(self) -> impl DoubleEndedIterator<Item = Entry> + Clone + 'a {
        self.entries().filter(|entry| entry.is_own())
    }

    /// Its values from the left, a merged one once.
    pub(super) fn values(self) -> impl DoubleEndedIterator<Item = Entry> + Clone + 'a {
        self.entries().filter(|entry| entry.origin != Origin::Left)
    }

    pub(super) fn width(self) -> usize {
        self.values().count()
    }

    /// As `DELETE ROWS BLANK` has it.
    pub(super) fn is_blank(self) -> bool {
        self.own().next().is_none()
    }

    /// The column of its first value, or 0.
    pub(super) fn start(self) -> u32 {
        self.entries.first().map_or(0, |entry| entry.col())
    }

    /// The column of its last value, or 0.
    pub(super) fn end(self) -> u32 {
        self.entries.last().map_or(0, |entry| entry.col())
    }

    pub(super) fn at(self, col: u32) -> Option<Entry> {
        let found = self.entries.binary_search_by_key(&col, |entry| entry.col());
        found.ok().map(|index| self.entries[index])
    }

    pub(super) fn has_own(self, col: u32) -> bool {
        self.at(col).is_some_and(Entry::is_own)
    }

    pub(super) fn has(self, origin: Origin) -> bool {
        self.entries().any(|entry| entry.origin == origin)
    }

    pub(super) fn has_merge(self) -> bool {
        self.entries().any(|entry| !entry.is_own())
    }

    pub(super) fn is_all_different(self) -> bool {
        let mut seen = foldhash::HashSet::default();
        self.entries().all(|entry| seen.insert(entry.text))
    }

    /// Whether there is a figure after its first value, which may be a footnote's number.
    pub(super) fn has_figures(self) -> bool {
        self.values().skip(1).any(|it| it.kind == Kind::Figure)
    }
}
