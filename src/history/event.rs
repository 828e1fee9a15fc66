//! What can happen in a session. The log is a list of these, each with its time.

use std::rc::Rc;

use super::origins::{NewStep, Pull};
use super::steps::{Amend, Shortcut};
use super::tree::{Move, StepId};
use crate::edits::Edit;
use crate::table::Cell;

#[derive(Clone)]
pub(crate) enum Event {
    Edit(Edit),
    Revert(StepId),
    Amend(Rc<Amend>),
    /// How some steps moved lines, which lets the session open sooner.
    Shortcuts(Rc<[Rc<Shortcut>]>),
    Pick(Rc<NewStep>),
    Pull(Rc<Pull>),
    Move(Move),
    /// Names the current step.
    Tag(String),
    /// Gives the name to another step, or to none.
    Retag(Box<str>, Option<StepId>),
    /// Says why a step was made, in place of what was said before.
    Annotate(StepId, Rc<str>),
    /// At the current step or at another. A replay answers it again.
    Print(Cell, Option<StepId>),
    /// Any other command that changes nothing, as it was typed.
    Query(String),
    /// Says how the current step came about.
    Note(Rc<Note>),
    /// The session was saved under this name or path.
    Save(String),
    /// The session was opened from this name or path.
    Load(String),
}

/// What the log says of how steps came about.
pub(crate) enum Note {
    /// A `tidy` has made this step and the next, one for each of `purposes`, or else has made none.
    /// `line` is the line of a recipe that does the same again.
    Tidy { line: String, purposes: Vec<String> },
    /// A plain `tidy` of an earlier release has ended, whether or not it made steps.
    Tidied,
    /// From an earlier release too: an edit that `tidy --long` left out before this step, since the
    /// file did not need it. Another edition may, so a recipe includes it.
    Spared(String),
    /// A line of a recipe has made the last `steps` steps. `lines` has its `mend` lines, if any, and
    /// then the line itself.
    Followed { steps: u32, lines: String },
    /// These lines of a recipe have yet to be run. There are none once it has been finished.
    Waiting(String),
}
