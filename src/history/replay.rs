//! Rebuilding the table of a step from the nearest one that is held, or as little of it as is needed.

use super::History;
use super::error::HistoryError;
use super::route::Route;
use super::snapshots::Built;
use super::steps::Step;
use super::tree::{StepId, TRIAL};
use super::walk::Walk;
use crate::edits::{Edit, Scrutiny};
use crate::table::{Layout, Span};

/// A move back by no more than so many steps is likely the first of several undos.
const NEAR: u32 = 64;
/// An edit that costs more than this is worth not making twice.
const COSTLY: u64 = 4096;
/// A layout is cheap to work out if it takes no more than this many edits that move lines.
const FEW_MOVERS: usize = 100;

impl History {
    pub(super) fn build(&mut self, step: StepId) -> Result<Built, HistoryError> {
        match self.held(step) {
            Some(built) => Ok(built.clone()),
            None => self.replay(step, None),
        }
    }

    /// The table of `end`, as if the revert or the amend `trial` were made there.
    ///
    /// A newly typed `trial` changes the table that the edits after its target meet. So those edits
    /// look for doubts again, and an `EXPECT` among them is judged again. No other replay does either.
    pub(super) fn replay(
        &mut self,
        end: StepId,
        trial: Option<&Step>,
    ) -> Result<Built, HistoryError> {
        self.settle(end, trial.is_some())?;
        let (route, mut built) = self.shortest_route(end, trial, end);
        let (StepId(current), _) = self.working;
        let undoing = current.checked_sub(end.0).is_some_and(|back| back <= NEAR);
        if undoing {
            self.snapshots.forget_after(StepId(current));
        }
        let total =
            route.spans.iter().map(|span| span.len()).sum::<u32>() + route.placed.len() as u32;
        let new_trial = trial.filter(|_| !self.is_stored);
        let first_affected = new_trial.map(|trial| self.steps.first_affected_by(trial));
        self.warnings.clear();
        self.later_doubts.clear();
        let mut walk = Walk::new(&self.steps, &route);
        for (done, step) in (1..).zip(route.steps()) {
            let mut cost = 0;
            let edit = walk.edit(step, built.table.layout())?;
            let is_affected = first_affected.is_some_and(|first| walk.position() >= first);
            if let Some(edit) = edit.filter(|edit| is_affected || !edit.is_guard()) {
                let misfit = |cause| HistoryError::misfit(step, cause);
                cost = match &*edit {
                    Edit::Small(small) => built.table.apply_small(small).map_err(misfit)?,
                    Edit::Planned(planned) => {
                        let scrutiny = match self.scrutiny {
                            new if step == TRIAL => new,
                            Scrutiny::New { .. } if is_affected => Scrutiny::Trial,
                            _ => Scrutiny::Replay,
                        };
                        let performed = planned.perform(&mut built.table, &self.progress, scrutiny);
                        let performed = performed.map_err(misfit)?;
                        match performed.remarks {
                            remarks if step == TRIAL => self.warnings = remarks.warnings,
                            remarks if remarks.doubts.is_empty() => {}
                            remarks => self.later_doubts.push((step, remarks.doubts)),
                        }
                        if walk.is_as_seen() {
                            self.steps.note_changes(step, performed.line_changes);
                        }
                        performed.work
                    }
                };
            }
            built.debt += cost;
            let left: u32 = total - done;
            if walk.is_as_seen() {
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
    /// `trial` were made there. Made in order on the empty table, they give its table.
    ///
    /// An amend's edit stands in the old one's place, under the amend's own number. So the numbers
    /// need not ascend, though their [`History::place_of`] never descends.
    pub(crate) fn edits_in_effect(
        &mut self,
        end: StepId,
        trial: Option<&Step>,
    ) -> Result<Vec<(StepId, Edit)>, HistoryError> {
        self.settle(end, true)?;
        let route = self.steps.route(end, trial, |_| None);
        let (mut edits, empty) = (Vec::new(), &self.empty.table);
        // Mostly the layouts alone give the addresses, and no table has to be built.
        let collect = |step, edit: &Edit| edits.push((step, edit.clone()));
        let layout = self.walk_lines(&route, route.steps(), empty.layout(), collect)?;
        if layout.is_some() {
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
        self.settle(step, false)?;
        let kept = |span: Span| {
            let held = self.latest_held(span);
            let since = Span::between(held.map_or(span.first, |held| held.0), span.last);
            held.max(self.latest_kept(since))
        };
        match self.layout_by_lines(step, kept)? {
            Some(layout) => Ok(layout),
            None => Ok(self.build(step)?.table.layout().clone()),
        }
    }

    /// Whether a session that holds no table would have to build one, or to go through many steps,
    /// to know the layout of `step`.
    pub(super) fn is_layout_costly(&self, step: StepId) -> bool {
        let earlier = |span: Span| self.latest_kept(span.overlap(Span::between(0, step.0 - 1))?);
        let start = self.steps.route(step, None, earlier).start;
        self.steps
            .movers
            .range(start..step)
            .nth(FEW_MOVERS)
            .is_some()
            || matches!(self.layout_by_lines(step, earlier), Ok(None))
    }

    /// The last of `steps` that keeps its layout.
    fn latest_kept(&self, steps: Span) -> Option<StepId> {
        let mut rewrites = self.steps.rewrites_in(steps);
        rewrites.rfind(|&step| self.steps.kept_layout(step).is_some())
    }

    /// `known` is asked for the latest step of a span whose layout is kept, or whose table is held.
    fn layout_by_lines(
        &self,
        step: StepId,
        known: impl Fn(Span) -> Option<StepId>,
    ) -> Result<Option<Layout>, HistoryError> {
        let movers = |span: &Span| {
            let movers = self
                .steps
                .movers
                .range(StepId(span.first)..=StepId(span.last));
            movers.map(|(&step, _)| step)
        };
        let route = self.steps.route(step, None, known);
        let start = self
            .steps
            .kept_layout(route.start)
            .unwrap_or(self.held(route.start).unwrap_or(&self.empty).table.layout());
        let steps = route.with_amends(route.spans.iter().flat_map(movers));
        self.walk_lines(&route, steps, start, |_, _| {})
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
            let known = self.steps.known_changes(step);
            let changes = match (edit.line_changes(self.pool())?, known) {
                (Some(changes), _) => changes,
                (None, Some(changes)) if walk.is_as_seen() => changes.clone(),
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
        trial: Option<&Step>,
        latest: StepId,
    ) -> (Route, Built) {
        let route = self.steps.route(end, trial, |span| {
            self.latest_held(span.overlap(Span::between(0, latest.0))?)
        });
        let start = self.held(route.start).unwrap_or(&self.empty).clone();
        (route, start)
    }

    pub(super) fn latest_held(&self, steps: Span) -> Option<StepId> {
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
