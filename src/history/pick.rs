//! `pick`: the step that does at the head what a step elsewhere did.

use super::History;
use super::carry::Reach;
use super::error::HistoryError;
use super::origins::{Action, Link, NewStep, Origin};
use super::tree::StepId;
use crate::base::error::{Error, Result};

impl History {
    /// The step to add. Nothing has changed yet.
    pub(crate) fn plan_pick(&mut self, step: StepId) -> Result<NewStep> {
        if self.check(step)? == StepId::START {
            return Err(HistoryError::NotAnEdit.into());
        }
        let standing = self
            .line_to(self.head())
            .edits
            .get(&self.root_edit(step))
            .copied();
        let affirms = self.affirms(step);
        if let Some(made) = standing
            .and_then(|standing| standing.in_effect)
            .filter(|_| affirms)
        {
            let how = if made == step {
                String::new()
            } else {
                format!(", as step {made}")
            };
            let error = Error::new(format!("step {step} is in effect already{how}"));
            return Err(error.with_hint("`history --tree` shows the steps of other branches"));
        }
        let action = match self.steps.edit(step).cloned() {
            Some(edit) if edit.as_import().is_some() => Action::Repeat,
            Some(edit) => Action::Edit(
                self.carry(step, &edit, Reach::SameCells)
                    .map_err(|error| refusal(step, error))?,
            ),
            None => {
                let subject = self.steps.subject(step);
                let error = || match affirms {
                    true => Error::new(format!(
                        "step {step} brings back step {subject}, which this line never had"
                    ))
                    .with_hint(format!("`pick {subject}` brings it")),
                    false => Error::new(format!(
                        "step {step} reverts step {subject}, which is not in effect here"
                    )),
                };
                Action::Revert(
                    standing
                        .and_then(|standing| standing.step_to_revert(affirms))
                        .ok_or_else(error)?,
                )
            }
        };
        let session = self.origin(step).and_then(|origin| origin.session.clone());
        let origin = Origin {
            link: Link::Picked(step),
            session,
            time: None,
        };
        Ok(NewStep {
            parent: self.head(),
            origin,
            action,
        })
    }
}

fn refusal(step: StepId, error: HistoryError) -> Error {
    let cause = match error {
        HistoryError::Stranded { cause, .. } => cause.to_string(),
        HistoryError::NoLongerFits { cause, .. } => cause.to_string(),
        error => return error.into(),
    };
    Error::new(format!("step {step} cannot be made here: {cause}")).with_hint(format!(
        "`goto {step}` and `diff` show what it did; if it needs an earlier step, pick that first"
    ))
}
