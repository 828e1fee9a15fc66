//! The table: a persistent value with merged cells, and the changes that can be made to it.
//!
//! This file has the type and the ways to read one cell. A cell is found in three moves:
//!
//! ```text
//! position --layout--> ids --grid--> slot (or its group's) --aliases--> text
//! ```

mod address;
mod aliases;
mod apply;
mod axis;
mod calculated;
mod calculation;
mod cell_set;
mod change;
mod dependencies;
mod diff;
mod error;
mod follow;
mod grid;
mod groups;
mod layout;
mod line_ids;
mod lines;
mod look;
mod looks;
mod merge;
mod merged_rows;
mod meter;
mod names;
mod new_lines;
mod origin;
mod pool;
mod results;
mod roles;
mod scan;
mod shape;
mod sheet;
mod small;
mod source;
mod stored;
mod structure;
mod text_index;
mod text_map;
mod texts;
mod trie;
mod values;

pub(crate) use address::{Cell, Dimension, Rect, Size, Span, column_letters, column_number};
pub(crate) use calculated::Formulas;
pub(crate) use cell_set::CellSet;
pub(crate) use change::{Change, Content, Contents, InputCell};
pub(crate) use dependencies::{Dependencies, Edge, Reach, Strip, Strips};
pub(crate) use diff::{CellChange, ChangedRange, ChangedRanges, Diff};
pub(crate) use error::EditError;
pub(crate) use follow::{Follower, Stranded};
pub(crate) use grid::GroupId;
pub(crate) use layout::{Key, Layout, LayoutKeys, LineChange};
pub(crate) use look::{Borders, Font, Formula, Look, Rgb, Sum};
pub(crate) use looks::{Band, Grouping, Looks, Paint, Raised, Stroke};
pub(crate) use meter::{Meter, Work};
pub(crate) use new_lines::{MadeFor, NewLines, is_new_id};
pub(crate) use pool::{Pool, Style, StyleId, Styles};
pub(crate) use results::{Calculator, ResultStore, Results, Stamp};
pub(crate) use roles::{LineRole, Statement};
pub(crate) use shape::Shape;
pub(crate) use sheet::{Import, ImportDraft, Sheet, SheetCell};
pub(crate) use small::{SmallEdit, Translation};
pub(crate) use source::{Dialect, ImportOptions, Source};
pub(crate) use text_map::TextMap;
pub(crate) use texts::{TextBatch, TextId, Texts, Value};

use crate::values::trim;
use std::rc::Rc;

use aliases::Aliases;
use calculated::Calculated;
use grid::{Grid, Slot};
use groups::Groups;
use merged_rows::MergedRows;
use names::NameIndex;
use origin::{FileOrigin, Remade};
use roles::Statements;

/// The most cells that one command may touch.
pub(crate) const MAX_CELLS: u64 = 50_000_000;

/// The most bytes of text in a session, with each distinct text of all its steps counted once.
pub(crate) const MAX_TEXT: usize = 1 << 30;

/// Cloning is O(1), and a clone never changes.
#[derive(Clone)]
pub(crate) struct Table {
    size: Size,
    layout: Layout,
    grid: Grid,
    groups: Groups,
    /// Built when a row is first inserted or deleted, and kept up from then on.
    merged_rows: Option<MergedRows>,
    /// The highest id of a line that was inserted, or 0.
    newest_line: u32,
    aliases: Aliases,
    pool: Pool,
    origin: Option<Rc<FileOrigin>>,
    remade: Remade,
    /// `None` unless the imported sheet has formulas.
    calculated: Option<Rc<Calculated>>,
    statements: Statements,
    names: NameIndex,
}

