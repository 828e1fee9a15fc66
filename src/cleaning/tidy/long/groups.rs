//! The steps that give a group's label to each of its rows.

use super::leaves::Surplus;
use crate::base::error::Result;
use crate::cleaning::tidy::describe::below_header;
use crate::cleaning::tidy::purpose::Purpose::Labels;
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Fill, MergeRange, Put, Set};
use crate::reading::{ColumnRole, Group};
use crate::syntax::Range;
use crate::table::Dimension::{Col, Row};
use crate::table::{Cell, Rect, Span};
use crate::values::TotalLabel;

pub(super) fn fill(trial: &mut Trial, surplus: &Surplus) -> Result<()> {
    for group in &trial.block.groups {
        trial.make(Labels, name_subtotal(trial, group, surplus))?;
    }
    let (mut cols, mut ungrouped) = (Vec::new(), Vec::new());
    for groups in (trial.block.groups).chunk_by(|a, b| a.label.col == b.label.col) {
        if groups.iter().all(|it| it.label.row == it.rows.first) {
            cols.push(groups[0].label.col);
            ungrouped.extend(gaps_outside(trial, groups, surplus));
        } else {
            // A label in the middle of its group is merged over it, as its borders show it.
            for Group { label, rows } in groups {
                let area = trial.rect_now(Rect::column(label.col, *rows));
                trial.make(Labels, area.map(|it| MergeRange { range: it.into() }))?;
            }
        }
    }
    let cols = trial.now(Col, &cols);
    let fill = below_header(trial, &cols, false).map(|range| Fill {
        dimension: Row,
        range,
        is_nested: cols.len() > 1,
    });
    trial.make(Labels, fill)?;

    // The fill has an open end for next month, and so also reaches a row such as a grand total.
    let ungrouped = ungrouped.into_iter().filter_map(|it| trial.rect_now(it));
    let reached = Vec::from_iter(ungrouped.filter(|&it| trial.table.first_value(it).is_some()));
    let empty = Range::of_rects(&reached).map(|range| Set { range, value: None });
    trial.make(Labels, empty)
}

/// A bare `Subtotal` in the column of the groups would not say whose it is. So it moves to the next
/// column, and the group's name takes its place.
fn name_subtotal(trial: &Trial, group: &Group, surplus: &Surplus) -> Option<Put> {
    let (table, row, col) = (trial.start, group.rows.last + 1, group.label.col);
    let total = trial.block.total(Row, row).filter(|_| !surplus.has(row))?;
    let is_its_own = total
        .parts
        .first()
        .is_some_and(|it| group.rows.contains(it.first));
    let is_bare = TotalLabel::of(&table.text(row, col)) == Some(TotalLabel::Is);
    let has_room = table.text(row, col + 1).is_empty()
        && trial.block.column(col + 1)?.role == ColumnRole::Labels;
    if !(is_its_own && is_bare && has_room) {
        return None;
    }
    let first = trial.rect_now(Cell { row, col }.into())?.top_left();
    let values = [group.label, Cell { row, col }].map(|it| table.content(it).value);
    let values = values.into();
    Some(Put { first, values })
}

/// The empty cells in the column of `groups` whose rows are in none of them, and are to stay.
fn gaps_outside(trial: &Trial, groups: &[Group], surplus: &Surplus) -> Vec<Rect> {
    let (col, grouped) = (
        groups[0].label.col,
        Vec::from_iter(groups.iter().map(|it| it.rows)),
    );
    let outside = (trial.block.body().into_iter()).flat_map(|body| body.without(&grouped));
    let mut rows = Vec::from_iter(outside.flat_map(Span::iter));
    rows.retain(|&row| trial.start.content(Cell { row, col }).value.is_none() && !surplus.has(row));
    let cols = Span::one(col);
    Vec::from_iter(
        Span::runs(&rows)
            .into_iter()
            .map(|rows| Rect { rows, cols }),
    )
}
