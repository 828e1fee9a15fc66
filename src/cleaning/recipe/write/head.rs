//! Which rows of the session's file are its header. The anatomy says, unless the edits tell better.

use super::step::{Step, each, gone, moved};
use crate::anatomy::{Anatomy, RowRole};
use crate::edits::{Header, Place, Unpivot};
use crate::table::{Dimension, Follower, Span, Table};

/// The most rows that a header is taken to have, if no edit says.
const DEEPEST: u32 = 5;

/// The header of the sheet that `steps` were made on; `None` if it has none. It takes in a row of
/// units that the session deleted, so that the row is checked before it goes.
pub(super) fn find(anatomy: &Anatomy, steps: &[Step]) -> Option<Span> {
    let start = anatomy.sheet().table();
    let told = steps
        .iter()
        .find_map(|step| moved_rows(told_by(step)?, &step.before, start));
    let mut head = told.or_else(|| by_look(anatomy, steps))?;
    let (block, whole) = (anatomy.under(head), anatomy.whole());
    let is_pointed_at = |row: u32| {
        let mut pointing = steps.iter().filter(|step| step.points(Dimension::Row));
        let is_in = |table| moved(Dimension::Row, row, start, table).is_some();
        pointing.any(|step| is_in(&step.before) && !is_in(&step.after))
    };
    let is_more =
        |row: u32| block.role(row) == RowRole::Units || whole.role(row) == RowRole::Header;
    while is_more(head.last + 1) && is_pointed_at(head.last + 1) {
        head.last += 1;
    }
    Some(head)
}

/// The rows that an edit takes for the header.
fn told_by(step: &Step) -> Option<Span> {
    let header = step.edit.as_operation::<Header>().map(|it| it.rows);
    header.or_else(|| Some(step.edit.as_operation::<Unpivot>()?.header_rows()))
}

fn by_look(anatomy: &Anatomy, steps: &[Step]) -> Option<Span> {
    let (sheet, start) = (anatomy.sheet(), anatomy.sheet().table());
    let end = steps.last().map_or(start, |last| match last.reshapes() {
        true => &last.before,
        false => &last.after,
    });
    let deleted = each(&gone(start, end, Dimension::Row));
    let top = sheet
        .rows()
        .find(|row| deleted.binary_search(&row.number).is_err())?;
    let tables = anatomy
        .tables()
        .into_iter()
        .filter(|it| it.last() >= top.number);
    let block = tables
        .min_by_key(|it| it.top())
        .unwrap_or_else(|| anatomy.whole());

    let is_row_1 = moved(Dimension::Row, top.number, start, end) == Some(1);
    // In a table on its side, the rows are columns, and only the first can stand for a header.
    let is_sideways = steps.last().is_some_and(Step::transposes);
    if is_sideways || (is_row_1 && steps.iter().any(uses_names)) {
        return Some(Span::one(top.number));
    }
    let header = block.header()?;
    let has_new_row_1 = moved(Dimension::Row, 1, end, start).is_none();
    if top.number > header.last {
        let is_replaced = top.has_figures() || has_new_row_1;
        return Some(if is_replaced {
            header
        } else {
            Span::one(top.number)
        });
    }
    // Whoever deletes a title stops at the header, however few names its upper rows have.
    let follows_title = deleted.first() == Some(&1) && !top.is_lone();
    Some(match header.last - top.number {
        DEEPEST.. if follows_title => Span::one(top.number),
        _ if follows_title || top.number > header.first => Span::between(top.number, header.last),
        _ => header,
    })
}

fn uses_names(step: &Step) -> bool {
    let mut has_name = false;
    step.edit
        .with_places(|place: Place| has_name |= place.has_name());
    has_name
}

/// Where the header stands in a later table. Once it is gone, a new row 1 takes its place.
pub(super) fn follow(head: Option<Span>, before: &Table, after: &Table) -> Option<Span> {
    let is_new = || moved(Dimension::Row, 1, after, before).is_none();
    let rows = head.and_then(|rows| moved_rows(rows, before, after));
    rows.or_else(|| is_new().then_some(Span::one(1)))
}

fn moved_rows(rows: Span, from: &Table, to: &Table) -> Option<Span> {
    let rows = Follower::new(from.layout(), to.layout()).lines(Dimension::Row, rows);
    // After a SORT the lower rows of a header may be anywhere.
    let join = |hull: Span, next: Span| match next.first - hull.last {
        ..=3 => hull.hull(next),
        _ => hull,
    };
    Span::union(rows.ok()?).into_iter().reduce(join)
}
