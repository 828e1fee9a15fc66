//! What a revert or an amend would do: whether it may be made, the table that it gives, and the later steps
//! that then act otherwise.
//!
//! A revert is a replay without one step, and an amend is a replay with another edit in its place.
//! Either is refused if a later edit then loses its cells, or is refused itself.
//! It never lets an edit land on other cells than those that it was typed for,
//! with one exception: past a reverted import there are no such cells, and edits keep their addresses.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::History;
use super::error::HistoryError;
use super::snapshots::Built;
use super::steps::Step;
use super::tree::StepId;
use super::walk::Walk;
use crate::base::doubt::Doubt;
use crate::edits::{Edit, Scrutiny};
use crate::table::{Diff, EditError, Follower, Span, Stranded, Table};

/// Comparing a step takes two diffs, so only so many are compared, and only for so long.
const MOST_COMPARED: usize = 1000;
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Preview {
    pub(crate) table: Table,
    pub(crate) altered: Vec<Altered>,
    /// The last step that was compared, if later ones were not.
    pub(crate) compared_up_to: Option<StepId>,
}

/// A later step whose effect differs, with how many cells it changes before the revert and after it.
pub(crate) struct Altered {
    pub(crate) step: StepId,
    pub(crate) cells_before: u64,
    pub(crate) cells_after: u64,
}

struct Effects {
    /// How many cells each step changed, and the digest of its diff.
    by_step: BTreeMap<StepId, (u64, u64)>,
    stopped_at: Option<StepId>,
}

impl History {
    /// `rewrite` is a revert or an amend, whose edit is looked at with this `scrutiny`.
    pub(crate) fn preview(
        &mut self,
        rewrite: &Step,
        scrutiny: Scrutiny,
    ) -> Result<Preview, HistoryError> {
        self.scrutiny = scrutiny;
        let built = self.try_out(rewrite);
        self.scrutiny = Scrutiny::Replay;
        let table = built?.table;
        let first = self.steps.first_affected_by(rewrite);
        let is_before = matches!(rewrite, Step::Amend(amend) if amend.is_before);
        let since = StepId(first.0 - u32::from(is_before));
        let (before, after) = (
            self.effects(since, None)?,
            self.effects(since, Some(rewrite))?,
        );
        let altered = before.by_step.iter().filter_map(|(&step, before)| {
            let after = after.by_step.get(&step).filter(|&after| after != before)?;
            Some(Altered {
                step,
                cells_before: before.0,
                cells_after: after.0,
            })
        });
        let compared_up_to = before.stopped_at.into_iter().chain(after.stopped_at).min();
        Ok(Preview {
            table,
            altered: altered.collect(),
            compared_up_to,
        })
    }

    /// Fails unless the target of a revert or an amend is in effect. One from a log gets no other check.
    pub(super) fn prepare(&mut self, rewrite: &Step) -> Result<(), HistoryError> {
        self.steps
            .check_in_effect(rewrite.target().unwrap_or_default())?;
        match rewrite {
            Step::Amend(amend) => self.prepare_amend(amend),
            Step::Edit(_) | Step::Revert(_) => Ok(()),
        }
    }

    /// The table that a revert or an amend gives, if it may be made.
    pub(super) fn try_out(&mut self, rewrite: &Step) -> Result<Built, HistoryError> {
        self.prepare(rewrite)?;
        self.check_traceable(rewrite)?;
        let built = self.replay(self.head(), Some(rewrite));
        let built = match rewrite {
            Step::Amend(_) => built.map_err(HistoryError::of_amend)?,
            Step::Edit(_) | Step::Revert(_) => built?,
        };
        self.settle_later_doubts(rewrite)?;
        Ok(built)
    }

    /// Refuses if a later edit is in doubt on the table that it now meets, as a `SORT` of dates is
    /// once their `DATE` is reverted. One that was in doubt before has been accepted already.
    fn settle_later_doubts(&mut self, rewrite: &Step) -> Result<(), HistoryError> {
        let mut later = std::mem::take(&mut self.later_doubts);
        let Scrutiny::New { accepts } = self.scrutiny else {
            return Ok(());
        };
        if later.is_empty() {
            return Ok(());
        }
        let first = self.steps.first_affected_by(rewrite);
        let (route, built) = self.shortest_route(self.head(), None, StepId(first.0 - 1));
        let (mut table, mut walk) = (built.table, Walk::new(&self.steps, &route));
        for step in route.steps() {
            match walk.edit(step, table.layout())?.as_deref() {
                Some(Edit::Planned(planned)) if later.iter().any(|it| it.0 == step) => {
                    let performed = planned.perform(&mut table, &self.progress, Scrutiny::Trial)?;
                    later.retain(|it| it.0 != step || performed.remarks.doubts.is_empty());
                }
                Some(edit) if !edit.is_guard() => drop(edit.apply(&mut table, &self.progress)?),
                _ => {}
            }
        }
        let mut doubts = Vec::new();
        for (step, own) in later {
            doubts.extend(own.into_iter().map(|doubt| Doubt {
                cause: format!("the later step {step} would be in doubt: {}", doubt.cause),
                remedy: format!("`amend {step}` or `revert {step}` first"),
                ..doubt
            }));
        }
        let accepted = Doubt::settle(&doubts, accepts);
        self.warnings.extend(accepted.map_err(EditError::doubted)?);
        Ok(())
    }

