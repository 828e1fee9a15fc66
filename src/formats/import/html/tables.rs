//! The tables of a page as they are written, before their cells have addresses.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::formats::import::shared_texts::SharedTexts;
use crate::formats::scalar::Epoch;
use crate::table::{Borders, Font, Rgb, Span};

#[derive(Default)]
pub(super) struct WebPage {
    /// In the order of their start tags.
    pub(super) tables: Vec<HtmlTable>,
    /// The texts of all cells, and each distinct style of a cell.
    pub(super) texts: SharedTexts,
    pub(super) styles: Vec<HtmlStyle>,
    /// The formulas that Excel has left in the page, by the index of their cell's text.
    pub(super) formulas: HashMap<u32, String>,
    /// Its `<title>`, and the text after its last table.
    pub(super) title: String,
    pub(super) closing: String,
    pub(super) is_from_excel: bool,
    pub(super) epoch: Epoch,
}

#[derive(Default)]
pub(super) struct HtmlTable {
    pub(super) caption: String,
    /// The text before it, back to the start of the page or of its cell, or to another table.
    pub(super) lead: String,
    pub(super) groups: Vec<RowGroup>,
    /// The page's styles that its cells have.
    pub(super) styles: BTreeSet<u32>,
    pub(super) is_hidden: bool,
    pub(super) is_closed: bool,
    /// How many cells take no room, and so are not among its items.
    pub(super) hidden_cells: u64,
    /// How many columns its `<col>` elements stand for, and which of those are hidden.
    pub(super) declared_cols: u32,
    pub(super) hidden_cols: Vec<Span>,
}

/// A `<thead>`, `<tbody>` or `<tfoot>`.
pub(super) struct RowGroup {
    pub(super) part: GroupKind,
    pub(super) rows: u32,
    pub(super) items: Vec<TableItem>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum GroupKind {
    Head,
    Body,
    Foot,
}

pub(super) enum TableItem {
    Row {
        is_hidden: bool,
        /// How many groups it is in.
        level: u8,
    },
    /// With the indexes of its text and its style, and its spans.
    Cell {
        text: u32,
        style: u32,
        rows: u16,
        cols: u16,
        written: CellText,
        is_merged: bool,
    },
}

/// What the text of a cell is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CellText {
    /// What a browser shows.
    Shown,
    /// The same, but the digits of two elements meet in it, and a style sheet that is not in the page
    /// may hide or raise one of them.
    PerhapsJoined,
    /// The number behind what is shown.
    Number,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct HtmlStyle {
    pub(super) font: Font,
    pub(super) fill: Option<Rgb>,
    pub(super) borders: Borders,
    /// How many points its text starts to the right of its edge, if it has any.
    pub(super) offset: Option<u16>,
    pub(super) indent_steps: Option<u8>,
    pub(super) number_format: Option<String>,
}
