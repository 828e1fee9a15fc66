//! One worksheet of an xlsx file: its cells, its merges, and its hidden and grouped lines.

use foldhash::HashMap;

use super::escapes::unescape_runs;
use super::plain::{PlainCell, PlainRow};
use super::texts::open_in_text;
use crate::base::error::Result;
use crate::formats::import::cells::{Cells, FileValue};
use crate::formats::import::formats::CellFormats;
use crate::formats::import::formula::{Gist, ReferenceStyle};
use crate::formats::import::rich::RichText;
use crate::formats::import::shared_texts::SharedTexts;
use crate::formats::import::workbook::{ReadSheet, damaged};
use crate::formats::import::xml::{self, Next, Tag, Visitor};
use crate::formats::range_of;
use crate::formats::scalar::Epoch;
use crate::table::{Cell, Dimension, Rect, Span};

pub(super) struct XlsxReader<'a> {
    formats: &'a CellFormats,
    texts: &'a SharedTexts,
    cells: Cells,
    /// The cell read last. One that gives no address follows it.
    at: Cell,
    in_row: bool,
    cell: Option<XlsxCell>,
    /// What the open cell has in `<v>` or `<is>`.
    value: RichText,
    in_value: bool,
    /// Whether a formula has stored 0.
    has_zero_result: bool,
    /// The cells that the open cell's formula fills, if it is an array or a data table.
    array: Option<Rect>,
    /// What the open cell has in `<f>`, and its number if other cells share it.
    formula: String,
    in_formula: bool,
    shared_as: Option<u32>,
    shared_formulas: HashMap<u32, Gist>,
}

#[derive(Clone, Copy, Default)]
struct XlsxCell {
    kind: CellType,
    style: usize,
    has_formula: bool,
    has_value: bool,
}

/// A cell's `t` attribute.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum CellType {
    #[default]
    Number,
    Shared,
    Text,
    Boolean,
    Error,
    Iso,
}

impl CellType {
    pub(super) fn of(name: &[u8]) -> CellType {
        match name {
            b"s" => CellType::Shared,
            b"str" | b"inlineStr" => CellType::Text,
            b"b" => CellType::Boolean,
            b"e" => CellType::Error,
            b"d" => CellType::Iso,
            _ => CellType::Number,
        }
    }
}

impl<'a> XlsxReader<'a> {
    pub(super) fn new(epoch: Epoch, formats: &'a CellFormats, texts: &'a SharedTexts) -> Self {
        let mut cells = Cells::new(epoch);
        cells.follows_other_sheets = true;
        XlsxReader {
            formats,
            texts,
            cells,
            at: Cell { row: 0, col: 0 },
            in_row: false,
            cell: None,
            value: RichText::default(),
            in_value: false,
            has_zero_result: false,
            array: None,
            formula: String::new(),
            in_formula: false,
            shared_as: None,
            shared_formulas: HashMap::default(),
        }
    }

    pub(super) fn finish(self) -> ReadSheet {
        ReadSheet {
            has_doubtful_zero: self.has_zero_result,
            ..self.cells.finish(self.formats)
        }
    }

    fn open_row(&mut self, tag: &Tag) {
        let (mut row, mut is_hidden) = (self.at.row.saturating_add(1), false);
        let (mut style, mut is_styled, mut level) = (0, false, 0);
        for (name, value) in tag.attributes() {
            match name {
                "r" => row = value.trim().parse().unwrap_or(row),
                "hidden" => is_hidden = xml::is_true(&value),
                "s" => style = value.trim().parse().unwrap_or(0),
                "outlineLevel" => level = value.trim().parse().unwrap_or(0),
                "customFormat" => is_styled = xml::is_true(&value),
                _ => {}
            }
        }
        self.start_row(PlainRow {
            row,
            is_hidden,
            level,
            style: is_styled.then_some(style),
        });
    }

    #[inline]
    fn start_row(
        &mut self,
        PlainRow {
            row,
            is_hidden,
            level,
            style,
        }: PlainRow,
    ) {
        if is_hidden {
            self.cells.hide(Dimension::Row, Span::one(row));
        }
        self.cells.group(Dimension::Row, Span::one(row), level);
        if let Some(style) = style {
            let format = self.formats.get(style as usize);
            self.cells
                .style_lines(Dimension::Row, Span::one(row), format);
        }
        (self.at, self.in_row) = (Cell { row, col: 0 }, true);
    }

    fn open_columns(&mut self, tag: &Tag) {
        let first = tag.number("min").unwrap_or(0);
        let cols = Span::between(first, tag.number("max").unwrap_or(first));
        if tag.is_true("hidden") {
            self.cells.hide(Dimension::Col, cols);
        }
        let level = tag.number("outlineLevel").unwrap_or(0);
        self.cells.group(Dimension::Col, cols, level);
        if let Some(style) = tag.number("style") {
            let format = self.formats.get(style as usize);
            self.cells.style_lines(Dimension::Col, cols, format);
        }
    }

    fn open_cell(&mut self, tag: &Tag) -> Result<()> {
        let mut cell = XlsxCell::default();
        self.at.col = self.at.col.saturating_add(1);
        for (name, value) in tag.attributes() {
            match name {
                "r" if !value.is_empty() => {
                    let unknown = || damaged("a cell has no proper address");
                    self.at = range_of(&value).ok_or_else(unknown)?.top_left();
                }
                "s" => cell.style = value.trim().parse().unwrap_or(0),
                "t" => cell.kind = CellType::of(value.as_bytes()),
                _ => {}
            }
        }
        self.value.clear();
        self.cell = Some(cell);
        Ok(())
    }

