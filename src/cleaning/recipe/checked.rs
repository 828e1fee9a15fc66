//! The checked recipe of a session.
//!
//! A session that `--like` made has notes of the lines that made its steps. Those lines are taken
//! over as they are, with what they have accepted, and the user's edits at a stop become a mend of
//! the line that stopped. So the session takes every edition that the older one took, and its own.
//!
//! Whatever way it is put together, the recipe is run on the session's own file, and must give the
//! session's own table.

use foldhash::HashSet;

use super::edits::{Recipe, as_typed};
use super::script::{Action, Entry, Line, parse_edit};
use super::write::{self, Scope, Step, are_same};
use crate::anatomy::remembering;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::edits::{Edit, Guard, Resize, joined_names, name_key};
use crate::history::{Note, StepId};
use crate::table::{Size, Span, Table};

/// Room for any edition, with some left for INSERT. An empty cell costs nothing.
const ROOMY: Size = Size {
    rows: 1_000_000,
    cols: 16_000,
};

/// An edit with the step that it comes from.
type Numbered = (StepId, Edit);

impl Recipe {
    /// A script that gives the right table from another edition of the file, or stops.
    pub(crate) fn checked(&self, progress: &Progress) -> Result<String> {
        remembering(|| self.find_checked(progress))
    }

    fn find_checked(&self, progress: &Progress) -> Result<String> {
        let Some((_, import)) = self.opening.last() else {
            return Ok(self.plain());
        };
        let mut usual = self.empty.clone();
        let size = Size {
            rows: self.size().rows.min(Size::PUZZLE.rows),
            cols: self.size().cols.min(Size::PUZZLE.cols),
        };
        Edit::new(Resize { size }).apply(&mut usual, progress)?;
        import.apply(&mut usual, progress)?;

        // A RESIZE as typed may be too tight next time, so the script has its own, if it needs one.
        for size in [None, Some(ROOMY), Some(Size::MAX)] {
            let resize = size.map(|size| Edit::new(Resize { size }));
            let mut start = usual.clone();
            if resize
                .as_ref()
                .is_some_and(|it| it.apply(&mut start, progress).is_err())
            {
                continue;
            }
            let Some((edits, goal)) = self.replay(&start, progress) else {
                continue;
            };
            let has_older = self
                .notes
                .iter()
                .any(|(_, it)| matches!(**it, Note::Followed { .. }));
            for takes_over in [true, false].into_iter().skip(usize::from(!has_older)) {
                let entries = self.entries(&start, &edits, takes_over, progress);
                progress.check()?;
                let Some(entries) = entries.filter(|it| gives(it, &start, &goal, progress)) else {
                    continue;
                };
                let texts = start.pool().texts();
                let resize = resize.iter().map(|edit| edit.spell(&texts) + "\n");
                let lines = resize.chain(entries.iter().map(|entry| entry.spell(&texts)));
                return Ok(self.heading(import) + &lines.collect::<String>());
            }
        }
        progress.check()?;
        let error = Error::new("no checked recipe was found that gives this session's own table");
        Err(error.with_hint(
            "plain `recipe` lists the edits as they were typed, and EXPECT can guard them",
        ))
    }

    /// The edits in today's meaning, as far as the session's own file allows, and what they make of
    /// `start`. `None` if it is too small for them.
    fn replay(&self, start: &Table, progress: &Progress) -> Option<(Vec<Numbered>, Table)> {
        let (mut edits, mut table) = (Vec::new(), start.clone());
        for (step, stored) in &self.steps {
            for edit in self.spared_before(*step) {
                let mut after = table.clone();
                if edit.apply(&mut after, progress).is_ok() && are_same(&after, &table) {
                    edits.push((*step, edit));
                }
            }
            let typed = as_typed(stored, start.pool()).into_iter();
            for edit in typed.filter(|edit| edit.as_operation::<Resize>().is_none()) {
                let mut meanings = edit
                    .corrected(start.pool())
                    .into_iter()
                    .chain([edit.clone()]);
                match meanings.find(|it| it.apply(&mut table, progress).is_ok()) {
                    Some(edit) => edits.push((*step, edit)),
                    // What EXPECT takes for a note or a total may have changed since it was stored.
                    None if edit
                        .as_operation::<Guard>()
                        .is_some_and(Guard::asks_the_anatomy) => {}
                    None => return None,
                }
            }
        }
        Some((edits, table))
    }

    /// The edits that `tidy --long` would have made before `step`, if the file had needed them.
    fn spared_before(&self, step: StepId) -> impl Iterator<Item = Edit> {
        let first = self.notes.partition_point(|(at, _)| *at < step);
        let notes = self.notes[first..].iter();
        let notes = notes.take_while(move |(at, _)| *at == step);
        notes.filter_map(|(_, note)| match &**note {
            Note::Spared(line) => parse_edit(line, self.empty.pool()).ok(),
            _ => None,
        })
    }

    /// `takes_over` is whether to keep the lines of an older recipe, or to write all afresh.
    fn entries(
        &self,
        start: &Table,
        edits: &[Numbered],
        takes_over: bool,
        progress: &Progress,
    ) -> Option<Vec<Entry>> {
        let mut draft = Draft {
            entries: Vec::new(),
            tables: vec![start.clone()],
            tidied: Vec::new(),
            progress,
        };
        let mut left = edits;
        for (last, note) in &self.notes {
            if matches!(**note, Note::Tidied) {
                draft.tidied.push(*last);
            }
            let (Note::Followed { steps, lines }, true) = (&**note, takes_over) else {
                continue;
            };
            let first = StepId((last.0 + 1).saturating_sub(*steps));
            let (own, rest) = left.split_at(left.partition_point(|(step, _)| *step < first));
            let (made, rest) = rest.split_at(rest.partition_point(|(step, _)| step <= last));
            // A line is left out if the user has reverted one of its steps.
            if made.len() == *steps as usize {
                let mut entry = Entry::parse_all(lines, start.pool()).ok()?.pop()?;
                match (&mut entry.line.action, made.last()) {
                    // The step of a LOOKUP has the rows that it took, which its line lacks.
                    (Action::Edit(edit), Some((_, made))) => *edit = made.clone(),
                    (Action::ByHand(hand), Some((step, _))) => hand.step = *step,
                    _ => {}
                }
                draft.take_over(own, entry, made.is_empty())?;
                left = rest;
            }
        }
        draft.finish(left)?;
        Some(draft.entries)
    }

