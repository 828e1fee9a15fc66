//! The checked script as it grows, beside the table that it has made of the session's own import.
//!
//! Whoever writes a line that changes the table also calls [`Writer::advance`], so that the next
//! line is tried on the right one. The other files add the methods that decide what to write.

use std::cell::OnceCell;

use super::head;
use super::names::Names;
use super::proof::{are_same, run, text};
use crate::base::progress::Progress;
use crate::edits::widths;
use crate::syntax::{Letters, Lines};
use crate::table::{Dimension, Follower, Span, Table};

pub(super) struct Writer<'a> {
    lines: Vec<String>,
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
    pub(super) pinned: u32,
    /// What is known of `table`, from when it is first asked for.
    names: OnceCell<Names>,
    widths: OnceCell<Vec<u32>>,
    pub(super) progress: &'a Progress,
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
            widths: OnceCell::new(),
            progress,
        }
    }

    /// Those of the lines so far that are `wanted`.
    pub(super) fn script(&self, wanted: impl Fn(&str) -> bool) -> String {
        let lines = self.lines.iter().filter(|line| wanted(line));
        lines.map(|line| format!("{line}\n")).collect()
    }

    pub(super) fn has_written(&self, start: &str) -> bool {
        self.lines.iter().any(|line| line.starts_with(start))
    }

    /// What the lines would make of the table; `None` if one is refused.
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
        self.take(after);
    }

    /// Goes on after an UNPIVOT or a TRANSPOSE.
    pub(super) fn start_afresh(&mut self, after: Table) {
        (self.head, self.pinned) = (Some(Span::one(1)), 0);
        // The names of a table that stood on its side have yet to be checked.
        self.is_header_checked = !std::mem::take(&mut self.is_sideways);
        self.take(after);
    }

    fn take(&mut self, table: Table) {
        (self.table, self.names, self.widths) = (table, OnceCell::new(), OnceCell::new());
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

    /// How many values a row has. Cells that are merged count once.
    pub(super) fn width(&self, row: u32) -> u32 {
        let widths = self.widths.get_or_init(|| widths(&self.table));
        widths.get(row as usize).copied().unwrap_or(0)
    }

    /// Whether a column came from the file, and not from an edit.
    pub(super) fn is_imported(&self, col: u32) -> bool {
        self.table
            .layout()
            .imported_line(Dimension::Col, col)
            .is_some()
    }

    /// The lines that a word of an edit stands for.
    pub(super) fn resolve(&self, dimension: Dimension, word: &str) -> Vec<Span> {
        let lines = Lines::parse(dimension, word);
        let spans = lines.and_then(|lines| lines.resolve(&self.table, Letters::AsTyped).ok());
        spans.unwrap_or_default()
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
