//! Ranges as they are typed. An open end or a name finds its place only when the range is used.

use std::fmt;
use std::rc::Rc;

use super::header::{Header, Letters};
use super::lines::{Lines, whole_number};
use crate::table::{
    Cell, Dimension, EditError, Follower, Rect, Shape, Span, Stranded, Table, column_number,
};

/// The most rectangles in a range. Every replay works each one out again, and a recipe lists them all.
const MOST_PIECES: usize = 20_000;

/// The rows, or the columns, of a rectangle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// All that are in use.
    Used,
    /// From this line to the last one in use.
    From(u32),
    Closed(Span),
}

/// A rectangle that may have open ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Extents {
    pub(crate) rows: Extent,
    pub(crate) cols: Extent,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Range {
    /// `B2`, `B2:D5`, `B:D`, `2:5`, `B4:B`, `B4:4` or `all`.
    One(Extents),
    /// Two or more of those, with commas between.
    Several(Rc<[Extents]>),
    /// Whole columns or, if any is given by name, those columns below the header.
    Columns(Rc<Lines>),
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

    fn resolve(self, used: impl FnOnce() -> u32) -> Option<Span> {
        let [first, last] = self.ends();
        Span::new(first.unwrap_or(1), last.unwrap_or_else(used))
    }

    /// A closed extent keeps to the lines that it had, so it comes in pieces around lines that are
    /// back. An open end takes in whatever is there.
    fn follow(self, dimension: Dimension, follower: &Follower) -> Result<Vec<Extent>, Stranded> {
        let (closed, open) = match self {
            Extent::Used => (Vec::new(), Some(self)),
            Extent::From(first) => {
                let (ahead, from) = follower.onwards(dimension, first)?;
                (ahead, Some(Extent::From(from)))
            }
            Extent::Closed(span) => (Span::union(follower.lines(dimension, span)?), None),
        };
        Ok(closed.into_iter().map(Extent::Closed).chain(open).collect())
    }
}

impl Extents {
    const ALL: Extents = Extents {
        rows: Extent::Used,
        cols: Extent::Used,
    };

    fn parse(text: &str) -> Option<Extents> {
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
        let (rows, cols) = (
            Extent::from_ends(from.0, to.0),
            Extent::from_ends(from.1, to.1),
        );
        matches!(
            (rows, cols),
            (Extent::Closed(_), _) | (_, Extent::Closed(_))
        )
        .then_some(Extents { rows, cols })
    }

    fn closed(self) -> Option<Rect> {
        match (self.rows, self.cols) {
            (Extent::Closed(rows), Extent::Closed(cols)) => Some(Rect { rows, cols }),
            _ => None,
        }
    }

    /// Fails unless every row and column that it names outright is in the table.
    fn check(self, header: &Header, letters: Letters) -> Result<(), EditError> {
        let table = header.table;
        let ([top, bottom], [left, right]) = (self.rows.ends(), self.cols.ends());
        if self.rows == Extent::Used {
            for col in [left, right].into_iter().flatten() {
                header.check_letters(col, letters)?;
            }
        }
        let cell = |row: Option<u32>, col: Option<u32>| Cell {
            row: row.unwrap_or(1),
            col: col.unwrap_or(1),
        };
        table.check(cell(top, left))?;
        table.check(cell(bottom.or(top), right.or(left)))
    }
}

/// The row and the column of `B2`, `B` or `2`. Numbers too large for any table saturate.
fn corner(text: &str) -> Option<(Option<u32>, Option<u32>)> {
    let (letters, digits) = text.split_at(
        text.find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(text.len()),
    );
    let row = whole_number(digits);
    let is_corner = !text.is_empty() && letters.len() <= 3 && (row.is_some() || digits.is_empty());
    is_corner.then(|| (row, column_number(letters)))
}

impl Range {
    pub(crate) const ALL: Range = Range::One(Extents::ALL);

    pub(crate) fn parse(text: &str) -> Option<Range> {
        if text.eq_ignore_ascii_case("all") {
            return Some(Range::ALL);
        }
        if let Some(extents) = Extents::parse(text) {
            return Some(Range::One(extents));
        }
        match text
            .split(',')
            .map(|piece| Extents::parse(piece.trim_start()))
            .collect()
        {
            Some(pieces) => Range::of_pieces(pieces).ok(),
            None => Lines::parse(Dimension::Col, text)
                .filter(|cols| !cols.has_stray_digit())
                .map(Range::of_columns),
        }
    }

