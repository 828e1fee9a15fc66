//! Which steps are in effect on a line, and where a replay of that line can start.
//!
//! A step is cancelled if a later revert on the line names it, and that revert is not cancelled
//! itself. So the line is read from its end, and each revert is judged before its target is reached.
//!
//! ```text
//! step   1   2   3   4   5     6   7      5 is `revert 2`, and 7 is `revert 5`
//! to 6   .   x   .   .   r     .          2 is cancelled; a replay starts at 0, 1, 5 or 6
//! to 7   .   .   .   .   x     .   r      5 is cancelled, so 2 is back; it starts at 0 to 4, or 7
//! ```
//!
//! A replay can start from the table of any step that no revert after it reaches back to. However
//! many reverts a line has, one replay from there gives its table.

use std::collections::BTreeMap;

use super::error::HistoryError;
use super::steps::Steps;
use super::tree::StepId;
use crate::table::Span;

/// Stands for a revert that is being tried out, and so has no number yet. It comes after all steps.
const TRIAL_REVERT: StepId = StepId(u32::MAX);

/// How to get from one step's table to a later one's.
pub(super) struct Route {
    pub(super) start: StepId,
    /// The line after `start`, oldest first.
    pub(super) spans: Vec<Span>,
    /// The steps to leave out, each with the revert that cancels it. All come after `start`.
    pub(super) cancelled: BTreeMap<StepId, StepId>,
}

impl Route {
    pub(super) fn steps(&self) -> impl Iterator<Item = StepId> {
        self.spans.iter().flat_map(|span| span.iter().map(StepId))
    }
}

impl Steps {
    /// The route to the table of `end`, as if `without` were reverted there.
    ///
    /// `held` is asked for the latest step of a span that it has a table for. The route starts at the
    /// first such step that will do, or else at step 0.
    pub(super) fn route(
        &self,
        end: StepId,
        without: Option<StepId>,
        held: impl Fn(Span) -> Option<StepId>,
    ) -> Route {
        let mut route = Route {
            start: StepId::START,
            spans: Vec::new(),
            cancelled: BTreeMap::new(),
        };
        route
            .cancelled
            .extend(without.map(|step| (step, TRIAL_REVERT)));
        for branch in self.tree.line(end) {
            let start = self.start_in(branch, &mut route.cancelled, &held);
            route.spans.extend(Span::new(
                start.map_or(branch.first.max(1), |start| start.0 + 1),
                branch.last,
            ));
            if let Some(start) = start {
                route.start = start;
                break;
            }
        }
        route.spans.reverse();
        route
    }

    /// Goes back through one branch from revert to revert, adding what they cancel, until a start is found.
    fn start_in(
        &self,
        branch: Span,
        cancelled: &mut BTreeMap<StepId, StepId>,
        held: impl Fn(Span) -> Option<StepId>,
    ) -> Option<StepId> {
        let mut reverts = self
            .reverts
            .range(StepId(branch.first)..=StepId(branch.last))
            .rev();
        let mut upper = branch.last;
        loop {
            let revert = reverts.next();
            let lower = revert.map_or(branch.first, |(step, _)| step.0);
            let untouched = cancelled
                .first_key_value()
                .map_or(upper, |(step, _)| upper.min(step.0 - 1));
            if let Some(start) = Span::new(lower, untouched).and_then(&held) {
                return Some(start);
            }
            let (&revert, &target) = revert?;
            if !cancelled.contains_key(&revert) {
                cancelled.insert(target, revert);
            }
            upper = revert.0 - 1;
        }
    }

    /// Fails with the reason unless `step` is in effect at the head.
    pub(super) fn check_in_effect(&self, step: StepId) -> Result<(), HistoryError> {
        let head = self.tree.head();
        if self.check(step)? == StepId::START {
            return Err(HistoryError::NotAnEdit);
        }
        if !self.tree.leads_to(step, head) {
            let undone = self.tree.onward(head).any(|span| span.contains(step.0));
            return Err(if undone {
                HistoryError::Undone(step)
            } else {
                HistoryError::OtherBranch(step)
            });
        }
        // Only a later revert can cancel it, so the route need not go further back.
        let before = |span: Span| {
            span.overlap(Span::between(0, step.0 - 1))
                .map(|span| StepId(span.last))
        };
        match self.route(head, None, before).cancelled.get(&step) {
            Some(&by) => Err(HistoryError::Reverted { step, by }),
            None => Ok(()),
        }
    }
}
