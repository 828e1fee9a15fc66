//! The table that is looked at, and how it differs from the one before.

use std::rc::Rc;

use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::history::{History, StepId};
use crate::render::Shapes;
use crate::session::value_before_change;
use crate::table::{Cell, Diff, Dimension, Shape, Size, Table, Value};

/// How many of a step's changes can be visited one by one.
const MOST_VISITED: usize = 1000;

pub(super) struct Moment {
    pub(super) step: StepId,
    pub(super) table: Table,
    pub(super) used: Size,
    pub(super) shapes: Shapes,
    /// What the cells are compared with, if changes are marked.
    before: Option<Table>,
    effect: Option<Effect>,
}

/// What a step did to the whole table.
pub(super) struct Effect {
    pub(super) summary: String,
    /// The first places where it did something, in reading order.
    pub(super) places: Vec<Cell>,
}

impl Moment {
    pub(super) fn new(step: StepId, table: Table, before: Option<Table>) -> Moment {
        Moment {
            step,
            used: table.used(),
            table,
            shapes: Shapes::default(),
            before,
            effect: None,
        }
    }

    pub(super) fn plain(history: &mut History, step: StepId) -> Result<Moment> {
        Ok(Moment::new(step, history.table_at(step)?, None))
    }

    /// With the cells that `step` changed marked.
    pub(super) fn with_changes(history: &mut History, step: StepId) -> Result<Moment> {
        let parent = history.tree().parent(step);
        let before = parent.map(|parent| history.table_at(parent)).transpose()?;
        Ok(Moment::new(step, history.table_at(step)?, before))
    }

    pub(super) fn drop_marks(&mut self) {
        (self.before, self.effect) = (None, None);
    }

    /// The cell of the table that is nearest to `cell`.
    pub(super) fn nearest(&self, cell: Cell) -> Cell {
        let size = self.table.size();
        Cell {
            row: cell.row.clamp(1, size.rows),
            col: cell.col.clamp(1, size.cols),
        }
    }

    pub(super) fn value(&self, cell: Cell) -> Value {
        self.table.value(self.table.key(cell).ok()?)
    }

    pub(super) fn group(&mut self, cell: Cell) -> Option<Rc<Shape>> {
        let group = self.table.group(self.table.key(cell).ok()?)?;
        self.shapes.of(&self.table, group)
    }

    /// If the cell's value or group changed, the value that it had.
    pub(super) fn old_value(&self, cell: Cell) -> Option<Value> {
        value_before_change(self.before.as_ref()?, &self.table, cell)
    }

    pub(super) fn effect(&self) -> Option<&Effect> {
        self.effect.as_ref()
    }

    pub(super) fn lacks_effect(&self) -> bool {
        self.before.is_some() && self.effect.is_none()
    }

    /// If it is interrupted, nothing stays marked.
    pub(super) fn find_effect(&mut self, progress: &Progress) {
        if let Some(before) = self.before.as_ref().filter(|_| self.effect.is_none()) {
            match Diff::new(before, &self.table, MOST_VISITED, progress) {
                Ok(diff) => self.effect = Some(Effect::of(&diff)),
                Err(_) => self.drop_marks(),
            }
        }
    }
}

impl Effect {
    fn of(diff: &Diff) -> Effect {
        let (mut parts, mut places) = (Vec::new(), Vec::new());
        parts.extend(diff.transposed.then(|| "rows and columns swapped".into()));
        let moved = diff.moved.iter().map(|it| (it.dimension, it.to)).collect();
        for (lines, verb) in [
            (&diff.deleted, "deleted"),
            (&diff.inserted, "inserted"),
            (&moved, "moved"),
        ] {
            for dimension in Dimension::BOTH {
                let spans = lines.iter().filter(|(along, _)| *along == dimension);
                let mut total = 0;
                for (_, span) in spans {
                    total += span.len();
                    let (row, col) = dimension.pick((span.first, 1), (1, span.first));
                    places.push(Cell { row, col });
                }
                parts.extend(
                    (total > 0).then(|| format!("{} {verb}", count(total, dimension.noun()))),
                );
            }
        }
        for (shapes, verb) in [(&diff.unmerged, "unmerged"), (&diff.merged, "merged")] {
            parts.extend(match &shapes[..] {
                [] => None,
                [shape] if shape.rects().len() <= 2 => Some(format!("{shape} {verb}")),
                _ => Some(format!("{} {verb}", count(shapes.len(), "group"))),
            });
            places.extend(shapes.iter().map(Shape::first_cell));
        }
        if diff.changed > 0 {
            parts.push(format!("{} changed", count(diff.changed, "cell")));
        }
        places.extend(diff.cells.iter().filter(|it| !it.deleted).map(|it| it.cell));
        places.sort_unstable();
        places.dedup();
        places.truncate(MOST_VISITED);
        if parts.is_empty() {
            parts.push("no cell changed".into());
        }
        Effect {
            summary: parts.join(", "),
            places,
        }
    }
}
