//! The one reading of a sheet: which tables it has, and what each of their rows and columns is for.
//!
//! It is a plain value, made once. `reading`, `tables` and `sums` print it, `tidy` turns it into
//! steps, and `--like` compares two. An edit that changes cells never asks for it, because a stored
//! step must give the same table for ever and the reading is free to get better.
//!
//! ```text
//! block, known       the value, and the corrections and the earlier edition that it is made with
//! sheet, form        the cells that are not blank, and what each value is like
//! wording            what the punctuation of a text says
//! model, reader      the learned weights, and what every part has at hand
//! regions            tables side by side
//! rows               titles, headers, data and notes, and so tables one above another   (learned)
//! columns            labels, figures, flags and notes                                   (learned)
//! notation           how the numbers are written
//! sums               which rows and columns add up others
//! levels             which row is under which                                           (learned)
//! assemble           all of that for one table
//! ```
//!
//! Where another reading is nearly as likely, there is a doubt. To mend a misreading, add an example
//! or a sign and train again, as docs/internals/training.md describes.

mod assemble;
mod block;
mod columns;
mod form;
mod known;
mod levels;
mod model;
mod notation;
mod reader;
mod regions;
mod rows;
mod sheet;
mod sums;
mod wording;

pub(crate) use block::{
    Block, Column, ColumnRole, Evidence, Group, Proviso, RowRole, Total, Verdict,
};
pub(crate) use known::{Corrections, Prior};
pub(crate) use notation::judge_numbers;
pub(crate) use sheet::Sheet;

use std::cell::RefCell;

use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::table::Table;
use model::Weights;
use reader::Reader;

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
        read(table, &Corrections::of(table), None, progress)
    }

    /// As if the sheet ended after so many rows.
    pub(crate) fn of_top(table: &Table, rows: u32, progress: &Progress) -> Result<Reading> {
        let (sheet, corrections) = (
            Sheet::read_top(table, rows, progress)?,
            Corrections::of(table),
        );
        Reading::of_sheet(&sheet, &reader(&corrections, None, progress)?)
    }

    pub(crate) fn largest(&self) -> Option<&Block> {
        self.tables.iter().rev().max_by_key(|it| it.area.area())
    }

    fn of_sheet(sheet: &Sheet, reader: &Reader) -> Result<Reading> {
        let frames = regions::frames(sheet, reader)?.into_iter();
        let tables = frames.map(|frame| assemble::block(frame, reader));
        let mut tables = tables.collect::<Result<Vec<Block>>>()?;
        tables.sort_by_key(|table| table.area.top_left());
        let told = reader.corrections.tables.last();
        Ok(Reading {
            chosen: told.and_then(|told| {
                tables
                    .iter()
                    .position(|it| it.area.overlap(*told).is_some())
            }),
            tables,
        })
    }
}

pub(crate) fn read(
    table: &Table,
    corrections: &Corrections,
    prior: Option<&Prior>,
    progress: &Progress,
) -> Result<Reading> {
    Reading::of_sheet(
        &Sheet::read(table, progress)?,
        &reader(corrections, prior, progress)?,
    )
}

/// A line for each row, column and place in a tree that is scored, with its signs.
pub(crate) fn signs(table: &Table, progress: &Progress) -> Result<String> {
    let corrections = Corrections::of(table);
    let mut reader = reader(&corrections, None, progress)?;
    reader.trace = Some(RefCell::default());
    Reading::of_sheet(&Sheet::read(table, progress)?, &reader)?;
    Ok(reader.trace.unwrap_or_default().into_inner())
}

fn reader<'a>(
    corrections: &'a Corrections,
    prior: Option<&'a Prior>,
    progress: &'a Progress,
) -> Result<Reader<'a>> {
    Ok(Reader {
        corrections,
        prior,
        weights: Weights::get()?,
        progress,
        trace: None,
    })
}
