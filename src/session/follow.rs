//! Following a checked recipe: `--like`, and `resume` and `accept` after it has stopped.
//!
//! Each line leaves a note in the log, and so do the lines that wait at a stop. A saved session can
//! therefore go on where it stopped, and its own recipe can take the lines over.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Detail, Done, Like, Outcome, Session};
use crate::base::clock::Time;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::phrase::count;
use crate::base::text::{cut, quote, quote_path};
use crate::cleaning::recipe::{Edition, Made, Recipe, RecipeEntry, Stop, Tools, allowances};
use crate::edits::{Roles, Tried};
use crate::formats::ImportOptions;
use crate::history::{Event, Note, Pace};
use crate::table::{MAX_TEXT, Pool, Table};

/// Which of the checks that stop are accepted.
#[derive(Clone, Copy, PartialEq)]
enum Accepting {
    None,
    First,
    All,
}

impl Session {
    /// Cleans the table that was just imported as the session of `like` cleaned its own.
    pub(crate) fn follow_like(
        &mut self,
        like: &Like,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        self.awaits_like = false;
        // An empty sheet has no reading, and the first line says so.
        self.carry.read_ahead = Roles::read(self.history.table()?, None, &self.progress).ok();
        let script = like.recipe()?;
        let accepting = match like.accepts {
            true => Accepting::All,
            false => Accepting::None,
        };
        self.follow(script, accepting, Some(like), now, detail)
    }

    pub(super) fn resume(&mut self, accepts: bool, now: Time, detail: Detail) -> Result<Outcome> {
        let Some(script) = self.history.waiting_lines().map(String::from) else {
            let error = Error::new("no steps are waiting");
            return Err(error.with_hint("`resume` and `accept` go on after --like has stopped"));
        };
        self.note_waiting(script.clone(), now)?;
        let accepting = match accepts {
            true => Accepting::First,
            false => Accepting::None,
        };
        self.carry.edition = self.edition_so_far()?;
        self.follow(&script, accepting, None, now, detail)
    }

    /// The edition as the lines before a stop have read it, which they do once more for that.
    fn edition_so_far(&mut self) -> Result<Option<Rc<Edition>>> {
        let head = self.history.head();
        let recipe = Recipe::of(&mut self.history, head)?;
        for (step, _, lines) in recipe.followed().rev() {
            let entries = RecipeEntry::parse_all(lines, self.history.pool())?;
            if let Some(mut entry) = entries.into_iter().find(RecipeEntry::reads_the_sheet) {
                let start = Made::nothing(&self.history.table_at(step)?, None);
                let made = self.try_entry(&mut entry, &start, true);
                return Ok(made.ok().and_then(|made| made.edition));
            }
        }
        Ok(None)
    }

    /// Reads the file again with other options. If a recipe has stopped, all of it waits again.
    pub(super) fn import_again(&mut self, options: ImportOptions, now: Time) -> Result<Done> {
        let (head, mut script) = (self.history.head(), String::new());
        if let Some(waiting) = self.history.waiting_lines().map(String::from) {
            let recipe = Recipe::of(&mut self.history, head)?;
            script = recipe
                .followed()
                .map(|(.., lines)| lines)
                .chain([&*waiting])
                .collect();
        }
        let done = self.import_own_file(options, now)?;
        if !script.is_empty() {
            let waiting = are_waiting(&script);
            self.warnings
                .push(format!("{waiting}; `resume` cleans this table"));
            self.note(Note::Waiting(script), now)?;
        }
        Ok(done)
    }

    /// Runs a `check`, a `fit` or a `mend` of a script.
    pub(super) fn recipe_line(&mut self, line: &str, now: Time, detail: Detail) -> Result<Outcome> {
        let Some(mut entry) = self.carry.read(line, self.history.pool())? else {
            return Ok(Outcome::Nothing);
        };
        let made = self.run_entry(&mut entry, self.accepts, now).map_err(|stop| {
            match allowances(&stop.differences[..stop.differences.len().min(3)]) {
                words if words.is_empty() => stop.error,
                words => stop.error.or_hint(format!(
                    "if the table is right as it is, put `{words}` after the `check` or `fit` of this line"
                )),
            }
        })?;
        Ok(detail.done(Done::Followed(made)))
    }

