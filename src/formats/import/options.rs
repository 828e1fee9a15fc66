//! What a user may say about the file to import.

use encoding_rs::Encoding;

use crate::base::error::{Error, Result};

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
