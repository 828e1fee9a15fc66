//! What a line can ask for.

use super::game::Game;
use super::guides::HelpPage;
use super::step::StepName;
use crate::base::error::Result;
use crate::edits::{Edit, Lookup};
use crate::formats::{ExportOptions, ImportOptions};
use crate::history::Winner;
use crate::syntax::{Arguments, Condition, Line, Lines, Range, Signature};
use crate::table::Cell;

/// A command that is no edit.
pub(super) struct Spec {
    pub(super) signature: Signature,
    /// Words that it leaves are an error.
    pub(super) read: fn(&mut Arguments) -> Result<Command>,
}

pub(crate) enum Command {
    Edit(Edit),
    Print(Cell, Option<Box<StepName>>),
    /// The rest are boxed, to keep the two above cheap to pass around.
    Other(Box<Request>),
}

pub(crate) enum Request {
    Import(String, ImportOptions),
    /// The file that was imported last, read in another way: most often, another of its sheets.
    ImportAgain(ImportOptions),
    Undo(u32),
    Redo(u32),
    Goto(StepName),
    Revert(StepName),
    Amend(AmendOptions),
    Tag(String, Option<StepName>),
    Untag(String),
    /// `note`, with its text.
    Annotate(Option<StepName>, String),
    Pick(StepName),
    Pull(PullOptions),
    Save {
        name: Option<String>,
        force: bool,
    },
    Load(String),
    Tidy(TidyOptions),
    /// The offer with this number.
    Apply(u32),
    /// A `check`, a `fit` or a `mend`.
    RecipeLine,
    /// `resume`, or `accept`.
    Resume {
        accepts: bool,
    },
    Query(Query),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TidyOptions {
    /// The number of the one table to keep, from 1.
    pub(crate) table: Option<u32>,
    pub(crate) long: bool,
    /// With `long`: leave out what adds up others.
    pub(crate) leaves: bool,
    /// The decimal mark, if the user has said which it is.
    pub(crate) decimal: Option<char>,
    /// Whether each doubt is settled by its best guess.
    pub(crate) accepts: bool,
}

pub(crate) struct AmendOptions {
    pub(crate) step: StepName,
    pub(crate) is_before: bool,
    /// As it was typed.
    pub(crate) edit: String,
}

pub(crate) struct PullOptions {
    pub(crate) session: String,
    pub(crate) winner: Option<Winner>,
    pub(crate) dry_run: bool,
}

/// A command that leaves the session as it is.
pub(crate) enum Query {
    History {
        most: Option<u32>,
        tree: bool,
        filter: StepFilter,
    },
    Log(Option<u32>),
    RevertDryRun(StepName),
    AmendDryRun(AmendOptions),
    /// `amend` with no edit.
    OfferAmend(AmendOptions),
    PickDryRun(StepName),
    Diff(Option<StepName>, Option<StepName>),
    Blame(Cell, Option<StepName>),
    Show(Scope),
    Merges(Range),
    View(Scope),
    Describe(Option<Lines>),
    Values(Line),
    Find {
        text: String,
        range: Range,
        ignore_case: bool,
        is_pattern: bool,
    },
    Recipe {
        path: Option<String>,
        force: bool,
        checked: bool,
        at: Option<StepName>,
    },
    Export(String, ExportOptions),
    Story {
        path: String,
        force: bool,
    },
    Source(String),
    TidyScript(TidyOptions),
    Reading(Option<Range>),
    /// What the reading scores, for training it.
    Signs,
    Tables,
    Sums,
    Offers,
    Ball(Game),
    Help(HelpPage),
    /// Of this file, or else of the one that was imported.
    Sheets(Option<String>),
    Tags,
    Sessions,
    /// Throws away the working log of this name, which an earlier run left.
    Discard(String),
    Quit {
        discard: bool,
    },
}

/// What `show` or `view` is to look at. By default, the whole table as it is now.
pub(crate) struct Scope {
    pub(crate) range: Option<Range>,
    /// Only row 1 and the rows that match it are shown.
    pub(crate) condition: Option<Condition>,
    pub(crate) step: Option<StepName>,
}

/// What `history` asks of a step. By default, nothing.
#[derive(Default, PartialEq)]
pub(crate) struct StepFilter {
    /// In its command, or in a value that it wrote or threw away.
    pub(crate) text: Option<String>,
    /// It changed this cell's value or group.
    pub(crate) cell: Option<Cell>,
    /// It threw a value away.
    pub(crate) lost: bool,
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
            Command::Edit(edit) => matches!(edit, Edit::Small(_)),
            Command::Print(_, step) => step.is_none(),
            Command::Other(_) => false,
        }
    }

    pub(crate) fn needs_the_screen(&self) -> bool {
        matches!(self, Command::Other(request) if matches!(**request, Request::Query(Query::View(..))))
    }

    /// Whether it reads or writes a file other than the log.
    pub(crate) fn uses_files(&self) -> bool {
        let request = match self {
            Command::Edit(edit) => return edit.is::<Lookup>(),
            Command::Print(..) => return false,
            Command::Other(request) => request,
        };
        matches!(
            **request,
            Request::Import(..)
                | Request::ImportAgain(_)
                | Request::Query(Query::Sheets(_))
                | Request::Save { .. }
                | Request::Load(_)
                | Request::Pull(_)
                | Request::Query(
                    Query::Export(..) | Query::Story { .. } | Query::Recipe { path: Some(_), .. }
                )
        )
    }
}
