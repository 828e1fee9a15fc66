//! A copy of the table, on which each edit is made. The history adopts the results as they are.
//!
//! The reading numbers the lines of the table as it was read, and the steps delete and insert some.
//! A trial tells where each of them stands now.

use super::purpose::Purpose;
use super::tidying::{TidyStep, Tidying};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{Edit, Operation, Tried};
use crate::reading::{Block, ColumnRole, RowRole};
use crate::table::Dimension::{self, Col, Row};
use crate::table::{Rect, Span, Table};

pub(super) struct Trial<'a> {
    /// The table that was read, and the reading of the part that is to be left of it.
    pub(super) start: &'a Table,
    pub(super) block: &'a Block,
    /// As the steps so far have left it.
    pub(super) table: Table,
    pub(super) made: Tidying,
    /// The decimal mark, if the user has said which it is.
    pub(super) decimal: Option<char>,
    pub(super) left_out: &'a [Purpose],
    pub(super) progress: &'a Progress,
}

impl<'a> Trial<'a> {
    pub(super) fn new(table: &'a Table, block: &'a Block, progress: &'a Progress) -> Self {
        Trial {
            start: table,
            block,
            table: table.clone(),
            made: Tidying::default(),
            decimal: None,
            left_out: &[],
            progress,
        }
    }

    /// Where those of the reading's `lines` that are left stand now. They are in order.
    pub(super) fn now(&self, dimension: Dimension, lines: &[u32]) -> Vec<u32> {
        self.start.lines_in(&self.table, dimension, lines)
    }

    /// From the first to the last of those of `lines` that are left.
    pub(super) fn span_now(&self, dimension: Dimension, lines: Span) -> Option<Span> {
        self.start.span_in(&self.table, dimension, lines)
    }

    pub(super) fn rect_now(&self, area: Rect) -> Option<Rect> {
        let rows = self.span_now(Row, area.rows)?;
        let cols = self.span_now(Col, area.cols)?;
        Some(Rect { rows, cols })
    }

    pub(super) fn rows(&self, role: RowRole) -> Vec<u32> {
        self.now(Row, &self.block.rows_that_are(role))
    }

    pub(super) fn cols(&self, role: ColumnRole) -> Vec<u32> {
        self.now(Col, &self.block.columns_that_are(role))
    }

    pub(super) fn header(&self) -> Option<Span> {
        self.span_now(Row, self.block.header?)
    }

    pub(super) fn body(&self) -> Option<Span> {
        self.span_now(Row, self.block.body()?)
    }

    /// The `--decimal` for numbers with this mark. A point goes without saying, unless the user said it.
    pub(super) fn decimal_option(&self, point: char) -> Option<char> {
        Some(point).filter(|_| point == ',' || self.decimal.is_some())
    }

    /// Makes a step of each edit that changes anything, unless their purpose is left out.
    pub(super) fn make<O: Operation + Clone>(
        &mut self,
        purpose: Purpose,
        edits: impl IntoIterator<Item = O>,
    ) -> Result<()> {
        let is_wanted = !self.left_out.contains(&purpose);
        for edit in edits.into_iter().filter(|_| is_wanted) {
            let tried = Edit::new(edit).try_on(&self.table, self.progress)?;
            if tried.edit.is_guard() || !tried.table.is_copy_of(&self.table) {
                self.keep(purpose, tried);
            }
        }
        Ok(())
    }

    /// What comes of an edit, for the caller to look at and perhaps to keep. `None` if it is refused.
    pub(super) fn attempt(&self, edit: impl Operation + Clone) -> Result<Option<Tried>> {
        let tried = Edit::new(edit).try_on(&self.table, self.progress);
        self.progress.check()?;
        Ok(tried.ok())
    }

    /// Makes a step of it, unless its purpose is left out.
    pub(super) fn keep(&mut self, purpose: Purpose, tried: Tried) {
        if !self.left_out.contains(&purpose) {
            self.table = tried.table.clone();
            self.made.steps.push(TidyStep { tried, purpose });
        }
    }
}
