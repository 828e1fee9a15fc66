//! The history: a tree of steps, with the table of any of them on demand.
//!
//! Typing a command and reading it from a log both end in [`History::apply`].

mod blame;
mod error;
mod event;
mod replay;
mod revert;
mod snapshots;
mod steps;
mod timeline;
mod tree;
mod walk;

use std::collections::BTreeMap;

pub(crate) use blame::{Cause, Reason};
pub(crate) use error::HistoryError;
pub(crate) use event::{Event, Move};
pub(crate) use revert::Preview;
pub(crate) use steps::Step;
pub(crate) use tree::{StepId, Tree};

use crate::clock::Time;
use crate::progress::Progress;
use crate::table::{Cell, Edit, Layout, NewLineId, Pool, Size, Source, Table, Value, Work};
use snapshots::{Snapshot, Snapshots};
use steps::Steps;
use timeline::Timeline;

/// What finding the way through a fork costs a replay.
const FORK_WORK: Work = 32;

/// When to build the table that an event leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    /// At once, so that a bad event is refused.
    Eager,
    /// For a stored log: moves build nothing, and from its first revert on nothing is built until
    /// it is asked for. That takes one replay in all, and not one for each revert.
    Lazy,
}

pub(crate) struct History {
    steps: Steps,
    snapshots: Snapshots,
    /// The table that edits are made on, and its step. It lags behind the head only at [`Pace::Lazy`].
    working: (StepId, Snapshot),
    empty: Snapshot,
    timeline: Timeline,
    tags: BTreeMap<String, StepId>,
    next_line: NewLineId,
    progress: Progress,
}

impl History {
    pub(crate) fn new(empty: Table, start: Time, progress: Progress) -> History {
        let empty = Snapshot {
            table: empty,
            debt: 0,
        };
        History {
            steps: Steps::new(),
            snapshots: Snapshots::new(empty.clone()),
            working: (StepId::START, empty.clone()),
            empty,
            timeline: Timeline::new(start),
            tags: BTreeMap::new(),
            next_line: NewLineId::FIRST,
            progress,
        }
    }

    /// Takes an event, or refuses it and stays as it was.
    #[inline(always)]
    pub(crate) fn apply(
        &mut self,
        event: &Event,
        time: Time,
        pace: Pace,
    ) -> Result<(), HistoryError> {
        match *event {
            Event::Edit(ref edit) => self.edit(edit.clone(), pace)?,
            Event::Revert(target) => self.revert(target, pace)?,
            Event::Move(to) => self.go(to, pace)?,
            Event::Tag(ref name) => drop(self.tags.insert(name.clone(), self.head())),
            Event::Print(cell, step) if pace == Pace::Eager => {
                return self.value(cell, step).map(drop);
            }
            Event::Print(_, Some(step)) => return self.check(step).map(drop),
            Event::Print(cell, None) if self.working.0 == self.head() => {
                return Ok(self.working.1.table.key(cell).map(drop)?);
            }
            Event::Print(..) | Event::Query(_) | Event::Save(_) | Event::Load(_) => return Ok(()),
        }
        self.timeline.note(time, self.head(), self.tree().last());
        Ok(())
    }

    /// The table at the current step.
    #[inline]
    pub(crate) fn table(&mut self) -> Result<&Table, HistoryError> {
        self.bring(self.head())?;
        Ok(&self.working.1.table)
    }

    /// The table at any step.
    pub(crate) fn table_at(&mut self, step: StepId) -> Result<Table, HistoryError> {
        Ok(self.snapshot(self.check(step)?)?.table)
    }

    /// A cell's value at the current step or at another.
    #[inline]
    pub(crate) fn value(
        &mut self,
        cell: Cell,
        step: Option<StepId>,
    ) -> Result<Value, HistoryError> {
        let read = |table: &Table| Ok(table.value(table.key(cell)?));
        match step {
            None => read(self.table()?),
            Some(step) => read(&self.table_at(step)?),
        }
    }

    /// The current table, held so that an undo of the next edit is a pointer move.
    pub(crate) fn hold_table(&mut self) -> Result<Table, HistoryError> {
        self.bring(self.head())?;
        let (step, snapshot) = &self.working;
        self.snapshots.remember(*step, snapshot, snapshot.debt);
        Ok(snapshot.table.clone())
    }

    #[inline]
    pub(crate) fn head(&self) -> StepId {
        self.steps.tree.head()
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.steps.tree
    }

