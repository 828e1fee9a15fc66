//! The edits of a session since its last import, as they are understood today.
//!
//! A stored step keeps the rules that it was made by. A recipe is text, and so it takes today's.

use std::rc::Rc;

use super::script::{deletion, parse_edit};
use super::write::{OwnStep, gone};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{
    Delete, Edit, Guard, Patch, Reorder, Replace, Resize, Selection, Set, UnmergeRange,
};
use crate::history::{History, Note, StepId};
use crate::syntax::Range;
use crate::table::{Dimension, Pool, Size, SmallEdit, Source, Table};

/// Room for any edition, with some left for INSERT.
const ROOMY: Size = Size {
    rows: 1_000_000,
    cols: 16_000,
};

pub(crate) struct Recipe {
    /// The table that the session began with.
    pub(super) empty: Table,
    /// The last import, and the edits before it, of which only the table's size is left.
    pub(super) opening: Vec<(StepId, Edit)>,
    pub(super) steps: Vec<(StepId, Edit)>,
    /// For each of those, the step at whose place it stands, which differs for an `amend`.
    places: Vec<StepId>,
    /// What the log says of `tidy` and of older recipes, each with the step at which it was said.
    pub(super) notes: Vec<(StepId, Rc<Note>)>,
    /// The lines of an older recipe that wait at a stop.
    pub(super) waiting: String,
}

impl Recipe {
    /// The recipe that gives the table of `end`.
    pub(crate) fn of(history: &mut History, end: StepId) -> Result<Recipe> {
        let mut steps = history.repeatable_edits(end)?;
        let import = steps.iter().rposition(|it| it.1.as_import().is_some());
        let first = import.map_or(StepId::START, |index| steps[index].0);
        let empty = history.table_at(StepId::START)?;
        let waiting = history.waiting_lines().filter(|_| end == history.head());
        Ok(Recipe {
            empty,
            opening: steps.drain(..import.map_or(0, |index| index + 1)).collect(),
            places: steps.iter().map(|it| history.place_of(it.0)).collect(),
            notes: history.notes_between(first, end),
            waiting: waiting.unwrap_or_default().into(),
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

    /// The lines of an older recipe that have been run, each with the steps at which it began and ended.
    pub(crate) fn followed(&self) -> impl DoubleEndedIterator<Item = (StepId, StepId, &str)> {
        self.notes.iter().filter_map(|(last, note)| {
            let Note::Followed { steps, lines } = &**note else {
                return None;
            };
            Some((StepId(last.0.saturating_sub(*steps)), *last, &**lines))
        })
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

    /// The edits in today's meaning, as far as the session's own file allows.
    pub(super) fn replay(&self, start: &Table, progress: &Progress) -> Result<Vec<OwnStep>> {
        let (mut steps, mut at, pool) = (Vec::<OwnStep>::new(), 0, start.pool());
        // The steps that a note counts have to stay as they are.
        let last_noted = self.notes.iter().map(|(step, note)| match &**note {
            Note::Tidy { purposes, .. } => step.0 + purposes.len() as u32,
            _ => step.0,
        });
        let last_noted = last_noted.max().unwrap_or(0);
        while let Some((id, stored)) = self.steps.get(at) {
            let (place, mut table) = (
                self.places[at],
                steps.last().map_or(start, |it| &it.after).clone(),
            );
            let run = self.steps[at..].iter().take_while(|it| lists_rows(&it.1));
            let count = if place.0 > last_noted { run.count() } else { 0 };
            let edits = match count {
                0 | 1 => as_typed(stored, pool),
                _ => Vec::from_iter(joined(&self.steps[at..at + count], &table, progress)?),
            };
            at += count.max(1);
            for edit in edits {
                // What EXPECT takes for a note or a total may have changed since it was stored.
                let may_fail = edit.as_operation().is_some_and(Guard::asks_the_reading);
                let make = |edit| OwnStep::new(edit, &table, progress);
                let edit = with_room(edit, &table);
                let today = edit.corrected(pool).and_then(|it| make(it).ok());
                match today.map_or_else(|| make(edit), Ok) {
                    Ok(step) => {
                        table = step.after.clone();
                        steps.push(OwnStep {
                            id: *id,
                            place,
                            ..step
                        });
                    }
                    Err(_) if may_fail => progress.check()?,
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(steps)
    }

    /// The table that the steps begin with.
    pub(super) fn imported(&self, progress: &Progress) -> Result<Table> {
        let mut table = self.empty.clone();
        for (_, edit) in self.opening.iter().filter(|(_, edit)| !edit.is_guard()) {
            edit.apply(&mut table, progress)?;
        }
        Ok(table)
    }
}

fn lists_rows(edit: &Edit) -> bool {
    let lists = |it: &Delete| matches!(it.selection, Selection::Listed(_));
    (edit.as_operation()).is_some_and(|it| lists(it) && it.dimension == Dimension::Row)
}

/// Several deletions of rows as one. To keep the table after each of thousands would take long.
fn joined(steps: &[(StepId, Edit)], before: &Table, progress: &Progress) -> Result<Option<Edit>> {
    let mut after = before.clone();
    for (_, edit) in steps {
        edit.apply(&mut after, progress)?;
    }
    Ok(deletion(Dimension::Row, &gone(before, &after)))
}

/// A `RESIZE` as it was typed may be too tight next time, and an empty cell costs nothing.
fn with_room(edit: Edit, table: &Table) -> Edit {
    let Some(Resize { size }) = edit.as_operation() else {
        return edit;
    };
    let is_roomy = ROOMY.holds(size.corner()) && ROOMY.holds(table.size().corner());
    let size = if is_roomy { ROOMY } else { Size::MAX };
    Edit::new(Resize { size })
}

/// The edits that a recipe has for a stored one. Those of the puzzle become their like with ranges,
/// and what a `pull` made by itself becomes the commands that it is spelled as.
fn as_typed(edit: &Edit, pool: &Pool) -> Vec<Edit> {
    if edit.is::<Patch>() || edit.is::<Reorder>() {
        let script = edit.spell(&pool.texts());
        let edits = script
            .lines()
            .filter_map(|line| parse_edit(line, pool).ok());
        return edits.flat_map(|edit| as_typed(&edit, pool)).collect();
    }
    vec![match *edit {
        Edit::Small(SmallEdit::Update(cell, value)) => Edit::new(Set {
            range: cell.into(),
            value,
        }),
        Edit::Small(SmallEdit::UpdateAll(old, new)) => Edit::new(Replace {
            old: Some(old),
            new,
            range: Range::ALL,
        }),
        Edit::Small(SmallEdit::Unmerge(cell)) => Edit::new(UnmergeRange {
            range: cell.into(),
            fill: false,
        }),
        _ => edit.clone(),
    }]
}
