//! The table that both sides of a pull are to get.
//!
//! Mostly the two tables are merged cell by cell. That cannot be done where they come from different
//! imports, or where one side has reshaped what the other changed. Then one side's table is taken
//! whole, unless `shapes` can carry the changes through the reshaping.

use super::changes::{SideChanges, Stage, claims};
use super::conflict::{Conflict, Conflicts};
use super::merge::Merge;
use super::sides::{PullSide, Status};
use super::{OURS, PullRequest, THEIRS, Winner};
use crate::history::{History, HistoryError};
use crate::table::{Diff, Layout, Table};

pub(super) enum Goal {
    Merged(Box<Table>),
    /// The table of this side, as it is.
    TableOf(usize),
}

impl History {
    /// `first` is the side that breaks ties. Without a winner, conflicts go our way here.
    pub(super) fn goal(
        &mut self,
        sides: &[PullSide; 2],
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
        let stages = stages.map(|stages| self.stages_on(&stages, layout));
        let progress = &self.progress.clone();
        let tables = [
            heads[OURS].oriented_as(layout, progress)?,
            heads[THEIRS].oriented_as(layout, progress)?,
        ];
        let changes = [
            SideChanges::of(&stages[OURS], layout, progress)?,
            SideChanges::of(&stages[THEIRS], layout, progress)?,
        ];
        let clashes = [
            self.clash(OURS, sides, &tables, &changes)?,
            self.clash(THEIRS, sides, &tables, &changes)?,
        ];
        if let Some(clash) = clashes[OURS].or(clashes[THEIRS]) {
            if let Some(side) = self.side_that_has_decided(sides) {
                return Ok((Goal::TableOf(side), Conflicts::default()));
            }
            // Both sides may have a clash. They are tried in the same order whichever side pulls.
            for clash in [clashes[first], clashes[1 - first]].into_iter().flatten() {
                if let Some(table) = self.carried_through(clash, sides, &stages)? {
                    return Ok((Goal::Merged(table.into()), Conflicts::default()));
                }
            }
            let conflict = Conflict::Reshaped {
                command: self.command_of(self.root_edit(clash.step)),
                our_step: Some(clash.step).filter(|_| clash.side == OURS),
            };
            return Ok((Goal::TableOf(winner), Conflicts::one(conflict)));
        }
        let mut merge = Merge {
            tables,
            sizes: heads.each_ref().map(Table::size),
            changes,
            has_new_steps: sides.each_ref().map(PullSide::has_new_steps),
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
}

/// Which sides claim some property of the layout. `differ` tells whether a stage changed it.
fn claims_on_layout(stages: &[Vec<Stage>; 2], differ: fn(&Layout, &Layout) -> bool) -> [bool; 2] {
    claims(stages.each_ref().map(|stages| {
        let changes_it = |stage: &&Stage| differ(stage.before.layout(), stage.after.layout());
        stages.iter().rfind(changes_it).map(|stage| stage.status)
    }))
}
