//! The steps that clean the labels, and the names that their columns get.

use crate::base::error::Result;
use crate::cleaning::tidy::describe::{in_words, spans, text};
use crate::cleaning::tidy::purpose::Purpose;
use crate::cleaning::tidy::trial::Trial;
use crate::edits::{Sub, Trim};
use crate::reading::{Block, ColumnRole};
use crate::syntax::{Lines, Range};
use crate::table::{Cell, Dimension, Rect, Span, Table, TextMap};
use crate::values::{trim, without_marks};

pub(super) fn trim_header(trial: &mut Trial, header: Span) -> Result<()> {
    let area = trial.table.used().rect().map(|used| Rect {
        rows: header,
        ..used
    });
    if !area.is_some_and(|area| has_padding_or_marks(&trial.table, area)) {
        return Ok(());
    }
    let trim = Trim::without_marks(Range::of_rows(header));
    trial.make(
        Purpose::Trim,
        trim,
        "took padding and footnote marks off the header",
    )
}

/// The column that nests keeps its indents, and `OUTLINE` cleans it.
pub(super) fn trim_labels(trial: &mut Trial, block: &Block, header: Span) -> Result<()> {
    let mut cols = block.columns_that_are(ColumnRole::Labels);
    cols.retain(|&col| Some(col) != block.nested_column);
    let cols = spans(&trial.all_now(Dimension::Col, &cols));
    let body = Span::new(header.last + 1, trial.table.used().rows);
    let is_untidy = |&cols: &Span| {
        body.is_some_and(|rows| has_padding_or_marks(&trial.table, Rect { rows, cols }))
    };
    match Lines::of_spans(Dimension::Col, &cols).filter(|_| cols.iter().any(is_untidy)) {
        Some(cols) => {
            let trim = Trim::without_marks(Range::of_columns(cols));
            trial.make(
                Purpose::Trim,
                trim,
                "took padding and footnote marks off the labels",
            )
        }
        None => Ok(()),
    }
}

fn has_padding_or_marks(table: &Table, area: Rect) -> bool {
    let (texts, mut is_untidy) = (table.pool().texts(), TextMap::new(table.pool()));
    let changes = |text: &str, raised: &[_]| trim(without_marks(text, raised)) != text;
    let mut raised = table
        .cells_with_raised()
        .into_iter()
        .filter(|&cell| area.overlap(cell.into()).is_some());
    table
        .values(area)
        .any(|(_, id)| *is_untidy.get_or_insert_with(id, || changes(texts.get(id), &[])))
        || raised.any(|cell| changes(texts.of(table.content(cell).value), &table.raised(cell)))
}

/// For each column of labels, what the header calls it, which may be nothing.
pub(super) fn names(trial: &Trial, block: &Block, header: Span) -> Vec<String> {
    let cols = trial.all_now(Dimension::Col, &block.columns_that_are(ColumnRole::Labels));
    let figures = trial.all_now(Dimension::Col, &block.columns_that_are(ColumnRole::Figures));
    // In a pivot table, a last row names the labels, and what is above them names the header's rows.
    let has_empty_corner = cols.first().is_some_and(|&col| {
        text(
            &trial.table,
            Cell {
                row: header.first,
                col,
            },
        )
        .is_empty()
    });
    let rows = match has_empty_corner && !names_figures(&trial.table, header.last, &figures) {
        true => Span::one(header.last),
        false => header,
    };
    let name = |&col: &u32| {
        let mut parts =
            Vec::from_iter(rows.iter().map(|row| text(&trial.table, Cell { row, col })));
        parts.retain(|part| !part.is_empty());
        parts.dedup();
        parts.join(" / ")
    };
    cols.iter().map(name).collect()
}

fn names_figures(table: &Table, row: u32, figures: &[u32]) -> bool {
    figures
        .iter()
        .any(|&col| table.content(Cell { row, col }).value.is_some())
}

/// A row of the header that only names the labels would give an empty column. Returns the rows
/// that are left.
pub(super) fn delete_rows_of_names(
    trial: &mut Trial,
    header: Span,
    figures: &[u32],
) -> Result<Span> {
    let figures = trial.all_now(Dimension::Col, figures);
    let rows = Vec::from_iter(
        header
            .iter()
            .filter(|&row| !names_figures(&trial.table, row, &figures)),
    );
    let left = Span::new(header.first, header.last - rows.len() as u32);
    let Some(left) = left.filter(|_| !trial.is_left_out(Purpose::Header)) else {
        return Ok(header);
    };
    let summary = format!(
        "deleted {} of the header, with no name for a figure",
        in_words(Dimension::Row, &rows)
    );
    trial.delete(
        Purpose::Header,
        (Dimension::Row, &spans(&rows)),
        [],
        &summary,
    )?;
    Ok(left)
}

/// A name for each column of labels, once the one that nests has become so many `levels`: `Type`,
/// `Type 2`, `Type 3`. A column with no name of its own goes on from the one before it.
pub(super) fn with_levels(block: &Block, names: &[String], levels: u32) -> Vec<(u32, String)> {
    let (mut stem, mut level, mut all) = ("label", 0, Vec::new());
    for (col, name) in block
        .columns_that_are(ColumnRole::Labels)
        .into_iter()
        .zip(names)
    {
        if !name.is_empty() && name != stem {
            (stem, level) = (name, 0);
        }
        for _ in 0..if Some(col) == block.nested_column {
            levels
        } else {
            1
        } {
            level += 1;
            all.push((
                col,
                if level == 1 {
                    stem.into()
                } else {
                    format!("{stem} {level}")
                },
            ));
        }
    }
    all
}

/// The dots that lead the eye from `Alabama......` to its figures.
pub(super) fn drop_leaders(trial: &mut Trial, header: Span, figures: &[u32]) -> Result<()> {
    const SAMPLE: u32 = 100;
    let (table, used) = (&trial.table, trial.table.used());
    let has_leader = |col: u32, row: u32| {
        let text = text(table, Cell { row, col });
        text.contains(char::is_alphanumeric)
            && ["....", ". . .", "……"]
                .iter()
                .any(|dots| text.ends_with(dots))
    };
    let rows = header.last + 1..=used.rows.min(header.last + SAMPLE);
    let labels = (1..=used.cols).filter(|col| figures.binary_search(col).is_err());
    let labels = Vec::from_iter(labels);
    let has_leaders = labels
        .iter()
        .any(|&col| rows.clone().any(|row| has_leader(col, row)));
    match Lines::of_spans(Dimension::Col, &spans(&labels)).filter(|_| has_leaders) {
        Some(cols) => {
            let sub = Sub::of("[ .…]{2,}$", "", Range::of_columns(cols))?;
            trial.make(
                Purpose::Labels,
                sub,
                "took the trailing dots off the labels",
            )
        }
        None => Ok(()),
    }
}
