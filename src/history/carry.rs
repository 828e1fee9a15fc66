//! Carrying an edit to another branch, for `pick` and `pull`: finding the edit that does here what
//! it did there, to the same cells.
//!
//! The first choice is the step's own command, with the addresses that its cells have here. But a
//! command that goes by names or values may pick other cells here. Say `DELETE ROWS WHERE [Qty] = 0`
//! deleted the row of tea there, and would delete tea and rice here. Then the command is replaced by an
//! *explicit* edit, which lists what it did: delete these lines, put these in this order, or give
//! these cells these values.

use foldhash::{HashMap, HashSet};

use super::History;
use super::error::HistoryError;
use super::tree::StepId;
use crate::base::progress::Progress;
use crate::edits::{Delete, Edit, Patch, Reorder, Selection};
use crate::syntax::{Lines, headers};
use crate::table::{
    CellChange, Diff, Dimension, EditError, Follower, Layout, Span, Stranded, Table,
};

/// Which cells a command that goes by values, such as `TRIM` or `SORT`, may change here.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MayChange {
    /// Only those that it changed there. This is for `pick`.
    SameCells,
    /// Any in its range. A pull puts the others right afterwards, and a recipe then still has the command.
    WholeRange,
}

/// The step's own command with this branch's addresses, and the table that it gives here.
struct Readdressed {
    edit: Edit,
    table: Table,
}

struct Carrier<'a> {
    step: StepId,
    /// The tables before and after the step. If only one branch has a `TRANSPOSE`, they are turned
    /// the same way as `here`.
    before: Table,
    after: Table,
    here: &'a Table,
    /// Whether the edit writes to its cells whatever they hold, as `SET` does and `TRIM` does not.
    points_at_cells: bool,
    may_change: MayChange,
    progress: &'a Progress,
}

impl History {
    /// The edit that does at the head what `edit` did at `step`. It is not for an import.
    pub(super) fn carry(
        &mut self,
        step: StepId,
        edit: &Edit,
        may_change: MayChange,
    ) -> Result<Edit, HistoryError> {
        let before = self.table_at(self.tree().before(step))?;
        let here = &self.table()?.clone();
        if !before.layout().is_related_to(here.layout()) {
            let cause = Stranded::Gone;
            return Err(HistoryError::Stranded { step, cause });
        }
        let attempt = Readdressed::new(step, edit, &before, here, &self.progress);
        let is_turned = before.layout().is_transpose_of(here.layout());
        if edit.points_at_cells() && !is_turned && attempt.is_ok() {
            return Ok(attempt?.edit);
        }
        let after = self.table_at(step)?;
        // A `TRANSPOSE` has no explicit form.
        if after.layout().is_transpose_of(before.layout()) {
            return Ok(attempt?.edit);
        }
        let carry = Carrier {
            step,
            before: before.oriented_as(here.layout(), &self.progress)?,
            after: after.oriented_as(here.layout(), &self.progress)?,
            here,
            points_at_cells: edit.points_at_cells(),
            may_change,
            progress: &self.progress,
        };
        carry.choose(match is_turned {
            true => Err(carry.refusal(Stranded::Transposed)),
            false => attempt,
        })
    }
}

impl Readdressed {
    /// `edit` was made at `step`, on the table `before`.
    fn new(
        step: StepId,
        edit: &Edit,
        before: &Table,
        here: &Table,
        progress: &Progress,
    ) -> Result<Readdressed, HistoryError> {
        let refusal = |cause| HistoryError::Stranded { step, cause };
        let moved = edit
            .follow(&Follower::new(before.layout(), here.layout()))
            .map_err(refusal)?;
        let mut table = here.clone();
        moved
            .apply(&mut table, progress)
            .map_err(|cause| HistoryError::misfit(step, cause))?;
        if !names_mean_the_same_columns(edit, before, here) {
            return Err(refusal(Stranded::OtherCells));
        }
        Ok(Readdressed { edit: moved, table })
    }
}

