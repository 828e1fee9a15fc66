//! What the user points at, spelled as a command says it.

use super::moment::Moment;
use crate::base::error::{Error, Result};
use crate::base::phrase::thousands;
use crate::base::text::width;
use crate::syntax::{Letters, Line, headers};
use crate::table::{Cell, Dimension, Rect, Span};
use crate::values::trim;

/// A command with a longer name in it is hard to read, so such a column goes by its letter.
const LONGEST_NAME: usize = 40;
/// The most runs of rows that a command lists.
const MOST_LISTED: usize = 10_000;

/// `[Qty]`, if row 1 looks like a header and has a name for just this column.
pub(super) fn name_of(moment: &Moment, col: u32) -> Option<String> {
    let table = &moment.table;
    // A title in row 1 names no column.
    let is_header = 2 * headers(table).count() > moment.used.cols as usize;
    let header = moment.value(Cell::header(col)).filter(|_| is_header)?;
    let name = trim(table.pool().texts().get(header)).into_owned();
    let is_readable = (1..=LONGEST_NAME).contains(&width(&name));
    let line = Line::Named(name.into());
    let found = line.resolve(table, Dimension::Col, Letters::AsTyped);
    (is_readable && found.is_ok_and(|found| found == col)).then(|| line.spell(Dimension::Col))
}

/// `[Qty]`, or else `D`.
pub(super) fn column(moment: &Moment, col: u32) -> String {
    name_of(moment, col).unwrap_or_else(|| Dimension::Col.label(col))
}

/// Those of `rows` that a key may work on. Under a filter these are the rows that match: row 1 is
/// there only to name the columns.
pub(super) fn shown_rows(moment: &Moment, rows: Span) -> Result<Vec<Span>> {
    let first = if moment.filter().is_some() { 2 } else { 1 };
    let rows = Span::new(rows.first.max(first), rows.last).ok_or_else(|| {
        Error::new("row 1 is the header, and not one of the rows that match")
            .with_hint("Esc shows all rows again")
    })?;
    Ok(moment.rows().within(rows).collect())
}

/// `3,9:12`.
pub(super) fn rows(rows: &[Span]) -> Result<String> {
    list(rows, |rows| Dimension::Row.span_label(rows))
}

/// `B2:D5` or, where a filter hides some of its rows, `B2:D2,B5:D5`.
pub(super) fn range(moment: &Moment, rect: Rect) -> Result<String> {
    let shown = shown_rows(moment, rect.rows)?;
    list(&shown, |rows| Rect { rows, ..rect }.to_string())
}

fn list(runs: &[Span], spell: impl Fn(Span) -> String) -> Result<String> {
    if runs.len() > MOST_LISTED {
        let most = thousands(MOST_LISTED as u64);
        let cause = format!("the selected rows lie in more than {most} places");
        return Err(Error::new(cause).with_hint("select fewer of them, or delete them all at once"));
    }
    let parts: Vec<String> = runs.iter().map(|&run| spell(run)).collect();
    Ok(parts.join(","))
}
