//! The record of all steps, and of how they moved lines.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::error::HistoryError;
use super::tree::{StepId, StepTree};
use crate::edits::{Edit, Movement, Patch};
use crate::table::{Layout, LineChange, MadeFor, Span};

/// A revert and an amend both *rewrite* the past: their table is a replay of other edits.
#[derive(Clone)]
pub(crate) enum Step {
    Edit(Edit),
    Revert(StepId),
    Amend(Rc<Amend>),
}

impl Step {
    /// The step that it reverts or amends.
    pub(crate) fn target(&self) -> Option<StepId> {
        match self {
            Step::Edit(_) => None,
            Step::Revert(target) => Some(*target),
            Step::Amend(amend) => Some(amend.target),
        }
    }

    /// Whether it is an amend whose edit may move lines.
    pub(super) fn brings_a_mover(&self) -> bool {
        matches!(self, Step::Amend(amend) if !matches!(amend.edit.movement(), Movement::None))
    }
}

pub(crate) struct Amend {
    pub(crate) target: StepId,
    /// Whether the edit comes just before the target, and not in place of it.
    pub(crate) is_before: bool,
    pub(crate) edit: Edit,
}

/// How a step may have moved rows or columns. Steps that only change cells have none. With these, a
/// replay knows the layout that each edit was typed in without building the table.
#[derive(Clone)]
pub(super) enum Mover {
    /// What an edit did to the layout that it was typed in. An edit such as `DELETE ROWS BLANK` has this
    /// even if it moved nothing, since after a revert it may. For such an edit that is read from a log,
    /// it is unknown until a replay needs it or passes it.
    Edit(OnceCell<Vec<LineChange>>),
    /// The layout that a rewrite left. For one that is read from a log, it is worked out only if an
    /// edit follows, since nothing else needs it.
    Rewrite(Option<Layout>),
}

impl Mover {
    /// `changes` is `None` if they are not known yet.
    pub(super) fn of(movement: Movement, changes: Option<Vec<LineChange>>) -> Option<Mover> {
        let changes = changes.map(OnceCell::from).unwrap_or_default();
        (!matches!(movement, Movement::None)).then_some(Mover::Edit(changes))
    }
}

/// What one step did to the layout of its parent, as a log has it: see `shortcut.rs`.
pub(crate) struct Shortcut {
    pub(crate) step: StepId,
    /// A name refers only to those before it.
    pub(crate) names: Vec<LineName>,
    /// In an insertion, each id is the number of a name, from 1.
    pub(crate) changes: Vec<LineChange>,
}

#[derive(Clone, Copy)]
pub(crate) enum LineName {
    /// A line that no edit made has the same id in every run.
    Id(u32),
    /// A line that this step made. If it was made for a cell, that cell's row and column are given as
    /// the numbers of earlier names.
    Made(StepId, MadeFor),
}

#[derive(Clone)]
pub(super) struct Steps {
    pub(super) tree: StepTree,
    /// Step `n` is at index `n - 1`.
    list: Vec<Step>,
    /// The reverts and the amends, each with its [`Steps::place_of`].
    rewrites: BTreeMap<StepId, StepId>,
    pub(super) movers: BTreeMap<StepId, Mover>,
    /// Steps that were read from a log without building their tables, so that how they moved lines may
    /// not be known yet. [`History::settle`](super::History::settle) works it out when a replay needs it.
    pub(super) unsettled: BTreeMap<StepId, Option<Rc<Shortcut>>>,
}

impl Steps {
    pub(super) fn new() -> Steps {
        Steps {
            tree: StepTree::new(),
            list: Vec::new(),
            rewrites: BTreeMap::new(),
            movers: BTreeMap::new(),
            unsettled: BTreeMap::new(),
        }
    }

    #[inline]
    pub(super) fn get(&self, step: StepId) -> Option<&Step> {
        self.list.get(step.0.checked_sub(1)? as usize)
    }

    #[inline]
    pub(super) fn edit(&self, step: StepId) -> Option<&Edit> {
        match self.get(step)? {
            Step::Edit(edit) => Some(edit),
            Step::Revert(_) | Step::Amend(_) => None,
        }
    }

    pub(super) fn amend(&self, step: StepId) -> Option<&Rc<Amend>> {
        match self.get(step)? {
            Step::Amend(amend) => Some(amend),
            Step::Edit(_) | Step::Revert(_) => None,
        }
    }

    /// The edit of an edit or of an amend.
    pub(super) fn own_edit(&self, step: StepId) -> Option<&Edit> {
        self.edit(step).or_else(|| Some(&self.amend(step)?.edit))
    }

    /// The step at whose place an amend's edit is made, or else `step` itself.
    pub(super) fn place_of(&self, step: StepId) -> StepId {
        self.rewrites.get(&step).copied().unwrap_or(step)
    }

    /// The edit from which on the tables differ once `target` is reverted or amended.
    pub(super) fn first_affected(&self, mut target: StepId) -> StepId {
        while let Some(earlier) = self.get(target).and_then(Step::target) {
            target = earlier;
        }
        target
    }

