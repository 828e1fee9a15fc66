//! Keeping a pull from mixing two shapes of one table.
//!
//! Say they have unpivoted the table, and we have corrected B2. Cell by cell, B2 is a deleted cell,
//! and keeping it would put a wide row among the long ones. So such a *clash* is found first.
//!
//! If we have only changed cells, their edits are made again on our table, which carries each change
//! to all the cells that come from it. If that cannot be done, the conflict is about the whole table.

use foldhash::HashMap;

use super::changes::{SideChanges, Stage, claims};
use super::sides::{PullSide, Status};
use super::{OURS, THEIRS};
use crate::edits::{Explode, Pivot, Unpivot};
use crate::history::{History, HistoryError, StepId};
use crate::table::{Diff, Dimension, Key, Layout, Span, Table};

/// A reshaping that only one side has, of lines that the other has changed.
#[derive(Clone, Copy)]
pub(super) struct Clash {
    pub(super) step: StepId,
    /// The side whose table has that shape.
    pub(super) side: usize,
}

/// The lines that a reshaping is about. The arrays have the rows of the goal, and then its columns.
struct ReshapedLines {
    /// The ids of the lines that it made.
    made: [Vec<Span>; 2],
    /// Those, and the ones that it made them of. The spans ascend.
    lines: [Vec<Span>; 2],
    /// `UNPIVOT` and `PIVOT` rebuild every row but the header, so they also concern rows that the other
    /// side has added. For them, this has the index of the rows in the arrays, and the header's id.
    body: Option<(usize, u32)>,
}

impl History {
    /// The first reshaping of `side` that clashes. `heads` are the two tables, turned as the goal is.
    pub(super) fn clash(
        &mut self,
        side: usize,
        sides: &[PullSide; 2],
        heads: &[Table; 2],
        changes: &[SideChanges; 2],
    ) -> Result<Option<Clash>, HistoryError> {
        let (own, other) = (&sides[side], &sides[1 - side]);
        for &step in &own.line.steps {
            let there = other.line.edits.get(&self.root_edit(step));
            if !self.reshapes(step)
                || !self.is_in_effect_on(own, step)
                || there.is_some_and(|there| there.in_effect.is_some())
            {
                continue;
            }
            if let Some(reach) = self.reach(step, heads[side].layout())?
                && reach.is_disturbed(side, heads, changes)
            {
                return Ok(Some(Clash { step, side }));
            }
        }
        Ok(None)
    }

    /// `None` for a step on another import than that of `layout`, or one that keeps the shape.
    fn reach(
        &mut self,
        step: StepId,
        layout: &Layout,
    ) -> Result<Option<ReshapedLines>, HistoryError> {
        let before = self.layout_of(self.tree().before(step))?;
        let after = self.layout_of(step)?;
        let Some(edit) = self.edit_of(step).filter(|_| after.is_related_to(layout)) else {
            return Ok(None);
        };
        let mut made = Dimension::BOTH.map(|it| before.lacking(it, &after.ids(it)));
        let mut lines = Dimension::BOTH.map(|it| before.unshared_ids(&after, it));
        let old = self.replaced_by(step).and_then(|old| self.edit_of(old));
        let edits = || std::iter::once(edit).chain(old);
        let explodes = edits().any(|edit| edit.is::<Explode>());
        // An amend that only changes which rows there are leaves the shape as it is.
        if lines[1].is_empty() && !explodes {
            return Ok(None);
        }
        if explodes {
            // Each run of new rows is made of the row above it.
            for rows in Span::union(after.positions(Dimension::Row, &made[0])) {
                lines[0].extend(after.ids_at(Dimension::Row, Span::one(rows.first.max(2) - 1)));
            }
        }
        let is_turned = after.is_transpose_of(layout);
        if is_turned {
            made.reverse();
            lines.reverse();
        }
        let builds_rows = edits().any(|edit| edit.is::<Unpivot>() || edit.is::<Pivot>());
        let header = after.ids_at(Dimension::Row, Span::one(1));
        let header = header.first().filter(|_| builds_rows);
        Ok(Some(ReshapedLines {
            made,
            lines: lines.map(Span::union),
            body: header.map(|ids| (usize::from(is_turned), ids.first)),
        }))
    }

    /// The side that has pulled the other just as that stands now. Any clash has been decided there.
    pub(super) fn side_that_has_decided(&self, sides: &[PullSide; 2]) -> Option<usize> {
        [OURS, THEIRS].into_iter().find(|&side| {
            let (own, other) = (sides[side].head, sides[1 - side].head);
            let pulled = self
                .taken_in()
                .filter(|&(at, _)| self.tree().leads_to(at, own));
            let last = pulled
                .filter(|&(_, head)| self.tree().leads_to(other, head))
                .last();
            last.is_some_and(|(_, head)| head == other)
        })
    }

