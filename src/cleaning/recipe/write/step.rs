//! An edit with the tables before and after it, and what can be told of it from its places.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::cleaning::recipe::script::{Intent, RecipeLine, TidyFit};
use crate::edits::{
    Compute, Delete, Difference, Edit, JoinHeader, Keep, Operation, Pivot, Place, Put, Rename,
    Scrutiny, Selection, Set, Transpose, Unpivot,
};
use crate::history::StepId;
use crate::syntax::{Condition, Letters, Line, Lines, Test};
use crate::table::{Cell, Dimension, LineChange, Rect, Shape, SmallEdit, Span, Table, Value};

#[derive(Clone)]
pub(crate) struct OwnStep {
    /// The session's step, and the one at whose place that stands.
    pub(crate) id: StepId,
    pub(crate) place: StepId,
    pub(crate) edit: Edit,
    pub(crate) before: Table,
    pub(crate) after: Table,
    pub(crate) changes: Vec<LineChange>,
    /// The keys of its doubts, which the user has accepted.
    pub(crate) doubts: Vec<String>,
}

/// A `tidy`: the steps that it made, and the line that makes them again.
#[derive(Clone)]
pub(crate) struct Tidied {
    pub(crate) steps: Range<usize>,
    pub(crate) line: RecipeLine,
}

impl Tidied {
    /// `None` for a line that the `tidy` of an earlier release left.
    pub(super) fn fit(&self) -> Option<&TidyFit> {
        match &self.line.intent {
            Intent::Tidy(tidy) => Some(tidy),
            _ => None,
        }
    }

    /// On the sheet as it came, a whole `tidy` goes by the very reading that the session's did.
    pub(crate) fn is_exact(&self) -> bool {
        self.steps.start == 0 && self.fit().is_some_and(|it| it.left_out.is_empty())
    }
}

impl OwnStep {
    pub(crate) fn new(edit: Edit, before: &Table, progress: &Progress) -> Result<OwnStep> {
        let tried = edit.try_with(Scrutiny::Trial, before, progress)?;
        let doubts = tried.remarks.doubts.iter();
        Ok(OwnStep {
            id: StepId::START,
            place: StepId::START,
            edit: tried.edit,
            before: before.clone(),
            after: tried.table,
            changes: tried.line_changes,
            doubts: doubts.map(|it| Difference::Doubt(it).key()).collect(),
        })
    }

    pub(super) fn is<O: Operation>(&self) -> bool {
        self.edit.is::<O>()
    }

    pub(super) fn spell(&self) -> String {
        self.edit.spell(&self.before.pool().texts())
    }

    /// The rows that it deletes, ascending. Some may not have been in use.
    pub(super) fn deleted_rows(&self) -> impl Iterator<Item = u32> + Clone {
        let spans = self.changes.iter().filter_map(|change| match change {
            LineChange::Delete(Dimension::Row, spans) => Some(spans.iter()),
            _ => None,
        });
        spans.flatten().flat_map(|span| span.iter())
    }

    /// How it picks rows, if it is a `DELETE` of those.
    pub(super) fn deletion(&self) -> Option<&Selection> {
        let delete = self.edit.as_operation::<Delete>()?;
        (delete.dimension == Dimension::Row).then_some(&delete.selection)
    }

    /// Whether it deletes rows by their numbers, or keeps some in their order.
    pub(super) fn points_at_rows(&self) -> bool {
        let kept = self.edit.as_operation::<Keep>().and_then(Keep::listed);
        let kept = kept.filter(|it| it.dimension() == Dimension::Row);
        matches!(self.deletion(), Some(Selection::Listed(_)))
            || kept.is_some_and(|rows| resolved(rows, &self.before).is_sorted())
    }

    /// Whether it keeps the first so many rows, however many there are.
    pub(super) fn keeps_the_top(&self) -> bool {
        let kept = self.edit.as_operation::<Keep>().and_then(Keep::listed);
        matches!(self.deletion(), Some(Selection::Listed(rows)) if rows.is_open() && rows.count() == 1)
            || kept.and_then(Lines::span).is_some_and(|it| it.first == 1)
    }

    /// Whether the rows after it are no longer those of the file.
    pub(crate) fn reshapes(&self) -> bool {
        self.is::<Transpose>() || self.is::<Unpivot>() || self.is::<Pivot>()
    }

