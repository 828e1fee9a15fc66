//! One fixed-size slot for each cell in use, found by its ids. It does not know which lines are deleted.

use super::address::{Rect, Span};
use super::aliases::Token;
use super::layout::{IdRect, Key};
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

pub(super) type SlotColumn = Trie<Slot>;

/// Stored by column, since tables are far taller than wide and a leaf then fills up.
#[derive(Clone, Default)]
pub(super) struct Grid {
    columns: Trie<SlotColumn>,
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
    pub(super) fn fill(&mut self, IdRect(ids): IdRect, slot: Slot) {
        if ids.top_left() == ids.bottom_right() {
            self.set(
                Key {
                    row: ids.rows.first,
                    col: ids.cols.first,
                },
                slot,
            );
        } else {
            self.fill_many(IdRect(ids), slot);
        }
    }

    #[inline(never)]
    fn fill_many(&mut self, IdRect(ids): IdRect, slot: Slot) {
        if slot != Slot::Empty {
            for col in ids.cols.iter() {
                self.column_mut(col).fill(ids.rows, Some(&slot));
            }
            return;
        }
        let occupied = |column: &SlotColumn| {
            column
                .last(ids.rows, &|&slot| slot != Slot::Empty)
                .is_some()
        };
        let cols: Vec<u32> = self
            .columns(ids.cols)
            .filter(|(_, column)| occupied(column))
            .map(|(col, _)| col)
            .collect();
        for col in cols {
            self.column_mut(col).fill(ids.rows, None);
        }
    }

    pub(super) fn column(&self, id: u32) -> Option<&SlotColumn> {
        self.columns.get(id)
    }

    pub(super) fn column_mut(&mut self, id: u32) -> &mut SlotColumn {
        self.columns.get_mut(id)
    }

    /// The columns among `ids` that may hold something.
    pub(super) fn columns(&self, ids: Span) -> impl Iterator<Item = (u32, &SlotColumn)> {
        let columns = self
            .columns
            .runs(ids)
            .filter(|(_, column)| !column.is_unwritten());
        columns.map(|(col, column)| (col.first, column))
    }

    /// The slots within a block that name a group, as pieces of columns.
    pub(super) fn members(&self, IdRect(ids): IdRect) -> impl Iterator<Item = (IdRect, GroupId)> {
        self.columns(ids.cols).flat_map(move |(col, column)| {
            let piece = move |rows| IdRect(Rect::column(col, rows));
            column
                .runs(ids.rows)
                .filter_map(move |(rows, slot)| Some((piece(rows), slot.group()?)))
        })
    }

    /// Both sides of each column that the grids do not share, with its id.
    pub(super) fn differing_columns(&self, other: &Grid) -> Vec<(u32, SlotColumn, SlotColumn)> {
        let mut differing = Vec::new();
        self.columns
            .compare(&other.columns, &mut |col, ours, theirs| {
                if !ours.is_shared_with(theirs) {
                    differing.push((col.first, ours.clone(), theirs.clone()));
                }
            });
        differing
    }

    pub(super) fn is_shared_with(&self, other: &Grid) -> bool {
        self.columns.is_shared_with(&other.columns)
    }

    pub(super) fn footprint_beside(&self, other: &Grid) -> u64 {
        let columns = self.differing_columns(other);
        columns
            .iter()
            .map(|(_, ours, theirs)| ours.footprint_beside(theirs) + 4)
            .sum()
    }
}
