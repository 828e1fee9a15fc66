//! Taking a line apart into words, and writing a word so that it reads back the same.

use std::borrow::Cow;

use crate::base::error::{Error, Result};
use crate::base::text::{EMPTY, is_unsafe, is_windows_path, quote, quoted};

/// A word as it was typed, with its quotes if it has any.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Word<'a> {
    pub(crate) raw: &'a str,
}

impl<'a> Word<'a> {
    /// Whether it is this keyword, in any letter case.
    pub(crate) fn is(self, keyword: &str) -> bool {
        self.raw.eq_ignore_ascii_case(keyword)
    }

    #[inline]
    pub(crate) fn text(self) -> Cow<'a, str> {
        match self.raw.strip_prefix('"') {
            Some(rest) => unescape(rest.strip_suffix('"').unwrap_or(rest)).into(),
            None => self.raw.into(),
        }
    }

    /// As [`Word::text`], but a Windows path has its backslashes as typed.
    pub(crate) fn path(self) -> Cow<'a, str> {
        match self
            .raw
            .strip_prefix('"')
            .filter(|rest| is_windows_path(rest))
        {
            Some(rest) => rest.strip_suffix('"').unwrap_or(rest).into(),
            None => self.text(),
        }
    }

    /// As [`Word::text`], but bare `EMPTY` is no text.
    #[inline]
    pub(crate) fn value(self) -> Cow<'a, str> {
        if self.raw == EMPTY {
            "".into()
        } else {
            self.text()
        }
    }
}

/// The part of a line that has not been read yet. Only the command knows where a place comes, in
/// which brackets hold spaces, so it takes the words one at a time.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    line: &'a str,
    at: usize,
    /// From [`spaces_of_plain`], or else 0.
    spaces: u64,
}

impl<'a> Words<'a> {
    #[inline]
    pub(crate) fn new(line: &'a str) -> Words<'a> {
        match spaces_of_plain(line) {
            Some(spaces) => Words {
                line,
                at: 0,
                spaces,
            },
            // Files that were joined together may have a byte-order mark on any line.
            None => Words::general(line, if line.starts_with('\u{feff}') { 3 } else { 0 }),
        }
    }

    fn general(line: &'a str, at: usize) -> Words<'a> {
        Words {
            line,
            at,
            spaces: 0,
        }
    }

    /// Whether the line is a comment.
    #[inline]
    pub(crate) fn is_comment(&self) -> bool {
        self.spaces == 0 && self.rest().starts_with('#')
    }

    pub(super) fn line(&self) -> &'a str {
        self.line
    }

    /// What is left, from the next word on.
    #[inline(always)]
    pub(crate) fn rest(&self) -> &'a str {
        match self.spaces {
            0 => self.line[self.at..].trim_start(),
            _ => self.line.get(self.next_in_plain()..).unwrap_or_default(),
        }
    }

    #[inline(always)]
    pub(crate) fn word(&mut self) -> Result<Option<Word<'a>>> {
        if self.spaces == 0 {
            return self.any_word();
        }
        let start = self.next_in_plain();
        let Some(later @ 1..) = self.spaces.checked_shr(start as u32) else {
            return Ok(None);
        };
        self.at = start + later.trailing_zeros() as usize;
        Ok(Some(Word {
            raw: &self.line[start..self.at],
        }))
    }

    /// Where the next word of a plain line starts. Without one, that is past the line's end.
    #[inline(always)]
    fn next_in_plain(&self) -> usize {
        self.at + (self.spaces >> self.at).trailing_ones() as usize
    }

    #[inline(never)]
    fn any_word(&mut self) -> Result<Option<Word<'a>>> {
        let rest = self.rest();
        let length = match rest.starts_with('"') {
            true => quoted_length(rest)?,
            false => rest.find(char::is_whitespace).unwrap_or(rest.len()),
        };
        Ok(self.take(length))
    }

    /// A word that is a path. A quoted Windows path ends at the next quote, even after a backslash.
    pub(crate) fn path(&mut self) -> Result<Option<Word<'a>>> {
        let inside = self
            .rest()
            .strip_prefix('"')
            .filter(|rest| is_windows_path(rest));
        match inside.and_then(|inside| inside.split_once('"')) {
            Some((path, _)) => Ok(self.take(path.len() + 2)),
            None => self.word(),
        }
    }

    /// A word in which a name in brackets may have spaces, and a space may follow a comma.
    pub(crate) fn place(&mut self) -> Result<Option<Word<'a>>> {
        let rest = self.rest();
        if rest.starts_with('"') {
            return self.any_word();
        }
        let mut end = 0;
        while let Some(c) = rest[end..].chars().next().filter(|c| !c.is_whitespace()) {
            end = match c {
                '[' => end + bracketed_length(&rest[end..]).ok_or_else(open_bracket)?,
                ',' => rest.len() - rest[end + 1..].trim_start().len(),
                _ => end + c.len_utf8(),
            };
        }
        Ok(self.take(end))
    }

    pub(super) fn take(&mut self, length: usize) -> Option<Word<'a>> {
        let rest = self.rest();
        // A place such as `[Unit price]` has spaces in it, so the bits of a plain line no longer apply.
        *self = Words::general(self.line, self.line.len() - rest.len() + length);
        (length > 0).then(|| Word {
            raw: &rest[..length],
        })
    }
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

