//! The edits in effect, in the form that a recipe needs to make them on another table.

use super::History;
use super::error::HistoryError;
use super::tree::StepId;
use crate::edits::{Edit, Insert, Resize};

impl History {
    /// As [`History::edits_in_effect`], but without what ties a pull's own steps to this very table.
    ///
    /// A pull brings a deleted row back as the same row, and here that is a plain `INSERT`. A pull
    /// also gives both copies one size, and that `RESIZE` would refuse a longer file. So it is kept
    /// only where a later edit needs the room.
    pub(crate) fn repeatable_edits(
        &mut self,
        end: StepId,
    ) -> Result<Vec<(StepId, Edit)>, HistoryError> {
        // Where no step was reverted or amended, each edit is as it was typed, and no table is needed.
        let route = self.steps.whole_route(end);
        let typed = |step| Some((step, self.steps.edit(step)?.clone()));
        let mut edits = match route.cancelled.is_empty() && route.placed.is_empty() {
            true => route.line().filter_map(typed).collect(),
            false => self.edits_in_effect(end, None)?,
        };
        for (step, edit) in &mut edits {
            if let Some(insert) = edit
                .as_operation::<Insert>()
                .filter(|_| self.settles(*step))
            {
                *edit = Edit::new(insert.clone());
            }
        }
        let is_resize_by_pull =
            |(step, edit): &(StepId, Edit)| edit.is::<Resize>() && self.settles(*step);
        if !edits.iter().any(is_resize_by_pull) {
            return Ok(edits);
        }

        // `table` has the size that the session had, and `lean` the one that the recipe gives.
        let (mut table, mut lean) = (self.empty.table.clone(), self.empty.table.clone());
        let (mut kept, mut last_left_out) = (Vec::new(), StepId::START);
        for entry in edits {
            self.progress.check()?;
            let (step, edit) = &entry;
            let size = table.size();
            edit.apply(&mut table, &self.progress)?;
            if is_resize_by_pull(&entry) {
                last_left_out = *step;
                continue;
            }
            if edit.apply(&mut lean, &self.progress).is_err() {
                kept.push((last_left_out, Edit::new(Resize { size })));
                lean = table.clone();
            }
            kept.push(entry);
        }
        Ok(kept)
    }
}
