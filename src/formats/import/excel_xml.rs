//! Reading Excel 2003 XML, which is often served under the name of an xls file.

use encoding_rs::Encoding;
use foldhash::HashMap;

use super::cells::{Cells, FileValue};
use super::colours;
use super::formats::{CellFormat, CellFormats, MOST_STYLES};
use super::formula::ReferenceStyle;
use super::input::Bytes;
use super::package::MOST_SHEETS;
use super::rich::RichText;
use super::workbook::{ReadSheet, Tab, Workbook};
use super::xml::{self, Next, Tag, Visitor};
use crate::base::error::Result;
use crate::formats::built_in::code_of_name;
use crate::table::{Borders, Cell, Dimension, Font, Rect, Size, Span};

pub(super) struct ExcelXmlBook {
    bytes: Bytes,
    encoding: Option<&'static Encoding>,
    outline: BookOutline,
}

pub(super) fn open(bytes: Bytes, encoding: Option<&'static Encoding>) -> Result<ExcelXmlBook> {
    let mut outline = BookOutline::default();
    xml::walk(bytes.clone(), encoding, &mut outline)?;
    Ok(ExcelXmlBook {
        bytes,
        encoding,
        outline,
    })
}

impl Workbook for ExcelXmlBook {
    fn tabs(&self) -> &[Tab] {
        &self.outline.tabs
    }

    fn read(&mut self, index: usize) -> Result<ReadSheet> {
        let mut reader = ExcelXmlReader {
            outline: &self.outline,
            sheets_to_skip: Some(index),
            cells: Cells::default(),
            rows: Span::one(0),
            cols: Span::one(0),
            row_format: None,
            col_formats: Vec::new(),
            cell: None,
        };
        xml::walk(self.bytes.clone(), self.encoding, &mut reader)?;
        Ok(reader.cells.finish(&self.outline.formats))
    }
}

/// The styles and the list of sheets.
#[derive(Default)]
struct BookOutline {
    tabs: Vec<Tab>,
    formats: CellFormats,
    by_id: HashMap<String, CellFormat>,
    /// The id of the style being read.
    style: String,
}

impl Visitor for BookOutline {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match (tag.name(), self.by_id.get_mut(&self.style)) {
            ("Workbook" | "Styles" | "WorksheetOptions" | "Visible", _) => {}
            ("Style", _) => {
                let format = self
                    .format(tag, "Parent")
                    .unwrap_or(self.formats.general())
                    .clone();
                self.style = tag.string("ID");
                if self.by_id.len() < MOST_STYLES {
                    self.by_id.insert(self.style.clone(), format);
                }
            }
            ("NumberFormat", Some(format)) => {
                *format = CellFormat {
                    is_centred: format.is_centred,
                    look: format.look,
                    borders: format.borders,
                    ..self.formats.of_code(code_of_name(&tag.string("Format")))
                };
            }
            ("Alignment", Some(format)) => {
                format.is_centred = tag.is("Horizontal", "CenterAcrossSelection");
                let indent = tag.number("Indent").unwrap_or(0);
                format.look.indent = indent.try_into().unwrap_or(u8::MAX);
            }
            ("Font", Some(format)) => {
                format.look.font = Font {
                    bold: tag.is_true("Bold"),
                    italic: tag.is_true("Italic"),
                    struck: tag.is_true("StrikeThrough"),
                    raised: tag.is("VerticalAlign", "Superscript"),
                    lowered: tag.is("VerticalAlign", "Subscript"),
                };
            }
            ("Borders", Some(format)) => format.borders = Borders::default(),
            ("Border", Some(format)) => {
                let has_line = tag.get("LineStyle").is_some_and(|style| style != "None");
                match &*tag.string("Position") {
                    "Top" => format.borders.top = has_line,
                    "Bottom" => format.borders.bottom = has_line,
                    "Left" => format.borders.left = has_line,
                    "Right" => format.borders.right = has_line,
                    _ => {}
                }
            }
            ("Interior", Some(format)) => {
                let colour = colours::from_hex(&tag.string("Color"));
                format.look.fill = colour.filter(|_| !tag.is("Pattern", "None"));
            }
            ("Worksheet", _) if self.tabs.len() < MOST_SHEETS => self.tabs.push(Tab {
                name: tag.string("Name"),
                visible: true,
                has_cells: true,
            }),
            _ => return Ok(Next::Skip),
        }
        Ok(Next::Enter)
    }

    /// Of the elements that are entered, only `Visible` has text.
    fn text(&mut self, text: &str) -> Result<()> {
        if let Some(tab) = self.tabs.last_mut() {
            tab.visible &= !text.ends_with("Hidden");
        }
        Ok(())
    }
}

impl BookOutline {
    fn format(&self, tag: &Tag, attribute: &str) -> Option<&CellFormat> {
        self.by_id.get(&*tag.get(attribute)?)
    }
}

struct ExcelXmlReader<'a> {
    outline: &'a BookOutline,
    /// How many sheets come before the wanted one; `None` once that has begun.
    sheets_to_skip: Option<usize>,
    cells: Cells,
    /// The lines of the last row, and of the last cell or column. One with no index follows them.
    rows: Span,
    cols: Span,
    /// For a cell with no style of its own. The columns are in order.
    row_format: Option<&'a CellFormat>,
    col_formats: Vec<(Span, &'a CellFormat)>,
    cell: Option<ExcelXmlCell<'a>>,
}

struct ExcelXmlCell<'a> {
    format: &'a CellFormat,
    has_formula: bool,
    /// The type of its data, if it has any.
    kind: Option<String>,
    rich: RichText,
    /// The font outside each element that is open in its data.
    outer_fonts: Vec<Option<Font>>,
    in_data: bool,
}

