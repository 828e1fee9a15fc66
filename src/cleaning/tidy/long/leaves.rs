//! `--leaves`: the steps that leave out whatever a sum would count twice.
//!
//! A total goes on evidence: it adds up somewhere, or the user has called it a total. Any other is
//! a doubt.

use foldhash::HashSet;

use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::cleaning::tidy::describe::{in_words, simple, spans, text};
use crate::cleaning::tidy::frame;
use crate::cleaning::tidy::purpose::Purpose;
use crate::cleaning::tidy::trial::Trial;
use crate::edits::Selection;
use crate::reading::{Block, ColumnRole, Evidence, Total};
use crate::syntax::{Line, Lines, Test};
use crate::table::{Cell, Dimension, Span};

/// The rows of the reading that are to go, in order. It notes its doubts in the trial.
pub(super) fn rows_to_leave_out(trial: &mut Trial, block: &Block) -> Vec<u32> {
    if trial.is_left_out(Purpose::Totals) {
        return Vec::new();
    }
    let mut shares = HashSet::from_iter(block.shares.iter().copied());
    let has_only_shares = |total: &&Total| {
        let mut parts = total.parts.iter().flat_map(|rows| rows.iter());
        parts.all(|row| shares.contains(&row))
    };
    let wholes = HashSet::from_iter(
        block
            .unsummed
            .iter()
            .filter(has_only_shares)
            .map(|it| it.line),
    );
    let unsummed = block
        .unsummed
        .iter()
        .filter(|it| !wholes.contains(&it.line));
    let (short, others): (Vec<&Total>, Vec<&Total>) =
        unsummed.partition(|it| falls_short(block, it));
    // A part of a part goes too, and the parents come before their rows.
    let mut wholes = wholes;
    wholes.extend(short.iter().map(|total| total.line));
    for (row, parent) in &block.parents {
        if wholes.contains(parent) || shares.contains(parent) {
            shares.insert(*row);
        }
    }
    let is_open = |total: &&Total| !shares.contains(&total.line) && !wholes.contains(&total.line);
    let totals = block
        .totals
        .iter()
        .filter(|it| it.dimension == Dimension::Row)
        .filter(is_open);
    let with = |evidence| Vec::from_iter(totals.clone().filter(|it| it.evidence == evidence));
    let mut unproved = with(Evidence::Named);
    unproved.extend(others.into_iter().filter(is_open));
    unproved.sort_by_key(|total| total.line);
    unproved.dedup_by_key(|total| total.line);
    let short = Vec::from_iter(short.into_iter().filter(|it| !shares.contains(&it.line)));
    trial.made.doubts.extend(
        [
            doubt(
                trial,
                &unproved,
                DoubtKind::UnprovedTotal,
                "adds up nowhere",
                "it is left out as a total",
            ),
            doubt(
                trial,
                &short,
                DoubtKind::IncompleteParts,
                "is more than the rows under it",
                "it stays, and they are left out",
            ),
            doubt(
                trial,
                &with(Evidence::Unsure),
                DoubtKind::PossibleTotal,
                "may be a total",
                "it stays",
            ),
        ]
        .into_iter()
        .flatten(),
    );
    let misfit = with(Evidence::AddsUp)
        .into_iter()
        .find_map(|total| total.misfits.first());
    trial.made.remarks.extend(misfit.map(|misfit| {
        format!(
            "the total in {} {misfit}, and is left out like the others; `sums` lists such figures",
            misfit.cell
        )
    }));

    let sure = totals
        .filter(|it| it.evidence != Evidence::Unsure)
        .chain(unproved);
    let mut rows = Vec::from_iter(sure.map(|total| total.line).chain(shares.iter().copied()));
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// Whether the rows under a parent are clearly only some of it, in most columns.
fn falls_short(block: &Block, parent: &Total) -> bool {
    let short = parent
        .misfits
        .iter()
        .filter(|it| it.difference > 0.03 * it.figure && it.figure > 0.0);
    short.count() * 2 > block.columns_that_are(ColumnRole::Figures).len()
}

/// One doubt for all of `totals`, which are rows or columns alike.
fn doubt(
    trial: &Trial,
    totals: &[&Total],
    kind: DoubtKind,
    finding: &str,
    guess: &str,
) -> Option<Doubt> {
    let (first, others) = totals.split_first()?;
    let (dimension, lines) = (
        first.dimension,
        Vec::from_iter(totals.iter().map(|it| it.line)),
    );
    let name = Some(&first.label)
        .filter(|it| !it.is_empty())
        .map(|it| format!(" ({})", brief(it)));
    let mut cause = format!(
        "{}{} {finding}",
        in_words(dimension, &lines[..1]),
        name.unwrap_or_default()
    );
    if let Some(misfit) = first.misfits.first() {
        cause += &format!(
            ": {} in {} {misfit}",
            brief(&text(trial.start, misfit.cell)),
            misfit.cell
        );
    }
    if !others.is_empty() {
        cause += &format!("; the same holds for {}", in_words(dimension, &lines[1..]));
    }
    let role = format!(
        "ROLE {} {}",
        dimension.pick("ROW", "COL"),
        Lines::of_spans(dimension, &spans(&lines))?
    );
    let remedy = format!(
        "`{role} total` leaves it out, and `{role} {}` keeps it",
        dimension.pick("data", "figure")
    );
    let labels = Vec::from_iter(totals.iter().map(|it| it.label.as_str()));
    Some(
        Doubt::new(kind, cause, remedy)
            .about(labels.join(", "))
            .guessing(guess),
    )
}

fn is_total(block: &Block, row: u32) -> bool {
    let is_parent = block
        .unsummed
        .binary_search_by_key(&row, |it| it.line)
        .is_ok();
    is_parent || block.total(Dimension::Row, row).is_some()
}

/// These go before `OUTLINE`, so that they make no level.
pub(super) fn delete_shares(trial: &mut Trial, block: &Block, going: &[u32]) -> Result<()> {
    let shares = Vec::from_iter(going.iter().copied().filter(|&row| !is_total(block, row)));
    frame::delete_rows(trial, Purpose::Totals, (block, &shares), |_| {
        format!(
            "left out {} with only a part of a row above",
            count(shares.len(), "row")
        )
    })
}

/// `OUTLINE` may have taken some of them already.
pub(super) fn delete_totals(trial: &mut Trial, block: &Block, going: &[u32]) -> Result<()> {
    let is_left = |&row: &u32| trial.now(Dimension::Row, row).is_some();
    let totals = Vec::from_iter(going.iter().copied().filter(is_left));
    let label = totals
        .iter()
        .filter_map(|&row| block.total(Dimension::Row, row))
        .find(|it| !it.label.is_empty());
    frame::delete_rows(trial, Purpose::Totals, (block, &totals), |rows| {
        match (totals.len(), label) {
            (1, Some(total)) => format!("left out the total {}", brief(&total.label)),
            (1, None) => format!("left out the total in {rows}"),
            (totals, Some(total)) => {
                format!("left out {totals} totals, such as {}", brief(&total.label))
            }
            (_, None) => format!("left out the totals in {rows}"),
        }
    })
}

pub(super) fn delete_columns(trial: &mut Trial, block: &Block, header: Span) -> Result<()> {
    let totals = block
        .totals
        .iter()
        .filter(|it| it.dimension == Dimension::Col);
    let totals = totals.filter(|_| !trial.is_left_out(Purpose::Totals));
    let unproved = Vec::from_iter(totals.clone().filter(|it| it.evidence == Evidence::Named));
    let cols = trial.all_now(Dimension::Col, &Vec::from_iter(totals.map(|it| it.line)));
    trial.made.doubts.extend(doubt(
        trial,
        &unproved,
        DoubtKind::UnprovedTotal,
        "adds up nowhere",
        "it is left out as a total",
    ));
    let by_names = |row: u32| {
        let mut names = Vec::from_iter(
            cols.iter()
                .map(|&col| text(&trial.table, Cell { row, col })),
        );
        names.sort();
        names.dedup();
        Selection::Where(simple(
            Dimension::Col,
            Some(Line::At(row)),
            Test::among(names),
        ))
    };
    let ways = Vec::from_iter(header.iter().map(by_names));
    let summary = format!(
        "left out {} that added up others",
        count(cols.len(), "column")
    );
    trial.delete(
        Purpose::Totals,
        (Dimension::Col, &spans(&cols)),
        ways,
        &summary,
    )
}
