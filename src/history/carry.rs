//! Carrying an edit to another branch: the edit that does there what it did, to the same cells.
//!
//! That is its own command with new addresses wherever this does the same. But a command that goes by
//! names or values may pick other cells on the other table. Then what it did is said outright: these
//! lines go, these stand in this order, these cells get these values.

use foldhash::{HashMap, HashSet};

use super::History;
use super::error::HistoryError;
use super::tree::StepId;
use crate::base::progress::Progress;
use crate::edits::{self, Edit, Patch, Reorder};
use crate::syntax::headers;
use crate::table::{
    CellChange, Diff, Dimension, EditError, Follower, Layout, Pool, Span, Stranded, Table,
};

/// What a command that goes by values, such as `TRIM` or `SORT`, may change.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Only the cells that it changed before.
    SameCells,
    /// Any in its range. The caller puts the others right, and a recipe still has the command.
    SameRange,
}

/// An edit that has been tried, and the table that it gave.
type Tried = Result<(Edit, Table), HistoryError>;

struct Carry<'a> {
    step: StepId,
    /// The tables around the step, turned so that their rows are rows here.
    before: Table,
    after: Table,
    here: &'a Table,
    progress: &'a Progress,
}

impl History {
    /// The edit that does at the head what `edit` did at `step`. It is not for an import.
    pub(super) fn carry(
        &mut self,
        step: StepId,
        edit: &Edit,
        reach: Reach,
    ) -> Result<Edit, HistoryError> {
        let before = self.table_at(self.tree().parent(step).unwrap_or(step))?;
        let here = &self.table()?.clone();
        let stranded = |cause| HistoryError::Stranded { step, cause };
        if !before.layout().is_related_to(here.layout()) {
            return Err(stranded(Stranded::Gone));
        }
        let mut tried = edit
            .follow(&Follower::new(before.layout(), here.layout()))
            .map_err(stranded)
            .and_then(|edit| {
                let mut made = here.clone();
                edit.apply(&mut made, &self.progress)
                    .map_err(|cause| HistoryError::misfit(step, cause))?;
                Ok((edit, made))
            });
        let is_turned = before.layout().is_transpose_of(here.layout());
        if tried.is_ok() && !names_hold(edit, &before, here) {
            tried = Err(stranded(Stranded::OtherCells));
        }
        let points = edit.points_at_cells();
        if points
            && !is_turned
            && let Ok((edit, _)) = tried
        {
            return Ok(edit);
        }
        let after = self.table_at(step)?;
        if after.layout().is_transpose_of(before.layout()) {
            return Ok(tried?.0);
        }
        if is_turned {
            tried = Err(stranded(Stranded::Transposed));
        }
        let turn = |table: Table| table.oriented_as(here.layout(), &self.progress);
        let carry = Carry {
            step,
            before: turn(before)?,
            after: turn(after)?,
            here,
            progress: &self.progress,
        };
        carry.choose(tried, points, reach)
    }
}

