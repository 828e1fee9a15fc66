//! The closed vocabulary of changes to a table.
//!
//! An edit reads the table and plans some of these. Applying them, the limit on cells, how lines
//! move, and `blame` are all worked out from the changes, and none of that knows the edits.

use super::Table;
use super::address::{Cell, Dimension, Rect, Size, Span};
use super::calculated::Recalculation;
use super::layout::LineChange;
use super::pool::StyleId;
use super::roles::Statement;
use super::shape::Shape;
use super::texts::{TextId, Value};

/// A cell's value with the style that came with it. The default is an empty cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Content {
    pub(crate) value: Value,
    pub(crate) style: StyleId,
}

impl From<Value> for Content {
    /// A value as it is when typed.
    fn from(value: Value) -> Self {
        Content {
            value,
            style: StyleId::default(),
        }
    }
}

/// Positions are those of the table as the changes before this one have left it, and lie within its
/// size. A cell that a value is said to come from is one of the table before the whole edit.
///
/// Whatever is written to a member of a group is written to the group.
pub(crate) enum Change {
    /// Nothing may be cut off.
    Resize(Size),
    /// One content for every cell, and the cell that it came from, if any.
    Set(Shape, Content, Option<Cell>),
    /// A content for each cell. Of those for one group, the last in reading order stands.
    Write(Shape, Box<dyn Contents>),
    /// Each cell, and each group once, gets what the function makes of its content.
    Convert(Shape, Box<dyn Fn(Content) -> Content>),
    /// Every cell that holds the text now holds the value. No cell is visited.
    ReplaceEverywhere(TextId, Value),
    /// Each empty, unmerged cell takes the value before it: down the rows or along the columns.
    Fill(Shape, Dimension),
    /// The cells and their groups become one group, with the first value in reading order.
    Join(Shape),
    /// Each group with a member here ends. Its value stays at that first member, or fills them all.
    Dissolve { area: Shape, fill: bool },
    /// A cell of these new lines that lies between two members of one group joins it.
    Bridge(Dimension, Span),
    /// The cells of these rows leave their groups, lose their looks and become empty.
    ClearRows(Span),
    /// Inserted lines are empty, and must push nothing in use past the size. A deleted cell leaves
    /// its group.
    Lines(LineChange),
    /// No cell changes, but the reading of the sheet obeys this from now on.
    State(Statement),
    /// The table becomes this one, and keeps its size if that is larger.
    Import(Box<Table>),
    /// Results of formulas follow the changes before this one. No edit plans it.
    Recalculate(Box<Recalculation>),
}

/// What a [`Change::Write`] writes. It is asked for one column at a time, so that it need not hold
/// all of them.
pub(crate) trait Contents {
    /// The contents for some rows of a column, from the top.
    fn column(&self, col: u32, rows: Span) -> Vec<Content>;

    /// The cell that the value for `cell` came from, if it came from one.
    fn source(&self, cell: Cell) -> Option<Cell>;

    /// The cells that the value for a cell was worked out from, if it has no one source.
    fn inputs(&self, _: Cell) -> Vec<InputCell> {
        Vec::new()
    }
}

/// A cell that a value was worked out from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum InputCell {
    /// Of the table before the edit.
    Cell(Cell),
    /// Of the sheet as it was imported. It may have been deleted since.
    Imported(Cell),
}

impl Change {
    /// What it does to the layout.
    pub(crate) fn line_change(&self) -> Option<LineChange> {
        match self {
            Change::Lines(change) => Some(change.clone()),
            Change::Import(table) => Some(LineChange::Replace(Box::new(table.layout.clone()))),
            _ => None,
        }
    }

    /// The cells that count toward the limit. The other changes touch only cells in use, however
    /// large their area.
    pub(super) fn cells_written(&self) -> u64 {
        match self {
            Change::Set(area, Content { value: Some(_), .. }, _) | Change::Write(area, _) => {
                area.area()
            }
            Change::Fill(area, _) | Change::Join(area) => area.area(),
            Change::Convert(area, convert) if convert(Content::default()).value.is_some() => {
                area.area()
            }
            _ => 0,
        }
    }

    /// Whether it takes so little time that Ctrl-C can wait for it to end.
    pub(super) fn is_brief(&self) -> bool {
        const FEW_CELLS: u64 = 4096;
        match self {
            Change::Resize(_)
            | Change::ReplaceEverywhere(..)
            | Change::Import(_)
            | Change::State(_) => true,
            Change::Set(area, ..) | Change::Convert(area, _) | Change::Fill(area, _) => {
                area.area() <= FEW_CELLS
            }
            Change::Join(area) | Change::Dissolve { area, .. } => area.area() <= FEW_CELLS,
            Change::Lines(LineChange::Delete(_, lines)) => {
                matches!(**lines, [span] if span.len() <= 64)
            }
            _ => false,
        }
    }
}

/// Contents for single cells, each with the cell that it came from.
impl Contents for foldhash::HashMap<Cell, (Content, Cell)> {
    fn column(&self, col: u32, rows: Span) -> Vec<Content> {
        rows.iter().map(|row| self[&Cell { row, col }].0).collect()
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        Some(self.get(&cell)?.1)
    }
}

/// The contents of part of a row, each with the cell that it came from.
struct RowContents {
    first_col: u32,
    cells: Vec<(Content, Option<Cell>)>,
}

impl Change {
    /// Writes `cells` rightwards from `first`; `None` if there are none.
    pub(crate) fn write_row(first: Cell, cells: Vec<(Content, Option<Cell>)>) -> Option<Change> {
        let cols = Span::new(first.col, first.col + cells.len() as u32 - 1)?;
        let area = Rect::row(first.row, cols);
        Some(Change::Write(
            area.into(),
            Box::new(RowContents {
                first_col: first.col,
                cells,
            }),
        ))
    }
}

impl Contents for RowContents {
    fn column(&self, col: u32, _: Span) -> Vec<Content> {
        vec![self.cells[(col - self.first_col) as usize].0]
    }

    fn source(&self, cell: Cell) -> Option<Cell> {
        self.cells[(cell.col - self.first_col) as usize].1
    }
}
