//! Deleting columns that were pointed at: by name, as blank, or by what their header says.

use super::order::Step;
use super::proof::{each, gone, listed, out_of_sight};
use super::writer::Writer;
use crate::period::is_changing;
use crate::syntax::spell_name;
use crate::table::{Dimension, Follower, Span};

impl Writer<'_> {
    pub(super) fn delete_columns(&mut self, step: &Step, cols: &[Span]) {
        self.check_header();
        let mut conditions = vec!["BLANK".to_owned(), "BEFORE * != EMPTY".to_owned()];
        if self.head.is_some_and(|head| head != Span::one(1)) {
            conditions.extend(
                each(cols)
                    .into_iter()
                    .take(50)
                    .flat_map(|col| self.by_header(col)),
            );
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

        let left = each(&gone(&self.table, &step.after, Dimension::Col));
        let all_named = self.names(&left).is_some();
        let (named, unnamed): (Vec<u32>, Vec<u32>) = left
            .iter()
            .partition(|&&col| all_named || self.name(col).is_some());
        let before = self.table.clone();
        if let Some(&last) = unnamed.last() {
            self.pin(last);
            let letters = Span::coalesce(unnamed.into_iter().map(Span::one));
            self.delete(format!("DELETE COL {}", listed(Dimension::Col, &letters)));
        }
        let follower = Follower::new(before.layout(), self.table.layout());
        let named: Vec<u32> = named
            .iter()
            .filter_map(|&col| follower.line(Dimension::Col, col).ok())
            .collect();
        if let Some(names) = self.names(&named) {
            for &col in &named {
                // If there were two next time, there would be no telling which was meant.
                if self.name(col).is_some_and(|name| name.contains("LIKE ")) {
                    self.expect(format!(
                        "1 COL WHERE 1 LIKE {}",
                        spell_name(&self.text(1, col))
                    ));
                }
            }
            self.write(format!("DELETE COL {names}"));
        }
    }

    fn delete(&mut self, line: String) {
        if let Some(after) = self.run(&line) {
            self.write(line);
            self.advance(after);
        }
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
