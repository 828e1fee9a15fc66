//! Outcomes as text. Nothing here prints, and no value reaches a view unescaped.

mod ack;
mod changes;
mod grid;
mod help;
mod lists;
mod steps;
mod text;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub(crate) use lists::ball;
pub(crate) use text::{cut, escape, pad, width};

use crate::error::Error;
use crate::history::History;
use crate::phrase::thousands;
use crate::session::{Answer, Detail, Done};
use crate::table::{Texts, Value};

pub(crate) const DIM: Style = Style::new().dimmed();
const BOLD: Style = Style::new().bold();
const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();
const MARK: Style = AnsiColor::Yellow.on_default();
const MERGED: Style = AnsiColor::Cyan.on_default();

/// The most entries in a list that no screen limits.
const MOST_LISTED: usize = 1_000_000;

/// Where the text is going.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Look {
    /// `None` for a pipe or a file.
    pub(crate) screen: Option<Screen>,
    pub(crate) colour: bool,
    /// Whether a person is typing, who wants every command answered.
    pub(crate) chatty: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Screen {
    pub(crate) width: usize,
    pub(crate) height: usize,
}

impl Look {
    #[inline]
    pub(crate) fn detail(self) -> Detail {
        let most = self.screen.map_or(MOST_LISTED, |screen| {
            screen.height.saturating_sub(4).max(10)
        });
        Detail {
            acknowledge: self.chatty,
            most,
        }
    }

    pub(crate) fn paint(self, style: Style, text: impl Display) -> String {
        if self.colour {
            format!("{style}{text}{style:#}")
        } else {
            text.to_string()
        }
    }

    /// Adds a value as `PRINT` gives it: exact, except on a terminal.
    #[inline]
    pub(crate) fn print_value(self, out: &mut String, value: Value, texts: &Texts) {
        self.print_exact(out, texts.printed(value));
        out.push('\n');
    }

    #[inline]
    fn print_exact(self, out: &mut String, text: &str) {
        if self.screen.is_some() {
            out.push_str(&text::escape_block(text))
        } else {
            out.push_str(text)
        }
    }

    /// `place` is the script and line that it is about, if any.
    pub(crate) fn warning(self, place: &str, warning: &str) -> String {
        self.labelled(&escape(place), MARK, "warning: ", warning)
    }

    pub(crate) fn error(self, error: &Error) -> String {
        // Editors look for `SCRIPT:LINE:` at the very start.
        let mut text = self.labelled(
            "",
            OLD.bold(),
            if error.has_line() { "" } else { "error: " },
            &error.to_string(),
        );
        for (index, line) in error.hint().into_iter().flat_map(str::lines).enumerate() {
            text += &self.labelled(
                "  ",
                MERGED,
                if index == 0 { "hint: " } else { "      " },
                line,
            );
        }
        text
    }

    /// A message that, on a screen, breaks between words and goes on under its own start.
    fn labelled(self, before: &str, style: Style, label: &str, message: &str) -> String {
        let indent = width(before) + label.len();
        let room = self.screen.map_or(usize::MAX, |screen| {
            screen.width.saturating_sub(indent).max(20)
        });
        let lines = text::wrap(&escape(message), room).join(&format!("\n{}", " ".repeat(indent)));
        format!("{before}{}{lines}\n", self.paint(style, label))
    }
}

/// Text being put together for one outcome.
pub(crate) struct Page<'a> {
    pub(crate) out: &'a mut String,
    pub(crate) look: Look,
    pub(crate) history: &'a History,
}

impl Page<'_> {
    pub(crate) fn answer(&mut self, answer: &Answer) {
        match *answer {
            Answer::History { most, tree: false } => self.line_of_steps(most),
            Answer::History { most, tree: true } => self.tree_of_steps(most),
            Answer::Log(ref events) => self.log(events),
            Answer::DryRun(ref reverted) => self.reverted(reverted, true),
            Answer::Diff { from, to, ref diff } => self.diff(from, to, diff),
            Answer::Blame {
                cell,
                value,
                ref causes,
            } => self.blame(cell, value, causes),
            Answer::Grid {
                ref table,
                rect,
                asked,
                step,
            } => self.grid(table, rect, asked, step),
            Answer::Merges(ref merges) => self.merges(merges),
            Answer::Found { ref first, total } => self.found(first, total),
            Answer::Document(ref text) if text.is_empty() => {
                self.remark("there is nothing to write yet")
            }
            Answer::Document(ref text) => self.look.print_exact(self.out, text),
            Answer::Ball(ref game) => self.out.push_str(&ball(game)),
            Answer::Help(None) => self.overview(),
            Answer::Help(Some(spec)) => self.explain(spec),
        }
    }

    pub(crate) fn done(&mut self, done: &Done) {
        match done {
            Done::Reverted(reverted) => self.reverted(reverted, false),
            _ => self.line(ack::describe(done, self.history)),
        }
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.out.push_str(text.as_ref().trim_end_matches(' '));
        self.out.push('\n');
    }

    /// A line for a person, which a script's reader would not want.
    fn remark(&mut self, text: impl Display) {
        if self.look.chatty {
            self.aside(text);
        }
    }

    fn aside(&mut self, text: impl Display) {
        self.line(self.look.paint(DIM, text));
    }

    /// Says how much of a list was left out, if any, and how to see it.
    fn left_out(&mut self, total: u64, shown: usize, way: &str) {
        if let Some(more) = total.checked_sub(shown as u64).filter(|&more| more > 0) {
            self.aside(format!("… and {} more; {way}", thousands(more)));
        }
    }

    /// A value for a list: in full in a pipe, and cut short on a screen.
    fn value(&self, value: Value) -> String {
        let texts = self.history.pool().texts();
        if self.look.screen.is_some() {
            text::brief(value, &texts)
        } else {
            text::whole(value, &texts)
        }
    }

    /// `text`, cut so that it fits the screen beside `taken` columns.
    fn fit(&self, text: &str, taken: usize) -> String {
        self.look
            .screen
            .map_or(text.into(), |screen| {
                cut(text, screen.width.saturating_sub(taken).max(20))
            })
            .into()
    }
}
