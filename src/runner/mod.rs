//! Running lines and scripts against a session.
//!
//! Output waits here until the events ahead of it are on disk. Only then does a console get it.

mod answers;
mod batch;
mod input;
mod outlet;
mod script;

use std::io;
use std::path::Path;

use crate::base::clock::{Clock, Time};
use crate::base::error::Error;
use crate::base::progress::Interrupted;
use crate::command::{self, Command};
use crate::render::{Medium, Page};
use crate::session::{CommitError, Done, Outcome, Session, Viewpoint};
use answers::CutAnswer;
pub(crate) use outlet::print_file;
use script::RunningScript;

/// A script that never waits is synced whenever this much output, or this much log, has built up.
const GROUP: usize = 1 << 20;

/// Where the runner's words go.
pub(crate) trait Console {
    fn print(&mut self, text: &str) -> io::Result<()>;
    /// Part of a file that is not text.
    fn print_bytes(&mut self, _bytes: &[u8]) -> io::Result<()> {
        Err(io::Error::other("it is not text"))
    }
    /// `place` is `SCRIPT:LINE: `, or empty.
    fn warn(&mut self, place: &str, warning: &str);
    /// An error after which the run goes on.
    fn report(&mut self, error: &Error);
    /// Whether work is being done, as opposed to waiting for input.
    fn set_busy(&mut self, _busy: bool) {}
    /// Whether it is a terminal that the view can take over.
    fn has_screen(&self) -> bool {
        false
    }
    /// Lets the user go on from this line, as if they had typed it so far.
    fn offer(&mut self, _line: &str) {}
    /// Opens the view. It is called only if there is a screen.
    fn view(_runner: &mut Runner<Self>, _viewpoint: Viewpoint) -> Result<(), RunStop>
    where
        Self: Sized,
    {
        Ok(())
    }
}

pub(crate) fn no_screen() -> Error {
    Error::new("the view needs a terminal that can draw, for its keys and its screen")
        .with_hint("`show` prints the grid anywhere")
}

/// Why a run ended early.
pub(crate) enum RunStop {
    Quit,
    /// A command was refused, and changed nothing.
    Refused(Error),
    /// The log, the input or the output failed, or the user interrupted.
    Broken(Error),
    /// Nobody reads the output any more.
    Closed,
}

impl From<Error> for RunStop {
    fn from(error: Error) -> Self {
        RunStop::Refused(error)
    }
}

impl From<Interrupted> for RunStop {
    fn from(interrupted: Interrupted) -> Self {
        RunStop::Broken(interrupted.into())
    }
}

impl From<io::Error> for RunStop {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => RunStop::Closed,
            _ => RunStop::Broken(Error::io("write", Path::new("the output"), &error)),
        }
    }
}

pub(crate) struct Runner<C> {
    pub(crate) session: Session,
    pub(crate) console: C,
    pub(crate) medium: Medium,
    /// Whether a script goes on after a refused line.
    pub(crate) keep_going: bool,
    /// Whether it has done so.
    pub(crate) went_past_failure: bool,
    /// Whether others run the same script on other inputs, so that they would all use the same files.
    pub(crate) is_one_of_several: bool,
    /// At the prompt a query is answered, with a warning, even if it cannot be logged. That
    /// leaves the user free to look and to `save` elsewhere.
    at_prompt: bool,
    clock: Clock,
    /// Reading the clock costs more than a small command, so those share a reading.
    now: Time,
    output: String,
    /// The scripts being run, outermost first.
    scripts: Vec<RunningScript>,
    /// How many rows of the screen an answer may take, while a typed line runs.
    page_rows: Option<usize>,
    unread: Option<CutAnswer>,
}

impl<C: Console> Runner<C> {
    pub(crate) fn new(session: Session, console: C, medium: Medium, clock: Clock) -> Self {
        Runner {
            session,
            console,
            medium,
            keep_going: false,
            went_past_failure: false,
            is_one_of_several: false,
            at_prompt: medium.chatty,
            clock,
            now: clock.now(),
            output: String::new(),
            scripts: Vec::new(),
            page_rows: None,
            unread: None,
        }
    }

    /// Runs one line, and has it on disk and answered on return.
    pub(crate) fn run_line(&mut self, line: &str) -> Result<(), RunStop> {
        command::parse(line, self.session.history().pool())?
            .map_or(Ok(()), |command| self.run_command(command, line))
    }

