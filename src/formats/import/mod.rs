//! Reading a table file as what it is, whatever its name says.
//!
//! `input` gives the bytes and `kind` picks their reader. Delimited text is read as it streams by;
//! every other reader is a [`Workbook`]. Nothing here is shared between two imports, so any number
//! of threads may import at once.

mod ahead;
mod binary;
mod cells;
mod colours;
mod compound;
mod decrypt;
mod delimited;
mod excel_xml;
mod filler;
mod formats;
mod formula;
mod html;
mod indents;
mod input;
mod json;
mod kind;
mod ods;
mod options;
mod package;
mod painter;
mod remarks;
mod rich;
mod shared_texts;
mod sheets;
mod signs;
mod survey;
#[cfg(test)]
mod tests;
mod text;
mod theme;
mod workbook;
mod xls;
mod xlsb;
mod xlsx;
mod xml;

pub(super) use delimited::{SavedLine, SavedText};
pub(crate) use input::reserve_standard_input;
pub(super) use kind::{is_named_as_workbook, is_workbook};
pub(crate) use options::{parse_delimiter, parse_encoding};
pub(crate) use survey::SheetSurvey;
pub(crate) use workbook::Tab;
pub(super) use xlsx::XlsxBook;

use crate::base::doubt::Doubt;
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::table::{ImportOptions, Sheet, Source};
use compound::Inside;
use input::InputFile;
use kind::FileKind;
use survey::SheetSummary;
use workbook::{ReadSheet, Workbook};

pub(crate) struct Imported {
    pub(crate) source: Source,
    pub(crate) sheet: Sheet,
    /// What was left behind, and what else is worth knowing.
    pub(crate) warnings: Vec<String>,
    /// What may have been read wrongly. Each has a guess, and the sheet is read by those.
    pub(crate) doubts: Vec<Doubt>,
}

/// Reads the sheet that `options` names, or else the default one. `-` is standard input.
pub(crate) fn import(path: &str, options: &ImportOptions, progress: &Progress) -> Result<Imported> {
    TableFile::open(path, options, progress)?.read(options.sheet.as_deref())
}

/// The xlsx workbook that was imported, and the index of its sheet. Fails unless it is as it was then.
pub(super) fn reopen(source: &Source, progress: &Progress) -> Result<(XlsxBook, usize)> {
    let path = &source.path;
    let refusal = |cause: &str| Error::new(format!("{} {cause}", input::name_of(path)));
    if path == "-" {
        return Err(refusal("cannot be read again"));
    } else if !std::path::Path::new(path).is_file() {
        let hint = "put it back, or run cellog in the folder where it was imported";
        return Err(refusal("is not there any more").with_hint(hint));
    }
    let mut input = InputFile::open(path, progress)?;
    let bytes = input.whole()?;
    if input.checksum() != source.checksum {
        let hint = "`import` it again and repeat the corrections, or run them on it with --like";
        return Err(refusal("has changed since it was imported").with_hint(hint));
    }
    let archive = match kind::of(input.head(), path, &source.options)? {
        FileKind::Zip => Some(package::Package::open(bytes)?),
        FileKind::Xls if let Inside::Archive(bytes) = compound::open(bytes)? => {
            Some(package::Package::decrypted(bytes)?)
        }
        _ => None,
    };
    let book = archive.map(open_package).transpose()?;
    let book = book.and_then(|book| (book as Box<dyn std::any::Any>).downcast::<XlsxBook>().ok());
    let book = book.ok_or_else(|| {
        refusal("is no xlsx or xlsm workbook").with_hint("save it as one, and import that")
    })?;
    let sheet = sheets::find(book.tabs(), source.sheet.as_deref().unwrap_or("1"))?;
    Ok((*book, sheet))
}

/// An open file, for reading several of its sheets. It may move to another thread.
pub(crate) struct TableFile {
    path: String,
    options: ImportOptions,
    progress: Progress,
    body: Body,
}

enum Body {
    /// Text or JSON, until it has been read.
    OneTable(FileKind, Option<InputFile>),
    Sheets(Box<dyn Workbook>, u32),
}

impl TableFile {
    pub(crate) fn open(path: &str, options: &ImportOptions, progress: &Progress) -> Result<Self> {
        let input = InputFile::open(path, progress)?;
        Ok(TableFile {
            body: naming_file(Body::open(input, path, options, progress), path, progress)?,
            path: path.into(),
            options: options.clone(),
            progress: progress.clone(),
        })
    }

    /// Its sheets in order. Delimited text and JSON have none.
    pub(crate) fn sheets(&self) -> &[Tab] {
        match &self.body {
            Body::OneTable(..) => &[],
            Body::Sheets(book, _) => book.tabs(),
        }
    }

    /// The index in [`TableFile::sheets`] of the one with this name or number.
    pub(crate) fn find_sheet(&self, wanted: &str) -> Result<usize> {
        sheets::find(self.sheets(), wanted)
    }

    /// Reads the sheet with this name or number, or else the first visible one with cells.
    pub(crate) fn read(&mut self, sheet: Option<&str>) -> Result<Imported> {
        naming_file(self.read_sheet(sheet), &self.path, &self.progress)
    }

