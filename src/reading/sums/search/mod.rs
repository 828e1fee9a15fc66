//! Finding the lines that add up others. A line is a row, or a column with the table on its side.
//!
//! The lines are gone through forwards for totals after their parts, and backwards for totals
//! before them. A line with a word for a total only has to add up. Any other must do so in so many
//! digits that it is no chance.

mod early;
mod unproved;

use super::amounts::{Amount, Precision};
use super::members::{Fit, LONGEST_FREE_RUN, Members};
use crate::reading::block::Arithmetic;
use crate::values::TotalLabel;

/// How many digits must add up, besides those of the number of lines, to rule out chance.
const SURE_DIGITS: f64 = 6.0;
/// What a sign other than the digits is worth: the run is a whole section, the line is the last, or
/// it stands out.
const SIGN: f64 = 2.0;
/// How many will do for a line whose label says what it is.
const NAMED_DIGITS: f64 = 2.0;
/// How many digits must add up in all, where every line is in one of several groups.
const TILING_DIGITS: f64 = 3.5;
/// In a table of more lines than this, only one that shows some sign may add up any run.
const MOST_TRIED_FREELY: usize = 5000;
/// In one of more lines than this, only such a line is tried at all.
pub(super) const MOST_TRIED_BLINDLY: usize = 200_000;
/// In a table of up to so many lines, a total may stand apart from its parts.
const MOST_TRIED_APART: usize = 400;

/// A row or a column that may be a total or one of its parts.
#[derive(Clone, Copy, Default)]
pub(super) struct Candidate {
    pub(super) number: u32,
    pub(super) label: Option<TotalLabel>,
    /// Whether it is bold or in capitals, or lacks a label that the lines around it have.
    pub(super) stands_out: bool,
    /// Whether it has more labels than the line above, as the first row after a subtotal has.
    pub(super) gains_labels: bool,
    /// Whether its label is such as `Gross profit`, or it has none.
    pub(super) names_a_result: bool,
    /// Whether its label is such as `of which exports`.
    pub(super) names_a_part: bool,
    /// Whether its label is such as `Class average`.
    pub(super) names_a_mean: bool,
    /// Whether a heading stands just before it.
    pub(super) opens_section: bool,
    pub(super) follows_gap: bool,
    /// Whether the user has said that it is no total.
    pub(super) is_data: bool,
    /// Whether the word for a total is the name of its whole group, as in `Total / Men`. It is then the
    /// total of its like in the other groups, if of anything.
    pub(super) is_in_group_of_totals: bool,
}

impl Candidate {
    /// Whether anything but its figures shows that it may be a total.
    pub(super) fn has_sign(&self) -> bool {
        self.label.is_some() || self.stands_out
    }
}

#[derive(Clone)]
pub(super) struct Found {
    /// The indexes of the lines that it adds up, or should.
    pub(super) parts: Vec<usize>,
    /// Whether that is by its figures, and not only by its place.
    pub(super) fits: bool,
    /// Whether it is a total beyond doubt.
    pub(super) is_sure: bool,
    /// Whether it adds up exactly, in so many digits that its place does not matter.
    pub(super) is_plain: bool,
    pub(super) arithmetic: Arithmetic,
}

pub(super) struct Search<'a> {
    lines: &'a [Candidate],
    /// For each line, a figure of each series.
    amounts: &'a [Amount],
    precisions: &'a [Precision],
    /// The share of a line's figures that must add up.
    least_share: f64,
    /// For each line, what it has been found to be.
    found: Vec<Option<Found>>,
    /// For each line, the total that was settled early with it for a part. It is no sum of the other parts.
    counted: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Forwards,
    Backwards,
}

const BOTH_WAYS: [Direction; 2] = [Direction::Forwards, Direction::Backwards];

