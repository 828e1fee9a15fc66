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
            // If the same recipe lines are waiting as at the last stop, the user went on from there, say
            // with `accept`, and then undid that. The `Followed` notes since that stop belong to the
            // undone attempt. They are dropped, or the next recipe would keep what was accepted in it.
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
    ///
    /// Say `--like` stopped at step 5, and `resume` then made steps 6 to 9. Nothing waits at steps 6
    /// to 9, but after an undo to step 5 the lines wait again. Another import ends the wait.
    pub(crate) fn waiting_lines(&self) -> Option<&str> {
        let is_stop_or_progress = |note: &Note| match *note {
            Note::Followed { steps, .. } => steps > 0,
            _ => waiting_in(note).is_some(),
        };
        let newest_on_this_line = self.notes.iter().rfind(|(step, note)| {
            self.tree().leads_to(*step, self.head()) && is_stop_or_progress(note)
        });
        // If a line has made steps since the stop, the log's last word on what waits is the one that counts.
        let (stopped_at, note) = match newest_on_this_line {
            Some(stop) if waiting_in(&stop.1).is_some() => stop,
            _ => self.last_stop()?,
        };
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
