//! Which table of a sheet is meant, and the steps that delete the others by what they hold.

use std::borrow::Cow;

use super::describe::{landmarks, repeats, texts};
use super::frame::deletion;
use super::purpose::Purpose;
use super::trial::Trial;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::command::TidyOptions;
use crate::edits::Selection;
use crate::reading::{self, Block, Corrections, Reading, RowRole};
use crate::table::{Dimension, Span};

/// Leaves one table, perhaps with its title and its notes, and returns its reading. There is none in
/// a blank sheet.
pub(super) fn table<'a>(
    trial: &mut Trial,
    reading: &'a Reading,
    options: TidyOptions,
) -> Result<Option<Cow<'a, Block>>> {
    let tables = &reading.tables;
    let index = match (options.table, reading.chosen) {
        (Some(number), _) if (1..=tables.len()).contains(&(number as usize)) => number as usize - 1,
        (Some(number), _) => {
            let found = count(tables.len(), "table");
            let error = Error::new(format!("there is no table {number}: the sheet has {found}"));
            return Err(error.with_hint("`tables` lists them"));
        }
        (None, Some(index)) => index,
        (None, None) if tables.len() < 2 => return Ok(tables.first().map(Cow::Borrowed)),
        (None, None) if tables.iter().all(|other| goes_on(&tables[0], other)) => {
            return Ok(joined(trial, tables, options)?.map(Cow::Owned));
        }
        (None, None) => {
            let largest = reading.largest().map(|it| it.area);
            let index = tables
                .iter()
                .position(|it| Some(it.area) == largest)
                .unwrap_or(0);
            trial.made.doubts.push(several(tables, index, options));
            trial.made.is_held_back = true;
            index
        }
    };
    delete_beside(trial, &tables[index])?;
    delete_above(trial, &tables[index])?;
    delete_below(trial, &tables[index])?;
    Ok(Some(Cow::Borrowed(&tables[index])))
}

/// Whether `later` only says the header of `first` again, and perhaps its title, as after a page break.
fn goes_on(first: &Block, later: &Block) -> bool {
    let names = |block: &Block| {
        Vec::from_iter(block.columns.iter().map(|it| (it.number, it.names.clone())))
    };
    let is_known = |(_, line): &(u32, String)| first.title.iter().any(|it| it.1 == *line);
    first.header.is_some() && names(first) == names(later) && later.title.iter().all(is_known)
}

/// The sheet as one table, in which the later titles are notes.
fn joined(trial: &Trial, tables: &[Block], options: TidyOptions) -> Result<Option<Block>> {
    let header = tables[0].header.unwrap_or(Span::one(1));
    let corrections = Corrections::of(trial.start).with_only_header(header);
    let mut corrections = corrections.with_point(options.decimal);
    for block in tables {
        for row in block.region.rows.iter().filter(|&row| row > header.last) {
            match block.role(row) {
                RowRole::Title | RowRole::Note => {
                    corrections.pin_rows(Span::one(row), RowRole::Note)
                }
                RowRole::Header => corrections.pin_rows(Span::one(row), RowRole::Header),
                _ => {}
            }
        }
    }
    let mut block = reading::read(trial.start, &corrections, None, trial.progress)?
        .tables
        .pop();
    if let Some(block) = &mut block {
        block.doubts = tables.iter().flat_map(|it| it.doubts.clone()).collect();
        block.plain_doubts = tables
            .iter()
            .flat_map(|it| it.plain_doubts.clone())
            .collect();
    }
    Ok(block)
}

fn several(tables: &[Block], largest: usize, options: TidyOptions) -> Doubt {
    let (number, area) = (largest + 1, tables[largest].area);
    let long = if options.long { " --long" } else { "" };
    let leaves = if options.leaves { " --leaves" } else { "" };
    let all = tables.iter().fold(area, |all, table| all.hull(table.area));
    Doubt::new(
        DoubtKind::SeveralTables,
        format!(
            "the sheet has {} tables, whose headers or titles differ",
            tables.len()
        ),
        format!(
            "`tables` lists them, and `tidy{long}{leaves} --table {number}` takes the largest; \
             if they are one, type `ROLE {all} table` first"
        ),
    )
    .guessing(format!("only the largest is kept, in {area}"))
}