    /// The values that were typed for cells or for a name.
    pub(crate) fn typed(&self) -> Vec<Value> {
        if self.edit.as_operation().is_some_and(Compute::is_constant) {
            let made = || self.after.used().cols;
            let col = self
                .columns()
                .first()
                .copied()
                .flatten()
                .unwrap_or_else(made);
            return vec![self.after.content(Cell { row: 2, col }).value];
        }
        let set = self.edit.as_operation::<Set>().map(|it| it.value);
        let name = self.edit.as_operation::<Rename>().map(|it| it.name);
        let put = self.edit.as_operation::<Put>().map(|it| it.values.clone());
        put.unwrap_or_else(|| set.into_iter().chain(name).collect())
    }

    /// The columns that it gives one by one or in a list, in order. One that it makes is `None`.
    pub(super) fn columns(&self) -> Vec<Option<u32>> {
        let (table, mut cols) = (&self.before, Vec::new());
        self.edit.with_places(|place| match place {
            Place::Column(line) => cols.push(column(line, table)),
            Place::Lines(lines) if lines.dimension() == Dimension::Col => {
                cols.extend(Span::each(&resolved(lines, table)).into_iter().map(Some));
            }
            _ => {}
        });
        cols
    }

    /// Its condition, if it has one on rows.
    pub(super) fn condition(&self) -> Option<Condition> {
        let mut found = None;
        self.edit.with_places(|place| {
            if let Place::Condition(condition) = place {
                found = Some(condition.clone());
            }
        });
        found.filter(|it| it.dimension() == Dimension::Row)
    }

    /// The columns that its condition tests, each with its test.
    pub(super) fn tests(&self) -> Vec<(u32, Test)> {
        let (condition, table) = (self.condition(), &self.before);
        let clauses = condition.iter().flat_map(Condition::clauses);
        let tests =
            clauses.filter_map(|it| Some((column(it.place.as_ref()?, table)?, it.test.clone())));
        tests.collect()
    }

    /// The rows that it takes for the header, if it goes by one.
    pub(super) fn header(&self) -> Option<Span> {
        let joined = self.edit.as_operation().map(|it: &JoinHeader| it.rows);
        let unpivoted = self.edit.as_operation().map(Unpivot::header_rows);
        let mut takes_row_1 = self.is::<Transpose>();
        self.edit.with_places(|it| takes_row_1 |= it.has_name());
        joined.or(unpivoted).or(takes_row_1.then_some(Span::one(1)))
    }

    /// The rectangles of all its ranges.
    pub(super) fn rects(&self) -> Vec<Rect> {
        if let Edit::Small(SmallEdit::Merge(a, b)) = self.edit {
            return vec![a.into(), b.into()];
        }
        let mut rects = Vec::new();
        self.edit.with_places(|place| match place {
            Place::Cells(range) | Place::Along(_, range) | Place::Block(range) => {
                let cells = range.resolve(&self.before, Letters::AsTyped).ok().flatten();
                rects.extend(cells.iter().flat_map(Shape::rects));
            }
            Place::Rightwards(first, count) => {
                let cols = Span::between(first.col, first.col + count - 1);
                rects.push(Rect::from(*first).with(Dimension::Col, cols));
            }
            _ => {}
        });
        rects
    }
}

/// The spans of a list, in its order.
pub(super) fn resolved(lines: &Lines, table: &Table) -> Vec<Span> {
    lines.resolve(table, Letters::AsTyped).unwrap_or_default()
}

pub(super) fn column(line: &Line, table: &Table) -> Option<u32> {
    line.resolve(table, Dimension::Col, Letters::AsTyped).ok()
}

/// Whether two tables have the same values, types and merges at the same addresses.
pub(crate) fn are_same(a: &Table, b: &Table) -> bool {
    let is_empty = |table: &Table, column| table.values(column).next().is_none();
    let is_same = |it: Rect| {
        let col = it.cols.first;
        (is_empty(a, it) && is_empty(b, it)) || a.column(col, it.rows) == b.column(col, it.rows)
    };
    let has_same = |used: Rect| {
        used.columns().all(is_same) && a.merges(&used.into()) == b.merges(&used.into())
    };
    a.used() == b.used() && a.used().rect().is_none_or(has_same)
}
