//! Steps that were not typed here: where each came from, and adding them as a log has them.
//!
//! ```text
//! 0 - 1 - 2 - 3 - 6 - 7 - 8      6 and 7 are pulled copies of 4 and 5, and 8 is an adjustment
//!          \             /
//!           4 - 5 - - - '        the other session's own steps; 8 has taken in 5
//! ```
//!
//! What `pick` and `pull` decide is stored as plain edits, so opening a log never decides again.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::error::HistoryError;
use super::steps::{Amend, Step};
use super::tree::{Move, StepId};
use super::{History, Pace};
use crate::base::clock::Time;
use crate::edits::{Edit, Insert};
use crate::syntax::Line;
use crate::table::{Dimension, Span, Stranded};

#[derive(Clone)]
pub(crate) struct StepOrigin {
    pub(crate) link: Link,
    /// The session that it was pulled from.
    pub(crate) session: Option<Rc<str>>,
    /// When it was made in that session. Only the steps of their branch have this, and not our copies.
    pub(crate) time: Option<Time>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Link {
    /// It was typed, in another session.
    Typed,
    /// `pick` made it from that step.
    Picked(StepId),
    /// `pull` made it from that step, for which it stands here.
    Pulled(StepId),
    /// `pull` made it on its own, to adjust the table to the one that both sides get.
    Settles,
}

impl Link {
    pub(crate) fn source(self) -> Option<StepId> {
        match self {
            Link::Picked(source) | Link::Pulled(source) => Some(source),
            Link::Typed | Link::Settles => None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct NewStep {
    pub(crate) parent: StepId,
    pub(crate) origin: StepOrigin,
    pub(crate) action: CarriedAction,
}

#[derive(Clone)]
pub(crate) enum CarriedAction {
    /// If it inserts lines, they get the ids that its source gave them.
    Edit(Edit),
    Revert(StepId),
    /// Its edit makes the same lines as that of its source, if it has one.
    Amend(Rc<Amend>),
    /// The import of its source once more. That is large, so it is not stored twice.
    Repeat,
    /// Brings back deleted lines: it inserts empty ones with the ids of `lines` in the table of `from`.
    Restore {
        dimension: Dimension,
        before: u32,
        from: StepId,
        lines: Span,
    },
}

/// All that one `pull` does.
#[derive(Clone)]
pub(crate) struct Pull {
    /// As it was typed.
    pub(crate) session: String,
    /// The other session's steps, and then the new ones of the current line.
    pub(crate) steps: Vec<NewStep>,
    pub(crate) head: StepId,
    /// Pairs of steps: the last step of a pull, and the other side's head. All that leads to the second
    /// has been dealt with at the first, so a later pull does not bring it again.
    pub(crate) taken_in: Vec<(StepId, StepId)>,
    pub(crate) tags: Vec<(String, StepId)>,
}

#[derive(Clone, Default)]
pub(super) struct Origins {
    pub(super) by_step: BTreeMap<StepId, StepOrigin>,
    pub(super) taken_in: BTreeMap<StepId, Vec<StepId>>,
    /// The sessions that were pulled, as they were typed.
    pub(super) pulled: BTreeSet<String>,
}

impl History {
    /// `None` for a step that was typed in this session.
    pub(crate) fn origin(&self, step: StepId) -> Option<&StepOrigin> {
        self.origins.by_step.get(&step)
    }

    /// The steps that were typed or picked in this session.
    pub(crate) fn own_steps(&self) -> impl Iterator<Item = StepId> {
        let is_own =
            |origin: &StepOrigin| matches!(origin.link, Link::Picked(_)) && origin.time.is_none();
        let steps = (1..=self.tree().last().0).map(StepId);
        steps.filter(move |&step| self.origin(step).is_none_or(is_own))
    }

    /// The pairs of [`Pull::taken_in`], of all pulls.
    pub(crate) fn taken_in(&self) -> impl Iterator<Item = (StepId, StepId)> {
        let pairs = self.origins.taken_in.iter();
        pairs.flat_map(|(&step, others)| others.iter().map(move |&other| (step, other)))
    }

    /// The step that `step` is a pulled copy of, through any number of pulls, or else `step` itself.
    /// A pick is no copy in this sense, since somebody chose to make it.
    pub(super) fn original(&self, mut step: StepId) -> StepId {
        while let Some(&StepOrigin {
            link: Link::Pulled(source),
            ..
        }) = self.origin(step)
        {
            step = source;
        }
        step
    }

    /// The step in which somebody typed the edit that `step` makes or reverts. It looks through any
    /// number of reverts, picks and pulls, so it identifies an edit across branches and copies.
    pub(super) fn root_edit(&self, step: StepId) -> StepId {
        let mut step = self.steps.subject(step);
        while let Some(source) = self.origin(step).and_then(|origin| origin.link.source()) {
            step = self.steps.subject(source);
        }
        step
    }

    /// Whether a pull made the step on its own.
    pub(super) fn settles(&self, step: StepId) -> bool {
        self.origin(step)
            .is_some_and(|origin| origin.link == Link::Settles)
    }

    /// If it is refused, the history may be left halfway. So a pull is worked out on a copy.
    pub(super) fn add_pull(&mut self, pull: &Pull, pace: Pace) -> Result<(), HistoryError> {
        let last_undone = self.tree().onward(self.head()).last();
        let redo_end = last_undone.map_or(self.head(), |span| StepId(span.last));
        for step in &pull.steps {
            self.add_step(step, Pace::Lazy)?;
        }
        // `redo` is to go where it went before, and not along the other session's branch.
        self.steps.tree.go(redo_end);
        self.go(Move::Goto(pull.head), pace)?;
        for &(step, other) in &pull.taken_in {
            let (step, other) = (self.check(step)?, self.check(other)?);
            self.origins.taken_in.entry(step).or_default().push(other);
        }
        self.origins.pulled.insert(pull.session.clone());
        for (name, step) in &pull.tags {
            self.tags.insert(name.clone(), self.check(*step)?);
        }
        Ok(())
    }

    pub(super) fn add_step(&mut self, step: &NewStep, pace: Pace) -> Result<(), HistoryError> {
        if step.parent != self.head() {
            self.go(Move::Goto(step.parent), pace)?;
        }
        let source = step
            .origin
            .link
            .source()
            .map(|source| self.check(source))
            .transpose()?;
        let original = source.and_then(|source| self.edit_of(source)).cloned();
        match step.action {
            CarriedAction::Revert(target) => self.rewrite(Step::Revert(target), pace)?,
            CarriedAction::Amend(ref amend) => {
                if let Some(original) = &original {
                    amend.edit.share_new_lines_of(original);
                }
                self.rewrite(Step::Amend(amend.clone()), pace)?;
            }
            CarriedAction::Repeat => self.edit(&original.ok_or(HistoryError::NotAnEdit)?, pace)?,
            CarriedAction::Edit(ref edit) => {
                if let Some(original) = &original {
                    edit.share_new_lines_of(original);
                }
                self.edit(edit, pace)?;
            }
            CarriedAction::Restore {
                dimension,
                before,
                from,
                lines,
            } => {
                let table = self.table_at(from)?;
                let there = table.layout();
                let turned = there.dimension_for(dimension, self.table()?.layout());
                let [ids] = there.ids_at(turned, lines)[..] else {
                    return Err(HistoryError::Stranded {
                        step: from,
                        cause: Stranded::Split,
                    });
                };
                let insert = Insert {
                    dimension,
                    before: Line::At(before),
                    count: ids.len(),
                };
                // It is made at once at any pace: only a table can tell if the lines are here already.
                self.make(&Edit::remaking(ids, insert))?;
            }
        }
        self.origins
            .by_step
            .insert(self.head(), step.origin.clone());
        Ok(())
    }
}
