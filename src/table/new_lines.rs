//! The ids of the lines that one edit makes.
//!
//! No two edits of a session share an id, whatever their branches, and an edit gives a line the same
//! id each time that it runs. So a later edit finds that line again after a revert.

use std::cell::{self, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::address::{Size, Span};
use super::axis::FIRST_NEW_ID;
use super::error::EditError;
use super::layout::Key;
use super::texts::TextId;

/// Counts the ids that a session has given out.
#[derive(Default)]
pub(crate) struct IdCounter(cell::Cell<u32>);

impl IdCounter {
    fn take(&self, count: u32) -> Result<Span, EditError> {
        let first = FIRST_NEW_ID + self.0.get();
        let end = first.checked_add(count).ok_or(EditError::OutOfLines)?;
        self.0.set(end - FIRST_NEW_ID);
        Span::new(first, end - 1).ok_or(EditError::OutOfLines)
    }
}

/// Most edits make no lines, so it takes no memory until it is used.
#[derive(Default)]
pub(crate) struct NewLines(OnceCell<Rc<Given>>);

#[derive(Default)]
struct Given {
    /// The lines of an edit that makes a fixed number. An amend of it may make another number, and
    /// so each number has its own ids.
    counted: RefCell<Vec<Span>>,
    /// Whether the counted lines are all alike, so that any number of them is the first so many.
    are_alike: cell::Cell<bool>,
    /// Batches of consecutive ids, each with the cells that its lines were made for, in order.
    derived: RefCell<Vec<(Span, Vec<Key>)>>,
    /// An index of `derived` by cell. It is needed only if a replay makes the edit on other cells.
    by_cell: RefCell<HashMap<Key, u32>>,
}

/// What tells a line from the others that its edit makes, in any run.
#[derive(Clone, Copy)]
pub(crate) enum MadeFor {
    /// It has this index among so many.
    Count { count: u32, index: u32 },
    /// The ids of the cell that it was made for.
    Cell { row: u32, col: u32 },
}

impl MadeFor {
    pub(crate) fn with_ids(self, mut other: impl FnMut(u32) -> Option<u32>) -> Option<MadeFor> {
        Some(match self {
            MadeFor::Count { .. } => self,
            MadeFor::Cell { row, col } => MadeFor::Cell {
                row: other(row)?,
                col: other(col)?,
            },
        })
    }
}

/// Whether an edit made the line with this id.
pub(crate) fn is_new_id(id: u32) -> bool {
    id >= FIRST_NEW_ID
}

/// What a line is made for, where that is not a whole cell. These keys lead to no cell.
impl Key {
    /// For the piece with this index of a cell in this key's row.
    pub(crate) fn piece(self, index: usize) -> Key {
        Key {
            row: self.row,
            col: index as u32,
        }
    }

    /// For a line with this name.
    pub(crate) fn of_name(name: TextId) -> Key {
        Key {
            row: 0,
            col: name.index(),
        }
    }
}

impl NewLines {
    /// For a copy of the edit, which is to make the same lines.
    pub(crate) fn shared(&self) -> NewLines {
        NewLines(self.given().clone().into())
    }

    /// For an edit that brings back the lines with these ids.
    pub(crate) fn of(ids: Span) -> NewLines {
        let lines = NewLines::default();
        lines.given().counted.borrow_mut().push(ids);
        lines
    }

    /// Makes these the same as `other`, unless they have been used.
    pub(crate) fn adopt(&self, other: &NewLines) {
        let shared = other.given().clone();
        self.0.get_or_init(|| shared);
    }

    /// Says that the lines differ only by their order, as those of an `INSERT` do.
    pub(crate) fn take_as_alike(&self) {
        self.given().are_alike.set(true);
    }

    /// The ids of as many lines as the command says. `count` is never 0.
    pub(crate) fn counted(&self, count: u32, counter: &IdCounter) -> Result<Rc<[Span]>, EditError> {
        let mut batches = self.given().counted.borrow_mut();
        if !self.given().are_alike.get() {
            if let Some(&ids) = batches.iter().find(|ids| ids.len() == count) {
                return Ok([ids].into());
            }
            let ids = counter.take(count)?;
            batches.push(ids);
            return Ok([ids].into());
        }
        let given: u32 = batches.iter().map(|ids| ids.len()).sum();
        if given < count {
            batches.push(counter.take(count - given)?);
        }
        let ids = batches.iter().flat_map(|ids| ids.iter());
        Ok(Span::coalesce(ids.take(count as usize).map(Span::one)).into())
    }

    /// The ids of a line for each of `cells`, which may be other ones each time.
    pub(crate) fn derived(
        &self,
        cells: Vec<Key>,
        counter: &IdCounter,
    ) -> Result<Rc<[Span]>, EditError> {
        let mut batches = self.given().derived.borrow_mut();
        let Some((first_ids, first_cells)) = batches.first() else {
            let ids = counter.take(cells.len() as u32)?;
            batches.push((ids, cells));
            return Ok([ids].into());
        };
        if *first_cells == cells {
            return Ok([*first_ids].into());
        }
        let mut known = self.given().by_cell.borrow_mut();
        if known.is_empty() {
            known.extend(first_cells.iter().copied().zip(first_ids.iter()));
        }
        let found: Vec<Option<u32>> = cells.iter().map(|cell| known.get(cell).copied()).collect();
        let unknown = cells.iter().zip(&found).filter(|(_, id)| id.is_none());
        let unknown: Vec<Key> = unknown.map(|(&cell, _)| cell).collect();
        let mut fresh = 0..=0;
        if !unknown.is_empty() {
            let ids = counter.take(unknown.len() as u32)?;
            fresh = ids.iter();
            known.extend(unknown.iter().copied().zip(ids.iter()));
            batches.push((ids, unknown));
        }
        let ids = found
            .into_iter()
            .filter_map(|id| id.or_else(|| fresh.next()));
        Ok(Span::coalesce(ids.map(Span::one)).into())
    }

    /// `None` if the line is not one of these, or was made for a name, whose number differs by run.
    pub(crate) fn made_for(&self, id: u32) -> Option<MadeFor> {
        let given = self.0.get()?;
        let mut passed = 0;
        for ids in given.counted.borrow().iter() {
            if ids.contains(id) {
                let (count, index) = (passed + ids.len(), passed + (id - ids.first));
                return Some(MadeFor::Count { count, index });
            }
            passed += if given.are_alike.get() { ids.len() } else { 0 };
        }
        let batches = given.derived.borrow();
        let (ids, cells) = batches.iter().find(|(ids, _)| ids.contains(id))?;
        let Key { row, col } = cells[(id - ids.first) as usize];
        (row != 0).then_some(MadeFor::Cell { row, col })
    }

    /// The id of the line that is made for this, whether or not the edit has made it yet.
    pub(crate) fn id_for(&self, made_for: MadeFor, counter: &IdCounter) -> Option<u32> {
        let (ids, index) = match made_for {
            MadeFor::Count { count, .. } if !(1..=Size::MAX.rows).contains(&count) => return None,
            MadeFor::Count { count, index } => (self.counted(count, counter), index),
            MadeFor::Cell { row, col } => (self.derived(vec![Key { row, col }], counter), 0),
        };
        let ids = ids.ok()?;
        ids.iter().flat_map(|ids| ids.iter()).nth(index as usize)
    }

    fn given(&self) -> &Rc<Given> {
        self.0.get_or_init(Rc::default)
    }
}
