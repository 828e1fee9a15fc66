//! `pull`: taking in another line, once the other session's steps are a branch of this history.
//!
//! First the *goal* is worked out from the two tables and from what each side changed, cell by cell
//! and by rules that treat both sides alike. That is why both get the same table, whichever pulls.
//! Then their edits are made here one by one. Where their order matters the result is not yet the
//! goal, and a few plain edits settle the difference.

mod arrived;
mod conflict;
mod lines;
mod merge;
mod sides;
mod steps;
mod unsorted;

use std::rc::Rc;

use foldhash::HashSet;

use conflict::Conflict;
pub(crate) use conflict::Conflicts;

use super::carry::ids_of;
use super::origins::NewStep;
use super::{History, HistoryError, StepId};
use crate::edits::Patch;
use crate::table::{Diff, Dimension, Layout, LineChange, Span, Table};
use merge::Merge;
use sides::{Changes, Run, Side, Status, claims};
use steps::Builder;

/// The indexes of whatever comes in pairs.
const OURS: usize = 0;
const THEIRS: usize = 1;

/// Who wins conflicts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Winner {
    Ours,
    Theirs,
}

pub(crate) struct PullRequest {
    pub(crate) session: Rc<str>,
    pub(crate) their_head: StepId,
    /// Where both sessions stood after the last event that they share.
    pub(crate) parting: StepId,
    /// The steps that were typed or picked in our session, and in theirs.
    pub(crate) own_steps: [HashSet<StepId>; 2],
    /// Without one, conflicts end the pull.
    pub(crate) winner: Option<Winner>,
    /// The most conflicts to describe.
    pub(crate) most: usize,
}

#[derive(Default)]
pub(crate) struct Merged {
    pub(crate) conflicts: Conflicts,
    /// The steps that were added; none if the head only moved on along their line.
    pub(crate) steps: Vec<NewStep>,
    /// Whether their line had anything that ours did not know of.
    pub(crate) had_news: bool,
    pub(crate) warning: Option<String>,
}

/// The table that both sides get.
enum Goal {
    Mixed(Box<Table>),
    /// One side's, as it is.
    Whole(usize),
}

impl History {
    /// Takes in their line at the head, unless there are conflicts and no winner. It may be left halfway
    /// if it fails. A step's `id` is the same in every session that has it.
    pub(crate) fn take_in(
        &mut self,
        request: &PullRequest,
        id: impl Fn(StepId) -> u64,
    ) -> Result<Merged, HistoryError> {
        let heads = [self.head(), request.their_head];
        let sides = self.sides(heads, request);
        let had_news = sides[THEIRS].has_news();
        if self.tree().leads_to(heads[OURS], heads[THEIRS])
            && sides[THEIRS]
                .line
                .steps
                .iter()
                .all(|&step| step <= heads[OURS] || sides[THEIRS].status(step) == Status::New)
        {
            self.steps.tree.go(heads[THEIRS]);
            return Ok(Merged::default());
        }
        // The side with the older news comes first, and one with no news last.
        let rank = |step| (self.time_of(step), id(step));
        let seniority = sides.each_ref().map(|side| {
            let oldest_news = side
                .steps(Status::New)
                .next()
                .map(|step| rank(self.deed(step)));
            (oldest_news.is_none(), oldest_news, rank(side.head))
        });
        let first = usize::from(seniority[THEIRS] < seniority[OURS]);
        let (goal, conflicts) = self.goal(&sides, request, first)?;
        if conflicts.total > 0 && request.winner.is_none() {
            return Ok(Merged {
                conflicts,
                steps: Vec::new(),
                had_news,
                warning: None,
            });
        }
        let steps = self.reach(goal, &sides, request, conflicts.total > 0)?;
        Ok(Merged {
            conflicts,
            steps,
            had_news,
            warning: self.warning_of_lost_order(&sides)?,
        })
    }

