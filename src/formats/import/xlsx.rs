//! Reading xlsx and xlsm. calamine streams the cells while another thread looks for merges and
//! for formulas with no result. calamine's own search for merges fails on ones written `A:A`.

use std::io::Read;
use std::sync::mpsc::sync_channel;

use calamine::{DataRef, Reader, Xlsx, XlsxError};
use memchr::memmem;
use quick_xml::events::Event;

use super::cells::Cells;
use super::package::{Package, Watched, attribute};
use super::workbook::{Content, Tab, Workbook, damaged};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::table::{Range, Rect, Sheet, Size};

const BATCH: usize = 8192;
const BATCHES_AHEAD: usize = 8;
/// How many bytes of XML are searched at a time.
const PIECE: u64 = 1 << 16;

pub(super) struct Book<'a> {
    book: Xlsx<Watched<'a>>,
    package: Package<'a>,
}

pub(super) fn open<'a>(bytes: &'a [u8], progress: &Progress) -> Result<Book<'a>> {
    let book = Xlsx::new(Watched::new(bytes, progress, true)).map_err(damaged)?;
    Ok(Book {
        book,
        package: Package::open(Watched::new(bytes, progress, false))?,
    })
}

impl Workbook for Book<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.book.sheets_metadata().iter().map(Tab::from).collect()
    }

    fn read(&mut self, index: usize, name: &str) -> Result<Content> {
        let Book { book, package } = self;
        let (sheet, Survey { merges, uncomputed }) =
            side_by_side(|| cells(book, name), || survey(package, index))?;
        Ok(Content {
            sheet: Sheet { merges, ..sheet },
            uncomputed,
        })
    }
}

/// Parsing the XML takes longest, so this thread does nothing else: another turns cells into text.
fn cells(book: &mut Xlsx<Watched>, name: &str) -> Result<Sheet> {
    let mut cells = Cells::new();
    let mut reader = match book.worksheet_cells_reader(name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(cells.sheet),
        reader => reader.map_err(damaged)?,
    };
    let codes = reader.styles().iter().map(|style| {
        style
            .number_format
            .as_ref()
            .map_or("", |format| &format.format_code)
    });
    let formats: Vec<_> = codes.map(|code| cells.format(code)).collect();
    let (sender, batches) = sync_channel::<Vec<(calamine::Cell<DataRef>, usize)>>(BATCHES_AHEAD);
    let convert = move || {
        for (cell, style) in batches.into_iter().flatten() {
            cells.add(
                cell.get_position(),
                cell.get_value(),
                formats.get(style).copied().unwrap_or(cells.general),
            )?;
        }
        Ok(cells.sheet)
    };
    let parse = move || loop {
        let mut batch = Vec::with_capacity(BATCH);
        while batch.len() < BATCH
            && let Some(cell) = reader.next_cell_with_style_id().map_err(damaged)?
        {
            batch.push(cell);
        }
        let is_last = batch.len() < BATCH;
        // If nobody listens, the other thread has the error to tell.
        if sender.send(batch).is_err() || is_last {
            return Ok(());
        }
    };
    side_by_side(parse, convert).map(|((), sheet)| sheet)
}

fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> Result<A>,
    there: impl FnOnce() -> Result<B> + Send,
) -> Result<(A, B)> {
    std::thread::scope(|scope| {
        let there = std::thread::Builder::new()
            .spawn_scoped(scope, there)
            .map_err(Error::new)?;
        Ok((
            here()?,
            there
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?,
        ))
    })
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
    let part = package.related(
        &main,
        &ids.into_iter().nth(index).flatten().unwrap_or_default(),
    )?;

    // Most rows have neither, so the XML is taken in pieces of whole rows, and parsed only where a
    // quick search finds a formula or a merge.
    let signs = ["<f", ":f", "mergeCell"].map(memmem::Finder::new);
    let (mut input, mut xml, mut survey) = (package.part(&part)?, Vec::new(), Survey::default());
    loop {
        let kept = xml.len();
        let is_last = input
            .by_ref()
            .take(PIECE)
            .read_to_end(&mut xml)
            .map_err(damaged)?
            == 0;
        let end = if is_last {
            kept
        } else {
            memmem::rfind(&xml[kept..], b"row>").map_or(0, |at| kept + at + 4)
        };
        if signs.iter().any(|sign| sign.find(&xml[..end]).is_some()) {
            survey.take(&xml[..end])?;
        }
        xml.drain(..end);
        if is_last {
            return Ok(survey);
        }
    }
}

impl Survey {
    fn take(&mut self, xml: &[u8]) -> Result<()> {
        let mut reader = quick_xml::Reader::from_reader(xml);
        (
            reader.config_mut().check_end_names,
            reader.config_mut().allow_unmatched_ends,
        ) = (false, true);
        // The cell being read, whether it has a formula and no result so far, and whether its value has begun.
        let (mut cell, mut waiting, mut in_value) = (None, false, false);
        loop {
            match reader.read_event().map_err(damaged)? {
                Event::Start(element) | Event::Empty(element) => {
                    match element.local_name().as_ref() {
                        "c" => (cell, waiting, in_value) = (Some(element), false, false),
                        "f" => waiting = true,
                        "v" | "is" => in_value = true,
                        "mergeCell" => {
                            let range = attribute(&element, "ref")
                                .and_then(|text| Range::parse(&text.replace('$', "")));
                            self.merges
                                .extend(range.and_then(|range| range.resolve(Size::MAX)));
                        }
                        _ => {}
                    }
                }
                Event::Text(text) if waiting && in_value => waiting = text.trim().is_empty(),
                Event::End(element) if waiting && element.local_name().as_ref() == "c" => {
                    // A result that is text may be empty, and is stored all the same.
                    let is_text = cell
                        .take()
                        .and_then(|cell| attribute(&cell, "t"))
                        .is_some_and(|kind| kind == "str");
                    self.uncomputed += u64::from(!(is_text && in_value));
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }
}
