//! Steps that do to some cells of a column, or of a row of the header, what one edit does to all of it.

use super::Writer;
use super::step::{OwnStep, are_same};
use crate::cleaning::recipe::script::Mark;
use crate::edits::{CopyRange, Edit, Fill, Guard, Place, Put, Replace, Role, Set, UnmergeRange};
use crate::syntax::Range;
use crate::table::{Dimension, Rect, Span};
use crate::values::is_numeric;
use crate::values::period::is_dated;

impl Writer<'_> {
    /// An edit of the whole column that does just what the first few steps did, and how many they
    /// are. `SET B2 0` and `SET B4 0` may come to `REPLACE - 0 B2:B9`.
    pub(super) fn widen(&mut self, steps: &[OwnStep]) -> Option<(OwnStep, usize)> {
        let first = &steps[0];
        if self.so_far.single_steps > 0
            || first.is::<Guard>()
            || first.is::<Role>()
            || first.is::<Put>()
        {
            self.so_far.single_steps = self.so_far.single_steps.saturating_sub(1);
            return None;
        }
        let hull = |step: &OwnStep| step.rects().into_iter().reduce(Rect::hull);
        let (cells, table) = (hull(first)?, &first.before);
        if cells.rows.len() == 1 && cells.rows.last < self.row(Mark::Header, table) {
            return self.spread_names(steps, cells);
        }
        let rows = Span::new(
            self.row(Mark::Header, table) + 1,
            self.row(Mark::Bottom, table),
        )?;
        let is_part = |it: &Rect| {
            it.cols == cells.cols
                && it.rows.first >= rows.first
                && !self.covers_data(it.rows, table)
        };
        let run = steps
            .iter()
            .take_while(|it| it.is::<Set>() == first.is::<Set>());
        let run = Vec::from_iter(run.map_while(|it| hull(it).filter(is_part)));
        // It may be all of the run, those of its steps that type the same value, or only the first.
        let alike = steps
            .iter()
            .zip(&run)
            .take_while(|it| it.0.typed() == first.typed());
        let mut lengths = vec![run.len(), alike.count(), run.len().min(1)];
        lengths.dedup();
        // One corrected cell is no rule.
        let least = if first.is::<UnmergeRange>() { 1 } else { 2 };
        lengths.retain(|&length| run[..length].iter().map(|it| it.area()).sum::<u64>() >= least);
        let mut edits = wider_edits(first, cells, Rect { rows, ..cells }.into());
        edits.retain(|_| !lengths.is_empty());
        let found = edits.into_iter().find_map(|edit| {
            let step = self.try_edit(edit, &first.before)?;
            let length = lengths
                .iter()
                .find(|&&it| are_same(&step.after, &steps[it - 1].after))?;
            Some((step, *length))
        });
        // To try each later part of a long run as well would take the square of its length.
        if found.is_none() {
            self.so_far.single_steps = run.len().saturating_sub(1);
        }
        found
    }

    /// Periods that were spread over their columns one by one, from `cells` on, are spread over the whole
    /// row: under rolling months, the next year begins in another column each time.
    fn spread_names(&mut self, steps: &[OwnStep], cells: Rect) -> Option<(OwnStep, usize)> {
        let is_in_row = |it: &&OwnStep| it.rects().first().is_some_and(|it| it.rows == cells.rows);
        let (count, table) = (steps.iter().take_while(is_in_row).count(), &steps[0].before);
        let first =
            (1..=cells.cols.first).rfind(|&col| !table.text(cells.rows.first, col).is_empty())?;
        if !is_dated(&table.text(cells.rows.first, first)) {
            return None;
        }
        let cols = Span::new(first, table.used().cols)?;
        let fill = Fill {
            dimension: Dimension::Col,
            range: Rect { cols, ..cells }.into(),
            is_nested: false,
        };
        let step = self.try_edit(Edit::new(fill), table)?;
        let fits =
            !step.after.is_copy_of(table) && are_same(&step.after, &steps[..count].last()?.after);
        self.so_far.single_steps = if fits { 0 } else { count.saturating_sub(1) };
        fits.then_some((step, count))
    }
}

/// The edits of `range` that a run may add up to, likeliest first. It began with `step`, on `cells`.
fn wider_edits(step: &OwnStep, cells: Rect, range: Range) -> Vec<Edit> {
    let fill = Edit::new(Fill {
        dimension: Dimension::Row,
        range: range.clone(),
        is_nested: false,
    });
    if let Some(&Set { value: new, .. }) = step.edit.as_operation() {
        let old = step.before.content(cells.top_left()).value;
        let replace = Edit::new(Replace { old, new, range });
        // A label that is filled in by hand is filled down, and not put in every empty cell.
        match old.is_none() && !is_numeric(step.before.pool().texts().of(new)) {
            true => vec![fill, replace],
            false => vec![replace, fill],
        }
    } else if step.is::<CopyRange>() {
        vec![fill]
    } else {
        vec![step.edit.with_places(|place| {
            if let Place::Cells(typed) | Place::Along(_, typed) = place {
                *typed = range.clone();
            }
        })]
    }
}
