//! Guards on the header: that it has its names, and that columns which go by letter have not moved.

use super::writer::Writer;
use crate::edits::{joined_names, name_key};
use crate::syntax::spell_value;
use crate::table::{Dimension, Span, column_letters};

/// Columns for the days of a month come and go between these numbers.
const FEWEST_DAYS: usize = 28;
const MOST_DAYS: usize = 31;

/// The most columns of a table with no header whose kind of values is guarded.
const MOST_KINDS: usize = 30;

impl Writer<'_> {
    /// Makes sure, once, that the header is where it was and has every name that it had.
    pub(super) fn check_header(&mut self) {
        if std::mem::replace(&mut self.is_header_checked, true) {
            return;
        }
        let Some(head) = self.head else {
            return self.check_kinds();
        };
        let mut names = joined_names(&self.table, head);
        if self.is_sideways {
            names.truncate(1);
        }
        let is_transposed = !(1..=self.table.used().cols).any(|col| self.is_imported(col));
        let own = (1..)
            .zip(names)
            .filter(|(col, name)| !name.is_empty() && (is_transposed || self.is_imported(*col)));
        let names = without_late_days(own.map(|(_, name)| name).collect());
        if !names.is_empty() {
            self.expect_names(head, ["HAS", "HAVE"], &names);
        }
    }

    /// A table with no header is known only by how many columns it has, and which hold words.
    fn check_kinds(&mut self) {
        let Some(used) = self.table.used().rect() else {
            return;
        };
        self.expect(format!(
            "NO COLS BESIDES {}",
            Dimension::Col.span_label(used.cols)
        ));
        let is_full = |&row: &u32| !self.text(row, used.cols.last).is_empty();
        let first = used.rows.iter().find(is_full).unwrap_or(1);
        for col in used.cols.iter().take(MOST_KINDS).map(column_letters) {
            if !self.expect(format!(r"{col}{first}:{col} !~ \pL\pL")) {
                self.expect(format!(r"SOME {col}:{col} ~ \pL\pL"));
            }
        }
        self.expect(format!(
            "SOME {0}:{0} != EMPTY",
            column_letters(used.cols.last)
        ));
    }

    /// Makes sure that the columns up to `last` stand where they stood, so that letters can be used.
    pub(super) fn pin(&mut self, last: u32) {
        if last <= self.pinned {
            return;
        }
        let Some(head) = self.head else {
            return self.check_header();
        };
        let mut names = joined_names(&self.table, head);
        names.resize(names_to_pin(&names, last as usize), String::new());
        self.expect_names(head, ["STARTS", "START"], &names);
        self.pinned = last;
    }

    /// The first verb is for one row, and the second for several.
    fn expect_names(&mut self, rows: Span, verbs: [&str; 2], names: &[String]) {
        let names: Vec<_> = names.iter().map(|name| spell_value(name)).collect();
        let (noun, verb) = match rows.len() {
            1 => ("ROW", verbs[0]),
            _ => ("ROWS", verbs[1]),
        };
        let rows = Dimension::Row.span_label(rows);
        self.expect(format!("{noun} {rows} {verb} {}", names.join(" ")));
    }
}

/// Leaves out the 29th to the 31st of columns that are alike, which a shorter month lacks.
fn without_late_days(mut names: Vec<String>) -> Vec<String> {
    if names.len() >= 100 {
        return names;
    }
    let is_year = |name: &str| name.len() == 4 && name.parse::<u32>().is_ok();
    let keys: Vec<String> = names.iter().map(|name| name_key(name)).collect();
    for index in (FEWEST_DAYS..keys.len()).rev() {
        let alike = |keys: &[String], key| keys.iter().filter(|&other| other == key).count();
        let (before, all) = (
            alike(&keys[..index], &keys[index]),
            alike(&keys, &keys[index]),
        );
        if before >= FEWEST_DAYS && all <= MOST_DAYS && !is_year(&names[index]) {
            names.remove(index);
        }
    }
    names
}

/// How many names from the left fix the place of column `col`. One that only its place tells from
/// others is pinned between neighbours that are known.
fn names_to_pin(names: &[String], col: usize) -> usize {
    let keys: Vec<String> = names.iter().map(|name| name_key(name)).collect();
    let key = keys.get(col - 1).map_or("", String::as_str);
    if key.is_empty() {
        let next = (col..keys.len()).find(|&index| !keys[index].is_empty());
        return next.map_or(col, |index| index + 1);
    }
    let mut alike = (0..keys.len()).filter(|&index| keys[index] == key);
    match (alike.next(), alike.next_back()) {
        (Some(_), Some(last)) => last + 2,
        _ => col,
    }
}
