//! The checks of what a step takes for granted.
//!
//! A check is written only if the session's own table passes it.

use std::collections::BTreeSet;

use super::Writer;
use super::step::{OwnStep, are_same};
use crate::cleaning::recipe::script::{Manner, Mark, SheetPart, spell_text};
use crate::edits::{
    Claim, Compute, Guard, Keep, Lookup, Notes, Objections, Pivot, Place, Replace, Selection, Sort,
    Split, Sub, line_label,
};
use crate::reading::RowRole;
use crate::syntax::{Clause, Condition, Line, Test};
use crate::table::{Dimension, Rect, Table};
use crate::values::period::is_dated;
use crate::values::{is_numeric, trim};

/// The most values that a column of codes has.
const MOST_CODES: usize = 8;

/// The most totals whose labels a check allows.
const MOST_TOTALS: usize = 8;

/// So many cells show whether a pattern is in all of a column's.
const PATTERN_SAMPLE: usize = 200;

/// With more rows of data than this, what a landmark cuts off is another table, of any length.
const MOST_DATA_ROWS: usize = 8;

impl Writer<'_> {
    /// Writes one step with its checks.
    pub(super) fn write_step(&mut self, step: &OwnStep) {
        let loosened = self.for_any_period(step);
        let (step, table) = (loosened.as_ref().unwrap_or(step), &step.before);
        let mut manner = Manner::Typed;
        self.check_columns_of(step);
        self.check_typed(step);
        self.check_pattern(step);
        if let Some(condition) = step.condition().filter(|_| !step.is::<Guard>()) {
            manner = self.check_rows_of(step, condition);
        } else if let Some(&Replace { old, .. }) = step.edit.as_operation() {
            let code = trim(table.pool().texts().of(old)).into_owned();
            for col in step.rects().iter().flat_map(|it| it.cols.iter()) {
                self.check_code(table, col, &code);
            }
        }
        self.write_own(step, manner);
        // Next time a total may have another label, or a footnote mark after it.
        if self.names_all_totals(step) {
            for part in [SheetPart::Totals, SheetPart::Notes] {
                self.write_part(part, table, &step.after, &step.after);
            }
        }
        self.so_far.is_sorted |= step.is::<Sort>();
        // A `LOOKUP` that found every value must go on doing so.
        if step.is::<Lookup>() {
            let keys = step.columns().into_iter().flatten();
            let taken = table.used().cols + 1..=step.after.used().cols;
            let mut tests = Vec::from_iter(keys.map(|col| (col, Test::filled())));
            tests.extend(taken.map(|col| (col, Test::among([""]))));
            let unmatched = Selection::Where(self.condition(&step.after, tests));
            let guard = Guard::Picked(Claim::Count(0), Dimension::Row, unmatched);
            if self.passes(&step.after, &guard) {
                self.write_check(
                    &step.after,
                    guard,
                    Some("a match for every value of its LOOKUP"),
                    &[],
                );
            }
        }
    }

    fn passes(&self, table: &Table, guard: &Guard) -> bool {
        let (roles, mut objections) = (Some(&self.edition.roles), Objections::default());
        let judged = guard.judge(table, roles, &mut objections, self.passage.progress);
        judged.is_ok() && objections.reasons.is_empty()
    }

    pub(super) fn check(&mut self, table: &Table, guard: Guard) {
        if self.passes(table, &guard) {
            self.write_check(table, guard, None, &[]);
        }
    }

    /// Checks that a step's `selection` takes no more than so many rows of data. A total that only
    /// its figures tell from data is read as data once some of its parts are withheld, so its label is allowed.
    fn check_no_data(&mut self, step: &OwnStep, selection: Selection, except: u32) {
        let (table, roles) = (&step.before, &self.edition.roles);
        let claim = Claim::Notes(Notes {
            except,
            ..Notes::default()
        });
        let guard = Guard::Picked(claim, Dimension::Row, selection);
        let totals = step.deleted_rows().filter(|&row| {
            roles
                .source(table, row)
                .and_then(|it| roles.plain_total(it))
                .is_some()
        });
        let mut labels = Vec::from_iter(
            totals
                .take(MOST_TOTALS)
                .map(|row| (row, line_label(table, Dimension::Row, row))),
        );
        // A row is allowed by its first label. If the next row has that label too, it would allow data.
        labels.retain(|(row, label)| {
            [row - 1, row + 1]
                .iter()
                .all(|&it| it == 0 || line_label(table, Dimension::Row, it) != *label)
        });
        if self.passes(table, &guard) {
            self.write_check(
                table,
                guard,
                None,
                &Vec::from_iter(labels.into_iter().map(|it| it.1)),
            );
        }
    }

    pub(super) fn check_where(&mut self, table: &Table, claim: Claim, condition: Condition) {
        let guard = Guard::Picked(claim, condition.dimension(), Selection::Where(condition));
        self.check(table, guard);
    }

    /// Whether a step deletes all the totals by their labels, and no data. Some of them must add up.
    fn names_all_totals(&self, step: &OwnStep) -> bool {
        let (roles, table) = (&self.edition.roles, &step.before);
        let totals = |table| roles.sources(table, &SheetPart::Totals.rows(&self.edition, table));
        step.deletion().is_some()
            && step
                .condition()
                .is_some_and(|it| it.clauses().all(names_label))
            && totals(table).iter().any(|&row| roles.adds_up(row))
            && totals(&step.after).is_empty()
            && !step.deleted_rows().any(|row| roles.is_data(table, row))
    }

    /// A deletion that names one row, or a landmark, by a label such as `Balance on 1 May` means
    /// that label for any period.
    fn for_any_period(&self, step: &OwnStep) -> Option<OwnStep> {
        if matches!(step.deletion()?, Selection::Where(_)) && step.deleted_rows().count() != 1 {
            return None;
        }
        let mut is_loosened = false;
        let edit = step.edit.with_places(|place| {
            let Place::Condition(condition) = place else {
                return;
            };
            for Clause { test, .. } in condition.clauses_mut() {
                let label = test.equal_to().unwrap_or_default();
                if is_dated(label) && label.contains(' ') {
                    (*test, is_loosened) = (Test::like(label), true);
                }
            }
        });
        let loosened = is_loosened.then(|| self.try_edit(edit, &step.before))?;
        loosened.filter(|it| are_same(&it.after, &step.after))
    }

    /// A word or a number that was typed into the data, and that the title has too, was likely
    /// taken from there.
    fn check_typed(&mut self, step: &OwnStep) {
        let (table, mut typed) = (&step.before, step.typed());
        if let Some(&Replace { old: None, new, .. }) = step.edit.as_operation() {
            typed.push(new);
        }
        for value in typed {
            let text = table.pool().texts().of(value).to_owned();
            let is_in_data = |it: &Rect| it.rows.last > self.row(Mark::Header, table);
            if text.len() > 2
                && text.contains(char::is_alphanumeric)
                && self.edition.is_about(&text)
                && (step.is::<Compute>() || step.rects().iter().any(is_in_data))
            {
                self.lines.push(format!("fit about {}", spell_text(&text)));
            }
        }
    }

    /// A `SUB` or a `SPLIT` that found its pattern in every cell of its column must find it in some.
    fn check_pattern(&mut self, step: &OwnStep) {
        let (table, of_sub) = (&step.before, step.edit.as_operation().map(Sub::sought));
        let sought = of_sub.or(step.edit.as_operation().map(Split::sought));
        let Some((test, rows)) = sought.flatten().zip(self.data(table)) else {
            return;
        };
        let cells = match (&step.rects()[..], &step.columns()[..]) {
            ([it], _) if it.cols.len() == 1 && self.covers_data(it.rows, table) => {
                Rect { rows, ..*it }
            }
            (_, &[Some(col), ..]) => Rect::column(col, rows),
            _ => return,
        };
        let mut sample = rows.iter().take(PATTERN_SAMPLE);
        if rows.len() > 1 && sample.all(|row| test.passes(&table.text(row, cells.cols.first))) {
            let guard = Guard::SomeCell(cells.into(), test, Some(Test::among([""])));
            self.write_check(
                table,
                guard,
                Some("the pattern of its SUB or SPLIT in every value"),
                &[],
            );
        }
    }

    /// A text among numbers changes what a sort or a comparison does, and a `PIVOT` hides it. And a
    /// column that a step makes must not be there yet.
    fn check_columns_of(&mut self, step: &OwnStep) {
        let (table, named, mut cols) = (&step.before, step.columns(), Vec::new());
        if step.is::<Sort>() || step.is::<Pivot>() {
            cols.extend(named.iter().flatten().skip(step.is::<Pivot>().into()));
        } else if !step.changes.is_empty() && named.first() == Some(&None) {
            let name = step.after.text(1, step.after.used().cols);
            let (place, test) = (Some(Line::At(1)), Test::among([name]));
            let same_name = Condition::new(Dimension::Col, vec![vec![Clause { place, test }]]);
            self.check_where(table, Claim::Count(0), same_name);
        }
        let compared = step.tests().into_iter().filter(|it| it.1.is_of_order());
        cols.extend(compared.map(|(col, _)| col));
        if !cols.is_empty() && !step.is::<Guard>() {
            self.check_kinds(table, cols);
        }
    }

    /// A `KEEP` must keep some row, and a deletion that took no data from the session's file must
    /// take none from another. A landmark that took no data may be absent.
    fn check_rows_of(&mut self, step: &OwnStep, condition: Condition) -> Manner {
        let table = &step.before;
        let is_data = |row: &u32| self.edition.roles.is_data(table, *row);
        let data = step.deleted_rows().filter(is_data);
        let data = data.take(MOST_DATA_ROWS + 1).count() as u32;
        match step.deletion() {
            // A label that no row has may be spelled otherwise now, but a bound that none reaches is as it was.
            _ if step.is::<Keep>() && condition.clauses().all(|it| it.test.is_of_order()) => {}
            _ if step.is::<Keep>() => {
                self.check_where(table, Claim::Any, condition);
                self.check_codes_of(step);
            }
            None | Some(Selection::Where(_)) => {
                if data == 0 && step.deleted_rows().next().is_some() {
                    self.check_rule(step, condition);
                } else {
                    self.check_codes_of(step);
                }
            }
            Some(_) if data as usize > MOST_DATA_ROWS => {
                self.check_where(table, Claim::Count(1), condition)
            }
            Some(landmark) => {
                // A few figures that went with the notes may be a few more next time.
                self.check_no_data(step, landmark.clone(), 2 * data);
                if data == 0 && matches!(landmark, Selection::From(_)) {
                    return Manner::IfPresent;
                }
            }
        }
        Manner::Typed
    }

    /// For a condition that took no data. If it took the totals, it must not miss them next time.
    fn check_rule(&mut self, step: &OwnStep, condition: Condition) {
        let (table, edition) = (&step.before, self.edition.clone());
        // A row that it names by its whole label is meant, whatever it is read as.
        let mut vague = condition.alternatives().to_vec();
        vague.retain(|clauses| !clauses.iter().any(names_label));
        if !vague.is_empty() {
            self.check_no_data(
                step,
                Selection::Where(Condition::new(Dimension::Row, vague)),
                0,
            );
        }
        let roles = &edition.roles;
        let rows = roles.sources(table, &Vec::from_iter(step.deleted_rows()));
        let is_total = |row: &u32| roles.role(*row) == Some(RowRole::Total);
        if !rows.iter().all(is_total) || self.names_all_totals(step) {
            return;
        }
        let claim = match rows.iter().any(|&row| roles.adds_up(row)) {
            _ if self.so_far.dropped.contains(&SheetPart::Totals) => return,
            true => Claim::Totals(None),
            // Under another label, a total that does not add up could not be told from data.
            false => Claim::Any,
        };
        self.check_where(table, claim, condition);
    }

    fn check_codes_of(&mut self, step: &OwnStep) {
        for (col, test) in step.tests() {
            self.check_code(&step.before, col, test.equal_to().unwrap_or_default());
        }
    }

    /// Where a value stands among a few codes, and is gone while another has come, it is likely
    /// spelled otherwise now. So is one in other capitals.
    fn check_code(&mut self, table: &Table, col: u32, code: &str) {
        let codes = self.codes(table, col).unwrap_or_default();
        if !code.is_empty()
            && codes.contains(code)
            && codes.len() > 1
            && let Some(rows) = self.data(table)
        {
            let known = Test::among(codes.into_iter().chain([String::new()]));
            let (cells, test) = (Rect::column(col, rows).into(), Test::among([code]));
            self.check(table, Guard::SomeCell(cells, test, Some(known)));
            if let Some(in_any_case) = Test::matching(&format!("(?i)^{}$", regex::escape(code))) {
                let tests = vec![(col, in_any_case), (col, Test::other_than(code))];
                self.check_where(table, Claim::Count(0), self.condition(table, tests));
            }
        }
    }

    /// The different values in a column's rows of data, if they are a few words that repeat.
    pub(super) fn codes(&self, table: &Table, col: u32) -> Option<BTreeSet<String>> {
        let (rows, mut codes) = (self.data(table)?, BTreeSet::new());
        for (_, id) in table.values(Rect::column(col, rows)) {
            let value = trim(table.pool().texts().get(id)).into_owned();
            if is_numeric(&value) || (codes.insert(value) && codes.len() > MOST_CODES) {
                return None;
            }
        }
        (rows.len() as usize >= 2 * codes.len()).then_some(codes)
    }
}

/// Whether it asks for a whole label, and not for a pattern or an empty cell.
fn names_label(clause: &Clause) -> bool {
    clause.test.is_of_label() && !clause.test.is_pattern()
}
