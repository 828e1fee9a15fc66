//! A session: it checks a command, applies it, appends it to the log and returns an outcome.
//!
//! It prints nothing. An outcome may be shown only after [`Session::commit`] has succeeded.

mod annotate;
mod concealed;
mod export;
mod filter;
mod find;
mod follow;
mod grid;
mod import;
mod like;
mod load;
mod lookup;
mod merges;
mod outcome;
mod privacy;
mod profile;
mod pull;
mod queries;
mod reading;
mod recipe;
mod rewrite;
mod save;
mod sheets;
mod spared;
mod steps;
mod storage;
mod story;
mod sum;
#[cfg(test)]
mod tests;
mod tidy;

use std::path::PathBuf;

pub(crate) use filter::{Filter, Viewpoint};
pub(crate) use find::{Needle, TableSearch};
pub(crate) use like::Like;
pub(crate) use load::cut_short;
pub(crate) use lookup::LookupFiles;
pub(crate) use merges::MergeList;
pub(crate) use outcome::{Answer, Detail, Done, Outcome, Rewritten, StepDiff};
pub(crate) use profile::{ColumnProfile, ColumnType, Odd, Oddity, ValueCounts};
pub(crate) use pull::Pulled;
pub(crate) use sheets::SheetList;
pub(crate) use spared::check_output;
pub(crate) use steps::{FoundStep, TrackedCell, ValueUse, value_before_change};
pub(crate) use storage::{CommitError, Storage};
pub(crate) use sum::RangeSum;

use crate::base::clock::Time;
use crate::base::doubt::Doubt;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::cleaning::recipe::Carry;
use crate::cleaning::tidy::Offers;
use crate::command::{Command, Request, StepName};
use crate::edits::{Edit, Effect, Scrutiny};
use crate::history::{Event, History, Move, Pace, Step, StepId};
use crate::store::{Directory, Journal};
use crate::table::{MAX_TEXT, Source, Table};

pub(crate) struct Session {
    history: History,
    journal: Journal,
    storage: Storage,
    /// How many bytes of the journal are committed. A failed commit cuts it back to these.
    committed: usize,
    /// Whether there is a change past that.
    changed: bool,
    /// Whether there has been a committed change since the last save or load.
    unsaved: bool,
    /// The file that cellog was started with, as long as its import is the only change. The working
    /// log is then not worth keeping, unless the file has changed since.
    only_import: Option<storage::FileStamp>,
    /// The name or path that it was last saved or loaded under.
    name: Option<String>,
    directory: Directory,
    /// The files that this process imported.
    imported: Vec<PathBuf>,
    /// The files that this process exported, as it left them.
    exported: Vec<storage::FileStamp>,
    /// The file that the session of `--like` imported.
    pub(crate) like_source: Option<Source>,
    /// The log on disk must be as private as each file that was read. This counts the files of
    /// [`History::files_read`] for which that has been seen to.
    confined: usize,
    /// What `apply` takes its numbers from, with the table that they were shown for.
    offers_shown: Option<(Offers, Table)>,
    /// What the lines of a checked recipe leave for the next.
    carry: Carry,
    /// Whether `--like` is about to clean the file, which therefore needs no advice.
    pub(crate) awaits_like: bool,
    /// Whether every doubt is settled by its best guess, as with --accept on the command line.
    pub(crate) accepts: bool,
    /// The files that `LOOKUP` has read, if it shares them with the other inputs of a stack.
    pub(crate) lookup_files: Option<LookupFiles>,
    warnings: Vec<String>,
    progress: Progress,
}

impl Session {
    pub(crate) fn new(
        empty: Table,
        storage: Storage,
        directory: Directory,
        now: Time,
        progress: Progress,
    ) -> Session {
        let mut journal = Journal::new(empty.size(), now);
        let session = Session {
            history: History::new(empty, now, progress.clone()),
            committed: journal.seal().len(),
            journal,
            storage,
            changed: false,
            unsaved: false,
            only_import: None,
            name: None,
            directory,
            imported: Vec::new(),
            exported: Vec::new(),
            like_source: None,
            confined: 0,
            offers_shown: None,
            carry: Carry::default(),
            awaits_like: false,
            accepts: false,
            lookup_files: None,
            warnings: Vec::new(),
            progress,
        };
        session.calculate_from_now_on();
        session
    }

    /// Runs `command`, which was typed as `line`. If it is refused, nothing has changed.
    #[inline(always)]
    pub(crate) fn execute(
        &mut self,
        command: Command,
        line: &str,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        match command {
            Command::Edit(edit @ Edit::Small(_)) if !detail.acknowledge => self
                .change(&Event::Edit(edit), now)
                .map(|()| Outcome::Nothing),
            Command::Edit(edit) => self.edit(edit, now, detail),
            Command::Print(cell, step) => {
                let step = step.map(|step| self.resolve(&step, now)).transpose()?;
                let value = self.history.value(cell, step)?;
                self.append(&Event::Print(cell, step), now);
                Ok(Outcome::Value(value))
            }
            Command::Other(request) => self.request(*request, line, now, detail),
        }
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// For reading tables, which the history may have to build.
    pub(crate) fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.unsaved
    }

