//! What the log says of how steps came about. Notes change no table; recipes read them.

use std::rc::Rc;

use super::History;
use super::event::Note;
use super::tree::StepId;

impl History {
    /// The notes that were made on the line to `end`, from `first` on, each with its step.
    pub(crate) fn notes_between(&self, first: StepId, end: StepId) -> Vec<(StepId, Rc<Note>)> {
        let mut notes: Vec<(StepId, Rc<Note>)> = Vec::new();
        for (step, note) in &self.notes {
            if *step < first || !self.tree().leads_to(*step, end) {
                continue;
            }
            // Lines that wait for a second time were undone, and so was what they had accepted.
            if let Some(lines) = waiting_in(note)
                && let Some(stop) = notes.iter().rposition(|(_, it)| waiting_in(it).is_some())
                && waiting_in(&notes[stop].1) == Some(lines)
            {
                let later = notes.split_off(stop);
                let is_followed = |note: &Note| matches!(note, Note::Followed { .. });
                notes.extend(later.into_iter().filter(|(_, it)| !is_followed(it)));
            }
            notes.push((*step, note.clone()));
        }
        notes.sort_by_key(|&(step, _)| step);
        notes
    }

    /// The lines of a recipe that have yet to be run on the imported file, since one of them stopped.
    /// They wait again once all the steps that they made are undone.
    pub(crate) fn waiting_lines(&self) -> Option<&str> {
        let notes = self.notes.iter().rev();
        let mut here = notes.filter(|(step, _)| self.tree().leads_to(*step, self.head()));
        let stop = here.find(|(_, note)| match **note {
            Note::Followed { steps, .. } => steps > 0,
            ref other => waiting_in(other).is_some(),
        });
        let stop = stop.filter(|(_, note)| waiting_in(note).is_some());
        let (stopped_at, note) = stop.or_else(|| self.last_stop())?;
        let last_import = |end: StepId| {
            let mut movers = self.steps.movers.keys().rev();
            movers.find(|&&step| self.is_import(step) && self.tree().leads_to(step, end))
        };
        let is_same_file = last_import(*stopped_at) == last_import(self.head());
        waiting_in(note).filter(|lines| is_same_file && !lines.is_empty())
    }

    /// The lines that the log last said to be waiting, on whatever branch.
    pub(crate) fn last_waiting_lines(&self) -> Option<&str> {
        waiting_in(&self.last_stop()?.1)
    }

    fn last_stop(&self) -> Option<&(StepId, Rc<Note>)> {
        let mut notes = self.notes.iter();
        notes.rfind(|(_, note)| waiting_in(note).is_some())
    }
}

fn waiting_in(note: &Note) -> Option<&str> {
    match note {
        Note::Waiting(lines) => Some(lines),
        _ => None,
    }
}
