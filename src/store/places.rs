//! Cells, spans and rectangles as the numbers that records hold. A stored number may be anything, so
//! reading checks it.

use super::error::Damage;
use crate::table::{Cell, Dimension, Rect, Size, Span};

#[inline]
pub(super) fn line(number: u32) -> Result<u32, Damage> {
    if (1..=Size::MAX.rows).contains(&number) {
        Ok(number)
    } else {
        Err(Damage::Undecodable)
    }
}

#[inline]
pub(super) fn cell(row: u32, col: u32) -> Result<Cell, Damage> {
    let (row, col) = (line(row)?, line(col)?);
    Ok(Cell { row, col })
}

pub(super) fn span(first: u32, last: u32) -> Result<Span, Damage> {
    Span::new(line(first)?, line(last)?).ok_or(Damage::Undecodable)
}

pub(super) fn ends(spans: &[Span]) -> Vec<[u32; 2]> {
    spans.iter().map(|span| [span.first, span.last]).collect()
}

pub(super) fn rect([top, left, bottom, right]: [u32; 4]) -> Result<Rect, Damage> {
    let (rows, cols) = (span(top, bottom)?, span(left, right)?);
    Ok(Rect { rows, cols })
}

pub(super) fn corners(Rect { rows, cols }: &Rect) -> [u32; 4] {
    [rows.first, cols.first, rows.last, cols.last]
}

pub(super) fn dimension(is_col: bool) -> Dimension {
    Dimension::BOTH[usize::from(is_col)]
}
