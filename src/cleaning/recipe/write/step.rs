//! An edit with the tables before and after it, and what can be told of it from its places.

use crate::base::progress::Progress;
use crate::edits::{
    Delete, Edit, Keep, Movement, Pivot, Place, Scrutiny, Selection, Sort, Unpivot,
};
use crate::history::StepId;
use crate::syntax::{Condition, Letters, Line, Lines, Range};
use crate::table::{
    Dimension, EditError, Follower, LineChange, Rect, Shape, SmallEdit, Span, Table,
};

#[derive(Clone)]
pub(crate) struct Step {
    pub(super) id: StepId,
    pub(super) edit: Edit,
    pub(super) before: Table,
    pub(crate) after: Table,
    changes: Vec<LineChange>,
}

impl Step {
    pub(super) fn new(
        id: StepId,
        edit: Edit,
        before: &Table,
        progress: &Progress,
    ) -> Result<Step, EditError> {
        let mut after = before.clone();
        let changes = match &edit {
            Edit::Small(small) => after.apply_small(small).map(|_| Vec::new())?,
            Edit::Planned(planned) => {
                planned
                    .perform(&mut after, progress, Scrutiny::Replay)?
                    .line_changes
            }
        };
        let before = before.clone();
        Ok(Step {
            id,
            edit,
            before,
            after,
            changes,
        })
    }

    /// The edits one after another, from `start`.
    pub(crate) fn all(
        start: &Table,
        edits: &[(StepId, Edit)],
        progress: &Progress,
    ) -> Result<Vec<Step>, EditError> {
        let mut steps: Vec<Step> = Vec::new();
        for (id, edit) in edits {
            let before = steps.last().map_or(start, |step| &step.after);
            steps.push(Step::new(*id, edit.clone(), before, progress)?);
        }
        Ok(steps)
    }

    /// The lines in use that it deletes, ascending.
    pub(super) fn deleted(&self, dimension: Dimension) -> Vec<Span> {
        match self.changes.is_empty() {
            true => Vec::new(),
            false => gone(&self.before, &self.after, dimension),
        }
    }

    /// How it picks lines, if it is a `DELETE` of this dimension.
    pub(super) fn deletion(&self, dimension: Dimension) -> Option<&Selection> {
        let delete = self.edit.as_operation::<Delete>()?;
        (delete.dimension == dimension).then_some(&delete.selection)
    }

    /// Whether it deletes lines by their numbers or letters.
    pub(super) fn points(&self, dimension: Dimension) -> bool {
        matches!(self.deletion(dimension), Some(Selection::Listed(_)))
    }

    /// Its list, if it is a `KEEP` with one.
    pub(super) fn kept(&self, dimension: Dimension) -> Option<&Lines> {
        let lines = self.edit.as_operation::<Keep>()?.listed()?;
        (lines.dimension() == dimension).then_some(lines)
    }

    /// Whether it deletes rows of data, or may do so in another edition.
    pub(super) fn picks_rows(&self) -> bool {
        let goes_by_rows = || {
            self.conditions()
                .iter()
                .any(|it| it.dimension() == Dimension::Row)
        };
        let is_by_content = matches!(self.edit.movement(), Movement::ByContent) && !self.reshapes();
        self.deletion(Dimension::Row).is_some()
            || (is_by_content && !self.deleted(Dimension::Row).is_empty())
            || (self.edit.as_operation::<Keep>().is_some() && goes_by_rows())
    }

    pub(super) fn sorts(&self) -> bool {
        let sorts = |change: &LineChange| matches!(change, LineChange::Reorder(Dimension::Row, _));
        self.edit.as_operation::<Sort>().is_some() || self.changes.iter().any(sorts)
    }

    /// The columns that it gives one by one, in order.
    pub(super) fn columns(&self) -> Vec<Line> {
        let mut columns = Vec::new();
        self.edit.with_places(|place| {
            if let Place::Column(line) = place {
                columns.push(line.clone());
            }
        });
        columns
    }

    /// The columns in which a text among numbers would change what it does, or be lost from sight:
    /// those that it sorts by or compares, and the one that a `PIVOT` spreads out.
    pub(super) fn depends_on_kinds(&self) -> Vec<u32> {
        let mut lines = Vec::new();
        if self.sorts() {
            lines = self.columns();
        } else if self.edit.as_operation::<Pivot>().is_some() {
            lines.extend(self.columns().pop());
        }
        let conditions = self.conditions();
        let on_rows = conditions
            .iter()
            .filter(|it| it.dimension() == Dimension::Row);
        let clauses = on_rows.flat_map(|it| it.alternatives().iter().flatten());
        let compared = clauses.filter(|it| it.test.is_of_order() && !self.edit.is_guard());
        lines.extend(compared.filter_map(|it| it.place.clone()));
        lines
            .iter()
            .filter_map(|line| column(line, &self.before))
            .collect()
    }

