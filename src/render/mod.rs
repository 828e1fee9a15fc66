//! Outcomes as text. Nothing here prints, and no value reaches a view unescaped.

mod ack;
mod blame;
mod changes;
mod columns;
mod comparison;
mod grid;
mod help;
mod lists;
mod log;
mod pull;
mod reading;
mod sessions;
mod sheets;
mod steps;
mod tags;
mod tidy;
mod visible;
mod wrap;

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};

pub(crate) use grid::line_set::LineSet;
pub(crate) use grid::patches::{
    GUTTER, GridPatch, Patches, Shapes, Window, fitting, is_number, room_across,
};
pub(crate) use lists::ball;
pub(crate) use sessions::{no_sessions, sessions};
pub(crate) use visible::visibly;
use wrap::fill;
pub(crate) use wrap::fold;

use crate::base::clock::Time;
use crate::base::error::Error;
use crate::base::phrase::thousands;
use crate::base::text::{EMPTY, cut, escape, escape_block, pad};
use crate::edits::EDITS;
use crate::history::{History, StepId};
use crate::session::{Answer, Detail, Session};
use crate::table::{Texts, Value};

pub(crate) const DIM: Style = Style::new().dimmed();
const BOLD: Style = Style::new().bold();
const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();
const MARK: Style = AnsiColor::Yellow.on_default();
const MERGED: Style = AnsiColor::Cyan.on_default();

/// The most columns of a screen that a value takes in a list.
const LISTED_WIDTH: usize = 40;
/// The indent of the later lines of a message that starts with `SCRIPT:LINE:`. That may be very long, so
/// they are not lined up under the text.
const AFTER_PLACE: usize = 4;

/// On a narrower screen, lists leave out times, and `describe` is no table.
const NARROW: usize = 60;

/// Where the text is going.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Medium {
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

impl Medium {
    #[inline]
    pub(crate) fn detail(self) -> Detail {
        let most = self
            .screen
            .map_or(usize::MAX, |screen| screen.height.saturating_sub(4).max(10));
        Detail {
            acknowledge: self.chatty,
            most,
        }
    }

    pub(crate) fn paint(self, style: Style, text: impl Display) -> String {
        let text = text.to_string();
        if self.colour && !text.is_empty() {
            format!("{style}{text}{style:#}")
        } else {
            text
        }
    }

    /// Adds a value as `PRINT` gives it: exact, except on a terminal.
    #[inline]
    pub(crate) fn print_value(self, out: &mut String, value: Value, texts: &Texts) {
        match self.screen {
            Some(_) => out.push_str(&escape_block(texts.printed(value))),
            None => out.push_str(texts.printed(value)),
        }
        out.push('\n');
    }

    /// A line that, on a screen, breaks between words and goes on indented.
    pub(crate) fn wrapped(self, line: &str) -> String {
        let indent = line.len() - line.trim_start_matches(' ').len() + 2;
        self.hanging(line, indent)
    }

    fn hanging(self, line: &str, indent: usize) -> String {
        match self.screen {
            Some(screen) => fill(line, screen.width, indent.min(screen.width / 3)) + "\n",
            None => format!("{line}\n"),
        }
    }

    /// `place` is the script and line that it is about, if any. On a screen, a command at its end
    /// gets a line of its own and is not broken, so that it can be copied.
    pub(crate) fn warning(self, place: &str, warning: &str) -> String {
        let (label, warning) = ("warning: ", escape(warning));
        let start = format!("{}{}", escape(place), self.paint(MARK, label));
        let indent = if place.is_empty() {
            label.len()
        } else {
            AFTER_PLACE
        };
        match self.screen.and(split_off_command(&warning)) {
            Some((finding, command)) => {
                let finding = self.hanging(&format!("{start}{finding}:"), indent);
                format!("{finding}  {command}\n")
            }
            None => self.hanging(&(start + &warning), indent),
        }
    }

