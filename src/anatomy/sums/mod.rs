//! Finding the rows that add up others, by their labels and by their figures.
//!
//! The rows are gone through twice: downward for totals below their members, and upward for totals
//! above them. A total that has been found adds nothing to later sums, so a grand total is found
//! whether or not there are subtotals in between.

mod members;
mod precision;

use crate::table::Span;
use crate::values::TotalLabel;
use members::Members;
use precision::Precision;

/// The most columns that are added up.
pub(super) const MOST_COLUMNS: usize = 8;
/// How many digits must add up, besides those of the number of rows, to rule out chance.
const SURE_DIGITS: f64 = 6.0;
/// What a sign other than the digits is worth: the run is a whole section, the row is the last, or
/// it stands out.
const SIGN: f64 = 2.0;
/// How many digits must add up in all, where every row of the table is in one of several groups.
const TILING_DIGITS: f64 = 4.0;
/// Only a table of up to so many rows is tried as such groups. A longer one has digits enough.
const MOST_TILED: usize = 1000;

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
    let precision = Precision::of(lines);
    let mut search = Search {
        lines,
        precision: &precision,
        found: vec![None; lines.len()],
    };
    for direction in [Direction::Down, Direction::Up] {
        search.pass(direction);
        if lines.len() <= MOST_TILED {
            search.tile(direction);
        }
    }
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
    if totals.is_empty() {
        totals.extend(rough_total(lines));
    }
    totals
}

/// A first or last row that is about the sum of all the others. A country is seldom just the sum of
/// its states: some figures are withheld, and a territory may be listed that it does not count.
fn rough_total(lines: &[Line]) -> Option<Total> {
    const FEWEST_ROWS: usize = 20;
    let ends = [lines.split_first()?, lines.split_last()?];
    ends.into_iter().find_map(|(line, others)| {
        let columns_within = |share: f64| {
            let is_near = |&(col, own): &(usize, &f64)| {
                let sum: f64 = others.iter().map(|other| other.amounts[col]).sum();
                *own > 0.0 && (sum - own).abs() <= share * own
            };
            line.amounts.iter().enumerate().filter(is_near).count()
        };
        let [first, .., last] = others else {
            return None;
        };
        (others.len() >= FEWEST_ROWS && columns_within(0.02) > 0).then(|| Total {
            row: line.row,
            of: Some(Span::between(first.row, last.row)),
            is_sure: columns_within(0.01) > 1,
        })
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Down,
    Up,
}

impl Direction {
    fn indexes(self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).map(move |step| match self {
            Direction::Down => step,
            Direction::Up => count - 1 - step,
        })
    }
}

struct Search<'a> {
    lines: &'a [Line],
    precision: &'a Precision,
    /// For each line, what it has been found to be.
    found: Vec<Option<Total>>,
}

impl Search<'_> {
    /// Weighs each row as the total of those that the pass has just gone by.
    fn pass(&mut self, direction: Direction) {
        let (lines, count) = (self.lines, self.lines.len());
        let needed = SURE_DIGITS + (count as f64).log10();
        let mut members = Members::new(self.precision);
        // The rows that equal their one neighbour, and how many totals are sure without them.
        let (mut twins, mut sure) = (Vec::new(), 0);
        for (step, index) in direction.indexes(count).enumerate() {
            let line = &lines[index];
            let opener = index + usize::from(direction == Direction::Up);
            if lines.get(opener).is_some_and(|it| it.opens_section) {
                members.start_section();
            }
            let is_known = self.found[index].is_some_and(|it| it.is_sure && it.of.is_some());
            if !is_known && let Some(fit) = members.best_fit(line) {
                let signs = [fit.is_section, step + 1 == count, line.stands_out];
                let weight = fit.weight + SIGN * signs.iter().filter(|&&it| it).count() as f64;
                let is_sure = line.label.is_some() || (fit.terms > 1 && weight >= needed);
                sure += usize::from(is_sure);
                if is_sure || (fit.terms > 1 && fit.is_section && weight + SIGN >= needed) {
                    self.found[index] = Some(Total {
                        row: line.row,
                        of: Some(fit.run),
                        is_sure,
                    });
                } else if fit.terms == 1 && fit.is_section && weight >= needed {
                    twins.push((index, fit.run));
                    members.start_section();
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
                Some(total) if total.is_sure => members.start_section(),
                _ => members.push(line),
            }
        }
        // A row that equals its neighbour heads a group of one only among other groups.
        if sure > 1 {
            self.confirm(twins);
        }
    }

    /// Small figures have too few digits for any one total to be sure. It is no chance, though, if
    /// the whole table falls into groups that each add up.
    fn tile(&mut self, direction: Direction) {
        let mut members = Members::new(self.precision);
        let (mut totals, mut digits) = (Vec::new(), 0.0);
        for index in direction.indexes(self.lines.len()) {
            let line = &self.lines[index];
            match members
                .best_fit(line)
                .filter(|fit| fit.is_section && fit.terms > 1)
            {
                Some(fit) => {
                    digits += fit.weight;
                    totals.push((index, fit.run));
                    members.start_section();
                }
                None if !self.found[index].is_some_and(|it| it.is_sure) => members.push(line),
                None if members.is_in_section() => return,
                None => {}
            }
        }
        if totals.len() > 1 && digits >= TILING_DIGITS && !members.is_in_section() {
            self.confirm(totals);
        }
    }

    /// Each of these lines is the total of its run.
    fn confirm(&mut self, totals: Vec<(usize, Span)>) {
        for (index, run) in totals {
            let row = self.lines[index].row;
            self.found[index] = Some(Total {
                row,
                of: Some(run),
                is_sure: true,
            });
        }
    }
}
