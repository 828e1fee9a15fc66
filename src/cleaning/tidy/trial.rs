//! A copy of the table, on which each line is proved before it becomes a step.

use super::Step;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::edits::{Edit, read_spelled};
use crate::table::{Change, Dimension, LineChange, Span, Table};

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

    /// Makes `line` a step.
    pub(super) fn make(&mut self, line: &str, summary: String) -> Result<()> {
        let edit = self.parse(line)?;
        edit.apply(&mut self.table, self.progress)?;
        self.steps.push(Step { edit, summary });
        Ok(())
    }

    /// Makes a step of the first of `lines` that deletes just `rows`, and says whether one did.
    pub(super) fn delete_rows(
        &mut self,
        rows: Span,
        lines: impl IntoIterator<Item = String>,
        summary: &str,
    ) -> Result<bool> {
        let wanted = [LineChange::Delete(Dimension::Row, [rows].into())];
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
                self.steps.push(Step {
                    edit,
                    summary: summary.into(),
                });
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `line` would delete these rows, which are in order, and no other.
    pub(super) fn deletes(&self, line: &str, rows: &[Span]) -> Result<bool> {
        let changes = match self.parse(line) {
            Ok(Edit::Planned(planned)) => planned.changes(&self.table, self.progress).ok(),
            _ => None,
        };
        self.progress.check()?;
        let wanted = LineChange::Delete(Dimension::Row, rows.into());
        let made = changes.iter().flatten().filter_map(Change::line_change);
        Ok(made.eq([wanted]))
    }

    fn parse(&self, line: &str) -> Result<Edit> {
        let (name, arguments) = line.split_once(' ').unwrap_or((line, ""));
        read_spelled(name, arguments, self.table.pool())
            .ok_or_else(|| Error::new(format!("tidy cannot spell its step {name}")))
    }
}
