//! The offers about rows: a header that comes again, totals, and headings.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::offer::{Offer, Offers, Subject};
use crate::anatomy::{Block, ColumnRole, Entry, Row, RowRole};
use crate::base::error::Result;
use crate::base::text::brief;
use crate::cleaning::tidy::spelling::{column_list, rows_named};
use crate::cleaning::tidy::trial::Trial;
use crate::syntax::{spell_name, spell_pattern};
use crate::table::Table;
use crate::values::{Kind, total_word, trim};

/// With more labels than this, a word that they share is the better way to name them.
const FEW_LABELS: usize = 3;
/// The most labels that one command lists.
const MOST_LISTED: usize = 60;

/// Returns whether there is one. Until it is gone, nothing else about the columns is sure.
pub(super) fn repeated_header(offers: &mut Offers, trial: &Trial, block: &Block) -> Result<bool> {
    let rows = block.rows_that_are(RowRole::RepeatedHeader);
    let Some(condition) = by_labels(trial, block, &rows, Some(&trial.table))? else {
        return Ok(false);
    };
    let verb = if rows.len() == 1 { "is" } else { "are" };
    let reason = format!("{} {verb} the header again", rows_named(&rows));
    let command = format!("DELETE ROWS WHERE {condition}");
    offers.add(Offer {
        rows,
        ..Offer::new(Subject::RepeatedHeader, reason, command)
    });
    Ok(true)
}

pub(super) fn totals(offers: &mut Offers, trial: &Trial, block: &Block) -> Result<()> {
    let rows = block.rows_that_are(RowRole::Total);
    let finding = match rows.len() {
        1 => format!("{} looks like a total", rows_named(&rows)),
        _ => format!("{} look like totals", rows_named(&rows)),
    };
    let unsure = block.rows_that_are(RowRole::Unsure);
    if let Some(&first) = unsure.first() {
        let words = block
            .sheet()
            .row(first)
            .own()
            .filter(|it| it.kind == Kind::Word);
        let label = words
            .last()
            .map(|it| format!(" ({})", brief(&block.sheet().text(it))));
        let others = match unsure.len() {
            1 => String::new(),
            _ => format!(", and so may {}", rows_named(&unsure[1..])),
        };
        let doubt = format!(
            "row {first}{} may be a total or data{others}",
            label.unwrap_or_default()
        );
        offers.doubts.push(match rows.is_empty() {
            true => doubt,
            false => format!("{finding}, but {doubt}, so no command is offered for them"),
        });
    } else if let Some(condition) = by_labels(trial, block, &rows, Some(&trial.table))? {
        let command = format!("DELETE ROWS WHERE {condition}");
        offers.add(Offer {
            rows,
            ..Offer::new(Subject::Totals, finding, command)
        });
    } else if !rows.is_empty() {
        let doubt = format!("{finding}, but no list of labels tells them from the data");
        offers.doubts.push(doubt);
    }
    Ok(())
}

pub(super) fn headings(offers: &mut Offers, trial: &Trial, block: &Block) -> Result<()> {
    let sheet = block.sheet();
    let mut rows = block.rows_that_are(RowRole::Heading);
    rows.pop_if(|row| *row == sheet.bottom());
    let Some(first) = rows.first().map(|&row| sheet.row(row)) else {
        return Ok(());
    };
    let figures = block.columns_that_are(ColumnRole::Figures);
    let is_pattern = if !figures.is_empty() || first.width() > 1 {
        first.number == 2 || rows.len() > 1
    } else {
        let has_members = |row: &u32| sheet.row(row + 1).width() > 1;
        first.number == 2 && rows.len() > 1 && rows.iter().all(has_members)
    };
    if !is_pattern {
        return Ok(());
    }
    let finding = match rows.len() {
        1 => format!("{} looks like a heading", rows_named(&rows)),
        _ => format!("{} look like headings", rows_named(&rows)),
    };
    // `SECTION` makes one level, of one column. Anything else would put rows under the wrong heading.
    let col = first.start();
    let lacks_figures =
        |row: Row| !figures.is_empty() && figures.iter().all(|&it| row.at(it).is_none());
    let has_others = block
        .rows()
        .any(|row| !row.is_lone() && row.has_own(col) && lacks_figures(row));
    let is_one_level = rows.windows(2).all(|pair| pair[1] > pair[0] + 1)
        && rows.iter().all(|&row| sheet.row(row).start() == col);
    if has_others || !is_one_level {
        let doubt = format!("{finding}, but not of one level; `tidy --long` works out the levels");
        offers.doubts.push(doubt);
        return Ok(());
    }
    let name = |col: u32| column_list(&[col], Some(&trial.table));
    let empty = format!(
        "{} = EMPTY",
        name(block.first_value_column().unwrap_or(col + 1))
    );
    let labelled = format!("{} != EMPTY AND {empty}", name(col));
    let mut condition = None;
    for candidate in [empty, labelled] {
        if condition.is_none() && trial.picks(&candidate, &rows)? {
            condition = Some(candidate);
        }
    }
    if condition.is_none() {
        condition = by_labels(trial, block, &rows, Some(&trial.table))?;
    }
    if let Some(condition) = condition {
        let command = format!("SECTION {} section WHERE {condition}", name(col));
        offers.add(Offer {
            rows,
            ..Offer::new(Subject::Headings, finding, command)
        });
    }
    Ok(())
}

/// A condition on their labels, never on their figures, that holds for just these rows of the
/// trial's table. It names the columns as `names` does, or else by their letters.
fn by_labels(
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
