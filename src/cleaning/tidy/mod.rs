//! `tidy`: from a sheet as people lay one out to the script that leaves its table. It is pure.
//!
//! ```text
//! sheet, wording, columns    what each cell and column holds: words, figures, periods or marks
//! survey, header, notes      where the table starts and where it ends
//! script, trial              the steps in order, each proved on a copy
//!   landmarks, spread, wrapped, numbers   what the harder ones say
//! advice, totals             what is left to the user, since it would drop or reshape data
//! spelling                   how both write columns
//! ```
//!
//! The rules go by structure and punctuation, not by a language. In doubt, a row is data.

mod advice;
mod columns;
mod header;
mod landmarks;
mod notes;
mod numbers;
mod script;
mod sheet;
mod spelling;
mod spread;
mod survey;
mod totals;
mod trial;
mod wording;
mod wrapped;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::Edit;
use crate::table::Table;
use survey::Survey;

/// How many rows [`looks_like_a_report`] reads.
const GLANCE: u32 = 60;

pub(crate) struct Tidying {
    pub(crate) steps: Vec<Step>,
    pub(crate) advice: Vec<Advice>,
}

pub(crate) struct Step {
    pub(crate) edit: Edit,
    /// What it does, as in `deleted 2 blank rows`.
    pub(crate) summary: String,
}

/// Something that `tidy` saw and left alone.
pub(crate) struct Advice {
    pub(crate) finding: String,
    pub(crate) command: String,
}

/// The steps that clean `table`; none if it is clean.
pub(crate) fn plan(table: &Table, progress: &Progress) -> Result<Tidying> {
    script::write(table, progress)
}

/// Whether the first rows have a title, a header of several rows or a merge, or are all and have notes.
pub(crate) fn looks_like_a_report(table: &Table) -> bool {
    let Ok(survey) = Survey::top(table, GLANCE, &Progress::default()) else {
        return false;
    };
    let sheet = &survey.sheet;
    let has_notes = sheet.height() < GLANCE && survey.last < sheet.height();
    survey.columns.is_some()
        && (survey.header.last > 1 || has_notes || sheet.rows().any(|row| row.has_merge()))
}
