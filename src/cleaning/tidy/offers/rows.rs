//! The offers about rows: a header that comes again, totals, groups and headings.

use super::offer::{Offer, Offers, Subject};
use crate::base::text::brief;
use crate::cleaning::tidy::describe::{by_labels, columns, in_words, picks, spans, texts};
use crate::reading::{Block, ColumnRole, Evidence, Group, RowRole};
use crate::syntax::{Clause, Condition, Lines, Range, Test};
use crate::table::{Dimension, Span, Table};

fn condition(table: &Table, block: &Block, rows: &[u32]) -> Option<Condition> {
    by_labels(
        table,
        rows,
        &block.columns_that_are(ColumnRole::Labels),
        true,
    )
}

/// `row 4 looks like a total`, `rows 4 and 7 look like totals`.
fn look_like(rows: &[u32], noun: &str) -> String {
    match (in_words(Dimension::Row, rows), rows.len()) {
        (row, 1) => format!("{row} looks like a {noun}"),
        (rows, _) => format!("{rows} look like {noun}s"),
    }
}

/// Returns whether there is one. Until it is gone, nothing else about the columns is sure.
pub(super) fn repeated_header(offers: &mut Offers, table: &Table, block: &Block) -> bool {
    let rows = block.rows_that_are(RowRole::RepeatedHeader);
    let Some(condition) = condition(table, block, &rows) else {
        return false;
    };
    let verb = if rows.len() == 1 { "is" } else { "are" };
    let reason = format!(
        "{} {verb} the header again",
        in_words(Dimension::Row, &rows)
    );
    let command = format!("DELETE ROWS WHERE {condition}");
    offers.add(Offer {
        rows,
        ..Offer::new(Subject::RepeatedHeader, reason, command)
    });
    true
}

/// The totals go first, so that a grand total is in no group, unless one has the name of its group.
pub(super) fn totals_and_groups(offers: &mut Offers, table: &Table, block: &Block) {
    if !block
        .groups
        .iter()
        .any(|group| block.role(group.label.row) == RowRole::Total)
    {
        totals(offers, table, block);
    }
    groups(offers, table, block);
}

fn totals(offers: &mut Offers, table: &Table, block: &Block) {
    let rows = block.rows_that_are(RowRole::Total);
    let finding = look_like(&rows, "total");
    let mut unsure = block
        .totals
        .iter()
        .filter(|it| it.evidence == Evidence::Unsure);
    if let Some(first) = unsure.next() {
        let others = match &Vec::from_iter(unsure.map(|total| total.line))[..] {
            [] => String::new(),
            others => format!(", and so may {}", in_words(Dimension::Row, others)),
        };
        let (row, label) = (first.line, brief(&first.label));
        let remark = format!("row {row} ({label}) may be a total or data{others}");
        let remedy = format!("`ROLE ROW {row} total` or `ROLE ROW {row} data` says which");
        offers.remarks.push(match rows.is_empty() {
            true => format!("{remark}; {remedy}"),
            false => format!("{finding}, but {remark}, so no command is offered until {remedy}"),
        });
    } else if let Some(lines) = Lines::of_spans(Dimension::Row, &spans(&rows)) {
        let command = match condition(table, block, &rows) {
            Some(condition) => format!("DELETE ROWS WHERE {condition}"),
            None if rows.len() <= 20 => format!("DELETE ROW {lines}"),
            None => {
                return offers.remarks.push(format!(
                    "{finding}, but no list of labels tells them from the data"
                ));
            }
        };
        offers.add(Offer {
            rows,
            ..Offer::new(Subject::Totals, finding, command)
        });
    }
}

/// A label in a row of its own is a heading, and has its own offer.
fn groups(offers: &mut Offers, table: &Table, block: &Block) {
    let is_on_top = |group: &Group| {
        group.label.row == group.rows.first && block.role(group.label.row) != RowRole::Heading
    };
    let by_column = block.groups.chunk_by(|a, b| a.label.col == b.label.col);
    let cols = by_column.filter(|groups| groups.iter().all(is_on_top));
    let cols = Vec::from_iter(cols.map(|groups| groups[0].label.col));
    if let Some(range) = columns(table, &cols).map(Range::of_columns) {
        let (has, nested) = if cols.len() == 1 {
            ("has", "")
        } else {
            ("have", " --nested")
        };
        let reason = format!(
            "{} {has} the name of each group only in its first row",
            in_words(Dimension::Col, &cols)
        );
        let command = format!("FILL DOWN {range}{nested}");
        offers.add(Offer {
            cols,
            ..Offer::new(Subject::Groups, reason, command)
        });
    }
}

pub(super) fn headings(offers: &mut Offers, table: &Table, block: &Block) {
    let mut rows = block.rows_that_are(RowRole::Heading);
    rows.pop_if(|row| *row == block.area.rows.last);
    let start = |&row: &u32| {
        texts(table, Dimension::Row, Span::one(row))
            .first()
            .map(|it| it.0.col)
    };
    let Some(col) = rows
        .first()
        .filter(|&&row| row == 2 || rows.len() > 1)
        .and_then(start)
    else {
        return;
    };
    let finding = look_like(&rows, "heading");
    // `SECTION` makes one level, of one column. Anything else would put rows under the wrong heading.
    let is_nested = |it: &(u32, u32)| rows.binary_search(&it.0).is_ok();
    let is_one_level = rows.windows(2).all(|pair| pair[1] > pair[0] + 1)
        && rows.iter().take(100).all(|row| start(row) == Some(col))
        && !block.parents.iter().any(is_nested);
    if !is_one_level {
        return offers.remarks.push(format!(
            "{finding}, but not of one level; `tidy --long`, on the sheet as it was imported, works out the levels"
        ));
    }
    let clause = |col: u32, test: Test| {
        Some(Clause {
            place: Some(columns(table, &[col])?.into_line()?),
            test,
        })
    };
    let figures = block.columns_that_are(ColumnRole::Figures);
    let empty = clause(
        figures.first().copied().unwrap_or(col + 1),
        Test::among([""]),
    );
    let labelled = clause(col, Test::filled()).zip(empty.clone());
    let simple = [empty.map(|it| vec![it]), labelled.map(|(a, b)| vec![a, b])];
    let mut simple = simple
        .into_iter()
        .flatten()
        .map(|clauses| Condition::new(Dimension::Row, vec![clauses]));
    let condition = simple
        .find(|it| picks(table, it, &spans(&rows)))
        .or_else(|| condition(table, block, &rows));
    if let Some((condition, name)) = condition.zip(columns(table, &[col])) {
        let command = format!("SECTION {name} section WHERE {condition}");
        offers.add(Offer {
            rows,
            ..Offer::new(Subject::Headings, finding, command)
        });
    }
}
