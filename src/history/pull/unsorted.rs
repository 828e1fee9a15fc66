//! The warning that a pull has left the rows out of order.
//!
//! One side's `SORT` orders the rows as they were on that side. A row that the other side added or
//! changed is not sorted in, so the table may look sorted when it is not.

use super::sides::PullSide;
use crate::edits::Edit;
use crate::history::{History, HistoryError, StepId};
use crate::table::{Dimension, Follower, LineChange};

impl History {
    /// The warning, if a side's table was in the order of a sort that it made, and the head's is not.
    pub(super) fn warning_of_lost_order(
        &mut self,
        sides: &[PullSide; 2],
    ) -> Result<Option<String>, HistoryError> {
        let reorders_rows =
            |change: &LineChange| matches!(change, LineChange::Reorder(Dimension::Row, _));
        for side in sides {
            let mut edits = self.new_edits(side).into_iter();
            let Some(step) = edits.rfind(|&step| self.line_changes(step).iter().any(reorders_rows))
            else {
                continue;
            };
            if let Some((_, false)) = self.run_again(step, side.head)?
                && let Some((sort, true)) = self.run_again(step, self.head())?
            {
                let sort = sort.spell(&self.pool().texts());
                return Ok(Some(format!(
                    "the rows are not all in order, since one copy was sorted without the other's \
                     changes; `{sort}` sorts them again"
                )));
            }
        }
        Ok(None)
    }

    /// The edit of `step` as it would be typed at `end`, and whether it would move rows there.
    fn run_again(
        &mut self,
        step: StepId,
        end: StepId,
    ) -> Result<Option<(Edit, bool)>, HistoryError> {
        let typed_in = self.layout_of(self.tree().before(step))?;
        let table = self.table_at(end)?;
        let follower = Follower::new(&typed_in, table.layout());
        let Some(Ok(edit)) = self.steps.edit(step).map(|edit| edit.follow(&follower)) else {
            return Ok(None);
        };
        let mut sorted = table.clone();
        let ran = edit.apply(&mut sorted, &self.progress);
        self.progress.check()?;
        Ok(ran.ok().map(|_| (edit, sorted.layout() != table.layout())))
    }
}
