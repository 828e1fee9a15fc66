//! Putting a session's steps in the order in which they are best said by content.
//!
//! People delete a row here and a row there, between other edits and in any order. A rule has to see
//! all such rows at once, and names work only once the header is row 1. So each step moves up, as
//! far as the table after it stays the same, towards this order: the title, the header, the rows
//! that were pointed at, the columns that were pointed at, and everything else as it came.

use super::head;
use super::lines::{gone, listed};
use super::proof::are_same;
use super::spelled::Spelled;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{Delete, Edit, Selection};
use crate::history::StepId;
use crate::syntax::{Letters, Lines, Range};
use crate::table::{Dimension, Follower, Span, Stranded, Table};

/// Each swap of two steps takes a look at the whole table, so a session gets only as many as look
/// at this many cells, within these bounds.
const SWAPPED_CELLS: u64 = 20_000_000;
const FEWEST_SWAPS: u64 = 100;
const MOST_SWAPS: u64 = 5000;

pub(super) struct Step {
    pub(super) id: StepId,
    pub(super) action: Action,
    pub(super) before: Table,
    pub(super) after: Table,
    rank: Rank,
}

#[derive(Clone)]
pub(super) enum Action {
    /// Deleting rows above the header.
    Title(Vec<Span>),
    /// Deleting other lines that were pointed at. `sorted` is whether a SORT came before.
    Delete {
        dimension: Dimension,
        lines: Vec<Span>,
        sorted: bool,
    },
    Other(Edit),
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Rank {
    /// Nothing moves past it.
    Fixed,
    Title,
    Header,
    Rows,
    Columns,
    Rest,
}

struct Sorter<'a> {
    steps: Vec<Step>,
    table: Table,
    head: Option<Span>,
    swaps_left: u64,
    sorted: bool,
    progress: &'a Progress,
}

/// Steps that give the same table as `edits` do, from `start` with its header `head`.
pub(super) fn arrange(
    start: &Table,
    head: Option<Span>,
    edits: &[(StepId, Edit)],
    progress: &Progress,
) -> Result<Vec<Step>> {
    let cells = start.used().rect().map_or(1, |used| used.area());
    let mut sorter = Sorter {
        steps: Vec::new(),
        table: start.clone(),
        head,
        swaps_left: (SWAPPED_CELLS / cells).clamp(FEWEST_SWAPS, MOST_SWAPS),
        sorted: false,
        progress,
    };
    // Deletions that follow one another are one from the start, so that they move up only once.
    let are_one = |(_, a): &(StepId, Edit), (_, b): &(StepId, Edit)| {
        listing(a).is_some_and(|dimension| listing(b) == Some(dimension))
    };
    for run in edits.chunk_by(are_one) {
        sorter.take(run)?;
    }
    Ok(sorter.steps)
}

/// What an edit deletes, if it is a DELETE with a list.
fn listing(edit: &Edit) -> Option<Dimension> {
    let delete = edit.as_operation::<Delete>()?;
    matches!(delete.selection, Selection::Listed(_)).then_some(delete.dimension)
}

impl Step {
    /// Its edit, unless it deletes lines that were pointed at.
    pub(super) fn spelled(&self) -> Option<Spelled> {
        match &self.action {
            Action::Other(edit) => Some(Spelled::of(edit, self.before.pool())),
            _ => None,
        }
    }
}

impl Action {
    fn deleted(&self) -> Option<(Dimension, &[Span])> {
        match self {
            Action::Title(rows) => Some((Dimension::Row, rows)),
            Action::Delete {
                dimension, lines, ..
            } => Some((*dimension, lines)),
            Action::Other(_) => None,
        }
    }

    fn apply(&self, table: &Table, progress: &Progress) -> Result<Table> {
        let mut table = table.clone();
        if let Action::Other(edit) = self {
            edit.apply(&mut table, progress)?;
        } else if let Some((dimension, spans)) = self.deleted()
            && let Some(lines) = Lines::parse(dimension, &listed(dimension, spans))
        {
            let selection = Selection::Listed(lines);
            Edit::new(Delete {
                dimension,
                selection,
            })
            .apply(&mut table, progress)?;
        }
        Ok(table)
    }

