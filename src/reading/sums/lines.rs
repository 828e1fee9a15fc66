//! The rows and the columns of a table as the search for totals needs them.

use super::search::Candidate;
use crate::reading::block::{Block, ColumnRole, RowRole};
use crate::reading::draft::BlockDraft;
use crate::reading::sheet::{Entry, Origin};
use crate::reading::wording::is_capitals;
use crate::table::{Cell, Dimension, Sum, TextMap};
use crate::values::{Kind, TotalLabel, names_a_mean, names_a_part, names_a_result};

/// How many of the labels of a row may say that it is a total.
const MOST_LABELS: usize = 6;
/// The most letters of a ticker.
const LONGEST_CODE: usize = 4;
/// A profit, an average or an `of which` is sought only in a table of up to so many rows.
const MOST_IN_A_STATEMENT: u32 = 2000;

/// The rows of data, from the top.
pub(super) fn of_rows(draft: &BlockDraft) -> Vec<Candidate> {
    let (sheet, block, table) = (&draft.sheet, &draft.block, draft.sheet.table());
    let is_label = |col| {
        block
            .column(col)
            .is_some_and(|it| it.role == ColumnRole::Labels)
    };
    let is_label = Vec::from_iter((0..=sheet.area.cols.last).map(is_label));
    let figures = block.columns_that_are(ColumnRole::Figures);
    let mut plainness = TextMap::new(table.pool());
    let (mut lines, mut opens_section, mut labels_above) = (Vec::new(), false, 0);
    let is_short = block.area.rows.len() <= MOST_IN_A_STATEMENT;
    let (mut bold, mut capitals) = (Vec::new(), Vec::new());
    for row in draft.body() {
        opens_section |= block.role(row.number) == RowRole::Heading;
        let only_goes_on = row.has(Origin::Above) && !row.own().any(|it| it.kind.is_numeric());
        if block.role(row.number) == RowRole::Heading || only_goes_on {
            continue;
        }
        let labels = row.values().filter(|entry| is_label[entry.col() as usize]);
        let as_total = |entry: Entry| {
            let own =
                (*plainness.get_or_insert_with(entry.text, || TotalLabel::of(&sheet.text(entry))))?;
            // An outer label that only mentions a total is that of a group: `Total workers`.
            let is_in = |other| {
                sheet
                    .row(other)
                    .at(entry.col())
                    .is_some_and(|it| it.text == entry.text)
            };
            let is_group = || is_in(row.number - 1) || is_in(row.number + 1);
            // `ALL` and `SUM` below another ticker, and beside a name, are tickers.
            let is_code = |it: Entry| {
                it.kind == Kind::Word
                    && sheet.text(it).len() <= LONGEST_CODE
                    && is_capitals(&sheet.text(it))
            };
            let is_among_codes = || {
                labels
                    .clone()
                    .any(|it| it.col() > entry.col() && it.text != entry.text)
                    && [row.number - 1, row.number]
                        .into_iter()
                        .all(|it| sheet.row(it).at(entry.col()).is_some_and(is_code))
            };
            ((own > TotalLabel::Mentions || !is_group()) && !is_among_codes()).then_some(own)
        };
        let words = labels.clone().filter(|it| it.kind == Kind::Word);
        let label = words.take(MOST_LABELS).filter_map(as_total).max();
        let (count, last) = (labels.clone().count(), labels.clone().next_back());
        bold.push(last.is_some_and(|it| table.look(row.cell(it.col())).font.bold));
        capitals.push(last.is_some_and(|it| is_capitals(&sheet.text(it))));
        let says =
            |test: fn(&str) -> bool| is_short && last.is_some_and(|it| test(&sheet.text(it)));
        // Its label may have begun in the row above.
        let above = || {
            sheet
                .row(row.number - 1)
                .only_own()
                .map(|it| sheet.text(it))
        };
        let follows_result = is_short && above().is_some_and(|it| names_a_result(&it));
        let line = Candidate {
            label,
            names_a_result: says(names_a_result) || (is_short && count == 0) || follows_result,
            names_a_part: says(|it| names_a_part(it).is_some()),
            names_a_mean: says(names_a_mean),
            gains_labels: count > labels_above,
            stands_out: count < std::mem::replace(&mut labels_above, count),
            opens_section: std::mem::take(&mut opens_section),
            follows_gap: sheet.has_gap_above(row.number),
            ..Candidate::default()
        };
        lines.push(placed(
            draft,
            line,
            Dimension::Row,
            row.cell(figures.first().map_or(1, |it| *it)),
        ));
    }
    for emphasis in [bold, capitals] {
        if emphasis.iter().filter(|&&it| it).count() * 2 <= emphasis.len() {
            for (line, has_it) in lines.iter_mut().zip(emphasis) {
                line.stands_out |= has_it;
            }
        }
    }
    lines
}

