//! Reading ods, straight from its XML.
//!
//! calamine gives no merges for ods, and lays each sheet out in full: gigabytes for a small file
//! with two far cells.

use calamine::{DataRef, ExcelDateTime, ExcelDateTimeType};
use foldhash::HashSet;
use quick_xml::events::{BytesStart, Event};

use super::cells::{Cells, Format};
use super::package::{Package, Watched, attribute};
use super::workbook::{Content, Tab, Workbook, damaged};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::table::{Cell, EditError, MAX_VALUE, Rect, Size, Span, StyleId, TextId};

const PART: &str = "content.xml";

pub(super) struct Book<'a> {
    package: Package<'a>,
    /// Each sheet's name, and whether it is visible.
    tabs: Vec<(String, bool)>,
}

pub(super) fn open<'a>(bytes: &'a [u8], progress: &Progress) -> Result<Book<'a>> {
    let mut package = Package::open(Watched::new(bytes, progress, true))?;
    let (mut tabs, mut style, mut hidden_styles, mut is_spreadsheet) =
        (Vec::new(), None, HashSet::default(), false);
    package.elements(PART, |element| match element.local_name().as_ref() {
        "spreadsheet" => is_spreadsheet = true,
        "style" => style = attribute(element, "name"),
        "table-properties"
            if attribute(element, "display").is_some_and(|shown| shown == "false") =>
        {
            hidden_styles.extend(style.take())
        }
        "table" => {
            let hidden = attribute(element, "style-name")
                .is_some_and(|style| hidden_styles.contains(&style));
            tabs.push((attribute(element, "name").unwrap_or_default(), !hidden));
        }
        _ => {}
    })?;
    if is_spreadsheet {
        Ok(Book { package, tabs })
    } else {
        Err(Error::new(
            "it is a document but no spreadsheet, not what its extension says",
        ))
    }
}

impl Workbook for Book<'_> {
    fn tabs(&self) -> Vec<Tab> {
        self.tabs
            .iter()
            .map(|(name, visible)| Tab {
                name: name.clone(),
                visible: *visible,
                has_cells: true,
            })
            .collect()
    }

    fn read(&mut self, index: usize, _name: &str) -> Result<Content> {
        let mut reader = SheetReader::new();
        let (mut to_skip, mut within, mut ended) = (index, false, false);
        self.package.events(PART, |event| {
            match event {
                _ if within => ended = !reader.take(event)?,
                Event::Start(element) | Event::Empty(element)
                    if element.local_name().as_ref() == "table" =>
                {
                    within = to_skip == 0;
                    ended = within && matches!(event, Event::Empty(_));
                    to_skip = to_skip.saturating_sub(1);
                }
                _ => {}
            }
            Ok(!ended)
        })?;
        if ended {
            Ok(Content {
                sheet: reader.cells.sheet,
                uncomputed: reader.uncomputed,
            })
        } else {
            Err(damaged("a sheet never ends"))
        }
    }

    fn edge(&self) -> Size {
        // Where sheets ended until LibreOffice 7.4.
        Size {
            cols: 1024,
            ..Size::MAX
        }
    }
}

struct SheetReader {
    cells: Cells,
    uncomputed: u64,
    /// The rows that the current row element stands for, and the next column in it.
    rows: Span,
    col: u32,
    /// The values of the current row element, and how many cells they make with all before them.
    values: Vec<(Span, TextId, StyleId)>,
    total: u64,
    cell: Option<OpenCell>,
    /// How deep it is within a comment or a drawing, whose text is not the cell's.
    aside: usize,
}

struct OpenCell {
    tag: BytesStart<'static>,
    shown: String,
    paragraphs: usize,
    in_paragraph: bool,
}

impl SheetReader {
    fn new() -> Self {
        SheetReader {
            cells: Cells::new(),
            uncomputed: 0,
            rows: Span::one(0),
            col: 1,
            values: Vec::new(),
            total: 0,
            cell: None,
            aside: 0,
        }
    }

