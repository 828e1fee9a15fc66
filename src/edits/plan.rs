//! The changes that an edit is putting together, and the ways to plan them that edits share.

use std::borrow::Cow;

use super::rules::RuleVersion;
use crate::base::doubt::Doubt;
use crate::base::progress::Progress;
use crate::syntax::{Condition, Letters, Line, Matches, Range};
use crate::table::{
    Cell, Change, Content, Dimension, EditError, Key, LineChange, Meter, NewLines, Pool, Shape,
    Size, Span, Style, StyleId, Table, TextBatch, TextMap, Value,
};

/// How closely an edit is looked at while it is made. The table that it gives is the same in each case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Scrutiny {
    /// It has been made before, as a stored step has. Nothing is looked for.
    Replay,
    /// It is made on a copy, and its warnings and doubts are handed back.
    Trial,
    /// It is about to become a step. A doubt refuses it, unless that has a guess and is accepted.
    New { accepts: bool },
}

/// What an edit has to say of its own result.
#[derive(Default)]
pub(crate) struct Remarks {
    pub(crate) warnings: Vec<String>,
    pub(crate) doubts: Vec<Doubt>,
}

impl Remarks {
    /// Refuses if a doubt stands, and else turns the doubts into warnings.
    pub(super) fn settle(&mut self, accepts: bool) -> Result<(), EditError> {
        let doubts = std::mem::take(&mut self.doubts);
        let accepted = Doubt::settle(&doubts, accepts).map_err(EditError::doubted)?;
        self.warnings.extend(accepted);
        Ok(())
    }
}

pub(crate) struct Plan<'t, 'p> {
    /// The table before the edit. Planning does not change it.
    pub(super) table: &'t Table,
    /// Long reading reports to this, so that it can be stopped.
    pub(super) meter: Meter<'p>,
    pub(super) changes: Vec<Change>,
    /// `None` if nobody would read them.
    pub(super) remarks: Option<Remarks>,
    pub(super) progress: &'p Progress,
    pub(super) rules: RuleVersion,
    scrutiny: Scrutiny,
    new_lines: &'p NewLines,
}

impl<'t, 'p> Plan<'t, 'p> {
    pub(super) fn new(
        table: &'t Table,
        new_lines: &'p NewLines,
        progress: &'p Progress,
        scrutiny: Scrutiny,
    ) -> Self {
        Plan {
            table,
            meter: Meter::new(progress),
            changes: Vec::new(),
            remarks: (scrutiny != Scrutiny::Replay).then(Remarks::default),
            progress,
            rules: RuleVersion::LATEST,
            scrutiny,
            new_lines,
        }
    }

    pub(super) fn push(&mut self, change: Change) {
        self.changes.push(change);
    }

    /// For what is only worth knowing. `warning` is not called when a step is only replayed.
    pub(super) fn warn(&mut self, warning: impl FnOnce() -> Option<String>) {
        if let Some(remarks) = &mut self.remarks {
            remarks.warnings.extend(warning());
        }
    }

    /// For whatever could make the result wrong. The edit must still plan its best guess, since a
    /// stored step is made without a look at its doubts: `doubt` is then not called.
    pub(super) fn doubt(&mut self, doubt: impl FnOnce() -> Option<Doubt>) {
        if let Some(remarks) = &mut self.remarks {
            remarks.doubts.extend(doubt());
        }
    }

    /// Has a doubt if `check` refuses. It is for a check that stored steps did not have to pass.
    pub(super) fn doubt_if_refused<T>(&mut self, check: impl FnOnce() -> Result<T, EditError>) {
        self.doubt(|| Some(check().err()?.as_doubt()));
    }

    /// For the doubts of [`Operation::best_guess`](super::Operation::best_guess). Accepting one means
    /// making another edit, which the session does before it comes here. This edit does not do what
    /// they guess, so where they could be accepted they lose their guess, and refuse it.
    pub(super) fn doubts_for_options(&mut self, find: impl FnOnce() -> Vec<Doubt>) {
        if let Some(remarks) = &mut self.remarks {
            let could_be_accepted = self.scrutiny != Scrutiny::New { accepts: false };
            for mut doubt in find() {
                doubt.guess.take_if(|_| could_be_accepted);
                remarks.doubts.push(doubt);
            }
        }
    }

