//! What a rule for rows might get wrong in another edition, and the guards against that: taking a
//! row of data that has the same look, and missing a row that is spelled otherwise now.

use super::deleted::Deleted;
use super::ending::notes_guard;
use super::rules::{Basis, Rule};
use crate::cleaning::recipe::spelled::{Role, Spelled};
use crate::cleaning::recipe::title::notes;
use crate::syntax::spell_name;
use crate::table::Dimension;
use crate::values::is_numeric;
use crate::values::period::is_dated;

/// The most labels that a guard lists as known.
const MOST_KNOWN: usize = 12;
/// The most items of a statement that a guard lists.
const MOST_ITEMS: usize = 24;

/// The pattern of a negative amount.
const NEGATIVE: &str = r"^\D{0,3}[-−(]\D{0,2}\d";

/// A line that deletes rows, with its guards. Each is written if the session's table passes it.
#[derive(Default)]
pub(super) struct Deletion {
    pub(super) before: Vec<String>,
    /// A selection that must pick as many rows as it does this time.
    pub(super) counted: Option<String>,
    /// A column and a value, whose spelling is guarded if that can be done; else `otherwise` is.
    pub(super) spelling: Option<(String, String)>,
    pub(super) otherwise: Option<String>,
    pub(super) line: String,
    /// Written once all of the step's rows are gone.
    pub(super) after: Option<String>,
}

impl Deletion {
    pub(super) fn of(line: String) -> Deletion {
        Deletion {
            line,
            ..Deletion::default()
        }
    }
}

/// For a rule that was drawn from rows that were pointed at.
pub(super) fn for_pointed(deleted: &Deleted, rule: Rule) -> Deletion {
    let mut deletion = for_rule(deleted, &rule);
    // Whoever deleted the rows of 2025 may have meant last year's, so the periods must be the same.
    if let Basis::Label(col) = rule.basis
        && is_dated(&deleted.text(rule.rows[0], col))
        && !deleted.is_total(rule.rows[0])
        && let Some(name) = deleted.writer.name(col)
        && let known = deleted.values(col, u32::MAX)
        && known.len() <= MOST_KNOWN
    {
        let known: Vec<_> = known.iter().map(|value| spell_name(value)).collect();
        deletion
            .before
            .push(format!("{name} IN EMPTY {}", known.join(" ")));
    }
    deletion
}

/// For a rule that the user typed, which picked `rows`.
pub(super) fn for_typed(deleted: &Deleted, edit: &Spelled, rows: &[u32]) -> Deletion {
    let selection = edit.from(if edit.name() == "SECTION" { 3 } else { 2 });
    let mut deletion = Deletion::default();
    match (edit.name(), edit.word(2)) {
        ("DELETE", end @ ("BEFORE" | "FROM" | "AFTER")) => {
            let (width, full) = deleted.note_shape(rows);
            if end == "AFTER" && full == 0 {
                deletion.before.push(notes_guard(deleted, rows, &selection));
            } else if 2 * full <= deleted.kept as usize {
                deletion
                    .before
                    .push(format!("{} {selection}", notes(width, full)));
            }
        }
        ("DELETE", "WHERE") => {
            if let Some(basis) = basis_of(deleted, edit).filter(|_| !rows.is_empty()) {
                let rows = rows.to_vec();
                deletion = for_rule(
                    deleted,
                    &Rule {
                        selection,
                        rows,
                        basis,
                    },
                );
            }
        }
        ("SECTION", _) | ("KEEP", "WHERE") => {
            deletion.before.push(format!("SOME ROWS {selection}"));
            if edit.name() == "SECTION" && rows.iter().all(|&row| deleted.width(row) <= 1) {
                deletion.before.push(format!("NOTES {selection}"));
                deletion.before.extend(no_items(deleted, rows, &selection));
            }
        }
        _ => {}
    }
    deletion.line = edit.to_string();
    deletion
}

/// What a typed `DELETE ROWS WHERE` goes by, with 0 for any column. `None` if it compares numbers
/// or says what a row is not, for that is a filter and fits any edition.
fn basis_of(deleted: &Deleted, edit: &Spelled) -> Option<Basis> {
    let signs = edit.words.iter().filter(|(role, _)| *role == Role::Sign);
    let signs: Vec<&str> = signs.map(|(_, sign)| sign.as_str()).collect();
    if !signs
        .iter()
        .all(|sign| ["=", "IN", "LIKE", "~"].contains(sign))
    {
        return None;
    }
    let cols = deleted.writer.resolve(Dimension::Col, edit.word(3));
    let col = cols.first().map_or(0, |cols| cols.first);
    Some(match signs[..] {
        _ if edit.word(5) == "EMPTY" => Basis::Gaps,
        ["~"] => Basis::Word(col),
        _ => Basis::Label(col),
    })
}

