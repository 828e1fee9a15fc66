//! Which steps made a cell what it is.
//!
//! The search runs backwards along a [`Trail`]: when a value turns out to have come from another
//! cell, the trail goes on from that step with that cell. But edits only replay forwards. So the line
//! is cut into a few parts, and the table at the start of each is held. From the last part to the
//! first, a part in which anything befalls the trail is cut up again, down to single edits.
//!
//! Each level of parts replays an edit at most twice, so the whole search is O(n log n) however
//! often the value moved, and it holds only a few tables for each level.

mod watch;

use super::History;
use super::error::HistoryError;
use super::tree::StepId;
use crate::edits::Edit;
use crate::table::{Cell, Key, Table, TextId, Value};
use watch::Trail;

const PARTS: usize = 16;
/// Each revert that is looked at may cost two replays.
const MOST_REVERTS: usize = 8;

pub(crate) struct Cause {
    pub(crate) step: StepId,
    pub(crate) reason: Reason,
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
    /// It stands for `earlier` moves before it as well.
    Moved {
        from: Cell,
        to: Cell,
        earlier: u32,
    },
    Inserted,
    Reverted {
        old: Value,
        new: Value,
    },
}

impl History {
    /// Of the cell at step `at`, newest first.
    pub(crate) fn blame(&mut self, cell: Cell, at: StepId) -> Result<Vec<Cause>, HistoryError> {
        let table = self.table_at(at)?;
        let key = table.key(cell)?;
        let (mut trail, mut causes) = (Trail::new(&table, key), Vec::new());
        let mut edits = self.edits_in_effect(at, None)?;
        edits.retain(|(_, edit)| !edit.is_guard());
        self.search(self.empty.table.clone(), &edits, &mut trail, &mut causes)?;

        let oldest = causes.last().map_or(StepId::START, |cause| cause.step);
        causes.extend(self.reverts_that_changed(&table, key, oldest, at)?);
        causes.sort_by_key(|cause| std::cmp::Reverse(cause.step));
        causes.dedup_by(|older, newer| match (older.reason, &mut newer.reason) {
            (Reason::Moved { from: start, .. }, Reason::Moved { from, earlier, .. }) => {
                (*from, *earlier) = (start, *earlier + 1);
                true
            }
            _ => false,
        });
        // Moves alone made nothing.
        if causes
            .iter()
            .all(|cause| matches!(cause.reason, Reason::Moved { .. }))
        {
            causes.clear();
        }
        Ok(causes)
    }

    /// Takes `trail` back from the end of `edits` to their start, where the table is `table`.
    fn search(
        &self,
        mut table: Table,
        edits: &[(StepId, Edit)],
        trail: &mut Trail,
        causes: &mut Vec<Cause>,
    ) -> Result<(), HistoryError> {
        self.progress.check()?;
        if let [(step, edit)] = edits {
            let reason = trail.go_back(&mut table, edit, &self.progress)?;
            causes.extend(reason.map(|reason| Cause {
                step: *step,
                reason,
            }));
            return Ok(());
        }
        let mut parts = Vec::new();
        let mut previous: &[(StepId, Edit)] = &[];
        for part in edits.chunks(edits.len().div_ceil(PARTS).max(1)) {
            for (_, edit) in std::mem::replace(&mut previous, part) {
                edit.apply(&mut table, &self.progress)?;
            }
            parts.push((table.clone(), part));
        }
        while let Some((start, part)) = parts.pop().filter(|_| !trail.has_ended()) {
            if part.len() == 1 || self.befalls(start.clone(), part, *trail)? {
                self.search(start, part, trail, causes)?;
            }
        }
        Ok(())
    }

    /// Whether any of `edits` would be a cause, or change the trail.
    fn befalls(
        &self,
        mut table: Table,
        edits: &[(StepId, Edit)],
        trail: Trail,
    ) -> Result<bool, HistoryError> {
        for (_, edit) in edits {
            let mut earlier = trail;
            if earlier.go_back(&mut table, edit, &self.progress)?.is_some() || earlier != trail {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The reverts after `since` that gave the cell `key` of `table`, which is that of `at`, another value.
    fn reverts_that_changed(
        &mut self,
        table: &Table,
        key: Key,
        since: StepId,
        at: StepId,
    ) -> Result<Vec<Cause>, HistoryError> {
        let mut reverts: Vec<StepId> = self
            .reverted(at)
            .into_values()
            .filter(|&step| step > since)
            .collect();
        reverts.sort();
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
            causes.extend((old != new).then_some(Cause {
                step,
                reason: Reason::Reverted { old, new },
            }));
        }
        Ok(causes)
    }
}
