//! `fit title`: finds the header in the edition, and deals with what is above it.

use std::fmt;

use super::header_row::{best_rows, find_header};
use super::names::{Column, similarity, spell_text};
use super::run::{Run, Stop, text};
use crate::anatomy::{Anatomy, Row, Sheet};
use crate::base::error::Result;
use crate::edits::{CopyRange, Edit, Insert, describe_lines, describe_name};
use crate::syntax::{Arguments, Line, loosely};
use crate::table::{Cell, Dimension, Rect, Span};
use crate::values::period::outline;
use crate::values::trim;

/// With more rows of data than this, what is above the header is another table, of any length.
const MOST_DATA_ROWS: usize = 2;

#[derive(Clone)]
pub(crate) struct Title {
    /// Some of the header's columns, to know it by.
    pub(crate) columns: Vec<Column>,
    pub(crate) fate: Fate,
    /// How many rows above the header may look like data; `None` for any number.
    data_rows: Option<u32>,
    /// How many tables with the same header come first.
    skipped: u32,
    /// The line above the header, if that tells it from those tables.
    caption: Option<String>,
}

#[derive(Clone)]
pub(crate) enum Fate {
    Deleted,
    /// It is kept, and later lines count rows. So the header must start in this row.
    Stays(u32),
    /// Later lines copy from it, and then delete it. So it is laid out again as it was, with the
    /// header in this row and these lines in their cells.
    Copied(u32, Vec<TitleLine>),
}

/// A value in the title of the session's file.
#[derive(Clone)]
pub(crate) struct TitleLine {
    cell: Cell,
    /// It was value `nth` of `count`, in reading order and from 1.
    nth: u32,
    count: u32,
    text: String,
}

impl TitleLine {
    /// The line at `cell`, if there is one, in the title above the row `header`.
    pub(crate) fn at(sheet: &Sheet, cell: Cell, header: u32) -> Option<TitleLine> {
        let (values, text) = (
            values_above(sheet, header),
            text(sheet.table(), cell.row, cell.col),
        );
        let index = values
            .iter()
            .rposition(|(at, it)| *at <= cell && *it == text)?;
        Some(TitleLine {
            cell,
            nth: index as u32 + 1,
            count: values.len() as u32,
            text,
        })
    }

    /// The one of `values` that stands for it: the most similar, or else the one in its position.
    fn find(&self, values: &[(Cell, String)], run: &mut Run) -> Result<Cell, Stop> {
        let in_position = values.get(self.nth as usize - 1);
        let score = |(_, text): &(Cell, String)| match outline(text) == outline(&self.text) {
            true => 2.0,
            false => similarity(text, &self.text) * length_ratio(text, &self.text).sqrt(),
        };
        // The last of equals wins, so the one in its position comes last.
        let candidates = values.iter().rev().chain(in_position);
        let best = candidates.max_by(|a, b| score(a).total_cmp(&score(b)));
        let is_as_long = values.len() == self.count as usize;
        let least = if is_as_long { 0.6 } else { 0.45 };
        let key = format!("a title of {} values", values.len());
        match (best.filter(|best| score(best) >= least), in_position) {
            (Some((cell, _)), _) => Ok(*cell),
            (None, Some((cell, _))) if is_as_long || !run.differences.is_new(&key) => Ok(*cell),
            (None, other) => {
                let instead = other.map(|(cell, it)| format!("; {cell} has {}", describe_name(it)));
                let (was, instead) = (describe_name(&self.text), instead.unwrap_or_default());
                let cause = format!("the title has no line like {was}, which the session copied");
                Err(run.stop(cause + &instead))
            }
        }
    }
}

impl Title {
    /// The line that finds the header at `row` of the session's own `sheet`.
    pub(crate) fn of(sheet: &Sheet, row: u32, columns: Vec<Column>, fate: Fate) -> Title {
        let data = data_above(sheet, row, Column::depth(&columns));
        let has_header = |first: u32| sheet.row(first - 1).width() >= sheet.row(first).width();
        let is_table = match data[..] {
            [first, _] => first > 1 && has_header(first),
            _ => data.len() > MOST_DATA_ROWS,
        };
        let alike = best_rows(sheet, &columns, 1..=row);
        let skipped = alike.iter().filter(|&&other| other < row).count() as u32;
        let above = sheet
            .between(1, row - 1)
            .next_back()
            .filter(|it| it.is_lone());
        let caption = above.filter(|_| skipped > 0);
        Title {
            caption: caption.map(|row| text(sheet.table(), row.number, row.start())),
            data_rows: (!is_table && skipped == 0).then_some(data.len() as u32),
            skipped,
            columns,
            fate,
        }
    }

