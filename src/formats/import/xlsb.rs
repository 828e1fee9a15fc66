//! Reading xlsb, whose parts are those of xlsx as the binary records of [MS-XLSB].

use std::io::{BufRead, BufReader, Read};

use foldhash::HashMap;

use super::binary::{self, Fields};
use super::cells::{Cells, FileValue};
use super::colours::{Colour, Pattern, PatternFill};
use super::formats::{CellFormats, CellStyle, StyleList, font_at};
use super::formula::{Gist, Version};
use super::package::{MOST_SHEETS, Package, Relationships};
use super::rich::RichText;
use super::shared_texts::SharedTexts;
use super::theme;
use super::workbook::{ReadSheet, Tab, Workbook, damaged};
use crate::base::error::{Error, Result};
use crate::formats::scalar::Epoch;
use crate::table::{Borders, Cell, Dimension, EditError, Font, Rgb};

const LONGEST_RECORD: u32 = 16 << 20;

const ROW: u32 = 0;
const BLANK: u32 = 1;
const SHORT_NUMBER: u32 = 2;
const ERROR: u32 = 3;
const BOOLEAN: u32 = 4;
const NUMBER: u32 = 5;
const TEXT: u32 = 6;
const SHARED_TEXT: u32 = 7;
const FORMULA_TEXT: u32 = 8;
const FORMULA_NUMBER: u32 = 9;
const FORMULA_BOOLEAN: u32 = 10;
const FORMULA_ERROR: u32 = 11;
/// These are `BLANK` to `SHARED_TEXT` with no column: each follows the cell before.
const FOLLOWING_BLANK: u32 = 12;
const FOLLOWING_SHARED_TEXT: u32 = 18;
const LISTED_TEXT: u32 = 19;
const FONT: u32 = 43;
const FORMAT: u32 = 44;
const FILL: u32 = 45;
const BORDERS: u32 = 46;
const STYLE: u32 = 47;
const COLUMNS: u32 = 60;
const RICH_TEXT: u32 = 62;
const SHEET_PROPERTIES: u32 = 147;
const PROPERTIES: u32 = 153;
const SHEET: u32 = 156;
const MERGE: u32 = 176;
const SHARED_FORMULA: u32 = 427;
const INDEXED_COLOUR: u32 = 475;
const BEGIN_CELL_STYLES: u32 = 617;
const END_CELL_STYLES: u32 = 618;

pub(super) struct XlsbBook {
    package: Package,
    tabs: Vec<Tab>,
    /// The part of each sheet that has cells.
    parts: Vec<Option<String>>,
    epoch: Epoch,
    formats: CellFormats,
    texts: SharedTexts,
}

pub(super) fn open(mut package: Package, main: &str) -> Result<XlsbBook> {
    let related = package.relationships(main)?;
    let (mut tabs, mut parts, mut epoch) = (Vec::new(), Vec::new(), Epoch::Year1900);
    visit_records(&mut package, main, |kind, mut fields| {
        if kind == PROPERTIES && fields.has_flag(0, 1) {
            epoch = Epoch::Year1904;
        } else if kind == SHEET && tabs.len() < MOST_SHEETS {
            let (state, _id) = (fields.u32()?, fields.u32()?);
            let part = related.sheet(&text(&mut fields)?);
            tabs.push(Tab {
                name: text(&mut fields)?,
                visible: state == 0,
                has_cells: part.is_some(),
            });
            parts.push(part);
        }
        Ok(())
    })?;
    let formats = match related.of_kind("styles", "styles.bin", &package) {
        Some(part) => read_styles(&mut package, &part, &related)?,
        None => CellFormats::default(),
    };
    let mut texts = SharedTexts::default();
    if let Some(part) = related.of_kind("sharedStrings", "sharedStrings.bin", &package) {
        visit_records(&mut package, &part, |kind, mut fields| match kind {
            LISTED_TEXT => texts.push_rich(&rich_text(&mut fields, &formats.fonts)?),
            _ => Ok(()),
        })?;
    }
    Ok(XlsbBook {
        package,
        tabs,
        parts,
        epoch,
        formats,
        texts,
    })
}

fn read_styles(package: &mut Package, part: &str, related: &Relationships) -> Result<CellFormats> {
    // The styles outside these marks are the named ones, which cells do not point to.
    let (mut list, mut in_cell_styles) = (StyleList::default(), false);
    visit_records(package, part, |kind, mut fields| {
        match kind {
            FORMAT => list.add_code(fields.u16()?.into(), text(&mut fields)?),
            BEGIN_CELL_STYLES | END_CELL_STYLES => in_cell_styles = kind == BEGIN_CELL_STYLES,
            FONT => {
                let [flags, weight, script] = [2, 4, 6].map(|at| fields.number_at(at, 2) as u16);
                list.add_font(binary::font(flags, weight, script));
            }
            FILL => list.add_fill(fill(fields)),
            BORDERS => {
                let [top, bottom, left, right] =
                    [1, 11, 21, 31].map(|at| fields.has_flag(at, 0xff));
                list.add_borders(Borders {
                    top,
                    bottom,
                    left,
                    right,
                });
            }
            INDEXED_COLOUR if list.palette.indexed.len() < 64 => {
                list.palette.indexed.push(rgb_at(fields, 0));
            }
            STYLE if in_cell_styles => list.add_style(CellStyle {
                format: fields.number_at(2, 2),
                font: fields.number_at(4, 2),
                fill: fields.number_at(6, 2),
                borders: fields.number_at(8, 2),
                indent: fields.number_at(11, 1) as u8,
                is_centred: fields.is_centred(12),
            }),
            _ => {}
        }
        Ok(())
    })?;
    theme::read_if_used(package, related, &mut list);
    Ok(list.finish())
}

