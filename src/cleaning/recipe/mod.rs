//! Recipes: the edits in effect since the last import, as a script for another edition of the file.
//!
//! The plain recipe is here. All other files serve the checked one, and `checked` has their map.

mod body;
mod by_hand;
mod checked;
mod columns;
mod head;
mod header_guards;
mod lines;
mod names;
mod order;
mod other_edits;
mod preconditions;
mod prepare;
mod proof;
mod rows;
mod runs;
mod spelled;
mod title;
mod walk;
mod wording;
mod writer;

use crate::base::error::Result;
use crate::edits::{Edit, Resize};
use crate::history::{History, StepId};
use crate::table::{Size, Source, Table};

pub(crate) struct Recipe {
    /// The table that the session began with.
    empty: Table,
    /// The last import, and the edits before it, of which only the table's size is left.
    opening: Vec<(StepId, Edit)>,
    steps: Vec<(StepId, Edit)>,
}

impl Recipe {
    /// The recipe that gives the table of `end`.
    pub(crate) fn of(history: &mut History, end: StepId) -> Result<Recipe> {
        let mut steps = history.edits_in_effect(end, None)?;
        let import = steps
            .iter()
            .rposition(|(_, edit)| edit.as_import().is_some());
        Ok(Recipe {
            empty: history.table_at(StepId::START)?,
            opening: steps.drain(..import.map_or(0, |index| index + 1)).collect(),
            steps,
        })
    }

    /// The size that the session began with.
    pub(crate) fn size(&self) -> Size {
        self.empty.size()
    }

    /// The file that it began with.
    pub(crate) fn source(&self) -> Option<&Source> {
        Some(&self.opening.last()?.1.as_import()?.source)
    }

    /// The edits as they were typed.
    pub(crate) fn plain(&self) -> String {
        // With no import, it will be run on a table of the usual size.
        let resize = (self.opening.is_empty() && !Size::PUZZLE.holds(self.size().corner()))
            .then(|| Edit::new(Resize { size: self.size() }));
        let texts = self.empty.pool().texts();
        let edits = resize.iter().chain(self.steps.iter().map(|(_, edit)| edit));
        edits.map(|edit| edit.spell(&texts) + "\n").collect()
    }
}

/// The step that a line of a checked recipe guards, from 1, if that was an edit by hand.
pub(crate) fn step_by_hand(script: &str, line: usize) -> Option<&str> {
    let earlier: Vec<&str> = script.lines().take(line).collect();
    let comment = earlier
        .into_iter()
        .rfind(|line| !line.starts_with("EXPECT "))?;
    comment.strip_prefix(by_hand::BY_HAND)
}
