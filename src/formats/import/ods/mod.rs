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
use super::workbook::{Content, Tab, Workbook, protected};
use super::xml::{self, Next, Tag, Visitor};
use crate::base::error::{Error, Result};
use crate::table::Size;
use styles::Styles;

pub(super) const PART: &str = "content.xml";
const STYLES: &str = "styles.xml";
const MANIFEST: &str = "META-INF/manifest.xml";

pub(super) struct Book {
    document: Document,
    tabs: Vec<Tab>,
    styles: Styles,
}

enum Document {
    Packed(Package),
    Flat(Bytes),
}

impl Document {
    fn walk(&mut self, visitor: &mut impl Visitor) -> Result<()> {
        match self {
            Document::Packed(package) => package.walk(PART, visitor),
            Document::Flat(bytes) => xml::walk(bytes.clone(), None, visitor),
        }
    }

    fn file(&self) -> &Bytes {
        match self {
            Document::Packed(package) => package.file(),
            Document::Flat(bytes) => bytes,
        }
    }
}

pub(super) fn open(mut package: Package) -> Result<Book> {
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
    list_sheets(Document::Packed(package))
}

pub(super) fn open_flat(bytes: Bytes) -> Result<Book> {
    list_sheets(Document::Flat(bytes))
}

fn list_sheets(mut document: Document) -> Result<Book> {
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
    let mut styles = Styles::default();
    if let Document::Packed(package) = &mut document
        && package.has(STYLES)
        && package.walk(STYLES, &mut styles).is_err()
    {
        // No value depends on the named styles, so the file is read without them.
        styles = Styles::default();
    }
    document.walk(&mut styles)?;
    styles.finish();
    Ok(Book {
        document,
        tabs,
        styles,
    })
}

impl Workbook for Book {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn read(&mut self, index: usize) -> Result<Content> {
        let mut reader = sheet::Reader::new(index, &self.styles, self.document.file());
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
