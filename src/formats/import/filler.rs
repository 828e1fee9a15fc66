//! Collecting a file's cells into a sheet, within the limits.
//!
//! Finding each text among those seen before takes as long as parsing, so for a large file a second
//! thread does that, a batch at a time. The limits are checked before a cell joins a batch. The one
//! exception is the total of text, which only that thread knows: past the limit it stops taking
//! cells, and [`check_text`] then refuses the sheet.

use std::sync::mpsc::{Receiver, SyncSender, channel, sync_channel};
use std::thread::JoinHandle;

use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::table::{
    Cell, EditError, MAX_CELLS, MAX_TEXT, Sheet, SheetCell, Size, StyleId, TextBatch, TextId, Texts,
};

const BATCH_TEXTS: usize = 1 << 13;
const BATCH_BYTES: usize = 1 << 18;
const BATCHES_AHEAD: usize = 8;
/// A file of fewer batches is not worth a thread.
const BATCHES_ALONE: usize = 4;
/// No cell has this index.
const NEW: u32 = u32::MAX - 1;

/// A cell that was added, whose value others may repeat.
#[derive(Clone, Copy)]
pub(super) struct Added(u32);

#[derive(Default)]
pub(super) struct Filler {
    /// While there is a second thread, that one has the sheet's texts.
    sheet: Sheet,
    /// How many of the cells have the ids of their texts. In place of its id, each later one has the
    /// index of the cell that it repeats, or `NEW` if it waits for the next id.
    settled: usize,
    batch: TextBatch,
    batches: usize,
    interner: Option<Interner>,
}

/// The second thread. It answers each batch with its ids, until the texts are past their limit.
struct Interner {
    batches: SyncSender<TextBatch>,
    ids: Receiver<Vec<TextId>>,
    thread: JoinHandle<Texts>,
}

impl Filler {
    /// Adds a cell, unless `text` is empty.
    #[inline]
    pub(super) fn add(&mut self, cell: Cell, text: &str, style: StyleId) -> Result<Option<Added>> {
        if text.is_empty() {
            return Ok(None);
        }
        EditError::check_length(text)?;
        let added = self.push(cell, NEW, style)?;
        self.batch.push(text);
        if self.batch.count() == BATCH_TEXTS || self.batch.bytes() > BATCH_BYTES {
            self.hand_over()?;
        }
        Ok(Some(added))
    }

    /// Adds a cell with the text and style of an earlier one, at a cost that does not grow with the text.
    #[inline]
    pub(super) fn repeat(&mut self, cell: Cell, Added(earlier): Added) -> Result<()> {
        let style = self.sheet.cells[earlier as usize].style;
        self.push(cell, earlier, style).map(drop)
    }

    /// Says that the cells so far came from `part` bytes of a file of `whole`. Room for all the
    /// cells is then made at once, which saves copying them.
    pub(super) fn expect(&mut self, part: u64, whole: u64) {
        let cells = &mut self.sheet.cells;
        let all = (cells.len() as u64).saturating_mul(whole) / part.max(1);
        // If there is not so much memory, the list may still grow as far as it needs to.
        let _ = cells.try_reserve_exact(all.min(MAX_CELLS) as usize / 32 * 33);
    }

    pub(super) fn finish(mut self) -> Sheet {
        // It fails only for a sheet that `check_text` refuses.
        let _ = self.hand_over();
        if let Some(interner) = self.interner.take() {
            drop(interner.batches);
            interner.ids.iter().for_each(|ids| self.settle(ids));
            let texts = interner.thread.join();
            self.sheet.texts = texts.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        self.sheet.cells.truncate(self.settled);
        self.sheet
    }

    #[inline]
    fn push(&mut self, cell: Cell, repeated: u32, style: StyleId) -> Result<Added> {
        let count = self.sheet.cells.len();
        if !Size::MAX.holds(cell) || count as u64 == MAX_CELLS {
            return Err(past_limit(cell));
        }
        self.sheet.cells.push(SheetCell {
            row: cell.row,
            col: cell.col as u16,
            text: TextId::from_index(repeated),
            style,
        });
        Ok(Added(count as u32))
    }

    #[inline(never)]
    fn hand_over(&mut self) -> Result<()> {
        let next = TextBatch::with_room(self.batch.count(), self.batch.bytes() / 8 * 9);
        let batch = std::mem::replace(&mut self.batch, next);
        let answered: Vec<Vec<TextId>> = match &self.interner {
            Some(interner) => {
                interner.batches.send(batch).map_err(|_| too_much_text())?;
                interner.ids.try_iter().collect()
            }
            None => vec![self.sheet.texts.intern_batch(&batch)],
        };
        answered.into_iter().for_each(|ids| self.settle(ids));
        check_text(&self.sheet)?;
        self.batches += 1;
        if self.batches == BATCHES_ALONE {
            self.start_interner();
        }
        Ok(())
    }

    /// Gives the ids of the next batch to the cells that wait for them.
    fn settle(&mut self, ids: Vec<TextId>) {
        let (cells, mut ids) = (&mut self.sheet.cells[..], ids.into_iter());
        while let Some(cell) = cells.get(self.settled) {
            let id = match cell.text.index() {
                NEW => ids.next(),
                repeated => Some(cells[repeated as usize].text),
            };
            let Some(id) = id else { break };
            cells[self.settled].text = id;
            self.settled += 1;
        }
    }

    /// If the system has no thread to spare, this one goes on alone.
    fn start_interner(&mut self) {
        let (batches, incoming) = sync_channel::<TextBatch>(BATCHES_AHEAD);
        let (answers, ids) = channel();
        let (give_texts, given_texts) = sync_channel::<Texts>(1);
        let intern = move || {
            let mut texts = given_texts.recv().unwrap_or_default();
            for batch in incoming {
                let is_heard = answers.send(texts.intern_batch(&batch)).is_ok();
                if !is_heard || texts.joined().len() > MAX_TEXT {
                    break;
                }
            }
            texts
        };
        if let Ok(thread) = std::thread::Builder::new().spawn(intern) {
            let _ = give_texts.send(std::mem::take(&mut self.sheet.texts));
            self.interner = Some(Interner {
                batches,
                ids,
                thread,
            });
        }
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
