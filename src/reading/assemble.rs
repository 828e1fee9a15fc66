//! Putting together what is known of one table: its columns, its sums and its levels, in that order.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use super::block::{Block, Column, ColumnRole, Evidence, Misfit, RowRole, Total};
use super::levels::{Levels, Tree, groups};
use super::reader::Reader;
use super::rows::Frame;
use super::sheet::Origin;
use super::sums::Sums;
use super::{columns, notation};
use crate::base::error::Result;
use crate::table::{Cell, Dimension, Rect, Span};
use crate::values::names_a_part;

pub(super) fn block(frame: Frame, reader: &Reader) -> Result<Block> {
    let mut columns = columns::read(&frame, reader)?;
    let notation = notation::read(&frame, &mut columns.list, reader)?;
    let sums = Sums {
        frame: &frame,
        columns: &columns.list,
        point: notation.point,
        reader,
    };
    let mut totals = sums.of_rows()?;
    let levels = Levels {
        frame: &frame,
        columns: &columns.list,
        totals: &totals,
        reader,
    };
    let (groups, wrapped) = (levels.groups(), groups::wrapped_labels(&frame));
    let tree = levels.tree(&groups, &Vec::from_iter(wrapped.iter().map(|it| it.row)))?;
    let unsummed = add_parents(&sums, &tree.parents, &mut totals)?;
    prove_by_outermost(&sums, &tree.parents, &mut totals)?;
    let shares = shares(&sums, &tree, &totals);

    let (sheet, mut roles) = (&frame.sheet, frame.roles.clone());
    let mut set = |row: u32, role| roles[(row - sheet.top()) as usize] = role;
    for &(_, parent) in tree
        .parents
        .iter()
        .filter(|it| sheet.row(it.1).is_lone() && frame.role(it.1) == RowRole::Data)
    {
        set(parent, RowRole::Heading);
    }
    // A label in a group that heads nothing itself is an item that lacks its figures.
    let heads = BTreeSet::from_iter(tree.parents.iter().map(|it| it.1));
    for &(row, _) in tree.parents.iter().filter(|it| !heads.contains(&it.0)) {
        if frame.role(row) == RowRole::Heading && reader.corrections.row(row).is_none() {
            set(row, RowRole::Data);
        }
    }
    for total in totals.iter().filter(|it| it.evidence != Evidence::Unsure) {
        set(total.line, RowRole::Total);
    }
    totals.extend(sums.of_columns(&totals)?);
    let region = Rect {
        rows: Span::between(sheet.top(), sheet.bottom()),
        cols: Span::between(sheet.left(), sheet.right()),
    };
    let title = sheet.between(1, frame.rows.first - 1);
    Ok(Block {
        region,
        area: Rect {
            rows: frame.rows,
            cols: extent(&columns.list).unwrap_or(region.cols),
        },
        header: frame.header,
        title: title.map(|row| (row.number, sheet.joined(row))).collect(),
        roles,
        columns: columns.list,
        spreads: columns.spreads,
        totals,
        unsummed,
        shares,
        parents: tree.parents,
        nested_column: tree.column,
        groups,
        wrapped,
        point: notation.point,
        footnotes: notation.footnotes,
        long_doubts: [columns.doubts, tree.doubts, notation.doubts].concat(),
        doubts: frame.doubts,
        plain_doubts: frame.plain_doubts,
    })
}

/// The columns of the table itself.
fn extent(columns: &[Column]) -> Option<Span> {
    let own = columns.iter().filter(|it| it.role != ColumnRole::Note);
    own.map(|it| Span::one(it.number)).reduce(Span::hull)
}

