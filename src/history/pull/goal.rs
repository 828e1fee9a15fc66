//! The table that both sides of a pull are to get.
//!
//! Mostly the two tables are merged cell by cell. That cannot be done where they come from different
//! imports, or where both sides rebuilt the same lines. Then one side's table is taken whole.

use super::changes::{Changes, Stage, claims};
use super::conflict::{Conflict, Conflicts};
use super::merge::Merge;
use super::sides::{Side, Status};
use super::{OURS, PullRequest, THEIRS, Winner};
use crate::history::carry::ids_of;
use crate::history::{History, HistoryError, StepId};
use crate::table::{Diff, Dimension, Layout, LineChange, Span, Table};

pub(super) enum Goal {
    Merged(Box<Table>),
    /// The table of this side, as it is.
    TableOf(usize),
}

/// A step that replaced lines by new ones, as `SPLIT` and `UNPIVOT` do.
struct Rebuild {
    step: StepId,
    /// The ids of the rows that it replaced, and of the columns.
    replaced: [Vec<Span>; 2],
}

impl History {
    /// `first` is the side that breaks ties. Without a winner, conflicts go our way here.
    pub(super) fn goal(
        &mut self,
        sides: &[Side; 2],
        request: &PullRequest,
        first: usize,
    ) -> Result<(Goal, Conflicts), HistoryError> {
        let winner = match request.winner {
            Some(Winner::Theirs) => THEIRS,
            Some(Winner::Ours) | None => OURS,
        };
        let heads = [
            self.table_at(sides[OURS].head)?,
            self.table_at(sides[THEIRS].head)?,
        ];
        let stages = [self.stages(&sides[OURS])?, self.stages(&sides[THEIRS])?];
        if !heads[OURS].layout().is_related_to(heads[THEIRS].layout()) {
            return self.goal_across_imports(&stages, winner);
        }
        // If only one side has a new `TRANSPOSE`, the goal is turned as that side's table is.
        let layout = match claims_on_layout(&stages, Layout::is_transpose_of) {
            [true, false] => heads[OURS].layout(),
            [false, true] => heads[THEIRS].layout(),
            _ => heads[first].layout(),
        };
        if let Some(steps) = self.clashing_rebuilds(sides, layout)? {
            let conflict = Conflicts::one(Conflict::Rebuilt(steps));
            return Ok((Goal::TableOf(winner), conflict));
        }
        let stages = stages.map(|stages| self.stages_on(&stages, layout));
        let progress = &self.progress;
        let mut merge = Merge {
            tables: [
                heads[OURS].oriented_as(layout, progress)?,
                heads[THEIRS].oriented_as(layout, progress)?,
            ],
            sizes: heads.each_ref().map(Table::size),
            changes: [
                Changes::of(&stages[OURS], layout, progress)?,
                Changes::of(&stages[THEIRS], layout, progress)?,
            ],
            has_new_steps: sides.each_ref().map(Side::has_new_steps),
            winner,
            first,
            disputed: Vec::new(),
            progress,
        };
        let table = merge.table()?;
        let conflicts = Conflicts::new(merge.disputed, &heads, layout, request.most);
        Ok((Goal::Merged(table.into()), conflicts))
    }

    /// The two tables have no line in common. The side that imported has its way if the other side
    /// changed nothing meanwhile. Otherwise it is a conflict.
    fn goal_across_imports(
        &self,
        stages: &[Vec<Stage>; 2],
        winner: usize,
    ) -> Result<(Goal, Conflicts), HistoryError> {
        let (side, conflicts) = match claims_on_layout(stages, |a, b| !a.is_related_to(b)) {
            [true, false] if !self.has_new_changes(&stages[THEIRS])? => {
                (OURS, Conflicts::default())
            }
            [false, true] if !self.has_new_changes(&stages[OURS])? => {
                (THEIRS, Conflicts::default())
            }
            _ => (winner, Conflicts::one(Conflict::Import)),
        };
        Ok((Goal::TableOf(side), conflicts))
    }

    fn has_new_changes(&self, stages: &[Stage]) -> Result<bool, HistoryError> {
        for stage in stages.iter().filter(|stage| stage.status == Status::New) {
            if !Diff::new(&stage.before, &stage.after, 0, &self.progress)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A new step of ours and one of theirs that replaced the same line, as two `SPLIT`s of one column
    /// do. Cell by cell they would not conflict, and the merged table would have everything twice.
    fn clashing_rebuilds(
        &mut self,
        sides: &[Side; 2],
        layout: &Layout,
    ) -> Result<Option<[StepId; 2]>, HistoryError> {
        let our_rebuilds = self.rebuilds(&sides[OURS], layout)?;
        let their_rebuilds = self.rebuilds(&sides[THEIRS], layout)?;
        let overlap = |a: &Vec<Span>, b: &Vec<Span>| a.iter().any(|&ids| ids.without(b) != [ids]);
        for ours in &our_rebuilds {
            for theirs in &their_rebuilds {
                let mut pairs = ours.replaced.iter().zip(&theirs.replaced);
                if pairs.any(|(a, b)| overlap(a, b)) {
                    return Ok(Some([ours.step, theirs.step]));
                }
            }
        }
        Ok(None)
    }

    /// The new edits of a side that both insert and delete lines of `layout`.
    fn rebuilds(&mut self, side: &Side, layout: &Layout) -> Result<Vec<Rebuild>, HistoryError> {
        let mut rebuilds = Vec::new();
        for step in self.new_edits(side) {
            let changes = self.line_changes(step);
            let inserts = changes
                .iter()
                .any(|it| matches!(it, LineChange::Insert { .. }));
            let deletes = changes
                .iter()
                .any(|it| matches!(it, LineChange::Delete(..)));
            if !(inserts && deletes) {
                continue;
            }
            let before = self.table_at(self.tree().parent(step).unwrap_or(step))?;
            let before = before.oriented_as(layout, &self.progress)?;
            let after = self.table_at(step)?.oriented_as(layout, &self.progress)?;
            if before.layout().is_related_to(layout) {
                let deleted = Diff::new(&before, &after, 0, &self.progress)?.deleted;
                let ids = |dimension| Span::union(ids_of(before.layout(), dimension, &deleted));
                let replaced = Dimension::BOTH.map(ids);
                rebuilds.push(Rebuild { step, replaced });
            }
        }
        Ok(rebuilds)
    }
}

/// Which sides claim some property of the layout. `differ` tells whether a stage changed it.
fn claims_on_layout(stages: &[Vec<Stage>; 2], differ: fn(&Layout, &Layout) -> bool) -> [bool; 2] {
    claims(stages.each_ref().map(|stages| {
        let changes_it = |stage: &&Stage| differ(stage.before.layout(), stage.after.layout());
        stages.iter().rfind(changes_it).map(|stage| stage.status)
    }))
}
