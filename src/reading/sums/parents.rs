//! What the levels add to the sums: a parent should add up the rows under it, unless those say that
//! they are only a part of it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::counted::{Counted, Whole, drop_chance};
use super::search::A_SUM;
use crate::base::doubt::DoubtKind;
use crate::base::error::Result;
use crate::reading::block::{ColumnRole, Evidence, Misfit, RowRole, Total};
use crate::reading::draft::{self, Alternative, BlockDraft};
use crate::reading::sheet::{Entry, Origin};
use crate::table::{Dimension, Span};
use crate::values::names_a_part;

impl BlockDraft<'_> {
    fn has_figures(&self, row: u32) -> bool {
        let is_figure = |it: Entry| {
            let role = self.block.column(it.col()).map(|it| it.role);
            it.kind.is_numeric() && role == Some(ColumnRole::Figures)
        };
        self.block.role(row) != RowRole::Heading && self.sheet.row(row).own().any(is_figure)
    }

    fn adds_up(&self, row: u32) -> bool {
        let total = self.block.total(Dimension::Row, row);
        total.is_some_and(|it| it.evidence == Evidence::AddsUp)
    }

    /// A parent that is the sum of the rows under it becomes a total, and any other that has figures is
    /// noted as unsummed.
    pub(in crate::reading) fn prove_parents(&mut self) -> Result<()> {
        let mut totals =
            BTreeMap::from_iter(self.block.totals.iter().map(|it| (it.line, it.clone())));
        let (counted, mut unsummed) = (Counted::by(&self.block.totals), Vec::new());
        for (parent, parts) in self.rows_under_parents() {
            let is_data = self.reader.corrections.is_total(Dimension::Row, parent) == Some(false);
            if self.adds_up(parent) || is_data || !self.has_figures(parent) {
                continue;
            }
            let total = self.prove(Dimension::Row, parent, Span::union(parts), &A_SUM)?;
            // An account may have postings of its own, beside those of the accounts under it. Zeros do
            // not show that, since any total counts them.
            let are_zeros =
                !total.misfits.is_empty() && total.misfits.iter().all(|it| it.figure == 0.0);
            if total.evidence == Evidence::Named
                && !total.is_told
                && !are_zeros
                && counted.is_beside(parent, &total.parts)
            {
                continue;
            }
            // Rows that are taken off a figure, as costs are off sales, are no parts of it.
            let is_deducted = |it: &Misfit| it.difference > it.figure && it.figure > 0.0;
            let has_deductions = !total.misfits.is_empty() && total.misfits.iter().all(is_deducted);
            if total.evidence == Evidence::Named
                && !has_deductions
                && !self.lift_rows(&total, &counted)?
            {
                unsummed.push(total.clone());
            }
            let is_called_so = totals.remove(&parent).is_some_and(|it| it.is_sure());
            if total.evidence != Evidence::Named || is_called_so {
                totals.insert(parent, total);
            }
        }
        for total in totals.values_mut().filter(|it| it.is_sure()) {
            self.mend_parts(total)?;
        }
        (self.block.totals, self.block.unsummed) = (totals.into_values().collect(), unsummed);
        let heads = HashSet::from_iter(self.block.parents.iter().map(|it| it.1));
        drop_chance(&mut self.block.totals, &heads);
        Ok(())
    }

    /// Gives a `total` the parts that the levels suggest, if it adds those up better.
    fn mend_parts(&self, total: &mut Total) -> Result<()> {
        if !total.misfits.is_empty()
            && let Some(parts) = self.outermost(total.line, Span::each(&total.parts))
        {
            let again = self.prove(Dimension::Row, total.line, parts, &A_SUM)?;
            if again.evidence == Evidence::AddsUp || total.evidence != Evidence::AddsUp {
                *total = again;
            }
        }
        // A grand total may add up parents that were too small to be sure of before their levels were known.
        let is_open = !total.has_sure_parts && total.line == self.block.area.rows.last;
        if is_open && let Some(parts) = self.outermost_above(total.line) {
            let again = self.prove(Dimension::Row, total.line, parts, &A_SUM)?;
            if again.evidence == Evidence::AddsUp && again.misfits.len() <= total.misfits.len() {
                *total = again;
                total.has_sure_parts = true;
            }
        }
        Ok(())
    }

    /// Moves the rows under a `parent` to the total that counts it, if they add up to that one, as the
    /// states do that are indented below the last of a country's regions. Returns whether it did.
    fn lift_rows(&mut self, parent: &Total, counted: &Counted) -> Result<bool> {
        let is_untold = |rows: &Span| !self.reader.corrections.parents.contains_key(&rows.first);
        let (Some(Whole { line: whole, .. }), Some(rows)) = (
            counted.wholes(parent.line).next(),
            parent.reach().filter(is_untold),
        ) else {
            return Ok(false);
        };
        let sum = self.prove(Dimension::Row, whole, parent.parts.clone(), &A_SUM)?;
        if whole > parent.line || sum.evidence != Evidence::AddsUp || !sum.misfits.is_empty() {
            return Ok(false);
        }
        for row in self
            .block
            .parents
            .iter_mut()
            .filter(|it| it.1 == parent.line)
        {
            row.1 = whole;
        }
        let ways = [whole, parent.line].map(|row| Alternative::under(Some(row)));
        let doubt = draft::doubt(DoubtKind::Level, (Dimension::Row, rows), "", ways);
        self.block.long_doubts.push(doubt);
        Ok(true)
    }

    /// For each parent, the rows that it should add up. A heading hands its own rows on to its parent,
    /// and a subtotal below its rows does not count again.
    fn rows_under_parents(&self) -> BTreeMap<u32, Vec<Span>> {
        let mut children = BTreeMap::<u32, Vec<Span>>::new();
        for &(row, parent) in self.block.parents.iter().rev() {
            let total = self
                .block
                .total(Dimension::Row, row)
                .filter(|it| it.is_sure());
            let own = match self.has_figures(row) {
                true if total.and_then(Total::reach).is_some_and(|it| it.last < row) => Vec::new(),
                true => vec![Span::one(row)],
                false => children.remove(&row).unwrap_or_default(),
            };
            children.entry(parent).or_default().extend(own);
        }
        children
    }

    /// The rows above a `total` that are under no row with figures, without any subtotals below their
    /// parts. `None` if no row is nested.
    fn outermost_above(&self, total: u32) -> Option<Vec<Span>> {
        let reach = |row| self.block.total(Dimension::Row, row).and_then(Total::reach);
        let rows = self.body().map(|row| row.number);
        let rows =
            rows.filter(|&row| row < total && reach(row).is_none_or(|parts| parts.last > row));
        self.outermost(total, rows.collect())
    }

    /// If some of the `rows` that a `total` counts are under others of them, those that are not.
    fn outermost(&self, total: u32, rows: Vec<u32>) -> Option<Vec<Span>> {
        let mut rows = BTreeSet::from_iter(rows);
        let is_nested = |row: u32, rows: &BTreeSet<u32>| {
            let mut ancestors = self.block.ancestors(row);
            ancestors.any(|it| rows.contains(&it) && self.has_figures(it))
        };
        rows.iter().find(|&&row| is_nested(row, &rows))?;
        // The run of parts may have begun just below the first of those parents.
        let around = Vec::from_iter(self.block.ancestors(total).chain([total]));
        let above_first = self.block.ancestors(*rows.first()?);
        rows.extend(above_first.filter(|it| !around.contains(it)));
        let outermost = rows.iter().filter(|&&it| !is_nested(it, &rows));
        Some(Span::coalesce(outermost.map(|&it| Span::one(it))))
    }

    /// The rows that say that they are a part of another, as `of which pumped` does, and those under
    /// such a row. If the parts make up the whole, they are ordinary rows.
    pub(in crate::reading) fn shares(&self) -> Vec<u32> {
        let (block, mut shares) = (&self.block, Vec::new());
        let counted = Counted::by(&block.totals);
        let last_label = block
            .columns_that_are(ColumnRole::Labels)
            .pop()
            .unwrap_or(0);
        for row in self.body().skip(1) {
            let (number, parent) = (row.number, block.ancestors(row.number).next());
            let says_so = (row.at(last_label))
                .is_some_and(|it| names_a_part(&self.sheet.text(it)).is_some())
                || parent.is_some_and(|it| it < number && block.role(it + 1) == RowRole::Note);
            // A total's label may be merged over a further row, such as its change in percent.
            let label = block.nested_column.and_then(|col| row.at(col));
            let goes_with_total = label.is_some_and(|it| it.origin == Origin::Above)
                && !self.adds_up(number)
                && counted.wholes(number).next().is_none()
                && (self.adds_up(number - 1) || shares.last() == Some(&(number - 1)));
            let reaches = |parent| {
                let total = block.total(Dimension::Row, parent);
                total
                    .and_then(Total::reach)
                    .is_some_and(|it| it.last >= number)
            };
            let is_ordinary = || {
                self.reader.corrections.row(number).is_some()
                    || parent.is_some_and(|it| self.adds_up(it) && reaches(it))
            };
            if parent.is_some_and(|it| shares.binary_search(&it).is_ok())
                || goes_with_total
                || (says_so && !is_ordinary())
            {
                shares.push(number);
            }
        }
        shares
    }
}
