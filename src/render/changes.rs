//! What changed and why: `diff`, `revert` and `blame`.

use super::steps::command_of;
use super::{BOLD, DIM, MARK, NEW, OLD, Page};
use crate::history::{Cause, Reason, StepId};
use crate::phrase::count;
use crate::session::Reverted;
use crate::table::{Cell, CellChange, Diff, Dimension, MovedLines, Span, Value};
use crate::text::{cut, pad, width};

const SEE_ALL: &str = "to list all, send a script's output to a file or a pipe";

impl Page<'_> {
    pub(super) fn diff(&mut self, from: StepId, to: StepId, diff: &Diff) {
        self.remark(format!(
            "from step {from} to step {to}{}",
            if diff.is_empty() {
                ": no difference"
            } else {
                ""
            }
        ));
        self.differences(diff, "");
    }

    pub(super) fn reverted(
        &mut self,
        Reverted {
            target,
            diff,
            preview,
        }: &Reverted,
        dry_run: bool,
    ) {
        let what = format!(
            "step {target} ({})",
            cut(&command_of(self.history, *target), 32)
        );
        let cells = count(diff.changed, "cell");
        self.line(match dry_run {
            true => format!("reverting {what} would change {cells}"),
            false => format!(
                "step {}: reverted {what}, which changed {cells}",
                self.history.head()
            ),
        });
        self.differences(diff, "  ");

        let most = self.look.detail().most / 2;
        if !preview.altered.is_empty() {
            self.line(self.look.paint(MARK, "later steps whose effect differs:"));
        }
        for altered in preview.altered.iter().take(most) {
            let effect = match (altered.cells_before, altered.cells_after) {
                (before, after) if before == after => "gives another result".into(),
                (before, after) => format!("changes {}, not {before}", count(after, "cell")),
            };
            self.line(format!(
                "  step {} ({}) {effect}",
                altered.step,
                cut(&command_of(self.history, altered.step), 36)
            ));
        }
        self.left_out(preview.altered.len() as u64, most, SEE_ALL);
        if let Some(step) = preview.compared_up_to {
            self.aside(format!(
                "the steps after {step} were replayed but not compared"
            ));
        }
    }

    /// A line for each difference in size, lines and merges.
    fn structure(&self, diff: &Diff, indent: &str) -> impl Iterator<Item = String> {
        let lines = |dimension: Dimension, span: Span| {
            let plural = if span.len() == 1 { "" } else { "s" };
            format!(
                "{}{plural} {}",
                dimension.noun(),
                dimension.span_label(span)
            )
        };
        let transposed = diff
            .transposed
            .then(|| (MARK, "rows and columns swapped".into()));
        let deleted = diff
            .deleted
            .iter()
            .map(move |&(dimension, span)| (OLD, lines(dimension, span) + " deleted"));
        let inserted = diff
            .inserted
            .iter()
            .map(move |&(dimension, span)| (NEW, lines(dimension, span) + " inserted"));
        let moved = diff.moved.iter().map(
            move |&MovedLines {
                      dimension,
                      from,
                      to,
                  }| {
                (
                    MARK,
                    format!(
                        "{} moved to {}",
                        lines(dimension, from),
                        dimension.span_label(to)
                    ),
                )
            },
        );
        let reshaped = diff.reshaped.iter().map(|(was, is)| {
            let verb = if is.area() < was.area() {
                "shrank"
            } else {
                "grew"
            };
            (MARK, format!("the merge {was} {verb} to {is}"))
        });
        let unmerged = diff
            .unmerged
            .iter()
            .map(|shape| (OLD, format!("unmerged {shape}")));
        let merged = diff
            .merged
            .iter()
            .map(|shape| (NEW, format!("merged {shape}")));
        let all = transposed
            .into_iter()
            .chain(deleted)
            .chain(inserted)
            .chain(moved)
            .chain(reshaped)
            .chain(unmerged)
            .chain(merged);
        let resized = diff
            .resized
            .iter()
            .map(|(old, new)| format!("size {old} -> {new}"));
        resized.chain(
            all.map(move |(style, line)| self.look.paint(style, self.fit(&line, indent.len()))),
        )
    }

    fn differences(&mut self, diff: &Diff, indent: &str) {
        let structure = self.structure(diff, indent);
        let total =
            diff.resized.iter().len() + usize::from(diff.transposed) + diff.structure_count();

        // Neither kind of line may crowd the other off the screen.
        let most = self.look.detail().most;
        let mut rows: Vec<String> = structure
            .take(most - diff.cells.len().min(most / 2))
            .collect();
        let cells = &diff.cells[..diff.cells.len().min(most - rows.len())];
        let columns = cells
            .iter()
            .map(|change| change.cell.to_string().len())
            .max()
            .unwrap_or(0);
        rows.extend(cells.iter().map(
            |&CellChange {
                 deleted,
                 cell,
                 old,
                 new,
             }| {
                let (cell, old) = (
                    pad(&cell.to_string(), columns),
                    self.look.paint(OLD, self.value(old)),
                );
                match deleted {
                    true => format!("old {cell}  {old} -> {}", self.look.paint(DIM, "deleted")),
                    false => format!("{cell}  {old} -> {}", self.look.paint(NEW, self.value(new))),
                }
            },
        ));
        rows.iter()
            .for_each(|row| self.line(format!("{indent}{row}")));
        self.left_out(total as u64 + diff.changed, rows.len(), SEE_ALL);
    }

    pub(super) fn blame(&mut self, cell: Cell, value: Value, causes: &[Cause]) {
        if causes.is_empty() {
            return self.line(format!(
                "{cell} is empty, and no step in effect has changed it"
            ));
        }
        self.remark(format!("{cell} is {}", self.value(value)));
        let shown = &causes[..causes.len().min(self.look.detail().most)];
        let commands: Vec<String> = shown
            .iter()
            .map(|cause| self.fit(&command_of(self.history, cause.step), 50))
            .collect();
        let (digits, columns) = (
            causes[0].step.to_string().len(),
            commands
                .iter()
                .map(|command| width(command))
                .max()
                .unwrap_or(0),
        );
        for (cause, command) in shown.iter().zip(commands) {
            let step = self.look.paint(BOLD, pad(&cause.step.to_string(), digits));
            self.line(format!(
                "{step}  {}  {}",
                pad(&command, columns.min(40)),
                self.reason(cause.reason)
            ));
        }
        self.left_out(causes.len() as u64, shown.len(), SEE_ALL);
    }

    fn reason(&self, reason: Reason) -> String {
        match reason {
            Reason::Wrote(cell, None) => format!("left {cell} empty"),
            Reason::Wrote(cell, value) => format!("wrote {} in {cell}", self.value(value)),
            Reason::Replaced { old, new } | Reason::Reverted { old, new } => {
                format!("turned {} into {}", self.value(old), self.value(new))
            }
            Reason::Merged { carried, displaced } => {
                let merged = carried.map_or("merged it".into(), |(from, text)| {
                    format!("carried {} from {from}", self.value(Some(text)))
                });
                merged
                    + &displaced
                        .map(|text| format!(", displacing {}", self.value(Some(text))))
                        .unwrap_or_default()
            }
            Reason::Unmerged { old, new } if old != new => {
                format!("unmerged it, and {} stayed elsewhere", self.value(old))
            }
            Reason::Unmerged { new: None, .. } => "unmerged it".into(),
            Reason::Unmerged { new, .. } => format!("unmerged it, keeping {}", self.value(new)),
            Reason::Copied { from, old, new } if old == new => {
                format!("copied {} from {from}", self.value(Some(new)))
            }
            Reason::Copied { from, old, new } => format!(
                "made {} from {} in {from}",
                self.value(Some(new)),
                self.value(Some(old))
            ),
            Reason::Moved {
                from,
                to,
                earlier: 0,
            } => format!("moved it from {from} to {to}"),
            Reason::Moved { from, to, earlier } => {
                format!(
                    "with {}, moved it from {from} to {to}",
                    count(earlier, "earlier step")
                )
            }
            Reason::Inserted => "inserted it".into(),
        }
    }
}
