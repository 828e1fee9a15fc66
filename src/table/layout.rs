//! Which line stands at each position of a table, and the ways in which that changes.

use std::rc::Rc;

use super::address::{Cell, Dimension, Rect, Size, Span};
use super::axis::Axis;
use super::error::EditError;

/// The ids of a cell's row and column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(super) row: u32,
    pub(super) col: u32,
}

impl Key {
    /// The same cell on the other side of a TRANSPOSE.
    pub(crate) fn transposed(self) -> Key {
        Key {
            row: self.col,
            col: self.row,
        }
    }
}

/// The ids of the first rows and columns, read once for work that asks for very many keys.
pub(crate) struct LayoutKeys {
    rows: Vec<u32>,
    cols: Vec<u32>,
}

impl LayoutKeys {
    /// A cell outside them gets a key that no cell has.
    #[inline]
    pub(crate) fn of(&self, cell: Cell) -> Key {
        let id = |ids: &[u32], line: u32| ids.get(line as usize - 1).copied().unwrap_or(0);
        Key {
            row: id(&self.rows, cell.row),
            col: id(&self.cols, cell.col),
        }
    }
}

/// A rectangle of ids.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct IdRect(pub(super) Rect);

impl From<Key> for IdRect {
    fn from(key: Key) -> Self {
        IdRect(
            Cell {
                row: key.row,
                col: key.col,
            }
            .into(),
        )
    }
}

#[derive(Clone, PartialEq, Default)]
pub(crate) struct Layout {
    pub(super) rows: Axis,
    pub(super) cols: Axis,
    /// Which import these lines came from, or 0.
    pub(super) origin: u64,
    /// Whether the rows were columns when they came.
    pub(super) transposed: bool,
}

/// A change to a layout. It is all that the history keeps of what an edit did.
#[derive(Clone, PartialEq)]
pub(crate) enum LineChange {
    /// Lines with these ids, from [`super::NewLines`], come before a position.
    Insert {
        dimension: Dimension,
        before: u32,
        ids: Rc<[Span]>,
    },
    /// The lines at these positions go. The spans ascend and do not overlap.
    Delete(Dimension, Rc<[Span]>),
    /// The first lines stand in this order. The spans have each of their positions once.
    Reorder(Dimension, Rc<[Span]>),
    Transpose,
    /// An import brings lines of its own.
    Replace(Box<Layout>),
}

impl Layout {
    /// One that is related to no table's.
    pub(crate) fn unrelated() -> Layout {
        Layout {
            origin: u64::MAX,
            ..Layout::default()
        }
    }

    /// Whether both have the lines of one import, or of none.
    pub(crate) fn is_related_to(&self, other: &Layout) -> bool {
        self.origin == other.origin
    }

    /// Whether the rows of one are the columns of the other.
    pub(crate) fn is_transpose_of(&self, other: &Layout) -> bool {
        self.is_related_to(other) && self.transposed != other.transposed
    }

    /// What the rows, or the columns, of `other` are here. They differ if one of the two is transposed.
    pub(crate) fn dimension_for(&self, dimension: Dimension, other: &Layout) -> Dimension {
        match self.is_transpose_of(other) {
            true => dimension.across(),
            false => dimension,
        }
    }

    /// As [`Layout::dimension_for`], for a cell of `other`.
    pub(crate) fn key_for(&self, key: Key, other: &Layout) -> Key {
        match self.is_transpose_of(other) {
            true => key.transposed(),
            false => key,
        }
    }

    /// Where a line stood in the file that it was imported from, unless it is new or was transposed.
    pub(crate) fn imported_line(&self, dimension: Dimension, line: u32) -> Option<u32> {
        let id = self.axis(dimension).id(line);
        let position = Layout::default().axis(dimension).position(id)?;
        let is_imported = self.origin != 0 && !self.transposed;
        (is_imported && position <= Size::MAX.along(dimension)).then_some(position)
    }

    /// As [`Layout::imported_line`], for a cell.
    pub(crate) fn imported(&self, cell: Cell) -> Option<Cell> {
        Some(Cell {
            row: self.imported_line(Dimension::Row, cell.row)?,
            col: self.imported_line(Dimension::Col, cell.col)?,
        })
    }