    fn goal(
        &mut self,
        sides: &[Side; 2],
        request: &PullRequest,
        first: usize,
    ) -> Result<(Goal, Conflicts), HistoryError> {
        let winner = usize::from(request.winner == Some(Winner::Theirs));
        let heads = [
            self.table_at(sides[OURS].head)?,
            self.table_at(sides[THEIRS].head)?,
        ];
        let runs = [self.runs(&sides[OURS])?, self.runs(&sides[THEIRS])?];
        if !heads[OURS].layout().is_related_to(heads[THEIRS].layout()) {
            return self.goal_across_imports(&runs, winner);
        }
        let turner = match claims_on(&runs, Layout::is_transpose_of) {
            [true, false] => OURS,
            [false, true] => THEIRS,
            _ => first,
        };
        let layout = heads[turner].layout();
        if let Some(rivals) = self.rival_rebuilds(sides, layout)? {
            return Ok((
                Goal::Whole(winner),
                Conflicts::one(Conflict::Rebuilt(rivals)),
            ));
        }
        let (runs, progress) = (
            runs.map(|runs| self.related_runs(&runs, layout)),
            &self.progress,
        );
        let mut merge = Merge {
            tables: [
                heads[OURS].oriented_as(layout, progress)?,
                heads[THEIRS].oriented_as(layout, progress)?,
            ],
            sizes: heads.each_ref().map(Table::size),
            changes: [
                Changes::of(&runs[OURS], layout, progress)?,
                Changes::of(&runs[THEIRS], layout, progress)?,
            ],
            has_news: sides.each_ref().map(Side::has_news),
            winner,
            first,
            disputed: Vec::new(),
            progress,
        };
        let table = merge.table()?;
        Ok((
            Goal::Mixed(table.into()),
            Conflicts::new(merge.disputed, &heads, layout, request.most),
        ))
    }

    /// The two tables have no line in common, so one of them has to stand whole.
    fn goal_across_imports(
        &self,
        runs: &[Vec<Run>; 2],
        winner: usize,
    ) -> Result<(Goal, Conflicts), HistoryError> {
        Ok(match claims_on(runs, |a, b| !a.is_related_to(b)) {
            [true, false] if !self.has_changes(&runs[THEIRS])? => {
                (Goal::Whole(OURS), Conflicts::default())
            }
            [false, true] if !self.has_changes(&runs[OURS])? => {
                (Goal::Whole(THEIRS), Conflicts::default())
            }
            _ => (Goal::Whole(winner), Conflicts::one(Conflict::Import)),
        })
    }

