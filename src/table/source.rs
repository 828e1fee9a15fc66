//! Where a table came from, and how that file was asked to be read.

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
}

/// How a file was asked to be read. What is `None` is worked out from the file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct ImportOptions {
    /// A name or a number, as it was typed.
    pub(crate) sheet: Option<String>,
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) delimiter: Option<u8>,
}