    #[inline]
    pub(crate) fn pool(&self) -> &Pool {
        self.empty.table.pool()
    }

    pub(crate) fn first_size(&self) -> Size {
        self.empty.table.size()
    }

    /// `None` for step 0 and for a step that does not exist.
    pub(crate) fn step(&self, step: StepId) -> Option<&Step> {
        self.steps.get(step)
    }

    pub(crate) fn check(&self, step: StepId) -> Result<StepId, HistoryError> {
        self.steps.check(step)
    }

    pub(crate) fn tags(&self) -> &BTreeMap<String, StepId> {
        &self.tags
    }

    pub(crate) fn time_of(&self, step: StepId) -> Time {
        self.timeline.time_of(step)
    }

    /// Where the session stood at `time`.
    pub(crate) fn step_at(&self, time: Time) -> Result<StepId, HistoryError> {
        self.timeline
            .step_at(time)
            .ok_or(HistoryError::BeforeStart(self.time_of(StepId::START)))
    }

    /// The steps of the current line that are reverted, each with the step that reverts it.
    pub(crate) fn reverted(&self) -> BTreeMap<StepId, StepId> {
        self.steps.route(self.head(), None, |_| None).cancelled
    }

    /// Every file that was imported, on any branch.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.steps
            .movers
            .keys()
            .filter_map(|&step| match self.step(step) {
                Some(Step::Edit(Edit::Import(import))) => Some(&import.source),
                _ => None,
            })
    }

    #[inline(always)]
    fn edit(&mut self, mut edit: Edit, pace: Pace) -> Result<(), HistoryError> {
        let mut next_line = self.next_line;
        if let Edit::Insert { ids, count, .. } = &mut edit {
            *ids = next_line;
            next_line = next_line.after(*count)?;
        }
        if pace == Pace::Lazy && self.steps.has_reverts() {
            self.steps.add_edit(edit);
        } else {
            self.bring(self.head())?;
            let (step, snapshot) = &mut self.working;
            snapshot.debt += snapshot.table.apply(&edit)?
                + if *step == self.steps.tree.last() {
                    0
                } else {
                    FORK_WORK
                };
            *step = self.steps.add_edit(edit);
            self.snapshots.offer(*step, snapshot);
        }
        self.next_line = next_line;
        Ok(())
    }

    fn revert(&mut self, target: StepId, pace: Pace) -> Result<(), HistoryError> {
        if pace == Pace::Lazy {
            self.steps.check_in_effect(target)?;
            let layout = self
                .steps
                .movers
                .contains_key(&target)
                .then(|| self.layout_without(target))
                .transpose()?;
            self.steps.add_revert(target, layout);
        } else {
            self.check_revert(target)?;
            let mut snapshot = self.replay(self.head(), Some(target))?;
            let step = self
                .steps
                .add_revert(target, Some(snapshot.table.layout().clone()));
            self.snapshots.offer(step, &mut snapshot);
            self.working = (step, snapshot);
        }
        Ok(())
    }

    fn layout_without(&self, target: StepId) -> Result<Layout, HistoryError> {
        let known = |step: StepId| self.steps.movers.get(&step)?.as_ref();
        let route = self.steps.route(self.head(), Some(target), |span| {
            let movers = self
                .steps
                .movers
                .range(StepId(span.first)..=StepId(span.last));
            movers
                .rev()
                .find(|(_, layout)| layout.is_some())
                .map(|(&step, _)| step)
        });
        self.steps.layout_after(
            &route,
            known(route.start).unwrap_or(self.empty.table.layout()),
        )
    }

    fn go(&mut self, to: Move, pace: Pace) -> Result<(), HistoryError> {
        let target = match to {
            Move::Undo(count) => self
                .tree()
                .ancestor(self.head(), count)
                .map_err(HistoryError::UndoTooFar)?,
            Move::Redo(count) => self
                .tree()
                .descendant(self.head(), count)
                .map_err(HistoryError::RedoTooFar)?,
            Move::Goto(step) => self.check(step)?,
        };
        if pace == Pace::Eager {
            self.bring(target)?;
        }
        self.steps.tree.go(target);
        Ok(())
    }

    /// Makes the working table that of `step`.
    #[inline]
    fn bring(&mut self, step: StepId) -> Result<(), HistoryError> {
        if self.working.0 != step {
            self.working = (step, self.snapshot(step)?);
        }
        Ok(())
    }
}
