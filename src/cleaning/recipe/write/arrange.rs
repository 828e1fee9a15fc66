//! Putting a session's steps in the order in which they are best said by content.
//!
//! People delete a row here and a row there, between other edits and in any order. But a rule has to
//! see all such rows at once, and names work only once the header is row 1. So these are done as
//! early as they can be: the title, the unwanted columns, joining the header, and the unwanted rows.
//!
//! There is one move for all of them, [`Arranger::do_early`]. It makes an edit at an earlier
//! position, lets the later steps follow their cells as in a revert, and is taken back unless they
//! end in the same table.

use super::head;
use super::needs::droppable;
use super::step::{Step, are_same, gone, spans};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::cleaning::recipe::script::delete;
use crate::edits::{CopyRange, Edit, Header, Place, Put, Selection, Set};
use crate::history::StepId;
use crate::syntax::{Extent, Extents, Range};
use crate::table::{Cell, Dimension, Follower, Span, Stranded, Table};

/// Each try replays the steps, so only so many positions are tried for one move.
const MOST_TRIES: usize = 12;

/// A `PUT` of more names than this stays one edit.
const LONGEST_PUT: usize = 200;

pub(super) struct Arranger<'a> {
    pub(super) start: Table,
    /// The header in `start`.
    pub(super) head: Option<Span>,
    pub(super) steps: Vec<Step>,
    pub(super) progress: &'a Progress,
}

