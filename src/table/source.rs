//! Where a table came from, and how that file was asked to be read.

use std::sync::Arc;

use encoding_rs::Encoding;

/// The file that an import read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Source {
    /// As it was typed.
    pub(crate) path: String,
    /// The name of the sheet, in a workbook.
    pub(crate) sheet: Option<String>,
    /// The CRC-32 of the file, to know it again from another folder.
    pub(crate) checksum: u32,
    pub(crate) options: ImportOptions,
    pub(crate) dialect: Dialect,
    /// Of a web page, the lines of text outside the table, in the order in which `TITLE` tries them.
    pub(crate) page_text: Arc<str>,
}

/// What reading a file showed of how it writes values. A session of an older release has the default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    /// Whether it is a workbook that counts its days from 1904, and not from 1900.
    pub(crate) counts_from_1904: bool,
    /// What parted the fields of a text file, unless that was a comma.
    pub(crate) delimiter: Option<u8>,
}

/// How a file was asked to be read. What is `None` is worked out from the file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct ImportOptions {
    /// A name or a number, as it was typed.
    pub(crate) sheet: Option<String>,
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) delimiter: Option<u8>,
    /// Whether its doubts are settled by their best guesses. It is for one import, and is not stored.
    pub(crate) accepts: bool,
}
