//! Proving a row or a column, on all of its figures, as the sum of others.

use super::amounts::{Amount, Precision, to_amount, to_figure};
use super::search::Found;
use crate::base::error::Result;
use crate::reading::block::{Arithmetic, ColumnRole, Evidence, Misfit, RowRole, Total};
use crate::reading::draft::BlockDraft;
use crate::table::{Cell, Dimension, Span};
use crate::values::{Kind, TotalLabel, trim};

impl BlockDraft<'_> {
    pub(super) fn amount(&self, cell: Cell) -> Option<Amount> {
        self.sheet.amount(cell, self.block.point).map(to_amount)
    }

    /// `found` says whether the line is sure to be a total, and how it comes from its parts.
    pub(super) fn prove(
        &self,
        dimension: Dimension,
        line: u32,
        parts: Vec<Span>,
        found: &Found,
    ) -> Result<Total> {
        let across = match dimension {
            Dimension::Row => self.block.columns_that_are(ColumnRole::Figures),
            Dimension::Col => self.block.rows_that_are(RowRole::Data),
        };
        let (mut adds_up, mut are_zeros, mut misfits) = (false, None, Vec::new());
        for cell in across.into_iter().map(|it| dimension.cell(line, it)) {
            self.reader.progress.check()?;
            let Some(own) = self.amount(cell) else {
                continue;
            };
            let difference = self.difference(dimension, (cell, own), &parts, found.arithmetic);
            *are_zeros.get_or_insert(true) &=
                own == 0 && (parts.is_empty() || difference == Some(0));
            match difference {
                Some(0) => adds_up |= own != 0,
                Some(difference) => misfits.push(Misfit {
                    cell,
                    figure: to_figure(own),
                    difference: to_figure(difference),
                }),
                None => {}
            }
        }
        // Zeros prove nothing beside other figures, but a total of nothing is right if it is zero.
        adds_up |= are_zeros == Some(true) && found.arithmetic == Arithmetic::Sum;
        let is_told = self.reader.corrections.is_total(dimension, line) == Some(true);
        let evidence = match adds_up {
            false if is_told => Evidence::Told,
            _ if !found.is_sure => Evidence::Unsure,
            true => Evidence::AddsUp,
            false => Evidence::Named,
        };
        Ok(Total {
            dimension,
            line,
            label: self.label(dimension, line).unwrap_or_default(),
            parts,
            arithmetic: found.arithmetic,
            evidence,
            is_told,
            has_sure_parts: found.is_plain,
            misfits,
        })
    }

    /// The figure in `cell` less the sum of its parts, or 0 if rounding explains that. `None` if it
    /// is not meant to be that sum: it lies among its parts, as a rate or a price does, or it is
    /// more than they are and one of them is withheld.
    fn difference(
        &self,
        dimension: Dimension,
        (cell, own): (Cell, Amount),
        parts: &[Span],
        arithmetic: Arithmetic,
    ) -> Option<Amount> {
        let (mut terms, mut is_withheld) = (Vec::new(), false);
        for line in parts.iter().flat_map(|span| span.iter()) {
            let part = dimension.cell(line, dimension.pick(cell.col, cell.row));
            if self.block.role(part.row) == RowRole::Data {
                let amount = self.amount(part);
                is_withheld |= amount.is_none() && self.sheet.row(part.row).has_own(part.col);
                let sign = if arithmetic == Arithmetic::Difference && line > parts[0].first {
                    -1
                } else {
                    1
                };
                terms.extend(amount.map(|amount| amount * sign));
            }
        }
        let (least, most) = (*terms.iter().min()?, *terms.iter().max()?);
        let sum = terms.iter().sum::<Amount>();
        if arithmetic == Arithmetic::Mean {
            let difference = own - sum / terms.len() as Amount;
            let is_rounded = Precision::of([own].into_iter()).explains(own, difference, 2);
            // 9 for 9.3 proves little, and is no mistake.
            let one = to_amount(1.0);
            let is_off = own % one != 0 || difference.abs() * 2 > one;
            return if is_rounded {
                Some(0)
            } else {
                is_off.then_some(difference)
            };
        }
        let difference = own - sum;
        let precision = Precision::of(terms.iter().copied().chain([own]));
        if precision.explains(own, difference, terms.len()) {
            return Some(0);
        }
        let is_explained = (least..=most).contains(&own) || (is_withheld && difference > 0);
        (!is_explained).then_some(difference)
    }

    fn label(&self, dimension: Dimension, line: u32) -> Option<String> {
        if dimension == Dimension::Col {
            return Some(self.block.column(line)?.names.join(" / "));
        }
        let words = self
            .sheet
            .row(line)
            .own()
            .filter(|it| it.kind == Kind::Word);
        let texts = words.map(|entry| trim(&self.sheet.text(entry)).into_owned());
        texts.max_by_key(|text| TotalLabel::of(text))
    }
}
