//! Finding the rules that pick some rows and no row that was kept.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::labels::tests;
use super::proof::{each, out_of_sight};
use super::writer::Writer;
use crate::edits::{is_numeric, number_columns, total_word, widths};
use crate::syntax::spell_name;
use crate::table::{Dimension, Rect, Span};
use crate::value::is_blank;

/// Rules are drawn from the first columns, and from so many of the rows that are left to explain.
const MOST_COLUMNS: u32 = 30;
const MOST_SEEDS: usize = 12;
const MOST_RULES: usize = 16;
const MOST_LABELS: usize = 40;

/// The most columns that a condition on empty cells lists.
const MOST_GAPS: usize = 4;

pub(super) struct Rule {
    /// What follows `DELETE ROWS`.
    pub(super) selection: String,
    /// The rows that it picks.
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

/// The rows that a step deleted, and what tells them from the others.
pub(super) struct Deleted<'w> {
    writer: &'w Writer<'w>,
    rows: HashSet<u32>,
    pub(super) widths: Vec<u32>,
    numbers: Vec<u32>,
    /// The first column to go by. One that only repeats the title tells no rows apart.
    first: u32,
    /// For each column from A, how many of the kept rows have a value there.
    pub(super) filled: Vec<u32>,
    pub(super) kept: u32,
}

impl<'w> Deleted<'w> {
    pub(super) fn new(writer: &'w Writer<'w>, rows: &[u32]) -> Self {
        let (table, body) = (&writer.table, writer.body());
        let rows: HashSet<u32> = rows.iter().copied().collect();
        let mut filled = vec![0; table.used().cols as usize];
        if let Some((used, body)) = table.used().rect().zip(body) {
            let texts = table.pool().texts();
            for (piece, text) in table.values(Rect { rows: body, ..used }) {
                if !is_blank(texts.get(text)) {
                    let kept = piece.rows.iter().filter(|row| !rows.contains(row));
                    filled[piece.cols.first as usize - 1] += kept.count() as u32;
                }
            }
        }
        let kept = body
            .into_iter()
            .flat_map(Span::iter)
            .filter(|row| !rows.contains(row));
        let is_constant = |col: u32| {
            let ends = body.map(|body| [body.first, body.last].map(|row| writer.text(row, col)));
            col < writer.first_own_column() && ends.is_some_and(|[first, last]| first == last)
        };
        Deleted {
            first: (1..).find(|&col| !is_constant(col)).unwrap_or(1),
            writer,
            kept: kept.count() as u32,
            rows,
            widths: widths(table),
            numbers: number_columns(table, body),
            filled,
        }
    }

    pub(super) fn columns(&self) -> impl DoubleEndedIterator<Item = u32> + use<> {
        self.first..=(self.filled.len() as u32).min(MOST_COLUMNS)
    }

    pub(super) fn is_number_column(&self, col: u32) -> bool {
        self.numbers.contains(&col)
    }

    /// A column by name, or else any cell of the row.
    pub(super) fn place(&self, col: u32) -> String {
        self.writer.name(col).unwrap_or_else(|| "*".into())
    }

    pub(super) fn is_total(&self, row: u32) -> bool {
        self.columns()
            .any(|col| total_word(&self.writer.text(row, col)).is_some())
    }

    /// The rows that `selection` picks, if the session deleted all of them.
    pub(super) fn picks(&self, selection: &str) -> Option<Vec<u32>> {
        let after = self.writer.run(&format!("DELETE ROWS {selection}"))?;
        let rows = each(&out_of_sight(&self.writer.table, &after, Dimension::Row));
        (!rows.is_empty() && rows.iter().all(|row| self.rows.contains(row))).then_some(rows)
    }

    fn rule(&self, selection: String, basis: Basis) -> Option<Rule> {
        let rows = self.picks(&selection)?;
        Some(Rule {
            selection,
            rows,
            basis,
        })
    }

    /// The columns that are empty in all of `rows` but mostly filled in the kept ones, fullest first.
    pub(super) fn gaps(&self, rows: &[u32]) -> Vec<u32> {
        let is_gap = |&col: &u32| {
            2 * self.filled[col as usize - 1] > self.kept
                && rows
                    .iter()
                    .all(|&row| self.writer.text(row, col).is_empty())
        };
        let mut cols: Vec<u32> = self.columns().filter(is_gap).collect();
        cols.sort_by_key(|&col| Reverse(self.filled[col as usize - 1]));
        cols
    }

    /// A condition that the named ones of these columns are empty, and the columns that it has.
    pub(super) fn all_empty(&self, cols: &[u32]) -> Option<(String, Vec<u32>)> {
        let named = cols
            .iter()
            .filter_map(|&col| Some((format!("{} = EMPTY", self.writer.name(col)?), col)));
        let (tests, cols): (Vec<String>, Vec<u32>) = named.take(MOST_GAPS).unzip();
        (!tests.is_empty()).then(|| (tests.join(" AND "), cols))
    }

