//! A copy of the table, on which each line is proved before it becomes a step.

use super::Step;
use crate::edits::{Edit, read_spelled};
use crate::error::{Error, Result};
use crate::progress::Progress;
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
        let (edit, table) = self.run(line)?;
        self.table = table;
        self.steps.push(Step { edit, summary });
        Ok(())
    }

    /// Makes a step of the first of `lines` that deletes just `rows`, or else deletes them by number.
    pub(super) fn delete_rows(
        &mut self,
        rows: Span,
        lines: &[String],
        summary: String,
    ) -> Result<()> {
        let by_number = format!("DELETE ROW {}", Dimension::Row.span_label(rows));
        for line in lines {
            if self.deletes(line, &[rows])? {
                return self.make(line, summary);
            }
        }
        self.make(&by_number, summary)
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

    fn run(&self, line: &str) -> Result<(Edit, Table)> {
        let (edit, mut table) = (self.parse(line)?, self.table.clone());
        edit.apply(&mut table, self.progress)?;
        Ok((edit, table))
    }

    fn parse(&self, line: &str) -> Result<Edit> {
        let (name, arguments) = line.split_once(' ').unwrap_or((line, ""));
        read_spelled(name, arguments, self.table.pool())
            .ok_or_else(|| Error::new(format!("tidy cannot spell its step {name}")))
    }
}
