//! The cells in which a session's table differs from its workbook, and the results that follow.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::merges::MergeChanges;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::base::text::brief;
use crate::formats::formulas::{
    BookAddress, BookSheet, Calculation, Entered, Failure, FormulaBook, Scalar, Worker,
};
use crate::table::{Cell, CellSet, Table};

/// A session has a number to the 15 digits that a spreadsheet shows.
const SHOWN: f64 = 1e-14;

pub(super) struct BookChanges {
    pub(super) sheet: usize,
    /// The cells of that sheet that get a value.
    pub(super) values: BTreeMap<Cell, Entered>,
    /// The cells among `values` that have a formula in the file.
    over_formulas: CellSet,
    /// The cells among `over_formulas` that only a cleaning step has changed. Such a cell keeps its
    /// formula if that gives the new value: after `TRIM`, `=A1` gives the trimmed name by itself.
    only_cleaned: CellSet,
    /// The formulas of any sheet that get another result. `None` is one that is not known.
    pub(super) results: BTreeMap<BookAddress, Option<Scalar>>,
    failure: Option<Failure>,
}

/// What is to become of one cell.
pub(super) enum CellFate<'a> {
    Value(&'a Entered),
    /// It keeps its formula.
    Result(Option<&'a Scalar>),
}

/// The cells whose value or style differs between the two tables.
fn differing_cells(a: &Table, b: &Table, progress: &Progress) -> Result<CellSet> {
    let mut cells = CellSet::default();
    for (one, other) in [(a, b), (b, a)] {
        let Some(used) = one.used().rect() else {
            continue;
        };
        for (piece, content) in one.contents(used) {
            progress.check()?;
            for cell in piece.cells().filter(|&cell| other.content(cell) != content) {
                cells.add(cell);
            }
        }
    }
    Ok(cells)
}

/// Those of `cells` that belong to array formulas. Fails if they cover only part of an array.
fn whole_arrays_among(cells: &CellSet, sheet: &BookSheet) -> Result<CellSet> {
    let mut in_arrays = CellSet::default();
    let ranges = sheet.formulas.iter().map(|formula| formula.cells);
    for array in ranges.filter(|range| range.area() > 1) {
        let Some(cell) = cells.cells_in(array).next() else {
            continue;
        };
        if (cells.cells_in(array).count() as u64) < array.area() {
            let cause = format!(
                "{cell} is part of the array formula in {array}, and a workbook cannot change only part of one"
            );
            return Err(Error::new(cause).with_hint(format!(
                "give all of {array} new values, or `revert` the step that `blame {cell}` names"
            )));
        }
        in_arrays.add_rect(array);
    }
    Ok(in_arrays)
}

impl BookChanges {
    pub(super) fn of(
        table: &Table,
        merges: &MergeChanges,
        book: &FormulaBook,
        sheet: usize,
        progress: &Progress,
    ) -> Result<BookChanges> {
        let (imported, own) = (table.as_imported().unwrap_or(table), &book.sheets[sheet]);
        let replaced = table
            .calculated()
            .map(|it| CellSet::clone(&it.replaced))
            .unwrap_or_default();
        let mut cells = differing_cells(table, imported, progress)?;
        cells.add_all(&merges.cells);
        cells.add_all(&replaced);

        let stored = own
            .cells
            .iter()
            .filter(|stored| cells.contains(stored.cell));
        let stored: HashMap<Cell, &Scalar> =
            stored.map(|stored| (stored.cell, &stored.value)).collect();
        let formulas: CellSet = own
            .formulas
            .iter()
            .flat_map(|formula| cells.cells_in(formula.cells))
            .collect();
        let (live, mut values) = (table.live_results(), BTreeMap::new());
        for cell in cells.cells() {
            let content = table.own_content(cell);
            let old = stored.get(&cell).copied().unwrap_or(&Scalar::Empty);
            let is_covered = content.value.is_none() && table.content(cell).value.is_some();
            let is_formula = formulas.contains(cell);
            let typed = Entered::of(content, cell, table);
            let is_as_imported = || content == imported.content(cell);
            let stays = if is_covered {
                // A value that the file hides under a merge of its own is left alone.
                !merges.cells.contains(cell) || (!is_formula && *old == Scalar::Empty)
            } else if is_formula {
                !replaced.contains(cell) && (live.has(cell) || is_as_imported())
            } else {
                typed.value == *old
                    || (is_as_imported() && content.value.is_some() && *old != Scalar::Empty)
            };
            if !stays {
                values.insert(cell, typed);
            }
        }
        let over_formulas: CellSet = formulas
            .cells()
            .filter(|cell| values.contains_key(cell))
            .collect();
        let in_arrays = whole_arrays_among(&over_formulas, own)?;
        Ok(BookChanges {
            sheet,
            values,
            only_cleaned: over_formulas
                .without(&replaced)
                .without(&merges.cells)
                .without(&in_arrays),
            over_formulas,
            results: BTreeMap::new(),
            failure: None,
        })
    }

    pub(super) fn work_out(&mut self, book: FormulaBook, progress: &Progress) -> Result<()> {
        if book.sheets.iter().all(|sheet| sheet.formulas.is_empty()) {
            return Ok(());
        }
        let (worker, sheet) = (Worker::start(book), self.sheet);
        let values = self
            .values
            .iter()
            .map(|(&cell, typed)| (BookAddress { sheet, cell }, typed.value.clone()));
        let (cleaned, sure): (Vec<_>, Vec<_>) =
            values.partition(|(place, _)| self.only_cleaned.contains(place.cell));
        let changed: CellSet = cleaned
            .iter()
            .chain(&sure)
            .map(|(place, _)| place.side_by_side())
            .collect();
        // If the engine takes too long, these are the results that cannot be left as they are.
        let dependents = worker.run(progress, move |calculation| {
            calculation.dependents(&changed)
        });
        let dependents = dependents
            .map_err(|failure| Error::new(format!("the formulas cannot be followed: {failure}")));
        progress.check()?;
        let dependents = dependents?;
        let outcome = worker.run(progress, move |calculation: &mut Calculation| {
            let mut changed = calculation.fill_in();
            changed.add_all(&calculation.change(sure));
            let gives = |(place, value): &(BookAddress, Scalar)| {
                calculation
                    .result(*place)
                    .is_some_and(|it| it.is_near(value, SHOWN))
            };
            let (kept, replaced): (Vec<_>, Vec<_>) = cleaned.into_iter().partition(gives);
            changed.add_all(&calculation.change(replaced));
            let outcome = calculation.outcome(&changed);
            (
                kept,
                outcome.results,
                calculation.without_volatile(&outcome.unknown),
            )
        });
        progress.check()?;
        let (kept, results, unknown) = outcome.unwrap_or_else(|failure| {
            self.failure = Some(failure);
            (Vec::new(), Vec::new(), dependents)
        });
        for (place, _) in kept {
            self.values.remove(&place.cell);
        }
        self.over_formulas = self
            .over_formulas
            .cells()
            .filter(|cell| self.values.contains_key(cell))
            .collect();
        self.results.extend(
            results
                .into_iter()
                .map(|(place, result, _)| (place, Some(result))),
        );
        self.results
            .extend(unknown.cells().map(|cell| (BookAddress::of(cell), None)));
        self.results
            .retain(|place, _| place.sheet != sheet || !self.values.contains_key(&place.cell));
        Ok(())
    }

    pub(super) fn has_removed_formula(&self) -> bool {
        !self.over_formulas.is_empty()
    }

    pub(super) fn entries_of(&self, sheet: usize) -> BTreeMap<Cell, CellFate<'_>> {
        let start = |sheet| BookAddress {
            sheet,
            cell: Cell { row: 0, col: 0 },
        };
        let results = self.results.range(start(sheet)..start(sheet + 1));
        let results =
            results.map(|(place, result)| (place.cell, CellFate::Result(result.as_ref())));
        let values = self.values.iter().filter(|_| sheet == self.sheet);
        results
            .chain(values.map(|(&cell, typed)| (cell, CellFate::Value(typed))))
            .collect()
    }

    pub(super) fn warnings(&self, book: &FormulaBook) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut replaced = self.over_formulas.cells();
        if let Some(first) = replaced.next() {
            warnings.push(match replaced.count() {
                0 => format!("the formula in {first} was replaced by the session's value"),
                more => format!(
                    "{} were replaced by the session's values, from {first} on",
                    count(more + 1, "formula")
                ),
            });
        }
        let mut unknown = self.results.iter().filter(|(_, result)| result.is_none());
        if let Some((BookAddress { sheet, cell }, _)) = unknown.next() {
            let why = self
                .failure
                .map_or("cellog cannot work them out".into(), |failure| {
                    failure.to_string()
                });
            warnings.push(format!(
                "left {} for a spreadsheet program to fill in (the first is {cell} of {}): {why}",
                count(unknown.count() + 1, "result"),
                brief(&book.sheets[*sheet].name)
            ));
        }
        warnings
    }
}