    /// The cells of a range; `None` if an open end leaves none.
    pub(super) fn area(&self, range: &Range) -> Result<Option<Shape>, EditError> {
        range.resolve(self.table, Letters::Doubted)
    }

    /// As [`Plan::area`], for the edits of the first release. Their stored steps may have taken `ID`
    /// for an unused column where `[ID]` was meant, so that is only a doubt.
    pub(super) fn area_as_typed(&mut self, range: &Range) -> Result<Option<Shape>, EditError> {
        let table = self.table;
        if range.closed().is_none() {
            self.doubt_if_refused(|| range.resolve(table, Letters::DoubtedIfPlain));
        }
        range.resolve(table, Letters::AsTyped)
    }

    pub(super) fn column(&self, column: &Line) -> Result<u32, EditError> {
        column.resolve(self.table, Dimension::Col, Letters::Doubted)
    }

    /// Tries a condition, and warns if nothing matches.
    pub(super) fn matches(
        &mut self,
        condition: &Condition,
        dimension: Dimension,
    ) -> Result<Matches, EditError> {
        let matches = condition.matches(self.table, &mut self.meter)?;
        self.warn(|| {
            matches
                .found
                .is_empty()
                .then(|| format!("no {} matches {condition}", dimension.noun()))
        });
        self.question(condition);
        Ok(matches)
    }

    /// Has a doubt if a condition may pick other lines than were meant.
    pub(super) fn question(&mut self, condition: &Condition) {
        let table = self.table;
        self.doubt(|| condition.doubt(table));
        self.warn(|| condition.lacks_look(table));
    }

    /// Makes the table large enough to hold `cell`.
    pub(super) fn grow_to(&mut self, cell: Cell) -> Result<(), EditError> {
        let size = self.table.size().reaching(cell);
        if !Size::MAX.holds(cell) {
            let needed = Size {
                rows: cell.row,
                cols: cell.col,
            };
            let cause =
                format!("the result would be {needed}, and the limit is 1,048,576 x 16,384");
            return Err(EditError::refused(
                cause,
                "work on fewer rows or columns at a time",
            ));
        }
        if size != self.table.size() {
            self.push(Change::Resize(size));
        }
        Ok(())
    }

    /// Inserts lines of plain, empty cells. An edit may do so once.
    pub(super) fn insert(
        &mut self,
        dimension: Dimension,
        before: u32,
        count: u32,
    ) -> Result<(), EditError> {
        let ids = self
            .new_lines
            .counted(count, self.table.pool().line_ids())?;
        self.push(Change::Lines(LineChange::Insert {
            dimension,
            before,
            ids,
        }));
        Ok(())
    }

    /// Adds columns with these names after the last one in use, and says where. An edit that does
    /// so may insert no other columns. There must be at least one name.
    pub(super) fn append_columns(&mut self, names: Vec<Value>) -> Result<Span, EditError> {
        let first = self.table.used().cols + 1;
        let cols = Span::between(first, first + names.len() as u32 - 1);
        self.grow_to(Dimension::Col.cell(cols.last, 1))?;
        self.insert(Dimension::Col, first, cols.len())?;
        self.write_row(Cell::header(first), &names, None);
        Ok(cols)
    }

    /// Writes `values` rightwards from `first`. `source` is the cell that they all came from, if any.
    pub(super) fn write_row(&mut self, first: Cell, values: &[Value], source: Option<Cell>) {
        let cells = values.iter().map(|&value| (value.into(), source)).collect();
        self.changes.extend(Change::write_row(first, cells));
    }

