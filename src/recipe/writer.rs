//! The checked script as it grows, beside the table that it has made of the session's own import.

use std::cell::OnceCell;

use super::head;
use super::names::Names;
use super::proof::{are_same, run, text};
use crate::edits::{joined_names, name_key};
use crate::progress::Progress;
use crate::syntax::spell_value;
use crate::table::{Dimension, Follower, Span, Table};

/// A number in any dress, as a pattern: a digit, and no letter.
pub(super) const NUMBER: &str = r"^\PL*\d\PL*$";

/// Columns for the days of a month come and go beyond this many.
const FEWEST_DAYS: usize = 28;

pub(super) struct Writer<'a> {
    pub(super) lines: Vec<String>,
    pub(super) table: Table,
    /// The rows of the table's header, if it has one.
    pub(super) head: Option<Span>,
    /// Whether the script has made sure of the header's rows and names.
    pub(super) is_header_checked: bool,
    /// Whether the first row holds data and the first column names, until a TRANSPOSE.
    pub(super) is_sideways: bool,
    /// Whether rows that add up others were deleted.
    pub(super) had_sums: bool,
    /// How much more looking for a rule in a run of single cells may cost, in cells of the run.
    pub(super) run_budget: u32,
    /// How many columns from the left are sure to be the same ones in another edition.
    pinned: u32,
    names: OnceCell<Names>,
    progress: &'a Progress,
}

impl<'a> Writer<'a> {
    pub(super) fn new(table: Table, head: Option<Span>, progress: &'a Progress) -> Self {
        Writer {
            lines: Vec::new(),
            table,
            head,
            is_header_checked: false,
            is_sideways: false,
            had_sums: false,
            run_budget: 200_000,
            pinned: 0,
            names: OnceCell::new(),
            progress,
        }
    }

    pub(super) fn run(&self, script: &str) -> Option<Table> {
        run(&self.table, script, self.progress)
    }

    /// Whether the lines make `goal` of the table.
    pub(super) fn gives(&self, script: &str, goal: &Table) -> bool {
        self.run(script).is_some_and(|table| are_same(&table, goal))
    }

    /// A guard is written once, for a session that was itself made by a checked recipe has them all.
    pub(super) fn write(&mut self, script: impl AsRef<str>) {
        const ONCE: [&str; 5] = [
            "EXPECT NOTES ",
            "EXPECT ROW",
            "EXPECT NO ",
            "EXPECT SOME ",
            "EXPECT SUMS ",
        ];
        for line in script.as_ref().lines().map(String::from) {
            let is_once = ONCE.iter().any(|start| line.starts_with(start));
            if !is_once || !self.lines.contains(&line) {
                self.lines.push(line);
            }
        }
    }

    /// Writes an EXPECT, if the table passes it.
    pub(super) fn expect(&mut self, what: impl AsRef<str>) -> bool {
        let line = format!("EXPECT {}", what.as_ref());
        let passes = self.run(&line).is_some();
        if passes {
            self.write(line);
        }
        passes
    }

    /// Goes on from the table that the lines just written have made.
    pub(super) fn advance(&mut self, after: Table) {
        self.head = head::follow(self.head, &self.table, &after);
        if self.table.layout() != after.layout() {
            let back = Follower::new(after.layout(), self.table.layout());
            // A new column stands where its left neighbour says.
            let is_pinned = |&col: &u32| {
                back.line(Dimension::Col, col)
                    .map_or(true, |was| was <= self.pinned)
            };
            self.pinned = (1..=after.size().cols).take_while(is_pinned).count() as u32;
        }
        (self.table, self.names) = (after, OnceCell::new());
    }

    /// Goes on after an UNPIVOT or a TRANSPOSE.
    pub(super) fn start_afresh(&mut self, after: Table) {
        (self.table, self.head, self.pinned) = (after, Some(Span::one(1)), 0);
        self.names = OnceCell::new();
    }

    /// The last row of the header, or 0.
    pub(super) fn top(&self) -> u32 {
        self.head.map_or(0, |head| head.last)
    }

    /// The rows in use below the header.
    pub(super) fn body(&self) -> Option<Span> {
        Span::new(self.top() + 1, self.table.used().rows)
    }

