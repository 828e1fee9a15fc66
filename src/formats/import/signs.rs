//! Columns whose number formats say something that the values do not: a currency, or `Dr` and `Cr`.

use std::collections::BTreeMap;

use crate::base::phrase::count;
use crate::table::{Cell, Dimension, Size};

/// For each column, the first sign that it shows and the first that differs, each with its cell.
#[derive(Default)]
pub(super) struct CurrencySigns(BTreeMap<u32, Vec<(String, Cell)>>);

impl CurrencySigns {
    pub(super) fn add(&mut self, cell: Cell, sign: &str) {
        if !Size::MAX.holds(cell) {
            return;
        }
        let seen = self.0.entry(cell.col).or_default();
        if seen.len() < 2 && seen.first().is_none_or(|(first, _)| first != sign) {
            seen.push((sign.into(), cell));
        }
    }

    pub(super) fn warning(&self) -> Option<String> {
        let mut mixed = self.0.values().filter_map(|seen| seen.first_chunk());
        let [(first, at), (second, other)] = mixed.next()?;
        let more = match mixed.count() {
            0 => String::new(),
            columns => format!(" (as in {})", count(columns, "more column")),
        };
        Some(format!(
            "the numbers in column {} are not alike{more}: the format of {at} shows {first} and that of {other} shows {second}, which the values leave out; FORMAT in a COMPUTE gives each cell's format",
            Dimension::Col.label(at.col)
        ))
    }
}
