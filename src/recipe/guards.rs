//! What a rule for rows might get wrong in another edition, and the guards against that.

use super::rules::{Basis, Deleted, Rule};
use super::title::notes;
use super::writer::{NUMBER, Writer};
use crate::edits::{Sums, is_numeric};
use crate::syntax::spell_name;

/// The most labels that a guard lists as known.
const MOST_KNOWN: usize = 8;

/// A deletion with the guards to put around it.
#[derive(Default)]
pub(super) struct Guarded {
    /// Each is written if the table passes it.
    pub(super) before: Vec<String>,
    /// A column and a value, whose spelling is guarded if that can be done; else `otherwise` is.
    pub(super) spelling: Option<(String, String)>,
    pub(super) otherwise: Option<String>,
    pub(super) line: String,
    /// Written once all of the step's rows are gone.
    pub(super) after: Option<String>,
}

/// Guards a rule against taking a row of data, and against missing a row that is spelled otherwise.
pub(super) fn guard(writer: &Writer, deleted: &Deleted, rule: Rule, sums: &Sums) -> Guarded {
    let Rule {
        selection,
        rows,
        basis,
    } = rule;
    let mut guarded = Guarded {
        line: format!("DELETE ROWS {selection}"),
        ..Guarded::default()
    };
    let sample = &rows[..rows.len().min(200)];
    let col = match basis {
        Basis::Blank | Basis::Duplicate => return guarded,
        Basis::Gaps => {
            let width = rows
                .iter()
                .map(|&row| deleted.widths[row as usize])
                .max()
                .unwrap_or(1);
            if width <= 2 {
                guarded
                    .before
                    .push(format!("{} {selection}", notes(width, 0)));
            } else if let [_, others @ ..] = &deleted.gaps(sample)[..] {
                // A total with no label may get one.
                guarded.after = left_over(deleted, others);
            }
            return guarded;
        }
        Basis::List => {
            guarded.before.push(format!(
                "{} {} {selection}",
                rows.len(),
                if rows.len() == 1 { "ROW" } else { "ROWS" }
            ));
            return guarded;
        }
        Basis::Label(col) | Basis::Word(col) => col,
    };
    let mut labels: Vec<String> = sample
        .iter()
        .filter(|_| col > 0)
        .map(|&row| writer.text(row, col))
        .collect();
    labels.sort();
    labels.dedup();
    let (name, is_total) = (
        (col > 0).then(|| writer.name(col)).flatten(),
        deleted.is_total(rows[0]),
    );
    let is_header = labels
        .first()
        .is_some_and(|label| *label == writer.text(1, col));
    if is_header || (!labels.is_empty() && labels.iter().all(|label| is_numeric(label))) {
        return guarded;
    }

    guarded.after = left_over(deleted, &deleted.gaps(sample));
    if guarded.after.is_none() {
        guarded.otherwise = Some(format!("SOME ROWS {selection}"));
        if let (Some(name), [label], false) = (&name, &labels[..], is_total) {
            guarded.spelling = Some((name.clone(), label.clone()));
        }
    }
    let is_loose = matches!(basis, Basis::Word(_)) && !selection.ends_with("= EMPTY");
    if is_loose && sample.iter().all(|&row| sums.adds_up(row)) {
        let known = name.iter().flat_map(|name| {
            labels
                .iter()
                .map(move |label| format!(" AND {name} != {}", spell_name(label)))
        });
        let known: String = known.filter(|_| labels.len() <= MOST_KNOWN).collect();
        guarded.before.push(format!("SUMS {selection}{known}"));
    }
    guarded
}

/// A guard against any row that is empty in these columns, as the deleted ones were. It takes more
/// than one number that is missing to tell.
fn left_over(deleted: &Deleted, gaps: &[u32]) -> Option<String> {
    let (empty, cols) = deleted.all_empty(gaps)?;
    if cols.len() == 1 && deleted.is_number_column(cols[0]) {
        return None;
    }
    // Headings that were kept have the same gaps, but no numbers.
    let selections = [
        format!("WHERE {empty}"),
        format!("WHERE {empty} AND * ~ {NUMBER}"),
    ];
    let selection = selections
        .into_iter()
        .find(|selection| deleted.picks(selection).is_some())?;
    Some(format!("NO ROWS {selection}"))
}
