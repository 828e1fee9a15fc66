//! Which of the goal's lines are in the table already, while a pull adds its steps.
//!
//! A pulled `INSERT` goes before the next line of the goal that is here. If they appended 10,000 rows
//! one by one, that line is 10,000 further on, and looking at each line each time would take too long.

use std::collections::BTreeMap;

use crate::table::{Dimension, Layout, LineChange, Size, Span};

/// For rows and for columns, positions in the goal, by the last of each span. A line that has been
/// deleted since it came may still be listed.
pub(super) struct Arrived([BTreeMap<u32, Span>; 2]);

impl Arrived {
    pub(super) fn new(goal: &Layout, here: &Layout) -> Arrived {
        let mut arrived = Arrived(Default::default());
        for dimension in Dimension::BOTH {
            arrived.add(dimension, &here.ids(dimension), goal);
        }
        arrived
    }

    /// After a step that made `changes`; `None` if the lines have to be looked at afresh.
    pub(super) fn with(mut self, changes: &[LineChange], goal: &Layout) -> Option<Arrived> {
        for change in changes {
            match change {
                LineChange::Insert { dimension, ids, .. } => self.add(*dimension, ids, goal),
                LineChange::Delete(..) | LineChange::Reorder(..) => {}
                LineChange::Transpose | LineChange::Replace(_) => return None,
            }
        }
        Some(self)
    }

    /// The listed positions after `line`, in order.
    pub(super) fn after(&self, dimension: Dimension, line: u32) -> impl Iterator<Item = u32> {
        let spans = self.0[dimension.pick(0, 1)].range(line + 1..);
        spans.flat_map(move |(_, span)| span.first.max(line + 1)..=span.last.min(Size::MAX.rows))
    }

    fn add(&mut self, dimension: Dimension, ids: &[Span], goal: &Layout) {
        let spans = goal.positions(dimension, ids).into_iter();
        self.0[dimension.pick(0, 1)].extend(spans.map(|span| (span.last, span)));
    }
}