    /// The same on the same cells of another table.
    fn follow(&self, from: &Table, to: &Table) -> Result<Action, Stranded> {
        let follower = Follower::new(from.layout(), to.layout());
        let mut action = self.clone();
        let (dimension, lines) = match &mut action {
            Action::Other(edit) => return edit.follow(&follower).map(Action::Other),
            Action::Title(rows) => (Dimension::Row, rows),
            Action::Delete {
                dimension, lines, ..
            } => (*dimension, lines),
        };
        let mut moved = Vec::new();
        for &span in lines.iter() {
            moved.extend(follower.lines(dimension, span)?);
        }
        *lines = Span::union(moved);
        Ok(action)
    }
}

impl Sorter<'_> {
    /// `run` is one edit, or several deletions.
    fn take(&mut self, run: &[(StepId, Edit)]) -> Result<()> {
        let (id, edit) = (run[0].0, &run[0].1);
        let spelled = Spelled::of(edit, self.table.pool());
        let before = self.table.clone();
        if let Some((dimension, lines)) = self.pointed(run, &spelled)? {
            let title = self.title().filter(|_| dimension == Dimension::Row);
            let top: Vec<Span> = lines
                .iter()
                .filter_map(|rows| rows.overlap(title?))
                .collect();
            let lines: Vec<Span> = lines.iter().flat_map(|rows| rows.without(&top)).collect();
            if !lines.is_empty() {
                let action = Action::Delete {
                    dimension,
                    lines,
                    sorted: self.sorted,
                };
                self.place(id, action, dimension.pick(Rank::Rows, Rank::Columns))?;
            }
            if !top.is_empty() {
                self.place(id, Action::Title(top), Rank::Title)?;
            }
        } else {
            self.sorted |= spelled.name() == "SORT";
            self.place(id, Action::Other(edit.clone()), self.rank(&spelled))?;
            // A rule is the simpler for the notes being gone, so no row moves past their deletion.
            if spelled.picks_rows()
                && ["FROM", "AFTER", "BLANK"].contains(&spelled.word(2))
                && let Some(last) = self.steps.last_mut()
            {
                last.rank = Rank::Rows;
            }
        }
        self.head = head::after(self.head, &spelled, &before, &self.table);
        Ok(())
    }

    /// The lines that the edit deletes, if it lists them, or if it only deletes the title.
    fn pointed(
        &self,
        run: &[(StepId, Edit)],
        spelled: &Spelled,
    ) -> Result<Option<(Dimension, Vec<Span>)>> {
        let (dimension, is_title) = match run[0].1.as_operation::<Delete>() {
            Some(Delete {
                dimension,
                selection,
            }) => match selection {
                Selection::Listed(_) => (*dimension, false),
                Selection::Before(_) if *dimension == Dimension::Row => (*dimension, true),
                _ => return Ok(None),
            },
            None if spelled.name() == "KEEP" && spelled.word(2) != "WHERE" => {
                let dimension = if spelled.picks_rows() {
                    Dimension::Row
                } else {
                    Dimension::Col
                };
                // A list of single columns says that no other is wanted, not even a new one.
                let kept = Lines::parse(dimension, spelled.word(2));
                let kept = kept.and_then(|lines| lines.resolve(&self.table, Letters::AsTyped).ok());
                let is_list = dimension == Dimension::Col && !spelled.word(2).contains(':');
                if is_list || !kept.is_some_and(|spans| spans.is_sorted()) {
                    return Ok(None);
                }
                (dimension, false)
            }
            None => return Ok(None),
        };
        let mut after = self.table.clone();
        for (_, edit) in run {
            edit.apply(&mut after, self.progress)?;
        }
        let lines = gone(&self.table, &after, dimension);
        Ok((!is_title || lines.first().copied() == self.title()).then_some((dimension, lines)))
    }

    /// The rows above the header.
    fn title(&self) -> Option<Span> {
        Span::new(1, self.head?.first - 1)
    }

    fn rank(&self, spelled: &Spelled) -> Rank {
        let ranges = spelled.ranges();
        let (first, last) = self.head.map_or((0, 0), |head| (head.first, head.last));
        let in_header = ranges.iter().all(|range| {
            let cells = range.resolve(&self.table, Letters::AsTyped);
            matches!(cells, Ok(Some(cells)) if cells.hull().rows.last <= last)
        });
        match spelled.name() {
            _ if spelled.reshapes() => Rank::Fixed,
            // It holds the title back, and above it nothing could be said by name.
            "COPY" | "EXPECT"
                if ranges
                    .first()
                    .and_then(Range::cell)
                    .is_some_and(|cell| cell.row < first) =>
            {
                Rank::Fixed
            }
            "HEADER" | "RENAME" => Rank::Header,
            // What these match may depend on an earlier edit, even if it did not this time.
            "SUB" | "REPLACE" | "EXPECT" => Rank::Rest,
            _ if in_header && !ranges.is_empty() => Rank::Header,
            _ => Rank::Rest,
        }
    }

    /// Adds a step, and moves it up.
    fn place(&mut self, id: StepId, action: Action, rank: Rank) -> Result<()> {
        let before = self.table.clone();
        self.table = action.apply(&before, self.progress)?;
        let after = self.table.clone();
        self.steps.push(Step {
            id,
            action,
            before,
            after,
            rank,
        });
        let mut at = self.steps.len() - 1;
        while at > 0 && rank != Rank::Fixed && !self.join(at) && self.steps[at - 1].rank > rank {
            if !self.swap(at) {
                // A header's name that is held back must not hold back the rows in turn.
                if rank == Rank::Header
                    && !self.steps[at]
                        .spelled()
                        .is_some_and(|edit| edit.picks_rows())
                {
                    self.steps[at].rank = Rank::Rest;
                }
                break;
            }
            at -= 1;
        }
        Ok(self.progress.check()?)
    }

    /// Makes one of two deletions of the same kind, the second of which is `at`.
    fn join(&mut self, at: usize) -> bool {
        let [first, second] = &mut self.steps[at - 1..=at] else {
            return false;
        };
        let Some((dimension, _)) = first.action.deleted().filter(|_| first.rank == second.rank)
        else {
            return false;
        };
        let all = gone(&first.before, &second.after, dimension);
        first.action = match (&first.action, &second.action) {
            (Action::Delete { sorted: a, .. }, Action::Delete { sorted: b, .. }) => {
                Action::Delete {
                    dimension,
                    lines: all,
                    sorted: *a || *b,
                }
            }
            _ => Action::Title(all),
        };
        first.after = second.after.clone();
        self.steps.remove(at);
        true
    }

    /// Puts the step `at` before the one above it, if that gives the same table. If the other only
    /// changed lines that this one deletes, it is left out.
    fn swap(&mut self, at: usize) -> bool {
        // What these pick may depend on any column, even if it did not this time.
        let above = self.steps[at - 1].spelled();
        let reads_rows = above.as_ref().is_some_and(Spelled::picks_rows);
        let is_guard = above.is_some_and(|edit| edit.name() == "EXPECT");
        let (first, second) = (&self.steps[at - 1], &self.steps[at]);
        if self.swaps_left == 0 || (reads_rows && second.rank == Rank::Columns) {
            return false;
        }
        self.swaps_left -= 1;
        let Ok(raised) = second.action.follow(&second.before, &first.before) else {
            return false;
        };
        let Ok(between) = raised.apply(&first.before, self.progress) else {
            return false;
        };
        let lowered = match first.action.follow(&first.before, &between) {
            Err(Stranded::Gone) if !is_guard => None,
            Err(_) => return false,
            Ok(action) => Some(action),
        };
        let end = match &lowered {
            Some(action) => action.apply(&between, self.progress),
            None => Ok(between.clone()),
        };
        if !end
            .is_ok_and(|end| end.layout() == second.after.layout() && are_same(&end, &second.after))
        {
            return false;
        }

        let (start, end) = (first.before.clone(), second.after.clone());
        self.steps.swap(at - 1, at);
        let step = &mut self.steps[at - 1];
        (step.action, step.before, step.after) = (raised, start, between.clone());
        if let Some(action) = lowered {
            let step = &mut self.steps[at];
            (step.action, step.before, step.after) = (action, between, end);
        } else {
            self.steps.remove(at);
        }
        true
    }
}
