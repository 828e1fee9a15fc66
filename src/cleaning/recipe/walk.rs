//! Going through the arranged steps, and handing each to the file that says it by content.
//!
//! The header is checked as soon as the title is gone, and the body once the last row has gone.

use super::order::{Action, Step};
use super::spelled::Spelled;
use super::writer::Writer;
use crate::base::error::Result;
use crate::edits::number_columns;
use crate::table::{Dimension, Span, Table};

impl Writer<'_> {
    pub(super) fn write_steps(&mut self, steps: &[Step]) -> Result<()> {
        let edits: Vec<Option<Spelled>> = steps.iter().map(Step::spelled).collect();
        let is_named = |index: usize, name| {
            edits[index]
                .as_ref()
                .is_some_and(|edit| edit.name() == name)
        };
        let reshaping = edits
            .iter()
            .position(|edit| edit.as_ref().is_some_and(Spelled::reshapes));
        let picks_rows = |&index: &usize| match &steps[index].action {
            Action::Delete { dimension, .. } => *dimension == Dimension::Row,
            _ => edits[index].as_ref().is_none_or(Spelled::picks_rows),
        };
        let last_deletion = (0..reshaping.unwrap_or(steps.len())).rfind(picks_rows);
        let title = steps
            .iter()
            .position(|step| matches!(step.action, Action::Title(_)));
        // Whoever deleted rows has a report, which may get a title or notes, and no plain list.
        let is_report = last_deletion.is_some();

        self.is_sideways = reshaping
            .is_some_and(|index| is_named(index, "TRANSPOSE") && is_upright(&steps[index].after));
        if title.is_none() && is_report {
            self.delete_new_title();
        }
        let mut index = 0;
        if title == Some(0) {
            index += self.write_first(steps, &edits);
        }
        self.delete_new_margin();

        let mut is_body_checked = false;
        loop {
            self.progress.check()?;
            if title.is_none_or(|title| index > title) {
                self.check_header();
                if let Some(last) = last_deletion.filter(|_| !is_body_checked) {
                    self.delete_new_notes(&steps[last].after);
                }
            }
            if !is_body_checked && last_deletion.is_none_or(|last| index > last) {
                is_body_checked = true;
                self.check_body(&edits[..index]);
            }
            if index == steps.len() {
                return Ok(());
            }
            index += self.write_first(&steps[index..], &edits[index..]);
        }
    }

    /// Writes the first of `steps`, or the first few as one, and returns how many.
    fn write_first(&mut self, steps: &[Step], edits: &[Option<Spelled>]) -> usize {
        let (step, mut taken) = (&steps[0], 1);
        match &step.action {
            Action::Title(rows) => self.delete_title(step, rows),
            Action::Delete {
                dimension,
                lines,
                sorted,
            } => match dimension {
                Dimension::Row => self.delete_rows(step, *sorted),
                Dimension::Col => self.delete_columns(step, lines),
            },
            Action::Other(_) => {}
        }
        if let Some(edit) = &edits[0] {
            match self.write_run(steps, edits) {
                Some(length) => taken = length,
                None => self.write_edit(step, edit),
            }
            if edit.reshapes() {
                self.start_afresh(step.after.clone());
                return 1;
            }
        }
        self.advance(steps[taken - 1].after.clone());
        taken
    }
}

/// Whether a table that has just been transposed has its fields, rather than its records, in row 1.
fn is_upright(table: &Table) -> bool {
    let used = table.used();
    let numbers = number_columns(table, Span::new(2, used.rows)).len() as u32;
    numbers + 1 < used.cols || used.cols <= used.rows
}
