//! Cells, rows and texts as nearly every program writes them.
//!
//! Matching their bytes directly is several times faster than parsing them as XML. Each function here
//! takes one form from the start of some XML, and anything else is left to the parser.

use crate::table::Cell;

/// `<c r="B7" s="3" t="s"><v>12</v></c>`, where the style, the type or the value may be missing.
pub(super) struct PlainCell<'a> {
    pub(super) address: Cell,
    pub(super) style: u32,
    pub(super) kind: &'a [u8],
    pub(super) value: &'a str,
    pub(super) after: &'a [u8],
}

impl<'a> PlainCell<'a> {
    #[inline]
    pub(super) fn at_start_of(xml: &'a [u8]) -> Option<Self> {
        let mut rest = xml.strip_prefix(b"<c r=\"")?;
        let col = take(&mut rest, 3, u8::is_ascii_uppercase)?;
        let address = Cell {
            col: col
                .iter()
                .fold(0, |col, letter| col * 26 + u32::from(letter - b'@')),
            row: take_number(&mut rest)?,
        };
        let (mut style, mut kind): (u32, &[u8]) = (0, b"");
        if skip(&mut rest, b"\" s=\"") {
            style = take_number(&mut rest)?;
        }
        if skip(&mut rest, b"\" t=\"") {
            kind = take(&mut rest, 9, u8::is_ascii_alphabetic)?;
        }
        let (value, after) = match rest.strip_prefix(b"\"><v>") {
            Some(mut rest) => {
                let value = take(&mut rest, 32, |byte| matches!(byte, b'+'..=b'9' | b'E'))?;
                (str::from_utf8(value).ok()?, rest.strip_prefix(b"</v></c>")?)
            }
            None => ("", rest.strip_prefix(b"\"/>")?),
        };
        Some(PlainCell {
            address,
            style,
            kind,
            value,
            after,
        })
    }
}

/// What `<row r="8" spans="1:3">` says.
pub(super) struct PlainRow {
    pub(super) row: u32,
    pub(super) is_hidden: bool,
    /// How many groups it is in.
    pub(super) level: u32,
    /// The style of the cells that it does not list.
    pub(super) style: Option<u32>,
}

impl PlainRow {
    /// Takes the end of one row and the start of the next, if that is not empty. Gives what follows too.
    #[inline]
    pub(super) fn next_in(xml: &[u8]) -> Option<(PlainRow, &[u8])> {
        let mut rest = xml.strip_prefix(b"</row><row r=\"")?;
        let row = take_number(&mut rest)?;
        let (mut is_hidden, mut is_styled, mut style, mut level) = (false, false, 0, 0);
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b':' | b'.');
        while skip(&mut rest, b"\" ") {
            let name = take(&mut rest, 20, is_plain)?;
            rest = rest.strip_prefix(b"=\"")?;
            let mut value = take(&mut rest, 20, is_plain)?;
            let is_true = value == b"1" || value.eq_ignore_ascii_case(b"true");
            match name {
                b"hidden" => is_hidden = is_true,
                b"customFormat" => is_styled = is_true,
                b"s" => style = take_number(&mut value)?,
                b"outlineLevel" => level = take_number(&mut value)?,
                _ => {}
            }
        }
        let plain = PlainRow {
            row,
            is_hidden,
            level,
            style: is_styled.then_some(style),
        };
        Some((plain, rest.strip_prefix(b"\">")?))
    }
}

/// The text of `<si><t>text</t></si>`, if XML changes nothing in it, and what follows.
#[inline]
pub(super) fn shared_text(xml: &[u8]) -> Option<(&str, &[u8])> {
    let mut rest = xml.strip_prefix(b"<si><t")?;
    skip(&mut rest, b" xml:space=\"preserve\"");
    rest = rest.strip_prefix(b">")?;
    let text = take(&mut rest, 1000, |byte| !matches!(byte, b'<' | b'&' | b'\r'))?;
    Some((str::from_utf8(text).ok()?, rest.strip_prefix(b"</t></si>")?))
}

/// Takes `prefix` off the front of `rest`, if it is there.
#[inline]
fn skip<const N: usize>(rest: &mut &[u8], prefix: &[u8; N]) -> bool {
    let after = rest.strip_prefix(prefix);
    *rest = after.unwrap_or(rest);
    after.is_some()
}

/// Takes from one to `most` bytes that are `wanted` off the front of `rest`.
#[inline]
fn take<'a>(rest: &mut &'a [u8], most: usize, wanted: impl Fn(&u8) -> bool) -> Option<&'a [u8]> {
    let length = rest
        .iter()
        .take(most)
        .take_while(|byte| wanted(byte))
        .count();
    rest.split_off(..length).filter(|taken| !taken.is_empty())
}

#[inline]
fn take_number(rest: &mut &[u8]) -> Option<u32> {
    let digits = take(rest, 9, u8::is_ascii_digit)?.iter();
    Some(digits.fold(0, |number, digit| number * 10 + u32::from(digit - b'0')))
}
