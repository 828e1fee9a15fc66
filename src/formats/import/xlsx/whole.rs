//! Reading all the values and formulas of an xlsx file, in order to work those out.

use std::sync::Arc;

use foldhash::HashMap;

use super::escapes::unescape;
use super::plain::{PlainCell, PlainRow};
use super::sheet::CellType;
use crate::base::error::Result;
use crate::formats::formulas::{
    BookCell, BookFormula, BookSheet, BookTable, Scalar, WrittenFormula,
};
use crate::formats::import::package::Package;
use crate::formats::import::shared_texts::SharedTexts;
use crate::formats::import::xml::{self, Next, Tag, Visitor};
use crate::formats::range_of;
use crate::formats::scalar::{Epoch, IsoValue};
use crate::table::{Cell, CellSet, EditError, Rect, Size};

/// Whether a stored 0 may only stand in for a result. XlsxWriter, and so pandas, works out no formula:
/// it stores 0 for each that it is given no result for, and asks to have the workbook recalculated.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Zeros {
    /// The file does not ask to be recalculated, so each 0 is a real result.
    Results,
    /// Another program wrote it and asks. The zeros are stand-ins if no formula has another result.
    StandInsIfAll,
    /// XlsxWriter wrote it.
    StandIns,
}

pub(super) struct WholeReader<'a> {
    texts: &'a SharedTexts,
    /// Those of `texts` that cells have had so far.
    known: HashMap<usize, Arc<str>>,
    epoch: Epoch,
    sheet: BookSheet,
    at: Cell,
    in_row: bool,
    cell: Option<WholeCell>,
    /// What the open cell has in `<v>` or `<is>`, and in `<f>`.
    value: String,
    formula: String,
    within: Within,
    /// The formulas that have stored 0, by their index.
    zeros: Vec<usize>,
    has_real_result: bool,
}

#[derive(Default)]
struct WholeCell {
    kind: CellType,
    style: u32,
    has_value: bool,
    can_spill: bool,
    /// The `t`, `si` and `ref` of its formula.
    formula: Option<(String, Option<u32>, Option<Rect>)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Nothing,
    Value,
    Formula,
}

impl<'a> WholeReader<'a> {
    pub(super) fn new(texts: &'a SharedTexts, epoch: Epoch) -> Self {
        WholeReader {
            texts,
            known: HashMap::default(),
            epoch,
            sheet: BookSheet::default(),
            at: Cell { row: 0, col: 0 },
            in_row: false,
            cell: None,
            value: String::new(),
            formula: String::new(),
            within: Within::Nothing,
            zeros: Vec::new(),
            has_real_result: false,
        }
    }

    pub(super) fn finish(mut self, zeros: Zeros) -> BookSheet {
        if zeros == Zeros::StandIns || (zeros == Zeros::StandInsIfAll && !self.has_real_result) {
            for index in self.zeros {
                self.sheet.formulas[index].has_result = false;
            }
        }
        self.sheet
    }

    fn start_row(&mut self, row: u32, is_hidden: bool) {
        (self.at, self.in_row) = (Cell { row, col: 0 }, true);
        self.sheet.hidden_rows.extend(is_hidden.then_some(row));
    }

    fn open_cell(&mut self, tag: &Tag) {
        let mut cell = WholeCell::default();
        self.at.col = self.at.col.saturating_add(1);
        for (name, value) in tag.attributes() {
            match name {
                "r" => self.at = range_of(&value).map_or(self.at, Rect::top_left),
                "s" => cell.style = value.trim().parse().unwrap_or(0),
                "t" => cell.kind = CellType::of(value.as_bytes()),
                "cm" => cell.can_spill = true,
                _ => {}
            }
        }
        self.value.clear();
        self.formula.clear();
        self.cell = Some(cell);
    }

    fn close_cell(&mut self, cell: WholeCell) -> Result<()> {
        let text = std::mem::take(&mut self.value);
        let value = self.scalar(cell.kind, &text);
        self.value = text;
        if let Some((sort, number, range)) = cell.formula.filter(|_| Size::MAX.holds(self.at)) {
            let text = unescape(&self.formula).into_owned();
            let range = range.filter(|cells| {
                cells.top_left() == self.at && Size::MAX.holds(cells.bottom_right())
            });
            let (cells, written) = match (&*sort, number) {
                ("array", _) => (
                    range,
                    WrittenFormula::Array {
                        text,
                        can_spill: cell.can_spill,
                    },
                ),
                ("dataTable", _) => (range, WrittenFormula::DataTable),
                (_, Some(number)) if text.is_empty() => (None, WrittenFormula::Shared(number)),
                _ => (None, WrittenFormula::Plain(text, number)),
            };
            match value {
                Scalar::Number(0.0) => self.zeros.push(self.sheet.formulas.len()),
                _ => self.has_real_result |= value != Scalar::Empty,
            }
            self.sheet.formulas.push(BookFormula {
                cells: cells.unwrap_or(self.at.into()),
                style: cell.style,
                written,
                has_result: cell.has_value && value != Scalar::Empty,
            });
        }
        self.add(cell.style, value)
    }

