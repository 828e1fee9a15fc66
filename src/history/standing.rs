//! How each edit stands on one line, however often it was picked, pulled or reverted there.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::History;
use super::tree::StepId;

pub(super) struct Line {
    /// Oldest first, without step 0.
    pub(super) steps: Vec<StepId>,
    /// By [`History::root_edit`].
    pub(super) edits: HashMap<StepId, Standing>,
}

#[derive(Clone, Copy)]
pub(super) struct Standing {
    /// The first and the last step about the edit, reverts included.
    pub(super) first: StepId,
    pub(super) last: StepId,
    /// The step that makes it, if one is in effect.
    pub(super) in_effect: Option<StepId>,
    /// The revert that keeps it out, if one does.
    pub(super) reverted_by: Option<StepId>,
}

impl Standing {
    /// The step to revert so that the edit is in effect, or is not; `None` if that is so already.
    pub(super) fn step_to_revert(self, is_wanted: bool) -> Option<StepId> {
        match is_wanted {
            true => self.reverted_by.filter(|_| self.in_effect.is_none()),
            false => self.in_effect,
        }
    }
}

impl History {
    pub(crate) fn steps_to(&self, end: StepId) -> Vec<StepId> {
        self.steps.route(end, None, |_| None).steps().collect()
    }

    pub(super) fn line_to(&self, end: StepId) -> Line {
        let reverted: BTreeMap<StepId, StepId> = self.reverted(end);
        let mut line = Line {
            steps: self.steps_to(end),
            edits: HashMap::default(),
        };
        for &step in &line.steps {
            let fresh = Standing {
                first: step,
                last: step,
                in_effect: None,
                reverted_by: None,
            };
            let standing = line.edits.entry(self.root_edit(step)).or_insert(fresh);
            standing.last = step;
            match reverted.get(&step) {
                _ if self.steps.edit(step).is_none() => {}
                Some(&revert) => standing.reverted_by = Some(revert),
                None => standing.in_effect = Some(step),
            }
        }
        line
    }

    /// Whether `step` leaves the edit that it is about in effect: it is that, or a revert of a revert.
    pub(super) fn affirms(&self, mut step: StepId) -> bool {
        let mut affirms = true;
        while let Some(&target) = self.steps.reverts.get(&step) {
            (step, affirms) = (target, !affirms);
        }
        affirms
    }
}
