//! Where a table stands with the formulas of the workbook that it was imported from.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Content;
use super::address::Cell;
use super::cell_set::CellSet;
use super::dependencies::Dependencies;
use super::source::Source;

/// What a file says of the formulas of a sheet.
#[derive(Debug, Default)]
pub(crate) struct Formulas {
    pub(crate) dependencies: Dependencies,
    /// The cells whose result is neither stored nor could be worked out.
    pub(crate) missing: CellSet,
}

/// Cells are named as in the file, and those of new lines by the ids of these.
#[derive(Clone)]
pub(crate) struct Calculated {
    /// It stands for the corrections so far: see `results.rs`.
    pub(crate) stamp: u64,
    /// The cells whose formula a correction has replaced by a value.
    pub(crate) replaced: Rc<CellSet>,
    /// The cells whose results are stale or missing, and why, if that is known.
    pub(crate) unknown: Rc<CellSet>,
    pub(crate) cause: Rc<str>,
    /// The cells that edits have copied or computed from an unknown result, each with that result's cell.
    pub(super) copies: Rc<BTreeMap<Cell, Cell>>,
    /// An unknown result that a reshaping has dropped, as `UNPIVOT` drops an empty cell.
    pub(super) lost: Option<Cell>,
}

/// What follows an edit: the results that change, and where the table then stands.
pub(crate) struct Recalculation {
    pub(super) calculated: Calculated,
    pub(super) results: Vec<(Cell, Content)>,
}

impl Calculated {
    pub(super) fn of_import(source: &Source, missing: CellSet) -> Calculated {
        let sheet = source.sheet.as_deref().unwrap_or_default();
        Calculated {
            stamp: xxhash_rust::xxh3::xxh3_64_with_seed(sheet.as_bytes(), source.checksum.into()),
            replaced: Rc::default(),
            unknown: missing.into(),
            cause: "".into(),
            copies: Rc::default(),
            lost: None,
        }
    }

    pub(super) fn is_all_known(&self) -> bool {
        self.unknown.is_empty() && self.copies.is_empty()
    }
}
