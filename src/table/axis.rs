//! Stable ids for rows and columns.
//!
//! Cells are stored by id, so inserting or deleting a line moves none of them, and the same line
//! can be found again in another snapshot.
//!
//! ```text
//! position  1  2  3  4  5 ...
//! id        1  2  3  4  5 ...     a new table
//! id        1  3  4  5  6 ...     after DELETE ROW 2
//! id        1  3  N  4  5 ...     after INSERT ROW 3, where N is a new id
//! ```

use std::rc::Rc;

use super::address::{Cell, Dimension, Rect, Size, Span};
use super::error::EditError;

/// The id of an inserted line. No two lines of a session share one, whatever their branches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct NewLineId(u32);

impl NewLineId {
    pub(crate) const FIRST: NewLineId = NewLineId(1 << 31);

    /// The id that follows `count` lines that start at this one.
    pub(crate) fn after(self, count: u32) -> Result<NewLineId, EditError> {
        self.0
            .checked_add(count)
            .map(NewLineId)
            .ok_or(EditError::OutOfLines)
    }
}

/// The ids of a cell's row and column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(super) row: u32,
    pub(super) col: u32,
}

/// A rectangle of ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Block(pub(super) Rect);

impl From<Key> for Block {
    fn from(key: Key) -> Self {
        Block(
            Cell {
                row: key.row,
                col: key.col,
            }
            .into(),
        )
    }
}

/// Lines that are consecutive in both position and id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Stretch {
    pub(super) positions: Span,
    pub(super) ids: Span,
}

impl Stretch {
    /// The positions of some of this stretch's ids.
    pub(super) fn positions_of(self, ids: Span) -> Span {
        ids.moved_to(self.positions.first + (ids.first - self.ids.first))
    }

    fn part(self, positions: Span) -> Stretch {
        Stretch {
            positions,
            ids: positions.moved_to(self.ids.first + (positions.first - self.positions.first)),
        }
    }
}

/// The lines of one dimension, in order. It runs on far past the table's size.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Axis {
    stretches: Rc<Vec<Stretch>>,
    /// Until a line is inserted the ids ascend, and one can be found by bisection.
    ids_ascend: bool,
}

impl Default for Axis {
    fn default() -> Self {
        let all = Span::between(1, NewLineId::FIRST.0 - 1);
        Axis {
            stretches: Rc::new(vec![Stretch {
                positions: all,
                ids: all,
            }]),
            ids_ascend: true,
        }
    }
}

impl Axis {
    #[inline(always)]
    pub(super) fn id(&self, position: u32) -> u32 {
        let index = if self.stretches.len() == 1 {
            0
        } else {
            self.index(position)
        };
        self.stretches.get(index).map_or(0, |stretch| {
            stretch.ids.first + (position - stretch.positions.first)
        })
    }

    /// The lines at `positions`, in order.
    pub(super) fn stretches(
        &self,
        positions: Span,
    ) -> impl DoubleEndedIterator<Item = Stretch> + Clone {
        let around = &self.stretches
            [self.index(positions.first)..self.stretches.len().min(self.index(positions.last) + 1)];
        around
            .iter()
            .filter_map(move |stretch| Some(stretch.part(stretch.positions.overlap(positions)?)))
    }

    /// Where those of `ids` that are still here stand, in order.
    pub(super) fn positions(&self, ids: Span) -> impl Iterator<Item = Span> + Clone {
        let mut near = &self.stretches[..];
        if self.ids_ascend {
            near = &near[near.partition_point(|stretch| stretch.ids.last < ids.first)..];
            near = &near[..near.partition_point(|stretch| stretch.ids.first <= ids.last)];
        }
        near.iter()
            .filter_map(move |stretch| Some(stretch.positions_of(stretch.ids.overlap(ids)?)))
    }

    pub(super) fn position(&self, id: u32) -> Option<u32> {
        self.positions(Span::one(id)).next().map(|span| span.first)
    }

