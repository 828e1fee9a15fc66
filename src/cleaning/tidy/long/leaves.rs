//! `--leaves`: the steps that leave out whatever a sum would count twice.

use super::Columns;
use crate::anatomy::{Block, ColumnRole, Row, RowRole};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::text::brief;
use crate::cleaning::tidy::by_labels::{by_labels, delete_rows};
use crate::cleaning::tidy::spelling::{column_list, rows_named};
use crate::cleaning::tidy::trial::Trial;
use crate::nesting::Node;
use crate::syntax::spell_name;
use crate::table::{Cell, Dimension, Span};
use crate::values::{Kind, names_a_part};

/// Where the rows under a parent are only some of it, as after `of which`, the parent is the leaf
/// and they go. Returns whether any did.
pub(super) fn delete_partial_rows(
    trial: &mut Trial,
    block: &Block,
    columns: &Columns,
    doubts: &mut Vec<String>,
) -> Result<bool> {
    let Some(&col) = columns
        .labels
        .iter()
        .rfind(|&&col| col < columns.figures[0])
    else {
        return Ok(false);
    };
    let (sheet, point) = (block.sheet(), block.decimal_mark());
    let nodes = block.levels(col).map_or(Vec::new(), |levels| levels.nodes);
    let mut children = vec![Vec::new(); nodes.len()];
    for node in &nodes {
        // A subtotal among the children would count them twice.
        let is_subtotal = block.role(node.row) == RowRole::Total && !node.has_children;
        if let Some(parent) = node.parent.filter(|_| !is_subtotal) {
            children[parent].push(sheet.row(node.row));
        }
    }
    let is_partial = |(node, parts): (&Node, &Vec<Row>)| {
        !parts.is_empty() && falls_short(block, sheet.row(node.row), parts, &columns.figures, point)
    };
    // A part of a part goes too, so this grows as the rows are gone through.
    let mut loses_children: Vec<bool> = nodes.iter().zip(&children).map(is_partial).collect();
    let mut rows = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let says_so = names_a_part(sheet.table().pool().texts().get(node.label.text)).is_some();
        let is_only_child = node.parent.is_none_or(|parent| children[parent].len() == 1);
        if (says_so && is_only_child) || node.parent.is_some_and(|parent| loses_children[parent]) {
            loses_children[index] = true;
            rows.push(node.row);
        }
    }
    if rows.is_empty() {
        return Ok(false);
    }
    let Some(condition) = by_labels(trial, block, &rows, None)? else {
        let rows = rows_named(&rows);
        doubts.push(format!(
            "{rows} do not add up to their parents, so a sum of the result lacks the rest"
        ));
        return Ok(false);
    };
    let summary = format!(
        "left out {} that give only a part of a row above",
        count(rows.len(), "row")
    );
    trial.make(&format!("DELETE ROWS WHERE {condition}"), summary)?;
    Ok(true)
}

/// Whether the parts, which all have their figures, are clearly less than the whole in most columns.
fn falls_short(block: &Block, whole: Row, parts: &[Row], cols: &[u32], point: char) -> bool {
    let sheet = block.sheet();
    let (mut compared, mut short) = (0, 0);
    for &col in cols {
        let Some(own) = sheet.amount(whole, col, point).filter(|&own| own > 0.0) else {
            continue;
        };
        let amounts = parts
            .iter()
            .map(|&row| sheet.amount(row, col, point).filter(|&it| it >= 0.0));
        compared += 1;
        short += usize::from(
            amounts
                .sum::<Option<f64>>()
                .is_some_and(|sum| sum < own * 0.97),
        );
    }
    short * 2 > compared
}

/// The totals that were no parent of anything, and so are still there. Some show only among the
/// parents, which `before` still has, and others only without them.
pub(super) fn delete_total_rows(
    trial: &mut Trial,
    before: &Block,
    header: Span,
    doubts: &mut Vec<String>,
) -> Result<()> {
    let block = trial.anatomy()?.of_header(header);
    let label = |row: u32| {
        let mut words = block
            .sheet()
            .row(row)
            .own()
            .filter(|it| it.kind == Kind::Word);
        words
            .next_back()
            .map_or(format!("row {row}"), |it| brief(&block.sheet().text(it)))
    };
    let mut rows = block.rows_that_are(RowRole::Total);
    let col = before
        .columns_that_are(ColumnRole::Figures)
        .pop()
        .unwrap_or(1);
    for row in before.rows_that_are(RowRole::Total) {
        let key = before.sheet().table().key(Cell { row, col })?;
        rows.extend(trial.table.cell(key).map(|cell| cell.row));
    }
    rows.sort_unstable();
    rows.dedup();
    let unsure = block.rows_that_are(RowRole::Unsure).into_iter();
    for row in unsure.filter(|row| !rows.contains(row)).take(3) {
        doubts.push(format!(
            "{} may be a total, but its figures do not show it, so it stays",
            label(row)
        ));
    }
    let Some(&first) = rows.first() else {
        return Ok(());
    };
    let summary = match rows.len() {
        1 => format!("left out the total {}", label(first)),
        totals => format!("left out {totals} totals, such as {}", label(first)),
    };
    delete_rows(trial, &block, &rows, summary)
}

/// `totals` are indexes into the columns of figures.
pub(super) fn delete_total_columns(
    trial: &mut Trial,
    header: Span,
    columns: &mut Columns,
    totals: &[usize],
) -> Result<()> {
    let cols: Vec<u32> = totals.iter().map(|&index| columns.figures[index]).collect();
    if cols.is_empty() {
        return Ok(());
    }
    let by_names = |row: u32| {
        let (table, texts) = (&trial.table, trial.table.pool().texts());
        let name =
            |&col: &u32| spell_name(texts.of(table.content(Cell { row, col }).value)).into_owned();
        let mut names: Vec<String> = cols.iter().map(name).collect();
        names.sort();
        names.dedup();
        let sign = if names.len() == 1 { "=" } else { "IN" };
        format!("DELETE COLS WHERE {row} {sign} {}", names.join(" "))
    };
    let mut lines: Vec<String> = header.iter().map(by_names).collect();
    lines.push(format!("DELETE COL {}", column_list(&cols, None)));
    let summary = format!(
        "left out {} that added up others",
        count(cols.len(), "column")
    );
    let spans = Span::coalesce(cols.iter().copied().map(Span::one));
    trial.delete(Dimension::Col, &spans, lines, &summary)?;
    columns.figures.retain(|col| !cols.contains(col));
    for col in columns.labels.iter_mut().chain(&mut columns.figures) {
        *col -= cols.partition_point(|deleted| deleted < col) as u32;
    }
    Ok(())
}
