//! Which results change when cells of a workbook do, and which of them cannot be told.
//!
//! The engine is trusted with a cell only if it gives the stored result from the stored inputs. A
//! cell that it is not trusted with keeps its stored result, and that is stale once an input differs.
//! Sets of cells name them as [`BookAddress::side_by_side`] does.

use foldhash::HashMap;

use super::book::{BookAddress, FormulaBook};
use super::catalog::Catalog;
use super::engine::{Engine, Task};
use super::value::Scalar;
use crate::table::{Cell, CellSet};

/// The engine reproduces a number if it is off by no more than this share, or if both are this near 0.
const TOLERANCE: f64 = 1e-9;
/// A number has not changed if it is off by no more than this share, which no spreadsheet shows.
const NOISE: f64 = 4e-16;
/// One wrong result makes the formulas that read it wrong too. Those are tried again with its stored
/// result in its place, up to this many times.
const MOST_TRIALS: usize = 4;

pub(in crate::formats) struct Calculation {
    catalog: Catalog,
    /// The workbook as it is stored, with its missing results, and as it is now.
    stored: Engine,
    now: Engine,
    /// The cells that have been given values, and those of them that had formulas.
    inputs: HashMap<Cell, Scalar>,
    replaced: CellSet,
    /// All cells whose values may differ from the stored ones.
    touched: CellSet,
    /// The formulas that the engine has been tried on, and those that it has failed.
    tried: CellSet,
    failed: CellSet,
    /// The cells whose results are stale or missing now.
    unknown: CellSet,
}

/// Results, each with the index of its cell's style, and the cells whose results are not known.
#[derive(Default)]
pub(in crate::formats) struct Recalculated {
    pub(in crate::formats) results: Vec<(BookAddress, Scalar, u32)>,
    pub(in crate::formats) unknown: CellSet,
}

impl Calculation {
    pub(super) fn new(book: &FormulaBook) -> Option<Calculation> {
        let stored = Engine::new(book)?;
        Some(Calculation {
            catalog: Catalog::of(book),
            now: stored.twin()?,
            stored,
            inputs: HashMap::default(),
            replaced: CellSet::default(),
            touched: CellSet::default(),
            tried: CellSet::default(),
            failed: CellSet::default(),
            unknown: CellSet::default(),
        })
    }

    /// Works out the formulas that have no stored result. It comes before any change.
    pub(in crate::formats) fn fill_in(&mut self) -> CellSet {
        let missing = self.catalog.missing.clone();
        self.tried.add_all(&missing);
        self.recalculate(&missing);
        let found = missing.without(&self.unknown);
        for place in found.cells().map(BookAddress::of) {
            self.stored.set(place, &self.now.get(place));
        }
        self.touched = CellSet::default();
        found
    }

    /// The formulas that depend on these cells, without the volatile ones.
    pub(in crate::formats) fn dependents(&self, cells: &CellSet) -> CellSet {
        self.without_volatile(&self.catalog.dependencies.dependents(cells, &self.replaced))
    }

    /// Leaves out formulas such as `TODAY()`, which always keep the result that is stored.
    pub(in crate::formats) fn without_volatile(&self, cells: &CellSet) -> CellSet {
        let keeps_result =
            |&cell: &Cell| self.catalog.is_volatile(cell) && !self.catalog.missing.contains(cell);
        cells.cells().filter(|cell| !keeps_result(cell)).collect()
    }

    /// As [`Calculation::change`], and all other cells are again as they are stored.
    pub(in crate::formats) fn change_only(
        &mut self,
        values: Vec<(BookAddress, Scalar)>,
    ) -> CellSet {
        let values: HashMap<BookAddress, Scalar> = values.into_iter().collect();
        let is_restored = |cell: &Cell| !values.contains_key(&BookAddress::of(*cell));
        let restored: CellSet = self.inputs.keys().copied().filter(is_restored).collect();
        for cell in restored.cells() {
            self.inputs.remove(&cell);
            self.now.set(
                BookAddress::of(cell),
                &self.stored.get(BookAddress::of(cell)),
            );
        }
        self.replaced = self.replaced.without(&restored);
        self.change_also(values.into_iter().collect(), restored)
    }

    /// Gives these cells these values, and returns the cells whose results have changed by that.
    pub(in crate::formats) fn change(&mut self, values: Vec<(BookAddress, Scalar)>) -> CellSet {
        self.change_also(values, CellSet::default())
    }

    /// The cell's value, unless that is a result which is not known.
    pub(in crate::formats) fn result(&self, place: BookAddress) -> Option<Scalar> {
        (!self.unknown.contains(place.side_by_side())).then(|| self.now.get(place))
    }

    /// The results of those of `cells` that have formulas, as far as they are known.
    pub(in crate::formats) fn outcome(&self, cells: &CellSet) -> Recalculated {
        let known = cells.without(&self.unknown).without(&self.replaced);
        let result = |cell| {
            Some((
                BookAddress::of(cell),
                self.now.get(BookAddress::of(cell)),
                self.catalog.style_of(cell)?,
            ))
        };
        Recalculated {
            results: known.cells().filter_map(result).collect(),
            unknown: self.unknown.clone(),
        }
    }

