//! Cleaning one input in a session of its own, on any thread. What it has to say waits for its turn.

use std::io::{self, Cursor};
use std::sync::Arc;

use super::inputs::{BatchInput, InputLabel, InputSource};
use super::output::StackWriter;
use super::part::StackPart;
use crate::base::clock::Clock;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::command::Request;
use crate::formats::{Concealment, ImportOptions};
use crate::render::Medium;
use crate::runner::{Console, RunStop, Runner};
use crate::session::{Like, LookupFiles, Session, Storage};
use crate::store::Directory;
use crate::syntax::hidden_signs;
use crate::table::{Size, Table};

/// What is done to every input: the import, the recipe of `like`, and then the scripts.
pub(crate) struct Treatment {
    pub(crate) like: Option<Like>,
    /// Whether every doubt is settled by its best guess.
    pub(crate) accepts: bool,
    pub(crate) scripts: Vec<LoadedScript>,
    pub(crate) options: ImportOptions,
    /// The size that each input's session begins with.
    pub(crate) size: Size,
    pub(crate) directory: Directory,
    /// How the scripts' answers are written.
    pub(crate) medium: Medium,
    pub(crate) clock: Clock,
    /// All the inputs share it, so it serves only to interrupt them.
    pub(crate) progress: Progress,
}

/// A script is read only once for all the inputs, since it may come through a pipe.
pub(crate) struct LoadedScript {
    pub(crate) name: String,
    pub(crate) bytes: Arc<[u8]>,
}

pub(super) struct CleanedInput {
    pub(super) label: InputLabel,
    pub(super) said: Vec<Said>,
    /// `None` for a sheet that is left out. An error names the input.
    pub(super) part: Result<Option<StackPart>>,
}

pub(crate) enum Said {
    Text(String),
    /// With its place in a script.
    Warning(String, String),
}

impl Console for Vec<Said> {
    fn print(&mut self, text: &str) -> io::Result<()> {
        self.push(Said::Text(text.into()));
        Ok(())
    }

    fn warn(&mut self, place: &str, warning: &str) {
        self.push(Said::Warning(place.into(), warning.into()));
    }

    /// It is not called, since an input's first failure ends it.
    fn report(&mut self, _: &Error) {}
}

impl Treatment {
    /// The cleaned table of the file at `path`.
    pub(crate) fn table(&self, path: &str, said: &mut Vec<Said>) -> Result<Table> {
        let mut session = self.run(self.session()?, Some(self.opening(path)?), said)?;
        Ok(session.history_mut().table()?.clone())
    }

    /// The table of a saved session, as it is.
    pub(super) fn session_table(&self, name: &str, said: &mut Vec<Said>) -> Result<Table> {
        let mut runner = Runner::new(self.session()?, Vec::new(), self.medium, self.clock);
        let loaded = runner.run_command(Request::Load(name.into()).into(), "");
        said.append(&mut runner.console);
        if let Err(RunStop::Refused(error) | RunStop::Broken(error)) = loaded {
            return Err(error);
        }
        Ok(runner.session.history_mut().table()?.clone())
    }

    /// For a workbook whose sheets are chosen by `--sheets`.
    pub(super) fn import_options(&self) -> ImportOptions {
        match &self.like {
            Some(like) => like.options_for_any_sheet(self.options.clone()),
            None => self.options.clone(),
        }
    }

    pub(super) fn clean(
        &self,
        BatchInput { label, origin }: BatchInput,
        writer: &StackWriter,
        lookup_files: &LookupFiles,
    ) -> CleanedInput {
        let mut said = Vec::new();
        let part = self
            .part(&label, origin, writer, lookup_files, &mut said)
            .map_err(|error| {
                // A reader's message names the file, but not the sheet.
                let text = error.to_string();
                let starts = [
                    format!("{}: ", label.file()),
                    format!("cannot read {}: ", label.file()),
                ];
                if label.sheet.is_none() && starts.iter().any(|start| text.starts_with(start)) {
                    error
                } else {
                    error.at(label.name())
                }
            });
        CleanedInput { label, said, part }
    }

    fn part(
        &self,
        label: &InputLabel,
        origin: InputSource,
        writer: &StackWriter,
        lookup_files: &LookupFiles,
        said: &mut Vec<Said>,
    ) -> Result<Option<StackPart>> {
        let mut session = self.session()?;
        session.lookup_files = Some(lookup_files.clone());
        let mut left_out = |why: &str| {
            said.warn("", &format!("it is {why}, and was left out"));
            Ok(None)
        };
        let opening = match origin {
            InputSource::Unreadable(error) => return Err(error),
            InputSource::LeftOut(why) => return left_out(why),
            InputSource::File => Some(self.opening(&label.path)?),
            InputSource::Sheet(book, index) => {
                let Some(imported) = book.read(index)? else {
                    return left_out("empty");
                };
                session.take_import(imported, self.clock.now())?;
                None
            }
        };
        let mut session = self.run(session, opening, said)?;
        let table = session.history_mut().table()?.clone();
        let export = writer.export(table.clone())?;
        if !export.options().force {
            session.check_not_imported(export.path(), false)?;
        }
        session.settle_export(&export)?;
        for warning in session.take_warnings() {
            said.warn("", &warning);
        }
        let concealment = match export.can_conceal() {
            true => session.concealment()?,
            false => Concealment::default(),
        };
        let source = session.history().sources().last();
        let sheet = source.and_then(|source| source.sheet.clone());
        let signs = match export.keeps_number_formats() {
            true => Vec::new(),
            false => hidden_signs(&table),
        };
        drop((session, export));
        Ok(Some(StackPart {
            signs,
            ..StackPart::of(table, sheet, concealment)?
        }))
    }

    fn session(&self) -> Result<Session> {
        let mut session = Session::new(
            Table::new(self.size)?,
            Storage::Memory,
            self.directory.clone(),
            self.clock.now(),
            self.progress.clone(),
        );
        session.accepts = self.accepts;
        Ok(session)
    }

    fn opening(&self, path: &str) -> Result<Request> {
        let options = self.options.clone();
        match (self.directory.is_session(path), &self.like) {
            (true, None) => Ok(Request::Load(path.into())),
            (true, Some(_)) => Err(Error::new(
                "--like cleans table files, and this is no such file",
            )),
            (false, None) => Ok(Request::Import(path.into(), options)),
            (false, Some(like)) => {
                let options = like.import_options(path, options, &self.progress);
                Ok(Request::Import(path.into(), options))
            }
        }
    }

    fn run(
        &self,
        session: Session,
        opening: Option<Request>,
        said: &mut Vec<Said>,
    ) -> Result<Session> {
        let mut runner = Runner::new(session, Vec::new(), self.medium, self.clock);
        let ran = self.run_all(&mut runner, opening);
        said.append(&mut runner.console);
        match ran {
            Err(RunStop::Refused(error) | RunStop::Broken(error)) => Err(error),
            Ok(()) | Err(RunStop::Quit | RunStop::Closed) => Ok(runner.session),
        }
    }

    fn run_all(
        &self,
        runner: &mut Runner<Vec<Said>>,
        opening: Option<Request>,
    ) -> Result<(), RunStop> {
        match opening {
            Some(request) => runner.run_command(request.into(), "")?,
            None => runner.flush()?,
        }
        runner.is_one_of_several = true;
        if let Some(like) = &self.like {
            runner.run_like(like)?;
        }
        for LoadedScript { name, bytes } in &self.scripts {
            runner.run_stream(name, Cursor::new(Arc::clone(bytes)))?;
        }
        Ok(())
    }
}
