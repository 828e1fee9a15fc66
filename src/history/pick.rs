//! `pick`: the step that does at the head what a step elsewhere did.

use super::History;
use super::carry::MayChange;
use super::error::HistoryError;
use super::origins::{CarriedAction, Link, NewStep, StepOrigin};
use super::tree::StepId;
use crate::base::error::{Error, Result};

impl History {
    /// The step that `pick STEP` would add. The history stays as it is.
    pub(crate) fn plan_pick(&mut self, step: StepId) -> Result<NewStep> {
        if self.check(step)? == StepId::START {
            return Err(HistoryError::NotAnEdit.into());
        }
        let state = self
            .line_to(self.head())
            .edits
            .get(&self.root_edit(step))
            .copied();
        let puts_in = self.puts_into_effect(step);
        if let Some(made) = state.and_then(|state| state.in_effect).filter(|_| puts_in) {
            self.steps.check_in_effect(made)?;
            let how = if made == step {
                String::new()
            } else {
                format!(", as step {made}")
            };
            let error = Error::new(format!("step {step} is in effect already{how}"));
            return Err(error.with_hint("`history --tree` shows the steps of other branches"));
        }
        let action = match self.steps.edit(step).cloned() {
            Some(edit) if edit.as_import().is_some() => CarriedAction::Repeat,
            Some(edit) => CarriedAction::Edit(
                self.carry(step, &edit, MayChange::SameCells)
                    .map_err(|error| refusal(step, error))?,
            ),
            None if let Some(amend) = self.steps.amend(step).cloned() => self
                .carry_amend(step, &amend)
                .map_err(|error| refusal(step, error))?,
            None => {
                let subject = self.steps.subject(step);
                let error = || match puts_in {
                    true => Error::new(format!(
                        "step {step} brings back step {subject}, which this line never had"
                    ))
                    .with_hint(format!("`pick {subject}` brings it")),
                    false => Error::new(format!(
                        "step {step} reverts step {subject}, which is not in effect here"
                    )),
                };
                CarriedAction::Revert(
                    state
                        .and_then(|state| state.step_to_revert(puts_in))
                        .ok_or_else(error)?,
                )
            }
        };
        let session = self.origin(step).and_then(|origin| origin.session.clone());
        let origin = StepOrigin {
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
        HistoryError::NothingToAmend(_) => {
            return Error::from(error).at(format_args!("step {step} cannot be made here"));
        }
        error => return error.into(),
    };
    Error::new(format!("step {step} cannot be made here: {cause}")).with_hint(format!(
        "`goto {step}` and `diff` show what it did; if it needs an earlier step, pick that first"
    ))
}
