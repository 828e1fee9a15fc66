//! Guards against rows that are no data: of each kind, unless the session kept some itself.

use super::spelled::Spelled;
use super::writer::Writer;
use crate::table::Span;

impl Writer<'_> {
    /// `earlier` are the edits that have been written.
    pub(super) fn check_body(&mut self, earlier: &[Option<Spelled>]) {
        let Some(body) = self.body() else {
            return;
        };
        let mut kinds = [
            self.kind_of_notes(body, earlier),
            (self.head == Some(Span::one(1))).then(|| "HEADERS".into()),
            Some("TOTALS".into()),
            self.had_sums.then(|| "SUMS".into()),
        ];
        let guard = |kinds: &[Option<String>]| {
            let kinds: Vec<&str> = kinds.iter().flatten().map(String::as_str).collect();
            format!("EXPECT NO {}", kinds.join(" "))
        };
        if self.run(&guard(&kinds)).is_none() {
            for kind in &mut kinds {
                kind.take_if(|kind| self.run(&format!("EXPECT NO {kind}")).is_none());
            }
        }

        // Where a whole kind cannot be ruled out, its plainest cases still can.
        let [notes, headers, totals, _] = &kinds;
        if notes.is_none() && self.table.used().cols > 1 {
            self.expect("NO ROWS BLANK");
        }
        if notes.is_none() && !self.has_written("DELETE ROWS AFTER ") {
            self.expect(format!("NO ROWS AFTER {}", self.data_condition()));
        }
        if headers.is_none() && self.head.is_some() {
            self.expect(format!("SOME {0}:{0} IS NUMBER", body.first));
        }
        if totals.is_none() {
            let labels =
                (1..=self.table.used().cols).find(|&col| !self.text(body.last, col).is_empty());
            let place = labels.and_then(|col| self.name(col));
            self.expect(format!(
                "NO ROWS WHERE {} LIKE Total",
                place.as_deref().unwrap_or("*")
            ));
        }
        if kinds.iter().any(Option::is_some) {
            self.write(guard(&kinds));
        }
    }

    /// `NOTES`, with a width that no row of data is as narrow as.
    fn kind_of_notes(&self, body: Span, earlier: &[Option<Spelled>]) -> Option<String> {
        // A note gains a value from each column that has been filled in beside it.
        let fills = |edit: &&Spelled| matches!(edit.name(), "SECTION" | "FILL" | "COPY");
        let filled = earlier.iter().flatten().filter(fills).count() as u32;
        let narrowest = body.iter().map(|row| self.width(row)).min()?;
        match (1 + filled).min(narrowest.saturating_sub(1)) {
            0 => None,
            // In two columns, a row that lacks its value looks like a note.
            1 if self.table.used().cols == 2 => None,
            1 => Some("NOTES".into()),
            width => Some(format!("NOTES WIDTH {width}")),
        }
    }

    /// A condition that rows of data meet, and notes do not.
    fn data_condition(&self) -> String {
        match self.name(2).filter(|_| self.table.used().cols == 2) {
            Some(name) => format!("{name} != EMPTY"),
            None => "* IS NUMBER".into(),
        }
    }
}
