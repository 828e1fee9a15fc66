//! Reading xlsb. calamine gives the cells and merges; the number formats are read from the records here.

use std::io::Read;

use calamine::{Reader, Xlsb};
use foldhash::HashMap;

use super::cells::{Cells, Format};
use super::package::{Package, Watched};
use super::workbook::{Content, Tab, Workbook, damaged, rect_of};
use super::xls::word;
use crate::error::Result;
use crate::progress::Progress;

// The records of [MS-XLSB] that say which format a cell has.
const ROW: usize = 0;
const CELLS: std::ops::RangeInclusive<usize> = 1..=11;
/// These have no column: each follows the cell before.
const SHORT_CELLS: std::ops::RangeInclusive<usize> = 12..=18;
const FORMAT: usize = 44;
const STYLE: usize = 47;
const SHEET: usize = 156;
const BEGIN_CELL_STYLES: usize = 617;

pub(super) struct Book<'a> {
    book: Xlsb<Watched<'a>>,
    package: Package<'a>,
}

pub(super) fn open<'a>(bytes: &'a [u8], progress: &Progress) -> Result<Book<'a>> {
    let bytes = Watched::new(bytes, progress, true);
    Ok(Book {
        book: Xlsb::new(bytes.clone()).map_err(damaged)?,
        package: Package::open(bytes)?,
    })
}

impl Workbook for Book<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.book.sheets_metadata().iter().map(Tab::from).collect()
    }

    fn read(&mut self, index: usize, name: &str) -> Result<Content> {
        let mut cells = Cells::new();
        let main = self.package.main_part()?;
        let formats = self.formats(&main, &mut cells)?;
        let mut styles = self.cell_styles(&main, index)?.into_iter().peekable();

        let mut reader = self.book.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let place = cell.get_position();
            while styles.next_if(|&(styled, _)| styled < place).is_some() {}
            let format = styles
                .next_if(|&(styled, _)| styled == place)
                .and_then(|(_, style)| formats.get(usize::from(style)));
            cells.add(
                place,
                cell.get_value(),
                format.copied().unwrap_or(cells.general),
            )?;
        }
        drop(reader);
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
}

impl Book<'_> {
    fn formats(&mut self, main: &str, cells: &mut Cells) -> Result<Vec<Format>> {
        let styles = self
            .package
            .relationships(main)?
            .into_iter()
            .find(|relationship| relationship.kind.ends_with("/styles"));
        let Some(styles) = styles else {
            return Ok(Vec::new());
        };
        let (mut codes, mut numbers) = (HashMap::default(), Vec::new());
        self.records(&styles.target, |kind, data| match kind {
            FORMAT => codes.extend(word(data, 0).zip(text(data, 2))),
            // The styles before this are the named ones, which cells do not point to.
            BEGIN_CELL_STYLES => numbers.clear(),
            STYLE => numbers.extend(word(data, 2)),
            _ => {}
        })?;
        Ok(cells.formats(&numbers, &codes))
    }

    /// The style of each cell, in the order of the file.
    fn cell_styles(&mut self, main: &str, index: usize) -> Result<Vec<((u32, u32), u16)>> {
        let mut ids = Vec::new();
        self.records(main, |kind, data| {
            ids.extend(text(data, 8).filter(|_| kind == SHEET))
        })?;
        let part = self
            .package
            .related(main, ids.get(index).map_or("", String::as_str))?;

        let (mut styles, mut row, mut next_col) = (Vec::new(), 0, 0);
        self.records(&part, |kind, data| {
            let cell = match kind {
                _ if CELLS.contains(&kind) => long(data, 0).zip(word(data, 4)),
                _ if SHORT_CELLS.contains(&kind) => word(data, 0).map(|style| (next_col, style)),
                ROW => return (row, next_col) = (long(data, 0).unwrap_or(0), 0),
                _ => None,
            };
            if let Some((col, style)) = cell {
                styles.push(((row, col), style));
                next_col = col.saturating_add(1);
            }
        })?;
        Ok(styles)
    }

    /// A record is its kind and its length, each in groups of seven bits, and then its data.
    fn records(&mut self, part: &str, mut visit: impl FnMut(usize, &[u8])) -> Result<()> {
        let (mut input, mut data) = (self.package.part(part)?, Vec::new());
        while let Some((kind, length)) =
            seven_bit_number(&mut input).zip(seven_bit_number(&mut input))
        {
            data.clear();
            input
                .by_ref()
                .take(length as u64)
                .read_to_end(&mut data)
                .map_err(damaged)?;
            visit(kind, &data);
        }
        Ok(())
    }
}

fn seven_bit_number(input: &mut impl Read) -> Option<usize> {
    let (mut number, mut byte) = (0, [0]);
    for shift in [0, 7, 14, 21] {
        input.read_exact(&mut byte).ok()?;
        number |= usize::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 {
            break;
        }
    }
    Some(number)
}

fn long(data: &[u8], at: usize) -> Option<u32> {
    data.get(at..)?
        .first_chunk()
        .copied()
        .map(u32::from_le_bytes)
}

/// A count of UTF-16 units, and then those.
fn text(data: &[u8], at: usize) -> Option<String> {
    let length = (long(data, at)? as usize).checked_mul(2)?;
    Some(
        encoding_rs::UTF_16LE
            .decode_without_bom_handling(data[at + 4..].get(..length)?)
            .0
            .into(),
    )
}
