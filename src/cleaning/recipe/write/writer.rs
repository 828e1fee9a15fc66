//! The lines of a recipe as they are written, beside the table that they make of the session's file.
//!
//! Whoever writes a line that changes the table also calls [`Writer::advance`], so that the next
//! line is tried on the right one. The other files add the methods that decide what to write.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::head;
use super::names::Names;
use super::step::{are_same, moved};
use crate::base::progress::Progress;
use crate::cleaning::recipe::script::{Action, Line, text};
use crate::edits::{Guard, Holding};
use crate::syntax::{self, Lines};
use crate::table::{Dimension, Span, Table};

pub(super) struct Writer<'a> {
    pub(super) lines: Vec<Line>,
    pub(super) table: Table,
    /// The rows of the table's header, if it has one.
    pub(super) head: Option<Span>,
    /// The table as `fit header` leaves it.
    start: Table,
    /// The columns of `start` whose names are data.
    pub(super) values: HashSet<u32>,
    /// How many columns of `start` must be in their places, for the letters that have been used.
    pub(super) fixed: u32,
    /// Whether a line gives a row of the header or of the title by its number.
    pub(super) counts_rows: bool,
    /// Whether one does so while there is a title.
    pub(super) counts_title: bool,
    /// The kind that each column has been checked for, by the key of its name.
    pub(super) checked: HashMap<String, Option<Holding>>,
    names: OnceCell<Names>,
    pub(super) progress: &'a Progress,
}

impl<'a> Writer<'a> {
    pub(super) fn new(table: &Table, head: Option<Span>, progress: &'a Progress) -> Self {
        Writer {
            lines: Vec::new(),
            table: table.clone(),
            head,
            start: table.clone(),
            values: HashSet::default(),
            fixed: 0,
            counts_rows: false,
            counts_title: false,
            checked: HashMap::default(),
            names: OnceCell::new(),
            progress,
        }
    }

    pub(super) fn write(&mut self, action: Action) {
        self.lines.push(action.into());
    }

    /// What a line would make of the table; `None` if it would stop.
    pub(super) fn run(&self, action: &Action) -> Option<Table> {
        let made = Line::from(action.clone()).run(&self.table, self.progress);
        made.ok().map(|made| made.table)
    }

    pub(super) fn gives(&self, action: &Action, goal: &Table) -> bool {
        self.run(action).is_some_and(|table| are_same(&table, goal))
    }

    /// Writes a line and goes on from its table, unless it would stop.
    pub(super) fn make(&mut self, action: Action) {
        if let Some(after) = self.run(&action) {
            self.write(action);
            self.advance(&after);
        }
    }

    /// Writes a check, if the table passes it.
    pub(super) fn check(&mut self, guard: Guard) -> bool {
        let action = Action::Check(guard);
        let passes = self.run(&action).is_some();
        self.lines.extend(passes.then(|| action.into()));
        passes
    }

    /// Writes a line for what another edition may have, if it has nothing to do in this one.
    pub(super) fn provide(&mut self, action: Action) -> bool {
        let is_idle = self.gives(&action, &self.table);
        self.lines.extend(is_idle.then(|| action.into()));
        is_idle
    }

    /// Goes on from the table that the lines just written have made.
    pub(super) fn advance(&mut self, after: &Table) {
        self.head = head::follow(self.head, &self.table, after);
        (self.table, self.names) = (after.clone(), OnceCell::new());
    }

    /// Makes sure that the columns up to `last` stand where they stood, so that letters can be used.
    pub(super) fn pin(&mut self, last: u32) {
        let (used, beyond) = (self.table.used().cols, self.start.used().cols + 1);
        let in_start = |col| self.in_start(col).filter(|&it| it < beyond);
        let mut fixed = (1..=last.min(used)).filter_map(in_start).max().unwrap_or(0);
        // A column that an edit made stands before the next one of the file.
        if last > used || (fixed > 0 && in_start(last).is_none()) {
            fixed = fixed.max((last..=used).find_map(in_start).unwrap_or(beyond));
        }
        self.fixed = self.fixed.max(fixed);
    }

    /// Makes sure that the header has the rows that it has now, so that numbers can be used.
    pub(super) fn count_rows(&mut self) {
        self.counts_rows = true;
        self.counts_title |= self.head.is_some_and(|head| head.first > 1);
    }

    /// Where a column stood at the start, unless an edit made it.
    pub(super) fn in_start(&self, col: u32) -> Option<u32> {
        moved(Dimension::Col, col, &self.table, &self.start)
    }

    /// Whether the name of a column is data.
    pub(super) fn is_value(&self, col: u32) -> bool {
        !self.values.is_empty()
            && self
                .in_start(col)
                .is_some_and(|it| self.values.contains(&it))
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

    /// Whether a column was made by copying a line of the title into it, its header included.
    fn is_copied(&self, col: u32) -> bool {
        self.in_start(col).is_none() && self.text(1, col) == self.text(2, col)
    }

    /// One column by its name, if it has one that will last.
    pub(super) fn name(&self, col: u32) -> Option<syntax::Line> {
        self.names(&[col])?.into_line()
    }

    /// Some columns by their names.
    pub(super) fn names(&self, cols: &[u32]) -> Option<Lines> {
        let find = || Names::of(&self.table, self.head, |col| self.is_value(col));
        let names = self.names.get_or_init(find).say(cols)?;
        Lines::of_each(Dimension::Col, names).filter(|_| !cols.iter().any(|&it| self.is_copied(it)))
    }

    /// Some columns by their names, or else by their letters.
    pub(super) fn columns(&mut self, cols: &[u32]) -> Option<Lines> {
        self.names(cols).or_else(|| {
            let each = cols.iter().map(|&col| self.column(col));
            Lines::of_each(Dimension::Col, each.collect())
        })
    }

    /// One column by its name, or else by its letter.
    pub(super) fn column(&mut self, col: u32) -> syntax::Line {
        self.name(col).unwrap_or_else(|| {
            self.pin(col);
            syntax::Line::At(col)
        })
    }
}
