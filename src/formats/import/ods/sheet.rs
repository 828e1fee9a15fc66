//! One sheet of an ods file, where a row, a column or a cell may stand for many like it.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::styles::Styles;
use super::value::{Value, has_clock_time};
use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::base::progress::Progress;
use crate::formats::import::cells::Cells;
use crate::formats::import::filler::Added;
use crate::formats::import::formats::{Format, Formats, MOST_STYLES};
use crate::formats::import::input::Bytes;
use crate::formats::import::rich::RichText;
use crate::formats::import::workbook::Content;
use crate::formats::import::xml::{self, Next, Tag, Visitor};
use crate::formats::number_format::NumberFormat;
use crate::table::{Cell, Dimension, EditError, Font, Rect, Size, Span};
use crate::values::MAX_VALUE;

/// Repeats may stand for this many cells, and for `REPEATS_PER_BYTE` more for each byte of the file.
const FREE_REPEATS: u64 = 4_000_000;
const REPEATS_PER_BYTE: u64 = 16;
/// A merge takes about as much memory and time as this many cells.
const CELLS_PER_MERGE: u64 = 16;
const DEFAULT_STYLE: &str = "default-cell-style-name";
/// The name of the style of a cell that is given none.
const PLAIN_STYLE: &str = "Default";

pub(super) struct Reader<'a> {
    styles: &'a Styles,
    /// How many sheets come before the wanted one; `None` once that has begun.
    sheets_to_skip: Option<usize>,
    is_over: bool,
    cells: Cells,
    formats: Formats,
    /// The sections of a format that shows a date with its time, even at midnight.
    with_time: Arc<NumberFormat>,
    by_style: HashMap<String, Rc<Format>>,
    /// For the cells that name no style: that of the open row, and those of the columns, in order.
    row_style: Option<Rc<Format>>,
    col_styles: Vec<(Span, Rc<Format>)>,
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
    /// Its own style, or that of its row.
    style: Option<Rc<Format>>,
    shown: RichText,
    /// The font of its text, and then that within each open span.
    fonts: Vec<Font>,
    paragraphs: usize,
    in_paragraph: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn new(index: usize, styles: &'a Styles, file: &Bytes) -> Self {
        Reader {
            styles,
            sheets_to_skip: Some(index),
            is_over: false,
            cells: Cells::default(),
            formats: Formats::default(),
            with_time: NumberFormat::parse("yyyy-mm-dd hh:mm").into(),
            by_style: HashMap::default(),
            row_style: None,
            col_styles: Vec::new(),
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
                self.row_style = tag.get(DEFAULT_STYLE).map(|name| self.style(&name));
                if is_hidden() {
                    self.cells.hide(Dimension::Row, self.rows);
                }
            }
            "table-column" => {
                let count = tag.number("number-columns-repeated");
                self.declared_cols = after(self.declared_cols, count);
                self.style_columns(tag.get(DEFAULT_STYLE).as_deref().unwrap_or(PLAIN_STYLE));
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

    /// The look and the number format of the cell style with this name.
    fn style(&mut self, name: &str) -> Rc<Format> {
        if let Some(known) = self.by_style.get(name) {
            return known.clone();
        }
        let (look, code) = self.styles.of_cell(name);
        let format = Rc::new(Format {
            look,
            ..self.formats.of_code(&code)
        });
        if self.by_style.len() < MOST_STYLES {
            self.by_style.insert(name.into(), format.clone());
        }
        format
    }

    fn style_columns(&mut self, name: &str) {
        let (cols, style) = (self.declared_cols, self.style(name));
        match self.col_styles.last_mut() {
            _ if cols.first > Size::MAX.cols => {}
            Some((before, same)) if Rc::ptr_eq(same, &style) => before.last = cols.last,
            _ => self.col_styles.push((cols, style)),
        }
    }

    /// The style of a cell in the first of `cols`, and the first ones of `cols` that share it.
    fn style_at(&mut self, own: Option<&Rc<Format>>, cols: Span) -> (Span, Rc<Format>) {
        let index = self
            .col_styles
            .partition_point(|(styled, _)| styled.last < cols.first);
        match (own, self.col_styles.get(index)) {
            (Some(own), _) => (cols, own.clone()),
            (None, Some((styled, style))) => (styled.overlap(cols).unwrap_or(cols), style.clone()),
            (None, None) => (cols, self.style(PLAIN_STYLE)),
        }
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
        let own = value.style.as_ref().map(|name| self.style(name));
        let style = own.or_else(|| self.row_style.clone());
        let font = self.style_at(style.as_ref(), self.cols).1.look.font;
        self.cell = Some(OpenCell {
            value,
            style,
            shown: RichText::default(),
            fonts: vec![font],
            paragraphs: 0,
            in_paragraph: false,
        });
        Ok(())
    }

    fn close_cell(&mut self, cell: &OpenCell) -> Result<()> {
        if cell.value.has_formula {
            self.cells.count_formulas(self.places());
        }
        let mut rest = Some(self.cols);
        while let Some(cols) = rest {
            let (alike, style) = self.style_at(cell.style.as_ref(), cols);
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

    fn add(&mut self, cell: &OpenCell, places: Rect, style: &Format) -> Result<()> {
        let (data, code) = cell.value.read(&cell.shown);
        let mut format = Format {
            look: style.look,
            listed: style.listed,
            signs: style.signs.clone(),
            ..self.formats.of_code(&code)
        };
        if cell.value.is_date() && (style.sections.shows_time() || has_clock_time(&cell.shown.text))
        {
            format.sections = self.with_time.clone();
        }
        // This comes first, since each of the cells gets a record of its raised characters.
        let is_counted = !cell.shown.runs.is_empty() && !cell.shown.text.is_empty();
        if is_counted {
            self.count_repeats(places.area() - 1)?;
        }
        let Some(added) = self.cells.add_first_of(places, data, &format)? else {
            if cell.value.is_uncomputed() && cell.paragraphs == 0 {
                self.cells.count_uncomputed(places.area());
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

impl OpenCell {
    /// The text of a comment, a drawing or a phonetic guide is not the cell's.
    fn open(&mut self, tag: &Tag, styles: &Styles) -> Result<Next> {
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
            "span" => {
                let outer = self.fonts.last().copied().unwrap_or_default();
                let font = styles.of_run(&tag.string("style-name"), outer);
                self.fonts.push(font);
                self.shown.set_font(Some(font));
            }
            _ => {}
        }
        Ok(Next::Enter)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        if self.in_paragraph {
            xml::append(&mut self.shown.text, text)?;
        }
        Ok(())
    }
}

impl Visitor for Reader<'_> {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match (&mut self.cell, self.sheets_to_skip) {
            _ if self.is_over => Ok(Next::Stop),
            (Some(cell), _) => cell.open(tag, self.styles),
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
            ("span", Some(cell)) => {
                cell.fonts.pop();
                cell.shown.set_font(cell.fonts.last().copied());
            }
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
