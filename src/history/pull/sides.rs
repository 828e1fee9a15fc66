//! The two lines of a pull: which of their steps are news to the other, and what those changed.

use foldhash::{HashMap, HashSet};

use super::{OURS, PullRequest, THEIRS};
use crate::base::progress::Progress;
use crate::history::carry::full_diff;
use crate::history::origins::Link;
use crate::history::standing::{Line, Standing};
use crate::history::{History, HistoryError, StepId};
use crate::table::{Diff, Dimension, EditError, Key, Layout, Rect, Span, Table};

/// What a step is to the other side.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    /// It has the step too, or has had its say on it.
    Known,
    New,
    /// It knows the edit, and has left it out: by an undo, or in settling a pull.
    Rejected,
}

/// What one side knows of a deed.
#[derive(Clone, Copy, PartialEq)]
enum Knowledge {
    None,
    /// It is on its line, or on one that it has taken in.
    Has,
    Undid,
}

pub(super) struct Side {
    pub(super) head: StepId,
    pub(super) line: Line,
    /// For each of the line's steps.
    statuses: Vec<Status>,
}

impl Side {
    pub(super) fn status(&self, step: StepId) -> Status {
        self.line
            .steps
            .binary_search(&step)
            .map_or(Status::Known, |index| self.statuses[index])
    }

    pub(super) fn has_news(&self) -> bool {
        self.statuses.contains(&Status::New)
    }

    /// Its steps that have `status`, oldest first.
    pub(super) fn steps(&self, status: Status) -> impl DoubleEndedIterator<Item = StepId> {
        let steps = self.line.steps.iter().zip(&self.statuses);
        steps
            .filter(move |(_, other)| **other == status)
            .map(|(&step, _)| step)
    }
}

/// Steps in a row with one status, by the tables before and after them.
pub(super) struct Run {
    pub(super) status: Status,
    pub(super) before: Table,
    pub(super) after: Table,
}

impl History {
    pub(super) fn sides(&self, heads: [StepId; 2], request: &PullRequest) -> [Side; 2] {
        let [ours, theirs] = heads.map(|head| self.line_to(head));
        let known = [OURS, THEIRS].map(|side| self.knowledge(side, heads[side], request));
        let statuses = [
            self.statuses(&ours, &theirs, [&known[OURS], &known[THEIRS]]),
            self.statuses(&theirs, &ours, [&known[THEIRS], &known[OURS]]),
        ];
        let [our_statuses, their_statuses] = statuses;
        [
            Side {
                head: heads[0],
                line: ours,
                statuses: our_statuses,
            },
            Side {
                head: heads[1],
                line: theirs,
                statuses: their_statuses,
            },
        ]
    }

    /// What a side knows of each deed. It has undone those that it made itself, or had at the
    /// parting, and that its line lacks.
    fn knowledge(&self, side: usize, head: StepId, request: &PullRequest) -> Vec<Knowledge> {
        let mut had = self.known_deeds(request.parting);
        for step in request.own_steps[side].difference(&request.own_steps[1 - side]) {
            had[step.0 as usize] = true;
        }
        let knowledge = |pair| match pair {
            (true, _) => Knowledge::Has,
            (false, true) => Knowledge::Undid,
            (false, false) => Knowledge::None,
        };
        let has = self.known_deeds(head);
        has.into_iter().zip(had).map(knowledge).collect()
    }

    /// For each step, whether it is a deed on the line to `end`, or on any line that that took in.
    fn known_deeds(&self, end: StepId) -> Vec<bool> {
        let mut ends = vec![end];
        let mut known = vec![false; self.tree().last().0 as usize + 1];
        let mut visited = known.clone();
        while let Some(end) = ends.pop() {
            let steps = self.tree().line(end).flat_map(|span| span.iter().rev());
            for step in steps.map(StepId) {
                if std::mem::replace(&mut visited[step.0 as usize], true) {
                    break;
                }
                known[self.deed(step).0 as usize] = true;
                ends.extend(self.origins.taken_in.get(&step).into_iter().flatten());
            }
        }
        known
    }

    /// `known` is what the sides with `line` and with `other` know.
    fn statuses(&self, line: &Line, other: &Line, known: [&[Knowledge]; 2]) -> Vec<Status> {
        let knows = |side: usize, step: StepId| known[side][self.deed(step).0 as usize];
        let is_known = |step: StepId| knows(1, step) != Knowledge::None;
        // The other side undid this revert, and has had no say on the edit since.
        let is_undone_revert = |step: StepId, here: Standing, there: Standing| {
            step == here.last
                && knows(1, step) == Knowledge::Undid
                && knows(0, there.last) == Knowledge::Has
                && here.in_effect.is_some() != there.in_effect.is_some()
        };
        let status = |&step: &StepId| {
            let edit = self.root_edit(step);
            let standing = line.edits[&edit];
            match other.edits.contains_key(&edit) {
                // One side or both may have picked it.
                true if step == standing.first => Status::Known,
                _ if !is_known(step) => Status::New,
                true if is_undone_revert(step, standing, other.edits[&edit]) => Status::Rejected,
                false
                    if standing.in_effect.is_some()
                        && is_known(standing.last)
                        && !self.settles(edit) =>
                {
                    Status::Rejected
                }
                _ => Status::Known,
            }
        };
        line.steps.iter().map(status).collect()
    }

