//! The checked recipe of a session.
//!
//! A session that `--like` made has notes of the lines that made its steps. Those lines are taken
//! over as they are, with what they have accepted, and the user's edits at a stop become a mend of
//! the line that stopped. So the session takes every edition that the older one took, and its own.
//!
//! The recipe is tried on the session's own file. If it gives another table, a plainer one is written.

use std::ops::Range;

use super::edits::Recipe;
use super::script::{Action, Entry, Line, State, Tools, digest};
use super::write::{Step, Tidied, Writer, are_same};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::cleaning::tidy::Purpose;
use crate::edits::{Edit, Lookup};
use crate::history::Note;
use crate::table::{Pool, Size, Table};

/// If its cells times its steps are more, a recipe is tried only if a line does more than its step did.
const MOST_WORK: u64 = 100_000;

/// What the plain `tidy` of an earlier release does to a file that needs it.
const SPARED: &str = "TRIM\nfit numbers";

/// The ways to write a recipe, from the one that takes the most editions.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Way {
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
struct Replay<'a> {
    recipe: &'a Recipe,
    start: Table,
    steps: &'a [Step],
    tidies: Vec<Tidied>,
    tools: Tools<'a>,
}

impl Recipe {
    /// A script that gives the right table from another edition of the file, or stops.
    pub(crate) fn checked(&self, progress: &Progress) -> Result<String> {
        let Some((_, import)) = self.opening.last() else {
            return Ok(self.plain());
        };
        let start = self.imported(progress)?;
        let steps = &self.replay(&start, progress)?;
        // The session's own `LOOKUP` has the rows that it took, so its file is not read again.
        let complete = &|edit: Edit, table: &Table| {
            let path = |edit: &Edit| edit.as_operation::<Lookup>().map(|it| it.path.clone());
            let own = path(&edit).and_then(|it| {
                steps
                    .iter()
                    .find(|step| path(&step.edit).as_ref() == Some(&it))
            });
            own.map_or(Ok(edit), |it| {
                Ok(it.edit.clone().retaken_for(table, progress)?)
            })
        };
        let tools = Tools { progress, complete };
        let tidies = self.tidies(steps, tools)?;
        let replay = Replay {
            recipe: self,
            start,
            steps,
            tidies,
            tools,
        };
        let has_older = self.followed().next().is_some() || !self.waiting.is_empty();
        let mut entries = None;
        for way in [Way::Mended, Way::Extended, Way::Afresh, Way::Literal] {
            if entries.is_none() && (has_older || way >= Way::Afresh) {
                entries = replay.entries(way).ok().flatten();
            }
        }
        progress.check()?;
        let script = match entries {
            Some(entries) => entries.iter().map(Entry::to_string).collect(),
            None => format!("fit same {}\n{}", digest(&replay.start), self.plain()),
        };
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

    /// Each `tidy` among the `steps`, without the kinds of step that the user took back.
    fn tidies(&self, steps: &[Step], tools: Tools) -> Result<Vec<Tidied>> {
        let (mut tidies, pool) = (Vec::new(), self.empty.pool());
        for (at, note) in &self.notes {
            let until = |last| steps.partition_point(|it| it.place.0 < last);
            let (line, purposes) = match &**note {
                Note::Tidy { line, purposes } => (line, purposes),
                Note::Tidied => {
                    tidies.extend(spared(SPARED, steps, until(at.0 + 1), pool, tools)?);
                    continue;
                }
                Note::Spared(line) => {
                    tidies.extend(spared(line, steps, until(at.0), pool, tools)?);
                    continue;
                }
                _ => continue,
            };
            let first = until(at.0 + u32::from(purposes.is_empty()));
            let (mut line, mut last) = (line.clone(), first);
            for (id, name) in (at.0..).zip(purposes) {
                match steps.get(last) {
                    Some(step) if step.id.0 == id => last += 1,
                    _ => line.extend(Purpose::named(name).map(|_| format!(" --without {name}"))),
                }
            }
            let (steps, line) = (first..last, Line::parse(&line, pool)?);
            tidies.extend((first < last || purposes.is_empty()).then_some(Tidied { steps, line }));
        }
        Ok(tidies)
    }
}

/// An earlier release noted of a `tidy` only the `lines` that its file had no need for. They come
/// before the step `at`, if they do nothing there today either.
fn spared(
    lines: &str,
    steps: &[Step],
    at: usize,
    pool: &Pool,
    tools: Tools,
) -> Result<Vec<Tidied>> {
    let end = steps.last().map(|it| &it.after);
    let table = steps.get(at).map(|it| &it.before).or(end);
    let is_idle = |entry: &Entry, table| {
        let made = entry.run(&State::of(table), tools);
        made.is_ok_and(|it| are_same(&it.state.table, table))
    };
    let mut entries = Entry::parse_all(lines, pool)?;
    entries.retain(|entry| table.is_none_or(|it| is_idle(entry, it)));
    let tidied = |Entry { line, .. }| Tidied {
        steps: at..at,
        line,
    };
    Ok(entries.into_iter().map(tidied).collect())
}

impl Replay<'_> {
    /// `None` if the recipe that is written in this way does not give the session's own table.
    fn entries(&self, way: Way) -> Result<Option<Vec<Entry>>> {
        let (steps, pool) = (self.steps, self.start.pool());
        let is_large = self
            .start
            .used()
            .rect()
            .is_some_and(|it| it.area() * steps.len() as u64 > MOST_WORK);
        let (mut entries, mut at, mut is_exact) = (Vec::new(), 0, way >= Way::Afresh && is_large);
        let until = |last| steps.partition_point(|step| step.place <= last);
        for (began, ended, lines) in self.recipe.followed().filter(|_| way < Way::Afresh) {
            let (first, end) = (until(began).max(at), until(ended).max(at));
            let (mut own, mut entry) = (
                self.write(at..first, way)?.0,
                Entry::parse_all(lines, pool)?,
            );
            let is_intact = steps[first..end]
                .iter()
                .map(|it| it.id.0)
                .eq(began.0 + 1..=ended.0);
            // An edit that made no step was refused, and the user went on without it.
            let is_skipped =
                |it: &Entry| it.edit().is_some() && (it.line.legend.is_none() || at < first);
            if first == end && is_intact && entry.iter().any(is_skipped) {
                own.push(Line::fit("instead", Action::Instead));
            }
            if let Some(entry) = entry.last_mut().filter(|_| is_intact && way == Way::Mended) {
                entry
                    .mends
                    .extend((!own.is_empty()).then(|| std::mem::take(&mut own)));
            } else if !is_intact {
                // The user has reverted or amended one of its steps, so the others are their own.
                own.extend(self.write(first..end, way)?.0);
                entry.clear();
            }
            entries.extend(own.into_iter().map(Entry::from).chain(entry));
            at = end;
        }
        let (own, has_guessed) = self.write(at..steps.len(), way)?;
        is_exact &= !has_guessed;
        let mut waiting = Entry::parse_all(&self.recipe.waiting, pool)?;
        if let Some(stopped) = waiting.first_mut() {
            stopped.mends.extend((!own.is_empty()).then_some(own));
            return Ok(Some([entries, waiting].concat()));
        }
        let checks = self.checks_to_put_off(&mut entries, &steps[at..]);
        entries.extend(own.into_iter().map(Entry::from).chain(checks));
        let fits = is_exact || self.gives_own_table(&mut entries);
        Ok(fits.then_some(entries))
    }

