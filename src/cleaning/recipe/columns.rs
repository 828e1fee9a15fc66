//! Deleting columns that were pointed at: by name, as blank, or by what their header says.

use super::lines::{each, gone, listed, open_ranges, out_of_sight, spans};
use super::order::Step;
use super::writer::Writer;
use crate::syntax::spell_name;
use crate::table::{Dimension, Follower, Span};
use crate::values::period::is_changing;

/// The most columns that a condition on the header is sought for.
const MOST_TRIED: usize = 50;

impl Writer<'_> {
    pub(super) fn delete_columns(&mut self, step: &Step, cols: &[Span]) {
        self.check_header();
        self.delete_by_conditions(step, cols);
        let left = each(&gone(&self.table, &step.after, Dimension::Col));
        let are_named = self.names(&left).is_some();
        let (named, unnamed): (Vec<u32>, Vec<u32>) = left
            .iter()
            .partition(|&&col| are_named || self.name(col).is_some());

        let before = self.table.clone();
        self.delete_by_letters(&unnamed);
        let follower = Follower::new(before.layout(), self.table.layout());
        let named = named
            .iter()
            .filter_map(|&col| follower.line(Dimension::Col, col).ok());
        self.delete_by_names(&named.collect::<Vec<_>>());
    }

    /// Writes each condition that picks some of the step's columns and no others.
    fn delete_by_conditions(&mut self, step: &Step, cols: &[Span]) {
        let mut conditions = vec!["BLANK".to_owned(), "BEFORE * != EMPTY".to_owned()];
        if self.head.is_some_and(|head| head != Span::one(1)) {
            let cols = each(cols).into_iter().take(MOST_TRIED);
            conditions.extend(cols.flat_map(|col| self.by_header(col)));
        }
        for condition in conditions {
            let doomed = out_of_sight(&self.table, &step.after, Dimension::Col);
            let line = format!("DELETE COLS {condition}");
            let Some(after) = self.run(&line) else {
                continue;
            };
            let picked = gone(&self.table, &after, Dimension::Col);
            if !picked.is_empty() && picked.iter().all(|span| span.without(&doomed).is_empty()) {
                self.write(line);
                self.advance(after);
            }
        }
    }

    fn delete_by_letters(&mut self, cols: &[u32]) {
        let Some(&last) = cols.last() else {
            return;
        };
        self.pin(last);
        // Whoever deletes the months that are still to come means them only while they are empty.
        if let Some(body) = self.body() {
            self.expect(format!("{} = EMPTY", open_ranges(cols, body.first)));
        }
        let line = format!("DELETE COL {}", listed(Dimension::Col, &spans(cols)));
        if let Some(after) = self.run(&line) {
            self.write(line);
            self.advance(after);
        }
    }

    fn delete_by_names(&mut self, cols: &[u32]) {
        let Some(names) = self.names(cols) else {
            return;
        };
        for &col in cols {
            // If there were two next time, there would be no telling which was meant.
            if self.name(col).is_some_and(|name| name.contains("LIKE ")) {
                let name = spell_name(&self.text(1, col)).into_owned();
                self.expect(format!("1 COL WHERE 1 LIKE {name}"));
            }
        }
        self.write(format!("DELETE COL {names}"));
    }

    /// Conditions on the header's rows that `col` meets: for all columns with its lowest name, if
    /// there are several, and for those with all of its names.
    fn by_header(&self, col: u32) -> Vec<String> {
        let mut tests = Vec::new();
        let mut is_shared = false;
        for row in self.head.into_iter().flat_map(Span::iter) {
            let name = self.text(row, col);
            let sign = if is_changing(&name) { "LIKE" } else { "=" };
            tests.push(format!("{row} {sign} {}", spell_name(&name)));
            let mut others = (1..=self.table.used().cols).filter(|&other| other != col);
            is_shared = !name.is_empty() && others.any(|other| self.text(row, other) == name);
        }
        if tests.iter().all(|test| test.ends_with("= EMPTY")) {
            return Vec::new();
        }
        let lowest = tests.last().filter(|_| is_shared).cloned();
        let conditions = lowest.into_iter().chain([tests.join(" AND ")]);
        conditions
            .map(|condition| format!("WHERE {condition}"))
            .collect()
    }
}
