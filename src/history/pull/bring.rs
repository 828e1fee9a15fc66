//! Making the other side's new steps here, each as a step that stands for theirs.

use super::arrived::Arrived;
use super::builder::Builder;
use super::sides::{PullSide, Status};
use crate::edits::{Edit, Insert, Patch};
use crate::history::carry::MayChange;
use crate::history::origins::{CarriedAction, Link};
use crate::history::{HistoryError, Step, StepId};
use crate::syntax::Line;
use crate::table::{Layout, LineChange, Span};

impl Builder<'_> {
    /// Makes a step for each edit that their new steps have put into effect, or out of it. An edit
    /// that they made and reverted again needs none.
    pub(super) fn bring(&mut self, ours: &PullSide, theirs: &PullSide) -> Result<(), HistoryError> {
        for step in theirs.steps(Status::New) {
            let edit = self.history.root_edit(step);
            let there = theirs.line.edits[&edit];
            if let Some(here) = ours.line.edits.get(&edit) {
                // We have the edit too. If their last step about it reverts it or brings it back, we do
                // the same, unless our own last step about it is new to them.
                if step == there.last
                    && ours.status(here.last) != Status::New
                    && let Some(target) = here.step_to_revert(there.in_effect.is_some())
                {
                    self.try_to_add(Link::Pulled(step), CarriedAction::Revert(target))?;
                }
            } else if let Some(made) = there.in_effect.filter(|_| !self.history.settles(edit)) {
                // We lack the edit. Either it is new, or it is an old one that was reverted, and this
                // step reverts the revert.
                if made == step || (step == there.last && theirs.status(made) != Status::New) {
                    self.copy(made)?;
                }
            }
        }
        Ok(())
    }

    fn copy(&mut self, step: StepId) -> Result<(), HistoryError> {
        let action = match self.history.step(step).cloned() {
            Some(Step::Edit(edit)) if edit.as_import().is_some() => Some(CarriedAction::Repeat),
            Some(Step::Edit(edit)) => self.edit_for_here(step, &edit)?.map(CarriedAction::Edit),
            Some(Step::Amend(amend)) => self.history.carry_amend(step, &amend).ok(),
            Some(Step::Revert(_)) | None => return Ok(()),
        };
        if let Some(action) = action
            && self.try_to_add(Link::Pulled(step), action)?
        {
            return Ok(());
        }
        // The edit cannot be made here. An empty step still records that it has come.
        self.add(
            Link::Pulled(step),
            CarriedAction::Edit(Patch::default().into()),
        )
    }

    /// The edit that does here what `edit` did at their `step`, if there is one.
    fn edit_for_here(&mut self, step: StepId, edit: &Edit) -> Result<Option<Edit>, HistoryError> {
        if let Some(insert) = self.insert_as_in_goal(step, edit)? {
            return Ok(Some(insert));
        }
        let changes = edit.line_changes(self.history.pool());
        if let Ok(Some([LineChange::Transpose])) = changes.as_ref().map(Option::as_deref) {
            // If we have transposed too, a second time would turn the table back.
            let there = self.history.layout_of(step)?;
            let is_needed = self.history.table()?.layout().is_transpose_of(&there);
            return Ok(is_needed.then(|| edit.clone()));
        }
        match self.history.carry(step, edit, MayChange::WholeRange) {
            Err(interrupted @ HistoryError::Interrupted(_)) => Err(interrupted),
            carried => Ok(carried.ok()),
        }
    }

    /// For an `INSERT`, the one that puts its lines where the goal has them. That matters where we
    /// inserted lines at the same place.
    fn insert_as_in_goal(
        &mut self,
        step: StepId,
        edit: &Edit,
    ) -> Result<Option<Edit>, HistoryError> {
        let changes = edit
            .line_changes(self.history.pool())?
            .filter(|_| edit.is::<Insert>());
        let Some(
            &[
                LineChange::Insert {
                    dimension, ref ids, ..
                },
            ],
        ) = changes.as_deref()
        else {
            return Ok(None);
        };
        let there = self.history.table_at(step)?;
        let (goal, here) = (self.goal.layout(), self.history.table()?.layout());
        let is_alike = |other: &Layout| here.is_related_to(other) && !here.is_transpose_of(other);
        let Some(last) = goal
            .position(dimension, ids[0].last)
            .filter(|_| is_alike(goal) && is_alike(there.layout()))
        else {
            return Ok(None);
        };
        // The new lines go before the first line that follows them in the goal and is here already.
        let arrived = self.arrived.get_or_insert_with(|| Arrived::new(goal, here));
        let mut following = arrived
            .after(dimension, last)
            .flat_map(|line| goal.ids_at(dimension, Span::one(line)));
        let before = following.find_map(|id| here.position(dimension, id.first));
        Ok(before.map(|before| {
            Edit::new(Insert {
                dimension,
                before: Line::At(before),
                count: ids[0].len(),
            })
        }))
    }
}
