//! One worksheet of an xls file: its cells, its merges, and its hidden and grouped lines.

use foldhash::HashMap;

use super::records::{Continued, XlsEncoding, XlsRecords};
use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::formats::import::binary::{self, Fields};
use crate::formats::import::cells::{Cells, FileValue};
use crate::formats::import::formats::CellFormats;
use crate::formats::import::formula::{Gist, Version};
use crate::formats::import::shared_texts::SharedTexts;
use crate::formats::import::text::BY_LANGUAGE;
use crate::formats::import::workbook::{ReadSheet, cut_short, damaged};
use crate::formats::scalar::Epoch;
use crate::table::{Cell, Dimension, Size, Span};

pub(super) const BEGIN: u16 = 0x0809;
pub(super) const END: u16 = 0x000a;
const FORMULA: u16 = 0x0006;
const COLUMNS: u16 = 0x007d;
const SETTINGS: u16 = 0x0081;
const SHORT_NUMBERS: u16 = 0x00bd;
const BLANKS: u16 = 0x00be;
const RICH_TEXT: u16 = 0x00d6;
const MERGES: u16 = 0x00e5;
const SHARED_TEXT: u16 = 0x00fd;
const BLANK: u16 = 0x0201;
const NUMBER: u16 = 0x0203;
const TEXT: u16 = 0x0204;
const BOOLEAN_OR_ERROR: u16 = 0x0205;
const FORMULA_TEXT: u16 = 0x0207;
const ROW: u16 = 0x0208;
const ARRAY: u16 = 0x0221;
const SHORT_NUMBER: u16 = 0x027e;
const SHARED_FORMULA: u16 = 0x04bc;
/// The numbers that Excel 3 and 4 gave `FORMULA`, which some later writers kept.
const FORMULA_3: u16 = 0x0206;
const FORMULA_4: u16 = 0x0406;

/// What all sheets of a workbook share.
pub(super) struct XlsGlobals {
    pub(super) spelling: XlsEncoding,
    pub(super) epoch: Epoch,
    pub(super) formats: CellFormats,
    pub(super) texts: SharedTexts,
}

pub(super) fn read(
    mut records: XlsRecords,
    shared: &XlsGlobals,
    progress: &Progress,
) -> Result<ReadSheet> {
    let mut reader = XlsReader {
        shared,
        cells: Cells::new(shared.epoch),
        awaiting_text: None,
        first_guess: None,
        shared_formulas: HashMap::default(),
        empty_results: Vec::new(),
        has_odd_empty_result: false,
    };
    // The first record is BEGIN. Its high byte is a version, which may differ from the workbook's.
    if records.next()?.0 & 0xff != BEGIN & 0xff {
        return Err(damaged("a sheet is not where it should be"));
    }
    // A chart on the sheet has its own begin and end, and cells that are not the sheet's.
    let mut depth = 1u32;
    while depth > 0 && !records.0.is_empty() {
        progress.check()?;
        match records.next()? {
            (BEGIN, _) => depth += 1,
            (END, _) => depth -= 1,
            (kind, fields) if depth == 1 => reader.take(kind, fields, records)?,
            _ => {}
        }
    }
    reader.await_text(None);
    let mut content = reader.cells.finish(&shared.formats);
    // Programs that work out no formula, such as xlwt, store an empty text for each.
    if reader.has_odd_empty_result && reader.empty_results.len() as u64 == content.formulas {
        let cells = reader
            .empty_results
            .into_iter()
            .filter(|&cell| Size::MAX.holds(cell));
        content.sheet.formulas.missing = cells.collect();
    }
    if depth > 0 {
        content
            .doubts
            .push(cut_short("the sheet has no end mark", &content));
    }
    if let Some(cell) = reader.first_guess {
        let encoding = shared
            .spelling
            .encoding
            .unwrap_or(encoding_rs::WINDOWS_1252)
            .name();
        let doubt = Doubt::new(
            DoubtKind::Encoding,
            format!("text such as that of {cell} may be garbled, since its encoding is not known"),
            format!("name it with `--encoding`: {BY_LANGUAGE}"),
        );
        content
            .doubts
            .push(doubt.guessing(format!("it is read as {encoding}")));
    }
    Ok(content)
}

