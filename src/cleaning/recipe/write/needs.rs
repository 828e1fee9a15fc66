//! What the session's result needs of each column of its file.

use foldhash::HashSet;

use super::head;
use super::step::{Step, cells, column, crossed, each, listed, moved};
use crate::cleaning::recipe::script::{Need, similarity};
use crate::edits::{
    CopyRange, Keep, MergeRange, Place, Rename, Selection, Set, Unpivot, joined_names,
};
use crate::syntax::loosely;
use crate::table::{Dimension, Shape, Span, Table};

/// A name that an edit has changed so little is still the file's own.
const SAME_NAME: f64 = 0.5;

/// The columns of `start` that a step lists for deletion before any step has used them.
pub(super) fn droppable(start: &Table, steps: &[Step]) -> Vec<u32> {
    let (mut used, mut cols) = (HashSet::default(), Vec::new());
    for step in steps.iter().take_while(|step| !reads_all(step)) {
        let in_start = |col| moved(Dimension::Col, col, &step.before, start);
        let (read, named) = columns_of(step);
        used.extend(read.into_iter().chain(named).filter_map(in_start));
        let is_blank = matches!(step.deletion(Dimension::Col), Some(Selection::Blank));
        if step.points(Dimension::Col) || is_blank || step.kept(Dimension::Col).is_some() {
            cols.extend(
                each(&step.deleted(Dimension::Col))
                    .into_iter()
                    .filter_map(in_start),
            );
        }
    }
    cols.retain(|col| !used.contains(col));
    cols.sort_unstable();
    cols
}

/// The need for each column in use in `start`, whose header is `head`.
pub(super) fn of(start: &Table, head: Span, steps: &[Step]) -> Vec<Need> {
    let (mut read, mut renamed, mut data) =
        (HashSet::default(), HashSet::default(), HashSet::default());
    let mut end = start;
    for step in steps {
        let in_start = |cols: Vec<u32>| {
            cols.into_iter()
                .filter_map(|col| moved(Dimension::Col, col, &step.before, start))
        };
        let rows = head::follow(Some(head), start, &step.before).unwrap_or(head);
        let all = || (1..=step.before.used().cols).collect();
        read.extend(in_start(if reads_all(step) && !step.edit.is_guard() {
            all()
        } else {
            columns_of(step).0
        }));
        let values = in_start(names_made_data(step, rows)).filter(|col| !renamed.contains(col));
        data.extend(values);
        renamed.extend(in_start(renames(step, rows)));
        end = if step.reshapes() {
            &step.before
        } else {
            &step.after
        };
    }
    let is_kept_header = |rows: &Span| moved(Dimension::Row, rows.first, end, start).is_some();
    let last_head = head::follow(Some(head), start, end).filter(is_kept_header);
    let last_names = last_head.map_or(Vec::new(), |rows| joined_names(end, rows));
    let used = end.used();
    let need = |(col, name): (u32, String)| {
        let at = moved(Dimension::Col, col, start, end).filter(|&at| at <= used.cols);
        let last_name = at.and_then(|at| last_names.get(at as usize - 1));
        let has_values = |at: u32| {
            let rect = used.rect().map(|it| it.with(Dimension::Col, Span::one(at)));
            rect.is_some_and(|rect| end.values(rect).next().is_some())
        };
        match last_name {
            _ if data.contains(&col) && !name.is_empty() => Need::Values,
            _ if !read.contains(&col) && !at.is_some_and(has_values) => Need::Unused,
            Some(last)
                if !renamed.contains(&col)
                    && (*last == name || similarity(last, &name) >= SAME_NAME) =>
            {
                Need::Kept
            }
            _ => Need::Renamed,
        }
    };
    (1..).zip(joined_names(start, head)).map(need).collect()
}

