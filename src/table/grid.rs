//! One fixed-size slot for each cell in use, found by its ids.

use super::address::Span;
use super::aliases::Token;
use super::axis::{Block, Key};
use super::pool::StyleId;
use super::trie::Trie;

/// Names a group within one table. The ids of dissolved groups are used again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct GroupId(pub(super) u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Slot {
    #[default]
    Empty,
    Holds(Token, StyleId),
    /// The group holds the value, in a slot of its own that is never `Member`.
    Member(GroupId),
}

impl Slot {
    pub(super) fn group(self) -> Option<GroupId> {
        if let Slot::Member(group) = self {
            Some(group)
        } else {
            None
        }
    }
}

pub(super) type Column = Trie<Slot>;

/// Stored by column, since tables are far taller than wide and a leaf then fills up.
#[derive(Clone, Default)]
pub(super) struct Grid {
    columns: Trie<Column>,
}

impl Grid {
    #[inline]
    pub(super) fn get(&self, key: Key) -> Slot {
        self.columns
            .get(key.col)
            .and_then(|column| column.get(key.row))
            .copied()
            .unwrap_or_default()
    }

    #[inline]
    pub(super) fn set(&mut self, key: Key, slot: Slot) {
        self.columns.get_mut(key.col).set(key.row, slot);
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, Block(ids): Block, slot: Slot) {
        if ids.top_left() == ids.bottom_right() {
            self.set(
                Key {
                    row: ids.rows.first,
                    col: ids.cols.first,
                },
                slot,
            );
        } else {
            self.fill_many(Block(ids), slot);
        }
    }

    #[inline(never)]
    fn fill_many(&mut self, Block(ids): Block, slot: Slot) {
        if slot != Slot::Empty {
            return ids
                .cols
                .iter()
                .for_each(|col| self.columns.get_mut(col).fill(ids.rows, Some(&slot)));
        }
        let occupied = |column: &Column| {
            column
                .last(ids.rows, &|&slot| slot != Slot::Empty)
                .is_some()
        };
        let cols: Vec<u32> = self
            .columns(ids.cols)
            .filter(|(_, column)| occupied(column))
            .map(|(col, _)| col)
            .collect();
        cols.into_iter()
            .for_each(|col| self.columns.get_mut(col).fill(ids.rows, None));
    }

    /// The columns among `ids` that may hold something.
    pub(super) fn columns(&self, ids: Span) -> impl Iterator<Item = (u32, &Column)> {
        self.columns
            .runs(ids)
            .map(|(col, column)| (col.first, column))
    }

    /// Visits each run of rows in a column whose slots differ between the two grids.
    pub(super) fn compare(&self, other: &Grid, mut visit: impl FnMut(u32, Span, Slot, Slot)) {
        self.columns
            .compare(&other.columns, &mut |col, ours, theirs| {
                ours.compare(theirs, &mut |rows, &ours, &theirs| {
                    if ours != theirs {
                        visit(col.first, rows, ours, theirs);
                    }
                });
            });
    }

    pub(super) fn footprint(&self) -> u64 {
        self.columns(Span::EVERYTHING)
            .map(|(_, column)| column.footprint())
            .sum()
    }
}
