//! Reading xls from Excel 5 on: the records of [MS-XLS], in a compound file or bare.
//!
//! The stream starts with the records that all sheets share, which are read here.

mod cipher;
mod records;
mod sheet;
mod styles;

use encoding_rs::Encoding;

use super::binary::Fields;
use super::formats::StyleList;
use super::shared_texts::SharedTexts;
use super::workbook::{ReadSheet, Tab, Workbook};
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::formats::scalar::Epoch;
use crate::table::{Font, Size};
use cipher::Cipher;
use records::{Continued, XlsEncoding, XlsRecords};
use sheet::{BEGIN, END, XlsGlobals};

const EPOCH: u16 = 0x0022;
const PASSWORD: u16 = 0x002f;
const FONT: u16 = 0x0031;
const CODE_PAGE: u16 = 0x0042;
const SHEET: u16 = 0x0085;
const PALETTE: u16 = 0x0092;
const STYLE: u16 = 0x00e0;
const TEXTS: u16 = 0x00fc;
const FORMAT: u16 = 0x041e;

pub(super) struct XlsBook {
    stream: Vec<u8>,
    tabs: Vec<Tab>,
    /// Where each sheet's records start.
    starts: Vec<usize>,
    shared: XlsGlobals,
    progress: Progress,
}

/// `stream` has the records of the workbook.
pub(super) fn open(
    mut stream: Vec<u8>,
    given: Option<&'static Encoding>,
    progress: Progress,
) -> Result<XlsBook> {
    decrypt(&mut stream, &progress)?;
    let (mut tabs, mut starts) = (Vec::new(), Vec::new());
    let (mut styles, mut texts) = (StyleList::default(), SharedTexts::default());
    let mut epoch = Epoch::Year1900;
    let mut spelling = XlsEncoding {
        is_unicode: true,
        encoding: given,
    };
    let mut records = XlsRecords(&stream);
    loop {
        let (kind, mut fields) = records.next()?;
        let text = |fields, length: u16| {
            let following = records;
            let read = Continued { fields, following }.text(length.into(), spelling, &[]);
            read.map(|(rich, _)| rich.text)
        };
        match kind {
            END => break,
            BEGIN => {
                const EXCEL_97: u16 = 0x0600;
                const WORKSHEET: u16 = 0x0010;
                // Some web sites write one sheet with no workbook around it, and some no version.
                let (version, is_bare) = (fields.u16()?, fields.u16()? == WORKSHEET);
                spelling.is_unicode = version >= EXCEL_97 || (version == 0 && !is_bare);
                if is_bare && tabs.is_empty() {
                    tabs.push(tab("Sheet1".into(), 0, 0));
                    starts.push(0);
                }
            }
            CODE_PAGE => spelling.encoding = narrow_encoding(fields.u16()?, spelling, given),
            EPOCH if fields.has_flag(0, 1) => epoch = Epoch::Year1904,
            FORMAT => {
                let number = fields.u16()?;
                let length = match spelling.is_unicode {
                    true => fields.u16()?,
                    false => fields.u8()?.into(),
                };
                // A broken code costs only the formatting of its cells.
                styles.add_code(number.into(), text(fields, length).unwrap_or_default());
            }
            FONT => styles::add_font(&mut styles, fields),
            STYLE => styles::add_style(&mut styles, fields, spelling.is_unicode)?,
            PALETTE => styles::set_palette(&mut styles, fields),
            SHEET => {
                starts.push(fields.u32()? as usize);
                let (state, sort, length) = (fields.u8()?, fields.u8()?, fields.u8()?);
                tabs.push(tab(text(fields, length.into())?, state, sort));
            }
            TEXTS => texts = read_texts(fields, records, spelling, &styles.fonts, &progress)?,
            _ => {}
        }
    }
    Ok(XlsBook {
        stream,
        tabs,
        starts,
        shared: XlsGlobals {
            spelling,
            epoch,
            formats: styles.finish(),
            texts,
        },
        progress,
    })
}

/// Does nothing unless one of the records that all sheets share says that the stream is encrypted.
fn decrypt(stream: &mut [u8], progress: &Progress) -> Result<()> {
    let mut records = XlsRecords(stream);
    loop {
        match records.next()? {
            (END, _) => return Ok(()),
            (PASSWORD, fields) => {
                let (cipher, start) = (Cipher::of(fields)?, stream.len() - records.0.len());
                return cipher.decrypt(stream, start, progress);
            }
            _ => {}
        }
    }
}

fn tab(name: String, state: u8, sort: u8) -> Tab {
    Tab {
        name,
        visible: state & 3 == 0,
        // The others are charts and Visual Basic modules.
        has_cells: sort <= 1,
    }
}

/// The encoding of the texts that take a byte to a unit, in a file that names `code_page`.
fn narrow_encoding(
    code_page: u16,
    spelling: XlsEncoding,
    given: Option<&'static Encoding>,
) -> Option<&'static Encoding> {
    match code_page {
        1200 if spelling.is_unicode => None,
        _ if spelling.is_unicode || given.is_some() => given,
        32768 => Some(encoding_rs::MACINTOSH),
        32769 => Some(encoding_rs::WINDOWS_1252),
        1200 => None,
        _ => codepage::to_encoding_no_replacement(code_page),
    }
}

/// The list has a count, which some writers get wrong. So it is read to its end.
fn read_texts<'a>(
    mut fields: Fields<'a>,
    following: XlsRecords<'a>,
    spelling: XlsEncoding,
    fonts: &[Font],
    progress: &Progress,
) -> Result<SharedTexts> {
    let _counts = fields.bytes(8)?;
    let (mut list, mut texts) = (Continued { fields, following }, SharedTexts::default());
    while list.has_more() {
        progress.check()?;
        let length = list.fields.u16();
        // If a cell needs a text that is broken, the refusal names that cell.
        let Ok((text, _)) = length.and_then(|length| list.text(length.into(), spelling, fonts))
        else {
            break;
        };
        texts.push_rich(&text)?;
    }
    Ok(texts)
}

impl Workbook for XlsBook {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn read(&mut self, index: usize) -> Result<ReadSheet> {
        let records = self.stream.get(self.starts[index]..).unwrap_or_default();
        sheet::read(XlsRecords(records), &self.shared, &self.progress)
    }

    fn edge(&self) -> Option<Size> {
        Some(Size {
            rows: 65_536,
            cols: 256,
        })
    }
}
