//! Bytes as text. A byte-order mark outranks the given encoding, and other bytes are an error.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::{Decoder, DecoderResult, Encoding};

use crate::base::error::{Error, Result};

const CHUNK: u64 = 1 << 19;
/// Nearly any bytes pass for windows-1252, so a hint that named only that would garble the others.
pub(super) const BY_LANGUAGE: &str = "windows-1252 for English, French, German or Spanish; \
    windows-1250 for Polish, Czech or Hungarian; windows-1251 for Russian or Ukrainian; \
    windows-1253 for Greek; windows-1254 for Turkish; windows-1255 for Hebrew; \
    windows-1256 for Arabic; windows-1257 for the Baltic languages; windows-1258 for Vietnamese; \
    windows-874 for Thai; shift_jis for Japanese; euc-kr for Korean; gbk or big5 for Chinese";

pub(super) fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> Result<Cow<'a, str>> {
    let (text, used, is_malformed) = encoding.decode(bytes);
    if is_malformed {
        let before = text.split('\u{fffd}').next().unwrap_or_default();
        return Err(not_text(line_ends(before) + 1, used));
    }
    Ok(text)
}

fn not_text(line: u64, encoding: &'static Encoding) -> Error {
    Error::new(format!("line {line} is not {} text", encoding.name())).with_hint(format!(
        "name its encoding with --encoding, by the language of the text: {BY_LANGUAGE}"
    ))
}

/// Counts LF, CR or CRLF line ends. The greater of the two counts is right for all three kinds.
fn line_ends(text: &str) -> u64 {
    let count = |end| memchr::memchr_iter(end, text.as_bytes()).count() as u64;
    count(b'\n').max(count(b'\r'))
}

/// A stretch of a text that may be too long to hold, which moves on as the text is used.
pub(super) struct TextWindow<R> {
    input: R,
    decoder: Decoder,
    bytes: Vec<u8>,
    text: String,
    lines_before: u64,
    is_last: bool,
}

impl<R: Read> TextWindow<R> {
    pub(super) fn new(input: R, encoding: &'static Encoding) -> Result<Self> {
        let mut window = TextWindow {
            input,
            decoder: encoding.new_decoder(),
            bytes: Vec::new(),
            text: String::new(),
            lines_before: 0,
            is_last: false,
        };
        window.advance(0)?;
        Ok(window)
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// Whether the text ends where the window does.
    pub(super) fn is_last(&self) -> bool {
        self.is_last
    }

    /// The line, from 1, of this offset into the window.
    pub(super) fn line_at(&self, offset: usize) -> u64 {
        self.lines_before + line_ends(&self.text[..offset]) + 1
    }

    /// Drops the first `used` bytes, and reads on. It must not be the last window.
    pub(super) fn advance(&mut self, used: usize) -> Result<()> {
        self.lines_before = self.line_at(used) - 1;
        self.text.drain(..used);
        self.bytes.clear();
        let mut chunk = self.input.by_ref().take(CHUNK);
        let length = chunk.read_to_end(&mut self.bytes).map_err(Error::new)?;
        self.is_last = (length as u64) < CHUNK;

        let kept = self.text.len();
        let room = self.decoder.max_utf8_buffer_length(length);
        self.text.reserve(room.unwrap_or_default());
        let (result, _) = self.decoder.decode_to_string_without_replacement(
            &self.bytes,
            &mut self.text,
            self.is_last,
        );
        if let Some(nul) = memchr::memchr(0, &self.text.as_bytes()[kept..]) {
            let line = self.line_at(kept + nul);
            return Err(
                Error::new(format!("line {line} has a NUL byte, which no text has"))
                    .with_hint("if it is UTF-16 with no byte-order mark, add --encoding utf-16le"),
            );
        }
        match result {
            DecoderResult::InputEmpty => Ok(()),
            _ => Err(not_text(
                self.line_at(self.text.len()),
                self.decoder.encoding(),
            )),
        }
    }
}
