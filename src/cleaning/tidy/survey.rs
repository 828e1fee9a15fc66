//! Where the table stands in a sheet.

use super::columns::Columns;
use super::sheet::{Row, Sheet};
use super::{header, notes};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::{Span, Table};

pub(super) struct Survey {
    pub(super) sheet: Sheet,
    /// `None` for a plain list, which has no title and no notes.
    pub(super) columns: Option<Columns>,
    pub(super) header: Span,
    /// The last row before the notes.
    pub(super) last: u32,
}

impl Survey {
    pub(super) fn of(table: &Table, progress: &Progress) -> Result<Survey> {
        Survey::top(table, u32::MAX, progress)
    }

    /// As if the sheet ended after `rows` rows.
    pub(super) fn top(table: &Table, rows: u32, progress: &Progress) -> Result<Survey> {
        let sheet = Sheet::top(table, rows, progress)?;
        let columns = Columns::of(&sheet);
        progress.check()?;
        let (header, last) = match &columns {
            Some(columns) => {
                let header = header::find(&sheet, columns);
                (header, notes::last_row(&sheet, columns, header))
            }
            None => (
                Span::one(sheet.rows().next().map_or(1, |row| row.number)),
                sheet.height(),
            ),
        };
        Ok(Survey {
            sheet,
            columns,
            header,
            last,
        })
    }

    pub(super) fn has_flat_header(&self) -> bool {
        self.header.len() == 1 && !self.sheet.row(self.header.first).has_merge()
    }

    /// Whether the sheet is a plain header in row 1 and nothing but data below it.
    pub(super) fn is_bare(&self) -> bool {
        self.header.first == 1 && self.has_flat_header() && self.last == self.sheet.height()
    }

    /// The columns that are not blank between the title and the notes.
    pub(super) fn filled_columns(&self) -> Vec<u32> {
        let mut is_filled = vec![false; self.sheet.cols() as usize + 1];
        for entry in self
            .sheet
            .between(self.header.first, self.last)
            .flat_map(Row::own)
        {
            is_filled[entry.col() as usize] = true;
        }
        (1..=self.sheet.cols())
            .filter(|&col| is_filled[col as usize])
            .collect()
    }

    /// Where the columns that follow a blank one, and are mostly empty, will start once that is gone.
    pub(super) fn first_beside(&self, filled: &[u32]) -> Option<u32> {
        let columns = self.columns.as_ref()?;
        let last_usual = filled.iter().rposition(|&col| columns.is_usual(col))?;
        let gap = filled[last_usual..]
            .windows(2)
            .position(|pair| pair[1] > pair[0] + 1)?;
        Some((last_usual + gap + 2) as u32)
    }
}
