//! Running lines and scripts against a session.
//!
//! Output waits here until the events ahead of it are on disk. Only then does a console get it.

mod batch;
mod input;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc::TryRecvError;

use crate::clock::{Clock, Time};
use crate::command::{self, Command};
use crate::error::Error;
use crate::phrase::count;
use crate::render::{Look, Page};
use crate::session::{CommitError, Outcome, Session};
use batch::Batch;
use input::Piece;

/// A script that never waits is synced whenever this much output, or this much log, has built up.
const GROUP: usize = 1 << 20;

/// Where the runner's words go.
pub(crate) trait Console {
    fn print(&mut self, text: &str) -> io::Result<()>;
    /// `place` is `SCRIPT:LINE: `, or empty.
    fn warn(&mut self, place: &str, warning: &str);
    /// An error after which the run goes on.
    fn report(&mut self, error: &Error);
    /// Whether work is being done, as opposed to waiting for input.
    fn set_busy(&mut self, _busy: bool) {}
}

/// Why a run ended early.
pub(crate) enum Stop {
    Quit,
    /// A command was refused, and changed nothing.
    Refused(Error),
    /// The log, the input or the output failed, or the user interrupted.
    Broken(Error),
    /// Nobody reads the output any more.
    Closed,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Stop::Refused(error)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Stop::Closed,
            _ => Stop::Broken(Error::io("write", Path::new("the output"), &error)),
        }
    }
}

pub(crate) struct Runner<C> {
    pub(crate) session: Session,
    pub(crate) console: C,
    pub(crate) look: Look,
    /// Whether a script goes on after a refused line.
    pub(crate) keep_going: bool,
    /// Whether it has done so.
    pub(crate) went_past_failure: bool,
    /// At the prompt a query is answered, with a warning, even if it cannot be logged. That
    /// leaves the user free to look and to `save` elsewhere.
    at_prompt: bool,
    clock: Clock,
    /// Reading the clock costs more than a small command, so those share a reading.
    now: Time,
    output: String,
    /// The scripts being run, outermost first.
    scripts: Vec<Script>,
}

struct Script {
    name: String,
    file: Option<PathBuf>,
    line: u64,
}

impl<C: Console> Runner<C> {
    pub(crate) fn new(session: Session, console: C, look: Look, clock: Clock) -> Self {
        let (keep_going, went_past_failure, output, scripts) = Default::default();
        Runner {
            session,
            console,
            look,
            keep_going,
            went_past_failure,
            at_prompt: look.chatty,
            clock,
            now: clock.now(),
            output,
            scripts,
        }
    }

    /// Runs one line, and has it on disk and answered on return.
    pub(crate) fn run_line(&mut self, line: &str) -> Result<(), Stop> {
        command::parse(line, self.session.history().pool())?
            .map_or(Ok(()), |command| self.run_command(command, line))
    }

    /// As [`Runner::run_line`], for a command that stands for `line`.
    pub(crate) fn run_command(&mut self, command: Command, line: &str) -> Result<(), Stop> {
        self.now = self.clock.now();
        let result = self.execute(command, line);
        self.flush().and(result)
    }

    /// Runs lines that are at hand, as a script called `name`.
    pub(crate) fn run_text(&mut self, name: &str, text: &str) -> Result<(), Stop> {
        self.within(
            Script {
                name: name.into(),
                file: None,
                line: 0,
            },
            |runner| runner.batch(&Batch::new(text.into())),
        )
    }

    pub(crate) fn run_stream(
        &mut self,
        name: &str,
        input: impl Read + Send + 'static,
    ) -> Result<(), Stop> {
        self.within(
            Script {
                name: name.into(),
                file: None,
                line: 0,
            },
            |runner| runner.stream(input),
        )
    }

    pub(crate) fn run_file(&mut self, path: &Path) -> Result<(), Stop> {
        let input = File::open(path).map_err(|error| Error::io("open", path, &error))?;
        let file = fs::canonicalize(path).ok();
        if file.is_some() && self.scripts.iter().any(|script| script.file == file) {
            return Err(Error::new(format!(
                "{} is already running, so it would never end",
                path.display()
            ))
            .into());
        }
        self.within(
            Script {
                name: path.display().to_string(),
                file,
                line: 0,
            },
            |runner| runner.stream(input),
        )
    }

    /// Commits, and then lets the output go.
    pub(crate) fn flush(&mut self) -> Result<(), Stop> {
        let mut warnings = self.session.take_warnings();
        match self.session.commit(self.now) {
            Ok(()) => {}
            Err(CommitError {
                error,
                rolled_back: false,
            }) if self.at_prompt => warnings.push(format!("{error}; queries are not being logged")),
            Err(CommitError { error, .. }) => {
                self.output.clear();
                let remedy = match self.at_prompt {
                    true => {
                        "that change was not made; free some space, or keep the session with `save PATH` on another disk"
                    }
                    false => {
                        "everything that was answered is in the log; free some space, and continue with the same --log"
                    }
                };
                return Err(Stop::Broken(error.or_hint(remedy)));
            }
        }
        let printed = if self.output.is_empty() {
            Ok(())
        } else {
            self.console.print(&self.output)
        };
        self.output.clear();
        let place = self
            .scripts
            .last()
            .map(|script| format!("{}:{}: ", script.name, script.line))
            .unwrap_or_default();
        warnings
            .iter()
            .for_each(|warning| self.console.warn(&place, warning));
        Ok(printed?)
    }

