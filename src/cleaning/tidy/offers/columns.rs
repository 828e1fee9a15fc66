//! The offers about columns: numbers that are in doubt, notes beside the table, and cross-tabs.

use std::collections::BTreeSet;

use super::offer::{Offer, Offers, Subject};
use crate::cleaning::tidy::describe::{columns, in_words, spans};
use crate::reading::{Block, Column, ColumnRole, Proviso, Verdict};
use crate::syntax::{Range, spell_name};
use crate::table::{Dimension, Table};
use crate::values::period::{is_dated, outline};
use crate::values::{Kind, TotalLabel};

pub(super) fn numbers(offers: &mut Offers, table: &Table, block: &Block) {
    fn proviso(column: &Column) -> Option<&Proviso> {
        match &column.numbers {
            Verdict::Likely(proviso) => Some(proviso),
            _ => None,
        }
    }
    let kind = |column: &Column| proviso(column).map(|it| (it.point, it.has_brackets));
    for run in block.columns.chunk_by(|a, b| kind(a) == kind(b)) {
        let Some((point, has_brackets)) = kind(&run[0]) else {
            continue;
        };
        let missing = BTreeSet::from_iter(run.iter().filter_map(proviso).flat_map(|it| &it.marks));
        let proviso = match (missing.is_empty(), point) {
            _ if has_brackets => "those in brackets are negative",
            (false, _) => "the marks among them stand for no value",
            (true, ',') => "the comma is the decimal mark",
            (true, _) => "the point is the decimal mark (if the comma is, add --decimal ,)",
        };
        let cols = Vec::from_iter(run.iter().map(|column| column.number));
        let by_name = columns(table, &cols).filter(|it| it.has_name() && block.header.is_some());
        let by_letter = || Range::from_row(block.body()?.first, &spans(&cols));
        let Some(range) = by_name.map(Range::of_columns).or_else(by_letter) else {
            continue;
        };
        let mut command = format!(
            "NUMBER {range}{}",
            if point == ',' { " --decimal ," } else { "" }
        );
        command.extend(
            missing
                .iter()
                .map(|it| format!(" --missing {}", spell_name(it))),
        );
        let reason = format!(
            "{} would be numbers if {proviso}",
            in_words(Dimension::Col, &cols)
        );
        let subject = Subject::Numbers(run[0].names.concat());
        offers.add(Offer {
            cols,
            ..Offer::new(subject, reason, command)
        });
    }
}

pub(super) fn side_notes(offers: &mut Offers, table: &Table, block: &Block) {
    let cols = block.columns_that_are(ColumnRole::Note);
    let reason = format!(
        "{} may be a note beside the table",
        in_words(Dimension::Col, &cols)
    );
    delete(offers, table, Subject::SideNotes, reason, cols);
}

fn delete(offers: &mut Offers, table: &Table, subject: Subject, reason: String, cols: Vec<u32>) {
    if let Some(lines) = columns(table, &cols) {
        offers.add(Offer {
            cols,
            ..Offer::new(subject, reason, format!("DELETE COL {lines}"))
        });
    }
}

/// Columns of figures whose names are values of one thing, such as years. A column that adds them
/// up is offered for deletion first, or its figure would come again in each of their rows.
pub(super) fn cross_tab(offers: &mut Offers, table: &Table, block: &Block) {
    let name = |col: u32| {
        block
            .column(col)
            .map_or(String::new(), |it| it.names.concat())
    };
    let figures = block.columns_that_are(ColumnRole::Figures).into_iter();
    let (totals, figures): (Vec<u32>, Vec<u32>) =
        figures.partition(|&col| block.total(Dimension::Col, col).is_some());
    let forms: Vec<Option<String>> = figures.iter().map(|&col| form(&name(col))).collect();
    let runs = forms.chunk_by(|a, b| a == b).filter(|run| run[0].is_some());
    let usual = runs.max_by_key(|run| run.len()).map(|run| &run[0]);
    let alike = figures
        .iter()
        .zip(&forms)
        .filter(|(_, form)| Some(*form) == usual);
    let mut cols: Vec<u32> = alike.map(|(&col, _)| col).collect();
    let are_periods = !cols.is_empty() && cols.iter().all(|&col| is_period(&name(col)));
    // An empty corner says that the rows and the columns are both labelled.
    if cols.len() < 2 && name(1).is_empty() {
        cols = figures;
    }
    let least = if are_periods { 2 } else { 3 };
    let Some(lines) = columns(table, &cols).filter(|_| cols.len() >= least) else {
        return;
    };
    let reason = match (in_words(Dimension::Col, &totals), totals.len()) {
        (column, 1) => format!("{column} looks like a total of other columns"),
        (columns, _) => format!("{columns} look like totals of other columns"),
    };
    delete(offers, table, Subject::TotalColumns, reason, totals);
    let reason = format!(
        "{} look like a cross-tab; for one value to a row",
        in_words(Dimension::Col, &cols)
    );
    let key = if are_periods { "period" } else { "key" };
    let command = format!("UNPIVOT {lines} AS {key} value");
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