    /// A comment on how the file was read, and on the lines that are no edits.
    fn heading(&self, import: &Edit) -> String {
        let import = import.spell(&self.empty.pool().texts());
        let size = match self.empty.size() {
            Size::PUZZLE => String::new(),
            Size { rows, cols } => format!(", with --size {rows}x{cols}"),
        };
        format!(
            "# checked recipe, after: {import}{size}\n\
             # `help fit`, `help check` and `help mend` explain the lines in lower case\n"
        )
    }
}

/// A check changes nothing, and has been judged where it was written, so it is not judged again.
fn gives(entries: &[Entry], start: &Table, goal: &Table, progress: &Progress) -> bool {
    let run = |table: Table, entry: &Entry| entry.run(&table, progress).ok().map(|it| it.table);
    let is_check = |it: &Entry| matches!(it.line.action, Action::Check(_)) && it.mends.is_empty();
    let end = entries
        .iter()
        .filter(|it| !is_check(it))
        .try_fold(start.clone(), run);
    end.is_some_and(|end| are_same(&end, goal))
}

/// A recipe as it is put together.
struct Draft<'a> {
    entries: Vec<Entry>,
    /// The table before each entry that was taken over, and the table after the last.
    tables: Vec<Table>,
    /// The steps after which a `tidy` ended, of those that no line has been written for.
    tidied: Vec<StepId>,
    progress: &'a Progress,
}

impl Draft<'_> {
    /// Adds a line of an older recipe, before which the user made the `own` edits.
    fn take_over(&mut self, own: &[Numbered], mut entry: Entry, made_nothing: bool) -> Option<()> {
        let mut table = self.tables.last()?.clone();
        let steps = Step::all(&table, own, self.progress).ok()?;
        let mended = steps.last().map_or(&table, |step| &step.after).clone();
        let mut lines = match own.last() {
            Some((last, _)) => self.write(&steps, Scope::Addition, *last)?,
            None => Vec::new(),
        };
        let is_left_out = made_nothing && entry.refusal(&mended, self.progress).is_some();
        if !lines.is_empty() || is_left_out {
            if let Err(stop) = entry.line.run(&table, self.progress) {
                lines.extend(is_left_out.then(|| Line::instead_of(&stop)));
                entry.mends.push(lines);
            } else {
                table = mended;
                self.tables.extend(lines.iter().map(|_| table.clone()));
                self.entries.extend(lines.into_iter().map(Entry::from));
            }
        }
        // If the user has reverted an earlier step, a check may have something new to accept.
        self.tables
            .push(entry.accept(&table, self.progress).ok()?.table);
        self.entries.push(entry);
        Some(())
    }

    /// Adds the user's `own` edits after all the lines that were taken over.
    fn finish(&mut self, own: &[Numbered]) -> Option<()> {
        let steps = Step::all(self.tables.last()?, own, self.progress).ok()?;
        let is_check = |entry: &Entry| matches!(entry.line.action, Action::Check(_));
        let is_of_result = |it: &Entry| {
            matches!(
                it.line.action,
                Action::Check(Guard::Holds(..) | Guard::Named(..))
            )
        };
        let scope = match self.entries.last() {
            None => Scope::Whole,
            Some(last) if is_of_result(last) => Scope::Addition,
            Some(_) => Scope::Ending,
        };
        let lines = self.write(&steps, scope, StepId(u32::MAX))?;
        // No check that was taken over may stand in the way of an edit that was added to pass it.
        let end = steps.last().map_or(self.tables.last()?, |step| &step.after);
        let names = joined_names(end, Span::one(1));
        let names: HashSet<String> = names.iter().map(|name| name_key(name)).collect();
        // Once its columns are renamed or unpivoted, it would have nothing to check.
        let has_its_columns = |it: &Entry| match &it.line.action {
            Action::Check(Guard::Holds(.., own)) => {
                own.iter().all(|it| names.contains(&name_key(it)))
            }
            _ => true,
        };
        let may_wait = |it: &&Entry| {
            is_of_result(it)
                && it.mends.is_empty()
                && has_its_columns(it)
                && it.run(end, self.progress).is_ok()
        };
        let waiting = self.entries.iter().rev().take_while(may_wait).count();
        let results = self.entries.split_off(self.entries.len() - waiting);
        if let Some(first) = self.entries.iter().position(is_check) {
            let early = write::rules_for_earlier(&self.tables[first], &steps, self.progress);
            self.entries
                .splice(first..first, early.into_iter().map(Entry::from));
        }
        self.entries
            .extend(lines.into_iter().map(Entry::from).chain(results));
        Some(())
    }

    /// The lines for the user's own `steps`, with each `tidy` that ended no later than `last`.
    fn write(&mut self, steps: &[Step], scope: Scope, last: StepId) -> Option<Vec<Line>> {
        let tidied: Vec<StepId> = self.tidied.extract_if(.., |step| *step <= last).collect();
        write::write(self.tables.last()?, steps, scope, &tidied, self.progress).ok()
    }
}
