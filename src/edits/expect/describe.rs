//! How a refusal names cells, rows and columns: by where they are now, and where they are in the file.

use crate::base::phrase::thousands;
use crate::base::text::{brief, cut, whole};
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::Kind;

/// `B3`, or `B3 (C7 in the file)` if it was imported somewhere else.
pub(crate) fn describe_cell(table: &Table, cell: Cell) -> String {
    match table.layout().imported(cell) {
        Some(imported) if imported != cell => format!("{cell} ({imported} in the file)"),
        _ => cell.to_string(),
    }
}

/// A name in quotes. It is hardly ever cut short, since its end may be the part that differs.
pub(crate) fn describe_name(name: &str) -> String {
    whole(&cut(name, 300))
}

/// The first two of some rows or columns, and how many more there are:
/// `row 3 (row 7 in the file) has "Total", "12"`.
pub(crate) fn describe_lines(table: &Table, dimension: Dimension, lines: &[u32]) -> String {
    let name = |line| format!("{} {}", dimension.noun(), dimension.label(line));
    let mut parts = Vec::new();
    for &line in lines.iter().take(2) {
        let place = match table.layout().imported_line(dimension, line) {
            Some(was) if was != line => format!("{} ({} in the file)", name(line), name(was)),
            _ => name(line),
        };
        let values = Vec::from_iter(line_texts(table, dimension, line).take(4));
        let shown = Vec::from_iter(values.iter().take(3).map(|(_, text)| brief(text)));
        parts.push(match values.len() {
            0 => format!("{place} is blank"),
            1..=3 => format!("{place} has {}", shown.join(", ")),
            _ => format!("{place} has {}, …", shown.join(", ")),
        });
    }
    if lines.len() > 2 {
        parts.push(format!("and {} more", thousands(lines.len() as u64 - 2)));
    }
    parts.join("; ")
}

/// What an accepted line is known by: its first words that came from the file, or its first value.
pub(crate) fn line_label(table: &Table, dimension: Dimension, line: u32) -> String {
    let values = Vec::from_iter(line_texts(table, dimension, line).take(4));
    let words = values.iter().find(|(cell, text)| {
        table.layout().imported(*cell).is_some() && Kind::of(text) == Some(Kind::Word)
    });
    let label = words.or(values.first());
    label.map_or("blank".into(), |(_, text)| cut(text, 80).into())
}

/// The values of a line in order, trimmed, without blanks and without those that repeat their neighbour.
pub(crate) fn line_texts(
    table: &Table,
    dimension: Dimension,
    line: u32,
) -> impl Iterator<Item = (Cell, String)> {
    let pieces = table.values(Rect::band(dimension, Span::one(line), table.size()));
    let cells = pieces.map(|(piece, _)| piece.top_left());
    let texts = cells.map(|cell| (cell, table.text(cell.row, cell.col)));
    let mut last = String::new();
    texts.filter(move |(_, text)| {
        !text.is_empty() && std::mem::replace(&mut last, text.clone()) != *text
    })
}

pub(crate) fn is_blank_line(table: &Table, dimension: Dimension, line: u32) -> bool {
    line_texts(table, dimension, line).next().is_none()
}
