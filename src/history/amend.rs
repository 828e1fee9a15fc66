//! `amend`: a revert that puts another edit in the step's place. `route` and `walk` replay it.
//!
//! The new edit is typed for the table that the user saw before that step. If it is the same command
//! as the old one it makes the same new lines, so the later edits of those lines still find them.

use std::rc::Rc;

use super::error::HistoryError;
use super::origins::CarriedAction;
use super::steps::{Amend, Step};
use super::tree::TRIAL;
use super::walk::Walk;
use super::{History, StepId};
use crate::edits::Edit;
use crate::table::{Follower, Stranded, Table};

impl History {
    /// The step at whose place an amend's edit is made. For any other step, that is the step itself.
    pub(crate) fn place_of(&self, step: StepId) -> StepId {
        self.steps.place_of(step)
    }

    /// The edit that a step makes, or that it puts into the past.
    pub(crate) fn edit_of(&self, step: StepId) -> Option<&Edit> {
        self.steps.own_edit(step)
    }

    /// The step whose edit an amend has replaced.
    pub(crate) fn replaced_by(&self, step: StepId) -> Option<StepId> {
        let amend = self.steps.amend(step)?;
        (!amend.is_before).then_some(amend.target)
    }

    /// The step that has the place of `step` at the head: its last amend, or else itself.
    pub(crate) fn latest_version(&self, mut step: StepId) -> Result<StepId, HistoryError> {
        let cancelled = self.steps.cancelled_since(step)?;
        while let Some(&by) = cancelled.get(&step) {
            if self.steps.amend(by).is_none() {
                return Err(HistoryError::Reverted { step, by });
            }
            step = by;
        }
        Ok(step)
    }

    /// The table that the edit of `amend` would be made on.
    pub(crate) fn table_before(&mut self, amend: &Rc<Amend>) -> Result<Table, HistoryError> {
        let (head, trial) = (self.head(), Step::Amend(amend.clone()));
        self.prepare(&trial)?;
        self.settle(head, true)?;
        let (route, built) = self.shortest_route(head, Some(&trial), head);
        let (mut table, mut walk) = (built.table, Walk::new(&self.steps, &route));
        for step in route.steps().take_while(|&step| step != TRIAL) {
            if let Some(edit) = walk.edit(step, table.layout())?.filter(|it| !it.is_guard()) {
                edit.apply(&mut table, &self.progress)
                    .map_err(|cause| HistoryError::misfit(step, cause))?;
            }
        }
        Ok(table)
    }

    /// What an amend needs before it is replayed, also when it comes from a log.
    pub(super) fn prepare_amend(&mut self, amend: &Amend) -> Result<(), HistoryError> {
        if self.is_import(amend.target) || amend.edit.as_import().is_some() {
            return Err(HistoryError::AmendsImport);
        }
        if let Some(old) = self.edit_of(amend.target).filter(|_| !amend.is_before) {
            amend.edit.take_over_lines_of(old);
        }
        // The layout after a stored revert is worked out only when an edit follows it. If the amend's
        // edit goes directly after such a revert, that layout is needed now.
        let place = self.place_of(amend.target);
        if self.steps.edit(place).is_none()
            && let Some(parent) = self.tree().parent(place)
            && self.steps.lacks_layout(parent)
        {
            let layout = self.layout_of(parent)?;
            self.steps.note_layout(parent, &layout);
        }
        Ok(())
    }

    /// For `pick` and `pull`: what amends the same edit at the head as the amend `step` did elsewhere.
    pub(super) fn carry_amend(
        &mut self,
        step: StepId,
        amend: &Amend,
    ) -> Result<CarriedAction, HistoryError> {
        let stranded = |cause| HistoryError::Stranded { step, cause };
        let line = self.line_to(self.head());
        // Say 5 amends 2, and `step` amends 5. This line may have step 2 without step 5, so the target
        // is sought back along the chain of amends.
        let mut targets = std::iter::successors(Some(amend.target), |&it| self.replaced_by(it));
        let here = targets.find_map(|target| {
            self.edit_of(target)?;
            line.edits.get(&self.root_edit(target))?.in_effect
        });
        let target =
            self.latest_version(here.ok_or(HistoryError::NothingToAmend(amend.target))?)?;
        let mut layout_before = |step| {
            let place = self.place_of(step);
            self.layout_of(self.tree().before(place))
        };
        let (there, here) = (layout_before(amend.target)?, layout_before(target)?);
        let edit = match there.is_related_to(&here) {
            true => amend.edit.follow(&Follower::new(&there, &here)),
            false => Err(Stranded::Gone),
        };
        Ok(CarriedAction::Amend(Rc::new(Amend {
            target,
            is_before: amend.is_before,
            edit: edit.map_err(stranded)?,
        })))
    }
}
