//! A workbook's dates beside those of its CSV copy, which has `3/24/2026` for `2026-03-24`.

use foldhash::HashSet;

use super::side::FileSide;
use crate::values::{DateFormat, as_iso_date, trim};

/// So many rows show which format gives the other column's dates.
const ROWS_TRIED: u32 = 2000;

/// The index of the format by which a column has the most of the ISO dates that `other` has, if it has any.
pub(super) fn fitting_format(side: &FileSide, col: u32, other: (&FileSide, u32)) -> Option<usize> {
    let formats = Some(&side.column(col).date_formats).filter(|it| !it.is_empty())?;
    let texts = (1..=ROWS_TRIED).map(|row| trim(other.0.text(row, other.1)));
    let dates: HashSet<String> = texts
        .filter_map(|text| Some(as_iso_date(&text)?.into()))
        .collect();
    // A column that mixes both forms on each side is compared as it is written.
    if dates.is_empty() || !other.0.column(other.1).date_formats.is_empty() {
        return None;
    }
    let shared = |format| {
        let own = (1..=ROWS_TRIED).filter_map(|row| iso(side.text(row, col), format));
        own.filter(|date| dates.contains(date)).count()
    };
    let counts = formats.iter().map(shared).enumerate().rev();
    let (index, count) = counts.max_by_key(|&(_, count)| count)?;
    (count > 0).then_some(index)
}

pub(super) fn iso(text: &str, format: &DateFormat) -> Option<String> {
    Some(format.readings(&trim(text)).pop()?.iso)
}
