//! The record of all steps, and of how they moved lines.

use std::collections::BTreeMap;

use super::error::HistoryError;
use super::tree::{StepId, Tree};
use crate::edits::{Edit, Movement, Patch};
use crate::table::{Layout, LineChange};

#[derive(Clone)]
pub(crate) enum Step {
    Edit(Edit),
    Revert(StepId),
}

/// How a step may have moved rows or columns. Steps that only change cells have none. With these, a
/// replay knows the layout that each edit was typed in without building the table.
#[derive(Clone)]
pub(super) enum Mover {
    /// What an edit did to the layout that it was typed in. An edit such as `DELETE ROWS BLANK` has this
    /// even if it moved nothing, since after a revert it may.
    Edit(Vec<LineChange>),
    /// The layout that a revert left. For a revert that is read from a log, it is worked out only if an
    /// edit follows, since nothing else needs it.
    Revert(Option<Layout>),
}

impl Mover {
    pub(super) fn of(movement: Movement, changes: Vec<LineChange>) -> Option<Mover> {
        (!matches!(movement, Movement::None)).then_some(Mover::Edit(changes))
    }
}

#[derive(Clone)]
pub(super) struct Steps {
    pub(super) tree: Tree,
    /// Step `n` is at index `n - 1`.
    list: Vec<Step>,
    /// Each revert and its target.
    pub(super) reverts: BTreeMap<StepId, StepId>,
    pub(super) movers: BTreeMap<StepId, Mover>,
}

impl Steps {
    pub(super) fn new() -> Steps {
        Steps {
            tree: Tree::new(),
            list: Vec::new(),
            reverts: BTreeMap::new(),
            movers: BTreeMap::new(),
        }
    }

    #[inline]
    pub(super) fn get(&self, step: StepId) -> Option<&Step> {
        self.list.get(step.0.checked_sub(1)? as usize)
    }

    #[inline]
    pub(super) fn edit(&self, step: StepId) -> Option<&Edit> {
        match self.get(step)? {
            Step::Edit(edit) => Some(edit),
            Step::Revert(_) => None,
        }
    }

    /// Whether a step is an empty one, such as a pull adds for an edit that has nothing to change here.
    pub(super) fn is_idle(&self, step: StepId) -> bool {
        let patch = self.edit(step).and_then(Edit::as_operation::<Patch>);
        patch.is_some_and(Patch::is_empty)
    }

    /// The edit at the end of a chain of reverts: `step` itself, or what it reverts, or what that reverts.
    pub(super) fn subject(&self, mut step: StepId) -> StepId {
        while let Some(&target) = self.reverts.get(&step) {
            step = target;
        }
        step
    }

    pub(super) fn has_reverts(&self) -> bool {
        !self.reverts.is_empty()
    }

    pub(super) fn check(&self, step: StepId) -> Result<StepId, HistoryError> {
        let last = self.tree.last();
        if step <= last {
            Ok(step)
        } else {
            Err(HistoryError::NoSuchStep { step, last })
        }
    }

    #[inline(always)]
    pub(super) fn add_edit(&mut self, edit: Edit, mover: Option<Mover>) -> StepId {
        let step = self.tree.grow();
        if let Some(mover) = mover {
            self.movers.insert(step, mover);
        }
        self.list.push(Step::Edit(edit));
        step
    }

    /// `layout` is the one that the revert leaves, if that is known.
    pub(super) fn add_revert(&mut self, target: StepId, layout: Option<Layout>) -> StepId {
        let step = self.tree.grow();
        // Even a revert of a mere value moves lines, if a later edit goes by that value.
        if self.movers.range(self.subject(target)..).next().is_some() {
            self.movers.insert(step, Mover::Revert(layout));
        }
        self.reverts.insert(step, target);
        self.list.push(Step::Revert(target));
        step
    }

    /// Whether `step` is a revert whose layout has not been worked out yet.
    pub(super) fn lacks_layout(&self, step: StepId) -> bool {
        matches!(self.get(step), Some(Step::Revert(_)))
            && matches!(self.movers.get(&step), Some(Mover::Revert(None)))
    }

    /// Keeps the layout that `step` left, if it lacks it.
    pub(super) fn note_layout(&mut self, step: StepId, layout: &Layout) {
        if self.lacks_layout(step) {
            self.movers
                .insert(step, Mover::Revert(Some(layout.clone())));
        }
    }

    /// The layout that a step left, if it is a revert that keeps it.
    pub(super) fn kept_layout(&self, step: StepId) -> Option<&Layout> {
        match self.movers.get(&step)? {
            Mover::Revert(layout) => layout.as_ref(),
            Mover::Edit(_) => None,
        }
    }
}
