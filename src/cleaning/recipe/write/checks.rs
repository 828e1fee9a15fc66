//! The checks of a recipe: what a step takes for granted, and what the result was like.
//!
//! A check is written only if the session's own table passes it.

use std::collections::{BTreeMap, BTreeSet};

use super::step::{Step, are_same, column};
use super::writer::Writer;
use crate::cleaning::recipe::script::{Action, Mark, Part, text};
use crate::edits::{
    Amount, Differences, Edit, Guard, Holding, Keep, Lookup, Notes, Pivot, Place, Replace,
    Selection, Sort, Stray, is_data, joined_names, name_key,
};
use crate::reading::RowRole;
use crate::syntax::{self, Clause, Condition, Range, Test};
use crate::table::{Dimension, Rect, Span, Table};
use crate::values::period::is_dated;
use crate::values::{is_numeric, trim};

/// The most values that a column of codes has.
const MOST_CODES: usize = 8;

/// With more rows of data than this, what a landmark cuts off is another table, of any length.
const MOST_DATA_ROWS: usize = 8;

/// In a table of fewer rows than this, a total is no harder to find in one edition than in another.
const FEWEST_PARTS: u32 = 10;

impl Writer<'_> {
    /// Writes one step with its checks.
    pub(super) fn write_step(&mut self, step: &Step) {
        let loosened = self.for_any_period(step);
        let (step, table) = (loosened.as_ref().unwrap_or(step), &step.before);
        let mut action = Action::Edit(step.edit.clone());
        self.check_columns_of(step);
        if let Some(condition) = step.condition().filter(|_| !step.is::<Guard>()) {
            action = self.check_rows_of(step, condition).unwrap_or(action);
        } else if let Some(&Replace { old, .. }) = step.edit.as_operation() {
            let code = trim(table.pool().texts().of(old)).into_owned();
            self.check_code(
                table,
                step.rects().iter().flat_map(|it| it.cols.iter()),
                &code,
            );
        }
        self.write_edit(table, action, Some(step));
        self.is_sorted |= step.is::<Sort>();
        // A `LOOKUP` that found every value must go on doing so.
        if step.is::<Lookup>() {
            let keys = step
                .columns()
                .into_iter()
                .flatten()
                .map(|col| (col, Test::filled()));
            let taken = table.used().cols + 1..=step.after.used().cols;
            let tests = keys.chain(taken.map(|col| (col, Test::among([""]))));
            let which = self.rows_where(&step.after, tests.collect());
            self.check(
                &step.after,
                Guard::Count(Amount::Just(0), Dimension::Row, which),
            );
        }
    }

    /// Writes a check if the table passes it.
    pub(super) fn check(&mut self, table: &Table, guard: Guard) {
        let (roles, none) = (Some(&self.edition.roles), &mut Differences::default());
        if guard.judge(table, roles, none, self.progress).is_ok() {
            self.write_edit(table, Action::Check(Edit::new(guard)), None);
        }
    }

    /// A deletion that names one row, or a landmark, by a label such as `Balance on 1 May` means
    /// that label for any period.
    fn for_any_period(&self, step: &Step) -> Option<Step> {
        let is_many =
            matches!(step.deletion()?, Selection::Where(_)) && step.deleted_rows().count() != 1;
        let mut loose = None;
        for clause in step
            .condition()
            .filter(|_| !is_many)
            .map(|it| loose.insert(it))?
            .clauses_mut()
        {
            let label = clause
                .test
                .equal_to()
                .filter(|it| is_dated(it) && it.contains(' '));
            clause.test = label.map_or(clause.test.clone(), Test::like);
        }
        let loose =
            loose.filter(|it| Some(it.to_string()) != step.condition().map(|it| it.to_string()))?;
        let edit = step.edit.with_places(|place| {
            if let Place::Condition(condition) = place {
                *condition = loose.clone();
            }
        });
        let loosened = Step::new(edit, &step.before, self.progress).ok();
        loosened.filter(|it| are_same(&it.after, &step.after))
    }

    /// A text among numbers changes what a sort or a comparison does, and a `PIVOT` hides it. And a
    /// column that a step makes must not be there yet.
    fn check_columns_of(&mut self, step: &Step) {
        let (table, mut cols) = (&step.before, Vec::new());
        if step.is::<Sort>() || step.is::<Pivot>() {
            cols.extend(
                step.columns()
                    .into_iter()
                    .flatten()
                    .skip(step.is::<Pivot>().into()),
            );
        } else if !step.changes.is_empty() && step.columns().first() == Some(&None) {
            let name = text(&step.after, 1, step.after.used().cols);
            let (place, test) = (Some(syntax::Line::At(1)), Test::among([name]));
            let which = Condition::new(Dimension::Col, vec![vec![Clause { place, test }]]);
            self.check(
                table,
                Guard::Count(Amount::Just(0), Dimension::Col, Selection::Where(which)),
            );
        }
        if let Some(condition) = step.condition().filter(|_| !step.is::<Guard>()) {
            let clauses = condition.alternatives().iter().flatten();
            let compared = clauses.filter(|it| it.test.is_of_order());
            cols.extend(compared.filter_map(|it| column(it.place.as_ref()?, table)));
        }
        if !cols.is_empty() {
            self.check_kinds(table, cols);
        }
    }

    /// A rule that took no data from the session's file must take none from another, and one that
    /// took its totals must not miss them. Returns the line for a step whose landmark may be absent.
    fn check_rows_of(&mut self, step: &Step, condition: Condition) -> Option<Action> {
        let (table, roles) = (&step.before, self.edition.roles.clone());
        let data = step
            .deleted_rows()
            .filter(|&row| is_data(&roles, table, row));
        let data = data.take(MOST_DATA_ROWS + 1).count();
        // A few figures that went with the notes may be a few more next time.
        let notes = Notes {
            width: None,
            except: 2 * data as u32,
            apart: false,
        };
        let (alternatives, which) = (
            condition.alternatives().to_vec(),
            Selection::Where(condition),
        );
        let landmark = step
            .deletion()
            .filter(|it| !matches!(it, Selection::Where(_)));
        if step.is::<Keep>() || (landmark.is_some() && data > MOST_DATA_ROWS) {
            let amount = landmark.map_or(Amount::Some, |_| Amount::Just(1));
            self.check(table, Guard::Count(amount, Dimension::Row, which));
        } else if let Some(landmark) = landmark {
            self.check(table, Guard::Notes(notes, landmark.clone()));
            let may_be_absent = data == 0 && matches!(landmark, Selection::From(_));
            return may_be_absent.then(|| Action::End(step.edit.clone()));
        } else if data == 0 && step.deleted_rows().next().is_some() {
            // A row that it names by its whole label is meant, whatever it is read as.
            let mut vague = alternatives.clone();
            vague.retain(|all| {
                all.iter()
                    .all(|it| it.test.is_pattern() || !it.test.is_of_label())
            });
            if !vague.is_empty() {
                let vague = Selection::Where(Condition::new(Dimension::Row, vague));
                self.check(table, Guard::Notes(notes, vague));
            }
            let mut rows = step
                .deleted_rows()
                .filter_map(|row| roles.source(table, row));
            if rows
                .clone()
                .all(|row| roles.role(row) == Some(RowRole::Total))
            {
                // Under another label, a total that does not add up could not be told from data.
                match rows.any(|row| roles.adds_up(row)) {
                    true => self.check(table, Guard::Totals(None, which)),
                    false => self.check(table, Guard::Count(Amount::Some, Dimension::Row, which)),
                }
            }
        } else if let [Clause { place, test }] = &alternatives.concat()[..] {
            self.check_code(table, column(place.as_ref()?, table), test.equal_to()?);
        }
        None
    }

    /// Where a value stands among a few codes, and is gone while another has come, it is likely
    /// spelled otherwise now.
    fn check_code(&mut self, table: &Table, cols: impl IntoIterator<Item = u32>, code: &str) {
        for col in cols {
            if let Some(codes) = self
                .codes(table, col)
                .filter(|it| it.contains(code) && it.len() > 1)
            {
                let [first, last] =
                    [Mark::First, Mark::Last].map(|it| it.row(&self.edition, table));
                let (rows, cols) = (Span::between(first, last), Span::one(col));
                let known = Test::among(codes.into_iter().chain([String::new()]));
                let cells = Rect { rows, cols }.into();
                self.check(
                    table,
                    Guard::SomeCell(cells, Test::among([code]), Some(known)),
                );
            }
        }
    }

    /// The different values from a column's first row of data to its last, if they are a few words
    /// that repeat.
    pub(super) fn codes(&self, table: &Table, col: u32) -> Option<BTreeSet<String>> {
        let [first, last] = [Mark::First, Mark::Last].map(|it| it.row(&self.edition, table));
        let (rows, cols, mut codes) = (Span::new(first, last)?, Span::one(col), BTreeSet::new());
        for (_, id) in table.values(Rect { rows, cols }) {
            let value = trim(table.pool().texts().get(id)).into_owned();
            if is_numeric(&value) || (codes.insert(value) && codes.len() > MOST_CODES) {
                return None;
            }
        }
        (rows.len() as usize >= 2 * codes.len()).then_some(codes)
    }

    /// Checks for each kind of row that is no data, unless the session kept some itself. This comes
    /// last, or before the rows are reshaped, perhaps by a `tidy`, which itself deals with most kinds.
    pub(super) fn check_rows(&mut self, table: &Table, tidy: Option<&Action>) {
        let mut strays = vec![Stray::Remark, Stray::Header, Stray::Total, Stray::Sum];
        match tidy {
            Some(Action::Tidy(tidy)) if tidy.options.leaves => return,
            Some(_) => strays = vec![Stray::Total, Stray::Sum],
            None => [Part::Notes, Part::Blanks]
                .into_iter()
                .for_each(|it| self.provide(it, table)),
        }
        let (roles, mut kept) = (&self.edition.roles, Differences::default());
        // Where the session kept rows that others are nested under, any of those may add them up.
        let parents = roles.block().parents.iter().map(|it| it.1);
        let parents = roles.follow(
            parents.filter(|&it| roles.role(it) != Some(RowRole::Heading)),
            table,
        );
        strays.retain(|&it| {
            it.rows(roles, table).is_empty() && (it != Stray::Sum || parents.is_empty())
        });
        // The first or the last row may be a total that cannot be added up this time, and can the next.
        let is_long = roles.bottom() >= roles.first() + FEWEST_PARTS;
        let ends = [roles.first(), roles.bottom()].into_iter();
        let ends = ends.filter(|_| is_long && strays.contains(&Stray::Sum));
        let mut unsure = roles.follow(ends.chain(roles.bare_end()), table);
        kept.retain_new(table, Dimension::Row, &mut unsure);
        if !strays.is_empty() {
            self.write_edit(
                table,
                Action::Check(Edit::new(Guard::NoStrays(strays, 1))),
                None,
            );
            self.lines
                .last_mut()
                .into_iter()
                .for_each(|it| it.allowed = kept.seen.clone());
        }
    }

    /// Checks those of some columns that hold only numbers or only dates. Each is checked once, so
    /// that one odd value costs one stop.
    pub(super) fn check_kinds(&mut self, table: &Table, mut cols: Vec<u32>) {
        let Some(rows) = Span::new(
            Mark::Header.row(&self.edition, table) + 1,
            table.used().rows,
        ) else {
            return;
        };
        let Some(head) = self.edition.head(table) else {
            cols.retain(|&col| holds(table, rows, &[col], Holding::WrittenNumbers));
            let range =
                Range::from_row(rows.first, &Span::coalesce(cols.into_iter().map(Span::one)));
            let guard = range
                .zip(Test::lacking(r"\pL"))
                .map(|it| Guard::Cells(it.0, it.1));
            return guard.into_iter().for_each(|guard| self.check(table, guard));
        };
        // Columns that go by one name, as all the months do, are checked together or not at all.
        let (names, mut groups) = (joined_names(table, head), BTreeMap::<_, Vec<u32>>::new());
        for (col, name) in (1..).zip(&names) {
            groups.entry(name_key(name)).or_default().push(col);
        }
        let mut found = Holding::ALL.map(|_| Vec::new());
        for name in cols.iter().filter_map(|&col| names.get(col as usize - 1)) {
            let key = name_key(name);
            let cols = groups.remove(&key).filter(|_| !self.checked.contains(&key));
            let is_it =
                |&kind: &Holding| cols.as_ref().is_some_and(|it| holds(table, rows, it, kind));
            if let Some(at) = Holding::ALL.iter().position(is_it) {
                found[at].push(name.clone());
                self.checked.insert(key);
            }
        }
        for (kind, names) in Holding::ALL
            .into_iter()
            .zip(found)
            .filter(|it| !it.1.is_empty())
        {
            self.write_edit(
                table,
                Action::Check(Edit::new(Guard::Holds(kind, head, names))),
                None,
            );
        }
    }
}

/// Whether some columns have values, and all are of a kind.
fn holds(table: &Table, rows: Span, cols: &[u32], kind: Holding) -> bool {
    let (texts, cols) = (table.pool().texts(), cols.iter().copied().map(Span::one));
    let values = cols.flat_map(|cols| table.values(Rect { rows, cols }));
    let values = values.map(|(_, id)| trim(texts.get(id)));
    let mut values = values.filter(|it| !it.is_empty()).peekable();
    values.peek().is_some() && values.all(|value| kind.takes(&value))
}