    /// Makes the change, or leaves the layout as it was.
    pub(crate) fn apply(&mut self, change: &LineChange) -> Result<(), EditError> {
        self.check(change)?;
        match *change {
            LineChange::Insert {
                dimension,
                before,
                ref ids,
            } => self.axis_mut(dimension).insert(before, ids),
            LineChange::Delete(dimension, ref lines) => self.axis_mut(dimension).delete(lines),
            LineChange::Reorder(dimension, ref order) => {
                if let Some(window) = Span::new(1, order.iter().map(|span| span.len()).sum()) {
                    self.axis_mut(dimension).arrange(window, order);
                }
            }
            LineChange::Transpose => {
                std::mem::swap(&mut self.rows, &mut self.cols);
                self.transposed = !self.transposed;
            }
            LineChange::Replace(ref layout) => self.clone_from(layout),
        }
        Ok(())
    }

    /// A change from a stored log may not have met a table yet, so its positions can be anything.
    pub(super) fn check(&self, change: &LineChange) -> Result<(), EditError> {
        let (dimension, ends) = match *change {
            LineChange::Insert {
                dimension, before, ..
            } => (dimension, [before; 2]),
            LineChange::Delete(dimension, ref lines)
                if let Some((first, last)) = lines.first().zip(lines.last()) =>
            {
                (dimension, [first.first, last.last])
            }
            _ => return Ok(()),
        };
        for line in ends {
            EditError::check_inside(dimension.cell(line, 1), Size::MAX)?;
        }
        // Lines from beyond the size take the place of deleted ones, and there must be enough.
        if self.axis(dimension).len() < 3 * Size::MAX.rows {
            return Err(EditError::OutOfLines);
        }
        Ok(())
    }

    pub(super) fn axis(&self, dimension: Dimension) -> &Axis {
        dimension.pick(&self.rows, &self.cols)
    }

    fn axis_mut(&mut self, dimension: Dimension) -> &mut Axis {
        dimension.pick(&mut self.rows, &mut self.cols)
    }

    /// The identity of a cell, even of one beyond the table's size.
    #[inline]
    pub(crate) fn key(&self, cell: Cell) -> Key {
        Key {
            row: self.rows.id(cell.row),
            col: self.cols.id(cell.col),
        }
    }

    pub(super) fn keys(&self, size: Size) -> LayoutKeys {
        let ids = |axis: &Axis, count| Span::new(1, count).map_or(Vec::new(), |all| axis.ids(all));
        LayoutKeys {
            rows: ids(&self.rows, size.rows),
            cols: ids(&self.cols, size.cols),
        }
    }

    pub(super) fn cell(&self, key: Key) -> Option<Cell> {
        Some(Cell {
            row: self.rows.position(key.row)?,
            col: self.cols.position(key.col)?,
        })
    }

    /// The ids of the cells of `rect`.
    pub(super) fn blocks(&self, rect: Rect) -> impl Iterator<Item = IdRect> + use<> {
        let rows: Rc<[Span]> = self.rows.sorted_ids(&[rect.rows]).into();
        self.cols
            .sorted_ids(&[rect.cols])
            .into_iter()
            .flat_map(move |cols| {
                let rows = rows.clone();
                (0..rows.len()).map(move |n| {
                    IdRect(Rect {
                        rows: rows[n],
                        cols,
                    })
                })
            })
    }

    /// Visits the parts of a block that are here: where each stands, and its ids.
    pub(super) fn locate(&self, IdRect(ids): IdRect, mut visit: impl FnMut(Rect, IdRect)) {
        let cols = self.cols.find(ids.cols);
        for rows in self.rows.find(ids.rows) {
            for cols in &cols {
                let place = Rect {
                    rows: rows.positions,
                    cols: cols.positions,
                };
                visit(
                    place,
                    IdRect(Rect {
                        rows: rows.ids,
                        cols: cols.ids,
                    }),
                );
            }
        }
    }
}
