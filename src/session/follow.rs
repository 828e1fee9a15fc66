//! Following a checked recipe: `--like`, and `resume` and `accept` after it has stopped.
//!
//! Each line leaves a note in the log, and so do the lines that wait at a stop. A saved session can
//! therefore go on where it stopped, and its own recipe can take the lines over.

use super::{Detail, Done, Like, Outcome, Session};
use crate::anatomy::remembering;
use crate::base::clock::Time;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::phrase::count;
use crate::base::text::{cut, quote, quote_path};
use crate::cleaning::recipe::{Entry, Made, Stop};
use crate::history::{Event, Note};
use crate::table::MAX_TEXT;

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
        self.warnings.extend(like.warnings.iter().cloned());
        let accepting = match like.accepts {
            true => Accepting::All,
            false => Accepting::None,
        };
        remembering(|| self.follow(&like.script, accepting, Some(like), now, detail))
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
        remembering(|| self.follow(&script, accepting, None, now, detail))
    }

    /// Runs a `check`, a `fit` or a `mend` of a script.
    pub(super) fn recipe_line(&mut self, line: &str, now: Time, detail: Detail) -> Result<Outcome> {
        let Some(mut entry) = self.mends.read(line, self.history.pool())? else {
            return Ok(Outcome::Nothing);
        };
        let made = self.run_entry(&mut entry, false, now).map_err(|stop| {
            let allowed = stop.differences.iter().map(|key| Entry::allowance(key));
            match allowed.take(3).collect::<Vec<_>>().join(" ") {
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
        let mut entries = Entry::parse_all(script, self.history.pool())?;
        let mut made = 0;
        for index in 0..entries.len() {
            let is_told = accepting == Accepting::First && index == 0;
            let ran = match is_told && self.leaves_out(&entries[index])? {
                true => Ok(0),
                false => {
                    let accepts = is_told || accepting == Accepting::All;
                    self.run_entry(&mut entries[index], accepts, now)
                }
            };
            match ran {
                Ok(steps) => {
                    let lines = entries[index].spell(&self.history.pool().texts());
                    self.note(Note::Followed { steps, lines }, now)?;
                    made += steps;
                }
                Err(stop) => {
                    let spell = |entry: &Entry| entry.spell(&self.history.pool().texts());
                    let lines: String = entries[index..].iter().map(spell).collect();
                    let error = self.explain(stop, (&entries[index], &lines), like, detail);
                    self.note_waiting(lines, now)?;
                    return Err(error);
                }
            }
        }
        self.note_waiting(String::new(), now)?;
        Ok(detail.done(Done::Followed(made)))
    }

    /// Whether `accept` can only go on without this line. If so, it warns of that.
    fn leaves_out(&mut self, entry: &Entry) -> Result<bool> {
        let mut entry = entry.clone();
        self.read_files(&mut entry);
        let table = self.history.table()?;
        let refusal = table
            .pool()
            .within(MAX_TEXT, || entry.refusal(table, &self.progress));
        let step = entry.edit().map(|edit| edit.spell(&table.pool().texts()));
        let step = step.map_or("a step".into(), |it| format!("`{}`", cut(&it, 200)));
        let warning = refusal.map(|cause| format!("left out {step}, which was refused: {cause}"));
        let is_left_out = warning.is_some();
        self.warnings.extend(warning);
        Ok(is_left_out)
    }

    /// A LOOKUP that cannot read its file is refused in its turn.
    fn read_files(&mut self, entry: &mut Entry) {
        for edit in entry.edits_mut() {
            *edit = self.with_its_file(edit.clone()).unwrap_or(edit.clone());
        }
    }

    /// Makes the steps of a line, and returns how many they are.
    fn run_entry(&mut self, entry: &mut Entry, accepts: bool, now: Time) -> Result<u32, Stop> {
        self.progress.check()?;
        if let Some(edit) = entry.plain_edit().filter(|_| self.accepts || !accepts) {
            let edit = self.with_its_file(edit.clone())?;
            let before = self.history.table()?.used();
            self.change(&Event::Edit(edit), now)?;
            let warnings = self.history.take_warnings();
            if !entry.is_rule_for_labels() || self.history.table()?.used() != before {
                self.warnings.extend(warnings);
            }
            return Ok(1);
        }
        self.read_files(entry);
        let (table, progress) = (self.history.table()?.clone(), &self.progress);
        let Made {
            edits,
            warnings,
            doubts,
            ..
        } = table.pool().within(MAX_TEXT, || match accepts {
            true => entry.accept(&table, progress),
            false => entry.run(&table, progress),
        })?;
        self.settle(&doubts, accepts)?;
        for edit in &edits {
            self.change_by_tried(edit.clone(), now)?;
        }
        self.warnings.extend(warnings);
        Ok(edits.len() as u32)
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
        (entry, waiting): (&Entry, &str),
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
    match Entry::count(script) {
        (1, 0) => "1 step is waiting".into(),
        (0, 1) => "1 check is waiting, and no step".into(),
        (0, checks) => format!("{checks} checks are waiting, and no step"),
        (steps, 0) => format!("{} are waiting", count(steps, "step")),
        (steps, checks) => format!(
            "{} and {} are waiting",
            count(steps, "step"),
            count(checks, "check")
        ),
    }
}
