//! The cells that a blame follows back through the edits.
//!
//! It starts with one trail. Where a value was worked out from other cells, that trail ends, and
//! one starts at each of those.

use smallvec::{SmallVec, smallvec};

use super::watch::{ChangeRole, Finding, Lead, Watched};
use super::{Cause, InputBranch, Reason};
use crate::base::progress::Progress;
use crate::edits::Edit;
use crate::history::tree::StepId;
use crate::table::{Cell, Change, EditError, InputCell, Key, Meter, Table};

/// Nearly every blame has one trail, and a long one passes millions of edits.
type Each<T> = SmallVec<[T; 1]>;

/// What is still to be explained, at some point of the line.
#[derive(Clone, PartialEq)]
pub(super) struct Trails {
    open: Each<Trail>,
    /// How many branches there have been.
    branches: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Trail {
    /// The cell whose value is followed, until the step that wrote it.
    value: Option<Key>,
    /// The cell whose merges are listed, until it was alone.
    member: Option<Key>,
    branch: Option<InputBranch>,
}

/// What an edit did to the cells of one trail.
#[derive(Clone, Default)]
struct TrailFinding {
    value: Option<Finding>,
    member: Option<Finding>,
    /// What it worked the value out from.
    inputs: Vec<InputCell>,
}

/// How an edit gave a cell its value, and the cells that it worked that out from.
type Explanation = (Reason, Vec<InputCell>);

/// For some cells of `after`, which is what `edit` makes of `before`: one step of each one's blame.
pub(crate) fn explain_cells(
    before: &Table,
    edit: &Edit,
    after: &Table,
    cells: &[Cell],
    progress: &Progress,
) -> Result<Vec<Option<Explanation>>, EditError> {
    let trail = |&cell: &Cell| Trail {
        value: after.key(cell).ok(),
        member: None,
        branch: None,
    };
    let trails = Trails {
        open: cells.iter().map(trail).collect(),
        branches: 0,
    };
    let (found, _) = trails.watch(&mut before.clone(), edit, progress)?;
    let explanation = |found: TrailFinding| Some((found.value?.reason, found.inputs));
    Ok(found.into_iter().map(explanation).collect())
}

impl Trails {
    pub(super) fn new(table: &Table, key: Key) -> Trails {
        Trails {
            open: smallvec![Trail::new(table, key, None)],
            branches: 0,
        }
    }

    pub(super) fn have_ended(&self) -> bool {
        self.open.is_empty()
    }

    /// Makes the edit on `table`, takes the trails from after it to before it, and adds to `causes`
    /// what it did to their cells.
    pub(super) fn go_back(
        &mut self,
        table: &mut Table,
        (step, edit): &(StepId, Edit),
        progress: &Progress,
        causes: &mut Vec<Cause>,
    ) -> Result<(), EditError> {
        let (found, before) = self.watch(table, edit, progress)?;
        let is_quiet = |found: &TrailFinding| found.value.is_none() && found.member.is_none();
        if before.is_none() && found.iter().all(is_quiet) {
            return Ok(());
        }
        let (before, after) = (before.as_ref().unwrap_or(table), &*table);
        for (mut trail, found) in std::mem::take(&mut self.open).into_iter().zip(found) {
            let moved = trail.go_back_over_moves(before, after);
            if let Some(reason) = trail.turn(&found, before, after).or(moved) {
                let value_of = |input: InputCell| match input {
                    InputCell::Cell(cell) => before.content(cell).value,
                    InputCell::Imported(cell) => before.as_imported()?.content(cell).value,
                };
                causes.push(Cause {
                    step: *step,
                    reason,
                    inputs: found.inputs.iter().map(|&it| (it, value_of(it))).collect(),
                    branch: trail.branch,
                });
            }
            self.open.push(trail);
            self.branch_out(&found.inputs, trail.branch, before);
        }
        // Trails that have met go on as one, or repeated COMPUTEs would double them again and again.
        let mut seen = foldhash::HashSet::default();
        self.open.retain(|trail| {
            let cells = (trail.value, trail.member);
            cells != (None, None) && seen.insert(cells)
        });
        Ok(())
    }

    /// Starts a trail at each input. Branches are labelled only once there are several, so the blame of
    /// `[A] * 2` reads as one chain, and that of `[A] + [B]` as two.
    fn branch_out(&mut self, inputs: &[InputCell], parent: Option<InputBranch>, before: &Table) {
        for &input in inputs {
            let InputCell::Cell(cell) = input else {
                continue;
            };
            self.branches += 1;
            let number = self.branches;
            let branch =
                (inputs.len() > 1 || parent.is_some()).then_some(InputBranch { number, cell });
            let key = before.key(cell).ok();
            self.open
                .extend(key.map(|key| Trail::new(before, key, branch)));
        }
    }

