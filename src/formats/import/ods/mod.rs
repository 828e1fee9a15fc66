//! Reading ods, and fods, which is the same XML with no archive around it.

mod cell;
mod cell_styles;
mod data_style;
mod sheet;
mod styles;
mod value;

use foldhash::HashSet;

use super::input::Bytes;
use super::package::{MOST_SHEETS, Package};
use super::workbook::{ReadSheet, Tab, Workbook, protected};
use super::xml::{self, Next, Tag, Visitor};
use crate::base::error::{Error, Result};
use crate::table::Size;
use styles::OdsStyles;

pub(super) const PART: &str = "content.xml";
const STYLES: &str = "styles.xml";
const MANIFEST: &str = "META-INF/manifest.xml";

pub(super) struct OdsBook {
    document: OdsFile,
    tabs: Vec<Tab>,
    styles: OdsStyles,
}

enum OdsFile {
    Packed(Package),
    Flat(Bytes),
}

impl OdsFile {
    fn walk(&mut self, visitor: &mut impl Visitor) -> Result<()> {
        match self {
            OdsFile::Packed(package) => package.walk(PART, visitor),
            OdsFile::Flat(bytes) => xml::walk(bytes.clone(), None, visitor),
        }
    }

    fn file(&self) -> &Bytes {
        match self {
            OdsFile::Packed(package) => package.file(),
            OdsFile::Flat(bytes) => bytes,
        }
    }
}

pub(super) fn open(mut package: Package) -> Result<OdsBook> {
    let mut is_encrypted = false;
    if package.has(MANIFEST) {
        package.walk(MANIFEST, &mut |tag: &Tag| {
            is_encrypted |= tag.name() == "encryption-data";
            Next::Enter
        })?;
    }
    if is_encrypted {
        return Err(protected());
    }
    list_sheets(OdsFile::Packed(package))
}

pub(super) fn open_flat(bytes: Bytes) -> Result<OdsBook> {
    list_sheets(OdsFile::Flat(bytes))
}

fn list_sheets(mut document: OdsFile) -> Result<OdsBook> {
    let (mut tabs, mut is_spreadsheet) = (Vec::new(), false);
    let (mut style, mut hidden_styles) = (String::new(), HashSet::default());
    document.walk(&mut |tag: &Tag| {
        match tag.name() {
            "spreadsheet" => is_spreadsheet = true,
            "style" => style = tag.string("name"),
            "table-properties" if tag.is("display", "false") => {
                hidden_styles.insert(std::mem::take(&mut style));
            }
            "table" if tabs.len() < MOST_SHEETS => {
                let style = tag.get("style-name");
                tabs.push(Tab {
                    name: tag.string("name"),
                    visible: style.is_none_or(|style| !hidden_styles.contains(&*style)),
                    has_cells: true,
                });
                return Next::Skip;
            }
            "dde-links" => return Next::Skip,
            _ => {}
        }
        Next::Enter
    })?;
    if !is_spreadsheet {
        let error = Error::new("it is a document but no spreadsheet");
        return Err(error.with_hint("copy its table into a spreadsheet, or save it as a web page"));
    }
    let mut styles = OdsStyles::default();
    if let OdsFile::Packed(package) = &mut document
        && package.has(STYLES)
        && package.walk(STYLES, &mut styles).is_err()
    {
        // No value depends on the named styles, so the file is read without them.
        styles = OdsStyles::default();
    }
    document.walk(&mut styles)?;
    styles.finish();
    Ok(OdsBook {
        document,
        tabs,
        styles,
    })
}

impl Workbook for OdsBook {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn read(&mut self, index: usize) -> Result<ReadSheet> {
        let mut reader = sheet::OdsReader::new(index, &self.styles, self.document.file());
        self.document.walk(&mut reader)?;
        Ok(reader.finish())
    }

    fn edge(&self) -> Option<Size> {
        // Where sheets ended until LibreOffice 7.4.
        Some(Size {
            cols: 1024,
            ..Size::MAX
        })
    }
}
