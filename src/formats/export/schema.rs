//! The columns of a typed output. A column gets a type only if each of its values would read back
//! as the same text: `7` and `2.5` are numbers, but `007`, `2.50` and `+7` are not.

use std::ops::ControlFlow;

use chrono::NaiveDate;
use foldhash::HashMap;

use super::records::{Records, WriteFailure};
use crate::base::error::{Error, Result};
use crate::base::phrase::listed;
use crate::base::text::cut;
use crate::formats::scalar::{is_decimal, is_exact_number};
use crate::syntax::bracketed;
use crate::table::Cell;
use crate::values::is_iso_date;

/// A 64-bit float holds every whole number up to this one.
const LARGEST_EXACT: u64 = 1 << f64::MANTISSA_DIGITS;
/// The most columns of one type that an answer names.
const MOST_NAMED: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum FieldType {
    /// The column has no values.
    Empty,
    /// Whole numbers that a 64-bit float holds too.
    Whole,
    /// Whole numbers of which some need a 64-bit integer.
    LongWhole,
    Decimal,
    Date,
    Text,
}

impl FieldType {
    /// The type of a column that has just this value.
    #[inline]
    pub(super) fn of(text: &str) -> FieldType {
        if text.is_empty() {
            FieldType::Empty
        } else if let Some(whole) = whole(text) {
            match whole.unsigned_abs() <= LARGEST_EXACT {
                true => FieldType::Whole,
                false => FieldType::LongWhole,
            }
        } else if date(text).is_some() {
            FieldType::Date
        } else if text.contains(['.', 'e']) && is_exact_number(text) {
            FieldType::Decimal
        } else {
            FieldType::Text
        }
    }

    /// The type of a column that has values of both types.
    #[inline]
    fn and(self, other: FieldType) -> FieldType {
        use FieldType::*;
        match (self, other) {
            _ if self == other => self,
            (Empty, any) | (any, Empty) => any,
            (Whole, wider @ (LongWhole | Decimal)) | (wider @ (LongWhole | Decimal), Whole) => {
                wider
            }
            _ => Text,
        }
    }
}

#[inline]
fn whole(text: &str) -> Option<i64> {
    text.parse().ok().filter(|_| is_decimal(text))
}

/// The day that a text such as `2026-03-01` names.
pub(super) fn date(text: &str) -> Option<NaiveDate> {
    if text.len() != 10 || !is_iso_date(text) {
        return None;
    }
    let year = text[..4].parse().ok().filter(|&year| year > 0)?;
    NaiveDate::from_ymd_opt(year, text[5..7].parse().ok()?, text[8..].parse().ok()?)
}

/// The type of each column, over all the records.
pub(super) fn types_of(records: &Records) -> Result<Vec<FieldType>, WriteFailure> {
    let mut types = vec![FieldType::Empty; records.names.len()];
    records.visit_values(|index, text| {
        if types[index] == FieldType::Text {
            return ControlFlow::Break(());
        }
        types[index] = types[index].and(FieldType::of(text));
        ControlFlow::Continue(())
    })?;
    Ok(types)
}

/// The indices of the columns that a typed output gets: all but those with neither a name nor a
/// value. Each must have a name of its own, and SQL tells no names apart by their letter case.
pub(super) fn named_columns(names: &[String], types: &[FieldType]) -> Result<Vec<usize>> {
    let (mut indices, mut seen) = (Vec::new(), HashMap::default());
    for (index, name) in names.iter().enumerate() {
        let cell = Cell {
            row: 1,
            col: index as u32 + 1,
        };
        let cause = if name.is_empty() && types[index] == FieldType::Empty {
            continue;
        } else if name.is_empty() {
            format!("{cell} is empty, so its column has no name")
        } else if name.contains('\0') {
            format!("the name in {cell} has a NUL character, which no database takes")
        } else if let Some(first) = seen.insert(name.to_ascii_lowercase(), cell) {
            let name = shown(name);
            format!("{first} and {cell} give two columns the one name {name}")
        } else {
            indices.push(index);
            continue;
        };
        return Err(Error::new(cause).with_hint(format!(
            "row 1 names the columns: `tidy` brings a header there, and `SET {cell} NAME` gives a name"
        )));
    }
    match indices.is_empty() {
        true => Err(Error::new("the table is empty, so it has no columns")),
        false => Ok(indices),
    }
}

/// `; numbers in [Qty], [Price]; dates in [Day]`, for the answer of an export.
pub(super) fn describe(names: &[String], types: &[FieldType]) -> String {
    use FieldType::*;
    let mut said = String::new();
    for (noun, wanted) in [
        ("numbers", &[Whole, LongWhole, Decimal][..]),
        ("dates", &[Date]),
    ] {
        let columns = names.iter().zip(types).filter(|it| wanted.contains(it.1));
        let names: Vec<String> = columns.map(|(name, _)| shown(name)).collect();
        if !names.is_empty() {
            said += &format!("; {noun} in {}", listed(&names, MOST_NAMED));
        }
    }
    if said.is_empty() {
        said += "; every column is text";
    }
    said
}

pub(super) fn shown(name: &str) -> String {
    bracketed(&cut(name, 40))
}

#[cfg(test)]
mod tests {
    use super::FieldType::{self, *};

    #[test]
    fn a_column_has_a_type_only_if_that_loses_nothing() {
        for (values, wanted) in [
            ("3||-12|0", Whole),
            ("1|9223372036854775807", LongWhole),
            ("1|9223372036854775808", Text),
            ("10000000000000000000", Text),
            ("2.5|10|1e-12|0.30000000000000004", Decimal),
            ("2.5|9007199254740993", Text),
            ("0.1234567890123456789", Text),
            ("2024-02-29||0001-01-01", Date),
            ("2026-02-29", Text),
            ("2026-03-01|2026", Text),
            ("2026-03-01T09:30:00", Text),
            ("|", Empty),
        ] {
            let types = values.split('|').map(FieldType::of);
            assert_eq!(types.fold(Empty, FieldType::and), wanted, "{values}");
        }
        for text in "007|2.50|+7|-0|1e5| 1|.5|5.|NaN|inf|1,200|0000-01-01".split('|') {
            assert_eq!(FieldType::of(text), Text, "{text}");
        }
    }
}
