//! Going through cells in the order in which they are stored. After a filter or a sort that is far
//! quicker than going by rows, for work to which the order is nothing.

use super::Table;
use super::address::{Rect, Span};
use super::grid::Slot;
use super::meter::Meter;
use super::texts::TextId;
use crate::progress::Interrupted;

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

impl Table {
    /// Shows `visit` each value within `rect`, in no order. Equal neighbours may be shown only once.
    pub(crate) fn visit_texts<E: From<Interrupted>>(
        &self,
        rect: Rect,
        meter: &mut Meter,
        mut visit: impl FnMut(TextId) -> Result<(), E>,
    ) -> Result<(), E> {
        self.visit_stored(
            rect,
            meter,
            |Stored {
                 ids, slots, live, ..
             }| {
                for rows in ids.parts_in(live) {
                    let slots = match slots {
                        [_] => slots,
                        _ => {
                            &slots[(rows.first - ids.first) as usize
                                ..=(rows.last - ids.first) as usize]
                        }
                    };
                    slots
                        .iter()
                        .filter_map(|&slot| self.value_in(slot))
                        .try_for_each(&mut visit)?;
                }
                Ok(())
            },
        )
    }

    /// Visits the pieces that hold the cells of `rect`, and maybe others too.
    pub(super) fn visit_stored<E: From<Interrupted>>(
        &self,
        rect: Rect,
        meter: &mut Meter,
        mut visit: impl FnMut(Stored) -> Result<(), E>,
    ) -> Result<(), E> {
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
                })?;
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