    fn within(
        &mut self,
        script: Script,
        run: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.scripts.push(script);
        let result = run(self);
        self.scripts.pop();
        self.flush().and(result)
    }

    fn stream(&mut self, input: impl Read + Send + 'static) -> Result<(), Stop> {
        let unreadable = |runner: &Self, error| {
            let name = runner.scripts.last().map_or("", |script| &script.name);
            Stop::Broken(Error::io("read", Path::new(name), &error))
        };
        let pieces = input::read_in_background(input).map_err(|error| unreadable(self, error))?;
        loop {
            let piece = match pieces.try_recv() {
                Err(TryRecvError::Empty) => {
                    self.flush()?;
                    self.console.set_busy(false);
                    let piece = pieces.recv().ok();
                    self.console.set_busy(true);
                    piece
                }
                ready => ready.ok(),
            };
            match piece {
                None => return Ok(()),
                Some(Piece::Lines(batch)) => self.batch(&batch)?,
                Some(Piece::BadLine(error)) => self.next_line(|_| Err(error.into()))?,
                Some(Piece::Failed(error)) => return Err(unreadable(self, error)),
            }
            self.session
                .progress()
                .check()
                .map_err(|interrupted| Stop::Broken(interrupted.into()))?;
            if self.output.len().max(self.session.uncommitted()) >= GROUP {
                self.flush()?;
            }
        }
    }

    fn batch(&mut self, batch: &Batch) -> Result<(), Stop> {
        self.now = self.clock.now();
        let mut reader = batch.reader();
        batch.lines().iter().try_for_each(|&line| {
            self.next_line(|runner| {
                match reader.command(line, runner.session.history().pool())? {
                    Some((command, text)) => runner.execute(command, text),
                    None => Ok(()),
                }
            })
        })
    }

    /// Runs the script's next line, and puts the place on its error.
    #[inline(always)]
    fn next_line(&mut self, run: impl FnOnce(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        if let Some(script) = self.scripts.last_mut() {
            script.line += 1;
        }
        match run(self) {
            Err(Stop::Refused(error)) => self.refused(error),
            result => result,
        }
    }

    #[cold]
    fn refused(&mut self, mut error: Error) -> Result<(), Stop> {
        if let Some(script) = self.scripts.last() {
            error = error.at_line(&script.name, script.line);
        }
        if !self.keep_going || self.session.progress().check().is_err() {
            return Err(Stop::Refused(error));
        }
        self.went_past_failure = true;
        self.flush()?;
        self.console.report(&error);
        Ok(())
    }

    #[inline(always)]
    fn execute(&mut self, command: Command, line: &str) -> Result<(), Stop> {
        let is_small = command.is_small();
        if !is_small {
            self.prepare_for(&command)?;
        }
        match self
            .session
            .execute(command, line, self.now, self.look.detail())?
        {
            Outcome::Nothing => {}
            Outcome::Value(value) => self.look.print_value(
                &mut self.output,
                value,
                &self.session.history().pool().texts(),
            ),
            Outcome::Answer(answer) => self.page().answer(&answer),
            Outcome::Done(done) => self.page().done(&done),
            Outcome::Source(path) => self.source(&path)?,
            Outcome::Quit => return Err(Stop::Quit),
        }
        if !is_small {
            self.now = self.clock.now();
        }
        if self.output.len() >= GROUP || (!is_small && self.session.has_warnings()) {
            self.flush()?;
        }
        Ok(())
    }

    fn prepare_for(&mut self, command: &Command) -> Result<(), Stop> {
        self.session
            .progress()
            .check()
            .map_err(|interrupted| Stop::Broken(interrupted.into()))?;
        // A file is output too, and reading one may take long enough for the user to give up.
        if command.uses_files() {
            self.flush()?;
        }
        self.now = self.clock.now();
        Ok(())
    }

    /// A sourced script is as quiet as any other, and its `quit` ends only itself.
    fn source(&mut self, path: &Path) -> Result<(), Stop> {
        let (chatty, before) = (
            std::mem::take(&mut self.look.chatty),
            self.session.history().tree().last(),
        );
        let result = self.run_file(path);
        self.look.chatty = chatty;
        if let Err(stop @ (Stop::Refused(_) | Stop::Broken(_) | Stop::Closed)) = result {
            return Err(stop);
        }
        if chatty {
            let history = self.session.history();
            let made = count(history.tree().last().0.saturating_sub(before.0), "new step");
            self.output += &format!(
                "ran {}: {made}, now at step {}\n",
                crate::render::escape(&path.to_string_lossy()),
                history.head()
            );
        }
        Ok(())
    }

    fn page(&mut self) -> Page<'_> {
        Page {
            out: &mut self.output,
            look: self.look,
            history: self.session.history(),
        }
    }
}
