//! The changes to whole rows and columns.
//!
//! Deleting a line takes it off its axis and its cells out of their groups. Its slots stay in the
//! grid, where nothing reads them, so a deletion copies no cell and visits no unmerged one.

use super::Table;
use super::address::{Dimension, Rect, Span};
use super::axis::FIRST_NEW_ID;
use super::error::EditError;
use super::grid::{Grid, GroupId, Slot};
use super::groups::Groups;
use super::layout::{IdRect, Key, LineChange};
use super::merged_rows::MergedRows;
use super::meter::{Meter, Work};
use crate::base::progress::Interrupted;

/// What changing an axis costs beside writing a cell.
const AXIS_WORK: Work = 32;

impl Table {
    pub(super) fn change_lines(
        &mut self,
        change: &LineChange,
        meter: &mut Meter,
    ) -> Result<(), EditError> {
        self.layout.check(change)?;
        meter.add(AXIS_WORK)?;
        match *change {
            LineChange::Insert {
                dimension, ref ids, ..
            } => self.make_ready(dimension, ids, meter)?,
            LineChange::Delete(dimension, ref lines) => {
                meter.add(lines.len() as Work)?;
                if !self.groups.is_unused() {
                    let ids = self.layout.axis(dimension).sorted_ids(lines);
                    self.leave_groups(dimension, &ids, meter)?;
                }
            }
            LineChange::Reorder(_, ref order) => meter.add(order.len() as Work)?,
            LineChange::Transpose => {
                EditError::check_cells(self.cells_in_use())?;
                *self = self.transposed(meter)?;
                return Ok(());
            }
            LineChange::Replace(_) => {}
        }
        self.layout.apply(change)
    }

    /// Makes sure that lines with these ids can come in, and that they are empty.
    fn make_ready(
        &mut self,
        dimension: Dimension,
        ids: &[Span],
        meter: &mut Meter,
    ) -> Result<(), EditError> {
        // Only lines that `pick` or `pull` brings back have ids that this table has seen.
        let seen: Vec<Span> = ids
            .iter()
            .copied()
            .filter(|ids| ids.first <= self.newest_line.max(FIRST_NEW_ID - 1))
            .collect();
        if seen
            .iter()
            .any(|&ids| !self.layout.axis(dimension).find(ids).is_empty())
        {
            return Err(EditError::LinesAlreadyHere);
        }
        for ids in seen {
            meter.add(ids.len())?;
            self.grid
                .fill(IdRect(Rect::EVERYTHING.with(dimension, ids)), Slot::Empty);
        }
        self.newest_line = ids
            .iter()
            .map(|ids| ids.last)
            .fold(self.newest_line, u32::max);
        Ok(())
    }

    pub(super) fn bridge(
        &mut self,
        dimension: Dimension,
        lines: Span,
        meter: &mut Meter,
    ) -> Result<(), EditError> {
        if lines.first == 1 {
            return Ok(());
        }
        let axis = self.layout.axis(dimension);
        let (previous, next) = (axis.id(lines.first - 1), axis.id(lines.last + 1));
        let mut bridges: Vec<(Rect, GroupId)> = Vec::new();
        for (IdRect(ids), group) in self.members_of_lines(dimension, Span::one(previous)) {
            let across = ids.with(dimension, Span::one(next));
            for (other, _) in self
                .grid
                .members(IdRect(across))
                .filter(|&(_, other)| other == group)
            {
                self.layout.locate(other, |place, _| {
                    bridges.push((place.with(dimension, lines), group))
                });
            }
        }
        EditError::check_cells(bridges.iter().map(|(piece, _)| piece.area()).sum())?;
        for (piece, group) in bridges {
            self.enlist_all(group, piece, meter)?;
        }
        Ok(())
    }

    pub(super) fn clear_rows(&mut self, rows: Span, meter: &mut Meter) -> Result<(), Interrupted> {
        let ids = self.layout.rows.sorted_ids(&[rows]);
        self.leave_groups(Dimension::Row, &ids, meter)?;
        for rows in ids {
            meter.add(rows.len())?;
            self.forget_looks(rows);
            self.grid.fill(
                IdRect(Rect::EVERYTHING.with(Dimension::Row, rows)),
                Slot::Empty,
            );
        }
        Ok(())
    }

    /// Takes the cells of the lines with these ascending ids out of their groups' lists.
    fn leave_groups(
        &mut self,
        dimension: Dimension,
        ids: &[Span],
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        let mut groups: Vec<GroupId> = Vec::new();
        for &lines in ids {
            meter.add(1u32)?;
            groups.extend(
                self.members_of_lines(dimension, lines)
                    .into_iter()
                    .map(|(_, group)| group),
            );
        }
        groups.sort_unstable();
        groups.dedup();
        for id in groups {
            // A slot that was left behind by an earlier deletion may name a group that has ended.
            if self.groups.get(id).size == 0 {
                continue;
            }
            let group = self.groups.get_mut(id);
            let mut left = Vec::new();
            for &IdRect(block) in group.blocks() {
                let rest = block.along(dimension).without(ids);
                left.extend(
                    rest.into_iter()
                        .map(|lines| IdRect(block.with(dimension, lines))),
                );
            }
            meter.add(left.len() as Work + 1)?;
            group.set_blocks(left);
            if group.size < 2 {
                let content = group.content;
                self.dissolve(id, content);
            }
        }
        Ok(())
    }

    /// The slots that name a group in the lines with these ids, those of deleted cells included.
    fn members_of_lines(&mut self, dimension: Dimension, ids: Span) -> Vec<(IdRect, GroupId)> {
        if self.groups.is_unused() {
            return Vec::new();
        }
        let mut band = Rect::EVERYTHING.with(dimension, ids);
        if dimension == Dimension::Row {
            let merged_rows = self.merged_rows.get_or_insert_with(|| {
                let mut merged_rows = MergedRows::default();
                for &block in self.groups.iter().flat_map(|(_, group)| group.blocks()) {
                    merged_rows.add(block);
                }
                merged_rows
            });
            let Some(cols) = merged_rows.columns(ids) else {
                return Vec::new();
            };
            band.cols = cols;
        }
        self.grid.members(IdRect(band)).collect()
    }

    /// The table with its rows as columns. Each line keeps its id. The size stays as it is.
    pub(super) fn transposed(&self, meter: &mut Meter) -> Result<Table, EditError> {
        let mut table = self.without_cells();
        table.layout.apply(&LineChange::Transpose)?;
        for (piece, slot) in self.scan_all().filter(|(_, slot)| slot.group().is_none()) {
            meter.add(piece.rows.len())?;
            let row = self.layout.cols.id(piece.cols.first);
            for col in self
                .layout
                .rows
                .stretches(piece.rows)
                .flat_map(|stretch| stretch.ids.iter())
            {
                table.grid.set(Key { row, col }, slot);
            }
        }
        for (_, group) in self.groups.iter() {
            meter.add(group.size)?;
            let copy = table.groups.create();
            for &IdRect(ids) in group.blocks() {
                table.enlist(copy, IdRect(ids.transposed()));
            }
            table.groups.get_mut(copy).content = group.content;
        }
        Ok(table)
    }

    /// The same lines, with nothing in them.
    pub(super) fn without_cells(&self) -> Table {
        Table {
            grid: Grid::default(),
            groups: Groups::default(),
            merged_rows: None,
            names: Default::default(),
            ..self.clone()
        }
    }

    fn cells_in_use(&self) -> u64 {
        self.scan_all().map(|(piece, _)| piece.area()).sum()
    }
}
