//! What a rule for rows might get wrong in another edition, and the checks against that: taking a
//! row of data that has the same look, and missing a row that is spelled otherwise now.

use super::deleted::{Deleted, all_of, deletion, no_rows, sample};
use crate::cleaning::recipe::script::Action;
use crate::cleaning::recipe::write::step::column;
use crate::edits::{Guard, Notes, Selection};
use crate::syntax::{Clause, Condition, Range, Test};
use crate::values::is_numeric;
use crate::values::period::is_dated;

/// The most labels that a check lists as known.
const MOST_KNOWN: usize = 12;
/// The most items of a statement that a check lists.
const MOST_ITEMS: usize = 24;

/// The pattern of a negative amount.
const NEGATIVE: &str = r"^\D{0,3}[-−(]\D{0,2}\d";

pub(super) struct Rule {
    pub(super) selection: Selection,
    /// The rows that it picks, ascending. There is at least one.
    pub(super) rows: Vec<u32>,
    pub(super) basis: Basis,
}

/// What a rule goes by.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Basis {
    /// Rows that are blank or are duplicates, which needs no check.
    Plain,
    /// A whole value in this column.
    Label(u32),
    /// A part of the value in this column, or its look.
    Word(u32),
    /// Empty cells.
    Gaps,
    /// Each row's own label.
    List,
}

/// A deletion with its checks. Each is written if the session's table passes it.
#[derive(Default)]
pub(super) struct Checks {
    pub(super) before: Vec<Guard>,
    /// These must pick as many rows as they do this time.
    pub(super) counted: Vec<Selection>,
    /// These must pick some row, unless the spelling of a label in a column can be checked instead.
    pub(super) required: Vec<(Selection, Option<(Range, String)>)>,
    pub(super) action: Option<Action>,
    /// These are written once all of the step's rows are gone.
    pub(super) after: Vec<Guard>,
}

impl Checks {
    pub(super) fn add(&mut self, more: Option<Checks>) {
        let more = more.unwrap_or_default();
        self.before.extend(more.before);
        self.required.extend(more.required);
        self.after.extend(more.after);
    }
}

impl Rule {
    /// One alternative of a typed `DELETE ROWS WHERE`. `None` if it picks no row, or if it compares
    /// numbers or says what a row is not: that is a filter, and fits any edition.
    pub(super) fn typed(deleted: &Deleted, clauses: &[Clause]) -> Option<Rule> {
        let is_gap = |clause: &Clause| clause.test.equal_to() == Some("");
        let label = clauses.iter().find(|clause| !is_gap(clause));
        let place = label.and_then(|clause| clause.place.as_ref());
        let col = place
            .and_then(|line| column(line, &deleted.writer.table))
            .unwrap_or(deleted.leftmost());
        let basis = match label {
            None => Basis::Gaps,
            _ if !clauses.iter().all(|it| is_gap(it) || it.test.is_of_label()) => return None,
            Some(clause) if clause.test.is_pattern() => Basis::Word(col),
            Some(_) => Basis::Label(col),
        };
        let selection = Selection::Where(all_of(clauses.to_vec()));
        let rows = deleted.picks(&selection)?;
        Some(Rule {
            selection,
            rows,
            basis,
        })
    }

    pub(super) fn has(&self, row: u32) -> bool {
        self.rows.binary_search(&row).is_ok()
    }

    /// Its condition with more clauses.
    fn and(&self, more: impl IntoIterator<Item = Clause>) -> Condition {
        let own = match &self.selection {
            Selection::Where(condition) => condition.alternatives().concat(),
            _ => Vec::new(),
        };
        all_of(own.into_iter().chain(more).collect())
    }
}

