//! The steps that give an edition the names and the columns which the later lines expect.

use super::Comparison;
use crate::cleaning::recipe::script::names::{Column, Need, bare, period_key};
use crate::cleaning::recipe::script::run::Stop;
use crate::edits::{Edit, Insert, Set};
use crate::syntax::Line;
use crate::table::{Cell, Dimension};
use crate::values::period::is_dated;

impl Comparison<'_, '_> {
    pub(super) fn restore_names(&mut self) -> Result<(), Stop> {
        for (wanted, column) in self.header.columns.iter().enumerate() {
            let (Some(found), old) = (self.pairing.found_for[wanted], &self.pairing.names[wanted])
            else {
                continue;
            };
            let new = &self.found[found].name;
            let is_period = period_key(old).is_some_and(|key| {
                period_key(new) == Some(key) || (column.need == Need::Kept && is_dated(old))
            });
            let is_needed = match column.need {
                Need::Kept | Need::Renamed | Need::Unused => true,
                Need::Values => self.header.is_rewritten && bare(old) == bare(new),
                Need::Dropped | Need::Blank => false,
            };
            if is_needed
                && !is_period
                && !self.header.is_as_is
                && (old != new || self.rows.len() == 1)
            {
                self.write_name(column, found as u32 + 1, true)?;
            }
        }
        Ok(())
    }

    /// A heading that is merged over several columns is never cleared for one of them.
    fn write_name(&mut self, column: &Column, col: u32, replaces: bool) -> Result<(), Stop> {
        for (row, part) in self.rows.iter().zip(&column.parts) {
            let (table, cell) = (self.run.table(), Cell { row, col });
            let (old, value) = (table.content(cell).value, table.pool().intern(part)?);
            let is_merged = table.group(table.key(cell)?).is_some();
            if old != value && (old.is_none() || (replaces && (value.is_some() || !is_merged))) {
                let range = cell.into();
                self.run.make(Edit::new(Set { range, value }))?;
            }
        }
        Ok(())
    }

    /// Deletes the columns that are not wanted, and makes the placeholders.
    pub(super) fn arrange(&mut self) -> Result<(), Stop> {
        let (going, mut staying): (Vec<usize>, Vec<usize>) =
            (0..self.found.len()).partition(|&it| self.goes(it));
        let going: Vec<u32> = going.into_iter().map(|it| it as u32 + 1).collect();
        self.run.delete(Dimension::Col, &going)?;
        let mut next = 0;
        for (wanted, column) in self.header.columns.iter().enumerate() {
            match self.pairing.found_for[wanted] {
                Some(found) if !self.goes(found) => next = found + 1,
                None if self.gets_placeholder(wanted) => {
                    let at = staying.partition_point(|&it| it < next);
                    staying.insert(at, next.saturating_sub(1));
                    next = next.max(1);
                    self.run.make(Edit::new(Insert {
                        dimension: Dimension::Col,
                        before: Line::At(at as u32 + 1),
                        count: 1,
                    }))?;
                    self.write_name(column, at as u32 + 1, false)?;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
