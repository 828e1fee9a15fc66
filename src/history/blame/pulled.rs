//! Following a value through a step that a pull made on its own.
//!
//! Such a step only puts back a value that one of the two copies had, say in a row that we deleted
//! and they changed. So the blame goes on in that copy, from where it stood before the pull.

use super::{Cause, Reason};
use crate::history::origins::Link;
use crate::history::{History, HistoryError, StepId};
use crate::table::{Cell, Value};

impl History {
    /// The steps that made the cell what it is at step `at`, newest first.
    pub(crate) fn blame(&mut self, cell: Cell, at: StepId) -> Result<Vec<Cause>, HistoryError> {
        let mut causes = self.blame_on_line(cell, at)?;
        let mut index = 0;
        while let Some(cause) = causes.get(index) {
            index += 1;
            let (step, branch) = (cause.step, cause.branch);
            if let Reason::Wrote(cell, value) = cause.reason
                && self.settles(step)
                && let Some((cell, head)) = self.before_the_pull(step, cell, value)?
            {
                for mut earlier in self.blame_on_line(cell, head)? {
                    earlier.branch = earlier.branch.or(branch);
                    let is_listed = |listed: &Cause| {
                        (listed.step, listed.reason) == (earlier.step, earlier.reason)
                    };
                    if !causes.iter().any(is_listed) {
                        causes.push(earlier);
                    }
                }
            }
        }
        causes.sort_by_key(|cause| std::cmp::Reverse(self.place_in_blame(cause)));
        Ok(causes)
    }

    /// The head, ours or theirs, that had `value` in what is `cell` at `step`, and its address there.
    fn before_the_pull(
        &mut self,
        step: StepId,
        cell: Cell,
        value: Value,
    ) -> Result<Option<(Cell, StepId)>, HistoryError> {
        let table = self.table_at(step)?;
        let key = table.key(cell)?;
        for head in self.heads_of_pull(step) {
            let there = self.table_at(head)?;
            let key = there
                .counterpart(key, &table)
                .filter(|&key| there.value(key) == value);
            if let Some(cell) = key
                .and_then(|key| there.cell(key))
                .filter(|&cell| there.check(cell).is_ok())
            {
                return Ok(Some((cell, head)));
            }
        }
        Ok(None)
    }

    /// Where we stood before the pull that made `step`, and then where they did.
    fn heads_of_pull(&self, step: StepId) -> Vec<StepId> {
        // A pull notes at its last step whose line it has taken in.
        let taken_in = &self.origins.taken_in;
        let is_in_same_pull = |earlier: &StepId| {
            let link = self.origin(*earlier).map(|origin| origin.link);
            link.is_some_and(|link| link != Link::Typed)
                && !taken_in.contains_key(earlier)
                && self.time_of(*earlier) == self.time_of(step)
        };
        let mut ancestors =
            std::iter::successors(self.tree().parent(step), |&step| self.tree().parent(step));
        let ours = ancestors.find(|earlier| !is_in_same_pull(earlier));
        let last = taken_in
            .range(step..)
            .find(|(last, _)| self.tree().leads_to(step, **last));
        let theirs = last
            .into_iter()
            .flat_map(|(_, heads)| heads.iter().copied());
        // Only a head from before the pull can have given the value.
        ours.into_iter()
            .chain(theirs)
            .filter(|&head| head < step)
            .collect()
    }
}
