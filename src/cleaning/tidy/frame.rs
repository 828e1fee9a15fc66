//! The steps that both kinds of `tidy` have: they take away what is around a table, join labels
//! that take two rows, and spread the names of a header.

use super::describe::{by_labels, in_words, landmarks, simple, spans, text, texts};
use super::purpose::Purpose;
use super::trial::Trial;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::edits::{Delete, Edit, Fill, MergeRange, Replace, Selection, Set, UnmergeRange};
use crate::reading::{Block, ColumnRole, RowRole};
use crate::syntax::{Condition, Line, Lines, Range, Test};
use crate::table::{Cell, Dimension, Rect, Shape, Span, Table};
use crate::values::without_marks;

pub(super) fn delete_title(trial: &mut Trial, block: &Block) -> Result<()> {
    let Some(top) = trial
        .now(Dimension::Row, block.area.rows.first)
        .filter(|&row| row > 1)
    else {
        return Ok(());
    };
    let rows = Span::between(1, top - 1);
    let (place, conditions) = match block.header {
        Some(_) => (
            "above the header",
            landmarks(&trial.table, Dimension::Row, top),
        ),
        None => (
            "above the data",
            vec![simple(Dimension::Row, None, Test::number())],
        ),
    };
    let (ways, summary) = (
        conditions.into_iter().map(Selection::Before),
        deletion(&trial.table, rows, place),
    );
    trial.delete(Purpose::Title, (Dimension::Row, &[rows]), ways, &summary)
}

/// Those below the last row of data. A blank row before them goes too.
pub(super) fn delete_notes(trial: &mut Trial, block: &Block) -> Result<()> {
    let last = trial.now(Dimension::Row, block.area.rows.last);
    let Some(rows) = last.and_then(|last| Span::new(last + 1, trial.table.used().rows)) else {
        return Ok(());
    };
    let Some((first, _)) = texts(&trial.table, Dimension::Row, rows).into_iter().next() else {
        return Ok(());
    };
    let summary = deletion(&trial.table, rows, "below the table");
    let ways = ends_of_data(trial, block).into_iter().map(Selection::After);
    if trial.try_deleting(Purpose::Notes, (Dimension::Row, &[rows]), ways, &summary)? {
        return Ok(());
    }
    let rows = Span::between(first.row, rows.last);
    let summary = deletion(&trial.table, rows, "below the table");
    let ways = landmarks(&trial.table, Dimension::Row, first.row)
        .into_iter()
        .map(Selection::From);
    trial.delete(Purpose::Notes, (Dimension::Row, &[rows]), ways, &summary)
}

/// Conditions that rows of data pass and notes may not, the most lasting first: the row has a figure,
/// or it has something in a column that the last rows of data all fill.
fn ends_of_data(trial: &Trial, block: &Block) -> Vec<Condition> {
    const SAMPLE: usize = 50;
    const MOST_TRIED: usize = 3;
    let is_data = |&row: &u32| matches!(block.role(row), RowRole::Data | RowRole::Total);
    let rows = block.area.rows.iter().rev().filter(is_data).take(SAMPLE);
    let is_full = |&col: &u32| {
        rows.clone()
            .all(|row| trial.start.content(Cell { row, col }).value.is_some())
    };
    let full = block
        .columns
        .iter()
        .skip(1)
        .map(|it| it.number)
        .filter(is_full);
    let filled = |col| simple(Dimension::Row, Some(Line::At(col)), Test::filled());
    let full = full.filter_map(|col| trial.now(Dimension::Col, col));
    let has_figures = block
        .columns
        .iter()
        .any(|it| it.role == ColumnRole::Figures);
    let figure = has_figures.then(|| simple(Dimension::Row, None, Test::figure()));
    figure
        .into_iter()
        .chain(full.take(MOST_TRIED).map(filled))
        .collect()
}

/// `deleted 3 rows above the header, with "Sales" and 1 more value`.
pub(super) fn deletion(table: &Table, rows: Span, place: &str) -> String {
    let lost = match &texts(table, Dimension::Row, rows)[..] {
        [] => String::new(),
        [(_, only)] => format!(", with {}", brief(only)),
        [(_, first), others @ ..] if others.len() > 1000 => {
            format!(", with {} and more", brief(first))
        }
        [(_, first), others @ ..] => format!(
            ", with {} and {}",
            brief(first),
            count(others.len(), "more value")
        ),
    };
    format!("deleted {} {place}{lost}", count(rows.len(), "row"))
}

/// Deletes those of the reading's `rows` that are left, by their labels if that will do. `summary`
/// gets them in words.
pub(super) fn delete_rows(
    trial: &mut Trial,
    purpose: Purpose,
    (block, rows): (&Block, &[u32]),
    summary: impl FnOnce(String) -> String,
) -> Result<()> {
    let rows = trial.all_now(Dimension::Row, rows);
    if rows.is_empty() {
        return Ok(());
    }
    let figures = trial.all_now(Dimension::Col, &block.columns_that_are(ColumnRole::Figures));
    let labels = (1..=trial.table.used().cols).filter(|col| figures.binary_search(col).is_err());
    let (labels, table) = (Vec::from_iter(labels), &trial.table);
    // A name in brackets keeps the condition off the header.
    let condition =
        by_labels(table, &rows, &labels, false).or_else(|| by_labels(table, &rows, &labels, true));
    let summary = summary(in_words(Dimension::Row, &rows));
    trial.delete(
        purpose,
        (Dimension::Row, &spans(&rows)),
        condition.map(Selection::Where),
        &summary,
    )
}

