//! What an open cell or caption of a page holds, and the value and the style that it comes to.

use html5gum::StartTag;

use super::element::HtmlElement;
use super::excel;
use super::shown::Shown;
use super::tables::{CellText, HtmlStyle};
use super::tags::attribute;
use crate::formats::import::rich::RichText;

#[derive(Default)]
pub(super) struct HtmlCell {
    pub(super) shown: Shown,
    /// The number behind it, in a page that Excel saved.
    number: Option<String>,
    pub(super) formula: Option<String>,
}

impl HtmlCell {
    pub(super) fn new(tag: &StartTag<()>) -> HtmlCell {
        HtmlCell {
            shown: Shown::default(),
            number: excel::stored_number(tag).map(Into::into),
            formula: attribute(tag, "x:fmla").map(Into::into),
        }
    }

    pub(super) fn finish(self, element: &HtmlElement) -> (RichText, CellText, HtmlStyle) {
        let (offset, may_join_numbers) = (self.shown.offset(), self.shown.may_join_numbers);
        let (mut rich, font) = self.shown.finish(element.setting.font);
        // Excel gives all cells the format General, so that says nothing of one whose class is missing.
        let format = element.number_format.as_deref();
        let format = format.filter(|&code| code != "General");
        let is_read = |number: &String| {
            format.is_some()
                || excel::is_overflow(&rich.text)
                || excel::shows_just(&rich.text, number)
        };
        let written = match self.number.filter(is_read) {
            Some(number) => {
                rich.clear();
                rich.text = number;
                CellText::Number
            }
            None if may_join_numbers => CellText::PerhapsJoined,
            None => CellText::Shown,
        };
        let offset = offset.filter(|_| !rich.text.is_empty());
        let style = HtmlStyle {
            font,
            fill: element.fill,
            borders: element.borders,
            offset: offset.map(|points| points.round() as u16),
            indent_steps: element.indent_steps,
            number_format: format.map(Into::into),
        };
        (rich, written, style)
    }
}