    pub(super) fn text(&self, row: u32, col: u32) -> String {
        text(&self.table, row, col)
    }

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
        let is_transposed = self.is_transposed();
        let is_own = |col| {
            is_transposed
                || self
                    .table
                    .layout()
                    .imported_line(Dimension::Col, col)
                    .is_some()
        };
        let names: Vec<String> = (1..)
            .zip(names)
            .filter(|(col, name)| !name.is_empty() && is_own(*col))
            .map(|(_, name)| name)
            .collect();
        let keys: Vec<String> = names.iter().map(|name| name_key(name)).collect();
        let is_late_day = |index: usize| {
            let alike = |keys_to: usize| {
                keys[..keys_to]
                    .iter()
                    .filter(|&key| *key == keys[index])
                    .count()
            };
            let is_year = names[index].len() == 4 && names[index].parse::<u32>().is_ok();
            keys.len() < 100 && !is_year && alike(index) >= FEWEST_DAYS && alike(keys.len()) <= 31
        };
        let required = (0..names.len()).filter(|&index| !is_late_day(index));
        let required: Vec<&str> = required.map(|index| names[index].as_str()).collect();
        if !required.is_empty() {
            self.expect_names(head, ["HAS", "HAVE"], &required);
        }
    }

    /// The first column that came from the file.
    pub(super) fn first_own_column(&self) -> u32 {
        let is_own = |&col: &u32| {
            self.table
                .layout()
                .imported_line(Dimension::Col, col)
                .is_some()
        };
        (1..=self.table.used().cols).find(is_own).unwrap_or(1)
    }

    fn is_transposed(&self) -> bool {
        let layout = self.table.layout();
        (1..=self.table.used().cols).all(|col| layout.imported_line(Dimension::Col, col).is_none())
    }

    /// A table with no header is known only by how many columns it has, and which hold numbers.
    fn check_kinds(&mut self) {
        let Some(used) = self.table.used().rect() else {
            return;
        };
        let cols = Dimension::Col.span_label(used.cols);
        self.expect(format!("NO COLS BESIDES {cols}"));
        let first = (1..=used.rows.last)
            .find(|&row| !self.text(row, used.cols.last).is_empty())
            .unwrap_or(1);
        for col in used
            .cols
            .iter()
            .take(30)
            .map(|col| Dimension::Col.label(col))
        {
            if !self.expect(format!(r"{col}{first}:{col} !~ \pL\pL")) {
                self.expect(format!(r"SOME {col}:{col} ~ \pL\pL"));
            }
        }
        let last = Dimension::Col.label(used.cols.last);
        self.expect(format!("SOME {last}:{last} != EMPTY"));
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
        // A column that only its place tells from others is pinned between neighbours that are known.
        let keys: Vec<String> = names.iter().map(|name| name_key(name)).collect();
        let key = keys.get(last as usize - 1).map_or("", String::as_str);
        let end = match keys.iter().rposition(|other| other == key) {
            _ if key.is_empty() => {
                let next = (last as usize..keys.len()).find(|&index| !keys[index].is_empty());
                next.map_or(last as usize, |index| index + 1)
            }
            Some(index) if keys.iter().filter(|other| *other == key).count() > 1 => index + 2,
            _ => last as usize,
        };
        names.resize(end, String::new());
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        self.expect_names(head, ["STARTS", "START"], &names);
        self.pinned = last;
    }

    fn expect_names(&mut self, rows: Span, verbs: [&str; 2], names: &[&str]) {
        let names: Vec<_> = names.iter().map(|name| spell_value(name)).collect();
        let (noun, verb) = if rows.len() == 1 {
            ("ROW", verbs[0])
        } else {
            ("ROWS", verbs[1])
        };
        let rows = Dimension::Row.span_label(rows);
        self.expect(format!("{noun} {rows} {verb} {}", names.join(" ")));
    }

    /// One column by its name, if it has one that will last.
    pub(super) fn name(&self, col: u32) -> Option<String> {
        self.names(&[col])
    }

    /// Some columns by their names.
    pub(super) fn names(&self, cols: &[u32]) -> Option<String> {
        let head = self.head.filter(|_| !self.is_sideways);
        self.names
            .get_or_init(|| Names::of(&self.table, head))
            .say(cols)
    }
}