/// Makes a step only if some line is blank.
pub(super) fn delete_blank(trial: &mut Trial, block: &Block, dimension: Dimension) -> Result<()> {
    let is_filled = |&row: &u32| block.role(row) != RowRole::Blank;
    let filled = match dimension {
        Dimension::Row => Vec::from_iter(block.area.rows.iter().filter(is_filled)),
        Dimension::Col => block.columns.iter().map(|it| it.number).collect(),
    };
    let before = trial.table.used().along(dimension);
    let is_untouched = trial.made.steps.is_empty();
    let left = if is_untouched {
        filled.len()
    } else {
        trial.all_now(dimension, &filled).len()
    };
    if left as u32 == before || trial.is_left_out(Purpose::Blanks) {
        return Ok(());
    }
    let delete = Delete {
        dimension,
        selection: Selection::Blank,
    };
    let tried = Edit::new(delete).try_on(&trial.table, trial.progress)?;
    let deleted = before.saturating_sub(tried.table.used().along(dimension));
    if deleted > 0 {
        let blank = count(deleted, &format!("blank {}", dimension.noun()));
        trial.keep(Purpose::Blanks, tried, format!("deleted {blank}"));
    }
    Ok(())
}

/// What becomes of a footnote mark at the end of a label. A joined one is no longer raised.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marks {
    Kept,
    Dropped,
}

/// Makes one row of each label that runs on into the next.
pub(super) fn join_labels(trial: &mut Trial, block: &Block, marks: Marks) -> Result<()> {
    for &rest in &block.wrapped {
        let above = Cell {
            row: rest.row - 1,
            ..rest
        };
        let mut end = trial
            .start
            .pool()
            .texts()
            .of(trial.start.content(rest).value)
            .to_owned();
        if marks == Marks::Dropped {
            end = without_marks(&end, &trial.start.raised(rest)).into();
        }
        let whole = format!("{} {}", text(trial.start, above), end.trim());
        let place = trial
            .now(Dimension::Row, above.row)
            .zip(trial.now(Dimension::Col, above.col));
        let Some((row, col)) = place else { continue };
        let (old, new) = (
            trial.start.content(above).value,
            trial.table.pool().intern(&whole)?,
        );
        let summary = format!("joined the two lines of {}", brief(&whole));
        let column = trial
            .table
            .column(col, Span::between(1, trial.table.used().rows));
        match column.iter().filter(|it| it.value == old).count() {
            1 => {
                let range = Range::of_columns(Lines::of(Dimension::Col, Span::one(col)));
                trial.make(Purpose::Labels, Replace { old, new, range }, summary)?
            }
            _ => {
                let range = Rect::from(Cell { row, col }).into();
                trial.make(Purpose::Labels, Set { range, value: new }, summary)?
            }
        }
    }
    let rows = Vec::from_iter(block.wrapped.iter().map(|cell| cell.row));
    delete_rows(trial, Purpose::Labels, (block, &rows), |rows| {
        format!("deleted {rows}, which only ended a label")
    })
}

pub(super) fn spread_names(trial: &mut Trial, block: &Block) -> Result<()> {
    let now = |rect: &Rect| {
        let rows = trial.span_now(Dimension::Row, rect.rows)?;
        Some(Rect {
            rows,
            cols: trial.span_now(Dimension::Col, rect.cols)?,
        })
    };
    let starts_with_name = |rect: &Rect| {
        let (row, col) = (rect.rows.first, rect.cols.first);
        !text(&trial.table, Cell { row, col }).is_empty()
    };
    let (plain, centred): (Vec<Rect>, Vec<Rect>) = block
        .spreads
        .iter()
        .filter_map(now)
        .partition(starts_with_name);
    for range in centred.iter().filter_map(|&rect| Range::of_rects(&[rect])) {
        trial.make(
            Purpose::Header,
            MergeRange { range },
            "merged a centred name over its columns",
        )?;
    }
    let area = Shape::union(plain);
    let Some(range) = area.and_then(|area| Range::of_rects(&area.strips(Dimension::Col))) else {
        return Ok(());
    };
    let fill = Fill {
        dimension: Dimension::Col,
        range,
        is_nested: false,
    };
    trial.make(
        Purpose::Header,
        fill,
        "spread each name of a group over its columns",
    )
}

/// A name that is merged down into the first row of the body would be taken for that row's label.
pub(super) fn part_header_from_body(trial: &mut Trial, block: &Block) -> Result<()> {
    let header = block
        .header
        .and_then(|rows| trial.span_now(Dimension::Row, rows));
    let Some((rows, used)) = header.zip(trial.table.used().rect()) else {
        return Ok(());
    };
    let last = Rect {
        rows: Span::one(rows.last),
        ..used
    };
    let merges = trial
        .table
        .merges(&last.into())
        .into_iter()
        .map(|shape| shape.hull());
    let crossing =
        Vec::from_iter(merges.filter(|area| area.rows.last > rows.last && area.cols.len() == 1));
    match Range::of_rects(&crossing) {
        Some(range) => trial.make(
            Purpose::Header,
            UnmergeRange { range, fill: false },
            "parted the header from the row below it",
        ),
        None => Ok(()),
    }
}
