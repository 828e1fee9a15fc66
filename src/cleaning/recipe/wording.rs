//! Saying the ranges, columns and conditions of an edit so that they fit another edition.

use super::lines::{crossed, each, listed, open_ranges, spans};
use super::order::Step;
use super::spelled::{Role, Spelled};
use super::writer::Writer;
use crate::syntax::{Letters, Range};
use crate::table::{Dimension, Shape, column_letters};
use crate::values::period::is_dated;

/// The ways to say an edit, from the one that fits the most editions.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// By name, and with `LIKE` for a value that has a period in it.
    Like,
    Named,
    Lettered,
}

/// An edit in other words, and what must be made sure of before it.
pub(super) struct Wording {
    pub(super) edit: Spelled,
    /// The last column that is given by its letters, or 0.
    pub(super) pin: u32,
    /// Whether it gives a row by its number.
    pub(super) counts_rows: bool,
}

impl Writer<'_> {
    /// The first way to say an edit that does the same here; `None` if it was for this edition alone.
    pub(super) fn reword(&self, step: &Step, edit: &Spelled) -> Option<Wording> {
        let types_period = matches!(edit.name(), "SET" | "PUT")
            && (2..edit.words.len()).any(|index| is_dated(&edit.value(index)));
        if types_period {
            return None;
        }
        let mut tried = String::new();
        for way in [Way::Like, Way::Named, Way::Lettered] {
            let Some(wording) = self.wording(edit, way) else {
                continue;
            };
            let line = wording.edit.to_string();
            if line != tried && (line == edit.to_string() || self.gives(&line, &step.after)) {
                return Some(wording);
            }
            tried = line;
        }
        None
    }

    fn wording(&self, edit: &Spelled, way: Way) -> Option<Wording> {
        let mut wording = Wording {
            edit: edit.clone(),
            pin: 0,
            counts_rows: edit.word(1) == "COLS",
        };
        for (index, (role, word)) in edit.words.iter().enumerate() {
            wording.edit.words[index].1 = match role {
                Role::Range => self.say_range(edit, index, way, &mut wording)?,
                Role::Column | Role::Columns => self.say_columns(edit, index, way, &mut wording),
                Role::Sign
                    if way == Way::Like
                        && word == "="
                        && edit.name() != "KEEP"
                        && is_dated(&edit.value(index + 1)) =>
                {
                    "LIKE".into()
                }
                _ => continue,
            };
        }
        Some(wording)
    }

    fn say_columns(&self, edit: &Spelled, index: usize, way: Way, wording: &mut Wording) -> String {
        let (role, word) = &edit.words[index];
        let cols = each(&self.resolve(Dimension::Col, word));
        let is_first = edit.name() == "INSERT" && cols == [1];
        let names = self
            .names(&cols)
            .filter(|_| way != Way::Lettered && !is_first);
        // The period that shows a heading by being empty may be another next time.
        let shows_headings = edit.name() == "SECTION" && edit.word(index + 2) == "EMPTY";
        match names {
            Some(names) => names,
            None if shows_headings && cols.len() == 1 && is_dated(&self.text(1, cols[0])) => {
                wording.pin = wording.pin.max(cols[0]);
                column_letters(cols[0])
            }
            None if is_first
                || (word.starts_with('[') && (*role == Role::Column || !word.contains(':'))) =>
            {
                word.clone()
            }
            None => {
                let last = cols.iter().copied().max().unwrap_or(0);
                // An open end would take in whatever is new.
                wording.pin = wording.pin.max(last + u32::from(word.ends_with(':')));
                word.clone()
            }
        }
    }

    /// `None` if the range picks some rows of data and not others.
    fn say_range(
        &self,
        edit: &Spelled,
        index: usize,
        way: Way,
        wording: &mut Wording,
    ) -> Option<String> {
        let (word, used) = (edit.word(index), self.table.used());
        let cells = match edit.name() {
            "PUT" => self.cells_of(edit),
            _ => Range::parse(word)?
                .resolve(&self.table, Letters::AsTyped)
                .ok()?,
        };
        let Some(cells) = cells.filter(|_| word != "all") else {
            return Some(word.into());
        };
        let (rows, top) = (cells.hull().rows, self.top());
        let mut cols = crossed(cells.rects(), Dimension::Col);
        if may_widen(edit) {
            cols.retain(|&col| col <= used.cols);
        }
        let last = cols.last().copied().unwrap_or(0);
        let is_all_columns = cols.len() as u32 == used.cols && last == used.cols;

        if rows.last <= top {
            let is_title = self.head.is_some_and(|head| rows.last < head.first);
            if edit.name() == "COPY" && index == 1 && is_title && cells.area() == 1 {
                return Some(word.into());
            }
            wording.counts_rows = true;
            if may_widen(edit) && (way != Way::Lettered || is_all_columns) {
                return Some(format!("{}:{}", rows.first, rows.last));
            }
            wording.pin = wording.pin.max(last);
            return Some(word.into());
        }

        let is_corner = index == 2 && self.is_corner_of_copy(edit, &cells);
        if !is_corner && !self.means_whole_columns(edit, word, &cells, cols.len()) {
            return None;
        }
        if way != Way::Lettered {
            if is_all_columns && may_widen(edit) && (rows.first == 1 || way == Way::Like) {
                return Some("all".into());
            }
            let keeps_order = edit.name() == "COPY" || edit.word(1) == "RIGHT";
            let names = self
                .names(&cols)
                .filter(|_| !keeps_order || cols.len() == 1);
            let as_typed = (word.starts_with('[') && !word.contains(':')).then(|| word.into());
            if let Some(names) = names.or(as_typed) {
                return Some(names);
            }
        }
        wording.pin = wording.pin.max(last);
        wording.counts_rows |= rows.first > 1;
        Some(match rows.first {
            _ if is_corner => word.into(),
            1 if cols.len() == 1 => format!("{0}:{0}", column_letters(last)),
            1 => listed(Dimension::Col, &spans(&cols)),
            first => open_ranges(&cols, first.min(top + 1)),
        })
    }

    /// Whether `target` is the top of a column, to which a COPY takes several cells.
    fn is_corner_of_copy(&self, edit: &Spelled, target: &Shape) -> bool {
        edit.name() == "COPY"
            && target.area() == 1
            && target.first_cell().row == self.top() + 1
            && Range::parse(edit.word(1)).is_some_and(|source| source.cell().is_none())
    }

    /// Whether `cells`, which were typed as `word` and lie in `cols` columns, stand for all rows.
    fn means_whole_columns(&self, edit: &Spelled, word: &str, cells: &Shape, cols: usize) -> bool {
        let rows = cells.hull().rows;
        let is_whole = rows.first <= self.top() + 1
            && rows.last >= self.table.used().rows
            && cells.area() >= u64::from(rows.len()) * cols as u64;
        match edit.name() {
            "PUT" => false,
            // One cell is no column, even in a table of one row.
            "SET" | "EXPECT" => {
                is_whole && Range::parse(word).is_some_and(|range| range.cell().is_none())
            }
            "REPLACE" | "SUB" | "FILL" => is_whole || cells.area() > 1,
            _ => is_whole || may_widen(edit),
        }
    }
}

/// Whether doing it to more cells than were pointed at is what was meant, if that changes no more.
fn may_widen(edit: &Spelled) -> bool {
    !matches!(edit.name(), "SET" | "PUT" | "COPY" | "MERGE" | "EXPECT")
}
