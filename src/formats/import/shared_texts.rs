//! The texts that the cells of all a workbook's sheets point to.

use super::filler::too_much_text;
use super::rich::{RichText, TextRun};
use crate::base::error::{Error, Result};
use crate::table::{EditError, MAX_CELLS, MAX_TEXT};

#[derive(Default)]
pub(super) struct SharedTexts {
    joined: String,
    ends: Vec<u32>,
    runs: Vec<TextRun>,
    /// For each text that has runs: its index, and where they end in `runs`.
    run_ends: Vec<(u32, u32)>,
}

impl SharedTexts {
    pub(super) fn push(&mut self, text: &str) -> Result<()> {
        if self.joined.len() + text.len() > MAX_TEXT {
            return Err(too_much_text());
        }
        EditError::check_cells(self.ends.len() as u64 + 1)?;
        self.joined.try_reserve(text.len()).map_err(Error::new)?;
        self.joined.push_str(text);
        self.ends.push(self.joined.len() as u32);
        Ok(())
    }

    pub(super) fn push_rich(&mut self, rich: &RichText) -> Result<()> {
        if !rich.runs.is_empty() {
            if (self.runs.len() + rich.runs.len()) as u64 > MAX_CELLS {
                return Err(Error::new(
                    "its texts change their font more often than the limit of 50 million times",
                ));
            }
            self.runs.try_reserve(rich.runs.len()).map_err(Error::new)?;
            self.runs.extend(&rich.runs);
            let index = self.ends.len() as u32;
            self.run_ends.push((index, self.runs.len() as u32));
        }
        self.push(&rich.text)
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// A text and its runs, of which most have none.
    pub(super) fn get(&self, index: usize) -> Option<(&str, &[TextRun])> {
        let end = *self.ends.get(index)?;
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        let text = &self.joined[start as usize..end as usize];
        let found = self
            .run_ends
            .binary_search_by_key(&index, |&(index, _)| index as usize);
        let Ok(found) = found else {
            return Some((text, &[]));
        };
        let first = found
            .checked_sub(1)
            .map_or(0, |before| self.run_ends[before].1);
        Some((
            text,
            &self.runs[first as usize..self.run_ends[found].1 as usize],
        ))
    }
}
