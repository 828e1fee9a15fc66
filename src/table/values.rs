//! The edits that write values: UPDATE, SET, REPLACE and FILL.

use super::Table;
use super::address::{Cell, Dimension, Rect, Span};
use super::axis::Key;
use super::grid::Slot;
use super::pool::{StyleId, Value};

impl Table {
    #[inline]
    pub(super) fn update(&mut self, key: Key, value: Value) {
        let content = self.holding(value, StyleId::default());
        match self.grid.get(key) {
            Slot::Member(group) => self.groups.get_mut(group).content = content,
            _ => self.grid.set(key, content),
        }
    }

    pub(super) fn set(&mut self, rect: Rect, value: Value) {
        let content = self.holding(value, StyleId::default());
        let groups = self.groups_in(rect);
        if groups.is_empty() {
            return self.paint(rect, content);
        }
        groups
            .into_iter()
            .for_each(|(group, _)| self.groups.get_mut(group).content = content);
        self.gaps(rect, |slot| slot.group().is_some())
            .into_iter()
            .for_each(|gap| self.paint(gap, content));
    }

    /// A replaced value keeps its style, as it does when the aliases replace it.
    pub(super) fn replace(&mut self, rect: Rect, old: Value, new: Value) {
        if old == new {
            return;
        }
        let mut matches: Vec<(Rect, Slot)> = Vec::new();
        self.scan(rect)
            .filter(|&(_, slot)| self.value_in(slot) == old)
            .for_each(|found| matches.push(found));
        if old.is_none() {
            matches.extend(
                self.gaps(rect, |_| true)
                    .into_iter()
                    .map(|gap| (gap, Slot::Empty)),
            );
        }
        for (piece, slot) in matches {
            let content = match self.content(slot) {
                Slot::Holds(_, style) if old.is_some() => self.holding(new, style),
                _ => self.holding(new, StyleId::default()),
            };
            match slot.group() {
                Some(group) => self.groups.get_mut(group).content = content,
                None => self.paint(piece, content),
            }
        }
    }

    pub(super) fn fill(&mut self, rect: Rect, dimension: Dimension) {
        let lines = rect.along(dimension);
        let Some(after_first) = Span::new(lines.first + 1, lines.last) else {
            return;
        };
        for gap in self.gaps(rect.with(dimension, after_first), |slot| {
            !self.is_vacant(slot)
        }) {
            let Cell { row, col } = gap.top_left();
            let copies: Vec<(Rect, Slot)> = match dimension {
                Dimension::Row => vec![(gap, self.slot(Cell { row: row - 1, col }))],
                Dimension::Col => self.scan(gap.with(dimension, Span::one(col - 1))).collect(),
            };
            for (source, slot) in copies {
                self.paint(
                    Rect {
                        rows: source.rows,
                        cols: gap.cols,
                    },
                    self.content(slot),
                );
            }
        }
    }

    #[inline]
    pub(super) fn holding(&mut self, value: Value, style: StyleId) -> Slot {
        value.map_or(Slot::Empty, |text| {
            Slot::Holds(self.aliases.token(text), style)
        })
    }
}