    /// Makes the edit on `table`, and gives what it did to each trail. It also gives the table before
    /// the edit, if that moves lines or copies values.
    fn watch(
        &self,
        table: &mut Table,
        edit: &Edit,
        progress: &Progress,
    ) -> Result<(Each<TrailFinding>, Option<Table>), EditError> {
        let mut found: Each<TrailFinding> = smallvec![TrailFinding::default(); self.open.len()];
        let planned = match edit {
            Edit::Planned(planned) => planned,
            Edit::Small(small) => {
                let watched = self.watched(table, |key| ChangeRole::of_small(table, small, key));
                table.apply_small(small)?;
                for (found, cells) in found.iter_mut().zip(watched) {
                    found.add(cells, None, table, table);
                }
                return Ok((found, None));
            }
        };
        let changes = planned.changes(table, progress)?;
        // Holding the old table makes every write copy its path, so it is held only when it is needed.
        let before = changes
            .iter()
            .any(needs_the_old_table)
            .then(|| table.clone());
        for change in changes {
            let watched = self.watched(table, |key| ChangeRole::of(table, &change, key));
            table.change(&change, &mut Meter::new(progress))?;
            for (found, cells) in found.iter_mut().zip(watched) {
                found.add(
                    cells,
                    Some(&change),
                    before.as_ref().unwrap_or(table),
                    table,
                );
            }
        }
        Ok((found, before))
    }

    /// The value's cell and the member's of each trail, just before a change.
    fn watched(
        &self,
        table: &Table,
        role: impl Fn(Key) -> ChangeRole,
    ) -> Each<[Option<Watched>; 2]> {
        let watch = |key: Option<Key>| key.map(|key| Watched::new(table, key, role(key)));
        let trails = self.open.iter();
        trails
            .map(|trail| [watch(trail.value), watch(trail.member)])
            .collect()
    }
}

impl TrailFinding {
    /// Notes what one change did. It replaces what an earlier change of the same edit did to the cell.
    fn add(
        &mut self,
        [value, member]: [Option<Watched>; 2],
        change: Option<&Change>,
        before: &Table,
        after: &Table,
    ) {
        if let Some(finding) = value.and_then(|cell| cell.value_finding(before, after)) {
            self.value = Some(finding);
            self.inputs = match (change, finding.reason) {
                (Some(Change::Write(_, contents)), Reason::Wrote(cell, _)) => contents.inputs(cell),
                _ => Vec::new(),
            };
        }
        let finding = member.and_then(|cell| cell.merge_finding(after));
        self.member = finding.or(self.member);
    }
}

impl Trail {
    fn new(table: &Table, key: Key, branch: Option<InputBranch>) -> Trail {
        Trail {
            value: Some(key),
            member: table.group(key).map(|_| key),
            branch,
        }
    }

    /// Names its cells as `before` does, and says so if the value stood elsewhere there.
    fn go_back_over_moves(&mut self, before: &Table, after: &Table) -> Option<Reason> {
        if std::ptr::eq(before, after) {
            return None;
        }
        let to = self.value.and_then(|key| after.cell(key));
        if after.layout().is_transpose_of(before.layout()) {
            self.value = self.value.map(Key::transposed);
            self.member = self.member.map(Key::transposed);
        }
        let (from, to) = (before.cell(self.value?)?, to?);
        (from != to).then_some(Reason::Moved {
            from,
            to,
            earlier: 0,
        })
    }

    /// Follows the leads of what was found for the value and for the merges, and gives the reason.
    fn turn(&mut self, found: &TrailFinding, before: &Table, after: &Table) -> Option<Reason> {
        let follow = |key: Option<Key>, finding: Option<Finding>| match finding
            .map(|finding| finding.lead)
        {
            None | Some(Lead::SameCell) => key,
            Some(Lead::Cell(cell)) => before.key(cell).ok(),
            Some(Lead::End) => None,
        };
        // If the value was written to another member of the cell's group, the merges that joined the two
        // are part of the story, so they are followed from here on.
        let shared = match (self.value, found.value.map(|finding| finding.reason)) {
            (Some(key), Some(Reason::Wrote(cell, _))) if after.key(cell) != Ok(key) => Some(key),
            _ => None,
        };
        self.member = follow(self.member, found.member).or(shared);
        self.value = follow(self.value, found.value);
        found.value.or(found.member).map(|finding| finding.reason)
    }
}

/// Whether it moves lines, or copies values that it may also write over.
fn needs_the_old_table(change: &Change) -> bool {
    matches!(
        change,
        Change::Set(_, _, Some(_)) | Change::Write(..) | Change::Lines(_) | Change::Import(_)
    )
}
