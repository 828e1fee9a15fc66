//! Writing the checked recipe of some edits: what each of them meant, going by the reading of the
//! session's own file.
//!
//! ```text
//! step      an edit with the tables before and after it
//! opening   reading the first file; `fit header` and `fit meaning`
//! places    any edit, as it is or with a legend; an edit that no rule explains
//! rows      rows that were pointed at, as a role, a rule or their labels
//! runs      a fix that was made cell by cell, or on a part of a column
//! checks    what a step takes for granted
//! result    what the result was like
//! ```

mod checks;
mod opening;
mod places;
mod result;
mod rows;
mod runs;
mod step;

pub(super) use rows::gone;
pub(super) use step::{OwnStep, Tidied, are_same};

use std::rc::Rc;

use foldhash::HashSet;

use super::script::{Edition, Intent, Mark, Need, RecipeLine, SheetPart};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{Edit, Guard, Operation, Role, Transpose};
use crate::syntax::{Clause, Condition, Line, Test};
use crate::table::{Cell, Dimension, Span, Table, Value};
use crate::values::period::is_changing;

/// Some steps of a session that are to be written.
pub(super) struct Passage<'a> {
    pub(super) start: &'a Table,
    pub(super) steps: &'a [OwnStep],
    /// Each `tidy` among them that is to be run again.
    pub(super) tidies: Vec<Tidied>,
    /// Whether the steps are all of a recipe. A mend of an older one, or an addition to it, checks
    /// only what it uses itself.
    pub(super) is_whole: bool,
    /// Whether a line may do more than its step did, as when all the totals go with the first that
    /// was deleted.
    pub(super) may_guess: bool,
    pub(super) progress: &'a Progress,
}

#[derive(Default)]
pub(super) struct RecipeDraft {
    pub(super) lines: Vec<RecipeLine>,
    /// Whether a line does more than its step did, so that the recipe has to be tried.
    pub(super) has_guessed: bool,
}

/// The other files add the methods that decide what to write.
struct Writer<'a> {
    passage: &'a Passage<'a>,
    /// The session's own file, as the lines will see it.
    edition: Rc<Edition>,
    /// Whether `fit header` gives the columns their old names.
    restores_names: bool,
    lines: Vec<String>,
    has_guessed: bool,
    so_far: SoFar,
}

/// What the writer has to remember of the earlier steps and lines.
#[derive(Default)]
struct SoFar {
    /// The names that the user typed, which are the same in every edition.
    typed_names: HashSet<Value>,
    /// The parts of the sheet that a line deletes, and the rows of the file that go with them.
    dropped: Vec<SheetPart>,
    dropped_rows: HashSet<u32>,
    /// After a `SORT`, a row may have been picked for its rank.
    is_sorted: bool,
    /// Whether an edit has written into some rows of the body and not into the others.
    has_picked_rows: bool,
    /// So many of the next steps are known to add up to no edit of a whole column.
    single_steps: usize,
    /// The keys of the columns whose kind of values has been checked.
    checked: HashSet<String>,
}

impl Passage<'_> {
    pub(super) fn write(&self) -> Result<RecipeDraft> {
        let mut draft = RecipeDraft::default();
        let lines = match Writer::open(self)? {
            Some(mut writer) => {
                writer.write_all()?;
                let is_exact = self.tidies.iter().all(Tidied::is_exact);
                draft.has_guessed = writer.has_guessed || !is_exact;
                writer.lines
            }
            // A blank sheet has nothing to go by.
            None => self.steps.iter().map(OwnStep::spell).collect(),
        };
        for line in lines {
            draft
                .lines
                .push(RecipeLine::parse(&line, self.start.pool())?);
        }
        // A mend needs no `fit header` if none of its lines asks where anything is.
        let is_header = |it: &RecipeLine| matches!(it.intent, Intent::Header(_));
        let is_plain = |it: &RecipeLine| matches!(it.intent, Intent::Edit(.., None));
        if !self.is_whole && draft.lines.iter().all(|it| is_header(it) || is_plain(it)) {
            draft.lines.retain(is_plain);
        }
        Ok(draft)
    }

    /// The table before the first step for which `is_it` holds, or else after the last step.
    fn until(&self, is_it: impl Fn(&OwnStep) -> bool) -> &Table {
        self.after(self.steps.iter().take_while(|it| !is_it(it)).count())
    }

    /// The table after so many steps.
    fn after(&self, count: usize) -> &Table {
        self.steps[..count]
            .last()
            .map_or(self.start, |it| &it.after)
    }

    fn has<O: Operation>(&self) -> bool {
        self.steps.iter().any(OwnStep::is::<O>)
    }

    /// Whether a `tidy` made this step, so that another edition gets other steps in its place.
    fn is_tidy(&self, at: usize) -> bool {
        self.tidies.iter().any(|tidy| tidy.steps.contains(&at))
    }

    /// Whether it begins with a `tidy`, after any `ROLE`. That went by the reading as it is.
    fn is_tidied(&self) -> bool {
        let roles = self.steps.iter().take_while(|it| it.is::<Role>()).count();
        let first = self.tidies.first();
        first.is_some_and(|it| it.fit().is_some() && it.steps.start <= roles)
    }
}

