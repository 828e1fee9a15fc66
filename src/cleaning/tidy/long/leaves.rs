//! `--leaves`: the steps that leave out whatever a sum would count twice.
//!
//! A total goes on evidence: it adds up somewhere, or the user has called it a total. Any other is
//! a doubt. Where the rows under a parent are only some of it, they go and the parent stays.

use std::collections::BTreeSet;

use crate::base::doubt::Doubt;
use crate::base::doubt::DoubtKind::{self, IncompleteParts, PossibleTotal, UnprovedTotal};
use crate::base::text::brief;
use crate::cleaning::tidy::describe::{self, in_words, picks, test_of, typed};
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Delete, Selection};
use crate::reading::Arithmetic::Difference;
use crate::reading::Evidence::{AddsUp, Named, Unsure};
use crate::reading::{Block, ColumnRole, Total};
use crate::syntax::{Line, Test};
use crate::table::Dimension::{Col, Row};
use crate::table::Span;

/// The lines of the reading that are to go.
#[derive(Default)]
pub(super) struct Surplus {
    /// The rows that are only a part of one that stays.
    parts: BTreeSet<u32>,
    total_rows: Vec<u32>,
    total_cols: Vec<u32>,
}

impl Surplus {
    /// It notes its doubts in the trial.
    pub(super) fn find(trial: &mut Trial) -> Surplus {
        let block = trial.block;
        let mut parts = BTreeSet::from_iter(block.shares.iter().copied());
        // The parents that stay. Unless the rows under one say `of which`, it is a doubt.
        let (mut wholes, mut short) = (BTreeSet::new(), Vec::new());
        for parent in &block.unsummed {
            let mut rows = parent.parts.iter().flat_map(|rows| rows.iter());
            if rows.all(|row| parts.contains(&row)) {
                wholes.insert(parent.line);
            } else if exceeds_its_rows(block, parent) {
                wholes.insert(parent.line);
                short.push(parent);
            }
        }
        // A part of a part goes too. Each parent comes before its rows.
        for (row, parent) in &block.parents {
            if wholes.contains(parent) || parts.contains(parent) {
                parts.insert(*row);
            }
        }
        short.retain(|it| !parts.contains(&it.line));

        let mut totals = Vec::from_iter(block.unsummed.iter().chain(&block.totals));
        let is_settled = |row| parts.contains(&row) || wholes.contains(&row);
        totals.retain(|it| {
            it.dimension == Col || (it.arithmetic != Difference && !is_settled(it.line))
        });
        totals.sort_by_key(|it| (it.dimension == Col, it.line));
        totals.dedup_by_key(|it| (it.dimension, it.line));
        question(trial, &totals);
        let doubt = falling_short(trial, &short);
        trial.made.doubts.extend(doubt);
        totals.retain(|it| it.evidence != Unsure);
        let (rows, cols): (Vec<&Total>, _) = totals.iter().partition(|it| it.dimension == Row);
        Surplus {
            parts,
            total_rows: lines(&rows),
            total_cols: lines(&cols),
        }
    }

    pub(super) fn has(&self, row: u32) -> bool {
        self.parts.contains(&row) || self.total_rows.binary_search(&row).is_ok()
    }

    /// These go before `OUTLINE`, so that they make no level.
    pub(super) fn delete_parts(&self, trial: &Trial) -> Option<Delete> {
        let rows = trial.now(Row, &Vec::from_iter(self.parts.clone()));
        describe::delete_rows(trial, &rows)
    }

    /// `OUTLINE` may have taken some of them already.
    pub(super) fn delete_rows(&self, trial: &Trial) -> Option<Delete> {
        describe::delete_rows(trial, &trial.now(Row, &self.total_rows))
    }

    /// By their names in one row of the header, if that will do.
    pub(super) fn delete_columns(&self, trial: &Trial) -> Option<Delete> {
        let (table, cols) = (&trial.table, trial.now(Col, &self.total_cols));
        let mut by_names = super::header(trial).iter().map(|row| {
            let names = BTreeSet::from_iter(cols.iter().map(|&col| table.text(row, col)));
            test_of(Col, Some(Line::At(row)), Test::among(names))
        });
        let condition = by_names.find(|it| picks(table, it, &cols));
        describe::delete(Col, &Span::runs(&cols), condition.map(Selection::Where))
    }
}