    /// The runs of a side, from the first step that the other does not share.
    pub(super) fn runs(&mut self, side: &Side) -> Result<Vec<Run>, HistoryError> {
        let (mut runs, mut passed) = (Vec::<Run>::new(), 0);
        for statuses in side.statuses.chunk_by(|a, b| a == b) {
            let steps = &side.line.steps[passed..passed + statuses.len()];
            passed += steps.len();
            let before = match runs.last() {
                Some(run) => run.after.clone(),
                None if statuses[0] == Status::Known => continue,
                None => self.table_at(self.tree().parent(steps[0]).unwrap_or(StepId::START))?,
            };
            let after = self.table_at(steps[steps.len() - 1])?;
            runs.push(Run {
                status: statuses[0],
                before,
                after,
            });
        }
        Ok(runs)
    }

    /// The import whose lines `layout` has, if it has any's.
    pub(super) fn import_of(&self, layout: &Layout) -> Option<(StepId, &Table)> {
        let imports = self.steps.movers.keys();
        let mut imports =
            imports.filter_map(|&step| Some((step, &self.steps.edit(step)?.as_import()?.table)));
        imports.find(|(_, table)| table.layout().is_related_to(layout))
    }

    /// The same runs on the lines of `layout` alone. Those that go to another import and come back, by
    /// a revert, become one.
    pub(super) fn related_runs(&self, runs: &[Run], layout: &Layout) -> Vec<Run> {
        let is_related = |table: &Table| table.layout().is_related_to(layout);
        let mut before = self
            .import_of(layout)
            .map_or(&self.empty.table, |(_, table)| table);
        let (mut related, mut has_news) = (Vec::new(), false);
        for run in runs {
            if is_related(&run.before) {
                (before, has_news) = (&run.before, false);
            }
            has_news |= run.status == Status::New;
            if is_related(&run.after) {
                let status = if has_news { Status::New } else { run.status };
                related.push(Run {
                    status,
                    before: before.clone(),
                    after: run.after.clone(),
                });
            }
        }
        related
    }

    /// The new edits in effect on a side that were typed or picked, oldest first.
    pub(super) fn new_edits(&self, side: &Side) -> Vec<StepId> {
        let is_edit = |&step: &StepId| {
            side.line.edits[&self.root_edit(step)].in_effect == Some(step)
                && self
                    .origin(step)
                    .is_none_or(|origin| origin.link != Link::Settles)
        };
        side.steps(Status::New).filter(is_edit).collect()
    }
}

/// What one side has changed, each thing with the status of the last run that changed it.
#[derive(Default)]
pub(super) struct Changes {
    /// In value or in group.
    pub(super) cells: HashMap<Key, Status>,
    /// The cells that a new run changed, and then a known one.
    overlaid: HashSet<Key>,
    /// The rows and the columns that came or went, by id.
    pub(super) lines: [HashMap<u32, Status>; 2],
    pub(super) order: [Option<Status>; 2],
    pub(super) size: [Option<Status>; 2],
}

impl Changes {
    /// Rows and columns are meant as in `layout`, which all of `runs` are related to.
    pub(super) fn of(
        runs: &[Run],
        layout: &Layout,
        progress: &Progress,
    ) -> Result<Changes, EditError> {
        let mut changes = Changes::default();
        for run in runs {
            let (before, after) = (
                run.before.oriented_as(layout, progress)?,
                run.after.oriented_as(layout, progress)?,
            );
            let diff = full_diff(&before, &after, progress)?;
            changes.note_cells(&before, &after, &diff, run.status, progress)?;
            for (index, dimension) in Dimension::BOTH.into_iter().enumerate() {
                let ids = before.layout().unshared_ids(after.layout(), dimension);
                let ids = ids.into_iter().flat_map(Span::iter);
                changes.lines[index].extend(ids.map(|id| (id, run.status)));
                // A later run changes only part of the order or the size, so it hides no earlier one.
                if run.status != Status::Known
                    && diff.moved.iter().any(|moved| moved.dimension == dimension)
                {
                    changes.order[index] = Some(run.status);
                }
                if run.status != Status::Known
                    && run.before.size().along(dimension) != run.after.size().along(dimension)
                {
                    changes.size[index] = Some(run.status);
                }
            }
        }
        Ok(changes)
    }

    /// Whether news had a part in what the cell holds, if not the last: it may have brought its line back.
    pub(super) fn may_explain(&self, key: Key) -> bool {
        let mut lines = Dimension::BOTH.into_iter().zip(&self.lines);
        self.overlaid.contains(&key)
            || lines.any(|(dimension, lines)| lines.get(&key.line(dimension)) == Some(&Status::New))
    }

    fn note(&mut self, key: Key, status: Status) {
        if self.cells.insert(key, status) == Some(Status::New) && status != Status::New {
            self.overlaid.insert(key);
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
        for change in diff.cells.iter().filter(|change| !change.deleted) {
            progress.check()?;
            self.note(after.layout().key(change.cell), status);
        }
        for (table, shapes) in [(before, &diff.unmerged), (after, &diff.merged)] {
            for cell in shapes
                .iter()
                .flat_map(|shape| shape.rects())
                .copied()
                .flat_map(Rect::cells)
            {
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

/// Which of the two sides want a thing their way, given the status of each one's last change to it.
/// Rejecting a change is a change too.
pub(super) fn claims([ours, theirs]: [Option<Status>; 2]) -> [bool; 2] {
    let claims = |own, other| own == Some(Status::New) || other == Some(Status::Rejected);
    [claims(ours, theirs), claims(theirs, ours)]
}
