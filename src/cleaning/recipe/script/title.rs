//! `fit title`: deletes what is above the header, unless that would lose data.

use std::rc::Rc;

use super::anchor::{Mark, TitleLine, title_values};
use super::attempt::Attempt;
use super::edition::Edition;
use super::parts::SheetPart;
use super::wanted::Wanted;
use crate::base::error::{Error, Result};
use crate::edits::{CopyRange, Edit, Insert};
use crate::syntax::{Arguments, Line};
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::Kind;

/// Only an earlier release wrote more of it than `data_rows`.
#[derive(Clone)]
pub(crate) struct TitleFit {
    /// How many rows above the header may look like data.
    data_rows: u32,
    /// The names to find the header by. There are none if an earlier line has found it.
    wanted: Rc<Wanted>,
    /// The row in which the header must start, if the title stays.
    stays: Option<u32>,
    /// The row to move the header to, under a title that has just `lines`, in their cells.
    row: Option<u32>,
    lines: Vec<(Cell, TitleLine)>,
}

/// The line that deletes the title of `table`, and lets any edition have as much data there.
pub(crate) fn title_line(edition: &Edition, table: &Table) -> String {
    match data_above(edition, table).len() {
        _ if edition.roles.index > 0 => "fit title --data any".into(),
        0 => "fit title".into(),
        rows => format!("fit title --data {rows}"),
    }
}

impl TitleFit {
    pub(super) fn read(args: &mut Arguments) -> Result<TitleFit> {
        let stays = args.after("--stays", Arguments::whole_number)?;
        let row = args.after("--row", Arguments::whole_number)?;
        let mut lines = Vec::new();
        while let Some(cell) = args.after("--line", Arguments::cell)? {
            lines.push((cell, TitleLine::read(args)?));
        }
        let data_rows = match args.keywords("--data any")? {
            true => u32::MAX,
            false => args.after("--data", Arguments::whole_number)?.unwrap_or(0),
        };
        Ok(TitleFit {
            data_rows,
            wanted: Wanted::read(args)?.into(),
            stays,
            row,
            lines,
        })
    }

    pub(super) fn reads_the_sheet(&self) -> bool {
        !self.wanted.columns.is_empty()
    }

    pub(super) fn fit(&self, attempt: &mut Attempt) -> Result<()> {
        if self.reads_the_sheet() {
            attempt.begin_edition(self.wanted.find(attempt.read()?), &self.wanted)?;
        }
        let (edition, table) = (attempt.edition()?, attempt.table().clone());
        let top = Mark::Top.row(&edition, &table);
        if let Some(row) = self.stays {
            let cause = format!("the header is in row {top}, and later steps need it in row {row}");
            return (row == top).then_some(()).ok_or(Error::new(cause));
        }
        let data = data_above(&edition, &table);
        if data.len() > self.data_rows as usize {
            let lead = format!("the header is in row {top}, and data above it would be lost: ");
            (attempt.objections).raise_for_lines(&table, Dimension::Row, data, &lead);
        }
        if let Some(row @ 2..) = self.row {
            self.copy_lines(attempt, &edition, row - 1)?;
        }
        SheetPart::Title.fit(attempt)
    }

    /// Makes `count` new rows at the top, and copies the lines there.
    fn copy_lines(&self, attempt: &mut Attempt, edition: &Edition, count: u32) -> Result<()> {
        attempt.make(Edit::new(Insert {
            dimension: Dimension::Row,
            before: Line::At(1),
            count,
        }))?;
        let area = edition.file.block().area;
        for (index, (to, line)) in self.lines.iter().enumerate() {
            // A line fills its row, so that it is still at its letter once columns have come and gone.
            let is_first = self.lines[..index].iter().all(|it| it.0.row != to.row);
            let left = if is_first { area.cols.first } else { to.col };
            let cols = Span::between(left, area.cols.last.max(to.col));
            let source = line.find(attempt, edition).map_err(Error::new)?.into();
            let target = Rect::from(*to).with(Dimension::Col, cols).into();
            attempt.make(Edit::new(CopyRange { source, target }))?;
        }
        Ok(())
    }
}

/// The rows of `now` above the header that would be missed if they were data: those of another
/// table, and those that fill most of the table's width and have a figure.
fn data_above(edition: &Edition, now: &Table) -> Vec<u32> {
    let roles = &edition.roles;
    let mut rows = roles.rows(now, |row| row < roles.top() && roles.role(row).is_none());
    for row in title_values(edition, now).chunk_by(|a, b| a.0.row == b.0.row) {
        let has_figure = (row[1..].iter()).any(|it| Kind::of(&it.1) == Some(Kind::Figure));
        if has_figure && 2 * row.len() > roles.block().columns.len() {
            rows.push(row[0].0.row);
        }
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}
