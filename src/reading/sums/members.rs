//! The lines that a pass has gone by, and the run of them that the next line adds up best.
//!
//! A total takes the place of its parts here, so a grand total is a short run of subtotals.

use std::ops::Range;

use foldhash::HashMap;

use super::amounts::{Amount, Precision};

/// A run of up to so many lines may start anywhere. A longer one must start where a section does.
pub(super) const LONGEST_FREE_RUN: usize = 64;
/// How many starts of sections are tried.
const MOST_SECTIONS: usize = 16;
/// A whole section of at least so many lines may be nearly added up: some figures are withheld, or
/// a territory is listed that the country does not count.
const FEWEST_NEAR: usize = 5;

pub(super) struct Members<'a> {
    /// One for each series.
    precisions: &'a [Precision],
    /// The index of each member among the lines, and whether it is a total.
    pub(super) lines: Vec<(usize, bool)>,
    /// For each series, the sums of none of them, of the first, of the first two and so on.
    sums: Vec<Amount>,
    /// How many there were at the start of each section.
    sections: Vec<usize>,
    /// And at each blank row. A run may start there as at a section, but need not.
    pub(super) gaps: Vec<usize>,
}

/// How well a line fits as the sum of the members from `start` on.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) start: usize,
    /// How many of them have figures.
    pub(super) terms: usize,
    /// How many digits add up, less for each figure that does not.
    pub(super) digits: f64,
    /// The share of its figures that add up.
    pub(super) share: f64,
    /// Whether the run starts at a heading, a total or an end of the table.
    pub(super) is_section: bool,
    /// Whether some figure is only near its sum.
    pub(super) is_rough: bool,
}

