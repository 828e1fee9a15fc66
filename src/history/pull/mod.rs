//! `pull`: bringing in another copy's work, once its steps have been added here as a branch.
//!
//! There are two *sides*, ours and theirs, each a line of steps that ends in a head.
//!
//! 1. `sides` tells, for each step, whether the other side has it already.
//! 2. `changes` finds the cells and lines that each side changed by the steps that are new.
//! 3. `goal` works out the table that both sides are to get, and any conflicts. It compares the two
//!    heads cell by cell (`merge` and `lines`), by rules that treat both sides alike. That is why both
//!    get the same table, whichever of them pulls. `shapes` sees to tables that cannot be compared so.
//! 4. `bring` makes their new edits here, one by one, so that each is a step that can be reverted.
//! 5. Where the order of edits matters, the result is not the goal yet. Their `TRIM` may have trimmed
//!    a cell that we wrote, for example. `adjust` adds plain edits that make up the difference.

mod adjust;
mod arrived;
mod bring;
mod builder;
mod changes;
mod conflict;
mod goal;
mod lines;
mod merge;
mod shapes;
mod sides;
mod unsorted;

use std::rc::Rc;

use foldhash::HashSet;

pub(crate) use conflict::Conflicts;

use super::origins::NewStep;
use super::{History, HistoryError, Step, StepId};
use crate::edits::Patch;
use crate::table::{Diff, Table};
use builder::Builder;
use goal::Goal;
use sides::{PullSide, Status};

/// Whatever both sides have is kept in an array of two, at these indices.
const OURS: usize = 0;
const THEIRS: usize = 1;

/// Who wins conflicts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Winner {
    Ours,
    Theirs,
}

pub(crate) struct PullRequest {
    /// What to mark the new steps with.
    pub(crate) session: Rc<str>,
    pub(crate) their_head: StepId,
    /// Where both sessions stood after the last event that they share.
    pub(crate) parting: StepId,
    /// The steps that were typed or picked in our session, and those in theirs.
    pub(crate) own_steps: [HashSet<StepId>; 2],
    /// Without a winner, a conflict ends the pull.
    pub(crate) winner: Option<Winner>,
    /// The most conflicts to describe.
    pub(crate) most: usize,
}

#[derive(Default)]
pub(crate) struct PullResult {
    pub(crate) conflicts: Conflicts,
    /// The steps that were added. There are none if the head only moved on along their line.
    pub(crate) steps: Vec<NewStep>,
    /// Whether their line had a step that ours did not know of.
    pub(crate) had_new_steps: bool,
    pub(crate) warning: Option<String>,
}

impl History {
    /// Brings their line in at the head, unless there are conflicts and no winner. If it fails, the
    /// history may be left halfway. `id` gives a number for a step that is the same in every copy.
    pub(crate) fn take_in(
        &mut self,
        request: &PullRequest,
        id: impl Fn(StepId) -> u64,
    ) -> Result<PullResult, HistoryError> {
        let sides = self.sides(request);
        if self.is_only_ahead(&sides[THEIRS]) {
            self.steps.tree.go(request.their_head);
            return Ok(PullResult::default());
        }
        let (goal, conflicts) =
            self.goal(&sides, request, self.side_that_began_first(&sides, id))?;
        let has_conflicts = conflicts.total > 0;
        let mut result = PullResult {
            conflicts,
            had_new_steps: sides[THEIRS].has_new_steps(),
            ..PullResult::default()
        };
        if !has_conflicts || request.winner.is_some() {
            result.steps = self.add_steps_to(goal, &sides, request, has_conflicts)?;
            result.warning = self.warning_of_lost_order(&sides)?;
        }
        Ok(result)
    }

    /// Whether their line just goes on from our head, by steps that are all new to us.
    fn is_only_ahead(&self, theirs: &PullSide) -> bool {
        let mut further = theirs.line.steps.iter().filter(|&&step| step > self.head());
        self.tree().leads_to(self.head(), theirs.head)
            && further.all(|&step| theirs.status(step) == Status::New)
    }