    pub(crate) fn error(self, error: &Error) -> String {
        let cause = error.to_string();
        let mut text = match error.has_line() {
            // Editors look for `SCRIPT:LINE:` at the very start.
            true => self.hanging(&escape(&cause), AFTER_PLACE),
            false => self.labelled(OLD.bold(), "error: ", &cause),
        };
        let mut label = "  hint: ";
        for line in error.hint().into_iter().flat_map(str::lines) {
            text += &self.labelled(MERGED, label, line);
            label = "        ";
        }
        text
    }

    /// A message that, on a screen, breaks between words and goes on under its own start.
    fn labelled(self, style: Style, label: &str, message: &str) -> String {
        let line = self.paint(style, label) + &escape(message);
        self.hanging(&line, label.len())
    }
}

/// The two parts of `rows 4 and 7 look like totals: DELETE ROW 4,7`.
fn split_off_command(message: &str) -> Option<(&str, &str)> {
    let mut splits = message
        .match_indices(": ")
        .map(|(at, _)| (&message[..at], &message[at + 2..]));
    splits.find(|(_, rest)| {
        let word = rest.split(' ').next();
        EDITS.iter().any(|edit| Some(edit.signature.name) == word)
    })
}

/// The text of one outcome, written as it is made.
pub(crate) struct Page<'a> {
    out: &'a mut dyn fmt::Write,
    /// Once a write has failed, the rest is left out.
    written: fmt::Result,
    medium: Medium,
    history: &'a History,
    session: &'a Session,
}

