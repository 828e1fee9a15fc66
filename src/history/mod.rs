//! The history: a tree of steps, with the table of any of them on demand.
//!
//! Typing a command and reading it from a log both end in [`History::apply`].

mod adopt;
mod amend;
mod annotations;
mod blame;
mod carry;
mod error;
mod event;
mod files_read;
mod labels;
mod notes;
mod origins;
mod pick;
mod pull;
mod repeatable;
mod replay;
mod reshaping;
mod revert;
mod route;
mod shortcut;
mod snapshots;
mod standing;
mod steps;
mod timeline;
mod tree;
mod walk;

use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) use blame::{Cause, Reason, explain_cells};
pub(crate) use error::HistoryError;
pub(crate) use event::{Event, Note};
pub(crate) use files_read::FileRead;
pub(crate) use origins::{CarriedAction, Link, NewStep, Pull, StepOrigin};
pub(crate) use pull::{Conflicts, PullRequest, Winner};
pub(crate) use revert::Preview;
pub(crate) use steps::{Amend, LineName, Shortcut, Step};
pub(crate) use tree::{Move, StepId, StepTree};

use crate::base::clock::Time;
use crate::base::doubt::Doubt;
use crate::base::progress::Progress;
use crate::edits::{Edit, Movement, Scrutiny};
use crate::table::{Cell, LineChange, Pool, Source, Table, Value, Work};
use annotations::Annotations;
use origins::Origins;
use snapshots::{Built, Snapshots};
use steps::{Mover, Steps};
use timeline::Timeline;

/// What finding the way through a fork costs a replay.
const FORK_WORK: Work = 32;

/// When to build the table that an event leads to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    /// At once, so that a bad event is refused.
    Eager,
    /// For a stored log. `undo`, `redo` and `goto` build no table. Edits are made as they come only until
    /// the first revert, amend, or edit such as `SORT` that moves lines by their contents. After that,
    /// steps are just recorded, and one replay at the end builds the last table. So a log does not take
    /// a replay for each revert. A script makes its moves in this way too.
    Lazy,
}

/// Every step of a session, and where the session stands.
///
/// ```text
/// 0 - 1 - 2 - 3             a step is an edit, a revert or an amend, and has one parent
///      \
///       4 - 5 - 6 - 7       6 is `revert 4`, so the table of 7 is made by the edits 1, 5 and 7
/// ```
///
/// These hold between any two calls:
///
/// - Steps are only ever added. The table of a step never changes: it is what the edits in effect on
///   its line make of the empty table, each kept on the cells that it was typed for.
/// - A refused event leaves no trace, except a pull, which is therefore made on a copy.
/// - Only some steps hold their table. Any other is replayed from one that does, and no caller can
///   tell which.
/// - The layout that each edit was typed in can be had without building a table, from the
///   [`Mover`]s of its line. That is what lets a replay move the edit when a revert has shifted lines.
#[derive(Clone)]
pub(crate) struct History {
    steps: Steps,
    snapshots: Snapshots,
    /// The table that edits are made on, and its step. It lags behind the head only at [`Pace::Lazy`].
    working: (StepId, Built),
    empty: Built,
    timeline: Timeline,
    tags: BTreeMap<String, StepId>,
    annotations: Annotations,
    origins: Origins,
    /// Each with the step at which it was made.
    notes: Vec<(StepId, Rc<Note>)>,
    files_read: Vec<FileRead>,
    /// What the last planned edit had to say.
    warnings: Vec<String>,
    /// The doubts of the edits that the last new revert or amend has made again.
    later_doubts: Vec<(StepId, Vec<Doubt>)>,
    /// Whether the event at hand comes from a log, where an `EXPECT` is never judged again.
    is_stored: bool,
    /// How closely the edit of the event at hand is looked at.
    scrutiny: Scrutiny,
    progress: Progress,
}

impl History {
    pub(crate) fn new(empty: Table, start: Time, progress: Progress) -> History {
        let empty = Built {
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
            annotations: Annotations::new(),
            origins: Origins::default(),
            notes: Vec::new(),
            files_read: Vec::new(),
            warnings: Vec::new(),
            later_doubts: Vec::new(),
            is_stored: false,
            scrutiny: Scrutiny::Replay,
            progress,
        }
    }

