//! Making several edits as one: a step for each, or none at all.

use super::steps::Mover;
use super::{History, HistoryError};
use crate::base::clock::Time;
use crate::edits::Tried;

impl History {
    /// Makes a step of each edit, without making it again. The first must have been tried on the
    /// current table, and each of the others on what the one before it gave.
    pub(crate) fn adopt<'a>(
        &mut self,
        edits: impl Iterator<Item = &'a Tried>,
        time: Time,
    ) -> Result<(), HistoryError> {
        self.hold_table()?;
        for tried in edits {
            let (step, built) = &mut self.working;
            built.table = tried.table.clone();
            built.debt += tried.work;
            let mover = Mover::of(tried.edit.movement(), tried.line_changes.clone());
            *step = self.steps.add_edit(tried.edit.clone(), mover);
            self.snapshots.offer(*step, built);
            self.timeline.note(time, self.head(), self.tree().last());
        }
        Ok(())
    }
}