/// For a rule that was drawn from rows that were pointed at. Another rule may have been meant, so
/// each that fits as well must find nothing left.
pub(super) fn for_pointed(deleted: &Deleted, rule: &Rule) -> Checks {
    let mut checks = for_rule(deleted, rule, false);
    checks.action = Some(deletion(rule.selection.clone()));
    let own = match rule.basis {
        Basis::Plain => return checks,
        Basis::Label(col) | Basis::Word(col) => col,
        Basis::Gaps | Basis::List => 0,
    };
    for &col in &deleted.columns {
        if let Some(test) = rival_test(deleted, rule, col, col == own)
            && let rival = all_of(vec![deleted.clause(col, test)])
            && deleted.picks(&Selection::Where(rival.clone())).is_some()
        {
            checks.after.push(no_rows(rival));
        }
    }
    // Whoever deleted the rows of 2025 may have meant last year's, so the periods must be the same.
    let clauses = rule.and([]).alternatives().concat();
    if rule.basis == Basis::Label(own) && clauses[0].test.equal_to().is_some_and(is_dated) {
        let known = deleted.values(own, u32::MAX);
        match deleted
            .writer
            .names(&[own])
            .filter(|_| known.len() <= MOST_KNOWN)
        {
            Some(name) => {
                let known = Test::among([String::new()].into_iter().chain(known));
                checks
                    .before
                    .push(Guard::Cells(Range::Columns(name.into()), known));
            }
            None => checks.counted.push(rule.selection.clone()),
        }
    }
    checks
}

/// The test of a column that may have been meant instead of `rule`, which goes by it if `is_own`.
/// The one row `V-0301, Void` may have gone for its kind, or for the form of its code.
fn rival_test(deleted: &Deleted, rule: &Rule, col: u32, is_own: bool) -> Option<Test> {
    let [label] = &labels(deleted, &rule.rows, col)[..] else {
        return None;
    };
    let is_code = label.contains(|c: char| c.is_ascii_digit());
    let is_telling = is_code || rule.rows.len() > 1 || deleted.has_kinds(col);
    let is_other = !is_own || (is_code && !deleted.is_total(rule.rows[0]));
    (is_telling && is_other && label.contains(char::is_alphabetic)).then(|| Test::like(label))
}

pub(super) fn for_rule(deleted: &Deleted, rule: &Rule, is_typed: bool) -> Checks {
    let (mut checks, rows) = (Checks::default(), sample(&rule.rows));
    let sums = deleted.reading.block.adding_up(rows).len();
    match rule.basis {
        Basis::Plain => {}
        Basis::List if rule.rows.len() == 1 && sums == 1 => {
            checks
                .before
                .push(Guard::Totals(None, rule.selection.clone()));
        }
        Basis::List => {
            checks.counted.push(rule.selection.clone());
            check_signs(deleted, rule, &mut checks);
        }
        Basis::Gaps if sums == 0 && rows.iter().all(|&row| deleted.width(row) <= 2) => {
            checks.before = for_headings(deleted, &rule.and([]), rows);
        }
        // A row of data may lose its label, and a total with no label may get one.
        Basis::Gaps => {
            if sums == rows.len() && !is_typed {
                checks.before.push(Guard::Sums(rule.selection.clone()));
            }
            let gaps = deleted.gaps(rows);
            checks
                .after
                .extend(gaps.get(1..).and_then(|it| left_over(deleted, it)));
        }
        Basis::Label(col) | Basis::Word(col) => {
            let labels = labels(deleted, rows, col);
            // A repeated header or an amount, such as 0, has one spelling, and need not be there at all.
            let is_amount = |label: &String| is_numeric(label) && !is_dated(label);
            if labels[0] == deleted.text(1, col) || labels.iter().all(is_amount) {
                return checks;
            }
            // Rows may be absent if they could still be told under another label.
            checks.after.extend(left_over(deleted, &deleted.gaps(rows)));
            if 2 * sums > rows.len() {
                checks
                    .before
                    .push(Guard::Totals(None, rule.selection.clone()));
            } else if let Some(end) = deleted.end_of_total(rows) {
                checks
                    .before
                    .push(Guard::Totals(Some(end), rule.selection.clone()));
            } else if checks.after.is_empty()
                && !rows.iter().all(|&row| deleted.reading.is_note(row))
            {
                let name = deleted
                    .writer
                    .names(&[col])
                    .map(|it| Range::Columns(it.into()));
                let is_code = labels.len() == 1 && !deleted.is_total(rows[0]);
                let spelling = name.zip(labels.first().cloned()).filter(|_| is_code);
                checks.required.push((rule.selection.clone(), spelling));
            }
            // A row of data may have the same word, so a row with a new label must add up as these did.
            let are_sums = if is_typed {
                sums == rows.len()
            } else {
                2 * sums > rows.len()
            };
            if rule.basis == Basis::Word(col)
                && are_sums
                && rule.and([]).alternatives()[0].len() == 1
            {
                let known = labels.iter().filter(|_| labels.len() <= MOST_KNOWN);
                let others = known.map(|label| deleted.clause(col, Test::other_than(label)));
                let new = rule.and(others.filter(|clause| clause.place.is_some()));
                checks.before.push(Guard::Sums(Selection::Where(new)));
            }
        }
    }
    checks
}

