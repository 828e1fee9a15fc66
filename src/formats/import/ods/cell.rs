//! The cell of an ods file that is being read, and the text that it shows.

use std::rc::Rc;

use super::styles::OdsStyles;
use super::value::OdsValue;
use crate::base::error::Result;
use crate::formats::import::formats::CellFormat;
use crate::formats::import::rich::RichText;
use crate::formats::import::xml::{self, Next, Tag};
use crate::table::Font;
use crate::values::MAX_VALUE;

pub(super) struct OdsCell {
    pub(super) value: OdsValue,
    /// Its own style, or that of its row.
    pub(super) style: Option<Rc<CellFormat>>,
    pub(super) shown: RichText,
    /// The font of its text, and then that within each open span.
    fonts: Vec<Font>,
    pub(super) paragraphs: usize,
    in_paragraph: bool,
}

impl OdsCell {
    /// `font` is that of its text outside any span.
    pub(super) fn new(value: OdsValue, style: Option<Rc<CellFormat>>, font: Font) -> OdsCell {
        OdsCell {
            value,
            style,
            shown: RichText::default(),
            fonts: vec![font],
            paragraphs: 0,
            in_paragraph: false,
        }
    }

    /// The text of a comment, a drawing or a phonetic guide is not the cell's.
    pub(super) fn open(&mut self, tag: &Tag, styles: &OdsStyles) -> Result<Next> {
        match tag.name() {
            "p" | "h" => {
                (self.paragraphs, self.in_paragraph) = (self.paragraphs + 1, true);
                if self.paragraphs > 1 {
                    self.write("\n")?;
                }
            }
            "s" => {
                let spaces = tag.number("c").unwrap_or(1) as usize;
                self.write(&" ".repeat(spaces.min(MAX_VALUE + 1)))?;
            }
            "tab" => self.write("\t")?,
            "line-break" => self.write("\n")?,
            "annotation" | "frame" | "note" | "ruby-text" => return Ok(Next::Skip),
            _ if !self.in_paragraph => return Ok(Next::Skip),
            "span" => {
                let outer = self.fonts.last().copied().unwrap_or_default();
                let font = styles.of_run(&tag.string("style-name"), outer);
                self.fonts.push(font);
                self.shown.set_font(Some(font));
            }
            _ => {}
        }
        Ok(Next::Enter)
    }

    pub(super) fn close(&mut self, name: &str) {
        match name {
            "p" | "h" => self.in_paragraph = false,
            "span" => {
                self.fonts.pop();
                self.shown.set_font(self.fonts.last().copied());
            }
            _ => {}
        }
    }

    pub(super) fn write(&mut self, text: &str) -> Result<()> {
        if self.in_paragraph {
            xml::append(&mut self.shown.text, text)?;
        }
        Ok(())
    }
}