impl Carrier<'_> {
    /// The command itself or an explicit edit, going by the kind of thing that the step did.
    fn choose(&self, attempt: Result<Readdressed, HistoryError>) -> Result<Edit, HistoryError> {
        let did = Diff::new(&self.before, &self.after, 1, self.progress)?;
        let wrote = did.cells.first().is_some_and(|change| !change.deleted);
        let deleted = self.positions_here(&self.before, &did.deleted);
        let attempt = match attempt {
            Ok(attempt) if self.lines_deleted_by(&attempt)? != deleted => {
                Err(self.refusal(Stranded::OtherCells))
            }
            attempt => attempt,
        };
        match (&did.inserted[..], &did.deleted[..], &did.moved[..], wrote) {
            // It only changed values.
            ([], [], [], _) if did.structure_count() == 0 => self.write_the_same(attempt),
            // It only deleted lines.
            ([], [(dimension, _), ..], [], false) => {
                let lines = &deleted[dimension.pick(0, 1)];
                let explicit = || deletion(*dimension, lines);
                let edit = attempt.ok().map(|attempt| attempt.edit).or_else(explicit);
                edit.filter(|_| !lines.is_empty())
                    .ok_or(self.refusal(Stranded::Gone))
            }
            // It only changed the order of lines.
            ([], [], [moved, ..], false) => self.order_the_same(attempt, moved.dimension, &did),
            // It made new columns, whose names go into row 1, and another row is row 1 here.
            ([_, ..], _, _, true) if !self.has_same_header_row() => {
                Err(self.refusal(Stranded::OtherCells))
            }
            // Anything else has no explicit form.
            _ => Ok(attempt?.edit),
        }
    }

    /// The edit that puts the lines into the order that the step gave them.
    fn order_the_same(
        &self,
        attempt: Result<Readdressed, HistoryError>,
        dimension: Dimension,
        did: &Diff,
    ) -> Result<Edit, HistoryError> {
        if let (Ok(attempt), MayChange::WholeRange) = (&attempt, self.may_change) {
            return Ok(attempt.edit.clone());
        }
        let ends = did
            .moved
            .iter()
            .map(|moved| moved.from.last.max(moved.to.last));
        let ordered = Span::between(1, ends.max().unwrap_or(1));
        let ids = self.after.layout().ids_at(dimension, ordered);
        let lines = self.here.layout().positions(dimension, &ids);
        let explicit = Edit::from(Reorder { dimension, lines });
        let wanted = self.result_of(&explicit)?;
        Ok(match attempt {
            Ok(attempt) if attempt.table.layout() == wanted.layout() => attempt.edit,
            _ => explicit,
        })
    }

    /// The edit that changes the values of just the cells that the step changed.
    fn write_the_same(
        &self,
        attempt: Result<Readdressed, HistoryError>,
    ) -> Result<Edit, HistoryError> {
        if let (Ok(attempt), MayChange::WholeRange) = (&attempt, self.may_change) {
            return Ok(attempt.edit.clone());
        }
        let changes = changed_cells(&self.before, &self.after, self.progress)?;
        let patch = self.patch_for(&changes, &attempt)?;
        // The step had cells to change, and none of them is here.
        if patch.is_empty() && (self.points_at_cells || !changes.is_empty()) {
            return Err(attempt.err().unwrap_or(self.refusal(Stranded::Gone)));
        }
        let explicit = Edit::from(patch);
        let wanted = self.result_of(&explicit)?;
        match attempt {
            Ok(Readdressed { edit, table })
                if Diff::new(&table, &wanted, 0, self.progress)?.structure_count() == 0
                    && changed_cells(&table, &wanted, self.progress)?.is_empty() =>
            {
                Ok(edit)
            }
            Err(error) if changes.is_empty() => Err(error),
            _ => Ok(explicit),
        }
    }

    /// The values for those of the changed cells that are here. A cell that holds something else
    /// here than it did there gets what the command makes of that: `TRIM` trims our text, and does not
    /// bring theirs.
    fn patch_for(
        &self,
        changes: &[CellChange],
        attempt: &Result<Readdressed, HistoryError>,
    ) -> Result<Patch, HistoryError> {
        let (mut patch, mut written_groups) = (Patch::default(), HashSet::default());
        for change in changes {
            let key = self.after.layout().key(change.cell);
            let Some(cell) = self.here.cell(key) else {
                continue;
            };
            let is_as_there = [change.old, change.new].contains(&self.here.value(key));
            let content = match attempt {
                _ if is_as_there || self.points_at_cells => self.after.content(change.cell),
                Ok(attempt) => attempt.table.content(cell),
                Err(_) if self.may_change == MayChange::WholeRange => {
                    self.after.content(change.cell)
                }
                Err(error) => return Err(error.clone()),
            };
            let group = self.here.group(key);
            if group.is_none_or(|group| written_groups.insert(group)) {
                patch.write(cell, content);
            }
        }
        Ok(patch)
    }

    fn result_of(&self, edit: &Edit) -> Result<Table, HistoryError> {
        let mut table = self.here.clone();
        edit.apply(&mut table, self.progress)
            .map_err(|cause| HistoryError::misfit(self.step, cause))?;
        Ok(table)
    }

    /// Where some `lines` of `table` stand here: first the rows, and then the columns.
    fn positions_here(&self, table: &Table, lines: &[(Dimension, Span)]) -> [Vec<Span>; 2] {
        Dimension::BOTH.map(|dimension| {
            let ids = ids_of(table.layout(), dimension, lines);
            Span::union(self.here.layout().positions(dimension, &ids))
        })
    }

    fn lines_deleted_by(&self, attempt: &Readdressed) -> Result<[Vec<Span>; 2], EditError> {
        let diff = Diff::new(self.here, &attempt.table, 0, self.progress)?;
        Ok(self.positions_here(self.here, &diff.deleted))
    }

    fn has_same_header_row(&self) -> bool {
        let first_row = |table: &Table| table.layout().ids_at(Dimension::Row, Span::one(1));
        first_row(&self.before) == first_row(self.here)
    }

    fn refusal(&self, cause: Stranded) -> HistoryError {
        let step = self.step;
        HistoryError::Stranded { step, cause }
    }
}

