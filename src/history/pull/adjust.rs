//! The steps that a pull makes on its own, when their edits have not led to the goal.
//!
//! They go from coarse to fine: the import, a `TRANSPOSE`, which lines there are and in what order,
//! the cells, and last the size. Mostly none is needed.

use foldhash::HashSet;

use super::builder::Builder;
use crate::edits::{Edit, Patch, Reorder, Resize, Transpose};
use crate::history::carry::{changed_cells, deletion};
use crate::history::origins::{CarriedAction, Link};
use crate::history::{HistoryError, StepId};
use crate::table::{Cell, Diff, Dimension, EditError, Shape, Size, Span, Table};

impl Builder<'_> {
    /// Adds plain edits until the table is the goal.
    pub(super) fn adjust(&mut self) -> Result<(), HistoryError> {
        let goal = self.goal.layout().clone();
        if !self.table()?.layout().is_related_to(&goal) {
            self.adjust_import()?;
        }
        if self.table()?.layout().is_transpose_of(&goal) {
            self.transpose()?;
        }
        let here = self.table()?;
        if here.layout().is_related_to(&goal) && !here.layout().is_transpose_of(&goal) {
            for dimension in Dimension::BOTH {
                self.adjust_lines(dimension)?;
            }
            self.grow_to_hold(self.goal.size().corner())?;
            self.adjust_cells()?;
            self.resize(self.goal.size())?;
        }
        if self.table()?.layout().is_related_to(&goal) && self.diff_to_goal()?.is_empty() {
            return Ok(());
        }
        let cause = "the two tables have too little in common to be brought together";
        let hint = "`revert` the import or the reshaping on one side, and pull again";
        Err(EditError::refused(cause, hint).into())
    }

    /// Repeats the import that the goal's lines came from. If they came from none, it reverts ours.
    fn adjust_import(&mut self) -> Result<(), HistoryError> {
        let history = &*self.history;
        if let Some((import, _)) = history.import_of(self.goal.layout()) {
            return self.add(Link::Picked(import), CarriedAction::Repeat);
        }
        let mut imports = history.steps_to(history.head());
        imports.retain(|&step| history.is_import(step));
        self.take_back(&imports)
    }

    /// It does nothing if the table has more rows than there can be columns.
    fn transpose(&mut self) -> Result<(), HistoryError> {
        let used = self.table()?.used();
        if used.rows > Size::MAX.cols {
            return Ok(());
        }
        self.add_own_edit(Edit::new(Transpose))
    }

    /// Deletes the lines that the goal lacks, orders the others, and inserts those that we lack.
    fn adjust_lines(&mut self, dimension: Dimension) -> Result<(), HistoryError> {
        let (here, goal) = (self.table()?, self.goal.layout().clone());
        if *here.layout() == goal {
            return Ok(());
        }
        let surplus = goal.lacking(dimension, &here.layout().ids(dimension));
        let surplus = Span::union(here.layout().positions(dimension, &surplus));
        if let Some(last) = surplus.last() {
            self.grow_to_hold(dimension.cell(last.last, 1))?;
            // Columns are deleted one span at a time, from the right. In a list, an unused column whose
            // letters are also a header, such as ID, would be taken for forgotten brackets and refused.
            let lists = surplus.rchunks(dimension.pick(usize::MAX, 1));
            for edit in lists.filter_map(|lines| deletion(dimension, lines)) {
                self.add_own_edit(edit)?;
            }
        }

        let here = self.table()?;
        let mut lines = here.layout().positions(dimension, &goal.ids(dimension));
        // The last span is the endless rest of the lines, which stays where it is.
        lines.pop();
        if let Some(last) = lines.iter().map(|span| span.last).max() {
            self.grow_to_hold(dimension.cell(last, 1))?;
            self.add_own_edit(Reorder { dimension, lines }.into())?;
        }

        for ids in here.layout().lacking(dimension, &goal.ids(dimension)) {
            self.restore(dimension, ids)?;
        }
        Ok(())
    }

    /// Inserts the lines with `ids`, which stand side by side in the goal. All the lines that come
    /// before them there must be here.
    fn restore(&mut self, dimension: Dimension, ids: Span) -> Result<(), HistoryError> {
        let mut next = ids.first;
        while next <= ids.last {
            let (from, lines) = self.find_at_a_head(dimension, Span::between(next, ids.last))?;
            let before = self.goal.layout().position(dimension, next).unwrap_or(1);
            let here = self.table()?;
            // An INSERT grows the size, which may be the greatest already.
            if here.size().along(dimension) + lines.len() > Size::MAX.along(dimension) {
                self.resize(here.used().reaching(dimension.cell(before, 1)))?;
            }
            self.grow_to_hold(dimension.cell(before, 1))?;
            let restore = CarriedAction::Restore {
                dimension,
                before,
                from,
                lines,
            };
            self.add(Link::Settles, restore)?;
            next += lines.len();
        }
        Ok(())
    }

    /// Ids are not stored, so a log names a line by a step and its position there. This gives a head
    /// that has the first of `ids`, and the positions there of as many of them as stand side by side.
    fn find_at_a_head(
        &self,
        dimension: Dimension,
        ids: Span,
    ) -> Result<(StepId, Span), HistoryError> {
        for (head, layout) in &self.heads {
            let turned = layout.dimension_for(dimension, self.goal.layout());
            if layout.is_related_to(self.goal.layout())
                && let Some(first) = layout.position(turned, ids.first)
                && let Some(found) = layout.ids_at(turned, ids.moved_to(first)).first()
            {
                return Ok((*head, found.moved_to(first)));
            }
        }
        Err(HistoryError::NotAnEdit)
    }

    /// Adds one edit that gives the cells the goal's merges, and then its values.
    fn adjust_cells(&mut self) -> Result<(), HistoryError> {
        let (diff, progress) = (self.diff_to_goal()?, self.history.progress.clone());
        let mut patch = Patch {
            dissolved: diff.unmerged.iter().map(Shape::first_cell).collect(),
            joined: diff.merged,
            written: Vec::new(),
        };
        let mut regrouped = self.table()?;
        Edit::from(patch.clone()).apply(&mut regrouped, &progress)?;
        let mut written_groups = HashSet::default();
        for change in changed_cells(&regrouped, &self.goal, &progress)? {
            let group = regrouped.group(regrouped.key(change.cell)?);
            if group.is_none_or(|group| written_groups.insert(group)) {
                patch.write(change.cell, self.goal.content(change.cell));
            }
        }
        if patch.is_empty() {
            return Ok(());
        }
        self.add_own_edit(patch.into())
    }

    fn grow_to_hold(&mut self, cell: Cell) -> Result<(), HistoryError> {
        let size = self.table()?.size().reaching(cell);
        self.resize(size)
    }

    fn resize(&mut self, size: Size) -> Result<(), HistoryError> {
        if self.table()?.size() == size {
            return Ok(());
        }
        self.add_own_edit(Edit::new(Resize { size }))
    }

    fn table(&mut self) -> Result<Table, HistoryError> {
        self.history.table().cloned()
    }

    fn diff_to_goal(&mut self) -> Result<Diff, HistoryError> {
        let table = self.table()?;
        Ok(Diff::new(&table, &self.goal, 0, &self.history.progress)?)
    }
}