    /// As [`Runner::run_line`], for a command that stands for `line`.
    pub(crate) fn run_command(&mut self, command: Command, line: &str) -> Result<(), RunStop> {
        self.now = self.clock.now();
        let result = self.execute(command, line);
        self.flush().and(result)
    }

    /// Commits, and then lets the output go.
    pub(crate) fn flush(&mut self) -> Result<(), RunStop> {
        let mut warnings = self.session.take_warnings();
        match self.session.commit(self.now) {
            Ok(()) => warnings.extend(self.session.take_warnings()),
            Err(CommitError {
                error,
                rolled_back: false,
            }) if self.at_prompt => warnings.push(format!("{error}; queries are not being logged")),
            Err(CommitError { error, .. }) => {
                self.output.clear();
                let remedy = match self.at_prompt {
                    true => {
                        "that change was not made; free some space, or save the session to a path on another disk"
                    }
                    false => {
                        "everything that was answered is in the log; free some space, and continue with the same --log"
                    }
                };
                return Err(RunStop::Broken(error.or_hint(remedy)));
            }
        }
        let printed = if self.output.is_empty() {
            Ok(())
        } else {
            self.console.print(&self.output)
        };
        self.output.clear();
        self.warn(&warnings);
        Ok(printed?)
    }

    fn warn(&mut self, warnings: &[String]) {
        let script = self.scripts.last();
        let place = script.map(|script| format!("{}:{}: ", script.name, script.line));
        for warning in warnings {
            self.console.warn(place.as_deref().unwrap_or(""), warning);
        }
    }

    #[inline(always)]
    fn execute(&mut self, command: Command, line: &str) -> Result<(), RunStop> {
        let is_small = command.is_small();
        if !is_small {
            self.prepare_for(&command)?;
        }
        let tree = self.session.history().tree();
        let before = self.medium.chatty.then(|| (tree.last(), tree.undone()));
        match self
            .session
            .execute(command, line, self.now, self.medium.detail())?
        {
            Outcome::Nothing => {}
            Outcome::Value(value) => self.medium.print_value(
                &mut self.output,
                value,
                &self.session.history().pool().texts(),
            ),
            Outcome::Answer(answer) => self.answer(answer)?,
            Outcome::Done(done) => {
                Page::new(&mut self.output, self.medium, &self.session).done(&done);
                if let Some((last, Some(undone))) = before
                    && !matches!(*done, Done::Loaded(_))
                    && self.session.history().head() > last
                {
                    Page::new(&mut self.output, self.medium, &self.session).branched(undone);
                }
            }
            Outcome::Source(script) => self.source(&script.0, script.1)?,
            Outcome::View(viewpoint) => self.view(*viewpoint)?,
            Outcome::Offer(line) => self.console.offer(&line),
            Outcome::Quit => return Err(RunStop::Quit),
        }
        if !is_small {
            self.now = self.clock.now();
        }
        if self.output.len() >= GROUP || (!is_small && self.session.has_warnings()) {
            self.flush()?;
        }
        Ok(())
    }

    /// Whether a change is put on disk as it is made.
    pub(crate) fn keeps_changes(&self) -> bool {
        self.at_prompt || self.session.given_log().is_some()
    }

    /// What is typed in the view is no part of a script that opened it.
    fn view(&mut self, viewpoint: Viewpoint) -> Result<(), RunStop> {
        self.flush()?;
        let scripts = std::mem::take(&mut self.scripts);
        let result = C::view(self, viewpoint);
        self.scripts = scripts;
        result
    }

    fn prepare_for(&mut self, command: &Command) -> Result<(), RunStop> {
        self.unread = None;
        self.session.progress().check()?;
        if command.needs_the_screen() && !self.console.has_screen() {
            return Err(no_screen().into());
        }
        // The log is synced before a file is used. A file that is written must not be ahead of the log,
        // and reading one may take so long that the user kills the program.
        if command.uses_files() {
            if self.is_one_of_several && !matches!(command, Command::Edit(_)) {
                let error = Error::new(
                    "with several inputs, a script cannot read or write a table, a session or a recipe",
                );
                return Err(error
                    .with_hint("leave that line out; -o writes the stacked table")
                    .into());
            }
            self.flush()?;
        }
        self.now = self.clock.now();
        Ok(())
    }
}
