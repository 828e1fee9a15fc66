//! Finding a name in row 1 without reading the whole row.
//!
//! A script for a wide sheet may have an edit for each column, such as a `RENAME`. If each of them
//! read row 1, the time would grow with the square of the columns.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::Table;
use super::address::{Cell, Dimension, Rect, Span};
use super::change::Change;
use super::layout::LineChange;

/// For the hash of each text, the ids of the columns that may have it in row 1. It is made by the first search.
///
/// A table shares it with those that were made from it, and each only adds to it. So it never lacks
/// a column, and a search checks those that it lists. A change that it cannot follow drops it.
#[derive(Clone, Default)]
pub(super) struct NameIndex(OnceCell<Rc<RefCell<ColumnsByName>>>);

type ColumnsByName = HashMap<u64, SmallVec<[u32; 2]>>;

/// In a table that can have no more columns than this, reading row 1 is as quick.
const NARROW: u32 = 64;

impl Table {
    /// The columns that have just this text in row 1, in any order.
    pub(crate) fn columns_named(&self, name: &str) -> Vec<u32> {
        let (texts, all) = (self.pool.texts(), Span::between(1, self.size.cols));
        // A merge or a formula lets an edit elsewhere change row 1.
        if all.len() <= NARROW || self.group_count() > 0 || self.has_formulas() {
            let found = self.values(Rect::row(1, all));
            let found = found.filter(|&(_, text)| texts.get(text) == name);
            return found.map(|(piece, _)| piece.cols.first).collect();
        }
        let index = self.names.0.get_or_init(|| {
            let mut index = ColumnsByName::default();
            self.add_names(&mut index, all);
            Rc::new(index.into())
        });
        let ids = index
            .borrow()
            .get(&xxh3_64(name.as_bytes()))
            .cloned()
            .unwrap_or_default();
        let mut cols = Vec::from_iter(ids.iter().filter_map(|&id| self.layout.cols.position(id)));
        cols.retain(|&col| texts.of(self.content(Cell::header(col)).value) == name);
        cols
    }

    /// Keeps the index true after `change` has been made.
    pub(super) fn follow_names(&mut self, change: &Change) {
        let Some(index) = self.names.0.get() else {
            return;
        };
        match change {
            Change::Set(area, ..) | Change::Write(area, _) | Change::Convert(area, _) => {
                let hull = area.hull();
                if hull.rows.first == 1 {
                    self.add_names(&mut index.borrow_mut(), hull.cols);
                }
            }
            Change::Resize(_)
            | Change::Lines(LineChange::Insert {
                dimension: Dimension::Col,
                ..
            })
            | Change::Lines(LineChange::Delete(Dimension::Col, _))
            | Change::Lines(LineChange::Reorder(Dimension::Col, _)) => {}
            _ => self.forget_names(),
        }
    }

    #[inline]
    pub(super) fn forget_names(&mut self) {
        self.names.0.take();
    }

    fn add_names(&self, index: &mut ColumnsByName, cols: Span) {
        let texts = self.pool.texts();
        for (piece, text) in self.values(Rect::row(1, cols)) {
            let ids = index
                .entry(xxh3_64(texts.get(text).as_bytes()))
                .or_default();
            let id = self.layout.cols.id(piece.cols.first);
            if let Err(at) = ids.binary_search(&id) {
                ids.insert(at, id);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Meter, Size, SmallEdit};

    #[test]
    fn the_index_finds_what_reading_row_1_would() {
        let mut rng = fastrand::Rng::with_seed(7);
        let mut tables = vec![Table::new(Size { rows: 4, cols: 80 }).unwrap()];
        for _ in 0..2000 {
            let mut table = tables[tables.len().saturating_sub(rng.usize(1..4))].clone();
            let name = |rng: &mut fastrand::Rng| {
                table
                    .pool()
                    .intern(["a", "b", "c"][rng.usize(..3)])
                    .unwrap()
            };
            let (old, new) = (name(&mut rng), name(&mut rng));
            let (row, col) = (rng.u32(1..3), rng.u32(1..6));
            let cell = Cell { row, col };
            let delete =
                |along, line| Change::Lines(LineChange::Delete(along, [Span::one(line)].into()));
            let change = match rng.u8(..12) {
                0 => delete(Dimension::Row, row),
                1 => delete(Dimension::Col, col),
                2 => Change::ReplaceEverywhere(old.unwrap(), new),
                _ => Change::Set(cell.into(), new.into(), None),
            };
            match rng.u8(..10) {
                0 => table.apply_small(&SmallEdit::Update(cell, new)).unwrap(),
                _ => table.apply(&[change], Meter::default()).unwrap(),
            };
            for name in ["a", "b", "c"] {
                let has_it = |&col: &u32| {
                    table
                        .pool()
                        .texts()
                        .of(table.content(Cell::header(col)).value)
                        == name
                };
                let mut found = table.columns_named(name);
                found.sort_unstable();
                assert_eq!(found, Vec::from_iter((1..=80).filter(has_it)));
            }
            tables.push(table);
        }
    }
}
