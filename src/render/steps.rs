//! Lists of steps and events: `history`, `history --tree` and `log`.

use std::collections::BTreeMap;

use super::text::{escape, pad, width};
use super::{BOLD, DIM, MARK, Page};
use crate::command::{quote, spell};
use crate::history::{Event, History, Move, Step, StepId};
use crate::phrase::{count, thousands};
use crate::store::{Entry, Logged};

/// Branches nested deeper than this are drawn at this depth.
const DEEPEST: usize = 10;

/// The command that made a step.
pub(super) fn command_of(history: &History, step: StepId) -> String {
    match history.step(step) {
        Some(Step::Edit(edit)) => spell(edit, &history.pool().texts()),
        Some(Step::Revert(target)) => format!("revert {target}"),
        None => "the empty table".into(),
    }
}

#[derive(Clone, Copy)]
struct Row {
    step: StepId,
    /// How many forks lie between the step and the current line.
    depth: usize,
    starts_branch: bool,
}

impl Page<'_> {
    pub(super) fn line_of_steps(&mut self, most: Option<u32>) {
        let (tree, head) = (self.history.tree(), self.history.head());
        let mut spans: Vec<_> = tree.line(head).collect();
        spans.reverse();
        let steps = spans
            .into_iter()
            .chain(tree.onward(head))
            .flat_map(|span| span.iter().map(StepId));
        let rows = steps
            .filter(|&step| step != StepId::START || step == head)
            .map(|step| Row {
                step,
                depth: 0,
                starts_branch: false,
            });
        self.rows_of_steps(&rows.collect::<Vec<_>>(), most, false);
    }

    /// The current line runs straight down, and every other branch hangs below the step that it leaves.
    pub(super) fn tree_of_steps(&mut self, most: Option<u32>) {
        let tree = self.history.tree();
        let forks = tree.forks();
        let (mut rows, mut waiting) = (
            Vec::new(),
            vec![Row {
                step: StepId::START,
                depth: 0,
                starts_branch: false,
            }],
        );
        while let Some(row) = waiting.pop() {
            rows.push(row);
            let next = tree.next(row.step);
            waiting.extend(next.map(|step| Row {
                step,
                depth: row.depth,
                starts_branch: false,
            }));
            let others = forks
                .get(&row.step)
                .into_iter()
                .flatten()
                .rev()
                .filter(|&&step| Some(step) != next);
            waiting.extend(others.map(|&step| Row {
                step,
                depth: row.depth + 1,
                starts_branch: true,
            }));
        }
        self.rows_of_steps(&rows, most, true);
    }

    /// The last rows, or else those around the current step.
    fn rows_of_steps(&mut self, rows: &[Row], asked: Option<u32>, as_tree: bool) {
        let head = self.history.head();
        let most = asked.map_or(self.look.detail().most, |most| most as usize);
        let current = rows.iter().position(|row| row.step == head).unwrap_or(0);
        let last_page = rows.len().saturating_sub(most);
        let first = if current >= last_page {
            last_page
        } else {
            current.saturating_sub(most / 2)
        };
        let shown = &rows[first..rows.len().min(first + most)];

        let reverted = self.history.reverted();
        let mut tags: BTreeMap<StepId, Vec<String>> = BTreeMap::new();
        self.history.tags().iter().for_each(|(name, &step)| {
            tags.entry(step)
                .or_default()
                .push(format!("[{}]", quote(name)))
        });
        let digits = self.history.tree().last().to_string().len();
        for &Row {
            step,
            depth,
            starts_branch,
        } in shown
        {
            let undone = depth == 0 && step > head;
            let mut marks = tags.remove(&step).unwrap_or_default();
            marks.extend(reverted.get(&step).map(|by| format!("(reverted by {by})")));
            marks.extend(undone.then(|| "(undone)".into()));
            marks.extend((step == head).then(|| "<- current".into()));
            let marks = marks.join(" ");

            let in_effect = depth == 0 && !undone && !reverted.contains_key(&step);
            let rails = "│ ".repeat(depth.min(DEEPEST).saturating_sub(starts_branch.into()))
                + if starts_branch { "├─" } else { "" };
            let graph = if as_tree {
                rails + if in_effect { "● " } else { "○ " }
            } else {
                String::new()
            };
            let (number, time) = (
                pad(&step.to_string(), digits),
                self.history.time_of(step).to_string(),
            );
            let command = self.fit(
                &command_of(self.history, step),
                digits + time.len() + width(&graph) + width(&marks) + 6,
            );
            let command = if in_effect {
                command
            } else {
                self.look.paint(DIM, command)
            };
            let marks = if marks.is_empty() {
                marks
            } else {
                self.look.paint(MARK, marks)
            };
            self.line(format!(
                "{}  {}  {graph}{command}  {marks}",
                self.look.paint(BOLD, number),
                self.look.paint(DIM, time)
            ));
        }
        if asked.is_none() {
            let way = format!(
                "`history {}{}` lists all",
                rows.len(),
                if as_tree { " --tree" } else { "" }
            );
            self.left_out(rows.len() as u64, shown.len(), &way);
        }
    }

    pub(super) fn log(&mut self, events: &[Logged]) {
        let Some(last) = events.last() else {
            return self.remark("nothing has happened yet");
        };
        let digits = last.number.to_string().len();
        for Logged {
            number,
            time,
            entry,
        } in events
        {
            let (command, step) = match *entry {
                Entry::Step(step) => (command_of(self.history, step), format!("(step {step})")),
                Entry::Other(ref event) => (self.spell_event(event), String::new()),
            };
            let (number, time) = (pad(&number.to_string(), digits), time.to_string());
            let command = self.fit(&command, digits + time.len() + step.len() + 6);
            let step = if step.is_empty() {
                step
            } else {
                self.look.paint(MARK, step)
            };
            self.line(format!(
                "{}  {}  {command}  {step}",
                self.look.paint(BOLD, number),
                self.look.paint(DIM, time)
            ));
        }
        if last.number > events.len() as u64 {
            self.remark(format!(
                "the last {} of {}; `log N` lists more",
                thousands(events.len() as u64),
                count(last.number, "event")
            ));
        }
    }

    fn spell_event(&self, event: &Event) -> String {
        let times = |verb: &str, count: u32| {
            if count == 1 {
                verb.into()
            } else {
                format!("{verb} {count}")
            }
        };
        match *event {
            Event::Edit(ref edit) => spell(edit, &self.history.pool().texts()),
            Event::Revert(step) => format!("revert {step}"),
            Event::Move(Move::Undo(count)) => times("undo", count),
            Event::Move(Move::Redo(count)) => times("redo", count),
            Event::Move(Move::Goto(step)) => format!("goto {step}"),
            Event::Tag(ref name) => format!("tag {}", quote(name)),
            Event::Print(cell, None) => format!("PRINT {} {}", cell.row, cell.col),
            Event::Print(cell, Some(step)) => format!("PRINT {} {} @{step}", cell.row, cell.col),
            Event::Query(ref line) => escape(line).into(),
            Event::Save(ref name) => format!("save {}", quote(name)),
            Event::Load(ref name) => format!("load {}", quote(name)),
        }
    }
}
