//! Which steps hold their table. The others get theirs by replay from the nearest one that does.
//!
//! Tables share most of their memory, so a held table is weighed by the slots (cells of 8 bytes) that
//! it does not share with the one before it. `Work` is a rough count of the cells that edits visit.

use std::collections::BTreeMap;

use super::tree::StepId;
use crate::table::{Span, Table, Work};

/// The least work between two checkpoints. It is a fraction of a millisecond of replay.
const INTERVAL: Work = 12_288;
/// How many slots each of the two sets may keep alive beside a small table: about 48 MB.
const BUDGET: u64 = 6 << 20;
/// Weights leave out the aliases and the groups' lists, so there are limits by count as well.
const MOST_CHECKPOINTS: usize = 128;
const MOST_RECENT: usize = 48;
/// After less work than this since a checkpoint, a table is not worth measuring.
const SLIGHT: Work = 1024;

/// A step's table.
#[derive(Clone)]
pub(super) struct Built {
    pub(super) table: Table,
    /// The work of replaying to here from the last checkpoint. When that is high, this becomes one.
    pub(super) debt: Work,
}

#[derive(Clone)]
struct Held {
    built: Built,
    /// The slots that it does not share with the held step before it.
    weight: u64,
}

#[derive(Clone)]
pub(super) struct Snapshots {
    /// Spread over the whole history, by work done. Step 0 is always here.
    checkpoints: BTreeMap<StepId, Held>,
    /// Around where the session has just been.
    recent: BTreeMap<StepId, Held>,
    interval: Work,
    /// The work that the checkpoints cover.
    covered: Work,
    /// How many slots the table at the last checkpoint takes.
    footprint: u64,
}

impl Snapshots {
    pub(super) fn new(empty: Built) -> Snapshots {
        let checkpoints = BTreeMap::from([(
            StepId::START,
            Held {
                built: empty,
                weight: 0,
            },
        )]);
        Snapshots {
            checkpoints,
            recent: BTreeMap::new(),
            interval: INTERVAL,
            covered: 0,
            footprint: 0,
        }
    }

    /// The latest of `steps` that is held.
    pub(super) fn latest(&self, steps: Span) -> Option<StepId> {
        let latest = |held: &BTreeMap<StepId, Held>| {
            held.range(StepId(steps.first)..=StepId(steps.last))
                .next_back()
                .map(|(&step, _)| step)
        };
        latest(&self.checkpoints).max(latest(&self.recent))
    }

    pub(super) fn get(&self, step: StepId) -> Option<&Built> {
        self.checkpoints
            .get(&step)
            .or_else(|| self.recent.get(&step))
            .map(|held| &held.built)
    }

    /// Makes `step` a checkpoint if getting there has become costly. A larger table gets fewer,
    /// because each one ends up as a copy of much of it.
    #[inline]
    pub(super) fn offer(&mut self, step: StepId, built: &mut Built) {
        if built.debt >= self.interval.max(self.footprint / 8) {
            self.checkpoint(step, built);
        }
    }

    /// Holds `step` for a while.
    pub(super) fn remember(&mut self, step: StepId, built: &Built) {
        if self.get(step).is_some() {
            return;
        }
        let before = self
            .latest(Span::between(0, step.0))
            .and_then(|before| self.get(before));
        let weight = match before {
            // At worst each unit of work copied a leaf.
            Some(before) if (before.debt..before.debt + SLIGHT).contains(&built.debt) => {
                64 * (built.debt - before.debt)
            }
            Some(before) if self.footprint > BUDGET / MOST_RECENT as u64 => {
                built.table.footprint_beside(&before.table)
            }
            _ => self.footprint,
        };
        self.recent.insert(
            step,
            Held {
                built: built.clone(),
                weight,
            },
        );
        while self.recent.len() > MOST_RECENT
            || (self.recent.len() > 1 && self.is_over_budget(&self.recent))
        {
            // Steps well ahead go first: a run of undos needs the ones behind.
            match self.recent.last_key_value() {
                Some((newest, _)) if newest.0 > step.0.saturating_add(8) => self.recent.pop_last(),
                _ => self.recent.pop_first(),
            };
        }
    }

    /// Frees the recent tables that a run of undos has left behind, so that their memory serves for the
    /// next ones. To redo one of them takes only its own edit.
    pub(super) fn forget_after(&mut self, step: StepId) {
        self.recent.retain(|&held, _| held <= step);
    }

    #[cold]
    fn checkpoint(&mut self, step: StepId, built: &mut Built) {
        self.footprint = built.table.footprint();
        let debt = std::mem::take(&mut built.debt);
        if self.checkpoints.keys().next_back() < Some(&step) {
            self.covered += debt;
        }
        self.add_checkpoint(step, built.clone());
        if self.checkpoints.len() > MOST_CHECKPOINTS || self.is_over_budget(&self.checkpoints) {
            self.thin_out(step);
        }
    }

    fn add_checkpoint(&mut self, step: StepId, built: Built) {
        let before = self.checkpoints.range(..step).next_back();
        let weight = before.map_or(0, |(_, before)| {
            built.table.footprint_beside(&before.built.table)
        });
        self.checkpoints.insert(step, Held { built, weight });
    }

    /// Keeps every other checkpoint, and spaces the next ones as those are.
    fn thin_out(&mut self, newest: StepId) {
        for (index, (step, held)) in std::mem::take(&mut self.checkpoints)
            .into_iter()
            .enumerate()
        {
            if index % 2 == 0 || step == newest {
                self.add_checkpoint(step, held.built);
            }
        }
        self.interval = self
            .interval
            .max(self.covered / self.checkpoints.len() as u64);
    }

    fn is_over_budget(&self, held: &BTreeMap<StepId, Held>) -> bool {
        held.values().map(|held| held.weight).sum::<u64>() > BUDGET.max(4 * self.footprint)
    }
}
