//! The results of formulas that a session has had worked out, which all its tables share.
//!
//! The corrections that a table has had since its import come to one number, its [`Stamp`]. What the
//! last of them did to the results is looked up here by that number, and only if it is not here is
//! the [`Calculator`] asked. Each answer goes into the log. So a replay finds every result that it
//! needs, and a `revert` or an `amend` asks only for those of the corrections that now have other
//! numbers. All cells are named as in the file.

use std::cell::{Cell as Flag, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::Table;
use super::address::Cell;
use super::cell_set::CellSet;
use super::change::Content;
use super::sheet::Sheet;

/// A hash of a workbook's sheet and of the corrections to it, in their order.
pub(crate) type Stamp = u64;

/// What one correction did to the results.
#[derive(Default)]
pub(crate) struct Results {
    /// The results that changed, and the cells whose result is now empty.
    pub(crate) values: Sheet,
    pub(crate) emptied: CellSet,
    /// All cells whose results are stale or missing after it, and why, if that is known.
    pub(crate) unknown: CellSet,
    pub(crate) cause: String,
    /// The header cells that it changed. Renaming a column is no correction, so formulas ignore these.
    pub(crate) headers: CellSet,
}

/// One correction of a table, with the stamp before it.
pub(crate) struct CellCorrection {
    pub(crate) after: Stamp,
    pub(crate) cells: Vec<(Cell, Content)>,
    pub(super) results: Vec<(Cell, Content)>,
}

/// Works out what a correction does to the results. It always answers, if only that they are stale.
pub(crate) trait Calculator {
    /// `table` is the one before the correction, which gives these `cells` other values.
    fn results(&mut self, table: &Table, cells: &[(Cell, Content)]) -> Results;
}

#[derive(Default)]
pub(crate) struct ResultStore {
    results: RefCell<HashMap<Stamp, Rc<Results>>>,
    corrections: RefCell<HashMap<Stamp, Rc<CellCorrection>>>,
    /// The results that are not in the log yet, and whether there are any.
    unlogged: RefCell<Vec<Stamp>>,
    has_unlogged: Flag<bool>,
    calculator: RefCell<Option<Box<dyn Calculator>>>,
}

impl ResultStore {
    /// Until this is called, as while a log is read, only known results follow.
    pub(crate) fn calculate_by(&self, calculator: Box<dyn Calculator>) {
        self.calculator.replace(Some(calculator));
    }

    /// For results that are read from the log.
    pub(crate) fn remember(&self, stamp: Stamp, results: Results) {
        let mut known = self.results.borrow_mut();
        known.entry(stamp).or_insert_with(|| results.into());
    }

    /// Takes in those of another session, whose steps are about to be pulled.
    pub(crate) fn take_in(&self, other: &ResultStore) {
        let mut theirs = Vec::from_iter(other.results.borrow().clone());
        theirs.sort_by_key(|&(stamp, _)| stamp);
        for (stamp, results) in theirs {
            if !self.results.borrow().contains_key(&stamp) {
                self.add(stamp, results);
            }
        }
    }

    #[inline]
    pub(crate) fn has_unlogged(&self) -> bool {
        self.has_unlogged.get()
    }

    pub(crate) fn take_unlogged(&self) -> Vec<(Stamp, Rc<Results>)> {
        self.has_unlogged.set(false);
        let (stamps, results) = (self.unlogged.take(), self.results.borrow());
        let with_results = |stamp| Some((stamp, results.get(&stamp)?.clone()));
        stamps.into_iter().filter_map(with_results).collect()
    }

    pub(super) fn results(
        &self,
        stamp: Stamp,
        table: &Table,
        cells: &[(Cell, Content)],
    ) -> Option<Rc<Results>> {
        if let Some(known) = self.results.borrow().get(&stamp) {
            return Some(known.clone());
        }
        let results = Rc::new(self.calculator.borrow_mut().as_mut()?.results(table, cells));
        self.add(stamp, results.clone());
        Some(results)
    }

    pub(super) fn note(&self, stamp: Stamp, correction: CellCorrection) {
        self.corrections
            .borrow_mut()
            .insert(stamp, correction.into());
    }

    /// The corrections that led to `stamp`, from the last to the first.
    pub(super) fn corrections(&self, stamp: Stamp) -> impl Iterator<Item = Rc<CellCorrection>> {
        let get = |stamp: Stamp| self.corrections.borrow().get(&stamp).cloned();
        std::iter::successors(get(stamp), move |correction| get(correction.after))
    }

    fn add(&self, stamp: Stamp, results: Rc<Results>) {
        self.results.borrow_mut().insert(stamp, results);
        self.unlogged.borrow_mut().push(stamp);
        self.has_unlogged.set(true);
    }
}
