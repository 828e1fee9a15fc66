//! What the log says of how steps came about. Notes change no table; recipes read them.

use std::rc::Rc;

use super::History;
use super::event::Note;
use super::tree::StepId;

impl History {
    /// The notes that were made on the line to `end`, from `first` on, each with its step.
    pub(crate) fn notes_between(&self, first: StepId, end: StepId) -> Vec<(StepId, Rc<Note>)> {
        let mut notes = self.notes.clone();
        notes.retain(|&(step, _)| step >= first && self.tree().leads_to(step, end));
        notes.sort_by_key(|&(step, _)| step);
        notes
    }

    /// The lines of a recipe that have yet to be run on the imported file, since one of them stopped.
    pub(crate) fn waiting_lines(&self) -> Option<&str> {
        let mut notes = self.notes.iter().rev();
        let (stopped_at, lines) = notes.find_map(|(step, note)| match &**note {
            Note::Waiting(lines) => Some((*step, lines)),
            _ => None,
        })?;
        let last_import = |end: StepId| {
            let mut movers = self.steps.movers.keys().rev();
            movers.find(|&&step| self.is_import(step) && self.tree().leads_to(step, end))
        };
        let is_same_file = last_import(stopped_at) == last_import(self.head());
        Some(lines.as_str()).filter(|lines| is_same_file && !lines.is_empty())
    }
}