    /// [`Steps::first_affected`] for the target of a revert or an amend.
    pub(super) fn first_affected_by(&self, rewrite: &Step) -> StepId {
        self.first_affected(rewrite.target().unwrap_or_default())
    }

    /// Whether a step makes, reverts or replaces an edit that may move lines.
    pub(super) fn is_about_lines(&self, mut step: StepId) -> bool {
        loop {
            match self.get(step) {
                Some(own) if own.brings_a_mover() => return true,
                Some(Step::Amend(amend)) if amend.is_before => return false,
                Some(own) if let Some(target) = own.target() => step = target,
                _ => return self.movers.contains_key(&step),
            }
        }
    }

    /// The reverts and the amends among these steps, oldest first.
    pub(super) fn rewrites_in(&self, steps: Span) -> impl DoubleEndedIterator<Item = StepId> {
        let steps = StepId(steps.first)..=StepId(steps.last);
        self.rewrites.range(steps).map(|(&step, _)| step)
    }

    /// Whether a step is an empty one, such as a pull adds for an edit that has nothing to change here.
    pub(super) fn is_idle(&self, step: StepId) -> bool {
        let patch = self.edit(step).and_then(Edit::as_operation::<Patch>);
        patch.is_some_and(Patch::is_empty)
    }

    /// The edit or the amend at the end of a chain of reverts: `step` itself, or what it reverts, or what that reverts.
    pub(super) fn subject(&self, mut step: StepId) -> StepId {
        while let Some(&Step::Revert(target)) = self.get(step) {
            step = target;
        }
        step
    }

    pub(super) fn has_rewrites(&self) -> bool {
        !self.rewrites.is_empty()
    }

    pub(super) fn check(&self, step: StepId) -> Result<StepId, HistoryError> {
        let last = self.tree.last();
        if step <= last {
            Ok(step)
        } else {
            Err(HistoryError::NoSuchStep { step, last })
        }
    }

    #[inline(always)]
    pub(super) fn add_edit(&mut self, edit: Edit, mover: Option<Mover>) -> StepId {
        let step = self.tree.grow();
        if let Some(mover) = mover {
            self.movers.insert(step, mover);
        }
        self.list.push(Step::Edit(edit));
        step
    }

    /// Adds a revert or an amend. `layout` is the one that it leaves, if that is known.
    pub(super) fn add_rewrite(&mut self, rewrite: Step, layout: Option<Layout>) -> StepId {
        let step = self.tree.grow();
        let first = self.first_affected(rewrite.target().unwrap_or(step));
        // Even a revert of a mere value moves lines, if a later edit goes by that value.
        if rewrite.brings_a_mover() || self.movers.range(first..).next().is_some() {
            self.movers.insert(step, Mover::Rewrite(layout));
        }
        let place = match &rewrite {
            Step::Amend(amend) => self.place_of(amend.target),
            Step::Edit(_) | Step::Revert(_) => step,
        };
        self.rewrites.insert(step, place);
        self.list.push(rewrite);
        step
    }

    /// Whether `step` is a rewrite whose layout has not been worked out yet.
    pub(super) fn lacks_layout(&self, step: StepId) -> bool {
        !matches!(self.get(step), Some(Step::Edit(_)))
            && matches!(self.movers.get(&step), Some(Mover::Rewrite(None)))
    }

    /// Whether it has not been worked out yet how `step` moved lines.
    pub(super) fn lacks_moves(&self, step: StepId) -> bool {
        match self.movers.get(&step) {
            Some(Mover::Edit(changes)) => changes.get().is_none(),
            Some(Mover::Rewrite(layout)) => layout.is_none(),
            None => false,
        }
    }

    /// Keeps the layout that `step` left, if it lacks it.
    pub(super) fn note_layout(&mut self, step: StepId, layout: &Layout) {
        if self.lacks_layout(step) {
            self.movers
                .insert(step, Mover::Rewrite(Some(layout.clone())));
        }
    }

    /// Keeps how the edit of `step` moved lines where it was typed, unless that is known.
    pub(super) fn note_changes(&self, step: StepId, changes: Vec<LineChange>) {
        if let Some(Mover::Edit(known)) = self.movers.get(&step) {
            known.get_or_init(|| changes);
        }
    }

    /// How the edit of `step` moved lines where it was typed, if it may have and that is known.
    pub(super) fn known_changes(&self, step: StepId) -> Option<&Vec<LineChange>> {
        match self.movers.get(&step)? {
            Mover::Edit(changes) => changes.get(),
            Mover::Rewrite(_) => None,
        }
    }

    /// The layout that a step left, if it is a rewrite that keeps it.
    pub(super) fn kept_layout(&self, step: StepId) -> Option<&Layout> {
        match self.movers.get(&step)? {
            Mover::Rewrite(layout) => layout.as_ref(),
            Mover::Edit(_) => None,
        }
    }
}
