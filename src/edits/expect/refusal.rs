//! The words of a refusal: places as the user's file has them, and short lists.

use crate::base::phrase::thousands;
use crate::base::text::brief;
use crate::table::{Cell, Dimension, EditError, Rect, Span, Table};
use crate::values::{is_blank, trim};

/// The most cells, lines or names that a refusal lists.
pub(super) const MOST_NAMED: usize = 5;

pub(super) fn refused(cause: String) -> EditError {
    EditError::refused(
        cause,
        "if the table is right as it is, change or remove this EXPECT",
    )
}

/// `B3`, or `B3 (C7 in the file)` if it was imported somewhere else.
pub(super) fn place(table: &Table, cell: Cell) -> String {
    match table.layout().imported(cell) {
        Some(imported) if imported != cell => format!("{cell} ({imported} in the file)"),
        _ => cell.to_string(),
    }
}

/// A row or a column with its first values: `row 3 (row 7 in the file) has "Total", "12"`.
pub(super) fn line(table: &Table, dimension: Dimension, line: u32) -> String {
    let noun = dimension.noun();
    let mut words = format!("{noun} {}", dimension.label(line));
    match table.layout().imported_line(dimension, line) {
        Some(imported) if imported != line => {
            words += &format!(" ({noun} {} in the file)", dimension.label(imported));
        }
        _ => {}
    }
    let texts = table.pool().texts();
    let mut values = Vec::new();
    for (_, text) in table.values(Rect::band(dimension, Span::one(line), table.size())) {
        if !is_blank(texts.get(text)) && values.last() != Some(&text) {
            values.push(text);
        }
        if values.len() > 3 {
            break;
        }
    }
    let shown = values.iter().take(3);
    let shown: Vec<String> = shown.map(|&text| brief(&trim(texts.get(text)))).collect();
    match values.len() {
        0 => format!("{words} is blank"),
        1..=3 => format!("{words} has {}", shown.join(", ")),
        _ => format!("{words} has {}, …", shown.join(", ")),
    }
}

/// The first two of some rows or columns, and how many more there are.
pub(super) fn lines(table: &Table, dimension: Dimension, lines: &[u32]) -> String {
    let shown = lines.iter().take(2);
    let mut parts: Vec<String> = shown.map(|&at| line(table, dimension, at)).collect();
    if lines.len() > 2 {
        parts.push(format!("and {} more", thousands(lines.len() as u64 - 2)));
    }
    parts.join("; ")
}

pub(super) fn listed(items: &[String], total: u64) -> String {
    let shown = &items[..items.len().min(MOST_NAMED)];
    match total - shown.len() as u64 {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), thousands(more)),
    }
}
