//! The puzzle's edits in a form that can be prepared on another thread.
//!
//! A session's pool cannot leave its thread. So the other one interns into a scratch pool and sends
//! its texts along, and each of those is looked up in the session's pool only once.

use super::address::Cell;
use super::edit::Edit;
use super::error::EditError;
use super::pool::{Pool, TextId, Texts, Value};

#[derive(Clone, Copy)]
pub(crate) enum SmallEdit {
    Update(Cell, Value),
    UpdateAll(TextId, Value),
    Merge(Cell, Cell),
    Unmerge(Cell),
}

impl Edit {
    /// `None` unless it is one of the puzzle's edits, which take next to no time.
    #[inline]
    pub(crate) fn small(&self) -> Option<SmallEdit> {
        Some(match *self {
            Edit::Update(cell, value) => SmallEdit::Update(cell, value),
            Edit::UpdateAll(old, new) => SmallEdit::UpdateAll(old, new),
            Edit::Merge(first, second) => SmallEdit::Merge(first, second),
            Edit::Unmerge(cell) => SmallEdit::Unmerge(cell),
            _ => return None,
        })
    }
}

/// From the texts of a scratch pool to those of one session's.
pub(crate) struct Translation<'a> {
    scratch: &'a Texts,
    known: Vec<Value>,
}

impl<'a> Translation<'a> {
    pub(crate) fn new(scratch: &'a Texts) -> Self {
        Translation {
            scratch,
            known: Vec::new(),
        }
    }

    #[inline(always)]
    pub(crate) fn edit(&mut self, edit: SmallEdit, pool: &Pool) -> Result<Edit, EditError> {
        Ok(match edit {
            SmallEdit::Update(cell, value) => Edit::Update(cell, self.value(value, pool)?),
            SmallEdit::UpdateAll(old, new) => Edit::UpdateAll(
                self.value(Some(old), pool)?.unwrap_or(old),
                self.value(new, pool)?,
            ),
            SmallEdit::Merge(first, second) => Edit::Merge(first, second),
            SmallEdit::Unmerge(cell) => Edit::Unmerge(cell),
        })
    }

    #[inline(always)]
    fn value(&mut self, value: Value, pool: &Pool) -> Result<Value, EditError> {
        let Some(text) = value else { return Ok(None) };
        match self.known.get(text.index() as usize) {
            Some(&known @ Some(_)) => Ok(known),
            _ => self.learn(text, pool),
        }
    }

    #[inline(never)]
    fn learn(&mut self, text: TextId, pool: &Pool) -> Result<Value, EditError> {
        let index = text.index() as usize;
        self.known.resize(self.known.len().max(index + 1), None);
        self.known[index] = pool.intern(self.scratch.get(text))?;
        Ok(self.known[index])
    }
}
