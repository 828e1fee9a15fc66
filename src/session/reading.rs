//! `reading`, `tables` and `sums`: the commands that show how the sheet is read.

use super::{Answer, Session};
use crate::base::error::Result;
use crate::reading::{self, Reading};
use crate::syntax::{Letters, Range};

impl Session {
    /// The reading of the table as it is now.
    pub(crate) fn read_sheet(&mut self) -> Result<Reading> {
        Reading::of(self.history.table()?, &self.progress)
    }

    pub(super) fn reading(&mut self, range: Option<Range>) -> Result<Answer> {
        let table = self.history.table()?.clone();
        let area = range.map(|it| it.resolve(&table, Letters::Doubted));
        Ok(Answer::Reading {
            asked: area.transpose()?.flatten().map(|area| area.hull()),
            reading: self.read_sheet()?,
            table,
        })
    }

    pub(super) fn signs(&mut self) -> Result<Answer> {
        let signs = reading::signs(self.history.table()?, &self.progress)?;
        Ok(Answer::Signs(signs))
    }
}
