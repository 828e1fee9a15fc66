//! What differs between two tables of one session.
//!
//! Cells are matched by identity, so a deleted row is one change and not a shift of all below it.
//! Across an import they are matched by address.
//!
//! Shared nodes are skipped. Only when a value was replaced everywhere are the slots looked through,
//! since no slot then shows the change.

use std::collections::BinaryHeap;
use std::hash::BuildHasher;

use foldhash::{HashMap, HashSet};

use super::Table;
use super::address::{Cell, Dimension, Size, Span};
use super::axis::{Block, Key, Layout};
use super::grid::{Grid, GroupId, Slot};
use super::groups::{Group, Groups};
use super::pool::{TextId, Value};
use super::shape::Shape;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CellChange {
    /// Whether the cell's row or column was deleted.
    pub(crate) deleted: bool,
    /// Where the cell is, or where it was if it is deleted.
    pub(crate) cell: Cell,
    pub(crate) old: Value,
    pub(crate) new: Value,
}

#[derive(Debug, Default)]
pub(crate) struct Diff {
    pub(crate) resized: Option<(Size, Size)>,
    /// By their old positions.
    pub(crate) deleted: Vec<(Dimension, Span)>,
    /// By their new positions.
    pub(crate) inserted: Vec<(Dimension, Span)>,
    /// The first of the changed cells, in reading order.
    pub(crate) cells: Vec<CellChange>,
    /// How many cells changed in all.
    pub(crate) changed: u64,
    /// The first few of the values that the changed cells held.
    pub(crate) old_values: Vec<TextId>,
    pub(crate) unmerged: Vec<Shape>,
    pub(crate) merged: Vec<Shape>,
    /// Equal for two diffs that give the same cells the same new values and merges.
    pub(crate) digest: u64,
}

impl Diff {
    /// How many of the old values are kept.
    pub(crate) const OLD_VALUES: usize = 4;

    /// Compares two tables, listing at most `most` cells.
    pub(crate) fn new(old: &Table, new: &Table, most: usize) -> Diff {
        if !old.layout.is_related_to(&new.layout)
            && (old.layout.rows != new.layout.rows || old.layout.cols != new.layout.cols)
        {
            return Diff::new(&old.laid_out_as(&new.layout), new, most);
        }
        let mut diff = Diff {
            resized: (old.size != new.size).then_some((old.size, new.size)),
            ..Diff::default()
        };
        for dimension in Dimension::BOTH {
            let lines = |from: &Table, other: &Table| {
                let missing = from
                    .layout
                    .axis(dimension)
                    .missing_from(other.layout.axis(dimension), from.size.along(dimension));
                missing.into_iter().map(move |lines| (dimension, lines))
            };
            diff.deleted.extend(lines(old, new));
            diff.inserted.extend(lines(new, old));
        }
        let mut comparison = Comparison {
            old,
            new,
            most,
            first: BinaryHeap::new(),
            diff,
        };
        comparison.slots();
        comparison.groups();
        Diff {
            cells: comparison.first.into_sorted_vec(),
            ..comparison.diff
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        let lines = self.deleted.len() + self.inserted.len();
        self.resized.is_none()
            && self.changed == 0
            && lines + self.unmerged.len() + self.merged.len() == 0
    }
}

impl Table {
    /// The same values and merges at the same addresses, under the ids of `layout`.
    fn laid_out_as(&self, layout: &Layout) -> Table {
        let mut table = Table {
            layout: layout.clone(),
            grid: Grid::default(),
            groups: Groups::default(),
            ..self.clone()
        };
        let slots = self.size.rect().into_iter().flat_map(|all| self.scan(all));
        slots
            .filter(|(_, slot)| slot.group().is_none())
            .for_each(|(piece, slot)| table.paint(piece, slot));
        for (id, group) in self.groups.iter() {
            let copy = table.groups.create();
            self.shape(id)
                .iter()
                .flat_map(Shape::rects)
                .for_each(|&rect| table.enlist_all(copy, rect));
            table.groups.get_mut(copy).content = group.content;
        }
        table
    }
}

struct Comparison<'a> {
    old: &'a Table,
    new: &'a Table,
    most: usize,
    first: BinaryHeap<CellChange>,
    diff: Diff,
}

