//! Reading xlsx and xlsm: the list of sheets here, and each sheet in one pass.

mod escapes;
mod placeholders;
mod plain;
mod sheet;
mod styles;
mod texts;

use super::formats::Formats;
use super::package::{MOST_SHEETS, Package};
use super::shared_texts::SharedTexts;
use super::workbook::{Content, Tab, Workbook};
use super::xml::{Next, Tag};
use crate::base::error::Result;
use crate::formats::scalar::Epoch;

pub(super) struct Book {
    package: Package,
    tabs: Vec<Tab>,
    /// The part of each sheet that has cells.
    parts: Vec<Option<String>>,
    epoch: Epoch,
    /// Whether it asks to have all its formulas worked out when it is opened.
    is_uncalculated: bool,
    formats: Formats,
    texts: SharedTexts,
}

pub(super) fn open(mut package: Package, main: &str) -> Result<Book> {
    let related = package.relationships(main)?;
    let (mut tabs, mut parts, mut epoch) = (Vec::new(), Vec::new(), Epoch::Year1900);
    let mut is_uncalculated = false;
    package.walk(main, &mut |tag: &Tag| {
        match tag.name() {
            "workbook" | "sheets" => return Next::Enter,
            "workbookPr" if tag.is_true("date1904") => epoch = Epoch::Year1904,
            "calcPr" => is_uncalculated = tag.is_true("fullCalcOnLoad"),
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
        None => Formats::default(),
    };
    let texts = match related.of_kind("sharedStrings", "sharedStrings.xml", &package) {
        Some(part) => texts::read(&mut package, &part)?,
        None => SharedTexts::default(),
    };
    Ok(Book {
        package,
        tabs,
        parts,
        epoch,
        is_uncalculated,
        formats,
        texts,
    })
}

impl Workbook for Book {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn read(&mut self, index: usize) -> Result<Content> {
        let mut reader =
            sheet::Reader::new(self.epoch, &self.formats, &self.texts, self.is_uncalculated);
        if let Some(part) = &self.parts[index] {
            self.package.walk(part, &mut reader)?;
        }
        Ok(reader.finish())
    }
}