fn for_rule(deleted: &Deleted, rule: &Rule) -> Deletion {
    let (selection, rows) = (&rule.selection, &rule.rows);
    let mut deletion = Deletion::of(format!("DELETE ROWS {selection}"));
    match rule.basis {
        Basis::Blank | Basis::Duplicate => {}
        Basis::List => {
            deletion.counted = Some(selection.clone());
            guard_signs(deleted, rule, &mut deletion);
        }
        Basis::Gaps => {
            let width = rows
                .iter()
                .map(|&row| deleted.width(row))
                .max()
                .unwrap_or(1);
            if width <= 1 {
                deletion.before.extend(no_items(deleted, rows, selection));
            }
            if width <= 2 {
                deletion
                    .before
                    .push(format!("{} {selection}", notes(width, 0)));
            } else if let [_, others @ ..] = &deleted.gaps(rule.sample())[..] {
                // A total with no label may get one.
                deletion.after = left_over(deleted, others);
            }
        }
        Basis::Label(col) | Basis::Word(col) => guard_labels(deleted, rule, col, &mut deletion),
    }
    deletion
}

/// A guard that `selection`, which picks the headings `rows`, takes no item that lacks its figures.
/// An item is known by its indent, or else by having been one in this edition.
fn no_items(deleted: &Deleted, rows: &[u32], selection: &str) -> Option<String> {
    let first = *rows.first().filter(|_| !selection.contains(" OR "))?;
    let mut cols = deleted.columns();
    let col = cols.find(|&col| !deleted.text(first, col).is_empty())?;
    let name = deleted.writer.name(col)?;
    let indented = deleted.takes(&format!(r"WHERE {name} ~ ^\s"))?;
    if 2 * indented.len() > deleted.kept as usize
        && !rows.iter().any(|row| indented.binary_search(row).is_ok())
    {
        return Some(format!(r"NO ROWS {selection} AND {name} ~ ^\s"));
    }
    let mut items = deleted.values(col, u32::MAX);
    for &row in rows {
        items.remove(&deleted.text(row, col));
    }
    if !(1..=MOST_ITEMS).contains(&items.len()) {
        return None;
    }
    let items: Vec<_> = items.iter().map(|item| spell_name(item)).collect();
    Some(format!(
        "NO ROWS {selection} AND {name} IN {}",
        items.join(" ")
    ))
}

/// Rows that were the only negative ones may have gone for that, and not for their labels.
fn guard_signs(deleted: &Deleted, rule: &Rule, deletion: &mut Deletion) {
    let cols = deleted
        .columns()
        .filter(|&col| deleted.is_number_column(col));
    let mut names = cols.filter_map(|col| deleted.writer.name(col));
    let are_just_these = |name: &String| {
        let negative = deleted.takes(&format!("WHERE {name} ~ {NEGATIVE}"));
        negative.is_some_and(|rows| rows == rule.rows)
    };
    if let Some(name) = names.find(are_just_these) {
        let selection = &rule.selection;
        let others = format!("NO ROWS {selection} AND {name} !~ {NEGATIVE}");
        deletion.before.push(others);
        deletion.after = Some(format!("NO ROWS WHERE {name} ~ {NEGATIVE}"));
    }
}

fn guard_labels(deleted: &Deleted, rule: &Rule, col: u32, deletion: &mut Deletion) {
    let selection = &rule.selection;
    let name = (col > 0).then(|| deleted.writer.name(col)).flatten();
    let labels = distinct_labels(deleted, rule.sample(), col);
    // A repeated header or an amount, such as 0, has one spelling, and need not be there at all.
    let is_amount = |label: &String| is_numeric(label) && !is_dated(label);
    if labels
        .first()
        .is_some_and(|first| *first == deleted.text(1, col) || labels.iter().all(is_amount))
    {
        return;
    }
    deletion.after = left_over(deleted, &deleted.gaps(rule.sample()));
    if deletion.after.is_none() {
        deletion.otherwise = Some(format!("SOME ROWS {selection}"));
        if let (Some(name), [label]) = (&name, &labels[..])
            && !deleted.is_total(rule.rows[0])
        {
            deletion.spelling = Some((name.clone(), label.clone()));
        }
    }

    // A row of data may have the same word, so a row with a new label must add up as these did.
    if !matches!(rule.basis, Basis::Word(_)) || selection.ends_with("= EMPTY") {
        return;
    }
    let sums = rule
        .sample()
        .iter()
        .filter(|&&row| deleted.adds_up(row))
        .count();
    if 2 * sums > rule.sample().len() {
        let mut guard = format!("SUMS {selection}");
        if let Some(name) = name.filter(|_| labels.len() <= MOST_KNOWN) {
            for label in &labels {
                guard += &format!(" AND {name} != {}", spell_name(label));
            }
        }
        deletion.before.push(guard);
    }
}

/// There are none for column 0.
fn distinct_labels(deleted: &Deleted, rows: &[u32], col: u32) -> Vec<String> {
    let rows = rows.iter().filter(|_| col > 0);
    let mut labels: Vec<String> = rows.map(|&row| deleted.text(row, col)).collect();
    labels.sort();
    labels.dedup();
    labels
}

/// A guard against any row that is empty in these columns, as the deleted ones were. It takes more
/// than one number that is missing to tell.
pub(super) fn left_over(deleted: &Deleted, gaps: &[u32]) -> Option<String> {
    let (empty, cols) = deleted.all_empty(gaps)?;
    if cols.len() == 1 && deleted.is_number_column(cols[0]) {
        return None;
    }
    // Headings that were kept have the same gaps, but no numbers.
    let selections = [
        format!("WHERE {empty}"),
        format!("WHERE {empty} AND * IS NUMBER"),
    ];
    let selection = selections
        .into_iter()
        .find(|selection| deleted.picks(selection).is_some())?;
    Some(format!("NO ROWS {selection}"))
}
