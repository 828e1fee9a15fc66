//! One sheet of an ods file, where a row, a column or a cell may stand for many like it.

use std::rc::Rc;
use std::sync::Arc;

use super::cell::OdsCell;
use super::cell_styles::OdsFormats;
use super::styles::OdsStyles;
use super::value::{OdsValue, has_clock_time};
use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::base::progress::Progress;
use crate::formats::import::cells::Cells;
use crate::formats::import::filler::Added;
use crate::formats::import::formats::CellFormat;
use crate::formats::import::formula::ReferenceStyle;
use crate::formats::import::input::Bytes;
use crate::formats::import::workbook::ReadSheet;
use crate::formats::import::xml::{Next, Tag, Visitor};
use crate::formats::number_format::NumberFormat;
use crate::table::{Cell, Dimension, EditError, Rect, Span};

/// Repeats may stand for this many cells, and for `REPEATS_PER_BYTE` more for each byte of the file.
const FREE_REPEATS: u64 = 4_000_000;
const REPEATS_PER_BYTE: u64 = 16;
/// A merge takes about as much memory and time as this many cells.
const CELLS_PER_MERGE: u64 = 16;
/// The attribute of a row or a column that names the style of its cells.
const DEFAULT_STYLE: &str = "default-cell-style-name";

pub(super) struct OdsReader<'a> {
    styles: OdsFormats<'a>,
    /// How many sheets come before the wanted one; `None` once that has begun.
    sheets_to_skip: Option<usize>,
    is_over: bool,
    cells: Cells,
    /// The sections of a format that shows a date with its time, even at midnight.
    with_time: Arc<NumberFormat>,
    /// For the cells of the open row that name no style.
    row_style: Option<Rc<CellFormat>>,
    /// The rows that the open row stands for, and the last columns that were declared and read.
    rows: Span,
    declared_cols: Span,
    cols: Span,
    /// How many groups of rows are open, and how many of columns.
    row_level: u32,
    col_level: u32,
    /// The values of the open row.
    values: Vec<(Span, Added)>,
    cell: Option<OdsCell>,
    repeats: u64,
    most_repeats: u64,
    progress: Progress,
}

impl<'a> OdsReader<'a> {
    pub(super) fn new(index: usize, styles: &'a OdsStyles, file: &Bytes) -> Self {
        OdsReader {
            styles: OdsFormats::new(styles),
            sheets_to_skip: Some(index),
            is_over: false,
            cells: Cells::default(),
            with_time: NumberFormat::parse("yyyy-mm-dd hh:mm").into(),
            row_style: None,
            rows: Span::one(0),
            declared_cols: Span::one(0),
            cols: Span::one(0),
            row_level: 0,
            col_level: 0,
            values: Vec::new(),
            cell: None,
            repeats: 0,
            most_repeats: FREE_REPEATS + REPEATS_PER_BYTE * file.all().len() as u64,
            progress: file.progress().clone(),
        }
    }

    pub(super) fn finish(self) -> ReadSheet {
        self.cells.finish(&self.styles.formats)
    }

    fn open_in_sheet(&mut self, tag: &Tag) -> Result<Next> {
        let is_hidden = || {
            tag.get("visibility")
                .is_some_and(|shown| shown != "visible")
        };
        match tag.name() {
            "table-row" => {
                self.rows = after(self.rows, tag.number("number-rows-repeated"));
                self.cols = Span::one(0);
                self.cells.group(Dimension::Row, self.rows, self.row_level);
                self.row_style = tag.get(DEFAULT_STYLE).map(|name| self.styles.named(&name));
                if is_hidden() {
                    self.cells.hide(Dimension::Row, self.rows);
                }
            }
            "table-column" => {
                let count = tag.number("number-columns-repeated");
                self.declared_cols = after(self.declared_cols, count);
                self.cells
                    .group(Dimension::Col, self.declared_cols, self.col_level);
                self.styles
                    .add_columns(self.declared_cols, tag.get(DEFAULT_STYLE).as_deref());
                if is_hidden() {
                    self.cells.hide(Dimension::Col, self.declared_cols);
                }
            }
            "table-cell" | "covered-table-cell" => self.open_cell(tag)?,
            "table-row-group" => self.row_level += 1,
            "table-column-group" => self.col_level += 1,
            "shapes" | "forms" | "table" => return Ok(Next::Skip),
            _ => {}
        }
        Ok(Next::Enter)
    }

    fn open_cell(&mut self, tag: &Tag) -> Result<()> {
        let value = OdsValue::of(tag);
        self.cols = after(self.cols, value.repeats);
        if value.spanned.iter().flatten().any(|&lines| lines > 1) {
            let places = self.places();
            EditError::check_cells(places.area())?;
            self.count_repeats((places.area() - 1) * CELLS_PER_MERGE)?;
            for cell in places.cells() {
                self.cells.merge(Rect {
                    rows: after(Span::one(cell.row - 1), value.spanned[0]),
                    cols: after(Span::one(cell.col - 1), value.spanned[1]),
                })?;
            }
        }
        if value.has_formula {
            let formula =
                ReferenceStyle::Open.gist(&tag.string("formula"), self.places().top_left());
            self.cells.note_formula(self.places(), &formula);
        }
        let own = value.style.as_ref().map(|name| self.styles.named(name));
        let style = own.or_else(|| self.row_style.clone());
        let font = self.styles.at(style.as_ref(), self.cols).1.look.font;
        self.cell = Some(OdsCell::new(value, style, font));
        Ok(())
    }