    pub(crate) fn of_pieces(pieces: Vec<Extents>) -> Result<Range, Stranded> {
        match pieces[..] {
            [] => Err(Stranded::Gone),
            [extents] => Ok(Range::One(extents)),
            _ if pieces.len() > MOST_PIECES => Err(Stranded::Split),
            _ => Ok(Range::Several(pieces.into())),
        }
    }

    /// `None` if there are none, or too many.
    pub(crate) fn of_rects(rects: &[Rect]) -> Option<Range> {
        Range::of_pieces(rects.iter().map(|&rect| rect.into()).collect()).ok()
    }

    pub(crate) fn of_rows(rows: Span) -> Range {
        Range::One(Extents {
            rows: Extent::Closed(rows),
            cols: Extent::Used,
        })
    }

    /// Some columns from a row down, as in `B2:C,F2:F`.
    pub(crate) fn from_row(row: u32, cols: &[Span]) -> Option<Range> {
        let piece = |&cols| Extents {
            rows: Extent::From(row),
            cols: Extent::Closed(cols),
        };
        Range::of_pieces(cols.iter().map(piece).collect()).ok()
    }

    /// Its list of columns, if it is given as one.
    pub(crate) fn columns(&self) -> Option<&Lines> {
        match self {
            Range::Columns(cols) => Some(cols),
            _ => None,
        }
    }

    /// `D` is spelled `D:D`, which is a range after a value too.
    pub(crate) fn of_columns(cols: Lines) -> Range {
        match cols.span() {
            Some(cols) => Range::One(Extents {
                rows: Extent::Used,
                cols: Extent::Closed(cols),
            }),
            None => Range::Columns(cols.into()),
        }
    }

    /// The rectangle, if it is one with no open end.
    pub(crate) fn closed(&self) -> Option<Rect> {
        if let Range::One(extents) = self {
            extents.closed()
        } else {
            None
        }
    }

    /// The cell, if it names just one.
    pub(crate) fn cell(&self) -> Option<Cell> {
        self.closed()
            .filter(|rect| rect.area() == 1)
            .map(Rect::top_left)
    }

    /// The cells that it means in `table`; `None` if an open end leaves none.
    pub(crate) fn resolve(
        &self,
        table: &Table,
        letters: Letters,
    ) -> Result<Option<Shape>, EditError> {
        let mut used = None;
        let mut used = || *used.get_or_insert_with(|| table.used());
        let mut rects = Vec::new();
        if let Range::Columns(cols) = self {
            let rows = Span::new(if cols.has_name() { 2 } else { 1 }, used().rows);
            let cols = Span::union(cols.resolve(table, letters)?);
            rects.extend(
                cols.into_iter()
                    .filter_map(|cols| Some(Rect { rows: rows?, cols })),
            );
        }
        let header = Header::of(table);
        for &piece in self.pieces() {
            piece.check(&header, letters)?;
            let (rows, cols) = (
                piece.rows.resolve(|| used().rows),
                piece.cols.resolve(|| used().cols),
            );
            rects.extend(rows.zip(cols).map(|(rows, cols)| Rect { rows, cols }));
        }
        Ok(Shape::union(rects))
    }

    /// Keeps it on its cells, as far as those are left.
    pub(crate) fn follow(&mut self, follower: &Follower) -> Result<(), Stranded> {
        if let Range::Columns(cols) = self {
            let mut cols = Lines::clone(cols);
            cols.follow(follower)?;
            *self = Range::of_columns(cols);
            return Ok(());
        }
        let mut pieces = Vec::new();
        for piece in self.pieces() {
            let rows = piece.rows.follow(Dimension::Row, follower)?;
            let cols = piece.cols.follow(Dimension::Col, follower)?;
            if pieces.len() + rows.len() * cols.len() > MOST_PIECES {
                return Err(Stranded::Split);
            }
            for rows in rows {
                pieces.extend(cols.iter().map(|&cols| Extents { rows, cols }));
            }
        }
        *self = Range::of_pieces(pieces)?;
        Ok(())
    }

