//! The ordinary commands that the view sends, and what becomes of their answers.

use super::moment::Moment;
use super::pane::{Listing, Pane, Target};
use super::state::{Mode, Purpose, View};
use crate::base::error::{Error, Result};
use crate::cli::captured::Captured;
use crate::cli::terminal::Terminal;
use crate::command::{self, Command, Query, Request};
use crate::history::StepId;
use crate::render::{Medium, fill, visibly};
use crate::runner::Stop;
use crate::session::{Needle, Viewpoint};
use crate::syntax::Range;
use crate::table::{Cell, Pool};

/// How many lines of a long answer are fetched at a time.
const LINES_AHEAD: usize = 2000;

/// What a command may do, as far as the view cares.
#[derive(PartialEq)]
enum Reach {
    Looks(Listing),
    Changes,
}

fn reach(line: &str) -> Result<Reach> {
    let request = match command::parse(line, &Pool::default())? {
        None | Some(Command::Print(..)) => return Ok(Reach::Looks(Listing::Text)),
        Some(Command::Other(request)) => request,
        Some(_) => return Ok(Reach::Changes),
    };
    Ok(match *request {
        Request::Query(Query::Source(_)) => Reach::Changes,
        Request::Query(Query::History { .. } | Query::Blame(..)) => Reach::Looks(Listing::Steps),
        Request::Query(Query::Find { .. } | Query::Merges(_) | Query::Diff(..)) => {
            Reach::Looks(Listing::Cells)
        }
        Request::Query(_) => Reach::Looks(Listing::Text),
        _ => Reach::Changes,
    })
}