    /// The table that the reshaping side's edits make of the other side's. `None` unless the two
    /// started from one table, each edit then moves the same lines, and none undoes a change.
    pub(super) fn carried_through(
        &self,
        clash: Clash,
        sides: &[PullSide; 2],
        stages: &[Vec<Stage>; 2],
    ) -> Result<Option<Table>, HistoryError> {
        let ([reshaped], [changed]) = (&stages[clash.side][..], &stages[1 - clash.side][..]) else {
            return Ok(None);
        };
        let (mut plain, mut carried) = (reshaped.before.clone(), changed.after.clone());
        let is_laid_out_alike =
            |a: &Table, b: &Table| a.layout() == b.layout() && a.size() == b.size();
        if [reshaped.status, changed.status] != [Status::New; 2]
            || !is_laid_out_alike(&plain, &carried)
            || !is_laid_out_alike(&plain, &changed.before)
            || self.differences(&plain, &changed.before)? > 0
        {
            return Ok(None);
        }
        let steps = sides[clash.side].steps(Status::New);
        let Some(edits) = steps
            .map(|it| self.steps.edit(it))
            .collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let mut differences = self.differences(&plain, &carried)?;
        // There may be thousands of corrections in a row, so the tables are compared once for them all.
        for run in edits.chunk_by(|a, b| a.points_at_cells() && b.points_at_cells()) {
            for edit in run.iter().filter(|edit| !edit.is_guard()) {
                edit.apply(&mut plain, &self.progress)?;
                let is_refused = edit.apply(&mut carried, &self.progress).is_err();
                self.progress.check()?;
                if is_refused {
                    return Ok(None);
                }
            }
            let before = std::mem::replace(&mut differences, self.differences(&plain, &carried)?);
            if differences < before || !is_laid_out_alike(&plain, &carried) {
                return Ok(None);
            }
        }
        Ok(Some(carried))
    }

    fn differences(&self, a: &Table, b: &Table) -> Result<u64, HistoryError> {
        let diff = Diff::new(a, b, 0, &self.progress)?;
        Ok(diff.changed + (diff.merged.len() + diff.unmerged.len()) as u64)
    }
}

impl ReshapedLines {
    /// Whether the reshaping clashes with a change. It does if only `side` has the lines that it made,
    /// and the side that would lose its shape has changed one of the reshaped lines. The loser is mostly
    /// the other side. It is `side` itself if the other has undone the reshaping.
    fn is_disturbed(&self, side: usize, heads: &[Table; 2], changes: &[SideChanges; 2]) -> bool {
        let line_of = |side: usize| {
            (0..2).find_map(|index| {
                let (dimension, layout) = (Dimension::BOTH[index], heads[side].layout());
                let lines = layout.positions(dimension, &self.made[index]);
                let ids = layout.ids_at(dimension, *lines.first()?);
                Some((index, ids.first()?.first))
            })
        };
        let claimed = match (line_of(side), line_of(1 - side)) {
            (_, Some(_)) => return false,
            (Some((index, id)), None) => claims(
                changes
                    .each_ref()
                    .map(|it| it.lines[index].get(&id).copied()),
            ),
            (None, None) => [side == OURS, side == THEIRS],
        };
        let gives_way = |side: &usize| !claimed[*side] || claimed[1 - side];
        let mut yielding = [OURS, THEIRS].into_iter().filter(gives_way);
        yielding.any(|side| self.has_change_of(side, heads[side].layout(), changes))
    }

    fn has_change_of(&self, side: usize, head: &Layout, changes: &[SideChanges; 2]) -> bool {
        let (own, other) = (&changes[side], &changes[1 - side]);
        let has_cell = |key: Key| (0..2).any(|it| self.has(it, key.line(Dimension::BOTH[it])));
        // A new line matters only by its values, which count as changed cells.
        let deletes_line = |index: usize| {
            claimed_in(&own.lines[index], &other.lines[index]).any(|id| {
                self.has(index, id) && head.position(Dimension::BOTH[index], id).is_none()
            })
        };
        let sorts = |index: usize| claims([own.order[index], other.order[index]])[0];
        claimed_in(&own.cells, &other.cells).any(has_cell)
            || (0..2).any(deletes_line)
            || self.body.is_some_and(|(index, _)| sorts(index))
    }

    fn has(&self, index: usize, id: u32) -> bool {
        let lines = &self.lines[index];
        let next = lines.get(lines.partition_point(|ids| ids.last < id));
        next.is_some_and(|ids| ids.contains(id))
            || self
                .body
                .is_some_and(|(rows, header)| rows == index && id != header)
    }
}

/// All that a side [`claims`], given what it has changed and what the other has.
fn claimed_in<'a, T: Copy>(
    own: &'a HashMap<T, Status>,
    other: &'a HashMap<T, Status>,
) -> impl Iterator<Item = T> {
    let own = own.iter().filter(|(_, status)| **status == Status::New);
    let undone = other.iter().filter(|(_, it)| **it == Status::Rejected);
    own.chain(undone).map(|(&thing, _)| thing)
}
