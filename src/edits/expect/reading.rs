//! What the anatomy says of the rows of a table that edits have worked on since its import.

use crate::anatomy::{Anatomy, Block, RowRole};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::{Dimension, Span, Table};

/// The table as it is, and the sheet as it was imported. A note is easier to tell in the second,
/// which still has its title, and in which no edit has filled a cell beside the note.
pub(crate) struct Reading {
    pub(crate) block: Block,
    file: Option<Block>,
}

impl Reading {
    /// `header` is left to the anatomy if it is `None`.
    pub(crate) fn of(table: &Table, header: Option<Span>, progress: &Progress) -> Result<Reading> {
        let anatomy = Anatomy::read(table, progress)?;
        let file = table
            .as_imported()
            .map(|file| Anatomy::read(file, progress));
        Ok(Reading {
            block: header.map_or_else(|| anatomy.whole(), |rows| anatomy.under(rows)),
            file: file.transpose()?.map(|file| file.whole()),
        })
    }

    /// Whether a row is blank, or is a note below the data.
    pub(crate) fn is_note(&self, row: u32) -> bool {
        let is_below_data = |block: &Block, row| row > block.last();
        let is_note_here = is_below_data(&self.block, row) || self.width(row) == 0;
        let Some((file, row_in_file)) = self.in_file(row) else {
            return is_note_here;
        };
        let was = file.sheet().row(row_in_file);
        self.width(row) == 0
            || was.is_blank()
            || is_below_data(file, row_in_file)
            || (is_note_here && !was.has_figures())
    }

    /// Whether a row has no value, or had none in the file.
    pub(crate) fn is_blank(&self, row: u32) -> bool {
        let was_blank = |(file, row): (&Block, u32)| file.sheet().row(row).is_blank();
        self.block.sheet().row(row).is_blank() || self.in_file(row).is_some_and(was_blank)
    }

    /// How many values a row has. Cells that are merged across count once.
    pub(crate) fn width(&self, row: u32) -> u32 {
        self.block.sheet().row(row).width() as u32
    }

    /// As [`Reading::width`], without the values that edits have filled in.
    pub(crate) fn own_width(&self, row: u32) -> u32 {
        let in_file = self.in_file(row);
        let was = in_file.map(|(file, row)| file.sheet().row(row).width() as u32);
        self.width(row).min(was.unwrap_or(u32::MAX))
    }

    pub(crate) fn is_total(&self, row: u32) -> bool {
        self.block.role(row) == RowRole::Total
    }

    /// Whether its figures are the sums of the rows beside it.
    pub(crate) fn adds_up(&self, row: u32) -> bool {
        self.block.total(row).is_some_and(|it| it.of.is_some())
    }

    /// Whether it added up a group in the file, as other rows there did. With those gone, a few
    /// digits no longer show that.
    pub(crate) fn was_subtotal(&self, row: u32) -> bool {
        // Adding up a long file takes a while, and is of use only if rows are gone from its body.
        let has_lost_rows = |file: &Block| {
            file.body().map_or(0, Span::len) > self.block.body().map_or(0, Span::len)
        };
        let in_file = self.in_file(row).filter(|(file, _)| has_lost_rows(file));
        in_file.is_some_and(|(file, row)| {
            let mut sums = file.totals().iter().filter(|it| it.of.is_some());
            file.total(row).is_some_and(|it| it.of.is_some())
                && sums.any(|it| it.is_sure && it.row != row)
        })
    }

    fn in_file(&self, row: u32) -> Option<(&Block, u32)> {
        let layout = self.block.sheet().table().layout();
        let row = layout.imported_line(Dimension::Row, row)?;
        Some((self.file.as_ref()?, row))
    }
}
