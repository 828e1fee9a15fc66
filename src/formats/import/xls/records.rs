//! The records of an xls workbook, and the texts in them, which may run on through several.

use encoding_rs::Encoding;

use crate::base::error::Result;
use crate::formats::import::binary::Fields;
use crate::formats::import::formats::font_at;
use crate::formats::import::rich::RichText;
use crate::formats::import::workbook::damaged;
use crate::table::Font;

const CONTINUE: u16 = 0x003c;

/// The records from some place to the end of the stream.
#[derive(Clone, Copy)]
pub(super) struct XlsRecords<'a>(pub(super) &'a [u8]);

impl<'a> XlsRecords<'a> {
    /// A record is its kind, its length and its fields.
    pub(super) fn next(&mut self) -> Result<(u16, Fields<'a>)> {
        let mut rest = Fields(self.0);
        let mut read = || {
            let (kind, length) = (rest.u16()?, rest.u16()?);
            Ok((kind, Fields(rest.bytes(length.into())?)))
        };
        let record: Result<_> = read();
        self.0 = rest.0;
        record.map_err(|_| damaged("its records end too soon"))
    }
}

/// How the texts of a workbook are spelled.
#[derive(Clone, Copy)]
pub(super) struct XlsEncoding {
    /// From Excel 97 on, a text is UTF-16, with a byte to a unit if all are below 256.
    pub(super) is_unicode: bool,
    /// That of texts in bytes, if it is known.
    pub(super) encoding: Option<&'static Encoding>,
}

/// A record's fields, and the `CONTINUE` records after it.
pub(super) struct Continued<'a> {
    pub(super) fields: Fields<'a>,
    pub(super) following: XlsRecords<'a>,
}

impl Continued<'_> {
    /// Moves on to the next record if this one is used up, and says whether there is more to read.
    pub(super) fn has_more(&mut self) -> bool {
        let mut following = self.following;
        while self.fields.0.is_empty() {
            let Ok((CONTINUE, fields)) = following.next() else {
                return false;
            };
            (self.fields, self.following) = (fields, following);
        }
        true
    }

    /// A text of `length` units or bytes, and whether its encoding had to be guessed.
    pub(super) fn text(
        &mut self,
        length: usize,
        spelling: XlsEncoding,
        fonts: &[Font],
    ) -> Result<(RichText, bool)> {
        if spelling.is_unicode {
            return Ok((self.unicode_text(length, spelling.encoding, fonts)?, false));
        }
        let bytes = self.bytes(length);
        let encoding = spelling.encoding.unwrap_or(encoding_rs::WINDOWS_1252);
        let (text, is_malformed) = encoding.decode_without_bom_handling(&bytes);
        let is_guess = is_malformed || (spelling.encoding.is_none() && !bytes.is_ascii());
        let (text, runs) = (text.into(), Vec::new());
        Ok((RichText { text, runs }, is_guess))
    }

    /// Gives `text` the `count` runs that come next. Each is two numbers of `width` bytes: where it
    /// starts, and its font.
    pub(super) fn with_runs(
        &mut self,
        text: String,
        count: usize,
        width: usize,
        fonts: &[Font],
    ) -> RichText {
        let bytes = self.bytes(count * 2 * width);
        let runs = bytes.chunks_exact(2 * width).map(|run| {
            let [start, font] = [0, width].map(|at| Fields(run).number_at(at, width) as usize);
            (start, font_at(fonts, font))
        });
        RichText::of_units(text, runs)
    }

    /// The next bytes, or as many of them as there are.
    fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        while bytes.len() < length && self.has_more() {
            let here = self.fields.0.len().min(length - bytes.len());
            bytes.extend_from_slice(self.fields.bytes(here).unwrap_or_default());
        }
        bytes
    }

    /// Each record that the text runs into says afresh how wide its units are. A pair of surrogates
    /// may be parted there, so nothing is decoded before all is read.
    fn unicode_text(
        &mut self,
        length: usize,
        narrow: Option<&'static Encoding>,
        fonts: &[Font],
    ) -> Result<RichText> {
        const WIDE: u8 = 1;
        const HAS_PHONETICS: u8 = 4;
        const HAS_FONTS: u8 = 8;
        if length == 0 && self.fields.0.is_empty() {
            return Ok(RichText::default());
        }
        let mut flags = self.fields.u8()?;
        let (mut runs, mut phonetics) = (0, 0);
        if flags & HAS_FONTS != 0 {
            runs = self.fields.u16()?.into();
        }
        if flags & HAS_PHONETICS != 0 {
            phonetics = self.fields.u32()? as usize;
        }
        let (mut units, mut left) = (Vec::with_capacity(length), length);
        loop {
            let width = 1 + usize::from(flags & WIDE);
            let here = left.min(self.fields.0.len() / width);
            let bytes = self.fields.bytes(here * width)?;
            match narrow {
                _ if width == 2 => {
                    units.extend(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes));
                }
                Some(encoding) => {
                    units.extend(encoding.decode_without_bom_handling(bytes).0.encode_utf16());
                }
                None => units.extend(bytes.iter().copied().map(u16::from)),
            }
            left -= here;
            if left == 0 {
                break;
            }
            self.fields = Fields(&[]);
            if !self.has_more() {
                return Err(damaged("a text ends too soon"));
            }
            flags = self.fields.u8()?;
        }
        let rich = self.with_runs(String::from_utf16_lossy(&units), runs, 2, fonts);
        self.bytes(phonetics);
        Ok(rich)
    }
}
