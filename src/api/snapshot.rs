//! The library's table at one step, and its values.

use std::fmt;

use crate::formats::{ParsedStyle, TypedValue};
use crate::table::{Cell, Size, Table};

/// The table at one step. It never changes, and cloning it is O(1). Rows and columns count from 1.
///
/// ```
/// let mut session = cellog::Session::new();
/// session.run("SET B2 tea\nMERGE A1:B2")?;
/// let table = session.snapshot()?;
/// assert_eq!(table.used(), (2, 2));
/// assert_eq!(table.get(1, 1).as_deref(), Some("tea"));
/// assert_eq!(table.merges(), [[cellog::Area { rows: 1..=2, cols: 1..=2 }]]);
/// # Ok::<(), cellog::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot(pub(super) Table);

impl Snapshot {
    /// A cell's value; `None` if it is empty or outside the table.
    pub fn get(&self, row: u32, col: u32) -> Option<String> {
        let text = self.0.value(self.0.key(Cell { row, col }).ok()?)?;
        Some(self.0.pool().texts().get(text).into())
    }

    /// The rows in use from row 1, each with a value for every column in use. Every member of a
    /// merged group has the group's value.
    ///
    /// ```
    /// use cellog::Value::{Date, Empty, Number, Text};
    ///
    /// let mut session = cellog::Session::new();
    /// session.run("PUT A1 007 EMPTY 1,200.50 17/11/2026\nNUMBER C1\nDATE D1 %d/%m/%Y")?;
    /// let rows: Vec<_> = session.snapshot()?.rows().collect();
    /// assert_eq!(rows, [[Text("007".into()), Empty, Number(1200.5), Date("2026-11-17".into())]]);
    /// # Ok::<(), cellog::Error>(())
    /// ```
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Vec<Value>> + use<> {
        let (table, used) = (self.clone(), self.0.used());
        (1..used.rows + 1).map(move |row| {
            let cells = (1..=used.cols).map(|col| Cell { row, col });
            cells.map(|cell| table.value(cell)).collect()
        })
    }

    fn value(&self, cell: Cell) -> Value {
        let Some((text, style)) = self.0.styled(cell) else {
            return Value::Empty;
        };
        let (texts, styles) = (self.0.pool().texts(), self.0.pool().styles());
        let text = texts.get(text);
        match ParsedStyle::of(&styles.list()[usize::from(style.0)])
            .apply(text)
            .0
        {
            TypedValue::Number(digits) if let Ok(number) = digits.parse() => Value::Number(number),
            TypedValue::Serial(_) => Value::Date(text.into()),
            TypedValue::Boolean(truth) => Value::Boolean(truth),
            TypedValue::Text | TypedValue::Number(_) => Value::Text(text.into()),
        }
    }

    /// How many rows and columns the table has.
    pub fn size(&self) -> (u32, u32) {
        (self.0.size().rows, self.0.size().cols)
    }

    /// The last row and the last column with a value or a merge; `(0, 0)` for an empty table.
    pub fn used(&self) -> (u32, u32) {
        let Size { rows, cols } = self.0.used();
        (rows, cols)
    }

    /// The merged groups in reading order, each as the rectangles that make it up.
    pub fn merges(&self) -> Vec<Vec<Area>> {
        let shapes = self
            .0
            .size()
            .rect()
            .map(|rect| self.0.merges(&rect.into()))
            .unwrap_or_default();
        let area = |rect: &crate::table::Rect| Area {
            rows: rect.rows.iter(),
            cols: rect.cols.iter(),
        };
        shapes
            .iter()
            .map(|shape| shape.rects().iter().map(area).collect())
            .collect()
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}

/// What a cell holds, with the type that an export to xlsx would give it.
///
/// The type comes from the workbook that was imported, or from `NUMBER`, `DATE` or `tidy`. Any other
/// value is a number only if that loses nothing: `42` is one, and `007` and `7.50` are text. An
/// ISO date is a date.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    Empty,
    /// Text, exactly as it is stored. So is a number with more digits than an `f64` holds.
    Text(String),
    /// A number. [`Snapshot::get`] gives its decimal digits.
    Number(f64),
    /// A date, a time or both, in ISO 8601: `2026-11-17`, `09:30:00` or `2026-11-17T09:30:00`.
    Date(String),
    /// A workbook's `TRUE` or `FALSE`.
    Boolean(bool),
}

/// A rectangle of cells.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Area {
    /// Its rows, from 1.
    pub rows: std::ops::RangeInclusive<u32>,
    /// Its columns, from 1.
    pub cols: std::ops::RangeInclusive<u32>,
}
