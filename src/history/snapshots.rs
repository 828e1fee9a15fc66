//! Which steps hold their table. The others get theirs by replay from the nearest one that does.

use std::collections::BTreeMap;

use super::tree::StepId;
use crate::table::{Span, Table, Work};

/// The least work between two checkpoints: a fraction of a millisecond of replay.
const INTERVAL: Work = 12_288;
/// How many slots each of the two sets may keep alive beside a small table: about 48 MB.
const BUDGET: u64 = 6 << 20;
/// Weights leave out groups and aliases, so there are limits by count as well.
const MOST_CHECKPOINTS: usize = 128;
const MOST_RECENT: usize = 48;

#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) table: Table,
    /// The work of replaying to here from a checkpoint.
    pub(super) debt: Work,
}

struct Held {
    snapshot: Snapshot,
    /// An upper estimate of the slots that only this snapshot keeps alive.
    weight: u64,
}

pub(super) struct Snapshots {
    /// Spread over the whole history, by work done. Step 0 is always here.
    checkpoints: BTreeMap<StepId, Held>,
    /// Around where the session has just been.
    recent: BTreeMap<StepId, Held>,
    interval: Work,
    /// Of the table at the last checkpoint.
    footprint: u64,
}

impl Snapshots {
    pub(super) fn new(empty: Snapshot) -> Snapshots {
        let checkpoints = BTreeMap::from([(
            StepId::START,
            Held {
                snapshot: empty,
                weight: 0,
            },
        )]);
        Snapshots {
            checkpoints,
            recent: BTreeMap::new(),
            interval: INTERVAL,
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

    pub(super) fn get(&self, step: StepId) -> Option<&Snapshot> {
        self.checkpoints
            .get(&step)
            .or_else(|| self.recent.get(&step))
            .map(|held| &held.snapshot)
    }

    /// Makes `step` a checkpoint if getting there has become costly. A larger table gets fewer,
    /// because each one ends up as a copy of much of it.
    #[inline]
    pub(super) fn offer(&mut self, step: StepId, snapshot: &mut Snapshot) {
        if snapshot.debt >= self.interval.max(self.footprint / 8) {
            self.checkpoint(step, snapshot);
        }
    }

    /// Holds `step` for a while. `work` is how far it is from another held step.
    pub(super) fn remember(&mut self, step: StepId, snapshot: &Snapshot, work: Work) {
        self.recent.insert(
            step,
            Held {
                snapshot: snapshot.clone(),
                weight: self.weigh(work),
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

    #[cold]
    fn checkpoint(&mut self, step: StepId, snapshot: &mut Snapshot) {
        self.footprint = snapshot.table.footprint();
        let weight = self.weigh(std::mem::take(&mut snapshot.debt));
        self.checkpoints.insert(
            step,
            Held {
                snapshot: snapshot.clone(),
                weight,
            },
        );
        if self.checkpoints.len() > MOST_CHECKPOINTS || self.is_over_budget(&self.checkpoints) {
            let mut keep = false;
            self.checkpoints.retain(|&held, _| {
                keep = !keep;
                keep || held == step
            });
            self.interval = self.interval.saturating_mul(2);
        }
    }

    /// At worst each unit of work copied a leaf, and at worst the whole table was copied.
    fn weigh(&self, work: Work) -> u64 {
        work.saturating_mul(64).min(self.footprint) + 1024
    }

    fn is_over_budget(&self, held: &BTreeMap<StepId, Held>) -> bool {
        held.values().map(|held| held.weight).sum::<u64>() > BUDGET.max(4 * self.footprint)
    }
}
