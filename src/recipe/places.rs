//! Saying the ranges, columns and conditions of an edit so that they fit another edition.

use super::by_hand::open_ranges;
use super::order::Step;
use super::proof::{each, listed};
use super::spelled::{Role, Spelled};
use super::writer::Writer;
use crate::period::{is_changing, is_dated};
use crate::syntax::{Letters, Lines, Range, bracketed, spell_value};
use crate::table::{Cell, Dimension, Span, Table};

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
    /// Writes any step but a deletion of lines that were pointed at.
    pub(super) fn write_edit(&mut self, step: &Step, edit: &Spelled) {
        match (edit.name(), edit.word(1)) {
            ("RESIZE", _) => {}
            ("DELETE", _)
                if self.lines.contains(&edit.to_string())
                    && step.before.layout() == step.after.layout()
                    && edit.word(2) == "BEFORE" => {}
            ("TRANSPOSE", _) => self.write(edit.to_string()),
            ("EXPECT", _) => {
                let named = self.reword(step, edit).filter(|wording| wording.pin == 0);
                self.write(
                    named
                        .as_ref()
                        .map_or(edit, |wording| &wording.edit)
                        .to_string(),
                );
            }
            ("HEADER", rows) | ("INSERT", rows @ "ROW") | ("KEEP", rows @ "ROWS")
                if edit.word(2) != "WHERE" =>
            {
                let rows = if edit.name() == "HEADER" {
                    rows
                } else {
                    edit.word(2)
                };
                self.write_numbered(step, edit, rows);
            }
            _ if self.write_renaming(step, edit) => {}
            _ => match self.reword(step, edit) {
                Some(wording) => self.write_guarded(step, edit, wording),
                None => self.by_hand(step.id, &edit.to_string(), self.cells_of(edit)),
            },
        }
    }

    /// An edit of rows by their numbers, which holds as long as those are the header's.
    fn write_numbered(&mut self, step: &Step, edit: &Spelled, rows: &str) {
        let rows = self.resolve(Dimension::Row, rows);
        let last = self.top() + u32::from(edit.name() == "INSERT");
        if rows.iter().any(|rows| rows.last > last.max(1)) {
            return self.rows_by_hand(step.id, &edit.to_string(), &rows);
        }
        self.check_header();
        self.write(edit.to_string());
        // A HEADER of the first format kept the parts that are only white space.
        if let Some(made) = self
            .run(&edit.to_string())
            .filter(|_| edit.name() == "HEADER")
        {
            self.advance(made);
            let line = self.renamings(&step.after, false);
            self.write(line.unwrap_or_default());
        }
    }

    /// Says an edit that only changes some names in row 1 as a RENAME of each.
    fn write_renaming(&mut self, step: &Step, edit: &Spelled) -> bool {
        let is_candidate = match edit.name() {
            "SET" | "PUT" => self
                .cells_of(edit)
                .is_some_and(|cells| cells.hull().rows.last == 1),
            "REPLACE" => is_changing(&edit.value(1)),
            name => name == "RENAME",
        };
        let script = is_candidate
            .then(|| self.renamings(&step.after, true))
            .flatten();
        let Some(script) =
            script.filter(|script| !script.is_empty() && self.gives(script, &step.after))
        else {
            return false;
        };
        self.check_header();
        self.write(script);
        true
    }

    fn renamings(&self, goal: &Table, is_typed: bool) -> Option<String> {
        let mut script = String::new();
        for col in 1..=goal.used().cols {
            let name = goal.content(Cell { row: 1, col }).value;
            if name != self.table.content(Cell { row: 1, col }).value {
                let (old, new) = (self.text(1, col), goal.pool().texts().of(name).to_owned());
                // A period that was typed is right only for the column of that very period.
                let column = match is_typed && is_dated(&new) {
                    true => is_changing(&old).then(|| bracketed(&old))?,
                    false => self.name(col)?,
                };
                script += &format!("RENAME {column} {}\n", spell_value(&new));
            }
        }
        Some(script)
    }

    fn reword(&self, step: &Step, edit: &Spelled) -> Option<Wording> {
        let types_period = matches!(edit.name(), "SET" | "PUT" | "RENAME")
            && (2..edit.words.len()).any(|index| is_dated(&edit.value(index)));
        if types_period && edit.name() != "RENAME" {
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
        match names {
            Some(names) => names,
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
        let mut cols = each(&Span::union(
            cells.rects().iter().map(|rect| rect.cols).collect(),
        ));
        // Doing these to more cells than were pointed at is what was meant, if it changes no more.
        let may_widen = !matches!(edit.name(), "SET" | "PUT" | "COPY" | "MERGE" | "EXPECT");
        if may_widen {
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
            if may_widen && (way != Way::Lettered || is_all_columns) {
                return Some(format!("{}:{}", rows.first, rows.last));
            }
            wording.pin = wording.pin.max(last);
            return Some(word.into());
        }
        let is_corner = edit.name() == "COPY"
            && index == 2
            && cells.area() == 1
            && rows.first == top + 1
            && Range::parse(edit.word(1))?.cell().is_none();
        let is_whole = rows.first <= top + 1
            && rows.last >= used.rows
            && cells.area() >= u64::from(rows.len()) * cols.len() as u64;
        let is_correction = cells.area() == 1 && matches!(edit.name(), "REPLACE" | "SUB" | "FILL");
        // One cell is no column, even in a table of one row.
        let is_one_cell =
            matches!(edit.name(), "SET" | "EXPECT") && Range::parse(word)?.cell().is_some();
        if edit.name() == "PUT"
            || is_one_cell
            || !(is_corner || is_whole || (may_widen && !is_correction))
        {
            return None;
        }
        let keeps_order = edit.name() == "COPY" || edit.word(1) == "RIGHT";
        if way != Way::Lettered {
            if is_all_columns && may_widen && (rows.first == 1 || way == Way::Like) {
                return Some("all".into());
            }
            let names = self
                .names(&cols)
                .filter(|_| !keeps_order || cols.len() == 1);
            if let Some(names) = names
                .or_else(|| (word.starts_with('[') && !word.contains(':')).then(|| word.into()))
            {
                return Some(names);
            }
        }
        wording.pin = wording.pin.max(last);
        wording.counts_rows |= rows.first > 1;
        Some(match rows.first {
            _ if is_corner => word.into(),
            1 if cols.len() == 1 => format!("{0}:{0}", Dimension::Col.label(last)),
            1 => listed(
                Dimension::Col,
                &Span::coalesce(cols.into_iter().map(Span::one)),
            ),
            first => open_ranges(&cols, first.min(top + 1)),
        })
    }

    pub(super) fn resolve(&self, dimension: Dimension, word: &str) -> Vec<Span> {
        let lines = Lines::parse(dimension, word);
        let spans = lines.and_then(|lines| lines.resolve(&self.table, Letters::AsTyped).ok());
        spans.unwrap_or_default()
    }
}
