//! `tidy --long`: the steps from a report to one value a row.
//!
//! The header keeps its rows until `UNPIVOT` turns them into columns, so every step before that
//! names its columns by letter. Looks and footnote marks stay with the cells of the report, so
//! whatever needs them comes before any step that makes new cells.

mod figures;
mod groups;
mod labels;
mod leaves;
mod levels;

use super::describe::{in_words, spans};
use super::frame::{self, Marks};
use super::purpose::Purpose;
use super::trial::Trial;
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::edits::{Attach, Insert, Put};
use crate::reading::{Block, ColumnRole, RowRole};
use crate::syntax::{Line, Lines};
use crate::table::{Cell, Dimension, Rect, Span, column_letters};

pub(super) fn tidy(trial: &mut Trial, block: &Block, leaves_only: bool) -> Result<()> {
    let has = |name: &str| block.columns.iter().any(|it| it.names == [name]);
    if has("column") && has("value") {
        return Ok(());
    }
    let figures = block.columns_that_are(ColumnRole::Figures);
    if figures.is_empty() {
        return Err(Error::new("the table has no column of figures, so it has no long form").with_hint(
            "plain `tidy` cleans it; if some column does have figures, say so first, as in `ROLE COL B figure`",
        ));
    }
    trial.made.doubts.extend(block.long_doubts.iter().cloned());
    note_bare_rows(trial, block, &figures);
    leave_bare_table(trial, block)?;
    let mut header = header_now(trial, block)?;
    figures::free_of_footnotes(trial, header, &figures)?;
    labels::trim_header(trial, header)?;
    frame::part_header_from_body(trial, block)?;
    frame::spread_names(trial, block)?;
    let names = labels::names(trial, block, header);
    header = labels::delete_rows_of_names(trial, header, &figures)?;

    let going = match leaves_only {
        true => leaves::rows_to_leave_out(trial, block),
        false => Vec::new(),
    };
    groups::fill(trial, block, &going)?;
    leaves::delete_shares(trial, block, &going)?;
    labels::trim_labels(trial, block, header)?;
    let levels = levels::make(trial, block, header, &names, &going)?;
    if leaves_only {
        leaves::delete_totals(trial, block, &going)?;
        leaves::delete_columns(trial, block, header)?;
    }
    delete_headings(trial, block, &figures)?;
    let figures = trial.all_now(Dimension::Col, &figures);
    labels::drop_leaders(trial, header, &figures)?;
    let names = labels::with_levels(block, &names, levels);
    figures::unpivot(trial, block, header, &figures, &names)
}

/// A row of data without figures gives no row, so its label would go unseen.
fn note_bare_rows(trial: &mut Trial, block: &Block, figures: &[u32]) {
    let has_figures = |row: u32| {
        let is_filled = |&col: &u32| trial.start.content(Cell { row, col }).value.is_some();
        figures.iter().any(is_filled)
    };
    let mut bare = block.rows_that_are(RowRole::Data);
    bare.retain(|&row| !has_figures(row) && block.wrapped.iter().all(|it| it.row != row));
    if !bare.is_empty() {
        trial.made.remarks.push(format!(
            "the long form has nothing of {}, with a label and no figures",
            in_words(Dimension::Row, &bare)
        ));
    }
}

/// Leaves a header in the first rows, and below it nothing but rows of the table.
fn leave_bare_table(trial: &mut Trial, block: &Block) -> Result<()> {
    frame::delete_title(trial, block)?;
    frame::delete_notes(trial, block)?;
    frame::join_labels(trial, block, Marks::Dropped)?;
    let (notes, again) = (
        block.rows_that_are(RowRole::Note),
        block.rows_that_are(RowRole::RepeatedHeader),
    );
    let inner = Vec::from_iter(
        notes
            .into_iter()
            .filter(|&row| block.area.rows.contains(row)),
    );
    frame::delete_rows(trial, Purpose::Notes, (block, &inner), |rows| {
        format!("deleted the remarks in {rows}")
    })?;
    frame::delete_rows(trial, Purpose::Header, (block, &again), |rows| {
        format!("deleted {rows}, which said the header again")
    })?;
    frame::delete_blank(trial, block, Dimension::Row)?;
    let aside = trial.all_now(Dimension::Col, &block.columns_that_are(ColumnRole::Note));
    let summary = format!("deleted the notes in {}", in_words(Dimension::Col, &aside));
    trial.delete(
        Purpose::Notes,
        (Dimension::Col, &spans(&aside)),
        [],
        &summary,
    )?;
    frame::delete_blank(trial, block, Dimension::Col)?;
    let flags = trial.all_now(Dimension::Col, &block.columns_that_are(ColumnRole::Flags));
    if let Some(cols) = Lines::of_spans(Dimension::Col, &spans(&flags)) {
        let summary = format!(
            "put the flags of {} beside their figures",
            count(flags.len(), "column")
        );
        trial.make(Purpose::Numbers, Attach { cols }, summary)?;
    }
    Ok(())
}

/// The rows of the header. A table that has none is given one.
fn header_now(trial: &mut Trial, block: &Block) -> Result<Span> {
    if let Some(rows) = block
        .header
        .and_then(|rows| trial.span_now(Dimension::Row, rows))
    {
        return Ok(rows);
    }
    let name = |col: u32| {
        let column = block
            .columns
            .iter()
            .find(|it| trial.now(Dimension::Col, it.number) == Some(col));
        let is_figures = column.is_some_and(|it| it.role == ColumnRole::Figures);
        trial.table.pool().intern(&if is_figures {
            column_letters(col)
        } else {
            "label".into()
        })
    };
    let values = (1..=trial.table.used().cols)
        .map(name)
        .collect::<Result<_, _>>()?;
    let insert = Insert {
        dimension: Dimension::Row,
        before: Line::At(1),
        count: 1,
    };
    trial.make(Purpose::Header, insert, "made room for a header")?;
    let put = Put {
        first: Cell { row: 1, col: 1 },
        values,
    };
    trial.make(Purpose::Header, put, "named the columns by their letters")?;
    (trial.made.remarks)
        .push("there is no header, so the columns of figures go by their letters".into());
    Ok(Span::one(1))
}

/// A heading that is left and reaches over the figures would be taken for one. Any other gives no row.
fn delete_headings(trial: &mut Trial, block: &Block, figures: &[u32]) -> Result<()> {
    let cols = Span::between(figures[0], figures[figures.len() - 1]);
    let reaches = |&row: &u32| {
        trial
            .start
            .first_value(Rect {
                rows: Span::one(row),
                cols,
            })
            .is_some()
    };
    let mut rows = block.rows_that_are(RowRole::Heading);
    rows.retain(reaches);
    frame::delete_rows(trial, Purpose::Levels, (block, &rows), |rows| {
        format!("deleted the headings in {rows}")
    })
}
