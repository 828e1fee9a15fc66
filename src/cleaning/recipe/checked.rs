//! The checked recipe of a session.
//!
//! A session that `--like` made has notes of the lines that made its steps. Those lines are taken
//! over as they are, with what they have accepted, and the user's edits at a stop become a mend of
//! the line that stopped. So the session takes every edition that the older one took, and its own.
//!
//! The recipe is tried on the session's own file. If it gives another table, a plainer one is written.

use std::ops::Range;

use super::edits::Recipe;
use super::script::{Intent, Made, Manner, RecipeEntry, RecipeLine, Tools, digest};
use super::write::{OwnStep, Passage, RecipeDraft, Tidied, are_same};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::cleaning::tidy::Purpose;
use crate::edits::{Edit, Lookup};
use crate::history::{Note, StepId};
use crate::table::{Size, Table};
use Approach::{Afresh, Extended, Literal, Mended};

/// If its cells times its steps are more, a recipe is tried only if a line does more than its step did.
const MOST_WORK: u64 = 100_000;

/// What the plain `tidy` of an earlier release does to a file that needs it.
const SPARED: &str = "TRIM\nfit numbers";

/// The ways to write a recipe, from the one that takes the most editions.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Approach {
    /// With the older recipe's lines, and the edits at a stop as mends.
    Mended,
    /// With those edits made in every edition, since they were no mends.
    Extended,
    /// From the session's own steps alone.
    Afresh,
    /// As well, and no line does more than its step did.
    Literal,
}

/// The session's steps, made once more on its file.
struct Rehearsal<'a> {
    recipe: &'a Recipe,
    start: &'a Table,
    steps: &'a [OwnStep],
    tidies: Vec<Tidied>,
    tools: Tools<'a>,
}

impl Recipe {
    /// A script that gives the right table from another edition of the file, or stops.
    pub(crate) fn checked(&self, progress: &Progress) -> Result<String> {
        let Some((_, import)) = self.opening.last() else {
            return Ok(self.plain());
        };
        let start = &self.imported(progress)?;
        let steps = &self.replay(start, progress)?;
        let complete = &|edit, table: &Table| with_own_rows(edit, table, steps, progress);
        let mut rehearsal = Rehearsal {
            recipe: self,
            start,
            steps,
            tidies: Vec::new(),
            tools: Tools {
                progress,
                complete,
                read_ahead: None,
            },
        };
        for (at, note) in &self.notes {
            rehearsal.add_tidy(*at, note)?;
        }
        let has_older = self.followed().next().is_some() || !self.waiting.is_empty();
        let approaches: &[Approach] = match has_older {
            true => &[Mended, Extended, Afresh, Literal],
            false => &[Afresh, Literal],
        };
        let written = approaches
            .iter()
            .find_map(|&it| rehearsal.entries(it).ok()?);
        let script = match written {
            Some(entries) => entries.iter().map(RecipeEntry::to_string).collect(),
            None => format!("fit same {}\n{}", digest(start), self.plain()),
        };
        progress.check()?;
        let import = import.spell(&self.empty.pool().texts());
        let size = match self.empty.size() {
            Size::PUZZLE => String::new(),
            Size { rows, cols } => format!(", with --size {rows}x{cols}"),
        };
        Ok(format!(
            "# checked recipe, after: {import}{size}\n\
             # `help fit`, `help check` and `help mend` explain the lines in lower case\n{script}"
        ))
    }
}

/// Gives a `LOOKUP` the rows that the session's own took, so that its file is not read again.
fn with_own_rows(
    edit: Edit,
    table: &Table,
    steps: &[OwnStep],
    progress: &Progress,
) -> Result<Edit> {
    let Some(Lookup { path, .. }) = edit.as_operation() else {
        return Ok(edit);
    };
    let is_same = |it: &&OwnStep| {
        it.edit
            .as_operation()
            .is_some_and(|it: &Lookup| it.path == *path)
    };
    match steps.iter().find(is_same) {
        Some(own) => Ok(own.edit.clone().retaken_for(table, progress)?),
        None => Ok(edit),
    }
}

