//! The checks of the result: its rows are data, its columns have names, and their values are of
//! the kind that they were.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::rows::{any_cell, no_rows};
use super::step::{Step, cells, column, listed, spans};
use super::writer::Writer;
use crate::cleaning::recipe::script::{Action, Line};
use crate::edits::{
    Amount, Attach, Differences, Edit, End, Guard, Holding, Reading, Replace, Selection, Stray,
    joined_names, name_key, nameless_columns,
};
use crate::syntax::{self, Clause, Condition, Lines, Range, Test};
use crate::table::{Dimension, Rect, Span, TextId};
use crate::values::{is_numeric, trim};

/// The most values that a column of codes has.
const MOST_CODES: usize = 8;

/// Among fewer rows than this, one may well be far larger than the others by chance.
const FEWEST_PARTS: u32 = 10;

impl Writer<'_> {
    /// Deletes blank rows, and checks for each kind of row that is no data, unless the session kept
    /// some itself. `filled` is how many columns it has filled in, which gives a note more values.
    pub(super) fn check_rows(&mut self, filled: u32) {
        let (Some(body), Some(Span { first: 1, .. }) | None) = (self.body(), self.head) else {
            return;
        };
        self.provide_for_blanks();
        let Ok(reading) = Reading::of(&self.table, Some(Span::one(1)), self.progress) else {
            return;
        };
        let narrowest = body.iter().map(|row| reading.width(row)).min().unwrap_or(0);
        let width = (1 + filled).min(narrowest.saturating_sub(1));
        // In two columns, a row that lacks its value looks like a note.
        let tells_notes = width > 1 || (width == 1 && self.table.used().cols > 2);
        let is_absent = |stray: &Stray| match stray {
            Stray::Note if !tells_notes => false,
            Stray::Header if self.head != Some(Span::one(1)) => false,
            _ => stray.rows(&reading, width).is_empty(),
        };
        let strays: Vec<Stray> = Stray::ALL.into_iter().filter(is_absent).collect();
        let has_totals = !strays.contains(&Stray::Total);
        if !strays.is_empty() {
            // A kept row may be a total that cannot be added up this time, and can the next.
            let is_long = body.len() >= FEWEST_PARTS;
            let large = End::BOTH.map(|end| is_long.then(|| end.towering(&reading.block))?);
            let (mut large, mut kept) = (
                large.into_iter().flatten().collect(),
                Differences::default(),
            );
            kept.retain_new(&self.table, Dimension::Row, &mut large);
            let check = Line::from(Action::Check(Guard::NoStrays(strays, width.max(1))));
            self.lines.push(check.allowing(kept.seen));
        }
        // Where some totals were kept, a grand total that is new can still be told.
        if has_totals {
            self.check_no_grand_total();
        }
    }

    /// Provides for blank rows, unless that has just been done.
    pub(super) fn provide_for_blanks(&mut self) {
        let mut actions = self.lines.iter().rev().map(|line| &line.action);
        let last = actions.find(|action| !matches!(action, Action::Numbers(_)));
        if !matches!(last, Some(Action::Blanks)) {
            self.provide(Action::Blanks);
        }
    }

    /// Checks what a step takes for granted: the neighbours and the kinds of the columns that it
    /// depends on, and that a column which it makes is not there yet.
    pub(super) fn check_before(&mut self, step: &Step) {
        if let Some(attach) = step.edit.as_operation::<Attach>() {
            self.pin(
                listed(&attach.cols, &step.before)
                    .into_iter()
                    .max()
                    .unwrap_or(0),
            );
        }
        let Some(head) = self.head.filter(|head| head.first == 1) else {
            return;
        };
        let cols = step.depends_on_kinds();
        if !cols.is_empty() {
            self.check_kinds(head, |col| cols.contains(&col));
        }
        for line in step.columns() {
            if let (syntax::Line::Named(name), None) = (&line, column(&line, &step.before)) {
                let (place, test) = (Some(syntax::Line::At(1)), Test::among([&**name]));
                let condition = Condition::new(Dimension::Col, vec![vec![Clause { place, test }]]);
                let which = Selection::Where(condition);
                self.check(Guard::Count(Amount::Just(0), Dimension::Col, which));
            }
        }
    }

    /// Checks the names of the columns, and the kind of those that hold only numbers or only dates.
    pub(super) fn check_columns(&mut self) {
        let Some(rows) = self.body() else {
            return;
        };
        let Some(head) = self.head else {
            let mut cols: Vec<u32> = (1..=self.table.used().cols).collect();
            cols.retain(|&col| self.holding(rows, col).flatten().is_some());
            if let Some((range, test)) =
                Range::from_row(1, &spans(&cols)).zip(Test::lacking(r"\pL"))
            {
                self.check(Guard::Cells(range, test));
            }
            return;
        };
        self.counts_title |= head.first > 1;
        self.check_kinds(head, |_| true);
        let nameless = nameless_columns(&self.table, head).len() as u32;
        self.write(Action::Check(Guard::Named(head, nameless)));
    }

    /// Each column is checked once, so that one odd value costs one stop.
    fn check_kinds(&mut self, head: Span, is_wanted: impl Fn(u32) -> bool) {
        let Some(rows) = self.body() else {
            return;
        };
        // Columns that go by one name, as all the months do, are checked together or not at all.
        let names = joined_names(&self.table, head);
        let keys: Vec<String> = names.iter().map(|name| name_key(name)).collect();
        let wanted = (1..).zip(&keys).filter(|(col, _)| is_wanted(*col));
        let wanted: HashSet<&String> = wanted.map(|(_, key)| key).collect();
        let mut by_key: HashMap<&String, (usize, Option<Holding>)> = HashMap::default();
        for (index, key) in keys
            .iter()
            .enumerate()
            .filter(|(_, key)| wanted.contains(key))
        {
            if let Some(kind) = self.holding(rows, index as u32 + 1) {
                let known = by_key.entry(key).or_insert((index, kind));
                known.1 = known.1.zip(kind).and_then(|(a, b)| a.or(b));
            }
        }
        by_key.retain(|&key, (_, kind)| {
            kind.is_some() && self.checked.insert(key.clone(), *kind) != Some(*kind)
        });
        let mut columns: Vec<(usize, Option<Holding>)> = by_key.into_values().collect();
        columns.sort_by_key(|&(index, _)| index);
        for holding in Holding::ALL {
            let of_kind = columns.iter().filter(|(_, kind)| *kind == Some(holding));
            let of_kind: Vec<String> = of_kind.map(|&(index, _)| names[index].clone()).collect();
            if !of_kind.is_empty() {
                self.write(Action::Check(Guard::Holds(holding, head, of_kind)));
            }
        }
    }

    /// The one kind that all values of a column are of, if there is one; `None` if it has no values.
    fn holding(&self, rows: Span, col: u32) -> Option<Option<Holding>> {
        let column = Rect {
            rows,
            cols: Span::one(col),
        };
        let texts = self.table.pool().texts();
        let values = || {
            let values = self
                .table
                .values(column)
                .map(|(_, text)| trim(texts.get(text)));
            values.filter(|text| !text.is_empty())
        };
        values().next()?;
        Some(
            Holding::ALL
                .into_iter()
                .find(|kind| values().all(|text| kind.takes(&text))),
        )
    }

    /// Makes sure that the value which a `REPLACE` is for has not just been respelled.
    pub(super) fn check_replacement(&mut self, edit: &Edit) {
        if let Some(Replace { old, range, .. }) = edit.as_operation() {
            let old = trim(self.table.pool().texts().of(*old)).into_owned();
            self.check_spelling(range, &old);
        }
    }

    /// Where a value stands among a few codes, or among numbers, and is gone while another has
    /// come, it is likely spelled otherwise now. Returns whether that could be checked.
    pub(super) fn check_spelling(&mut self, range: &Range, value: &str) -> bool {
        let Some(range) = self
            .narrowed(range, value)
            .filter(|_| !value.is_empty() && !is_numeric(value))
        else {
            return false;
        };
        let Some(cells) = cells(&range, &self.table) else {
            return false;
        };
        let mut others = self.distinct(cells.rects());
        let is_among = others.remove(value);
        let known = if !others.is_empty() && others.iter().all(|other| is_numeric(other)) {
            Test::matching(r"\d|^\s*$")
        } else {
            let are_codes =
                others.len() <= MOST_CODES && cells.area() >= 2 * (others.len() as u64 + 1);
            are_codes.then(|| Test::among([String::new()].into_iter().chain(others)))
        };
        is_among
            && known.is_some()
            && self.check(Guard::SomeCell(range, Test::among([value]), known))
    }

    /// `all` becomes the columns that hold `value`, by name.
    fn narrowed(&self, range: &Range, value: &str) -> Option<Range> {
        let rows = self.body()?;
        if *range != Range::ALL {
            return Some(range.clone());
        }
        let holds = |&col: &u32| {
            self.distinct(&[Rect {
                rows,
                cols: Span::one(col),
            }])
            .contains(value)
        };
        let cols: Vec<u32> = (1..=self.table.used().cols).filter(holds).collect();
        Some(Range::Columns(self.names(&cols)?.into()))
    }

    /// The distinct values of some cells, trimmed.
    pub(super) fn distinct(&self, rects: &[Rect]) -> BTreeSet<String> {
        let values = rects.iter().flat_map(|&rect| self.table.values(rect));
        let ids: BTreeSet<u32> = values.map(|(_, text)| text.index()).collect();
        let texts = self.table.pool().texts();
        let values = ids
            .into_iter()
            .map(|id| trim(texts.get(TextId::from_index(id))).into_owned());
        values.filter(|value| !value.is_empty()).collect()
    }

    /// A table with no header is known only by how many columns it has.
    pub(super) fn check_width(&mut self) {
        let Some(used) = self.table.used().rect() else {
            return;
        };
        self.check(Guard::NoColumnsBesides(Lines::of(
            Dimension::Col,
            used.cols,
        )));
        let last = Range::of_columns(Lines::of(Dimension::Col, Span::one(used.cols.last)));
        self.check(Guard::SomeCell(last, Test::filled(), None));
    }

    fn check_no_grand_total(&mut self) {
        let condition = any_cell(Test::like("Total"));
        self.check(no_rows(condition));
    }
}
