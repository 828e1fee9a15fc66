//! The warnings of an import: where the table differs from what the file looked like.

use foldhash::HashSet;

use super::workbook::{CellCount, ReadSheet};
use crate::base::phrase::count;
use crate::table::{Cell, Dimension, Rect};

/// How many commands a warning spells out.
const MOST_NAMED: usize = 8;

pub(super) fn on(content: &ReadSheet) -> Vec<String> {
    let mut warnings = content.warnings.clone();
    let mut missing = content.sheet.formulas.missing.strips();
    if let Some((col, rows)) = missing.next() {
        let others: u64 = missing.map(|(_, rows)| u64::from(rows.len())).sum();
        let count = u64::from(rows.len()) + others;
        let first = Some(Dimension::Col.cell(col, rows.first));
        let cells = CellCount { count, first }.named();
        warnings.extend(cells.map(|cells| {
            format!("the file stores no result for the formula of {cells}, and cellog cannot work that out")
        }));
    }
    warnings.extend(content.signs.warning());
    warnings.extend(on_struck(content));
    warnings.extend(on_hidden(content));
    warnings.extend(on_centred(content));
    warnings
}

fn on_hidden(content: &ReadSheet) -> Option<String> {
    let (mut parts, mut commands) = (Vec::new(), Vec::new());
    for dimension in Dimension::BOTH {
        let spans = &content.sheet.looks.lines(dimension).hidden;
        if let Some(first) = spans.first() {
            let lines: u64 = spans.iter().map(|span| u64::from(span.len())).sum();
            let noun = dimension.pick("hidden row", "hidden column");
            let which = if lines > 1 { "the first is " } else { "" };
            let first = dimension.label(first.first);
            parts.push(format!("{} ({which}{first})", count(lines, noun)));
            commands.push(dimension.pick("`DELETE ROWS HIDDEN`", "`DELETE COLS HIDDEN`"));
        }
    }
    let (parts, commands) = (parts.join(" and "), commands.join(" and "));
    (!parts.is_empty()).then(|| {
        format!("the import includes {parts}; to leave out what was hidden, type {commands}")
    })
}

fn on_struck(content: &ReadSheet) -> Option<String> {
    let (values, first) = (content.struck.count, content.struck.first);
    let which = if values > 1 { "the first is " } else { "" };
    Some(format!(
        "{} with struck-out text came along ({which}{}); `show WHERE * IS STRUCK` shows the rows where a whole value is struck out",
        count(values, "value"),
        first?
    ))
}

fn on_centred(content: &ReadSheet) -> Option<String> {
    if content.centred.is_empty() {
        return None;
    }
    let merges = content.sheet.merges.iter();
    let merged: HashSet<Cell> = merges.map(|rect| rect.top_left()).collect();
    let is_unmerged = |rect: &&Rect| !merged.contains(&rect.top_left());
    let ranges: Vec<&Rect> = content.centred.iter().filter(is_unmerged).collect();
    let named = ranges.iter().take(MOST_NAMED);
    let mut commands: Vec<String> = named.map(|rect| format!("`MERGE {rect}`")).collect();
    if ranges.len() > MOST_NAMED {
        commands.push("and so on".into());
    }
    (!ranges.is_empty()).then(|| {
        let (values, commands) = (count(ranges.len(), "value"), commands.join(", "));
        format!("the sheet has {values} centred across cells that only look merged; to merge them, type {commands}")
    })
}