impl Rehearsal<'_> {
    /// How many of the steps stand before the one with this number.
    fn steps_before(&self, id: u32) -> usize {
        self.steps.partition_point(|step| step.place.0 < id)
    }

    /// The table after so many steps.
    fn table_after(&self, count: usize) -> &Table {
        self.steps[..count]
            .last()
            .map_or(self.start, |it| &it.after)
    }

    /// Adds the `tidy` that a note is of, without the kinds of step that the user took back.
    fn add_tidy(&mut self, at: StepId, note: &Note) -> Result<()> {
        let (mut line, purposes) = match note {
            Note::Tidy { line, purposes } => (line.clone(), purposes),
            Note::Tidied => return self.add_spared(SPARED, self.steps_before(at.0 + 1)),
            Note::Spared(line) => return self.add_spared(line, self.steps_before(at.0)),
            _ => return Ok(()),
        };
        let first = self.steps_before(at.0 + u32::from(purposes.is_empty()));
        let mut steps = first..first;
        for (id, name) in (at.0..).zip(purposes) {
            if self.steps.get(steps.end).is_some_and(|it| it.id.0 == id) {
                steps.end += 1;
            } else if name.parse::<Purpose>().is_ok() {
                line += &format!(" --without {name}");
            }
        }
        if !steps.is_empty() || purposes.is_empty() {
            let line = RecipeLine::parse(&line, self.start.pool())?;
            self.tidies.push(Tidied { steps, line });
        }
        Ok(())
    }

    /// An earlier release noted of a `tidy` only the `lines` that its file had no need for. They come
    /// before the step `at`, if they do nothing there today either.
    fn add_spared(&mut self, lines: &str, at: usize) -> Result<()> {
        let start = Made::nothing(self.table_after(at), None);
        for entry in RecipeEntry::parse_all(lines, self.start.pool())? {
            if entry
                .run(&start, self.tools)
                .is_ok_and(|it| are_same(&it.table, &start.table))
            {
                let (steps, line) = (at..at, entry.line);
                self.tidies.push(Tidied { steps, line });
            }
        }
        Ok(())
    }

    /// `None` if the recipe that is written in this way does not give the session's own table.
    fn entries(&self, approach: Approach) -> Result<Option<Vec<RecipeEntry>>> {
        let (mut entries, at) = match approach < Afresh {
            true => self.taken_over(approach)?,
            false => (Vec::new(), 0),
        };
        let own = self.write(at..self.steps.len(), approach)?;
        let mut waiting = RecipeEntry::parse_all(&self.recipe.waiting, self.start.pool())?;
        if let Some(stopped) = waiting.first_mut() {
            if !own.lines.is_empty() {
                stopped.mends.push(own.lines);
            }
            return Ok(Some([entries, waiting].concat()));
        }
        let checks = self.checks_to_put_off(&mut entries, &self.steps[at..]);
        entries.extend(own.lines.into_iter().map(RecipeEntry::from).chain(checks));
        let work = self.start.used().rect().map_or(0, |it| it.area()) * self.steps.len() as u64;
        let is_trusted = approach >= Afresh && !own.has_guessed && work > MOST_WORK;
        Ok((is_trusted || self.gives_own_table(&mut entries)).then_some(entries))
    }

    /// The older recipe's entries with the user's own edits between them, and how many steps they cover.
    fn taken_over(&self, approach: Approach) -> Result<(Vec<RecipeEntry>, usize)> {
        let (mut entries, mut at, pool) = (Vec::new(), 0, self.start.pool());
        for (began, ended, lines) in self.recipe.followed() {
            let [first, end] = [began, ended].map(|it| self.steps_before(it.0 + 1).max(at));
            let mut own = self.write(at..first, approach)?.lines;
            let mut older = RecipeEntry::parse_all(lines, pool)?.pop();
            let ids = self.steps[first..end].iter().map(|it| it.id.0);
            if !ids.eq(began.0 + 1..=ended.0) {
                // The user has reverted or amended one of its steps, so the others are their own.
                own.extend(self.write(first..end, approach)?.lines);
                older = None;
            } else if let Some(entry) = &mut older {
                // An edit that made no step was refused and left out, unless its legend left it nothing to do.
                let has_legend = matches!(entry.line.intent, Intent::Edit(.., Some(_)));
                if first == end && entry.edit().is_some() && (!has_legend || at < first) {
                    own.push(RecipeLine::parse("fit instead", pool)?);
                }
                if approach == Mended && !own.is_empty() {
                    entry.mends.push(std::mem::take(&mut own));
                }
            }
            entries.extend(own.into_iter().map(RecipeEntry::from).chain(older));
            at = end;
        }
        Ok((entries, at))
    }

    /// The lines for some of the steps.
    fn write(&self, range: Range<usize>, approach: Approach) -> Result<RecipeDraft> {
        let (is_whole, may_guess) = (approach >= Afresh, approach != Literal);
        if range.is_empty() && !is_whole {
            return Ok(RecipeDraft::default());
        }
        let mut tidies = self.tidies.clone();
        tidies.retain(|it| range.start <= it.steps.start && it.steps.end <= range.end);
        for Tidied { steps, .. } in &mut tidies {
            *steps = steps.start - range.start..steps.end - range.start;
        }
        tidies.retain(|tidy| may_guess || tidy.is_exact());
        let passage = Passage {
            start: self.table_after(range.start),
            steps: &self.steps[range],
            tidies,
            is_whole,
            may_guess,
            progress: self.tools.progress,
        };
        passage.write()
    }

    /// An edit may have been `added` to a session in order to pass one of its last checks. So those
    /// come after it, unless it takes away the rows or the names that they are about.
    fn checks_to_put_off(
        &self,
        entries: &mut Vec<RecipeEntry>,
        added: &[OwnStep],
    ) -> Vec<RecipeEntry> {
        if added.is_empty()
            || added
                .iter()
                .any(|it| it.reshapes() || !it.typed().is_empty())
        {
            return Vec::new();
        }
        let end = Made::nothing(self.table_after(self.steps.len()), None);
        let can_wait = |it: &&RecipeEntry| {
            let is_check = matches!(it.line.intent, Intent::Edit(_, Manner::Check(_), None));
            is_check && it.mends.is_empty() && it.run(&end, self.tools).is_ok()
        };
        let count = entries.iter().rev().take_while(can_wait).count();
        entries.split_off(entries.len() - count)
    }

    /// Each line accepts what it finds there, since the user has seen that table.
    fn gives_own_table(&self, entries: &mut [RecipeEntry]) -> bool {
        let run = |last: Made, entry: &mut RecipeEntry| entry.accept(&last, self.tools).ok();
        let end = entries
            .iter_mut()
            .try_fold(Made::nothing(self.start, None), run);
        end.is_some_and(|end| are_same(&end.table, self.table_after(self.steps.len())))
    }
}
