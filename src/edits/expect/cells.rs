//! What `EXPECT` asks of the cells of a range.

use super::refusal::{MOST_NAMED, listed, place, refused};
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::edits::plan::Plan;
use crate::syntax::{Range, Test};
use crate::table::{Cell, EditError, Rect, Shape, Table, Value};
use crate::values::trim;

/// The first few cells that were found, in reading order, and how many there are.
#[derive(Default)]
struct Found {
    first: Vec<(Cell, Value)>,
    total: u64,
}

impl Found {
    /// The cells of `range` for which `test` gives `outcome`.
    fn of(plan: &mut Plan, range: &Range, test: &Test, outcome: bool) -> Result<Found, EditError> {
        let (table, area) = (plan.table, plan.area(range)?);
        let (mut passes, mut found) = (test.on(table.pool()), Found::default());
        let rects = area.iter().flat_map(Shape::rects);
        for column in rects.flat_map(|rect| rect.columns()) {
            if test.needs_cells(table) {
                test.on_cells(table, column, &mut plan.meter, |cell, passes| {
                    if passes == outcome {
                        found.add(cell.into(), table.content(cell).value);
                    }
                })?;
                continue;
            }
            let mut filled = Vec::new();
            for (piece, text) in table.values(column) {
                plan.meter.add(1u32)?;
                filled.push(piece.rows);
                if passes(Some(text)) == outcome {
                    found.add(piece, Some(text));
                }
            }
            if passes(None) == outcome {
                for rows in column.rows.gaps(filled.into_iter()) {
                    found.add(Rect { rows, ..column }, None);
                }
            }
        }
        Ok(found)
    }

    fn add(&mut self, piece: Rect, value: Value) {
        self.total += piece.area();
        let cells = piece.cells().take(MOST_NAMED);
        self.first.extend(cells.map(|cell| (cell, value)));
        self.first.sort();
        self.first.truncate(MOST_NAMED);
    }

    fn listed(&self, table: &Table) -> String {
        let texts = table.pool().texts();
        let describe = |&(cell, value): &(Cell, Value)| {
            format!("{} is {}", place(table, cell), brief(texts.of(value)))
        };
        listed(
            &self.first.iter().map(describe).collect::<Vec<_>>(),
            self.total,
        )
    }
}

pub(super) fn check_all(plan: &mut Plan, range: &Range, test: &Test) -> Result<(), EditError> {
    let failing = Found::of(plan, range, test, false)?;
    if failing.total == 0 {
        return Ok(());
    }
    let found = failing.listed(plan.table);
    Err(refused(format!("expected {range} {test}, but {found}")))
}

pub(super) fn check_some(
    plan: &mut Plan,
    range: &Range,
    test: &Test,
    or_all: Option<&Test>,
) -> Result<(), EditError> {
    if Found::of(plan, range, test, true)?.total > 0 {
        return Ok(());
    }
    let cause = format!("expected some cell of {range} {test}, but there is none");
    let Some(known) = or_all else {
        return Err(refused(cause));
    };
    let new = Found::of(plan, range, known, false)?;
    if new.total == 0 {
        return Ok(());
    }
    let new = new.listed(plan.table);
    Err(refused(format!(
        "{cause}, and it may be spelled otherwise now: {new}"
    )))
}

pub(super) fn check_was(plan: &mut Plan, range: &Range, values: &[Value]) -> Result<(), EditError> {
    let (table, area) = (plan.table, plan.area(range)?);
    let cells = area.as_ref().map_or(0, Shape::area);
    if cells != values.len() as u64 {
        let (cells, values) = (count(cells, "cell"), count(values.len(), "value"));
        return Err(EditError::refused(
            format!("{range} has {cells}, but WAS has {values}"),
            "give a value for each cell, in reading order, with EMPTY for none",
        ));
    }
    let rects = area.iter().flat_map(Shape::rects);
    let mut cells: Vec<Cell> = rects.flat_map(|rect| rect.cells()).collect();
    cells.sort();

    let texts = table.pool().texts();
    let mut changed = Vec::new();
    for (cell, &was) in cells.into_iter().zip(values) {
        let (was, now) = (texts.of(was), texts.of(table.content(cell).value));
        if trim(was) != trim(now) {
            let place = place(table, cell);
            changed.push(format!(
                "{place} was {} and is now {}",
                brief(was),
                brief(now)
            ));
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let changed = listed(&changed, changed.len() as u64);
    Err(EditError::refused(
        format!("an edit by hand does not fit this table: {changed}"),
        "to leave it out, remove this EXPECT from the script, with the edit that it guards",
    ))
}
