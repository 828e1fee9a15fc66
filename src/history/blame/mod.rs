//! Which steps made a cell what it is.
//!
//! The search runs backwards along [`Trails`]: when a value turns out to have come from another
//! cell, the trail goes on from that step with that cell. But edits only replay forwards. So the line
//! is cut into a few parts, and the table at the start of each is held. From the last part to the
//! first, a part in which anything happens to the trail is cut up again, down to single edits.
//!
//! Each level of parts replays an edit at most twice, so the whole search is O(n log n) however
//! often the value moved, and it holds only a few tables for each level.

mod pulled;
mod trail;
mod watch;

use std::cmp::Reverse;

use super::History;
use super::error::HistoryError;
use super::tree::StepId;
use crate::edits::Edit;
use crate::table::{Cell, InputCell, Key, Table, TextId, Value};
use trail::Trails;
pub(crate) use trail::explain_cells;

const PARTS: usize = 16;
/// Each revert that is looked at may cost two replays.
const MOST_REVERTS: usize = 8;

pub(crate) struct Cause {
    pub(crate) step: StepId,
    pub(crate) reason: Reason,
    /// The cells that a written value was worked out from, with the values that they had.
    pub(crate) inputs: Vec<(InputCell, Value)>,
    /// It is `None` until a value has been worked out from several cells.
    pub(crate) branch: Option<InputBranch>,
}

/// Which of several cells that a value was worked out from a cause is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InputBranch {
    /// It tells the branches apart, since cells of different steps may have one address.
    number: u32,
    pub(crate) cell: Cell,
}

impl Cause {
    fn new(step: StepId, reason: Reason) -> Cause {
        Cause {
            step,
            reason,
            inputs: Vec::new(),
            branch: None,
        }
    }
}

/// Cells are named as they were at that step.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Reason {
    Wrote(Cell, Value),
    Replaced {
        old: Value,
        new: Value,
    },
    /// `carried` is the value that came to the cell, and where from. `displaced` was thrown away.
    Merged {
        carried: Option<(Cell, TextId)>,
        displaced: Value,
    },
    Unmerged {
        old: Value,
        new: Value,
    },
    /// The cell `from` held `old`, and `new` was made of it, or is the same.
    Copied {
        from: Cell,
        old: TextId,
        new: TextId,
    },
    /// A run of moves is listed as one. `earlier` counts those before the last.
    Moved {
        from: Cell,
        to: Cell,
        earlier: u32,
    },
    Inserted,
    /// The result of its formula followed a correction.
    Recalculated {
        old: Value,
        new: Value,
    },
    Reverted {
        old: Value,
        new: Value,
    },
}

impl History {
    /// Of the cell at step `at`, newest first, and only among the steps that lead there.
    fn blame_on_line(&mut self, cell: Cell, at: StepId) -> Result<Vec<Cause>, HistoryError> {
        let table = self.table_at(at)?;
        let key = table.key(cell)?;
        let (mut trails, mut causes) = (Trails::new(&table, key), Vec::new());
        let mut edits = self.edits_in_effect(at, None)?;
        edits.retain(|(_, edit)| !edit.is_guard());
        self.search(self.empty.table.clone(), &edits, &mut trails, &mut causes)?;

        let oldest = causes
            .last()
            .map_or(StepId::START, |it| self.place_in_blame(it));
        let mut rewrites = self.rewrites_that_changed(&table, key, oldest, at)?;
        // An amend whose own edit is a cause needs no second line.
        rewrites.retain(|rewrite| causes.iter().all(|cause| cause.step != rewrite.step));
        causes.extend(rewrites);
        causes.sort_by_key(|cause| (cause.branch, Reverse(self.place_in_blame(cause))));
        causes.dedup_by(|older, newer| match (older.reason, &mut newer.reason) {
            (Reason::Moved { from: start, .. }, Reason::Moved { from, earlier, .. })
                if older.branch == newer.branch =>
            {
                (*from, *earlier) = (start, *earlier + 1);
                true
            }
            _ => false,
        });
        add_imports_of_titles(&mut causes, &edits);
        causes.sort_by_key(|cause| Reverse(self.place_in_blame(cause)));
        // A cell that was only ever moved is empty and has no story.
        if causes
            .iter()
            .all(|cause| matches!(cause.reason, Reason::Moved { .. }))
        {
            causes.clear();
        }
        Ok(causes)
    }

