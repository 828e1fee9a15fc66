//! Rebuilding the table of a step from the nearest one that is held.

use std::ops::ControlFlow;

use super::History;
use super::error::HistoryError;
use super::snapshots::Snapshot;
use super::steps::Route;
use super::tree::StepId;
use super::walk::Stop;
use crate::table::{Edit, Span, Table, Work};

/// A move back by no more than this is likely the first of a run of undos.
const NEAR: u32 = 64;

impl History {
    pub(super) fn snapshot(&mut self, step: StepId) -> Result<Snapshot, HistoryError> {
        match self.held(step) {
            Some(snapshot) => Ok(snapshot.clone()),
            None => self.replay(step, None),
        }
    }

    /// The table of `end`, as if `without` were reverted there.
    pub(super) fn replay(
        &mut self,
        end: StepId,
        without: Option<StepId>,
    ) -> Result<Snapshot, HistoryError> {
        let (route, mut snapshot) = self.plan(end, without, end);
        let layout = snapshot.table.layout().clone();
        let undoing = self
            .working
            .0
            .0
            .checked_sub(end.0)
            .is_some_and(|back| back <= NEAR);
        let total: u32 = route.spans.iter().map(|span| span.len()).sum();
        let (mut left, mut work) = (total, 0);
        self.steps.walk(&route, &layout, |stop| {
            let cost = stop.apply_to(&mut snapshot.table)?;
            (snapshot.debt, work, left) = (snapshot.debt + cost, work + cost, left - 1);
            if stop.settled {
                self.snapshots.offer(stop.step, &mut snapshot);
                // With the steps 1, 2, 4, 8... back held too, each undo of a run replays only a few.
                if left == 0 || (undoing && left.is_power_of_two()) {
                    self.snapshots
                        .remember(stop.step, &snapshot, std::mem::take(&mut work));
                }
            }
            if cost > 64 || left % 1024 == 0 {
                self.progress.report((total - left).into(), total.into())?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(snapshot)
    }

    /// The edits in effect at the current step, oldest first, with the addresses that they have there,
    /// as if `without` were reverted.
    pub(crate) fn edits_in_effect(
        &self,
        without: Option<StepId>,
    ) -> Result<Vec<(StepId, Edit)>, HistoryError> {
        let mut edits = Vec::new();
        self.steps.walk(
            &self.steps.route(self.head(), without, |_| None),
            self.empty.table.layout(),
            |stop| {
                edits.extend(stop.edits.iter().map(|edit| (stop.step, edit.clone())));
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(edits)
    }

    /// The shortest route to `end` that starts no later than `latest`, and the snapshot that it starts from.
    pub(super) fn plan(
        &self,
        end: StepId,
        without: Option<StepId>,
        latest: StepId,
    ) -> (Route, Snapshot) {
        let route = self.steps.route(end, without, |span| {
            let span = span.overlap(Span::between(0, latest.0))?;
            self.snapshots
                .latest(span)
                .max(Some(self.working.0).filter(|step| span.contains(step.0)))
        });
        let start = self.held(route.start).unwrap_or(&self.empty).clone();
        (route, start)
    }

    fn held(&self, step: StepId) -> Option<&Snapshot> {
        if self.working.0 == step {
            Some(&self.working.1)
        } else {
            self.snapshots.get(step)
        }
    }
}

impl Stop<'_> {
    #[inline]
    pub(super) fn apply_to(&self, table: &mut Table) -> Result<Work, HistoryError> {
        let misfit = |cause| HistoryError::NoLongerFits {
            step: self.step,
            cause,
        };
        self.edits.iter().try_fold(
            0,
            |work, edit| Ok(work + table.apply(edit).map_err(misfit)?),
        )
    }
}
