//! Working out the formulas of an xlsx workbook. The crate `ironcalc_base` does the arithmetic.
//!
//! `words` takes a formula apart, and `template` spells it for the `engine` and says what it reads.
//! `catalog` has them all, and `ranges` spares the engine the empty ends of their ranges. `calculation`
//! decides which cells the engine is asked for and whether to believe it, and `worker`
//! runs that on a thread which nobody need wait for.

mod book;
mod calculation;
mod catalog;
mod engine;
mod ranges;
mod template;
#[cfg(test)]
mod tests;
mod value;
mod words;
mod worker;

pub(super) use book::{
    BookAddress, BookCell, BookFormula, BookSheet, BookTable, FormulaBook, WrittenFormula,
};
pub(super) use calculation::{Calculation, Recalculated};
pub(super) use value::{Entered, Scalar};
pub(super) use words::{FormulaWord, Reference, moved, renamed, words};
pub(super) use worker::{Failure, Worker};
