//! Keeping the last few readings, while a recipe asks about the same tables line after line.
//!
//! Its checks are ordinary guards, which are given nothing but the table. So the readings are kept
//! for the thread, and only for as long as [`remembering`] runs.

use std::cell::RefCell;

use super::sheet::Sheet;
use crate::base::error::Result;
use crate::table::Table;

/// The table as it is, as it was a step ago, and as it was imported.
const MOST_KEPT: usize = 3;

thread_local! {
    /// The one that was used last comes last.
    static KEPT: RefCell<Option<Vec<Sheet>>> = const { RefCell::new(None) };
}

/// Runs `work`, in which no table that has just been read is read again.
pub(crate) fn remembering<T>(work: impl FnOnce() -> T) -> T {
    let outer = KEPT.replace(Some(Vec::new()));
    let result = work();
    KEPT.set(outer);
    result
}

/// The reading of `table` that is kept, or else what `read` gives.
pub(super) fn recall(table: &Table, read: impl FnOnce() -> Result<Sheet>) -> Result<Sheet> {
    let kept = KEPT.with_borrow_mut(|kept| {
        let kept = kept.as_mut()?;
        let index = kept.iter().position(|it| it.table().is_copy_of(table))?;
        Some(kept.remove(index))
    });
    let sheet = kept.map_or_else(read, Ok)?;
    KEPT.with_borrow_mut(|kept| {
        if let Some(kept) = kept {
            kept.push(sheet.clone());
            kept.drain(..kept.len().saturating_sub(MOST_KEPT));
        }
    });
    Ok(sheet)
}
