//! Reading xlsb, whose parts are those of xlsx as the binary records of [MS-XLSB].

use std::io::{BufRead, BufReader, Read};

use super::binary::{self, Fields};
use super::cells::{Cells, Data, SharedTexts};
use super::formats::{Formats, StyleList};
use super::package::{MOST_SHEETS, Package};
use super::workbook::{Content, Tab, Workbook, damaged};
use crate::base::error::{Error, Result};
use crate::formats::scalar::Epoch;
use crate::table::{Dimension, EditError};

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
const FORMAT: u32 = 44;
const STYLE: u32 = 47;
const COLUMNS: u32 = 60;
const RICH_TEXT: u32 = 62;
const PROPERTIES: u32 = 153;
const SHEET: u32 = 156;
const MERGE: u32 = 176;
const BEGIN_CELL_STYLES: u32 = 617;
const END_CELL_STYLES: u32 = 618;

pub(super) struct Book {
    package: Package,
    tabs: Vec<Tab>,
    /// The part of each sheet that has cells.
    parts: Vec<Option<String>>,
    epoch: Epoch,
    formats: Formats,
    texts: SharedTexts,
}

pub(super) fn open(mut package: Package, main: &str) -> Result<Book> {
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
        Some(part) => read_styles(&mut package, &part)?,
        None => Formats::default(),
    };
    let mut texts = SharedTexts::default();
    if let Some(part) = related.of_kind("sharedStrings", "sharedStrings.bin", &package) {
        visit_records(&mut package, &part, |kind, mut fields| match kind {
            LISTED_TEXT => texts.push(&rich_text(&mut fields)?),
            _ => Ok(()),
        })?;
    }
    Ok(Book {
        package,
        tabs,
        parts,
        epoch,
        formats,
        texts,
    })
}

fn read_styles(package: &mut Package, part: &str) -> Result<Formats> {
    // The styles outside these marks are the named ones, which cells do not point to.
    let (mut list, mut in_cell_styles) = (StyleList::default(), false);
    visit_records(package, part, |kind, mut fields| {
        match kind {
            FORMAT => list.add_code(fields.u16()?.into(), text(&mut fields)?),
            BEGIN_CELL_STYLES | END_CELL_STYLES => in_cell_styles = kind == BEGIN_CELL_STYLES,
            STYLE if in_cell_styles => {
                let (_parent, number) = (fields.u16()?, fields.u16()?);
                list.add_style(number.into(), fields.is_centred(8));
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(list.finish())
}

impl Workbook for Book {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn read(&mut self, index: usize) -> Result<Content> {
        let Some(part) = &self.parts[index] else {
            return Ok(Content::default());
        };
        let mut cells = Cells::new(self.epoch);
        let (mut row, mut next_col) = (0, 0);
        visit_records(&mut self.package, part, |kind, mut fields| {
            let (kind, col) = match kind {
                BLANK..=FORMULA_ERROR | RICH_TEXT => (kind, fields.u32()?),
                FOLLOWING_BLANK..=FOLLOWING_SHARED_TEXT => {
                    (kind - FOLLOWING_BLANK + BLANK, next_col)
                }
                ROW => {
                    (row, next_col) = (fields.u32()?, 0);
                    if fields.has_flag(7, 0x10) {
                        cells.hide(Dimension::Row, binary::span(row, row));
                    }
                    return Ok(());
                }
                COLUMNS if fields.has_flag(16, 1) => {
                    cells.hide(Dimension::Col, binary::span(fields.u32()?, fields.u32()?));
                    return Ok(());
                }
                MERGE => {
                    let sides = [fields.u32()?, fields.u32()?, fields.u32()?, fields.u32()?];
                    return cells.merge(binary::rect(sides));
                }
                _ => return Ok(()),
            };
            next_col = col.saturating_add(1);
            let format = self.formats.get(fields.u32()? as usize & 0xff_ffff);
            let mut own_text = String::new();
            let data = value(kind, fields, &self.texts, &mut own_text)?;
            cells.add(binary::cell(row, col), data, format)?;
            Ok(())
        })?;
        Ok(cells.finish(&self.formats))
    }
}

fn value<'a>(
    kind: u32,
    mut fields: Fields,
    texts: &'a SharedTexts,
    own_text: &'a mut String,
) -> Result<Data<'a>> {
    Ok(match kind {
        SHORT_NUMBER => Data::Number(fields.short_number()?),
        NUMBER | FORMULA_NUMBER => Data::Number(fields.f64()?),
        BOOLEAN | FORMULA_BOOLEAN => Data::Boolean(fields.u8()? != 0),
        ERROR | FORMULA_ERROR => binary::error(fields.u8()?),
        SHARED_TEXT => Data::Shared(texts, fields.u32()? as usize),
        TEXT | FORMULA_TEXT => {
            *own_text = text(&mut fields)?;
            Data::Text(own_text)
        }
        RICH_TEXT => {
            *own_text = rich_text(&mut fields)?;
            Data::Text(own_text)
        }
        _ => Data::Blank,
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
fn rich_text(fields: &mut Fields) -> Result<String> {
    fields.u8()?;
    text(fields)
}
