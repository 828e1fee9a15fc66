//! Finding the rows that add up others, by their labels and by their figures.
//!
//! The rows are gone through twice: downward for totals below their members, and upward for totals
//! above them. A total that has been found adds nothing to later sums, so a grand total is found
//! whether or not there are subtotals in between.

use crate::table::Span;
use crate::values::TotalLabel;

/// The most columns that are added up.
pub(super) const MOST_COLUMNS: usize = 8;
/// A run is sought row by row up to this length. A longer one must start where a section does.
const LONGEST_FREE_RUN: usize = 64;
/// How many starts of sections are tried.
const MOST_SECTIONS: usize = 16;
/// How many digits must add up, besides those of the number of rows, to rule out chance.
const SURE_DIGITS: f64 = 6.0;
/// What a sign other than the digits is worth: the run is a whole section, or the row is the last.
const SIGN: f64 = 2.0;

pub(super) type Amounts = [f64; MOST_COLUMNS];

/// A row of the table with its figures, where one that is missing is 0.
pub(super) struct Line {
    pub(super) row: u32,
    pub(super) amounts: Amounts,
    pub(super) label: Option<TotalLabel>,
    /// Whether it is bold, or lacks a label that the rows around it have.
    pub(super) stands_out: bool,
    /// Whether a heading stands just above it.
    pub(super) opens_section: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Total {
    pub(crate) row: u32,
    /// The rows that it adds up, if its figures show that.
    pub(crate) of: Option<Span>,
    /// Whether there is no doubt. If there is, it may as well be a row of data.
    pub(crate) is_sure: bool,
}

/// The totals among `lines`, from the top.
pub(super) fn find(lines: &[Line]) -> Vec<Total> {
    let mut search = Search {
        lines,
        precision: Precision::of(lines),
        found: vec![None; lines.len()],
    };
    search.pass(Direction::Down);
    search.pass(Direction::Up);
    let runs = search.found.iter().flatten().filter(|total| total.is_sure);
    let added_up = Span::union(runs.filter_map(|total| total.of).collect());
    let is_member = |row: u32| Span::one(row).without(&added_up).is_empty();
    let labelled = lines.iter().filter(|line| line.label.is_some()).count();
    let mut totals = Vec::new();
    for (index, (line, found)) in lines.iter().zip(search.found).enumerate() {
        let is_at_an_end = index == 0 || index + 1 == lines.len();
        // `Total Wine` is data if a total adds it up with the others.
        let by_label = line.label.filter(|_| !is_member(line.row));
        let by_label = by_label.map(|label| Total {
            row: line.row,
            of: None,
            is_sure: label == TotalLabel::Ends || line.stands_out,
        });
        let by_label = by_label.filter(|it| it.is_sure || is_at_an_end || labelled > 1);
        totals.extend(
            found
                .filter(|it| it.is_sure || !is_member(it.row))
                .or(by_label),
        );
    }
    totals
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Down,
    Up,
}

struct Search<'a> {
    lines: &'a [Line],
    precision: Precision,
    found: Vec<Option<Total>>,
}

/// The rows that a pass has gone by and that are no totals.
struct Members {
    rows: Vec<u32>,
    /// The sums of none of them, of the first, of the first two and so on.
    sums: Vec<Amounts>,
    /// How many there were at the start of each section.
    sections: Vec<usize>,
}

/// How well a row fits as the sum of a run of others.
struct Fit {
    run: Span,
    /// How many rows of the run have figures, counted up to two.
    terms: usize,
    /// The digits that add up, and what the other signs are worth. The more, the less it is chance.
    weight: f64,
    is_section: bool,
}

