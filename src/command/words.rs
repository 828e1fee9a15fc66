//! Splitting a line into words.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::error::{Error, Result};

/// The longest line, in bytes.
pub(crate) const MAX_LINE: usize = 1 << 20;

pub(crate) fn line_too_long() -> Error {
    Error::new("the line is longer than the limit of 1 MiB").with_hint("to bring in a table file, use `import`")
}

/// A word as it was typed, with its quotes if it has any. Never empty.
#[derive(Debug, Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) raw: &'a str,
}

pub(super) type Words<'a> = SmallVec<[Word<'a>; 8]>;

impl<'a> Word<'a> {
    #[inline]
    pub(super) fn is_quoted(self) -> bool {
        self.raw.starts_with('"')
    }

    /// Whether it is this keyword, in any letter case.
    pub(super) fn is(self, keyword: &str) -> bool {
        self.raw.eq_ignore_ascii_case(keyword)
    }

    #[inline]
    pub(super) fn text(self) -> Cow<'a, str> {
        if self.is_quoted() { unescape(&self.raw[1..self.raw.len() - 1]).into() } else { self.raw.into() }
    }
}

/// Adds the words of `line`, which has none if it is a comment.
#[inline]
pub(super) fn split<'a>(line: &'a str, words: &mut Words<'a>) -> Result<()> {
    if line.len() > MAX_LINE {
        return Err(line_too_long());
    }
    // Files that were joined together may have a byte-order mark on any line.
    let line = line.strip_prefix('\u{feff}').unwrap_or(line);
    let mut start = 0;
    while let Some(&byte) = line.as_bytes().get(start) {
        let end = match byte {
            b' ' => start,
            b'#' if words.is_empty() => break,
            b'"' => quoted_end(line, start)?,
            _ => bare_end(line, start),
        };
        if end > start {
            words.push(Word { raw: &line[start..end] });
        }
        start = end
            + if line.as_bytes().get(end).is_some_and(|byte| !byte.is_ascii()) {
                next_char(line, end).len_utf8()
            } else {
                1
            };
    }
    Ok(())
}

#[inline]
fn bare_end(line: &str, start: usize) -> usize {
    let plain = line.as_bytes()[start..].iter().take_while(|byte| byte.is_ascii_graphic()).count();
    match line.as_bytes().get(start + plain) {
        None | Some(b' ') => start + plain,
        Some(_) => line[start..].find(char::is_whitespace).map_or(line.len(), |length| start + length),
    }
}

fn next_char(line: &str, at: usize) -> char {
    line[at..].chars().next().unwrap_or(' ')
}

fn quoted_end(line: &str, start: usize) -> Result<usize> {
    let end = closing_quote(line, start).ok_or_else(|| {
        Error::new("a quote is never closed")
            .with_hint(r#"end the value with "; inside quotes, write \" for a quote and \\ for a backslash"#)
    })?;
    if next_char(line, end).is_whitespace() {
        return Ok(end);
    }
    Err(Error::new("there is no space after a closing quote")
        .with_hint(r#"quote the whole value, and write \" for a quote inside it"#))
}

/// The offset just past the quote that closes the one at `start`.
fn closing_quote(line: &str, start: usize) -> Option<usize> {
    let mut escaped = false;
    let length = line[start + 1..].bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })?;
    Some(start + length + 2)
}

/// A backslash that starts no escape stands for itself, as in `"C:\data files"`.
fn unescape(mut rest: &str) -> String {
    let mut text = String::with_capacity(rest.len());
    while let Some((before, after)) = rest.split_once('\\') {
        let (meant, length) = match after.as_bytes().first() {
            Some(b'"') => ('"', 1),
            Some(b'\\') => ('\\', 1),
            Some(b'n') => ('\n', 1),
            Some(b'r') => ('\r', 1),
            Some(b't') => ('\t', 1),
            _ => code_point(after).unwrap_or(('\\', 0)),
        };
        text.push_str(before);
        text.push(meant);
        rest = &after[length..];
    }
    text + rest
}

/// The character and the length of a leading `u{1b}`.
fn code_point(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix("u{")?;
    let digits = rest.bytes().take(6).take_while(u8::is_ascii_hexdigit).count();
    let meant = char::from_u32(u32::from_str_radix(&rest[..digits], 16).ok()?)?;
    rest[digits..].starts_with('}').then_some((meant, digits + 3))
}

/// For a line still being typed: the words before the last, where the last starts, and its text so far.
pub(crate) fn last_word(line: &str) -> (Vec<&str>, usize, String) {
    let (mut before, mut start) = (Vec::new(), 0);
    loop {
        start = line.len() - line[start..].trim_start().len();
        let is_quoted = line[start..].starts_with('"');
        let end = if is_quoted { closing_quote(line, start) } else { Some(bare_end(line, start)) };
        match end {
            None => return (before, start, unescape(&line[start + 1..])),
            Some(end) if end == line.len() => return (before, start, Word { raw: &line[start..] }.text().into()),
            Some(end) => before.push(&line[std::mem::replace(&mut start, end)..end]),
        }
    }
}
