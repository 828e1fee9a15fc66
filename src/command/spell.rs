//! Writing edits and values as text that parses back to the same, and that is safe on a terminal.

use crate::table::{Action, Dimension, Edit, Range, Source, Texts, Value};
use crate::text::{EMPTY, quote};

/// The command that makes `edit`.
pub(crate) fn spell(edit: &Edit, texts: &Texts) -> String {
    let word = |value: Value| value.map_or(EMPTY.into(), |text| quote(texts.get(text)));
    let keyword = |dimension: Dimension| dimension.pick("ROW", "COL");
    match *edit {
        Edit::Update(cell, value) => format!("UPDATE {} {} {}", cell.row, cell.col, word(value)),
        Edit::UpdateAll(old, new) => format!("UPDATE {} {}", word(Some(old)), word(new)),
        Edit::Merge(a, b) => format!("MERGE {} {} {} {}", a.row, a.col, b.row, b.col),
        Edit::Unmerge(cell) => format!("UNMERGE {} {}", cell.row, cell.col),
        Edit::Resize(size) => format!("RESIZE {} {}", size.rows, size.cols),
        Edit::Over(ref over) => match **over {
            (range, Action::Set(value)) => format!("SET {range} {}", word(value)),
            (range, Action::Merge) => format!("MERGE {range}"),
            (range, Action::Unmerge) => format!("UNMERGE {range}"),
            (range, Action::UnmergeAndFill) => format!("UNMERGE {range} fill"),
            (Range::ALL, Action::Replace(old, new)) => {
                format!("REPLACE {} {}", word(old), word(new))
            }
            (range, Action::Replace(old, new)) => {
                format!("REPLACE {} {} {range}", word(old), word(new))
            }
            (range, Action::Fill(dimension)) => {
                format!("FILL {} {range}", dimension.pick("DOWN", "RIGHT"))
            }
        },
        Edit::Insert {
            dimension,
            before,
            count: 1,
            ..
        } => {
            format!("INSERT {} {}", keyword(dimension), dimension.label(before))
        }
        Edit::Insert {
            dimension,
            before,
            count,
            ..
        } => {
            format!(
                "INSERT {} {} {count}",
                keyword(dimension),
                dimension.label(before)
            )
        }
        Edit::Delete(dimension, lines) => format!(
            "DELETE {} {}",
            keyword(dimension),
            dimension.span_label(lines)
        ),
        Edit::Header(rows) => format!("HEADER {}", Dimension::Row.span_label(rows)),
        Edit::Import(ref import) => spell_import(&import.source),
    }
}

fn spell_import(Source { path, options, .. }: &Source) -> String {
    let mut line = format!("import {}", quote(path));
    if let Some(sheet) = &options.sheet {
        line += &format!(" --sheet {}", quote(sheet));
    }
    if let Some(encoding) = options.encoding {
        line += &format!(" --encoding {}", encoding.name().to_lowercase());
    }
    match options.delimiter.map(char::from) {
        Some('\t') => line += " --delimiter tab",
        Some(delimiter) => line += &format!(" --delimiter {}", quote(&delimiter.to_string())),
        None => {}
    }
    line
}