impl Search<'_> {
    fn pass(&mut self, direction: Direction) {
        let (lines, count) = (self.lines, self.lines.len());
        let needed = SURE_DIGITS + (count as f64).log10();
        let mut members = Members {
            rows: Vec::new(),
            sums: vec![Amounts::default()],
            sections: vec![0],
        };
        let mut twins = Vec::new();
        for step in 0..count {
            let index = if direction == Direction::Down {
                step
            } else {
                count - 1 - step
            };
            let line = &lines[index];
            let opener = index + usize::from(direction == Direction::Up);
            if lines.get(opener).is_some_and(|it| it.opens_section) {
                members.sections.push(members.rows.len());
            }
            let is_known = self.found[index].is_some_and(|it| it.is_sure && it.of.is_some());
            let fit = (!is_known).then(|| self.best_fit(line, &members)).flatten();
            if let Some(fit) = fit {
                let signs = [fit.is_section, step + 1 == count, line.stands_out];
                let weight = fit.weight + SIGN * signs.iter().filter(|&&it| it).count() as f64;
                let is_sure = line.label.is_some() || (fit.terms > 1 && weight >= needed);
                let total = Total {
                    row: line.row,
                    of: Some(fit.run),
                    is_sure,
                };
                if is_sure || (fit.terms > 1 && fit.is_section && weight + SIGN >= needed) {
                    self.found[index] = Some(total);
                } else if fit.terms == 1 && fit.is_section && weight >= needed {
                    twins.push((index, total));
                    members.sections.push(members.rows.len());
                    continue;
                }
            }
            if line.label == Some(TotalLabel::Is) && self.found[index].is_none() {
                self.found[index] = Some(Total {
                    row: line.row,
                    of: None,
                    is_sure: true,
                });
            }
            match self.found[index] {
                Some(total) if total.is_sure => members.sections.push(members.rows.len()),
                _ => members.push(line),
            }
        }
        // A row that equals its neighbour heads a group of one only among other groups.
        let is_this_way = |total: &&Total| {
            let is_below = |run: Span| run.first < total.row;
            total
                .of
                .is_some_and(|run| is_below(run) == (direction == Direction::Down))
        };
        if self.found.iter().flatten().filter(is_this_way).count() > 1 {
            for (index, twin) in twins {
                self.found[index] = Some(Total {
                    is_sure: true,
                    ..twin
                });
            }
        }
    }

    /// The run of the latest members that `line` adds up best.
    fn best_fit(&self, line: &Line, members: &Members) -> Option<Fit> {
        let count = members.rows.len();
        let near = (count.saturating_sub(LONGEST_FREE_RUN)..count).rev();
        let near = near.take_while(|&start| !self.is_past(line, members, start));
        let sections = members
            .sections
            .iter()
            .rev()
            .take(MOST_SECTIONS)
            .chain([&0]);
        let mut best: Option<Fit> = None;
        for (start, is_section) in near
            .map(|it| (it, false))
            .chain(sections.map(|&it| (it, true)))
        {
            let Some(weight) = self.weight(line, members, start) else {
                continue;
            };
            if best.as_ref().is_none_or(|best| {
                weight > best.weight || (weight == best.weight && is_section && !best.is_section)
            }) {
                let has_figures = |at: &usize| members.sums[*at] != members.sums[at + 1];
                best = Some(Fit {
                    run: Span::between(members.rows[start], members.rows[count - 1]),
                    terms: (start..count).filter(has_figures).take(2).count(),
                    weight,
                    is_section,
                });
            }
        }
        best
    }

    /// Whether most sums from `start` on are too large already, so that a longer run cannot fit.
    fn is_past(&self, line: &Line, members: &Members, start: usize) -> bool {
        let (mut figures, mut too_large) = (0, 0);
        for (col, &own) in line
            .amounts
            .iter()
            .enumerate()
            .filter(|(_, own)| **own != 0.0)
        {
            figures += 1;
            let is_over = members.sum(start, col) > own * 1.02;
            too_large += usize::from(is_over && !self.precision.has_negatives[col]);
        }
        figures == 0 || too_large * 2 > figures
    }

    /// How many digits add up, if at least half of the figures are the sums from `start` on.
    fn weight(&self, line: &Line, members: &Members, start: usize) -> Option<f64> {
        let terms = members.rows.len() - start;
        let (mut figures, mut fitting, mut digits, mut previous) = (0, 0, 0.0, 0.0);
        for (col, &own) in line
            .amounts
            .iter()
            .enumerate()
            .filter(|(_, own)| **own != 0.0)
        {
            figures += 1;
            let error = (members.sum(start, col) - own).abs();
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

impl Members {
    fn push(&mut self, line: &Line) {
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
}

/// How exactly each column gives its figures, since rounded ones do not add up exactly.
struct Precision {
    /// The place of the last digit that matters: 0.1 for `12.5`, and 100 if all are hundreds.
    units: Amounts,
    has_negatives: [bool; MOST_COLUMNS],
}

impl Precision {
    fn of(lines: &[Line]) -> Precision {
        let mut precision = Precision {
            units: [1e6; MOST_COLUMNS],
            has_negatives: [false; MOST_COLUMNS],
        };
        for line in lines {
            for (col, &amount) in line
                .amounts
                .iter()
                .enumerate()
                .filter(|(_, it)| **it != 0.0)
            {
                precision.has_negatives[col] |= amount < 0.0;
                let unit = &mut precision.units[col];
                while *unit > 1e-6 && ((amount / *unit).round() * *unit - amount).abs() > 1e-7 {
                    *unit /= 10.0;
                }
            }
        }
        // Censuses round their counts to fives.
        for (col, unit) in precision.units.iter_mut().enumerate() {
            if *unit == 1.0 && lines.iter().all(|line| line.amounts[col] % 5.0 == 0.0) {
                *unit = 5.0;
            }
        }
        precision
    }

    /// How many digits of `own` a sum that is off by `error` has right; `None` if rounding its
    /// `terms` cannot explain that.
    fn agreeing_digits(&self, col: usize, own: f64, error: f64, terms: usize) -> Option<f64> {
        let (unit, size) = (self.units[col], own.abs());
        let rounding = (unit * 3.0 * (terms as f64).sqrt()).min(size / 200.0);
        let allowed = if terms > 1 { rounding } else { 0.0 } + size * 1e-9;
        (error <= allowed).then(|| (size / unit.max(error * 2.0)).log10().clamp(0.0, 7.0) + 0.3)
    }
}
