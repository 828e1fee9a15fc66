//! Deleting what is above and to the left of the table, however much of it there is.

use super::lines::{each, listed};
use super::order::Step;
use super::writer::Writer;
use crate::syntax::spell_name;
use crate::table::{Dimension, Span, Table, column_letters};
use crate::values::period::is_changing;

/// With more full rows than this, what is above the header is another table.
const MOST_FULL_ROWS: usize = 2;

impl Writer<'_> {
    pub(super) fn delete_title(&mut self, step: &Step, rows: &[Span]) {
        if let [Span { first: 1, last }] = *rows
            && (self.delete_before(last + 1, &step.after)
                || self.delete_by_caption(last, &step.after))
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

    /// Deletes the rows up to `last`, among which is a table with the same header. Only the caption
    /// of the wanted one tells them apart.
    fn delete_by_caption(&mut self, last: u32, goal: &Table) -> bool {
        let mut lines = (1..=last).rev().take_while(|&row| self.width(row) <= 1);
        let Some(row) = lines.find(|&row| self.width(row) == 1) else {
            return false;
        };
        let mut texts = (1..=self.table.used().cols).map(|col| self.text(row, col));
        let caption = texts.find(|text| !text.is_empty()).unwrap_or_default();
        let condition = format!("* LIKE {}", spell_name(&caption));
        let (guard, line) = (
            format!("EXPECT 1 ROW WHERE {condition}"),
            format!("DELETE ROWS BEFORE {condition}"),
        );
        let script = format!("{guard}\n{line}");
        let Some(after) = self.run(&script).filter(|_| row > 1) else {
            return false;
        };
        let mut rest = Writer::new(self.table.clone(), self.head, self.progress);
        rest.is_sideways = self.is_sideways;
        rest.advance(after);
        let fits = rest.delete_before(last + 2 - row, goal);
        if fits {
            self.write(script);
            self.write(rest.script(|_| true));
        }
        fits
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
                // Another table has other numbers of rows too. Then it is enough that ours starts beyond doubt.
                let is_table = self.title_shape(&title).1 > MOST_FULL_ROWS;
                if !(is_table && self.expect(format!("1 ROW WHERE {condition}"))) {
                    self.expect_notes(&title, &format!("BEFORE {condition}"));
                }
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
        let (width, except) = self.title_shape(rows);
        self.expect(format!("{} {selection}", notes(width, except)));
    }

    /// The most values that a line of a title has, and how many of `rows` have more.
    fn title_shape(&self, rows: &[u32]) -> (u32, usize) {
        let all = 1..=self.table.used().rows;
        let full = all.map(|row| self.width(row)).max().unwrap_or(0);
        // A line of a title may be a label and its value.
        let width = (full / 2).clamp(1, 2) + u32::from(full == 3);
        let except = rows.iter().filter(|&&row| self.width(row) > width).count();
        (width, except)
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
