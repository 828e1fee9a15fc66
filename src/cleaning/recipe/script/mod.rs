//! The lines of a checked recipe, and what each does to another edition of the file.
//!
//! The first line reads the edition, with the first file as its prior, and pairs its columns with
//! that file's. Every later line goes by that one [`Edition`], and gives ordinary steps or a stop.
//! The lines are never replayed, so they are free to get better.
//!
//! ```text
//! entry, line   a line with the mends that were learned for it; the kinds of line
//! wanted        what the recipe says of the first file's table
//! edition       the reading of the edition, and the pairing of its columns
//! header        `fit header`: the columns that are missing or have other names
//! meaning       `fit meaning`: units, signs, notation and totals
//! parts, title  deleting the rows of one role; the title and its lines
//! placing       `fit place`: finding the columns that the letters of an edit stood for,
//! anchor        and the rows that its numbers stood for
//! tidying, fits     `fit tidy`, and the smaller kinds of `fit`
//! run           the steps that a line is making, or why it stops
//! ```

mod anchor;
mod edition;
mod entry;
mod fits;
mod header;
mod line;
mod meaning;
mod parts;
mod placing;
mod run;
mod tidying;
mod title;
mod wanted;

pub(super) use anchor::{Anchor, Mark, TitleLine};
pub(crate) use edition::Edition;
pub(crate) use entry::{Carry, Entry};
pub(super) use fits::{ByHand, digest};
pub(super) use header::Header;
pub(super) use line::{Action, Line, parse_edit};
pub(super) use meaning::Meaning;
pub(super) use parts::{Part, Totals};
pub(super) use placing::{Legend, OPEN};
pub(crate) use run::{Made, State, Stop, Tools};
pub(super) use run::{delete, text, trial};
pub(crate) use tidying::Tidy;
pub(super) use title::Title;
pub(super) use wanted::{Need, Wanted, spans};
