//! Trying lines on the session's own tables, and comparing what comes of them.

use crate::base::progress::Progress;
use crate::command::{self, Command};
use crate::edits::Edit;
use crate::table::{Cell, Dimension, Span, Table};
use crate::values::trim;

/// The edit on a line, for the session of `table`.
pub(super) fn parse(line: &str, table: &Table) -> Option<Edit> {
    match command::parse(line, table.pool()) {
        Ok(Some(Command::Edit(edit))) => Some(edit),
        _ => None,
    }
}

/// The table after these lines of a script; `None` if one is refused.
pub(super) fn run(table: &Table, script: &str, progress: &Progress) -> Option<Table> {
    let mut table = table.clone();
    for line in script.lines().filter(|line| !line.starts_with('#')) {
        parse(line, &table)?.apply(&mut table, progress).ok()?;
    }
    Some(table)
}

/// Whether two tables have the same values, types and merges at the same addresses.
pub(super) fn are_same(a: &Table, b: &Table) -> bool {
    if a.used() != b.used() {
        return false;
    }
    let Some(used) = a.used().rect() else {
        return true;
    };
    let is_same = |col: u32| {
        let is_empty = |table: &Table| {
            table
                .values(used.with(Dimension::Col, Span::one(col)))
                .next()
                .is_none()
        };
        (is_empty(a) && is_empty(b)) || a.column(col, used.rows) == b.column(col, used.rows)
    };
    used.cols.iter().all(is_same) && a.merges(&used.into()) == b.merges(&used.into())
}

/// A cell's value, trimmed.
pub(super) fn text(table: &Table, row: u32, col: u32) -> String {
    let value = table.content(Cell { row, col }).value;
    trim(table.pool().texts().of(value)).into()
}
