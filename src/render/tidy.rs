//! The answer to `tidy`: its steps, and what it left to the user. An import points to it.

use super::{DIM, Page};
use crate::base::text::escape;
use crate::cleaning::tidy::{self, Tidying};
use crate::table::Table;

impl Page<'_> {
    pub(super) fn imported(&mut self, answer: &str, table: &Table) {
        self.line(escape(&format!("step {}: {answer}", self.history.head())));
        if tidy::looks_like_a_report(table) {
            self.aside("it looks like a report; `tidy` finds the table in it and cleans it");
        }
    }

    /// Its steps are the last of the history.
    pub(super) fn tidied(&mut self, tidying: &Tidying) {
        let made = tidying.steps.len();
        let first = self.history.head().0 as usize + 1 - made;
        for (number, step) in (first..).zip(&tidying.steps) {
            self.line(escape(&format!("step {number}: {}", step.summary)));
            let command = step.edit.spell(&self.history.pool().texts());
            self.row(&format!("  {}", self.medium.paint(DIM, command)));
        }
        match made {
            0 => self.line("nothing to tidy"),
            1 => self.line("`undo` takes it back"),
            _ => self.line(format!(
                "`revert STEP` takes back one of these, and `undo {made}` all"
            )),
        }
        // A command is not broken into lines, so that it can be copied.
        for advice in &tidying.advice {
            self.line(escape(&format!("{}:", advice.finding)));
            self.row(&format!("  {}", escape(&advice.command)));
        }
    }
}
