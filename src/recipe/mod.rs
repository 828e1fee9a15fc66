//! Recipes: the edits in effect since the last import, as a script for another edition of the file.

mod period;

pub(crate) use period::same_but_for_period;

use crate::edits::{Edit, Resize};
use crate::error::Result;
use crate::history::{History, StepId};
use crate::table::{Size, Source};

pub(crate) struct Recipe {
    /// The size that the session began with.
    pub(crate) size: Size,
    import: Option<Edit>,
    steps: Vec<(StepId, Edit)>,
}

impl Recipe {
    /// The recipe that gives the table of `end`.
    pub(crate) fn of(history: &History, end: StepId) -> Result<Recipe> {
        let mut steps = history.edits_in_effect(end, None)?;
        let mut import = None;
        if let Some(last) = steps
            .iter()
            .rposition(|(_, edit)| edit.as_import().is_some())
        {
            import = steps.drain(..=last).next_back().map(|(_, edit)| edit);
        }
        Ok(Recipe {
            size: history.first_size(),
            import,
            steps,
        })
    }

    /// The file that it began with.
    pub(crate) fn source(&self) -> Option<&Source> {
        Some(&self.import.as_ref()?.as_import()?.source)
    }

    /// The edits as they were typed.
    pub(crate) fn plain(&self, history: &History) -> String {
        // With no import, it will be run on a table of the usual size.
        let resize = (self.import.is_none() && !Size::PUZZLE.holds(self.size.corner()))
            .then(|| Edit::new(Resize { size: self.size }));
        let texts = history.pool().texts();
        let edits = resize.iter().chain(self.steps.iter().map(|(_, edit)| edit));
        edits.map(|edit| edit.spell(&texts) + "\n").collect()
    }
}
