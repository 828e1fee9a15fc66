//! The `tidy` command: its script is shown, or made into ordinary steps.

use super::{Answer, Detail, Done, Outcome, Session};
use crate::base::clock::Time;
use crate::base::error::Result;
use crate::cleaning::tidy;
use crate::edits::Edit;
use crate::history::Event;

impl Session {
    pub(super) fn tidy(&mut self, now: Time, detail: Detail) -> Result<Outcome> {
        let tidying = tidy::plan(self.history.table()?, &self.progress)?;
        let edits: Vec<Edit> = tidying.steps.iter().map(|step| step.edit.clone()).collect();
        self.history.apply_all(&edits, now)?;
        for edit in edits {
            self.journal
                .append(&Event::Edit(edit), self.history.pool(), now);
            self.changed = true;
        }
        if !detail.acknowledge {
            for advice in &tidying.advice {
                self.warnings
                    .push(format!("{}: {}", advice.finding, advice.command));
            }
        }
        Ok(detail.done(Done::Tidied(tidying)))
    }

    pub(super) fn tidy_script(&mut self, detail: Detail) -> Result<Outcome> {
        let tidying = tidy::plan(self.history.table()?, &self.progress)?;
        if tidying.steps.is_empty() {
            return Ok(detail.done(Done::Tidied(tidying)));
        }
        let texts = self.history.pool().texts();
        let lines = tidying
            .steps
            .iter()
            .map(|step| step.edit.spell(&texts) + "\n");
        Ok(Answer::Recipe {
            script: lines.collect(),
            is_unchecked: false,
        }
        .into())
    }
}
