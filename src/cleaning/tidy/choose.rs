//! Which table of a sheet is meant.

use std::borrow::Cow;

use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::command::TidyOptions;
use crate::reading::{Block, Reading};
use crate::table::Table;

/// The reading of that table, with a doubt if the user has yet to choose. A blank sheet has none.
pub(super) fn table<'a>(
    table: &Table,
    reading: &'a Reading,
    options: TidyOptions,
    progress: &Progress,
) -> Result<Option<(Cow<'a, Block>, Option<Doubt>)>> {
    let tables = &reading.tables;
    if let Some(number) = options
        .table
        .filter(|&it| it == 0 || it as usize > tables.len())
    {
        let found = count(tables.len(), "table");
        let error = Error::new(format!("there is no table {number}: the sheet has {found}"));
        return Err(error.with_hint("`tables` lists them"));
    }
    let told = options.table.map(|it| it as usize - 1).or(reading.chosen);
    if told.is_some() || tables.len() < 2 {
        let block = tables.get(told.unwrap_or(0));
        return Ok(block.map(|it| (Cow::Borrowed(it), None)));
    }
    if let Some(mut whole) = reading.pages_joined(table, options.decimal, progress)? {
        return Ok(whole.tables.pop().map(|it| (Cow::Owned(it), None)));
    }
    let largest = reading.largest();
    Ok(largest.map(|it| (Cow::Borrowed(it), Some(several(tables, it, options)))))
}

fn several(tables: &[Block], largest: &Block, options: TidyOptions) -> Doubt {
    let area = largest.area;
    let number = 1 + tables.iter().take_while(|it| it.area != area).count();
    let long = if options.long { " --long" } else { "" };
    let leaves = if options.leaves { " --leaves" } else { "" };
    let all = tables.iter().fold(area, |all, table| all.hull(table.area));
    let found = count(tables.len(), "table");
    let cause = format!("the sheet has {found}, whose headers or titles differ");
    let remedy = format!(
        "`tables` lists them, and `tidy{long}{leaves} --table {number}` takes the largest; \
         if they are one, type `ROLE {all} table` first"
    );
    let guess = format!("only the largest is kept, in {area}");
    Doubt::new(DoubtKind::SeveralTables, cause, remedy).guessing(guess)
}
