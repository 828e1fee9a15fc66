//! Reading xlsx and xlsm: the list of sheets here, and each sheet in one pass.

mod escapes;
mod plain;
mod sheet;
mod styles;
mod texts;
mod whole;
mod worked_out;

use super::formats::CellFormats;
use super::package::{MOST_SHEETS, Package};
use super::shared_texts::SharedTexts;
use super::workbook::{ReadSheet, Tab, Workbook};
use super::xml::{Next, Tag};
use crate::base::error::Result;
use crate::formats::formulas::Recalculated;
use crate::formats::scalar::Epoch;
use crate::table::CellSet;
use whole::Zeros;

/// What XlsxWriter gives as the version of the program that has worked out the results.
const ID_OF_XLSXWRITER: &str = "124519";

pub(in crate::formats) struct XlsxBook {
    package: Package,
    /// The name of its main part.
    main: String,
    tabs: Vec<Tab>,
    /// The part of each sheet that has cells.
    parts: Vec<Option<String>>,
    epoch: Epoch,
    zeros: Zeros,
    /// For each sheet, the cells with no stored result, and what has been worked out for them.
    filled_in: Option<(Vec<CellSet>, Recalculated)>,
    formats: CellFormats,
    texts: SharedTexts,
}

pub(super) fn open(mut package: Package, main: &str) -> Result<XlsxBook> {
    let related = package.relationships(main)?;
    let (mut tabs, mut parts, mut epoch) = (Vec::new(), Vec::new(), Epoch::Year1900);
    let mut zeros = Zeros::Results;
    package.walk(main, &mut |tag: &Tag| {
        match tag.name() {
            "workbook" | "sheets" => return Next::Enter,
            "workbookPr" if tag.is_true("date1904") => epoch = Epoch::Year1904,
            "calcPr" if tag.is_true("fullCalcOnLoad") => {
                zeros = match tag.is("calcId", ID_OF_XLSXWRITER) {
                    true => Zeros::StandIns,
                    false => Zeros::StandInsIfAll,
                }
            }
            "sheet" if tabs.len() < MOST_SHEETS => {
                let part = related.sheet(&tag.string("id"));
                tabs.push(Tab {
                    name: escapes::unescape(&tag.string("name")).into_owned(),
                    visible: !tag.is("state", "hidden") && !tag.is("state", "veryHidden"),
                    has_cells: part.is_some(),
                });
                parts.push(part);
            }
            _ => {}
        }
        Next::Skip
    })?;
    let formats = match related.of_kind("styles", "styles.xml", &package) {
        Some(part) => styles::read(&mut package, &part, &related)?,
        None => CellFormats::default(),
    };
    let texts = match related.of_kind("sharedStrings", "sharedStrings.xml", &package) {
        Some(part) => texts::read(&mut package, &part)?,
        None => SharedTexts::default(),
    };
    Ok(XlsxBook {
        package,
        tabs,
        parts,
        epoch,
        main: main.into(),
        zeros,
        filled_in: None,
        formats,
        texts,
    })
}

impl Workbook for XlsxBook {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn read(&mut self, index: usize) -> Result<ReadSheet> {
        let mut reader = sheet::XlsxReader::new(self.epoch, &self.formats, &self.texts);
        if let Some(part) = &self.parts[index] {
            self.package.walk(part, &mut reader)?;
        }
        Ok(reader.finish())
    }

    fn work_out(&mut self, index: usize, content: &mut ReadSheet) -> Result<()> {
        let may_have_stand_in = content.has_doubtful_zero && self.zeros != Zeros::Results;
        if may_have_stand_in || !content.sheet.formulas.missing.is_empty() {
            let progress = self.package.file().progress().clone();
            self.fill_in(index, content, &progress)?;
        }
        Ok(())
    }
}
