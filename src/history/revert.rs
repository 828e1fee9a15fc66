//! What a revert would do: whether it may be made, the table that it gives, and the later steps
//! that then act otherwise.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::History;
use super::error::HistoryError;
use super::steps::Step;
use super::tree::StepId;
use crate::table::{Diff, Edit, Stranded, Table};

/// Comparing a step takes two diffs, so only so many are compared, and only for so long.
const MOST_COMPARED: usize = 1000;
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) struct Preview {
    pub(crate) table: Table,
    pub(crate) altered: Vec<Altered>,
    /// The last step that was compared, if later ones were not.
    pub(crate) compared_up_to: Option<StepId>,
}

/// A later step whose effect differs, with how many cells it changes in each world.
pub(crate) struct Altered {
    pub(crate) step: StepId,
    pub(crate) cells_before: u64,
    pub(crate) cells_after: u64,
}

struct Effects {
    by_step: BTreeMap<StepId, Diff>,
    stopped_at: Option<StepId>,
}

impl History {
    pub(crate) fn preview_revert(&mut self, target: StepId) -> Result<Preview, HistoryError> {
        self.check_revert(target)?;
        let table = self.replay(self.head(), Some(target))?.table;
        // Reverting a revert matters from the edit that it is about in the end.
        let edit = self.steps.subject(target);
        let (before, after) = (self.effects(edit, None)?, self.effects(edit, Some(target))?);
        let altered = before.by_step.iter().filter_map(|(&step, before)| {
            let after = after
                .by_step
                .get(&step)
                .filter(|after| (after.changed, after.digest) != (before.changed, before.digest))?;
            Some(Altered {
                step,
                cells_before: before.changed,
                cells_after: after.changed,
            })
        });
        let compared_up_to = before.stopped_at.into_iter().chain(after.stopped_at).min();
        Ok(Preview {
            table,
            altered: altered.collect(),
            compared_up_to,
        })
    }

    /// Fails unless `target` is in effect, and no later edit would shift unnoticed.
    ///
    /// Edits follow their cells past a reverted row or column edit, and keep their addresses past a
    /// reverted import. On a line with both, the two rules can disagree.
    pub(super) fn check_revert(&self, target: StepId) -> Result<(), HistoryError> {
        self.steps.check_in_effect(target)?;
        let (subject, head) = (self.steps.subject(target), self.head());
        if !self.steps.movers.contains_key(&subject) {
            return Ok(());
        }
        let is_import = |step| matches!(self.step(step), Some(Step::Edit(Edit::Import(_))));
        let reverts = self
            .steps
            .movers
            .range(subject..)
            .filter(|(_, layout)| layout.is_some())
            .map(|(&step, _)| step);
        let of_other_kind =
            reverts.filter(|&revert| is_import(self.steps.subject(revert)) != is_import(subject));
        let Some(other) = of_other_kind
            .filter(|&revert| self.tree().leads_to(revert, head))
            .map(|revert| self.steps.subject(revert))
            .min()
        else {
            return Ok(());
        };
        let now = self.edits_in_effect(None)?;
        let doubtful = if is_import(subject) {
            let then = self.edits_in_effect(Some(target))?;
            let [now, then] =
                [&now, &then].map(|edits| edits.iter().filter(|(step, _)| *step != subject));
            now.zip(then)
                .find(|(now, then)| now != then)
                .map(|(now, then)| now.0.min(then.0))
        } else {
            let later = now
                .iter()
                .filter(|(step, _)| *step > subject)
                .take_while(|(step, _)| !is_import(*step) || *step == other);
            let is_addressed = |edit: &Edit| {
                !matches!(
                    edit,
                    Edit::UpdateAll(..) | Edit::Resize(_) | Edit::Import(_)
                )
            };
            later
                .filter(|(step, edit)| *step > other && is_addressed(edit))
                .map(|&(step, _)| step)
                .next()
        };
        doubtful.map_or(Ok(()), |step| {
            Err(HistoryError::Stranded {
                step,
                cause: Stranded::Untraceable,
            })
        })
    }

    /// What each step after `since` does on the current line, as if `without` were reverted.
    fn effects(&self, since: StepId, without: Option<StepId>) -> Result<Effects, HistoryError> {
        let (route, mut snapshot) = self.plan(self.head(), without, since);
        let (layout, table) = (snapshot.table.layout().clone(), &mut snapshot.table);
        let mut effects = Effects {
            by_step: BTreeMap::new(),
            stopped_at: None,
        };
        let started = Instant::now();
        self.steps.walk(&route, &layout, |stop| {
            self.progress.check()?;
            let before = (stop.step > since && !stop.edits.is_empty()).then(|| table.clone());
            stop.apply_to(table)?;
            let Some(before) = before else {
                return Ok(ControlFlow::Continue(()));
            };
            effects
                .by_step
                .insert(stop.step, Diff::new(&before, table, 0));
            let spent = effects.by_step.len() >= MOST_COMPARED || started.elapsed() > PATIENCE;
            effects.stopped_at = Some(stop.step).filter(|&step| spent && step != self.head());
            Ok(if spent {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        })?;
        Ok(effects)
    }
}