    pub(super) fn read(args: &mut Arguments) -> Result<Title> {
        let mut fate = Fate::Deleted;
        if args.keyword("--stays")? {
            fate = Fate::Stays(args.number("a row")?.max(1));
        } else if args.keyword("--row")? {
            let (row, mut lines) = (args.number("a row")?.max(1), Vec::new());
            while args.keyword("--line")? {
                let (cell, nth) = (args.cell()?, args.number("a position")?.max(1));
                args.expect_keyword("of")?;
                let count = args.number("a count")?;
                let text = args.literal("the text of the line")?.value().into();
                lines.push(TitleLine {
                    cell,
                    nth,
                    count,
                    text,
                });
            }
            fate = Fate::Copied(row, lines);
        }
        let data_rows = match args.keyword("--data")? {
            true if args.keyword("any")? => None,
            true => Some(args.number("a number of rows, or any")?),
            false => Some(0),
        };
        let skipped = args.keyword("--skip")?.then(|| args.number("a count"));
        let caption = args.keyword("--below")?.then(|| args.literal("a caption"));
        Ok(Title {
            fate,
            data_rows,
            skipped: skipped.transpose()?.unwrap_or(0),
            caption: caption.transpose()?.map(|word| word.value().into()),
            columns: Column::read_all(args)?,
        })
    }

    pub(super) fn fit(&self, run: &mut Run) -> Result<(), Stop> {
        let table = run.table().clone();
        let row = match self.data_rows {
            Some(_) => find_header(&table, &self.columns, run.progress)?,
            None => self.find_among_tables(run)?,
        };
        let depth = Column::depth(&self.columns);
        let top = Anatomy::read_top(&table, row + depth, run.progress)?;
        let mut data = data_above(top.sheet(), row, depth);
        if self
            .data_rows
            .is_some_and(|most| data.len() > most as usize)
        {
            run.differences
                .retain_new(&table, Dimension::Row, &mut data);
            if !data.is_empty() && !matches!(self.fate, Fate::Stays(_)) {
                let rows = describe_lines(&table, Dimension::Row, &data);
                let cause = format!("the header is in row {row}, and data above it would be lost");
                return Err(run.stop(format!("{cause}: {rows}")));
            }
        }
        match &self.fate {
            Fate::Deleted => Ok(run.delete(Dimension::Row, &Vec::from_iter(1..row))?),
            Fate::Stays(wanted) if *wanted == row => Ok(()),
            Fate::Stays(wanted) => {
                run.differences.seen.clear();
                let cause = format!("the header is in row {row}, and was in row {wanted}");
                Err(run.stop(cause + "; the session kept the title, and its steps count the rows"))
            }
            Fate::Copied(wanted, lines) => lay_out(run, top.sheet(), (row, *wanted), lines),
        }
    }

    /// The header of a table that other tables stand above.
    fn find_among_tables(&self, run: &mut Run) -> Result<u32, Stop> {
        let anatomy = Anatomy::read(run.table(), run.progress)?;
        let sheet = anatomy.sheet();
        let (mut from, mut skipped) = (1, self.skipped);
        if let Some(caption) = &self.caption {
            let rows_by = |key: fn(&str) -> String| {
                let lone = sheet.rows().filter(|row| row.is_lone());
                let rows = lone
                    .filter(|it| key(&text(sheet.table(), it.number, it.start())) == key(caption));
                rows.map(|row| row.number).collect::<Vec<_>>()
            };
            match (&rows_by(loosely)[..], &rows_by(outline)[..]) {
                (&[row], _) | (_, &[row]) => (from, skipped) = (row + 1, 0),
                (_, []) if run.differences.is_new("no caption") => {
                    let caption = describe_name(caption);
                    return Err(run.stop(format!("no table has the caption {caption}")));
                }
                _ => {}
            }
        }
        let row = best_rows(sheet, &self.columns, from..=sheet.bottom())
            .get(skipped as usize)
            .copied();
        row.ok_or_else(|| {
            let names: Vec<String> = self
                .columns
                .iter()
                .map(|it| describe_name(&it.name()))
                .collect();
            run.stop(format!(
                "the table with the columns {} is missing",
                names.join(", ")
            ))
        })
    }
}