/// The puzzle's: 50 x 50.
impl Default for Table {
    fn default() -> Self {
        Table {
            size: Size::PUZZLE,
            layout: Layout::default(),
            grid: Grid::default(),
            groups: Groups::default(),
            merged_rows: None,
            newest_line: 0,
            aliases: Aliases::default(),
            pool: Pool::default(),
            origin: None,
            remade: None,
            calculated: None,
            statements: None,
            names: NameIndex::default(),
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

    /// Fails unless the cell is within the table's size.
    #[inline]
    pub(crate) fn check(&self, cell: Cell) -> Result<(), EditError> {
        EditError::check_inside(cell, self.size)
    }

    /// The identity of a cell, which stays as lines come and go around it.
    #[inline(always)]
    pub(crate) fn key(&self, cell: Cell) -> Result<Key, EditError> {
        self.check(cell).map(|()| self.layout.key(cell))
    }

    /// The identities of all the cells from A1 to the corner of `size`.
    pub(crate) fn keys(&self, size: Size) -> LayoutKeys {
        self.layout.keys(size)
    }

    /// Where the cell with this identity stands, if its row and column are here.
    pub(crate) fn cell(&self, key: Key) -> Option<Cell> {
        self.layout.cell(key)
    }

    /// The identity here of a cell of `other`, if it is here. Across an import, a cell has only its
    /// address to be known by.
    pub(crate) fn counterpart(&self, key: Key, other: &Table) -> Option<Key> {
        if !self.layout.is_related_to(&other.layout) {
            return self.key(other.cell(key)?).ok();
        }
        let key = self.layout.key_for(key, &other.layout);
        self.cell(key).map(|_| key)
    }

    /// The value of a cell that is here. For a deleted cell the answer means nothing.
    #[inline]
    pub(crate) fn value(&self, key: Key) -> Value {
        self.value_in(self.grid.get(key))
    }

    /// What a cell holds. One outside the table is empty.
    #[inline]
    pub(crate) fn content(&self, cell: Cell) -> Content {
        self.content_in(self.slot(cell))
    }

    /// The value of a cell, trimmed. It is empty for an empty cell.
    pub(crate) fn text(&self, row: u32, col: u32) -> String {
        let value = self.content(Cell { row, col }).value;
        trim(self.pool().texts().of(value)).into_owned()
    }

    /// What a cell that is here holds.
    #[inline]
    pub(crate) fn content_of(&self, key: Key) -> Content {
        self.content_in(self.grid.get(key))
    }

    /// A cell's value and the style that came with it.
    #[inline]
    pub(crate) fn styled(&self, cell: Cell) -> Option<(TextId, StyleId)> {
        let content = self.content(cell);
        Some((content.value?, content.style))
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

    /// The parts of `area` that are the cell `key` or are merged with it.
    pub(crate) fn joined_in(&self, area: &Shape, key: Key) -> Vec<Rect> {
        let Some(group) = self.group(key) else {
            return self
                .cell(key)
                .filter(|&cell| area.contains(cell))
                .map(Rect::from)
                .into_iter()
                .collect();
        };
        let members = area.rects().iter().flat_map(|&rect| self.members(rect));
        members
            .filter(|&(_, other)| other == group)
            .map(|(piece, _)| piece)
            .collect()
    }

    pub(crate) fn shape(&self, group: GroupId) -> Option<Shape> {
        let mut rects = Vec::new();
        for &block in self.groups.get(group).blocks() {
            self.layout.locate(block, |place, _| rects.push(place));
        }
        Shape::of(rects)
    }

    pub(crate) fn group_count(&self) -> usize {
        self.groups.iter().count()
    }

    /// Whether the two share their storage, and so have the same cells in the same places. It reads no
    /// cell, so it is false for equal tables that were built separately.
    pub(crate) fn is_copy_of(&self, other: &Table) -> bool {
        let origin = |table: &Table| table.origin.as_ref().map(Rc::as_ptr);
        let statements = |table: &Table| table.statements.as_ref().map(Rc::as_ptr);
        origin(self) == origin(other)
            && statements(self) == statements(other)
            && self.grid.is_shared_with(&other.grid)
            && self.groups.is_shared_with(&other.groups)
            && self.aliases.agrees_with(&other.aliases)
            && self.layout == other.layout
    }

    /// Roughly how many slots' worth of memory a full copy takes.
    pub(crate) fn footprint(&self) -> u64 {
        self.footprint_beside(&self.without_cells())
    }

    /// Roughly how many slots' worth of memory this table takes that `other` does not share.
    pub(crate) fn footprint_beside(&self, other: &Table) -> u64 {
        self.grid.footprint_beside(&other.grid)
            + self.groups.footprint_beside(&other.groups)
            + self.layout.rows.footprint_beside(&other.layout.rows)
    }

    #[inline]
    fn slot(&self, cell: Cell) -> Slot {
        self.grid.get(self.layout.key(cell))
    }

    /// The slot itself or, for a member, its group's.
    #[inline]
    fn own_slot(&self, slot: Slot) -> Slot {
        slot.group()
            .map_or(slot, |group| self.groups.get(group).content)
    }

    #[inline]
    fn value_in(&self, slot: Slot) -> Value {
        self.content_in(slot).value
    }

    #[inline]
    fn content_in(&self, slot: Slot) -> Content {
        match self.own_slot(slot) {
            Slot::Holds(token, style) if let value @ Some(_) = self.aliases.value(token) => {
                Content { value, style }
            }
            _ => Content::default(),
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
}
