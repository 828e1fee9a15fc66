//! The lines of a checked recipe, and what each does to another edition of the file.
//!
//! Besides edits there are two kinds of line. `check` judges a guard and makes no step. `fit` looks
//! at the edition and makes the ordinary steps that it needs, as `tidy` does. Neither is ever
//! replayed, so both are free to ask the anatomy and to get better.
//!
//! ```text
//! entry, line      a line with the mends that were learned for it; the kinds of line
//! header_row       finding the header
//! title            deleting what is above it
//! header, pairing  taking the edition's columns for those of the session's file
//! fits             the smaller kinds of `fit`
//! names            comparing names, and spelling them
//! run              the steps that a line is making, or why it stops
//! ```

mod entry;
mod fits;
mod header;
mod header_row;
mod line;
mod names;
mod pairing;
mod run;
mod title;

pub(crate) use entry::{Entry, Mends};
pub(super) use fits::{ByHand, OTHERS};
pub(super) use header::{Header, has_words};
pub(super) use line::{Action, Line, parse_edit};
pub(super) use names::{Column, Need, similarity};
pub(crate) use run::{Made, Stop};
pub(super) use run::{delete, text};
pub(super) use title::{Fate, Title, TitleLine};
