//! How steps and offers write columns, and the `NUMBER` line that both have.

use crate::base::phrase::count;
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

/// The columns from `first_row` down.
pub(super) fn by_letter(cols: Span, first_row: u32) -> String {
    format!(
        "{}{first_row}:{}",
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

/// `B:D,F`, or the same by names if `names` is the table that has them.
pub(super) fn column_list(cols: &[u32], names: Option<&Table>) -> String {
    let spell = |span: Span| {
        let named = names.and_then(|table| by_name(table, span));
        named.unwrap_or_else(|| Dimension::Col.span_label(span))
    };
    let spans = Span::coalesce(cols.iter().copied().map(Span::one));
    let parts: Vec<String> = spans.into_iter().map(spell).collect();
    parts.join(",")
}

/// `row 9`, `rows 4, 9 and 12` or `14 rows`.
pub(super) fn rows_named(rows: &[u32]) -> String {
    match rows {
        [row] => format!("row {row}"),
        [first, last] => format!("rows {first} and {last}"),
        [first, second, last] => format!("rows {first}, {second} and {last}"),
        _ => count(rows.len(), "row"),
    }
}
