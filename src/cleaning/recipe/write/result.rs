//! The checks of what the session's result was like: which kinds of row it had, and which kinds of value.

use std::collections::BTreeMap;

use strum::VariantArray;

use super::Writer;
use super::step::Tidied;
use crate::cleaning::recipe::script::{Mark, SheetPart};
use crate::edits::{Guard, Stray, ValueKind, joined_names, line_label, name_key};
use crate::reading::RowRole;
use crate::syntax::{Range, Test};
use crate::table::{Dimension, Rect, Span, Table};
use crate::values::trim;

/// In a table of fewer rows than this, a total is no harder to find in one edition than in another.
const FEWEST_PARTS: u32 = 10;

impl Writer<'_> {
    /// Checks for each kind of row that is no data, unless the session kept some itself. A `tidy`
    /// that comes next deals with all kinds but totals, and with `--leaves` with those too.
    pub(super) fn check_rows(&mut self, table: &Table, tidy: Option<&Tidied>) {
        let is_leaves = tidy
            .and_then(Tidied::fit)
            .is_some_and(|it| it.options.leaves);
        let mut strays = match tidy {
            Some(_) if is_leaves => Vec::new(),
            Some(_) => vec![Stray::Totals, Stray::Sums],
            None => {
                self.provide(SheetPart::Notes, table);
                self.provide(SheetPart::Blanks, table);
                vec![Stray::Remarks, Stray::Headers, Stray::Totals, Stray::Sums]
            }
        };
        let roles = &self.edition.roles;
        let has = |stray: Stray| !stray.rows(roles, table).is_empty();
        // Whoever leaves out the totals would leave out any other row that is worked out.
        let totals = roles.block().rows_that_are(RowRole::Total);
        if !totals.is_empty() && (is_leaves || roles.follow(totals, table).is_empty()) {
            strays.push(Stray::Memos);
        }
        // A total that was kept for its figures may have a plainer label next time.
        if has(Stray::Sums) {
            strays.retain(|&stray| stray != Stray::Totals);
        }
        strays.retain(|&stray| !has(stray));
        // Where the session kept rows that others are nested under, any of those may add them up.
        let parents = roles.block().parents.iter().map(|it| it.1);
        let parents = parents.filter(|&it| roles.role(it) != Some(RowRole::Heading));
        if !roles.follow(parents, table).is_empty() {
            strays.retain(|&stray| stray != Stray::Sums);
        }
        // The first or the last row may be a total that cannot be added up this time, and can the next.
        // The session kept it, so it is allowed.
        let mut unsure = Vec::from_iter(roles.bare_end());
        if roles.bottom() >= roles.first() + FEWEST_PARTS && strays.contains(&Stray::Sums) {
            unsure.extend([roles.first(), roles.bottom()]);
        }
        let unsure = roles.follow(unsure, table).into_iter();
        let allowed = Vec::from_iter(unsure.map(|row| line_label(table, Dimension::Row, row)));
        if !strays.is_empty() {
            self.write_check(table, Guard::NoStrays(strays, 1), None, &allowed);
        }
    }

    /// The names of a table on its side were in its first column, which `fit header` does not see.
    pub(super) fn check_names(&mut self, table: &Table) {
        let cols = (1..=table.used().cols).filter(|&col| self.has_lasting_name(table, col));
        let names = Vec::from_iter(cols.map(|col| table.text(1, col)));
        if !names.is_empty() {
            self.check(table, Guard::Has(Span::one(1), names));
        }
    }

    /// Checks those of some columns that hold only numbers or only dates. Each is checked once, so
    /// that one odd value costs one stop.
    pub(super) fn check_kinds(&mut self, table: &Table, mut cols: Vec<u32>) {
        let Some(rows) = Span::new(self.row(Mark::Header, table) + 1, table.used().rows) else {
            return;
        };
        let Some(head) = self.edition.head(table) else {
            // With no names to go by, a column of numbers must at least have no letters.
            cols.retain(|&col| holds(table, rows, &[col], ValueKind::WrittenNumbers));
            let range = Range::from_row(rows.first, &Span::runs(&cols));
            if let Some((range, test)) = range.zip(Test::lacking(r"\pL")) {
                self.check(table, Guard::Cells(range, test));
            }
            return;
        };
        // Columns that go by one name, as all the months do, are checked together or not at all.
        let (names, mut groups) = (joined_names(table, head), BTreeMap::<_, Vec<u32>>::new());
        for (col, name) in (1..).zip(&names) {
            groups.entry(name_key(name)).or_default().push(col);
        }
        groups.retain(|key, _| !self.so_far.checked.contains(key));
        let kinds = ValueKind::VARIANTS;
        let mut found = vec![Vec::new(); kinds.len()];
        for name in cols.iter().filter_map(|&col| names.get(col as usize - 1)) {
            if let Some((key, group)) = groups.remove_entry(&name_key(name))
                && let Some(at) = kinds.iter().position(|&it| holds(table, rows, &group, it))
            {
                found[at].push(name.clone());
                self.so_far.checked.insert(key);
            }
        }
        for (&kind, names) in kinds.iter().zip(found) {
            if !names.is_empty() {
                self.write_check(table, Guard::Holds(kind, head, names), None, &[]);
            }
        }
    }
}

/// Whether some columns have values, and all are of a kind.
fn holds(table: &Table, rows: Span, cols: &[u32], kind: ValueKind) -> bool {
    let (texts, cols) = (table.pool().texts(), cols.iter());
    let values = cols.flat_map(|&col| table.values(Rect::column(col, rows)));
    let values = values.map(|(_, id)| trim(texts.get(id)));
    let mut values = values.filter(|it| !it.is_empty()).peekable();
    values.peek().is_some() && values.all(|value| kind.takes(&value))
}
