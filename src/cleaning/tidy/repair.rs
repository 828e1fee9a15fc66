//! The steps within a table that both kinds of `tidy` have: they delete blank lines, join labels
//! that take two rows, and give each column of a group the group's name.

use super::describe::delete_rows;
use super::purpose::Purpose::{Header, Labels};
use super::trial::Trial;
use crate::base::error::Result;
use crate::edits::{Delete, Fill, MergeRange, Replace, Selection, Set, UnmergeRange, line_texts};
use crate::reading::RowRole;
use crate::syntax::{Lines, Range};
use crate::table::Dimension::{self, Col, Row};
use crate::table::{Cell, Rect, Shape, Span, Table};

pub(super) fn delete_blank(trial: &Trial, dimension: Dimension) -> Option<Delete> {
    let block = trial.block;
    let is_filled = |&row: &u32| block.role(row) != RowRole::Blank;
    let filled = match dimension {
        Row => Vec::from_iter(block.area.rows.iter().filter(is_filled)),
        Col => Vec::from_iter(block.columns.iter().map(|it| it.number)),
    };
    // The reading knows if none is blank, which spares a look at every cell.
    let has_blanks =
        trial.now(dimension, &filled).len() as u32 != trial.table.used().along(dimension);
    has_blanks.then(|| Delete::of(dimension, Selection::Blank))
}

/// Whether a row has just one text.
pub(super) fn is_lone(table: &Table, row: u32) -> bool {
    line_texts(table, Row, row).take(2).count() == 1
}

/// Makes one row of each label that runs on into one of `ends`, whose texts `text_of` gives. The
/// row with the figures stays.
pub(super) fn join_labels(
    trial: &mut Trial,
    ends: &[Cell],
    text_of: fn(&Table, Cell) -> String,
) -> Result<()> {
    let (start, mut halves) = (trial.start, Vec::new());
    for &end in ends {
        let (table, above, col) = (&trial.table, end.row - 1, end.col);
        let whole = format!("{} {}", start.text(above, col), text_of(start, end));
        let (row, half) = if is_lone(start, above) {
            (end.row, above)
        } else {
            (above, end.row)
        };
        halves.push(half);
        let Some(place) = trial.rect_now(Cell { row, col }.into()) else {
            continue;
        };
        let old = table.content(place.top_left()).value;
        let new = table.pool().intern(&whole)?;
        // `REPLACE` finds the label again next month, but would also change any other like it.
        let column = table.column(place.cols.first, Span::between(1, table.used().rows));
        if column.iter().filter(|it| it.value == old).count() == 1 {
            let range = Range::of_columns(Lines::of(Col, place.cols));
            trial.make(Labels, [Replace { old, new, range }])?;
        } else {
            let range = place.into();
            trial.make(Labels, [Set { range, value: new }])?;
        }
    }
    trial.make(Labels, delete_rows(trial, &trial.now(Row, &halves)))
}

/// Gives each column the names that stand over it. One at the start of its columns is filled to the
/// right, and one in their middle is merged.
pub(super) fn spread_names(trial: &mut Trial) -> Result<()> {
    trial.make(Header, part_header_from_body(trial))?;
    let areas = (trial.block.spreads.iter()).filter_map(|&it| trial.rect_now(it));
    let (centred, from_the_left): (Vec<Rect>, _) =
        areas.partition(|it| trial.table.text(it.rows.first, it.cols.first).is_empty());
    let merges = centred
        .into_iter()
        .map(|it| MergeRange { range: it.into() });
    trial.make(Header, merges)?;
    let range = Shape::union(from_the_left).and_then(|it| Range::of_rects(&it.strips(Col)));
    let fill = range.map(|range| Fill {
        dimension: Col,
        range,
        is_nested: false,
    });
    trial.make(Header, fill)
}

/// A name that is merged down into the first row of the body would be taken for that row's label.
fn part_header_from_body(trial: &Trial) -> Option<UnmergeRange> {
    let (table, last) = (&trial.table, trial.header()?.last);
    let last_row = table.used().rect()?.with(Row, Span::one(last));
    let mut merges = Vec::from_iter(table.merges(&last_row.into()).iter().map(Shape::hull));
    merges.retain(|area| area.rows.last > last && area.cols.len() == 1);
    Range::of_rects(&merges).map(|range| UnmergeRange { range, fill: false })
}
