//! Edits that no rule explains. Each is written as it was typed, under a comment that names its
//! step, and guarded by what it replaced, so that it stops any edition that it was not meant for.

use super::lines::crossed;
use super::spelled::Spelled;
use super::writer::Writer;
use crate::history::StepId;
use crate::syntax::{Letters, spell_value};
use crate::table::{Cell, Dimension, Rect, Shape, Span};
use crate::values::is_numeric;

/// How a comment on an edit by hand starts. The step's number follows.
pub(super) const BY_HAND: &str = "# by hand, for that edition alone: step ";

/// The most cells of a row, or of an edit, and the most rows, that a guard lists.
const MOST_GUARDED: u32 = 10;

impl Writer<'_> {
    /// Writes an edit as it was typed, guarded by the values of its `cells` and of their rows.
    pub(super) fn by_hand(&mut self, step: StepId, line: &str, cells: Option<Shape>) {
        self.write(format!("{BY_HAND}{step}"));
        if let Some(cells) = cells {
            self.guard_cells(&cells);
        }
        self.write(line);
    }

    /// As [`Writer::by_hand`], for an edit of whole rows.
    pub(super) fn rows_by_hand(&mut self, step: StepId, line: &str, rows: &[Span]) {
        let cols = Span::between(1, self.table.used().cols.clamp(1, MOST_GUARDED));
        let cells = Shape::of(rows.iter().map(|&rows| Rect { rows, cols }).collect());
        self.by_hand(step, line, cells);
    }

    fn guard_cells(&mut self, cells: &Shape) {
        let is_small = cells.area() <= u64::from(MOST_GUARDED);
        if is_small {
            self.expect_was(cells.rects());
        }
        let all = || cells.rects().iter().flat_map(|rect| rect.cells());
        let is_telling = is_small && all().any(|cell| !self.text(cell.row, cell.col).is_empty());
        let mut rows = crossed(cells.rects(), Dimension::Row);
        if rows.len() > MOST_GUARDED as usize {
            rows.drain(MOST_GUARDED as usize / 2..rows.len() - MOST_GUARDED as usize / 2);
        }
        let cols = Span::between(1, self.table.used().cols.clamp(1, MOST_GUARDED));
        let is_blank = |row: u32| cols.iter().all(|col| self.text(row, col).is_empty());
        if rows[0] > 1 && is_blank(rows[0]) {
            rows.insert(0, rows[0] - 1);
        }
        // The same value may stand there by chance, in another record. An empty cell tells even less.
        let mut around = Vec::new();
        for row in rows {
            let is_label = |cell: &Cell| !is_numeric(&self.text(row, cell.col)) || cell.col == 1;
            let others = Rect {
                rows: Span::one(row),
                cols,
            }
            .cells()
            .filter(|&cell| !is_small || !cells.contains(cell));
            match is_telling {
                true => around.extend(others.filter(is_label).take(2).map(Rect::from)),
                false => around.extend(others.map(Rect::from)),
            }
        }
        if let Some(around) = Shape::of(around) {
            self.expect_was(around.rects());
        }
    }

    fn expect_was(&mut self, rects: &[Rect]) {
        let mut cells: Vec<Cell> = rects.iter().flat_map(|rect| rect.cells()).collect();
        cells.sort();
        let values = cells
            .iter()
            .map(|cell| spell_value(&self.text(cell.row, cell.col)).into_owned());
        let range: Vec<String> = rects.iter().map(Rect::to_string).collect();
        self.expect(format!(
            "{} WAS {}",
            range.join(","),
            values.collect::<Vec<_>>().join(" ")
        ));
    }

    /// The cells that an edit's ranges have.
    pub(super) fn cells_of(&self, edit: &Spelled) -> Option<Shape> {
        let mut rects = Vec::new();
        for range in edit.ranges() {
            let cells = range.resolve(&self.table, Letters::AsTyped).ok()?;
            rects.extend(cells.iter().flat_map(Shape::rects));
        }
        Shape::union(rects)
    }
}
