//! Every changed cell of a diff, in reading order, with neighbours that changed alike as one range.
//!
//! A comparison meets the cells column by column. So that they are not all held at once, it is made
//! again for each batch, and keeps only the first ranges after the batch before.

use super::Diff;
use crate::base::progress::Progress;
use crate::table::Table;
use crate::table::address::{Cell, Dimension, Rect};
use crate::table::error::EditError;
use crate::table::texts::Value;

const SMALLEST_BATCH: u64 = 1 << 18;
/// A batch grows with the tables, so that this many comparisons are about the most that it takes.
const PASSES: u64 = 4;

/// Cells that all had one value, and all have another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ChangedRange {
    /// Whether their rows or columns were deleted.
    pub(crate) deleted: bool,
    /// Where they are, or where they were if they are deleted.
    pub(crate) cells: Rect,
    pub(crate) old: Value,
    pub(crate) new: Value,
}

/// The deleted cells come after the others.
type ListingOrder = (bool, Cell);

/// The ranges in which two tables differ, a batch at a time. It ends early if the user interrupts.
pub(crate) struct ChangedRanges<'a> {
    old: &'a Table,
    new: &'a Table,
    progress: &'a Progress,
    batch: usize,
    /// Where the next batch starts; `None` after the last.
    start: Option<ListingOrder>,
}

impl ChangedRange {
    fn order(&self) -> ListingOrder {
        (self.deleted, self.cells.top_left())
    }

    /// Takes in `next` if that changed alike and goes on where this ends along `dimension`.
    fn absorb(&mut self, next: &ChangedRange, dimension: Dimension) -> bool {
        let (mut ours, theirs) = (self.cells.along(dimension), next.cells.along(dimension));
        let is_alike = *next
            == ChangedRange {
                cells: self.cells.with(dimension, theirs),
                ..*self
            };
        let goes_on = is_alike && ours.last + 1 == theirs.first;
        if goes_on {
            ours.last = theirs.last;
            self.cells = self.cells.with(dimension, ours);
        }
        goes_on
    }
}

impl<'a> ChangedRanges<'a> {
    pub(crate) fn new(old: &'a Table, new: &'a Table, progress: &'a Progress) -> Self {
        let start = Some((false, Cell { row: 1, col: 1 }));
        ChangedRanges {
            old,
            new,
            progress,
            batch: SMALLEST_BATCH.max(old.footprint().max(new.footprint()) / PASSES) as usize,
            start,
        }
    }

    fn batch_from(&mut self, start: ListingOrder) -> Result<Vec<ChangedRange>, EditError> {
        let (mut ranges, mut end) = (Vec::new(), None);
        let mut keep = |range: ChangedRange| {
            if range.order() >= start && end.is_none_or(|end| range.order() < end) {
                ranges.push(range);
            }
            if ranges.len() >= 2 * self.batch {
                let (_, first_left_out, _) =
                    ranges.select_nth_unstable_by_key(self.batch, ChangedRange::order);
                end = Some(first_left_out.order());
                ranges.truncate(self.batch);
            }
        };
        let mut growing: Option<ChangedRange> = None;
        Diff::visiting(self.old, self.new, 0, self.progress, &mut |next| {
            if !growing
                .as_mut()
                .is_some_and(|range| range.absorb(&next, Dimension::Row))
                && let Some(range) = growing.replace(next)
            {
                keep(range);
            }
        })?;
        if let Some(range) = growing {
            keep(range);
        }
        self.start = end;

        // Rows that have moved were not met in order.
        ranges.sort_unstable_by_key(|range| {
            (
                range.deleted,
                range.cells.cols.first,
                range.cells.rows.first,
            )
        });
        ranges.dedup_by(|next, range| range.absorb(next, Dimension::Row));
        ranges.sort_unstable_by_key(ChangedRange::order);
        ranges.dedup_by(|next, range| range.absorb(next, Dimension::Col));
        Ok(ranges)
    }
}

impl Iterator for ChangedRanges<'_> {
    type Item = Vec<ChangedRange>;

    fn next(&mut self) -> Option<Vec<ChangedRange>> {
        let start = self.start.take()?;
        self.batch_from(start).ok()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::table::SmallEdit;

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn the_ranges_hold_each_changed_cell_once_however_small_the_batches(
            writes in prop::collection::vec((1..6u32, 1..5u32, "[ab]?"), 0..60),
            batch in 1..8usize,
        ) {
            let mut tables = vec![Table::default()];
            for (row, col, text) in writes {
                let mut table = tables[tables.len() - 1].clone();
                let value = table.pool().intern(&text).unwrap();
                table.apply_small(&SmallEdit::Update(Cell { row, col }, value)).unwrap();
                tables.push(table);
            }
            let (old, new) = (&tables[tables.len() / 4], &tables[tables.len() - 1]);
            let progress = Progress::default();
            let batches = ChangedRanges { batch, ..ChangedRanges::new(old, new, &progress) };
            let ranges: Vec<ChangedRange> = batches.flatten().collect();
            prop_assert!(ranges.is_sorted_by_key(ChangedRange::order));

            let mut listed = Vec::new();
            for range in ranges {
                listed.extend(range.cells.cells().map(|cell| (cell, range.old, range.new)));
            }
            listed.sort();
            let cells = old.size().rect().unwrap().cells();
            let all = cells.map(|cell| (cell, old.content(cell).value, new.content(cell).value));
            prop_assert_eq!(listed, all.filter(|(_, old, new)| old != new).collect::<Vec<_>>());
        }
    }
}