    /// The lines for some of the steps, and whether any does more than its step did.
    fn write(&self, range: Range<usize>, way: Way) -> Result<(Vec<Line>, bool)> {
        let (is_whole, may_guess) = (way >= Way::Afresh, way != Way::Literal);
        let steps = &self.steps[range.clone()];
        let Some(start) = steps
            .first()
            .map(|it| &it.before)
            .or(is_whole.then_some(&self.start))
        else {
            return Ok((Vec::new(), false));
        };
        let mut tidies = self.tidies.clone();
        tidies.retain(|it| range.start <= it.steps.start && it.steps.end <= range.end);
        for Tidied { steps, .. } in &mut tidies {
            *steps = steps.start - range.start..steps.end - range.start;
        }
        Writer::write(
            start,
            (steps, &tidies),
            (is_whole, may_guess),
            self.tools.progress,
        )
    }

    /// An edit may have been `added` to a session in order to pass one of its last checks. So those
    /// come after it, unless it takes away the rows or the names that they are about.
    fn checks_to_put_off(&self, entries: &mut Vec<Entry>, added: &[Step]) -> Vec<Entry> {
        let is_harmless = added
            .iter()
            .all(|it| !it.reshapes() && it.typed().is_empty());
        let Some(last) = added.last().filter(|_| is_harmless) else {
            return Vec::new();
        };
        let state = State::of(&last.after);
        let can_wait = |it: &&Entry| {
            let is_check = matches!(it.line.action, Action::Check(_)) && it.line.legend.is_none();
            is_check && it.mends.is_empty() && it.run(&state, self.tools).is_ok()
        };
        let count = entries.iter().rev().take_while(can_wait).count();
        entries.split_off(entries.len() - count)
    }

    /// Each line accepts what it finds there, since the user has seen that table.
    fn gives_own_table(&self, entries: &mut [Entry]) -> bool {
        let run =
            |state: State, entry: &mut Entry| Some(entry.accept(&state, self.tools).ok()?.state);
        let end = entries.iter_mut().try_fold(State::of(&self.start), run);
        let goal = self.steps.last().map_or(&self.start, |it| &it.after);
        end.is_some_and(|end| are_same(&end.table, goal))
    }
}
