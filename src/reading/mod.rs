//! The one reading of a sheet: which tables it has, and what each of their rows and columns is for.
//!
//! It is a plain value, made once. `reading`, `tables` and `sums` print it, `tidy` turns it into
//! steps, and `--like` compares two. An edit that changes cells never asks for it, because a stored
//! step must give the same table for ever and the reading is free to get better.
//!
//! ```text
//! block, known       the value, and the corrections and the earlier edition that it is made with
//! sheet              the cells that are not blank
//! seen, wording      what one value is like, and what the punctuation of a text says
//! lexicon            what a word says of the line that it names
//! model              signs, their learned weights, and the likeliest sequence of roles
//! regions            tables side by side                                                (learned)
//! rows               titles, headers, data and notes, and so tables one above another   (learned)
//! pages              several tables that are the printed pages of one
//! draft              one table, while the following parts fill in its reading
//! columns            labels, figures, flags and notes                                   (learned)
//! notation           how the numbers are written
//! sums               which rows and columns add up others
//! levels             which row is under which                                           (learned)
//! ```
//!
//! Where another reading is nearly as likely, there is a doubt. To mend a misreading, add an example
//! or a sign and train again, as docs/internals/training.md describes.

mod block;
mod columns;
mod draft;
mod known;
mod levels;
mod lexicon;
mod model;
mod notation;
mod pages;
mod regions;
mod rows;
mod seen;
mod sheet;
mod sums;
mod wording;

pub(crate) use block::{
    Arithmetic, Block, Column, ColumnRole, Evidence, Group, Proviso, RowRole, Total, Verdict,
};
pub(crate) use known::Corrections;
pub(crate) use sheet::SheetRows;

use std::cell::RefCell;
use std::fmt::Display;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::Table;
use draft::BlockDraft;
use model::{Contexts, Scores, Weights};

#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    /// In reading order. There is at least one unless the sheet is blank.
    pub(crate) tables: Vec<Block>,
    /// The index of the one that a `ROLE` called a table last.
    pub(crate) chosen: Option<usize>,
}

impl Reading {
    /// In the light of the table's own `ROLE` steps.
    pub(crate) fn of(table: &Table, progress: &Progress) -> Result<Reading> {
        Reading::of_top(table, u32::MAX, progress)
    }

    /// As if the sheet ended after so many rows.
    pub(crate) fn of_top(table: &Table, rows: u32, progress: &Progress) -> Result<Reading> {
        Reader::new(&Corrections::of(table), progress)?.read(table, rows)
    }

    /// In the light of `known` alone.
    pub(crate) fn with(table: &Table, known: &Corrections, progress: &Progress) -> Result<Reading> {
        Reader::new(known, progress)?.read(table, u32::MAX)
    }

    pub(crate) fn largest(&self) -> Option<&Block> {
        self.tables.iter().rev().max_by_key(|it| it.area.area())
    }
}

/// For the trainer: a line for each choice that is scored, with its signs.
pub(crate) fn signs(table: &Table, progress: &Progress) -> Result<String> {
    let corrections = Corrections::of(table);
    let mut reader = Reader::new(&corrections, progress)?;
    reader.trace = Some(RefCell::default());
    reader.read(table, u32::MAX)?;
    Ok(reader.trace.unwrap_or_default().into_inner())
}

/// What every part of the reading has at hand.
struct Reader<'a> {
    corrections: &'a Corrections,
    weights: &'static Weights,
    progress: &'a Progress,
    /// The signs of all that was scored, if the trainer has asked for them.
    trace: Option<RefCell<String>>,
}

impl<'a> Reader<'a> {
    fn new(corrections: &'a Corrections, progress: &'a Progress) -> Result<Reader<'a>> {
        Ok(Reader {
            corrections,
            weights: Weights::get()?,
            progress,
            trace: None,
        })
    }

    fn read(&self, table: &Table, most_rows: u32) -> Result<Reading> {
        let sheet = SheetRows::read_top(table, most_rows, self.progress)?;
        let drafts = regions::drafts(&sheet, self)?.into_iter();
        let mut tables = drafts
            .map(BlockDraft::finish)
            .collect::<Result<Vec<Block>>>()?;
        tables.sort_by_key(|table| table.area.top_left());
        let is_at = |area| tables.iter().position(|it| it.area.overlap(area).is_some());
        let chosen = self.corrections.tables.last().copied().and_then(is_at);
        Ok(Reading { tables, chosen })
    }

    /// `subject` says in the trace what has these signs.
    fn score(&self, subject: impl Display, contexts: &Contexts) -> Scores {
        if let Some(trace) = &self.trace {
            *trace.borrow_mut() += &model::traced(subject, contexts);
        }
        self.weights.score(contexts)
    }
}
