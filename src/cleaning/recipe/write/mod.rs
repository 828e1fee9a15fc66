//! Writing the checked recipe of some edits: what each of them meant, going by the reading of the
//! session's own file.
//!
//! ```text
//! step      an edit with the tables before and after it
//! opening   reading the first file; `fit header` and `fit meaning`
//! writer    the lines so far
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
mod writer;

pub(super) use step::{Step, Tidied, are_same};
pub(super) use writer::Writer;

use super::script::{Action, Line, Part, text};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{Guard, Role, Transpose};
use crate::table::{Span, Table};

impl Writer<'_> {
    /// The lines for `steps`, which were made on `start`, and whether any does more than its step.
    /// Unless they are the whole of a recipe, they check only what they use themselves.
    pub(super) fn write(
        start: &Table,
        (steps, tidies): (&[Step], &[Tidied]),
        (is_whole, may_guess): (bool, bool),
        progress: &Progress,
    ) -> Result<(Vec<Line>, bool)> {
        // On the sheet as it came, a whole `tidy` goes by the very reading that the session's did.
        let is_whole_tidy = |it: &Action| matches!(it, Action::Tidy(it) if it.left_out.is_empty());
        let is_exact = |it: &Tidied| it.steps.start == 0 && is_whole_tidy(&it.line.action);
        let tidies = Vec::from_iter(tidies.iter().filter(|it| may_guess || is_exact(it)));
        let steps = &mut steps.to_vec();
        for at in tidies.iter().flat_map(|it| it.steps.clone()) {
            steps[at].is_tidy = true;
        }
        let roles = steps.iter().take_while(|it| it.is::<Role>()).count();
        let is_tidy = |it: &Tidied| matches!(it.line.action, Action::Tidy(_));
        let is_tidied = (tidies.first()).is_some_and(|it| is_tidy(it) && it.steps.start <= roles);
        let Some(mut writer) = Writer::open(start, steps, (is_whole, is_tidied), progress)? else {
            // A blank sheet has nothing to go by.
            let plain = |it: &Step| {
                Line::of_edit(Action::Edit(it.edit.clone()), None, &start.pool().texts())
            };
            return Ok((steps.iter().map(plain).collect(), false));
        };
        writer.may_guess = may_guess;
        // A title or notes that only another edition has go before any step meets them, unless a
        // guard of the user's may be about them.
        if is_whole && !is_tidied {
            writer.provide(Part::Title, start);
            if !steps.iter().any(Step::is::<Guard>) {
                writer.provide(Part::Notes, start);
            }
        }
        writer.has_guessed |= !tidies.iter().all(|it| is_exact(it));
        writer.write_all(steps.last().map_or(start, |it| &it.after), steps, &tidies)?;
        let is_plain = |it: &Line| it.action.edit().is_some() && it.legend.is_none();
        if !is_whole && writer.lines[1..].iter().all(is_plain) {
            writer.lines.remove(0);
        }
        Ok((writer.lines, writer.has_guessed))
    }

    fn write_all(&mut self, end: &Table, steps: &[Step], tidies: &[&Tidied]) -> Result<()> {
        let before = |at: usize| steps.get(at).map_or(end, |it| &it.before);
        let reshaped = steps.iter().position(Step::reshapes);
        let (mut tidies, mut at) = (tidies.iter().peekable(), 0);
        while at < steps.len() || tidies.peek().is_some() {
            self.progress.check()?;
            self.edition = self.edition.corrected(before(at), self.progress)?;
            let tidy = tidies.next_if(|it| it.steps.start <= at);
            let next = tidy.map_or(at + 1, |it| it.steps.end);
            if self.is_whole && reshaped.is_some_and(|it| (at..next).contains(&it)) {
                self.check_rows(before(at), tidy.map(|it| &it.line.action));
            }
            if let Some(tidy) = tidy {
                self.lines.push(tidy.line.clone());
                at = at.max(next);
                continue;
            }
            let rest = &steps[at..tidies.peek().map_or(steps.len(), |it| it.steps.start)];
            self.typed_names.extend(rest[0].typed());
            let pointed = rest.iter().take_while(|it| it.points_at_rows()).count();
            if pointed > 0 {
                let last = before(reshaped.filter(|&it| it > at).unwrap_or(steps.len()));
                self.write_deletions(&rest[0], &rest[pointed - 1].after, last);
                at += pointed;
            } else if let Some(count) = self.write_run(rest) {
                at += count;
            } else {
                self.write_step(&rest[0]);
                at += 1;
            }
        }
        if self.is_whole {
            self.edition = self.edition.corrected(end, self.progress)?;
            self.lines.push(Line::fit("columns", Action::Columns));
            if reshaped.is_none() {
                self.check_rows(end, None);
            }
            // The names of a table on its side were in its first column, which `fit header` does not see.
            if steps.iter().any(Step::is::<Transpose>) {
                let cols = (1..=end.used().cols).filter(|&col| self.has_lasting_name(end, col));
                let names = Vec::from_iter(cols.map(|col| text(end, 1, col)));
                if !names.is_empty() {
                    self.check(end, Guard::Has(Span::one(1), names));
                }
            }
            self.check_kinds(end, (1..=end.used().cols).collect());
        }
        Ok(())
    }
}
