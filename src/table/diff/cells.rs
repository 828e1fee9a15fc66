//! Which cells differ between two tables.
//!
//! Shared nodes are skipped. Only when a value was replaced everywhere are the slots looked through,
//! since no slot then shows the change.

use std::collections::BinaryHeap;

use smallvec::{SmallVec, smallvec};

use super::groups::GroupComparison;
use super::{CellChange, ChangedRange, Diff, hash};
use crate::base::progress::Interrupted;
use crate::table::Table;
use crate::table::address::{Cell, Rect, Span};
use crate::table::axis::{Axis, AxisComparison, Stretch};
use crate::table::grid::{GroupId, Slot, SlotColumn};
use crate::table::layout::IdRect;
use crate::table::meter::Meter;
use crate::table::texts::Value;

pub(super) struct CellComparison<'a> {
    old: &'a Table,
    new: &'a Table,
    old_rows: Locator<'a>,
    new_rows: Locator<'a>,
    most: usize,
    first: BinaryHeap<CellChange>,
    diff: &'a mut Diff,
    visit: &'a mut dyn FnMut(ChangedRange),
}

/// A column by its id and its position.
#[derive(Clone, Copy)]
struct Col {
    id: u32,
    position: u32,
}

impl<'a> CellComparison<'a> {
    pub(super) fn new(
        old: &'a Table,
        new: &'a Table,
        most: usize,
        diff: &'a mut Diff,
        visit: &'a mut dyn FnMut(ChangedRange),
    ) -> Self {
        let rows = |table: &'a Table| Locator {
            axis: &table.layout.rows,
            last: None,
        };
        CellComparison {
            old,
            new,
            old_rows: rows(old),
            new_rows: rows(new),
            most,
            first: BinaryHeap::new(),
            diff,
            visit,
        }
    }

    /// `lines` are the rows and the columns.
    pub(super) fn run(
        mut self,
        lines: &[AxisComparison; 2],
        groups: &GroupComparison,
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        self.changed_slots(meter)?;
        self.unchanged_slots(&groups.rewritten, meter)?;
        let [rows, cols] = lines;
        for (deleted, table, rows, cols, standing) in [
            (
                true,
                self.old,
                &rows.deleted,
                &cols.deleted,
                &groups.survived,
            ),
            (
                false,
                self.new,
                &rows.inserted,
                &cols.inserted,
                &groups.grown,
            ),
        ] {
            visit_lines(table, rows, cols, meter, |col, rows, slot| {
                let value = table
                    .value_in(slot)
                    .filter(|_| slot.group().is_none_or(|id| !standing.contains(&id)));
                let (old, new) = if deleted {
                    (value, None)
                } else {
                    (None, value)
                };
                self.note(col, rows, deleted, old, new);
            })?;
        }
        self.diff.cells = self.first.into_sorted_vec();
        Ok(())
    }

    fn changed_slots(&mut self, meter: &mut Meter) -> Result<(), Interrupted> {
        let (old, new) = (self.old, self.new);
        for (id, was, is) in old.grid.differing_columns(&new.grid) {
            let Some(col) = self.common_column(id) else {
                continue;
            };
            meter.add(1u32)?;
            was.compare(&is, &mut |rows, &was, &is| {
                if was != is {
                    self.note_if_common(col, rows, old.value_in(was), new.value_in(is));
                }
            });
        }
        Ok(())
    }

    /// The cells whose slots are the same in both tables, but mean something else.
    fn unchanged_slots(
        &mut self,
        rewritten: &[GroupId],
        meter: &mut Meter,
    ) -> Result<(), Interrupted> {
        let (old, new) = (self.old, self.new);
        let mut suspects = rewritten.to_vec();
        if !old.aliases.agrees_with(&new.aliases) {
            suspects = new.groups.iter().map(|(id, _)| id).collect();
            for (col, column) in new.grid.columns(Span::EVERYTHING) {
                meter.add(1u32)?;
                for (rows, &slot) in column.runs(Span::EVERYTHING) {
                    if slot.group().is_none() && old.value_in(slot) != new.value_in(slot) {
                        self.note_where_unchanged(IdRect(Rect::column(col, rows)), slot);
                    }
                }
            }
        }
        for id in suspects {
            let member = Slot::Member(id);
            if old.value_in(member) != new.value_in(member) {
                for &block in new.groups.get(id).blocks() {
                    meter.add(1u32)?;
                    self.note_where_unchanged(block, member);
                }
            }
        }
        Ok(())
    }

    /// Notes the cells of `block`, which have `slot` in the new table, that had it in the old one too.
    fn note_where_unchanged(&mut self, IdRect(ids): IdRect, slot: Slot) {
        let (old, new) = (self.old, self.new);
        for (id, column) in old.grid.columns(ids.cols) {
            let Some(col) = self.common_column(id) else {
                continue;
            };
            for (rows, _) in column.runs(ids.rows).filter(|&(_, &was)| was == slot) {
                self.note_if_common(col, rows, old.value_in(slot), new.value_in(slot));
            }
        }
    }

    fn common_column(&self, id: u32) -> Option<Col> {
        self.old.layout.cols.position(id)?;
        Some(Col {
            id,
            position: self.new.layout.cols.position(id)?,
        })
    }

    /// Notes those of the rows with these ids that both tables have.
    fn note_if_common(&mut self, col: Col, ids: Span, old: Value, new: Value) {
        if old == new {
            return;
        }
        for was in self.old_rows.find(ids) {
            for rows in self.new_rows.find(was.ids) {
                self.note(col, rows, false, old, new);
            }
        }
    }

    fn note(&mut self, col: Col, rows: Stretch, deleted: bool, old: Value, new: Value) {
        if old == new {
            return;
        }
        let cells = Rect::column(col.position, rows.positions);
        (self.visit)(ChangedRange {
            deleted,
            cells,
            old,
            new,
        });
        let (diff, ids) = (&mut *self.diff, rows.ids);
        diff.changed += u64::from(ids.len());
        // The sum of the row ids is the same however the rows are cut into runs.
        let row_sum = (u128::from(ids.first) + u128::from(ids.last)) * u128::from(ids.len()) / 2;
        diff.digest = diff
            .digest
            .wrapping_add(hash((col.id, new)).wrapping_mul(row_sum as u64));
        if diff.old_values.len() < Diff::OLD_VALUES {
            diff.old_values
                .extend(old.filter(|text| !diff.old_values.contains(text)));
        }
        for row in rows.positions.iter() {
            let change = CellChange {
                deleted,
                cell: Cell {
                    row,
                    col: col.position,
                },
                old,
                new,
            };
            if self.first.len() < self.most {
                self.first.push(change);
            } else if let Some(mut last) = self.first.peek_mut().filter(|last| change < **last) {
                *last = change;
            } else {
                break;
            }
        }
    }
}

