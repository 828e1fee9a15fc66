//! Reading xlsx and xlsm. calamine streams the cells while a second thread looks for merges and
//! for formulas with no result. calamine's own search for merges fails on ones written `A:A`.

use calamine::{Reader, Xlsx, XlsxError};
use quick_xml::events::Event;

use super::cells::Cells;
use super::package::{Package, Watched, attribute};
use super::workbook::{Content, Tab, Workbook, damaged};
use crate::error::Result;
use crate::progress::Progress;
use crate::table::{Range, Rect, Sheet, Size};

pub(super) struct Book<'a> {
    book: Xlsx<Watched<'a>>,
    package: Package<'a>,
}

pub(super) fn open<'a>(bytes: &'a [u8], progress: &Progress) -> Result<Book<'a>> {
    let book = Xlsx::new(Watched::new(bytes, progress, true)).map_err(damaged)?;
    Ok(Book { book, package: Package::open(Watched::new(bytes, progress, false))? })
}

impl Workbook for Book<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.book.sheets_metadata().iter().map(Tab::from).collect()
    }

    fn read(&mut self, index: usize, name: &str) -> Result<Content> {
        let Book { book, package } = self;
        std::thread::scope(|scope| {
            let survey = std::thread::Builder::new().spawn_scoped(scope, || survey(package, index)).map_err(damaged)?;
            let sheet = cells(book, name)?;
            let Survey { merges, uncomputed } = survey.join().map_err(|_| damaged("its reader gave up"))??;
            Ok(Content { sheet: Sheet { merges, ..sheet }, uncomputed })
        })
    }
}

fn cells(book: &mut Xlsx<Watched>, name: &str) -> Result<Sheet> {
    let mut cells = Cells::new();
    let mut reader = match book.worksheet_cells_reader(name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(cells.sheet),
        reader => reader.map_err(damaged)?,
    };
    let codes =
        reader.styles().iter().map(|style| style.number_format.as_ref().map_or("", |format| &format.format_code));
    let formats: Vec<_> = codes.map(|code| cells.format(code)).collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
        cells.add(cell.get_position(), cell.get_value(), formats.get(style).copied().unwrap_or(cells.general))?;
    }
    Ok(cells.sheet)
}

#[derive(Default)]
struct Survey {
    merges: Vec<Rect>,
    uncomputed: u64,
}

fn survey(package: &mut Package, index: usize) -> Result<Survey> {
    let main = package.main_part()?;
    let mut ids = Vec::new();
    package.elements(&main, |element| {
        ids.extend((element.local_name().as_ref() == "sheet").then(|| attribute(element, "id")))
    })?;
    let part = package.related(&main, &ids.into_iter().nth(index).flatten().unwrap_or_default())?;

    let mut survey = Survey::default();
    // Whether the cell being read has a formula and no result so far, and whether a `<v>` has just opened.
    let (mut waiting, mut in_value, mut is_text) = (false, false, false);
    package.events(&part, |event| {
        match event {
            Event::Start(element) | Event::Empty(element) => match element.local_name().as_ref() {
                "c" => is_text = element.ends_with("\"str\"") || (element.len() > 12 && element.contains("\"str\"")),
                "f" => waiting = true,
                // A formula's text result may be empty, and is stored all the same.
                "v" | "is" => (waiting, in_value) = (waiting && !is_text, true),
                "mergeCell" => {
                    let range = attribute(element, "ref").and_then(|text| Range::parse(&text.replace('$', "")));
                    survey.merges.extend(range.and_then(|range| range.resolve(Size::MAX)));
                }
                _ => {}
            },
            Event::Text(text) if waiting && in_value => waiting = text.trim().is_empty(),
            Event::End(element) if element.local_name().as_ref() == "c" => {
                survey.uncomputed += u64::from(waiting);
                (waiting, in_value) = (false, false);
            }
            _ => {}
        }
        Ok(true)
    })?;
    Ok(survey)
}
