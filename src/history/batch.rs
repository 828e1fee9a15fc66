//! Making several edits as one: a step for each, or none at all.

use super::steps::Mover;
use super::{History, HistoryError};
use crate::base::clock::Time;
use crate::edits::Edit;

impl History {
    /// Makes the edits in order. If one is refused or interrupted, the history stays as it was.
    pub(crate) fn apply_all(&mut self, edits: &[Edit], time: Time) -> Result<(), HistoryError> {
        let mut table = self.hold_table()?;
        let mut results = Vec::new();
        for edit in edits {
            let (work, line_changes) = match edit {
                Edit::Small(small) => (table.apply_small(small)?, Vec::new()),
                Edit::Planned(planned) => {
                    let performed = planned.perform(&mut table, &self.progress, false)?;
                    (performed.work, performed.line_changes)
                }
            };
            results.push((table.clone(), work, line_changes));
        }
        for (edit, (table, work, line_changes)) in edits.iter().zip(results) {
            let (step, built) = &mut self.working;
            built.table = table;
            built.debt += work;
            let mover = Mover::of(edit.movement(), line_changes);
            *step = self.steps.add_edit(edit.clone(), mover);
            self.snapshots.offer(*step, built);
            self.timeline.note(time, self.head(), self.tree().last());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::progress::Progress;
    use crate::edits::read_spelled;
    use crate::history::StepId;
    use crate::table::Table;

    #[test]
    fn if_a_later_edit_is_refused_the_earlier_ones_are_not_made() {
        let mut history = History::new(Table::default(), Time(0), Progress::default());
        let edits = [("PUT", "A1 x"), ("NUMBER", "A1")]
            .map(|(name, rest)| read_spelled(name, rest, history.pool()).unwrap());
        assert!(history.apply_all(&edits, Time(0)).is_err());
        assert_eq!(history.tree().last(), StepId::START);
        assert_eq!(history.table().unwrap().used().rows, 0);
        history.apply_all(&edits[..1], Time(0)).unwrap();
        assert_eq!(history.table().unwrap().used().rows, 1);
    }
}
