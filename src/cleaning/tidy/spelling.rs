//! How steps and advice write columns, and the `NUMBER` line that both have.

use crate::syntax::{bracketed, headers, spell_name};
use crate::table::{Dimension, Span, Table, column_letters};

/// `column B` or `columns B:D`.
pub(super) fn columns_named(cols: Span) -> String {
    let plural = if cols.len() == 1 { "" } else { "s" };
    format!("column{plural} {}", Dimension::Col.span_label(cols))
}

pub(super) fn number_line(range: &str, point: char, missing: &[String]) -> String {
    let decimal = if point == ',' { " --decimal ," } else { "" };
    let missing: String = missing
        .iter()
        .map(|it| format!(" --missing {}", spell_name(it)))
        .collect();
    format!("NUMBER {range}{decimal}{missing}")
}

/// The columns below their header.
pub(super) fn by_letter(cols: Span) -> String {
    format!(
        "{}2:{}",
        column_letters(cols.first),
        column_letters(cols.last)
    )
}

/// `[Apr]:[Dec]`, if both ends have a short name that no other column has.
pub(super) fn by_name(table: &Table, cols: Span) -> Option<String> {
    let name_of = |col| {
        let (_, name) = headers(table).find(|&(other, _)| other == col)?;
        let is_unique = headers(table).filter(|&(_, other)| other == name).count() == 1;
        let name = bracketed(table.pool().texts().get(name));
        (is_unique && name.len() <= 80).then_some(name)
    };
    match cols.len() {
        1 => name_of(cols.first),
        _ => Some(format!("{}:{}", name_of(cols.first)?, name_of(cols.last)?)),
    }
}