impl Arranger<'_> {
    /// Says all that was pointed at as a `DELETE` with numbers, of the title, of the header or of
    /// the body. A `PUT` in the header becomes a `SET` of each name.
    pub(super) fn split(&mut self) -> Result<()> {
        let mut edits = Vec::new();
        for step in &self.steps {
            let head = self.head_in(&step.before);
            let parts = split(step, head).unwrap_or_else(|| vec![step.edit.clone()]);
            edits.extend(parts.into_iter().map(|edit| (step.id, edit)));
        }
        self.steps = Step::all(&self.start, &edits, self.progress)?;
        Ok(())
    }

    /// Makes each copy of a line of the title fill its whole column, if the steps then end the
    /// same. They do if the other rows are deleted later, and then their number does not matter.
    pub(super) fn widen_copies(&mut self) {
        let copies = (0..self.steps.len()).filter_map(|at| Some((at, self.wider_copies(at)?)));
        for (at, wider) in copies.take(MOST_TRIES).collect::<Vec<_>>() {
            let _ = wider
                .into_iter()
                .any(|edit| self.do_early(at, edit, Some(at)));
        }
    }

    fn wider_copies(&self, at: usize) -> Option<[Edit; 2]> {
        let step = &self.steps[at];
        let (copy, head) = (
            step.edit.as_operation::<CopyRange>()?,
            self.head_in(&step.before)?,
        );
        let target = copy
            .target
            .closed()
            .filter(|it| it.cols.len() == 1 && it.rows.len() > 1)?;
        copy.source.cell().filter(|cell| cell.row < head.first)?;
        Some([Extent::Used, Extent::From(head.last + 1)].map(|rows| {
            let (source, cols) = (copy.source.clone(), Extent::Closed(target.cols));
            let target = Range::One(Extents { rows, cols });
            Edit::new(CopyRange { source, target })
        }))
    }

    /// Deletes the whole title in one step, if the session deleted it. Returns its position.
    pub(super) fn gather_title(&mut self) -> Option<usize> {
        let title = Span::new(1, self.head?.first - 1)?;
        let last_table = self.steps.iter().take_while(|it| !it.reshapes()).last()?;
        if !title
            .without(&gone(&self.start, &last_table.after, Dimension::Row))
            .is_empty()
        {
            return None;
        }
        // The user's own guards must still see all that they saw.
        let sees_title = |step: &Step| {
            let first = self.head_in(&step.before).map_or(1, |head| head.first);
            let rects = step.rects();
            first > 1
                && step.edit.is_guard()
                && (rects.is_empty() || rects.iter().any(|it| it.rows.first < first))
        };
        let floor = self
            .steps
            .iter()
            .rposition(sees_title)
            .map_or(0, |at| at + 1);
        (floor..self.steps.len()).take(4 * MOST_TRIES).find(|&at| {
            let above = self
                .head_in(&self.steps[at].before)
                .and_then(|head| Span::new(1, head.first - 1));
            above
                .and_then(|rows| delete(Dimension::Row, &[rows]))
                .is_some_and(|edit| self.do_early(at, edit, None))
        })
    }

    /// Starts from the table after the first step.
    pub(super) fn skip_first(&mut self) {
        let first = self.steps.remove(0);
        (self.head, self.start) = (self.head_in(&first.after), first.after);
    }

    /// Starts from the table without the columns that the session deleted unread, and returns them.
    pub(super) fn drop_columns(&mut self) -> Vec<u32> {
        let cols = droppable(&self.start, &self.steps);
        if !delete(Dimension::Col, &spans(&cols)).is_some_and(|edit| self.do_early(0, edit, None)) {
            return Vec::new();
        }
        self.skip_first();
        cols
    }

    /// Moves up the steps that make one row of the header, as far as the last other edit of it.
    pub(super) fn join_header(&mut self) {
        for at in 0..self.steps.len() {
            let joins = |step: &Step| {
                step.edit.as_operation::<Header>().is_some() || self.deletes_header(step)
            };
            if !self.steps.get(at).is_some_and(joins) {
                continue;
            }
            let holds_it = |step: &Step| {
                let head = self.head_in(&step.before).unwrap_or(Span::one(1));
                joins(step) || step.edit.is_guard() || step.stays_above(head.last) || head.first > 1
            };
            let floor = self.steps[..at]
                .iter()
                .rposition(holds_it)
                .map_or(0, |it| it + 1);
            let (edit, typed) = (self.steps[at].edit.clone(), self.steps[at].before.clone());
            let _ = (floor..at).take(MOST_TRIES).any(|to| {
                let follower = Follower::new(typed.layout(), self.steps[to].before.layout());
                edit.follow(&follower)
                    .is_ok_and(|edit| self.do_early(to, edit, Some(at)))
            });
        }
    }

    /// Deletes in one step all the rows of the body that were pointed at between two guards. That
    /// step stays behind the rules that were typed before it, which leave fewer rows to explain.
    pub(super) fn gather_rows(&mut self) {
        let mut from = 0;
        while let Some(first) =
            (from..self.steps.len()).find(|&at| self.deletes_body(&self.steps[at]))
        {
            let is_guard = |&at: &usize| self.steps[at].edit.is_guard();
            let end = (first..self.steps.len())
                .find(is_guard)
                .unwrap_or(self.steps.len());
            let pointed = self.steps[first..end]
                .iter()
                .filter(|it| self.deletes_body(it));
            let pointed: Vec<(Table, Vec<Span>)> = pointed
                .map(|it| (it.before.clone(), it.deleted(Dimension::Row)))
                .collect();
            let holds_it = |step: &Step| {
                step.edit.is_guard()
                    || step.picks_rows()
                    || step.edit.as_operation::<Header>().is_some()
            };
            let floor = self.steps[..first]
                .iter()
                .rposition(holds_it)
                .map_or(0, |it| it + 1);
            let behind = self.steps.len() - end;
            let _ = (floor..first).take(MOST_TRIES).chain([first]).any(|at| {
                let mut rows = Vec::new();
                for (table, deleted) in &pointed {
                    let follower = Follower::new(table.layout(), self.steps[at].before.layout());
                    let there = deleted.iter().map(|&it| follower.lines(Dimension::Row, it));
                    rows.extend(there.flatten().flatten());
                }
                let edit = delete(Dimension::Row, &Span::union(rows));
                edit.is_some_and(|edit| self.do_early_as(self.steps[first].id, at, edit, None))
            });
            from = self.steps.len() - behind;
        }
    }

    fn deletes_header(&self, step: &Step) -> bool {
        let first = || Some(step.deleted(Dimension::Row).first()?.first);
        step.points(Dimension::Row)
            && self
                .head_in(&step.before)
                .zip(first())
                .is_some_and(|(head, row)| head.contains(row))
    }

    fn deletes_body(&self, step: &Step) -> bool {
        let top = || self.head_in(&step.before).map_or(0, |head| head.last);
        step.points(Dimension::Row)
            && step
                .deleted(Dimension::Row)
                .first()
                .is_some_and(|it| it.first > top())
    }

    fn head_in(&self, table: &Table) -> Option<Span> {
        head::follow(self.head, &self.start, table)
    }

    /// Makes `edit` before the step `at`, in place of the step `replaced`, and says whether that
    /// gives the same table in the end. If it does not, nothing has changed.
    fn do_early(&mut self, at: usize, edit: Edit, replaced: Option<usize>) -> bool {
        self.do_early_as(self.steps[replaced.unwrap_or(at)].id, at, edit, replaced)
    }

    fn do_early_as(&mut self, id: StepId, at: usize, edit: Edit, replaced: Option<usize>) -> bool {
        let Some(later) = self.replay(id, at, edit, replaced) else {
            return false;
        };
        self.steps.truncate(at);
        self.steps.extend(later);
        true
    }

    fn replay(
        &self,
        id: StepId,
        at: usize,
        edit: Edit,
        replaced: Option<usize>,
    ) -> Option<Vec<Step>> {
        let mut steps = vec![Step::new(id, edit, &self.steps[at].before, self.progress).ok()?];
        for (index, step) in self.steps.iter().enumerate().skip(at) {
            let table = &steps.last()?.after;
            match step
                .edit
                .follow(&Follower::new(step.before.layout(), table.layout()))
            {
                _ if Some(index) == replaced => {}
                Ok(edit) => steps.push(Step::new(step.id, edit, table, self.progress).ok()?),
                Err(Stranded::Gone) if only_changes_its_cells(step) => {}
                Err(_) => return None,
            }
        }
        are_same(&steps.last()?.after, &self.steps.last()?.after).then_some(steps)
    }
}