    pub(crate) fn directory(&self) -> &Directory {
        &self.directory
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn has_warnings(&self) -> bool {
        !self.warnings.is_empty()
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// Refuses if there are doubts, unless the command, by `accepts`, or the whole run accepts them.
    fn settle(&mut self, doubts: &[Doubt], accepts: bool) -> Result<()> {
        let warnings = Doubt::settle(doubts, accepts || self.accepts)?;
        self.warnings.extend(warnings);
        Ok(())
    }

    #[inline(never)]
    fn request(
        &mut self,
        request: Request,
        line: &str,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        let done = match request {
            Request::Query(query) => {
                let outcome = self.query(query, now, detail)?;
                self.append(&Event::Query(line.trim().into()), now);
                return Ok(outcome);
            }
            Request::Revert(step) => {
                return self.rewrite(Step::Revert(self.resolve(&step, now)?), now, detail);
            }
            Request::Amend(options) => {
                let amend = self.amend_of(&options, now)?;
                return self.rewrite(amend, now, detail);
            }
            Request::Pick(step) => return self.pick(self.resolve(&step, now)?, now, detail),
            Request::Pull(options) => return self.pull(&options, line, now, detail),
            Request::Undo(count) => self.go(Move::Undo(count), now, detail)?,
            Request::Redo(count) => self.go(Move::Redo(count), now, detail)?,
            Request::Goto(step) => self.go(Move::Goto(self.resolve(&step, now)?), now, detail)?,
            Request::Tag(name, step) => self.tag(name, step, now)?,
            Request::Annotate(step, text) => self.annotate(step, &text, now)?,
            Request::Untag(name) => self.untag(name, now)?,
            Request::Import(path, options) => self.import(path, &options, now)?,
            Request::ImportAgain(options) => self.import_again(options, now)?,
            Request::Save { name, force } => Done::Saved(self.save(name, force, now)?),
            Request::Tidy(options) => return self.tidy(options, now, detail),
            Request::Apply(number) => return self.apply_offer(number, now, detail),
            Request::RecipeLine => return self.recipe_line(line, now, detail),
            Request::Resume { accepts } => return self.resume(accepts, now, detail),
            Request::Load(name) => Done::Loaded(self.load(&name, now)?),
        };
        Ok(detail.done(done))
    }

    #[inline(always)]
    fn change(&mut self, event: &Event, now: Time) -> Result<()> {
        self.apply(event, now)?;
        self.append(event, now);
        Ok(())
    }

    /// Puts an event into the log. It reaches the disk with the next commit.
    #[inline(always)]
    fn append(&mut self, event: &Event, now: Time) {
        self.journal.append(event, self.history.pool(), now);
    }

    /// The caller appends the event.
    #[inline(always)]
    fn apply(&mut self, event: &Event, now: Time) -> Result<()> {
        match event {
            Event::Edit(Edit::Planned(_)) | Event::Revert(_) | Event::Amend(_) | Event::Pick(_) => {
                let accepts = self.accepts;
                self.apply_within_limit(event, now, Scrutiny::New { accepts })?;
            }
            _ => self.history.apply(event, now, Pace::Eager)?,
        }
        self.changed = true;
        Ok(())
    }

    /// For a step that may make much new text. The stored steps before it are replayed first, since
    /// no limit holds for those.
    #[inline(never)]
    fn apply_within_limit(&mut self, event: &Event, now: Time, scrutiny: Scrutiny) -> Result<()> {
        let pool = self.history.table()?.pool().clone();
        Ok(pool.within(MAX_TEXT, || self.history.apply_new(event, now, scrutiny))?)
    }

    #[inline(never)]
    fn edit(&mut self, edit: Edit, now: Time, detail: Detail) -> Result<Outcome> {
        let edit = self.with_its_file(edit)?;
        let before = detail
            .acknowledge
            .then(|| self.history.hold_table())
            .transpose()?;
        let unknown = self
            .history
            .table()?
            .calculated()
            .map(|it| it.unknown.clone());
        self.change(&Event::Edit(edit.clone()), now)?;
        self.warnings.extend(self.history.take_warnings());
        self.warn_of_stale_results(unknown.as_deref());
        let Some(before) = before else {
            return Ok(Outcome::Nothing);
        };
        let (after, results) = match self.apart_from_results(&edit, &before) {
            Some(apart) => apart,
            None => (self.history.table()?.clone(), String::new()),
        };
        let answer = match Effect::new(before, after, &self.progress) {
            Ok(effect) => edit.answer(&effect) + &results,
            Err(_) => "it was made before Ctrl-C came, and `undo` takes it back".into(),
        };
        Ok(detail.done(Done::Edited(answer)))
    }

    /// A script builds the table only when a later line needs it, so a run of undos takes one replay.
    /// At the prompt it is built at once, so that Ctrl-C leaves the session where it was.
    fn go(&mut self, how: Move, now: Time, detail: Detail) -> Result<Done> {
        let (from, event) = (self.history.head(), Event::Move(how));
        let pace = match detail.acknowledge {
            true => Pace::Eager,
            false => Pace::Lazy,
        };
        self.history.apply(&event, now, pace)?;
        self.changed = true;
        self.append(&event, now);
        Ok(Done::Moved { how, from })
    }

    fn tag(&mut self, name: String, step: Option<StepName>, now: Time) -> Result<Done> {
        let (head, was) = (self.history.head(), self.history.tags().get(&name).copied());
        let step = step.map_or(Ok(head), |step| self.resolve(&step, now))?;
        let event = match step == head {
            true => Event::Tag(name.clone()),
            false => Event::Retag(name.as_str().into(), Some(step)),
        };
        self.change(&event, now)?;
        Ok(Done::Tagged { name, step, was })
    }

    fn untag(&mut self, name: String, now: Time) -> Result<Done> {
        let step = self.resolve(&StepName::Tag(name.clone()), now)?;
        self.change(&Event::Retag(name.as_str().into(), None), now)?;
        Ok(Done::Untagged(name, step))
    }

    fn resolve(&self, step: &StepName, now: Time) -> Result<StepId> {
        step.resolve(&self.history, now)
    }
}