    fn has_changes(&self, runs: &[Run]) -> Result<bool, HistoryError> {
        for run in runs.iter().filter(|run| run.status == Status::New) {
            if !Diff::new(&run.before, &run.after, 0, &self.progress)?.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A new edit of each side, such as a `SPLIT`, that both replace one line by new ones. Cell by cell
    /// they would not conflict, and the table would have everything twice.
    fn rival_rebuilds(
        &mut self,
        sides: &[Side; 2],
        layout: &Layout,
    ) -> Result<Option<[StepId; 2]>, HistoryError> {
        let mut replaced: [Vec<(StepId, [Vec<Span>; 2])>; 2] = Default::default();
        for side in [OURS, THEIRS] {
            for step in self
                .new_edits(&sides[side])
                .into_iter()
                .filter(|&step| self.rebuilds(step))
                .collect::<Vec<_>>()
            {
                let before = self
                    .table_at(self.tree().parent(step).unwrap_or(step))?
                    .oriented_as(layout, &self.progress)?;
                let after = self.table_at(step)?.oriented_as(layout, &self.progress)?;
                if before.layout().is_related_to(layout) {
                    let deleted = Diff::new(&before, &after, 0, &self.progress)?.deleted;
                    replaced[side].push((
                        step,
                        Dimension::BOTH.map(|dimension| {
                            Span::union(ids_of(before.layout(), dimension, &deleted))
                        }),
                    ));
                }
            }
        }
        let overlap = |a: &Vec<Span>, b: &Vec<Span>| a.iter().any(|&ids| ids.without(b) != [ids]);
        for (ours, our_lines) in &replaced[OURS] {
            for (theirs, their_lines) in &replaced[THEIRS] {
                if our_lines
                    .iter()
                    .zip(their_lines)
                    .any(|(a, b)| overlap(a, b))
                {
                    return Ok(Some([*ours, *theirs]));
                }
            }
        }
        Ok(None)
    }

    fn rebuilds(&self, step: StepId) -> bool {
        let changes = self.line_changes(step);
        changes
            .iter()
            .any(|change| matches!(change, LineChange::Insert { .. }))
            && changes
                .iter()
                .any(|change| matches!(change, LineChange::Delete(..)))
    }

    /// Adds the steps from our head to the goal.
    fn reach(
        &mut self,
        goal: Goal,
        sides: &[Side; 2],
        request: &PullRequest,
        is_disputed: bool,
    ) -> Result<Vec<NewStep>, HistoryError> {
        let [ours, theirs] = sides;
        let is_in_effect =
            |&step: &StepId| ours.line.edits[&self.root_edit(step)].in_effect == Some(step);
        // Of an edit that both lines have, only the last revert is ever rejected.
        let is_last_say = |&step: &StepId| {
            let edit = self.root_edit(step);
            theirs.line.edits.contains_key(&edit) || is_in_effect(&step)
        };
        let mut unwanted: Vec<StepId> = ours.steps(Status::Rejected).filter(is_last_say).collect();
        // An edit that our import has wiped away does not matter while that import stands.
        if !matches!(goal, Goal::Whole(THEIRS)) {
            let is_our_import = |step: &&StepId| self.is_import(**step) && is_in_effect(step);
            let import = ours.line.steps.iter().rfind(is_our_import);
            unwanted.retain(|step| import.is_none_or(|import| step >= import));
        }
        let brings_import = self
            .new_edits(theirs)
            .into_iter()
            .any(|step| self.is_import(step));
        let (table, brings) = match goal {
            Goal::Mixed(table) => (*table, true),
            Goal::Whole(OURS) => (self.table_at(ours.head)?, !is_disputed),
            Goal::Whole(_) => {
                if is_disputed && !brings_import {
                    unwanted.extend(ours.steps(Status::New).filter(is_in_effect));
                    unwanted.sort();
                }
                (self.table_at(theirs.head)?, true)
            }
        };
        // Taking back an edit only to put its cells right again would be two steps for nothing.
        if self.new_edits(theirs).is_empty() && is_same(&self.table()?.clone(), &table, self)? {
            let mut idle = Vec::new();
            for step in unwanted {
                let without = self.replay(ours.head, Some(step));
                if without
                    .is_ok_and(|without| is_same(&without.table, &table, self).unwrap_or(false))
                {
                    idle.push(step);
                }
            }
            unwanted = idle;
        }
        let heads = [ours.head, theirs.head];
        let mut builder = Builder {
            history: self,
            session: request.session.clone(),
            heads,
            goal: table,
            made: Vec::new(),
            arrived: None,
        };
        if brings {
            builder.take_back(&unwanted)?;
            builder.bring(ours, theirs)?;
        }
        builder.settle()?;
        // A decision is a step, so that it can be undone.
        if is_disputed && builder.made.is_empty() {
            builder.edit(Some(Patch::default().into()))?;
        }
        Ok(builder.made)
    }
}

fn is_same(a: &Table, b: &Table, history: &History) -> Result<bool, HistoryError> {
    Ok(a.layout() == b.layout() && Diff::new(a, b, 0, &history.progress)?.is_empty())
}

/// Which sides have a say in something about the layout, which `differ` compares.
fn claims_on(runs: &[Vec<Run>; 2], differ: fn(&Layout, &Layout) -> bool) -> [bool; 2] {
    claims(runs.each_ref().map(|runs| {
        let last = runs
            .iter()
            .rfind(|run| differ(run.before.layout(), run.after.layout()));
        last.map(|run| run.status)
    }))
}
