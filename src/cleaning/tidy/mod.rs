//! `tidy`: from a sheet as people lay one out to the ordinary steps that leave its table. It is pure.
//!
//! The anatomy says what each part of the sheet is. This module only turns that into commands.
//!
//! ```text
//! plain                        the steps of `tidy`, in order
//! long                         those of `tidy --long`
//! choose                       the steps that leave one of several tables
//! frame, landmarks             deleting a title and notes by what they hold
//! spread, wrapped              gaps in a header, and labels that take two rows
//! offers                       what is left to the user, since it would drop or reshape data
//! by_labels                    naming rows by their labels
//! trial, spelling              proving each line on a copy, and writing its columns
//! ```

mod by_labels;
mod choose;
mod frame;
mod landmarks;
mod long;
mod offers;
mod plain;
mod purpose;
mod spelling;
mod spread;
mod trial;
mod wrapped;

pub(crate) use offers::{Offer, Offers};
pub(crate) use purpose::Purpose;
pub(crate) use trial::Step;

use crate::anatomy::Anatomy;
use crate::base::doubt::Doubt;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::command::TidyOptions;
use crate::reading::Reading;
use crate::table::Table;
use trial::Trial;

/// How many rows [`looks_like_a_report`] reads.
const GLANCE: u32 = 60;

pub(crate) struct Tidying {
    pub(crate) steps: Vec<Step>,
    pub(crate) offers: Offers,
    #[allow(dead_code)]
    pub(crate) doubts: Vec<Doubt>,
}

/// The steps that clean `table`; none if it is clean.
pub(crate) fn plan(
    table: &Table,
    _reading: &Reading,
    options: TidyOptions,
    _left_out: &[Purpose],
    progress: &Progress,
) -> Result<Tidying> {
    let mut trial = Trial::new(table, progress);
    let mut anatomy = trial.anatomy()?;
    if let Some(number) = options.table {
        choose::table(&mut trial, &anatomy, number)?;
        anatomy = trial.anatomy()?;
    }
    let offers = match options.long {
        true => long::tidy(&mut trial, &anatomy, options.leaves)?,
        false => plain::tidy(&mut trial, anatomy)?,
    };
    Ok(Tidying {
        steps: trial.steps,
        offers,
        doubts: Vec::new(),
    })
}

/// What `tidy` leaves to the user in `table`.
pub(crate) fn offers(table: &Table, progress: &Progress) -> Result<Offers> {
    Offers::find(
        &Trial::new(table, progress),
        &Anatomy::read(table, progress)?,
    )
}

/// Whether the first rows have a title, a header of several rows or a merge, or are all and have notes.
pub(crate) fn looks_like_a_report(table: &Table) -> bool {
    let Ok(anatomy) = Anatomy::read_top(table, GLANCE, &Progress::default()) else {
        return false;
    };
    let (block, sheet) = (anatomy.whole(), anatomy.sheet());
    let has_notes = sheet.bottom() < GLANCE && block.last() < sheet.bottom();
    let is_framed = block.top() > 1 || !block.has_flat_header() || has_notes;
    !block.is_list() && (is_framed || sheet.rows().any(|row| row.has_merge()))
}
