//! Adding the steps of a pull to the history, one at a time. `bring` and `adjust` say which.

use std::rc::Rc;

use super::arrived::Arrived;
use super::sides::PullSide;
use super::{OURS, THEIRS};
use crate::edits::Edit;
use crate::history::origins::{CarriedAction, Link, NewStep, StepOrigin};
use crate::history::{History, HistoryError, Pace, StepId};
use crate::table::{Layout, Table};

pub(super) struct Builder<'a> {
    pub(super) history: &'a mut History,
    session: Rc<str>,
    /// Our head and theirs, with their layouts. Each line of the goal is in one of them.
    pub(super) heads: [(StepId, Layout); 2],
    pub(super) goal: Table,
    /// The steps that have been added so far.
    pub(super) made: Vec<NewStep>,
    /// It is worked out when an `INSERT` first needs it.
    pub(super) arrived: Option<Arrived>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        history: &'a mut History,
        session: Rc<str>,
        sides: &[PullSide; 2],
        goal: Table,
    ) -> Result<Builder<'a>, HistoryError> {
        let (ours, theirs) = (sides[OURS].head, sides[THEIRS].head);
        Ok(Builder {
            heads: [
                (ours, history.layout_of(ours)?),
                (theirs, history.layout_of(theirs)?),
            ],
            history,
            session,
            goal,
            made: Vec::new(),
            arrived: None,
        })
    }

    /// Reverts each of `steps` that can be reverted, newest first. [`Builder::adjust`] makes up for the rest.
    pub(super) fn take_back(&mut self, steps: &[StepId]) -> Result<(), HistoryError> {
        for &step in steps.iter().rev() {
            self.try_to_add(Link::Settles, CarriedAction::Revert(step))?;
        }
        Ok(())
    }

    /// Adds an edit that is the pull's own, and no copy of one of theirs.
    pub(super) fn add_own_edit(&mut self, edit: Edit) -> Result<(), HistoryError> {
        self.add(Link::Settles, CarriedAction::Edit(edit))
    }

    /// Returns whether the history took the step.
    pub(super) fn try_to_add(
        &mut self,
        link: Link,
        action: CarriedAction,
    ) -> Result<bool, HistoryError> {
        match self.add(link, action) {
            Err(interrupted @ HistoryError::Interrupted(_)) => Err(interrupted),
            added => Ok(added.is_ok()),
        }
    }

    pub(super) fn add(&mut self, link: Link, action: CarriedAction) -> Result<(), HistoryError> {
        // A step that they pulled from a third copy stays marked with that copy's name.
        let author = link
            .source()
            .and_then(|source| self.history.origin(source)?.session.clone());
        let origin = StepOrigin {
            link,
            session: author.or(Some(self.session.clone())),
            time: None,
        };
        let step = NewStep {
            parent: self.history.head(),
            origin,
            action,
        };
        self.history.progress.check()?;
        self.history.add_step(&step, Pace::Eager)?;
        let changes = self.history.line_changes(self.history.head());
        self.arrived = self.arrived.take().and_then(|arrived| match step.action {
            CarriedAction::Revert(_) | CarriedAction::Amend(_) => None,
            _ => arrived.with(changes, self.goal.layout()),
        });
        self.made.push(step);
        Ok(())
    }
}
