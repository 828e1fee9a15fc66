//! Cleaning one input in a session of its own, on any thread. What it has to say waits for its turn.

use std::io::{self, Cursor, IsTerminal, Read};
use std::path::Path;
use std::sync::Arc;

use clap::ArgMatches;

use super::inputs::{Input, Label, Origin};
use super::part::Part;
use crate::base::clock::Clock;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::cli::args::{Run, Script};
use crate::cli::run::names_a_session;
use crate::cli::terminal::Terminal;
use crate::command::Request;
use crate::formats::{self, ImportOptions};
use crate::render::Medium;
use crate::runner::{Console, Runner, Stop};
use crate::session::{Like, Session, Storage};
use crate::store::Directory;
use crate::table::{Size, Table};

pub(super) struct Cleaner {
    like: Option<Like>,
    /// Each with its name. They are read once, since one may come through a pipe.
    scripts: Vec<(String, Arc<[u8]>)>,
    options: ImportOptions,
    size: Size,
    directory: Directory,
    medium: Medium,
    clock: Clock,
    progress: Progress,
}

pub(super) struct Cleaned {
    pub(super) label: Label,
    pub(super) said: Vec<Said>,
    /// `None` for a sheet that is left out. An error names the input.
    pub(super) part: Result<Option<Part>>,
}

pub(super) enum Said {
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

impl Cleaner {
    pub(super) fn new(
        args: &Run,
        matches: &ArgMatches,
        paths: &[&str],
        directory: Directory,
        clock: Clock,
        progress: &Progress,
    ) -> Result<Cleaner> {
        let open = |name| Like::open(name, &directory, progress);
        let like = args.like.as_deref().map(open).transpose()?;
        let mut scripts = args.scripts_in_order(matches);
        if scripts.is_empty() && !paths.contains(&"-") && !io::stdin().is_terminal() {
            scripts.push(Script::StandardInput);
        }
        Ok(Cleaner {
            size: args.size_or(like.as_ref().map(|like| like.size), matches),
            like,
            scripts: scripts
                .into_iter()
                .map(read_script)
                .collect::<Result<_>>()?,
            options: args.import_options(),
            directory,
            medium: Terminal::look(false),
            clock,
            progress: progress.clone(),
        })
    }

    /// For a workbook whose sheets are chosen by `--sheets`.
    pub(super) fn import_options(&self) -> ImportOptions {
        match &self.like {
            Some(like) => like.options_for_any_sheet(self.options.clone()),
            None => self.options.clone(),
        }
    }

    pub(super) fn clean(&self, Input { label, origin }: Input) -> Cleaned {
        let mut said = Vec::new();
        let part = self.part(&label, origin, &mut said).map_err(|error| {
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
        Cleaned { label, said, part }
    }

    fn part(&self, label: &Label, origin: Origin, said: &mut Vec<Said>) -> Result<Option<Part>> {
        let (empty, directory) = (Table::new(self.size)?, self.directory.clone());
        let (now, progress) = (self.clock.now(), self.progress.clone());
        let mut session = Session::new(empty, Storage::Memory, directory, now, progress);
        let mut left_out = |why: &str| {
            said.warn("", &format!("it is {why}, and was left out"));
            Ok(None)
        };
        let opening = match origin {
            Origin::Unreadable(error) => return Err(error),
            Origin::Hidden => return left_out("hidden"),
            Origin::File => Some(self.opening(&label.path)?),
            Origin::Sheet(book, index) => {
                let Some(imported) = book.read(index)? else {
                    return left_out("empty");
                };
                session.take_import(imported, now)?;
                None
            }
        };
        let mut runner = Runner::new(session, Vec::new(), self.medium, self.clock);
        let ran = self.run(&mut runner, opening);
        *said = std::mem::take(&mut runner.console);
        if let Err(Stop::Refused(error) | Stop::Broken(error)) = ran {
            return Err(error);
        }
        let table = runner.session.history_mut().table()?.clone();
        let sheet = runner
            .session
            .history()
            .sources()
            .last()
            .and_then(|source| source.sheet.clone());
        drop(runner);
        Part::of(table, sheet).map(Some)
    }

    fn opening(&self, path: &str) -> Result<Request> {
        let options = self.options.clone();
        match (names_a_session(path, &self.directory), &self.like) {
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

    fn run(&self, runner: &mut Runner<Vec<Said>>, opening: Option<Request>) -> Result<(), Stop> {
        match opening {
            Some(request) => runner.run_command(request.into(), "")?,
            None => runner.flush()?,
        }
        runner.is_one_of_several = true;
        if let Some(like) = &self.like {
            runner.run_like(like)?;
        }
        for (name, bytes) in &self.scripts {
            runner.run_stream(name, Cursor::new(Arc::clone(bytes)))?;
        }
        Ok(())
    }
}

fn read_script(script: Script) -> Result<(String, Arc<[u8]>)> {
    let (name, bytes) = match script {
        Script::Lines(text) => ("-c".into(), Ok(text.into_bytes())),
        Script::File(path) => (path.display().to_string(), std::fs::read(path)),
        Script::StandardInput => {
            formats::reserve_standard_input();
            let mut bytes = Vec::new();
            let read = io::stdin().read_to_end(&mut bytes);
            ("<stdin>".into(), read.map(|_| bytes))
        }
    };
    let bytes = bytes.map_err(|error| Error::io("read", Path::new(&name), &error))?;
    Ok((name, bytes.into()))
}
