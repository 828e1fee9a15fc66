//! `tidy`: from the reading of a sheet to the ordinary steps that leave its table. It is pure.
//!
//! The reading says what each part of the sheet is, and nothing here guesses at that again.
//!
//! ```text
//! choose             which table is meant, and the steps that leave only that one
//! frame              the steps that take away its title, its notes and its blank lines
//! plain, long        the other steps of `tidy` and of `tidy --long`
//! offers             what is left to the user, since it would drop or reshape data
//! describe           naming rows and columns by what they hold, so that a recipe finds them again
//! trial, purpose     making each step on a copy, and what it is for
//! ```

mod choose;
mod describe;
mod frame;
mod long;
mod offers;
mod plain;
mod purpose;
mod trial;

pub(crate) use offers::{Offer, Offers};
pub(crate) use purpose::Purpose;
pub(crate) use trial::Tidying;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::command::TidyOptions;
use crate::reading::{self, Corrections, Reading};
use crate::table::{Span, Table};
use trial::Trial;

/// How many rows [`looks_like_a_report`] reads.
const GLANCE: u32 = 60;

/// The steps that clean `table`, of which `reading` is the reading; none if it is clean. Steps with
/// a purpose that is `left_out` are not made.
pub(crate) fn plan(
    table: &Table,
    reading: &Reading,
    options: TidyOptions,
    left_out: &[Purpose],
    progress: &Progress,
) -> Result<Tidying> {
    let mut trial = Trial::new(table, options.decimal, left_out, progress);
    if let Some(block) = choose::table(&mut trial, reading, options)? {
        trial.made.doubts.extend(block.doubts.iter().cloned());
        trial.made.has_header = block.header.is_some();
        match options.long {
            true => long::tidy(&mut trial, &block, options.leaves)?,
            false => plain::tidy(&mut trial, &block)?,
        }
    }
    Ok(trial.made)
}

/// What is left to the user after the steps of a plain `tidy` of `table`, whose reading was `reading`.
pub(crate) fn offers_after(
    tidying: &Tidying,
    table: &Table,
    reading: &Reading,
    progress: &Progress,
) -> Result<Offers> {
    let Some(table) = tidying.steps.last().map(|step| &step.tried.table) else {
        return Ok(Offers::of(table, reading));
    };
    let mut corrections = Corrections::of(table);
    if tidying.has_header {
        corrections = corrections.with_only_header(Span::one(1));
    }
    Ok(Offers::of(
        table,
        &reading::read(table, &corrections, None, progress)?,
    ))
}

/// Whether the first rows have a title, a header of several rows or a merge, or are all and have notes.
pub(crate) fn looks_like_a_report(table: &Table) -> bool {
    let Ok(reading) = Reading::of_top(table, GLANCE, &Progress::default()) else {
        return false;
    };
    reading.tables.iter().any(|block| {
        let (area, region) = (block.area, block.region);
        let has_notes = region.rows.last < GLANCE && area.rows.last < region.rows.last;
        let has_tiers = block.header.is_some_and(|rows| rows.len() > 1);
        let has_merges = !table.merges(&region.into()).is_empty();
        area.cols.len() > 1 && (area.rows.first > 1 || has_tiers || has_notes || has_merges)
    })
}
