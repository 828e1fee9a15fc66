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

use super::describe::{delete, delete_rows, in_words};
use super::purpose::Purpose::*;
use super::trial::Trial;
use super::{crop, repair};
use crate::base::error::{Error, Result};
use crate::edits::{self, Attach, Delete, Insert, Put};
use crate::reading::{ColumnRole, RowRole};
use crate::syntax::{Line, Lines, Range};
use crate::table::Dimension::{Col, Row};
use crate::table::{Cell, Span, Table, column_letters};
use labels::LabelNames;
use leaves::Surplus;

pub(super) fn tidy(trial: &mut Trial, leaves_only: bool) -> Result<()> {
    let (start, block) = (trial.start, trial.block);
    let has = |name: &str| block.columns.iter().any(|it| it.names == [name]);
    if has("column") && has("value") {
        return Ok(());
    }
    if trial.cols(ColumnRole::Figures).is_empty() {
        let hint = "plain `tidy` cleans it; if some column does have figures, say so first, \
                    as in `ROLE COL B figure`";
        let error = Error::new("the table has no column of figures, so it has no long form");
        return Err(error.with_hint(hint));
    }
    trial.made.doubts.extend_from_slice(&block.long_doubts);
    trial.made.doubts.extend(levels::lost_indents(start, block));
    let surplus = match leaves_only && !trial.left_out.contains(&Totals) {
        true => Surplus::find(trial),
        false => Surplus::default(),
    };

    // These leave a header in the first rows, and below it nothing but rows of the table.
    trial.make(Title, crop::title(trial))?;
    crop::notes(trial)?;
    repair::join_labels(trial, &block.wrapped, labels::unmarked)?;
    labels::join_headings(trial)?;
    note_bare_rows(trial);
    trial.make(Notes, delete_rows(trial, &trial.rows(RowRole::Note)))?;
    let side_notes = Span::runs(&trial.cols(ColumnRole::Note));
    trial.make(Notes, delete(Col, &side_notes, None))?;
    let again = trial.rows(RowRole::RepeatedHeader);
    trial.make(Header, delete_rows(trial, &again))?;
    trial.make(Blanks, repair::delete_blank(trial, Row))?;
    trial.make(Blanks, repair::delete_blank(trial, Col))?;
    let flags = Lines::listing(Col, &trial.cols(ColumnRole::Flags));
    trial.make(Numbers, flags.map(|cols| Attach { cols }))?;
    if block.header.is_none() {
        add_header(trial)?;
    }

    trial.make(Trim, figures::free_of_footnotes(trial))?;
    let names = trial.header().map(Range::of_rows);
    trial.make(Trim, names.map(edits::Trim::without_marks))?;
    repair::spread_names(trial)?;
    let mut names = LabelNames::of(trial);
    trial.make(Header, delete_rows_of_names(trial))?;
    groups::fill(trial, &surplus)?;
    trial.make(Totals, surplus.delete_parts(trial))?;
    trial.make(Trim, labels::trim_labels(trial))?;
    levels::make(trial, &mut names, &surplus)?;
    trial.make(Totals, surplus.delete_rows(trial))?;
    trial.make(Totals, surplus.delete_columns(trial))?;
    trial.make(Levels, delete_wide_headings(trial))?;
    trial.make(Labels, labels::drop_leaders(trial))?;
    if trial.left_out.contains(&Unpivot) {
        return Ok(());
    }

    let names = names.all();
    trial.make(Unpivot, figures::unpivot(trial, &names)?)?;
    labels::rename(trial, &names)?;
    figures::make_numbers(trial, &names)
}

/// The rows of the header. A table that had none has been given one.
fn header(trial: &Trial) -> Span {
    trial.header().unwrap_or(Span::one(1))
}

fn has_value_in(table: &Table, row: u32, cols: &[u32]) -> bool {
    (cols.iter()).any(|&col| table.content(Cell { row, col }).value.is_some())
}

/// A row of data without figures gives no row, so its label would go unseen.
fn note_bare_rows(trial: &mut Trial) {
    let figures = trial.block.columns_that_are(ColumnRole::Figures);
    let mut bare = trial.block.rows_that_are(RowRole::Data);
    let is_left = |row| !trial.now(Row, &[row]).is_empty();
    bare.retain(|&row| !has_value_in(trial.start, row, &figures) && is_left(row));
    if !bare.is_empty() {
        let rows = in_words(Row, &bare);
        let remark = format!("the long form has nothing of {rows}, with a label and no figures");
        trial.made.remarks.push(remark);
    }
}

/// Each column of figures is named by its letter.
fn add_header(trial: &mut Trial) -> Result<()> {
    let (figures, mut values) = (trial.cols(ColumnRole::Figures), Vec::new());
    for col in 1..=trial.table.used().cols {
        let letters = figures.contains(&col).then(|| column_letters(col));
        values.push((trial.table.pool()).intern(letters.as_deref().unwrap_or("label"))?);
    }
    let insert = Insert {
        dimension: Row,
        before: Line::At(1),
        count: 1,
    };
    trial.make(Header, [insert])?;
    let remark = "there is no header, so the columns of figures go by their letters";
    trial.made.remarks.push(remark.into());
    let first = Cell { row: 1, col: 1 };
    trial.make(Header, [Put { first, values }])
}

/// A row of the header that only names the labels would give an empty column.
fn delete_rows_of_names(trial: &Trial) -> Option<Delete> {
    let (header, figures) = (trial.header()?, trial.cols(ColumnRole::Figures));
    let mut rows = Vec::from_iter(header.iter());
    rows.retain(|&row| !has_value_in(&trial.table, row, &figures));
    delete(Row, &Span::runs(&rows), None).filter(|_| Span::runs(&rows) != [header])
}

/// A heading that is left and reaches over the figures would be taken for one. Any other gives no row.
fn delete_wide_headings(trial: &Trial) -> Option<Delete> {
    let figures = trial.cols(ColumnRole::Figures);
    let mut rows = trial.rows(RowRole::Heading);
    rows.retain(|&row| has_value_in(&trial.table, row, &figures));
    delete_rows(trial, &rows)
}
