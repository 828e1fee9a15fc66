//! The warnings of an import: where the table differs from what the file looked like.

use foldhash::HashSet;

use super::workbook::Content;
use crate::base::phrase::count;
use crate::table::{Cell, Dimension, Rect, Span};

/// How many commands a warning spells out.
const MOST_NAMED: usize = 8;

pub(super) fn on(content: &Content) -> Vec<String> {
    let mut warnings = content.warnings.clone();
    if content.uncomputed > 0 {
        let formulas = count(content.uncomputed, "formula");
        warnings.push(format!(
            "left behind: {formulas} with no stored result; save the file in a spreadsheet program first"
        ));
    }
    if let Some(cell) = content.first_dated_time {
        warnings.push(format!(
            "times such as {cell} were read as durations, but may be dates; for that, give them a date format in a spreadsheet program"
        ));
    }
    warnings.extend(on_hidden(content));
    warnings.extend(on_centred(content));
    warnings
}

/// Those past the last value do not count: many sheets hide all that they do not use.
fn on_hidden(content: &Content) -> Option<String> {
    if content.hidden_rows.is_empty() && content.hidden_cols.is_empty() {
        return None;
    }
    let filled = content.sheet.filled().rect()?;
    let mut parts = Vec::new();
    for dimension in Dimension::BOTH {
        let spans = dimension.pick(&content.hidden_rows, &content.hidden_cols);
        let within = |span: &Span| span.overlap(filled.along(dimension));
        let spans: Vec<Span> = spans.iter().filter_map(within).collect();
        if let Some(first) = spans.iter().map(|span| span.first).min() {
            let lines: u64 = spans.iter().map(|span| u64::from(span.len())).sum();
            let noun = dimension.pick("hidden row", "hidden column");
            let which = if lines > 1 { "the first is " } else { "" };
            let first = dimension.label(first);
            parts.push(format!("{} ({which}{first})", count(lines, noun)));
        }
    }
    (!parts.is_empty()).then(|| format!("{} came along", parts.join(" and ")))
}

fn on_centred(content: &Content) -> Option<String> {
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
        format!("{values} centred across cells that are not merged; to merge them: {commands}")
    })
}