/// Whether a step has nothing to do once its cells are gone.
fn only_changes_its_cells(step: &Step) -> bool {
    let mut has_others = step.edit.is_guard() || step.edit.as_operation::<CopyRange>().is_some();
    step.edit
        .with_places(|place| has_others |= matches!(place, Place::Condition(_)));
    !has_others
}

/// The edits that stand for a step, if it is one that is split. `head` is the header before it.
fn split(step: &Step, head: Option<Span>) -> Option<Vec<Edit>> {
    let (first, last) = head.map_or((1, 0), |head| (head.first, head.last));
    if let Some(put) = step.edit.as_operation::<Put>() {
        let names = (put.first.col..).zip(&put.values).map(|(col, &value)| {
            let range = Cell { col, ..put.first }.into();
            Edit::new(Set { range, value })
        });
        let fits = put.values.len() <= LONGEST_PUT && step.before.size() == step.after.size();
        return (fits && put.first.row <= last).then(|| names.collect());
    }
    if step.points(Dimension::Col) {
        return Some(Vec::from_iter(delete(
            Dimension::Col,
            &step.deleted(Dimension::Col),
        )));
    }
    let rows = step.deleted(Dimension::Row);
    let is_title = matches!(step.deletion(Dimension::Row), Some(Selection::Before(_)))
        && head.is_some()
        && rows.iter().all(|rows| rows.last < first);
    let is_list = step.kept(Dimension::Row).is_some() && !step.sorts();
    if !(step.points(Dimension::Row) || is_title || is_list) {
        return None;
    }
    // From the bottom up, so that each part leaves the numbers of the next as they are.
    let parts = [Span::new(last + 1, u32::MAX), head, Span::new(1, first - 1)];
    let within = |part: Span| {
        rows.iter()
            .filter_map(|it| it.overlap(part))
            .collect::<Vec<_>>()
    };
    Some(
        parts
            .into_iter()
            .flatten()
            .filter_map(|part| delete(Dimension::Row, &within(part)))
            .collect(),
    )
}
