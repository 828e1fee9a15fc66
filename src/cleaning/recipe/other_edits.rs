//! Writing a step that is no deletion of lines that were pointed at.

use super::order::Step;
use super::spelled::Spelled;
use super::writer::Writer;
use crate::syntax::{bracketed, spell_value};
use crate::table::{Cell, Dimension, Table};
use crate::values::period::{is_changing, is_dated};

impl Writer<'_> {
    pub(super) fn write_edit(&mut self, step: &Step, edit: &Spelled) {
        let typed = edit.to_string();
        match (edit.name(), edit.word(1), edit.word(2)) {
            ("RESIZE", ..) => {}
            // A session that a checked recipe made has these already.
            ("DELETE", _, "BEFORE")
                if self.has_written(&typed) && step.before.layout() == step.after.layout() => {}
            ("TRANSPOSE", ..) => self.write(typed),
            ("EXPECT", ..) => {
                let named = self.reword(step, edit).filter(|wording| wording.pin == 0);
                self.write(named.map_or(typed, |wording| wording.edit.to_string()));
            }
            ("HEADER", rows, _) | ("INSERT", "ROW", rows) | ("KEEP", "ROWS", rows)
                if rows != "WHERE" =>
            {
                self.write_numbered(step, edit, rows)
            }
            _ if self.write_renaming(step, edit) => {}
            _ => match self.reword(step, edit) {
                Some(wording) => self.write_guarded(step, edit, wording),
                None => self.by_hand(step.id, &typed, self.cells_of(edit)),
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

    /// A RENAME for each name that is another in `goal`; `None` if one cannot be said by name.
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
}