impl<'a> Search<'a> {
    /// For each line, whether it is or may be a total.
    pub(super) fn run(
        lines: &[Candidate],
        amounts: &[Amount],
        least_share: f64,
    ) -> Vec<Option<Found>> {
        let width = amounts.len() / lines.len().max(1);
        let series = |nth| Precision::of(amounts.iter().skip(nth).step_by(width).copied());
        let precisions = Vec::from_iter((0..width).map(series));
        let found = vec![None; lines.len()];
        let mut search = Search {
            lines,
            amounts,
            precisions: &precisions,
            least_share,
            found,
            counted: vec![None; lines.len()],
        };
        search.settle_early();
        for direction in BOTH_WAYS {
            search.pass(direction);
            if lines.len() <= MOST_TRIED_FREELY {
                search.tile(direction);
            }
        }
        if lines.len() <= MOST_TRIED_APART {
            search.find_apart();
        }
        // A total may add up only once those among its parts are known.
        if search.found.iter().any(Option::is_some) {
            BOTH_WAYS
                .into_iter()
                .for_each(|direction| search.pass(direction));
        }
        search.find_empty();
        search.place_the_named();
        search.found
    }

    fn amounts(&self, index: usize) -> &'a [Amount] {
        &self.amounts[index * self.precisions.len()..][..self.precisions.len()]
    }

    fn indexes(&self, direction: Direction) -> impl Iterator<Item = usize> + use<> {
        let count = self.lines.len();
        (0..count).map(move |step| match direction {
            Direction::Forwards => step,
            Direction::Backwards => count - 1 - step,
        })
    }

    /// The totals that are beyond doubt, each with its index.
    fn sure(&self) -> impl Iterator<Item = (usize, &Found)> {
        let all = self.found.iter().enumerate();
        all.filter_map(|(index, it)| Some((index, it.as_ref().filter(|it| it.is_sure)?)))
    }

    /// For each line, such a total that has it for a part.
    fn wholes(&self) -> Vec<Option<usize>> {
        let mut wholes = vec![None; self.lines.len()];
        for (index, found) in self.sure() {
            for &part in &found.parts {
                wholes[part] = Some(index);
            }
        }
        wholes
    }

    /// The digits that rule out chance among so many lines.
    fn needed(&self) -> f64 {
        SURE_DIGITS + (self.lines.len() as f64).log10()
    }

    /// Moves on to a line. A total that is known already takes the place of its parts, or is left out
    /// if they are elsewhere. Returns whether it was one.
    fn enter(&self, index: usize, direction: Direction, members: &mut Members) -> bool {
        let opener = index + usize::from(direction == Direction::Backwards);
        match self.lines.get(opener) {
            Some(line) if line.opens_section => members.start_section(),
            Some(line) if line.follows_gap => members.gaps.push(members.lines.len()),
            _ => {}
        }
        let Some(found) = self.found[index].as_ref().filter(|it| it.is_sure) else {
            return false;
        };
        let start = members.lines.len().saturating_sub(found.parts.len());
        let latest = members.lines[start..].iter().map(|it| it.0);
        if !found.parts.is_empty() && latest.eq(found.parts.iter().copied()) {
            members.replace(start, index, self.amounts(index));
        } else {
            members.start_section();
        }
        true
    }

    /// Weighs each line as the total of those that the pass has just gone by.
    fn pass(&mut self, direction: Direction) {
        let (count, needed) = (self.lines.len(), self.needed());
        let mut members = Members::new(self.precisions);
        // The lines that equal their one neighbour, and how many totals are sure without them.
        let (mut twins, mut sure) = (Vec::new(), 0);
        for (step, index) in self.indexes(direction).enumerate() {
            if self.enter(index, direction, &mut members) {
                sure += usize::from(members.lines.last().is_some_and(|it| it.0 == index));
                continue;
            }
            let (line, own, is_last) = (self.lines[index], self.amounts(index), step + 1 == count);
            let minuend = || self.minuend(index, &members);
            if let Some(start) = (direction == Direction::Forwards).then(minuend).flatten() {
                self.found[index] = Some(Found {
                    arithmetic: Arithmetic::Difference,
                    ..Found::sum_of(members.replace(start, index, own))
                });
                continue;
            }
            let has_sign = line.has_sign();
            if !has_sign && count > MOST_TRIED_BLINDLY {
                members.push(index, own, false);
                continue;
            }
            let fit = members.best_fit(
                own,
                has_sign || count <= MOST_TRIED_FREELY,
                has_sign || is_last,
            );
            let may_be = |fit: &Fit| {
                let (whole, first) = (self.counted[index], members.lines[fit.start].0);
                !line.is_data
                    && fit.share >= self.least_share
                    && (whole.is_none() || whole != self.counted[first])
            };
            if let Some(fit) = fit.filter(may_be) {
                let weight = weigh(fit, line, is_last);
                if is_borne_out(fit, line) || (fit.terms > 1 && weight >= needed) {
                    let parts = members.replace(fit.start, index, own);
                    self.found[index] = Some(Found {
                        is_plain: is_plain(fit, line, needed),
                        ..Found::sum_of(parts)
                    });
                    sure += 1;
                    continue;
                } else if fit.terms == 1
                    && fit.is_section
                    && weight >= needed
                    && self.lines[members.lines[fit.start].0].label.is_none()
                {
                    twins.push((index, members.replace(fit.start, index, own)));
                    continue;
                } else if fit.terms > 1
                    && fit.is_section
                    && fit.digits >= 2.0
                    && weight + SIGN >= needed
                {
                    let parts = members.lines[fit.start..].iter().map(|it| it.0).collect();
                    self.found[index] = Some(Found {
                        is_sure: false,
                        ..Found::sum_of(parts)
                    });
                }
            }
            match line.label {
                Some(TotalLabel::Is) => members.start_section(),
                _ => members.push(index, own, false),
            }
        }
        // A line that equals its neighbour heads a group of one only among other groups.
        let stands_out = twins
            .iter()
            .all(|it: &(usize, _)| self.lines[it.0].stands_out);
        if sure > 1 || (sure > 0 && (twins.len() > 1 || stands_out)) {
            self.confirm(twins);
        }
    }

    /// The member of which a line is left when the later ones are taken off. Three lines such as `Actual`,
    /// `Budget` and `Variance` also fit as a total and its parts, so the last must show that it is a
    /// difference: by its name, or by negative figures that the two before it do not have.
    fn minuend(&self, index: usize, members: &Members) -> Option<usize> {
        let (line, own) = (self.lines[index], self.amounts(index));
        let negatives = |index: usize| self.amounts(index).iter().filter(|&&it| it < 0).count();
        let are_positive = || index > 1 && negatives(index - 2) + negatives(index - 1) == 0;
        // A negative change in percent is not the difference of the two above it.
        let shortfalls = || {
            let [.., (first, _), (second, _)] = members.lines[..] else {
                return 0;
            };
            let above = self.amounts(first).iter().zip(self.amounts(second));
            above
                .zip(own)
                .filter(|&((a, b), &own)| own < 0 && (a - b - own).abs() * 10 < -own)
                .count()
        };
        if line.label == Some(TotalLabel::Is) || line.is_data {
            None
        } else if line.names_a_result {
            members.minuend(own, LONGEST_FREE_RUN, NAMED_DIGITS)
        } else if are_positive() && shortfalls() * 5 >= own.len().max(1) {
            members.minuend(own, 2, self.needed())
        } else {
            None
        }
    }

    /// Small figures have too few digits for any one total to be sure. It is no chance, though, if
    /// the whole table falls into groups that each add up.
    fn tile(&mut self, direction: Direction) {
        let mut members = Members::new(self.precisions);
        let (mut totals, mut digits) = (Vec::new(), 0.0);
        for index in self.indexes(direction) {
            if self.enter(index, direction, &mut members) {
                continue;
            }
            let (line, own) = (self.lines[index], self.amounts(index));
            let is_whole = |fit: &Fit| fit.terms > 1 && fit.share > 0.5 && !line.is_data;
            match members.best_fit(own, false, false).filter(is_whole) {
                Some(fit) => {
                    digits += fit.digits;
                    totals.push((index, members.replace(fit.start, index, own)));
                }
                None if line.label == Some(TotalLabel::Is) => {}
                None => members.push(index, own, false),
            }
        }
        if totals.len() > 1 && digits >= TILING_DIGITS && members.lines.iter().all(|it| it.1) {
            self.confirm(totals);
        }
    }

    /// Totals that do not touch their parts, as two subtotals below both of their groups do not.
    /// There are many more such runs, so it takes more digits.
    fn find_apart(&mut self) {
        let is_open = |found: &Option<Found>| found.as_ref().is_none_or(|it| !it.is_sure);
        let open = Vec::from_iter((0..self.lines.len()).filter(|&it| is_open(&self.found[it])));
        let mut members = Members::new(self.precisions);
        for &index in open
            .iter()
            .filter(|&&it| self.lines[it].label != Some(TotalLabel::Is))
        {
            members.push(index, self.amounts(index), false);
        }
        let filled = |&series: &usize| {
            open.iter()
                .filter(|&&it| self.amounts(it)[series] != 0)
                .count()
        };
        let Some(series) = (0..self.precisions.len()).rev().max_by_key(filled) else {
            return;
        };
        let starts = members.starts(series);
        for index in open.iter().copied().filter(|&it| !self.lines[it].is_data) {
            let (line, own) = (self.lines[index], self.amounts(index));
            let Some((fit, run)) = members.fit_anywhere(own, series, &starts) else {
                continue;
            };
            let parts = Vec::from_iter(members.lines[run].iter().map(|it| it.0));
            let least = if line.label.is_some() {
                SURE_DIGITS
            } else {
                self.needed() * 1.5
            };
            if fit.digits >= least && !parts.contains(&index) {
                self.found[index] = Some(Found::sum_of(parts));
            }
        }
    }

    fn confirm(&mut self, totals: Vec<(usize, Vec<usize>)>) {
        for (index, parts) in totals {
            self.found[index] = Some(Found::sum_of(parts));
        }
    }
}

