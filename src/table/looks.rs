//! The looks of all the cells of an imported sheet, by the addresses that they had in the file.
//!
//! Most rows of a sheet look like some other row. So the looks along a row are a *pattern*, which is
//! stored once, and each band of rows names its pattern. A million striped rows take two patterns.

use std::ops::Range;

use super::address::{Cell, Dimension, Span};
use super::look::{Borders, Formula, Look, Rgb};
use super::pool::StyleId;

/// The default is a sheet with no look at all, and takes no memory.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Looks {
    /// Each distinct look.
    pub(crate) palette: Vec<Paint>,
    /// The patterns, end to end.
    pub(crate) strokes: Vec<Stroke>,
    /// Where each pattern ends in `strokes`.
    pub(crate) pattern_ends: Vec<u32>,
    /// From row 1 down, without gaps.
    pub(crate) bands: Vec<Band>,
    /// In reading order, and within a cell from left to right.
    pub(crate) raised: Vec<Raised>,
    pub(crate) rows: LineLooks,
    pub(crate) cols: LineLooks,
}

/// All that a file says of a cell besides its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct Paint {
    pub(crate) look: Look,
    /// The number format of a cell whose value does not carry one, such as text.
    pub(crate) format: StyleId,
    pub(crate) borders: Borders,
    pub(crate) formula: Option<Formula>,
}

/// The cells of a row from the end of the stroke before, or from column 1, up to `last_col`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Stroke {
    pub(crate) last_col: u16,
    /// Its place in the palette, from 1. It is 0 where the file says nothing of the cells.
    pub(crate) paint: u16,
}

/// The rows from the end of the band before, or from row 1, down to `last_row`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Band {
    pub(crate) last_row: u32,
    /// The number of their pattern, from 1, or 0 for none.
    pub(crate) pattern: u32,
}

/// Some raised characters of one cell's text.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Raised {
    pub(crate) cell: Cell,
    pub(crate) bytes: Range<u32>,
}

/// What holds for whole rows, or for whole columns. The spans of each list ascend.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct LineLooks {
    pub(crate) hidden: Vec<Span>,
    /// The fill of a line shows in those of its empty cells that have no look of their own.
    pub(crate) fills: Vec<(Span, Rgb)>,
    pub(crate) grouping: Grouping,
}

/// How the rows of a sheet, or its columns, are grouped.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Grouping {
    /// The lines that are in a group, in ascending order, with how many groups they are in.
    pub(crate) levels: Vec<(Span, u8)>,
    /// Whether the summary of a group stands above it, or to the left of it.
    pub(crate) summary_comes_first: bool,
}

/// Which kinds of sign a sheet has anywhere, so that nobody need search for those that it lacks.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Present {
    pub(super) look: bool,
    pub(super) borders: bool,
}

impl Looks {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Looks::default()
    }

    pub(super) fn present(&self) -> Present {
        let any = |has: fn(&Paint) -> bool| self.palette.iter().any(has);
        let marks = |lines: &LineLooks| !lines.hidden.is_empty() || !lines.fills.is_empty();
        Present {
            look: any(|paint| (paint.look, paint.format) != Default::default())
                || !self.raised.is_empty()
                || marks(&self.rows)
                || marks(&self.cols),
            borders: any(|paint| paint.borders != Borders::default()),
        }
    }

    pub(crate) fn lines(&self, dimension: Dimension) -> &LineLooks {
        dimension.pick(&self.rows, &self.cols)
    }

    pub(crate) fn lines_mut(&mut self, dimension: Dimension) -> &mut LineLooks {
        dimension.pick(&mut self.rows, &mut self.cols)
    }

    /// The pattern with this number.
    pub(crate) fn pattern(&self, number: u32) -> &[Stroke] {
        let end_of = |number: u32| match number {
            0 => 0,
            _ => self.pattern_ends[number as usize - 1] as usize,
        };
        &self.strokes[end_of(number.saturating_sub(1))..end_of(number)]
    }

    /// `None` where the file says nothing of the cell itself.
    pub(super) fn paint(&self, cell: Cell) -> Option<Paint> {
        let band = self.bands.partition_point(|band| band.last_row < cell.row);
        let pattern = self.pattern(self.bands.get(band)?.pattern);
        let stroke = pattern.partition_point(|stroke| u32::from(stroke.last_col) < cell.col);
        let index = pattern.get(stroke)?.paint.checked_sub(1)?;
        Some(self.palette[usize::from(index)])
    }

    /// The fill of the cell's row or else that of its column.
    pub(super) fn line_fill(&self, cell: Cell) -> Option<Rgb> {
        let fill_of = |lines: &LineLooks, line: u32| {
            let index = lines.fills.partition_point(|(span, _)| span.last < line);
            let &(span, fill) = lines.fills.get(index)?;
            span.contains(line).then_some(fill)
        };
        fill_of(&self.rows, cell.row).or_else(|| fill_of(&self.cols, cell.col))
    }

    pub(super) fn is_hidden(&self, cell: Cell) -> bool {
        let hides = |lines: &LineLooks, line: u32| {
            let index = lines.hidden.partition_point(|span| span.last < line);
            lines
                .hidden
                .get(index)
                .is_some_and(|span| span.contains(line))
        };
        hides(&self.rows, cell.row) || hides(&self.cols, cell.col)
    }

    pub(super) fn raised_in(&self, cell: Cell) -> &[Raised] {
        let rest = &self.raised[self.raised.partition_point(|raised| raised.cell < cell)..];
        &rest[..rest.partition_point(|raised| raised.cell == cell)]
    }
}