impl View<'_> {
    /// What was typed after `:`. An address alone moves the cursor.
    pub(super) fn run_typed(&mut self, line: &str) -> Result<()> {
        let range = Range::parse(line).and_then(|range| range.closed());
        if let Some(rect) = range {
            self.visit(rect.top_left());
        } else if let Ok(row) = line.parse() {
            self.visit(Cell { row, ..self.cursor });
        } else if line == "q" {
            self.closing = Some(Ok(()));
        } else {
            return self.run_command(line);
        }
        Ok(())
    }

    /// Runs a command that a key stands for. It is shown, and ↑ after `:` brings it back.
    pub(super) fn make(&mut self, command: String) -> Result<()> {
        if reach(&command)? == Reach::Changes {
            self.check_writable()?;
        }
        self.made.push(command.clone());
        self.recalled.push(command.clone());
        self.run_command(&command)
    }

    /// The cursor keeps its address.
    pub(super) fn run_command(&mut self, line: &str) -> Result<()> {
        match reach(line)? {
            Reach::Looks(listing) => {
                let (ran, captured) = self.capture(line);
                self.present(line, listing, &captured.text);
                if let Some(viewpoint) = captured.viewpoint {
                    self.look_from(viewpoint)?;
                }
                ran
            }
            Reach::Changes => {
                let cursor = self.cursor;
                let ran = self.change(line);
                self.scroll_to(cursor);
                ran.map(|_| ())
            }
        }
    }

    /// What `view` does when the view is open already.
    fn look_from(&mut self, Viewpoint { cell, step, filter }: Viewpoint) -> Result<()> {
        if step.is_some() || self.moment.step != self.head() {
            self.set_filter(None);
            self.look_at(step.unwrap_or(self.head()))?;
        }
        self.set_filter(filter);
        self.go_to(cell);
        Ok(())
    }

    fn change(&mut self, line: &str) -> Result<Captured> {
        self.check_writable()?;
        let before = (self.head(), self.runner.session.history().tree().last());
        let (ran, captured) = self.capture(line);
        // A script may have made steps before it failed or was interrupted, and `load` brings other texts.
        let interrupted = self.runner.session.progress().check();
        self.runner.session.progress().reset();
        self.return_to_now()?;
        if before == (self.head(), self.runner.session.history().tree().last())
            || self.head() < before.0
        {
            self.moment.drop_marks();
        }
        if let Some((text, needle)) = &mut self.sought {
            *needle = Needle::text(text, true, self.moment.table.pool())?;
        }
        if interrupted.is_err() {
            self.runner.session.progress().interrupt();
        }
        self.present(line, Listing::Text, &captured.text);
        ran.map(|()| captured)
    }

    fn capture(&mut self, line: &str) -> (Result<()>, Captured) {
        self.runner.medium = Medium {
            colour: false,
            ..Terminal::look(true)
        };
        let ran = self.runner.run_line_paged(line, LINES_AHEAD);
        (self.settle(ran), self.take_captured())
    }

    fn take_captured(&mut self) -> Captured {
        let captured = self.runner.console.captured.as_mut();
        captured.map(std::mem::take).unwrap_or_default()
    }

    fn settle(&mut self, ran: Result<(), Stop>) -> Result<()> {
        match ran {
            Ok(()) => {}
            Err(Stop::Refused(error) | Stop::Broken(error)) => return Err(error),
            Err(stop) => self.closing = Some(Err(stop)),
        }
        Ok(())
    }

    /// One sentence goes on the last line, and anything longer in the pane.
    fn present(&mut self, line: &str, listing: Listing, text: &str) {
        let lines: Vec<&str> = text.lines().collect();
        let is_one_sentence =
            lines.len() <= 2 && lines.iter().skip(1).all(|it| it.starts_with("  "));
        self.pane = None;
        if !is_one_sentence || (listing == Listing::Steps && !text.is_empty()) {
            let mut pane = Pane::new(line, listing, text);
            pane.select_step(self.moment.step);
            self.pane = Some(pane);
        } else if !text.is_empty() {
            let parts: Vec<&str> = lines.into_iter().map(str::trim).collect();
            self.say(parts.join(" "));
        }
    }

    /// Moves about `lines` down the pane, and takes the view along.
    pub(super) fn scroll_pane(&mut self, lines: isize) -> Result<()> {
        let is_near_end = |pane: &Pane| {
            pane.top
                .saturating_add_signed(lines)
                .saturating_add(2 * pane.height)
                >= pane.lines.len()
        };
        let mut more = String::new();
        if self.pane.as_ref().is_some_and(is_near_end) {
            let wanted = lines.unsigned_abs().clamp(LINES_AHEAD, 50 * LINES_AHEAD);
            let read = self.runner.read_on(Some(wanted));
            more = self.take_captured().text;
            self.settle(read)?;
        }
        let Some(pane) = &mut self.pane else {
            return Ok(());
        };
        pane.add(&more);
        let target = pane.scroll(lines);
        self.follow(target)
    }

    pub(super) fn select_in_pane(&mut self, line: usize) -> Result<()> {
        let target = self.pane.as_mut().and_then(|pane| pane.select_line(line));
        self.follow(target)
    }

    /// Takes the view to what is selected in the pane.
    fn follow(&mut self, target: Option<Target>) -> Result<()> {
        match target {
            Some(Target::Step(step)) if step != self.moment.step => self.look_at(step)?,
            Some(Target::Cell(cell)) => self.visit(cell),
            _ => {}
        }
        Ok(())
    }

    /// Shows a text of the view's own in the pane.
    pub(super) fn show_text(&mut self, title: &str, lines: impl Iterator<Item = (String, usize)>) {
        let width = Terminal::look(true)
            .screen
            .map_or(80, |screen| screen.width);
        let lines = lines.map(|(line, indent)| fill(&line, width, indent) + "\n");
        self.runner.drop_unread();
        self.pane = Some(Pane::new(title, Listing::Text, &lines.collect::<String>()));
    }

    pub(super) fn show_whole_value(&mut self) {
        let width = Terminal::look(true)
            .screen
            .map_or(80, |screen| screen.width);
        let text = visibly(&self.moment.text(self.cursor));
        let lines = crate::render::fold(&text, width, usize::MAX).into_iter();
        self.show_text(&self.cursor.to_string(), lines.map(|line| (line, 0)));
    }

    pub(super) fn blame(&mut self) -> Result<()> {
        self.run_command(&format!("blame {}{}", self.cursor, self.at_step()))
    }

    /// Shows what reverting the step that is looked at would give, and waits for a yes.
    pub(super) fn offer_revert(&mut self) -> Result<()> {
        self.check_writable()?;
        let step = self.moment.step;
        let (ran, captured) = self.capture(&format!("revert {step} --dry-run"));
        ran?;
        let history = self.runner.session.history_mut();
        let now = history.table_at(history.head())?;
        let reverted = history.preview_revert(step)?.table;
        self.show(Moment::new(step, reverted, Some(now)));
        self.pane = Some(Pane::new(
            format!("revert {step}"),
            Listing::Text,
            &captured.text,
        ));
        self.mode = Mode::Confirming(step);
        Ok(())
    }

    pub(super) fn answer_revert(&mut self, step: StepId, is_wanted: bool) -> Result<()> {
        (self.mode, self.pane) = (Mode::Moving, None);
        if !is_wanted {
            self.say("nothing was reverted");
            return self.look_at(step);
        }
        let captured = self.change(&format!("revert {step}"))?;
        // The report has just been read.
        if !captured.has_complaints {
            self.pane = None;
            self.say(format!(
                "step {}: reverted step {step}; u undoes that",
                self.head()
            ));
        }
        Ok(())
    }

    fn check_writable(&self) -> Result<()> {
        match self.purpose {
            Purpose::Edit => Ok(()),
            _ => Err(Error::new("this view is read-only")
                .with_hint("to edit, type `view` at the prompt")),
        }
    }

    /// Fails unless the cells on the screen are those that an edit would meet.
    pub(super) fn check_editable(&self) -> Result<()> {
        self.check_writable()?;
        let step = self.moment.step;
        if step == self.head() {
            return Ok(());
        }
        let error = Error::new(format!("step {step} is only being looked at"));
        Err(error.with_hint(format!(
            "Esc returns to now, and `:goto {step}` moves the session here"
        )))
    }
}
