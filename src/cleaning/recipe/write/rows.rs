//! Rows that were deleted by their numbers.
//!
//! If the session deleted all the rows of a role, such as the notes or the totals, it meant that
//! role. Other rows go by a rule that picks them and no row that was kept, or else by their labels.

use strum::VariantArray;

use super::Writer;
use super::step::OwnStep;
use crate::cleaning::recipe::script::{Mark, SheetPart, TotalsFit, deletion, title_line};
use crate::edits::{Claim, Delete, Edit, Fill, Selection};
use crate::syntax::{Keyword, Test};
use crate::table::{Cell, Dimension, Follower, Span, Table};
use crate::values::{Kind, TotalLabel, names_a_part};

/// Rules are drawn from so many columns.
const MOST_COLUMNS: u32 = 12;

/// A rule is first tried on so many of the rows that went, and of those that stayed.
const SAMPLE: usize = 200;

/// An indent, none, a small one, capitals only, and a negative number.
const LOOKS: [&str; 5] = [
    r"^\s",
    r"^\S",
    r"^\s{0,3}\S",
    r"^\P{Ll}*\p{Lu}\P{Ll}*$",
    r"^\s*[-−(]\D?\d",
];

impl Writer<'_> {
    /// Writes the deletions from the `first` step to the table `goal` as one. `last` is the last table
    /// whose rows are those of the file.
    pub(super) fn write_deletions(&mut self, first: &OwnStep, goal: &Table, last: &Table) {
        let (edition, mut table) = (self.edition.clone(), first.before.clone());
        let going = edition.roles.sources(&table, &gone(&table, goal));
        let parts = Vec::from_iter(going.iter().filter_map(|&row| SheetPart::of(&edition, row)));
        for &part in SheetPart::VARIANTS.iter().filter(|it| parts.contains(it)) {
            let last = if self.passage.may_guess { last } else { goal };
            self.write_part(part, &table, goal, last);
        }
        let dropped = going
            .into_iter()
            .filter(|it| self.so_far.dropped_rows.contains(it));
        if let Some(step) = self.try_deletion(&edition.roles.follow(dropped, &table), &table) {
            table = step.after;
        }
        while let mut rows @ [_, ..] = &gone(&table, goal)[..] {
            // Rows of the header or of the title come first, and are no matter for a rule.
            let header = self.row(Mark::Header, &table);
            let rule = match rows.partition_point(|&row| row <= header) {
                0 if self.is_grand_total(&table, rows) => None,
                0 => self.rule(&table, rows),
                count => {
                    rows = &rows[..count];
                    None
                }
            };
            if rule.is_none()
                && self.so_far.is_sorted
                && parts.is_empty()
                && first.keeps_the_top()
                && first
                    .deleted_rows()
                    .take(rows.len())
                    .eq(rows.iter().copied())
            {
                // They went for their rank, as when only the ten largest are kept.
                self.lines.push(first.spell());
                table = first.after.clone();
                continue;
            }
            let Some(mut step) = rule.or_else(|| self.try_deletion(rows, &table)) else {
                return;
            };
            step.id = first.id;
            self.write_step(&step);
            if rows.len() == 1 && rows[0] > header && step.points_at_rows() {
                self.check_no_more_like(&step, rows[0]);
            }
            table = step.after;
        }
    }

    fn try_deletion(&self, rows: &[u32], table: &Table) -> Option<OwnStep> {
        self.try_edit(deletion(Dimension::Row, rows)?, table)
    }

    /// Writes the line that deletes a part of the sheet, if none of it is left in `last`. All of it
    /// goes at once, except for the title, which later steps may still read.
    pub(super) fn write_part(
        &mut self,
        part: SheetPart,
        table: &Table,
        goal: &Table,
        last: &Table,
    ) {
        let edition = self.edition.clone();
        let is_left_in = |later, rows: &[u32]| {
            rows.iter()
                .any(|&it| table.line_in(later, Dimension::Row, it).is_some())
        };
        let mut rows = part.rows(&edition, table);
        if self.so_far.dropped.contains(&part) || is_left_in(last, &rows) {
            return;
        } else if part == SheetPart::Totals {
            // The line has to take all the totals, and no row that the session kept.
            let totals = TotalsFit::of(&edition, &edition.roles.sources(table, &rows));
            let taken = totals.rows(&edition, table);
            if is_left_in(last, &taken) || rows.iter().any(|it| taken.binary_search(it).is_err()) {
                return;
            }
            rows = taken;
            self.lines.push(totals.line());
            self.so_far.dropped.push(part);
        } else if part != SheetPart::Title || !is_left_in(goal, &rows) {
            if part == SheetPart::Headings
                && self.so_far.has_picked_rows
                && self.passage.has::<Fill>()
            {
                self.check_no_more_headings(table, &rows);
            }
            self.drop_part(part, table);
        }
        self.has_guessed |= is_left_in(goal, &rows);
        (self.so_far.dropped_rows).extend(edition.roles.sources(table, &rows));
    }

    /// Where each heading was typed beside its first row and filled down, the rows of a further
    /// heading would get the one above.
    fn check_no_more_headings(&mut self, table: &Table, rows: &[u32]) {
        if let tests @ [_, ..] = &gaps(table, rows)[..] {
            let condition = self.condition(table, tests.to_vec());
            self.check_where(table, Claim::Count(rows.len() as u32), condition);
        }
    }

    /// Writes the line for a part that only another edition may have.
    pub(super) fn provide(&mut self, part: SheetPart, table: &Table) {
        if !self.so_far.dropped.contains(&part) && part.rows(&self.edition, table).is_empty() {
            self.drop_part(part, table);
        }
    }

    fn drop_part(&mut self, part: SheetPart, table: &Table) {
        self.lines.push(match part {
            SheetPart::Title => title_line(&self.edition, table),
            _ => format!("fit {}", part.word()),
        });
        self.so_far.dropped.push(part);
    }

    /// Whether `rows` are only the total at an end of a table that keeps its other totals. Its place
    /// finds that one again under any label, which a rule would not.
    fn is_grand_total(&self, table: &Table, rows: &[u32]) -> bool {
        let (edition, source) = (&self.edition, self.edition.roles.source(table, rows[0]));
        rows.len() == 1
            && !self.so_far.is_sorted
            && source.is_some_and(|row| edition.total_end(row).is_some())
            && SheetPart::Totals.rows(edition, table).len() > 1
    }

    /// The deletion by a rule that picks several of `rows`, or a total among them, and no other row.
    fn rule(&self, table: &Table, rows: &[u32]) -> Option<OwnStep> {
        let mut rules = rules(table, rows);
        rules.retain(|rule| rule.may_fit(table, rows));
        let selection = |tests| Selection::Where(self.condition(table, tests));
        let mut candidates =
            Vec::from_iter(rules.into_iter().map(|it| (selection(it.tests), it.least)));
        // One row is first compared with a few above it, since there may be thousands of such steps.
        let value = |row, col| table.content(Cell { row, col }).value;
        let cols = 1..=table.used().cols;
        let is_same = |row| {
            cols.clone()
                .all(|col| value(row, col) == value(rows[0], col))
        };
        if rows.len() > 1 || (1..rows[0]).rev().take(SAMPLE).any(is_same) {
            candidates.push((Selection::Duplicate(None), rows.len()));
        }
        // The end of the sheet may be a second table that was read as a part of the first.
        let tail = Span::runs(rows).pop()?;
        let label = table.text(tail.first, 1);
        if tail.last == table.used().rows
            && !self.so_far.is_sorted
            && Kind::of(&label) == Some(Kind::Word)
        {
            let landmark = self.condition(table, vec![(1, Test::like(&label))]);
            candidates.push((Selection::From(landmark), 2));
        }
        candidates.into_iter().find_map(|(selection, least)| {
            let edit = Edit::new(Delete::of(Dimension::Row, selection));
            let step = self.try_edit(edit, table)?;
            let taken = Vec::from_iter(step.deleted_rows());
            let fits = taken.iter().all(|row| rows.binary_search(row).is_ok());
            (fits && taken.len() >= least).then_some(step)
        })
    }

    /// If the one row that was deleted had a code of its own, such as `Void` among sales, any other
    /// row with that code may be meant too.
    fn check_no_more_like(&mut self, step: &OwnStep, row: u32) {
        for col in 1..=step.before.used().cols.min(MOST_COLUMNS) {
            let (code, table) = (step.before.text(row, col), &step.after);
            let others = self.codes(table, col).unwrap_or_default();
            if Kind::of(&code) == Some(Kind::Word) && !others.is_empty() && !others.contains(&code)
            {
                let condition = self.condition(table, vec![(col, Test::among([code]))]);
                self.check_where(table, Claim::Count(0), condition);
            }
        }
    }
}

