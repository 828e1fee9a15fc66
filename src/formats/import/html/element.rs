//! An open element of a page, with all that follows for it from its own style and from its parents'.

use std::rc::Rc;

use super::declared::{Declared, Display, Script, Spacing};
use super::rules::Names;
use crate::table::{Font, Rgb};

/// In the order in which they nest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Role {
    Table,
    Group,
    Row,
    Caption,
    Cell {
        rows: u16,
        cols: u16,
    },
    /// A `<style>` that applies on a screen.
    Rules,
    Other,
}

pub(super) struct Element {
    pub(super) name: String,
    pub(super) role: Role,
    pub(super) names: Names,
    pub(super) is_block: bool,
    pub(super) is_absent: bool,
    pub(super) is_invisible: bool,
    pub(super) setting: Setting,
    /// For a part of a table: its background, or the one that shows through it.
    pub(super) fill: Option<Rgb>,
    /// For a cell: what Excel says of it.
    pub(super) indent_steps: Option<u8>,
    pub(super) number_format: Option<Rc<str>>,
    pub(super) is_span_ignored: bool,
}

/// How the text in an element is set.
#[derive(Clone, Copy, Default)]
pub(super) struct Setting {
    pub(super) spacing: Spacing,
    pub(super) font: Font,
    pub(super) is_lowered: bool,
    /// How many points it starts to the right of its cell's edge.
    pub(super) offset: f32,
}

impl Element {
    pub(super) fn new(
        name: &str,
        role: Role,
        names: Names,
        declared: Declared,
        parent: Option<&Element>,
    ) -> Element {
        let outer = parent.map(|parent| parent.setting).unwrap_or_default();
        let is_in_text = role == Role::Other;
        // On a cell, `vertical-align` places the whole text, and raises none of it.
        let script = declared.script.filter(|_| is_in_text).unwrap_or_default();
        let setting = Setting {
            spacing: declared.spacing.unwrap_or(outer.spacing),
            font: Font {
                bold: declared.bold.unwrap_or(outer.font.bold),
                italic: declared.italic.unwrap_or(outer.font.italic),
                struck: outer.font.struck || declared.struck == Some(true),
                raised: outer.font.raised || script == Script::Raised,
            },
            is_lowered: outer.is_lowered || script == Script::Lowered,
            offset: declared.offset() + if is_in_text { outer.offset } else { 0.0 },
        };
        let behind = parent.filter(|_| role != Role::Table);
        Element {
            name: name.into(),
            role,
            names,
            is_block: declared.display == Some(Display::Block),
            is_absent: declared.display == Some(Display::Absent)
                || parent.is_some_and(|parent| parent.is_absent),
            is_invisible: declared
                .is_invisible
                .unwrap_or(parent.is_some_and(|parent| parent.is_invisible)),
            setting,
            fill: declared
                .fill
                .flatten()
                .or(behind.and_then(|behind| behind.fill)),
            indent_steps: declared.indent_steps,
            number_format: declared.number_format,
            is_span_ignored: declared.is_span_ignored == Some(true),
        }
    }
}