impl Carry<'_> {
    fn choose(&self, tried: Tried, points: bool, reach: Reach) -> Result<Edit, HistoryError> {
        let did = Diff::new(&self.before, &self.after, 1, self.progress)?;
        let writes = did.cells.first().is_some_and(|change| !change.deleted);
        let deleted = self.places_here(&self.before, &did.deleted);
        let tried = match tried {
            Ok((_, made)) if self.places_deleted_in(&made)? != deleted => {
                Err(self.stranded(Stranded::OtherCells))
            }
            tried => tried,
        };
        match (&did.inserted[..], &did.deleted[..], &did.moved[..], writes) {
            ([], [], [], _) if did.structure_count() == 0 => self.same_values(tried, points, reach),
            ([], [(dimension, _), ..], [], false) => {
                let lines = &deleted[dimension.pick(0, 1)];
                let outright = || deletion(*dimension, lines, self.here.pool());
                let edit = tried.ok().map(|(edit, _)| edit).or_else(outright);
                edit.filter(|_| !lines.is_empty())
                    .ok_or(self.stranded(Stranded::Gone))
            }
            ([], [], [_, ..], false) if reach == Reach::SameRange && tried.is_ok() => Ok(tried?.0),
            ([], [], [moved, ..], false) => self.same_order(tried, moved.dimension, &did),
            // New columns get their names in row 1.
            ([_, ..], _, _, true) if !self.has_same_header_row() => {
                Err(self.stranded(Stranded::OtherCells))
            }
            _ => Ok(tried?.0),
        }
    }

    fn same_order(
        &self,
        tried: Tried,
        dimension: Dimension,
        did: &Diff,
    ) -> Result<Edit, HistoryError> {
        let last = did
            .moved
            .iter()
            .map(|moved| moved.from.last.max(moved.to.last))
            .max();
        let ids = self
            .after
            .layout()
            .ids_at(dimension, Span::between(1, last.unwrap_or(1)));
        let lines = self.here.layout().positions(dimension, &ids);
        let (outright, mut wanted) = (Edit::from(Reorder { dimension, lines }), self.here.clone());
        outright
            .apply(&mut wanted, self.progress)
            .map_err(|cause| HistoryError::misfit(self.step, cause))?;
        Ok(match tried {
            Ok((edit, made)) if made.layout() == wanted.layout() => edit,
            _ => outright,
        })
    }

    /// `points` is whether the edit writes to its cells whatever they hold.
    fn same_values(&self, tried: Tried, points: bool, reach: Reach) -> Result<Edit, HistoryError> {
        if let (Ok((edit, _)), Reach::SameRange) = (&tried, reach) {
            return Ok(edit.clone());
        }
        let mut changes = changed_cells(&self.before, &self.after, self.progress)?;
        changes.sort_by_key(|change| (change.cell.col, change.cell.row));
        let (mut patch, mut groups) = (Patch::default(), HashSet::default());
        for change in &changes {
            let key = self.after.layout().key(change.cell);
            let Some(cell) = self.here.cell(key) else {
                continue;
            };
            let is_as_there = points || [change.old, change.new].contains(&self.here.value(key));
            let content = match &tried {
                _ if is_as_there => self.after.content(change.cell),
                Ok((_, made)) => made.content(cell),
                Err(_) if reach == Reach::SameRange => self.after.content(change.cell),
                Err(error) => return Err(error.clone()),
            };
            if self
                .here
                .group(key)
                .is_none_or(|group| groups.insert(group))
            {
                patch.write(cell, content);
            }
        }
        // With no cell to show for it, only the command can say what was meant.
        if patch.is_empty() && (points || !changes.is_empty()) {
            return Err(tried.err().unwrap_or(self.stranded(Stranded::Gone)));
        }
        let (outright, mut wanted) = (Edit::from(patch), self.here.clone());
        outright
            .apply(&mut wanted, self.progress)
            .map_err(|cause| HistoryError::misfit(self.step, cause))?;
        match tried {
            Ok((edit, made))
                if Diff::new(&made, &wanted, 0, self.progress)?.structure_count() == 0
                    && changed_cells(&made, &wanted, self.progress)?.is_empty() =>
            {
                Ok(edit)
            }
            Err(error) if changes.is_empty() => Err(error),
            _ => Ok(outright),
        }
    }

    /// Where some `lines` of `table` stand here: the rows and the columns.
    fn places_here(&self, table: &Table, lines: &[(Dimension, Span)]) -> [Vec<Span>; 2] {
        Dimension::BOTH.map(|dimension| {
            let ids = ids_of(table.layout(), dimension, lines);
            Span::union(self.here.layout().positions(dimension, &ids))
        })
    }

    fn places_deleted_in(&self, made: &Table) -> Result<[Vec<Span>; 2], EditError> {
        Ok(self.places_here(
            self.here,
            &Diff::new(self.here, made, 0, self.progress)?.deleted,
        ))
    }

    fn has_same_header_row(&self) -> bool {
        let first_row = |table: &Table| table.layout().ids_at(Dimension::Row, Span::one(1));
        first_row(&self.before) == first_row(self.here)
    }

    fn stranded(&self, cause: Stranded) -> HistoryError {
        HistoryError::Stranded {
            step: self.step,
            cause,
        }
    }
}

/// The ids of those of `lines` that are of one dimension.
pub(super) fn ids_of(
    layout: &Layout,
    dimension: Dimension,
    lines: &[(Dimension, Span)],
) -> Vec<Span> {
    let lines = lines.iter().filter(|(other, _)| *other == dimension);
    lines
        .flat_map(|&(_, span)| layout.ids_at(dimension, span))
        .collect()
}

/// The cells of `new` that have another value than in `old`, in reading order.
pub(super) fn changed_cells(
    old: &Table,
    new: &Table,
    progress: &Progress,
) -> Result<Vec<CellChange>, EditError> {
    let mut cells = full_diff(old, new, progress)?.cells;
    cells.retain(|change| !change.deleted);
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

/// Whether no header that the edit may name has gone over to another column.
fn names_hold(edit: &Edit, before: &Table, here: &Table) -> bool {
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
pub(super) fn deletion(dimension: Dimension, lines: &[Span], pool: &Pool) -> Option<Edit> {
    let listed: Vec<String> = lines
        .iter()
        .map(|&span| dimension.span_label(span))
        .collect();
    edits::read_spelled(
        "DELETE",
        &format!("{} {}", dimension.pick("ROW", "COL"), listed.join(",")),
        pool,
    )
}
