//! Columns that were pointed at: to delete them, to keep them, or to rename them.

use super::names::MOST_NAMES;
use super::needs::renames;
use super::step::{Step, each, listed, moved};
use super::writer::Writer;
use crate::cleaning::recipe::script::Action;
use crate::edits::{Delete, Edit, Rename, Replace, Selection};
use crate::syntax::{Line, Lines};
use crate::table::{Cell, Dimension, Rect, Span, Table, Value};
use crate::values::period::{is_changing, is_dated};

impl Writer<'_> {
    /// These are the columns that `fit header` could not delete, since an earlier step needs them.
    pub(super) fn delete_columns(&mut self, cols: &[u32]) {
        if let Some(cols) = self.columns(cols) {
            let (dimension, selection) = (Dimension::Col, Selection::Listed(cols));
            self.make(Action::Edit(Edit::new(Delete {
                dimension,
                selection,
            })));
        }
    }

    /// Writes a `KEEP COLS` that has spans and leaves the order as it is. A new column within a
    /// span is kept, and one outside is not. Returns whether it was such a one.
    pub(super) fn keep_spans(&mut self, step: &Step) -> bool {
        let kept = step.kept(Dimension::Col).filter(|kept| kept.has_span());
        let Some(kept) = kept.filter(|kept| listed(kept, &step.before).is_sorted()) else {
            return false;
        };
        self.delete_columns(&each(&step.deleted(Dimension::Col)));
        let (mut groups, used) = (Vec::new(), self.table.used().cols);
        for part in kept.parts() {
            let cols = listed(&part, &step.before).into_iter();
            let cols = cols.filter_map(|col| moved(Dimension::Col, col, &step.before, &self.table));
            let cols: Vec<u32> = cols.filter(|&col| col <= used).collect();
            let names = self.names(&cols).filter(|it| it.count() <= MOST_NAMES);
            let group = match cols[..] {
                [first, ..] if part.is_open() => Some(Lines::onwards(self.column(first))),
                _ if names.is_some() => names,
                // A group is all that stands between its ends.
                [first, .., last] => self.columns(&[first, last]),
                _ => self.columns(&cols),
            };
            groups.extend(group);
        }
        self.provide(Action::Keep(groups));
        true
    }

    /// Writes a step that only changes a name in row 1 as a `RENAME`, and says whether it was one.
    pub(super) fn rename(&mut self, step: &Step) -> bool {
        let row_1 = Span::one(1);
        let replaced = step.edit.as_operation::<Replace>().map(|it| it.old);
        let cols = match replaced.filter(|&old| is_changing(self.table.pool().texts().of(old))) {
            Some(old) => (1..=self.table.used().cols)
                .filter(|&it| name_of(&self.table, it) == old)
                .collect(),
            None => renames(step, row_1),
        };
        let (&[col], true) = (&cols[..], self.head == Some(row_1)) else {
            return false;
        };
        let (old, name) = (self.text(1, col), name_of(&step.after, col));
        if name == name_of(&self.table, col) && !is_changing(&old) {
            return true;
        }
        // A period that was typed is right only for the column of that very period.
        let types_period = is_dated(self.table.pool().texts().of(name));
        if types_period && !is_changing(&old) {
            let cells = Rect {
                rows: Span::between(1, 2),
                cols: Span::one(col),
            };
            self.by_hand(step.id, step.edit.clone(), &[cells]);
            return true;
        }
        let fixed = self.fixed;
        let column = match types_period {
            true => Line::Named(old.into()),
            false => self.column(col),
        };
        let action = Action::Edit(Edit::new(Rename { column, name }));
        if replaced.is_some() && !self.gives(&action, &step.after) {
            self.fixed = fixed;
            return false;
        }
        self.write(action);
        true
    }
}

fn name_of(table: &Table, col: u32) -> Value {
    table.content(Cell { row: 1, col }).value
}
