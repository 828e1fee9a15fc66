//! What the records of xls and xlsb have in common: little-endian fields, numbers and errors.

use super::workbook::damaged;
use crate::base::error::Result;
use crate::table::{Cell, Font, Rect, Span};

/// The value of a style's horizontal alignment, in its low three bits, that centres across cells.
const CENTRED_ACROSS: u8 = 6;

/// What is left to read of a record.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub(super) &'a [u8]);

impl<'a> Fields<'a> {
    pub(super) fn bytes(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.0.split_off(..length);
        taken.ok_or_else(|| damaged("a record is too short"))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.bytes(N)?.try_into().map_err(damaged)
    }

    pub(super) fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(super) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub(super) fn f64(&mut self) -> Result<f64> {
        self.array().map(f64::from_le_bytes)
    }

    /// A number in 30 bits: an integer or the top of an `f64`, perhaps in hundredths.
    pub(super) fn short_number(&mut self) -> Result<f64> {
        let bits = self.u32()?;
        let number = if bits & 2 != 0 {
            f64::from(bits.cast_signed() >> 2)
        } else {
            f64::from_bits(u64::from(bits & !3) << 32)
        };
        Ok(if bits & 1 != 0 {
            number / 100.0
        } else {
            number
        })
    }

    /// What is left after `offset` bytes, if anything.
    pub(super) fn after(self, offset: usize) -> Fields<'a> {
        Fields(self.0.get(offset..).unwrap_or_default())
    }

    /// Whether any of `bits` is set in the byte `offset` further on. Some writers end a record before its
    /// flags, so a missing byte counts as zero.
    pub(super) fn has_flag(self, offset: usize, bits: u8) -> bool {
        self.0.get(offset).is_some_and(|byte| byte & bits != 0)
    }

    /// The little-endian number of `length` bytes at `offset`, or 0 if the writer left it off.
    pub(super) fn number_at(self, offset: usize, length: usize) -> u32 {
        let bytes = self.0.get(offset..offset + length).unwrap_or_default();
        let from_top = bytes.iter().rev();
        from_top.fold(0, |number, &byte| number << 8 | u32::from(byte))
    }

    /// Whether the alignment `offset` further on is across cells.
    pub(super) fn is_centred(self, offset: usize) -> bool {
        self.0
            .get(offset)
            .is_some_and(|byte| byte & 7 == CENTRED_ACROSS)
    }
}

/// A font from the fields of its record. `script` is 1 for superscript and 2 for subscript.
pub(super) fn font(flags: u16, weight: u16, script: u16) -> Font {
    Font {
        bold: weight >= 600,
        italic: flags & 2 != 0,
        struck: flags & 8 != 0,
        raised: script == 1,
        lowered: script == 2,
    }
}

/// Records count rows and columns from 0.
pub(super) fn cell(row: impl Into<u32>, col: impl Into<u32>) -> Cell {
    Cell {
        row: row.into().saturating_add(1),
        col: col.into().saturating_add(1),
    }
}

pub(super) fn span(first: impl Into<u32>, last: impl Into<u32>) -> Span {
    Span::between(
        first.into().saturating_add(1),
        last.into().saturating_add(1),
    )
}

pub(super) fn rect<N: Into<u32>>([top, bottom, left, right]: [N; 4]) -> Rect {
    Rect {
        rows: span(top, bottom),
        cols: span(left, right),
    }
}

pub(super) fn error(code: u8) -> &'static str {
    match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x17 => "#REF!",
        0x1d => "#NAME?",
        0x24 => "#NUM!",
        0x2a => "#N/A",
        0x2b => "#GETTING_DATA",
        _ => "#VALUE!",
    }
}
