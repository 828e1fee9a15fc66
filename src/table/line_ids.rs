//! Lines by their ids, for bringing together the tables of two branches.

use super::Table;
use super::address::{Dimension, Size, Span};
use super::axis::AxisComparison;
use super::error::EditError;
use super::layout::{Key, Layout, LineChange};
use super::meter::Meter;
use crate::base::progress::Progress;

impl Key {
    /// The id of its row or its column.
    pub(crate) fn line(self, dimension: Dimension) -> u32 {
        dimension.pick(self.row, self.col)
    }
}

impl Layout {
    /// The ids of all lines in their order, far past the table's size.
    pub(crate) fn ids(&self, dimension: Dimension) -> Vec<Span> {
        self.ids_at(dimension, Span::between(1, self.axis(dimension).len()))
    }

    pub(crate) fn ids_at(&self, dimension: Dimension, positions: Span) -> Vec<Span> {
        let stretches = self.axis(dimension).stretches(positions);
        Span::coalesce(stretches.map(|stretch| stretch.ids))
    }

    pub(crate) fn position(&self, dimension: Dimension, id: u32) -> Option<u32> {
        self.axis(dimension).position(id)
    }

    /// Where those of `ids` that are here stand, in the order of `ids`.
    pub(crate) fn positions(&self, dimension: Dimension, ids: &[Span]) -> Vec<Span> {
        let found = ids.iter().flat_map(|&ids| self.axis(dimension).find(ids));
        Span::coalesce(found.map(|stretch| stretch.positions))
    }

    /// The ids of the lines that only one of the two layouts has, also beyond the tables' sizes.
    pub(crate) fn unshared_ids(&self, other: &Layout, dimension: Dimension) -> Vec<Span> {
        let lines = AxisComparison::new(self.axis(dimension), other.axis(dimension));
        let unshared = lines.deleted.into_iter().chain(lines.inserted);
        unshared.map(|stretch| stretch.ids).collect()
    }

    /// The changes that make `other` of this layout, if it has the lines of the same import, turned
    /// the same way.
    pub(crate) fn changes_to(&self, other: &Layout) -> Option<Vec<LineChange>> {
        let (mut layout, mut changes) = (self.clone(), Vec::new());
        let mut make = |layout: &mut Layout, change: LineChange| {
            layout.apply(&change).ok().map(|()| changes.push(change))
        };
        let is_comparable = self.is_related_to(other) && !self.is_transpose_of(other);
        for dimension in Dimension::BOTH.into_iter().filter(|_| is_comparable) {
            let lines = AxisComparison::new(self.axis(dimension), other.axis(dimension));
            let gone = Span::union(lines.deleted.iter().map(|it| it.positions).collect());
            if !gone.is_empty() {
                make(&mut layout, LineChange::Delete(dimension, gone.into()))?;
            }
            let ids: Vec<Span> = lines.inserted.iter().map(|it| it.ids).collect();
            if let Some(first) = lines.inserted.first() {
                let (before, ids) = (first.positions.first, ids.into());
                make(
                    &mut layout,
                    LineChange::Insert {
                        dimension,
                        before,
                        ids,
                    },
                )?;
            }
            if layout.axis(dimension) != other.axis(dimension) {
                let mut order = layout.positions(dimension, &other.ids(dimension));
                // The last span is the endless rest of the lines, which stays where it is.
                order.pop();
                make(&mut layout, LineChange::Reorder(dimension, order.into()))?;
            }
        }
        (layout == *other).then_some(changes)
    }

    /// Whether a change is well formed here. It is for those from a log, which may be anything.
    pub(crate) fn can_take(&self, change: &LineChange) -> bool {
        let count = |spans: &[Span]| spans.iter().map(|it| u64::from(it.len())).sum::<u64>();
        let each_once = |spans: &[Span]| {
            let all = Span::union(spans.to_vec());
            let is_sound =
                all.first().is_some_and(|it| it.first > 0) && count(&all) == count(spans);
            is_sound.then_some(all)
        };
        match change {
            LineChange::Insert { dimension, ids, .. } => {
                each_once(ids).is_some() && self.positions(*dimension, ids).is_empty()
            }
            LineChange::Delete(_, lines) => each_once(lines).is_some_and(|all| all == **lines),
            LineChange::Reorder(_, order) => each_once(order).is_some_and(
                |all| matches!(all[..], [lines] if lines.first == 1 && lines.last <= Size::MAX.rows),
            ),
            LineChange::Transpose | LineChange::Replace(_) => false,
        }
    }

    /// Those of `ids` that are not here, in the order given.
    pub(crate) fn lacking(&self, dimension: Dimension, ids: &[Span]) -> Vec<Span> {
        let absent = |&ids: &Span| {
            ids.gaps(
                self.axis(dimension)
                    .find(ids)
                    .into_iter()
                    .map(|found| found.ids),
            )
        };
        ids.iter().flat_map(absent).collect()
    }
}

impl Table {
    /// This table, transposed if its rows are the columns of `layout`. It is only for reading, since
    /// it may then be wider than a table can be.
    pub(crate) fn oriented_as(
        &self,
        layout: &Layout,
        progress: &Progress,
    ) -> Result<Table, EditError> {
        if !self.layout.is_transpose_of(layout) {
            return Ok(self.clone());
        }
        Ok(Table {
            size: self.size.transposed(),
            ..self.transposed(&mut Meter::new(progress))?
        })
    }

    /// This table with just the rows and the columns that have these ids, in this order, and with
    /// the greatest size. Lines that it lacked are empty.
    pub(crate) fn with_lines(
        &self,
        lines: &[Vec<Span>; 2],
        progress: &Progress,
    ) -> Result<Table, EditError> {
        let (mut table, meter) = (self.clone(), &mut Meter::new(progress));
        table.size = Size::MAX;
        table.forget_names();
        for (dimension, ids) in Dimension::BOTH.into_iter().zip(lines) {
            let added = table.layout.lacking(dimension, ids);
            let all = Span::between(1, table.layout.axis(dimension).len());
            let gone = all.without(&Span::union(table.layout.positions(dimension, ids)));
            if !gone.is_empty() {
                table.change_lines(&LineChange::Delete(dimension, gone.into()), meter)?;
            }
            if !added.is_empty() {
                let insert = LineChange::Insert {
                    dimension,
                    before: 1,
                    ids: added.into(),
                };
                table.change_lines(&insert, meter)?;
            }
            let order = table.layout.positions(dimension, ids);
            if order.len() > 1 {
                table.change_lines(&LineChange::Reorder(dimension, order.into()), meter)?;
            }
        }
        Ok(table)
    }
}
