//! `tidy`: from the reading of a sheet to the ordinary steps that leave its table. It is pure.
//!
//! The reading says what each part of the sheet is, and nothing here guesses at that again. A stage
//! looks at the reading and at the table so far, and proposes edits. A trial makes them.
//!
//! ```text
//! choose           which table is meant
//! plain, long      the stages of `tidy` and of `tidy --long`, in order
//! crop, repair     the stages that both have: around the table, and within it
//! offers           what is left to the user, since it would drop or reshape data
//! describe         naming rows and columns by what they hold, so that a recipe finds them again
//! trial            making each step on a copy
//! tidying, purpose the result, and what each step is for
//! ```

mod choose;
mod crop;
mod describe;
mod long;
mod offers;
mod plain;
mod purpose;
mod repair;
mod tidying;
mod trial;

pub(crate) use purpose::Purpose;
pub(crate) use tidying::{Offer, Offers, Tidying};

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::command::TidyOptions;
use crate::reading::Reading;
use crate::table::Table;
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
    let Some((block, choice)) = choose::table(table, reading, options, progress)? else {
        return Ok(Tidying::default());
    };
    let mut trial = Trial::new(table, &block, progress);
    (trial.decimal, trial.left_out) = (options.decimal, left_out);
    trial.made.is_held_back = choice.is_some();
    trial.made.doubts.extend(choice);
    trial.made.doubts.extend_from_slice(&block.doubts);
    crop::other_tables(&mut trial)?;
    match options.long {
        true => long::tidy(&mut trial, options.leaves)?,
        false => plain::tidy(&mut trial)?,
    }
    Ok(trial.made)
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
