//! Deleting rows.
//!
//! `deleted` knows what tells a step's rows from those that were kept. From that, `end` takes the
//! end of the sheet and `rules` the other rows, and `checks` adds what could go wrong with each
//! rule. No rule ever picks a row that was kept, and a row that no rule picks is deleted by hand.

mod checks;
mod deleted;
mod end;
mod labels;
mod rules;

pub(super) use deleted::{any_cell, no_rows};

use super::step::{Step, column, each, gone, moved};
use super::writer::Writer;
use crate::cleaning::recipe::script::{Action, delete};
use crate::edits::{Amount, Edit, Guard, Keep, Selection};
use crate::syntax::{Clause, Condition, Test};
use crate::table::{Dimension, Span, Table};
use crate::values::period::is_changing;
use checks::{Checks, Rule};
use deleted::{Deleted, deletion};

impl Writer<'_> {
    /// Writes a deletion of rows that were pointed at. `is_sorted` is whether a `SORT` came before.
    pub(super) fn delete_rows(&mut self, step: &Step, is_sorted: bool) {
        let rows = step.deleted(Dimension::Row);
        if rows.first().is_some_and(|rows| rows.first <= self.top()) {
            return self.delete_top(step, &rows);
        }
        let goal = &step.after;
        if self.head.is_none() {
            self.take_title_by_numbers(goal);
        }
        self.take_notes(goal);
        let Some(deleted) = Deleted::towards(self, goal) else {
            return;
        };
        let ending = end::of(&deleted, is_sorted);
        let mut left = deleted.rows.clone();
        left.retain(|&row| ending.as_ref().is_none_or(|(first, _)| row < *first));
        let rules = deleted.explain(&mut left, !is_sorted);
        let rules = rules.iter().map(|rule| checks::for_pointed(&deleted, rule));
        let all: Vec<Checks> = ending
            .into_iter()
            .flat_map(|(_, it)| it)
            .chain(rules)
            .collect();
        self.write_checked(all);

        let left = gone(&self.table, goal, Dimension::Row);
        if let Some(edit) = delete(Dimension::Row, &left) {
            self.rows_by_hand(step.id, edit, &left);
        }
    }

    /// Writes a rule that the user typed, reworded as `edit`, with its checks.
    pub(super) fn write_typed_rule(&mut self, step: &Step, edit: Edit) {
        let Some(deleted) = Deleted::new(self, each(&step.deleted(Dimension::Row))) else {
            return self.write(Action::Edit(edit));
        };
        let mut reworded = step.clone();
        reworded.edit = edit.clone();
        let mut checks = Checks::default();
        match (
            reworded.deletion(Dimension::Row),
            &reworded.conditions()[..],
        ) {
            (Some(Selection::Where(condition)), _) => {
                for clauses in condition.alternatives() {
                    let rule = Rule::typed(&deleted, clauses);
                    checks.add(rule.map(|rule| checks::for_rule(&deleted, &rule, true)));
                }
            }
            (
                Some(which @ (Selection::Before(_) | Selection::From(_) | Selection::After(_))),
                _,
            ) => {
                checks = end::checks(&deleted, which, &deleted.rows);
            }
            (None, [condition]) => {
                let which = Selection::Where(condition.clone());
                checks
                    .before
                    .push(Guard::Count(Amount::Some, Dimension::Row, which));
                if edit.as_operation::<Keep>().is_none() {
                    checks
                        .before
                        .extend(checks::for_headings(&deleted, condition, &deleted.rows));
                }
            }
            _ => {}
        }
        checks.action.get_or_insert(Action::Edit(edit));
        self.write_checked(vec![checks]);
    }

    /// Provides for notes that this edition does not have, and says whether that could be done.
    pub(super) fn provide_for_notes(&mut self) -> bool {
        self.provide(self.notes())
    }

    /// Runs now each later `DELETE ROWS WHERE` of a label that this edition does not have. The user
    /// added it for an edition that was stopped, and it is no help behind the check that stops it.
    pub(super) fn anticipate(&mut self, later: &[Step]) {
        for step in later.iter().take_while(|step| !step.edit.is_guard()) {
            let Some(Selection::Where(condition)) = step.deletion(Dimension::Row) else {
                continue;
            };
            let mut condition = condition.clone();
            let is_said = condition.clauses_mut().all(|clause| {
                let col = clause.place.as_ref().map(|line| {
                    let col = moved(
                        Dimension::Col,
                        column(line, &step.before)?,
                        &step.before,
                        &self.table,
                    );
                    self.name(col?)
                });
                clause.place = col.clone().flatten();
                clause.test.is_of_label() && col.is_none_or(|name| name.is_some())
            });
            if is_said && step.deleted(Dimension::Row).is_empty() {
                self.provide(deletion(Selection::Where(condition)));
            }
        }
    }

    fn notes(&self) -> Action {
        Action::Notes(self.head.filter(|head| head.first == 1))
    }

    /// Deletes the notes as the anatomy sees them, if the session deleted all of those.
    fn take_notes(&mut self, goal: &Table) {
        let after = self.run(&self.notes()).filter(|after| {
            let rows = each(&gone(&self.table, after, Dimension::Row));
            let is_kept = |&row: &u32| {
                moved(Dimension::Row, row, &self.table, goal)
                    .is_some_and(|it| it <= goal.used().rows)
            };
            !rows.is_empty() && !rows.iter().any(is_kept)
        });
        if let Some(after) = after {
            self.write(self.notes());
            self.advance(&after);
        }
    }

    /// The title of a table that has no header.
    fn take_title_by_numbers(&mut self, goal: &Table) {
        let Some(deleted) = Deleted::towards(self, goal) else {
            return;
        };
        let which = Selection::Before(any_cell(Test::number()));
        if let Some(rows) = deleted.picks(&which) {
            let mut checks = end::checks(&deleted, &which, &rows);
            checks.action = Some(deletion(which));
            self.write_checked(vec![checks]);
        }
    }

    /// Deletes rows of the header, or of a title that earlier steps needed.
    fn delete_top(&mut self, step: &Step, rows: &[Span]) {
        let head = self.head.unwrap_or(Span::one(1));
        let cols = (1..=self.table.used().cols)
            .filter(|&col| self.in_start(col).is_some() && !self.is_value(col));
        let names = cols.map(|col| self.text(head.first, col));
        let mut names: Vec<String> = names
            .filter(|name| !name.is_empty() && !is_changing(name))
            .take(20)
            .collect();
        names.dedup();
        let tests = names.iter().take(2).map(|name| Clause {
            place: None,
            test: Test::among([name]),
        });
        let by_names = deletion(Selection::Before(Condition::new(
            Dimension::Row,
            vec![tests.collect()],
        )));
        if !names.is_empty() && rows[0].last < head.first && self.gives(&by_names, &step.after) {
            return self.write(by_names);
        }
        // Once the names are gone, later edits must still find the columns where they were.
        if head.without(rows).is_empty() {
            self.pin(self.table.used().cols + 1);
        }
        self.count_rows();
        self.write(Action::Edit(step.edit.clone()));
    }

    /// Writes deletions, each after its checks, and then the checks of what is left.
    fn write_checked(&mut self, all: Vec<Checks>) {
        let mut afterwards = Vec::new();
        for checks in all {
            for guard in checks.before {
                self.check(guard);
            }
            // An earlier rule may have taken some of its rows, so they are counted only now.
            for which in checks.counted {
                let after = self.run(&deletion(which.clone()));
                let rows =
                    after.map_or(0, |it| each(&gone(&self.table, &it, Dimension::Row)).len());
                self.check(Guard::Count(
                    Amount::Just(rows as u32),
                    Dimension::Row,
                    which,
                ));
            }
            for (which, spelling) in checks.required {
                if !spelling.is_some_and(|(range, label)| self.check_spelling(&range, &label)) {
                    self.check(Guard::Count(Amount::Some, Dimension::Row, which));
                }
            }
            checks
                .action
                .into_iter()
                .for_each(|action| self.make(action));
            afterwards.extend(checks.after);
        }
        let mut written = Vec::new();
        for guard in afterwards {
            if !written.contains(&guard.to_string()) {
                written.push(guard.to_string());
                self.check(guard);
            }
        }
    }
}
