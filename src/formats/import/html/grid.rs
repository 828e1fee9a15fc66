//! Laying out one table of a page: its cells find their addresses, their merges and their looks.

use foldhash::HashMap;

use super::excel;
use super::tables::{CellText, HtmlStyle, HtmlTable, RowGroup, TableItem, WebPage};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::formats::built_in::code_of_name;
use crate::formats::import::cells::{Cells, FileValue};
use crate::formats::import::formats::{CellFormat, CellFormats};
use crate::formats::import::formula::ReferenceStyle;
use crate::formats::import::indents::Indents;
use crate::formats::import::workbook::{CellCount, ReadSheet};
use crate::table::{Cell, Dimension, EditError, Look, Rect, Size, Span};

/// An offset that all of a table's cells share is padding and not an indent, up to this many points.
const WIDEST_EDGE: u16 = 8;

pub(super) struct HtmlGrid<'a> {
    page: &'a WebPage,
    cells: Cells,
    formats: CellFormats,
    /// The format for each of the page's styles that the table uses.
    by_style: HashMap<u32, CellFormat>,
    row: u32,
    /// For each column from 1, the last row that a span from above covers.
    covered: Vec<u32>,
    spanned_cells: u64,
    /// The cells in which two numbers may have become one.
    joined_numbers: CellCount,
    /// The cells that have nothing but `####`.
    overflows: CellCount,
    /// Whether other values have `##`, such as `## Heading`. Then `####` is likely meant as text too.
    is_about_hashes: bool,
}

impl<'a> HtmlGrid<'a> {
    pub(super) fn new(page: &'a WebPage, table: &HtmlTable) -> HtmlGrid<'a> {
        let mut grid = HtmlGrid {
            page,
            cells: Cells::new(page.epoch),
            formats: CellFormats::default(),
            by_style: HashMap::default(),
            row: 0,
            covered: Vec::new(),
            spanned_cells: 0,
            joined_numbers: CellCount::default(),
            overflows: CellCount::default(),
            is_about_hashes: false,
        };
        let styles = || {
            table
                .styles
                .iter()
                .map(|&index| &page.styles[index as usize])
        };
        let offsets = || styles().filter_map(|style| style.offset);
        let edge = offsets().min().unwrap_or(0).min(WIDEST_EDGE);
        let indents = Indents::of(offsets().map(|offset| offset - edge));
        for (&index, style) in table.styles.iter().zip(styles()) {
            let by_offset = style
                .offset
                .map_or(0, |offset| indents.steps(offset - edge));
            let format = grid.format_of(style, style.indent_steps.unwrap_or(by_offset));
            grid.by_style.insert(index, format);
        }
        for &cols in &table.hidden_cols {
            grid.cells.hide(Dimension::Col, cols);
        }
        grid
    }

    fn format_of(&mut self, style: &HtmlStyle, indent: u8) -> CellFormat {
        let code = style.number_format.as_deref().unwrap_or_default();
        CellFormat {
            look: Look {
                font: style.font,
                indent,
                fill: style.fill,
            },
            borders: style.borders,
            ..self.formats.of_code(code_of_name(code))
        }
    }

    pub(super) fn add(&mut self, group: &RowGroup, progress: &Progress) -> Result<()> {
        let last_row = self.row + group.rows;
        let mut col: u32 = 1;
        for item in &group.items {
            match *item {
                TableItem::Row { is_hidden, level } => {
                    progress.check()?;
                    (self.row, col) = (self.row + 1, 1);
                    self.cells
                        .group(Dimension::Row, Span::one(self.row), level.into());
                    if is_hidden {
                        self.cells.hide(Dimension::Row, Span::one(self.row));
                    }
                }
                TableItem::Cell {
                    text,
                    style,
                    rows,
                    cols,
                    written,
                    is_merged,
                } => {
                    while self.is_covered(col) {
                        col += 1;
                    }
                    let cell = Cell { row: self.row, col };
                    self.add_value(cell, text, written, style)?;
                    // No span leaves its group, and one of 0 runs to the group's end.
                    let bottom = match rows {
                        0 => last_row,
                        _ => last_row.min(self.row + u32::from(rows) - 1),
                    };
                    if let Some(rect) = self.span(cell, bottom, cols.into())?.filter(|_| is_merged)
                    {
                        self.cells.merge(rect)?;
                    }
                    col = col.saturating_add(cols.into());
                }
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> ReadSheet {
        let mut content = self.cells.finish(&self.formats);
        if let Some(cells) = self.joined_numbers.named() {
            let doubt = Doubt::new(
                DoubtKind::MissingStyleSheet,
                format!(
                    "in {cells}, the digits of two elements meet, and a style sheet that is not in the page may hide or raise some of them"
                ),
                "save the page from a browser as one file with its styles, or copy the table from the browser into a spreadsheet",
            );
            content
                .doubts
                .push(doubt.guessing("they are read as one number"));
        }
        if let Some(cells) = self.overflows.named().filter(|_| !self.is_about_hashes) {
            let doubt = Doubt::new(
                DoubtKind::LostNumber,
                format!(
                    "the page has only #### in {cells}, which a spreadsheet saves in place of a number that is too wide for its column"
                ),
                "widen the column there and save the page again, or import the workbook",
            );
            content
                .doubts
                .push(doubt.guessing("the signs are read as text"));
        }
        content
    }

    fn add_value(&mut self, cell: Cell, text: u32, written: CellText, style: u32) -> Result<()> {
        if let Some(formula) = self.page.formulas.get(&text) {
            self.cells
                .note_formula(cell.into(), &ReferenceStyle::A1.gist(formula, cell));
        }
        let (text, runs) = self.page.texts.get(text as usize).unwrap_or_default();
        let data = match written {
            CellText::Number => FileValue::Digits(text),
            CellText::Shown | CellText::PerhapsJoined => FileValue::Untyped(text, runs),
        };
        if written == CellText::PerhapsJoined {
            self.joined_numbers.add(cell);
        } else if excel::is_overflow(text) && (self.page.is_from_excel || text.len() > 2) {
            self.overflows.add(cell);
        } else if !self.page.is_from_excel && text.starts_with('#') {
            self.is_about_hashes |= text.contains("##");
        }
        self.cells.add(cell, data, &self.by_style[&style])?;
        Ok(())
    }

    fn is_covered(&self, col: u32) -> bool {
        self.covered
            .get(col as usize)
            .is_some_and(|&last| last >= self.row)
    }

    /// The cells of a span, if there are several. One that runs into a span from above stops there,
    /// so that neither hides the other's value.
    fn span(&mut self, cell: Cell, bottom: u32, cols: u32) -> Result<Option<Rect>> {
        if !Size::MAX.holds(cell) {
            return Ok(None);
        }
        let mut right = cell.col;
        while right < Size::MAX.cols.min(cell.col + cols - 1) && !self.is_covered(right + 1) {
            right += 1;
        }
        let rect = Rect {
            rows: Span::between(cell.row, bottom.min(Size::MAX.rows)),
            cols: Span::between(cell.col, right),
        };
        if rect.area() == 1 {
            return Ok(None);
        }
        self.spanned_cells += rect.area();
        EditError::check_cells(self.spanned_cells)?;
        self.covered
            .resize(self.covered.len().max(right as usize + 1), 0);
        self.covered[cell.col as usize..=right as usize].fill(bottom);
        Ok(Some(rect))
    }
}
