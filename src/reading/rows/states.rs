//! The likeliest state of each row of a region: some title, a header, data and headings, and some
//! notes, after which the next table may begin.

use foldhash::HashMap;

use super::signs::{Class, RowSigns};
use crate::base::error::Result;
use crate::reading::Reader;
use crate::reading::block::RowRole;
use crate::reading::model::{OUT_OF_ORDER, STATES, Scores, likeliest, margins, only};
use crate::reading::sheet::{Row, SheetRows};

pub(super) const TITLE: usize = 0;
/// The first row of a header.
pub(super) const HEADER: usize = 1;
/// Any later row of a header.
const TIER: usize = 2;
pub(super) const DATA: usize = 3;
pub(super) const HEADING: usize = 4;
pub(super) const NOTE: usize = 5;
const NAMES: [&str; STATES] = ["title", "header", "tier", "data", "heading", "note"];
pub(super) const ROLES: [RowRole; STATES] = [
    RowRole::Title,
    RowRole::Header,
    RowRole::Header,
    RowRole::Data,
    RowRole::Heading,
    RowRole::Note,
];

/// Another reading is a doubt if it is this near: about three chances in five for the one taken.
const NEAR: f64 = 0.4;
/// And if it is this near, where it would keep a row that the one taken deletes.
const NEAR_TO_LOSS: f64 = 0.9;
/// So many rows at each end of a region are each scored on their own signs.
const ALWAYS_SCORED: usize = 60;
/// What it costs to take a row for a note that goes on with the figures above it, since `tidy` would
/// delete them.
const LOSS_OF_FIGURES: f64 = 6.0;
/// What it costs to take the first of several headings for a row of the header, since the figures
/// under the other headings would get its name too.
const FIRST_PANEL: f64 = 6.0;
/// What it is worth, in a single column, that the first row is the name and the others are items.
const LIST: f64 = 10.0;

/// What a region is known to be.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::reading) enum Holding {
    AnyTables,
    OneTable,
    /// One table, with no title and no notes.
    BareTable,
}

/// A row with its state, and with the other role that it nearly has.
#[derive(Clone, Copy)]
pub(super) struct RowState<'a> {
    pub(super) row: Row<'a>,
    pub(super) state: usize,
    pub(super) rival: Option<RowRole>,
}

/// For each row that is not blank, from the top.
pub(super) fn read<'a>(
    region: &'a SheetRows,
    holding: Holding,
    reader: &Reader,
) -> Result<Vec<RowState<'a>>> {
    let all = RowSigns::of(region);
    let (indexes, mut items) = scores(&all, reader)?;
    let first_figures = all.figures.map_or(1, |it| it.0);
    for (&index, scores) in indexes.iter().zip(&mut items) {
        let allowed = allowed(
            all.rows[index].number,
            index <= first_figures,
            holding,
            reader,
        );
        *scores = only(*scores, |state| allowed.contains(&state));
        for (state, score) in scores.iter_mut().enumerate() {
            let starts_badly = index == 0 && matches!(state, TIER | NOTE);
            if starts_badly || (index > 0 && index + 1 == all.rows.len() && state < DATA) {
                *score += OUT_OF_ORDER;
            }
        }
    }
    let (state, rival) = (DATA, None);
    let mut read = Vec::from_iter(all.rows.iter().map(|&row| RowState { row, state, rival }));
    let margins = margins(&items, &order(holding, reader));
    for (index, margins) in indexes.into_iter().zip(margins) {
        let is_told = reader.corrections.row(all.rows[index].number).is_some();
        // A unit over the figures gives all of them the same label, as a name or as the only heading.
        let is_unit = || all.classes[index] == Class::Lone && !all.is_like_headings(index);
        let (state, rival) = likeliest(&margins, |state, other, margin| {
            !is_told
                && is_rival(state, other, margin)
                && !((state, other) == (TIER, HEADING) && is_unit())
        });
        (read[index].state, read[index].rival) = (state, rival.map(|it| ROLES[it]));
    }
    Ok(read)
}

