//! Which steps give the table another shape.

use super::History;
use super::tree::StepId;
use crate::edits::{Explode, Movement};
use crate::table::LineChange;

impl History {
    /// Whether the step's edit makes new lines out of old ones, as `UNPIVOT`, `SPLIT` and `EXPLODE` do.
    /// For an amend, it is whether the new edit or the old one may.
    pub(crate) fn reshapes(&self, step: StepId) -> bool {
        if let Some(amend) = self.steps.amend(step) {
            return matches!(amend.edit.movement(), Movement::ByContent)
                || self.replaced_by(step).is_some_and(|old| self.reshapes(old));
        }
        let changes = || self.line_changes(step).iter();
        let inserts = changes().any(|it| matches!(it, LineChange::Insert { .. }));
        let deletes = changes().any(|it| matches!(it, LineChange::Delete(..)));
        let edit = self.steps.edit(step);
        (inserts && deletes) || edit.is_some_and(|it| it.is::<Explode>())
    }

    /// Whether any step does, on any branch.
    pub(crate) fn has_reshaping(&self) -> bool {
        self.steps.movers.keys().any(|&step| self.reshapes(step))
    }
}
