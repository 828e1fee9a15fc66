//! What an edit did, and the phrases for it that answers share.

use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::base::text::brief;
use crate::syntax::{Letters, Line, Range};
use crate::table::{Cell, Diff, Dimension, EditError, Shape, Span, Table, TextId, Value};

/// How many changed cells an answer may choose its quotes from.
const CELLS_AT_HAND: usize = 512;
/// The most values, and the most runs of lines, that an answer names.
const MOST_NAMED: usize = 3;

pub(crate) struct Effect {
    pub(super) before: Table,
    pub(super) after: Table,
    pub(super) diff: Diff,
}

impl Effect {
    /// It fails only if it is interrupted.
    pub(crate) fn new(
        before: Table,
        after: Table,
        progress: &Progress,
    ) -> Result<Effect, EditError> {
        Ok(Effect {
            diff: Diff::new(&before, &after, CELLS_AT_HAND, progress)?,
            before,
            after,
        })
    }

    /// The cells that a range of the edit meant.
    pub(super) fn area(&self, range: &Range) -> Option<Shape> {
        range.resolve(&self.before, Letters::AsTyped).ok().flatten()
    }

    /// The answer if an open end left `range` without cells.
    pub(super) fn missed(&self, range: &Range) -> Option<String> {
        let is_missed = self.diff.is_empty() && self.area(range).is_none();
        is_missed.then(|| {
            format!(
                "{range} has no cells in the part of the table that is in use ({}), so nothing changed",
                self.before.used()
            )
        })
    }

    /// How many rows, or columns, are new.
    pub(super) fn inserted(&self, dimension: Dimension) -> u32 {
        count_lines(&self.diff.inserted, dimension)
    }

    /// How many rows, or columns, are gone.
    pub(super) fn deleted(&self, dimension: Dimension) -> u32 {
        count_lines(&self.diff.deleted, dimension)
    }

    /// Where a column of the edit stood. The edit has been made, so it is found.
    pub(super) fn column(&self, column: &Line) -> u32 {
        let found = column.resolve(&self.before, Dimension::Col, Letters::AsTyped);
        found.unwrap_or(1)
    }

    /// `3 cells`.
    pub(super) fn cells(&self) -> String {
        count(self.diff.changed, "cell")
    }

    pub(super) fn brief(&self, value: Value) -> String {
        brief(self.after.pool().texts().of(value))
    }

    /// `, such as " a" to "a" in B2`, if any cell changed.
    pub(super) fn instance(&self) -> String {
        let Some(change) = self.diff.cells.first() else {
            return String::new();
        };
        let lead = if self.diff.changed == 1 {
            ":"
        } else {
            ", such as"
        };
        format!(
            "{lead} {} to {} in {}",
            self.brief(change.old),
            self.brief(change.new),
            change.cell
        )
    }

    /// ``; lost "a", `undo` brings it back``, if a value was written over.
    pub(super) fn loss(&self) -> String {
        let lost = &self.diff.old_values;
        if lost.is_empty() {
            return String::new();
        }
        let them = if lost.len() == 1 { "it" } else { "them" };
        format!("; lost {}, `undo` brings {them} back", self.quotes(lost))
    }

    /// ``deleted rows 3,9 with "Total", "12"; `undo` brings them back``; `None` if none was.
    pub(super) fn deletion(&self, dimension: Dimension) -> Option<String> {
        let spans: Vec<Span> = self
            .diff
            .deleted
            .iter()
            .filter(|lines| lines.0 == dimension)
            .map(|lines| lines.1)
            .collect();
        let total: u32 = spans.iter().map(|span| span.len()).sum();
        let first: Vec<String> = spans
            .iter()
            .take(MOST_NAMED)
            .map(|&span| dimension.span_label(span))
            .collect();
        let lines = match (total, spans.len()) {
            (0, _) => return None,
            (1, _) => format!("{} {}", dimension.noun(), first[0]),
            (_, ..=MOST_NAMED) => {
                format!("{} ({})", count(total, dimension.noun()), first.join(", "))
            }
            _ => format!(
                "{} ({}, …)",
                count(total, dimension.noun()),
                first.join(", ")
            ),
        };
        Some(match &self.deleted_values(dimension)[..] {
            [] => format!("deleted {lines}"),
            values => {
                let them = if total == 1 { "it" } else { "them" };
                format!(
                    "deleted {lines} with {}; `undo` brings {them} back",
                    self.quotes(values)
                )
            }
        })
    }

