//! What every reader of a file with sheets provides, and the errors that they share.

use std::fmt::Display;

use super::signs::CurrencySigns;
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::table::{Cell, Dialect, Rect, Sheet, Size};

pub(super) const SAVE_AS_XLSX: &str = "open it in a spreadsheet program and save it as xlsx";

/// One of a file's sheets.
#[derive(Debug, Clone)]
pub(crate) struct Tab {
    pub(crate) name: String,
    pub(crate) visible: bool,
    /// False for a chart or a dialog. A sheet that may have cells can still turn out empty.
    pub(crate) has_cells: bool,
}

/// A sheet, and what a user should be told about it.
#[derive(Default)]
pub(super) struct ReadSheet {
    pub(super) sheet: Sheet,
    pub(super) dialect: Dialect,
    pub(super) page_text: std::sync::Arc<str>,
    /// How many cells have a formula, and the first of them.
    pub(super) formulas: u64,
    pub(super) first_formula: Option<Cell>,
    /// Whether a formula has stored a 0 that may only stand in for its result.
    pub(super) has_doubtful_zero: bool,
    /// The values that are struck out, in whole or in part.
    pub(super) struck: CellCount,
    /// Text that is centred across these cells, so that they look merged.
    pub(super) centred: Vec<Rect>,
    pub(super) signs: CurrencySigns,
    /// What only one reader has to say.
    pub(super) warnings: Vec<String>,
    /// What may have been read wrongly.
    pub(super) doubts: Vec<Doubt>,
}

/// How many cells there are of some kind, and the first of them.
#[derive(Default, Clone, Copy)]
pub(super) struct CellCount {
    pub(super) count: u64,
    pub(super) first: Option<Cell>,
}

impl CellCount {
    /// `B2`, or `B2 and 3 more cells`.
    pub(super) fn named(self) -> Option<String> {
        Some(match (self.first?, self.count - 1) {
            (first, 0) => first.to_string(),
            (first, more) => format!("{first} and {}", count(more, "more cell")),
        })
    }

    pub(super) fn add(&mut self, cell: Cell) {
        self.add_all(cell.into());
    }

    pub(super) fn add_all(&mut self, cells: Rect) {
        self.count = self.count.saturating_add(cells.area());
        self.first.get_or_insert(cells.top_left());
    }
}

pub(super) trait Workbook: Send + std::any::Any {
    fn tabs(&self) -> &[Tab];

    fn read(&mut self, index: usize) -> Result<ReadSheet>;

    /// Gives a sheet that has been read the results that the file does not store, if it can.
    fn work_out(&mut self, _index: usize, _content: &mut ReadSheet) -> Result<()> {
        Ok(())
    }

    /// The last row and column of a sheet in this format, if a merge that runs there means "all".
    fn edge(&self) -> Option<Size> {
        Some(Size::MAX)
    }
}

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the workbook is damaged or cut short ({cause})"))
        .with_hint("get a new copy, or open it in a spreadsheet program and save it again")
}

/// `sign` is what shows that the file may not be whole.
pub(super) fn cut_short(sign: &str, content: &ReadSheet) -> Doubt {
    let last = content.sheet.cells.last();
    let place = last.map_or(String::new(), |last| format!(" after {}", last.cell()));
    Doubt::new(
        DoubtKind::CutShort,
        format!("{sign}, so it may be cut short{place}"),
        "download it or save it again",
    )
    .guessing("what is there is read")
}

pub(super) fn protected() -> Error {
    Error::new("the workbook is password-protected")
        .with_hint("open it in a spreadsheet program and save a copy without the password")
}

pub(super) fn no_workbook() -> Error {
    Error::new("it is an archive or document with no workbook in it")
        .with_hint("import a workbook or a CSV file")
}