/// Adds to `totals` each parent that is the sum of the rows under it, and returns the others that
/// have figures.
fn add_parents(sums: &Sums, parents: &[(u32, u32)], totals: &mut Vec<Total>) -> Result<Vec<Total>> {
    let mut known: BTreeMap<u32, Total> = totals.drain(..).map(|it| (it.line, it)).collect();
    let mut children = BTreeMap::<u32, Vec<Span>>::new();
    let has_figures = |row: u32| sums.has_figures(row);
    // From the bottom, so that a heading has its rows by the time that it hands them to its parent.
    for &(row, parent) in parents.iter().rev() {
        let is_subtotal = known.get(&row).is_some_and(|it| {
            it.evidence != Evidence::Unsure && it.parts.last().is_some_and(|parts| parts.last < row)
        });
        let own = match has_figures(row) {
            true if is_subtotal => Vec::new(),
            true => vec![Span::one(row)],
            false => children.remove(&row).unwrap_or_default(),
        };
        children.entry(parent).or_default().extend(own);
    }
    let mut unsummed = Vec::new();
    for (parent, parts) in children {
        let is_proved = known
            .get(&parent)
            .is_some_and(|it| it.evidence == Evidence::AddsUp);
        let is_data = sums.reader.corrections.is_total(Dimension::Row, parent) == Some(false);
        if is_proved || is_data || !has_figures(parent) {
            continue;
        }
        let total = sums.total(Dimension::Row, parent, Span::union(parts), true)?;
        let is_called_so = known
            .get(&parent)
            .is_some_and(|it| it.evidence != Evidence::Unsure);
        // Rows that are taken off a figure, as costs are off sales, are no parts of it.
        let is_deducted = |it: &Misfit| it.difference > it.figure && it.figure > 0.0;
        let has_deductions = !total.misfits.is_empty() && total.misfits.iter().all(is_deducted);
        if total.evidence == Evidence::Named && !has_deductions {
            unsummed.push(total.clone());
        }
        match total.evidence != Evidence::Named || is_called_so {
            true => known.insert(parent, total),
            false => known.remove(&parent),
        };
    }
    totals.extend(known.into_values());
    Ok(unsummed)
}

/// A total that does not quite add up, and that counts some row as well as its parent, is proved again
/// on the outermost rows.
fn prove_by_outermost(sums: &Sums, parents: &[(u32, u32)], totals: &mut [Total]) -> Result<()> {
    let ancestors = |row: u32| {
        successors(parent_of(parents, row), |&it| parent_of(parents, it)).take(parents.len())
    };
    for total in totals.iter_mut().filter(|it| !it.misfits.is_empty()) {
        let mut rows = BTreeSet::from_iter(total.parts.iter().flat_map(|rows| rows.iter()));
        let is_nested = |row: u32, rows: &BTreeSet<u32>| {
            ancestors(row).any(|it| rows.contains(&it) && sums.has_figures(it))
        };
        if total.evidence == Evidence::Unsure || !rows.iter().any(|&it| is_nested(it, &rows)) {
            continue;
        }
        let around = Vec::from_iter(ancestors(total.line).chain([total.line]));
        let above_first = rows.first().into_iter().flat_map(|&first| ancestors(first));
        rows.extend(Vec::from_iter(
            above_first.filter(|it| !around.contains(it)),
        ));
        let outermost = rows.iter().filter(|&&it| !is_nested(it, &rows));
        let parts = Span::union(outermost.map(|&it| Span::one(it)).collect());
        let again = sums.total(Dimension::Row, total.line, parts, true)?;
        if again.evidence == Evidence::AddsUp || total.evidence != Evidence::AddsUp {
            *total = again;
        }
    }
    Ok(())
}

fn parent_of(parents: &[(u32, u32)], row: u32) -> Option<u32> {
    let index = parents.binary_search_by_key(&row, |it| it.0);
    index.ok().map(|index| parents[index].1)
}

/// The rows that say that they are a part of another, as `of which pumped` does, and those under
/// such a row. If the parts make up the whole, they are ordinary rows.
fn shares(sums: &Sums, tree: &Tree, totals: &[Total]) -> Vec<u32> {
    let (parents, nested) = (&tree.parents, tree.column);
    let (frame, sheet) = (sums.frame, &sums.frame.sheet);
    let adds_up = |row: u32| {
        let index = totals.binary_search_by_key(&row, |it| it.line);
        index.is_ok_and(|index| totals[index].evidence == Evidence::AddsUp)
    };
    let Some(col) = sums
        .columns
        .iter()
        .rfind(|it| it.role == ColumnRole::Labels)
    else {
        return Vec::new();
    };
    let mut shares = Vec::new();
    for row in frame.body().skip(1) {
        let Cell { row: number, col } = row.cell(col.number);
        let says_so = row
            .at(col)
            .is_some_and(|it| names_a_part(&sheet.text(it)).is_some());
        let parent = parent_of(parents, number);
        let is_in_share = parent.is_some_and(|it| shares.binary_search(&it).is_ok());
        let is_told = sums.reader.corrections.row(number).is_some();
        let follows_of_which =
            parent.is_some_and(|it| it < number && frame.role(it + 1) == RowRole::Note);
        // A total's label may be merged over a further row, such as its change in percent.
        let goes_with_total = nested
            .and_then(|col| row.at(col))
            .is_some_and(|it| it.origin == Origin::Above)
            && !adds_up(number)
            && (adds_up(number - 1) || shares.last() == Some(&(number - 1)));
        if is_in_share
            || goes_with_total
            || ((says_so || follows_of_which) && !is_told && !parent.is_some_and(adds_up))
        {
            shares.push(number);
        }
    }
    shares
}
