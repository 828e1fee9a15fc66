//! What is in each sheet of a file, without importing any.

use super::workbook::{ReadSheet, Tab};
use crate::base::error::Result;
use crate::table::{Cell, Sheet, Size};
use crate::values::is_blank;

pub(crate) struct SheetSurvey {
    pub(crate) tab: Tab,
    /// One sheet that cannot be read does not hide the others.
    pub(crate) contents: Result<SheetSummary>,
}

#[derive(Default)]
pub(crate) struct SheetSummary {
    /// From A1 to the last row and column with a value.
    pub(crate) size: Size,
    /// In reading order.
    pub(crate) first_text: Option<String>,
    pub(crate) formulas: u64,
    pub(crate) first_formula: Option<Cell>,
}

impl SheetSummary {
    /// Of a sheet that has no formulas.
    pub(super) fn of(sheet: &Sheet) -> SheetSummary {
        let cells = sheet.cells.iter();
        let with_text = cells.filter(|cell| !is_blank(sheet.texts.get(cell.text)));
        let first = with_text.min_by_key(|cell| cell.cell());
        SheetSummary {
            size: sheet.filled(),
            first_text: first.map(|cell| sheet.texts.get(cell.text).into()),
            ..SheetSummary::default()
        }
    }
}

impl From<ReadSheet> for SheetSummary {
    fn from(content: ReadSheet) -> SheetSummary {
        SheetSummary {
            formulas: content.formulas,
            first_formula: content.first_formula,
            ..SheetSummary::of(&content.sheet)
        }
    }
}
