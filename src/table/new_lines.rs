//! The ids of the lines that one edit makes.
//!
//! No two edits of a session share an id, whatever their branches, and an edit gives a line the same
//! id each time that it runs. So a later edit finds that line again after a revert.

use std::cell::{self, OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::address::Span;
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
    counted: cell::Cell<Option<Span>>,
    /// Ids in a row, each with the cell that its line was made for.
    derived: RefCell<Vec<(Span, Vec<Key>)>>,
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
        lines.given().counted.set(Some(ids));
        lines
    }

    /// Makes these the same as `other`, unless they have been used.
    pub(crate) fn adopt(&self, other: &NewLines) {
        let shared = other.given().clone();
        self.0.get_or_init(|| shared);
    }

    /// The ids of as many lines as the command says. `count` is never 0, and the same each time.
    pub(crate) fn counted(&self, count: u32, counter: &IdCounter) -> Result<Rc<[Span]>, EditError> {
        let counted = &self.given().counted;
        let ids = counted.get().map_or_else(|| counter.take(count), Ok)?;
        // Only a log that makes no sense has a copy of an edit with another count.
        if ids.len() != count {
            return Err(EditError::LinesAlreadyHere);
        }
        counted.set(Some(ids));
        Ok([ids].into())
    }

    /// The ids of a line for each of `cells`, which may be other ones each time.
    pub(crate) fn derived(
        &self,
        cells: Vec<Key>,
        counter: &IdCounter,
    ) -> Result<Rc<[Span]>, EditError> {
        let mut batches = self.given().derived.borrow_mut();
        if let Some(&(ids, _)) = batches.iter().find(|(_, known)| *known == cells) {
            return Ok([ids].into());
        }
        if batches.is_empty() {
            let ids = counter.take(cells.len() as u32)?;
            batches.push((ids, cells));
            return Ok([ids].into());
        }
        let mut known: HashMap<Key, u32> = HashMap::default();
        for (ids, cells) in batches.iter() {
            known.extend(cells.iter().copied().zip(ids.iter()));
        }
        let unknown: Vec<Key> = cells
            .iter()
            .copied()
            .filter(|cell| !known.contains_key(cell))
            .collect();
        let mut fresh = 0..=0;
        if !unknown.is_empty() {
            let ids = counter.take(unknown.len() as u32)?;
            fresh = ids.iter();
            batches.push((ids, unknown));
        }
        let ids = cells
            .iter()
            .filter_map(|cell| known.get(cell).copied().or_else(|| fresh.next()));
        Ok(Span::coalesce(ids.map(Span::one)).into())
    }

    fn given(&self) -> &Rc<Given> {
        self.0.get_or_init(Rc::default)
    }
}