/// Its pattern, and then its colour: how that is named, an index, a tint, and red, green and blue.
fn fill(fields: Fields) -> PatternFill {
    let index = fields.number_at(5, 1);
    PatternFill {
        pattern: Pattern::of(fields.number_at(0, 4)),
        colour: match fields.number_at(4, 1) >> 1 {
            1 => Colour::Indexed(index),
            2 => Colour::Rgb(rgb_at(fields, 8)),
            3 => Colour::Theme(index),
            _ => Colour::Automatic,
        },
        tint: f64::from(fields.number_at(6, 2) as i16) / f64::from(i16::MAX),
    }
}

fn rgb_at(fields: Fields, offset: usize) -> Rgb {
    Rgb([0, 1, 2].map(|part| fields.number_at(offset + part, 1) as u8))
}

impl Workbook for XlsbBook {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn read(&mut self, index: usize) -> Result<ReadSheet> {
        let Some(part) = &self.parts[index] else {
            return Ok(ReadSheet::default());
        };
        let mut reader = XlsbReader {
            formats: &self.formats,
            texts: &self.texts,
            cells: Cells::new(self.epoch),
            row: 0,
            next_col: 0,
            shared_formulas: HashMap::default(),
            waiting: None,
        };
        visit_records(&mut self.package, part, |kind, fields| {
            reader.take(kind, fields)
        })?;
        reader.add_waiting(None)?;
        Ok(reader.cells.finish(&self.formats))
    }
}

struct XlsbReader<'a> {
    formats: &'a CellFormats,
    texts: &'a SharedTexts,
    cells: Cells,
    /// These count from 0, as the records do.
    row: u32,
    next_col: u32,
    /// By the cell that those which share one point to.
    shared_formulas: HashMap<Cell, Gist>,
    waiting: Option<FirstShared>,
}

/// The first cell to share a formula, which only the next record spells out.
struct FirstShared {
    first: Cell,
    cell: Cell,
    kind: u32,
    fields: Vec<u8>,
}

