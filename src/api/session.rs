//! The library's session.

use std::fmt;
use std::io;
use std::path::Path;

use super::as_path;
use super::snapshot::Snapshot;
use crate::base::clock::Clock;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::command::Request;
use crate::history::StepId;
use crate::render::Medium;
use crate::runner::{Console, RunStop, Runner};
use crate::session::{self, Storage};
use crate::store::Directory;
use crate::table::{Size, Table};

/// A table with its whole history.
///
/// A session and its snapshots share their memory without locks, so they stay on one thread.
pub struct Session(Runner<Reply>);

/// What a command had to say.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// What a script would print: the answer to a query, and nothing for an edit.
    pub output: String,
    /// What a script would warn of, such as values that an import left behind.
    pub warnings: Vec<String>,
}

impl Console for Reply {
    fn print(&mut self, text: &str) -> io::Result<()> {
        self.output.push_str(text);
        Ok(())
    }

    fn warn(&mut self, place: &str, warning: &str) {
        self.warnings.push(format!("{place}{warning}"));
    }

    fn report(&mut self, error: &Error) {
        self.warnings.push(error.to_string());
    }
}

impl Session {
    /// A session in memory, with an empty table of 50 x 50.
    pub fn new() -> Session {
        Session::of(Table::default())
    }

    /// A session in memory, with an empty table of this size.
    ///
    /// # Errors
    ///
    /// Unless the size is from 1 x 1 to 1,048,576 x 16,384.
    pub fn with_size(rows: u32, cols: u32) -> Result<Session> {
        Ok(Session::of(Table::new(Size { rows, cols })?))
    }

    /// A session in memory that goes on from a copy of the session file at `path`.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("menu.cellog");
    /// let mut session = cellog::Session::new();
    /// session.run("SET A1 rice\nSET A1 soup")?;
    /// session.save(&path)?;
    ///
    /// let mut later = cellog::Session::open(&path)?;
    /// assert_eq!(later.run("undo\nPRINT A1")?.output, "rice\n");
    /// # Ok::<(), cellog::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or is no session. If only its last record is cut
    /// short, it opens, and the next [`Reply`] warns of that.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("notes.cellog");
    /// use cellog::{ErrorKind, Session};
    ///
    /// assert_eq!(Session::open(&path).unwrap_err().kind(), ErrorKind::NoSuchSession);
    /// std::fs::write(&path, "my notes").unwrap();
    /// assert_eq!(Session::open(&path).unwrap_err().kind(), ErrorKind::NotASession);
    /// assert_eq!(Session::new().save(&path).unwrap_err().kind(), ErrorKind::WouldOverwrite);
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Session> {
        let mut session = Session::new();
        let request = Request::Load(as_path(path.as_ref())?);
        settle(session.0.run_command(request.into(), ""))?;
        Ok(session)
    }

    /// A session kept in the file at `path`, which is created or continued, as with `--log`.
    /// Whatever [`Session::run`] has accepted is on disk when it returns.
    ///
    /// # Errors
    ///
    /// As [`Session::open`], and if another session is kept in that file now.
    pub fn with_log(path: impl AsRef<Path>) -> Result<Session> {
        let mut session = Session::new();
        session.0.session.keep_in(path.as_ref())?;
        Ok(session)
    }

    /// Runs one command, or several on a line each.
    ///
    /// Every command is available, those that read and write files too: do not pass text that you
    /// do not trust. [`solve`](crate::solve) touches no file.
    ///
    /// # Errors
    ///
    /// At the first command that is refused, which changes nothing. The commands before it stand,
    /// but their output is dropped.
    pub fn run(&mut self, commands: &str) -> Result<Reply> {
        let ran = if commands.contains('\n') {
            self.0.run_text("line", commands)
        } else {
            self.0.run_line(commands)
        };
        let reply = std::mem::take(&mut self.0.console);
        settle(ran).map(|()| reply)
    }

    /// Writes the whole history to `path`, atomically.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or holds history that this session does not.
    pub fn save(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let name = Some(as_path(path.as_ref())?);
        let request = Request::Save { name, force: false };
        settle(self.0.run_command(request.into(), ""))
    }

    /// The number of the current step. Step 0 is the empty table.
    pub fn step(&self) -> u32 {
        self.0.session.history().head().0
    }

    /// The table at the current step.
    ///
    /// # Errors
    ///
    /// Only if the session came from a file whose events make no sense.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.snapshot_at(self.step())
    }

    /// The table at any step, on any branch.
    ///
    /// # Errors
    ///
    /// If there is no such step.
    pub fn snapshot_at(&mut self, step: u32) -> Result<Snapshot> {
        Ok(Snapshot(
            self.0.session.history_mut().table_at(StepId(step))?,
        ))
    }

    fn of(empty: Table) -> Session {
        let session = session::Session::new(
            empty,
            Storage::Memory,
            Directory::new(None),
            Clock::System.now(),
            Progress::default(),
        );
        Session(Runner::new(
            session,
            Reply::default(),
            Medium::default(),
            Clock::System,
        ))
    }
}

impl Default for Session {
    fn default() -> Self {
        Session::new()
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("step", &self.step())
            .finish_non_exhaustive()
    }
}

fn settle(ran: Result<(), RunStop>) -> Result<()> {
    match ran {
        Ok(()) | Err(RunStop::Quit | RunStop::Closed) => Ok(()),
        Err(RunStop::Refused(error) | RunStop::Broken(error)) => Err(error),
    }
}