impl<'a> Page<'a> {
    pub(crate) fn new(
        out: &'a mut dyn fmt::Write,
        medium: Medium,
        session: &'a Session,
    ) -> Page<'a> {
        Page {
            out,
            written: Ok(()),
            medium,
            history: session.history(),
            session,
        }
    }

    /// It fails if `out` did. The caller writes an [`Answer::Stream`] itself.
    pub(crate) fn answer(mut self, answer: &Answer) -> fmt::Result {
        match *answer {
            Answer::History { most, tree } => self.steps(most, tree),
            Answer::FoundSteps { ref found, most } => self.found_steps(found, most),
            Answer::Columns(ref profiles) => self.describe(profiles),
            Answer::Values(ref tally) => self.values(tally),
            Answer::Log { last, shown } => self.log(last, shown),
            Answer::RewriteDryRun(ref rewritten) => self.rewritten(rewritten, true),
            Answer::PickDryRun(step, ref comparison) => self.would_pick(step, comparison),
            Answer::Diff {
                from,
                to,
                ref comparison,
            } => self.diff(from, to, comparison),
            Answer::ChangesAcrossImport {
                from,
                to,
                ref changes,
            } => self.changes_across_import(from, to, changes),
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
                ref filter,
            } => self.grid(table, rect, asked, step, filter.as_ref()),
            Answer::Merges(ref merges) => self.merges(merges),
            Answer::Found(ref search) => self.found(search),
            Answer::Recipe {
                ref script,
                is_unchecked,
            } => self.recipe(script, is_unchecked),
            Answer::Stream(_) => {}
            Answer::PullDryRun(ref pulled) => self.pulled(pulled, true),
            Answer::Sheets(ref sheets) => self.sheets(sheets),
            Answer::Reading {
                ref table,
                ref reading,
                asked,
            } => self.reading(table, reading, asked),
            Answer::Signs(ref signs) => signs.lines().for_each(|line| self.row(line)),
            Answer::Tables(ref reading) => self.tables(reading),
            Answer::Sums(ref reading) => self.sums(reading),
            Answer::Offers(ref offers) => self.offers(offers),
            Answer::Tags => self.tags(),
            Answer::Sessions(ref all) => self.sessions(all),
            Answer::Ball(ref game) => self.write(&ball(game)),
            Answer::Help(page) => self.help(page),
        }
        self.written
    }

    fn recipe(&mut self, script: &str, is_unchecked: bool) {
        match self.medium.screen {
            _ if script.is_empty() => self.remark("there is nothing to write yet"),
            Some(_) => self.write(&escape_block(script)),
            None => self.write(script),
        }
        if is_unchecked {
            self.remark("as typed; `recipe --checked` makes it safe for next month's file");
        }
    }

    /// A line of prose, which breaks between words on a narrow screen.
    fn line(&mut self, text: impl AsRef<str>) {
        self.write(&self.medium.wrapped(text.as_ref().trim_end_matches(' ')));
    }

    /// A line of a drawing, which has been made to fit.
    fn row(&mut self, text: &str) {
        self.write(&format!("{}\n", text.trim_end_matches(' ')));
    }

    fn write(&mut self, text: &str) {
        self.written = self.written.and_then(|()| self.out.write_str(text));
    }

    /// Whether a long list should stop: nobody takes more of it, or the user has interrupted.
    fn is_cut_off(&self) -> bool {
        self.written.is_err() || self.session.progress().check().is_err()
    }

    /// A line for a person, which a script's reader would not want.
    fn remark(&mut self, text: impl Display) {
        if self.medium.chatty {
            self.aside(text);
        }
    }

    fn aside(&mut self, text: impl Display) {
        self.line(self.medium.paint(DIM, text));
    }

    /// Says how much of a list was left out, if any, and how to see it.
    fn left_out(&mut self, total: u64, shown: usize, way: &str) {
        if let Some(more) = total.checked_sub(shown as u64).filter(|&more| more > 0) {
            self.aside(format!("… and {} more; {way}", thousands(more)));
        }
    }

    /// The number that starts a line of a list, in a column of so many digits.
    fn number(&self, number: impl Display, digits: usize) -> String {
        self.medium.paint(BOLD, pad(&number.to_string(), digits))
    }

    /// `step 3 (SET B2 tea)`.
    fn named_step(&self, step: StepId) -> String {
        format!("step {step} ({})", cut(&self.history.command_of(step), 32))
    }

    /// A value for a list: in full in a pipe, and cut short on a screen.
    fn value(&self, value: Value) -> String {
        let texts = self.history.pool().texts();
        match (value, self.medium.screen) {
            (None, _) => EMPTY.into(),
            (Some(text), None) => visibly(texts.get(text)),
            (Some(text), Some(_)) => visibly(&cut(texts.get(text), LISTED_WIDTH)),
        }
    }

    /// The column of a list that has a time, with the gap after it.
    fn time_column(&self, time: Time) -> String {
        if self.is_narrow() {
            String::new()
        } else {
            format!("{time}  ")
        }
    }

    fn is_narrow(&self) -> bool {
        self.columns() < NARROW
    }

    /// How wide a line may be.
    fn columns(&self) -> usize {
        self.medium.screen.map_or(usize::MAX, |screen| screen.width)
    }

    /// `text`, cut so that it fits the screen beside `taken` columns.
    fn fit(&self, text: &str, taken: usize) -> String {
        match self.medium.screen {
            Some(screen) => cut(text, screen.width.saturating_sub(taken).max(20)).into(),
            None => text.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_from_a_script_goes_on_a_little_indented_and_its_command_stays_whole() {
        let screen = Some(Screen {
            width: 40,
            height: 12,
        });
        let (pipe, look) = (
            Medium::default(),
            Medium {
                screen,
                ..Medium::default()
            },
        );
        let command = "DELETE ROWS WHERE [Store] IN \"Busan total\" Sum";
        let warning = format!("rows 4 and 7 look like totals: {command}");
        assert_eq!(
            look.warning("march.csv: -c:1: ", &warning),
            format!("march.csv: -c:1: warning: rows 4 and 7\n    look like totals:\n  {command}\n")
        );
        assert_eq!(pipe.warning("", &warning), format!("warning: {warning}\n"));
        let error = Error::new("row 51 is outside the table (50 x 50)").at_line("a.txt", 3);
        assert_eq!(
            look.error(&error),
            "a.txt:3: row 51 is outside the table (50\n    x 50)\n"
        );
    }
}