/// What some rows may have been deleted for.
struct RowRule {
    /// A test for each of some columns.
    tests: Vec<(u32, Test)>,
    /// The fewest rows that it must pick so as not to fit by chance.
    least: usize,
}

impl RowRule {
    /// Trying a rule takes a pass over the table, and a look at a few of the rows spares most of those.
    fn may_fit(&self, table: &Table, rows: &[u32]) -> bool {
        if self.tests.is_empty() || self.least > rows.len() {
            return false;
        } else if self.tests.iter().any(|(_, test)| test.needs_cells(table)) {
            return true;
        }
        let picks = |row: &u32| {
            let value = |col| table.content(Cell { row: *row, col }).value;
            (self.tests.iter()).all(|(col, test)| test.passes(table.pool().texts().of(value(*col))))
        };
        let going = rows.iter().take(SAMPLE).copied();
        let kept = (2..=table.used().rows).filter(|row| rows.binary_search(row).is_err());
        going.len().min(self.least) <= going.filter(picks).count()
            && !kept.take(SAMPLE).any(|it| picks(&it))
    }
}

/// The rules that may pick some of `rows`, from the one that a person most likely meant: a label, a
/// word of one, empty cells, or a look.
fn rules(table: &Table, rows: &[u32]) -> Vec<RowRule> {
    let cols = || 1..=table.used().cols.min(MOST_COLUMNS);
    let (some, all) = (rows.len().clamp(2, 3), rows.len().max(2));
    let mut rules = Vec::new();
    let mut add = |tests, least| rules.push(RowRule { tests, least });
    for &row in rows.iter().take(3) {
        for col in cols() {
            let label = table.text(row, col);
            let least = match Kind::of(&label) {
                _ if TotalLabel::of(&label) == Some(TotalLabel::Is) => 1,
                Some(Kind::Word) => some,
                Some(_) => all,
                None => continue,
            };
            add(vec![(col, Test::among([&label]))], least);
            // `Davon Smith` is a name, and `davon Frauen` is a part.
            if let Some(opening) = names_a_part(&label).and_then(|it| label.strip_suffix(it))
                && (label.starts_with(char::is_lowercase) || opening.trim().contains([' ', ':']))
            {
                let test = Test::matching(&format!(r"(?i)^\s*{}", regex::escape(opening.trim())));
                add(Vec::from_iter(test.map(|it| (col, it))), 1);
            }
            // A row of data may have the same first or last word, but hardly the same empty cells too.
            let words = Vec::from_iter(label.split(' ').map(regex::escape));
            if let ([first, .., last], 2..) = (&words[..], rows.len()) {
                let patterns = [format!(r"^\s*{first} "), format!(r" {last}\s*$")];
                for test in patterns.iter().filter_map(|it| Test::matching(it)) {
                    add([vec![(col, test)], gaps(table, &[row])].concat(), some);
                }
            }
        }
    }
    if rows.len() > 1 {
        add(gaps(table, rows), all);
        add(gaps(table, &rows[..1]), some);
        let looks = LOOKS.into_iter().filter_map(Test::matching);
        for test in looks.chain(table.has_look().then(Test::bold)) {
            cols().for_each(|col| add(vec![(col, test.clone())], all));
        }
    }
    rules.sort_by_key(|rule| rule.least > 1);
    rules
}

/// The test for an empty cell, for each column in which all of `rows` have one.
fn gaps(table: &Table, rows: &[u32]) -> Vec<(u32, Test)> {
    let cols = 1..=table.used().cols.min(MOST_COLUMNS);
    let empty = cols.filter(|&col| rows.iter().all(|&row| table.text(row, col).is_empty()));
    Vec::from_iter(empty.map(|col| (col, Test::among([""]))))
}

/// The rows in use in `before` that `after` lacks, ascending.
pub(crate) fn gone(before: &Table, after: &Table) -> Vec<u32> {
    let Some(rows) = Span::new(1, before.used().rows) else {
        return Vec::new();
    };
    let kept = Follower::new(after.layout(), before.layout()).lines(Dimension::Row, rows);
    Span::each(&rows.without(&Span::union(kept.unwrap_or_default())))
}
