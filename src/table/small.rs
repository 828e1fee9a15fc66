//! The puzzle's four edits, which a script may have millions of. They are made without a plan, and
//! can be prepared on another thread.
//!
//! A session's pool cannot leave its thread. So the other one interns into a scratch pool and sends
//! its texts along, and each of those is looked up in the session's pool only once.

use super::Table;
use super::address::Cell;
use super::error::EditError;
use super::follow::{Follower, Stranded};
use super::meter::Work;
use super::pool::Pool;
use super::texts::{TextId, Texts, Value};
use crate::base::progress::Progress;

#[derive(Debug, Clone, Copy, PartialEq)]
// With a one-byte tag, an edit is copied in moves that cross its fields, and the processor stalls on them.
#[repr(u32)]
pub(crate) enum SmallEdit {
    /// `UPDATE r c value`
    Update(Cell, Value),
    /// `UPDATE old new`
    UpdateAll(TextId, Value),
    Merge(Cell, Cell),
    Unmerge(Cell),
}

impl SmallEdit {
    /// The same edit on the same cells, wherever they stand now.
    pub(crate) fn follow(self, follower: &Follower) -> Result<SmallEdit, Stranded> {
        Ok(match self {
            SmallEdit::Update(cell, value) => SmallEdit::Update(follower.cell(cell)?, value),
            SmallEdit::UpdateAll(..) => self,
            SmallEdit::Merge(first, second) => {
                SmallEdit::Merge(follower.cell(first)?, follower.cell(second)?)
            }
            SmallEdit::Unmerge(cell) => SmallEdit::Unmerge(follower.cell(cell)?),
        })
    }
}

impl Table {
    /// Makes the edit, or leaves the table as it was.
    #[inline]
    pub(crate) fn apply_small(&mut self, edit: &SmallEdit) -> Result<Work, EditError> {
        if self.has_formulas() {
            return self.apply_small_correction(edit);
        }
        self.make_small(edit)
    }

    /// The results of formulas follow any but an `UNMERGE`.
    #[inline(never)]
    fn apply_small_correction(&mut self, edit: &SmallEdit) -> Result<Work, EditError> {
        match *edit {
            SmallEdit::Update(cell, _) if self.is_apart_from_formulas(self.key(cell)?) => {
                self.make_small(edit)
            }
            SmallEdit::Unmerge(_) => self.make_small(edit),
            _ => {
                let before = self.clone();
                Ok(self.make_small(edit)?
                    + self.follow_formulas(before, &[], true, &Progress::default())?)
            }
        }
    }

    #[inline]
    fn make_small(&mut self, edit: &SmallEdit) -> Result<Work, EditError> {
        self.forget_names();
        match *edit {
            SmallEdit::Update(cell, value) => self.update(self.key(cell)?, value.into()),
            SmallEdit::UpdateAll(old, new) => self.aliases.replace(old, new),
            SmallEdit::Merge(first, second) => {
                return Ok(self.merge(self.key(first)?, self.key(second)?));
            }
            SmallEdit::Unmerge(cell) => return Ok(self.unmerge(self.key(cell)?)),
        }
        Ok(1)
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
    pub(crate) fn edit(&mut self, edit: SmallEdit, pool: &Pool) -> Result<SmallEdit, EditError> {
        Ok(match edit {
            SmallEdit::Update(cell, value) => SmallEdit::Update(cell, self.value(value, pool)?),
            SmallEdit::UpdateAll(old, new) => SmallEdit::UpdateAll(
                self.value(Some(old), pool)?.unwrap_or(old),
                self.value(new, pool)?,
            ),
            SmallEdit::Merge(..) | SmallEdit::Unmerge(_) => edit,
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
