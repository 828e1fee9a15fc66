//! What differs between two tables of one session.
//!
//! Cells are matched by identity, so a deleted row is one change and not a shift of all below it,
//! and a sort moves rows and changes no cell. Across an import they are matched by address.

mod cells;
mod groups;
mod ranges;

use std::hash::{BuildHasher, Hash};

use super::Table;
use super::address::{Cell, Dimension, Size, Span};
use super::axis::{AxisComparison, Stretch};
use super::error::EditError;
use super::layout::Layout;
use super::meter::Meter;
use super::shape::Shape;
use super::texts::{TextId, Value};
use crate::base::progress::Progress;
use cells::CellComparison;
use groups::GroupComparison;
pub(crate) use ranges::{ChangedRange, ChangedRanges};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CellChange {
    /// Whether the cell's row or column was deleted.
    pub(crate) deleted: bool,
    /// Where the cell is, or where it was if it is deleted.
    pub(crate) cell: Cell,
    pub(crate) old: Value,
    pub(crate) new: Value,
}

/// Lines that stand in another order among the rest. Those that only closed a gap are not counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct MovedLines {
    pub(crate) dimension: Dimension,
    pub(crate) from: Span,
    pub(crate) to: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Diff {
    pub(crate) resized: Option<(Size, Size)>,
    /// Whether rows became columns. Old positions are then those of the old table, transposed.
    pub(crate) transposed: bool,
    /// By their old positions.
    pub(crate) deleted: Vec<(Dimension, Span)>,
    /// By their new positions.
    pub(crate) inserted: Vec<(Dimension, Span)>,
    pub(crate) moved: Vec<MovedLines>,
    /// The first of the changed cells, in reading order.
    pub(crate) cells: Vec<CellChange>,
    /// How many cells changed in all. A cell that was deleted from a group that is still there, or
    /// inserted into one that was there, is no change: the value stands.
    pub(crate) changed: u64,
    /// The first few of the values that the changed cells held.
    pub(crate) old_values: Vec<TextId>,
    pub(crate) unmerged: Vec<Shape>,
    pub(crate) merged: Vec<Shape>,
    /// The groups that only shrank or grew with the lines through them, as they were and as they are.
    pub(crate) reshaped: Vec<(Shape, Shape)>,
    /// Equal for two diffs that give the same cells the same new values and merges.
    pub(crate) digest: u64,
}

impl Diff {
    /// How many of the old values are kept.
    pub(crate) const OLD_VALUES: usize = 4;

    /// Compares two tables, listing at most `most` cells. It fails only if it is interrupted.
    pub(crate) fn new(
        old: &Table,
        new: &Table,
        most: usize,
        progress: &Progress,
    ) -> Result<Diff, EditError> {
        Diff::visiting(old, new, most, progress, &mut |_| {})
    }

    /// As [`Diff::new`], and shows `visit` every changed cell, as pieces of columns in no set order.
    pub(crate) fn visiting(
        old: &Table,
        new: &Table,
        most: usize,
        progress: &Progress,
        visit: &mut dyn FnMut(ChangedRange),
    ) -> Result<Diff, EditError> {
        let meter = &mut Meter::new(progress);
        let mut diff = Diff {
            resized: (old.size != new.size).then_some((old.size, new.size)),
            transposed: old.layout.is_transpose_of(&new.layout),
            ..Diff::default()
        };
        let old = &old.aligned_with(&new.layout, meter)?;
        let lines = Dimension::BOTH.map(|dimension| {
            let mut lines =
                AxisComparison::new(old.layout.axis(dimension), new.layout.axis(dimension));
            lines.deleted = within(lines.deleted, old.size.along(dimension));
            lines.inserted = within(lines.inserted, new.size.along(dimension));
            lines
        });
        for (dimension, lines) in Dimension::BOTH.into_iter().zip(&lines) {
            let spans = |lines: &[Stretch]| {
                let spans = Span::coalesce(lines.iter().map(|stretch| stretch.positions));
                spans.into_iter().map(move |span| (dimension, span))
            };
            diff.deleted.extend(spans(&lines.deleted));
            diff.inserted.extend(spans(&lines.inserted));
            diff.moved
                .extend(lines.moved.iter().map(|&(from, to)| MovedLines {
                    dimension,
                    from,
                    to,
                }));
        }
        let groups = GroupComparison::new(old, new, &mut diff);
        CellComparison::new(old, new, most, &mut diff, visit).run(&lines, &groups, meter)?;
        Ok(diff)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.resized.is_none()
            && !self.transposed
            && self.changed == 0
            && self.structure_count() == 0
    }

    /// How many runs of lines and how many groups differ.
    pub(crate) fn structure_count(&self) -> usize {
        let lines = self.deleted.len() + self.inserted.len() + self.moved.len();
        lines + self.unmerged.len() + self.merged.len() + self.reshaped.len()
    }
}

/// The parts of `lines` within the table's size. An axis itself runs on past that.
fn within(lines: Vec<Stretch>, size: u32) -> Vec<Stretch> {
    lines
        .into_iter()
        .filter_map(|stretch| stretch.at(Span::between(1, size)))
        .collect()
}

impl Table {
    /// This table in such a way that an id means the same line as in `layout`.
    fn aligned_with(&self, layout: &Layout, meter: &mut Meter) -> Result<Table, EditError> {
        if self.layout.is_transpose_of(layout) {
            return Ok(Table {
                size: self.size.transposed(),
                ..self.transposed(meter)?
            });
        }
        if self.layout.is_related_to(layout)
            || (self.layout.rows == layout.rows && self.layout.cols == layout.cols)
        {
            return Ok(self.clone());
        }
        let mut table = Table {
            layout: layout.clone(),
            ..self.without_cells()
        };
        for (piece, slot) in self.scan_all().filter(|(_, slot)| slot.group().is_none()) {
            table.paint(piece, slot, meter)?;
        }
        for (id, group) in self.groups.iter() {
            let copy = table.groups.create();
            for &rect in self.shape(id).iter().flat_map(Shape::rects) {
                table.enlist_all(copy, rect, meter)?;
            }
            table.groups.get_mut(copy).content = group.content;
        }
        Ok(table)
    }
}

fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