struct XlsReader<'a> {
    shared: &'a XlsGlobals,
    cells: Cells,
    /// A formula whose result is a text in a later record, and its style.
    awaiting_text: Option<(Cell, u16)>,
    first_guess: Option<Cell>,
    /// Each shared formula, by the cell that its users point to.
    shared_formulas: HashMap<Cell, Gist>,
    /// The formulas whose stored result is an empty text.
    empty_results: Vec<Cell>,
    /// Whether one of them could not really give an empty text, as `SUM` cannot.
    has_odd_empty_result: bool,
}

impl XlsReader<'_> {
    fn take<'r>(
        &mut self,
        kind: u16,
        mut fields: Fields<'r>,
        following: XlsRecords<'r>,
    ) -> Result<()> {
        match kind {
            ROW => {
                let row = fields.number_at(0, 2);
                let style = fields
                    .has_flag(12, 0x80)
                    .then(|| fields.number_at(14, 2) & 0xfff);
                let is_hidden = fields.has_flag(12, 0x20);
                self.take_lines(Dimension::Row, binary::span(row, row), is_hidden, style);
                let level = fields.number_at(12, 1) & 7;
                self.cells
                    .group(Dimension::Row, binary::span(row, row), level);
            }
            COLUMNS => {
                let [first, last, style] = [0, 2, 6].map(|offset| fields.number_at(offset, 2));
                let cols = binary::span(first, last);
                self.take_lines(Dimension::Col, cols, fields.has_flag(8, 1), Some(style));
                self.cells
                    .group(Dimension::Col, cols, fields.number_at(9, 1) & 7);
            }
            SETTINGS => self
                .cells
                .place_summaries(fields.has_flag(0, 0x40), fields.has_flag(0, 0x80)),
            MERGES => {
                let count = usize::from(fields.u16()?);
                for _ in 0..count.min(fields.0.len() / 8) {
                    let sides = [fields.u16()?, fields.u16()?, fields.u16()?, fields.u16()?];
                    self.cells.merge(binary::rect(sides))?;
                }
            }
            SHORT_NUMBERS | BLANKS => {
                let mut cell = binary::cell(fields.u16()?, fields.u16()?);
                // The last two bytes are the last column.
                while fields.0.len() > 2 {
                    let style = fields.u16()?;
                    let data = match kind {
                        BLANKS => FileValue::Blank,
                        _ => FileValue::Number(fields.short_number()?),
                    };
                    self.add(cell, style, data)?;
                    cell.col += 1;
                }
            }
            FORMULA_TEXT => {
                if let Some((cell, style)) = self.awaiting_text.take() {
                    self.add_text(kind, cell, style, Continued { fields, following })?;
                }
            }
            TEXT | RICH_TEXT => {
                let (cell, style) = (binary::cell(fields.u16()?, fields.u16()?), fields.u16()?);
                self.add_text(kind, cell, style, Continued { fields, following })?;
            }
            FORMULA | FORMULA_3 | FORMULA_4 => {
                self.note_formula(fields, following);
                self.add_value(kind, fields)?;
            }
            BLANK | NUMBER | SHORT_NUMBER | SHARED_TEXT | BOOLEAN_OR_ERROR => {
                self.add_value(kind, fields)?
            }
            _ => {}
        }
        Ok(())
    }

    fn take_lines(
        &mut self,
        dimension: Dimension,
        lines: Span,
        is_hidden: bool,
        style: Option<u32>,
    ) {
        if is_hidden {
            self.cells.hide(dimension, lines);
        }
        if let Some(style) = style {
            let format = self.shared.formats.get(style as usize);
            self.cells.style_lines(dimension, lines, format);
        }
    }

    /// A formula that several cells share is spelled out in the record after the first one's.
    fn note_formula(&mut self, fields: Fields, mut following: XlsRecords) {
        let cell = binary::cell(fields.number_at(0, 2), fields.number_at(2, 2));
        let version = match self.shared.spelling.is_unicode {
            true => Version::Excel97,
            false => Version::Excel5,
        };
        let tokens = fields.after(20);
        let gist = match version.shared_from(tokens) {
            Some(first) => {
                &*self
                    .shared_formulas
                    .entry(first)
                    .or_insert_with(|| match following.next() {
                        Ok((SHARED_FORMULA, shared)) => version.gist(shared.after(8), cell),
                        Ok((ARRAY, array)) => version.gist(array.after(12), cell).of_array(),
                        _ => Gist::unknown(cell),
                    })
            }
            None => &version.gist(tokens, cell),
        };
        self.cells.note_formula(cell.into(), gist);
        if let [3, _, _, _, _, _, 0xff, 0xff, ..] = fields.after(6).0 {
            self.empty_results.push(cell);
            self.has_odd_empty_result |= !gist.may_be_empty;
        }
    }

    fn add_value(&mut self, kind: u16, mut fields: Fields) -> Result<()> {
        let (cell, style) = (binary::cell(fields.u16()?, fields.u16()?), fields.u16()?);
        let data = match (kind, fields.0) {
            (BLANK, _) => FileValue::Blank,
            (NUMBER, _) => FileValue::Number(fields.f64()?),
            (SHORT_NUMBER, _) => FileValue::Number(fields.short_number()?),
            (SHARED_TEXT, _) => FileValue::Shared(&self.shared.texts, fields.u32()? as usize),
            (BOOLEAN_OR_ERROR, &[truth, 0, ..]) => FileValue::Boolean(truth != 0),
            (BOOLEAN_OR_ERROR, _) => FileValue::Error(binary::error(fields.u8()?)),
            // A formula's result that is no number is written as a NaN, with its type first.
            (_, &[sort, _, value, _, _, _, 0xff, 0xff, ..]) => match sort {
                0 => {
                    self.await_text(Some((cell, style)));
                    return Ok(());
                }
                1 => FileValue::Boolean(value != 0),
                2 => FileValue::Error(binary::error(value)),
                _ => FileValue::Blank,
            },
            _ => FileValue::Number(fields.f64()?),
        };
        self.add(cell, style, data)
    }

    /// Sets the formula whose text comes next. One that was still waiting is noted as having no result.
    fn await_text(&mut self, formula: Option<(Cell, u16)>) {
        if let Some((cell, _)) = std::mem::replace(&mut self.awaiting_text, formula) {
            self.cells.note_missing(cell.into());
        }
    }

    fn add_text(&mut self, kind: u16, cell: Cell, style: u16, mut record: Continued) -> Result<()> {
        let length = record.fields.u16()?.into();
        let (spelling, fonts) = (self.shared.spelling, &self.shared.formats.fonts);
        let read = record.text(length, spelling, fonts);
        let (mut text, is_guess) = read.map_err(|error| error.at(cell))?;
        if kind == RICH_TEXT {
            let width = if spelling.is_unicode { 2 } else { 1 };
            if let Ok(count) = record.fields.bytes(width) {
                let count = Fields(count).number_at(0, width) as usize;
                text = record.with_runs(text.text, count, width, fonts);
            }
        }
        if is_guess {
            self.first_guess.get_or_insert(cell);
        }
        self.add(cell, style, FileValue::Rich(&text))
    }

    fn add(&mut self, cell: Cell, style: u16, data: FileValue) -> Result<()> {
        self.cells
            .add(cell, data, self.shared.formats.get(style.into()))?;
        Ok(())
    }
}
