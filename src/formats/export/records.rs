//! A table as a database sees it: row 1 names the columns, and each later row is a record.
//!
//! The records come from one table, or from the spool of a stack. They can be read any number of
//! times, so a writer can learn the type of each column before it writes a value.

use std::ops::ControlFlow;

use super::cover::Cover;
use super::spool::Spool;
use crate::base::progress::Progress;
use crate::table::{Cell, Meter, Rect, Shape, Size, Span, Table};

/// A refusal of cellog's own, or an error of the system or of a format's crate.
pub(super) type WriteFailure = Box<dyn std::error::Error + Send + Sync>;

/// About how many cells [`Records::visit`] reads at a time. Reading a column has a cost of its own,
/// so a chunk of a wide table still has several rows.
const CHUNK_CELLS: usize = 1 << 14;
const FEWEST_ROWS: usize = 8;

pub(super) struct Records<'a> {
    pub(super) names: Vec<String>,
    pub(super) count: u64,
    pub(super) progress: &'a Progress,
    source: RecordSource<'a>,
}

enum RecordSource<'a> {
    /// With the groups in which only the first member is to have the value.
    Table(&'a Table, Size, Vec<Shape>),
    Spool(&'a Spool),
}

/// Some records that follow each other, by columns. An empty cell is `""`.
pub(super) struct RecordChunk<'a> {
    pub(super) rows: usize,
    pub(super) columns: Vec<Vec<&'a str>>,
}

impl<'a> Records<'a> {
    pub(super) fn of_table(
        table: &'a Table,
        used: Size,
        blanked: Vec<Shape>,
        progress: &'a Progress,
    ) -> Self {
        let texts = table.pool().texts();
        let name = |col| texts.of(table.content(Cell { row: 1, col }).value).into();
        Records {
            names: (1..=used.cols).map(name).collect(),
            count: used.rows.saturating_sub(1).into(),
            progress,
            source: RecordSource::Table(table, used, blanked),
        }
    }

    pub(super) fn of_spool(spool: &'a Spool, names: Vec<String>, progress: &'a Progress) -> Self {
        Records {
            names,
            count: spool.rows(),
            progress,
            source: RecordSource::Spool(spool),
        }
    }

    /// For each table that they are from, its name unless it is the only one, and how many records there are up to its end.
    pub(super) fn inputs(&self) -> Vec<(Option<&str>, u64)> {
        match self.source {
            RecordSource::Table(..) => vec![(None, self.count)],
            RecordSource::Spool(spool) => spool
                .inputs()
                .iter()
                .map(|(name, end)| (Some(&**name), *end))
                .collect(),
        }
    }

    /// Visits them all in order. It reports progress, and fails once the user interrupts.
    pub(super) fn visit(
        &self,
        visit: impl FnMut(&RecordChunk) -> Result<(), WriteFailure>,
    ) -> Result<(), WriteFailure> {
        let height = CHUNK_CELLS / self.names.len().max(1);
        self.visit_in_chunks_of(height.max(FEWEST_ROWS), visit)
    }

    /// Gives `visit` each distinct value of each column at least once, with the index of the column,
    /// until it says that it has seen enough of that column.
    pub(super) fn visit_values(
        &self,
        mut visit: impl FnMut(usize, &str) -> ControlFlow<()>,
    ) -> Result<(), WriteFailure> {
        let RecordSource::Table(table, used, _) = self.source else {
            return self.visit(|chunk| {
                for (index, texts) in chunk.columns.iter().enumerate() {
                    let _ = texts.iter().try_for_each(|text| visit(index, text));
                }
                Ok(())
            });
        };
        let body = used.rect().zip(Span::new(2, used.rows));
        let columns = body
            .into_iter()
            .flat_map(|(all, rows)| Rect { rows, ..all }.columns());
        let (texts, mut meter) = (table.pool().texts(), Meter::new(self.progress));
        for (index, column) in columns.enumerate() {
            let ids = table.texts_in(&column.into(), &mut meter)?;
            let _ = ids
                .into_iter()
                .try_for_each(|id| visit(index, texts.get(id)));
        }
        Ok(())
    }

    /// As [`Records::visit`], one record at a time.
    pub(super) fn visit_rows(
        &self,
        mut visit: impl FnMut(&[&str]) -> Result<(), WriteFailure>,
    ) -> Result<(), WriteFailure> {
        self.visit(|chunk| {
            let mut row = Vec::new();
            for index in 0..chunk.rows {
                row.clear();
                row.extend(chunk.columns.iter().map(|column| column[index]));
                visit(&row)?;
            }
            Ok(())
        })
    }

    /// As [`Records::visit`], with at most `height` records in a chunk.
    pub(super) fn visit_in_chunks_of(
        &self,
        height: usize,
        mut visit: impl FnMut(&RecordChunk) -> Result<(), WriteFailure>,
    ) -> Result<(), WriteFailure> {
        let mut done = 0;
        let mut take = |rows: usize, columns: Vec<Vec<&str>>| {
            self.progress.report(done, self.count)?;
            done += rows as u64;
            visit(&RecordChunk { rows, columns })
        };
        let (table, used, blanked) = match &self.source {
            RecordSource::Spool(spool) => return spool.read(self.names.len(), height, take),
            RecordSource::Table(table, used, blanked) => (table, *used, blanked),
        };
        let (texts, mut cover) = (table.pool().texts(), Cover::new(blanked, used));
        // The cover has to see row 1 too.
        for col in 1..=used.cols {
            cover.is_later_member(Cell { row: 1, col });
        }
        for first in (2..=used.rows).step_by(height) {
            let rows = Span::between(first, used.rows.min(first + height as u32 - 1));
            let mut columns: Vec<Vec<&str>> = Vec::new();
            for contents in table.block(1..=used.cols, rows) {
                columns.push(texts.of_all(contents.iter().map(|it| it.value)).collect());
            }
            for row in rows.iter().filter(|_| !blanked.is_empty()) {
                for (col, column) in (1..).zip(&mut columns) {
                    if cover.is_later_member(Cell { row, col }) {
                        column[(row - first) as usize] = "";
                    }
                }
            }
            take(rows.len() as usize, columns)?;
        }
        Ok(())
    }
}
