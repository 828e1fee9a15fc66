//! Applying an edit. Each one is checked in full before anything changes.

use super::Table;
use super::address::{Rect, Size};
use super::edit::{Action, Edit};
use super::error::EditError;
use super::grid::Slot;
use super::range::Range;

/// Roughly what an edit cost, in cells visited.
pub(crate) type Work = u64;

impl Table {
    /// Makes the edit, or leaves the table as it was.
    #[inline]
    pub(crate) fn apply(&mut self, edit: &Edit) -> Result<Work, EditError> {
        match *edit {
            Edit::Update(cell, value) => {
                self.update(self.key(cell)?, value);
                Ok(1)
            }
            Edit::UpdateAll(old, new) => {
                self.aliases.replace(old, new);
                Ok(1)
            }
            Edit::Merge(first, second) => Ok(self.merge(self.key(first)?, self.key(second)?)),
            Edit::Unmerge(cell) => Ok(self.unmerge(self.key(cell)?)),
            _ => self.apply_large(edit),
        }
    }

    /// Kept apart, so that the edits above do not pay for its stack frame.
    #[inline(never)]
    fn apply_large(&mut self, edit: &Edit) -> Result<Work, EditError> {
        match *edit {
            Edit::Update(..) | Edit::UpdateAll(..) | Edit::Merge(..) | Edit::Unmerge(_) => {
                self.apply(edit)
            }
            Edit::Resize(size) => self.resize(size),
            Edit::Over(ref over) => self.act(over.0, over.1),
            Edit::Insert {
                dimension,
                before,
                count,
                ids,
            } => self.insert(dimension, before, count, ids),
            Edit::Delete(dimension, lines) => self.delete(dimension, lines),
            Edit::Header(rows) => self.header(rows),
            Edit::Import(ref import) => {
                let size = self.size.reaching(import.table.size.corner());
                *self = Table {
                    size,
                    ..import.table.clone()
                };
                Ok(1)
            }
        }
    }

    fn resize(&mut self, size: Size) -> Result<Work, EditError> {
        EditError::check_size(size)?;
        let used = self.used();
        if size.reaching(used.corner()) != size {
            return Err(EditError::WouldCut { size, used });
        }
        self.size = size;
        Ok(Work::from(used.cols) + 1)
    }

    fn act(&mut self, range: Range, action: Action) -> Result<Work, EditError> {
        if let (Range::ALL, Action::Replace(Some(old), new)) = (range, action) {
            return self.apply(&Edit::UpdateAll(old, new));
        }
        let Some(rect) = self.resolve(range)? else {
            return Ok(1);
        };
        // The other actions touch only the cells in use, however large the range.
        if matches!(
            action,
            Action::Set(Some(_)) | Action::Merge | Action::Replace(None, Some(_)) | Action::Fill(_)
        ) {
            EditError::check_cells(rect.area())?;
        }
        let mut work = rect.area().min(super::MAX_CELLS);
        match action {
            Action::Set(value) => self.set(rect, value),
            Action::Merge => work += self.merge_all(rect),
            Action::Unmerge => work += self.unmerge_all(rect, false),
            Action::UnmergeAndFill => work += self.unmerge_all(rect, true),
            Action::Replace(old, new) => self.replace(rect, old, new),
            Action::Fill(dimension) => self.fill(rect, dimension),
        }
        Ok(work)
    }

    /// Overwrites the slots of `rect`. The caller keeps the groups in step.
    pub(super) fn paint(&mut self, rect: Rect, slot: Slot) {
        self.layout
            .blocks(rect)
            .for_each(|block| self.grid.fill(block, slot));
    }
}