/// Visits the slots in use that lie in one of `rows` or one of `cols`, each once.
fn visit_lines(
    table: &Table,
    rows: &[Stretch],
    cols: &[Stretch],
    meter: &mut Meter,
    mut visit: impl FnMut(Col, Stretch, Slot),
) -> Result<(), Interrupted> {
    if rows.is_empty() && cols.is_empty() {
        return Ok(());
    }
    let mut visit_column =
        |col: Col, column: &SlotColumn, rows: &mut dyn Iterator<Item = Stretch>| {
            for stretch in rows {
                for (ids, &slot) in column
                    .runs(stretch.ids)
                    .filter(|&(_, &slot)| slot != Slot::Empty)
                {
                    visit(
                        col,
                        Stretch {
                            positions: stretch.positions_of(ids),
                            ids,
                        },
                        slot,
                    );
                }
            }
        };
    for (position, column) in table.columns(Span::between(1, table.size.cols)) {
        meter.add(1u32)?;
        let col = Col {
            id: table.layout.cols.id(position),
            position,
        };
        let next = cols.get(cols.partition_point(|cols| cols.positions.last < position));
        if next.is_some_and(|cols| cols.positions.contains(position)) {
            visit_column(
                col,
                column,
                &mut table
                    .layout
                    .rows
                    .stretches(Span::between(1, table.size.rows)),
            );
        } else if let Some(stored) = column.bounds() {
            visit_column(
                col,
                column,
                &mut rows.iter().filter_map(|rows| rows.with_ids(stored)),
            );
        }
    }
    Ok(())
}

/// Finds rows by id, and remembers the last stretch, since the next row is usually in it too.
struct Locator<'a> {
    axis: &'a Axis,
    last: Option<Stretch>,
}

impl Locator<'_> {
    fn find(&mut self, ids: Span) -> SmallVec<[Stretch; 2]> {
        if let Some(found) = self
            .last
            .and_then(|last| last.with_ids(ids))
            .filter(|found| found.ids == ids)
        {
            return smallvec![found];
        }
        let found = self.axis.find(ids);
        self.last = found
            .last()
            .and_then(|stretch| self.axis.stretch_at(stretch.positions.first));
        found
    }
}
