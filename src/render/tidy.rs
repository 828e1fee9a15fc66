//! The steps of `tidy` in words, with its doubts and its offers.

use std::fmt::Display;

use super::{BOLD, DIM, Page};
use crate::base::text::escape;
use crate::cleaning::tidy::{self, Offers, Tidying};
use crate::syntax::Keyword;
use crate::table::Table;

impl Page<'_> {
    pub(super) fn imported(&mut self, answer: &str, table: &Table) {
        self.line(escape(&format!("step {}: {answer}", self.history.head())));
        if !self.session.awaits_like && tidy::looks_like_a_report(table) {
            self.aside("it looks like a report; `tidy` finds the table in it and cleans it");
        }
    }

    /// Its steps are the last of the history.
    pub(super) fn tidied(&mut self, tidying: &Tidying, accounts: &[String]) {
        let made = tidying.steps.len();
        let first = self.history.head().0 as usize + 1 - made;
        for ((number, step), account) in (first..).zip(&tidying.steps).zip(accounts) {
            let command = step.tried.edit.spell(&self.history.pool().texts());
            let step = format!("{number} ({})", step.purpose.word());
            self.step_with_command(step, account, &command);
        }
        match made {
            0 if tidying.offers.remarks.is_empty() => self.line("nothing to tidy"),
            0 => self.line("nothing was changed"),
            1 => self.line("`undo` takes it back"),
            _ => self.line(format!(
                "`undo {made}` takes back all of these, and `revert {first}` only step {first}"
            )),
        }
        for remark in &tidying.remarks {
            self.line(escape(remark));
        }
        self.doubts(tidying.doubts.iter());
        if made > 0 && !tidying.doubts.is_empty() {
            self.aside(format!("those rows and columns are as they stood before; to say otherwise, `undo {made}` first"));
        }
        self.list_offers(&tidying.offers);
    }

    pub(super) fn applied(&mut self, answer: &str, command: &str) {
        self.step_with_command(self.history.head(), answer, command);
    }

    pub(super) fn offers(&mut self, offers: &Offers) {
        if offers.list.is_empty() && offers.remarks.is_empty() {
            self.remark("there is nothing to offer for this table");
        }
        self.list_offers(offers);
    }

    fn step_with_command(&mut self, step: impl Display, answer: &str, command: &str) {
        self.line(escape(&format!("step {step}: {answer}")));
        self.row(&format!("  {}", self.medium.paint(DIM, escape(command))));
    }

    /// A command is not broken into lines, so that it can be copied.
    fn list_offers(&mut self, offers: &Offers) {
        for remark in &offers.remarks {
            self.line(escape(remark));
        }
        for (number, offer) in (1..).zip(&offers.list) {
            let label = self.medium.paint(BOLD, number);
            self.write(
                &self
                    .medium
                    .hanging(&format!("{label}  {}:", escape(&offer.reason)), 3),
            );
            self.row(&format!("   {}", escape(&offer.command)));
        }
        match offers.list.len() {
            0 => {}
            1 => self.aside("`apply 1` runs that command"),
            _ => self.aside("`apply 1` runs the first of these commands, `apply 2` the second"),
        }
    }
}
