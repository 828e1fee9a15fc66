//! One sheet of an ods file, where a row, a column or a cell may stand for many like it.

use super::value::Value;
use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::base::progress::Progress;
use crate::formats::import::cells::Cells;
use crate::formats::import::filler::Added;
use crate::formats::import::formats::Formats;
use crate::formats::import::input::Bytes;
use crate::formats::import::workbook::Content;
use crate::formats::import::xml::{self, Next, Tag, Visitor};
use crate::table::{Cell, Dimension, EditError, Rect, Span};
use crate::values::MAX_VALUE;

/// Repeats may stand for this many cells, and for `REPEATS_PER_BYTE` more for each byte of the file.
const FREE_REPEATS: u64 = 4_000_000;
const REPEATS_PER_BYTE: u64 = 16;
/// A merge takes about as much memory and time as this many cells.
const CELLS_PER_MERGE: u64 = 16;

pub(super) struct Reader {
    /// How many sheets come before the wanted one; `None` once that has begun.
    sheets_to_skip: Option<usize>,
    is_over: bool,
    cells: Cells,
    formats: Formats,
    /// The rows that the open row stands for, and the last columns that were declared and read.
    rows: Span,
    declared_cols: Span,
    cols: Span,
    /// The values of the open row.
    values: Vec<(Span, Added)>,
    cell: Option<OpenCell>,
    repeats: u64,
    most_repeats: u64,
    progress: Progress,
}

struct OpenCell {
    value: Value,
    shown: String,
    paragraphs: usize,
    in_paragraph: bool,
}

impl Reader {
    pub(super) fn new(index: usize, file: &Bytes) -> Reader {
        Reader {
            sheets_to_skip: Some(index),
            is_over: false,
            cells: Cells::default(),
            formats: Formats::default(),
            rows: Span::one(0),
            declared_cols: Span::one(0),
            cols: Span::one(0),
            values: Vec::new(),
            cell: None,
            repeats: 0,
            most_repeats: FREE_REPEATS + REPEATS_PER_BYTE * file.all().len() as u64,
            progress: file.progress().clone(),
        }
    }

    pub(super) fn finish(self) -> Content {
        self.cells.finish(&self.formats)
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
                if is_hidden() {
                    self.cells.hide(Dimension::Row, self.rows);
                }
            }
            "table-column" => {
                let count = tag.number("number-columns-repeated");
                self.declared_cols = after(self.declared_cols, count);
                if is_hidden() {
                    self.cells.hide(Dimension::Col, self.declared_cols);
                }
            }
            "table-cell" | "covered-table-cell" => self.open_cell(tag)?,
            "shapes" | "forms" | "table" => return Ok(Next::Skip),
            _ => {}
        }
        Ok(Next::Enter)
    }

    fn open_cell(&mut self, tag: &Tag) -> Result<()> {
        let value = Value::of(tag);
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
        self.cell = Some(OpenCell {
            value,
            shown: String::new(),
            paragraphs: 0,
            in_paragraph: false,
        });
        Ok(())
    }

    fn close_cell(&mut self, cell: &OpenCell) -> Result<()> {
        let places = self.places();
        if cell.value.has_formula {
            self.cells.count_formulas(places);
        }
        let (data, code) = cell.value.read(&cell.shown);
        let format = self.formats.of_code(&code);
        let Some(added) = self.cells.add(places.top_left(), data, &format)? else {
            if cell.value.is_uncomputed() {
                self.cells.count_uncomputed(places.area());
            }
            return Ok(());
        };
        EditError::check_cells(places.area())?;
        self.count_repeats(places.area() - 1)?;
        let row = self.rows.first;
        for col in self.cols.iter().skip(1) {
            self.cells.repeat(Cell { row, col }, added)?;
        }
        self.values.push((self.cols, added));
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

impl OpenCell {
    /// The text of a comment, a drawing or a phonetic guide is not the cell's.
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match tag.name() {
            "p" | "h" => {
                (self.paragraphs, self.in_paragraph) = (self.paragraphs + 1, true);
                if self.paragraphs > 1 {
                    self.write("\n")?;
                }
            }
            "s" => {
                let spaces = tag.number("c").unwrap_or(1) as usize;
                self.write(&" ".repeat(spaces.min(MAX_VALUE + 1)))?;
            }
            "tab" => self.write("\t")?,
            "line-break" => self.write("\n")?,
            "annotation" | "frame" | "note" | "ruby-text" => return Ok(Next::Skip),
            _ if !self.in_paragraph => return Ok(Next::Skip),
            _ => {}
        }
        Ok(Next::Enter)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        if self.in_paragraph {
            xml::append(&mut self.shown, text)?;
        }
        Ok(())
    }
}

impl Visitor for Reader {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match (&mut self.cell, self.sheets_to_skip) {
            _ if self.is_over => Ok(Next::Stop),
            (Some(cell), _) => cell.open(tag),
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
            ("p" | "h", Some(cell)) => cell.in_paragraph = false,
            ("table-cell" | "covered-table-cell", cell) => {
                if let Some(cell) = cell.take() {
                    self.close_cell(&cell)?;
                }
            }
            ("table-row", None) => self.close_row()?,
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