    /// Reads one of [`TableFile::sheets`], or at 0 a file that has none; `None` if it has no value.
    pub(crate) fn read_at(&mut self, index: usize) -> Result<Option<Imported>> {
        let tabs = self.sheets();
        let Some(tab) = tabs.get(index) else {
            return self.read(None).map(Some);
        };
        // A name comes before a number, but the tables of a page may share one.
        let wanted = match tabs[..index].iter().any(|other| other.name == tab.name) {
            true => (index + 1).to_string(),
            false => tab.name.clone(),
        };
        if !tab.has_cells {
            return Ok(None);
        }
        let read = self.read(Some(&wanted));
        if let (Err(_), Body::Sheets(book, _)) = (&read, &mut self.body)
            && book
                .read(index)
                .is_ok_and(|content| content.sheet.cells.is_empty())
        {
            return Ok(None);
        }
        Ok(Some(read?).filter(|imported| !imported.sheet.cells.is_empty()))
    }

    /// Reads every sheet in turn. A file that has none counts as one, which goes by the file's name.
    pub(crate) fn survey(&mut self) -> Result<Vec<SheetSurvey>> {
        let book = match &mut self.body {
            Body::Sheets(book, _) => book,
            Body::OneTable(..) => {
                let sheet = self.read(None)?.sheet;
                let tab = Tab {
                    name: input::name_of(&self.path).into(),
                    visible: true,
                    has_cells: true,
                };
                let contents = Ok(SheetSummary::of(&sheet));
                return Ok(vec![SheetSurvey { tab, contents }]);
            }
        };
        let mut surveys = Vec::new();
        for (index, tab) in book.tabs().to_vec().into_iter().enumerate() {
            let contents = match tab.has_cells {
                true => book.read(index).map(SheetSummary::from),
                false => Ok(SheetSummary::default()),
            };
            self.progress.check()?;
            surveys.push(SheetSurvey { tab, contents });
        }
        Ok(surveys)
    }

    fn read_sheet(&mut self, wanted: Option<&str>) -> Result<Imported> {
        let (index, content, checksum) = match &mut self.body {
            Body::Sheets(book, checksum) => {
                let (index, content) = sheets::pick(book.as_mut(), wanted)?;
                (Some(index), content, *checksum)
            }
            Body::OneTable(..) if wanted.is_some_and(|sheet| sheet != "1") => {
                return Err(Error::new(
                    "a text file has only one table, so there are no sheets to pick with --sheet",
                ));
            }
            Body::OneTable(kind, input) => {
                let mut input = input
                    .take()
                    .ok_or_else(|| Error::new("it was read before"))?;
                let content = read_one_table(*kind, &mut input, &self.options)?;
                (None, content, input.checksum())
            }
        };
        filler::check_text(&content.sheet)?;
        let mut warnings = remarks::on(&content);
        if let (Some(index), None) = (index, wanted) {
            warnings.extend(sheets::others(self.sheets(), index));
        }
        let mut doubts = content.doubts;
        if self.options.accepts {
            warnings.splice(..0, Doubt::settle(&std::mem::take(&mut doubts), true)?);
        }
        Ok(Imported {
            source: Source {
                path: self.path.clone(),
                sheet: index.map(|index| self.sheets()[index].name.clone()),
                checksum,
                options: ImportOptions {
                    sheet: wanted.map(Into::into),
                    accepts: false,
                    ..self.options.clone()
                },
                dialect: content.dialect,
                page_text: content.page_text,
            },
            sheet: content.sheet,
            warnings,
            doubts,
        })
    }
}

impl Body {
    fn open(
        mut input: InputFile,
        path: &str,
        options: &ImportOptions,
        progress: &Progress,
    ) -> Result<Body> {
        let kind = kind::of(input.head(), path, options)?;
        let book: Box<dyn Workbook> = match kind {
            FileKind::Delimited(_) | FileKind::Json => {
                return Ok(Body::OneTable(kind, Some(input)));
            }
            FileKind::Html => Box::new(html::open(&input.whole()?, options.encoding)?),
            FileKind::ExcelXml => Box::new(excel_xml::open(input.whole()?, options.encoding)?),
            FileKind::FlatOds => Box::new(ods::open_flat(input.whole()?)?),
            FileKind::Xls => match compound::open(input.whole()?)? {
                Inside::Records(stream) => {
                    Box::new(xls::open(stream, options.encoding, progress.clone())?)
                }
                Inside::Archive(bytes) => open_package(package::Package::open(bytes)?)?,
            },
            FileKind::Zip => open_package(package::Package::open(input.whole()?)?)?,
        };
        Ok(Body::Sheets(book, input.checksum()))
    }
}

fn open_package(mut package: package::Package) -> Result<Box<dyn Workbook>> {
    if package.has("encrypted-package") {
        return Err(workbook::protected());
    }
    Ok(match package.workbook_part()? {
        Some(part) if part.ends_with(".bin") => Box::new(xlsb::open(package, &part)?),
        Some(part) => Box::new(xlsx::open(package, &part)?),
        None if package.has(ods::PART) => Box::new(ods::open(package)?),
        None => return Err(workbook::no_workbook()),
    })
}

fn read_one_table(
    kind: FileKind,
    input: &mut InputFile,
    options: &ImportOptions,
) -> Result<ReadSheet> {
    let content = match kind {
        FileKind::Delimited(usual) => {
            let size = input.size();
            delimited::read(input, size, usual, options)?
        }
        _ => json::read(&input.whole()?, options.encoding)?,
    };
    if content.sheet.cells.is_empty() && content.sheet.merges.is_empty() {
        return Err(Error::new("the file is empty: it has no values"));
    }
    Ok(content)
}

/// Names the file in an error. A reader takes Ctrl-C for a failed read and reports damage, so an
/// interruption is looked for first.
fn naming_file<T>(result: Result<T>, path: &str, progress: &Progress) -> Result<T> {
    progress.check()?;
    result.map_err(|error| error.at(input::name_of(path)))
}
