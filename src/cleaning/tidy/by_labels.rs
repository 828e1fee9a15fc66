//! Naming some rows by their labels, so that the command takes the same kind of row next month.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::spelling::column_list;
use super::trial::Trial;
use crate::anatomy::{Block, ColumnRole, Entry, Row};
use crate::base::error::Result;
use crate::syntax::{spell_name, spell_pattern};
use crate::table::Table;
use crate::values::{total_word, trim};

/// With more labels than this, a word that they share is the better way to name them.
const FEW_LABELS: usize = 3;
/// The most labels that one command lists.
const MOST_LISTED: usize = 60;

/// A condition on their labels, never on their figures, that holds for just these rows of the
/// trial's table. It names the columns as `names` does, or else by their letters.
pub(super) fn by_labels(
    trial: &Trial,
    block: &Block,
    rows: &[u32],
    names: Option<&Table>,
) -> Result<Option<String>> {
    if rows.is_empty() {
        return Ok(None);
    }
    let (sheet, cols) = (block.sheet(), block.columns_that_are(ColumnRole::Labels));
    let label = |row: Row, col: u32| row.at(col).map(|entry| entry.text);
    let mut taken = HashSet::default();
    for row in block
        .rows()
        .filter(|row| rows.binary_search(&row.number).is_err())
    {
        taken.extend(cols.iter().map(|&col| (col, label(row, col))));
    }
    let text =
        |entry: Option<Entry>| entry.map_or(String::new(), |it| trim(&sheet.text(it)).into());
    let name = |col: u32| column_list(&[col], names);

    // Each row goes by a label that no other row has, or else by all of its labels together.
    let (mut own, mut joint) = (BTreeMap::<u32, BTreeSet<String>>::new(), BTreeSet::new());
    for row in rows.iter().map(|&row| sheet.row(row)) {
        let unique = cols
            .iter()
            .filter(|&&col| !taken.contains(&(col, label(row, col))));
        let says_total = |col: u32| total_word(&text(row.at(col))).is_some();
        match unique.min_by_key(|&&col| (!says_total(col), row.at(col).is_none())) {
            Some(&col) => own.entry(col).or_default().insert(text(row.at(col))),
            None => {
                let clause =
                    |&col: &u32| format!("{} = {}", name(col), spell_name(&text(row.at(col))));
                joint.insert(Vec::from_iter(cols.iter().map(clause)).join(" AND "))
            }
        };
    }
    let listed = |(&col, labels): (&u32, &BTreeSet<String>)| {
        let sign = if labels.len() == 1 { "=" } else { "IN" };
        let labels = Vec::from_iter(labels.iter().map(|label| spell_name(label)));
        format!("{} {sign} {}", name(col), labels.join(" "))
    };
    let by_word = |column @ (&col, labels): (&u32, &BTreeSet<String>)| {
        let word = labels.iter().find_map(|label| total_word(label));
        match word.filter(|_| labels.len() > FEW_LABELS) {
            Some(word) => {
                let pattern = format!("(?i){}", regex::escape(&word.to_lowercase()));
                format!("{} ~ {}", name(col), spell_pattern(&pattern))
            }
            None => listed(column),
        }
    };
    let either = |clauses: Vec<String>| {
        Vec::from_iter(clauses.into_iter().chain(joint.clone())).join(" OR ")
    };
    let mut candidates = vec![either(own.iter().map(by_word).collect())];
    if own.values().map(BTreeSet::len).sum::<usize>() + joint.len() <= MOST_LISTED {
        candidates.push(either(own.iter().map(listed).collect()));
    }
    for condition in candidates {
        if condition.len() < MOST_LISTED * 100 && trial.picks(&condition, rows)? {
            return Ok(Some(condition));
        }
    }
    Ok(None)
}

/// Deletes `rows` by their labels, with columns by letter if that will do, and else by their numbers.
pub(super) fn delete_rows(
    trial: &mut Trial,
    block: &Block,
    rows: &[u32],
    summary: String,
) -> Result<()> {
    let mut condition = by_labels(trial, block, rows, None)?;
    if condition.is_none() {
        // A name in brackets keeps the condition off the header.
        condition = by_labels(trial, block, rows, Some(&trial.table))?;
    }
    let line = match condition {
        Some(condition) => format!("DELETE ROWS WHERE {condition}"),
        None => format!(
            "DELETE ROW {}",
            Vec::from_iter(rows.iter().map(u32::to_string)).join(",")
        ),
    };
    trial.make(&line, summary)
}