    /// As [`Range::follow`], for an edit that works from each line to the next along `dimension`:
    /// the lines of a piece must still be side by side.
    pub(crate) fn follow_unsplit(
        &mut self,
        dimension: Dimension,
        follower: &Follower,
    ) -> Result<(), Stranded> {
        let mut extents: Vec<Extent> = self
            .pieces()
            .iter()
            .map(|piece| dimension.pick(piece.rows, piece.cols))
            .collect();
        if let (Range::Columns(cols), Dimension::Col) = (&*self, dimension) {
            extents.extend(cols.fixed_parts().map(Extent::Closed));
        }
        for extent in extents {
            if extent.follow(dimension, follower)?.len() > 1 {
                return Err(Stranded::Split);
            }
        }
        self.follow(follower)
    }

    /// As [`Range::follow`], for an edit in which each cell's place within the range matters: no line
    /// that it names may be gone, or stand otherwise to the others.
    pub(crate) fn follow_intact(&mut self, follower: &Follower) -> Result<(), Stranded> {
        for dimension in Dimension::BOTH {
            if let Some(lines) = self.named_lines(dimension) {
                follower.intact(dimension, lines)?;
            }
        }
        let pieces = self.pieces().len();
        self.follow(follower)?;
        if self.pieces().len() > pieces.max(1) {
            Err(Stranded::Split)
        } else {
            Ok(())
        }
    }

    /// From the first to the last of the lines that it names by number or by letters.
    pub(crate) fn named_lines(&self, dimension: Dimension) -> Option<Span> {
        let ends = self
            .pieces()
            .iter()
            .flat_map(|piece| dimension.pick(piece.rows, piece.cols).ends());
        let mut named: Vec<Span> = ends.flatten().map(Span::one).collect();
        if let (Range::Columns(cols), Dimension::Col) = (self, dimension) {
            named.extend(cols.fixed_parts());
        }
        named.into_iter().reduce(Span::hull)
    }

    /// With a space before it, or nothing for `all`, which a command may leave out.
    pub(crate) fn unless_all(&self) -> String {
        if *self == Range::ALL {
            String::new()
        } else {
            format!(" {self}")
        }
    }

    /// ` in B:D`, or nothing for `all`.
    pub(crate) fn within(&self) -> String {
        if *self == Range::ALL {
            String::new()
        } else {
            format!(" in {self}")
        }
    }

    /// Its rectangles, unless it is a list of columns.
    pub(crate) fn pieces(&self) -> &[Extents] {
        match self {
            Range::One(extents) => std::slice::from_ref(extents),
            Range::Several(pieces) => pieces,
            Range::Columns(_) => &[],
        }
    }
}

impl From<Rect> for Extents {
    fn from(rect: Rect) -> Self {
        Extents {
            rows: Extent::Closed(rect.rows),
            cols: Extent::Closed(rect.cols),
        }
    }
}

impl From<Rect> for Range {
    fn from(rect: Rect) -> Self {
        Range::One(rect.into())
    }
}

impl From<Cell> for Range {
    fn from(cell: Cell) -> Self {
        Rect::from(cell).into()
    }
}

impl fmt::Display for Extents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(rect) = self.closed() {
            return rect.fmt(f);
        }
        if *self == Extents::ALL {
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

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Range::Columns(cols) = self {
            return cols.fmt(f);
        }
        for (index, piece) in self.pieces().iter().enumerate() {
            write!(f, "{}{piece}", if index == 0 { "" } else { "," })?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_shown_as_it_was_typed() {
        let rectangles = [
            "B2",
            "B2:D5",
            "B:D",
            "2:5",
            "B4:B",
            "B4:D",
            "B4:4",
            "all",
            "XFD1048576",
            "A1:B2,4:5",
        ];
        let columns = [
            "B,D:F",
            "D:",
            "[Qty]",
            "[Sales / Qty]:[a,b:c],B",
            r#"["price [$]"]:"#,
        ];
        for text in rectangles.into_iter().chain(columns) {
            assert_eq!(Range::parse(text).unwrap().to_string(), text);
        }
    }

    #[test]
    fn corners_come_in_any_order_and_case() {
        assert_eq!(Range::parse("d2:b5"), Range::parse("B2:D5"));
        assert_eq!(Range::parse("d"), Range::parse("D:D"));
    }

    #[test]
    fn other_words_are_no_ranges() {
        for text in [
            "", "2", ":2", "B:2", "2B", "A1:B2:C3", "A-1", "price1", "가1", "[]", "[a]b", "A1,",
            "B,2",
        ] {
            assert_eq!(Range::parse(text), None, "{text}");
        }
    }
}