    /// Rules for as many of `left` as can be explained, which are taken out of it.
    pub(super) fn explain(&self, left: &mut Vec<u32>, may_list: bool) -> Vec<Rule> {
        let mut rules = Vec::new();
        while !left.is_empty() && rules.len() < MOST_RULES {
            let blank = left.iter().any(|&row| self.widths[row as usize] == 0);
            let rule = None
                .or_else(|| {
                    blank
                        .then(|| self.rule("BLANK".into(), Basis::Blank))?
                        .filter(|rule| covers(rule, left) > 0)
                })
                .or_else(|| self.by_label(left, |row| self.is_total(row)))
                .or_else(|| self.by_gaps(left, true))
                .or_else(|| self.by_label(left, |_| true))
                .or_else(|| self.by_gaps(left, false))
                .or_else(|| self.by_indent(left))
                .or_else(|| {
                    self.rule("DUPLICATE".into(), Basis::Duplicate)
                        .filter(|rule| covers(rule, left) > 0)
                })
                .or_else(|| may_list.then(|| self.by_list(left))?);
            let Some(rule) = rule else {
                break;
            };
            left.retain(|row| rule.rows.binary_search(row).is_err());
            rules.push(rule);
        }
        rules
    }

    /// The label or the word that the most of `left` share, drawn from the rows that are `seeds`.
    pub(super) fn by_label(&self, left: &[u32], seeds: impl Fn(u32) -> bool) -> Option<Rule> {
        let sample = &left[..left.len().min(500)];
        let seeds: Vec<u32> = sample
            .iter()
            .copied()
            .filter(|&row| seeds(row))
            .take(MOST_SEEDS)
            .collect();
        let mut candidates = Vec::new();
        for col in self.columns() {
            let values: Vec<String> = sample
                .iter()
                .map(|&row| self.writer.text(row, col))
                .collect();
            for &seed in &seeds {
                let label = self.writer.text(seed, col);
                for (test, basis) in tests(&label, col) {
                    let shared = values.iter().filter(|value| test.passes(value)).count();
                    let is_total = total_word(test.text()).is_some();
                    let is_bare = total_word(&label) == Some(&label);
                    let is_repeat = label == self.writer.text(1, col) && self.writer.top() > 0;
                    // Two rows may share a value by chance, and any number of them a number.
                    let is_likely = match basis {
                        Basis::Label(_) if is_bare || is_repeat => true,
                        Basis::Word(_) if is_total => true,
                        _ if is_numeric(&label) => {
                            shared == sample.len() && shared >= 2 + usize::from(label != "0")
                        }
                        _ => shared >= 3 || (shared == 2 && (sample.len() == 2 || is_total)),
                    };
                    if is_likely {
                        candidates.push((!is_total, Reverse(shared), basis, test.spell(), col));
                    }
                }
            }
        }
        candidates.sort_by_key(|&(is_plain, shared, basis, ..)| (is_plain, shared, basis));
        let mut seen = HashSet::default();
        candidates.retain(|(.., test, col)| seen.insert((test.clone(), *col)));
        candidates
            .into_iter()
            .take(24)
            .find_map(|(_, _, basis, test, col)| {
                let condition = format!("WHERE {} {test}", self.place(col));
                let rule = match basis {
                    Basis::Word(_) => self.with_gaps(&condition, basis, left, col),
                    _ => self.rule(condition, basis),
                };
                rule.filter(|rule| covers(rule, left) > 0)
            })
    }

    /// A row of data may have the same word, but hardly the same empty cells as well.
    fn with_gaps(&self, condition: &str, basis: Basis, left: &[u32], col: u32) -> Option<Rule> {
        let after = self.writer.run(&format!("DELETE ROWS {condition}"))?;
        let mut rows = each(&out_of_sight(&self.writer.table, &after, Dimension::Row));
        let takes_data = rows.iter().any(|row| !self.rows.contains(row));
        rows.retain(|row| left.binary_search(row).is_ok());
        let is_total = rows
            .iter()
            .all(|&row| total_word(&self.writer.text(row, col)).is_some());
        if takes_data && !is_total {
            return None;
        }
        let gaps = self.gaps(&rows);
        let narrowed = self
            .all_empty(&gaps[..gaps.len().min(2)])
            .map(|(empty, _)| format!("{condition} AND {empty}"));
        narrowed
            .and_then(|narrowed| self.rule(narrowed, basis))
            .or_else(|| self.rule(condition.into(), basis))
    }

