//! Making steps of edits that have been tried beforehand.

use super::steps::Mover;
use super::{History, HistoryError};
use crate::base::clock::Time;
use crate::edits::Tried;

impl History {
    /// Makes a step of an edit, without making it again. It must have been tried on the current table.
    pub(crate) fn adopt(&mut self, tried: &Tried, time: Time) -> Result<(), HistoryError> {
        self.hold_table()?;
        let (step, built) = &mut self.working;
        built.table = tried.table.clone();
        built.debt += tried.work;
        let mover = Mover::of(tried.edit.movement(), Some(tried.line_changes.clone()));
        *step = self.steps.add_edit(tried.edit.clone(), mover);
        self.snapshots.offer(*step, built);
        self.timeline.note(time, self.head(), self.tree().last());
        Ok(())
    }
}
