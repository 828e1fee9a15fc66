//! The steps that give a group's label to each of its rows.

use crate::base::error::Result;
use crate::base::text::brief;
use crate::cleaning::tidy::describe::{in_words, spans, text};
use crate::cleaning::tidy::purpose::Purpose;
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Edit, Fill, MergeRange, Set};
use crate::reading::{Block, Group};
use crate::syntax::Range;
use crate::table::{Cell, Dimension, Rect, Span};

/// `going` are the rows that will be deleted anyway, in order.
pub(super) fn fill(trial: &mut Trial, block: &Block, going: &[u32]) -> Result<()> {
    let mut from_the_top = Vec::new();
    for groups in block.groups.chunk_by(|a, b| a.label.col == b.label.col) {
        match groups
            .iter()
            .all(|group| group.label.row == group.rows.first)
        {
            true => from_the_top.push(groups),
            false => groups.iter().try_for_each(|group| merge(trial, group))?,
        }
    }
    let cols = Vec::from_iter(from_the_top.iter().map(|groups| groups[0].label.col));
    let cols = trial.all_now(Dimension::Col, &cols);
    let body = block
        .body()
        .and_then(|rows| trial.span_now(Dimension::Row, rows));
    let Some((body, range)) =
        body.and_then(|rows| Some((rows, Range::from_row(rows.first, &spans(&cols))?)))
    else {
        return Ok(());
    };
    if trial.is_left_out(Purpose::Labels) {
        return Ok(());
    }
    let fill = Fill {
        dimension: Dimension::Row,
        range,
        is_nested: cols.len() > 1,
    };
    let (before, tried) = (
        trial.table.clone(),
        Edit::new(fill).try_on(&trial.table, trial.progress)?,
    );
    let summary = format!(
        "gave each row the name of its group in {}",
        in_words(Dimension::Col, &cols)
    );
    trial.keep(Purpose::Labels, tried, summary);

    // The fill also reaches rows that are in no group, such as a grand total.
    let mut is_settled = vec![false; body.last as usize + 1];
    let mut strays = Vec::new();
    for (groups, col) in from_the_top.into_iter().zip(cols) {
        is_settled.fill(false);
        let grouped = groups
            .iter()
            .filter_map(|group| trial.span_now(Dimension::Row, group.rows));
        for row in grouped
            .flat_map(Span::iter)
            .chain(trial.all_now(Dimension::Row, going))
        {
            is_settled[row as usize] = true;
        }
        let contents = before
            .column(col, body)
            .into_iter()
            .zip(trial.table.column(col, body));
        let filled = body
            .iter()
            .zip(contents)
            .filter(|(_, (old, new))| old.value != new.value);
        let rows = Vec::from_iter(
            filled
                .map(|it| it.0)
                .filter(|&row| !is_settled[row as usize]),
        );
        strays.extend(spans(&rows).into_iter().map(|rows| Rect {
            rows,
            cols: Span::one(col),
        }));
    }
    match Range::of_rects(&strays) {
        Some(range) => trial.make(
            Purpose::Labels,
            Set { range, value: None },
            "took the names off the rows that are in no group",
        ),
        None => Ok(()),
    }
}

/// A label in the middle of its group is merged over it, as its borders show it.
fn merge(trial: &mut Trial, group: &Group) -> Result<()> {
    let Cell { col, .. } = group.label;
    let place = trial
        .span_now(Dimension::Row, group.rows)
        .zip(trial.now(Dimension::Col, col));
    let Some((rows, col)) = place else {
        return Ok(());
    };
    let summary = format!(
        "gave {} to each row between its borders",
        brief(&text(trial.start, group.label))
    );
    let range = Rect {
        rows,
        cols: Span::one(col),
    }
    .into();
    trial.make(Purpose::Labels, MergeRange { range }, summary)
}