    /// Fails if a later edit would shift unnoticed.
    ///
    /// Edits follow their cells past a reverted row or column edit, and keep their addresses past a
    /// reverted import. On a line with reverts of both, the two rules can disagree. After `import`,
    /// `INSERT ROW 1` and `SET A2 x`, with the first two reverted, one rule says A1 and the other A2.
    fn check_traceable(&mut self, rewrite: &Step) -> Result<(), HistoryError> {
        let target = rewrite.target().unwrap_or_default();
        let cancels = !matches!(rewrite, Step::Amend(amend) if amend.is_before);
        if !(rewrite.brings_a_mover() || (cancels && self.steps.is_about_lines(target))) {
            return Ok(());
        }
        let subject = self.steps.first_affected(target);
        let Some(other) = self.first_reverted_of_other_kind(subject) else {
            return Ok(());
        };
        let doubtful = match self.is_import(subject) {
            true => self.first_edit_that_differs(subject, rewrite)?,
            false => self.first_addressed_edit(subject, other)?,
        };
        doubtful.map_or(Ok(()), |step| {
            Err(HistoryError::Stranded {
                step,
                cause: Stranded::Untraceable,
            })
        })
    }

    pub(crate) fn is_import(&self, step: StepId) -> bool {
        self.steps.edit(step).and_then(Edit::as_import).is_some()
    }

    /// Looks at the reverts and amends after `subject` on the current line. If `subject` is an import, it
    /// gives the first row or column edit that one of them takes back, and otherwise the first import.
    fn first_reverted_of_other_kind(&self, subject: StepId) -> Option<StepId> {
        let rewrites = self
            .steps
            .rewrites_in(Span::between(subject.0, self.head().0));
        rewrites
            .filter(|&step| {
                self.tree().leads_to(step, self.head()) && self.steps.is_about_lines(step)
            })
            .map(|step| self.steps.first_affected(step))
            .filter(|&other| self.is_import(other) != self.is_import(subject))
            .min()
    }

    /// The first edit that would have another address after `rewrite`, which is about `import`.
    fn first_edit_that_differs(
        &mut self,
        import: StepId,
        rewrite: &Step,
    ) -> Result<Option<StepId>, HistoryError> {
        let (now, then) = (
            self.edits_in_effect(self.head(), None)?,
            self.edits_in_effect(self.head(), Some(rewrite))?,
        );
        let texts = self.pool().texts();
        let [now, then] = [&now, &then].map(|edits| {
            edits
                .iter()
                .filter(|(step, _)| *step != import)
                .map(|(step, edit)| (*step, edit.spell(&texts)))
        });
        Ok(now
            .zip(then)
            .find(|(now, then)| now != then)
            .map(|(now, then)| now.0.min(then.0)))
    }

    /// The first edit with an address in it that comes after both `mover` and `import`, and
    /// before any other import.
    fn first_addressed_edit(
        &mut self,
        mover: StepId,
        import: StepId,
    ) -> Result<Option<StepId>, HistoryError> {
        let edits = self.edits_in_effect(self.head(), None)?;
        let later = edits
            .iter()
            .filter(|(step, _)| self.place_of(*step) >= mover && *step != mover);
        let mut later = later.take_while(|(step, _)| !self.is_import(*step) || *step == import);
        let is_addressed = |edit: &Edit| edit.follow(&Follower::untraceable()).is_err();
        Ok(later
            .find(|(step, edit)| self.place_of(*step) > import && is_addressed(edit))
            .map(|&(step, _)| step))
    }

    /// What each step after `since` does on the current line, as if `trial` were made.
    fn effects(&self, since: StepId, trial: Option<&Step>) -> Result<Effects, HistoryError> {
        let (route, built) = self.shortest_route(self.head(), trial, since);
        let (mut table, mut walk) = (built.table, Walk::new(&self.steps, &route));
        let mut effects = Effects {
            by_step: BTreeMap::new(),
            stopped_at: None,
        };
        let started = Instant::now();
        for step in route.steps() {
            self.progress.check()?;
            let edit = walk.edit(step, table.layout())?;
            let Some(edit) = edit.filter(|edit| !edit.is_guard()) else {
                continue;
            };
            let before = (walk.position() > since).then(|| table.clone());
            edit.apply(&mut table, &self.progress)
                .map_err(|cause| HistoryError::misfit(step, cause))?;
            let Some(before) = before else { continue };
            let diff = Diff::new(&before, &table, 0, &self.progress)?;
            effects.by_step.insert(step, (diff.changed, diff.digest));
            if effects.by_step.len() >= MOST_COMPARED || started.elapsed() > PATIENCE {
                effects.stopped_at = Some(walk.position()).filter(|&step| step != self.head());
                break;
            }
        }
        Ok(effects)
    }
}