    /// Returns false at the end of the sheet.
    fn take(&mut self, event: &Event) -> Result<bool> {
        let text = match event {
            Event::Start(element) => return self.open(element).map(|()| true),
            Event::End(element) => return self.close(element.local_name().as_ref()),
            Event::Empty(element) => {
                return self
                    .open(element)
                    .and_then(|()| self.close(element.local_name().as_ref()));
            }
            Event::Text(text) => text.xml10_content(),
            Event::CData(text) => text.xml10_content(),
            Event::GeneralRef(name) => quick_xml::escape::unescape(&format!("&{};", &**name))
                .map_err(damaged)?
                .into_owned()
                .into(),
            _ => return Ok(true),
        };
        self.write(&text).map(|()| true)
    }

    fn open(&mut self, element: &BytesStart) -> Result<()> {
        match (element.local_name().as_ref(), &mut self.cell) {
            _ if self.aside > 0 => self.aside += 1,
            ("shapes" | "annotation" | "frame", _) => self.aside = 1,
            ("table-row", None) => {
                let first = self.rows.last.saturating_add(1);
                (self.rows, self.col) =
                    (span_from(first, count(element, "number-rows-repeated")), 1);
            }
            ("table-cell" | "covered-table-cell", None) => {
                self.cell = Some(OpenCell {
                    tag: element.to_owned(),
                    shown: String::new(),
                    paragraphs: 0,
                    in_paragraph: false,
                });
            }
            ("p" | "h", Some(cell)) => {
                (cell.paragraphs, cell.in_paragraph) = (cell.paragraphs + 1, true);
                if cell.paragraphs > 1 {
                    self.write("\n")?;
                }
            }
            ("s", Some(_)) => {
                self.write(&" ".repeat((count(element, "c") as usize).min(MAX_VALUE + 1)))?
            }
            ("tab", Some(_)) => self.write("\t")?,
            ("line-break", Some(_)) => self.write("\n")?,
            (_, Some(cell)) if !cell.in_paragraph => self.aside = 1,
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &str) -> Result<bool> {
        match name {
            _ if self.aside > 0 => self.aside -= 1,
            "p" | "h" => self
                .cell
                .iter_mut()
                .for_each(|cell| cell.in_paragraph = false),
            "table-cell" | "covered-table-cell" => self.end_cell()?,
            "table-row" if !self.values.is_empty() => {
                let values = std::mem::take(&mut self.values);
                for (row, &(cols, text, style)) in self
                    .rows
                    .iter()
                    .flat_map(|row| values.iter().map(move |value| (row, value)))
                {
                    cols.iter().try_for_each(|col| {
                        self.cells.sheet.push_known(Cell { row, col }, text, style)
                    })?;
                }
            }
            "table" => return Ok(false),
            _ => {}
        }
        Ok(true)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        if let Some(cell) = self
            .cell
            .as_mut()
            .filter(|cell| cell.in_paragraph && self.aside == 0)
        {
            cell.shown.push_str(text);
            if cell.shown.len() > 4 * MAX_VALUE {
                return Err(EditError::ValueTooLong.into());
            }
        }
        Ok(())
    }

    fn end_cell(&mut self) -> Result<()> {
        let Some(OpenCell { tag, shown, .. }) = self.cell.take() else {
            return Ok(());
        };
        let cols = span_from(self.col, count(&tag, "number-columns-repeated"));
        self.col = cols.last.saturating_add(1);
        let repeats = Rect {
            rows: self.rows,
            cols,
        };

        let (height, width) = (
            count(&tag, "number-rows-spanned"),
            count(&tag, "number-columns-spanned"),
        );
        if height > 1 || width > 1 {
            self.total = self.total.saturating_add(repeats.area().saturating_mul(4));
            EditError::check_cells(self.total)?;
            let merged = |cell: Cell| Rect {
                rows: span_from(cell.row, height),
                cols: span_from(cell.col, width),
            };
            self.cells.sheet.merges.extend(repeats.cells().map(merged));
        }
        let has_result = attribute(&tag, "value-type").is_some();
        let (data, format) = self.typed(&tag, shown);
        match self.cells.value(&data, format)? {
            Some((text, style)) => {
                self.total = self.total.saturating_add(repeats.area());
                EditError::check_cells(self.total)?;
                self.values.push((cols, text, style));
            }
            None if !has_result && attribute(&tag, "formula").is_some() => {
                self.uncomputed = self.uncomputed.saturating_add(repeats.area())
            }
            None => {}
        }
        Ok(())
    }

    /// Of a number's format, only what its shown text gives away is kept: padding and percent.
    fn typed(&mut self, tag: &BytesStart, shown: String) -> (DataRef<'static>, Format) {
        let get = |name| attribute(tag, name);
        let is_error = tag.contains("value-type=\"error\"");
        let mut code = String::new();
        let data = match get("value-type").as_deref() {
            _ if is_error => None,
            // LibreOffice stores a boolean from another format as a number that is shown as one.
            Some("float") if matches!(shown.as_str(), "TRUE" | "FALSE") => {
                Some(DataRef::Bool(shown == "TRUE"))
            }
            Some(kind @ ("float" | "currency" | "percentage")) => {
                let mut digits = shown
                    .trim_start_matches('-')
                    .split(['.', ','])
                    .map(|part| part.bytes().filter(u8::is_ascii_digit).count());
                let (whole, decimals) = (digits.next().unwrap_or(0), digits.next().unwrap_or(0));
                let fraction = if decimals > 0 {
                    format!(".{}", "0".repeat(decimals))
                } else {
                    String::new()
                };
                if kind == "percentage" {
                    code = format!("0{fraction}%");
                } else if whole > 1
                    && shown.trim_start_matches('-').starts_with('0')
                    && !shown.contains(['/', 'E'])
                {
                    code = "0".repeat(whole) + &fraction;
                }
                get("value")
                    .and_then(|value| value.trim().parse().ok())
                    .map(DataRef::Float)
            }
            Some("date") => get("date-value").map(DataRef::DateTimeIso),
            Some("time") => get("time-value").as_deref().and_then(days).map(|days| {
                DataRef::DateTime(ExcelDateTime::new(
                    days,
                    ExcelDateTimeType::TimeDelta,
                    false,
                ))
            }),
            Some("boolean") => {
                get("boolean-value").map(|truth| DataRef::Bool(truth.eq_ignore_ascii_case("true")))
            }
            _ => get("string-value").map(DataRef::String),
        };
        (
            data.unwrap_or(DataRef::String(shown)),
            if code.is_empty() {
                self.cells.general
            } else {
                self.cells.format(&code)
            },
        )
    }
}

/// An attribute that counts something, and is 1 if it is left out.
fn count(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name)
        .and_then(|count| count.parse::<u64>().ok())
        .map_or(1, |count| count.clamp(1, 1 << 30) as u32)
}

fn span_from(first: u32, count: u32) -> Span {
    Span::between(first.max(1), first.max(1).saturating_add(count - 1))
}

/// The length of `PT09H30M00S` in days.
fn days(duration: &str) -> Option<f64> {
    let (sign, duration) = duration
        .strip_prefix('-')
        .map_or((1.0, duration), |rest| (-1.0, rest));
    let mut seconds = 0.0;
    for part in duration
        .strip_prefix('P')?
        .split_inclusive(['D', 'T', 'H', 'M', 'S'])
        .filter(|&part| part != "T")
    {
        let (unit, length) = [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)]
            .into_iter()
            .find(|&(unit, _)| part.ends_with(unit))?;
        seconds += part.strip_suffix(unit)?.parse::<f64>().ok()? * length;
    }
    Some(sign * seconds / 86_400.0)
}
