//! What each side of a pull has changed: which cells, which lines, their order and the size.
//!
//! This is found by comparing tables, and not by reading commands, so it works for every edit.

use foldhash::{HashMap, HashSet};

use super::sides::{PullSide, Status};
use crate::base::progress::Progress;
use crate::history::carry::full_diff;
use crate::history::{History, HistoryError, StepId};
use crate::table::{Diff, Dimension, EditError, Key, Layout, Rect, Span, Table};

/// Steps that follow each other and have the same status, with the tables before and after them.
pub(super) struct Stage {
    pub(super) status: Status,
    pub(super) before: Table,
    pub(super) after: Table,
}

impl History {
    /// A side's line in stages, from the first step that is not known to the other side.
    pub(super) fn stages(&mut self, side: &PullSide) -> Result<Vec<Stage>, HistoryError> {
        let (mut stages, mut passed) = (Vec::<Stage>::new(), 0);
        for statuses in side.statuses.chunk_by(|a, b| a == b) {
            let steps = &side.line.steps[passed..passed + statuses.len()];
            passed += steps.len();
            let before = match stages.last() {
                Some(stage) => stage.after.clone(),
                None if statuses[0] == Status::Known => continue,
                None => self.table_at(self.tree().before(steps[0]))?,
            };
            stages.push(Stage {
                status: statuses[0],
                before,
                after: self.table_at(steps[steps.len() - 1])?,
            });
        }
        Ok(stages)
    }

    /// The import that the lines of `layout` came from, with its table. `None` if they came from none.
    pub(super) fn import_of(&self, layout: &Layout) -> Option<(StepId, &Table)> {
        let steps = self.steps.movers.keys();
        let mut imports =
            steps.filter_map(|&step| Some((step, &self.steps.edit(step)?.as_import()?.table)));
        imports.find(|(_, table)| table.layout().is_related_to(layout))
    }

    /// The stages as far as they concern the lines of `layout`, since tables of different imports
    /// cannot be compared. If a side imported another file and later reverted that, the stages from
    /// the import to the revert become one.
    pub(super) fn stages_on(&self, stages: &[Stage], layout: &Layout) -> Vec<Stage> {
        let is_related = |table: &Table| table.layout().is_related_to(layout);
        let import = self.import_of(layout);
        let mut before = import.map_or(&self.empty.table, |(_, table)| table);
        let (mut related, mut has_new_steps) = (Vec::new(), false);
        for stage in stages {
            if is_related(&stage.before) {
                (before, has_new_steps) = (&stage.before, false);
            }
            has_new_steps |= stage.status == Status::New;
            if is_related(&stage.after) {
                related.push(Stage {
                    status: if has_new_steps {
                        Status::New
                    } else {
                        stage.status
                    },
                    before: before.clone(),
                    after: stage.after.clone(),
                });
            }
        }
        related
    }
}

/// What one side has changed, each thing with the status of the last stage that changed it. The arrays
/// have the rows first, and then the columns.
#[derive(Default)]
pub(super) struct SideChanges {
    /// The cells that got another value or another group.
    pub(super) cells: HashMap<Key, Status>,
    /// The cells that a new step changed, and that a step which is not new then changed again.
    changed_again: HashSet<Key>,
    /// The lines that were inserted or deleted, by id.
    pub(super) lines: [HashMap<u32, Status>; 2],
    pub(super) order: [Option<Status>; 2],
    pub(super) size: [Option<Status>; 2],
}

impl SideChanges {
    /// All of `stages` must be on the lines of `layout`, which also says which of those are the rows.
    pub(super) fn of(
        stages: &[Stage],
        layout: &Layout,
        progress: &Progress,
    ) -> Result<SideChanges, EditError> {
        let mut changes = SideChanges::default();
        for stage in stages {
            let before = stage.before.oriented_as(layout, progress)?;
            let after = stage.after.oriented_as(layout, progress)?;
            let diff = full_diff(&before, &after, progress)?;
            changes.note_cells(&before, &after, &diff, stage.status, progress)?;
            for (index, dimension) in Dimension::BOTH.into_iter().enumerate() {
                let ids = before.layout().unshared_ids(after.layout(), dimension);
                let ids = ids.into_iter().flat_map(Span::iter);
                changes.lines[index].extend(ids.map(|id| (id, stage.status)));
                // A known stage changes only part of the order or of the size, so what an earlier
                // stage did to those still counts.
                if stage.status == Status::Known {
                    continue;
                }
                if diff.moved.iter().any(|moved| moved.dimension == dimension) {
                    changes.order[index] = Some(stage.status);
                }
                if stage.before.size().along(dimension) != stage.after.size().along(dimension) {
                    changes.size[index] = Some(stage.status);
                }
            }
        }
        Ok(changes)
    }

    /// Whether a new step contributed to the cell without being the last to change it. It may have
    /// written a value that a later step worked on, or have brought back the cell's row.
    pub(super) fn has_indirect_change(&self, key: Key) -> bool {
        let mut lines = Dimension::BOTH.into_iter().zip(&self.lines);
        self.changed_again.contains(&key)
            || lines.any(|(dimension, lines)| lines.get(&key.line(dimension)) == Some(&Status::New))
    }

    fn note(&mut self, key: Key, status: Status) {
        if self.cells.insert(key, status) == Some(Status::New) && status != Status::New {
            self.changed_again.insert(key);
        }
    }

    fn note_cells(
        &mut self,
        before: &Table,
        after: &Table,
        diff: &Diff,
        status: Status,
        progress: &Progress,
    ) -> Result<(), EditError> {
        let results = after.live_results();
        for change in diff
            .cells
            .iter()
            .filter(|change| !change.deleted && !results.has(change.cell))
        {
            progress.check()?;
            self.note(after.layout().key(change.cell), status);
        }
        for (table, groups) in [(before, &diff.unmerged), (after, &diff.merged)] {
            let rects = groups.iter().flat_map(|group| group.rects());
            for cell in rects.copied().flat_map(Rect::cells) {
                progress.check()?;
                let key = table.layout().key(cell);
                if after.cell(key).is_some() {
                    self.note(key, status);
                }
            }
        }
        Ok(())
    }
}

/// Whether each side claims a thing, that is, wants it the way that it has it. The argument is the
/// status of each side's last change to the thing.
///
/// A side claims what it has changed by a new step. It also claims what the other side changed by a
/// step that it has rejected: if we undid the `SET` that they still have, we want the old value.
pub(super) fn claims([ours, theirs]: [Option<Status>; 2]) -> [bool; 2] {
    let claims = |own, other| own == Some(Status::New) || other == Some(Status::Rejected);
    [claims(ours, theirs), claims(theirs, ours)]
}