/// The length of the quoted word that `text` starts with.
fn quoted_length(text: &str) -> Result<usize> {
    let length = closing_quote(text).ok_or_else(|| {
        Error::new("a quote is never closed").with_hint(
            r#"end the value with "; inside quotes, write \" for a quote and \\ for a backslash"#,
        )
    })?;
    if text[length..]
        .chars()
        .next()
        .is_none_or(char::is_whitespace)
    {
        return Ok(length);
    }
    Err(Error::new("there is no space after a closing quote")
        .with_hint(r#"quote the whole value, and write \" for a quote inside it"#))
}

/// The offset just past the quote that closes the one that `text` starts with.
pub(super) fn closing_quote(text: &str) -> Option<usize> {
    let mut escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !escaped {
            return Some(at + 1);
        }
        escaped = byte == b'\\' && !escaped;
    }
    None
}

/// The length of the `[name]` or `["name"]` that `text` starts with.
pub(super) fn bracketed_length(text: &str) -> Option<usize> {
    let quoted = text[1..]
        .starts_with('"')
        .then(|| closing_quote(&text[1..]))
        .flatten();
    match quoted {
        Some(length) if text[1 + length..].starts_with(']') => Some(length + 2),
        _ => text.find(']').map(|end| end + 1),
    }
}

/// The name in a `[name]` or `["name"]`.
pub(crate) fn unbracket(text: &str) -> Cow<'_, str> {
    let inside = &text[1..text.len() - 1];
    match inside.starts_with('"') && closing_quote(inside) == Some(inside.len()) {
        true => Word { raw: inside }.text(),
        false => inside.into(),
    }
}

fn open_bracket() -> Error {
    Error::new("a bracket is never closed")
        .with_hint("a column's name goes in brackets, as in [Unit price]")
}

/// A backslash that starts no escape stands for itself, as in `"C:\data files"`.
pub(super) fn unescape(mut rest: &str) -> String {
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

/// The character and the length of a leading `u{1b}`. Only what [`quoted`] must hide is written so.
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

/// A value as one word. The empty text is `EMPTY`.
pub(crate) fn spell_value(value: &str) -> Cow<'_, str> {
    if value.is_empty() {
        EMPTY.into()
    } else {
        quote(value)
    }
}

/// As [`spell_value`], for where a bare word could be taken for `AND`, `OR` or an option.
pub(crate) fn spell_name(value: &str) -> Cow<'_, str> {
    let is_special = value.starts_with("--")
        || ["and", "or"]
            .iter()
            .any(|keyword| value.eq_ignore_ascii_case(keyword));
    if is_special {
        quoted(value).into()
    } else {
        spell_value(value)
    }
}

/// As [`spell_name`], but `\d` keeps its one backslash wherever that reads back the same.
pub(crate) fn spell_pattern(pattern: &str) -> String {
    match spell_name(pattern) {
        word if word.starts_with('"') => quote_pattern(pattern),
        word => word.into(),
    }
}

/// A pattern in quotes, in which `\d` keeps its one backslash wherever that reads back the same.
pub(super) fn quote_pattern(pattern: &str) -> String {
    let word = quoted(pattern);
    let lighter = word.replace(r"\\", r"\");
    let reads_back =
        closing_quote(&lighter) == Some(lighter.len()) && Word { raw: &lighter }.text() == pattern;
    if reads_back { lighter } else { word }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn all(mut words: Words<'_>) -> Option<Vec<&str>> {
        std::iter::from_fn(|| words.word().transpose())
            .map(|word| Some(word.ok()?.raw))
            .collect()
    }

    #[test]
    fn a_place_keeps_the_spaces_in_its_brackets_and_after_its_commas() {
        let mut words = Words::new(r#"[Sales / Qty]:, ["price [$]"],[Size "XL"] [a b]"#);
        assert_eq!(
            words.place().unwrap().unwrap().raw,
            r#"[Sales / Qty]:, ["price [$]"],[Size "XL"]"#
        );
        assert_eq!(all(words).unwrap(), ["[a", "b]"]);
    }

    #[test]
    fn only_a_windows_path_has_its_backslashes_as_typed() {
        for (typed, meant) in [
            (
                r#""C:\My Files\new\report.csv""#,
                r"C:\My Files\new\report.csv",
            ),
            (r#""d:tax\new one.csv""#, r"d:tax\new one.csv"),
            (r#"".\two words\""#, r".\two words\"),
            (r#""..\rates 1.csv""#, r"..\rates 1.csv"),
            (
                r#""\\server\team files\n.csv""#,
                r"\\server\team files\n.csv",
            ),
            (r#""a\tb \"c\".csv""#, "a\tb \"c\".csv"),
            (r"C:\new", r"C:\new"),
        ] {
            let line = format!("{typed} --force");
            let mut words = Words::new(&line);
            assert_eq!(words.path().unwrap().unwrap().path(), meant);
            assert_eq!(words.rest(), "--force");
            assert_eq!(crate::base::text::quote_path(meant), typed);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn the_quick_split_agrees_with_the_general_one(line in "[a-c1 ]{0,70}[\t\r\"#!$é\u{7f}]?[a ]{0,9}") {
            prop_assert_eq!(all(Words::new(&line)), all(Words::general(&line, 0)));
        }

        #[test]
        fn any_pattern_is_spelled_so_that_it_reads_back(pattern in "[\\\\\"dnu{}1b \n\u{1b}]{1,8}") {
            let spelled = spell_pattern(&pattern);
            prop_assert_eq!(all(Words::new(&spelled)).unwrap(), [&spelled]);
            prop_assert_eq!(Word { raw: &spelled }.text(), pattern);
        }
    }
}
