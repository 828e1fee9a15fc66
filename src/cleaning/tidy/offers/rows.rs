//! The offers about rows: a header that comes again, totals, and headings.

use super::offer::{Offer, Offers, Subject};
use crate::anatomy::{Block, ColumnRole, Row, RowRole};
use crate::base::error::Result;
use crate::base::text::brief;
use crate::cleaning::tidy::by_labels::by_labels;
use crate::cleaning::tidy::spelling::{column_list, rows_named};
use crate::cleaning::tidy::trial::Trial;
use crate::values::Kind;

/// Returns whether there is one. Until it is gone, nothing else about the columns is sure.
pub(super) fn repeated_header(offers: &mut Offers, trial: &Trial, block: &Block) -> Result<bool> {
    let rows = block.rows_that_are(RowRole::RepeatedHeader);
    let Some(condition) = by_labels(trial, block, &rows, Some(&trial.table))? else {
        return Ok(false);
    };
    let verb = if rows.len() == 1 { "is" } else { "are" };
    let reason = format!("{} {verb} the header again", rows_named(&rows));
    let command = format!("DELETE ROWS WHERE {condition}");
    offers.add(Offer {
        rows,
        ..Offer::new(Subject::RepeatedHeader, reason, command)
    });
    Ok(true)
}

pub(super) fn totals(offers: &mut Offers, trial: &Trial, block: &Block) -> Result<()> {
    let rows = block.rows_that_are(RowRole::Total);
    let finding = match rows.len() {
        1 => format!("{} looks like a total", rows_named(&rows)),
        _ => format!("{} look like totals", rows_named(&rows)),
    };
    let unsure = block.rows_that_are(RowRole::Unsure);
    if let Some(&first) = unsure.first() {
        let mut words = block
            .sheet()
            .row(first)
            .own()
            .filter(|it| it.kind == Kind::Word);
        let label = words
            .next_back()
            .map(|it| format!(" ({})", brief(&block.sheet().text(it))));
        let others = match unsure.len() {
            1 => String::new(),
            _ => format!(", and so may {}", rows_named(&unsure[1..])),
        };
        let doubt = format!(
            "row {first}{} may be a total or data{others}",
            label.unwrap_or_default()
        );
        offers.doubts.push(match rows.is_empty() {
            true => doubt,
            false => format!("{finding}, but {doubt}, so no command is offered for them"),
        });
    } else if let Some(condition) = by_labels(trial, block, &rows, Some(&trial.table))? {
        let command = format!("DELETE ROWS WHERE {condition}");
        offers.add(Offer {
            rows,
            ..Offer::new(Subject::Totals, finding, command)
        });
    } else if !rows.is_empty() {
        let doubt = format!("{finding}, but no list of labels tells them from the data");
        offers.doubts.push(doubt);
    }
    Ok(())
}

pub(super) fn headings(offers: &mut Offers, trial: &Trial, block: &Block) -> Result<()> {
    let sheet = block.sheet();
    let mut rows = block.rows_that_are(RowRole::Heading);
    rows.pop_if(|row| *row == sheet.bottom());
    let Some(first) = rows.first().map(|&row| sheet.row(row)) else {
        return Ok(());
    };
    let figures = block.columns_that_are(ColumnRole::Figures);
    let is_pattern = if !figures.is_empty() || first.width() > 1 {
        first.number == 2 || rows.len() > 1
    } else {
        let has_members = |row: &u32| sheet.row(row + 1).width() > 1;
        first.number == 2 && rows.len() > 1 && rows.iter().all(has_members)
    };
    if !is_pattern {
        return Ok(());
    }
    let finding = match rows.len() {
        1 => format!("{} looks like a heading", rows_named(&rows)),
        _ => format!("{} look like headings", rows_named(&rows)),
    };
    // `SECTION` makes one level, of one column. Anything else would put rows under the wrong heading.
    let col = first.start();
    let lacks_figures =
        |row: Row| !figures.is_empty() && figures.iter().all(|&it| row.at(it).is_none());
    let has_others = block
        .rows()
        .any(|row| !row.is_lone() && row.has_own(col) && lacks_figures(row));
    let is_one_level = rows.windows(2).all(|pair| pair[1] > pair[0] + 1)
        && rows.iter().all(|&row| sheet.row(row).start() == col);
    if has_others || !is_one_level {
        let doubt = format!(
            "{finding}, but not of one level; `tidy --long`, on the sheet as it was imported, works out the levels"
        );
        offers.doubts.push(doubt);
        return Ok(());
    }
    let name = |col: u32| column_list(&[col], Some(&trial.table));
    let empty = format!(
        "{} = EMPTY",
        name(block.first_value_column().unwrap_or(col + 1))
    );
    let labelled = format!("{} != EMPTY AND {empty}", name(col));
    let mut condition = None;
    for candidate in [empty, labelled] {
        if condition.is_none() && trial.picks(&candidate, &rows)? {
            condition = Some(candidate);
        }
    }
    if condition.is_none() {
        condition = by_labels(trial, block, &rows, Some(&trial.table))?;
    }
    if let Some(condition) = condition {
        let command = format!("SECTION {} section WHERE {condition}", name(col));
        offers.add(Offer {
            rows,
            ..Offer::new(Subject::Headings, finding, command)
        });
    }
    Ok(())
}
