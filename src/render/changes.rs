//! What changed: `diff`, `revert` and `amend`.

use anstyle::Style;

use super::{DIM, MARK, NEW, OLD, Page};
use crate::base::phrase::{count, thousands};
use crate::base::text::{cut, pad};
use crate::history::{Step, StepId};
use crate::session::{Rewritten, StepDiff};
use crate::table::{ChangedRange, ChangedRanges, Diff, Dimension, Span};

/// Addresses are lined up in blocks of this many.
const LINED_UP: usize = 1000;

impl Page<'_> {
    pub(super) fn diff(&mut self, from: StepId, to: StepId, comparison: &StepDiff) {
        let size = match comparison.diff.changed {
            _ if comparison.diff.is_empty() => ": no difference".into(),
            cells @ 10.. => format!(": {}", count(cells, "cell")),
            _ => String::new(),
        };
        self.remark(format!("from step {from} to step {to}{size}"));
        self.differences(comparison, "", usize::MAX);
    }

    pub(super) fn would_pick(&mut self, step: StepId, comparison: &StepDiff) {
        let (step, cells) = (
            self.named_step(step),
            count(comparison.diff.changed, "cell"),
        );
        self.line(format!("picking {step} would change {cells}"));
        self.differences(comparison, "  ", usize::MAX);
    }

    /// A dry run lists every change. A revert that was made lists only the first, since `diff` has the rest.
    pub(super) fn rewritten(&mut self, rewritten: &Rewritten, dry_run: bool) {
        let (step, comparison, preview) =
            (&rewritten.step, &rewritten.comparison, &rewritten.preview);
        let what = self.named_step(step.target().unwrap_or_default());
        let (doing, done) = match step {
            Step::Amend(amend) if amend.is_before => ("an edit before", "put an edit before"),
            Step::Amend(_) => ("amending", "amended"),
            Step::Edit(_) | Step::Revert(_) => ("reverting", "reverted"),
        };
        let (cells, head) = (count(comparison.diff.changed, "cell"), self.history.head());
        self.line(match dry_run {
            true => format!("{doing} {what} would change {cells}"),
            false => format!("step {head}: {done} {what}, which changed {cells}"),
        });
        let most = if dry_run {
            usize::MAX
        } else {
            self.medium.detail().most / 3
        };
        self.differences(comparison, "  ", most);

        if !preview.altered.is_empty() {
            self.line(self.medium.paint(MARK, "later steps whose effect differs:"));
        }
        for altered in preview.altered.iter().take(most) {
            let effect = match (altered.cells_before, altered.cells_after) {
                (before, after) if before == after => "gives another result".into(),
                (before, after) => format!(
                    "changes {}, not {}",
                    count(after, "cell"),
                    thousands(before)
                ),
            };
            let command = self.history.command_of(altered.step);
            self.line(format!(
                "  step {} ({}) {effect}",
                altered.step,
                cut(&command, 36)
            ));
        }
        let way = "after `undo`, the same with --dry-run lists all";
        self.left_out(preview.altered.len() as u64, most, way);
        if let Some(step) = preview.compared_up_to {
            self.aside(format!(
                "the steps after {step} were replayed but not compared"
            ));
        }
    }

    /// At most `most` lines about the structure, and as many about cells.
    pub(super) fn differences(
        &mut self,
        StepDiff { old, new, diff }: &StepDiff,
        indent: &str,
        most: usize,
    ) {
        let mut structure = structure(diff);
        for (style, line) in structure.by_ref().take(most) {
            self.line(format!("{indent}{}", self.medium.paint(style, line)));
            if self.is_cut_off() {
                return;
            }
        }
        let (mut left, mut has_more) = (most, structure.next().is_some());
        let batches =
            (diff.changed > 0).then(|| ChangedRanges::new(old, new, self.session.progress()));
        for batch in batches.into_iter().flatten() {
            let shown = &batch[..batch.len().min(left)];
            for ranges in shown.chunks(LINED_UP) {
                self.changed_ranges(ranges, indent);
                if self.is_cut_off() {
                    return;
                }
            }
            left -= shown.len();
            if shown.len() < batch.len() {
                has_more = true;
                break;
            }
        }
        if has_more {
            self.aside(format!("{indent}… and more; `diff` lists all"));
        }
    }

    fn changed_ranges(&mut self, ranges: &[ChangedRange], indent: &str) {
        let mark = |range: &ChangedRange| if range.deleted { "old " } else { "" };
        let place = |range: &ChangedRange| format!("{}{}", mark(range), range.cells);
        let places: Vec<String> = ranges.iter().map(place).collect();
        let columns = places.iter().map(String::len).max().unwrap_or(0);
        for (range, place) in ranges.iter().zip(places) {
            let new = match range.deleted {
                true => self.medium.paint(DIM, "deleted"),
                false => self.medium.paint(NEW, self.value(range.new)),
            };
            let old = self.medium.paint(OLD, self.value(range.old));
            self.line(format!("{indent}{}  {old} -> {new}", pad(&place, columns)));
        }
    }
}

/// A line for each difference in size, lines and merges.
fn structure(diff: &Diff) -> impl Iterator<Item = (Style, String)> {
    let resized = diff
        .resized
        .map(|(old, new)| (Style::new(), format!("size {old} -> {new}")));
    let transposed = diff
        .transposed
        .then(|| (MARK, "rows and columns swapped".into()));
    let deleted = diff
        .deleted
        .iter()
        .map(|&(along, span)| (OLD, lines(along, span) + " deleted"));
    let inserted = diff
        .inserted
        .iter()
        .map(|&(along, span)| (NEW, lines(along, span) + " inserted"));
    let moved = diff.moved.iter().map(|moved| {
        let from = lines(moved.dimension, moved.from);
        let to = moved.dimension.span_label(moved.to);
        (MARK, format!("{from} moved to {to}"))
    });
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
    let of_lines = deleted.chain(inserted).chain(moved);
    let of_merges = reshaped.chain(unmerged).chain(merged);
    resized
        .into_iter()
        .chain(transposed)
        .chain(of_lines)
        .chain(of_merges)
}

/// `row 3`, `columns B:D`.
fn lines(dimension: Dimension, span: Span) -> String {
    let plural = if span.len() == 1 { "" } else { "s" };
    format!(
        "{}{plural} {}",
        dimension.noun(),
        dimension.span_label(span)
    )
}
