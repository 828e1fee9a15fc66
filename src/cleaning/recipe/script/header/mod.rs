//! `fit header`: gives the edition the columns that the later lines expect, or says why it cannot.
//!
//! A name that differs harmlessly becomes the old one again, columns that the session dropped go,
//! and one that it only needs as a placeholder is made if it is missing.

mod arrange;
mod judge;
mod periods;

use std::fmt;

use super::header_row::find_header;
use super::names::{Column, Need};
use super::pairing::{Found, Pairing};
use super::run::{Run, Stop};
use crate::anatomy::{Anatomy, Block, ColumnRole};
use crate::base::error::Result;
use crate::edits::{describe_cell, describe_name, joined_names};
use crate::syntax::Arguments;
use crate::table::{Dimension, Rect, Span, Table};
use crate::values::{Kind, is_blank};

#[derive(Clone)]
pub(crate) struct Header {
    pub(crate) columns: Vec<Column>,
    /// Its first row; `None` if that has to be found.
    pub(crate) row: Option<u32>,
    /// How many of the first columns must stand where they stood, since later lines use letters.
    pub(crate) fixed: u32,
    /// Whether the names are left as they are, since an `EXPECT` of the user's is about them.
    pub(crate) is_as_is: bool,
    /// Whether the table lies on its side, so that its columns are records and may be any number.
    pub(crate) is_sideways: bool,
    /// Whether a step rewrites the names that are unpivoted, and so needs them spelled as they were.
    pub(crate) is_rewritten: bool,
}

impl Header {
    pub(super) fn read(args: &mut Arguments) -> Result<Header> {
        let row = match args.keyword("--row")? {
            true if args.keyword("any")? => None,
            true => Some(args.number("a row, or any")?.max(1)),
            false => Some(1),
        };
        let fixed = args.keyword("--fixed")?;
        let fixed = fixed.then(|| args.number("a number of columns"));
        Ok(Header {
            row,
            fixed: fixed.transpose()?.unwrap_or(0),
            is_as_is: args.keyword("--as-is")?,
            is_sideways: args.keyword("--sideways")?,
            is_rewritten: args.keyword("--rewritten")?,
            columns: Column::read_all(args)?,
        })
    }

    pub(super) fn fit(&self, run: &mut Run) -> Result<(), Stop> {
        let table = run.table().clone();
        let first = match self.row {
            Some(row) => row,
            None => find_header(&table, &self.columns, run.progress)?,
        };
        let rows = Span::between(
            first,
            first.saturating_add(Column::depth(&self.columns) - 1),
        );
        table.check(Dimension::Row.cell(rows.last, 1))?;
        let block = Anatomy::read(&table, run.progress)?.under(rows);
        let found = (1..)
            .zip(joined_names(&table, rows))
            .map(|(col, name)| Found {
                is_blank: name.is_empty() && block.column_role(col) == ColumnRole::Blank,
                name,
            });
        let found: Vec<Found> = found.collect();
        let mut comparison = Comparison {
            header: self,
            pairing: Pairing::new(&self.columns, &found),
            found: &found,
            table: &table,
            rows,
            block,
            objections: Vec::new(),
            run,
        };
        comparison.judge()?;
        comparison.restore_names()?;
        comparison.arrange()
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.row {
            Some(1) => {}
            Some(row) => write!(f, "--row {row} ")?,
            None => f.write_str("--row any ")?,
        }
        if self.fixed > 0 {
            write!(f, "--fixed {} ", self.fixed)?;
        }
        f.write_str(if self.is_as_is { "--as-is " } else { "" })?;
        f.write_str(if self.is_sideways { "--sideways " } else { "" })?;
        f.write_str(if self.is_rewritten {
            "--rewritten "
        } else {
            ""
        })?;
        f.write_str(&Column::spell_all(&self.columns))
    }
}

/// The edition's header beside the session's. Columns are given by their index, from 0.
struct Comparison<'a, 'r> {
    header: &'a Header,
    pairing: Pairing<'a>,
    found: &'a [Found],
    table: &'a Table,
    rows: Span,
    block: Block,
    objections: Vec<String>,
    run: &'a mut Run<'r>,
}

impl Comparison<'_, '_> {
    fn object(&mut self, key: String, objection: String) {
        if self.run.differences.is_new(&key) {
            self.objections.push(objection);
        }
    }

    fn need(&self, wanted: usize) -> Need {
        self.header.columns[wanted].need
    }

    fn is_dropped(&self, wanted: usize) -> bool {
        matches!(self.need(wanted), Need::Dropped | Need::Blank)
    }

    fn gets_placeholder(&self, wanted: usize) -> bool {
        matches!(self.need(wanted), Need::Unused | Need::Renamed) && !self.header.is_as_is
    }

    fn is_new(&self, found: usize) -> bool {
        self.pairing.stands_for[found].is_none() && !self.found[found].is_blank
    }

    /// Whether a column of the edition is deleted: it was dropped, or it is a new blank one before
    /// the last column of the table. A title that is still there keeps its column.
    fn goes(&self, found: usize) -> bool {
        if let Some(wanted) = self.pairing.stands_for[found] {
            return self.is_dropped(wanted);
        }
        let cols = Span::one(found as u32 + 1);
        let has_title = |rows| {
            let mut values = self.table.lone_values(Rect { rows, cols });
            values.any(|(_, text)| !is_blank(self.table.pool().texts().get(text)))
        };
        self.found[found].is_blank
            && self.found[found..].iter().any(|it| !it.is_blank)
            && !Span::new(1, self.rows.first - 1).is_some_and(has_title)
    }

    /// Whether it is unpivoted, or is a new column of figures where those that are stand.
    fn is_among_values(&self, found: usize) -> bool {
        if let Some(wanted) = self.pairing.stands_for[found] {
            return self.need(wanted) == Need::Values;
        }
        let stands_for = &self.pairing.stands_for;
        let left = stands_for[..found].iter().rev().find_map(|it| *it);
        let right = stands_for[found..].iter().find_map(|it| *it);
        let last = self.header.columns.len() - 1;
        let (from, to) = (left.unwrap_or(0), right.unwrap_or(last));
        !self.has_words(found)
            && (from.min(to)..=to.max(from)).any(|it| self.need(it) == Need::Values)
    }

    fn has_words(&self, found: usize) -> bool {
        has_words(&self.block, found as u32 + 1)
    }

    /// `"Qty" in B1 (B5 in the file)`.
    fn describe(&self, found: usize) -> String {
        let cell = Dimension::Row.cell(self.rows.last, found as u32 + 1);
        match self.found[found].name.as_str() {
            "" => format!("the column under {}", describe_cell(self.table, cell)),
            name => format!(
                "{} in {}",
                describe_name(name),
                describe_cell(self.table, cell)
            ),
        }
    }
}

/// Whether a column holds mostly words, and so says what its rows are.
pub(crate) fn has_words(block: &Block, col: u32) -> bool {
    let records = block.rows().filter(|row| !row.is_lone());
    let kinds = records.filter_map(|row| Some(row.at(col)?.kind)).take(200);
    let (words, others): (Vec<Kind>, Vec<Kind>) = kinds.partition(|&kind| kind == Kind::Word);
    block.column_role(col) != ColumnRole::Figures && words.len() > others.len()
}
