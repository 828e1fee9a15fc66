//! Walking a route: the edit that each step stands for, kept on the cells that it was typed for.
//!
//! From a cancelled step up to the revert that cancels it, the walk makes tables that the session
//! never had. There it also tracks the layout that the user saw, and moves each edit from that one to
//! the one that it meets. Anywhere else the two are the same, and the walk is *settled*.

use std::borrow::Cow;
use std::collections::btree_map;
use std::iter::Peekable;

use super::error::HistoryError;
use super::route::Route;
use super::steps::{Mover, Steps};
use super::tree::StepId;
use crate::edits::Edit;
use crate::table::{Follower, Layout, LineChange};

pub(super) struct Walk<'a> {
    steps: &'a Steps,
    cancelled: Peekable<btree_map::Iter<'a, StepId, StepId>>,
    /// The last of the reverts that cancel a step passed so far.
    settles_at: StepId,
    /// `None` while it is settled.
    seen: Option<Seen>,
}

/// What the user saw.
struct Seen {
    layout: Layout,
    /// Whether the walk's layout is another; `None` if lines have moved since that was found out.
    differs: Option<bool>,
    /// Whether the user's lines came from an import that is left out here, or the other way round.
    /// Edits then have no cells to follow, and `layout` is only a copy of the walk's, to keep their addresses.
    is_copy: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn new(steps: &'a Steps, route: &'a Route) -> Walk<'a> {
        Walk {
            steps,
            cancelled: route.cancelled.iter().peekable(),
            settles_at: StepId::START,
            seen: None,
        }
    }

    /// Whether the edits up to `step` give that step's own table.
    pub(super) fn is_settled_at(&self, step: StepId) -> bool {
        self.settles_at <= step
    }

    /// The edit to make at `step`, where the walk has the layout `now`; `None` for a revert or a
    /// cancelled step. Steps must come in order, and only those that move no lines may be skipped.
    #[inline]
    pub(super) fn edit(
        &mut self,
        step: StepId,
        now: &Layout,
    ) -> Result<Option<Cow<'a, Edit>>, HistoryError> {
        if self.seen.is_some() && self.settles_at < step {
            self.seen = None;
        }
        let mut in_effect = true;
        while let Some((&gone, &by)) = self.cancelled.next_if(|&(&gone, _)| gone <= step) {
            self.settles_at = self.settles_at.max(by);
            in_effect = gone != step;
            self.seen.get_or_insert_with(|| Seen {
                layout: now.clone(),
                differs: Some(false),
                is_copy: false,
            });
        }
        let typed = self.steps.edit(step);
        let mut edit = typed.filter(|_| in_effect).map(Cow::Borrowed);
        let Some(seen) = &mut self.seen else {
            return Ok(edit);
        };

        if seen.differs_from(now) {
            let follow = |edit: Cow<Edit>| {
                edit.follow(&Follower::new(&seen.layout, now))
                    .map(Cow::Owned)
            };
            edit = edit
                .map(follow)
                .transpose()
                .map_err(|cause| HistoryError::Stranded { step, cause })?;
        }
        if !matches!(typed, Some(Edit::Small(_)))
            && let Some(mover) = self.steps.movers.get(&step)
        {
            // A revert of a mere value leaves a copy as it is, with what it has noted of cancelled steps.
            let is_about_lines = || self.steps.movers.contains_key(&self.steps.subject(step));
            if !seen.is_copy || is_about_lines() {
                seen.pass(mover, in_effect)?;
            }
        }
        Ok(edit)
    }
}

impl Seen {
    #[inline]
    fn differs_from(&mut self, now: &Layout) -> bool {
        if self.differs.is_none() && !self.layout.is_related_to(now) {
            (self.layout, self.is_copy) = (now.clone(), true);
        }
        *self.differs.get_or_insert_with(|| self.layout != *now)
    }

    fn pass(&mut self, mover: &Mover, in_effect: bool) -> Result<(), HistoryError> {
        match mover {
            // No edit was typed on it, so the layout is not needed until the next revert gives its own.
            Mover::Revert(None) => {}
            Mover::Revert(Some(layout)) => {
                *self = Seen {
                    layout: layout.clone(),
                    differs: None,
                    is_copy: false,
                }
            }
            Mover::Edit(changes)
                if changes
                    .iter()
                    .any(|change| matches!(change, LineChange::Replace(_))) =>
            {
                self.is_copy = false;
                self.move_lines(changes)?;
                self.differs = None;
            }
            // What it did to the lines of another import says nothing of these. A copy is made anew.
            Mover::Edit(_) if self.is_copy && in_effect && self.differs == Some(false) => {
                (self.layout, self.differs) = (Layout::unrelated(), None);
            }
            Mover::Edit(changes) => {
                self.move_lines(changes)?;
                // Layouts that have parted seldom meet again, and following costs less than comparing.
                self.differs = self.differs.filter(|&differs| differs);
            }
        }
        Ok(())
    }

    fn move_lines(&mut self, changes: &[LineChange]) -> Result<(), HistoryError> {
        Ok(changes
            .iter()
            .try_for_each(|change| self.layout.apply(change))?)
    }
}
