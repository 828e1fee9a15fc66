//! The record of all steps, and which of them are in effect on a line.

use std::collections::BTreeMap;

use super::error::HistoryError;
use super::tree::{StepId, Tree};
use crate::table::{Edit, Layout, Span};

#[derive(Clone)]
pub(crate) enum Step {
    Edit(Edit),
    Revert(StepId),
}

pub(super) struct Steps {
    pub(super) tree: Tree,
    /// Step `n` is at index `n - 1`.
    list: Vec<Step>,
    /// Each revert and its target.
    reverts: BTreeMap<StepId, StepId>,
    /// The steps that move lines. A revert of such a step is one too, and has the layout that it left.
    pub(super) movers: BTreeMap<StepId, Option<Layout>>,
}

/// How to get from one step's table to a later one's.
pub(super) struct Route {
    pub(super) start: StepId,
    /// The line after `start`, oldest first.
    pub(super) spans: Vec<Span>,
    /// The steps to leave out, each with the revert that cancels it.
    pub(super) cancelled: BTreeMap<StepId, StepId>,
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

    /// The edit that `step` is about in the end: itself, or what it reverts, or what that reverts.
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
    pub(super) fn add_edit(&mut self, edit: Edit) -> StepId {
        let step = self.tree.grow();
        if edit.moves_lines() {
            self.add_mover(step, None);
        }
        self.list.push(Step::Edit(edit));
        step
    }

    /// `layout` is needed if `target` is a mover.
    pub(super) fn add_revert(&mut self, target: StepId, layout: Option<Layout>) -> StepId {
        let step = self.tree.grow();
        if self.movers.contains_key(&target) {
            self.add_mover(step, layout);
        }
        self.reverts.insert(step, target);
        self.list.push(Step::Revert(target));
        step
    }

    #[cold]
    fn add_mover(&mut self, step: StepId, layout: Option<Layout>) {
        self.movers.insert(step, layout);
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
        let before = |span: Span| {
            span.overlap(Span::between(0, step.0 - 1))
                .map(|span| StepId(span.last))
        };
        match self.route(head, None, before).cancelled.get(&step) {
            Some(&by) => Err(HistoryError::Reverted { step, by }),
            None => Ok(()),
        }
    }

    /// The route to the table of `end`, as if `without` were reverted there.
    ///
    /// It starts at the latest step that `held` offers and that no later revert reaches back to,
    /// or else at step 0. So however many reverts a line has, one replay gives its table.
    pub(super) fn route(
        &self,
        end: StepId,
        without: Option<StepId>,
        held: impl Fn(Span) -> Option<StepId>,
    ) -> Route {
        let mut cancelled: BTreeMap<StepId, StepId> = without
            .map(|step| (step, StepId(u32::MAX)))
            .into_iter()
            .collect();
        let mut spans = Vec::new();
        let start = 'search: {
            for span in self.tree.line(end) {
                let mut reverts = self
                    .reverts
                    .range(StepId(span.first)..=StepId(span.last))
                    .rev();
                let mut upper = span.last;
                loop {
                    let revert = reverts.next();
                    let lower = revert.map_or(span.first, |(step, _)| step.0);
                    let untouched = cancelled
                        .first_key_value()
                        .map_or(upper, |(step, _)| upper.min(step.0 - 1));
                    if let Some(start) = Span::new(lower, untouched).and_then(&held) {
                        spans.extend(Span::new(start.0 + 1, span.last));
                        break 'search start;
                    }
                    let Some((&revert, &target)) = revert else {
                        break;
                    };
                    if !cancelled.contains_key(&revert) {
                        cancelled.insert(target, revert);
                    }
                    upper = revert.0 - 1;
                }
                spans.extend(Span::new(span.first.max(1), span.last));
            }
            StepId::START
        };
        spans.reverse();
        Route {
            start,
            spans,
            cancelled,
        }
    }
}