    fn scalar(&mut self, kind: CellType, text: &str) -> Scalar {
        let as_text = || Scalar::Text(unescape(text).into());
        match (kind, text.trim_ascii()) {
            (CellType::Text, _) => as_text(),
            (_, "") => Scalar::Empty,
            (CellType::Number, digits) => digits.parse().map_or_else(|_| as_text(), Scalar::Number),
            (CellType::Shared, index) => {
                let index = index.parse().unwrap_or(usize::MAX);
                let text = || self.texts.get(index).unwrap_or_default().0.into();
                Scalar::Text(self.known.entry(index).or_insert_with(text).clone())
            }
            (CellType::Boolean, truth) => Scalar::Boolean(xml::is_true(truth)),
            (CellType::Error, name) => Scalar::Error(name.into()),
            (CellType::Iso, iso) => {
                let days = IsoValue::parse(iso)
                    .and_then(|it| Scalar::of_moment(it.without_day_zero(), self.epoch));
                days.unwrap_or_else(as_text)
            }
        }
    }

    fn add(&mut self, style: u32, value: Scalar) -> Result<()> {
        if value != Scalar::Empty && Size::MAX.holds(self.at) {
            EditError::check_cells(self.sheet.cells.len() as u64)?;
            self.sheet.cells.push(BookCell {
                cell: self.at,
                style,
                value,
            });
        }
        Ok(())
    }
}

impl Visitor for WholeReader<'_> {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match (tag.name(), &mut self.cell) {
            ("v", Some(cell)) if !cell.has_value => {
                (cell.has_value, self.within) = (true, Within::Value)
            }
            ("is", Some(cell)) => {
                (cell.kind, cell.has_value) = (CellType::Text, true);
                self.value.clear();
            }
            ("t", Some(_)) => self.within = Within::Value,
            ("f", Some(cell)) => {
                let range = tag.get("ref").and_then(|range| range_of(&range));
                (cell.formula, self.within) = (
                    Some((tag.string("t"), tag.number("si"), range)),
                    Within::Formula,
                );
            }
            ("c", None) => self.open_cell(tag),
            ("row", None) => {
                let row = tag.number("r").unwrap_or(self.at.row.saturating_add(1));
                self.start_row(row, tag.is_true("hidden"));
            }
            ("r", Some(_)) | ("worksheet" | "macrosheet" | "sheetData", None) => {}
            _ => return Ok(Next::Skip),
        }
        Ok(Next::Enter)
    }

    fn close(&mut self, name: &str) -> Result<()> {
        self.within = Within::Nothing;
        self.in_row &= name != "row";
        match self.cell.take_if(|_| name == "c") {
            Some(cell) => self.close_cell(cell),
            None => Ok(()),
        }
    }

    fn text(&mut self, text: &str) -> Result<()> {
        match self.within {
            Within::Nothing => Ok(()),
            Within::Value => xml::append(&mut self.value, text),
            Within::Formula => xml::append(&mut self.formula, text),
        }
    }

    fn read_ahead(&mut self, ahead: &[u8]) -> Result<usize> {
        let mut rest = ahead;
        while self.in_row && self.cell.is_none() {
            if let Some(plain) = PlainCell::at_start_of(rest).filter(|plain| plain.kind != b"str") {
                self.at = plain.address;
                let value = self.scalar(CellType::of(plain.kind), plain.value);
                self.add(plain.style, value)?;
                rest = plain.after;
            } else if let Some((row, after)) = PlainRow::next_in(rest) {
                self.start_row(row.row, row.is_hidden);
                rest = after;
            } else {
                break;
            }
        }
        Ok(ahead.len() - rest.len())
    }
}

/// The cells of a sheet whose formulas have no stored result.
pub(super) fn without_result(sheet: &BookSheet) -> CellSet {
    let mut cells = CellSet::default();
    for formula in sheet.formulas.iter().filter(|formula| !formula.has_result) {
        cells.add_rect(formula.cells);
    }
    cells
}

/// Those of Excel's tables that stand on the sheet with this index and this part.
pub(super) fn tables(package: &mut Package, sheet: usize, part: &str) -> Result<Vec<BookTable>> {
    let mut tables: Vec<BookTable> = Vec::new();
    for part in package.relationships(part)?.all_of_kind("table") {
        package.walk(part, &mut |tag: &Tag| {
            match (tag.name(), tables.last_mut()) {
                ("table", _) if let Some(cells) = range_of(&tag.string("ref")) => {
                    tables.push(BookTable {
                        name: tag
                            .get("displayName")
                            .or_else(|| tag.get("name"))
                            .unwrap_or_default()
                            .into(),
                        part: part.into(),
                        sheet,
                        cells,
                        header_rows: tag.number("headerRowCount").unwrap_or(1),
                        total_rows: tag.number("totalsRowCount").unwrap_or(0),
                        columns: Vec::new(),
                    })
                }
                ("tableColumn", Some(table)) => {
                    table.columns.push(unescape(&tag.string("name")).into())
                }
                ("tableColumns", _) => {}
                _ => return Next::Skip,
            }
            Next::Enter
        })?;
    }
    Ok(tables)
}

/// What stands between the tags of each `<definedName>`.
#[derive(Default)]
pub(super) struct Names(pub(super) Vec<(String, Option<usize>, String)>);

impl Visitor for Names {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match tag.name() {
            "workbook" | "definedNames" => {}
            "definedName" => {
                let sheet = tag.number("localSheetId").map(|index| index as usize);
                self.0.push((tag.string("name"), sheet, String::new()));
            }
            _ => return Ok(Next::Skip),
        }
        Ok(Next::Enter)
    }

    fn text(&mut self, text: &str) -> Result<()> {
        self.0
            .last_mut()
            .map_or(Ok(()), |(.., formula)| xml::append(formula, text))
    }
}
