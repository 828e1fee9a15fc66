//! All the values and formulas of a workbook, as plain data.

use super::value::Scalar;
use crate::formats::scalar::Epoch;
use crate::table::{Cell, Rect, Size};

#[derive(Default)]
pub(in crate::formats) struct FormulaBook {
    pub(in crate::formats) sheets: Vec<BookSheet>,
    /// Each name, with the sheet that it is for if it is not for all, and the formula that it stands for.
    pub(in crate::formats) names: Vec<(String, Option<usize>, String)>,
    pub(in crate::formats) tables: Vec<BookTable>,
    pub(in crate::formats) epoch: Epoch,
}

#[derive(Default)]
pub(in crate::formats) struct BookSheet {
    pub(in crate::formats) name: String,
    /// The part of the archive that has its cells, if it has one and that can be read.
    pub(in crate::formats) part: Option<String>,
    pub(in crate::formats) cells: Vec<BookCell>,
    pub(in crate::formats) formulas: Vec<BookFormula>,
    pub(in crate::formats) hidden_rows: Vec<u32>,
}

impl BookSheet {
    pub(in crate::formats) fn without_cells(&self) -> BookSheet {
        let (name, part) = (self.name.clone(), self.part.clone());
        BookSheet {
            name,
            part,
            ..BookSheet::default()
        }
    }
}

/// A value, or the result that is stored for a formula.
pub(in crate::formats) struct BookCell {
    pub(in crate::formats) cell: Cell,
    pub(in crate::formats) style: u32,
    pub(in crate::formats) value: Scalar,
}

pub(in crate::formats) struct BookFormula {
    /// Only an array or a data table has several.
    pub(in crate::formats) cells: Rect,
    pub(in crate::formats) style: u32,
    pub(in crate::formats) written: WrittenFormula,
    pub(in crate::formats) has_result: bool,
}

pub(in crate::formats) enum WrittenFormula {
    /// With its number, if other cells share it.
    Plain(String, Option<u32>),
    /// The one that is shared under this number.
    Shared(u32),
    Array {
        text: String,
        can_spill: bool,
    },
    /// A table of what-if results, which only a spreadsheet can fill.
    DataTable,
}

/// One of Excel's tables.
#[derive(Clone)]
pub(in crate::formats) struct BookTable {
    pub(in crate::formats) name: String,
    pub(in crate::formats) part: String,
    pub(in crate::formats) sheet: usize,
    pub(in crate::formats) cells: Rect,
    pub(in crate::formats) header_rows: u32,
    pub(in crate::formats) total_rows: u32,
    pub(in crate::formats) columns: Vec<String>,
}

/// A cell of some sheet. For sets of cells, the sheets lie side by side as one very wide one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::formats) struct BookAddress {
    pub(in crate::formats) sheet: usize,
    pub(in crate::formats) cell: Cell,
}

impl BookAddress {
    pub(in crate::formats) fn side_by_side(self) -> Cell {
        let col = self.sheet as u32 * Size::MAX.cols + self.cell.col;
        Cell { col, ..self.cell }
    }

    pub(in crate::formats) fn of(side_by_side: Cell) -> BookAddress {
        let Cell { row, col } = side_by_side;
        BookAddress {
            sheet: ((col - 1) / Size::MAX.cols) as usize,
            cell: Cell {
                row,
                col: (col - 1) % Size::MAX.cols + 1,
            },
        }
    }
}
