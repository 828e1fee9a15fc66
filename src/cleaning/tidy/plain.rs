//! The steps of plain `tidy`.
//!
//! Their order lets each be reverted alone: no later step needs a name that an earlier one makes.

use super::describe::{below_header, delete_rows};
use super::purpose::Purpose::{Blanks, Header, Merges, Notes, Numbers, Title};
use super::tidying::Offers;
use super::trial::Trial;
use super::{Purpose, crop, repair};
use crate::base::error::Result;
use crate::edits::{
    BlankParts, Delete, Guard, JoinHeader, ToNumber, Trim, UnmergeRange, line_texts,
};
use crate::reading::{RowRole, Verdict};
use crate::syntax::{Range, Test};
use crate::table::Dimension::{Col, Row};
use crate::table::{Span, Table};
use crate::values::{names_a_part, trim};

pub(super) fn tidy(trial: &mut Trial) -> Result<()> {
    let (start, block) = (trial.start, trial.block);
    trial.made.doubts.extend_from_slice(&block.plain_doubts);
    trial.make(Title, crop::title(trial))?;
    crop::notes(trial)?;
    trial.make(Notes, delete_inner_notes(trial))?;
    // Half a label in a row of its own does no harm here, and only merged figures would count twice.
    let mut ends = block.wrapped.clone();
    ends.retain(|it| !repair::is_lone(start, it.row) && !repair::is_lone(start, it.row - 1));
    repair::join_labels(trial, &ends, |table, it| table.text(it.row, it.col))?;
    trial.make(Blanks, repair::delete_blank(trial, Col))?;
    trial.make(Purpose::Trim, trim_values(&trial.table))?;
    repair::spread_names(trial)?;
    trial.make(Header, join_header(trial))?;
    trial.make(Blanks, repair::delete_blank(trial, Row))?;
    trial.make(Merges, fill_merges(&trial.table))?;
    make_numbers(trial)?;
    trial.made.offers = Offers::after(trial);
    Ok(())
}

/// `of which:` says something of the rows below it, and so stays.
fn delete_inner_notes(trial: &Trial) -> Option<Delete> {
    let mut rows = trial.rows(RowRole::Note);
    let is_note = |(_, text): (_, String)| names_a_part(&text).is_none();
    rows.retain(|&row| line_texts(&trial.table, Row, row).any(is_note));
    delete_rows(trial, &rows)
}

fn trim_values(table: &Table) -> Option<Trim> {
    // Most tables have no padding, and their pool of texts is much quicker to read than their cells.
    table.pool().texts().iter().find(|&it| trim(it) != it)?;
    Some(Trim::of(Range::ALL))
}

fn join_header(trial: &Trial) -> Option<JoinHeader> {
    let (table, rows, blanks) = (&trial.table, trial.header()?, BlankParts::LeftOut);
    let merges = table.merges(&table.used().rect()?.with(Row, rows).into());
    (rows.len() > 1 || !merges.is_empty()).then_some(JoinHeader { rows, blanks })
}

fn fill_merges(table: &Table) -> Option<UnmergeRange> {
    let range = Range::ALL;
    (table.group_count() > 0).then_some(UnmergeRange { range, fill: true })
}

/// One step for each decimal mark.
fn make_numbers(trial: &mut Trial) -> Result<()> {
    let block = trial.block;
    // Only a table that was bare all along keeps its names whatever is reverted.
    let may_name = trial.made.steps.is_empty() && block.header == Some(Span::one(1));
    let has_codes = block.columns.iter().any(|it| it.numbers == Verdict::Padded);
    for point in ['.', ','] {
        let sure = (block.columns.iter()).filter(|it| it.numbers == Verdict::Sure(point));
        let cols = trial.now(Col, &Vec::from_iter(sure.map(|it| it.number)));
        let Some(range) = below_header(trial, &cols, may_name) else {
            continue;
        };
        // Next month the letters may stand for the column of codes.
        if has_codes && range.columns().is_none() {
            let guard = Test::lacking(r"^0\d").map(|test| Guard::Cells(range.clone(), test));
            trial.make(Numbers, guard)?;
        }
        trial.make(Numbers, [ToNumber::of(range, trial.decimal_option(point))])?;
    }
    Ok(())
}
