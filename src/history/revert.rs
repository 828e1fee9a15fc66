//! What a revert would do: the table that it gives, and the later steps that then act otherwise.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::History;
use super::error::HistoryError;
use super::steps::Step;
use super::tree::StepId;
use crate::table::{Diff, Table};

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
        self.steps.check_in_effect(target)?;
        let table = self.replay(self.head(), Some(target))?.table;
        // Reverting a revert matters from the edit that it is about in the end.
        let mut edit = target;
        while let Some(&Step::Revert(earlier)) = self.step(edit) {
            edit = earlier;
        }
        let (before, after) = (self.effects(edit, None)?, self.effects(edit, Some(target))?);
        let altered = before.by_step.iter().filter_map(|(&step, before)| {
            let after = after
                .by_step
                .get(&step)
                .filter(|after| (after.changed, after.digest) != (before.changed, before.digest))?;
            Some(Altered { step, cells_before: before.changed, cells_after: after.changed })
        });
        let compared_up_to = before.stopped_at.into_iter().chain(after.stopped_at).min();
        Ok(Preview { table, altered: altered.collect(), compared_up_to })
    }

    /// What each step after `since` does on the current line, as if `without` were reverted.
    fn effects(&self, since: StepId, without: Option<StepId>) -> Result<Effects, HistoryError> {
        let (route, mut snapshot) = self.plan(self.head(), without, since);
        let (layout, table) = (snapshot.table.layout().clone(), &mut snapshot.table);
        let mut effects = Effects { by_step: BTreeMap::new(), stopped_at: None };
        let started = Instant::now();
        self.steps.walk(&route, &layout, |stop| {
            self.progress.check()?;
            let before = (stop.step > since && !stop.edits.is_empty()).then(|| table.clone());
            stop.apply_to(table)?;
            let Some(before) = before else { return Ok(ControlFlow::Continue(())) };
            effects.by_step.insert(stop.step, Diff::new(&before, table, 0));
            let spent = effects.by_step.len() >= MOST_COMPARED || started.elapsed() > PATIENCE;
            effects.stopped_at = Some(stop.step).filter(|&step| spent && step != self.head());
            Ok(if spent { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok(effects)
    }
}