    /// Distinct values that were deleted: the first of each line, since that is its label, and then others.
    fn deleted_values(&self, dimension: Dimension) -> Vec<TextId> {
        let line_of = |cell: Cell| dimension.pick(cell.row, cell.col);
        let (mut lines, mut labels, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for change in self.diff.cells.iter().filter(|change| change.deleted) {
            if lines.contains(&line_of(change.cell)) {
                others.extend(change.old);
            } else {
                lines.push(line_of(change.cell));
                labels.extend(change.old);
            }
        }
        let mut values = Vec::new();
        for text in labels.into_iter().chain(others) {
            if values.len() <= MOST_NAMED && !values.contains(&text) {
                values.push(text);
            }
        }
        values
    }

    /// `"a", "b", "c" and more`.
    pub(super) fn quotes(&self, texts: &[TextId]) -> String {
        let named: Vec<String> = texts
            .iter()
            .take(MOST_NAMED)
            .map(|&text| self.brief(Some(text)))
            .collect();
        named.join(", ")
            + if texts.len() > MOST_NAMED {
                " and more"
            } else {
                ""
            }
    }

    pub(super) fn set(&self, range: &Range, value: Value) -> String {
        let several = if self.diff.changed > 1 {
            format!(" ({})", self.cells())
        } else {
            String::new()
        };
        format!(
            "set {range} to {}{several}{}",
            self.brief(value),
            self.loss()
        )
    }

    pub(super) fn replaced(&self, old: Value, new: Value) -> String {
        if self.diff.is_empty() && old != new {
            return "nothing changed".into();
        }
        let undo = if new.is_none() && self.diff.changed > 0 {
            "; `undo` brings it back"
        } else {
            ""
        };
        format!(
            "replaced {} with {} in {}{undo}",
            self.brief(old),
            self.brief(new),
            self.cells()
        )
    }

    pub(super) fn merged(&self) -> String {
        let Some(shape) = self.diff.merged.first() else {
            return "that is one cell, or is merged already, so nothing changed".into();
        };
        let value = self.after.content(shape.first_cell()).value;
        let value = value
            .map(|text| format!(" as {}", self.brief(Some(text))))
            .unwrap_or_default();
        format!("merged {}{value}{}", groups(&self.diff.merged), self.loss())
    }

    /// `left` says where the values are now, and is left out if there were none.
    pub(super) fn unmerged(&self, left: impl FnOnce(TextId) -> String) -> String {
        let Some(shape) = self.diff.unmerged.first() else {
            return "nothing is merged there, so nothing changed".into();
        };
        let value = self
            .diff
            .old_values
            .first()
            .copied()
            .or(self.before.content(shape.first_cell()).value);
        format!(
            "unmerged {}{}",
            groups(&self.diff.unmerged),
            value.map(left).unwrap_or_default()
        )
    }
}

fn count_lines(lines: &[(Dimension, Span)], dimension: Dimension) -> u32 {
    let spans = lines.iter().filter(|lines| lines.0 == dimension);
    spans.map(|lines| lines.1.len()).sum()
}

fn groups(shapes: &[Shape]) -> String {
    match shapes {
        [shape] if shape.rects().len() <= 4 => shape.to_string(),
        [shape] => format!(
            "{} from {} on",
            count(shape.area(), "cell"),
            shape.first_cell()
        ),
        _ => count(shapes.len(), "group"),
    }
}
