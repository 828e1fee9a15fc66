//! The one reading of a sheet: which tables it has, and what each of their rows and columns is for.
//!
//! `tables`, `tidy`, its offers, checked recipes and `EXPECT` all ask here, so they agree. An edit
//! that changes cells never does, because a stored step must give the same table for ever and
//! these guesses are free to get better.
//!
//! ```text
//! sheet, wording     the cells that are not blank, each with its kind, and their punctuation
//! regions            where one table ends and the next begins
//! columns            what a usual row and each column hold
//! header, notes      where a table starts and ends within its region
//! roles, sums        what each row and column is for, and which add up others
//! notation           how each column writes its numbers
//! levels             which signs show how the rows nest
//! block              all of that for one table
//! memory             not reading the same table twice in one recipe
//! ```
//!
//! The signs are shape, punctuation, look and arithmetic. The only words that are known are those
//! for totals, months and codes. In doubt, a row is data or [`RowRole::Unsure`].

mod block;
mod columns;
mod header;
mod levels;
mod memory;
mod notation;
mod notes;
mod regions;
mod roles;
mod sheet;
mod sums;
mod wording;

pub(crate) use block::Block;
pub(crate) use levels::Levels;
pub(crate) use memory::remembering;
pub(crate) use notation::{Verdict, judge_numbers};
pub(crate) use roles::{ColumnRole, RowRole};
pub(crate) use sheet::{Entry, Kinds, Origin, Row, Sheet};
pub(crate) use wording::COLONS;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::{Span, Table};

/// A sheet that has been read once, and can be asked about in several ways.
pub(crate) struct Anatomy {
    sheet: Sheet,
}

impl Anatomy {
    pub(crate) fn read(table: &Table, progress: &Progress) -> Result<Anatomy> {
        Anatomy::read_again(table, &mut Kinds::default(), progress)
    }

    /// For reading several tables of one session, which have most of their texts in common.
    pub(crate) fn read_again(
        table: &Table,
        kinds: &mut Kinds,
        progress: &Progress,
    ) -> Result<Anatomy> {
        let sheet = memory::recall(table, || Sheet::read_top(table, u32::MAX, kinds, progress))?;
        Ok(Anatomy { sheet })
    }

    /// As if the sheet ended after `rows` rows.
    pub(crate) fn read_top(table: &Table, rows: u32, progress: &Progress) -> Result<Anatomy> {
        let sheet = Sheet::read_top(table, rows, &mut Kinds::default(), progress)?;
        Ok(Anatomy { sheet })
    }

    pub(crate) fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// Each table, in reading order. There is at least one unless the sheet is blank.
    pub(crate) fn tables(&self) -> Vec<Block> {
        let regions = regions::cut(&self.sheet);
        let mut tables = Vec::new();
        if regions.len() > 1 {
            tables.extend(regions.into_iter().map(Block::find));
            tables.retain(Block::is_a_table);
        }
        if tables.is_empty() && self.sheet.rows().next().is_some() {
            tables.push(self.whole());
        }
        tables.sort_by_key(|table| table.area().map(|area| area.top_left()));
        tables
    }

    /// The whole sheet as one table, from its first header to its last row of data.
    pub(crate) fn whole(&self) -> Block {
        Block::find(self.sheet.clone())
    }

    /// The whole sheet as one table that is known to have this header and nothing below it but its rows.
    pub(crate) fn of_header(&self, header: Span) -> Block {
        Block::of_header(self.sheet.clone(), header)
    }

    /// The whole sheet as one table whose header is known, as it is once the user has pointed at it.
    pub(crate) fn under(&self, header: Span) -> Block {
        Block::under(self.sheet.clone(), header)
    }
}

/// Whether some of these tables, which are in reading order, have rows in common.
pub(crate) fn are_side_by_side(tables: &[Block]) -> bool {
    tables.windows(2).any(|pair| {
        let areas = pair[0].area().zip(pair[1].area());
        areas.is_some_and(|(first, second)| first.rows.overlap(second.rows).is_some())
    })
}
