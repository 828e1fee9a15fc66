//! Finding the rules that pick some of a step's rows and no row that was kept.
//!
//! Many rules fit one edition. The kinds are tried from the one that a person most likely meant.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::deleted::{Deleted, MOST_GAPS, SAMPLE};
use super::labels::{LabelTest, tests};
use crate::edits::total_word;
use crate::syntax::spell_name;
use crate::table::column_letters;
use crate::values::is_numeric;
use crate::values::period::is_dated;

/// Labels are drawn from so many rows, and so many of their tests are tried on the table.
const MOST_SEEDS: usize = 12;
const MOST_TRIED: usize = 24;

/// The most rules for one step, and the most labels in one list.
const MOST_RULES: usize = 16;
const MOST_LABELS: usize = 40;

/// No indent, some, a small one, and capitals only.
const LOOKS: [&str; 4] = [r"^\S", r"^\s", r"^\s{0,3}\S", r"^\P{Ll}*\p{Lu}\P{Ll}*$"];

pub(super) struct Rule {
    /// What follows `DELETE ROWS`.
    pub(super) selection: String,
    /// The rows that it picks, ascending. There is at least one.
    pub(super) rows: Vec<u32>,
    pub(super) basis: Basis,
}

/// What a rule goes by. Of two that pick as many rows, the earlier is the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    Blank,
    /// A whole value in this column.
    Label(u32),
    /// A part of the value in this column.
    Word(u32),
    /// Empty cells.
    Gaps,
    Duplicate,
    /// Each row's own label.
    List,
}

impl Rule {
    pub(super) fn has(&self, row: u32) -> bool {
        self.rows.binary_search(&row).is_ok()
    }

    pub(super) fn sample(&self) -> &[u32] {
        sample(&self.rows)
    }
}

fn sample(rows: &[u32]) -> &[u32] {
    &rows[..rows.len().min(SAMPLE)]
}

