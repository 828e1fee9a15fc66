//! Which table of a sheet is meant.

use std::borrow::Cow;

use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::command::TidyOptions;
use crate::reading::{Block, Corrections, Reading, RowRole};
use crate::table::{Span, Table};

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
    if tables.iter().all(|page| is_page_of(&tables[0], page)) {
        let block = join_pages(table, tables, options, progress)?;
        return Ok(block.map(|it| (Cow::Owned(it), None)));
    }
    let largest = reading.largest();
    Ok(largest.map(|it| (Cow::Borrowed(it), Some(several(tables, it, options)))))
}

/// Whether `page` only says the header of `first` again, and perhaps its title, as a printed page does.
fn is_page_of(first: &Block, page: &Block) -> bool {
    let [names, own_names] = [first, page].map(|block| {
        let columns = block.columns.iter();
        columns.map(|it| (it.number, &it.names))
    });
    let is_known = |(_, line): &(u32, String)| first.title.iter().any(|it| it.1 == *line);
    first.header.is_some() && names.eq(own_names) && page.title.iter().all(is_known)
}

/// Reads the sheet again as one table, in which the titles of the later pages are notes.
fn join_pages(
    table: &Table,
    pages: &[Block],
    options: TidyOptions,
    progress: &Progress,
) -> Result<Option<Block>> {
    let header = pages[0].header.unwrap_or(Span::one(1));
    let corrections = Corrections::of(table).with_only_header(header);
    let mut corrections = corrections.with_point(options.decimal);
    for page in pages {
        for row in page.region.rows.iter().filter(|&row| row > header.last) {
            let role = match page.role(row) {
                RowRole::Title | RowRole::Note => RowRole::Note,
                RowRole::Header => RowRole::Header,
                _ => continue,
            };
            corrections.pin_rows(Span::one(row), role);
        }
    }
    let mut whole = Reading::with(table, &corrections, progress)?;
    // Pinned rows raise no doubts, but those of each page still stand.
    Ok(whole.tables.pop().map(|mut block| {
        block.doubts = Vec::from_iter(pages.iter().flat_map(|it| it.doubts.clone()));
        block.plain_doubts = Vec::from_iter(pages.iter().flat_map(|it| it.plain_doubts.clone()));
        block
    }))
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
