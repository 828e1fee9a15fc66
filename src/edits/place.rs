//! The places that an edit names: its ranges, rows, columns and conditions.
//!
//! An edit lists them once. From that list, `revert` keeps the edit on its cells, and a checked
//! recipe says them by name, or guards them, so that they hold in next month's file.

use crate::syntax::{Condition, Line, Lines, Range};
use crate::table::{Cell, Dimension, Follower, Span, Stranded};

/// One place in an edit. It is borrowed from the edit, so that it can be read and rewritten.
pub(crate) enum Place<'a> {
    /// Cells that the edit works on one by one, as in `TRIM B:D`.
    Cells(&'a mut Range),
    /// Cells that it works through from each line to the next, as in `FILL DOWN B:D`.
    Along(Dimension, &'a mut Range),
    /// Cells whose positions within the range matter, as in `COPY A1:B2 D1`.
    Block(&'a mut Range),
    /// So many cells, from this one to the right, as in `PUT B2 a b c`.
    Rightwards(&'a mut Cell, u32),
    /// One column, as in `SORT [Qty]`.
    Column(&'a mut Line),
    /// A list of rows or of columns, as in `DELETE COLS B,[Qty]`.
    Lines(&'a mut Lines),
    /// The line before which new ones go, as in `INSERT ROW 3`.
    Before(Dimension, &'a mut Line),
    /// Rows that must be side by side, as in `HEADER 1:2`.
    Rows(&'a mut Span),
    /// A condition, as in `KEEP ROWS WHERE [Qty] > 0`.
    Condition(&'a mut Condition),
}

impl Place<'_> {
    /// Whether it gives a column by its name, and so takes row 1 for the header.
    pub(crate) fn has_name(&self) -> bool {
        match self {
            Place::Cells(range) | Place::Along(_, range) | Place::Block(range) => {
                range.columns().is_some_and(Lines::has_name)
            }
            Place::Column(line) | Place::Before(_, line) => line.is_named(),
            Place::Lines(lines) => lines.has_name(),
            Place::Condition(condition) => condition.has_name(),
            Place::Rightwards(..) | Place::Rows(_) => false,
        }
    }

    /// Keeps their letters and numbers on the lines that they meant. Names are found afresh.
    pub(super) fn follow_all(places: Vec<Place>, follower: &Follower) -> Result<(), Stranded> {
        for place in places {
            place.follow(follower)?;
        }
        Ok(())
    }

    fn follow(self, follower: &Follower) -> Result<(), Stranded> {
        match self {
            Place::Cells(range) => range.follow(follower)?,
            Place::Along(dimension, range) => range.follow_unsplit(dimension, follower)?,
            Place::Block(range) => range.follow_intact(follower)?,
            Place::Rightwards(first, count) => {
                let last = first.col.saturating_add(count - 1);
                follower.intact(Dimension::Col, Span::between(first.col, last))?;
                *first = follower.cell(*first)?;
            }
            Place::Column(column) => column.follow(Dimension::Col, follower)?,
            Place::Lines(lines) => lines.follow(follower)?,
            Place::Before(dimension, Line::At(line)) => {
                *line = follower.next_surviving(dimension, *line)?;
            }
            Place::Before(..) => {}
            Place::Rows(rows) => {
                *rows = match follower.lines(Dimension::Row, *rows)?[..] {
                    [] => return Err(Stranded::Gone),
                    [left] => left,
                    _ => return Err(Stranded::Split),
                };
            }
            Place::Condition(condition) => condition.follow(follower)?,
        }
        Ok(())
    }
}
