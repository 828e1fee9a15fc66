//! A copy of the table, on which each line is proved before it becomes a step.

use super::Purpose;
use crate::anatomy::{Anatomy, Kinds};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::command::{Command, parse};
use crate::edits::{Edit, Tried};
use crate::table::{Change, Dimension, LineChange, Span, Table};

pub(crate) struct Step {
    pub(crate) tried: Tried,
    /// What it does, as in `deleted 2 blank rows`.
    pub(crate) summary: String,
    #[allow(dead_code)]
    pub(crate) purpose: Purpose,
    /// The lines that would have come before it, if this file had needed them.
    pub(crate) spared: Vec<String>,
}

pub(super) struct Trial<'a> {
    pub(super) table: Table,
    pub(super) progress: &'a Progress,
    pub(super) steps: Vec<Step>,
    spared: Vec<String>,
    kinds: Kinds,
}

impl<'a> Trial<'a> {
    pub(super) fn new(table: &Table, progress: &'a Progress) -> Trial<'a> {
        Trial {
            table: table.clone(),
            progress,
            steps: Vec::new(),
            spared: Vec::new(),
            kinds: Kinds::default(),
        }
    }

    /// The table as the steps so far have left it.
    pub(super) fn anatomy(&mut self) -> Result<Anatomy> {
        Anatomy::read_again(&self.table, &mut self.kinds, self.progress)
    }

    /// Makes `line` a step.
    pub(super) fn make(&mut self, line: &str, summary: String) -> Result<()> {
        self.perform(self.parse(line)?, summary)
    }

    pub(super) fn perform(&mut self, edit: Edit, summary: String) -> Result<()> {
        let tried = edit.try_on(&self.table, self.progress)?;
        self.keep(tried, summary);
        Ok(())
    }

    fn keep(&mut self, tried: Tried, summary: String) {
        self.table = tried.table.clone();
        let line = tried.edit.spell(&self.table.pool().texts());
        let purposes = [
            ("DELETE ROWS BEFORE", Purpose::Title),
            ("DELETE ROWS AFTER", Purpose::Notes),
            ("DELETE ROWS FROM", Purpose::Notes),
            ("DELETE", Purpose::Blanks),
            ("TRIM", Purpose::Trim),
            ("HEADER", Purpose::Header),
            ("UNMERGE", Purpose::Merges),
            ("NUMBER", Purpose::Numbers),
            ("OUTLINE", Purpose::Levels),
            ("UNPIVOT", Purpose::Unpivot),
            ("RENAME", Purpose::Names),
        ];
        let purpose = purposes.iter().find(|it| line.starts_with(it.0));
        self.steps.push(Step {
            purpose: purpose.map_or(Purpose::Labels, |it| it.1),
            tried,
            summary,
            spared: std::mem::take(&mut self.spared),
        });
    }

    /// Notes that `line` has nothing to do in this file, so that a recipe can still have it.
    pub(super) fn spare(&mut self, line: String) {
        self.spared.push(line);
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
            let edit = self.parse(&line).ok();
            let tried = edit.and_then(|edit| edit.try_on(&self.table, self.progress).ok());
            self.progress.check()?;
            if let Some(tried) = tried.filter(|tried| tried.line_changes == wanted) {
                self.keep(tried, summary.into());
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
