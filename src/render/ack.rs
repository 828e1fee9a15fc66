//! The one line that answers a change at the prompt.

use super::steps::command_of;
use crate::history::{History, Move, StepId};
use crate::phrase::count;
use crate::session::Done;
use crate::table::{Action, Cell, Diff, Dimension, Edit, Range, Rect, Shape, Table, TextId, Value};
use crate::text::{brief, cut, escape, quote, quoted};

pub(super) fn describe(done: &Done, history: &History) -> String {
    let (head, steps) = (history.head(), count(history.tree().last().0, "step"));
    let line = match done {
        Done::Edited { edit, diff, table } => {
            format!("step {head}: {}", Edited { diff, table }.describe(edit))
        }
        Done::Imported {
            path,
            sheet,
            used,
            merges,
            replaced,
        } => {
            let sheet = sheet
                .as_ref()
                .map(|name| format!(", sheet {}", quoted(name)))
                .unwrap_or_default();
            let (rows, cols, merges) = (
                count(used.rows, "row"),
                count(used.cols, "column"),
                count(*merges, "merge"),
            );
            let undo = if *replaced {
                "; `undo` brings the old table back"
            } else {
                ""
            };
            format!("step {head}: imported {path}{sheet}: {rows}, {cols}, {merges}{undo}")
        }
        Done::Reverted(reverted) => format!("step {head}: reverted step {}", reverted.target),
        &Done::Moved { how, from } => moved(how, from, history),
        Done::Tagged {
            name,
            was: Some(was),
        } if *was != head => {
            format!(
                "moved the tag {} from step {was} to step {head}",
                quote(name)
            )
        }
        Done::Tagged { name, .. } => format!("tagged step {head} as {}", quote(name)),
        Done::Saved(path) => format!("saved {steps} to {}", path.display()),
        Done::Loaded(path) => format!("loaded {}: {steps}, now at step {head}", path.display()),
        Done::Exported { path, used } => {
            format!(
                "wrote {} and {} to {path}",
                count(used.rows, "row"),
                count(used.cols, "column")
            )
        }
        Done::WroteRecipe { path, edits } => format!("wrote {} to {path}", count(*edits, "edit")),
    };
    escape(&line).into()
}

fn moved(how: Move, from: StepId, history: &History) -> String {
    let head = history.head();
    let named = |step| format!("step {step} ({})", cut(&command_of(history, step), 32));
    match how {
        Move::Undo(1) => format!("undid {}; `redo` brings it back", named(from)),
        Move::Undo(n) => {
            format!("undid {n} steps, now at step {head}; `redo {n}` brings them back")
        }
        Move::Redo(1) => format!("redid {}", named(head)),
        Move::Redo(n) => format!("redid {n} steps, now at step {head}"),
        Move::Goto(_) if head == from => format!("already at {}", named(head)),
        Move::Goto(_) => format!("now at {}; `goto {from}` goes back", named(head)),
    }
}

/// What an edit changed, and the table after it.
struct Edited<'a> {
    diff: &'a Diff,
    table: &'a Table,
}