    fn close_cell(&mut self, cell: &OdsCell) -> Result<()> {
        let mut rest = Some(self.cols);
        while let Some(cols) = rest {
            let (alike, style) = self.styles.at(cell.style.as_ref(), cols);
            self.add(
                cell,
                Rect {
                    cols: alike,
                    ..self.places()
                },
                &style,
            )?;
            rest = alike
                .last
                .checked_add(1)
                .and_then(|next| Span::new(next, cols.last));
        }
        Ok(())
    }

    fn add(&mut self, cell: &OdsCell, places: Rect, style: &CellFormat) -> Result<()> {
        let (data, code) = cell.value.read(&cell.shown);
        let mut format = CellFormat {
            look: style.look,
            borders: style.borders,
            listed: style.listed,
            signs: style.signs.clone(),
            ..self.styles.formats.of_code(&code)
        };
        if cell.value.is_date() && (style.sections.shows_time() || has_clock_time(&cell.shown.text))
        {
            format.sections = self.with_time.clone();
        }
        if cell.value.is_time() {
            format.sections = style.sections.clone();
        }
        // Adding text with runs costs memory for every repeat, so check the limit before adding it.
        let is_counted = !cell.shown.runs.is_empty() && !cell.shown.text.is_empty();
        if is_counted {
            self.count_repeats(places.area() - 1)?;
        }
        let Some(added) = self.cells.add_first_of(places, data, &format)? else {
            if cell.value.is_uncomputed() && cell.paragraphs == 0 {
                self.cells.note_missing(places);
            }
            return Ok(());
        };
        EditError::check_cells(places.area())?;
        if !is_counted {
            self.count_repeats(places.area() - 1)?;
        }
        let row = self.rows.first;
        for col in places.cols.iter().skip(1) {
            self.cells.repeat(Cell { row, col }, added)?;
        }
        self.values.push((places.cols, added));
        Ok(())
    }

    fn close_row(&mut self) -> Result<()> {
        if self.values.is_empty() {
            return Ok(());
        }
        for row in self.rows.iter().skip(1) {
            self.progress.check()?;
            for &(cols, added) in &self.values {
                for col in cols.iter() {
                    self.cells.repeat(Cell { row, col }, added)?;
                }
            }
        }
        self.values.clear();
        Ok(())
    }

    /// The cells that the open cell stands for.
    fn places(&self) -> Rect {
        Rect {
            rows: Span::between(self.rows.first.max(1), self.rows.last.max(1)),
            cols: self.cols,
        }
    }

    fn count_repeats(&mut self, cells: u64) -> Result<()> {
        self.repeats += cells;
        if self.repeats > self.most_repeats {
            return Err(Error::new(format!(
                "its repeated cells pass the limit of {} for an ods file of this size",
                thousands(self.most_repeats)
            ))
            .with_hint("clear the rows that only repeat, or save it as xlsx"));
        }
        Ok(())
    }
}

impl Visitor for OdsReader<'_> {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match (&mut self.cell, self.sheets_to_skip) {
            _ if self.is_over => Ok(Next::Stop),
            (Some(cell), _) => cell.open(tag, self.styles.styles),
            (None, None) => self.open_in_sheet(tag),
            (None, Some(sheets)) if tag.name() == "table" => {
                self.sheets_to_skip = sheets.checked_sub(1);
                Ok(if sheets == 0 { Next::Enter } else { Next::Skip })
            }
            (None, Some(_)) => Ok(Next::Enter),
        }
    }

    fn close(&mut self, name: &str) -> Result<()> {
        match (name, &mut self.cell) {
            ("table-cell" | "covered-table-cell", cell) => {
                if let Some(cell) = cell.take() {
                    self.close_cell(&cell)?;
                }
            }
            (_, Some(cell)) => cell.close(name),
            ("table-row", None) => self.close_row()?,
            ("table-row-group", None) => self.row_level = self.row_level.saturating_sub(1),
            ("table-column-group", None) => self.col_level = self.col_level.saturating_sub(1),
            ("table", None) => self.is_over = true,
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<()> {
        let at = self.places().top_left();
        match &mut self.cell {
            Some(cell) => cell.write(text).map_err(|error| error.at(at)),
            None => Ok(()),
        }
    }
}

/// The `count` lines after `lines`; one if no count is given.
fn after(lines: Span, count: Option<u32>) -> Span {
    let last = lines.last.saturating_add(count.unwrap_or(1).max(1));
    Span::between(lines.last.saturating_add(1), last)
}
