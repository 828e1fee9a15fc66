//! The steps of plain `tidy`, in order. One that would change nothing is left out.
//!
//! The order lets each be reverted alone: no later step needs a name that an earlier one makes.

use super::frame::{delete_blank, delete_title_and_notes};
use super::offers::Offers;
use super::spelling::{by_letter, by_name, columns_named, number_line};
use super::trial::Trial;
use super::{spread, wrapped};
use crate::anatomy::{Anatomy, Block, Verdict, are_side_by_side, judge_numbers};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::table::{Dimension, Span, TextMap};
use crate::values::trim;

/// A tidied table is looked at again, so that a second `tidy` finds nothing. One round is usual.
const MOST_ROUNDS: usize = 3;

/// Makes the steps, and returns what is left to the user. `anatomy` is that of the trial's table.
pub(super) fn tidy(trial: &mut Trial, mut anatomy: Anatomy) -> Result<Offers> {
    // Any step on whole rows would treat the two as one.
    let tables = anatomy.tables();
    if are_side_by_side(&tables) {
        return Offers::find(trial, &anatomy);
    }
    let mut block = anatomy.whole();
    for _ in 0..MOST_ROUNDS {
        let filled = block.filled_columns();
        let steps_before = trial.steps.len();
        let may_name = steps_before == 0 && block.is_bare() && block.header().is_some();
        reshape(trial, &block, &filled)?;
        let first_row = if block.header().is_some() { 2 } else { 1 };
        make_numbers(trial, first_row, may_name)?;
        if trial.steps.len() == steps_before {
            break;
        }
        anatomy = trial.anatomy()?;
        block = anatomy.whole();
        if block.is_bare() {
            break;
        }
    }
    let mut offers = Offers::find(trial, &anatomy)?;
    if tables.len() > 1 && !trial.steps.is_empty() {
        // Without their blank rows and merges the tables are harder to tell apart.
        offers.doubts = vec![format!(
            "the sheet had {} tables, one above another, and they were tidied as one; to keep just \
             one, `undo {}`, list them with `tables`, and then type `tidy --table 1` for the first",
            tables.len(),
            trial.steps.len()
        )];
    }
    Ok(offers)
}

/// Every step but those for numbers. `filled` are the columns that are not blank.
fn reshape(trial: &mut Trial, block: &Block, filled: &[u32]) -> Result<()> {
    let header = block.header().filter(|_| !filled.is_empty());
    let mut rows = block.rows().count() as u32 + u32::from(header.is_some());
    delete_title_and_notes(trial, block)?;
    rows -= wrapped::join_labels(trial, block, wrapped::Marks::Kept)?;
    delete_blank(trial, Dimension::Col, filled.len() as u32)?;
    trim_values(trial)?;
    if let Some((header, first_value)) = header.zip(block.first_value_column())
        && !block.has_flat_header()
    {
        let labels = filled.partition_point(|&col| col < first_value) as u32;
        spread::fill_gaps(trial, header.len(), labels)?;
        join_header(trial, header.len())?;
    }
    delete_blank(trial, Dimension::Row, rows)?;
    fill_merges(trial)
}

fn trim_values(trial: &mut Trial) -> Result<()> {
    let table = &trial.table;
    let (mut is_padded, mut padded) = (TextMap::new(table.pool()), 0);
    for (piece, id) in table
        .used()
        .rect()
        .into_iter()
        .flat_map(|used| table.values(used))
    {
        trial.progress.check()?;
        let texts = table.pool().texts();
        if *is_padded.get_or_insert_with(id, || trim(texts.get(id)) != texts.get(id)) {
            padded += piece.area();
        }
    }
    if padded == 0 {
        return Ok(());
    }
    trial.make("TRIM", format!("trimmed {}", count(padded, "cell")))
}

fn join_header(trial: &mut Trial, rows: u32) -> Result<()> {
    let summary = match rows {
        1 => "gave each column a name of its own".into(),
        _ => format!("joined {rows} header rows into one"),
    };
    let rows = Dimension::Row.span_label(Span::between(1, rows));
    trial.make(&format!("HEADER {rows}"), summary)
}

fn fill_merges(trial: &mut Trial) -> Result<()> {
    let used = trial.table.used().rect();
    match used.map_or(0, |used| trial.table.merges(&used.into()).len()) {
        0 => Ok(()),
        merges => trial.make(
            "UNMERGE all fill",
            format!("filled {}", count(merges, "merge")),
        ),
    }
}

/// `may_name` is whether the table was bare all along, so that no revert can take its names away.
pub(super) fn make_numbers(trial: &mut Trial, first_row: u32, may_name: bool) -> Result<()> {
    let verdicts = judge_numbers(&trial.table, first_row, trial.progress)?;
    for point in ['.', ','] {
        let is_sure = |col: u32| verdicts[col as usize - 1] == Verdict::Sure(point);
        let is_harmless =
            |&col: &u32| is_sure(col) || verdicts[col as usize - 1] == Verdict::Native;
        let harmless = (1..=verdicts.len() as u32).filter(is_harmless);
        for run in Span::coalesce(harmless.map(Span::one)) {
            let sure: Vec<u32> = run.iter().filter(|&col| is_sure(col)).collect();
            let Some((&first, &last)) = sure.first().zip(sure.last()) else {
                continue;
            };
            let cols = Span::between(first, last);
            let range = by_name(&trial.table, cols).filter(|_| may_name);
            if range.is_none() && verdicts.contains(&Verdict::Padded) {
                // Next month the letters may stand for the column of codes.
                let guard = format!(r"EXPECT {} !~ ^0\d", by_letter(cols, first_row));
                trial.make(
                    &guard,
                    "made sure that no code such as 007 becomes a number".into(),
                )?;
            }
            let line = number_line(
                &range.unwrap_or_else(|| by_letter(cols, first_row)),
                point,
                &[],
            );
            trial.make(&line, format!("made numbers of {}", columns_named(cols)))?;
        }
    }
    Ok(())
}