/// The indexes of some rows, and their scores. Those that are left out are data.
fn scores(all: &RowSigns, reader: &Reader) -> Result<(Vec<usize>, Vec<Scores>)> {
    let (rows, classes) = (&all.rows, &all.classes);
    let is_told = |index: usize| reader.corrections.row(rows[index].number).is_some();
    let is_deep =
        |index| (ALWAYS_SCORED..rows.len().saturating_sub(ALWAYS_SCORED)).contains(&index);
    // In a single column, nothing tells a title or a note from an item.
    let is_list = rows.iter().filter(|row| row.width() > 1).nth(1).is_none();
    // Deep in a long table, a row that is like its neighbours is data, and a run of them is one item.
    let is_plain = |index: usize| {
        let is_alike = classes[index - 1..=index + 1] == [classes[index]; 3];
        let has_no_gap = rows[index + 1].number == rows[index - 1].number + 2;
        is_list
            || (is_alike
                && (classes[index] == Class::Figures
                    || (classes[index] == Class::Words && has_no_gap)))
    };
    // Other rows there are scored only once for each way that they and their neighbours are laid out.
    let layout = |at: usize| {
        let has_gap = rows[at].number > rows[at - 1].number + 1;
        (
            classes[at],
            rows[at].start(),
            rows[at].width().min(4),
            has_gap,
        )
    };
    let mut by_layout = HashMap::default();

    let (mut indexes, mut items, mut was_plain) = (Vec::new(), Vec::new(), false);
    for index in 0..rows.len() {
        let is_plain = is_deep(index) && !is_told(index) && is_plain(index);
        if std::mem::replace(&mut was_plain, is_plain) && is_plain {
            continue;
        }
        reader.progress.check()?;
        let mut scores = Scores::default();
        if is_plain {
            scores = only(scores, |state| state == DATA);
        } else if is_list && !is_told(index) {
            scores[if index == 0 { HEADER } else { DATA }] = LIST;
        } else if is_deep(index) {
            let known = by_layout.entry([index - 1, index, index + 1].map(layout));
            scores = *known.or_insert_with(|| score(all, index, reader));
        } else {
            scores = score(all, index, reader);
        }
        if all.opens_first_panel(index) {
            scores[TIER] -= FIRST_PANEL;
        }
        if all.continues_figures(index) {
            scores[NOTE] -= LOSS_OF_FIGURES;
        }
        indexes.push(index);
        items.push(scores);
    }
    Ok((indexes, items))
}

fn score(all: &RowSigns, index: usize, reader: &Reader) -> Scores {
    let [above, own, below] = [index.wrapping_sub(1), index, index + 1].map(|it| all.signs(it));
    let ([class, zone], cols) = (all.contexts(index), all.sheet.area.cols);
    let contexts = [
        ("row", own),
        (&class, own),
        (&zone, own),
        ("row.above", above),
        ("row.below", below),
    ];
    let row = all.rows[index].number;
    reader.score(
        format_args!("row {row} {} {}", cols.first, cols.last),
        &contexts,
    )
}

/// The states that the corrections leave to a row.
fn allowed(
    row: u32,
    is_above_figures: bool,
    holding: Holding,
    reader: &Reader,
) -> &'static [usize] {
    let corrections = reader.corrections;
    let follows_header = row > 1 && corrections.row(row - 1) == Some(RowRole::Header);
    match corrections.row(row) {
        Some(RowRole::Title) => &[TITLE],
        Some(RowRole::Header) if follows_header => &[TIER],
        Some(RowRole::Header) => &[HEADER, TIER],
        Some(RowRole::Heading) => &[HEADING],
        // A remark may stand anywhere, and does not end the table if data follows.
        Some(RowRole::Note) if is_above_figures => &[TITLE, HEADING, NOTE],
        Some(RowRole::Note) => &[HEADING, NOTE],
        Some(_) => &[DATA],
        None if corrections.parents.contains_key(&row) => &[DATA, HEADING],
        None if corrections.only_header.is_some() => &[DATA, HEADING, NOTE],
        None if holding == Holding::BareTable => &[HEADER, TIER, DATA, HEADING],
        None => &[TITLE, HEADER, TIER, DATA, HEADING, NOTE],
    }
}

/// The scores of each state after each other one.
fn order(holding: Holding, reader: &Reader) -> [Scores; STATES] {
    let may_follow = |before, state| match (before, state) {
        (TITLE, _) => state != TIER && state != NOTE,
        (HEADER | TIER, _) => matches!(state, TIER | DATA | HEADING),
        (_, TITLE | HEADER) => holding == Holding::AnyTables,
        (NOTE, _) => state == NOTE,
        _ => state != TIER,
    };
    reader.weights.transitions("row.after", &NAMES, may_follow)
}

/// Whether `other` would give another table than `state` does, and is nearly as likely.
fn is_rival(state: usize, other: usize, margin: f64) -> bool {
    match (state, other) {
        (TITLE | NOTE, TITLE | NOTE) | (DATA | HEADING, DATA | HEADING) => false,
        (TITLE | NOTE, DATA) => margin < NEAR_TO_LOSS,
        _ => ROLES[state] != ROLES[other] && margin < NEAR,
    }
}
