//! Text in xlsx: the list that cells share.

use super::escapes::{unescape, unescape_runs};
use super::plain;
use super::styles::change_font;
use crate::base::error::Result;
use crate::formats::import::package::Package;
use crate::formats::import::rich::RichText;
use crate::formats::import::shared_texts::SharedTexts;
use crate::formats::import::xml::{self, Next, Tag, Visitor};
use crate::table::Font;
use crate::values::MAX_VALUE;

pub(super) fn read(package: &mut Package, part: &str) -> Result<SharedTexts> {
    let mut reader = TextsReader::default();
    package.walk(part, &mut reader)?;
    Ok(reader.texts)
}

#[derive(Default)]
struct TextsReader {
    texts: SharedTexts,
    rich: RichText,
    in_text: bool,
}

impl Visitor for TextsReader {
    /// Phonetic guides are passed over.
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match tag.name() {
            "sst" => {}
            "si" => self.rich.clear(),
            "t" => self.in_text = true,
            _ => return Ok(open_in_text(&mut self.rich, tag)),
        }
        Ok(Next::Enter)
    }

    fn close(&mut self, name: &str) -> Result<()> {
        self.in_text = false;
        if name == "si" {
            unescape_runs(&mut self.rich);
            self.texts.push_rich(&self.rich)?;
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<()> {
        // A text that is too long is not refused here, since no cell may use it. A stand-in that is
        // too long as well takes its place, so that a cell which does use it is named in the error.
        if self.in_text && xml::append(&mut self.rich.text, text).is_err() {
            self.rich.clear();
            self.rich.text = "x".repeat(MAX_VALUE + 1);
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

/// Takes in an element that starts a run of text or gives its font, and passes over any other.
pub(super) fn open_in_text(rich: &mut RichText, tag: &Tag) -> Next {
    match (tag.name(), rich.font()) {
        ("r", _) => rich.set_font(None),
        ("rPr", _) => rich.set_font(Some(Font::default())),
        ("b" | "i" | "strike" | "vertAlign", Some(mut font)) => {
            change_font(&mut font, tag);
            rich.set_font(Some(font));
        }
        _ => return Next::Skip,
    }
    Next::Enter
}
