//! `fit title`: deals with what is above the header.

use std::rc::Rc;

use super::anchor::{Mark, TitleLine, title_values};
use super::edition::Edition;
use super::header::open;
use super::parts::Part;
use super::run::Run;
use super::wanted::{Wanted, number_after};
use crate::base::error::{Error, Result};
use crate::edits::{CopyRange, Edit, Insert};
use crate::syntax::{Arguments, Line};
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::Kind;

#[derive(Clone, Default)]
pub(crate) struct Title {
    /// The names to find the header by. There are none if an earlier line has found it.
    wanted: Rc<Wanted>,
    /// The row in which the header must start, if the title stays.
    stays: Option<u32>,
    /// The row to move the header to, under a title that has just `lines`, in their cells.
    row: Option<u32>,
    lines: Vec<(Cell, TitleLine)>,
    /// How many rows above the header may look like data.
    data_rows: u32,
}

impl Title {
    pub(super) fn read(args: &mut Arguments) -> Result<Title> {
        let (stays, row) = (number_after(args, "--stays")?, number_after(args, "--row")?);
        let mut lines = Vec::new();
        while args.keyword("--line")? {
            lines.push((args.cell()?, TitleLine::read(args)?));
        }
        let data_rows = match args.keyword("--data")? {
            true if args.keyword("any")? => u32::MAX,
            true => args.number("a number of rows, or any")?,
            false => 0,
        };
        Ok(Title {
            wanted: Wanted::read(args)?.into(),
            stays,
            row: row.map(|row| row.max(1)),
            lines,
            data_rows,
        })
    }

    /// The line that deletes the title of `table`, and lets any edition have as much data there.
    pub(crate) fn of(edition: &Edition, table: &Table) -> Title {
        let data_rows = match edition.roles.index {
            0 => data_above(edition, table).len() as u32,
            _ => u32::MAX,
        };
        Title {
            data_rows,
            ..Title::default()
        }
    }

    pub(crate) fn words(&self) -> String {
        match self.data_rows {
            0 => "title".into(),
            u32::MAX => "title --data any".into(),
            rows => format!("title --data {rows}"),
        }
    }

    pub(super) fn reads_the_sheet(&self) -> bool {
        !self.wanted.columns.is_empty()
    }

    pub(super) fn fit(&self, run: &mut Run) -> Result<()> {
        let edition = match self.reads_the_sheet() {
            true => open(run, &self.wanted)?,
            false => run.edition()?,
        };
        let top = Mark::Top.row(&edition, run.table());
        if let Some(row) = self.stays {
            let cause = format!("the header is in row {top}, and later steps need it in row {row}");
            return (row == top).then_some(()).ok_or(Error::new(cause));
        }
        let data = data_above(&edition, run.table());
        if data.len() > self.data_rows as usize {
            let objection = format!("the header is in row {top}, and data above it would be lost");
            run.object_to_rows(data, &objection);
        }
        if let Some(row) = self.row {
            self.copy_lines(run, &edition, row - 1)?;
        }
        Part::Title.fit(run)
    }

    /// Makes `count` new rows at the top, and copies the lines there.
    fn copy_lines(&self, run: &mut Run, edition: &Edition, count: u32) -> Result<()> {
        let (dimension, before) = (Dimension::Row, Line::At(1));
        if count > 0 {
            run.make(Edit::new(Insert {
                dimension,
                before,
                count,
            }))?;
        }
        let area = edition.file.block().area;
        for (index, (to, line)) in self.lines.iter().enumerate() {
            // A line fills its row, so that it is still at its letter once columns have come and gone.
            let is_first = self.lines[..index].iter().all(|it| it.0.row != to.row);
            let left = if is_first { area.cols.first } else { to.col };
            let cols = Span::between(left, area.cols.last.max(to.col));
            let source = line.find(run, edition).map_err(Error::new)?.into();
            let target = Rect::from(*to).with(Dimension::Col, cols).into();
            run.make(Edit::new(CopyRange { source, target }))?;
        }
        Ok(())
    }
}

/// The rows of `now` above the header that would be missed if they were data: those that fill most
/// of the table's width and have a figure, and those of another table.
fn data_above(edition: &Edition, now: &Table) -> Vec<u32> {
    let (roles, values) = (&edition.roles, title_values(edition, now));
    let is_full = |row: &&[(Cell, String)]| {
        let has_figure = row[1..]
            .iter()
            .any(|it| Kind::of(&it.1) == Some(Kind::Figure));
        has_figure && 2 * row.len() > roles.block().columns.len()
    };
    let full = values.chunk_by(|a, b| a.0.row == b.0.row).filter(is_full);
    let mut rows = roles.rows(now, |row| row < roles.top() && roles.role(row).is_none());
    rows.extend(full.map(|row| row[0].0.row));
    rows.sort_unstable();
    rows.dedup();
    rows
}