    /// The edit of an amend is listed where it is made, and not where it was typed.
    fn place_in_blame(&self, cause: &Cause) -> StepId {
        match cause.reason {
            Reason::Reverted { .. } => cause.step,
            _ => self.place_of(cause.step),
        }
    }

    /// Takes `trails` back from the end of `edits` to their start, where the table is `table`.
    fn search(
        &self,
        mut table: Table,
        edits: &[(StepId, Edit)],
        trails: &mut Trails,
        causes: &mut Vec<Cause>,
    ) -> Result<(), HistoryError> {
        self.progress.check()?;
        if let [edit] = edits {
            return Ok(trails.go_back(&mut table, edit, &self.progress, causes)?);
        }
        let mut parts = Vec::new();
        let mut previous: &[(StepId, Edit)] = &[];
        for part in edits.chunks(edits.len().div_ceil(PARTS).max(1)) {
            for (_, edit) in std::mem::replace(&mut previous, part) {
                edit.apply(&mut table, &self.progress)?;
            }
            parts.push((table.clone(), part));
        }
        while let Some((start, part)) = parts.pop().filter(|_| !trails.have_ended()) {
            if part.len() == 1 || self.touches_trails(start.clone(), part, trails)? {
                self.search(start, part, trails, causes)?;
            }
        }
        Ok(())
    }

    /// Whether any of `edits` would be a cause, or change the trail.
    fn touches_trails(
        &self,
        mut table: Table,
        edits: &[(StepId, Edit)],
        trails: &Trails,
    ) -> Result<bool, HistoryError> {
        let (mut earlier, mut causes) = (trails.clone(), Vec::new());
        for edit in edits {
            earlier.go_back(&mut table, edit, &self.progress, &mut causes)?;
            if !causes.is_empty() || earlier != *trails {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The reverts and amends after `since` that gave the cell `key` of `table`, which is that of `at`, another value.
    fn rewrites_that_changed(
        &mut self,
        table: &Table,
        key: Key,
        since: StepId,
        at: StepId,
    ) -> Result<Vec<Cause>, HistoryError> {
        let route = self.steps.whole_route(at);
        let amends = route.placed.iter().map(|placed| placed.amend);
        let mut reverts: Vec<StepId> = route.cancelled.values().copied().chain(amends).collect();
        reverts.retain(|&step| step > since);
        reverts.sort();
        reverts.dedup();
        let mut causes = Vec::new();
        for &step in reverts.iter().rev().take(MOST_REVERTS) {
            let Some(parent) = self.tree().parent(step) else {
                continue;
            };
            let (before, after) = (self.table_at(parent)?, self.table_at(step)?);
            let Some(key) = after.counterpart(key, table) else {
                continue;
            };
            let (old, new) = (
                before
                    .counterpart(key, &after)
                    .and_then(|key| before.value(key)),
                after.value(key),
            );
            causes.extend((old != new).then(|| Cause::new(step, Reason::Reverted { old, new })));
        }
        Ok(causes)
    }
}

/// Adds the import that wrote each cell that a `TITLE` read. No trail leads there, since the cell
/// is read as it was imported, whatever became of it.
fn add_imports_of_titles(causes: &mut Vec<Cause>, edits: &[(StepId, Edit)]) {
    let mut imports = Vec::new();
    for cause in causes.iter() {
        for &(input, value) in &cause.inputs {
            let InputCell::Imported(cell) = input else {
                continue;
            };
            let is_earlier_import =
                |(step, edit): &&(StepId, Edit)| *step < cause.step && edit.as_import().is_some();
            let import = edits.iter().rfind(is_earlier_import);
            imports.extend(import.map(|&(step, _)| (step, Reason::Wrote(cell, value))));
        }
    }
    for (step, reason) in imports {
        if !causes
            .iter()
            .any(|it| (it.step, it.reason) == (step, reason))
        {
            causes.push(Cause::new(step, reason));
        }
    }
}