impl ExcelXmlCell<'_> {
    /// Data is marked up as in HTML. Excel spells out all of a run's font there, so a run starts from
    /// a plain font and not from that of its cell.
    fn open_in_data(&mut self, name: &str) -> Result<()> {
        self.outer_fonts.push(self.rich.font());
        let mut font = self.rich.font().unwrap_or_default();
        match name.to_ascii_lowercase().as_str() {
            "br" => return xml::append(&mut self.rich.text, "\n"),
            "b" => font.bold = true,
            "i" => font.italic = true,
            "s" => font.struck = true,
            "sup" => font.raised = true,
            "sub" => font.lowered = true,
            _ => {}
        }
        self.rich.set_font(Some(font));
        Ok(())
    }
}

impl<'a> ExcelXmlReader<'a> {
    fn at(&self) -> Cell {
        Dimension::Row.cell(self.rows.first, self.cols.first)
    }

    fn open_line(&mut self, tag: &Tag, dimension: Dimension) {
        let lines = dimension.pick(&mut self.rows, &mut self.cols);
        *lines = next_lines(*lines, tag, "Span");
        if tag.is_true("Hidden") {
            self.cells.hide(dimension, *lines);
        }
        let format = self.outline.format(tag, "StyleID");
        if let Some(format) = format {
            self.cells.style_lines(dimension, *lines, format);
        }
        if dimension == Dimension::Row {
            (self.row_format, self.cols) = (format, Span::one(0));
        } else if self.col_formats.len() < Size::MAX.cols as usize {
            self.col_formats
                .extend(format.map(|format| (self.cols, format)));
        }
    }

    fn open_cell(&mut self, tag: &Tag) -> Result<()> {
        self.cols = next_lines(self.cols, tag, "MergeAcross");
        let Cell { row, col } = self.at();
        let rows = Span::between(
            row,
            row.saturating_add(tag.number("MergeDown").unwrap_or(0)),
        );
        if rows.len() > 1 || self.cols.len() > 1 {
            let cols = self.cols;
            self.cells.merge(Rect { rows, cols })?;
        }
        let col_format = || {
            let index = self
                .col_formats
                .partition_point(|(cols, _)| cols.last < col);
            let &(cols, format) = self.col_formats.get(index)?;
            cols.contains(col).then_some(format)
        };
        let format = self.outline.format(tag, "StyleID");
        let format = format.or(self.row_format).or_else(col_format);
        let formula = tag.get("Formula");
        if let Some(formula) = &formula {
            let formula = ReferenceStyle::R1C1.gist(formula, self.at());
            self.cells.note_formula(self.at().into(), &formula);
        }
        self.cell = Some(ExcelXmlCell {
            format: format.unwrap_or(self.outline.formats.general()),
            has_formula: formula.is_some(),
            kind: None,
            rich: RichText::default(),
            outer_fonts: Vec::new(),
            in_data: false,
        });
        Ok(())
    }

    fn close_cell(&mut self, cell: &ExcelXmlCell) -> Result<()> {
        let text = cell.rich.text.as_str();
        let data = match cell.kind.as_deref() {
            Some("Number") => FileValue::Digits(text),
            Some("DateTime") => FileValue::Iso(text),
            Some("Boolean") if !text.is_empty() => FileValue::Boolean(xml::is_true(text)),
            Some("Error") => FileValue::Error(text),
            _ => FileValue::Rich(&cell.rich),
        };
        let added = self.cells.add(self.at(), data, cell.format)?;
        if added.is_none() && cell.has_formula && cell.kind.as_deref() != Some("String") {
            self.cells.note_missing(self.at().into());
        }
        Ok(())
    }
}

impl Visitor for ExcelXmlReader<'_> {
    fn open(&mut self, tag: &Tag) -> Result<Next> {
        match (tag.name(), &mut self.cell) {
            (name, Some(cell)) if cell.in_data => cell.open_in_data(name)?,
            ("Data", Some(cell)) => (cell.kind, cell.in_data) = (Some(tag.string("Type")), true),
            ("Worksheet", None) => {
                let Some(sheets) = self.sheets_to_skip else {
                    return Ok(Next::Stop);
                };
                self.sheets_to_skip = sheets.checked_sub(1);
                if sheets > 0 {
                    return Ok(Next::Skip);
                }
            }
            ("Workbook" | "Table", None) => {}
            ("Column", None) => self.open_line(tag, Dimension::Col),
            ("Row", None) => self.open_line(tag, Dimension::Row),
            ("Cell", None) => self.open_cell(tag)?,
            _ => return Ok(Next::Skip),
        }
        Ok(Next::Enter)
    }

    fn close(&mut self, name: &str) -> Result<()> {
        if let Some(cell) = &mut self.cell {
            cell.in_data &= name != "Data";
            if let Some(font) = cell.outer_fonts.pop() {
                cell.rich.set_font(font);
            }
        }
        match self.cell.take_if(|_| name == "Cell") {
            Some(cell) => self.close_cell(&cell),
            None => Ok(()),
        }
    }

    fn text(&mut self, text: &str) -> Result<()> {
        let at = self.at();
        match &mut self.cell {
            Some(cell) if cell.in_data => {
                xml::append(&mut cell.rich.text, text).map_err(|error| error.at(at))
            }
            _ => Ok(()),
        }
    }
}

/// The lines of the element that follows `last`. Its attribute `more` counts those after its first.
fn next_lines(last: Span, tag: &Tag, more: &str) -> Span {
    let first = tag.number("Index").unwrap_or(last.last.saturating_add(1));
    Span::between(first, first.saturating_add(tag.number(more).unwrap_or(0)))
}
