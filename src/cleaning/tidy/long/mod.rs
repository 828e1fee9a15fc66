//! `tidy --long`: the steps from a report to one value a row.
//!
//! The header keeps its rows until `UNPIVOT` turns them into columns, so every step before that
//! names its columns by letter. Looks and footnote marks stay with the cells of the report, so
//! whatever needs them comes before any step that makes new cells.

mod figures;
mod groups;
mod labels;
mod leaves;

use super::by_labels::delete_rows;
use super::choose;
use super::frame::{delete_blank, delete_title_and_notes};
use super::offers::Offers;
use super::spelling::{column_list, rows_named};
use super::trial::Trial;
use super::{spread, wrapped};
use crate::anatomy::{Anatomy, Block, ColumnRole, Row, RowRole};
use crate::base::error::{Error, Result};
use crate::base::phrase::count;
use crate::table::{Dimension, Span, column_letters};
use crate::values::names_a_part;

/// Makes the steps, and returns where they were unsure. `anatomy` is that of the trial's table.
pub(super) fn tidy(trial: &mut Trial, anatomy: &Anatomy, leaves_only: bool) -> Result<Offers> {
    let mut doubts = Vec::new();
    let mut block = bare_table(trial, anatomy, &mut doubts)?;
    if is_long_already(&block) {
        return Ok(Offers::default());
    }
    let header = block.header().unwrap_or(Span::one(1));
    let mut columns = Columns {
        labels: block.columns_that_are(ColumnRole::Labels),
        figures: block.columns_that_are(ColumnRole::Figures),
    };
    let Some(&first_figures) = columns.figures.first() else {
        let error = Error::new("the table has no column of figures, so it has no long form");
        return Err(
            error.with_hint("plain `tidy` cleans it, and `UNPIVOT` turns any columns into rows")
        );
    };
    let point = figures::decimal_mark(&block, &mut doubts);
    if leaves_only && leaves::delete_partial_rows(trial, &block, &columns, &mut doubts)? {
        block = trial.anatomy()?.of_header(header);
    }
    let totals = if leaves_only {
        block.total_columns()
    } else {
        Vec::new()
    };
    let totals: Vec<usize> = totals
        .iter()
        .filter_map(|it| columns.figures.binary_search(it).ok())
        .collect();

    figures::free_of_footnotes(trial, header, &columns)?;
    labels::trim_header(trial, &block, header)?;
    spread::fill_gaps(trial, header.len(), first_figures - 1)?;
    let names = labels::make_levels(trial, &block, &mut columns, leaves_only, &mut doubts)?;
    if leaves_only {
        leaves::delete_total_rows(trial, &block, header, &mut doubts)?;
        leaves::delete_total_columns(trial, header, &mut columns, &totals)?;
    }
    figures::unpivot(trial, header, &columns, &names, point, &mut doubts)?;
    Ok(Offers {
        list: Vec::new(),
        doubts,
    })
}

/// Where the columns stand in the trial's table, as steps add and delete some.
struct Columns {
    labels: Vec<u32>,
    figures: Vec<u32>,
}

/// Leaves a header in the first rows, and below it nothing but rows of the table.
fn bare_table(trial: &mut Trial, anatomy: &Anatomy, doubts: &mut Vec<String>) -> Result<Block> {
    let steps = trial.steps.len();
    let mut block = only_table(trial, anatomy)?;
    let filled = block.filled_columns();
    let mut rows = block.sheet().between(block.top(), block.last()).count() as u32;
    delete_title_and_notes(trial, &block)?;
    rows -= wrapped::join_labels(trial, &block, wrapped::Marks::Dropped)?;
    let mut header = block
        .header()
        .map_or(0, |it| block.sheet().within(it).count() as u32);
    delete_blank(trial, Dimension::Row, rows)?;
    let aside = block.columns_that_are(ColumnRole::Aside);
    if !aside.is_empty() {
        let line = format!("DELETE COL {}", column_list(&aside, None));
        trial.make(
            &line,
            format!(
                "deleted {} of notes beside the table",
                count(aside.len(), "column")
            ),
        )?;
    }
    delete_blank(trial, Dimension::Col, (filled.len() - aside.len()) as u32)?;
    if header == 0 {
        add_header(trial)?;
        doubts.push("there is no header, so the columns of figures go by their letters".into());
        header = 1;
    }
    let header = Span::between(1, header);
    if trial.steps.len() > steps || block.header() != Some(header) {
        block = trial.anatomy()?.of_header(header);
    }
    let flags = block.columns_that_are(ColumnRole::Flags);
    if !flags.is_empty() {
        let summary = format!(
            "put the flags of {} beside their figures",
            count(flags.len(), "column")
        );
        trial.make(&format!("ATTACH {}", column_list(&flags, None)), summary)?;
        block = trial.anatomy()?.of_header(header);
    }
    if delete_fillers(trial, &block)? {
        block = trial.anatomy()?.of_header(header);
    }
    Ok(block)
}

/// Tables that only say one header again, as after a page break, are one. Of others, the user chooses.
fn only_table(trial: &mut Trial, anatomy: &Anatomy) -> Result<Block> {
    let mut tables = anatomy.tables();
    let names = |table: &Block| {
        let cols = table.filled_columns().into_iter();
        Vec::from_iter(cols.map(|col| (col, table.names(col))))
    };
    let goes_on = |table: &Block| table.title().is_none() && names(table) == names(&tables[0]);
    if tables.len() > 1 && !tables[1..].iter().all(goes_on) {
        let error = Error::new(format!(
            "the sheet has {} tables, and a long form is of one",
            tables.len()
        ));
        return Err(
            error.with_hint("`tables` lists them, and `tidy --long --table 1` takes the first")
        );
    }
    let Some(table) = tables.pop().filter(|_| tables.is_empty()) else {
        return Ok(anatomy.whole());
    };
    match table.area().filter(|_| !table.is_whole_sheet()) {
        Some(area) => {
            choose::keep_only(trial, anatomy.sheet(), &table, area)?;
            Ok(trial.anatomy()?.whole())
        }
        None => Ok(table),
    }
}

fn add_header(trial: &mut Trial) -> Result<()> {
    let letters = (2..=trial.table.used().cols).map(column_letters);
    let names = Vec::from_iter(letters).join(" ");
    trial.make("INSERT ROW 1", "made room for a header".into())?;
    trial.make(
        &format!("PUT A1 label {names}"),
        "named the columns by their letters".into(),
    )
}

/// Deletes the rows that say the header again, or only say `of which:`. Returns whether there were any.
fn delete_fillers(trial: &mut Trial, block: &Block) -> Result<bool> {
    let is_filler = |row: &Row| match row.is_lone() {
        true => row
            .own()
            .all(|it| names_a_part(&block.sheet().text(it)) == Some("")),
        false => block.repeats_header(*row),
    };
    let rows: Vec<u32> = block
        .rows()
        .filter(is_filler)
        .map(|row| row.number)
        .collect();
    let Some(&first) = rows.first() else {
        return Ok(false);
    };
    let what = match block.role(first) {
        RowRole::RepeatedHeader => "said the header again",
        _ => "only led on to the parts of the row above",
    };
    let summary = format!("deleted {}, which {what}", rows_named(&rows));
    delete_rows(trial, block, &rows, summary)?;
    Ok(true)
}

fn is_long_already(block: &Block) -> bool {
    let has = |name: &str| (1..=block.sheet().right()).any(|col| block.names(col) == [name]);
    has("column") && has("value")
}
