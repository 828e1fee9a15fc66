//! Steps that do to some cells of a column what one edit does to all of it.

use super::step::{Step, are_same};
use super::writer::Writer;
use crate::cleaning::recipe::script::Mark;
use crate::edits::{CopyRange, Edit, Fill, Guard, Place, Put, Replace, Role, Set, UnmergeRange};
use crate::syntax::Range;
use crate::table::{Dimension, Rect, Span};
use crate::values::is_numeric;

impl Writer<'_> {
    /// Writes the first steps as one edit, if there is such an edit, and returns how many they are.
    pub(super) fn write_run(&mut self, steps: &[Step]) -> Option<usize> {
        let (first, table) = (&steps[0], &steps[0].before);
        if self.single_steps > 0 || first.is::<Guard>() || first.is::<Role>() || first.is::<Put>() {
            self.single_steps = self.single_steps.saturating_sub(1);
            return None;
        }
        let hull = |step: &Step| step.rects().into_iter().reduce(Rect::hull);
        let (cells, mark) = (hull(first)?, |it: Mark| it.row(&self.edition, table));
        let (rows, top, last) = (
            Span::new(mark(Mark::Header) + 1, mark(Mark::Bottom))?,
            mark(Mark::First),
            mark(Mark::Last),
        );
        let is_part = |it: &Rect| {
            let is_whole = it.rows.first <= top && it.rows.last >= last;
            it.cols == cells.cols && it.rows.first >= rows.first && !is_whole
        };
        let run = steps
            .iter()
            .take_while(|it| it.is::<Set>() == first.is::<Set>());
        let run = Vec::from_iter(run.map_while(|it| hull(it).filter(is_part)));
        let alike = steps[..run.len()]
            .iter()
            .take_while(|it| it.typed() == first.typed());
        let mut lengths = vec![run.len(), alike.count(), run.len().min(1)];
        lengths.dedup();
        // One corrected cell is no rule.
        let least = if first.is::<UnmergeRange>() { 1 } else { 2 };
        lengths.retain(|&length| run[..length].iter().map(|it| it.area()).sum::<u64>() >= least);
        for edit in wider_edits(first, cells, Rect { rows, ..cells }.into()) {
            let step = lengths
                .first()
                .and_then(|_| Step::new(edit, table, self.progress).ok());
            let fits = |step: &Step| {
                lengths
                    .iter()
                    .find(|&&it| are_same(&step.after, &steps[it - 1].after))
            };
            if let Some((&length, step)) = step.as_ref().and_then(fits).zip(step.as_ref()) {
                self.write_step(step);
                return Some(length);
            }
        }
        // To try each later part of a long run as well would take the square of its length.
        self.single_steps = run.len().saturating_sub(1);
        None
    }
}

/// The edits of `range` that a run may add up to, likeliest first. It began with `step`, on `cells`.
fn wider_edits(step: &Step, cells: Rect, range: Range) -> Vec<Edit> {
    let (table, dimension, is_nested) = (&step.before, Dimension::Row, false);
    let fill = Edit::new(Fill {
        dimension,
        range: range.clone(),
        is_nested,
    });
    if let Some(&Set { value: new, .. }) = step.edit.as_operation() {
        let old = table.content(cells.top_left()).value;
        let replace = Edit::new(Replace { old, new, range });
        // A label that is filled in by hand is filled down, and not put in every empty cell.
        let is_label = old.is_none() && !is_numeric(table.pool().texts().of(new));
        return if is_label {
            vec![fill, replace]
        } else {
            vec![replace, fill]
        };
    }
    let widened = step.edit.with_places(|place| {
        if let Place::Cells(typed) | Place::Along(_, typed) = place {
            *typed = range.clone();
        }
    });
    vec![if step.is::<CopyRange>() {
        fill
    } else {
        widened
    }]
}
