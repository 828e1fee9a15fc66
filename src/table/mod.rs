//! The table: a persistent value with merged cells, and the edits that apply to it.
//!
//! This file has the type and the ways to read it. A cell is found in three moves:
//!
//! ```text
//! position --layout--> ids --grid--> slot (or its group's) --aliases--> text
//! ```

mod address;
mod aliases;
mod apply;
mod axis;
mod diff;
mod edit;
mod error;
mod follow;
mod grid;
mod groups;
mod lines;
mod merge;
mod pool;
mod range;
mod shape;
mod sheet;
mod small;
mod trie;
mod values;

pub(crate) use address::{Cell, Dimension, Rect, Size, Span, column_number};
pub(crate) use apply::Work;
pub(crate) use axis::{Key, Layout, NewLineId};
pub(crate) use diff::{CellChange, Diff};
pub(crate) use edit::{Action, Edit};
pub(crate) use error::EditError;
pub(crate) use follow::Stranded;
pub(crate) use grid::GroupId;
pub(crate) use pool::{MAX_VALUE, Pool, Style, StyleId, Styles, TextId, Texts, Value};
pub(crate) use range::{Extent, Range};
pub(crate) use shape::Shape;
pub(crate) use sheet::{Import, ImportOptions, Sheet, SheetCell, Source};
pub(crate) use small::{SmallEdit, Translation};

use aliases::Aliases;
use grid::{Grid, Slot};
use groups::Groups;

/// The most cells that one command may touch.
pub(crate) const MAX_CELLS: u64 = 50_000_000;

/// Cloning is O(1), and a clone never changes.
#[derive(Clone)]
pub(crate) struct Table {
    size: Size,
    layout: Layout,
    grid: Grid,
    groups: Groups,
    aliases: Aliases,
    pool: Pool,
}

/// The puzzle's: 50 x 50.
impl Default for Table {
    fn default() -> Self {
        let (layout, grid, groups, aliases, pool) = Default::default();
        Table {
            size: Size::PUZZLE,
            layout,
            grid,
            groups,
            aliases,
            pool,
        }
    }
}

