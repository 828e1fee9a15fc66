//! The rows that a pass has gone by and that are no totals, and the runs of them that a row adds up.

use super::precision::Precision;
use super::{Amounts, Line};
use crate::table::Span;

/// A run is sought row by row up to this length. A longer one must start where a section does.
const LONGEST_FREE_RUN: usize = 64;
/// How many starts of sections are tried.
const MOST_SECTIONS: usize = 16;

pub(super) struct Members<'a> {
    precision: &'a Precision,
    rows: Vec<u32>,
    /// The sums of none of them, of the first, of the first two and so on.
    sums: Vec<Amounts>,
    /// How many there were at the start of each section.
    sections: Vec<usize>,
}

/// How well a row fits as the sum of a run of others.
pub(super) struct Fit {
    pub(super) run: Span,
    /// How many rows of the run have figures, counted up to two.
    pub(super) terms: usize,
    /// How many digits add up. The more, the less it is chance.
    pub(super) weight: f64,
    /// Whether the run starts at a heading, a total or an end of the table.
    pub(super) is_section: bool,
}

impl<'a> Members<'a> {
    pub(super) fn new(precision: &'a Precision) -> Members<'a> {
        Members {
            precision,
            rows: Vec::new(),
            sums: vec![Amounts::default()],
            sections: vec![0],
        }
    }

    pub(super) fn start_section(&mut self) {
        self.sections.push(self.rows.len());
    }

    /// Whether some have come since the last section started.
    pub(super) fn is_in_section(&self) -> bool {
        self.sections.last() != Some(&self.rows.len())
    }

    pub(super) fn push(&mut self, line: &Line) {
        let mut sums = self.sums[self.rows.len()];
        for (sum, amount) in sums.iter_mut().zip(line.amounts) {
            *sum += amount;
        }
        self.rows.push(line.row);
        self.sums.push(sums);
    }

    fn sum(&self, start: usize, col: usize) -> f64 {
        self.sums[self.rows.len()][col] - self.sums[start][col]
    }

    /// The run of the latest members that `line` adds up best.
    pub(super) fn best_fit(&self, line: &Line) -> Option<Fit> {
        let count = self.rows.len();
        let near = (count.saturating_sub(LONGEST_FREE_RUN)..count).rev();
        let near = near.take_while(|&start| !self.is_past(line, start));
        let sections = self.sections.iter().rev().take(MOST_SECTIONS).chain([&0]);
        let mut best: Option<Fit> = None;
        for (start, is_section) in near
            .map(|it| (it, false))
            .chain(sections.map(|&it| (it, true)))
        {
            let Some(weight) = self.weight(line, start) else {
                continue;
            };
            if best.as_ref().is_none_or(|best| {
                weight > best.weight || (weight == best.weight && is_section && !best.is_section)
            }) {
                let has_figures = |at: &usize| self.sums[*at] != self.sums[at + 1];
                best = Some(Fit {
                    run: Span::between(self.rows[start], self.rows[count - 1]),
                    terms: (start..count).filter(has_figures).take(2).count(),
                    weight,
                    is_section,
                });
            }
        }
        best
    }

    /// Whether most sums from `start` on are too large already, so that a longer run cannot fit.
    fn is_past(&self, line: &Line, start: usize) -> bool {
        let (mut figures, mut too_large) = (0, 0);
        for (col, &own) in line
            .amounts
            .iter()
            .enumerate()
            .filter(|(_, own)| **own != 0.0)
        {
            figures += 1;
            let is_over = self.sum(start, col) > own * 1.02;
            too_large += usize::from(is_over && !self.precision.has_negatives[col]);
        }
        figures == 0 || too_large * 2 > figures
    }

    /// How many digits add up, if at least half of the figures are the sums from `start` on.
    fn weight(&self, line: &Line, start: usize) -> Option<f64> {
        let terms = self.rows.len() - start;
        let (mut figures, mut fitting, mut digits, mut previous) = (0, 0, 0.0, 0.0);
        for (col, &own) in line
            .amounts
            .iter()
            .enumerate()
            .filter(|(_, own)| **own != 0.0)
        {
            figures += 1;
            let error = (self.sum(start, col) - own).abs();
            if let Some(agreeing) = self.precision.agreeing_digits(col, own, error, terms) {
                fitting += 1;
                // The same number again makes chance no less likely.
                if own != std::mem::replace(&mut previous, own) {
                    digits += agreeing;
                }
            }
        }
        (terms > 0 && fitting > 0 && fitting * 2 >= figures).then_some(digits)
    }
}