    /// The positions, up to `size`, of the lines that `other` does not have.
    pub(super) fn missing_from(&self, other: &Axis, size: u32) -> Vec<Span> {
        if self == other {
            return Vec::new();
        }
        let mut theirs: Vec<Span> = other.stretches.iter().map(|stretch| stretch.ids).collect();
        theirs.sort();
        let mut missing = Vec::new();
        for stretch in self.stretches(Span::between(1, size)) {
            let near = &theirs[theirs.partition_point(|ids| ids.last < stretch.ids.first)..];
            let held = near.iter().map_while(|ids| ids.overlap(stretch.ids));
            missing.extend(
                stretch
                    .ids
                    .gaps(held)
                    .into_iter()
                    .map(|ids| stretch.positions_of(ids)),
            );
        }
        Span::coalesce(missing)
    }

    pub(super) fn insert(&mut self, before: u32, count: u32, id: NewLineId) {
        let index = self.cut(before);
        self.ids_ascend = false;
        let positions = Span::between(before, before + count - 1);
        let stretches = Rc::make_mut(&mut self.stretches);
        for later in &mut stretches[index..] {
            later.positions = later.positions.moved_to(later.positions.first + count);
        }
        stretches.insert(
            index,
            Stretch {
                positions,
                ids: positions.moved_to(id.0),
            },
        );
    }

    pub(super) fn check_delete(&self, lines: Span) -> Result<(), EditError> {
        let length = self
            .stretches
            .last()
            .map_or(0, |stretch| stretch.positions.last);
        if length.saturating_sub(lines.last) < 2 * Size::MAX.rows {
            Err(EditError::OutOfLines)
        } else {
            Ok(())
        }
    }

    /// Call [`Axis::check_delete`] first.
    pub(super) fn delete(&mut self, lines: Span) {
        let (from, to) = (self.cut(lines.first), self.cut(lines.last + 1));
        let stretches = Rc::make_mut(&mut self.stretches);
        stretches.drain(from..to);
        for later in &mut stretches[from..] {
            later.positions = later
                .positions
                .moved_to(later.positions.first - lines.len());
        }
    }

    #[inline(never)]
    fn index(&self, position: u32) -> usize {
        self.stretches
            .partition_point(|stretch| stretch.positions.last < position)
    }

    /// Makes a stretch start at `position`, and returns its index.
    fn cut(&mut self, position: u32) -> usize {
        let index = self.index(position);
        let Some(&whole) = self
            .stretches
            .get(index)
            .filter(|stretch| stretch.positions.first < position)
        else {
            return index;
        };
        let halves = [
            Span::between(whole.positions.first, position - 1),
            Span::between(position, whole.positions.last),
        ];
        Rc::make_mut(&mut self.stretches)
            .splice(index..=index, halves.map(|half| whole.part(half)));
        index + 1
    }
}

/// Which line stands at each position of a table.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub(crate) struct Layout {
    pub(super) rows: Axis,
    pub(super) cols: Axis,
    /// Which import these lines came from, or 0.
    pub(super) origin: u64,
}

impl Layout {
    /// Whether an id means the same line in both.
    pub(crate) fn is_related_to(&self, other: &Layout) -> bool {
        self.origin == other.origin
    }

    pub(super) fn axis(&self, dimension: Dimension) -> &Axis {
        dimension.pick(&self.rows, &self.cols)
    }

    pub(super) fn axis_mut(&mut self, dimension: Dimension) -> &mut Axis {
        dimension.pick(&mut self.rows, &mut self.cols)
    }

    #[inline(always)]
    pub(super) fn key(&self, cell: Cell) -> Key {
        Key {
            row: self.rows.id(cell.row),
            col: self.cols.id(cell.col),
        }
    }

    pub(super) fn cell(&self, key: Key) -> Option<Cell> {
        Some(Cell {
            row: self.rows.position(key.row)?,
            col: self.cols.position(key.col)?,
        })
    }

    pub(super) fn blocks(&self, rect: Rect) -> impl Iterator<Item = Block> {
        let cols = self.cols.stretches(rect.cols);
        let rows = self.rows.stretches(rect.rows);
        rows.flat_map(move |rows| {
            cols.clone().map(move |cols| {
                Block(Rect {
                    rows: rows.ids,
                    cols: cols.ids,
                })
            })
        })
    }

    pub(super) fn rects(&self, Block(ids): Block) -> impl Iterator<Item = Rect> {
        let cols = self.cols.positions(ids.cols);
        self.rows
            .positions(ids.rows)
            .flat_map(move |rows| cols.clone().map(move |cols| Rect { rows, cols }))
    }
}
