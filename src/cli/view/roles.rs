//! The key `r`: each row and column is marked with its role, and keys make the `ROLE` steps.

use crossterm::event::KeyCode::{self, Char};

use super::places;
use super::state::View;
use crate::base::error::{Error, Result};
use crate::reading::{Block, Reading, RowRole};
use crate::table::{Dimension, Span};

/// The room that a row's mark takes beside its number.
const MARK_WIDTH: usize = 10;
/// A row that is nested more deeply than this is indented no further.
const MOST_DEPTH: usize = 2;
pub(super) const ROW_KEYS: &str =
    "rows: i title · H header · d data · e heading · s total · n note · < > level";

impl View<'_> {
    /// Of tables side by side, the one that has this column, or else the first.
    fn table_at(&self, row: u32, col: u32) -> Option<&Block> {
        let tables = self.roles.as_ref()?.tables.iter();
        let tables = tables.filter(|table| table.region.rows.contains(row));
        tables.min_by_key(|table| !table.region.cols.contains(col))
    }

    /// Its role, after a space for each row that it is under. It is empty unless the roles are shown.
    pub(super) fn mark_of_row(&self, row: u32) -> String {
        self.table_at(row, self.cursor.col)
            .map_or(String::new(), |table| {
                let depth = table.ancestors(row).count().min(MOST_DEPTH);
                " ".repeat(depth) + table.role(row).into()
            })
    }

    /// Its role, shortened as in `fig.` where it has too little `room`.
    pub(super) fn mark_of_column(&self, col: u32, room: usize) -> String {
        let table = self.table_at(self.cursor.row, col);
        let role = table.map_or("", |table| table.role_of_column(col));
        match role.len() <= room {
            true => role.into(),
            false => role.chars().take(3).chain(['.']).take(room).collect(),
        }
    }

    pub(super) fn show_or_hide_roles(&mut self) -> Result<()> {
        match self.roles.take() {
            Some(_) => self.viewport.row_marks = 0,
            None => {
                self.read_roles()?;
                self.say_first_doubt();
            }
        }
        Ok(())
    }

    pub(super) fn read_roles(&mut self) -> Result<()> {
        (self.roles, self.viewport.row_marks) = (None, 0);
        let reading = Reading::of(&self.moment.table, self.runner.session.progress())?;
        (self.roles, self.viewport.row_marks) = (Some(reading), MARK_WIDTH);
        Ok(())
    }

    fn say_first_doubt(&mut self) {
        let tables = self.roles.iter().flat_map(|roles| &roles.tables);
        let mut doubts = tables.flat_map(|table| table.all_doubts());
        let first = doubts.next().map(|doubt| match doubts.count() {
            0 => format!("doubt: {}", doubt.cause),
            more => format!("doubt: {}; `:reading` has {more} more", doubt.cause),
        });
        if let Some(text) = first {
            self.say(text);
        }
    }

    /// While the roles are shown, some keys give one. `None` for any other key.
    pub(super) fn on_role_key(&mut self, code: KeyCode) -> Option<Result<()>> {
        self.roles.as_ref()?;
        let (dimension, role) = match code {
            Char('i') => (Dimension::Row, "title"),
            Char('H') => (Dimension::Row, "header"),
            Char('d') => (Dimension::Row, "data"),
            Char('e') => (Dimension::Row, "heading"),
            Char('s') => (Dimension::Row, "total"),
            Char('n') => (Dimension::Row, "note"),
            Char('L') => (Dimension::Col, "label"),
            Char('F') => (Dimension::Col, "figure"),
            Char('S') => (Dimension::Col, "total"),
            Char('N') => (Dimension::Col, "note"),
            // Here it is too easily taken for `d`, which deletes nothing.
            Char('D') => return Some(Err(Error::new("r hides the roles, and D then deletes"))),
            Char(key @ ('<' | '>')) => return Some(self.change_level(key == '>')),
            _ => return None,
        };
        Some(self.give_role(dimension, role))
    }

    fn give_role(&mut self, dimension: Dimension, role: &str) -> Result<()> {
        self.check_editable()?;
        let lines = self.pointed(dimension)?;
        let lines = match dimension {
            Dimension::Row => places::rows(&places::shown_rows(&self.moment, lines)?)?,
            Dimension::Col => dimension.span_label(lines),
        };
        self.make(format!(
            "ROLE {} {lines} {role}",
            dimension.pick("ROW", "COL")
        ))?;
        self.say_first_doubt();
        Ok(())
    }

    /// Inwards, the rows go under the one before them at their level. Outwards, they go beside their parent.
    fn change_level(&mut self, is_inwards: bool) -> Result<()> {
        let row = self.pointed(Dimension::Row)?.first;
        let table = self.table_at(row, self.cursor.col);
        let Some(table) = table.filter(|it| it.body().is_some_and(|rows| rows.contains(row)))
        else {
            return Err(Error::new(format!("row {row} is no row of data")));
        };
        let parent = |row: u32| table.ancestors(row).next();
        let place = match is_inwards {
            true => {
                let earlier = table.body().and_then(|rows| Span::new(rows.first, row - 1));
                let mut earlier = earlier.into_iter().flat_map(|rows| rows.iter().rev());
                let is_sibling =
                    |&it: &u32| table.role(it) != RowRole::Blank && parent(it) == parent(row);
                let cause = || Error::new(format!("row {row} is the first at its level"));
                Some(earlier.find(is_sibling).ok_or_else(cause)?)
            }
            false => table.ancestors(row).nth(1),
        };
        let place = place.map_or("top".into(), |row| format!("under {row}"));
        self.give_role(Dimension::Row, &place)
    }
}