    /// As [`History::apply`], for an event from a log. What `EXPECT` takes for a note or a total may
    /// have changed since it was stored, and that must not make the log unreadable.
    #[inline(always)]
    pub(crate) fn apply_stored(
        &mut self,
        event: &Event,
        time: Time,
        pace: Pace,
    ) -> Result<(), HistoryError> {
        self.is_stored = true;
        let applied = self.apply(event, time, pace);
        self.is_stored = false;
        applied
    }

    /// As [`History::apply`], for an event that the user has just asked for. Only then does an edit
    /// look for its warnings and doubts.
    pub(crate) fn apply_new(
        &mut self,
        event: &Event,
        time: Time,
        scrutiny: Scrutiny,
    ) -> Result<(), HistoryError> {
        self.scrutiny = scrutiny;
        let applied = self.apply(event, time, Pace::Eager);
        self.scrutiny = Scrutiny::Replay;
        applied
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
            Event::Edit(ref edit) => {
                if !self.is_stored && edit.is_guard() {
                    edit.apply(&mut self.table()?.clone(), &self.progress)?;
                }
                self.edit(edit, pace)?;
            }
            Event::Revert(target) => self.rewrite(Step::Revert(target), pace)?,
            Event::Amend(ref amend) => self.rewrite(Step::Amend(amend.clone()), pace)?,
            Event::Shortcuts(ref shortcuts) => {
                for shortcut in shortcuts.iter().filter(|_| pace == Pace::Lazy) {
                    let step = self.check(shortcut.step)?;
                    self.steps.unsettled.insert(step, Some(shortcut.clone()));
                }
                return Ok(());
            }
            Event::Pick(ref step) => self.add_step(step, pace)?,
            Event::Pull(ref pull) => self.add_pull(pull, pace)?,
            Event::Move(to) => self.go(to, pace)?,
            Event::Note(ref note) => self.notes.push((self.head(), note.clone())),
            Event::Tag(ref name) => {
                self.tags.insert(name.clone(), self.head());
            }
            Event::Retag(ref name, Some(step)) => {
                self.tags.insert(name.to_string(), self.check(step)?);
            }
            Event::Retag(ref name, None) => {
                self.tags.remove(&**name);
            }
            Event::Annotate(step, ref text) => {
                let texts = self.annotations.entry(self.check(step)?).or_default();
                texts.push(text.clone());
            }
            Event::Print(cell, step) if pace == Pace::Eager => {
                return self.value(cell, step).map(|_| ());
            }
            Event::Print(_, Some(step)) => return self.check(step).map(|_| ()),
            Event::Print(cell, None) if self.working.0 == self.head() => {
                return Ok(self.working.1.table.check(cell)?);
            }
            Event::Print(..) | Event::Query(_) | Event::Save(_) => return Ok(()),
            Event::Load(_) => {}
        }
        self.files_read.extend(FileRead::by(event));
        self.timeline.note(time, self.head(), self.tree().last());
        Ok(())
    }

    /// What the planned edit that was just applied has to say, such as that it matched nothing.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// The table at the current step.
    #[inline]
    pub(crate) fn table(&mut self) -> Result<&Table, HistoryError> {
        self.work_on(self.head())?;
        Ok(&self.working.1.table)
    }

    /// The table at any step.
    pub(crate) fn table_at(&mut self, step: StepId) -> Result<Table, HistoryError> {
        Ok(self.build(self.check(step)?)?.table)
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
        self.work_on(self.head())?;
        let (step, built) = &self.working;
        self.snapshots.remember(*step, built);
        Ok(built.table.clone())
    }

    #[inline]
    pub(crate) fn head(&self) -> StepId {
        self.steps.tree.head()
    }

    pub(crate) fn tree(&self) -> &StepTree {
        &self.steps.tree
    }

    #[inline]
    pub(crate) fn pool(&self) -> &Pool {
        self.empty.table.pool()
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
        let elsewhere = self.origin(step).and_then(|origin| origin.time);
        elsewhere.unwrap_or_else(|| self.timeline.time_of(step))
    }

    /// Where the session stood at `time`.
    pub(crate) fn step_at(&self, time: Time) -> Result<StepId, HistoryError> {
        self.timeline
            .step_at(time)
            .ok_or(HistoryError::BeforeStart(self.time_of(StepId::START)))
    }

    /// The steps of the line to `end` that are reverted or amended there, each with the step that does so.
    pub(crate) fn reverted(&self, end: StepId) -> BTreeMap<StepId, StepId> {
        self.steps.whole_route(end).cancelled
    }

    /// How an edit moved lines where it was made. It must lead to a table that has been built.
    pub(crate) fn line_changes(&self, step: StepId) -> &[LineChange] {
        self.steps.known_changes(step).map_or(&[], Vec::as_slice)
    }

    /// Every file that was imported, on any branch.
    pub(crate) fn sources(&self) -> impl Iterator<Item = &Source> {
        self.steps
            .movers
            .keys()
            .filter_map(|&step| Some(&self.steps.edit(step)?.as_import()?.source))
    }

    #[inline(always)]
    fn edit(&mut self, edit: &Edit, pace: Pace) -> Result<(), HistoryError> {
        let waits = || self.steps.has_rewrites() || !self.steps.unsettled.is_empty();
        if pace == Pace::Lazy && (waits() || matches!(edit.movement(), Movement::ByContent)) {
            return self.defer(edit);
        }
        self.make(edit)
    }

    /// Applies an edit to the current table, and adds its step.
    #[inline(always)]
    fn make(&mut self, edit: &Edit) -> Result<(), HistoryError> {
        self.work_on(self.head())?;
        let (step, built) = &mut self.working;
        let fork_work = if *step == self.steps.tree.last() {
            0
        } else {
            FORK_WORK
        };
        match edit {
            Edit::Small(small) => {
                built.debt += built.table.apply_small(small)? + fork_work;
                *step = self.steps.add_edit(Edit::Small(*small), None);
            }
            Edit::Planned(_) if edit.is_guard() => {
                built.debt += fork_work;
                *step = self.steps.add_edit(edit.clone(), None);
                self.warnings.clear();
            }
            Edit::Planned(planned) => {
                let performed = planned.perform(&mut built.table, &self.progress, self.scrutiny)?;
                debug_assert!(
                    edit.line_changes(built.table.pool())?
                        .is_none_or(|declared| declared == performed.line_changes),
                    "an edit must move lines as its `movement` says"
                );
                built.debt += performed.work + fork_work;
                *step = self.steps.add_edit(
                    edit.clone(),
                    Mover::of(edit.movement(), Some(performed.line_changes)),
                );
                self.warnings = performed.remarks.warnings;
            }
        }
        self.snapshots.offer(*step, built);
        Ok(())
    }

    /// Adds an edit's step without building a table. [`History::settle`] does later what a replay needs.
    #[inline(never)]
    fn defer(&mut self, edit: &Edit) -> Result<(), HistoryError> {
        let (parent, line_changes) = (self.head(), edit.line_changes(self.pool())?);
        if self.steps.lacks_layout(parent) {
            self.steps.unsettled.entry(parent).or_default();
        }
        let is_known = line_changes.is_some();
        let mover = Mover::of(edit.movement(), line_changes);
        let step = self.steps.add_edit(edit.clone(), mover);
        if !is_known {
            self.steps.unsettled.insert(step, None);
        }
        Ok(())
    }

    /// Adds a revert or an amend.
    fn rewrite(&mut self, rewrite: Step, pace: Pace) -> Result<(), HistoryError> {
        if pace == Pace::Lazy {
            self.prepare(&rewrite)?;
            self.steps.add_rewrite(rewrite, None);
        } else {
            let mut built = self.try_out(&rewrite)?;
            let layout = built.table.layout().clone();
            let step = self.steps.add_rewrite(rewrite, Some(layout));
            self.snapshots.offer(step, &mut built);
            self.working = (step, built);
        }
        Ok(())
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
            self.work_on(target)?;
        }
        self.steps.tree.go(target);
        Ok(())
    }

    /// Makes the working table that of `step`.
    #[inline]
    fn work_on(&mut self, step: StepId) -> Result<(), HistoryError> {
        if self.working.0 != step {
            self.working = (step, self.build(step)?);
            self.steps.note_layout(step, self.working.1.table.layout());
        }
        Ok(())
    }
}
