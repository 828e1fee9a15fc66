//! Ranges as they are typed. An open end finds its place only when the range is used.

use std::fmt;

use super::address::{Cell, Dimension, Rect, Size, Span, column_number};

/// The rows, or the columns, of a range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// All that are in use.
    Used,
    /// From this line to the last one in use.
    From(u32),
    Closed(Span),
}

impl Extent {
    fn from_ends(a: Option<u32>, b: Option<u32>) -> Extent {
        match (a, b) {
            (Some(a), Some(b)) => Extent::Closed(Span::between(a, b)),
            (Some(start), None) | (None, Some(start)) => Extent::From(start),
            (None, None) => Extent::Used,
        }
    }

    fn ends(self) -> [Option<u32>; 2] {
        match self {
            Extent::Used => [None, None],
            Extent::From(first) => [Some(first), None],
            Extent::Closed(span) => [Some(span.first), Some(span.last)],
        }
    }

    fn resolve(self, used: u32) -> Option<Span> {
        let [first, last] = self.ends();
        Span::new(first.unwrap_or(1), last.unwrap_or(used))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Range {
    pub(crate) rows: Extent,
    pub(crate) cols: Extent,
}

impl Range {
    pub(crate) const ALL: Range = Range {
        rows: Extent::Used,
        cols: Extent::Used,
    };

    /// Reads `B2`, `B2:D5`, `B:D`, `2:5`, `B4:B`, `B4:4` or `all`. Numbers too large for any table saturate.
    pub(crate) fn parse(text: &str) -> Option<Range> {
        if text.eq_ignore_ascii_case("all") {
            return Some(Range::ALL);
        }
        let Some((from, to)) = text.split_once(':') else {
            let (row, col) = corner(text)?;
            return Some(
                Rect::from(Cell {
                    row: row?,
                    col: col?,
                })
                .into(),
            );
        };
        let (from, to) = (corner(from)?, corner(to)?);
        let range = Range {
            rows: Extent::from_ends(from.0, to.0),
            cols: Extent::from_ends(from.1, to.1),
        };
        matches!(
            (range.rows, range.cols),
            (Extent::Closed(_), _) | (_, Extent::Closed(_))
        )
        .then_some(range)
    }

    /// The rectangle, if no end is open.
    pub(crate) fn closed(self) -> Option<Rect> {
        match (self.rows, self.cols) {
            (Extent::Closed(rows), Extent::Closed(cols)) => Some(Rect { rows, cols }),
            _ => None,
        }
    }

    /// The cells meant when `used` is the used area; `None` if an open end leaves none.
    pub(crate) fn resolve(self, used: Size) -> Option<Rect> {
        Some(Rect {
            rows: self.rows.resolve(used.rows)?,
            cols: self.cols.resolve(used.cols)?,
        })
    }

    /// The lowest and the highest corner that the range names outright.
    pub(crate) fn named_corners(self) -> [Cell; 2] {
        let ([top, bottom], [left, right]) = (self.rows.ends(), self.cols.ends());
        let cell = |row: Option<u32>, col: Option<u32>| Cell {
            row: row.unwrap_or(1),
            col: col.unwrap_or(1),
        };
        [cell(top, left), cell(bottom.or(top), right.or(left))]
    }
}

/// The row and the column of `B2`, `B` or `2`.
fn corner(text: &str) -> Option<(Option<u32>, Option<u32>)> {
    let (letters, digits) = text.split_at(
        text.find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(text.len()),
    );
    if text.is_empty() || letters.len() > 3 || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    Some((
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX)),
        column_number(letters),
    ))
}

impl From<Rect> for Range {
    fn from(rect: Rect) -> Self {
        Range {
            rows: Extent::Closed(rect.rows),
            cols: Extent::Closed(rect.cols),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(rect) = self.closed() {
            return rect.fmt(f);
        }
        if *self == Range::ALL {
            return f.write_str("all");
        }
        let end = |side: usize| {
            let label = |dimension: Dimension, extent: Extent| {
                extent.ends()[side].map(|line| dimension.label(line))
            };
            label(Dimension::Col, self.cols).unwrap_or_default()
                + &label(Dimension::Row, self.rows).unwrap_or_default()
        };
        write!(f, "{}:{}", end(0), end(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_shown_as_it_was_typed() {
        for text in [
            "B2",
            "B2:D5",
            "B:D",
            "2:5",
            "B4:B",
            "B4:D",
            "B4:4",
            "all",
            "XFD1048576",
            "Z1:AA1",
        ] {
            assert_eq!(Range::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn corners_come_in_any_order_and_case() {
        assert_eq!(Range::parse("d2:b5"), Range::parse("B2:D5"));
    }

    #[test]
    fn other_words_are_no_ranges() {
        for text in [
            "", "B", "2", "B:", ":2", "B:2", "2B", "A1:B2:C3", "A-1", "price1", "가1",
        ] {
            assert_eq!(Range::parse(text), None, "{text}");
        }
    }
}