impl Writer<'_> {
    fn write_all(&mut self) -> Result<()> {
        let (passage, steps) = (self.passage, self.passage.steps);
        // A title, notes or blank rows that only another edition has go before any step meets them,
        // unless a guard of the user's may be about those.
        if passage.is_whole && !passage.is_tidied() {
            self.provide(SheetPart::Title, passage.start);
            if !passage.has::<Guard>() {
                self.provide(SheetPart::Notes, passage.start);
                self.provide(SheetPart::Blanks, passage.start);
            }
        }
        // After this step the rows are no longer those of the file, so they are checked before it.
        let reshaping = steps.iter().position(OwnStep::reshapes);
        let (mut tidies, mut at) = (passage.tidies.iter().peekable(), 0);
        while at < steps.len() || tidies.peek().is_some() {
            let tidy = tidies.next_if(|it| it.steps.start <= at);
            let next = tidy.map_or(at + 1, |it| it.steps.end);
            if passage.is_whole && reshaping.is_some_and(|it| (at..next).contains(&it)) {
                self.check_rows(passage.after(at), tidy);
            }
            if let Some(tidy) = tidy {
                self.lines.push(tidy.line.to_string());
                at = at.max(next);
            } else {
                let rest = &steps[at..tidies.peek().map_or(steps.len(), |it| it.steps.start)];
                let last = passage.after(reshaping.filter(|&it| it > at).unwrap_or(steps.len()));
                at += self.write_next(rest, last);
            }
            self.edition = self
                .edition
                .corrected(passage.after(at), passage.progress)?;
        }
        if passage.is_whole {
            let end = passage.after(steps.len());
            self.lines.push("fit columns".into());
            if reshaping.is_none() {
                self.check_rows(end, None);
            }
            if passage.has::<Transpose>() {
                self.check_names(end);
            }
            self.check_kinds(end, (1..=end.used().cols).collect());
        }
        Ok(())
    }

    /// Writes the first of some steps, or several that are one in meaning, and returns how many.
    /// `last` is the last table whose rows are those of the file.
    fn write_next(&mut self, steps: &[OwnStep], last: &Table) -> usize {
        self.so_far.typed_names.extend(steps[0].typed());
        let deletions = steps.iter().take_while(|it| it.points_at_rows()).count();
        if deletions > 0 {
            self.write_deletions(&steps[0], &steps[deletions - 1].after, last);
            return deletions;
        }
        let widened = self.widen(steps);
        let (step, count) = widened.as_ref().map_or((&steps[0], 1), |it| (&it.0, it.1));
        self.write_step(step);
        count
    }

    /// A step that the session did not make, unless it is refused.
    fn try_edit(&self, edit: Edit, table: &Table) -> Option<OwnStep> {
        OwnStep::new(edit, table, self.passage.progress).ok()
    }

    fn row(&self, mark: Mark, table: &Table) -> u32 {
        mark.row(&self.edition, table)
    }

    /// From the first row of data to the last.
    fn data(&self, table: &Table) -> Option<Span> {
        Span::new(self.row(Mark::First, table), self.row(Mark::Last, table))
    }

    /// Whether some rows take in all the data.
    fn covers_data(&self, rows: Span, table: &Table) -> bool {
        rows.first <= self.row(Mark::First, table) && rows.last >= self.row(Mark::Last, table)
    }

    /// Whether a column has a name in row 1 that is the same in any edition that gets this far.
    fn has_lasting_name(&self, table: &Table, col: u32) -> bool {
        let (edition, name) = (&self.edition, table.text(1, col));
        let value = table.content(Cell::header(col)).value;
        let is_typed = self.so_far.typed_names.contains(&value);
        let lasts = match edition.index(col, table).and_then(|it| edition.need(it)) {
            Some(Need::Kept) => self.restores_names && !is_changing(&name),
            Some(_) => return false,
            // A line of the title may have been copied into the column, its header included.
            None => !is_changing(&name) && name != table.text(2, col),
        };
        (lasts || is_typed) && !name.is_empty() && edition.head(table) == Some(Span::one(1))
    }

    /// The condition that each of some columns passes its test.
    fn condition(&self, table: &Table, tests: Vec<(u32, Test)>) -> Condition {
        let clause = |(col, test)| {
            let place = Some(match self.has_lasting_name(table, col) {
                true => Line::Named(table.text(1, col).into()),
                false => Line::At(col),
            });
            Clause { place, test }
        };
        let clauses = tests.into_iter().map(clause).collect();
        Condition::new(Dimension::Row, vec![clauses])
    }
}