    /// Warns that the table is not finished, if a recipe has stopped.
    pub(super) fn warn_of_waiting(&mut self) {
        let warning = self.history.waiting_lines().map(|script| {
            let waiting = are_waiting(script);
            format!("the table is not finished: --like stopped, and {waiting}; `resume` goes on")
        });
        self.warnings.extend(warning);
    }

    fn follow(
        &mut self,
        script: &str,
        accepting: Accepting,
        like: Option<&Like>,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        let mut entries = RecipeEntry::parse_all(script, self.history.pool())?;
        let mut made = 0;
        for index in 0..entries.len() {
            let is_told = accepting == Accepting::First && index == 0;
            let accepts = is_told || accepting == Accepting::All;
            let steps = match self.run_entry(&mut entries[index], accepts, now) {
                Ok(steps) => steps,
                Err(stop) if is_told && entries[index].is_refused(&stop) => {
                    self.warnings.push(entries[index].left_out(&stop));
                    0
                }
                Err(stop) => {
                    let lines: String = entries[index..]
                        .iter()
                        .map(RecipeEntry::to_string)
                        .collect();
                    let error = self.explain(stop, (&entries[index], &lines), like, detail);
                    self.note_waiting(lines, now)?;
                    return Err(error);
                }
            };
            let lines = entries[index].to_string();
            self.note(Note::Followed { steps, lines }, now)?;
            made += steps;
        }
        self.note_waiting(String::new(), now)?;
        Ok(detail.done(Done::Followed(made)))
    }

    /// Makes the steps of a line, and returns how many they are.
    fn run_entry(
        &mut self,
        entry: &mut RecipeEntry,
        accepts: bool,
        now: Time,
    ) -> Result<u32, Stop> {
        self.progress.check()?;
        let table = self.history.table()?.clone();
        let is_of_table = |it: &Rc<Edition>| it.roles.table.layout().is_related_to(table.layout());
        let edition = self.carry.edition.clone().filter(is_of_table);
        let mut made = self.try_entry(entry, &Made::nothing(&table, edition), accepts)?;
        // A `tidy` that made no step is known well enough by its line.
        made.tidies.retain(|(first, _)| *first < made.steps.len());
        self.adopt_all(made.steps.iter(), made.tidies, now)?;
        self.carry.edition = made.edition;
        self.warnings.extend(made.warnings);
        Ok(made.steps.len() as u32)
    }

    fn try_entry(
        &mut self,
        entry: &mut RecipeEntry,
        start: &Made,
        accepts: bool,
    ) -> Result<Made, Stop> {
        let read_ahead = self.carry.read_ahead.take();
        let (progress, session) = (&self.progress.clone(), RefCell::new(self));
        let complete = &|edit, table: &Table| session.borrow_mut().completed_for(edit, table);
        let tools = Tools {
            progress,
            complete,
            read_ahead: read_ahead.as_ref(),
        };
        start.table.pool().within(MAX_TEXT, || match accepts {
            true => entry.accept(start, tools),
            false => entry.run(start, tools),
        })
    }

