//! Deleting rows below the header.
//!
//! `deleted` knows what tells a step's rows from those that were kept. From that, `plan` has the end
//! of the sheet taken by `ending`, a row of units by `units`, and the others by `rules`, to which
//! `guards` adds what could go wrong. This file writes it all. No rule ever picks a row that was
//! kept, and a row that no rule picks is deleted by hand.

mod deleted;
mod ending;
mod guards;
mod labels;
mod plan;
mod rules;
mod units;

use super::lines::{each, gone, listed, out_of_sight};
use super::order::Step;
use super::spelled::Spelled;
use super::writer::Writer;
use crate::table::{Dimension, Table};
use deleted::Deleted;
use guards::Deletion;

impl Writer<'_> {
    /// Writes a deletion of rows that were pointed at. `is_sorted` is whether a SORT came before.
    pub(super) fn delete_rows(&mut self, step: &Step, is_sorted: bool) {
        self.check_header();
        let mut rows = each(&out_of_sight(&self.table, &step.after, Dimension::Row));
        rows.retain(|&row| row > self.top());
        let deleted = Deleted::new(self, &rows);
        let deletions = plan::deletions(&deleted, &rows, is_sorted);
        self.had_sums |= deleted.has_sums(&rows);

        let mut afterwards = Vec::new();
        for deletion in deletions {
            afterwards.extend(self.write_deletion(deletion));
        }
        self.delete_numbered(step);
        self.advance(step.after.clone());
        for guard in afterwards {
            self.expect(guard);
        }
    }

    /// Guards a rule that the user typed, which picked `rows` and left the table `after`.
    pub(super) fn write_typed_rule(&mut self, edit: &Spelled, rows: &[u32], after: &Table) {
        let deleted = Deleted::new(self, rows);
        let deletion = guards::for_typed(&deleted, edit, rows);
        self.had_sums |= deleted.has_sums(rows);
        let afterwards = self.write_deletion(deletion);
        self.advance(after.clone());
        if let Some(guard) = afterwards {
            self.expect(guard);
        }
    }

    /// A report that had no notes may get some. `end` is its table once the last row has gone.
    pub(super) fn delete_new_notes(&mut self, end: &Table) {
        let going = out_of_sight(&self.table, end, Dimension::Row);
        let last = self.table.used().rows;
        // Then they may go with that row.
        let loses_last_row = going.last().is_some_and(|rows| rows.last == last);
        if loses_last_row || !self.may_get_notes() {
            return;
        }
        if let Some(deletion) = ending::after_data(&Deleted::new(self, &[]), &[]) {
            self.write_deletion(deletion);
        }
    }

    /// Whether notes below the table would be left by the lines so far.
    fn may_get_notes(&self) -> bool {
        let deletes_end = ["DELETE ROWS AFTER ", "DELETE ROWS FROM "];
        !self.is_sideways && !deletes_end.iter().any(|start| self.has_written(start))
    }

    /// Returns the guard that is to follow.
    fn write_deletion(&mut self, deletion: Deletion) -> Option<String> {
        let after = self.run(&deletion.line)?;
        for guard in deletion.before {
            self.expect(guard);
        }
        // An earlier rule may have taken some of its rows, so they are counted only now.
        if let Some(selection) = deletion.counted {
            let rows = each(&gone(&self.table, &after, Dimension::Row)).len();
            let plural = if rows == 1 { "" } else { "S" };
            self.expect(format!("{rows} ROW{plural} {selection}"));
        }
        let is_guarded = deletion
            .spelling
            .is_some_and(|(range, value)| self.expect_spelling(&range, &value));
        if let Some(guard) = deletion.otherwise.filter(|_| !is_guarded) {
            self.expect(guard);
        }
        self.write(deletion.line);
        self.advance(after);
        deletion.after
    }

    /// Deletes what no rule took: rows of the header by their numbers, and others by hand.
    fn delete_numbered(&mut self, step: &Step) {
        let left = gone(&self.table, &step.after, Dimension::Row);
        let (Some(first), Some(last)) = (left.first(), left.last()) else {
            return;
        };
        if self.head.is_none() && first.first == 1 && self.delete_before_numbers(step) {
            return;
        }
        // Whatever names go, later edits must still find their columns where they were.
        if first.first <= self.top() {
            self.pin(self.table.used().cols + 1);
        }
        let line = format!("DELETE ROW {}", listed(Dimension::Row, &left));
        if last.last > self.top() {
            self.rows_by_hand(step.id, &line, &left);
        } else {
            self.write(line);
        }
    }

    /// The title of a table that has no header.
    fn delete_before_numbers(&mut self, step: &Step) -> bool {
        let line = "DELETE ROWS BEFORE * IS NUMBER";
        let fits = self.gives(line, &step.after);
        if fits {
            self.expect("NOTES BEFORE * IS NUMBER");
            self.write(line);
        }
        fits
    }
}