impl fmt::Display for Title {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.fate {
            Fate::Deleted => {}
            Fate::Stays(row) => write!(f, "--stays {row} ")?,
            Fate::Copied(row, lines) => {
                write!(f, "--row {row} ")?;
                for TitleLine {
                    cell,
                    nth,
                    count,
                    text,
                } in lines
                {
                    write!(f, "--line {cell} {nth} of {count} {} ", spell_text(text))?;
                }
            }
        }
        match self.data_rows {
            Some(0) => {}
            Some(rows) => write!(f, "--data {rows} ")?,
            None => f.write_str("--data any ")?,
        }
        if self.skipped > 0 {
            write!(f, "--skip {} ", self.skipped)?;
        }
        if let Some(caption) = &self.caption {
            write!(f, "--below {} ", spell_text(caption))?;
        }
        f.write_str(&Column::spell_all(&self.columns))
    }
}

/// Moves the header from its `row` to the `wanted` one, under a title that has just `lines`.
fn lay_out(
    run: &mut Run,
    top: &Sheet,
    (row, wanted): (u32, u32),
    lines: &[TitleLine],
) -> Result<(), Stop> {
    let values = values_above(top, row);
    let mut copies = Vec::new();
    for line in lines {
        copies.push((line.cell, line.find(&values, run)?));
    }
    let value = |cell| top.table().content(cell).value;
    if row == wanted && copies.iter().all(|&(to, from)| value(to) == value(from)) {
        return Ok(());
    }
    let count = wanted - 1;
    if count > 0 {
        let (dimension, before) = (Dimension::Row, Line::At(1));
        run.make(Edit::new(Insert {
            dimension,
            before,
            count,
        }))?;
    }
    // Each line fills its row, so that it is still at its letter once columns have come and gone.
    copies.sort();
    for (index, &(to, from)) in copies.iter().enumerate() {
        let is_first = index == 0 || copies[index - 1].0.row != to.row;
        let left = if is_first {
            top.row(row).start().max(1)
        } else {
            to.col
        };
        let target = Rect {
            rows: Span::one(to.row),
            cols: Span::between(left, top.right().max(to.col)),
        };
        let source = Cell {
            row: from.row + count,
            ..from
        };
        run.make(Edit::new(CopyRange {
            source: source.into(),
            target: target.into(),
        }))?;
    }
    Ok(run.delete(Dimension::Row, &Vec::from_iter(wanted..row + count))?)
}

/// The rows above the header that are about as full as it is, and so look like data.
fn data_above(sheet: &Sheet, header: u32, depth: u32) -> Vec<u32> {
    let widths = (header..header + depth).map(|row| sheet.row(row).width());
    let full = widths.max().unwrap_or(0);
    let is_data = |row: &Row| match row.has_figures() {
        true => 2 * row.width() > full,
        false => row.width() >= full.max(3),
    };
    let rows = sheet.between(1, header - 1).filter(is_data);
    rows.map(|row| row.number).collect()
}

/// The values of the title in reading order, trimmed.
fn values_above(sheet: &Sheet, header: u32) -> Vec<(Cell, String)> {
    let mut values = Vec::new();
    for row in sheet.between(1, header - 1) {
        let cell = |col| Dimension::Row.cell(row.number, col);
        values.extend(
            row.own()
                .map(|it| (cell(it.col()), trim(&sheet.text(it)).into())),
        );
    }
    values
}

/// The length of the shorter text, as a part of that of the longer.
fn length_ratio(a: &str, b: &str) -> f64 {
    a.len().min(b.len()) as f64 / a.len().max(b.len()).max(1) as f64
}
