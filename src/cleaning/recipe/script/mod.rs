//! The lines of a checked recipe, and what each does to another edition of the file.
//!
//! The first line reads the edition and pairs its columns with the first file's. Every later line
//! goes by that one [`Edition`], and gives ordinary steps or a stop. The lines are never replayed,
//! so they are free to get better.
//!
//! ```text
//! entry, line, attempt   a line with its mends; the kinds of line; the steps that one is making
//! wanted, edition        the first file's table; that table as it is found in an edition
//! header, meaning        `fit header` and `fit meaning`, which compare the two
//! new_columns            what becomes of the columns that only the edition has
//! parts, title, tidying  deleting the rows of one role; `fit title`; `fit tidy`
//! editing                a line that has an edit or a guard
//! placing, anchor        finding the columns and rows that its letters and numbers stood for
//! spelling               the pieces of text that several kinds of line have
//! older                  the lines that only an earlier release wrote
//! ```

mod anchor;
mod attempt;
mod editing;
mod edition;
mod entry;
mod header;
mod line;
mod meaning;
mod new_columns;
mod older;
mod parts;
mod placing;
mod spelling;
mod tidying;
mod title;
mod wanted;

pub(super) use anchor::{Anchor, Mark, TitleLine};
pub(super) use attempt::deletion;
pub(crate) use attempt::{Made, Stop, Tools};
pub(super) use editing::{Correction, Manner, digest};
pub(crate) use edition::Edition;
pub(crate) use entry::{Carry, RecipeEntry};
pub(super) use line::{Intent, RecipeLine};
pub(super) use meaning::meaning_line;
pub(super) use parts::{SheetPart, TotalsFit};
pub(super) use placing::{Legend, OPEN};
pub(crate) use spelling::allowances;
pub(super) use spelling::{parse_edit, spell_text, with_allowed};
pub(crate) use tidying::TidyFit;
pub(super) use title::title_line;
pub(super) use wanted::{Need, Wanted};