    fn change_also(&mut self, values: Vec<(BookAddress, Scalar)>, mut changed: CellSet) -> CellSet {
        for (place, value) in values {
            let cell = place.side_by_side();
            if self.inputs.get(&cell) != Some(&value) {
                self.now.set(place, &value);
                self.inputs.insert(cell, value);
                changed.add(cell);
            }
        }
        let is_formula = |cell: &Cell| self.catalog.style_of(*cell).is_some();
        let formulas: CellSet = changed.cells().filter(is_formula).collect();
        let replaced: CellSet = formulas
            .cells()
            .filter(|cell| self.inputs.contains_key(cell))
            .collect();
        self.replaced.add_all(&replaced);
        self.unknown = self.unknown.without(&replaced);
        self.touched.add_all(&changed);
        let mut affected = self
            .catalog
            .dependencies
            .dependents(&changed, &self.replaced);
        affected.add_all(&formulas.without(&replaced));
        self.recalculate(&affected)
    }

    /// All formulas that depend on one of `affected` must be among them. Returns those that change.
    fn recalculate(&mut self, affected: &CellSet) -> CellSet {
        let mut wanted = self
            .catalog
            .subtotals_within(affected)
            .without(&self.replaced);
        wanted.add_all(affected);
        self.try_engine(&wanted);
        let (mut changed, mut worked_out) = (CellSet::default(), CellSet::default());
        let tasks = tasks(&self.catalog, &wanted.without(&self.failed), &self.replaced);
        for (place, result) in self.now.work_out(&tasks) {
            let (cell, Some(result)) = (place.side_by_side(), result) else {
                continue;
            };
            worked_out.add(cell);
            if affected.contains(cell) && !result.is_near(&self.now.get(place), NOISE) {
                self.now.set(place, &result);
                changed.add(cell);
            }
        }
        let left = affected.without(&worked_out);
        for place in left.also_in(&self.touched).cells().map(BookAddress::of) {
            self.now.set(place, &self.stored.get(place));
        }
        self.touched.add_all(&changed);
        let mut unknown = self.unknown.without(affected);
        let is_unknown =
            |&cell: &Cell| self.catalog.missing.contains(cell) || self.has_other_input(cell);
        unknown.add_all(&left.cells().filter(is_unknown).collect());
        let following = self
            .catalog
            .dependencies
            .dependents(&unknown, &self.replaced);
        unknown.add_all(&following.also_in(affected));
        changed.add_all(&std::mem::replace(&mut self.unknown, unknown).without(&self.unknown));
        changed
    }

    /// Tries the engine on those of these formulas that it has not been tried on.
    fn try_engine(&mut self, cells: &CellSet) {
        let untried = cells.without(&self.tried);
        self.tried.add_all(&untried);
        let mut open: CellSet = untried
            .cells()
            .filter(|&cell| !self.catalog.is_volatile(cell))
            .collect();
        let mut passed = CellSet::default();
        for _ in 0..MOST_TRIALS {
            let mut wanted = self.catalog.subtotals_within(&open).without(&self.failed);
            wanted.add_all(&open);
            let mut wrong = CellSet::default();
            for (place, result) in
                self.stored
                    .work_out(&tasks(&self.catalog, &wanted, &CellSet::default()))
            {
                match result.is_some_and(|result| reproduces(&result, &self.stored.get(place))) {
                    true => passed.add(place.side_by_side()),
                    false => wrong.add(place.side_by_side()),
                }
            }
            let wrong = wrong.also_in(&open);
            let misled = wrong.also_in(
                &self
                    .catalog
                    .dependencies
                    .dependents(&wrong, &CellSet::default()),
            );
            if misled.is_empty() || misled == open {
                break;
            }
            open = misled;
        }
        self.failed.add_all(&untried.without(&passed));
    }

    fn has_other_input(&self, cell: Cell) -> bool {
        let differs = |cell: Cell| {
            !self
                .now
                .get(BookAddress::of(cell))
                .is_near(&self.stored.get(BookAddress::of(cell)), NOISE)
        };
        match self.catalog.reads(cell) {
            Some(mut ranges) => ranges.any(|range| self.touched.cells_in(range).any(differs)),
            None => self.touched.cells().any(differs),
        }
    }
}

/// An array is worked out only if all its cells are wanted, and none has been `replaced`.
fn tasks<'a>(catalog: &'a Catalog, cells: &CellSet, replaced: &CellSet) -> Vec<Task<'a>> {
    let is_wanted = |place: BookAddress| {
        cells.contains(place.side_by_side()) && !replaced.contains(place.side_by_side())
    };
    let is_whole = |task: &Task| task.array.is_none() || task.places().all(is_wanted);
    let task = |cell| {
        catalog
            .task(cell)
            .filter(|task| task.place == BookAddress::of(cell) && is_whole(task))
    };
    cells.cells().filter_map(task).collect()
}

fn reproduces(result: &Scalar, stored: &Scalar) -> bool {
    let is_tiny =
        |value: &Scalar| matches!(value, Scalar::Number(number) if number.abs() < TOLERANCE);
    result.is_near(stored, TOLERANCE) || (is_tiny(result) && is_tiny(stored))
}
