//! The offers about columns: numbers that are in doubt, notes beside the table, and cross-tabs.

use std::collections::BTreeSet;

use super::offer::{Offer, Offers, Subject};
use crate::anatomy::{Block, ColumnRole, Verdict, judge_numbers};
use crate::base::error::Result;
use crate::cleaning::tidy::spelling::{
    by_letter, by_name, column_list, columns_named, number_line,
};
use crate::cleaning::tidy::trial::Trial;
use crate::table::{Cell, Dimension, Span};
use crate::values::period::{is_dated, outline};
use crate::values::{Kind, TotalLabel};

/// `first_row` is the first row of data.
pub(super) fn numbers(offers: &mut Offers, trial: &Trial, first_row: u32) -> Result<()> {
    let table = &trial.table;
    let is_alike = |a: &Verdict, b: &Verdict| match (a, b) {
        (Verdict::Likely(a), Verdict::Likely(b)) => {
            a.point == b.point && a.has_brackets == b.has_brackets
        }
        _ => false,
    };
    let mut first = 1;
    for run in judge_numbers(table, first_row, trial.progress)?.chunk_by(is_alike) {
        let cols = Span::between(first, first + run.len() as u32 - 1);
        first = cols.last + 1;
        let Verdict::Likely(doubt) = &run[0] else {
            continue;
        };
        let mut missing = BTreeSet::new();
        for verdict in run {
            if let Verdict::Likely(doubt) = verdict {
                missing.extend(doubt.marks.iter().cloned());
            }
        }
        let proviso = match (missing.is_empty(), doubt.point) {
            _ if doubt.has_brackets => "those in brackets are negative",
            (false, _) => "the marks among them stand for no value",
            (true, ',') => "the comma is the decimal mark",
            (true, _) => "the point is the decimal mark (if the comma is, add --decimal ,)",
        };
        let range = by_name(table, cols).filter(|_| first_row > 1);
        let range = range.unwrap_or_else(|| by_letter(cols, first_row));
        let name = table
            .content(Cell {
                row: 1,
                col: cols.first,
            })
            .value;
        let subject = Subject::Numbers(table.pool().texts().of(name).into());
        let reason = format!("{} would be numbers if {proviso}", columns_named(cols));
        let command = number_line(&range, doubt.point, &Vec::from_iter(missing));
        offers.add(Offer {
            cols: cols.iter().collect(),
            ..Offer::new(subject, reason, command)
        });
    }
    Ok(())
}

/// The last columns, if they have few values, and stand apart or have no name or nothing but a name.
pub(super) fn side_notes(offers: &mut Offers, block: &Block) {
    let (sheet, rows) = (block.sheet(), block.rows().count() as u32);
    let is_note = |&col: &u32| {
        let is_odd = !sheet.row(1).has_own(col) || block.filled(col) <= 1;
        block.filled(col) * 2 <= rows && (is_odd || block.column_role(col) == ColumnRole::Aside)
    };
    let notes = (2..=sheet.right()).rev().take_while(is_note);
    if let Some(cols) = notes
        .last()
        .map(|first| Span::between(first, sheet.right()))
    {
        let reason = format!("{} may be a note beside the table", columns_named(cols));
        let command = format!("DELETE COL {}", Dimension::Col.span_label(cols));
        offers.add(Offer {
            cols: cols.iter().collect(),
            ..Offer::new(Subject::SideNotes, reason, command)
        });
    }
}

/// Columns of figures whose names are values of one thing, such as years. A column that adds them
/// up is offered for deletion first, or its figure would come again in each of their rows.
pub(super) fn cross_tab(offers: &mut Offers, block: &Block) {
    let table = block.sheet().table();
    let name = |col: u32| block.names(col).pop().unwrap_or_default();
    let totals = block.total_columns();
    let mut figures = block.columns_that_are(ColumnRole::Figures);
    figures.retain(|col| !totals.contains(col));
    let forms: Vec<Option<String>> = figures.iter().map(|&col| form(&name(col))).collect();
    let mut runs = forms.chunk_by(|a, b| a == b).filter(|run| run[0].is_some());
    let usual = runs.by_ref().max_by_key(|run| run.len()).map(|run| &run[0]);
    let alike = figures
        .iter()
        .zip(&forms)
        .filter(|(_, form)| Some(*form) == usual);
    let mut cols: Vec<u32> = alike.map(|(&col, _)| col).collect();
    let are_periods = !cols.is_empty() && cols.iter().all(|&col| is_period(&name(col)));
    // An empty corner says that the rows and the columns are both labelled.
    if cols.len() < 2 && block.sheet().row(1).start() > 1 {
        cols = figures;
    }
    if cols.len() < if are_periods { 2 } else { 3 } {
        return;
    }
    if !totals.is_empty() {
        let letters = column_list(&totals, None);
        let reason = match totals.len() {
            1 => format!("column {letters} looks like a total of other columns"),
            _ => format!("columns {letters} look like totals of other columns"),
        };
        let command = format!("DELETE COL {}", column_list(&totals, Some(table)));
        offers.add(Offer {
            cols: totals,
            ..Offer::new(Subject::TotalColumns, reason, command)
        });
    }
    let reason = format!(
        "columns {} look like a cross-tab; for one value to a row",
        column_list(&cols, None)
    );
    let key = if are_periods { "period" } else { "key" };
    let command = format!("UNPIVOT {} AS {key} value", column_list(&cols, Some(table)));
    offers.add(Offer {
        cols,
        ..Offer::new(Subject::CrossTab, reason, command)
    });
}

/// What names of one series have in common: `2015 *`, `2016p` and `2017` have one form, and so have
/// `Week 1` and `Week 2`. `None` for a name with no number and no month.
fn form(name: &str) -> Option<String> {
    let leaf = name.rsplit(" / ").next()?;
    if is_period(leaf) {
        return Some(String::new());
    }
    let is_counted = name.contains(char::is_numeric) || is_dated(leaf);
    (is_counted && TotalLabel::of(leaf).is_none()).then(|| outline(name))
}

/// Whether a name is a year, a date or a month, with a footnote or a remark in brackets at most.
fn is_period(name: &str) -> bool {
    let bare = name.split('(').next().unwrap_or_default();
    Kind::of(bare) == Some(Kind::Period) || outline(bare) == outline("May")
}
