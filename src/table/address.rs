//! Places in a table as a user counts them, from 1.

use std::fmt;

/// The two ways to cut a table into lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dimension {
    Row,
    Col,
}

impl Dimension {
    pub(crate) const BOTH: [Dimension; 2] = [Dimension::Row, Dimension::Col];

    pub(crate) fn noun(self) -> &'static str {
        self.pick("row", "column")
    }

    pub(crate) fn pick<T>(self, for_rows: T, for_cols: T) -> T {
        match self {
            Dimension::Row => for_rows,
            Dimension::Col => for_cols,
        }
    }

    /// The other one.
    pub(crate) fn across(self) -> Dimension {
        self.pick(Dimension::Col, Dimension::Row)
    }

    /// The cell of one line that lies at `across` the other way.
    pub(crate) fn cell(self, line: u32, across: u32) -> Cell {
        let (row, col) = self.pick((line, across), (across, line));
        Cell { row, col }
    }

    /// `3` or `C`.
    pub(crate) fn label(self, line: u32) -> String {
        match self {
            Dimension::Row => line.to_string(),
            Dimension::Col => column_letters(line),
        }
    }

    /// `3`, `3:5` or `C:E`.
    pub(crate) fn span_label(self, lines: Span) -> String {
        match lines.len() {
            1 => self.label(lines.first),
            _ => format!("{}:{}", self.label(lines.first), self.label(lines.last)),
        }
    }
}

/// One cell. Cells order as they are read: by row, then by column.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub(crate) row: u32,
    pub(crate) col: u32,
}

impl Cell {
    /// The cell in row 1, which has the column's name.
    pub(crate) fn header(col: u32) -> Cell {
        Cell { row: 1, col }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", column_letters(self.col), self.row)
    }
}

/// Consecutive numbers, both ends included. Never empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub(crate) first: u32,
    pub(crate) last: u32,
}

impl Span {
    pub(super) const EVERYTHING: Span = Span {
        first: 0,
        last: u32::MAX,
    };

    pub(crate) fn one(n: u32) -> Self {
        Self { first: n, last: n }
    }

    /// The span between two ends given in any order.
    pub(crate) fn between(a: u32, b: u32) -> Self {
        Self {
            first: a.min(b),
            last: a.max(b),
        }
    }

    /// `None` if `last` comes before `first`.
    pub(crate) fn new(first: u32, last: u32) -> Option<Self> {
        (first <= last).then_some(Self { first, last })
    }

    pub(crate) fn len(self) -> u32 {
        self.last - self.first + 1
    }

    pub(crate) fn contains(self, n: u32) -> bool {
        self.first <= n && n <= self.last
    }

    pub(crate) fn iter(self) -> std::ops::RangeInclusive<u32> {
        self.first..=self.last
    }

    pub(crate) fn overlap(self, other: Span) -> Option<Span> {
        Span::new(self.first.max(other.first), self.last.min(other.last))
    }

    /// A span of the same length that starts at `first`.
    pub(crate) fn moved_to(self, first: u32) -> Span {
        Span {
            first,
            last: first + (self.last - self.first),
        }
    }

    /// The smallest span around both.
    pub(crate) fn hull(self, other: Span) -> Span {
        Span {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
        }
    }

    /// What is left outside of `holes`, which ascend and do not overlap.
    pub(crate) fn without(self, holes: &[Span]) -> Vec<Span> {
        self.gaps(self.parts_in(holes))
    }

    /// What of it lies in each of `spans`, which ascend and do not overlap.
    pub(super) fn parts_in(self, spans: &[Span]) -> impl Iterator<Item = Span> {
        let near = &spans[spans.partition_point(|span| span.last < self.first)..];
        near.iter().map_while(move |span| span.overlap(self))
    }

    /// What is left between `taken`, which are ascending parts of this span.
    pub(crate) fn gaps(self, taken: impl Iterator<Item = Span>) -> Vec<Span> {
        let (mut gaps, mut next) = (Vec::new(), self.first);
        for span in taken {
            gaps.extend(Span::new(next, span.first - 1));
            next = span.last + 1;
        }
        gaps.extend(Span::new(next, self.last));
        gaps
    }

    /// The same numbers, as ascending spans that neither overlap nor touch.
    pub(crate) fn union(mut spans: Vec<Span>) -> Vec<Span> {
        spans.sort_unstable_by_key(|span| span.first);
        spans.dedup_by(|next, kept| {
            let joins = next.first <= kept.last.saturating_add(1);
            if joins {
                kept.last = kept.last.max(next.last);
            }
            joins
        });
        spans
    }

    /// The spans of some lines, in their order: `4 5 6 9` gives `4:6` and `9`.
    pub(crate) fn runs(lines: &[u32]) -> Vec<Span> {
        Span::coalesce(lines.iter().copied().map(Span::one))
    }

    /// The lines of some spans, in their order.
    pub(crate) fn each(spans: &[Span]) -> Vec<u32> {
        spans.iter().flat_map(|span| span.iter()).collect()
    }

    /// Joins each span to the one before it if it goes on from there.
    pub(crate) fn coalesce(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
        let mut joined: Vec<Span> = Vec::new();
        for span in spans {
            match joined.last_mut() {
                Some(last) if last.last + 1 == span.first => last.last = span.last,
                _ => joined.push(span),
            }
        }
        joined
    }
}

