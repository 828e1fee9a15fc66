//! Answering a table's question of what a correction does to the results of its formulas.
//!
//! The workbook is read again when that is first asked, and its calculation is then kept. It stands
//! at the last correction that it was asked about, so the next one costs only what depends on that.

use super::formulas::{BookAddress, Calculation, Entered, Failure, Scalar, Worker};
use super::import::{self, XlsxBook};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::table::{Cell, CellSet, Content, Results, Size, Source, Stamp, Table};

#[derive(Default)]
pub(crate) struct Recalculator(Option<OpenBook>);

struct OpenBook {
    source: Source,
    file: XlsxBook,
    sheet: usize,
    worker: Worker,
    /// The correction that the calculation has had last, with the stamp before it.
    last: Option<(Stamp, Vec<(Cell, Content)>)>,
}

impl Recalculator {
    /// `cells` are named as in the file. If their results cannot be worked out, they are stale.
    pub(crate) fn results(
        &mut self,
        table: &Table,
        cells: &[(Cell, Content)],
        progress: &Progress,
    ) -> Results {
        let results = self
            .open(table, progress)
            .and_then(|open| open.results(table, cells, progress));
        results.unwrap_or_else(|cause| {
            let cause = progress
                .check()
                .map_or(Failure::Interrupted.to_string(), |()| cause.to_string());
            table.left_stale(cells, cause)
        })
    }

    fn open(&mut self, table: &Table, progress: &Progress) -> Result<&mut OpenBook> {
        let source = table
            .source()
            .ok_or_else(|| Error::new("there is no file"))?;
        if let Some(open) = self.0.take().filter(|open| open.source == *source) {
            return Ok(self.0.insert(open));
        }
        let (mut file, sheet) = import::reopen(source, progress)?;
        let worker = Worker::start(file.whole()?);
        // The missing results must be filled in before any other job. If the wait is interrupted,
        // the worker still finishes this job first, so its outcome can be ignored.
        let _ = worker.run(progress, Calculation::fill_in);
        let source = source.clone();
        Ok(self.0.insert(OpenBook {
            source,
            file,
            sheet,
            worker,
            last: None,
        }))
    }
}

impl OpenBook {
    fn results(
        &mut self,
        table: &Table,
        cells: &[(Cell, Content)],
        progress: &Progress,
    ) -> Result<Results> {
        let sheet = self.sheet;
        let calculated = table.calculated();
        let calculated = calculated.ok_or_else(|| Error::new("it has no formulas"))?;
        let values = |cells: &[(Cell, Content)]| -> Vec<(BookAddress, Scalar)> {
            let value = |&(cell, content)| {
                (
                    BookAddress { sheet, cell },
                    Entered::of(content, cell, table).value,
                )
            };
            cells.iter().map(value).collect()
        };
        // Corrections come newest first. Collect those that the worker has not seen. If its last one
        // is not among them, as after an UNDO, it starts again from the file.
        let last = self.last.take();
        let mut unseen = Vec::new();
        let mut goes_on = false;
        for correction in table.corrections() {
            goes_on = last.as_ref().is_some_and(|(after, cells)| {
                (*after, cells) == (correction.after, &correction.cells)
            });
            if goes_on {
                break;
            }
            unseen.push(values(&correction.cells));
        }
        let earlier = unseen.into_iter().rev().flatten().collect();
        let own = values(cells);
        let were_unknown = calculated.unknown.cells();
        let mut wanted: CellSet = were_unknown
            .map(|cell| BookAddress { sheet, cell }.side_by_side())
            .collect();
        let outcome = self.worker.run(progress, move |calculation| {
            match goes_on {
                true => calculation.change(earlier),
                false => calculation.change_only(earlier),
            };
            wanted.add_all(&calculation.change(own));
            calculation.outcome(&wanted)
        });
        let outcome = outcome.map_err(Error::new)?;
        self.last = Some((calculated.stamp, cells.into()));
        let (values, emptied) = self.file.results_for(sheet, &outcome)?;
        let mut unknown = CellSet::default();
        for (col, rows) in outcome.unknown.strips() {
            let place = BookAddress::of(Cell {
                row: rows.first,
                col,
            });
            if place.sheet == sheet && Size::MAX.holds(place.cell) {
                unknown.add_strip(place.cell.col, rows);
            }
        }
        Ok(Results {
            values,
            emptied,
            unknown,
            ..Results::default()
        })
    }
}