/// Checks that `condition`, which picks the headings or notes `rows`, takes no row of data. An item
/// that lacks its figures is known by its indent, or else by having been an item in this edition.
pub(super) fn for_headings(deleted: &Deleted, condition: &Condition, rows: &[u32]) -> Vec<Guard> {
    let widest = rows
        .iter()
        .map(|&row| deleted.width(row))
        .max()
        .unwrap_or(0);
    let width = rows
        .iter()
        .map(|&row| deleted.reading.width(row))
        .max()
        .filter(|_| widest > 1);
    if widest > 2 || rows.iter().any(|&row| deleted.has_figure(row)) {
        return Vec::new();
    }
    let notes = Notes {
        width,
        except: 0,
        apart: false,
    };
    let mut guards = vec![Guard::Notes(notes, Selection::Where(condition.clone()))];
    let has_label = |&&col: &&u32| rows.iter().any(|&row| !deleted.text(row, col).is_empty());
    let (Some(&col), [clauses], ..=1) = (
        deleted.columns.iter().find(has_label),
        condition.alternatives(),
        widest,
    ) else {
        return guards;
    };
    let is_about_label = clauses.iter().any(|clause| clause.test.is_of_label());
    let Some(indented) = Test::matching(r"^\s").filter(|_| deleted.writer.name(col).is_some())
    else {
        return guards;
    };
    let items = deleted.takes(&Selection::Where(all_of(vec![
        deleted.clause(col, indented.clone()),
    ])));
    let items = items.unwrap_or_default();
    let mut known = deleted.values(col, u32::MAX);
    for &row in rows {
        known.remove(&deleted.text(row, col));
    }
    let test = if 2 * items.len() > deleted.kept as usize
        && !rows.iter().any(|it| items.binary_search(it).is_ok())
    {
        Some(indented)
    } else {
        (1..=MOST_ITEMS)
            .contains(&known.len())
            .then(|| Test::among(known))
    };
    let with = |test| all_of([clauses.clone(), vec![deleted.clause(col, test)]].concat());
    guards.extend(test.filter(|_| !is_about_label).map(with).map(no_rows));
    guards
}

/// Rows that were the only negative ones may have gone for that, and not for their labels.
fn check_signs(deleted: &Deleted, rule: &Rule, checks: &mut Checks) {
    let Some((negative, positive)) = Test::matching(NEGATIVE).zip(Test::lacking(NEGATIVE)) else {
        return;
    };
    let is_negative = |col: u32| all_of(vec![deleted.clause(col, negative.clone())]);
    let are_just_these = |&&col: &&u32| {
        deleted.is_figures(col)
            && deleted.writer.name(col).is_some()
            && deleted
                .takes(&Selection::Where(is_negative(col)))
                .is_some_and(|rows| rows == rule.rows)
    };
    if let Some(&col) = deleted.columns.iter().find(are_just_these) {
        checks
            .before
            .push(no_rows(rule.and([deleted.clause(col, positive)])));
        checks.after.push(no_rows(is_negative(col)));
    }
}

/// The distinct values of some rows in a column.
fn labels(deleted: &Deleted, rows: &[u32], col: u32) -> Vec<String> {
    let mut labels: Vec<String> = sample(rows)
        .iter()
        .map(|&row| deleted.text(row, col))
        .collect();
    labels.sort();
    labels.dedup();
    labels
}

/// A check against any row that is empty in these columns, as the deleted ones were. It takes more
/// than one number that is missing to tell.
fn left_over(deleted: &Deleted, gaps: &[u32]) -> Option<Guard> {
    let empty = deleted.all_empty(gaps);
    if empty.is_empty() || (empty.len() == 1 && gaps.iter().all(|&col| deleted.is_figures(col))) {
        return None;
    }
    // Headings and blank rows have the same gaps, but no numbers.
    let number = Clause {
        place: None,
        test: Test::number(),
    };
    let ways = [[empty.clone(), vec![number]].concat(), empty].map(all_of);
    let is_telling = |it: &Condition| deleted.picks(&Selection::Where(it.clone())).is_some();
    ways.into_iter().find(is_telling).map(no_rows)
}