/// Whether a parent is more than 3% above the sum of the rows under it, in most columns.
fn exceeds_its_rows(block: &Block, parent: &Total) -> bool {
    let misfits = parent.misfits.iter();
    let above = misfits.filter(|it| it.figure > 0.0 && it.difference > 0.03 * it.figure);
    above.count() * 2 > block.columns_that_are(ColumnRole::Figures).len()
}

/// Notes what is not proved of the `totals`.
fn question(trial: &mut Trial, totals: &[&Total]) {
    for (dimension, evidence) in [(Row, Named), (Row, Unsure), (Col, Named)] {
        let mut open = totals.to_vec();
        open.retain(|it| it.dimension == dimension && it.evidence == evidence);
        let (kind, finding, guess) = match evidence {
            Unsure => (PossibleTotal, "may be a total", "it stays"),
            _ => (
                UnprovedTotal,
                "adds up nowhere",
                "it is left out as a total",
            ),
        };
        let (noun, other) = dimension.pick(("ROW", "data"), ("COL", "figure"));
        let role = format!("ROLE {noun} {}", typed(dimension, &lines(&open)));
        let remedy = format!("`{role} total` leaves it out, and `{role} {other}` keeps it");
        let doubt = doubt(trial, kind, &open, finding, remedy);
        trial.made.doubts.extend(doubt.map(|it| it.guessing(guess)));
    }
    let mut proved = (totals.iter()).filter(|it| it.dimension == Row && it.evidence == AddsUp);
    if let Some(misfit) = proved.find_map(|it| it.misfits.first()) {
        let cell = misfit.cell;
        trial.made.remarks.push(format!(
            "the total in {cell} {misfit}, and is left out like the others; `sums` lists such figures"
        ));
    }
}

/// No remedy keeps both a parent and its rows, unless they are no part of it.
fn falling_short(trial: &Trial, parents: &[&Total]) -> Option<Doubt> {
    let (block, heads) = (trial.block, lines(parents));
    let mut rows = Vec::from_iter(block.parents.iter().map(|it| it.0));
    rows.retain(|&row| block.ancestors(row).any(|it| heads.contains(&it)));
    let (heads, rows) = (typed(Row, &heads), typed(Row, &rows));
    let remedy = format!(
        "if they are only some of it, `DELETE ROW {rows}` leaves them out; if they are all of it, \
         `ROLE ROW {heads} total` leaves it out; if they are no part of it, `ROLE ROW {rows} top`"
    );
    let finding = "is more than the rows under it";
    let doubt = doubt(trial, IncompleteParts, parents, finding, remedy)?;
    Some(doubt.guessing("it stays, and they are left out"))
}

/// One doubt for all of `totals`: `row 5 ("Total") adds up nowhere: "9900" in B5 is 3400 more than its parts`.
fn doubt(
    trial: &Trial,
    kind: DoubtKind,
    totals: &[&Total],
    finding: &str,
    remedy: String,
) -> Option<Doubt> {
    let (first, others) = totals.split_first()?;
    let mut cause = in_words(first.dimension, &[first.line]);
    if !first.label.is_empty() {
        cause += &format!(" ({})", brief(&first.label));
    }
    cause += &format!(" {finding}");
    if let Some(misfit) = first.misfits.first() {
        let figure = brief(&trial.start.text(misfit.cell.row, misfit.cell.col));
        cause += &format!(": {figure} in {} {misfit}", misfit.cell);
    }
    if !others.is_empty() {
        let others = in_words(first.dimension, &lines(others));
        cause += &format!("; the same holds for {others}");
    }
    let labels = Vec::from_iter(totals.iter().map(|it| it.label.as_str()));
    Some(Doubt::new(kind, cause, remedy).about(labels.join(", ")))
}

fn lines(totals: &[&Total]) -> Vec<u32> {
    totals.iter().map(|it| it.line).collect()
}
