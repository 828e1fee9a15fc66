//! Which lines two axes do not have in common, and which stand in another order.

use super::{Axis, Stretch};
use crate::table::address::Span;

#[derive(Debug, Default)]
pub(in crate::table) struct AxisComparison {
    /// Where they stood, in order.
    pub(in crate::table) deleted: Vec<Stretch>,
    /// Where they stand, in order.
    pub(in crate::table) inserted: Vec<Stretch>,
    /// Old and new positions, by the new. A line has moved if its rank among the lines that both
    /// axes have is another, so a line that only closed a gap or made room has not.
    pub(in crate::table) moved: Vec<(Span, Span)>,
}

/// Lines that are consecutive on both axes.
#[derive(Clone, Copy)]
struct Common {
    old: Span,
    new: Span,
}

impl AxisComparison {
    pub(in crate::table) fn new(old: &Axis, new: &Axis) -> AxisComparison {
        let Some((old_window, new_window)) = old.unshared_positions(new) else {
            return AxisComparison::default();
        };
        let mut common = pair_by_id(
            old.stretches(old_window).collect(),
            new.stretches(new_window).collect(),
        );

        common.sort_unstable_by_key(|lines| lines.old.first);
        let deleted = leftover(old, old_window, common.iter().map(|lines| lines.old));
        let mut ranked = Vec::with_capacity(common.len());
        let mut old_rank = 0;
        for lines in common {
            ranked.push((lines, old_rank));
            old_rank += lines.old.len();
        }

        ranked.sort_unstable_by_key(|(lines, _)| lines.new.first);
        let inserted = leftover(new, new_window, ranked.iter().map(|(lines, _)| lines.new));
        let mut moved: Vec<(Span, Span)> = Vec::new();
        let mut new_rank = 0;
        for (Common { old, new }, old_rank) in ranked {
            match moved.last_mut() {
                _ if old_rank == new_rank => {}
                Some((from, to)) if from.last + 1 == old.first && to.last + 1 == new.first => {
                    (from.last, to.last) = (old.last, new.last);
                }
                _ => moved.push((old, new)),
            }
            new_rank += new.len();
        }
        AxisComparison {
            deleted,
            inserted,
            moved,
        }
    }
}

fn pair_by_id(mut old: Vec<Stretch>, mut new: Vec<Stretch>) -> Vec<Common> {
    old.sort_unstable_by_key(|stretch| stretch.ids.first);
    new.sort_unstable_by_key(|stretch| stretch.ids.first);
    let (mut old, mut new) = (old.into_iter().peekable(), new.into_iter().peekable());
    let mut common = Vec::new();
    while let (Some(&was), Some(&is)) = (old.peek(), new.peek()) {
        if let Some(ids) = was.ids.overlap(is.ids) {
            common.push(Common {
                old: was.positions_of(ids),
                new: is.positions_of(ids),
            });
        }
        if was.ids.last <= is.ids.last {
            old.next();
        } else {
            new.next();
        }
    }
    common
}

/// The lines of `window` that are not at the ascending positions `taken`.
fn leftover(axis: &Axis, window: Span, taken: impl Iterator<Item = Span>) -> Vec<Stretch> {
    window
        .gaps(taken)
        .into_iter()
        .flat_map(|gap| axis.stretches(gap))
        .collect()
}