    /// The side whose first new step is the older one. It breaks ties, such as whose row comes first
    /// where both inserted one, so it must be the same whichever side pulls.
    fn side_that_began_first(&self, sides: &[PullSide; 2], id: impl Fn(StepId) -> u64) -> usize {
        let age = |step| (self.time_of(step), id(step));
        let rank = |side: &PullSide| {
            let first_new = side.steps(Status::New).next();
            let began = first_new.map(|step| age(self.original(step)));
            // A side with no new step comes last.
            (began.is_none(), began, age(side.head))
        };
        if rank(&sides[THEIRS]) < rank(&sides[OURS]) {
            THEIRS
        } else {
            OURS
        }
    }

    /// Adds the steps that lead from our head to the goal, and returns them.
    fn add_steps_to(
        &mut self,
        goal: Goal,
        sides: &[PullSide; 2],
        request: &PullRequest,
        has_conflicts: bool,
    ) -> Result<Vec<NewStep>, HistoryError> {
        let [ours, theirs] = sides;
        let table = match &goal {
            Goal::Merged(table) => Table::clone(table),
            Goal::TableOf(side) => self.table_at(sides[*side].head)?,
        };
        let unwanted = self.steps_to_take_back(&goal, sides, has_conflicts);
        let unwanted = self.without_needless(unwanted, theirs, &table)?;
        let our_whole_table_won = has_conflicts && matches!(goal, Goal::TableOf(OURS));

        let mut builder = Builder::new(self, request.session.clone(), sides, table)?;
        if !our_whole_table_won {
            builder.take_back(&unwanted)?;
            builder.bring(ours, theirs)?;
        }
        builder.adjust()?;
        // Deciding a conflict is a step even if no cell changes, so that it can be undone.
        if has_conflicts && builder.made.is_empty() {
            builder.add_own_edit(Patch::default().into())?;
        }
        Ok(builder.made)
    }

    /// The steps of our line that they have undone, or that lose to their whole table. Oldest first.
    fn steps_to_take_back(
        &self,
        goal: &Goal,
        sides: &[PullSide; 2],
        has_conflicts: bool,
    ) -> Vec<StepId> {
        let [ours, theirs] = sides;
        let is_in_effect = |&step: &StepId| self.is_in_effect_on(ours, step);
        // If their line has the edit too, what they rejected is our last revert of it, so that is taken
        // back. If it lacks the edit, they rejected the edit itself. We may have several steps about it,
        // such as a revert and a pick, and only the one that puts it into effect is taken back.
        let is_to_be_reverted = |step: &StepId| {
            theirs.line.edits.contains_key(&self.root_edit(*step)) || is_in_effect(step)
        };
        let mut steps: Vec<StepId> = ours
            .steps(Status::Rejected)
            .filter(is_to_be_reverted)
            .collect();
        if matches!(goal, Goal::TableOf(THEIRS)) {
            // Their import replaces our edits by itself. Without one, these have to be reverted.
            let brings_import = self
                .new_edits(theirs)
                .iter()
                .any(|&step| self.is_import(step));
            if has_conflicts && !brings_import {
                steps.extend(ours.steps(Status::New).filter(is_in_effect));
                steps.sort();
            }
        } else {
            // An edit from before our last import does not reach the table.
            let is_import = |step: &&StepId| self.is_import(**step) && is_in_effect(step);
            let import = ours.line.steps.iter().rfind(is_import);
            steps.retain(|step| import.is_none_or(|import| step >= import));
        }
        steps
    }

    /// If our table is the goal already and they bring no edit, then a revert that changes cells
    /// would only have to be made up for again. This leaves those out of `reverted`, and also the
    /// empty steps that stand for an edit which could not be made here.
    fn without_needless(
        &mut self,
        mut reverted: Vec<StepId>,
        theirs: &PullSide,
        goal: &Table,
    ) -> Result<Vec<StepId>, HistoryError> {
        let progress = self.progress.clone();
        let is_goal = |table: &Table| {
            table.layout() == goal.layout()
                && Diff::new(table, goal, 0, &progress).is_ok_and(|diff| diff.is_empty())
        };
        if reverted.is_empty() || !self.new_edits(theirs).is_empty() || !is_goal(self.table()?) {
            return Ok(reverted);
        }
        reverted.retain(|&step| !self.steps.is_idle(step));
        let changes_nothing = |&step: &StepId| {
            let without = self.replay(self.head(), Some(&Step::Revert(step)));
            without.is_ok_and(|without| is_goal(&without.table))
        };
        Ok(reverted.into_iter().filter(changes_nothing).collect())
    }
}
