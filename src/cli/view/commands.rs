//! Running ordinary commands from the view, and showing the table as they leave it.

use tui_input::Input;

use super::moment::Moment;
use super::pane::{Listing, Pane};
use super::state::{InputField, Mode, View, ViewPurpose};
use crate::base::error::{Error, Result};
use crate::cli::captured::Captured;
use crate::command::{self, Command, Query, Request};
use crate::edits::Scrutiny;
use crate::history::{Step, StepId};
use crate::session::{Needle, Viewpoint};
use crate::syntax::Range;
use crate::table::{Cell, Pool};

/// What a command may do, as far as the view cares.
enum Permission {
    Looks(Listing),
    Changes(Listing),
}

fn permission_for(line: &str) -> Result<Permission> {
    let request = match command::parse(line, &Pool::default())? {
        None | Some(Command::Print(..)) => return Ok(Permission::Looks(Listing::Text)),
        Some(Command::Other(request)) => request,
        Some(_) => return Ok(Permission::Changes(Listing::Text)),
    };
    Ok(match *request {
        Request::Query(Query::Source(_) | Query::Discard(_)) => Permission::Changes(Listing::Text),
        Request::Query(Query::Offers) => Permission::Looks(Listing::Offers),
        Request::Tidy(_) => Permission::Changes(Listing::Offers),
        Request::Query(Query::History { .. } | Query::Blame(..)) => {
            Permission::Looks(Listing::Steps)
        }
        Request::Query(Query::Find { .. } | Query::Merges(_) | Query::Diff(..)) => {
            Permission::Looks(Listing::Cells)
        }
        Request::Query(_) => Permission::Looks(Listing::Text),
        _ => Permission::Changes(Listing::Text),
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
        if matches!(permission_for(&command)?, Permission::Changes(_)) {
            self.check_writable()?;
        }
        self.made.push(command.clone());
        self.recalled.push(command.clone());
        self.run_command(&command)
    }

    /// The cursor keeps its address.
    pub(super) fn run_command(&mut self, line: &str) -> Result<()> {
        match permission_for(line)? {
            Permission::Looks(listing) => {
                let (ran, captured) = self.capture(line);
                self.present(line, listing, &captured.text)?;
                if let Some(viewpoint) = captured.viewpoint {
                    self.look_from(viewpoint)?;
                }
                if let Some(line) = captured.offer {
                    self.mode = Mode::Typing(InputField::Command(0), Input::new(line));
                }
                ran
            }
            Permission::Changes(listing) => {
                let cursor = self.cursor;
                let (ran, captured) = self.change(line)?;
                self.scroll_to(cursor);
                self.present(line, listing, &captured.text)?;
                ran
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

    /// As [`View::capture`], and then shows the table as the command left it.
    fn change(&mut self, line: &str) -> Result<(Result<()>, Captured)> {
        self.check_writable()?;
        let before = (self.head(), self.runner.session.history().tree().last());
        let (ran, captured) = self.capture(line);
        // A script may have made steps before it failed or was interrupted, and `load` brings other texts.
        let interrupted = self.runner.session.progress().check();
        self.runner.session.progress().reset();
        self.return_to_now()?;
        // The text that made a column wide may be gone.
        self.viewport.forget_widths();
        let history = self.runner.session.history();
        let has_gone_on = before != (self.head(), history.tree().last()) && self.head() >= before.0;
        // After an import every cell is new, so marking them would tell nothing.
        let is_import = matches!(history.step(self.head()), Some(Step::Edit(edit)) if edit.as_import().is_some());
        if !has_gone_on || is_import {
            self.moment.drop_marks();
        }
        if let Some((text, needle)) = &mut self.sought {
            *needle = Needle::text(text, true, self.moment.table.pool())?;
        }
        if interrupted.is_err() {
            self.runner.session.progress().interrupt();
        }
        Ok((ran, captured))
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
        let reverted = history
            .preview(&Step::Revert(step), Scrutiny::Replay)?
            .table;
        self.show(Moment::new(step, reverted, Some(now)));
        self.pane = Some(Pane::new(
            format!("revert {step}"),
            Listing::Text,
            &captured.text,
        ));
        self.mode = Mode::Confirming(step);
        Ok(())
    }

    /// Puts the command of the step that is looked at on the last line, to be changed.
    pub(super) fn offer_amend(&mut self) -> Result<()> {
        self.check_writable()?;
        self.run_command(&format!("amend {}", self.moment.step))
    }

    pub(super) fn answer_revert(&mut self, step: StepId, is_wanted: bool) -> Result<()> {
        (self.mode, self.pane) = (Mode::Moving, None);
        if !is_wanted {
            self.say("nothing was reverted");
            return self.look_at(step);
        }
        let line = format!("revert {step}");
        let (ran, captured) = self.change(&line)?;
        self.made.push(line.clone());
        ran?;
        // The report has just been read, so it is shown again only if it has a warning.
        if captured.has_complaints {
            return self.present(&line, Listing::Text, &captured.text);
        }
        let head = self.head();
        self.say(format!("step {head}: reverted step {step}; u undoes that"));
        Ok(())
    }

    fn check_writable(&self) -> Result<()> {
        match self.purpose {
            ViewPurpose::Edit => Ok(()),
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