    /// Inserts a line for each of `cells`, which is the same line whenever it is made for the same
    /// cell. An edit may do so once.
    pub(super) fn insert_for(
        &mut self,
        dimension: Dimension,
        before: u32,
        cells: Vec<Key>,
    ) -> Result<(), EditError> {
        if !cells.is_empty() {
            let ids = self
                .new_lines
                .derived(cells, self.table.pool().line_ids())?;
            self.push(Change::Lines(LineChange::Insert {
                dimension,
                before,
                ids,
            }));
        }
        Ok(())
    }

    /// The lines may come in any order.
    pub(super) fn delete(&mut self, dimension: Dimension, lines: Vec<Span>) {
        if !lines.is_empty() {
            self.push(Change::Lines(LineChange::Delete(
                dimension,
                Span::union(lines).into(),
            )));
        }
    }

    /// Puts the first lines in this order.
    pub(super) fn reorder(&mut self, dimension: Dimension, order: impl IntoIterator<Item = Span>) {
        let order = Span::coalesce(order);
        if order.len() > 1 {
            self.push(Change::Lines(LineChange::Reorder(dimension, order.into())));
        }
    }

    /// For each distinct text in `area`: the text that `make` turns it into, as a value, and
    /// whatever else `make` says of it.
    pub(super) fn map_texts<T>(
        &mut self,
        area: &Shape,
        mut make: impl FnMut(&str) -> Result<(Cow<'_, str>, T), EditError>,
    ) -> Result<TextMap<(Value, T)>, EditError> {
        /// Interning is quicker for many texts at once.
        const BATCH: usize = 256;
        let pool = self.table.pool();
        let mut made = TextMap::new(pool);
        for batch in self.table.texts_in(area, &mut self.meter)?.chunks(BATCH) {
            let (mut changed, mut new_texts) = (Vec::new(), TextBatch::default());
            for &old in batch {
                self.meter.add(1u32)?;
                let texts = pool.texts();
                match make(texts.get(old))? {
                    (new, rest) if new.is_empty() => made.insert(old, (None, rest)),
                    (new, rest) if new == texts.get(old) => made.insert(old, (Some(old), rest)),
                    (new, rest) => {
                        EditError::check_length(&new)?;
                        changed.push((old, rest));
                        new_texts.push(&new);
                    }
                }
            }
            for ((old, rest), new) in changed.into_iter().zip(pool.intern_batch(&new_texts)?) {
                made.insert(old, (Some(new), rest));
            }
        }
        Ok(made)
    }

    /// Gives each value in `area` the text that `rewrite` makes of it.
    pub(super) fn rewrite(
        &mut self,
        area: Shape,
        mut rewrite: impl FnMut(&str) -> Result<Cow<'_, str>, EditError>,
    ) -> Result<(), EditError> {
        let rewritten = self.map_texts(&area, |old| {
            let new = rewrite(old)?;
            let differs = new != old;
            Ok((new, differs))
        })?;
        if rewritten.items().iter().any(|&(_, differs)| differs) {
            let restyling = Restyling::new(self.table.pool());
            let convert = move |old: Content| match old.value.and_then(|text| rewritten.get(text)) {
                Some(&(value, true)) => restyling.rewritten(old, value),
                _ => old,
            };
            self.push(Change::Convert(area, Box::new(convert)));
        }
        Ok(())
    }
}

/// Gives a cell its style once its text has been rewritten. What a workbook called text stays text. Any
/// other type no longer holds: a piece of a date is no date.
#[derive(Clone, Copy)]
pub(super) struct Restyling {
    text_style: StyleId,
}

impl Restyling {
    pub(super) fn new(pool: &Pool) -> Restyling {
        let text_style = pool.intern_style(&Style::Text);
        Restyling { text_style }
    }

    pub(super) fn rewritten(self, old: Content, value: Value) -> Content {
        match old.style == self.text_style {
            true => Content { value, ..old },
            false => value.into(),
        }
    }

    /// For a piece of a value. One that is the whole value keeps its type.
    pub(super) fn piece(self, whole: Content, value: Value) -> Content {
        match value == whole.value {
            true => whole,
            false => self.rewritten(whole, value),
        }
    }
}
