//! The `note` command, and putting notes into a recipe.

use super::{Done, Session};
use crate::base::clock::Time;
use crate::base::error::Result;
use crate::base::text::{cut, escape};
use crate::command::StepName;
use crate::history::{Event, HistoryError, StepId};

impl Session {
    pub(super) fn annotate(
        &mut self,
        name: Option<StepName>,
        text: &str,
        now: Time,
    ) -> Result<Done> {
        let step = match &name {
            None => self.history.head(),
            Some(name @ StepName::Tag(_)) => self.resolve(name, now).map_err(|error| {
                error.with_hint(
                    "a text of several words goes in quotes, as in `note \"asked for by Mina\"`",
                )
            })?,
            Some(name) => self.resolve(name, now)?,
        };
        if step == StepId::START {
            return Err(HistoryError::NotAnEdit.into());
        }
        let was = self.history.note_on(step).map(String::from);
        self.change(&Event::Annotate(step, text.trim().into()), now)?;
        Ok(Done::Annotated { step, was })
    }

    /// The recipe of step `at`, with the notes of its steps as comments. In a plain one each stands
    /// above its edit. A checked one has other lines than the steps, so there they come at the end.
    pub(super) fn with_notes(
        &mut self,
        script: String,
        is_plain: bool,
        at: StepId,
    ) -> Result<String> {
        if !self.history.has_notes() {
            return Ok(script);
        }
        let edits = self.history.repeatable_edits(at)?;
        let import = edits.iter().rposition(|(_, it)| it.as_import().is_some());
        let texts = self.history.pool().texts();
        let (mut noted, mut rest, mut at_end) = (String::new(), script.as_str(), String::new());
        for (step, edit) in &edits[import.unwrap_or(0)..] {
            let command = edit.spell(&texts) + "\n";
            let mut versions =
                std::iter::successors(Some(*step), |&it| self.history.replaced_by(it));
            let note = versions.find_map(|version| self.history.note_on(version));
            let found = is_plain.then(|| rest.split_once(&command)).flatten();
            if let Some((before, after)) = found {
                let comments = note.into_iter().flat_map(str::lines);
                noted += before;
                noted.extend(comments.map(|line| format!("# {}\n", escape(line))));
                noted += &command;
                rest = after;
            } else if let Some(note) = note {
                let command = cut(command.trim_end(), 60);
                at_end += &format!("# step {step}, {}: {}\n", escape(&command), escape(note));
            }
        }
        Ok(noted + rest + &at_end)
    }
}
