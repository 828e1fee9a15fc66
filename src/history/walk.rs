//! Walking a route: the edits in effect, in order, each kept on the cells that it was typed for.

use std::ops::ControlFlow;

use super::error::HistoryError;
use super::steps::{Route, Step, Steps};
use super::tree::StepId;
use crate::table::{Edit, Layout};

/// One step of a route.
pub(super) struct Stop<'a> {
    pub(super) step: StepId,
    /// None for a revert or a cancelled step, and several for an edit that follows its cells in pieces.
    pub(super) edits: &'a [Edit],
    /// Whether the edits so far give this step's own table, as no later revert reaches back here.
    pub(super) settled: bool,
}

type Visited = Result<ControlFlow<()>, HistoryError>;

impl Steps {
    /// Visits every step of `route`, whose start has `layout`.
    pub(super) fn walk(
        &self,
        route: &Route,
        layout: &Layout,
        visit: impl FnMut(Stop) -> Visited,
    ) -> Result<(), HistoryError> {
        let steps = route.spans.iter().flat_map(|span| span.iter().map(StepId));
        self.walk_some(route, steps, layout, visit).map(drop)
    }

    /// The layout at the end of `route`, from the steps that move lines alone.
    pub(super) fn layout_after(
        &self,
        route: &Route,
        layout: &Layout,
    ) -> Result<Layout, HistoryError> {
        let movers = route
            .spans
            .iter()
            .flat_map(|span| self.movers.range(StepId(span.first)..=StepId(span.last)));
        self.walk_some(route, movers.map(|(&step, _)| step), layout, |_| {
            Ok(ControlFlow::Continue(()))
        })
    }

    fn walk_some(
        &self,
        route: &Route,
        steps: impl Iterator<Item = StepId>,
        layout: &Layout,
        mut visit: impl FnMut(Stop) -> Visited,
    ) -> Result<Layout, HistoryError> {
        let mut layouts = Layouts {
            typed: layout.clone(),
            now: layout.clone(),
            differ: false,
        };
        let mut cancelled = route.cancelled.iter().peekable();
        let mut settles_at = StepId::START;
        let mut followed;
        for step in steps {
            let mut in_effect = true;
            while let Some((&gone, &by)) = cancelled.next_if(|&(&gone, _)| gone <= step) {
                settles_at = settles_at.max(by);
                in_effect = gone != step;
            }
            let edits = match self.get(step) {
                Some(Step::Edit(edit)) => {
                    let edits = match (in_effect, layouts.differ) {
                        (false, _) => &[],
                        (true, false) => std::slice::from_ref(edit),
                        (true, true) => {
                            followed = edit
                                .follow(&layouts.typed, &layouts.now)
                                .map_err(|cause| HistoryError::Stranded { step, cause })?;
                            &followed[..]
                        }
                    };
                    if edit.moves_lines() {
                        layouts.advance(edit, edits)?;
                    }
                    edits
                }
                _ => {
                    if let Some(Some(left)) = self.movers.get(&step) {
                        layouts.typed = left.clone();
                        layouts.compare();
                    }
                    &[]
                }
            };
            if visit(Stop {
                step,
                edits,
                settled: settles_at <= step,
            })?
            .is_break()
            {
                break;
            }
        }
        Ok(layouts.now)
    }
}

/// The layout that the user saw at a step, and the one that this walk has made.
struct Layouts {
    typed: Layout,
    now: Layout,
    differ: bool,
}

impl Layouts {
    fn advance(&mut self, typed: &Edit, made: &[Edit]) -> Result<(), HistoryError> {
        self.typed.apply(typed)?;
        made.iter().try_for_each(|edit| self.now.apply(edit))?;
        if self.differ || made.is_empty() {
            self.compare();
        }
        Ok(())
    }

    fn compare(&mut self) {
        // Edits typed on a table that was never imported here have no cells to follow, only addresses.
        if !self.typed.is_related_to(&self.now) {
            self.typed = self.now.clone();
        }
        self.differ = self.typed != self.now;
    }
}
