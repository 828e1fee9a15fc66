//! Writing the checked recipe of some edits: what each of them meant, going by the reading of the
//! session's own file.
//!
//! ```text
//! step      an edit with the tables before and after it
//! opening   reading the first file; `fit header` and `fit meaning`
//! places    any edit, as it is or with a legend; an edit that no rule explains
//! rows      rows that were pointed at, as a role, a rule or their labels
//! runs      a fix that was made cell by cell, or on a part of a column
//! checks    what a step takes for granted, and what the result was like
//! ```

mod checks;
mod opening;
mod places;
mod rows;
mod runs;
mod step;

pub(super) use rows::gone;
pub(super) use step::{OwnStep, Tidied, are_same};

use std::rc::Rc;

use foldhash::HashSet;

use super::script::{Edition, Intent, Marks, Need, RecipeLine, SheetPart, text};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{Guard, Role, Transpose};
use crate::syntax::{Clause, Condition, Line, Test};
use crate::table::{Cell, Dimension, Span, Table, Value};
use crate::values::period::is_changing;

#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// Whether the steps are all of a recipe. A mend of an older one, or an addition to it, checks
    /// only what it uses itself.
    pub(super) is_whole: bool,
    /// Whether a line may do more than its step did, as when all the totals go with the first that
    /// was deleted.
    pub(super) may_guess: bool,
}

#[derive(Default)]
pub(super) struct Draft {
    pub(super) lines: Vec<RecipeLine>,
    /// Whether a line does more than its step did, so that the recipe has to be tried.
    pub(super) has_guessed: bool,
}

/// The other files add the methods that decide what to write.
struct Writer<'a> {
    scope: Scope,
    progress: &'a Progress,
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
    /// So many of the next steps are known to add up to no edit of a whole column.
    single_steps: usize,
    /// The keys of the columns whose kind of values has been checked.
    checked: HashSet<String>,
}

/// The lines for `steps`, which were made on `start`.
pub(super) fn write(
    start: &Table,
    steps: &[OwnStep],
    mut tidies: Vec<Tidied>,
    scope: Scope,
    progress: &Progress,
) -> Result<Draft> {
    tidies.retain(|it| scope.may_guess || it.is_exact());
    let mut steps = steps.to_vec();
    for at in tidies.iter().flat_map(|it| it.steps.clone()) {
        steps[at].is_tidy = true;
    }
    let roles = steps.iter().take_while(|it| it.is::<Role>()).count();
    let is_tidied =
        (tidies.first()).is_some_and(|it| it.fit().is_some() && it.steps.start <= roles);
    let (lines, has_guessed) = match Writer::open(start, &steps, is_tidied, scope, progress)? {
        Some(mut writer) => {
            // A title or notes that only another edition has go before any step meets them, unless a
            // guard of the user's may be about the notes.
            if scope.is_whole && !is_tidied {
                writer.provide(SheetPart::Title, start);
                if !steps.iter().any(OwnStep::is::<Guard>) {
                    writer.provide(SheetPart::Notes, start);
                }
            }
            writer.write_all(steps.last().map_or(start, |it| &it.after), &steps, &tidies)?;
            (
                writer.lines,
                writer.has_guessed || !tidies.iter().all(Tidied::is_exact),
            )
        }
        // A blank sheet has nothing to go by.
        None => (steps.iter().map(OwnStep::spell).collect(), false),
    };
    let lines = lines
        .iter()
        .map(|line| RecipeLine::parse(line, start.pool()));
    let mut lines: Vec<RecipeLine> = lines.collect::<Result<_>>()?;
    // A mend needs no `fit header` if none of its lines asks where anything is.
    let is_plain =
        |it: &RecipeLine| matches!(it.intent, Intent::Header(_) | Intent::Edit(.., None));
    if !scope.is_whole && lines.iter().all(is_plain) {
        lines.retain(|it| !matches!(it.intent, Intent::Header(_)));
    }
    Ok(Draft { lines, has_guessed })
}

impl Writer<'_> {
    fn write_all(&mut self, end: &Table, steps: &[OwnStep], tidies: &[Tidied]) -> Result<()> {
        let before = |at: usize| steps.get(at).map_or(end, |it| &it.before);
        // After this step the rows are no longer those of the file, so they are checked before it.
        let reshaping = steps.iter().position(OwnStep::reshapes);
        let (mut tidies, mut at) = (tidies.iter().peekable(), 0);
        while at < steps.len() || tidies.peek().is_some() {
            self.edition = self.edition.corrected(before(at), self.progress)?;
            let tidy = tidies.next_if(|it| it.steps.start <= at);
            let next = tidy.map_or(at + 1, |it| it.steps.end);
            if self.scope.is_whole && reshaping.is_some_and(|it| (at..next).contains(&it)) {
                self.check_rows(before(at), tidy);
            }
            if let Some(tidy) = tidy {
                self.lines.push(tidy.line.to_string());
                at = at.max(next);
            } else {
                let rest = &steps[at..tidies.peek().map_or(steps.len(), |it| it.steps.start)];
                let last = before(reshaping.filter(|&it| it > at).unwrap_or(steps.len()));
                at += self.write_next(rest, last);
            }
        }
        if self.scope.is_whole {
            self.edition = self.edition.corrected(end, self.progress)?;
            self.lines.push("fit columns".into());
            if reshaping.is_none() {
                self.check_rows(end, None);
            }
            if steps.iter().any(OwnStep::is::<Transpose>) {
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

    fn marks(&self, table: &Table) -> Marks {
        Marks::of(&self.edition, table)
    }

    /// Whether a column has a name in row 1 that is the same in any edition that gets this far.
    fn has_lasting_name(&self, table: &Table, col: u32) -> bool {
        let (edition, name) = (&self.edition, text(table, 1, col));
        let is_typed =
            (self.so_far.typed_names).contains(&table.content(Cell { row: 1, col }).value);
        let lasts = match edition.index(col, table).and_then(|it| edition.need(it)) {
            Some(Need::Kept) => self.restores_names && !is_changing(&name),
            Some(_) => return false,
            // A line of the title may have been copied into the column, its header included.
            None => !is_changing(&name) && name != text(table, 2, col),
        };
        (lasts || is_typed) && !name.is_empty() && edition.head(table) == Some(Span::one(1))
    }

    /// The condition that each of some columns passes its test.
    fn condition(&self, table: &Table, tests: Vec<(u32, Test)>) -> Condition {
        let clause = |(col, test)| {
            let place = Some(match self.has_lasting_name(table, col) {
                true => Line::Named(text(table, 1, col).into()),
                false => Line::At(col),
            });
            Clause { place, test }
        };
        Condition::new(
            Dimension::Row,
            vec![tests.into_iter().map(clause).collect()],
        )
    }
}
