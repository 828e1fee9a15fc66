//! What a line makes of a table: some steps, or a stop.

use crate::base::doubt::Doubt;
use crate::base::error::{Error, ErrorKind};
use crate::base::progress::Progress;
use crate::edits::{Delete, Differences, Edit, Scrutiny, Selection};
use crate::history::StepId;
use crate::syntax::Lines;
use crate::table::{Cell, Dimension, EditError, Span, Table};
use crate::values::trim;

/// The steps that a line made on a copy of the table.
pub(crate) struct Made {
    pub(crate) table: Table,
    pub(crate) edits: Vec<Edit>,
    pub(crate) warnings: Vec<String>,
    /// Those of its edits, which have been made by their best guesses.
    pub(crate) doubts: Vec<Doubt>,
}

/// Why a line does not fit an edition.
pub(crate) struct Stop {
    pub(crate) error: Error,
    /// What `accept` would learn. If there is nothing, the table has to be mended.
    pub(crate) differences: Vec<String>,
    /// The session's step, if the line is a correction by hand.
    pub(crate) by_hand: Option<StepId>,
}

impl Stop {
    /// Whether the edition is its cause, and not a file that cannot be read, a limit or Ctrl-C.
    pub(crate) fn is_about_the_table(&self) -> bool {
        matches!(
            self.error.kind(),
            ErrorKind::Invalid | ErrorKind::LayoutChanged | ErrorKind::Doubt
        )
    }

    /// The first clause of its cause, which says what kind of refusal it is.
    pub(super) fn gist(&self) -> String {
        let cause = self.error.to_string();
        cause.split(": ").next().unwrap_or_default().into()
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

/// A line at work.
pub(super) struct Run<'a> {
    pub(super) made: Made,
    pub(super) differences: Differences,
    pub(super) progress: &'a Progress,
}

impl Made {
    pub(super) fn nothing_of(table: &Table) -> Made {
        Made {
            table: table.clone(),
            edits: Vec::new(),
            warnings: Vec::new(),
            doubts: Vec::new(),
        }
    }

    pub(super) fn go_on_with(&mut self, later: Made) {
        self.table = later.table;
        self.edits.extend(later.edits);
        self.warnings.extend(later.warnings);
        self.doubts.extend(later.doubts);
    }
}

impl Run<'_> {
    pub(super) fn table(&self) -> &Table {
        &self.made.table
    }

    pub(super) fn make(&mut self, edit: Edit) -> Result<(), EditError> {
        let table = &mut self.made.table;
        let edit = edit.retaken_for(table, self.progress)?;
        match &edit {
            Edit::Small(small) => drop(table.apply_small(small)?),
            Edit::Planned(planned) => {
                let performed = planned.perform(table, self.progress, Scrutiny::Trial)?;
                self.made.warnings.extend(performed.remarks.warnings);
                self.made.doubts.extend(performed.remarks.doubts);
            }
        }
        self.made.edits.push(edit);
        Ok(())
    }

    /// Makes no step if there are no `lines`, which ascend.
    pub(super) fn delete(&mut self, dimension: Dimension, lines: &[u32]) -> Result<(), EditError> {
        let spans = Span::coalesce(lines.iter().copied().map(Span::one));
        delete(dimension, &spans).map_or(Ok(()), |edit| self.make(edit))
    }

    pub(super) fn warn(&mut self, warning: String) {
        self.made.warnings.push(warning);
    }

    /// A stop for the differences that have been seen so far.
    pub(super) fn stop(&mut self, cause: String) -> Stop {
        Stop {
            error: Error::new(cause).with_kind(ErrorKind::LayoutChanged),
            differences: std::mem::take(&mut self.differences.seen),
            by_hand: None,
        }
    }
}

/// The edit that deletes these lines, if there are any.
pub(crate) fn delete(dimension: Dimension, lines: &[Span]) -> Option<Edit> {
    let selection = Selection::Listed(Lines::of_spans(dimension, lines)?);
    Some(Edit::new(Delete {
        dimension,
        selection,
    }))
}

/// A cell's value, trimmed.
pub(crate) fn text(table: &Table, row: u32, col: u32) -> String {
    let value = table.content(Cell { row, col }).value;
    trim(table.pool().texts().of(value)).into()
}
