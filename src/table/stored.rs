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
    /// The indexes of those of its slots that a row that was asked for has, ascending. A piece has at
    /// most 64 slots, and one loop over bits is much quicker than a loop for each of many short spans.
    #[inline]
    pub(super) fn live_indexes(&self) -> impl Iterator<Item = usize> + use<> {
        let mut bits = 0u64;
        for rows in self.live.iter().filter_map(|rows| rows.overlap(self.ids)) {
            bits |= match self.slots {
                [_] => 1,
                _ => u64::MAX >> (u64::BITS - rows.len()) << (rows.first - self.ids.first),
            };
        }
        std::iter::from_fn(move || {
            let index = std::num::NonZeroU64::new(bits)?.trailing_zeros();
            bits &= bits - 1;
            Some(index as usize)
        })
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
                let slots = stored.live_indexes().map(|index| stored.slots[index]);
                found.extend(slots.filter_map(|slot| self.value_in(slot)));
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
            let (mut next, mut ahead) = (Some(hull), &live[..]);
            while let Some((ids, slots)) = next.and_then(|rest| column.chunks(rest).next()) {
                meter.add(slots.len() as u64)?;
                let passed = ahead.iter().take_while(|rows| rows.last < ids.first);
                ahead = &ahead[passed.count()..];
                let (here, later) = ahead.split_at(
                    ahead
                        .iter()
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