impl XlsbReader<'_> {
    fn take(&mut self, kind: u32, mut fields: Fields) -> Result<()> {
        self.add_waiting((kind == SHARED_FORMULA).then(|| fields.after(16)))?;
        let (kind, col) = match kind {
            BLANK..=FORMULA_ERROR | RICH_TEXT => (kind, fields.u32()?),
            FOLLOWING_BLANK..=FOLLOWING_SHARED_TEXT => {
                (kind - FOLLOWING_BLANK + BLANK, self.next_col)
            }
            _ => return self.take_other(kind, fields),
        };
        self.next_col = col.saturating_add(1);
        let cell = binary::cell(self.row, col);
        // The tokens come after the style, the result and two bytes of flags.
        let tokens = fields.after(match kind {
            FORMULA_TEXT => (fields.number_at(4, 4) as usize)
                .saturating_mul(2)
                .saturating_add(10),
            FORMULA_NUMBER => 14,
            FORMULA_BOOLEAN | FORMULA_ERROR => 7,
            _ => return self.add(cell, kind, fields),
        });
        let formula = match Version::Xlsb.shared_from(tokens) {
            None => Version::Xlsb.gist(tokens, cell),
            Some(first) if let Some(known) = self.shared_formulas.get(&first) => known.clone(),
            Some(first) => {
                let fields = fields.0.into();
                self.waiting = Some(FirstShared {
                    first,
                    cell,
                    kind,
                    fields,
                });
                return Ok(());
            }
        };
        self.cells.note_formula(cell.into(), &formula);
        self.add(cell, kind, fields)
    }

    fn take_other(&mut self, kind: u32, mut fields: Fields) -> Result<()> {
        let cells = &mut self.cells;
        match kind {
            ROW => {
                (self.row, self.next_col) = (fields.u32()?, 0);
                let rows = binary::span(self.row, self.row);
                cells.group(Dimension::Row, rows, fields.number_at(7, 1) & 7);
                if fields.has_flag(7, 0x10) {
                    cells.hide(Dimension::Row, rows);
                }
                if fields.has_flag(7, 0x40) {
                    let format = self.formats.get(fields.u32()? as usize);
                    cells.style_lines(Dimension::Row, rows, format);
                }
            }
            COLUMNS => {
                let [first, last, style] = [0, 4, 12].map(|at| fields.number_at(at, 4));
                let cols = binary::span(first, last);
                cells.group(Dimension::Col, cols, fields.number_at(17, 1) & 7);
                if fields.has_flag(16, 1) {
                    cells.hide(Dimension::Col, cols);
                }
                cells.style_lines(Dimension::Col, cols, self.formats.get(style as usize));
            }
            SHEET_PROPERTIES => {
                cells.place_summaries(fields.has_flag(0, 0x40), fields.has_flag(0, 0x80))
            }
            MERGE => {
                let sides = [fields.u32()?, fields.u32()?, fields.u32()?, fields.u32()?];
                cells.merge(binary::rect(sides))?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds the cell that waits for the `tokens` of its formula, if one does.
    fn add_waiting(&mut self, tokens: Option<Fields>) -> Result<()> {
        let Some(FirstShared {
            first,
            cell,
            kind,
            fields,
        }) = self.waiting.take()
        else {
            return Ok(());
        };
        let formula = tokens.map_or(Gist::unknown(cell), |tokens| {
            Version::Xlsb.gist(tokens, cell)
        });
        self.cells.note_formula(cell.into(), &formula);
        self.shared_formulas.insert(first, formula);
        self.add(cell, kind, Fields(&fields))
    }

    fn add(&mut self, cell: Cell, kind: u32, mut fields: Fields) -> Result<()> {
        let format = self.formats.get(fields.u32()? as usize & 0xff_ffff);
        let mut own_text = RichText::default();
        let data = value(kind, fields, self.texts, &self.formats.fonts, &mut own_text)?;
        self.cells.add(cell, data, format)?;
        Ok(())
    }
}

fn value<'a>(
    kind: u32,
    mut fields: Fields,
    texts: &'a SharedTexts,
    fonts: &[Font],
    own_text: &'a mut RichText,
) -> Result<FileValue<'a>> {
    Ok(match kind {
        SHORT_NUMBER => FileValue::Number(fields.short_number()?),
        NUMBER | FORMULA_NUMBER => FileValue::Number(fields.f64()?),
        BOOLEAN | FORMULA_BOOLEAN => FileValue::Boolean(fields.u8()? != 0),
        ERROR | FORMULA_ERROR => FileValue::Error(binary::error(fields.u8()?)),
        SHARED_TEXT => FileValue::Shared(texts, fields.u32()? as usize),
        TEXT | FORMULA_TEXT => {
            own_text.text = text(&mut fields)?;
            FileValue::Text(&own_text.text)
        }
        RICH_TEXT => {
            *own_text = rich_text(&mut fields, fonts)?;
            FileValue::Rich(own_text)
        }
        _ => FileValue::Blank,
    })
}

/// A record is its kind and its length, each in groups of seven bits, and then its fields.
fn visit_records(
    package: &mut Package,
    part: &str,
    mut visit: impl FnMut(u32, Fields) -> Result<()>,
) -> Result<()> {
    let (mut input, mut record) = (BufReader::new(package.read(part)?), Vec::new());
    while !input.fill_buf().map_err(damaged)?.is_empty() {
        let (kind, length) = (seven_bit_number(&mut input)?, seven_bit_number(&mut input)?);
        if length > LONGEST_RECORD {
            let cause = format!("{}, or a record than 16 MiB", EditError::ValueTooLong);
            return Err(Error::new(cause));
        }
        record.resize(length as usize, 0);
        input.read_exact(&mut record).map_err(damaged)?;
        visit(kind, Fields(&record))?;
    }
    Ok(())
}

fn seven_bit_number(input: &mut impl Read) -> Result<u32> {
    let (mut number, mut byte) = (0, [0]);
    for shift in [0, 7, 14, 21] {
        input.read_exact(&mut byte).map_err(damaged)?;
        number |= u32::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 {
            break;
        }
    }
    Ok(number)
}

/// A count of UTF-16 units, and then those. The greatest count means no text.
fn text(fields: &mut Fields) -> Result<String> {
    let units = Some(fields.u32()?).filter(|&units| units != u32::MAX);
    let bytes = fields.bytes((units.unwrap_or(0) as usize).saturating_mul(2))?;
    Ok(encoding_rs::UTF_16LE
        .decode_without_bom_handling(bytes)
        .0
        .into())
}

/// Flags, a text, and then its fonts and phonetic guides.
fn rich_text(fields: &mut Fields, fonts: &[Font]) -> Result<RichText> {
    let (has_runs, text) = (fields.u8()? & 1 != 0, text(fields)?);
    let count = if has_runs {
        fields.u32().unwrap_or(0)
    } else {
        0
    };
    let runs = fields.0.chunks_exact(4).take(count as usize).map(|run| {
        let [start, font] = [0, 2].map(|at| Fields(run).number_at(at, 2) as usize);
        (start, font_at(fonts, font))
    });
    Ok(RichText::of_units(text, runs))
}
