//! Which style each cell of one ods sheet has: its own, or else that of its column.

use std::rc::Rc;

use foldhash::HashMap;

use super::styles::OdsStyles;
use crate::formats::import::formats::{CellFormat, CellFormats, MOST_STYLES};
use crate::table::{Size, Span};

/// The name of the style of a cell that is given none.
const PLAIN_STYLE: &str = "Default";

pub(super) struct OdsFormats<'a> {
    pub(super) styles: &'a OdsStyles,
    pub(super) formats: CellFormats,
    by_name: HashMap<String, Rc<CellFormat>>,
    of_columns: Vec<(Span, Rc<CellFormat>)>,
}

impl<'a> OdsFormats<'a> {
    pub(super) fn new(styles: &'a OdsStyles) -> Self {
        OdsFormats {
            styles,
            formats: CellFormats::default(),
            by_name: HashMap::default(),
            of_columns: Vec::new(),
        }
    }

    /// The look and the number format of the cell style with this name.
    pub(super) fn named(&mut self, name: &str) -> Rc<CellFormat> {
        if let Some(known) = self.by_name.get(name) {
            return known.clone();
        }
        let (look, code) = self.styles.of_cell(name);
        let format = Rc::new(CellFormat {
            look,
            borders: self.styles.borders_of(name),
            ..self.formats.of_code(&code)
        });
        if self.by_name.len() < MOST_STYLES {
            self.by_name.insert(name.into(), format.clone());
        }
        format
    }

    /// Columns come in order. `name` is the style of their cells that name none.
    pub(super) fn add_columns(&mut self, cols: Span, name: Option<&str>) {
        let style = self.named(name.unwrap_or(PLAIN_STYLE));
        match self.of_columns.last_mut() {
            _ if cols.first > Size::MAX.cols => {}
            Some((before, same)) if Rc::ptr_eq(same, &style) => before.last = cols.last,
            _ => self.of_columns.push((cols, style)),
        }
    }

    /// The style of a cell in the first of `cols`, and the first ones of `cols` that share it.
    pub(super) fn at(
        &mut self,
        own: Option<&Rc<CellFormat>>,
        cols: Span,
    ) -> (Span, Rc<CellFormat>) {
        let index = self
            .of_columns
            .partition_point(|(styled, _)| styled.last < cols.first);
        match (own, self.of_columns.get(index)) {
            (Some(own), _) => (cols, own.clone()),
            (None, Some((styled, style))) => (styled.overlap(cols).unwrap_or(cols), style.clone()),
            (None, None) => (cols, self.named(PLAIN_STYLE)),
        }
    }
}
