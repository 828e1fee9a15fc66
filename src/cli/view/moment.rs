//! The table that is looked at, which of its rows are shown, and how it differs from the one before.

use std::rc::Rc;

use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::history::{History, StepId};
use crate::render::{LineSet, Shapes};
use crate::session::{Filter, value_before_change};
use crate::table::{Cell, Diff, Dimension, Shape, Size, Span, Table, Value};

/// How many of a step's changes can be visited one by one.
const MOST_VISITED: usize = 1000;

pub(super) struct Moment {
    pub(super) step: StepId,
    pub(super) table: Table,
    pub(super) used: Size,
    pub(super) shapes: Shapes,
    filter: Option<Filter>,
    /// The rows that are shown. They are found once, so that a frame never depends on their number.
    rows: LineSet,
    /// What the cells are compared with, if changes are marked.
    before: Option<Table>,
    effect: Option<StepEffect>,
}

/// What a step did to the whole table.
pub(super) struct StepEffect {
    pub(super) summary: String,
    /// The first places where it did something, in reading order.
    pub(super) places: Vec<Cell>,
}

impl Moment {
    pub(super) fn new(step: StepId, table: Table, before: Option<Table>) -> Moment {
        Moment {
            step,
            used: table.used(),
            filter: None,
            rows: Span::between(1, table.size().rows).into(),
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

    pub(super) fn filter(&self) -> Option<&Filter> {
        self.filter.as_ref()
    }

    /// `filter` must have been made for this table.
    pub(super) fn set_filter(&mut self, filter: Option<Filter>) {
        self.rows = match &filter {
            Some(filter) => LineSet::new(filter.shown()),
            None => Span::between(1, self.table.size().rows).into(),
        };
        self.filter = filter;
    }

    /// The rows that are shown. Row 1 always is.
    pub(super) fn rows(&self) -> &LineSet {
        &self.rows
    }

    /// How many rows are shown down to `row`. Without a filter, that is the row's own number.
    pub(super) fn position(&self, row: u32) -> u32 {
        self.rows.count_before(row.saturating_add(1))
    }

    /// The row that is shown at `position`, or else the first or the last.
    pub(super) fn row_at(&self, position: u32) -> u32 {
        let index = position.clamp(1, self.rows.len()) - 1;
        self.rows.get(index).unwrap_or(1)
    }

    /// The row that is shown `count` rows below `row`, or above it if that is negative.
    pub(super) fn row_after(&self, row: u32, count: i32) -> u32 {
        self.row_at(self.position(row).saturating_add_signed(count))
    }

    /// `cell`, or else the nearest in the table. For a hidden row, it is the next that is shown.
    pub(super) fn nearest(&self, cell: Cell) -> Cell {
        Cell {
            row: self.row_at(self.rows.count_before(cell.row) + 1),
            col: cell.col.clamp(1, self.table.size().cols),
        }
    }

    pub(super) fn text(&self, cell: Cell) -> String {
        self.table.pool().texts().of(self.value(cell)).to_owned()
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

    pub(super) fn effect(&self) -> Option<&StepEffect> {
        self.effect.as_ref()
    }

    pub(super) fn lacks_effect(&self) -> bool {
        self.before.is_some() && self.effect.is_none()
    }

    /// If it is interrupted, nothing stays marked.
    pub(super) fn find_effect(&mut self, progress: &Progress) {
        if let Some(before) = self.before.as_ref().filter(|_| self.effect.is_none()) {
            match Diff::new(before, &self.table, MOST_VISITED, progress) {
                Ok(diff) => self.effect = Some(StepEffect::of(&diff)),
                Err(_) => self.drop_marks(),
            }
        }
    }
}

impl StepEffect {
    fn of(diff: &Diff) -> StepEffect {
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
        StepEffect {
            summary: parts.join(", "),
            places,
        }
    }
}
