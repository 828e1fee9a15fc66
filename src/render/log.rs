//! `log`: every event, queries and moves too.

use std::ops::ControlFlow;

use super::{DIM, MARK, Page};
use crate::base::phrase::{count, thousands};
use crate::base::text::{escape, quote, quote_path};
use crate::history::{Event, Move, Note};
use crate::store::Logged;

impl Page<'_> {
    /// The `shown` events that end with number `last`.
    pub(super) fn log(&mut self, last: u64, shown: u64) {
        if last == 0 {
            return self.remark("nothing has happened yet");
        }
        let digits = last.to_string().len();
        self.session
            .visit_events(last - shown + 1..=last, |logged| {
                self.logged(&logged, digits);
                match self.is_cut_off() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
        if shown < last {
            self.remark(format!(
                "the last {} of {}; `log {last}` lists all",
                thousands(shown),
                count(last, "event")
            ));
        }
    }

    fn logged(&mut self, logged: &Logged, digits: usize) {
        let times = |verb: &str, count: u32| match count {
            1 => verb.into(),
            _ => format!("{verb} {count}"),
        };
        let mut step = String::new();
        let command = match logged.event {
            None | Some(Event::Edit(_) | Event::Revert(_) | Event::Amend(_) | Event::Pick(_)) => {
                step = format!("(step {})", logged.last_step);
                self.history.command_of(logged.last_step)
            }
            Some(Event::Pull(ref pull)) => {
                step = format!("({})", count(pull.steps.len(), "step"));
                format!("pull {}", quote_path(&pull.session))
            }
            Some(Event::Move(Move::Undo(count))) => times("undo", count),
            Some(Event::Move(Move::Redo(count))) => times("redo", count),
            Some(Event::Move(Move::Goto(step))) => format!("goto {step}"),
            Some(Event::Tag(ref name)) => format!("tag {}", quote(name)),
            Some(Event::Retag(ref name, Some(step))) => format!("tag {} {step}", quote(name)),
            Some(Event::Retag(ref name, None)) => format!("untag {}", quote(name)),
            Some(Event::Annotate(step, ref text)) => format!("note {step} {}", quote(text)),
            Some(Event::Print(cell, at)) => {
                let at = at.map(|step| format!(" @{step}")).unwrap_or_default();
                format!("PRINT {} {}{at}", cell.row, cell.col)
            }
            Some(Event::Note(ref note)) => match &**note {
                Note::Tidy { purposes, .. } => format!("(tidy: {})", escape(&purposes.join(", "))),
                Note::Tidied => "(tidy ended)".into(),
                Note::Spared(line) => format!("(tidy did not need {})", escape(line)),
                Note::Followed { lines, .. } => {
                    format!(
                        "(recipe: {})",
                        escape(lines.lines().last().unwrap_or_default())
                    )
                }
                Note::Waiting(lines) if lines.is_empty() => "(the recipe ended)".into(),
                Note::Waiting(_) => "(the recipe stopped)".into(),
            },
            Some(Event::Shortcuts(_)) => "(where the rows and columns went)".into(),
            Some(Event::Query(ref line)) => escape(line).into(),
            Some(Event::Save(ref name)) => format!("save {}", quote_path(name)),
            Some(Event::Load(ref name)) => format!("load {}", quote_path(name)),
        };
        let time = self.time_column(logged.time);
        self.line(format!(
            "{}  {}{}  {}",
            self.number(logged.number, digits),
            self.medium.paint(DIM, &time),
            self.fit(&command, digits + time.len() + step.len() + 4),
            self.medium.paint(MARK, step)
        ));
    }
}
