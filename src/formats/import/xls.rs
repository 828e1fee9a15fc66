//! Reading xls. calamine gives the cells and merges; the number formats are read from the records here.

use std::io::{Cursor, Read};

use calamine::{Data, DataRef, Reader, Xls, XlsError, XlsOptions};
use foldhash::HashMap;

use super::cells::Cells;
use super::workbook::{Content, Tab, Workbook, damaged, protected, rect_of};
use crate::error::{Error, Result};
use crate::phrase::thousands;
use crate::table::Size;

/// calamine lays out every sheet in full, at some 56 bytes for each cell of its used area.
const MOST_CELLS: usize = 4_000_000;

// The records of [MS-XLS] that say which format a cell has.
const FORMULA: u16 = 0x0006;
const END: u16 = 0x000a;
const SHEET: u16 = 0x0085;
const MANY_SHORT_NUMBERS: u16 = 0x00bd;
const CELL_STYLE: u16 = 0x00e0;
const NUMBER: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027e;
const FORMAT: u16 = 0x041e;
const BEGIN: u16 = 0x0809;

pub(super) struct Book<'a> {
    book: Xls<Cursor<&'a [u8]>>,
    stream: Vec<u8>,
}

pub(super) fn open(bytes: &[u8]) -> Result<Book<'_>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    let mut stream = Vec::new();
    file.open_stream("Workbook")
        .or_else(|_| file.open_stream("Book"))
        .and_then(|mut part| part.read_to_end(&mut stream))
        .map_err(damaged)?;
    const PASSWORD: u16 = 0x002f;
    if records(&stream, 0).any(|(kind, _)| kind == PASSWORD) {
        return Err(protected());
    }
    let mut options = XlsOptions::default();
    // A file that is large in earnest spends some bytes on each cell.
    options.max_cells = MOST_CELLS.max(bytes.len());
    let book = Xls::new_with_options(Cursor::new(bytes), options).map_err(|error| match error {
        XlsError::CellLimitExceeded { max, .. } => {
            let cause = format!(
                "its sheets span more than {} cells, the limit for an xls file of this size",
                thousands(max as u64)
            );
            Error::new(cause).with_hint("save it as xlsx, whose empty cells cost nothing")
        }
        error => damaged(error),
    })?;
    Ok(Book { book, stream })
}

impl Workbook for Book<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.book.sheets_metadata().iter().map(Tab::from).collect()
    }

    fn read(&mut self, index: usize, name: &str) -> Result<Content> {
        let mut cells = Cells::new();
        let globals = Globals::read(&self.stream);
        let formats = cells.formats(&globals.styles, &globals.codes);
        let styles = globals
            .sheets
            .get(index)
            .map(|&start| cell_styles(&self.stream, start))
            .unwrap_or_default();

        let range = self.book.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, col, data) in range.used_cells() {
            let place = (top + row as u32, left + col as u32);
            let format = styles
                .get(&place)
                .and_then(|&style| formats.get(usize::from(style)))
                .copied();
            cells.add(place, &borrowed(data), format.unwrap_or(cells.general))?;
        }
        cells.sheet.merges = self
            .book
            .merge_cells_by_sheet_name(name)
            .map_err(damaged)?
            .iter()
            .map(rect_of)
            .collect();
        Ok(Content {
            sheet: cells.sheet,
            uncomputed: 0,
        })
    }

    fn edge(&self) -> Size {
        Size {
            rows: 65_536,
            cols: 256,
        }
    }
}

fn borrowed(data: &Data) -> DataRef<'_> {
    match *data {
        Data::Int(number) => DataRef::Int(number),
        Data::Float(number) => DataRef::Float(number),
        Data::String(ref text) | Data::DateTimeIso(ref text) | Data::DurationIso(ref text) => {
            DataRef::SharedString(text)
        }
        Data::Bool(truth) => DataRef::Bool(truth),
        Data::DateTime(moment) => DataRef::DateTime(moment),
        Data::Error(ref error) => DataRef::Error(error.clone()),
        Data::Empty => DataRef::Empty,
    }
}

#[derive(Default)]
struct Globals {
    codes: HashMap<u16, String>,
    /// The number of each cell style's format.
    styles: Vec<u16>,
    /// Where each sheet's records start.
    sheets: Vec<usize>,
}

impl Globals {
    fn read(stream: &[u8]) -> Globals {
        let (mut globals, mut is_unicode) = (Globals::default(), true);
        for (kind, data) in records(stream, 0) {
            match (kind, data) {
                (BEGIN, _) => is_unicode = word(data, 0) == Some(0x0600),
                (CELL_STYLE, _) => globals.styles.extend(word(data, 2)),
                (SHEET, &[a, b, c, d, ..]) => globals
                    .sheets
                    .push(u32::from_le_bytes([a, b, c, d]) as usize),
                (FORMAT, &[a, b, ref text @ ..]) => {
                    let code = match text {
                        [_, _, 1, wide @ ..] if is_unicode => {
                            encoding_rs::UTF_16LE.decode_without_bom_handling(wide).0
                        }
                        _ => encoding_rs::mem::decode_latin1(
                            text.get(if is_unicode { 3 } else { 1 }..)
                                .unwrap_or_default(),
                        ),
                    };
                    globals
                        .codes
                        .insert(u16::from_le_bytes([a, b]), code.into());
                }
                _ => {}
            }
        }
        globals
    }
}

/// The style of each number on the sheet whose records begin at `start`.
fn cell_styles(stream: &[u8], start: usize) -> HashMap<(u32, u32), u16> {
    let mut styles = HashMap::default();
    for (kind, data) in records(stream, start) {
        let count = match kind {
            NUMBER | SHORT_NUMBER | FORMULA => 1,
            MANY_SHORT_NUMBERS => data.len().saturating_sub(6) / 6,
            _ => 0,
        };
        let nth = |n: usize| {
            Some((
                (word(data, 0)?.into(), u32::from(word(data, 2)?) + n as u32),
                word(data, 4 + 6 * n)?,
            ))
        };
        styles.extend((0..count).filter_map(nth));
    }
    styles
}

/// The kind and data of each record from `start` to the first end mark, before which all cells lie.
fn records(stream: &[u8], start: usize) -> impl Iterator<Item = (u16, &[u8])> {
    let mut rest = stream.get(start..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (kind, length) = (word(rest, 0).filter(|&kind| kind != END)?, word(rest, 2)?);
        let (data, after) = rest[4..].split_at_checked(length.into())?;
        rest = after;
        Some((kind, data))
    })
}

pub(super) fn word(data: &[u8], at: usize) -> Option<u16> {
    data.get(at..)?
        .first_chunk()
        .copied()
        .map(u16::from_le_bytes)
}