    pub(super) fn transposes(&self) -> bool {
        self.changes
            .iter()
            .any(|change| matches!(change, LineChange::Transpose))
    }

    /// Whether the rows after it are no longer those of the file.
    pub(super) fn reshapes(&self) -> bool {
        let makes_rows = |change: &LineChange| {
            matches!(
                change,
                LineChange::Insert {
                    dimension: Dimension::Row,
                    ..
                }
            )
        };
        let is_by_content = matches!(self.edit.movement(), Movement::ByContent);
        self.transposes()
            || self.edit.as_operation::<Unpivot>().is_some()
            || (is_by_content && self.changes.iter().any(makes_rows))
    }

    pub(super) fn conditions(&self) -> Vec<Condition> {
        let mut conditions = Vec::new();
        self.edit.with_places(|place| {
            if let Place::Condition(condition) = place {
                conditions.push(condition.clone());
            }
        });
        conditions
    }

    /// The rectangles of all its ranges.
    pub(super) fn rects(&self) -> Vec<Rect> {
        if let Edit::Small(SmallEdit::Merge(a, b)) = self.edit {
            return vec![a.into(), b.into()];
        }
        let mut rects = Vec::new();
        self.edit.with_places(|place| match place {
            Place::Cells(range) | Place::Along(_, range) | Place::Block(range) => {
                rects.extend(cells(range, &self.before).iter().flat_map(Shape::rects));
            }
            Place::Rightwards(first, count) => {
                let cols = Span::between(first.col, first.col + count - 1);
                rects.push(Rect::from(*first).with(Dimension::Col, cols));
            }
            _ => {}
        });
        rects
    }

    /// Whether it has ranges, and none of them reaches below `row`.
    pub(super) fn stays_above(&self, row: u32) -> bool {
        let rects = self.rects();
        !rects.is_empty() && rects.iter().all(|rect| rect.rows.last <= row)
    }
}

pub(super) fn cells(range: &Range, table: &Table) -> Option<Shape> {
    range.resolve(table, Letters::AsTyped).ok().flatten()
}

/// Each line of a list, in its order.
pub(super) fn listed(lines: &Lines, table: &Table) -> Vec<u32> {
    each(&lines.resolve(table, Letters::AsTyped).unwrap_or_default())
}

pub(super) fn column(line: &Line, table: &Table) -> Option<u32> {
    line.resolve(table, Dimension::Col, Letters::AsTyped).ok()
}

/// Where a line of one table stands in another.
pub(super) fn moved(dimension: Dimension, line: u32, from: &Table, to: &Table) -> Option<u32> {
    let follower = Follower::new(from.layout(), to.layout());
    follower.line(dimension, line).ok()
}

/// The lines in use in `before` that `after` lacks, ascending.
pub(super) fn gone(before: &Table, after: &Table, dimension: Dimension) -> Vec<Span> {
    let Some(used) = Span::new(1, before.used().along(dimension)) else {
        return Vec::new();
    };
    let (there, back) = (
        Follower::new(before.layout(), after.layout()),
        Follower::new(after.layout(), before.layout()),
    );
    let left = there.lines(dimension, used).unwrap_or_default();
    let left = left
        .into_iter()
        .flat_map(|lines| back.lines(dimension, lines).unwrap_or_default());
    used.without(&Span::union(left.collect()))
}

pub(super) fn each(spans: &[Span]) -> Vec<u32> {
    spans.iter().flat_map(|span| span.iter()).collect()
}

/// Single lines as spans, in their order.
pub(super) fn spans(lines: &[u32]) -> Vec<Span> {
    Span::coalesce(lines.iter().copied().map(Span::one))
}

/// The lines that any of the rectangles crosses, ascending.
pub(super) fn crossed(rects: &[Rect], dimension: Dimension) -> Vec<u32> {
    each(&Span::union(
        rects.iter().map(|it| it.along(dimension)).collect(),
    ))
}

/// Whether two tables have the same values, types and merges at the same addresses.
pub(crate) fn are_same(a: &Table, b: &Table) -> bool {
    let size = a.used();
    let (Some(used), true) = (size.rect(), size == b.used()) else {
        return size == b.used();
    };
    let is_same = |column: Rect| {
        let (col, is_empty) = (column.cols.first, |it: &Table| {
            it.values(column).next().is_none()
        });
        (is_empty(a) && is_empty(b)) || a.column(col, used.rows) == b.column(col, used.rows)
    };
    used.columns().all(is_same) && a.merges(&used.into()) == b.merges(&used.into())
}
