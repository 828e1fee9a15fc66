//! One field of delimited text, quoted as people and programs really quote it.

use std::borrow::Cow;

use crate::base::error::Error;
use crate::values::MAX_VALUE;

/// No field is read with less than this after its start, short of the file's end. It is more than
/// the longest value takes, so a field that runs out of the window is too long.
pub(super) const LOOKAHEAD: usize = 5 * MAX_VALUE;

pub(super) struct CsvField<'a> {
    pub(super) value: Cow<'a, str>,
    /// The bytes that it takes in the file, up to its delimiter or line end.
    pub(super) length: usize,
    pub(super) quoting: Quoting,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Sound,
    /// It opens with a quote that is taken as text, since it would swallow rows.
    Swallowing,
    /// It opens with a quote that is never closed.
    Unclosed,
}

/// The field that starts at `start` of `text`, which must reach well past the field's line.
#[inline(always)]
pub(super) fn field(text: &str, start: usize, delimiter: u8) -> CsvField<'_> {
    let rest = &text.as_bytes()[start..];
    let spaces = count_spaces(rest, delimiter);
    if rest.get(spaces) != Some(&b'"') {
        return bare(text, start, delimiter, Quoting::Sound);
    }
    // Nearly every quoted field is on one line, with no quote inside.
    let inside = &rest[spaces + 1..];
    let length = length_to_end(inside, b'"');
    if inside.get(length) == Some(&b'"')
        && inside
            .get(length + 1)
            .is_none_or(|&byte| is_end(byte, delimiter))
    {
        return CsvField {
            value: text[start + spaces + 1..][..length].into(),
            length: spaces + length + 2,
            quoting: Quoting::Sound,
        };
    }
    quoted(text, start, start + spaces, delimiter)
}

#[inline]
fn bare(text: &str, start: usize, delimiter: u8, quoting: Quoting) -> CsvField<'_> {
    let length = length_to_end(&text.as_bytes()[start..], delimiter);
    CsvField {
        value: text[start..start + length].into(),
        length,
        quoting,
    }
}

/// `open` is the place of its opening quote.
#[inline(never)]
fn quoted(text: &str, start: usize, open: usize, delimiter: u8) -> CsvField<'_> {
    let (bytes, is_tabbed) = (text.as_bytes(), delimiter == b'\t');
    let as_text = |quoting| bare(text, start, delimiter, quoting);
    let unclosed = || {
        // A file that stops inside the field may have been cut short.
        if is_tabbed && start + length_to_end(&bytes[start..], delimiter) < text.len() {
            as_text(Quoting::Swallowing)
        } else if open > start {
            as_text(Quoting::Sound)
        } else {
            as_text(Quoting::Unclosed)
        }
    };
    let Some(close) = closing_quote(bytes, open) else {
        return unclosed();
    };
    let inside = &text[open + 1..close];
    let has_lines = inside.contains(['\r', '\n']);
    let end = close + 1 + length_to_end(&bytes[close + 1..], delimiter);
    let has_stray_text = close + 1 + count_spaces(&bytes[close + 1..], delimiter) < end;
    let value = match (has_stray_text, has_lines) {
        (true, true) => return unclosed(),
        (true, false) if is_tabbed || open > start => return as_text(Quoting::Sound),
        // As in `"Best" shop`: the quotes are part of the text.
        (true, false) => text[start..end].into(),
        (false, true) if is_tabbed && swallows_rows(text, open, close) => {
            return as_text(Quoting::Swallowing);
        }
        (false, _) => inside.replace("\"\"", "\"").into(),
    };
    CsvField {
        value,
        length: end - start,
        quoting: Quoting::Sound,
    }
}

/// The first quote after `open` that is not doubled.
fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut from = open + 1;
    loop {
        let quote = from + memchr::memchr(b'"', &bytes[from..])?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

/// Most writers of tab-separated text know nothing of quoting. Their quotes show by the lines
/// between them being rows: all have as many tabs, or one in the middle has as many as the row before.
fn swallows_rows(text: &str, open: usize, close: usize) -> bool {
    const LINE_ENDS: [char; 2] = ['\r', '\n'];
    let inside = &text[open + 1..close];
    if !inside.contains('\t') || inside.contains("\"\"") {
        return false;
    }
    let first = text[..open].rfind(LINE_ENDS).map_or(0, |end| end + 1);
    let last = text[close..]
        .find(LINE_ENDS)
        .map_or(text.len(), |end| close + end);
    let tabs = |line: &str| line.matches('\t').count();
    let lines = text[first..last]
        .split(LINE_ENDS)
        .filter(|line| !line.is_empty());
    let counts: Vec<usize> = lines.map(tabs).collect();
    let before = text[..first]
        .rsplit(LINE_ENDS)
        .find(|line| !line.is_empty());
    let before = before.map(tabs).filter(|&count| count > 0);
    match &counts[..] {
        [first, others @ ..] if others.iter().all(|count| count == first) => true,
        [_, middle @ .., _] => before.is_some_and(|count| middle.contains(&count)),
        _ => false,
    }
}

#[inline]
fn is_end(byte: u8, delimiter: u8) -> bool {
    byte == delimiter || byte == b'\n' || byte == b'\r'
}

/// How many bytes come before the first delimiter or line end. It looks at eight at a time, since
/// most fields are too short for `memchr` to pay, and vary too much for a loop over bytes.
#[inline]
fn length_to_end(bytes: &[u8], delimiter: u8) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    let mut length = 0;
    while let Some(&eight) = bytes[length..].first_chunk() {
        // The lowest byte that equals `wanted` gets its top bit set, and no byte below it does.
        let marks = |wanted: u8| {
            let difference = u64::from_le_bytes(eight) ^ (ONES * u64::from(wanted));
            difference.wrapping_sub(ONES) & !difference & ONES << 7
        };
        match marks(delimiter) | marks(b'\n') | marks(b'\r') {
            0 => length += 8,
            found => return length + found.trailing_zeros() as usize / 8,
        }
    }
    let rest = bytes[length..].iter();
    length + rest.take_while(|&&byte| !is_end(byte, delimiter)).count()
}

#[inline]
fn count_spaces(bytes: &[u8], delimiter: u8) -> usize {
    let is_space = |&&byte: &&u8| byte == b' ' && byte != delimiter;
    bytes.iter().take_while(is_space).count()
}

/// The length of the line end that `text` starts with: LF, CRLF or a lone CR. Zero if there is none.
#[inline]
pub(super) fn line_end(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

pub(super) fn unclosed_quote(line: u64, has_seen_the_end: bool) -> Error {
    let how = match has_seen_the_end {
        true => "is never closed",
        false => "is not closed within the limit of 32,767 characters",
    };
    Error::new(format!("the quote that opens a field on line {line} {how}"))
        .with_hint("close it, and write a quote within a field as \"\"")
}
