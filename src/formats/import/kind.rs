//! What a file is, by its first bytes. Its name only settles what those leave open.

use std::io::Read;
use std::path::Path;

use encoding_rs::UTF_8;

use super::input::HEAD;
use super::workbook::SAVE_AS_XLSX;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::formats::extension;
use crate::table::ImportOptions;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum FileKind {
    /// With the delimiter that its name suggests.
    Delimited(u8),
    /// xlsx, xlsb or ods.
    Zip,
    Xls,
    Html,
    ExcelXml,
    FlatOds,
    Json,
}

const WORKBOOKS: [&str; 6] = ["xlsx", "xlsm", "xlsb", "xls", "ods", "fods"];

/// Whether the extension is that of a workbook.
pub(crate) fn is_named_as_workbook(path: &Path) -> bool {
    WORKBOOKS.contains(&extension(path).as_str())
}

/// Whether the plain file at `path` starts as a workbook does, whatever its name.
pub(crate) fn is_workbook(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = files::open_plain(path).and_then(|file| file.take(HEAD).read_to_end(&mut head));
    let kind = read.map(|_| of(&head, "", &ImportOptions::default()));
    matches!(
        kind,
        Ok(Ok(FileKind::Zip
            | FileKind::Xls
            | FileKind::ExcelXml
            | FileKind::FlatOds))
    )
}

/// Fails with what the file is, if that is no table file.
pub(super) fn of(head: &[u8], path: &str, options: &ImportOptions) -> Result<FileKind> {
    const UNPACK: &str = "unpack it, and import the file inside";
    let (what, remedy) = match head {
        [] => return Err(Error::new("the file is empty")),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return Ok(FileKind::Zip),
        // A compound file, or the records of a workbook without one around them.
        [0xd0, 0xcf, 0x11, 0xe0, ..] | [0x09, 0x08, _, 0, ..] => return Ok(FileKind::Xls),
        [0x09, 0 | 2 | 4, 4 | 6, 0, _, _, 0x10 | 0x20 | 0x40, 0, ..]
        | [0x09, 4, 6, 0, _, _, 0, 1, ..] => ("a file of Excel 2, 3 or 4", SAVE_AS_XLSX),
        [b'%', b'P', b'D', b'F', b'-', ..] => (
            "a PDF document",
            "import the workbook that it was printed from",
        ),
        [0x89, b'c', b'e', b'l', b'l', b'o', b'g', ..] => {
            ("a cellog session", "open it with `load`")
        }
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => {
            ("a picture", "import a workbook or a CSV file")
        }
        [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] | [0xfd, b'7', b'z', b'X', ..] => {
            ("compressed", UNPACK)
        }
        [b'7', b'z', 0xbc, 0xaf, ..] | [b'R', b'a', b'r', b'!', 0x1a, ..] => ("an archive", UNPACK),
        [b'P', b'A', b'R', b'1', 0x15, ..] => ("a Parquet file", "convert it to CSV"),
        _ if head.starts_with(b"SQLite format 3\0") => {
            ("a SQLite database", "convert its table to CSV")
        }
        _ => return of_text(head, &extension(Path::new(path)), options),
    };
    Err(unreadable(what, remedy))
}

fn unreadable(what: &str, remedy: &str) -> Error {
    Error::new(format!("it is {what}, which import does not read")).with_hint(remedy)
}

fn of_text(head: &[u8], extension: &str, options: &ImportOptions) -> Result<FileKind> {
    let delimited = FileKind::Delimited(match extension {
        "tsv" | "tab" => b'\t',
        _ => b',',
    });
    if options.delimiter.is_some() {
        return Ok(delimited);
    }
    let text = options.encoding.unwrap_or(UTF_8).decode(head).0;
    let text = text.to_ascii_lowercase();
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let is_named_as_text = matches!(extension, "csv" | "tsv" | "tab" | "txt");
    let has_table = text.contains("<table") && (text.contains("<td") || text.contains("<th"));

    if text.starts_with("mime-version:") && text.contains("multipart/related") {
        return Err(unreadable("a web archive (MHTML)", SAVE_AS_XLSX));
    }
    if text.contains('\0') && WORKBOOKS.contains(&extension) {
        return Err(Error::new(
            "it is neither a workbook nor text: it may be damaged, or locked by a security program",
        )
        .with_hint(format!(
            "{SAVE_AS_XLSX}; if it is UTF-16 text, add --encoding utf-16le"
        )));
    }
    let is_named_as_json =
        extension == "json" && (text.starts_with(['{', '[']) || text.contains("\":"));
    if is_json(text) || is_named_as_json {
        return Ok(FileKind::Json);
    }
    if head.len() as u64 == HEAD && ends_in_head_of_page(text) {
        return Ok(FileKind::Html);
    }
    Ok(match first_element(text) {
        Some("workbook") => FileKind::ExcelXml,
        Some("document") if text.contains("opendocument") => FileKind::FlatOds,
        Some("html" | "head" | "body" | "meta" | "table" | "style") => FileKind::Html,
        Some(_) if has_table || text.starts_with("<!doctype html") => FileKind::Html,
        Some(_) if text.starts_with("<?xml") || extension == "xml" => {
            return Err(unreadable("XML but no spreadsheet", "convert it to CSV"));
        }
        Some(_) if !is_named_as_text && text.contains("</") => FileKind::Html,
        _ if has_table && matches!(extension, "xls" | "html" | "htm") => FileKind::Html,
        _ => delimited,
    })
}

/// Whether `text` starts with a tag, and is cut off in a style, a script or a comment that is so long
/// that nothing after it can be seen.
fn ends_in_head_of_page(text: &str) -> bool {
    let is_value = |after: &str| after.starts_with([',', ';', '|']);
    let starts_with_tag = text.starts_with('<') && !text.split('>').nth(1).is_some_and(is_value);
    let parts = [
        ("<style", "</style"),
        ("<script", "</script"),
        ("<!--", "-->"),
    ];
    starts_with_tag
        && first_element(text).is_none_or(|name| !matches!(name, "workbook" | "document"))
        && parts.iter().any(|(start, end)| {
            let last = text.rsplit_once(start);
            last.is_some_and(|(_, after)| !after.contains(end))
        })
}

/// Whether it starts as `{"key":`, `[{"key":` or `[[` and a value do.
fn is_json(text: &str) -> bool {
    let inside = text.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
    let has_key = || {
        let key = inside.strip_prefix('{')?.trim_start().strip_prefix('"')?;
        Some(key.split_once('"')?.1.trim_start().starts_with(':'))
    };
    let is_nested = text[..text.len() - inside.len()].matches('[').count() > 1;
    has_key().unwrap_or(is_nested && inside.starts_with('"'))
}

/// The name, without a prefix, of the element that `text` starts with after any declarations.
/// A tag that a delimiter follows is a value: `<table>,<chair>`.
fn first_element(mut text: &str) -> Option<&str> {
    loop {
        let tag = text.trim_start().strip_prefix('<')?;
        let end = if tag.starts_with("!--") { "-->" } else { ">" };
        let (tag, after) = tag.split_once(end)?;
        if !tag.starts_with(['!', '?']) {
            let name = tag.split(char::is_whitespace).next()?.rsplit(':').next()?;
            let is_value = after.starts_with([',', ';', '|']) || !after.contains('<');
            return (name.starts_with(char::is_alphabetic) && !is_value).then_some(name);
        }
        text = after;
    }
}
