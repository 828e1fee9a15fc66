//! Going through the steps of a replay, and keeping each edit on the cells that it was typed for.
//!
//! ```text
//! step                 the user saw    a replay of step 3 has
//! 1  INSERT ROW 1      (empty), tea    tea                       1 is left out
//! 2  SET A2 rice       (empty), rice   rice                      so 2 must become SET A1 rice
//! 3  revert 1          rice            rice
//! ```
//!
//! From a reverted step up to the revert that cancels it, a replay makes tables that the user never
//! saw. On such a stretch the walk keeps track of the layout that the user did see, and moves each
//! edit from that layout to the replay's. Everywhere else the two are the same, and edits stay as typed.
//!
//! The same holds from an amended step up to its amend, whose edit was typed for the layout there.

use std::borrow::Cow;
use std::collections::btree_map;
use std::iter::Peekable;
use std::slice;

use super::error::HistoryError;
use super::route::{PlacedAmend, Route};
use super::steps::{Mover, Steps};
use super::tree::StepId;
use crate::edits::{Edit, Movement};
use crate::table::{Follower, Layout, LineChange};

pub(super) struct Walk<'a> {
    steps: &'a Steps,
    /// The reverted steps that are still ahead, each with the revert that cancels it.
    cancelled: Peekable<btree_map::Iter<'a, StepId, StepId>>,
    /// The edits of amends that are still ahead.
    placed: Peekable<slice::Iter<'a, PlacedAmend>>,
    /// The step of the line that the walk has come to.
    position: StepId,
    /// From this step on, the replay gives the tables that the user saw again. It is the last of the
    /// reverts and amends of a step which the walk has passed.
    rejoins_at: StepId,
    /// `None` while the replay gives the tables that the user saw.
    seen: Option<SeenLayout>,
}

/// The layout that the user saw when they typed the next edit.
struct SeenLayout {
    layout: Layout,
    /// Whether it differs from the replay's; `None` if that has to be looked at again.
    differs: Option<bool>,
    /// Whether `layout` is only a copy of the replay's. That is so after a reverted import: the user's
    /// lines and the replay's then have nothing in common, so edits keep their addresses.
    is_stand_in: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn new(steps: &'a Steps, route: &'a Route) -> Walk<'a> {
        Walk {
            steps,
            cancelled: route.cancelled.iter().peekable(),
            placed: route.placed.iter().peekable(),
            position: route.start,
            rejoins_at: StepId::START,
            seen: None,
        }
    }

    /// Where on the line the last edit was made. For an amend's, that is the amended step.
    pub(super) fn position(&self) -> StepId {
        self.position
    }

    /// Whether the edits so far give the very table that the user saw at this step.
    pub(super) fn is_as_seen(&self) -> bool {
        self.rejoins_at <= self.position
    }

    /// The edit to make at `step`, where the replay has the layout `now`. There is none for a revert
    /// or a reverted step. Steps must come as [`Route::steps`] has them, and only those that move no
    /// lines may be skipped.
    #[inline]
    pub(super) fn edit(
        &mut self,
        step: StepId,
        now: &Layout,
    ) -> Result<Option<Cow<'a, Edit>>, HistoryError> {
        if let Some(placed) = self.placed.next_if(|placed| placed.amend == step) {
            return self.placed_edit(placed, now).map(Some);
        }
        self.come_to(step);
        let in_effect = self.pass_cancelled(step, now);
        let typed = self.steps.edit(step);
        let mut edit = typed.filter(|_| in_effect).map(Cow::Borrowed);
        let Some(seen) = &mut self.seen else {
            return Ok(edit);
        };

        if seen.differs_from(now)
            && let Some(as_typed) = edit
        {
            let moved = as_typed.follow(&Follower::new(&seen.layout, now));
            let moved = moved.map_err(|cause| HistoryError::Stranded { step, cause })?;
            edit = Some(Cow::Owned(moved));
        }
        // The puzzle's edits move no lines, and a long script has millions: they are not looked up.
        if !matches!(typed, Some(Edit::Small(_)))
            && let Some(mover) = self.steps.movers.get(&step)
        {
            // A stand-in may have recorded how reverted steps moved lines. A revert of an edit that only
            // changed values must not replace it with its own layout, or that record would be lost.
            let is_about_lines = || self.steps.is_about_lines(step);
            if !seen.is_stand_in || is_about_lines() {
                seen.update(mover, in_effect)?;
            }
        }
        Ok(edit)
    }

    fn placed_edit(
        &mut self,
        placed: &'a PlacedAmend,
        now: &Layout,
    ) -> Result<Cow<'a, Edit>, HistoryError> {
        self.come_to(placed.at);
        self.pass_cancelled(StepId(placed.at.0 - 1), now);
        self.rejoins_at = self.rejoins_at.max(placed.amend);
        let seen = self.seen.get_or_insert_with(|| SeenLayout::same_as(now));
        let mut edit = Cow::Borrowed(&placed.edit);
        if seen.differs_from(now) {
            let (moved, step) = (edit.follow(&Follower::new(&seen.layout, now)), placed.amend);
            edit = Cow::Owned(moved.map_err(|cause| HistoryError::Stranded { step, cause })?);
        } else if !matches!(edit.movement(), Movement::None) {
            seen.differs = None;
        }
        Ok(edit)
    }

    #[inline]
    fn come_to(&mut self, step: StepId) {
        self.position = step;
        if self.seen.is_some() && self.rejoins_at < step {
            self.seen = None;
        }
    }

    /// Takes note of the reverted steps up to `step`, and returns whether `step` itself is in effect.
    #[inline]
    fn pass_cancelled(&mut self, step: StepId, now: &Layout) -> bool {
        let mut in_effect = true;
        while let Some((&reverted, &revert)) = self.cancelled.next_if(|&(&next, _)| next <= step) {
            self.rejoins_at = self.rejoins_at.max(revert);
            in_effect = reverted != step;
            self.seen.get_or_insert_with(|| SeenLayout::same_as(now));
        }
        in_effect
    }
}

