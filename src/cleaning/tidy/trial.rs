//! A copy of the table, on which each line is proved before it becomes a step.

use crate::anatomy::Anatomy;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::command::{Command, parse};
use crate::edits::Edit;
use crate::table::{Change, Dimension, LineChange, Span, Table};

pub(crate) struct Step {
    pub(crate) edit: Edit,
    /// What it does, as in `deleted 2 blank rows`.
    pub(crate) summary: String,
}

pub(super) struct Trial<'a> {
    pub(super) table: Table,
    pub(super) progress: &'a Progress,
    pub(super) steps: Vec<Step>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(table: &Table, progress: &'a Progress) -> Trial<'a> {
        Trial {
            table: table.clone(),
            progress,
            steps: Vec::new(),
        }
    }

    /// The table as the steps so far have left it.
    pub(super) fn anatomy(&self) -> Result<Anatomy> {
        Anatomy::read(&self.table, self.progress)
    }

    /// Makes `line` a step.
    pub(super) fn make(&mut self, line: &str, summary: String) -> Result<()> {
        let edit = self.parse(line)?;
        edit.apply(&mut self.table, self.progress)?;
        self.steps.push(Step { edit, summary });
        Ok(())
    }

    /// Makes a step of the first of `lines` that deletes just these rows or columns, which are in
    /// order, and says whether one did.
    pub(super) fn delete(
        &mut self,
        dimension: Dimension,
        spans: &[Span],
        lines: impl IntoIterator<Item = String>,
        summary: &str,
    ) -> Result<bool> {
        let wanted = [LineChange::Delete(dimension, spans.into())];
        for line in lines {
            let (Ok(edit), mut table) = (self.parse(&line), self.table.clone()) else {
                continue;
            };
            let Edit::Planned(planned) = &edit else {
                continue;
            };
            let performed = planned.perform(&mut table, self.progress, false);
            self.progress.check()?;
            if performed.is_ok_and(|performed| performed.line_changes == wanted) {
                self.table = table;
                let summary = summary.into();
                self.steps.push(Step { edit, summary });
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `condition` holds for these rows, which are in order, and for no other.
    pub(super) fn picks(&self, condition: &str, rows: &[u32]) -> Result<bool> {
        let changes = match self.parse(&format!("DELETE ROWS WHERE {condition}")) {
            Ok(Edit::Planned(planned)) => planned.changes(&self.table, self.progress).ok(),
            _ => None,
        };
        self.progress.check()?;
        let rows = Span::coalesce(rows.iter().copied().map(Span::one));
        let made = changes.iter().flatten().filter_map(Change::line_change);
        Ok(made.eq([LineChange::Delete(Dimension::Row, rows.into())]))
    }

    fn parse(&self, line: &str) -> Result<Edit> {
        match parse(line, self.table.pool())? {
            Some(Command::Edit(edit)) => Ok(edit),
            _ => Err(Error::new(format!("tidy cannot make a step of `{line}`"))),
        }
    }
}