/// The ids of those of `lines` that are of one dimension.
fn ids_of(layout: &Layout, dimension: Dimension, lines: &[(Dimension, Span)]) -> Vec<Span> {
    let lines = lines.iter().filter(|(other, _)| *other == dimension);
    lines
        .flat_map(|&(_, span)| layout.ids_at(dimension, span))
        .collect()
}

/// The cells of `new` that have another value than in `old`. They come column by column, which is the
/// order in which a [`Patch`] takes the least room.
pub(super) fn changed_cells(
    old: &Table,
    new: &Table,
    progress: &Progress,
) -> Result<Vec<CellChange>, EditError> {
    let mut cells = full_diff(old, new, progress)?.cells;
    // The results of formulas follow by themselves, and to write one would replace its formula.
    let results = new.live_results();
    cells.retain(|change| !change.deleted && !results.has(change.cell));
    cells.sort_by_key(|change| (change.cell.col, change.cell.row));
    Ok(cells)
}

/// A diff that lists every cell, within the limit on the cells of one command.
pub(super) fn full_diff(old: &Table, new: &Table, progress: &Progress) -> Result<Diff, EditError> {
    const FEW: usize = 1 << 16;
    let diff = Diff::new(old, new, FEW, progress)?;
    if diff.changed <= FEW as u64 {
        return Ok(diff);
    }
    EditError::check_cells(diff.changed)?;
    Diff::new(old, new, usize::MAX, progress)
}

/// Whether each `[name]` in the edit's command is the header of the same column here as it was there,
/// or of none. Two columns may have swapped their names.
fn names_mean_the_same_columns(edit: &Edit, before: &Table, here: &Table) -> bool {
    if matches!(edit, Edit::Small(_)) {
        return true;
    }
    let texts = here.pool().texts();
    let plain = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    let command = edit.spell(&texts);
    if !command.contains('[') {
        return true;
    }
    let command = plain(&command);
    let named = |table: &Table| {
        let mut columns: HashMap<String, Vec<Span>> = HashMap::default();
        for (col, text) in headers(table) {
            let name = plain(texts.get(text));
            if [format!("[{name}]"), format!("[\"{name}\"]")]
                .iter()
                .any(|name| command.contains(name))
            {
                columns
                    .entry(name)
                    .or_default()
                    .extend(table.layout().ids_at(Dimension::Col, Span::one(col)));
            }
        }
        columns
    };
    let (then, now) = (named(before), named(here));
    then.into_iter().all(|(name, ids)| {
        now.get(&name)
            .is_none_or(|now| Span::union(now.clone()) == Span::union(ids))
    })
}

/// The `DELETE` of these lines; `None` if there are none.
pub(super) fn deletion(dimension: Dimension, lines: &[Span]) -> Option<Edit> {
    let selection = Selection::Listed(Lines::of_spans(dimension, lines)?);
    Some(Edit::new(Delete {
        dimension,
        selection,
    }))
}
