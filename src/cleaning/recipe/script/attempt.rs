//! What a line makes of a table: some steps, or a stop.

use std::rc::Rc;

use super::edition::Edition;
use crate::base::doubt::Doubt;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::edits::{
    Delete, Difference, Edit, Objections, Remarks, Roles, Scrutiny, Selection, Tried, Unpivot,
};
use crate::history::{Note, StepId};
use crate::syntax::Lines;
use crate::table::{Dimension, Table};

/// What a line needs from outside.
#[derive(Clone, Copy)]
pub(crate) struct Tools<'a> {
    pub(crate) progress: &'a Progress,
    /// Gives an edit what it needs from other files in order to be made on a table, as a `LOOKUP` does.
    pub(crate) complete: &'a dyn Fn(Edit, &Table) -> Result<Edit>,
    /// The reading of the edition, if that was made while the recipe was being written.
    pub(crate) read_ahead: Option<&'a Roles>,
}

/// The steps that a line has made on a copy of the table, and what it leaves for the next line.
pub(crate) struct Made {
    pub(crate) table: Table,
    /// `None` until a line has read the sheet.
    pub(crate) edition: Option<Rc<Edition>>,
    pub(crate) steps: Vec<Tried>,
    pub(crate) warnings: Vec<String>,
    /// The record of each `tidy` among the steps, with the index of its first step.
    pub(crate) tidies: Vec<(usize, Note)>,
}

impl Made {
    pub(crate) fn nothing(table: &Table, edition: Option<Rc<Edition>>) -> Made {
        Made {
            table: table.clone(),
            edition,
            steps: Vec::new(),
            warnings: Vec::new(),
            tidies: Vec::new(),
        }
    }

    /// Reads the edition again if the table has had a `ROLE` since it was read.
    pub(super) fn obey_roles(&mut self, progress: &Progress) -> Result<()> {
        if let Some(edition) = &mut self.edition {
            *edition = edition.corrected(&self.table, progress)?;
        }
        Ok(())
    }
}

/// Why a line does not fit an edition.
pub(crate) struct Stop {
    pub(crate) error: Error,
    /// The keys that `accept` would learn. If there are none, the line was refused.
    pub(crate) differences: Vec<String>,
    /// The session's step, if the line is a correction by hand.
    pub(crate) by_hand: Option<StepId>,
}

impl Stop {
    /// Whether the edition is its cause, and not a file that cannot be read, a limit or Ctrl-C.
    pub(crate) fn is_about_the_table(&self) -> bool {
        use ErrorKind::{Doubt, Invalid, LayoutChanged};
        matches!(self.error.kind(), Invalid | LayoutChanged | Doubt)
    }
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Stop {
            error: error.into(),
            differences: Vec::new(),
            by_hand: None,
        }
    }
}

/// A line at work. When it meets a difference, it objects and goes on as it would if that were
/// accepted, so nothing else is needed to accept one.
pub(super) struct Attempt<'a> {
    pub(super) made: Made,
    pub(super) objections: Objections,
    /// What to type in order to settle the first doubt.
    pub(super) remedy: Option<String>,
    pub(super) tools: Tools<'a>,
}

impl Attempt<'_> {
    pub(super) fn table(&self) -> &Table {
        &self.made.table
    }

    /// The reading of the table as it is.
    pub(super) fn read(&self) -> Result<Roles> {
        match self.tools.read_ahead {
            Some(roles) if roles.table.is_copy_of(self.table()) => Ok(roles.clone()),
            _ => Roles::read(self.table(), None, self.tools.progress),
        }
    }

    /// With no `fit header` before it, a line takes the table for its own first file.
    pub(super) fn edition(&mut self) -> Result<Rc<Edition>> {
        let edition = match self.made.edition.take() {
            Some(edition) => edition,
            None => Edition::own(self.read()?).into(),
        };
        Ok(self.made.edition.insert(edition).clone())
    }

    pub(super) fn object(&mut self, difference: Difference, reason: String) {
        self.objections.raise(difference, reason);
    }

    /// A doubt that has no guess can only be mended, unless the first file had it too.
    pub(super) fn doubt(&mut self, doubt: &Doubt) -> Result<()> {
        if !self.objections.allows(Difference::Doubt(doubt)) {
            Doubt::settle(std::slice::from_ref(doubt), true)?;
            self.object(Difference::Doubt(doubt), doubt.cause.clone());
            self.remedy.get_or_insert(doubt.remedy.clone());
        }
        Ok(())
    }

    pub(super) fn make(&mut self, edit: Edit) -> Result<()> {
        let edit = (self.tools.complete)(edit, self.table())?;
        let mut tried = edit.try_with(Scrutiny::Trial, self.table(), self.tools.progress)?;
        let Remarks { warnings, doubts } = std::mem::take(&mut tried.remarks);
        doubts.iter().try_for_each(|doubt| self.doubt(doubt))?;
        // Rows of some kind may well be absent from an edition, so nobody needs to hear of that.
        if !tried.edit.is::<Delete>() || !tried.line_changes.is_empty() {
            self.made.warnings.extend(warnings);
        }
        self.adopt(tried)
    }

    /// Takes a step that has been made on the table.
    pub(super) fn adopt(&mut self, tried: Tried) -> Result<()> {
        if let Some(unpivot) = tried.edit.as_operation::<Unpivot>() {
            self.judge_unpivoted(&unpivot.cols)?;
        }
        self.made.table = tried.table.clone();
        self.made.steps.push(tried);
        Ok(())
    }

    /// Makes no step if there are no `lines`, which ascend.
    pub(super) fn delete(&mut self, dimension: Dimension, lines: &[u32]) -> Result<()> {
        deletion(dimension, lines).map_or(Ok(()), |edit| self.make(edit))
    }

    /// The steps, unless there is an objection. That comes before any refusal that followed from it.
    pub(super) fn finish(self, outcome: Result<()>, by_hand: Option<StepId>) -> Result<Made, Stop> {
        let error = match outcome {
            _ if !self.objections.reasons.is_empty() => {
                Error::new(&self.objections).with_kind(ErrorKind::LayoutChanged)
            }
            Err(error) => error,
            Ok(()) => return Ok(self.made),
        };
        Err(Stop {
            error: self.remedy.into_iter().fold(error, Error::with_hint),
            differences: Vec::from_iter(self.objections.keys),
            by_hand,
        })
    }
}

/// The edit that deletes these lines, if there are any.
pub(crate) fn deletion(dimension: Dimension, lines: &[u32]) -> Option<Edit> {
    let selection = Selection::Listed(Lines::listing(dimension, lines)?);
    Some(Edit::new(Delete::of(dimension, selection)))
}
