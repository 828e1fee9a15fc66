//! The answers that go by the anatomy of a sheet: its tables, the steps of `tidy`, and its offers.

use super::{BOLD, DIM, Page};
use crate::anatomy::{Block, ColumnRole, RowRole};
use crate::base::phrase::{count, listed};
use crate::base::text::{brief, escape};
use crate::cleaning::tidy::{self, Offers, Tidying};
use crate::table::{Dimension, Span, Table};

/// How many rows or columns a line of `tables` names in one list.
const MOST_NAMED: usize = 4;

impl Page<'_> {
    pub(super) fn imported(&mut self, answer: &str, table: &Table) {
        self.line(escape(&format!("step {}: {answer}", self.history.head())));
        if !self.session.awaits_like && tidy::looks_like_a_report(table) {
            self.aside("it looks like a report; `tidy` finds the table in it and cleans it");
        }
    }

    pub(super) fn tables(&mut self, tables: &[Block]) {
        for (number, table) in (1..).zip(tables) {
            let Some(area) = table.area() else { continue };
            let range = format!("{}:{}", area.top_left(), area.bottom_right());
            let line = format!("{number}  {range}  {}", escape(&parts(table).join("; ")));
            self.write(&self.medium.hanging(&line, 3));
        }
        match tables.len() {
            0 => self.remark("the sheet is empty"),
            1 => {}
            _ => self.aside("`tidy --table 1` keeps only the first, and cleans it"),
        }
    }

    /// Its steps are the last of the history.
    pub(super) fn tidied(&mut self, tidying: &Tidying) {
        let made = tidying.steps.len();
        let first = self.history.head().0 as usize + 1 - made;
        for (number, step) in (first..).zip(&tidying.steps) {
            let command = step.tried.edit.spell(&self.history.pool().texts());
            self.step_with_command(number, &step.summary, &command);
        }
        match made {
            0 if tidying.offers.doubts.is_empty() => self.line("nothing to tidy"),
            0 => self.line("nothing was changed"),
            1 => self.line("`undo` takes it back"),
            _ => self.line(format!(
                "`undo {made}` takes back all of these, and `revert {first}` only step {first}"
            )),
        }
        self.list_offers(&tidying.offers);
    }

    pub(super) fn applied(&mut self, answer: &str, command: &str) {
        self.step_with_command(self.history.head().0 as usize, answer, command);
    }

    pub(super) fn offers(&mut self, offers: &Offers) {
        if offers.list.is_empty() && offers.doubts.is_empty() {
            self.remark("there is nothing to offer for this table");
        }
        self.list_offers(offers);
    }

    fn step_with_command(&mut self, number: usize, summary: &str, command: &str) {
        self.line(escape(&format!("step {number}: {summary}")));
        self.row(&format!("  {}", self.medium.paint(DIM, escape(command))));
    }

    /// A command is not broken into lines, so that it can be copied.
    fn list_offers(&mut self, offers: &Offers) {
        for doubt in &offers.doubts {
            self.line(escape(doubt));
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

/// What a table has, as in `"Sales"; header in rows 3:4; labels in column A; total in row 9`.
fn parts(table: &Block) -> Vec<String> {
    let mut parts = Vec::from_iter(table.title().map(|title| brief(&title)));
    let header = Vec::from_iter(table.header().into_iter().flat_map(Span::iter));
    parts.push(place("header", Dimension::Row, &header).unwrap_or("no header".into()));
    let labels = table.columns_that_are(ColumnRole::Labels);
    parts.extend(place("labels", Dimension::Col, &labels));
    let totals = [
        (Dimension::Row, table.rows_that_are(RowRole::Total)),
        (Dimension::Col, table.total_columns()),
    ];
    for (dimension, lines) in totals {
        let noun = if lines.len() == 1 {
            "a total"
        } else {
            "totals"
        };
        parts.extend(place(noun, dimension, &lines));
    }
    let unsure = table.rows_that_are(RowRole::Unsure).len();
    parts.extend(
        (unsure > 0).then(|| format!("unsure whether {} may be totals", count(unsure, "row"))),
    );
    parts
}

/// `labels in columns A:B, F`; `None` if there are no lines.
fn place(what: &str, dimension: Dimension, lines: &[u32]) -> Option<String> {
    let spans = Span::coalesce(lines.iter().copied().map(Span::one));
    let spans = Vec::from_iter(spans.into_iter().map(|span| dimension.span_label(span)));
    let plural = if lines.len() == 1 { "" } else { "s" };
    let (noun, spans) = (dimension.noun(), listed(&spans, MOST_NAMED));
    (!lines.is_empty()).then(|| format!("{what} in {noun}{plural} {spans}"))
}
