//! Splitting a line into words.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::error::{Error, Result};
use crate::text::is_unsafe;

/// The longest line, in bytes.
pub(crate) const MAX_LINE: usize = 1 << 20;

pub(crate) fn line_too_long() -> Error {
    Error::new("the line is longer than the limit of 1 MiB")
        .with_hint("to bring in a table file, use `import`")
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
        if self.is_quoted() {
            unescape(&self.raw[1..self.raw.len() - 1]).into()
        } else {
            self.raw.into()
        }
    }
}

/// Adds the words of `line`, which has none if it is a comment.
#[inline]
pub(super) fn split<'a>(line: &'a str, words: &mut Words<'a>) -> Result<()> {
    let Some(mut spaces) = spaces_of_plain(line) else {
        return split_any(line, words);
    };
    let mut start = 0;
    while spaces != 0 {
        let end = spaces.trailing_zeros() as usize;
        if end > start {
            words.push(Word {
                raw: &line[start..end],
            });
        }
        (start, spaces) = (end + 1, spaces & (spaces - 1));
    }
    Ok(())
}

/// A bit for each space of `line` and one for its end, if it is short and has only plain ASCII words.
///
/// Most lines of a long script are like that. Taking eight bytes at a time finds their words
/// without a branch for each byte, whose misses would cost more than the edit itself.
#[inline]
fn spaces_of_plain(line: &str) -> Option<u64> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    const HIGH: u64 = 0x80 * EACH;
    let bytes = line.strip_suffix('\r').unwrap_or(line).as_bytes();
    let last = bytes.len().checked_sub(8).filter(|_| bytes.len() < 64)?;
    let (mut spaces, mut odd) = (1 << bytes.len(), 0);
    // A short line reads its last bytes again, so that the number of rounds rarely varies.
    for at in (0..bytes.len().max(24)).step_by(8).map(|at| at.min(last)) {
        let eight = u64::from_le_bytes(*bytes[at..].first_chunk()?);
        // The high bit of each byte that is below `limit`.
        let below = |limit: u8| !(eight | HIGH).wrapping_sub(u64::from(limit) * EACH) & HIGH;
        // Not ASCII, a control character, or one of ! " #.
        odd |= (eight & HIGH) | below(b' ') | (below(b'$') ^ below(b'!'));
        spaces |= (below(b'!').wrapping_mul(0x0002_0408_1020_4081) >> 56) << at;
    }
    (odd == 0).then_some(spaces)
}

pub(super) fn split_any<'a>(line: &'a str, words: &mut Words<'a>) -> Result<()> {
    if line.len() > MAX_LINE {
        return Err(line_too_long());
    }
    // Files that were joined together may have a byte-order mark on any line.
    let line = line.strip_prefix('\u{feff}').unwrap_or(line);
    let mut start = after_space(line, 0);
    while let Some(first) = line[start..]
        .chars()
        .next()
        .filter(|&first| first != '#' || !words.is_empty())
    {
        let end = if first == '"' {
            quoted_end(line, start)?
        } else {
            bare_end(line, start)
        };
        words.push(Word {
            raw: &line[start..end],
        });
        start = after_space(line, end);
    }
    Ok(())
}

fn after_space(line: &str, at: usize) -> usize {
    line.len() - line[at..].trim_start().len()
}

fn bare_end(line: &str, start: usize) -> usize {
    line[start..]
        .find(char::is_whitespace)
        .map_or(line.len(), |length| start + length)
}

fn quoted_end(line: &str, start: usize) -> Result<usize> {
    let end = closing_quote(line, start).ok_or_else(|| {
        Error::new("a quote is never closed").with_hint(
            r#"end the value with "; inside quotes, write \" for a quote and \\ for a backslash"#,
        )
    })?;
    if line[end..].chars().next().is_none_or(char::is_whitespace) {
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

/// The character and the length of a leading `u{1b}`. Only what [`crate::text::quoted`] must hide is written so.
fn code_point(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix("u{")?;
    let digits = rest
        .bytes()
        .take(6)
        .take_while(u8::is_ascii_hexdigit)
        .count();
    let meant = char::from_u32(u32::from_str_radix(&rest[..digits], 16).ok()?)?;
    (is_unsafe(meant) && rest[digits..].starts_with('}')).then_some((meant, digits + 3))
}

/// For a line still being typed: the words before the last, where the last starts, and its text so far.
pub(crate) fn last_word(line: &str) -> (Vec<&str>, usize, String) {
    let (mut before, mut start) = (Vec::new(), 0);
    loop {
        start = after_space(line, start);
        let is_quoted = line[start..].starts_with('"');
        let end = if is_quoted {
            closing_quote(line, start)
        } else {
            Some(bare_end(line, start))
        };
        match end {
            None => return (before, start, unescape(&line[start + 1..])),
            Some(end) if end == line.len() => {
                return (
                    before,
                    start,
                    Word {
                        raw: &line[start..],
                    }
                    .text()
                    .into(),
                );
            }
            Some(end) => before.push(&line[std::mem::replace(&mut start, end)..end]),
        }
    }
}
