//! Finding the rules that pick some of a step's rows and no row that was kept.
//!
//! Many rules fit one edition. The kinds are tried from the one that a person most likely meant.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::checks::{Basis, Rule};
use super::deleted::{Deleted, MOST_GAPS, all_of, sample};
use super::labels::{LabelTest, Part, tests, whole_label};
use crate::edits::Selection;
use crate::syntax::{Clause, Line, Test};
use crate::values::period::is_dated;
use crate::values::{is_numeric, total_word};

/// Labels are drawn from so many rows, and so many of their tests are tried on the table.
const MOST_SEEDS: usize = 12;
const MOST_TRIED: usize = 24;

/// The most rules for one step, and the most labels in one list.
const MOST_RULES: usize = 16;
const MOST_LABELS: usize = 40;

/// No indent, some, a small one, and capitals only.
const LOOKS: [&str; 4] = [r"^\S", r"^\s", r"^\s{0,3}\S", r"^\P{Ll}*\p{Lu}\P{Ll}*$"];

impl Deleted<'_> {
    /// Rules for as many of `left` as can be explained, which are taken out of it. After a `SORT`,
    /// rows may have gone for their rank, and so `may_list` is false.
    pub(super) fn explain(&self, left: &mut Vec<u32>, may_list: bool) -> Vec<Rule> {
        let mut rules = Vec::new();
        while !left.is_empty() && rules.len() < MOST_RULES {
            let has_blanks = left.iter().any(|&row| self.width(row) == 0);
            let rule = (has_blanks
                .then(|| self.pick(Selection::Blank, Basis::Plain, left))
                .flatten())
            .or_else(|| self.by_label(left, |row| self.is_total(row)))
            .or_else(|| self.as_headings(left))
            .or_else(|| self.by_label(left, |_| true))
            .or_else(|| self.by_gaps(left))
            .or_else(|| self.by_look(left))
            .or_else(|| self.pick(Selection::Duplicate(None), Basis::Plain, left))
            .or_else(|| may_list.then(|| self.by_list(left).or_else(|| self.by_record(left)))?);
            let Some(rule) = rule else {
                break;
            };
            left.retain(|&row| !rule.has(row));
            rules.push(rule);
        }
        rules
    }

    /// The rule, if it picks some of `left` and no row that was kept.
    fn pick(&self, selection: Selection, basis: Basis, left: &[u32]) -> Option<Rule> {
        let rows = self.picks(&selection)?;
        let rule = Rule {
            selection,
            rows,
            basis,
        };
        left.iter().any(|&row| rule.has(row)).then_some(rule)
    }

    fn rule(&self, clauses: Vec<Clause>, basis: Basis, left: &[u32]) -> Option<Rule> {
        (!clauses.is_empty()).then(|| self.pick(Selection::Where(all_of(clauses)), basis, left))?
    }

    /// The label or the word that the most of `left` share, drawn from the rows that are seeds.
    pub(super) fn by_label(&self, left: &[u32], is_seed: impl Fn(u32) -> bool) -> Option<Rule> {
        let seeds = sample(left).iter().copied().filter(|&row| is_seed(row));
        let seeds: Vec<u32> = seeds.take(MOST_SEEDS).collect();
        let (mut candidates, mut seen) = (Vec::new(), HashSet::default());
        for &col in &self.columns {
            let values: Vec<String> = sample(left)
                .iter()
                .map(|&row| self.text(row, col))
                .collect();
            for label in seeds.iter().map(|&row| self.text(row, col)) {
                for test in tests(&label) {
                    let shared = values.iter().filter(|value| test.passes(value)).count();
                    let is_likely = self.is_likely(&test, &label, col, (shared, values.len()));
                    if is_likely && seen.insert((col, test.text.clone(), test.part as u8)) {
                        let is_plain = total_word(&test.text).is_none();
                        let is_weak = (
                            test.has_digits(),
                            test.part == Part::Alike,
                            test.is_of_word(),
                        );
                        candidates.push(((is_plain, Reverse(shared), is_weak), test, col));
                    }
                }
            }
        }
        candidates.sort_by_key(|&(rank, ..)| rank);
        candidates
            .into_iter()
            .take(MOST_TRIED)
            .find_map(|(_, test, col)| {
                let clause = self.clause(col, test.test()?);
                match test.is_of_word() {
                    true => self.by_word(clause, col, left),
                    false => self.rule(vec![clause], Basis::Label(col), left),
                }
            })
    }

    /// Whether it is more than chance that `shared` out of `all` rows pass a test for `label`.
    fn is_likely(
        &self,
        test: &LabelTest,
        label: &str,
        col: u32,
        (shared, all): (usize, usize),
    ) -> bool {
        let is_total = total_word(&test.text).is_some();
        let is_repeated_header = self.writer.top() > 0 && label == self.text(1, col);
        match test.part {
            Part::Whole if total_word(label) == Some(label) || is_repeated_header => true,
            _ if test.is_of_word() && is_total => true,
            // Two rows may share a value by chance, and any number of them a number.
            _ if is_numeric(label) && !(is_dated(label) && shared >= 3) => {
                shared == all && shared >= 2 + usize::from(label != "0")
            }
            _ if shared == 2 => {
                let is_code = test.part == Part::Whole && !self.is_mostly_distinct(col);
                all == 2 || is_total || is_code
            }
            _ => shared > 2,
        }
    }

    /// A row of data may have the same word in `col`, but hardly the same empty cells as well.
    fn by_word(&self, clause: Clause, col: u32, left: &[u32]) -> Option<Rule> {
        let mut rows = self.takes(&Selection::Where(all_of(vec![clause.clone()])))?;
        let takes_data = !self.has_all(&rows);
        rows.retain(|row| left.binary_search(row).is_ok());
        if takes_data
            && !rows
                .iter()
                .all(|&row| total_word(&self.text(row, col)).is_some())
        {
            return None;
        }
        let mut narrowed = self.all_empty(&self.gaps(&rows));
        narrowed.truncate(2);
        narrowed.insert(0, clause.clone());
        let rule = |clauses| self.rule(clauses, Basis::Word(col), left);
        rule(narrowed).or_else(|| rule(vec![clause]))
    }

    /// Rows with a label and nothing else.
    fn as_headings(&self, left: &[u32]) -> Option<Rule> {
        let widest = 1 + u32::from(self.writer.table.used().cols > 4);
        let is_heading = |row: &u32| self.width(*row) <= widest;
        let headings: Vec<u32> = left.iter().copied().filter(is_heading).collect();
        // The check on headings holds whichever columns these letters meet.
        let lettered = |col: u32, test: Test| Clause {
            place: Some(self.writer.name(col).unwrap_or(Line::At(col))),
            test,
        };
        let mut ways = Vec::new();
        for (gaps, _) in self.shared_gaps(&headings)? {
            ways.push(self.all_empty(&gaps));
            ways.push(
                gaps.iter()
                    .take(MOST_GAPS)
                    .map(|&col| lettered(col, Test::among([""])))
                    .collect(),
            );
        }
        // A heading that is merged across the table has its text where the numbers belong.
        let figures = self
            .columns
            .iter()
            .filter(|&&col| self.is_figures(col))
            .take(2);
        let merged = figures.filter_map(|&col| Some(lettered(col, Test::matching(r"\pL")?)));
        let rule = |clauses| self.rule(clauses, Basis::Gaps, left);
        let by_gaps = ways.into_iter().find_map(rule);
        by_gaps.or_else(|| rule(merged.collect()).filter(|rule| rule.rows.iter().all(is_heading)))
    }

    /// Rows that lack the same values, such as totals with no label.
    fn by_gaps(&self, left: &[u32]) -> Option<Rule> {
        // One row that lacks a value may have been deleted for any reason, if it has a name.
        let is_label = |&col: &u32| !self.is_figures(col) && col <= self.leftmost() + 1;
        let mut ways = self.shared_gaps(left)?;
        ways.retain(|(gaps, rows)| *rows > 1 || gaps.iter().any(is_label));
        ways.iter()
            .find_map(|(gaps, _)| self.rule(self.all_empty(gaps), Basis::Gaps, left))
    }

    /// The gaps that all of `rows` have, and those of the first, each with how many rows have them.
    fn shared_gaps(&self, rows: &[u32]) -> Option<Vec<(Vec<u32>, usize)>> {
        let first = self.gaps(rows.get(..1)?);
        let alike = sample(rows)
            .iter()
            .filter(|&&row| self.gaps(&[row]) == first)
            .count();
        let mut shared = vec![(self.gaps(rows), rows.len()), (first, alike)];
        shared.retain(|(gaps, _)| !gaps.is_empty());
        // A row of data may have its one amount in a column that is seldom filled, such as Credit.
        if !sample(rows).iter().any(|&row| self.has_figure(row)) {
            for (gaps, _) in &mut shared {
                let mut seldom = self.columns.clone();
                seldom.retain(|&col| {
                    self.is_figures(col) && self.is_empty_in(rows, col) && !gaps.contains(&col)
                });
                gaps.extend(seldom);
            }
        }
        Some(shared)
    }

    /// Rows whose labels are set off from all others by their indent, their capitals or by bold.
    fn by_look(&self, left: &[u32]) -> Option<Rule> {
        let is_label = |&&col: &&u32| !self.is_figures(col) && self.filled(col) > 0;
        let col = *self
            .columns
            .iter()
            .find(is_label)
            .filter(|_| left.len() > 1)?;
        self.writer.name(col)?;
        let bold = self.writer.table.has_look().then(Test::bold);
        let mut tests = LOOKS.into_iter().filter_map(Test::matching).chain(bold);
        tests.find_map(|test| {
            let rule = self.rule(vec![self.clause(col, test)], Basis::Word(col), left)?;
            left.iter().all(|&row| rule.has(row)).then_some(rule)
        })
    }

    /// The columns that may say what a row is. A serial number says the least, and comes last.
    fn label_columns(&self) -> Vec<u32> {
        let mut cols = self.columns.clone();
        cols.retain(|&col| col == self.leftmost() || !self.is_figures(col));
        let first = self.writer.top() + 1;
        cols.sort_by_key(|&col| is_numeric(&self.text(first, col)));
        cols
    }

    /// The rows by their labels in one column.
    fn by_list(&self, left: &[u32]) -> Option<Rule> {
        if left.len() > 100 * MOST_LABELS {
            return None;
        }
        self.label_columns().into_iter().find_map(|col| {
            let mut seen = HashSet::default();
            let mut labels: Vec<String> = left.iter().map(|&row| self.text(row, col)).collect();
            labels.retain(|label| !label.is_empty() && seen.insert(label.clone()));
            // A value that several rows have must be in all that are left, or it is no name of theirs.
            let is_name = left.len() > 1 || self.is_mostly_distinct(col);
            let test = match &labels[..] {
                _ if !is_name || labels.len() > MOST_LABELS || are_periods(&labels) => return None,
                [label] => whole_label(label),
                _ => Test::among(labels),
            };
            let clauses = [
                vec![self.clause(col, test)],
                self.all_empty(&self.gaps(left)),
            ];
            self.rule(clauses.concat(), Basis::List, left)
        })
    }

    /// The first of a few rows by its labels in all columns.
    fn by_record(&self, left: &[u32]) -> Option<Rule> {
        let mut cols = self.label_columns();
        cols.truncate(MOST_GAPS);
        let labels: Vec<String> = cols.iter().map(|&col| self.text(left[0], col)).collect();
        if left.len() > MOST_GAPS || are_periods(&labels) {
            return None;
        }
        let clauses = cols
            .iter()
            .zip(&labels)
            .map(|(&col, label)| self.clause(col, Test::among([label])));
        self.rule(clauses.collect(), Basis::List, left)
    }
}

/// Whoever deletes the row of 2026 may mean the latest year, so a period is no name for a row.
fn are_periods(labels: &[String]) -> bool {
    labels
        .iter()
        .all(|label| label.is_empty() || is_dated(label))
}
