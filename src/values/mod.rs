//! What a text is: blank, a number in some notation, a date or a period. Each question has one answer here.

mod footnotes;
mod notation;
pub(crate) mod period;
mod plain;
mod spacing;

pub(crate) use footnotes::{raised_after_edit, superscript, without_marks};
pub(crate) use notation::read_number;
pub(crate) use plain::{Number, is_iso_date, is_numeric};
pub(crate) use spacing::{is_blank, trim};

/// The most characters in a value, as in a spreadsheet.
pub(crate) const MAX_VALUE: usize = 32_767;