/// The columns at the right go first, so that those at the left keep their letters.
fn delete_beside(trial: &mut Trial, block: &Block) -> Result<()> {
    let (cols, used) = (block.region.cols, trial.table.used().cols);
    let summary = |cols: Span, side| {
        format!(
            "deleted {} {side} of the table",
            count(cols.len(), "column")
        )
    };
    if let Some(right) = Span::new(cols.last + 1, used) {
        // By the next table's name if it has one, so that a new column of this table is kept.
        let ways = landmarks(&trial.table, Dimension::Col, right.first)
            .into_iter()
            .map(Selection::From);
        trial.delete(
            Purpose::OtherTables,
            (Dimension::Col, &[right]),
            ways,
            &summary(right, "right"),
        )?;
    }
    if let Some(left) = Span::new(1, cols.first - 1) {
        let ways = landmarks(&trial.table, Dimension::Col, cols.first)
            .into_iter()
            .map(Selection::Before);
        trial.delete(
            Purpose::OtherTables,
            (Dimension::Col, &[left]),
            ways,
            &summary(left, "left"),
        )?;
    }
    Ok(())
}

/// A header that an earlier table has too cannot be found from the top. So the rows go up to the
/// first line that only this table has: one of its title, or else its header.
fn delete_above(trial: &mut Trial, block: &Block) -> Result<()> {
    let Some(above) = Span::new(1, block.region.rows.first - 1) else {
        return Ok(());
    };
    let top = block.area.rows.first;
    for row in [top].into_iter().chain(block.title.iter().map(|it| it.0)) {
        let rows = Span::between(1, row - 1);
        let summary = deletion(&trial.table, rows, "above the table");
        let ways = landmarks(&trial.table, Dimension::Row, row)
            .into_iter()
            .map(Selection::Before);
        if trial.try_deleting(
            Purpose::OtherTables,
            (Dimension::Row, &[rows]),
            ways,
            &summary,
        )? {
            return Ok(());
        }
    }
    // A condition that goes by a name leaves row 1 alone, since that is the header that it knows.
    if let Some(rows) = Span::new(2, top - 1) {
        let summary = deletion(&trial.table, rows, "above the table");
        let ways = repeats(&trial.table, top)
            .into_iter()
            .map(Selection::Before);
        if trial.try_deleting(
            Purpose::OtherTables,
            (Dimension::Row, &[rows]),
            ways,
            &summary,
        )? {
            let summary = "deleted the header of the table above";
            return trial.delete(
                Purpose::OtherTables,
                (Dimension::Row, &[Span::one(1)]),
                [],
                summary,
            );
        }
    }
    let summary = deletion(&trial.table, above, "above the table");
    trial.delete(
        Purpose::OtherTables,
        (Dimension::Row, &[above]),
        [],
        &summary,
    )
}

fn delete_below(trial: &mut Trial, block: &Block) -> Result<()> {
    let (table, after) = (
        &trial.table,
        trial.now(Dimension::Row, block.region.rows.last),
    );
    let below = after.and_then(|last| Span::new(last + 1, table.used().rows));
    let has_text = |&row: &u32| !texts(table, Dimension::Row, Span::one(row)).is_empty();
    let Some(rows) = below.and_then(|rows| Span::new(rows.iter().find(has_text)?, rows.last))
    else {
        return Ok(());
    };
    let ways = landmarks(table, Dimension::Row, rows.first).into_iter();
    let ways = Vec::from_iter(ways.chain(repeats(table, rows.first)).map(Selection::From));
    let summary = deletion(table, rows, "below the table");
    trial.delete(
        Purpose::OtherTables,
        (Dimension::Row, &[rows]),
        ways,
        &summary,
    )
}
