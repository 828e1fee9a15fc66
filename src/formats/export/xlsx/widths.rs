//! How wide the columns of an exported workbook are, in characters.
//!
//! Text that does not fit is only cut short on the screen, so the first rows decide for it. A number
//! or a date that does not fit shows as `###`, so each one counts, as its format shows it.

use std::io;

use foldhash::HashMap;
use unicode_width::UnicodeWidthStr;

use super::typed::{ParsedStyle, TypedValue};
use crate::formats::export::cover::{Cover, PlaceInGroup};
use crate::formats::export::job::ExportJob;
use crate::formats::number_format::NumberFormat;
use crate::table::{Cell, StyleId};

const MEASURED_ROWS: u32 = 1000;
const NARROWEST: usize = 9;
const WIDEST_FOR_TEXT: usize = 50;
/// Excel allows 255.
const WIDEST: usize = 254;
const MARGIN: usize = 2;
/// The room that the button of a filter takes in a header cell.
const BUTTON: usize = 2;

pub(super) fn of(
    job: &ExportJob,
    typings: &[ParsedStyle],
    has_filter: bool,
) -> io::Result<Vec<usize>> {
    let mut widths = vec![NARROWEST; job.used.cols as usize];
    // For each column, the style that was measured last, and the most digits before the point with
    // it, for numbers without and with a minus. One with no more of them is no wider.
    let mut measured = vec![(StyleId::default(), [0; 2]); widths.len()];
    let mut formats: HashMap<&str, NumberFormat> = HashMap::default();
    let mut cover = Cover::new(job.groups, job.used);
    job.visit_rows(job.used.rows, |row, entries| {
        for (index, entry) in entries.iter().enumerate() {
            let cols = match cover.place_of(Cell {
                row,
                col: index as u32 + 1,
            }) {
                PlaceInGroup::Covered => continue,
                _ if entry.text.is_empty() => continue,
                PlaceInGroup::Alone => 1,
                PlaceInGroup::Corner { rect, .. } => rect.cols.len() as usize,
            };
            let (text, width) = (entry.text, &mut widths[index]);
            if row <= MEASURED_ROWS && cols == 1 && *width < WIDEST_FOR_TEXT {
                let longest = text.lines().map(str::width).max().unwrap_or(0);
                let button = if row == 1 && has_filter { BUTTON } else { 0 };
                *width = (longest + MARGIN + button).clamp(*width, WIDEST_FOR_TEXT);
            }
            let (style, most_digits) = &mut measured[index];
            if *style != entry.style {
                (*style, *most_digits) = (entry.style, [0; 2]);
            }
            let most_digits = &mut most_digits[usize::from(text.starts_with('-'))];
            let digits = text.bytes().take_while(|&byte| byte != b'.').count();
            if digits <= *most_digits && !text.contains('e') {
                continue;
            }
            let (typed, code) = typings[usize::from(entry.style.0)].apply(text);
            let number = match typed {
                TypedValue::Number(number) => number.parse().unwrap_or_default(),
                TypedValue::Serial(days) => days,
                TypedValue::Text | TypedValue::Boolean(_) => continue,
            };
            let format = formats
                .entry(code)
                .or_insert_with(|| NumberFormat::parse(code));
            // The other columns of a merge give room too.
            let needed =
                (format.width(number).max(digits) + MARGIN).saturating_sub((cols - 1) * NARROWEST);
            *width = needed.clamp(*width, WIDEST);
            if cols == 1 {
                *most_digits = digits;
            }
        }
        Ok(())
    })?;
    Ok(widths)
}
