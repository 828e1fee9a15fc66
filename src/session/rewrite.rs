//! The commands that change the past: `revert` and `amend`.

use std::rc::Rc;

use super::{Answer, Detail, Done, Outcome, Rewritten, Session};
use crate::base::clock::Time;
use crate::base::error::{Error, Result};
use crate::command::{self, AmendOptions, Command, Request};
use crate::edits::{Edit, Lookup, Patch, Scrutiny};
use crate::history::{Amend, Event, HistoryError, Step, StepId};
use crate::table::MAX_TEXT;

impl Session {
    /// Makes a revert or an amend.
    pub(super) fn rewrite(&mut self, step: Step, now: Time, detail: Detail) -> Result<Outcome> {
        let report = detail
            .acknowledge
            .then(|| self.preview(&step))
            .transpose()?;
        self.change(&step.into(), now)?;
        self.warnings.extend(self.history.take_warnings());
        // The step stands even if the user interrupts this, which only makes the session open sooner.
        if let Ok(Some(shortcuts)) = self.history.shortcuts() {
            self.append(&shortcuts, now);
        }
        Ok(report.map_or(Outcome::Nothing, |report| {
            detail.done(Done::Rewritten(report.into()))
        }))
    }

    /// What a revert or an amend would do.
    pub(super) fn preview(&mut self, step: &Step) -> Result<Rewritten> {
        let now = self.history.hold_table()?;
        let scrutiny = Scrutiny::New {
            accepts: self.accepts,
        };
        let history = &mut self.history;
        let preview = now
            .pool()
            .within(MAX_TEXT, || history.preview(step, scrutiny))?;
        Ok(Rewritten {
            step: step.clone(),
            comparison: self.compare(now, preview.table.clone())?,
            preview,
        })
    }

    pub(super) fn dry_run_of_amend(&mut self, options: &AmendOptions, now: Time) -> Result<Answer> {
        let step = self.amend_of(options, now)?;
        let rewritten = self.preview(&step)?;
        self.warnings.extend(self.history.take_warnings());
        Ok(Answer::RewriteDryRun(rewritten.into()))
    }

    /// The step that `amend` asks for. A step that has been amended stands for its last amend.
    pub(super) fn amend_of(&mut self, options: &AmendOptions, now: Time) -> Result<Step> {
        let target = self.amendable(self.resolve(&options.step, now)?)?;
        let amend = |edit| {
            let is_before = options.is_before;
            Rc::new(Amend {
                target,
                is_before,
                edit,
            })
        };
        let mut edit = self.parse_edit(&options.edit)?;
        if self.accepts || edit.is::<Lookup>() {
            let table = self.history.table_before(&amend(Patch::default().into()))?;
            edit = self.completed_for(edit, &table)?;
        }
        Ok(Step::Amend(amend(edit)))
    }

    /// For `amend STEP` with no edit: the line for the user to change.
    pub(super) fn offer_amend(
        &mut self,
        options: &AmendOptions,
        now: Time,
        detail: Detail,
    ) -> Result<Outcome> {
        let step = self.resolve(&options.step, now)?;
        let edit = self.history.edit_of(self.amendable(step)?);
        let command = edit.map(|edit| edit.spell(&self.history.pool().texts()));
        // A pull's own step may stand for many commands.
        let command = command.filter(|command| !command.contains('\n'));
        let line = match (options.is_before, command) {
            (true, _) => format!("amend {step} --before "),
            (false, command) => format!("amend {step} {}", command.unwrap_or_default()),
        };
        if detail.acknowledge {
            return Ok(Outcome::Offer(line.into()));
        }
        let error = Error::new("in a script, amend needs the new edit after the step");
        Err(error.with_hint(format!("start from: {}", line.trim_end())))
    }

    fn amendable(&self, step: StepId) -> Result<StepId> {
        match self.history.latest_version(step)? {
            step if self.history.is_import(step) => Err(HistoryError::AmendsImport.into()),
            step => Ok(step),
        }
    }

    fn parse_edit(&self, line: &str) -> Result<Edit> {
        match command::parse(line, self.history.pool())? {
            Some(Command::Edit(edit)) => Ok(edit),
            Some(Command::Other(request))
                if matches!(*request, Request::Import(..) | Request::ImportAgain(_)) =>
            {
                Err(HistoryError::AmendsImport.into())
            }
            _ => {
                let name = line.split_whitespace().next().unwrap_or_default();
                let error = Error::new(format!("amend takes one edit, and `{name}` is no edit"));
                Err(error.with_hint(
                    "the edits are the commands in capitals, as in `amend 3 SET B2 rice`",
                ))
            }
        }
    }
}

impl From<Step> for Event {
    fn from(step: Step) -> Event {
        match step {
            Step::Edit(edit) => Event::Edit(edit),
            Step::Revert(target) => Event::Revert(target),
            Step::Amend(amend) => Event::Amend(amend),
        }
    }
}
