//! Rebuilding the table of a step from the nearest one that is held, or as little of it as is needed.

use super::History;
use super::error::HistoryError;
use super::route::Route;
use super::snapshots::Built;
use super::steps::Mover;
use super::tree::StepId;
use super::walk::Walk;
use crate::edits::Edit;
use crate::table::{Layout, Span};

/// A move back by no more than so many steps is likely the first of several undos.
const NEAR: u32 = 64;
/// An edit that costs more than this is worth not making twice.
const COSTLY: u64 = 4096;

impl History {
    pub(super) fn build(&mut self, step: StepId) -> Result<Built, HistoryError> {
        match self.held(step) {
            Some(built) => Ok(built.clone()),
            None => self.replay(step, None),
        }
    }

    /// The table of `end`, as if `without` were reverted there. An `EXPECT` is judged only if a new
    /// revert crosses it.
    pub(super) fn replay(
        &mut self,
        end: StepId,
        without: Option<StepId>,
    ) -> Result<Built, HistoryError> {
        let (route, mut built) = self.shortest_route(end, without, end);
        let undoing = self
            .working
            .0
            .0
            .checked_sub(end.0)
            .is_some_and(|back| back <= NEAR);
        let total: u32 = route.spans.iter().map(|span| span.len()).sum();
        let crossed = without.filter(|_| !self.is_stored);
        let crossed = crossed.map(|target| self.steps.subject(target));
        let mut walk = Walk::new(&self.steps, &route);
        for (done, step) in (1..).zip(route.steps()) {
            let mut cost = 0;
            if let Some(edit) = walk.edit(step, built.table.layout())?
                && (!edit.is_guard() || crossed.is_some_and(|first| step >= first))
            {
                cost = edit
                    .apply(&mut built.table, &self.progress)
                    .map_err(|cause| HistoryError::misfit(step, cause))?;
            }
            built.debt += cost;
            let left: u32 = total - done;
            if walk.is_as_seen_at(step) {
                self.snapshots.offer(step, &mut built);
                // With the steps 1, 2, 4, 8... back held too, each undo of a run replays only a few.
                if left == 0 || (undoing && (left.is_power_of_two() || cost > COSTLY)) {
                    self.snapshots.remember(step, &built);
                }
            }
            if cost > 64 || left.is_multiple_of(1024) {
                self.progress.report(done.into(), total.into())?;
            }
        }
        Ok(built)
    }

    /// The edits in effect at `end`, oldest first, with the addresses that they have there, as if
    /// `without` were reverted. Made in order on the empty table, they give its table.
    pub(crate) fn edits_in_effect(
        &self,
        end: StepId,
        without: Option<StepId>,
    ) -> Result<Vec<(StepId, Edit)>, HistoryError> {
        let route = self.steps.route(end, without, |_| None);
        let (mut edits, empty) = (Vec::new(), &self.empty.table);
        if self
            .walk_lines(&route, route.steps(), empty.layout(), |step, edit| {
                edits.push((step, edit.clone()))
            })?
            .is_some()
        {
            return Ok(edits);
        }
        edits.clear();
        let (mut table, mut walk) = (empty.clone(), Walk::new(&self.steps, &route));
        for step in route.steps() {
            if let Some(edit) = walk.edit(step, table.layout())? {
                if !edit.is_guard() {
                    edit.apply(&mut table, &self.progress)
                        .map_err(|cause| HistoryError::misfit(step, cause))?;
                }
                edits.push((step, edit.into_owned()));
            }
        }
        Ok(edits)
    }

    /// The layout of a step's table. The table is built only if an edit has to be worked out afresh.
    pub(crate) fn layout_of(&mut self, step: StepId) -> Result<Layout, HistoryError> {
        let movers = |span: Span| {
            self.steps
                .movers
                .range(StepId(span.first)..=StepId(span.last))
                .map(|(&step, _)| step)
        };
        let kept = |span: Span| {
            let held = self.latest_held(span);
            let since = held.unwrap_or(StepId(span.first));
            let reverts = self.steps.reverts.range(since..=StepId(span.last));
            let mut reverts = reverts.map(|(&revert, _)| revert);
            held.max(reverts.rfind(|&revert| self.steps.kept_layout(revert).is_some()))
        };
        let route = self.steps.route(step, None, kept);
        let start = self
            .steps
            .kept_layout(route.start)
            .unwrap_or(self.held(route.start).unwrap_or(&self.empty).table.layout());
        match self.walk_lines(
            &route,
            route.spans.iter().copied().flat_map(movers),
            start,
            |_, _| {},
        )? {
            Some(layout) => Ok(layout),
            None => Ok(self.build(step)?.table.layout().clone()),
        }
    }

    /// Walks `steps` of a route with a layout and no table, and shows `visit` each edit. It gives the
    /// layout at the end, or gives up at an edit that has to be worked out afresh from a table.
    fn walk_lines(
        &self,
        route: &Route,
        steps: impl Iterator<Item = StepId>,
        start: &Layout,
        mut visit: impl FnMut(StepId, &Edit),
    ) -> Result<Option<Layout>, HistoryError> {
        let (mut layout, mut walk) = (start.clone(), Walk::new(&self.steps, route));
        for step in steps {
            let Some(edit) = walk.edit(step, &layout)? else {
                continue;
            };
            visit(step, &edit);
            if matches!(*edit, Edit::Small(_)) {
                continue;
            }
            self.progress.check()?;
            let changes = match (
                edit.line_changes(self.pool())?,
                self.steps.movers.get(&step),
            ) {
                (Some(changes), _) => changes,
                (None, Some(Mover::Edit(changes))) if walk.is_as_seen_at(step) => changes.clone(),
                (None, _) => return Ok(None),
            };
            for change in &changes {
                layout
                    .apply(change)
                    .map_err(|cause| HistoryError::misfit(step, cause))?;
            }
        }
        Ok(Some(layout))
    }

    /// The shortest route to `end` that starts no later than `latest`, and the table that it starts from.
    pub(super) fn shortest_route(
        &self,
        end: StepId,
        without: Option<StepId>,
        latest: StepId,
    ) -> (Route, Built) {
        let route = self.steps.route(end, without, |span| {
            self.latest_held(span.overlap(Span::between(0, latest.0))?)
        });
        let start = self.held(route.start).unwrap_or(&self.empty).clone();
        (route, start)
    }

    fn latest_held(&self, steps: Span) -> Option<StepId> {
        let working = Some(self.working.0).filter(|step| steps.contains(step.0));
        self.snapshots.latest(steps).max(working)
    }

    fn held(&self, step: StepId) -> Option<&Built> {
        if self.working.0 == step {
            Some(&self.working.1)
        } else {
            self.snapshots.get(step)
        }
    }
}
