//! What a line makes of a table: some steps, or a stop.

use std::rc::Rc;

use foldhash::HashSet;

use super::edition::Edition;
use super::wanted::spans;
use crate::base::doubt::Doubt;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::edits::{
    Delete, Difference, Differences, Edit, Remarks, Roles, Scrutiny, Selection, Tried, Unpivot,
    describe_lines,
};
use crate::history::{Note, StepId};
use crate::pairing::lasting_key;
use crate::syntax::{Letters, Lines};
use crate::table::{Cell, Dimension, Span, Table};
use crate::values::period::is_changing;
use crate::values::{names_a_summary, trim};

/// The most differences that a stop lists.
const MOST_LISTED: usize = 6;

/// What one line hands to the next.
#[derive(Clone)]
pub(crate) struct State {
    pub(crate) table: Table,
    /// `None` until a line has read the sheet.
    pub(crate) edition: Option<Rc<Edition>>,
}

impl State {
    /// Before the first line.
    pub(crate) fn of(table: &Table) -> State {
        let (table, edition) = (table.clone(), None);
        State { table, edition }
    }
}

/// What a line needs from outside.
#[derive(Clone, Copy)]
pub(crate) struct Tools<'a> {
    pub(crate) progress: &'a Progress,
    /// Gives an edit what it needs from other files in order to be made on a table, as a `LOOKUP` does.
    pub(crate) complete: &'a dyn Fn(Edit, &Table) -> Result<Edit>,
}

/// The steps that a line made on a copy of the table.
pub(crate) struct Made {
    pub(crate) state: State,
    pub(crate) steps: Vec<Tried>,
    pub(crate) warnings: Vec<String>,
    /// The record of each `tidy` among them, with the index of its first step.
    pub(crate) tidies: Vec<(usize, Note)>,
}

/// Why a line does not fit an edition.
pub(crate) struct Stop {
    pub(crate) error: Error,
    /// The keys that `accept` would learn. If there are none, the line was refused.
    pub(crate) differences: Vec<String>,
    /// The session's step, if the line is a correction by hand.
    pub(crate) by_hand: Option<StepId>,
}

impl Stop {
    /// Whether the edition is its cause, and not a file that cannot be read, a limit or Ctrl-C.
    pub(crate) fn is_about_the_table(&self) -> bool {
        matches!(
            self.error.kind(),
            ErrorKind::Invalid | ErrorKind::LayoutChanged | ErrorKind::Doubt
        )
    }
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Stop {
            error: error.into(),
            differences: Vec::new(),
            by_hand: None,
        }
    }
}

impl Made {
    pub(super) fn nothing_of(state: &State) -> Made {
        Made {
            state: state.clone(),
            steps: Vec::new(),
            warnings: Vec::new(),
            tidies: Vec::new(),
        }
    }
}

/// A line at work.
///
/// When it meets a difference, it objects and goes on as it would if that were accepted. So one run
/// finds all the reasons to stop, and nothing else is needed to accept them.
pub(super) struct Run<'a> {
    pub(super) made: Made,
    pub(super) differences: Differences,
    /// The differences that are new, in words.
    pub(super) objections: Vec<String>,
    /// What to type in order to settle them, where that is known.
    pub(super) remedies: Vec<String>,
    pub(super) tools: Tools<'a>,
}