impl Comparison<'_> {
    fn slots(&mut self) {
        let (old, new) = (self.old, self.new);
        old.grid.compare(&new.grid, |col, rows, was, is| {
            self.note(col, rows, old.value_in(was), new.value_in(is))
        });
    }

    /// Compares the merges, and the cells whose slots are the same but mean something else.
    fn groups(&mut self) {
        let (old, new) = (self.old, self.new);
        let mut suspects = Vec::new();
        let (mut before, mut after) = (HashMap::default(), HashMap::default());
        old.groups.compare(&new.groups, |id, was, is| {
            if was.content != is.content {
                suspects.push(id);
            }
            if !was.same_blocks(is) {
                before.extend(members(was).map(|members| (members, id)));
                after.extend(members(is).map(|members| (members, id)));
            }
        });
        self.diff.unmerged = only_in(&before, &after, old);
        self.diff.merged = only_in(&after, &before, new);
        let keys =
            |shapes: &HashMap<Shape, GroupId>| shapes.keys().map(hash).collect::<HashSet<u64>>();
        self.diff.digest = (&keys(&after) - &keys(&before))
            .into_iter()
            .fold(self.diff.digest, u64::wrapping_add);

        if !old.aliases.agrees_with(&new.aliases) {
            suspects = new.groups.iter().map(|(id, _)| id).collect();
            self.replaced_values();
        }
        for id in suspects {
            let member = Slot::Member(id);
            if old.value_in(member) != new.value_in(member) {
                new.groups
                    .get(id)
                    .blocks()
                    .iter()
                    .for_each(|&block| self.note_where_unchanged(block, member));
            }
        }
    }

    fn replaced_values(&mut self) {
        let (old, new) = (self.old, self.new);
        for (col, column) in new.grid.columns(Span::EVERYTHING) {
            column.runs(Span::EVERYTHING).for_each(|(rows, &slot)| {
                if matches!(slot, Slot::Holds(token, _) if old.aliases.value(token) != new.aliases.value(token)) {
                    self.note_where_unchanged(Block(super::Rect { rows, cols: Span::one(col) }), slot);
                }
            });
        }
    }

    /// Notes the cells of `block` that had `slot` in the old table too. [`Self::slots`] has the others.
    fn note_where_unchanged(&mut self, Block(ids): Block, slot: Slot) {
        let (old, new) = (self.old, self.new);
        for (col, column) in old.grid.columns(ids.cols) {
            for (rows, _) in column.runs(ids.rows).filter(|&(_, &was)| was == slot) {
                self.note(col, rows, old.value_in(slot), new.value_in(slot));
            }
        }
    }

    fn note(&mut self, col: u32, rows: Span, old: Value, new: Value) {
        if old == new {
            return;
        }
        let diff = &mut self.diff;
        diff.changed += u64::from(rows.len());
        // The sum of the row ids is the same however the rows are cut into runs.
        let row_sum = (u128::from(rows.first) + u128::from(rows.last)) * u128::from(rows.len()) / 2;
        diff.digest = diff
            .digest
            .wrapping_add(hash((col, new)).wrapping_mul(row_sum as u64));
        if diff.old_values.len() < Diff::OLD_VALUES {
            diff.old_values
                .extend(old.filter(|text| !diff.old_values.contains(text)));
        }
        if self.most == 0 {
            return;
        }
        for row in rows.iter().take(self.most) {
            let now = self.new.cell(Key { row, col });
            let Some(cell) = now.or_else(|| self.old.cell(Key { row, col })) else {
                continue;
            };
            let change = CellChange {
                deleted: now.is_none(),
                cell,
                old,
                new,
            };
            if self.first.len() < self.most {
                self.first.push(change);
            } else if let Some(mut last) = self.first.peek_mut().filter(|last| change < **last) {
                *last = change;
            }
        }
    }
}

/// A group's members by id, which stay the same when the group only moves.
fn members(group: &Group) -> Option<Shape> {
    Shape::of(group.blocks().iter().map(|block| block.0).collect())
}

fn only_in(
    these: &HashMap<Shape, GroupId>,
    others: &HashMap<Shape, GroupId>,
    table: &Table,
) -> Vec<Shape> {
    let own = these
        .iter()
        .filter(|(members, _)| !others.contains_key(members));
    let mut shapes: Vec<Shape> = own.filter_map(|(_, &id)| table.shape(id)).collect();
    shapes.sort_by_key(Shape::first_cell);
    shapes
}

fn hash(value: impl std::hash::Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