impl Table {
    /// An empty table with a pool of its own.
    pub(crate) fn new(size: Size) -> Result<Table, EditError> {
        EditError::check_size(size).map(|()| Table {
            size,
            ..Table::default()
        })
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn pool(&self) -> &Pool {
        &self.pool
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The identity of a cell, which stays as lines come and go around it.
    #[inline(always)]
    pub(crate) fn key(&self, cell: Cell) -> Result<Key, EditError> {
        self.check(cell).map(|()| self.layout.key(cell))
    }

    /// Where the cell with this identity stands, if its row and column are here.
    pub(crate) fn cell(&self, key: Key) -> Option<Cell> {
        self.layout.cell(key)
    }

    #[inline]
    pub(crate) fn value(&self, key: Key) -> Value {
        self.value_in(self.grid.get(key))
    }

    /// A cell's value and the style that came with it. The cell must not have a row or column of 0.
    #[inline]
    pub(crate) fn styled(&self, cell: Cell) -> Option<(TextId, StyleId)> {
        match self.content(self.slot(cell)) {
            Slot::Holds(token, style) => Some((self.aliases.value(token)?, style)),
            _ => None,
        }
    }

    pub(crate) fn group(&self, key: Key) -> Option<GroupId> {
        self.grid.get(key).group()
    }

    /// How many cells share this one's value, itself included.
    pub(crate) fn group_size(&self, key: Key) -> u64 {
        self.group(key)
            .map_or(1, |group| self.groups.get(group).size)
    }

    /// Whether the two are one cell or merged with each other.
    pub(crate) fn joined(&self, a: Key, b: Key) -> bool {
        a == b
            || self
                .group(a)
                .is_some_and(|group| self.group(b) == Some(group))
    }

    pub(crate) fn shape(&self, group: GroupId) -> Option<Shape> {
        Shape::of(
            self.groups
                .get(group)
                .blocks()
                .iter()
                .flat_map(|&block| self.layout.rects(block))
                .collect(),
        )
    }

    pub(crate) fn group_count(&self) -> usize {
        self.groups.iter().count()
    }

    /// The groups with a member in `rect`, in reading order.
    pub(crate) fn merges(&self, rect: Rect) -> Vec<Shape> {
        let mut shapes: Vec<Shape> = self
            .groups_in(rect)
            .into_iter()
            .filter_map(|(id, _)| self.shape(id))
            .collect();
        shapes.sort_by_key(Shape::first_cell);
        shapes
    }

    /// The values within `rect`, as pieces of columns.
    pub(crate) fn values(&self, rect: Rect) -> impl Iterator<Item = (Rect, TextId)> {
        self.scan(rect)
            .filter_map(|(piece, slot)| Some((piece, self.value_in(slot)?)))
    }

    /// The first cell of `rect`, in reading order, that has a value.
    pub(crate) fn first_value(&self, rect: Rect) -> Option<Cell> {
        self.values(rect).map(|(piece, _)| piece.top_left()).min()
    }

    /// The first cell of `rect` that is `key` or is merged with it.
    pub(crate) fn first_joined(&self, rect: Rect, key: Key) -> Option<Cell> {
        let itself = self
            .cell(key)
            .filter(|cell| rect.overlap((*cell).into()).is_some());
        itself.or_else(|| {
            let member = Slot::Member(self.group(key)?);
            self.scan(rect)
                .filter(|&(_, slot)| slot == member)
                .map(|(piece, _)| piece.top_left())
                .min()
        })
    }

    /// From A1 to the last row and column with a value or a merge. It visits the foot of each column.
    pub(crate) fn used(&self) -> Size {
        let mut used = Size::default();
        for (col, column) in self.columns(Span::between(1, self.size.cols)) {
            let last_row = self
                .layout
                .rows
                .stretches(Span::between(1, self.size.rows))
                .rev()
                .find_map(|stretch| {
                    let id = column.last(stretch.ids, &|&slot| !self.is_vacant(slot))?;
                    Some(stretch.positions_of(Span::one(id)).first)
                });
            used = last_row.map_or(used, |row| used.reaching(Cell { row, col }));
        }
        used
    }

    /// The cells that `range` means now; `None` if an open end leaves none.
    pub(crate) fn resolve(&self, range: Range) -> Result<Option<Rect>, EditError> {
        range
            .named_corners()
            .into_iter()
            .try_for_each(|corner| self.check(corner))?;
        Ok(range.closed().or_else(|| range.resolve(self.used())))
    }

    /// Roughly how many slots' worth of memory a full copy takes.
    pub(crate) fn footprint(&self) -> u64 {
        self.grid.footprint()
    }

    #[inline]
    fn check(&self, cell: Cell) -> Result<(), EditError> {
        if self.size.holds(cell) {
            Ok(())
        } else {
            Err(EditError::Outside {
                cell,
                size: self.size,
            })
        }
    }

    #[inline]
    fn slot(&self, cell: Cell) -> Slot {
        self.grid.get(self.layout.key(cell))
    }

    /// The slot itself or, for a member, its group's.
    #[inline]
    fn content(&self, slot: Slot) -> Slot {
        slot.group()
            .map_or(slot, |group| self.groups.get(group).content)
    }

    #[inline]
    fn value_in(&self, slot: Slot) -> Value {
        if let Slot::Holds(token, _) = self.content(slot) {
            self.aliases.value(token)
        } else {
            None
        }
    }

    /// Neither a value nor a merge.
    #[inline]
    fn is_vacant(&self, slot: Slot) -> bool {
        match slot {
            Slot::Empty => true,
            Slot::Holds(token, _) => self.aliases.is_empty(token),
            Slot::Member(_) => false,
        }
    }

    fn columns(&self, cols: Span) -> impl Iterator<Item = (u32, &grid::Column)> {
        self.layout.cols.stretches(cols).flat_map(move |stretch| {
            let columns = self.grid.columns(stretch.ids);
            columns.map(move |(id, column)| (stretch.positions_of(Span::one(id)).first, column))
        })
    }

    /// The slots in use within `rect`, as pieces of columns: left to right, each from the top.
    fn scan(&self, rect: Rect) -> impl Iterator<Item = (Rect, Slot)> {
        self.columns(rect.cols).flat_map(move |(col, column)| {
            self.layout
                .rows
                .stretches(rect.rows)
                .flat_map(move |stretch| {
                    let runs = column
                        .runs(stretch.ids)
                        .filter(|&(_, &slot)| slot != Slot::Empty);
                    runs.map(move |(ids, &slot)| {
                        (
                            Rect {
                                rows: stretch.positions_of(ids),
                                cols: Span::one(col),
                            },
                            slot,
                        )
                    })
                })
        })
    }

    /// Each group with a member in `rect`, and its first member there.
    fn groups_in(&self, rect: Rect) -> Vec<(GroupId, Cell)> {
        let mut found: Vec<(GroupId, Cell)> = Vec::new();
        self.scan(rect)
            .for_each(|(piece, slot)| match (slot.group(), found.last_mut()) {
                (Some(group), Some((last, first))) if *last == group => {
                    *first = piece.top_left().min(*first)
                }
                (group, _) => found.extend(group.map(|group| (group, piece.top_left()))),
            });
        found.sort_unstable();
        found.dedup_by_key(|&mut (group, _)| group);
        found
    }

    /// The pieces of columns within `rect` whose slots are not `taken`. An empty slot never is.
    fn gaps(&self, rect: Rect, taken: impl Fn(Slot) -> bool) -> Vec<Rect> {
        let in_column = |col| {
            let column = rect.with(Dimension::Col, Span::one(col));
            let taken = self
                .scan(column)
                .filter(|&(_, slot)| taken(slot))
                .map(|(piece, _)| piece.rows);
            rect.rows
                .gaps(taken)
                .into_iter()
                .map(move |rows| Rect { rows, ..column })
        };
        rect.cols.iter().flat_map(in_column).collect()
    }
}