    /// Makes steps of edits that have been tried. Each note follows the step with its index.
    pub(super) fn adopt_all<'t>(
        &mut self,
        steps: impl Iterator<Item = &'t Tried>,
        notes: Vec<(usize, Note)>,
        now: Time,
    ) -> Result<()> {
        let mut notes = notes.into_iter().peekable();
        for (index, tried) in steps.map(Some).chain([None]).enumerate() {
            if let Some(tried) = tried {
                self.history.adopt(tried, now)?;
                let edit = Event::Edit(tried.edit.clone());
                self.journal.append(&edit, self.history.pool(), now);
                self.changed = true;
            }
            // Such a note is no work that would be lost, so it leaves a saved session saved.
            while let Some((_, note)) = notes.next_if(|it| it.0 == index) {
                let note = Event::Note(note.into());
                self.history.apply(&note, now, Pace::Eager)?;
                self.journal.append(&note, self.history.pool(), now);
            }
        }
        Ok(())
    }

    fn note_waiting(&mut self, lines: String, now: Time) -> Result<()> {
        match self.history.last_waiting_lines().unwrap_or_default() == lines {
            true => Ok(()),
            false => self.note(Note::Waiting(lines), now),
        }
    }

    fn note(&mut self, note: Note, now: Time) -> Result<()> {
        self.change(&Event::Note(note.into()), now)
    }

    /// Adds the ways on to a stop. The user has never seen the recipe, and need not.
    fn explain(
        &self,
        stop: Stop,
        (entry, waiting): (&RecipeEntry, &str),
        like: Option<&Like>,
        detail: Detail,
    ) -> Error {
        if !stop.is_about_the_table() {
            return stop.error;
        }
        let error = stop.error;
        let is_guard = entry.edit().is_some_and(|edit| edit.is_guard());
        let mut hints = Vec::from_iter(error.hint().map(String::from));
        if let Some(edit) = entry.edit() {
            let spelled = edit.spell(&self.history.pool().texts());
            let spelled = cut(&spelled, 200);
            match is_guard {
                true => {
                    hints = vec![format!(
                        "the session has `{spelled}`, which cannot be accepted"
                    )]
                }
                false => hints.insert(0, format!("the step is `{spelled}`")),
            }
        }
        let (waiting, folder) = (are_waiting(waiting), self.directory.as_option());
        let session = like.map(|like| format!("{}{folder}", quote_path(&like.session)));
        let mut accept = "type `accept`";
        match self.history.sources().last().zip(session.as_ref()) {
            Some((file, session)) if !detail.acknowledge => {
                let sheet = file.options.sheet.as_deref();
                let sheet = sheet.map_or(String::new(), |name| format!(" --sheet {}", quote(name)));
                let command = format!("cellog {}{sheet} --like {session}", quote_path(&file.path));
                hints.push(format!(
                    "{waiting}; to mend the table and `resume`, open it with `{command}`"
                ));
                accept = "add --accept";
            }
            _ => hints.push(format!("{waiting}; mend the table, and then type `resume`")),
        }
        match stop.by_hand {
            _ if is_guard => {}
            _ if stop.differences.is_empty() => hints.extend(
                detail
                    .acknowledge
                    .then(|| "to go on without this step, type `accept`".into()),
            ),
            None => hints.push(format!("if the table is right as it is, {accept}")),
            Some(step) => {
                hints.push(format!("to go on without that edit, {accept}"));
                hints.extend(session.map(|session| {
                    format!(
                        "to take it out for good: `cellog {session} -c 'revert {step}' -c save`"
                    )
                }));
            }
        }
        let error = error.with_kind(ErrorKind::LayoutChanged);
        error.with_hint(hints.join("\n"))
    }
}

/// `2 steps and 5 checks are waiting`.
pub(super) fn are_waiting(script: &str) -> String {
    let entries = RecipeEntry::parse_all(script, &Pool::default()).unwrap_or_default();
    let steps = entries.iter().filter(|entry| entry.is_step()).count();
    match (steps, entries.len() - steps) {
        (1, 0) => "1 step is waiting".into(),
        (0, 1) => "1 check is waiting".into(),
        (0, checks) => format!("{checks} checks are waiting"),
        (steps, 0) => format!("{} are waiting", count(steps, "step")),
        (steps, checks) => format!(
            "{} and {} are waiting",
            count(steps, "step"),
            count(checks, "check")
        ),
    }
}
