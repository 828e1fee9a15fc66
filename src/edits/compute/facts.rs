//! What an expression takes from the imported file: its name, its sheet's, and a text of its title.

use std::ops::Range;

use regex::{CaptureLocations, Regex};

use crate::edits::plan::Plan;
use crate::syntax::{Aspect, ExprNode, Expression, FileFact};
use crate::table::{Cell, EditError, Meter, Rect, Span, Table, TextId};

pub(super) struct Facts {
    /// The text of each of the expression's facts.
    pub(super) texts: Vec<String>,
    /// Where its `TITLE`s found theirs, in the sheet as it was imported.
    pub(super) title_cells: Vec<Cell>,
}

impl Facts {
    pub(super) fn of(expression: &Expression, plan: &mut Plan) -> Result<Facts, EditError> {
        let table = plan.table;
        let (mut texts, mut title_cells) = (Vec::new(), Vec::new());
        for fact in &expression.facts {
            let (Some(source), Some(imported)) = (table.source(), table.as_imported()) else {
                return Err(EditError::refused(
                    format!("{fact} reads the imported file, and this table was not imported"),
                    "write the text itself, in quotes",
                ));
            };
            texts.push(match fact {
                // Both separators count everywhere, so that a session is the same on any system.
                FileFact::File => source.path.rsplit(['/', '\\']).take(1).collect(),
                FileFact::Sheet => source.sheet.clone().unwrap_or_else(|| {
                    plan.warn(|| {
                        Some(format!("{} has no sheets, so {fact} is empty", source.path))
                    });
                    String::new()
                }),
                FileFact::Title(pattern) => {
                    let found = first_match(imported, pattern, &mut plan.meter)?;
                    title_cells.extend(found.map(|(cell, _)| cell));
                    let texts = table.pool().texts();
                    let on_page = || source.page_text.lines().find(|it| pattern.is_match(it));
                    let text = found.map(|(_, text)| texts.get(text)).or_else(on_page);
                    let text = text.ok_or_else(|| {
                        EditError::refused(
                            format!("no cell of {} matches {fact}", source.path),
                            "it searches the sheet as it was imported, one cell at a time, and then \
                             each line of a web page; letter case counts unless the pattern starts \
                             with (?i)",
                        )
                    })?;
                    text[matched_part(pattern, &mut pattern.capture_locations(), text)].into()
                }
            });
        }
        Ok(Facts { texts, title_cells })
    }
}

/// The first cell in reading order whose value the pattern matches.
fn first_match(
    table: &Table,
    pattern: &Regex,
    meter: &mut Meter,
) -> Result<Option<(Cell, TextId)>, EditError> {
    let texts = table.pool().texts();
    let mut first: Option<(Cell, TextId)> = None;
    for column in table.used().rect().into_iter().flat_map(Rect::columns) {
        // Further right, only a match in a higher row comes earlier.
        let last_row = first.map_or(column.rows.last, |(cell, _)| cell.row - 1);
        let Some(rows) = Span::new(1, last_row) else {
            break;
        };
        for (piece, text) in table.values(Rect { rows, ..column }) {
            meter.add(1u32)?;
            if pattern.is_match(texts.get(text)) {
                first = Some((piece.top_left(), text));
                break;
            }
        }
    }
    Ok(first)
}

/// What `MATCH` gives of a text: the first group that took part in the match or, if the pattern has
/// no groups, the whole match. `groups` is the pattern's own scratch space.
pub(super) fn matched_part(
    pattern: &Regex,
    groups: &mut CaptureLocations,
    text: &str,
) -> Range<usize> {
    let part = match groups.len() {
        1 => pattern.find(text).map(|whole| whole.range()),
        count => pattern.captures_read(groups, text).and_then(|_| {
            let (start, end) = (1..count).find_map(|group| groups.get(group))?;
            Some(start..end)
        }),
    };
    part.unwrap_or_default()
}

/// `FILL finds nothing`, if the expression asks for the look of cells that have none.
pub(super) fn lacking_look(
    expression: &Expression,
    table: &Table,
    inputs: &[u32],
    rows: Span,
) -> Option<String> {
    if table.has_look() {
        return None;
    }
    let mut lacking = None;
    expression.root.walk(&mut |node| {
        let &ExprNode::Look(aspect, column) = node else {
            return;
        };
        // A workbook with no other look may still have number formats.
        let has_format = |row| {
            let col = inputs[column];
            table.number_format(Cell { row, col }).is_some()
        };
        if aspect != Aspect::Format || !rows.iter().any(has_format) {
            lacking = lacking.or(Some(aspect));
        }
    });
    Some(format!("{} finds nothing", lacking?.name()))
}
