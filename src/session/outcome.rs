//! What a command gives back: data, for the renderer to put into words.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::{
    ColumnProfile, Filter, FoundStep, MergeList, Pulled, SheetList, TableSearch, ValueCounts,
    Viewpoint,
};
use crate::base::error::Result;
use crate::cleaning::tidy::{Offers, Tidying};
use crate::command::Game;
use crate::command::HelpPage;
use crate::comparing::FileChanges;
use crate::history::{Cause, Move, Preview, Step, StepId};
use crate::reading::Reading;
use crate::store::Overview;
use crate::table::{Cell, Diff, Rect, Table, Value};

/// How much the reader of an outcome wants.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Detail {
    /// Whether changes are answered, as at the prompt. Working out what they did takes time.
    pub(crate) acknowledge: bool,
    /// How many entries fit a list that is not asked for in full.
    pub(crate) most: usize,
}

pub(crate) enum Outcome {
    Nothing,
    Value(Value),
    /// The rest are boxed, to keep the two above cheap to pass around.
    Answer(Box<Answer>),
    Done(Box<Done>),
    /// The caller is to run this script. It is opened only once, since it may be a pipe.
    Source(Box<(PathBuf, File)>),
    /// The caller is to open the view.
    View(Box<Viewpoint>),
    /// The caller is to offer this line, for the user to change and enter.
    Offer(Box<str>),
    Quit,
}

/// The answer to a query.
pub(crate) enum Answer {
    History {
        most: Option<u32>,
        tree: bool,
    },
    /// The last `most` of them, or all.
    FoundSteps {
        found: Vec<FoundStep>,
        most: Option<u32>,
    },
    /// The `shown` events that end with number `last`.
    Log {
        last: u64,
        shown: u64,
    },
    RewriteDryRun(Box<Rewritten>),
    PickDryRun(StepId, Box<StepDiff>),
    Diff {
        from: StepId,
        to: StepId,
        comparison: Box<StepDiff>,
    },
    /// A `diff` of two tables that have no lines in common.
    ChangesAcrossImport {
        from: StepId,
        to: StepId,
        changes: FileChanges,
    },
    Blame {
        cell: Cell,
        value: Value,
        causes: Vec<Cause>,
    },
    /// `rect` is `None` if there is nothing to show; `asked` is whether a range or a condition was given.
    Grid {
        table: Table,
        rect: Option<Rect>,
        asked: bool,
        step: Option<StepId>,
        filter: Option<Filter>,
    },
    Merges(MergeList),
    Found(TableSearch),
    Columns(Vec<ColumnProfile>),
    Values(ValueCounts),
    /// `asked` is the part to show, if not all.
    Reading {
        table: Table,
        reading: Reading,
        asked: Option<Rect>,
    },
    Signs(String),
    Tables(Reading),
    Sums(Reading),
    Offers(Offers),
    /// `is_unchecked` is whether it is a plain one for a file, which may not fit the next.
    Recipe {
        script: String,
        is_unchecked: bool,
    },
    Stream(Stream),
    PullDryRun(Box<Pulled>),
    Sheets(SheetList),
    Tags,
    Sessions(Vec<Overview>),
    Ball(Game),
    Help(HelpPage),
}

/// Writes a file to standard output, once the log is on disk, and returns its warnings. It is
/// called again for each screen that a person reads, and must write the same each time.
pub(crate) type Stream = Box<dyn Fn(&mut dyn io::Write) -> Result<Vec<String>>>;

impl Answer {
    /// Whether it is cut to the screen as it is drawn, so that it needs no paging.
    pub(crate) fn fits_the_screen(&self) -> bool {
        matches!(self, Answer::Grid { asked: false, .. })
    }
}

/// The acknowledgement of a command that changed the session or wrote a file.
pub(crate) enum Done {
    /// With what the edit says that it did.
    Edited(String),
    /// As `Edited`, with the table that came in.
    Imported(String, Box<Table>),
    /// How many steps the lines of a recipe made.
    Followed(u32),
    /// With what each of its steps did.
    Tidied(Tidying, Vec<String>),
    /// As `Edited`, with the command that an offer stood for.
    Applied(String, String),
    Rewritten(Box<Rewritten>),
    Moved {
        how: Move,
        from: StepId,
    },
    Tagged {
        name: String,
        step: StepId,
        was: Option<StepId>,
    },
    Pulled(Box<Pulled>),
    Untagged(String, StepId),
    /// With the note that the step had before.
    Annotated {
        step: StepId,
        was: Option<String>,
    },
    Saved(PathBuf),
    Loaded(PathBuf),
    Discarded(PathBuf),
    /// With what it says of the workbook.
    WrittenBack(String),
    /// With what it says of the output.
    Exported(String),
    /// With what it says of the page.
    WroteStory(String),
    WroteRecipe {
        path: String,
        edits: usize,
        is_unchecked: bool,
    },
}

/// What a revert or an amend did, or would do.
pub(crate) struct Rewritten {
    pub(crate) step: Step,
    pub(crate) comparison: StepDiff,
    pub(crate) preview: Preview,
}

/// The diff lists no cells. They may be very many, and are read from the tables as they are printed.
pub(crate) struct StepDiff {
    pub(crate) old: Table,
    pub(crate) new: Table,
    pub(crate) diff: Diff,
}

impl From<Answer> for Outcome {
    fn from(answer: Answer) -> Self {
        Outcome::Answer(Box::new(answer))
    }
}

impl Detail {
    pub(super) fn done(self, done: Done) -> Outcome {
        if self.acknowledge {
            Outcome::Done(Box::new(done))
        } else {
            Outcome::Nothing
        }
    }
}
