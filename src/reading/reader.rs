//! What every part of the reading has at hand.

use std::cell::RefCell;
use std::fmt::Display;

use super::known::{Corrections, Prior};
use super::model::{Contexts, Scores, Weights, traced};
use crate::base::progress::Progress;

pub(super) struct Reader<'a> {
    pub(super) corrections: &'a Corrections,
    pub(super) prior: Option<&'a Prior>,
    pub(super) weights: &'static Weights,
    pub(super) progress: &'a Progress,
    /// The signs of all that was scored, if the trainer has asked for them.
    pub(super) trace: Option<RefCell<String>>,
}

impl Reader<'_> {
    /// `subject` says in the trace what has these signs.
    pub(super) fn score(&self, subject: impl Display, contexts: &Contexts) -> Scores {
        if let Some(trace) = &self.trace {
            trace.borrow_mut().push_str(&traced(subject, contexts));
        }
        self.weights.score(contexts)
    }
}
