//! Whether each edit is in effect on one line of steps, however often it was picked, pulled or
//! reverted there.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::History;
use super::steps::Step;
use super::tree::StepId;

/// The steps from the start to one step, and what they have done with each edit.
pub(super) struct LineOfSteps {
    /// Oldest first, without step 0.
    pub(super) steps: Vec<StepId>,
    /// An edit is known by the step in which it was first typed: see [`History::root_edit`].
    pub(super) edits: HashMap<StepId, EditState>,
}

/// What one line has done with one edit.
///
/// Say step 2 is an edit, 5 reverts it and 8 picks it again. Then `first` is 2, `last` is 8,
/// `in_effect` is 8 and `reverted_by` is 5.
#[derive(Clone, Copy)]
pub(super) struct EditState {
    /// The first and the last step that make the edit, revert it, or revert such a revert.
    pub(super) first: StepId,
    pub(super) last: StepId,
    /// The step that makes the edit and is not reverted, if there is one.
    pub(super) in_effect: Option<StepId>,
    /// The revert that cancels a step which makes the edit, if there is one.
    pub(super) reverted_by: Option<StepId>,
}

impl EditState {
    /// The step to revert so that the edit is in effect if it `is_wanted`, and is not otherwise.
    /// `None` if that is so already.
    pub(super) fn step_to_revert(self, is_wanted: bool) -> Option<StepId> {
        match is_wanted {
            true => self.reverted_by.filter(|_| self.in_effect.is_none()),
            false => self.in_effect,
        }
    }
}

impl History {
    /// The steps that lead to `end`, oldest first and without step 0.
    pub(crate) fn steps_to(&self, end: StepId) -> Vec<StepId> {
        self.steps.whole_route(end).line().collect()
    }

    pub(super) fn line_to(&self, end: StepId) -> LineOfSteps {
        let reverted: BTreeMap<StepId, StepId> = self.reverted(end);
        let mut line = LineOfSteps {
            steps: self.steps_to(end),
            edits: HashMap::default(),
        };
        for &step in &line.steps {
            let fresh = EditState {
                first: step,
                last: step,
                in_effect: None,
                reverted_by: None,
            };
            let state = line.edits.entry(self.root_edit(step)).or_insert(fresh);
            state.last = step;
            if self.edit_of(step).is_some() {
                // An amend counts as an edit of its own, which needs the one that it replaces.
                match reverted
                    .get(&step)
                    .filter(|&&by| self.steps.amend(by).is_none())
                {
                    Some(&revert) => state.reverted_by = Some(revert),
                    None => state.in_effect = Some(step),
                }
            }
        }
        line
    }

    /// Whether `step` puts an edit into effect. An edit does, a revert of it does not, a revert of
    /// that revert does, and so on.
    pub(super) fn puts_into_effect(&self, mut step: StepId) -> bool {
        let mut puts_in = true;
        while let Some(&Step::Revert(target)) = self.step(step) {
            (step, puts_in) = (target, !puts_in);
        }
        puts_in
    }
}