/// The columns of figures, from the left. `row` is one of data.
pub(super) fn of_columns(draft: &BlockDraft, row: u32) -> Vec<Candidate> {
    let cols = draft.block.columns_that_are(ColumnRole::Figures);
    let names = Vec::from_iter(cols.iter().map(|&col| tiers(&draft.block, col)));
    // A `Total` that stands over all of them tells none apart.
    let is_common = |tier: &usize| {
        let goes_on = |it: &Vec<&str>| it.len() > tier + 1 && it[*tier] == names[0][*tier];
        names.len() > 1 && names.iter().all(goes_on)
    };
    let (common, mut lines) = ((0..).take_while(is_common).count(), Vec::new());
    for (index, (&col, own)) in cols.iter().zip(&names).enumerate() {
        let [left, right] = [index.wrapping_sub(1), index + 1].map(|it| names.get(it));
        let is_group = |tier: usize| {
            let mut neighbours = left.into_iter().chain(right);
            neighbours.any(|it| it.len() > tier + 1 && it[..=tier] == own[..=tier])
        };
        let label = |tier: usize| TotalLabel::of(own[tier]).filter(|_| tier >= common);
        let alone = (0..own.len())
            .filter(|&it| !is_group(it))
            .filter_map(label)
            .max();
        let line = Candidate {
            label: alone.or((0..own.len()).filter_map(label).max()),
            is_in_group_of_totals: alone.is_none(),
            names_a_result: own.iter().any(|name| names_a_result(name)),
            names_a_part: own.iter().any(|name| names_a_part(name).is_some()),
            opens_section: own.len() > 1 && left.is_none_or(|it| it.first() != own.first()),
            ..Candidate::default()
        };
        lines.push(placed(draft, line, Dimension::Col, Cell { row, col }));
    }
    lines
}

/// The names of a column, also where `HEADER` has joined them.
pub(super) fn tiers(block: &Block, col: u32) -> Vec<&str> {
    let names = block.column(col).into_iter().flat_map(|it| &it.names);
    names.flat_map(|name| name.split(" / ")).collect()
}

/// Completes a line by one of its figures and by what the user has said of it. A formula that adds
/// up cells says as much as a label that mentions a total.
fn placed(
    draft: &BlockDraft,
    mut line: Candidate,
    dimension: Dimension,
    figure: Cell,
) -> Candidate {
    line.number = dimension.pick(figure.row, figure.col);
    let is_sum = draft.sheet.table().sum_in(figure) == Some(dimension.pick(Sum::Down, Sum::Across));
    let told = draft.reader.corrections.is_total(dimension, line.number);
    line.label = match told {
        Some(is_total) => is_total.then_some(TotalLabel::Is),
        None => line.label.max(is_sum.then_some(TotalLabel::Mentions)),
    };
    line.is_data = told == Some(false);
    line.is_in_group_of_totals &= told.is_none() && !is_sum;
    line
}