impl Deleted<'_> {
    /// Rules for as many of `left` as can be explained, which are taken out of it.
    pub(super) fn explain(&self, left: &mut Vec<u32>, may_list: bool) -> Vec<Rule> {
        let mut rules = Vec::new();
        while !left.is_empty() && rules.len() < MOST_RULES {
            let rule = self
                .by_blankness(left)
                .or_else(|| self.by_label(left, |row| self.is_total(row)))
                .or_else(|| self.as_headings(left))
                .or_else(|| self.by_label(left, |_| true))
                .or_else(|| self.by_gaps(left))
                .or_else(|| self.by_look(left))
                .or_else(|| self.rule("DUPLICATE".into(), Basis::Duplicate, left))
                .or_else(|| {
                    may_list.then(|| self.by_list(left).or_else(|| self.by_record(left)))?
                });
            let Some(rule) = rule else {
                break;
            };
            left.retain(|&row| !rule.has(row));
            rules.push(rule);
        }
        rules
    }

    /// The rule, if it picks some of `left` and no row that was kept.
    fn rule(&self, selection: String, basis: Basis, left: &[u32]) -> Option<Rule> {
        let rows = self.picks(&selection)?;
        let rule = Rule {
            selection,
            rows,
            basis,
        };
        left.iter().any(|&row| rule.has(row)).then_some(rule)
    }

    fn by_blankness(&self, left: &[u32]) -> Option<Rule> {
        left.iter().find(|&&row| self.width(row) == 0)?;
        self.rule("BLANK".into(), Basis::Blank, left)
    }

    /// The label or the word that the most of `left` share, drawn from the rows that are seeds.
    pub(super) fn by_label(&self, left: &[u32], is_seed: impl Fn(u32) -> bool) -> Option<Rule> {
        let seeds = sample(left).iter().copied().filter(|&row| is_seed(row));
        let seeds: Vec<u32> = seeds.take(MOST_SEEDS).collect();
        let mut candidates = Vec::new();
        for col in self.columns() {
            let values: Vec<String> = sample(left)
                .iter()
                .map(|&row| self.text(row, col))
                .collect();
            for label in seeds.iter().map(|&row| self.text(row, col)) {
                for (test, basis) in tests(&label, col) {
                    let shared = values.iter().filter(|value| test.passes(value)).count();
                    if self.is_likely(&test, &label, col, shared, values.len()) {
                        let is_plain = total_word(test.text()).is_none();
                        candidates.push(((is_plain, Reverse(shared), basis), test.spell(), col));
                    }
                }
            }
        }
        candidates.sort_by_key(|&(rank, ..)| rank);
        let mut seen = HashSet::default();
        candidates.retain(|(_, test, col)| seen.insert((test.clone(), *col)));
        candidates
            .into_iter()
            .take(MOST_TRIED)
            .find_map(|((.., basis), test, col)| {
                let selection = format!("WHERE {} {test}", self.place(col));
                match basis {
                    Basis::Word(_) => self.by_word(selection, col, left),
                    _ => self.rule(selection, basis, left),
                }
            })
    }

    /// Whether it is more than chance that `shared` out of `all` rows pass a test for `label`.
    fn is_likely(
        &self,
        test: &LabelTest,
        label: &str,
        col: u32,
        shared: usize,
        all: usize,
    ) -> bool {
        let is_total = total_word(test.text()).is_some();
        let is_repeated_header = self.writer.top() > 0 && label == self.text(1, col);
        match test {
            LabelTest::Is(_) if total_word(label) == Some(label) || is_repeated_header => true,
            LabelTest::Starts(_) | LabelTest::Ends(_) | LabelTest::Has(_) if is_total => true,
            // Two rows may share a value by chance, and any number of them a number.
            _ if is_numeric(label) && !(is_dated(label) && shared >= 3) => {
                shared == all && shared >= 2 + usize::from(label != "0")
            }
            _ => shared >= 3 || (shared == 2 && (all == 2 || is_total)),
        }
    }

    /// A row of data may have the same word in `col`, but hardly the same empty cells as well.
    fn by_word(&self, selection: String, col: u32, left: &[u32]) -> Option<Rule> {
        let mut rows = self.takes(&selection)?;
        let takes_data = !self.has_all(&rows);
        rows.retain(|row| left.binary_search(row).is_ok());
        if takes_data
            && !rows
                .iter()
                .all(|&row| total_word(&self.text(row, col)).is_some())
        {
            return None;
        }
        let gaps = self.gaps(&rows);
        let empty = self.all_empty(&gaps[..gaps.len().min(2)]);
        let narrowed = empty.map(|(empty, _)| format!("{selection} AND {empty}"));
        let mut selections = narrowed.into_iter().chain([selection]);
        selections.find_map(|selection| self.rule(selection, Basis::Word(col), left))
    }

    /// Rows with a label and nothing else.
    fn as_headings(&self, left: &[u32]) -> Option<Rule> {
        let widest = 1 + u32::from(self.writer.table.used().cols > 4);
        let is_heading = |row: &u32| self.width(*row) <= widest;
        let headings: Vec<u32> = left.iter().copied().filter(is_heading).collect();
        let mut conditions = Vec::new();
        for (gaps, _) in self.shared_gaps(&headings)? {
            conditions.extend(self.all_empty(&gaps).map(|(condition, _)| condition));
            // The guard on headings holds whichever columns these letters meet.
            let tests = gaps
                .iter()
                .take(MOST_GAPS)
                .map(|&col| format!("{} = EMPTY", column_letters(col)));
            conditions.push(tests.collect::<Vec<_>>().join(" AND "));
        }
        let rule = |condition: &String| self.rule(format!("WHERE {condition}"), Basis::Gaps, left);
        conditions.iter().find_map(rule).or_else(|| {
            // A heading that is merged across the table has its text where the numbers belong.
            let place = |&col: &u32| self.writer.name(col).unwrap_or_else(|| column_letters(col));
            let tests = self
                .numbers
                .iter()
                .take(2)
                .map(|col| format!(r"{} ~ \pL", place(col)));
            rule(&tests.collect::<Vec<_>>().join(" AND "))
                .filter(|rule| rule.rows.iter().all(is_heading))
        })
    }

    /// Rows that lack the same values, such as totals with no label.
    fn by_gaps(&self, left: &[u32]) -> Option<Rule> {
        self.shared_gaps(left)?
            .into_iter()
            .find_map(|(gaps, rows)| {
                // One row that lacks a value may have been deleted for any reason, if it has a name.
                let is_label =
                    |&col: &u32| !self.is_number_column(col) && col <= self.leftmost() + 1;
                let (empty, _) = self
                    .all_empty(&gaps)
                    .filter(|_| rows > 1 || gaps.iter().any(is_label))?;
                self.rule(format!("WHERE {empty}"), Basis::Gaps, left)
            })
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
            let mut empty = self.numbers.clone();
            empty.retain(|&col| self.is_empty_in(sample(rows), col));
            for (gaps, _) in &mut shared {
                let seldom: Vec<u32> = empty
                    .iter()
                    .copied()
                    .filter(|col| !gaps.contains(col))
                    .collect();
                gaps.extend(seldom);
            }
        }
        Some(shared)
    }

    /// Rows whose labels are set off from all others by their indent or their capitals.
    fn by_look(&self, left: &[u32]) -> Option<Rule> {
        let is_label = |&col: &u32| !self.is_number_column(col) && self.filled(col) > 0;
        let col = self.columns().find(is_label).filter(|_| left.len() > 1)?;
        let name = self.writer.name(col)?;
        LOOKS.iter().find_map(|pattern| {
            let rule = self.rule(format!("WHERE {name} ~ {pattern}"), Basis::Word(col), left)?;
            left.iter().all(|&row| rule.has(row)).then_some(rule)
        })
    }

    /// The columns that may say what a row is. A serial number says the least, and comes last.
    fn label_columns(&self) -> Vec<u32> {
        let is_label = |&col: &u32| col == self.leftmost() || !self.is_number_column(col);
        let mut cols: Vec<u32> = self.columns().filter(is_label).collect();
        cols.sort_by_key(|&col| self.is_number_column(col));
        cols
    }

    /// The rows by their labels in one column.
    fn by_list(&self, left: &[u32]) -> Option<Rule> {
        if left.len() > 100 * MOST_LABELS {
            return None;
        }
        let empty = self.all_empty(&self.gaps(left));
        let and_empty = empty
            .map(|(empty, _)| format!(" AND {empty}"))
            .unwrap_or_default();
        self.label_columns().into_iter().find_map(|col| {
            let mut labels: Vec<String> = Vec::new();
            for label in left.iter().map(|&row| self.text(row, col)) {
                if !label.is_empty() && !labels.contains(&label) {
                    labels.push(label);
                }
            }
            // A value that several rows have must be in all that are left, or it is no name of theirs.
            let is_name = left.len() > 1 || self.is_mostly_distinct(col);
            if !is_name || !(1..=MOST_LABELS).contains(&labels.len()) || are_periods(&labels) {
                return None;
            }
            let words: Vec<_> = labels.iter().map(|label| spell_name(label)).collect();
            let sign = if labels.len() == 1 { "=" } else { "IN" };
            let test = format!("{} {sign} {}", self.place(col), words.join(" "));
            self.rule(format!("WHERE {test}{and_empty}"), Basis::List, left)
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
        let test =
            |(&col, label): (&u32, &String)| format!("{} = {}", self.place(col), spell_name(label));
        let tests: Vec<String> = cols.iter().zip(&labels).map(test).collect();
        self.rule(format!("WHERE {}", tests.join(" AND ")), Basis::List, left)
    }
}

/// Whoever deletes the row of 2026 may mean the latest year, so a period is no name for a row.
fn are_periods(labels: &[String]) -> bool {
    labels
        .iter()
        .all(|label| label.is_empty() || is_dated(label))
}
