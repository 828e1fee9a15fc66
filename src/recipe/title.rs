//! Deleting what is above and to the left of the table, however much of it there is.

use super::lines::{each, listed};
use super::order::Step;
use super::writer::Writer;
use crate::period::is_changing;
use crate::syntax::spell_name;
use crate::table::{Dimension, Span, Table, column_letters};

impl Writer<'_> {
    pub(super) fn delete_title(&mut self, step: &Step, rows: &[Span]) {
        if matches!(rows, [Span { first: 1, .. }])
            && self.delete_before(rows[0].last + 1, &step.after)
        {
            return;
        }
        // Some of the title is kept, so it must have as many lines as it had.
        self.check_header();
        self.expect_notes(&each(rows), &listed(Dimension::Row, rows));
        self.write(format!("DELETE ROW {}", listed(Dimension::Row, rows)));
    }

    /// A report that had no title may get one.
    pub(super) fn delete_new_title(&mut self) {
        if self.head.is_some_and(|head| head.first == 1) {
            self.delete_before(1, &self.table.clone());
        }
    }

    /// A table that began in column A may be shifted to the right.
    pub(super) fn delete_new_margin(&mut self) {
        let line = "DELETE COLS BEFORE * != EMPTY";
        if self
            .run(line)
            .is_some_and(|after| after.used() == self.table.used())
        {
            self.write(line);
        }
    }

    /// Deletes the rows before the first that is like the header in `row`, if that gives `goal`.
    fn delete_before(&mut self, row: u32, goal: &Table) -> bool {
        let tests = self.header_tests(row);
        let mut conditions: Vec<String> = [2, 4]
            .map(|most| tests[..tests.len().min(most)].join(" AND "))
            .into();
        // A header with no name to know it by is the first row that is filled that far.
        let far = (2..=self.table.used().cols).rfind(|&col| !self.text(row, col).is_empty());
        conditions.extend(far.map(|col| format!("{} != EMPTY", column_letters(col.min(3)))));
        for condition in conditions {
            let line = format!("DELETE ROWS BEFORE {condition}");
            if self.gives(&line, goal) {
                let title: Vec<u32> = (1..row).collect();
                self.expect_notes(&title, &format!("BEFORE {condition}"));
                self.write(line);
                return true;
            }
        }
        false
    }

    /// A test for each name in `row`. Names that last come first, and of those the short ones,
    /// which have no footnote marks.
    fn header_tests(&self, row: u32) -> Vec<String> {
        let last = if self.is_sideways {
            1
        } else {
            self.table.used().cols
        };
        let cols = (1..=last).filter(|&col| self.is_imported(col));
        let mut names: Vec<String> = cols.map(|col| self.text(row, col)).collect();
        names.retain(|name| !name.is_empty());
        let is_long = |name: &str| name.len() > 24 || name.contains(|c: char| c.is_ascii_digit());
        names.sort_by_key(|name| (is_changing(name), is_long(name)));

        let mut tests: Vec<String> = Vec::new();
        for name in names {
            let sign = if is_changing(&name) { "LIKE" } else { "=" };
            let test = format!("* {sign} {}", spell_name(&name));
            if !tests.contains(&test) {
                tests.push(test);
            }
            if sign == "LIKE" {
                break;
            }
        }
        tests
    }

    /// Guards a title's `rows`, which `selection` picks, against having data among them.
    fn expect_notes(&mut self, rows: &[u32], selection: &str) {
        let all = 1..=self.table.used().rows;
        let full = all.map(|row| self.width(row)).max().unwrap_or(0);
        // A line of a title may be a label and its value.
        let width = (full / 2).clamp(1, 2) + u32::from(full == 3);
        let except = rows.iter().filter(|&&row| self.width(row) > width).count();
        self.expect(format!("{} {selection}", notes(width, except)));
    }
}

/// The start of an `EXPECT NOTES`.
pub(super) fn notes(width: u32, except: usize) -> String {
    let mut words = String::from("NOTES");
    if width > 1 {
        words += &format!(" WIDTH {width}");
    }
    if except > 0 {
        words += &format!(" EXCEPT {except}");
    }
    words
}