/// A rectangle of cells. Never empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rect {
    pub(crate) rows: Span,
    pub(crate) cols: Span,
}

impl Rect {
    pub(super) const EVERYTHING: Rect = Rect {
        rows: Span::EVERYTHING,
        cols: Span::EVERYTHING,
    };

    /// Some rows of one column.
    pub(crate) fn column(col: u32, rows: Span) -> Rect {
        let cols = Span::one(col);
        Rect { rows, cols }
    }

    /// Some columns of one row.
    pub(crate) fn row(row: u32, cols: Span) -> Rect {
        let rows = Span::one(row);
        Rect { rows, cols }
    }

    /// Whole rows or whole columns of a table of `size`.
    pub(crate) fn band(dimension: Dimension, lines: Span, size: Size) -> Rect {
        Rect {
            rows: Span::between(1, size.rows),
            cols: Span::between(1, size.cols),
        }
        .with(dimension, lines)
    }

    pub(crate) fn top_left(self) -> Cell {
        Cell {
            row: self.rows.first,
            col: self.cols.first,
        }
    }

    pub(crate) fn bottom_right(self) -> Cell {
        Cell {
            row: self.rows.last,
            col: self.cols.last,
        }
    }

    pub(crate) fn area(self) -> u64 {
        u64::from(self.rows.len()) * u64::from(self.cols.len())
    }

    pub(crate) fn along(self, dimension: Dimension) -> Span {
        dimension.pick(self.rows, self.cols)
    }

    pub(crate) fn with(self, dimension: Dimension, lines: Span) -> Rect {
        let (rows, cols) = dimension.pick((lines, self.cols), (self.rows, lines));
        Rect { rows, cols }
    }

    pub(crate) fn overlap(self, other: Rect) -> Option<Rect> {
        Some(Rect {
            rows: self.rows.overlap(other.rows)?,
            cols: self.cols.overlap(other.cols)?,
        })
    }

    /// The smallest rectangle around both.
    pub(crate) fn hull(self, other: Rect) -> Rect {
        Rect {
            rows: self.rows.hull(other.rows),
            cols: self.cols.hull(other.cols),
        }
    }

    /// The same with rows for columns.
    pub(crate) fn transposed(self) -> Rect {
        Rect {
            rows: self.cols,
            cols: self.rows,
        }
    }

    /// Each of its columns.
    pub(crate) fn columns(self) -> impl Iterator<Item = Rect> {
        self.cols
            .iter()
            .map(move |col| Rect::column(col, self.rows))
    }

    /// The cells in reading order.
    pub(crate) fn cells(self) -> impl Iterator<Item = Cell> {
        self.rows
            .iter()
            .flat_map(move |row| self.cols.iter().map(move |col| Cell { row, col }))
    }
}

impl From<Cell> for Rect {
    fn from(cell: Cell) -> Self {
        Rect::row(cell.row, Span::one(cell.col))
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.area() {
            1 => self.top_left().fmt(f),
            _ => write!(f, "{}:{}", self.top_left(), self.bottom_right()),
        }
    }
}

/// How many rows and columns a table has, or uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Size {
    pub(crate) rows: u32,
    pub(crate) cols: u32,
}

impl Size {
    pub(crate) const PUZZLE: Size = Size { rows: 50, cols: 50 };
    pub(crate) const MAX: Size = Size {
        rows: 1_048_576,
        cols: 16_384,
    };

    pub(crate) fn along(self, dimension: Dimension) -> u32 {
        dimension.pick(self.rows, self.cols)
    }

    pub(crate) fn holds(self, cell: Cell) -> bool {
        (1..=self.rows).contains(&cell.row) && (1..=self.cols).contains(&cell.col)
    }

    pub(crate) fn corner(self) -> Cell {
        Cell {
            row: self.rows,
            col: self.cols,
        }
    }

    pub(crate) fn transposed(self) -> Size {
        let (rows, cols) = (self.cols, self.rows);
        Size { rows, cols }
    }

    /// This size, grown as needed to hold `cell`.
    pub(crate) fn reaching(self, cell: Cell) -> Size {
        Size {
            rows: self.rows.max(cell.row),
            cols: self.cols.max(cell.col),
        }
    }

    /// Every cell from A1 on; `None` if there is none.
    pub(crate) fn rect(self) -> Option<Rect> {
        Some(Rect {
            rows: Span::new(1, self.rows)?,
            cols: Span::new(1, self.cols)?,
        })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.rows, self.cols)
    }
}

/// `C` for column 3.
pub(crate) fn column_letters(col: u32) -> String {
    let Some(index) = col.checked_sub(1) else {
        return String::new();
    };
    let mut letters = column_letters(index / 26);
    letters.push(char::from(b'A' + (index % 26) as u8));
    letters
}

/// The number of the column with these letters, in either case. It saturates.
pub(crate) fn column_number(letters: &str) -> Option<u32> {
    let digit = |letter: u8| {
        letter
            .is_ascii_alphabetic()
            .then(|| u32::from(letter & 0x1f))
    };
    let number = letters.bytes().try_fold(0u32, |n, letter| {
        Some(n.saturating_mul(26).saturating_add(digit(letter)?))
    });
    number.filter(|&n| n > 0)
}