impl Run<'_> {
    pub(super) fn table(&self) -> &Table {
        &self.made.state.table
    }

    pub(super) fn edition(&mut self) -> Result<Rc<Edition>> {
        let (State { table, edition }, progress) = (&mut self.made.state, self.tools.progress);
        let read = match edition {
            Some(read) => read.corrected(table, progress)?,
            // With no `fit header` before it, a line takes the table for its own first file.
            None => Edition::own(Roles::read(table, None, progress)?).into(),
        };
        Ok(edition.insert(read).clone())
    }

    pub(super) fn object(&mut self, difference: Difference, objection: String) {
        if self.differences.is_new(difference) {
            self.objections.push(objection);
        }
    }

    /// A doubt that has no guess can only be mended, unless the first file had it too.
    pub(super) fn doubt(&mut self, doubt: &Doubt) -> Result<()> {
        if self.differences.is_new(Difference::Doubt(doubt)) {
            if doubt.guess.is_none() {
                self.differences.seen.pop();
                Doubt::settle(std::slice::from_ref(doubt), false)?;
            }
            self.objections.push(doubt.cause.clone());
            self.remedies.push(doubt.remedy.clone());
        }
        Ok(())
    }

    pub(super) fn make(&mut self, edit: Edit) -> Result<()> {
        let edit = (self.tools.complete)(edit, self.table())?;
        let (tried, Remarks { warnings, doubts }) = trial(edit, self.table(), self.tools.progress)?;
        doubts.iter().try_for_each(|doubt| self.doubt(doubt))?;
        // Rows of some kind may well be absent from an edition, so nobody needs to hear of that.
        if !tried.edit.is::<Delete>() || !tried.line_changes.is_empty() {
            self.made.warnings.extend(warnings);
        }
        self.adopt(tried)
    }

    /// Takes a step that has been made on the table.
    pub(super) fn adopt(&mut self, tried: Tried) -> Result<()> {
        if let Some(unpivot) = tried.edit.as_operation::<Unpivot>() {
            self.judge_unpivoted(&unpivot.cols)?;
        }
        self.made.state.table = tried.table.clone();
        self.made.steps.push(tried);
        Ok(())
    }

    /// Makes no step if there are no `lines`, which ascend.
    pub(super) fn delete(&mut self, dimension: Dimension, lines: &[u32]) -> Result<()> {
        delete(dimension, &spans(lines)).map_or(Ok(()), |edit| self.make(edit))
    }

    /// The names of unpivoted columns are data and may be any. But a new total among them would
    /// count every figure twice, and a new column among periods is likely no period.
    fn judge_unpivoted(&mut self, cols: &Lines) -> Result<()> {
        let (Some(edition), table) = (self.made.state.edition.clone(), self.table()) else {
            return Ok(());
        };
        let cols = cols.resolve(table, Letters::AsTyped)?;
        let cols = cols.into_iter().flat_map(Span::iter);
        let mut cols = Vec::from_iter(cols.filter_map(|col| edition.index(col, table)));
        cols.retain(|&it| it < edition.new.len());
        let old = cols.iter().filter_map(|&it| edition.pairing.old_for[it]);
        let old = Vec::from_iter(old.map(|it| &edition.old[it].name));
        let known: HashSet<String> = old.iter().map(|it| lasting_key(it)).collect();
        let had_totals = old.iter().any(|it| names_a_summary(it));
        let had_only_periods = !old.is_empty() && old.iter().all(|it| is_changing(it));
        for index in cols {
            let name = &edition.new[index].name;
            let is_added = edition.pairing.old_for[index].is_none();
            let is_odd = name.is_empty() || (is_added && !edition.has_figures(index));
            let matter = if known.contains(&lasting_key(name)) {
                continue;
            } else if !had_totals && (names_a_summary(name) || edition.is_total(index)) {
                "looks like a new total among the columns that are unpivoted"
            } else if is_odd || (had_only_periods && !is_changing(name)) {
                "is new, and is not like the columns that are unpivoted"
            } else {
                continue;
            };
            let objection = format!("{} {matter}", edition.describe(index));
            self.object(Difference::Column("new", name), objection);
        }
        Ok(())
    }

    /// Objects to those of some rows whose labels have not been accepted.
    pub(super) fn object_to_rows(&mut self, mut rows: Vec<u32>, objection: &str) {
        let table = &self.made.state.table;
        (self.differences).retain_new(table, Dimension::Row, &mut rows);
        if !rows.is_empty() {
            let rows = describe_lines(table, Dimension::Row, &rows);
            self.objections.push(format!("{objection}: {rows}"));
        }
    }

    /// The steps, unless there is an objection. That comes before any refusal that followed from it.
    pub(super) fn finish(mut self, outcome: Result<()>) -> Result<Made, Stop> {
        if self.objections.is_empty() {
            return Ok(outcome.map(|()| self.made)?);
        }
        let more = self.objections.len().saturating_sub(MOST_LISTED);
        self.objections.truncate(MOST_LISTED);
        self.objections
            .extend((more > 0).then(|| format!("and {more} more")));
        let mut error = Error::new(self.objections.join("; ")).with_kind(ErrorKind::LayoutChanged);
        if let Some(remedy) = self.remedies.first() {
            error = error.with_hint(remedy);
        }
        Err(Stop {
            differences: self.differences.seen,
            ..error.into()
        })
    }
}

/// Makes an edit on a copy of `table`, and gives its warnings and doubts too.
pub(crate) fn trial(edit: Edit, table: &Table, progress: &Progress) -> Result<(Tried, Remarks)> {
    let Edit::Planned(planned) = &edit else {
        return Ok((edit.try_on(table, progress)?, Remarks::default()));
    };
    let mut table = table.clone();
    let made = planned.perform(&mut table, progress, Scrutiny::Trial)?;
    let (work, line_changes) = (made.work, made.line_changes);
    Ok((
        Tried {
            edit,
            table,
            work,
            line_changes,
        },
        made.remarks,
    ))
}

/// The edit that deletes these lines, if there are any.
pub(crate) fn delete(dimension: Dimension, lines: &[Span]) -> Option<Edit> {
    let selection = Selection::Listed(Lines::of_spans(dimension, lines)?);
    Some(Edit::new(Delete {
        dimension,
        selection,
    }))
}

/// A cell's value, trimmed.
pub(crate) fn text(table: &Table, row: u32, col: u32) -> String {
    let value = table.content(Cell { row, col }).value;
    trim(table.pool().texts().of(value)).into()
}
