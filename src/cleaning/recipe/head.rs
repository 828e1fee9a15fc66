//! Which rows of a table are its header. The session's edits tell that better than the sheet does.

use super::lines::gone;
use super::proof::text;
use super::spelled::Spelled;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::{Edit, Header, widths};
use crate::history::StepId;
use crate::table::{Cell, Dimension, Follower, Span, Table};
use crate::values::is_numeric;
use crate::values::period::is_dated;

/// The header is sought among this many of the first rows that were kept.
const MOST_TRIED: usize = 40;

/// The most rows that a header is taken to have, if no edit says.
const DEEPEST: u32 = 5;

/// The header of `start`, which `steps` were made on; `None` if it has none.
pub(super) fn find(
    start: &Table,
    steps: &[(StepId, Edit)],
    progress: &Progress,
) -> Result<Option<Span>> {
    let (mut table, mut uses_names) = (start.clone(), false);
    for (_, edit) in steps {
        let spelled = Spelled::of(edit, start.pool());
        if let Some(rows) = told_by(edit, &spelled).and_then(|rows| moved(rows, &table, start)) {
            return Ok(Some(rows));
        }
        if spelled.reshapes() {
            break;
        }
        uses_names |= spelled.words.iter().any(|(_, word)| word.starts_with('['));
        edit.apply(&mut table, progress)?;
    }
    Ok(by_look(start, &table, uses_names))
}

/// The rows that an edit takes for the header.
fn told_by(edit: &Edit, spelled: &Spelled) -> Option<Span> {
    if spelled.name() != "UNPIVOT" {
        return Some(edit.as_operation::<Header>()?.rows);
    }
    // There is a row for each key in `UNPIVOT COLS AS key... value`.
    let words = spelled
        .words
        .iter()
        .filter(|(_, word)| word != "--keep-empty");
    Span::new(1, words.count() as u32 - 4)
}

/// The first of the rows that are left in `end` to be about as full as the others, unless it is data.
fn by_look(start: &Table, end: &Table, uses_names: bool) -> Option<Span> {
    let (widths, used) = (widths(start), Span::new(1, start.used().rows)?);
    let kept = used.without(&gone(start, end, Dimension::Row));
    let kept: Vec<u32> = kept
        .into_iter()
        .flat_map(Span::iter)
        .take(MOST_TRIED)
        .collect();
    let width = |row: u32| widths[row as usize];
    let widest = kept.iter().map(|&row| width(row)).max()?;
    let is_wide = |row: u32| width(row) >= widest.clamp(1, 2) && 2 * width(row) >= widest;
    let wide = kept.iter().copied().find(|&row| is_wide(row))?;

    // Whoever deletes a title stops at the header, however few names its upper rows have.
    let top = kept[0];
    let are_tiers =
        wide - top < DEEPEST && width(top) > 0 && (top + 1..wide).all(|row| width(row) > 1);
    let first = if (top > 1 || uses_names) && are_tiers {
        top
    } else {
        wide
    };
    if !looks_like_data(start, first) {
        let mut last = wide;
        while last < used.last && last + 1 < first + DEEPEST && continues_header(start, last) {
            last += 1;
        }
        return Some(Span::between(first, last));
    }
    let above = (1..first).rfind(|&row| is_wide(row) && !looks_like_data(start, row));
    let is_taken_for_one = uses_names && end.layout().imported_line(Dimension::Row, 1).is_some();
    above.or(is_taken_for_one.then_some(first)).map(Span::one)
}

/// Where the header is after an edit.
pub(super) fn after(
    head: Option<Span>,
    spelled: &Spelled,
    before: &Table,
    after: &Table,
) -> Option<Span> {
    if spelled.reshapes() {
        return Some(Span::one(1));
    }
    follow(head, before, after)
}

/// Where the header stands in a later table. Once it is gone, a new row 1 takes its place.
pub(super) fn follow(head: Option<Span>, before: &Table, after: &Table) -> Option<Span> {
    let is_new = || after.layout().imported_line(Dimension::Row, 1).is_none();
    head.and_then(|rows| moved(rows, before, after))
        .or_else(|| is_new().then_some(Span::one(1)))
}

fn moved(rows: Span, from: &Table, to: &Table) -> Option<Span> {
    let rows = Follower::new(from.layout(), to.layout()).lines(Dimension::Row, rows);
    // After a SORT the lower rows of a header may be anywhere.
    Span::union(rows.ok()?)
        .into_iter()
        .reduce(|hull, next| match next.first - hull.last {
            ..=3 => hull.hull(next),
            _ => hull,
        })
}

/// Whether it has numbers above numbers that are neither years nor a scale such as 1, 2, 3.
fn looks_like_data(table: &Table, row: u32) -> bool {
    let cols = 1..=table.used().cols;
    let numbers = cols.filter(|&col| is_numeric(&text(table, row + 1, col)));
    let values: Vec<String> = numbers
        .map(|col| text(table, row, col))
        .filter(|text| !text.is_empty())
        .collect();
    let scale: Vec<i32> = values.iter().filter_map(|text| text.parse().ok()).collect();
    let step = |pair: &[i32]| pair[1].wrapping_sub(pair[0]);
    let is_scale = scale.len() > 2
        && scale
            .windows(2)
            .all(|pair| step(pair) == step(&scale) && step(pair) > 0);
    let is_amount = |text: &&String| {
        is_numeric(text)
            && !is_dated(text)
            && !text
                .trim_start_matches('-')
                .contains(['-', '–', '+', '/', '~'])
    };
    !is_scale && 2 * values.iter().filter(is_amount).count() >= values.len().max(1)
}

/// Whether a cell of `row` is merged with the one below it.
fn continues_header(table: &Table, row: u32) -> bool {
    (1..=table.used().cols).any(|col| {
        let keys = [row, row + 1].map(|row| table.key(Cell { row, col }));
        matches!(keys, [Ok(upper), Ok(lower)] if table.joined(upper, lower))
    })
}
