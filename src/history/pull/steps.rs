//! The new steps of a pull: a copy of each of the other side's, and then whatever it still takes to
//! arrive at the table that both sides get.

use std::rc::Rc;

use foldhash::HashSet;

use super::arrived::Arrived;
use super::sides::{Side, Status};
use crate::edits::{self, Edit, Insert, Patch, Reorder, Resize};
use crate::history::carry::{Reach, changed_cells, deletion};
use crate::history::origins::{Action, Link, NewStep, Origin};
use crate::history::{History, HistoryError, Pace, StepId};
use crate::syntax::Line;
use crate::table::{Diff, Dimension, EditError, Layout, LineChange, Shape, Size, Span, Table};

type Done = Result<(), HistoryError>;

pub(super) struct Builder<'a> {
    pub(super) history: &'a mut History,
    pub(super) session: Rc<str>,
    /// The two heads, between which the goal has all its lines.
    pub(super) heads: [StepId; 2],
    pub(super) goal: Table,
    pub(super) made: Vec<NewStep>,
    /// It is worked out when an `INSERT` first needs it.
    pub(super) arrived: Option<Arrived>,
}

impl Builder<'_> {
    /// Reverts each of `steps` that can be, newest first. [`Builder::settle`] makes up for the rest.
    pub(super) fn take_back(&mut self, steps: &[StepId]) -> Done {
        for &step in steps.iter().rev() {
            self.try_to_add(Link::Settles, Action::Revert(step))?;
        }
        Ok(())
    }

    /// Makes a step for each edit that their news has put into effect or out of it.
    pub(super) fn bring(&mut self, ours: &Side, theirs: &Side) -> Done {
        for step in theirs.steps(Status::New) {
            let edit = self.history.root_edit(step);
            let (there, here) = (theirs.line.edits[&edit], ours.line.edits.get(&edit));
            match here {
                Some(here) if step == there.last && ours.status(here.last) != Status::New => {
                    if let Some(target) = here.step_to_revert(there.in_effect.is_some()) {
                        self.try_to_add(Link::Pulled(step), Action::Revert(target))?;
                    }
                }
                Some(_) => {}
                None if self.history.settles(edit) => {}
                // If we know of the edit and lack it, their revert of a revert is the news.
                None => match there.in_effect {
                    Some(made)
                        if made == step
                            || (step == there.last && theirs.status(made) != Status::New) =>
                    {
                        self.copy(made)?
                    }
                    _ => {}
                },
            }
        }
        Ok(())
    }

    fn copy(&mut self, step: StepId) -> Done {
        let Some(edit) = self.history.steps.edit(step).cloned() else {
            return Ok(());
        };
        let action = match edit.as_import() {
            Some(_) => Some(Action::Repeat),
            None => self.carried(step, &edit)?.map(Action::Edit),
        };
        let is_made = match action {
            Some(action) => self.try_to_add(Link::Pulled(step), action)?,
            None => false,
        };
        // It has no cells left here. The step still says that it has come.
        if !is_made {
            self.add(Link::Pulled(step), Action::Edit(Patch::default().into()))?;
        }
        Ok(())
    }

    fn carried(&mut self, step: StepId, edit: &Edit) -> Result<Option<Edit>, HistoryError> {
        if let Some(insert) = self.insert_at_goal(step, edit)? {
            return Ok(Some(insert));
        }
        if let Ok(Some([LineChange::Transpose])) = edit
            .line_changes(self.history.pool())
            .as_ref()
            .map(Option::as_deref)
        {
            // If we have transposed too, a second time would turn the table back.
            let there = self.history.layout_of(step)?;
            return Ok(self
                .history
                .table()?
                .layout()
                .is_transpose_of(&there)
                .then(|| edit.clone()));
        }
        match self.history.carry(step, edit, Reach::SameRange) {
            Err(interrupted @ HistoryError::Interrupted(_)) => Err(interrupted),
            carried => Ok(carried.ok()),
        }
    }

    /// For an `INSERT`, the one that puts its lines where the goal has them, among any of ours.
    fn insert_at_goal(&mut self, step: StepId, edit: &Edit) -> Result<Option<Edit>, HistoryError> {
        let changes = edit
            .line_changes(self.history.pool())?
            .filter(|_| edit.as_operation::<Insert>().is_some());
        let Some([LineChange::Insert { dimension, ids, .. }]) = changes.as_deref() else {
            return Ok(None);
        };
        let (dimension, there) = (*dimension, self.history.table_at(step)?);
        let (goal, here) = (self.goal.layout(), self.history.table()?.layout());
        let is_alike = |other: &Layout| here.is_related_to(other) && !here.is_transpose_of(other);
        let Some(last) = goal
            .position(dimension, ids[0].last)
            .filter(|_| is_alike(goal) && is_alike(there.layout()))
        else {
            return Ok(None);
        };
        let arrived = self.arrived.get_or_insert_with(|| Arrived::new(goal, here));
        let before = arrived.after(dimension, last).find_map(|line| {
            here.position(dimension, goal.ids_at(dimension, Span::one(line))[0].first)
        });
        Ok(before.map(|before| {
            Edit::new(Insert {
                dimension,
                before: Line::At(before),
                count: ids[0].len(),
            })
        }))
    }

    /// Adds plain edits until the table is the goal.
    pub(super) fn settle(&mut self) -> Done {
        let pool = self.history.pool().clone();
        if !self.table()?.layout().is_related_to(self.goal.layout()) {
            self.settle_import()?;
        }
        if self.table()?.layout().is_transpose_of(self.goal.layout()) {
            let used = self.table()?.used();
            if Size::MAX.holds(
                Size {
                    rows: used.cols.max(1),
                    cols: used.rows.max(1),
                }
                .corner(),
            ) {
                self.edit(edits::read_spelled("TRANSPOSE", "", &pool))?;
            }
        }
        let here = self.table()?;
        if here.layout().is_related_to(self.goal.layout())
            && !here.layout().is_transpose_of(self.goal.layout())
        {
            for dimension in Dimension::BOTH {
                self.settle_lines(dimension)?;
            }
            self.reach(self.goal.size())?;
            self.settle_cells()?;
            self.resize(self.goal.size())?;
        }
        if self.table()?.layout().is_related_to(self.goal.layout()) && self.diff()?.is_empty() {
            return Ok(());
        }
        let hint = "`revert` the import or the reshaping on one side, and pull again";
        Err(EditError::refused(
            "the two tables have too little in common to be brought together",
            hint,
        )
        .into())
    }

    /// Goes over to the lines of the goal's import or, if it had none, back to the first table's.
    fn settle_import(&mut self) -> Done {
        let history = &*self.history;
        if let Some((import, _)) = history.import_of(self.goal.layout()) {
            return self.add(Link::Picked(import), Action::Repeat);
        }
        let mut imports = history.steps_to(history.head());
        imports.retain(|&step| history.is_import(step));
        self.take_back(&imports)
    }

    fn settle_lines(&mut self, dimension: Dimension) -> Done {
        let (here, goal) = (self.table()?, self.goal.layout().clone());
        if *here.layout() == goal {
            return Ok(());
        }
        let surplus = goal.lacking(dimension, &here.layout().ids(dimension));
        let surplus = Span::union(here.layout().positions(dimension, &surplus));
        if let Some(last) = surplus.last() {
            self.reach_line(dimension, last.last)?;
            // In a list, an unused column whose letters spell a header would be refused.
            for lines in surplus.rchunks(dimension.pick(usize::MAX, 1)) {
                self.edit(deletion(dimension, lines, here.pool()))?;
            }
        }

        let here = self.table()?;
        let mut lines = here.layout().positions(dimension, &goal.ids(dimension));
        // The last run is the rest of the axis, which stays where it is.
        lines.pop();
        if let Some(last) = lines.iter().map(|span| span.last).max() {
            self.reach_line(dimension, last)?;
            self.edit(Some(Reorder { dimension, lines }.into()))?;
        }

        for ids in here.layout().lacking(dimension, &goal.ids(dimension)) {
            self.restore(dimension, ids)?;
        }
        Ok(())
    }

    /// Inserts the lines with `ids`, which stand side by side in the goal. All before them there are here.
    fn restore(&mut self, dimension: Dimension, ids: Span) -> Done {
        let mut next = ids.first;
        while next <= ids.last {
            let (from, lines) = self.find(dimension, Span::between(next, ids.last))?;
            let before = self.goal.layout().position(dimension, next).unwrap_or(1);
            let here = self.table()?;
            // An INSERT grows the size, which may be the greatest already.
            if here.size().along(dimension) + lines.len() > Size::MAX.along(dimension) {
                self.resize(here.used().reaching(dimension.cell(before, 1)))?;
            }
            self.reach_line(dimension, before)?;
            self.add(
                Link::Settles,
                Action::Restore {
                    dimension,
                    before,
                    from,
                    lines,
                },
            )?;
            next += lines.len();
        }
        Ok(())
    }

    /// A head that has the first of `ids`, and where that and as many as follow it stand there.
    fn find(&mut self, dimension: Dimension, ids: Span) -> Result<(StepId, Span), HistoryError> {
        for head in self.heads {
            let table = self.history.table_at(head)?;
            let layout = table.layout();
            let turned = if layout.is_transpose_of(self.goal.layout()) {
                dimension.across()
            } else {
                dimension
            };
            if layout.is_related_to(self.goal.layout())
                && let Some(first) = layout.position(turned, ids.first)
                && let Some(run) = layout.ids_at(turned, ids.moved_to(first)).first()
            {
                return Ok((head, run.moved_to(first)));
            }
        }
        Err(HistoryError::NotAnEdit)
    }

    fn settle_cells(&mut self) -> Done {
        let (diff, progress) = (self.diff()?, self.history.progress.clone());
        let mut patch = Patch {
            dissolved: diff.unmerged.iter().map(Shape::first_cell).collect(),
            joined: diff.merged,
            written: Vec::new(),
        };
        let mut regrouped = self.table()?;
        Edit::from(patch.clone()).apply(&mut regrouped, &progress)?;
        let mut changes = changed_cells(&regrouped, &self.goal, &progress)?;
        changes.sort_by_key(|change| (change.cell.col, change.cell.row));
        let mut groups = HashSet::default();
        for change in changes {
            if regrouped
                .group(regrouped.key(change.cell)?)
                .is_none_or(|group| groups.insert(group))
            {
                patch.write(change.cell, self.goal.content(change.cell));
            }
        }
        self.edit((!patch.is_empty()).then(|| patch.into()))
    }

    fn reach_line(&mut self, dimension: Dimension, line: u32) -> Done {
        let cell = dimension.cell(line, 1);
        self.reach(Size {
            rows: cell.row,
            cols: cell.col,
        })
    }

    fn reach(&mut self, size: Size) -> Done {
        let size = self.table()?.size().reaching(size.corner());
        self.resize(size)
    }

    fn resize(&mut self, size: Size) -> Done {
        let differs = self.table()?.size() != size;
        self.edit(differs.then(|| Edit::new(Resize { size })))
    }

    fn table(&mut self) -> Result<Table, HistoryError> {
        self.history.table().cloned()
    }

    fn diff(&mut self) -> Result<Diff, HistoryError> {
        Ok(Diff::new(
            &self.table()?,
            &self.goal,
            0,
            &self.history.progress,
        )?)
    }

    pub(super) fn edit(&mut self, edit: Option<Edit>) -> Done {
        edit.map_or(Ok(()), |edit| self.add(Link::Settles, Action::Edit(edit)))
    }

    /// Whether the history took the step.
    fn try_to_add(&mut self, link: Link, action: Action) -> Result<bool, HistoryError> {
        match self.add(link, action) {
            Err(interrupted @ HistoryError::Interrupted(_)) => Err(interrupted),
            added => Ok(added.is_ok()),
        }
    }

    fn add(&mut self, link: Link, action: Action) -> Done {
        let author = link
            .source()
            .and_then(|source| self.history.origin(source)?.session.clone());
        let origin = Origin {
            link,
            session: author.or(Some(self.session.clone())),
            time: None,
        };
        let step = NewStep {
            parent: self.history.head(),
            origin,
            action,
        };
        self.history.progress.check()?;
        self.history.add_step(&step, Pace::Eager)?;
        self.arrived = self.arrived.take().and_then(|arrived| match step.action {
            Action::Revert(_) => None,
            _ => arrived.with(
                self.history.line_changes(self.history.head()),
                self.goal.layout(),
            ),
        });
        self.made.push(step);
        Ok(())
    }
}
