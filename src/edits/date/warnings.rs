//! What `DATE` has read, but may have read otherwise than it was meant.

use chrono::Datelike;

use super::{Formats, is_real_iso_date};
use crate::base::clock::Clock;
use crate::base::text::brief;
use crate::edits::plan::Plan;
use crate::edits::typing::Typing;
use crate::table::{EditError, Shape, TextMap};
use crate::values::{DateFormat, Moment, trim};

/// A year of two digits that lies further ahead than this is more likely in the last century.
const YEARS_AHEAD: i32 = 20;

/// Warns of the first year that lies far ahead, and of the first two offsets that differ.
pub(super) fn warn(
    plan: &mut Plan,
    area: &Shape,
    typing: &Typing,
    formats: &Formats,
) -> Result<(), EditError> {
    if plan.remarks.is_none() || !formats.0.iter().any(DateFormat::leaves_something_open) {
        return Ok(());
    }
    let (table, last_near_year) = (plan.table, Clock::System.now().local().year() + YEARS_AHEAD);
    let (texts, mut seen) = (table.pool().texts(), TextMap::new(table.pool()));
    let (mut far_year, mut offsets) = (None, Vec::new());
    for (piece, id) in area.rects().iter().flat_map(|&rect| table.values(rect)) {
        plan.meter.add(0u32)?;
        if seen.get(id).is_some() {
            continue;
        }
        seen.insert(id, ());
        let Some(moment) = moment_in(&trim(texts.get(id)), typing, formats) else {
            continue;
        };
        let cell = || format!("{} {}", piece.top_left(), brief(texts.get(id)));
        if let Some(year) = moment.guessed_year.filter(|&year| year > last_near_year) {
            far_year.get_or_insert_with(|| (cell(), year));
        }
        if let Some(offset) = moment.offset
            && offsets.len() < 2
            && offsets.iter().all(|&(_, other)| other != offset)
        {
            offsets.push((cell(), offset));
        }
    }
    plan.warn(|| {
        let (cell, year) = far_year?;
        Some(format!(
            "{cell} was read as a date in {year}, since %y means 1970 to 2069; if it is in {}, \
             type `SUB ^20({}) 19$1 {}`, which moves every year after {last_near_year} back",
            year - 100,
            years_after(last_near_year % 100),
            typing.range
        ))
    });
    plan.warn(|| {
        let [(one, _), (other, _)] = &offsets[..] else {
            return None;
        };
        Some(format!(
            "{one} and {other} have different offsets from UTC; each keeps its local time and \
             loses its offset, so they cannot be compared"
        ))
    });
    Ok(())
}

fn moment_in(text: &str, typing: &Typing, formats: &Formats) -> Option<Moment> {
    if is_real_iso_date(text) || typing.is_missing(text) {
        return None;
    }
    formats
        .0
        .iter()
        .find_map(|format| format.readings(text).pop())
}

/// A pattern for the two-digit years after `last`, up to 69: `4[7-9]|5\d|6\d`.
fn years_after(last: i32) -> String {
    let first = last + 1;
    let later_tens = (first / 10 + 1..7).map(|tens| format!("|{tens}\\d"));
    format!(
        "{}[{}-9]{}",
        first / 10,
        first % 10,
        later_tens.collect::<String>()
    )
}
