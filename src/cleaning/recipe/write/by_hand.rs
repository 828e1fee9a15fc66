//! Edits that no rule explains. Each is kept as it was typed, with what it replaced, so that it
//! stops any edition that it was not meant for.

use super::step::crossed;
use super::writer::Writer;
use crate::cleaning::recipe::script::{Action, ByHand};
use crate::edits::Edit;
use crate::history::StepId;
use crate::syntax::Range;
use crate::table::{Cell, Dimension, Rect, Shape, Span};
use crate::values::is_numeric;

/// The most cells of a row, or of an edit, and the most rows, that are compared.
const MOST_COMPARED: usize = 10;

impl Writer<'_> {
    /// `rects` are the cells that the edit is about.
    pub(super) fn by_hand(&mut self, step: StepId, edit: Edit, rects: &[Rect]) {
        let mut cells = self.witnesses(rects);
        cells.sort();
        cells.dedup();
        let values = cells.iter().map(|it| self.text(it.row, it.col)).collect();
        let shape = Shape::of(cells.into_iter().map(Rect::from).collect());
        self.write(
            match shape.and_then(|shape| Range::of_rects(shape.rects())) {
                Some(cells) => Action::ByHand(ByHand {
                    step,
                    cells,
                    values,
                    edit,
                }),
                None => Action::Edit(edit),
            },
        );
    }

    /// As [`Writer::by_hand`], for an edit of whole rows.
    pub(super) fn rows_by_hand(&mut self, step: StepId, edit: Edit, rows: &[Span]) {
        let cols = self.first_columns();
        let rects: Vec<Rect> = rows.iter().map(|&rows| Rect { rows, cols }).collect();
        self.by_hand(step, edit, &rects);
    }

    fn first_columns(&self) -> Span {
        Span::between(1, self.table.used().cols.clamp(1, MOST_COMPARED as u32))
    }

    /// The cells themselves, if they are few, and enough of their rows to know those again. The
    /// same value may stand there by chance, in another record, and an empty cell tells even less.
    fn witnesses(&self, rects: &[Rect]) -> Vec<Cell> {
        let is_small = rects.iter().map(|rect| rect.area()).sum::<u64>() <= MOST_COMPARED as u64;
        let own = rects
            .iter()
            .filter(|_| is_small)
            .flat_map(|rect| rect.cells());
        let mut cells: Vec<Cell> = own.collect();
        let is_telling = cells.iter().any(|it| !self.text(it.row, it.col).is_empty());

        let (mut rows, cols) = (crossed(rects, Dimension::Row), self.first_columns());
        if rows.len() > MOST_COMPARED {
            rows.drain(MOST_COMPARED / 2..rows.len() - MOST_COMPARED / 2);
        }
        let is_blank = |row: &u32| cols.iter().all(|col| self.text(*row, col).is_empty());
        rows.extend(
            rows.first()
                .filter(|it| **it > 1 && is_blank(it))
                .map(|row| row - 1),
        );
        for row in rows {
            let others = cols
                .iter()
                .map(|col| Cell { row, col })
                .filter(|it| !cells.contains(it));
            let is_label = |it: &Cell| it.col == 1 || !is_numeric(&self.text(row, it.col));
            let others: Vec<Cell> = match is_telling {
                true => others.filter(is_label).take(2).collect(),
                false => others.collect(),
            };
            cells.extend(others);
        }
        cells
    }
}
