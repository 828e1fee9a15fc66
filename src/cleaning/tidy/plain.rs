//! The steps of plain `tidy`, in order. One that would change nothing is left out.
//!
//! The order lets each be reverted alone: no later step needs a name that an earlier one makes.

use super::describe::{columns, in_words, spans, texts};
use super::frame::{self, Marks};
use super::purpose::Purpose;
use super::trial::Trial;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::edits::{BlankParts, JoinHeader, ToNumber, Trim, UnmergeRange, read_spelled};
use crate::reading::{Block, Column, RowRole, Verdict};
use crate::syntax::Range;
use crate::table::{Dimension, Rect, Span};
use crate::values::{names_a_part, trim};

pub(super) fn tidy(trial: &mut Trial, block: &Block) -> Result<()> {
    trial.made.doubts.extend(block.plain_doubts.iter().cloned());
    frame::delete_title(trial, block)?;
    frame::delete_notes(trial, block)?;
    // `of which:` says something of the rows below it, and so stays.
    let leads_on = |row| {
        texts(trial.start, Dimension::Row, Span::one(row))
            .iter()
            .all(|it| names_a_part(&it.1).is_some())
    };
    let mut notes = block.rows_that_are(RowRole::Note);
    notes.retain(|&row| block.area.rows.contains(row) && !leads_on(row));
    frame::delete_rows(trial, Purpose::Notes, (block, &notes), |rows| {
        format!("deleted the notes in {rows}")
    })?;
    frame::join_labels(trial, block, Marks::Kept)?;
    frame::delete_blank(trial, block, Dimension::Col)?;
    trim_values(trial)?;
    frame::part_header_from_body(trial, block)?;
    frame::spread_names(trial, block)?;
    join_header(trial, block)?;
    frame::delete_blank(trial, block, Dimension::Row)?;
    fill_merges(trial)?;
    make_numbers(trial, block)
}

fn trim_values(trial: &mut Trial) -> Result<()> {
    let (table, texts) = (&trial.table, trial.table.pool().texts());
    // Most tables have no padding, and the pool is much quicker to read than the cells.
    if texts.iter().all(|text| trim(text) == text) {
        return Ok(());
    }
    let values = table
        .used()
        .rect()
        .into_iter()
        .flat_map(|used| table.values(used));
    let mut padded = 0;
    for ((piece, _), text) in texts.beside(values, |it| Some(it.1)) {
        trial.progress.check()?;
        if trim(text) != text {
            padded += piece.area();
        }
    }
    drop(texts);
    match padded {
        0 => Ok(()),
        _ => trial.make(
            Purpose::Trim,
            Trim::of(Range::ALL),
            format!("trimmed {}", count(padded, "cell")),
        ),
    }
}

fn join_header(trial: &mut Trial, block: &Block) -> Result<()> {
    let header = block
        .header
        .and_then(|rows| trial.span_now(Dimension::Row, rows));
    let Some((rows, used)) = header.zip(trial.table.used().rect()) else {
        return Ok(());
    };
    let summary = match rows.len() {
        1 if trial.table.merges(&Rect { rows, ..used }.into()).is_empty() => return Ok(()),
        1 => "gave each column a name of its own".into(),
        rows => format!("joined {rows} header rows into one"),
    };
    trial.make(
        Purpose::Header,
        JoinHeader {
            rows,
            blanks: BlankParts::LeftOut,
        },
        summary,
    )
}

fn fill_merges(trial: &mut Trial) -> Result<()> {
    let used = trial.table.used().rect();
    match used.map_or(0, |used| trial.table.merges(&used.into()).len()) {
        0 => Ok(()),
        merges => {
            let unmerge = UnmergeRange {
                range: Range::ALL,
                fill: true,
            };
            trial.make(
                Purpose::Merges,
                unmerge,
                format!("filled {}", count(merges, "merge")),
            )
        }
    }
}

/// One step for each decimal mark.
fn make_numbers(trial: &mut Trial, block: &Block) -> Result<()> {
    // Only a table that was bare all along keeps its names whatever is reverted.
    let may_name = trial.made.steps.is_empty() && block.header == Some(Span::one(1));
    let body = block
        .body()
        .and_then(|rows| trial.span_now(Dimension::Row, rows));
    for point in ['.', ','] {
        let sure = block
            .columns
            .iter()
            .filter(|it: &&Column| it.numbers == Verdict::Sure(point));
        let cols = trial.all_now(Dimension::Col, &Vec::from_iter(sure.map(|it| it.number)));
        let by_name = columns(&trial.table, &cols).filter(|it| may_name && it.has_name());
        let range = by_name.map(Range::of_columns);
        let Some(range) = range.or_else(|| Range::from_row(body?.first, &spans(&cols))) else {
            continue;
        };
        let summary = format!("made numbers of {}", in_words(Dimension::Col, &cols));
        if range.columns().is_none() && block.columns.iter().any(|it| it.numbers == Verdict::Padded)
        {
            guard_codes(trial, &range)?;
        }
        trial.make(
            Purpose::Numbers,
            ToNumber::of(range, trial.decimal(point)),
            summary,
        )?;
    }
    Ok(())
}

/// Next month the letters of `range` may stand for the column of codes.
fn guard_codes(trial: &mut Trial, range: &Range) -> Result<()> {
    let guard = read_spelled("EXPECT", &format!(r"{range} !~ ^0\d"), trial.table.pool());
    if let Some(guard) = guard.filter(|_| !trial.is_left_out(Purpose::Numbers)) {
        let summary = "made sure that no code such as 007 becomes a number".into();
        trial.keep(
            Purpose::Numbers,
            guard.try_on(&trial.table, trial.progress)?,
            summary,
        );
    }
    Ok(())
}