impl<'a> Members<'a> {
    pub(super) fn new(precisions: &'a [Precision]) -> Members<'a> {
        Members {
            precisions,
            lines: Vec::new(),
            sums: vec![0; precisions.len()],
            sections: vec![0],
            gaps: Vec::new(),
        }
    }

    pub(super) fn start_section(&mut self) {
        if self.section_start() < self.lines.len() {
            self.sections.push(self.lines.len());
        }
    }

    pub(super) fn section_start(&self) -> usize {
        self.sections.last().copied().unwrap_or(0)
    }

    pub(super) fn push(&mut self, index: usize, amounts: &[Amount], is_total: bool) {
        let before = self.sums.len() - amounts.len();
        for (series, amount) in amounts.iter().enumerate() {
            self.sums.push(self.sums[before + series] + amount);
        }
        self.lines.push((index, is_total));
    }

    /// Puts a total in the place of the members from `start` on, and returns their indexes.
    pub(super) fn replace(&mut self, start: usize, index: usize, amounts: &[Amount]) -> Vec<usize> {
        let parts = self.lines.drain(start..).map(|it| it.0).collect();
        self.sums.truncate((start + 1) * amounts.len());
        for starts in [&mut self.sections, &mut self.gaps] {
            starts.truncate(starts.partition_point(|&it| it <= start));
        }
        self.start_section();
        self.push(index, amounts, true);
        self.start_section();
        parts
    }

    fn sums_before(&self, member: usize) -> &[Amount] {
        &self.sums[member * self.precisions.len()..][..self.precisions.len()]
    }

    fn sums(&self, run: Range<usize>) -> impl Iterator<Item = Amount> {
        let sums = self
            .sums_before(run.end)
            .iter()
            .zip(self.sums_before(run.start));
        sums.map(|(through, before)| through - before)
    }

    /// The run of the latest members that `own` adds up best. With `is_free`, it need not start where
    /// a section does. With `may_be_near`, a whole section will do that it nearly adds up.
    pub(super) fn best_fit(&self, own: &[Amount], is_free: bool, may_be_near: bool) -> Option<Fit> {
        let count = self.lines.len();
        let reach = if is_free { LONGEST_FREE_RUN } else { 0 };
        let free = (count.saturating_sub(reach)..count).rev();
        let free = free.take_while(|&start| !self.is_past(own, start));
        let sections = self.sections[1..].iter().rev().take(MOST_SECTIONS);
        let gaps = self.gaps.iter().rev().take(MOST_SECTIONS);
        let sections = sections
            .chain([&0])
            .chain(gaps.filter(|&it| count - it >= FEWEST_NEAR));
        let of_section = |&start: &usize| {
            let near = || {
                self.fit(own, start..count, true)
                    .filter(|it| it.share >= 0.5)
            };
            let near = (may_be_near && count - start >= FEWEST_NEAR)
                .then(near)
                .flatten();
            let fit = near.or_else(|| self.fit(own, start..count, false))?;
            Some(Fit {
                is_section: true,
                ..fit
            })
        };
        let free = free.filter_map(|start| self.fit(own, start..count, false));
        let fits = sections.filter_map(of_section).chain(free);
        fits.reduce(|best, fit| if fit.digits > best.digits { fit } else { best })
    }

    /// The fit of the several members of the latest section, if each figure of `own` is their sum.
    pub(super) fn section_fit(&self, own: &[Amount]) -> Option<Fit> {
        let fit = self.fit(own, self.section_start()..self.lines.len(), false)?;
        (fit.terms > 1 && fit.share >= 1.0).then_some(Fit {
            is_section: true,
            ..fit
        })
    }

    /// The latest member of which `own` is left, in most series and in so many `digits`, when all after it
    /// are taken off. It is one of the last `reach`.
    pub(super) fn minuend(&self, own: &[Amount], reach: usize, digits: f64) -> Option<usize> {
        let count = self.lines.len();
        let mut starts = (count.saturating_sub(reach)..count.saturating_sub(1)).rev();
        starts.find(|&start| {
            let taken_off = Vec::from_iter(
                self.sums(start..start + 1)
                    .zip(own)
                    .map(|(it, own)| it - own),
            );
            let fit = self.fit(&taken_off, start + 1..count, false);
            fit.is_some_and(|it| it.share >= 0.5 && it.digits >= digits)
        })
    }

    /// A run of several members anywhere that `own` adds up in most series, and exactly in `series`.
    /// `starts` are the [`Members::starts`] of that series.
    pub(super) fn fit_anywhere(
        &self,
        own: &[Amount],
        series: usize,
        starts: &HashMap<Amount, usize>,
    ) -> Option<(Fit, Range<usize>)> {
        let runs = (2..=self.lines.len()).filter_map(|end| {
            let start = *starts.get(&(self.sums_before(end)[series] - own[series]))?;
            (start + 2 <= end).then_some(start..end)
        });
        let mut fits = runs.filter_map(|run| Some((self.fit(own, run.clone(), false)?, run)));
        fits.find(|(fit, _)| fit.terms > 1 && fit.share >= 0.5)
    }

    /// Each member by the sum of one series before it.
    pub(super) fn starts(&self, series: usize) -> HashMap<Amount, usize> {
        let members = 0..self.lines.len();
        members
            .map(|it| (self.sums_before(it)[series], it))
            .collect()
    }

    /// Whether `own` is in most series at least as large as each member from `start` on.
    pub(super) fn are_all_below(&self, own: &[Amount], start: usize) -> bool {
        let is_largest = |&series: &usize| {
            let figure =
                |it: usize| self.sums_before(it + 1)[series] - self.sums_before(it)[series];
            own[series] != 0
                && (start..self.lines.len()).all(|it| figure(it).abs() <= own[series].abs())
        };
        (0..own.len()).filter(is_largest).count() * 2 > own.iter().filter(|&&it| it != 0).count()
    }

    /// Whether nearly all sums from `start` on are too large already, so that no longer run fits.
    fn is_past(&self, own: &[Amount], start: usize) -> bool {
        let (mut figures, mut too_large) = (0, 0);
        for ((sum, &own), precision) in self
            .sums(start..self.lines.len())
            .zip(own)
            .zip(self.precisions)
        {
            figures += usize::from(own != 0);
            too_large +=
                usize::from(own != 0 && (sum - own) * 50 > own && !precision.has_negatives);
        }
        too_large * 4 > figures * 3 || figures == 0
    }

    /// With `may_be_rough`, a sum that is within 2% counts.
    fn fit(&self, own: &[Amount], run: Range<usize>, may_be_rough: bool) -> Option<Fit> {
        let (mut figures, mut fitting, mut digits, mut previous) = (0, 0, 0.0, 0);
        let mut is_rough = false;
        for ((sum, &own), precision) in self.sums(run.clone()).zip(own).zip(self.precisions) {
            figures += usize::from(own != 0);
            let is_close = own != 0 && (sum - own).abs() * 50 <= own.abs();
            let is_exact = is_close && precision.explains(own, sum - own, run.len());
            if is_exact || (is_close && may_be_rough) {
                is_rough |= !is_exact;
                fitting += 1;
                // The same number again makes chance no less likely.
                if own != std::mem::replace(&mut previous, own) {
                    digits += precision.digits(own, sum - own);
                }
            }
        }
        if fitting == 0 {
            return None;
        }
        let has_figures = |&at: &usize| self.sums_before(at) != self.sums_before(at + 1);
        let share = fitting as f64 / figures as f64;
        Some(Fit {
            start: run.start,
            terms: run.filter(has_figures).take(100).count(),
            digits: digits * share,
            share,
            is_section: false,
            is_rough,
        })
    }
}