/// Whether the steps change some of the names that the last of them makes into data.
pub(super) fn rewrites_values(start: &Table, head: Span, steps: &[Step], needs: &[Need]) -> bool {
    let end = steps.last().map_or(start, |last| &last.before);
    let rows = head::follow(Some(head), start, end).unwrap_or(head);
    let (before, after) = (joined_names(start, head), joined_names(end, rows));
    let values = (1..).zip(needs).filter(|(_, need)| **need == Need::Values);
    let mut names = values.filter_map(|(col, _)| {
        let at = moved(Dimension::Col, col, start, end)?;
        before.get(col as usize - 1).zip(after.get(at as usize - 1))
    });
    names.any(|(old, new)| loosely(old) != loosely(new))
}

/// The columns that a step gives a name which was typed.
pub(super) fn renames(step: &Step, head: Span) -> Vec<u32> {
    if let Some(rename) = step.edit.as_operation::<Rename>() {
        return Vec::from_iter(column(&rename.column, &step.before));
    }
    let is_typed = step.edit.as_operation::<Set>().is_some() && step.stays_above(head.last);
    let mut rects = if is_typed { step.rects() } else { Vec::new() };
    rects.retain(|rect| rect.rows.overlap(head).is_some());
    crossed(&rects, Dimension::Col)
}

/// The columns whose names a step puts among the values.
fn names_made_data(step: &Step, head: Span) -> Vec<u32> {
    let table = &step.before;
    if let Some(unpivot) = step.edit.as_operation::<Unpivot>() {
        return listed(&unpivot.cols, table);
    }
    if step.transposes() {
        return (2..=table.used().cols).collect();
    }
    let copy = step.edit.as_operation::<CopyRange>();
    let source = copy.and_then(|copy| copy.source.cell());
    let source = source.filter(|cell| head.contains(cell.row) && !step.stays_above(head.last));
    Vec::from_iter(source.map(|cell| cell.col))
}

/// Whether what a step does may depend on any column. The end of the table is found by any column
/// too, but that has checks of its own.
fn reads_all(step: &Step) -> bool {
    let has_star = || {
        let conditions = step.conditions();
        let mut clauses = conditions
            .iter()
            .flat_map(|it| it.alternatives().iter().flatten());
        clauses.any(|clause| clause.place.is_none())
    };
    match step.deletion(Dimension::Row) {
        Some(Selection::Where(_)) => has_star(),
        Some(Selection::Duplicate(None)) => true,
        Some(_) => false,
        None if step.picks_rows() => has_star() || step.conditions().is_empty(),
        None => step.edit.is_guard() && step.rects().is_empty(),
    }
}

/// The columns whose values a step uses elsewhere, and those that it gives by name. To trim or
/// rename a column is no use of it.
fn columns_of(step: &Step) -> (Vec<u32>, Vec<u32>) {
    let (edit, table) = (&step.edit, &step.before);
    let moves_values = edit.is_guard()
        || edit.as_operation::<CopyRange>().is_some()
        || edit.as_operation::<MergeRange>().is_some();
    let only_lists = step.points(Dimension::Col) || edit.as_operation::<Keep>().is_some();
    let (mut read, mut named) = (Vec::new(), Vec::new());
    edit.with_places(|place| {
        let has_name = place.has_name();
        let (cols, is_read) = match place {
            Place::Cells(range) | Place::Along(_, range) | Place::Block(range) => {
                let cells = (moves_values || has_name)
                    .then(|| cells(range, table))
                    .flatten();
                (
                    crossed(cells.as_ref().map_or(&[], Shape::rects), Dimension::Col),
                    moves_values,
                )
            }
            Place::Column(line) => (
                Vec::from_iter(column(line, table)),
                edit.as_operation::<Rename>().is_none(),
            ),
            Place::Before(Dimension::Col, line) => (Vec::from_iter(column(line, table)), false),
            Place::Lines(lines) if lines.dimension() == Dimension::Col => {
                (listed(lines, table), !only_lists)
            }
            Place::Condition(condition) if condition.dimension() == Dimension::Row => {
                let places = condition
                    .alternatives()
                    .iter()
                    .flatten()
                    .flat_map(|it| &it.place);
                (
                    places.filter_map(|line| column(line, table)).collect(),
                    true,
                )
            }
            _ => return,
        };
        match is_read {
            true => read.extend(cols),
            false if has_name => named.extend(cols),
            false => {}
        }
    });
    (read, named)
}