impl SeenLayout {
    fn same_as(now: &Layout) -> SeenLayout {
        SeenLayout {
            layout: now.clone(),
            differs: Some(false),
            is_stand_in: false,
        }
    }

    /// If the two have no lines in common, this becomes a stand-in, which does not differ.
    #[inline]
    fn differs_from(&mut self, now: &Layout) -> bool {
        if self.differs.is_none() && !self.layout.is_related_to(now) {
            (self.layout, self.is_stand_in) = (now.clone(), true);
        }
        *self.differs.get_or_insert_with(|| self.layout != *now)
    }

    /// Moves the lines as a step moved them for the user. `in_effect` is whether the replay makes it too.
    fn update(&mut self, mover: &Mover, in_effect: bool) -> Result<(), HistoryError> {
        let is_import = |change: &LineChange| matches!(change, LineChange::Replace(_));
        let changes = match mover {
            Mover::Edit(changes) => changes.get().map_or(&[][..], Vec::as_slice),
            Mover::Rewrite(_) => &[],
        };
        match mover {
            // No edit was typed after this rewrite, and the next one brings a layout of its own.
            Mover::Rewrite(None) => {}
            Mover::Rewrite(Some(layout)) => {
                *self = SeenLayout {
                    layout: layout.clone(),
                    differs: None,
                    is_stand_in: false,
                }
            }
            Mover::Edit(_) if changes.iter().any(is_import) => {
                self.is_stand_in = false;
                self.move_lines(changes)?;
                self.differs = None;
            }
            // What the edit did to the user's lines says nothing of what it does to the replay's. So
            // the stand-in is dropped, and the next step takes a fresh copy.
            Mover::Edit(_) if self.is_stand_in && in_effect && self.differs == Some(false) => {
                (self.layout, self.differs) = (Layout::unrelated(), None);
            }
            Mover::Edit(_) => {
                self.move_lines(changes)?;
                // Layouts that differ seldom become equal again, and it costs less to move an edit
                // needlessly than to compare them.
                self.differs = self.differs.filter(|&differs| differs);
            }
        }
        Ok(())
    }

    fn move_lines(&mut self, changes: &[LineChange]) -> Result<(), HistoryError> {
        for change in changes {
            self.layout.apply(change)?;
        }
        Ok(())
    }
}
