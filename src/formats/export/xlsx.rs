//! Writing xlsx, with real merges, and with numbers and dates as they were imported.

use std::io::{self, Write};

use foldhash::HashMap;
use rust_xlsxwriter::{Format, FormatAlign, Workbook, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use super::Job;
use crate::formats::scalar::{self, BUILT_IN, Traits};
use crate::table::{Cell, Style};

/// Column widths, in characters, follow the first rows.
const MEASURED_ROWS: u32 = 1000;
const WIDTHS: std::ops::RangeInclusive<usize> = 9..=50;

/// A value as a workbook stores it.
enum Typed {
    Text,
    Number(f64),
    Boolean(bool),
}

/// All that a cell's format depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
struct Appearance<'a> {
    code: &'a str,
    merged: bool,
    wrapped: bool,
}

impl Job<'_> {
    pub(super) fn xlsx(&mut self, out: &mut impl Write) -> io::Result<()> {
        let mut book = Workbook::new();
        let sheet = book.add_worksheet();
        for rect in self.merges_as_rects() {
            let ((top, left), (bottom, right)) =
                (place(rect.top_left()), place(rect.bottom_right()));
            // This takes only text, so the value is written over it below.
            sheet
                .merge_range(top, left, bottom, right, "", &Format::new())
                .map_err(io::Error::other)?;
        }
        self.write_cells(sheet)?;
        // Written from memory, since the crate panics if its writer fails.
        out.write_all(&book.save_to_buffer().map_err(io::Error::other)?)
    }

    fn write_cells(&self, sheet: &mut Worksheet) -> io::Result<()> {
        let (texts, styles) = (self.table.pool().texts(), self.table.pool().styles());
        let styles: Vec<(&Style, usize)> = styles
            .list()
            .iter()
            .map(|style| {
                (
                    style,
                    if let Style::Number(code) = style {
                        Traits::of(code).zeros
                    } else {
                        0
                    },
                )
            })
            .collect();
        let mut formats: HashMap<Appearance, Format> = HashMap::default();
        let mut widths = vec![*WIDTHS.start(); self.used.cols as usize];
        let corners: HashMap<Cell, u32> = self
            .merges()
            .iter()
            .flat_map(|shape| shape.rects())
            .map(|rect| (rect.top_left(), rect.cols.len()))
            .collect();
        for row in self.rows() {
            for cell in row? {
                let Some((text, style)) = self.table.styled(cell) else {
                    continue;
                };
                let merged = self
                    .table
                    .key(cell)
                    .is_ok_and(|key| self.table.group(key).is_some());
                let Some(span) = (if merged {
                    corners.get(&cell).copied()
                } else {
                    Some(1)
                }) else {
                    continue;
                };
                let (text, (style, zeros)) = (texts.get(text), styles[usize::from(style.0)]);
                let (typed, code) = typed(text, style, zeros);
                let appearance = Appearance {
                    code,
                    merged,
                    wrapped: text.contains('\n'),
                };
                write(
                    sheet,
                    cell,
                    text,
                    typed,
                    formats
                        .entry(appearance)
                        .or_insert_with(|| appearance.format()),
                )
                .map_err(io::Error::other)?;
                if cell.row <= MEASURED_ROWS && span == 1 {
                    // A format adds separators, a sign or decimals, and a number that does not fit shows as ###.
                    let needed = text.lines().map(str::width).max().unwrap_or(0)
                        + if code.is_empty() { 2 } else { 6 };
                    let width = &mut widths[cell.col as usize - 1];
                    *width = needed.clamp(*width, *WIDTHS.end());
                }
            }
        }
        (0..)
            .zip(widths)
            .try_for_each(|(col, width)| sheet.set_column_width(col, width as f64).map(drop))
            .map_err(io::Error::other)
    }
}

/// A style holds only while the text still fits it, since the value may have been replaced.
fn typed<'a>(text: &str, style: &'a Style, zeros: usize) -> (Typed, &'a str) {
    let styled = match style {
        Style::Untyped => None,
        Style::Text => Some((Typed::Text, "")),
        Style::Boolean => {
            matches!(text, "TRUE" | "FALSE").then(|| (Typed::Boolean(text == "TRUE"), ""))
        }
        Style::Number(code) => {
            scalar::exact_number(text, zeros).map(|number| (Typed::Number(number), code.as_str()))
        }
        Style::Moment(code) => scalar::serial(text).map(|(days, usual)| {
            (
                Typed::Number(days),
                if code.is_empty() { usual } else { code },
            )
        }),
    };
    styled.unwrap_or_else(|| {
        (
            scalar::typed_number(text).map_or(Typed::Text, Typed::Number),
            "",
        )
    })
}

fn write(
    sheet: &mut Worksheet,
    cell: Cell,
    text: &str,
    typed: Typed,
    format: &Format,
) -> Result<(), XlsxError> {
    let (row, col) = place(cell);
    match typed {
        Typed::Text => sheet.write_string_with_format(row, col, text, format),
        Typed::Number(number) => sheet.write_number_with_format(row, col, number, format),
        Typed::Boolean(truth) => sheet.write_boolean_with_format(row, col, truth, format),
    }
    .map(drop)
}

fn place(cell: Cell) -> (u32, u16) {
    (cell.row - 1, (cell.col - 1) as u16)
}

impl Appearance<'_> {
    fn format(self) -> Format {
        // A built-in format goes by its number, so that each reader's locale shapes it as before.
        let format = match BUILT_IN.iter().find(|&&(_, code)| code == self.code) {
            Some(&(number, _)) => Format::new().set_num_format_index(number),
            None if self.code.is_empty() => Format::new(),
            None => Format::new().set_num_format(self.code),
        };
        let format = if self.merged {
            format.set_align(FormatAlign::VerticalCenter)
        } else {
            format
        };
        if self.wrapped {
            format.set_text_wrap()
        } else {
            format
        }
    }
}