impl Edited<'_> {
    fn describe(&self, edit: &Edit) -> String {
        let cells = count(self.diff.changed, "cell");
        let lines = |dimension: Dimension, n: u32| {
            format!("{}{}", dimension.noun(), if n == 1 { "" } else { "s" })
        };
        match *edit {
            Edit::Update(cell, value) => self.set(Rect::from(cell).into(), value),
            Edit::UpdateAll(old, new) if self.diff.is_empty() && Some(old) != new => {
                self.matched_nothing(old, new)
            }
            Edit::UpdateAll(old, new) => self.replaced(Some(old), new),
            Edit::Merge(..) => self.merged(),
            Edit::Unmerge(cell) => self.unmerged(Some(cell)),
            Edit::Resize(size) => format!("the table is now {size}"),
            Edit::Over(ref over) => match **over {
                (range, _) if self.diff.is_empty() && self.table.resolve(range) == Ok(None) => {
                    format!(
                        "{range} has no cells in the used area ({}), so nothing changed",
                        self.table.used()
                    )
                }
                (_, Action::Fill(_)) if self.diff.is_empty() => {
                    "nothing to fill; for merged cells, use UNMERGE RANGE fill".into()
                }
                (range, Action::Set(value)) => self.set(range, value),
                (_, Action::Merge) => self.merged(),
                (_, Action::Unmerge) => self.unmerged(None),
                (_, Action::UnmergeAndFill) if self.diff.is_empty() => self.unmerged(None),
                (_, Action::UnmergeAndFill) => {
                    format!(
                        "unmerged {}, with the value in every member",
                        self.groups(&self.diff.unmerged)
                    )
                }
                (_, Action::Replace(old, new)) => self.replaced(old, new),
                (_, Action::Fill(_)) => format!("filled {cells}"),
            },
            Edit::Insert {
                dimension,
                before,
                count: n,
                ..
            } => {
                format!(
                    "inserted {} before {} {}",
                    count(n, dimension.noun()),
                    dimension.noun(),
                    dimension.label(before)
                )
            }
            Edit::Delete(dimension, span) => {
                let held = self
                    .old_values()
                    .map(|values| format!(" with {values}; `undo` brings it back"));
                format!(
                    "deleted {} {}{}",
                    lines(dimension, span.len()),
                    dimension.span_label(span),
                    held.unwrap_or_default()
                )
            }
            Edit::Header(rows) => {
                format!(
                    "made {} {} into one header row",
                    lines(Dimension::Row, rows.len()),
                    Dimension::Row.span_label(rows)
                )
            }
            Edit::Import(ref import) => format!("imported {}", import.source.path),
        }
    }

    fn set(&self, range: Range, value: Value) -> String {
        let several = if self.diff.changed > 1 {
            format!(" ({})", count(self.diff.changed, "cell"))
        } else {
            String::new()
        };
        format!(
            "set {range} to {}{several}{}",
            self.brief(value),
            self.loss()
        )
    }

    fn replaced(&self, old: Value, new: Value) -> String {
        if self.diff.is_empty() && old.is_some() && old != new {
            return format!(
                "no whole value there is {}, so nothing changed",
                self.brief(old)
            );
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
            count(self.diff.changed, "cell")
        )
    }

    fn matched_nothing(&self, old: TextId, new: Value) -> String {
        let texts = self.table.pool().texts();
        let cell = Range::parse(texts.get(old)).and_then(Range::closed);
        let word = new.map_or(texts.printed(None).into(), |new| quote(texts.get(new)));
        let way =
            cell.map(|cell| format!("; to write to that cell: SET {cell} {}", cut(&word, 30)));
        format!(
            "no cell holds {}, so nothing changed{}",
            self.brief(Some(old)),
            way.unwrap_or_default()
        )
    }

    fn merged(&self) -> String {
        let Some(shape) = self.diff.merged.first() else {
            return "already one cell or group, so nothing changed".into();
        };
        let value = self
            .table
            .styled(shape.first_cell())
            .map(|(text, _)| format!(" as {}", self.brief(Some(text))));
        format!(
            "merged {}{}{}",
            self.groups(&self.diff.merged),
            value.unwrap_or_default(),
            self.loss()
        )
    }

    fn unmerged(&self, cell: Option<Cell>) -> String {
        if self.diff.unmerged.is_empty() {
            return "nothing is merged there, so nothing changed".into();
        }
        let stays = match (cell, self.diff.old_values.first()) {
            (Some(cell), Some(&text)) => format!("; {} stays in {cell}", self.brief(Some(text))),
            (None, Some(_)) => "; a value stays in its first cell only".into(),
            (_, None) => String::new(),
        };
        format!("unmerged {}{stays}", self.groups(&self.diff.unmerged))
    }

    fn groups(&self, shapes: &[Shape]) -> String {
        match shapes {
            [shape] if shape.rects().len() <= 4 => shape.to_string(),
            [shape] => format!(
                "{} from {} on",
                count(
                    shape.rects().iter().map(|rect| rect.area()).sum::<u64>(),
                    "cell"
                ),
                shape.first_cell()
            ),
            _ => count(shapes.len(), "group"),
        }
    }

    fn loss(&self) -> String {
        let them = if self.diff.old_values.len() == 1 {
            "it"
        } else {
            "them"
        };
        self.old_values()
            .map(|values| format!("; lost {values}, `undo` brings {them} back"))
            .unwrap_or_default()
    }

    fn old_values(&self) -> Option<String> {
        let old = &self.diff.old_values;
        let named: Vec<String> = old
            .iter()
            .take(Diff::OLD_VALUES - 1)
            .map(|&text| self.brief(Some(text)))
            .collect();
        (!old.is_empty()).then(|| {
            named.join(", ")
                + if old.len() > named.len() {
                    " and more"
                } else {
                    ""
                }
        })
    }

    fn brief(&self, value: Value) -> String {
        brief(self.table.pool().texts().of(value))
    }
}
