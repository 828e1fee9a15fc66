//! The offers about columns: labels of groups, numbers that are in doubt, and cross-tabs.

use std::collections::BTreeSet;

use super::{Offer, look_like};
use crate::cleaning::tidy::describe::{below_header, in_words, named, typed};
use crate::cleaning::tidy::trial::Trial;
use crate::reading::{Column, ColumnRole, Group, Proviso, RowRole, Verdict};
use crate::syntax::spell_name;
use crate::table::Dimension::{Col, Row};
use crate::table::Rect;
use crate::values::period::{is_dated, outline};
use crate::values::{Kind, TotalLabel};

/// By their names, or else by their letters.
fn spell(trial: &Trial, cols: &[u32]) -> String {
    named(&trial.table, cols).map_or(typed(Col, cols), |it| it.to_string())
}

/// `noun` is what each of the columns looks like.
pub(super) fn delete(trial: &Trial, cols: Vec<u32>, noun: &str) -> Option<Offer> {
    cols.first()?;
    let command = format!("DELETE COL {}", spell(trial, &cols));
    let reason = look_like(Col, &cols, noun);
    Some(Offer::new(&format!("{noun} columns"), &reason, &command).on(Col, cols))
}

/// A label in a row of its own is a heading, and has its own offer. Where groups are merged, the merges
/// say where each ends, and a gap is meant.
pub(super) fn groups(trial: &Trial) -> Option<Offer> {
    let block = trial.block;
    let is_on_top = |&Group { label, rows }: &Group| {
        let merges = trial
            .start
            .merges(&Rect::from(label).with(Row, rows).into());
        label.row == rows.first && block.role(label.row) != RowRole::Heading && merges.is_empty()
    };
    let by_column = block.groups.chunk_by(|a, b| a.label.col == b.label.col);
    let on_top = by_column.filter(|groups| groups.iter().all(is_on_top));
    let cols = trial.now(Col, &Vec::from_iter(on_top.map(|it| it[0].label.col)));
    let nested = if cols.len() > 1 { " --nested" } else { "" };
    let command = format!("FILL DOWN {}{nested}", below_header(trial, &cols, true)?);
    let place = in_words(Col, &cols);
    let reason = format!("in {place}, only the first row of each group has its name");
    Some(Offer::new("groups", &reason, &command).on(Col, cols))
}

fn proviso(column: &Column) -> Option<&Proviso> {
    match &column.numbers {
        Verdict::Likely(proviso) => Some(proviso),
        _ => None,
    }
}

/// One offer for each run of columns that are numbers on the same condition.
pub(super) fn numbers(trial: &Trial) -> Vec<Offer> {
    let kind = |column: &Column| proviso(column).map(|it| (it.point, it.has_brackets));
    let offer = |run: &[Column]| {
        let (point, has_brackets) = kind(&run[0])?;
        let cols = trial.now(Col, &Vec::from_iter(run.iter().map(|it| it.number)));
        let range = below_header(trial, &cols, trial.header().is_some())?;
        let decimal = if point == ',' { " --decimal ," } else { "" };
        let mut command = format!("NUMBER {range}{decimal}");
        let marks = BTreeSet::from_iter(run.iter().filter_map(proviso).flat_map(|it| &it.marks));
        for mark in &marks {
            command += &format!(" --missing {}", spell_name(mark));
        }
        let condition = match point {
            _ if has_brackets => "those in brackets are negative",
            _ if !marks.is_empty() => "the marks among them stand for no value",
            ',' => "the comma is the decimal mark",
            _ => "the point is the decimal mark (if the comma is, add --decimal ,)",
        };
        let reason = format!("{} would be numbers if {condition}", in_words(Col, &cols));
        let subject = format!("numbers from {}", trial.table.text(1, *cols.first()?));
        Some(Offer::new(&subject, &reason, &command).on(Col, cols))
    };
    let runs = trial.block.columns.chunk_by(|a, b| kind(a) == kind(b));
    runs.filter_map(offer).collect()
}

/// Columns of figures whose names are values of one thing, such as years. A column that adds them
/// up is offered for deletion first, or its figure would come again in each of their rows.
pub(super) fn cross_tab(trial: &Trial) -> Vec<Offer> {
    let (block, name) = (trial.block, |col| trial.table.text(1, col));
    let figures = block.columns_that_are(ColumnRole::Figures).into_iter();
    let (totals, figures): (Vec<u32>, _) = figures.partition(|&it| block.total(Col, it).is_some());
    let figures = trial.now(Col, &figures);
    let forms = Vec::from_iter(figures.iter().map(|&col| form(&name(col))));
    let runs = forms.chunk_by(|a, b| a == b).filter(|run| run[0].is_some());
    let usual = runs.max_by_key(|run| run.len()).map(|run| &run[0]);
    let alike = figures.iter().zip(&forms).filter(|it| Some(it.1) == usual);
    let mut cols = Vec::from_iter(alike.map(|it| *it.0));
    let are_periods = !cols.is_empty() && cols.iter().all(|&col| is_period(&name(col)));
    // An empty corner says that the rows and the columns are both labelled.
    if cols.len() < 2 && name(1).is_empty() {
        cols = figures;
    }
    if cols.len() < if are_periods { 2 } else { 3 } {
        return Vec::new();
    }
    let key = if are_periods { "period" } else { "key" };
    let command = format!("UNPIVOT {} AS {key} value", spell(trial, &cols));
    let place = in_words(Col, &cols);
    let reason = format!("{place} look like a cross-tab; for one value to a row");
    let mut offers = Vec::from_iter(delete(trial, trial.now(Col, &totals), "total"));
    offers.push(Offer::new("cross-tab", &reason, &command).on(Col, cols));
    offers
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
