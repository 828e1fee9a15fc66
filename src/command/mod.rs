//! The command language: from a line of text to a [`Command`], and from an edit back to text.

mod arguments;
mod catalog;
mod grammar;
mod spell;
mod step;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use catalog::{CATALOG, Expects, Spec, lookup};
pub(crate) use spell::spell;
pub(crate) use step::StepName;
pub(crate) use words::{MAX_LINE, last_word, line_too_long};

use crate::ball::Game;
use crate::error::Result;
use crate::formats::{ExportOptions, ImportOptions};
use crate::table::{Cell, Edit, Pool, Range};
use arguments::Arguments;
use words::Words;

pub(crate) enum Command {
    Edit(Edit),
    Print(Cell, Option<Box<StepName>>),
    /// The rest are boxed, to keep the two above cheap to pass around.
    Other(Box<Request>),
}

pub(crate) enum Request {
    Import(String, ImportOptions),
    Undo(u32),
    Redo(u32),
    Goto(StepName),
    Revert(StepName),
    Tag(String),
    Save { name: Option<String>, force: bool },
    Load(String),
    Query(Query),
}

/// A command that leaves the session as it is.
pub(crate) enum Query {
    History { most: Option<u32>, tree: bool },
    Log(Option<u32>),
    DryRun(StepName),
    Diff(Option<StepName>, Option<StepName>),
    Blame(Cell),
    Show(Option<Range>, Option<StepName>),
    Merges(Range),
    Find(String, Range),
    Recipe { path: Option<String>, force: bool },
    Export(String, ExportOptions),
    Source(String),
    Ball(Game),
    Help(Option<&'static Spec>),
    Quit,
}

impl From<Request> for Command {
    fn from(request: Request) -> Self {
        Command::Other(Box::new(request))
    }
}

impl From<Query> for Command {
    fn from(query: Query) -> Self {
        Request::Query(query).into()
    }
}

impl Command {
    /// Whether it is one of the puzzle's, which take next to no time.
    #[inline]
    pub(crate) fn is_small(&self) -> bool {
        match self {
            Command::Edit(edit) => edit.small().is_some(),
            Command::Print(_, step) => step.is_none(),
            Command::Other(_) => false,
        }
    }

    /// Whether it reads or writes a file other than the log.
    pub(crate) fn uses_files(&self) -> bool {
        let Command::Other(request) = self else {
            return false;
        };
        matches!(
            **request,
            Request::Import(..)
                | Request::Save { .. }
                | Request::Load(_)
                | Request::Query(Query::Export(..) | Query::Recipe { path: Some(_), .. })
        )
    }
}

/// The command on a line, if it is neither blank nor a comment. Its values go into `pool`.
#[inline]
pub(crate) fn parse(line: &str, pool: &Pool) -> Result<Option<Command>> {
    let mut words = Words::new();
    words::split(line, &mut words)?;
    let Some((name, words)) = words.split_first() else {
        return Ok(None);
    };
    let spec = lookup(name.raw).ok_or_else(|| catalog::unknown(name.raw))?;
    (spec.parse)(&Arguments { spec, words, pool }).map(Some)
}