/// A plain sum, whose parts are known from elsewhere than the search.
pub(super) static A_SUM: Found = Found::sum_of(Vec::new());

impl Found {
    pub(super) const fn sum_of(parts: Vec<usize>) -> Found {
        Found {
            parts,
            fits: true,
            is_sure: true,
            is_plain: false,
            arithmetic: Arithmetic::Sum,
        }
    }
}

/// How much speaks for a fit, in digits. A line is seldom as large as many others together.
fn weigh(fit: Fit, line: Candidate, is_last: bool) -> f64 {
    let signs = [fit.is_section, is_last, line.stands_out];
    let signs = signs.iter().filter(|&&it| it).count() as f64;
    fit.digits + SIGN * signs * fit.share.sqrt() + (fit.terms.max(1) as f64).log10()
}

/// Whether a line adds up exactly, in so many digits that its place does not matter.
fn is_plain(fit: Fit, line: Candidate, needed: f64) -> bool {
    let (digits, share) = match line.label {
        Some(_) => (SURE_DIGITS / 2.0, 0.5),
        None => (needed + SIGN, 0.65),
    };
    fit.digits >= digits && fit.share > share && !fit.is_rough
}

/// Whether a line that is called a total adds up. One small figure among many may do so by chance.
fn is_borne_out(fit: Fit, line: Candidate) -> bool {
    let least = if fit.is_section { 2.0 } else { 3.0 };
    line.label.is_some() && (fit.share >= 0.5 || fit.digits / fit.share >= least)
}
