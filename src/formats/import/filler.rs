//! Collecting a file's cells into a sheet, within the limits.
//!
//! Finding each text among those seen before takes as long as parsing, so for a large file a second
//! thread does that, a batch at a time. The limits are checked before a cell joins a batch. The one
//! exception is the total of text, which only that thread knows: past the limit it stops taking
//! cells, and [`check_text`] then refuses the sheet.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::table::{
    Cell, EditError, MAX_CELLS, MAX_TEXT, Sheet, SheetCell, Size, StyleId, TextBatch,
};

const BATCH_CELLS: usize = 1 << 13;
const BATCH_BYTES: usize = 1 << 18;
const BATCHES_AHEAD: usize = 8;
/// A file of fewer batches is not worth a thread.
const BATCHES_ALONE: usize = 4;

/// A cell that was added, whose value others may repeat.
#[derive(Clone, Copy)]
pub(super) struct Added(u32);

#[derive(Default)]
pub(super) struct Filler {
    batch: CellBatch,
    batches: usize,
    cells: u32,
    /// It moves to the second thread once that is started.
    sheet: Sheet,
    helper: Option<(SyncSender<CellBatch>, JoinHandle<Sheet>)>,
}

#[derive(Default)]
struct CellBatch {
    /// Those of the new values.
    texts: TextBatch,
    /// About how many cells the whole sheet will have, if that has just become known.
    expected: usize,
    cells: Vec<(Cell, BatchValue)>,
}

#[derive(Clone, Copy)]
enum BatchValue {
    /// It has the batch's next text.
    New(StyleId),
    Repeated(Added),
}

impl Filler {
    /// Adds a cell, unless `text` is empty.
    #[inline]
    pub(super) fn add(&mut self, cell: Cell, text: &str, style: StyleId) -> Result<Option<Added>> {
        if text.is_empty() {
            return Ok(None);
        }
        EditError::check_length(text)?;
        self.batch.texts.push(text);
        self.push(cell, BatchValue::New(style)).map(Some)
    }

    /// Adds a cell with the text and style of an earlier one, at a cost that does not grow with the text.
    #[inline]
    pub(super) fn repeat(&mut self, cell: Cell, earlier: Added) -> Result<()> {
        self.push(cell, BatchValue::Repeated(earlier))?;
        Ok(())
    }

    /// Says that the cells so far came from `part` bytes of a file of `whole`. Room for all the
    /// cells is then made at once, which saves copying them.
    pub(super) fn expect(&mut self, part: u64, whole: u64) {
        let cells = u64::from(self.cells).saturating_mul(whole) / part.max(1);
        self.batch.expected = cells.min(MAX_CELLS) as usize / 32 * 33;
    }

    pub(super) fn finish(mut self) -> Sheet {
        // It fails only for a sheet that `check_text` refuses.
        let _ = self.hand_over();
        let Some((sender, helper)) = self.helper else {
            return self.sheet;
        };
        drop(sender);
        helper
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    #[inline]
    fn push(&mut self, cell: Cell, value: BatchValue) -> Result<Added> {
        if !Size::MAX.holds(cell) || u64::from(self.cells) == MAX_CELLS {
            return Err(past_limit(cell));
        }
        self.batch.cells.push((cell, value));
        if self.batch.cells.len() == BATCH_CELLS || self.batch.texts.bytes() > BATCH_BYTES {
            self.hand_over()?;
        }
        self.cells += 1;
        Ok(Added(self.cells - 1))
    }

    #[inline(never)]
    fn hand_over(&mut self) -> Result<()> {
        let next = CellBatch {
            texts: TextBatch::with_room(self.batch.cells.len(), self.batch.texts.bytes() / 8 * 9),
            expected: 0,
            cells: Vec::with_capacity(self.batch.cells.len()),
        };
        let batch = std::mem::replace(&mut self.batch, next);
        match &self.helper {
            // It stops listening when the sheet is past the limit.
            Some((sender, _)) => sender.send(batch).map_err(|_| too_much_text())?,
            None => batch.add_to(&mut self.sheet)?,
        }
        self.batches += 1;
        if self.batches == BATCHES_ALONE {
            self.start_helper();
        }
        Ok(())
    }

    /// If the system has no thread to spare, this one goes on alone.
    fn start_helper(&mut self) {
        let (sender, batches) = sync_channel::<CellBatch>(BATCHES_AHEAD);
        let (give_sheet, given_sheet) = sync_channel(1);
        let fill = move || {
            let mut sheet = given_sheet.recv().unwrap_or_default();
            for batch in batches {
                if batch.add_to(&mut sheet).is_err() {
                    break;
                }
            }
            sheet
        };
        if let Ok(helper) = std::thread::Builder::new().spawn(fill) {
            let _ = give_sheet.send(std::mem::take(&mut self.sheet));
            self.helper = Some((sender, helper));
        }
    }
}

impl CellBatch {
    fn add_to(self, sheet: &mut Sheet) -> Result<()> {
        // If there is not so much memory, the list may still grow as far as it needs to.
        let _ = sheet.cells.try_reserve_exact(self.expected);
        let ids = sheet.texts.intern_batch(&self.texts);
        let mut next = 0;
        for (Cell { row, col }, value) in self.cells {
            let (text, style) = match value {
                BatchValue::New(style) => {
                    next += 1;
                    (ids[next - 1], style)
                }
                BatchValue::Repeated(Added(index)) => {
                    let earlier = sheet.cells[index as usize];
                    (earlier.text, earlier.style)
                }
            };
            sheet.cells.push(SheetCell {
                row,
                col: col as u16,
                text,
                style,
            });
        }
        check_text(sheet)
    }
}

pub(super) fn check_text(sheet: &Sheet) -> Result<()> {
    if sheet.texts.joined().len() > MAX_TEXT {
        return Err(too_much_text());
    }
    Ok(())
}

#[cold]
pub(super) fn too_much_text() -> Error {
    Error::new("the file holds more than the limit of 1 GiB of text").with_hint("split the file")
}

#[cold]
fn past_limit(cell: Cell) -> Error {
    let most = |lines: u32, noun: &str| {
        let lines = thousands(lines.into());
        Error::new(format!("a value lies past the limit of {lines} {noun}"))
    };
    if cell.row > Size::MAX.rows {
        most(Size::MAX.rows, "rows").with_hint("split the file")
    } else if cell.col > Size::MAX.cols {
        most(Size::MAX.cols, "columns")
    } else if cell.row == 0 || cell.col == 0 {
        Error::new("a value lies before the first row or column")
    } else {
        Error::from(EditError::TooManyCells(MAX_CELLS + 1)).with_hint("split the file")
    }
}
