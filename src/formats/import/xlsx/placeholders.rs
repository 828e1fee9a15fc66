//! Zeros that stand in for the results of formulas.
//!
//! XlsxWriter, and so pandas, works out no formula. It stores 0 for each, and marks the workbook
//! `fullCalcOnLoad`. Other programs set that mark and store real results, of which some may be 0.

use foldhash::HashSet;

use crate::base::phrase::count;
use crate::formats::import::workbook::Content;
use crate::table::{Cell, MAX_CELLS, Rect};

/// The formulas of one sheet of a workbook with that mark.
#[derive(Default)]
pub(super) struct Placeholders {
    /// The cells of each formula that has stored 0. An array formula has several.
    zeros: Vec<Rect>,
    has_real_result: bool,
}

impl Placeholders {
    pub(super) fn add(&mut self, cells: Rect, result: &str, is_number: bool) {
        match result.trim_ascii() {
            "" => {}
            "0" if is_number => self.zeros.push(cells),
            _ => self.has_real_result = true,
        }
    }

    /// Leaves the zeros behind if no formula has another result. Otherwise they are only pointed out.
    pub(super) fn settle(self, content: &mut Content) {
        let Some(first) = self.zeros.first() else {
            return;
        };
        if self.has_real_result {
            let (formulas, first) = (count(self.zeros.len(), "formula"), first.top_left());
            return content.warnings.push(format!(
                "the 0 of {formulas} (the first is {first}) may not be a real result, since the workbook asks to be recalculated; to be sure, save it in a spreadsheet program first"
            ));
        }
        // An array's range can claim any size, so no more cells are taken than the sheet has.
        let sheet = &mut content.sheet;
        let in_arrays = self.zeros.iter().flat_map(|cells| cells.cells().skip(1));
        let firsts = self.zeros.iter().map(|cells| cells.top_left());
        let zeros: HashSet<Cell> = firsts.chain(in_arrays.take(sheet.cells.len())).collect();
        sheet.cells.retain(|cell| !zeros.contains(&cell.cell()));
        content.uncomputed = (content.uncomputed + self.zeros.len() as u64).min(MAX_CELLS);
    }
}
