//! An open element of a page, with all that follows for it from its own style and from its parents'.

use std::rc::Rc;

use super::css::{Baseline, Display, FontSize, NodeId, Spacing, Styled};
use crate::table::{Borders, Font, Rgb};

/// A browser's own size of text, in points.
const USUAL_SIZE: f32 = 12.0;
/// Text of this size or less cannot be seen.
const UNSEEN_SIZE: f32 = 1.0;

/// In the order in which they nest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum ElementRole {
    Table,
    Group,
    Row,
    Caption,
    Cell { rows: u16, cols: u16 },
    Other,
}

pub(super) struct HtmlElement {
    pub(super) name: String,
    pub(super) role: ElementRole,
    pub(super) node: NodeId,
    pub(super) is_block: bool,
    pub(super) is_absent: bool,
    pub(super) is_invisible: bool,
    /// Whether it is within a cell and out of sight, as text for screen readers is.
    is_out_of_sight: bool,
    /// Whether the layout leaves a gap between it and the text beside it.
    pub(super) stands_apart: bool,
    /// Whether the layout leaves gaps between its children.
    parts_children: bool,
    pub(super) has_unknown_class: bool,
    /// What the CSS puts before it and after it.
    pub(super) signs: [Option<Box<str>>; 2],
    pub(super) setting: TextSetting,
    /// For a part of a table: its background, or the one that shows through it.
    pub(super) fill: Option<Rgb>,
    /// For a cell, with those above and below its row.
    pub(super) borders: Borders,
    /// For a cell, a row or a column: what Excel says of it.
    pub(super) indent_steps: Option<u8>,
    pub(super) outline_level: u8,
    pub(super) number_format: Option<Rc<str>>,
    pub(super) is_span_ignored: bool,
}

/// How the text in an element is set.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TextSetting {
    pub(super) spacing: Spacing,
    pub(super) font: Font,
    /// In points.
    pub(super) size: f32,
    /// Which way it is moved off the line. That makes it raised or lowered only if it is small too.
    pub(super) shift: Baseline,
    /// How many points it starts to the right of its cell's edge.
    pub(super) offset: f32,
}

impl Default for TextSetting {
    fn default() -> TextSetting {
        TextSetting {
            spacing: Spacing::default(),
            font: Font::default(),
            size: USUAL_SIZE,
            shift: Baseline::Level,
            offset: 0.0,
        }
    }
}

impl TextSetting {
    pub(super) fn is_level(self) -> bool {
        !self.font.raised && !self.font.lowered && self.shift == Baseline::Level
    }
}

impl HtmlElement {
    pub(super) fn new(
        name: &str,
        role: ElementRole,
        node: NodeId,
        styled: Styled,
        parent: Option<&HtmlElement>,
    ) -> HtmlElement {
        let declared = styled.declared;
        let outer = parent.map(|parent| parent.setting).unwrap_or_default();
        let is_in_text = role == ElementRole::Other;
        // On a cell, `vertical-align` places the whole text, and raises none of it.
        let script = declared.script.filter(|_| is_in_text).unwrap_or_default();
        let size = match declared.size {
            None => outer.size,
            Some(FontSize::Points(points)) => points,
            Some(FontSize::Times(times)) => times * outer.size,
        };
        let setting = TextSetting {
            spacing: declared.spacing.unwrap_or(outer.spacing),
            font: Font {
                bold: declared.bold.unwrap_or(outer.font.bold),
                italic: declared.italic.unwrap_or(outer.font.italic),
                struck: outer.font.struck || declared.struck == Some(true),
                raised: outer.font.raised || script == Baseline::Raised,
                lowered: outer.font.lowered || script == Baseline::Lowered,
            },
            // Around a cell's text, a size of 0 only takes the gaps out of a layout.
            size: if is_in_text || size > UNSEEN_SIZE {
                size
            } else {
                USUAL_SIZE
            },
            shift: match (is_in_text, declared.shift()) {
                (false, _) => Baseline::Level,
                (true, Baseline::Level) => outer.shift,
                (true, shift) => shift,
            },
            offset: declared.offset() + if is_in_text { outer.offset } else { 0.0 },
        };
        let behind = parent.filter(|_| role != ElementRole::Table);
        let row = parent.filter(|parent| parent.role == ElementRole::Row);
        let of_row = row.map(|row| row.borders).unwrap_or_default();
        let [top, right, bottom, left] = declared.borders.map(|side| side == Some(true));
        HtmlElement {
            name: name.into(),
            role,
            node,
            is_block: declared.display == Some(Display::Block),
            is_absent: declared.display == Some(Display::Absent)
                || parent.is_some_and(|parent| parent.is_absent),
            is_invisible: declared
                .is_invisible
                .unwrap_or(parent.is_some_and(|parent| parent.is_invisible)),
            is_out_of_sight: is_in_text
                && (declared.is_out_of_sight()
                    || parent.is_some_and(|parent| parent.is_out_of_sight)),
            stands_apart: declared.stands_apart()
                || parent.is_some_and(|parent| parent.parts_children),
            parts_children: declared.parts_children == Some(true),
            has_unknown_class: styled.has_unknown_class,
            signs: styled.signs,
            setting,
            fill: declared
                .fill
                .flatten()
                .or(behind.and_then(|behind| behind.fill)),
            borders: Borders {
                top: top || of_row.top,
                bottom: bottom || of_row.bottom,
                left,
                right,
            },
            indent_steps: declared.indent_steps,
            outline_level: declared.outline_level.unwrap_or(0),
            number_format: declared.number_format,
            is_span_ignored: declared.is_span_ignored == Some(true),
        }
    }

    pub(super) fn shows_text(&self) -> bool {
        !self.is_absent
            && !self.is_invisible
            && !self.is_out_of_sight
            && self.setting.size > UNSEEN_SIZE
    }
}
