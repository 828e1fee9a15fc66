//! The steps of plain `tidy`.
//!
//! Their order lets each be reverted alone: no later step needs a name that an earlier one makes.

use super::describe::{below_header, delete_rows, in_words, texts};
use super::purpose::Purpose::{Blanks, Header, Merges, Notes, Numbers, Title};
use super::tidying::Offers;
use super::trial::{Proposal, Trial, propose};
use super::{Purpose, crop, repair};
use crate::base::error::Result;
use crate::edits::{BlankParts, JoinHeader, ToNumber, Trim, UnmergeRange, read_spelled};
use crate::reading::{RowRole, Verdict};
use crate::syntax::Range;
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
fn delete_inner_notes(trial: &Trial) -> Option<Proposal> {
    let mut rows = trial.rows(RowRole::Note);
    rows.retain(|&row| {
        let texts = texts(&trial.table, Row, Span::one(row));
        texts.iter().any(|it| names_a_part(&it.1).is_none())
    });
    delete_rows(trial, &rows, "deleted the notes in")
}

fn trim_values(table: &Table) -> Option<Proposal> {
    // Most tables have no padding, and their pool of texts is much quicker to read than their cells.
    table.pool().texts().iter().find(|&it| trim(it) != it)?;
    propose(Trim::of(Range::ALL), "took the spare spaces off the values")
}

fn join_header(trial: &Trial) -> Option<Proposal> {
    let (table, rows) = (&trial.table, trial.header()?);
    let merges = table.merges(&table.used().rect()?.with(Row, rows).into());
    let summary = match rows.len() {
        1 if merges.is_empty() => return None,
        1 => "gave each column a name of its own".into(),
        rows => format!("joined {rows} header rows into one"),
    };
    let blanks = BlankParts::LeftOut;
    propose(JoinHeader { rows, blanks }, &summary)
}

fn fill_merges(table: &Table) -> Option<Proposal> {
    table.merges(&table.used().rect()?.into()).first()?;
    let (range, summary) = (Range::ALL, "gave each cell of a merge its value");
    propose(UnmergeRange { range, fill: true }, summary)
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
        let guard = read_spelled("EXPECT", &format!(r"{range} !~ ^0\d"), trial.table.pool());
        let is_needed =
            has_codes && range.columns().is_none() && !trial.left_out.contains(&Numbers);
        if let Some(guard) = guard.filter(|_| is_needed) {
            let summary = "made sure that no code such as 007 becomes a number";
            let tried = guard.try_on(&trial.table, trial.progress)?;
            trial.keep(Numbers, tried, summary.into());
        }
        let number = ToNumber::of(range, trial.decimal_option(point));
        let summary = format!("made numbers of {}", in_words(Col, &cols));
        trial.make(Numbers, propose(number, &summary))?;
    }
    Ok(())
}
