//! Which edits are in effect on a line, in what order, and where a replay of that line can start.
//!
//! A step is cancelled if a later revert or amend on the line names it, and that one is not reverted
//! itself. So the line is read from its end, and each of them is judged before its target is reached.
//!
//! ```text
//! step   1   2   3   4   5     6   7      5 is `revert 2`, and 7 is `revert 5`
//! to 6   .   x   .   .   r     .          2 is cancelled; a replay starts at 0, 1, 5 or 6
//! to 7   .   .   .   .   x     .   r      5 is cancelled, so 2 is back; it starts at 0 to 4, or 7
//! ```
//!
//! An amend is a revert that also puts an edit of its own in the target's place, or just before it.
//! If 5 were `amend 2 TRIM`, a replay of 6 would make the edits 1, 5, 3, 4 and 6.
//!
//! A replay can start from the table of any step that none of them reaches back to. However many a
//! line has, one replay from there gives its table.

use std::collections::{BTreeMap, BTreeSet};

use super::error::HistoryError;
use super::steps::{Step, Steps};
use super::tree::{StepId, TRIAL};
use crate::edits::Edit;
use crate::table::Span;

/// How to get from one step's table to a later one's.
#[derive(Default)]
pub(super) struct Route {
    pub(super) start: StepId,
    /// The line after `start`, oldest first.
    pub(super) spans: Vec<Span>,
    /// The steps whose edits are left out, each with the step that cancels it. All come after `start`.
    pub(super) cancelled: BTreeMap<StepId, StepId>,
    /// The amends whose edits are in effect, in the order in which those are made.
    pub(super) placed: Vec<PlacedAmend>,
    /// The cancelled steps that have no effect at all: a reverted revert no longer cancels its target.
    /// An amend that is amended is not among them. If 5 amends 2 and 7 amends 5, the edit of 5 is left
    /// out, but 5 still cancels 2.
    void: BTreeSet<StepId>,
    /// The earliest step that is cancelled, or that an edit is placed at.
    reach: Option<StepId>,
}

/// The edit of an amend, which is made just before the step `at`.
pub(super) struct PlacedAmend {
    pub(super) at: StepId,
    pub(super) amend: StepId,
    pub(super) edit: Edit,
}

impl Route {
    /// The steps of the line, without regard to amends.
    pub(super) fn line(&self) -> impl Iterator<Item = StepId> {
        self.spans.iter().flat_map(|span| span.iter().map(StepId))
    }

    /// The steps that a replay goes through. An amend comes twice: where its edit is made, and in its turn.
    pub(super) fn steps(&self) -> impl Iterator<Item = StepId> {
        self.with_amends(self.line())
    }

    /// As [`Route::steps`], for some of the steps of the line, which ascend.
    pub(super) fn with_amends(
        &self,
        steps: impl Iterator<Item = StepId>,
    ) -> impl Iterator<Item = StepId> {
        let (mut steps, mut placed) = (steps.peekable(), self.placed.iter().peekable());
        std::iter::from_fn(move || {
            match placed.next_if(|it| steps.peek().is_none_or(|&step| it.at <= step)) {
                Some(placed) => Some(placed.amend),
                None => steps.next(),
            }
        })
    }

    fn reach_back_to(&mut self, step: StepId) {
        self.reach = Some(self.reach.map_or(step, |reach| reach.min(step)));
    }
}

impl Steps {
    /// The route to the table of `end`, as if the revert or the amend `trial` were made there.
    ///
    /// `held` is asked for the latest step of a span that it has a table for. The route starts at the
    /// first such step that will do, or else at step 0.
    pub(super) fn route(
        &self,
        end: StepId,
        trial: Option<&Step>,
        held: impl Fn(Span) -> Option<StepId>,
    ) -> Route {
        let mut route = Route::default();
        if let Some(trial) = trial {
            self.take_into(&mut route, TRIAL, trial);
        }
        for branch in self.tree.line(end) {
            let start = self.start_in(branch, &mut route, &held);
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
            .placed
            .sort_by_cached_key(|placed| (placed.at, self.rank_at_place(placed.amend, trial)));
        route
    }

    /// The route from step 0 to `end`.
    pub(super) fn whole_route(&self, end: StepId) -> Route {
        self.route(end, None, |_| None)
    }

    /// Goes back through the reverts and amends of one branch, until a start is found.
    fn start_in(
        &self,
        branch: Span,
        route: &mut Route,
        held: impl Fn(Span) -> Option<StepId>,
    ) -> Option<StepId> {
        let mut rewrites = self.rewrites_in(branch).rev();
        let mut upper = branch.last;
        loop {
            let rewrite = rewrites.next();
            let lower = rewrite.map_or(branch.first, |step| step.0);
            let untouched = route.reach.map_or(upper, |step| upper.min(step.0 - 1));
            if let Some(start) = Span::new(lower, untouched).and_then(&held) {
                return Some(start);
            }
            self.take_into(route, rewrite?, self.get(rewrite?)?);
            upper = lower - 1;
        }
    }

    /// Adds what the revert or the amend with this number does. All later ones must have been added.
    fn take_into(&self, route: &mut Route, number: StepId, step: &Step) {
        match step {
            _ if route.void.contains(&number) => {}
            Step::Edit(_) => {}
            &Step::Revert(target) => {
                route.cancelled.insert(target, number);
                route.void.insert(target);
                route.reach_back_to(target);
            }
            Step::Amend(amend) => {
                let at = self.place_of(amend.target);
                if !amend.is_before {
                    route.cancelled.insert(amend.target, number);
                    route.void.extend((at == amend.target).then_some(at));
                }
                if !route.cancelled.contains_key(&number) {
                    let (amend, edit) = (number, amend.edit.clone());
                    route.placed.push(PlacedAmend { at, amend, edit });
                }
                route.reach_back_to(at);
            }
        }
    }

    /// The sort key of amends whose edits go to one place. It lists the chain of amends from the
    /// original step to this one. Edits put `--before` a step sort ahead of that step's own edit, oldest
    /// first. So if 5 replaces 2, and 6 and 7 are both `--before` 5, the order is 6, 7, 5.
    fn rank_at_place(&self, mut number: StepId, trial: Option<&Step>) -> Vec<(bool, StepId)> {
        let mut way = vec![(true, TRIAL)];
        while let Some(Step::Amend(amend)) = self.get(number).or(trial) {
            way.push((!amend.is_before, number));
            number = amend.target;
        }
        way.reverse();
        way
    }

    /// Fails with the reason unless `step` is in effect at the head.
    pub(super) fn check_in_effect(&self, step: StepId) -> Result<(), HistoryError> {
        match self.cancelled_since(step)?.get(&step) {
            Some(&by) if self.amend(by).is_some() => Err(HistoryError::Amended { step, by }),
            Some(&by) => Err(HistoryError::Reverted { step, by }),
            None => Ok(()),
        }
    }

    /// [`Route::cancelled`] for the head, from `step` on. Fails unless that step leads to the head.
    pub(super) fn cancelled_since(
        &self,
        step: StepId,
    ) -> Result<BTreeMap<StepId, StepId>, HistoryError> {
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
        // Only a later step can cancel it, so the route need not go further back.
        let before = |span: Span| {
            span.overlap(Span::between(0, step.0 - 1))
                .map(|span| StepId(span.last))
        };
        Ok(self.route(head, None, before).cancelled)
    }
}
