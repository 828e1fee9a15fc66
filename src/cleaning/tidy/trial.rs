//! A copy of the table, on which each edit is made before it becomes a step.

use super::offers::Offers;
use super::purpose::Purpose;
use crate::base::doubt::Doubt;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{Delete, Edit, Operation, Selection, Tried};
use crate::syntax::Lines;
use crate::table::{Dimension, Follower, LineChange, Span, Table};

#[derive(Default)]
pub(crate) struct Tidying {
    pub(crate) steps: Vec<Step>,
    /// Why the steps may give a wrong table.
    pub(crate) doubts: Vec<Doubt>,
    /// Whether the doubts must be settled first even at the prompt, where the user is looking.
    pub(crate) is_held_back: bool,
    /// What is only worth knowing.
    pub(crate) remarks: Vec<String>,
    /// What is left to the user, once the caller has asked for that.
    pub(crate) offers: Offers,
    /// Whether the table had a header, which is now its first row.
    pub(super) has_header: bool,
}

pub(crate) struct Step {
    pub(crate) tried: Tried,
    /// What it does, as in `deleted 2 blank rows`.
    pub(crate) summary: String,
    pub(crate) purpose: Purpose,
}

pub(super) struct Trial<'a> {
    /// The table that was read. The reading's rows and columns are those of this one.
    pub(super) start: &'a Table,
    /// As the steps so far have left it.
    pub(super) table: Table,
    pub(super) progress: &'a Progress,
    pub(super) made: Tidying,
    /// The decimal mark, if the user has said which it is.
    decimal: Option<char>,
    left_out: &'a [Purpose],
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        table: &'a Table,
        decimal: Option<char>,
        left_out: &'a [Purpose],
        progress: &'a Progress,
    ) -> Self {
        Trial {
            start: table,
            table: table.clone(),
            progress,
            made: Tidying::default(),
            decimal,
            left_out,
        }
    }

    /// Where a line of the reading stands now, unless it is gone.
    pub(super) fn now(&self, dimension: Dimension, line: u32) -> Option<u32> {
        let follower = Follower::new(self.start.layout(), self.table.layout());
        follower.line(dimension, line).ok()
    }

    pub(super) fn all_now(&self, dimension: Dimension, lines: &[u32]) -> Vec<u32> {
        Vec::from_iter(lines.iter().filter_map(|&line| self.now(dimension, line)))
    }

    /// From the first to the last of those of `lines` that are left.
    pub(super) fn span_now(&self, dimension: Dimension, lines: Span) -> Option<Span> {
        let follower = Follower::new(self.start.layout(), self.table.layout());
        let left = follower.lines(dimension, lines).ok()?;
        left.into_iter().reduce(Span::hull)
    }

    /// The `--decimal` for numbers with this mark. A point goes without saying, unless the user said it.
    pub(super) fn decimal(&self, point: char) -> Option<char> {
        Some(point).filter(|_| point == ',' || self.decimal.is_some())
    }

    pub(super) fn is_left_out(&self, purpose: Purpose) -> bool {
        self.left_out.contains(&purpose)
    }

    pub(super) fn make(
        &mut self,
        purpose: Purpose,
        operation: impl Operation + Clone,
        summary: impl Into<String>,
    ) -> Result<()> {
        if !self.is_left_out(purpose) {
            let tried = Edit::new(operation).try_on(&self.table, self.progress)?;
            self.keep(purpose, tried, summary.into());
        }
        Ok(())
    }

    pub(super) fn keep(&mut self, purpose: Purpose, tried: Tried, summary: String) {
        self.table = tried.table.clone();
        self.made.steps.push(Step {
            tried,
            summary,
            purpose,
        });
    }

    /// Makes a step of the first of `ways` that deletes just these lines, and says whether one did.
    pub(super) fn try_deleting(
        &mut self,
        purpose: Purpose,
        (dimension, lines): (Dimension, &[Span]),
        ways: impl IntoIterator<Item = Selection>,
        summary: &str,
    ) -> Result<bool> {
        if self.is_left_out(purpose) || lines.is_empty() {
            return Ok(true);
        }
        let wanted = [LineChange::Delete(dimension, lines.into())];
        for selection in ways {
            let edit = Edit::new(Delete {
                dimension,
                selection,
            });
            let tried = edit.try_on(&self.table, self.progress).ok();
            self.progress.check()?;
            if let Some(tried) = tried.filter(|tried| tried.line_changes == wanted) {
                self.keep(purpose, tried, summary.into());
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Deletes the lines in the first of `ways` that does just that, or else by their positions.
    pub(super) fn delete(
        &mut self,
        purpose: Purpose,
        (dimension, lines): (Dimension, &[Span]),
        ways: impl IntoIterator<Item = Selection>,
        summary: &str,
    ) -> Result<()> {
        let listed = Lines::of_spans(dimension, lines).map(Selection::Listed);
        let ways = ways.into_iter().chain(listed);
        self.try_deleting(purpose, (dimension, lines), ways, summary)
            .map(drop)
    }
}
