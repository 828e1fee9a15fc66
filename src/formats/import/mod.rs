//! Reading a table file: which kind it is, and whether it is what its name says.

mod cells;
mod delimited;
mod delimiter;
mod ods;
mod package;
mod workbook;
mod xls;
mod xlsb;
mod xlsx;

use std::io::Cursor;
use std::path::Path;

use encoding_rs::Encoding;

use crate::error::{Error, Result};
use crate::progress::Progress;
pub(crate) use crate::table::ImportOptions;
use crate::table::{Sheet, Source};

pub(crate) fn parse_encoding(label: &str) -> Result<&'static Encoding> {
    // The names that Windows and Python use for these are not among the web's labels.
    let web_label = match label.to_ascii_lowercase().as_str() {
        "cp949" | "ms949" | "uhc" => "euc-kr",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp950" => "big5",
        "latin-1" => "latin1",
        "utf-8-sig" => "utf-8",
        _ => label,
    };
    let unknown = || {
        Error::new(format!(
            "`{label}` is not an encoding that cellog knows, such as euc-kr, shift_jis or windows-1252"
        ))
    };
    Encoding::for_label_no_replacement(web_label.as_bytes()).ok_or_else(unknown)
}

pub(crate) fn parse_delimiter(text: &str) -> Result<u8> {
    match text.as_bytes() {
        b"tab" | b"TAB" | b"\\t" => Ok(b'\t'),
        &[byte] | &[b'\'', byte, b'\''] if !matches!(byte, b'"' | b'\r' | b'\n') => Ok(byte),
        _ => Err(Error::new(format!(
            "a delimiter is one ASCII character, such as ; or |, or the word tab; not `{text}`"
        ))),
    }
}

pub(crate) struct Imported {
    pub(crate) source: Source,
    pub(crate) sheet: Sheet,
    /// What was left behind, or had to be guessed.
    pub(crate) warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// With the delimiter that its name suggests.
    Delimited(u8),
    Xlsx,
    Xlsb,
    Xls,
    Ods,
}

impl Kind {
    pub(super) fn of(path: &Path) -> Option<Kind> {
        Some(match super::extension(path).as_str() {
            "csv" | "txt" => Kind::Delimited(b','),
            "tsv" => Kind::Delimited(b'\t'),
            "xlsx" | "xlsm" => Kind::Xlsx,
            "xlsb" => Kind::Xlsb,
            "xls" => Kind::Xls,
            "ods" => Kind::Ods,
            _ => return None,
        })
    }
}

pub(crate) fn import(path: &str, options: &ImportOptions, progress: &Progress) -> Result<Imported> {
    let file = Path::new(path);
    let unknown = || {
        Error::new(format!("{path} is not named as a table file"))
            .with_hint("import reads csv, tsv, txt, xlsx, xlsm, xlsb, xls and ods")
    };
    let kind = Kind::of(file).ok_or_else(unknown)?;
    let mut bytes = Vec::new();
    crate::files::open_to_read(file)
        .and_then(|mut file| std::io::Read::read_to_end(&mut file, &mut bytes))
        .map_err(|error| Error::io("read", file, &error))?;
    let source = Source {
        path: path.into(),
        sheet: None,
        checksum: crc32fast::hash(&bytes),
        options: options.clone(),
    };
    let read = check_kind(&bytes, kind).and_then(|()| match kind {
        Kind::Delimited(_) if options.sheet.as_ref().is_some_and(|sheet| sheet != "1") => {
            Err(Error::new("a text file has no sheets to pick with --sheet"))
        }
        Kind::Delimited(usual) => delimited::read(&bytes, usual, source, options, progress),
        _ => workbook::read(&bytes, kind, source, options.sheet.as_deref(), progress),
    });
    // A reader that was stopped reports it as a fault of the file.
    progress.check()?;
    read.map_err(|error| error.at(path))
}

/// Fails with what the file really is, unless it is of `kind`.
fn check_kind(bytes: &[u8], kind: Kind) -> Result<()> {
    let mismatch = |what: &str, remedy: &str| {
        Err(Error::new(format!("it is {what}, not what its extension says")).with_hint(remedy))
    };
    let found = match bytes {
        [] => return Err(Error::new("the file is empty")),
        [b'P', b'K', 3, 4, ..] => package::kind(bytes)?,
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            let file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(workbook::damaged)?;
            if file.is_stream("EncryptedPackage") {
                return Err(workbook::protected());
            }
            (file.is_stream("Workbook") || file.is_stream("Book")).then_some(Kind::Xls)
        }
        [b'%', b'P', b'D', b'F', b'-', ..] => {
            return mismatch(
                "a PDF document",
                "import the workbook that it was printed from",
            );
        }
        [0x89, b'c', b'e', b'l', b'l', b'o', b'g', ..] => {
            return mismatch("a cellog session", "open it with `load`");
        }
        _ if matches!(kind, Kind::Delimited(_)) => return Ok(()),
        _ if bytes.iter().take(256).find(|byte| byte.is_ascii_graphic()) == Some(&b'<') => {
            return mismatch(
                "a web page or XML text",
                "open it in a spreadsheet program and save it as xlsx",
            );
        }
        _ => {
            return mismatch(
                "text or some other kind of file",
                "if it is delimited text, rename it to end in .csv",
            );
        }
    };
    match found {
        Some(found) if found == kind => Ok(()),
        Some(found) => {
            let extension = format!("{found:?}").to_lowercase();
            mismatch(
                &format!("an {extension} workbook"),
                &format!("rename it to end in .{extension}"),
            )
        }
        None => mismatch(
            "an archive or document with no workbook in it",
            "import a workbook or a CSV file",
        ),
    }
}