    /// Only the first of the cells that share a formula spells it out.
    fn note_formula(&mut self) {
        let shared = self.shared_as.filter(|_| self.formula.is_empty());
        if let Some(gist) = shared.and_then(|number| self.shared_formulas.get(&number)) {
            return self.cells.note_formula(self.at.into(), gist);
        }
        let gist = match &*self.formula {
            "" => Gist::unknown(self.at),
            text => ReferenceStyle::A1.gist(text, self.at),
        };
        match self.array {
            Some(cells) => self.cells.note_formula(cells, &gist.of_array()),
            None => {
                self.cells.note_formula(self.at.into(), &gist);
                self.shared_formulas
                    .extend(self.shared_as.map(|number| (number, gist)));
            }
        }
    }

    fn close_cell(&mut self, cell: XlsxCell) -> Result<()> {
        if cell.has_formula {
            self.note_formula();
        }
        let mut value = std::mem::take(&mut self.value);
        if cell.kind == CellType::Text {
            unescape_runs(&mut value);
            self.add(cell, FileValue::Rich(&value))?;
        } else {
            self.add(cell, self.data(cell.kind, &value.text))?;
        }
        self.has_zero_result |= cell.has_formula && value.text.trim_ascii() == "0";
        self.value = value;
        Ok(())
    }

    #[inline]
    fn data<'v>(&self, kind: CellType, value: &'v str) -> FileValue<'v>
    where
        'a: 'v,
    {
        match kind {
            CellType::Text => FileValue::Text(value),
            _ if value.trim_ascii().is_empty() => FileValue::Blank,
            CellType::Number => FileValue::Digits(value),
            CellType::Shared => {
                FileValue::Shared(self.texts, value.trim_ascii().parse().unwrap_or(usize::MAX))
            }
            CellType::Boolean => FileValue::Boolean(xml::is_true(value)),
            CellType::Error => FileValue::Error(value),
            CellType::Iso => FileValue::Iso(value),
        }
    }

    #[inline]
    fn add(&mut self, cell: XlsxCell, data: FileValue) -> Result<()> {
        let added = self
            .cells
            .add(self.at, data, self.formats.get(cell.style))?;
        // A result that is text may be empty, and is stored all the same.
        let is_stored_text =
            cell.has_value && matches!(data, FileValue::Rich(_) | FileValue::Shared(..));
        if cell.has_formula && added.is_none() && !is_stored_text {
            self.cells.note_missing(self.at.into());
        }
        Ok(())
    }
}

impl Visitor for XlsxReader<'_> {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match (tag.name(), &mut self.cell) {
            ("v", Some(cell)) if !cell.has_value => (cell.has_value, self.in_value) = (true, true),
            ("is", Some(cell)) => {
                (cell.kind, cell.has_value) = (CellType::Text, true);
                self.value.clear();
            }
            ("t", Some(_)) => self.in_value = true,
            ("f", Some(cell)) => {
                (cell.has_formula, self.in_formula) = (true, true);
                self.formula.clear();
                self.shared_as = tag.number("si");
                let is_array = tag.is("t", "array") || tag.is("t", "dataTable");
                let array = is_array.then(|| range_of(&tag.string("ref"))).flatten();
                self.array = array.filter(|cells| cells.top_left() == self.at);
            }
            ("c", None) => self.open_cell(tag)?,
            ("row", None) => self.open_row(tag),
            (_, Some(_)) => return Ok(open_in_text(&mut self.value, tag)),
            ("col", None) => self.open_columns(tag),
            ("mergeCell", None) => {
                if let Some(rect) = tag.get("ref").and_then(|range| range_of(&range)) {
                    self.cells.merge(rect)?;
                }
            }
            ("outlinePr", None) => {
                let holds = |name| tag.get(name).is_none_or(|value| xml::is_true(&value));
                self.cells
                    .place_summaries(holds("summaryBelow"), holds("summaryRight"));
            }
            (
                "worksheet" | "macrosheet" | "sheetPr" | "sheetData" | "cols" | "mergeCells",
                None,
            ) => {}
            _ => return Ok(Next::Skip),
        }
        Ok(Next::Enter)
    }

    fn close(&mut self, name: &str) -> Result<()> {
        (self.in_value, self.in_formula) = (false, false);
        self.in_row &= name != "row";
        match self.cell.take_if(|_| name == "c") {
            Some(cell) => self.close_cell(cell),
            None => Ok(()),
        }
    }

    fn text(&mut self, text: &str) -> Result<()> {
        if self.in_value {
            xml::append(&mut self.value.text, text).map_err(|error| error.at(self.at))?;
        } else if self.in_formula {
            xml::append(&mut self.formula, text).map_err(|error| error.at(self.at))?;
        }
        Ok(())
    }

    fn read_ahead(&mut self, ahead: &[u8]) -> Result<usize> {
        let mut rest = ahead;
        while self.in_row && self.cell.is_none() {
            if let Some(plain) = PlainCell::at_start_of(rest) {
                self.at = plain.address;
                let cell = XlsxCell {
                    kind: CellType::of(plain.kind),
                    style: plain.style as usize,
                    ..XlsxCell::default()
                };
                self.add(cell, self.data(cell.kind, plain.value))?;
                rest = plain.after;
            } else if let Some((row, after)) = PlainRow::next_in(rest) {
                self.start_row(row);
                rest = after;
            } else {
                break;
            }
        }
        Ok(ahead.len() - rest.len())
    }
}
