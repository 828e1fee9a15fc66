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
        let size = Size {
            rows: self.size.cols,
            cols: self.size.rows,
        };
        Ok(Table {
            size,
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
        let (mut table, meter) = (
            Table {
                size: Size::MAX,
                ..self.clone()
            },
            &mut Meter::new(progress),
        );
        for (dimension, ids) in Dimension::BOTH.into_iter().zip(lines) {
            let added = table.layout.lacking(dimension, ids);
            let all = Span::between(1, table.layout.axis(dimension).len());
            let gone = all.without(&Span::union(table.layout.positions(dimension, ids)));
            if !gone.is_empty() {
                table.change_lines(&LineChange::Delete(dimension, gone.into()), meter)?;
            }
            if !added.is_empty() {
                table.change_lines(
                    &LineChange::Insert {
                        dimension,
                        before: 1,
                        ids: added.into(),
                    },
                    meter,
                )?;
            }
            let order = table.layout.positions(dimension, ids);
            if order.len() > 1 {
                table.change_lines(&LineChange::Reorder(dimension, order.into()), meter)?;
            }
        }
        Ok(table)
    }
}
