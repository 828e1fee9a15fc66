//! Running scripts: text at hand, a file or a stream, and scripts within scripts.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc::TryRecvError;

use super::batch::LineBatch;
use super::input::{self, ScriptInput};
use super::{Console, GROUP, RunStop, Runner};
use crate::base::error::Error;
use crate::base::phrase::count;
use crate::base::text::escape;
use crate::render::Page;
use crate::session::{Like, Outcome};

/// A script that is being run, and how far it has come.
pub(super) struct RunningScript {
    pub(super) name: String,
    file: Option<PathBuf>,
    pub(super) line: u64,
}

impl<C: Console> Runner<C> {
    /// Runs lines that are at hand, as a script called `name`.
    pub(crate) fn run_text(&mut self, name: &str, text: &str) -> Result<(), RunStop> {
        self.within(name, None, |runner| {
            runner.batch(&LineBatch::new(text.into()))
        })
    }

    /// Runs a session's checked recipe. Nothing goes on past one of its guards.
    pub(crate) fn run_like(&mut self, like: &Like) -> Result<(), RunStop> {
        self.now = self.clock.now();
        self.session.like_source = Some(like.source().clone());
        let followed = self
            .session
            .follow_like(like, self.now, self.medium.detail());
        if let Ok(Outcome::Done(done)) = &followed {
            Page::new(&mut self.output, self.medium, &self.session).done(done);
        }
        let warnings = self.session.take_warnings();
        self.flush()?;
        for warning in warnings {
            self.console.warn(&format!("{}: ", like.name), &warning);
        }
        Ok(followed.map(drop).map_err(|error| error.at(&like.name))?)
    }

    pub(crate) fn run_stream(
        &mut self,
        name: &str,
        input: impl Read + Send + 'static,
    ) -> Result<(), RunStop> {
        self.within(name, None, |runner| runner.stream(name, input))
    }

    pub(crate) fn run_file(&mut self, path: &Path) -> Result<(), RunStop> {
        let input = File::open(path).map_err(|error| Error::io("open", path, &error))?;
        self.run_opened(path, input)
    }

    fn run_opened(&mut self, path: &Path, input: File) -> Result<(), RunStop> {
        let name = path.display().to_string();
        let file = fs::canonicalize(path).ok();
        if file.is_some() && self.scripts.iter().any(|script| script.file == file) {
            let cause = format!("{name} is already running, so it would never end");
            return Err(Error::new(cause).into());
        }
        self.within(&name, file, |runner| runner.stream(&name, input))
    }

    /// A sourced script is as quiet as any other, and its `quit` ends only itself.
    pub(super) fn source(&mut self, path: &Path, input: File) -> Result<(), RunStop> {
        let chatty = std::mem::take(&mut self.medium.chatty);
        let before = self.session.history().tree().last();
        let result = self.run_opened(path, input);
        self.medium.chatty = chatty;
        if !matches!(result, Ok(()) | Err(RunStop::Quit)) {
            return result;
        }
        if chatty {
            let history = self.session.history();
            let made = count(history.tree().last().0.saturating_sub(before.0), "new step");
            self.output += &self.medium.wrapped(&format!(
                "ran {}: {made}, now at step {}",
                escape(&path.to_string_lossy()),
                history.head()
            ));
        }
        Ok(())
    }

    fn within(
        &mut self,
        name: &str,
        file: Option<PathBuf>,
        run: impl FnOnce(&mut Self) -> Result<(), RunStop>,
    ) -> Result<(), RunStop> {
        self.scripts.push(RunningScript {
            name: name.into(),
            file,
            line: 0,
        });
        let result = run(self);
        self.scripts.pop();
        self.flush().and(result)
    }

    fn stream(&mut self, name: &str, input: impl Read + Send + 'static) -> Result<(), RunStop> {
        let unreadable = |error| RunStop::Broken(Error::io("read", Path::new(name), &error));
        let (inputs, reader) = input::read_in_background(input).map_err(unreadable)?;
        loop {
            let input = match inputs.try_recv() {
                Err(TryRecvError::Empty) => {
                    self.flush()?;
                    self.console.set_busy(false);
                    let input = self.session.progress().wait_for(&inputs);
                    self.console.set_busy(true);
                    input?
                }
                ready => ready.ok(),
            };
            match input {
                None => {
                    // Under Wine, a thread that ends just as the program does can crash it.
                    let _ = reader.join();
                    return Ok(());
                }
                Some(ScriptInput::Lines(batch)) => self.batch(&batch)?,
                Some(ScriptInput::BadLine(error)) => self.next_line(|_| Err(error.into()))?,
                Some(ScriptInput::Failed(error)) => return Err(unreadable(error)),
            }
            self.session.progress().check()?;
            if self.output.len().max(self.session.uncommitted()) >= GROUP {
                self.flush()?;
            }
        }
    }

    fn batch(&mut self, batch: &LineBatch) -> Result<(), RunStop> {
        self.now = self.clock.now();
        let mut reader = batch.reader();
        for &line in batch.lines() {
            self.next_line(|runner| {
                match reader.command(line, runner.session.history().pool())? {
                    Some((command, text)) => runner.execute(command, text),
                    None => Ok(()),
                }
            })?;
        }
        Ok(())
    }

    /// Runs the script's next line, and puts the place on its error.
    #[inline(always)]
    fn next_line(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<(), RunStop>,
    ) -> Result<(), RunStop> {
        if let Some(script) = self.scripts.last_mut() {
            script.line += 1;
        }
        match run(self) {
            Err(RunStop::Refused(error)) => self.refused(error),
            result => result,
        }
    }

    #[cold]
    fn refused(&mut self, mut error: Error) -> Result<(), RunStop> {
        if let Some(script) = self.scripts.last() {
            error = error.at_line(&script.name, script.line);
        }
        if !self.keep_going || self.session.progress().check().is_err() {
            return Err(RunStop::Refused(error));
        }
        self.went_past_failure = true;
        self.flush()?;
        self.console.report(&error);
        Ok(())
    }
}
