//! Lists of steps: `history` and `history --tree`.

use std::collections::BTreeMap;

use super::{DIM, MARK, Page};
use crate::base::text::{escape, pad, quote, width};
use crate::history::{StepId, StepTree};
use crate::session::{FoundStep, ValueUse};

/// Branches nested deeper than this are drawn at this depth.
const DEEPEST: usize = 10;

#[derive(Clone, Copy)]
struct StepRow {
    step: StepId,
    /// How many forks lie between the step and the current line.
    depth: usize,
    starts_branch: bool,
}

impl StepRow {
    fn on_the_line(step: StepId) -> StepRow {
        StepRow {
            step,
            depth: 0,
            starts_branch: false,
        }
    }

    /// Its part of the drawing of the branches.
    fn graph(self, in_effect: bool) -> String {
        let passing = self
            .depth
            .min(DEEPEST)
            .saturating_sub(self.starts_branch.into());
        let fork = if self.starts_branch { "├─" } else { "" };
        let dot = if in_effect { "● " } else { "○ " };
        "│ ".repeat(passing) + fork + dot
    }
}

/// What a list needs to know to mark its rows.
struct StepMarks {
    reverted: BTreeMap<StepId, StepId>,
    tags: BTreeMap<StepId, Vec<String>>,
}

/// The current line, with the steps that are undone.
fn rows_of_line(tree: &StepTree) -> impl Iterator<Item = StepRow> {
    let head = tree.head();
    tree.whole_line(head)
        .into_iter()
        .flat_map(|span| span.iter().map(StepId))
        .filter(move |&step| step != StepId::START || step == head)
        .map(StepRow::on_the_line)
}

/// The current line runs straight down, and every other branch hangs below the step that it leaves.
fn rows_of_tree(tree: &StepTree) -> impl Iterator<Item = StepRow> {
    let forks = tree.forks();
    let mut waiting = vec![StepRow::on_the_line(StepId::START)];
    std::iter::from_fn(move || {
        let row = waiting.pop()?;
        let next = tree.next(row.step);
        waiting.extend(next.map(|step| StepRow {
            step,
            depth: row.depth,
            starts_branch: false,
        }));
        for &step in forks.get(&row.step).into_iter().flatten().rev() {
            if Some(step) != next {
                waiting.push(StepRow {
                    step,
                    depth: row.depth + 1,
                    starts_branch: true,
                });
            }
        }
        Some(row)
    })
}

impl Page<'_> {
    /// The last rows, or else those around the current step.
    pub(super) fn steps(&mut self, asked: Option<u32>, as_tree: bool) {
        let tree = self.history.tree();
        let rows = || -> Box<dyn Iterator<Item = StepRow>> {
            match as_tree {
                true => Box::new(rows_of_tree(tree)),
                false => Box::new(rows_of_line(tree)),
            }
        };
        let total = rows().count();
        let most = asked.map_or(self.medium.detail().most, |most| most as usize);
        let current = rows().position(|row| row.step == tree.head()).unwrap_or(0);
        let last_page = total.saturating_sub(most);
        let first = if current >= last_page {
            last_page
        } else {
            current.saturating_sub(most / 2)
        };

        let marks = self.marks();
        for row in rows().skip(first).take(most) {
            self.step(row, &marks, as_tree, None);
            if self.is_cut_off() {
                return;
            }
        }
        if asked.is_none() {
            let option = if as_tree { " --tree" } else { "" };
            let way = format!("`history {total}{option}` lists all");
            self.left_out(total as u64, most, &way);
        }
    }

    /// The steps that a search found, or the last of them.
    pub(super) fn found_steps(&mut self, found: &[FoundStep], most: Option<u32>) {
        let skipped = most.map_or(0, |most| found.len().saturating_sub(most as usize));
        self.announce((found.len() - skipped) as u64, "step", "no step matches");
        let marks = self.marks();
        let line = self.history.tree().whole_line(self.history.head());
        for &FoundStep { step, evidence } in &found[skipped..] {
            let span = line.get(line.partition_point(|span| span.last < step.0));
            let depth = usize::from(!span.is_some_and(|span| span.contains(step.0)));
            let row = StepRow {
                depth,
                ..StepRow::on_the_line(step)
            };
            self.step(row, &marks, false, evidence);
            if self.is_cut_off() {
                break;
            }
        }
    }

    fn marks(&self) -> StepMarks {
        let mut tags: BTreeMap<StepId, Vec<String>> = BTreeMap::new();
        for (name, &step) in self.history.tags() {
            tags.entry(step)
                .or_default()
                .push(format!("[{}]", quote(name)));
        }
        StepMarks {
            reverted: self.history.reverted(self.history.head()),
            tags,
        }
    }

    fn step(&mut self, row: StepRow, marks: &StepMarks, as_tree: bool, evidence: Option<ValueUse>) {
        let (step, head) = (row.step, self.history.head());
        let undone = row.depth == 0 && step > head;
        let reverted_by = marks.reverted.get(&step);
        let in_effect = row.depth == 0 && !undone && reverted_by.is_none();

        let mut notes = marks.tags.get(&step).cloned().unwrap_or_default();
        notes.extend((row.depth > 0 && !as_tree).then(|| "(on another branch)".into()));
        notes.extend(reverted_by.map(|by| format!("({})", self.history.fate_by(*by))));
        notes.extend(undone.then(|| "(undone)".into()));
        notes.extend((step == head).then(|| "<- current".into()));

        let graph = if as_tree {
            row.graph(in_effect)
        } else {
            String::new()
        };
        let digits = self.history.tree().last().to_string().len();
        let time = self.time_column(self.history.time_of(step));
        let taken =
            |notes: &[String]| digits + time.len() + width(&graph) + width(&notes.join(" ")) + 4;
        let command = self.history.command_of(step);

        // The evidence goes underneath rather than crowd out the command.
        let mut underneath = None;
        if let Some(evidence) = evidence {
            notes.insert(0, self.evidence(evidence));
            if taken(&notes) + width(&command) > self.columns() {
                underneath = Some(notes.remove(0));
            }
        }
        let mut command = self.fit(&command, taken(&notes));
        if !in_effect {
            command = self.medium.paint(DIM, command);
        }
        self.line(format!(
            "{}  {}{graph}{command}  {}",
            self.number(step, digits),
            self.medium.paint(DIM, &time),
            self.medium.paint(MARK, notes.join(" "))
        ));
        if let Some(evidence) = underneath {
            self.line(pad("", digits + 2) + &self.medium.paint(MARK, evidence));
        }
        self.note_under(step, digits);
    }

    /// The step's note, if it has one, under its line in a list whose numbers have so many digits.
    pub(super) fn note_under(&mut self, step: StepId, digits: usize) {
        if let Some(note) = self.history.note_on(step) {
            let note = self.medium.paint(DIM, format!("# {}", escape(note)));
            self.line(pad("", digits + 2) + &note);
        }
    }

    fn evidence(&self, evidence: ValueUse) -> String {
        let (verb, text) = match evidence {
            ValueUse::Wrote(text) => ("wrote", text),
            ValueUse::Replaced(text) => ("replaced", text),
            ValueUse::Lost(text) => ("lost", text),
        };
        format!("{verb} {}", self.value(Some(text)))
    }
}
