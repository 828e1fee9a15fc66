//! Going through cells in the order in which they are stored. After a filter or a sort that is far
//! quicker than going by rows, so work that does not depend on the order goes this way.

use super::Table;
use super::address::{Rect, Span};
use super::grid::Slot;
use super::meter::Meter;
use super::shape::Shape;
use super::text_map::TextSet;
use super::texts::TextId;
use crate::base::progress::Interrupted;

/// A piece of a column as the grid holds it.
pub(super) struct Stored<'a> {
    /// The ids of its column and of its rows.
    pub(super) col: u32,
    pub(super) ids: Span,
    /// One for each row, or one for them all.
    pub(super) slots: &'a [Slot],
    /// The ascending ids of the rows that were asked for. Any other may be a deleted one.
    pub(super) live: &'a [Span],
}

impl Stored<'_> {
    /// One for each of `rows`, which are among its own, or one for them all.
    fn slots_of(&self, rows: Span) -> &[Slot] {
        let index = |id: u32| (id - self.ids.first) as usize;
        match self.slots {
            [_] => self.slots,
            _ => &self.slots[index(rows.first)..=index(rows.last)],
        }
    }
}

impl Table {
    /// Each distinct text in `area`, in the order of the pool. Reading them in that order is several
    /// times as quick as in that of the cells.
    pub(crate) fn texts_in(
        &self,
        area: &Shape,
        meter: &mut Meter,
    ) -> Result<Vec<TextId>, Interrupted> {
        let mut found = TextSet::new(&self.pool);
        for &rect in area.rects() {
            self.visit_stored(rect, meter, |stored| {
                for rows in stored.ids.parts_in(stored.live) {
                    let slots = stored.slots_of(rows).iter();
                    found.extend(slots.filter_map(|&slot| self.value_in(slot)));
                }
            })?;
        }
        Ok(found.ascending())
    }

    /// Visits the pieces that hold the cells of `rect`, and maybe others too.
    pub(super) fn visit_stored(
        &self,
        rect: Rect,
        meter: &mut Meter,
        mut visit: impl FnMut(Stored),
    ) -> Result<(), Interrupted> {
        let live = self.layout.rows.sorted_ids(&[rect.rows]);
        let Some(hull) = live.iter().copied().reduce(Span::hull) else {
            return Ok(());
        };
        for (position, column) in self.columns(rect.cols) {
            let col = self.layout.cols.id(position);
            let mut next = Some(hull);
            while let Some((ids, slots)) = next.and_then(|rest| column.chunks(rest).next()) {
                meter.add(slots.len() as u64)?;
                let here = &live[live.partition_point(|rows| rows.last < ids.first)..];
                let (here, later) = here.split_at(
                    here.iter()
                        .take_while(|rows| rows.first <= ids.last)
                        .count(),
                );
                visit(Stored {
                    col,
                    ids,
                    slots,
                    live: here,
                });
                // Pass over what is stored between the rows that were asked for.
                let goes_on = here.last().is_some_and(|rows| rows.last > ids.last);
                let first = if goes_on {
                    Some(ids.last + 1)
                } else {
                    later.first().map(|rows| rows.first)
                };
                next = first.map(|first| Span::between(first, hull.last));
            }
        }
        Ok(())
    }
}
