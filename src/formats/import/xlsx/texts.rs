//! Text in xlsx: the list that cells share, and its way to spell what XML cannot hold.

use std::borrow::Cow;

use super::plain;
use crate::base::error::Result;
use crate::formats::escaped_unit;
use crate::formats::import::cells::SharedTexts;
use crate::formats::import::package::Package;
use crate::formats::import::xml::{self, Next, Tag, Visitor};
use crate::values::MAX_VALUE;

pub(super) fn read(package: &mut Package, part: &str) -> Result<SharedTexts> {
    let mut reader = Reader::default();
    package.walk(part, &mut reader)?;
    Ok(reader.texts)
}

#[derive(Default)]
struct Reader {
    texts: SharedTexts,
    text: String,
    in_text: bool,
}

impl Visitor for Reader {
    /// Fonts and phonetic guides are passed over.
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match tag.name() {
            "sst" | "r" => {}
            "si" => self.text.clear(),
            "t" => self.in_text = true,
            _ => return Ok(Next::Skip),
        }
        Ok(Next::Enter)
    }

    fn close(&mut self, name: &str) -> Result<()> {
        self.in_text = false;
        if name == "si" {
            self.texts.push(&unescape(&self.text))?;
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<()> {
        // One that is too long is kept too long, so that the refusal comes from its cell, if any.
        if self.in_text && xml::append(&mut self.text, text).is_err() {
            self.text = "x".repeat(MAX_VALUE + 1);
        }
        Ok(())
    }

    fn read_ahead(&mut self, ahead: &[u8]) -> Result<usize> {
        let mut rest = ahead;
        while let Some((text, after)) = plain::shared_text(rest) {
            self.texts.push(&unescape(text))?;
            rest = after;
        }
        Ok(ahead.len() - rest.len())
    }
}

/// Turns each `_x000D_` into the UTF-16 unit that it names.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.as_bytes().contains(&b'_') {
        return text.into();
    }
    let (mut units, mut rest) = (Vec::new(), text);
    while let Some(c) = rest.chars().next() {
        let is_complete = rest.as_bytes().get("_x000D".len()) == Some(&b'_');
        if let Some(unit) = escaped_unit(rest).filter(|_| is_complete) {
            units.push(unit);
            rest = &rest["_x000D_".len()..];
        } else {
            units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
            rest = &rest[c.len_utf8()..];
        }
    }
    String::from_utf16_lossy(&units).into()
}
