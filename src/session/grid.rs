//! `show` and `view`: which step, which cells and which rows they look at.

use super::{Answer, Filter, Outcome, Session, Viewpoint};
use crate::base::clock::Time;
use crate::base::error::Result;
use crate::command::Scope;
use crate::syntax::{Condition, Letters, Range};
use crate::table::{Cell, Table};

impl Session {
    pub(super) fn show(&mut self, scope: Scope, now: Time) -> Result<Answer> {
        let (step, table) = self.table_named(scope.step, now)?;
        let asked = scope.range.is_some() || scope.condition.is_some();
        let range = scope.range.unwrap_or(Range::ALL);
        let area = range.resolve(&table, Letters::AsTyped)?;
        Ok(Answer::Grid {
            rect: area.map(|area| area.hull()),
            filter: self.filter(scope.condition, &table)?,
            table,
            asked,
            step,
        })
    }

    pub(super) fn view(&mut self, scope: Scope, now: Time) -> Result<Outcome> {
        let (step, table) = self.table_named(scope.step, now)?;
        let area = match scope.range {
            Some(range) => range.resolve(&table, Letters::Doubted)?,
            None => None,
        };
        Ok(Outcome::View(Box::new(Viewpoint {
            cell: area.map_or(Cell { row: 1, col: 1 }, |area| area.first_cell()),
            step,
            filter: self.filter(scope.condition, &table)?,
        })))
    }

    /// It gives the same warnings and doubts as an edit with that condition.
    fn filter(&mut self, condition: Option<Condition>, table: &Table) -> Result<Option<Filter>> {
        let Some(condition) = condition else {
            return Ok(None);
        };
        let filter = Filter::new(condition, table, &self.progress)?;
        if filter.matching().is_empty() {
            self.warnings
                .push(format!("no row matches {}", filter.condition));
        }
        self.settle(filter.condition.doubt(table).as_slice(), false)?;
        self.warnings.extend(filter.condition.lacks_look(table));
        Ok(Some(filter))
    }
}