    /// Rows that lack the same values: headings, or else such as totals with no label.
    fn by_gaps(&self, left: &[u32], headings: bool) -> Option<Rule> {
        let is_heading =
            |&row: &u32| self.widths[row as usize] <= 1 + u32::from(self.filled.len() > 4);
        let rows: Vec<u32> = left
            .iter()
            .copied()
            .filter(|row| !headings || is_heading(row))
            .collect();
        let seed = *rows.first()?;
        let alike: Vec<u32> = rows
            .iter()
            .copied()
            .take(500)
            .filter(|&row| self.gaps(&[row]) == self.gaps(&[seed]))
            .collect();
        for rows in [&rows, &alike] {
            let gaps = self.gaps(rows);
            // One row that lacks a value may have been deleted for any reason, if it has a name.
            let lacks_label = gaps
                .iter()
                .any(|&col| !self.is_number_column(col) && col <= 2);
            if gaps.is_empty() || (!headings && rows.len() == 1 && !lacks_label) {
                continue;
            }
            let named = self.all_empty(&gaps).map(|(condition, _)| condition);
            // The guard on headings holds whichever columns these letters meet.
            let letters = gaps
                .iter()
                .take(MOST_GAPS)
                .map(|&col| format!("{} = EMPTY", Dimension::Col.label(col)));
            let letters = headings.then(|| letters.collect::<Vec<_>>().join(" AND "));
            let mut conditions = named.into_iter().chain(letters);
            if let Some(rule) = conditions
                .find_map(|condition| self.rule(format!("WHERE {condition}"), Basis::Gaps))
            {
                return Some(rule);
            }
        }
        // A heading that is merged across the table has its text where the numbers belong.
        let numbers = self.numbers.iter().filter_map(|&col| {
            self.writer
                .name(col)
                .or_else(|| Some(Dimension::Col.label(col)))
        });
        let tests: Vec<String> = numbers
            .take(2)
            .map(|place| format!(r"{place} ~ \pL"))
            .collect();
        let rule = self.rule(format!("WHERE {}", tests.join(" AND ")), Basis::Gaps);
        rule.filter(|rule| headings && covers(rule, left) > 0 && rule.rows.iter().all(is_heading))
    }

    /// Rows whose labels are set off from all others by their indent or their capitals.
    fn by_indent(&self, left: &[u32]) -> Option<Rule> {
        let col = self
            .columns()
            .find(|&col| !self.is_number_column(col) && left.len() > 1)?;
        let name = self.writer.name(col)?;
        let mut rules = [r"^\S", r"^\s", r"^\s{0,3}\S", r"^\P{Ll}*\p{Lu}\P{Ll}*$"].into_iter();
        rules.find_map(|pattern| {
            let rule = self.rule(format!("WHERE {name} ~ {pattern}"), Basis::Word(col));
            rule.filter(|rule| covers(rule, left) == left.len())
        })
    }

    /// The rows by their labels in one column, or the first row by its labels in all.
    fn by_list(&self, left: &[u32]) -> Option<Rule> {
        let mut cols: Vec<u32> = self
            .columns()
            .filter(|&col| col == 1 || !self.is_number_column(col))
            .collect();
        // A serial number says nothing of what a row is.
        cols.sort_by_key(|&col| self.is_number_column(col));
        for &col in cols.iter().filter(|_| left.len() <= 100 * MOST_LABELS) {
            let mut labels: Vec<String> = Vec::new();
            for label in left.iter().map(|&row| self.writer.text(row, col)) {
                if !label.is_empty() && !labels.contains(&label) {
                    labels.push(label);
                }
            }
            let words: Vec<_> = labels.iter().map(|label| spell_name(label)).collect();
            let sign = if labels.len() == 1 { "=" } else { "IN" };
            let mut condition = format!("WHERE {} {sign} {}", self.place(col), words.join(" "));
            if let Some((empty, _)) = self.all_empty(&self.gaps(left)) {
                condition += &format!(" AND {empty}");
            }
            // A value that several rows have must be in all that are left, or it is no name of theirs.
            let is_name = self.is_mostly_distinct(col) || left.len() > 1;
            if (1..=MOST_LABELS).contains(&labels.len())
                && is_name
                && let Some(rule) = self.rule(condition, Basis::List)
            {
                return Some(rule);
            }
        }
        let tests = cols.iter().take(MOST_GAPS).map(|&col| {
            format!(
                "{} = {}",
                self.place(col),
                spell_name(&self.writer.text(left[0], col))
            )
        });
        let rule = self.rule(
            format!("WHERE {}", tests.collect::<Vec<_>>().join(" AND ")),
            Basis::List,
        );
        rule.filter(|rule| left.len() <= MOST_GAPS && covers(rule, left) > 0)
    }

    pub(super) fn is_mostly_distinct(&self, col: u32) -> bool {
        let rows = self
            .writer
            .body()
            .map(|body| Span::between(body.first, body.last.min(body.first + 200)));
        rows.is_some_and(|rows| {
            2 * self
                .writer
                .values(
                    &Rect {
                        rows,
                        cols: Span::one(col),
                    }
                    .into(),
                )
                .len() as u32
                > rows.len()
        })
    }
}

fn covers(rule: &Rule, left: &[u32]) -> usize {
    left.iter()
        .filter(|row| rule.rows.binary_search(row).is_ok())
        .count()
}
