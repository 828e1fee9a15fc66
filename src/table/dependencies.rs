//! Which cells have formulas, and which cells those read. The formulas themselves stay in their file.
//!
//! A formula that is filled down a column reads alike in every row, so the whole column is one
//! [`Strip`], and the question "which of its cells read B7?" is a matter of subtraction.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::address::{Cell, Rect, Size, Span};
use super::cell_set::CellSet;

/// A range of more columns than this is not listed under each of them, but under [`ANY_COLUMN`].
const WIDE: u32 = 32;
const ANY_COLUMN: u32 = 0;

#[derive(Debug, Default)]
pub(crate) struct Dependencies {
    /// By column, and then from the top.
    strips: Vec<Strip>,
    index: OnceLock<ReachIndex>,
}

/// Formulas in some rows of one column that read alike.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Strip {
    pub(crate) col: u32,
    pub(crate) rows: Span,
    pub(crate) reads: Vec<Reach>,
    /// Whether they may read any other cell as well, as `OFFSET` or a formula on another sheet may.
    pub(crate) is_open: bool,
}

/// A range that a formula reads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Reach {
    pub(crate) cols: Span,
    pub(crate) rows: [Edge; 2],
}

/// The first or the last row of a range.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Edge {
    Fixed(u32),
    /// So many rows below the formula.
    Below(i32),
}

/// The ranges that are read, by column.
#[derive(Debug, Default)]
struct ReachIndex {
    by_column: HashMap<u32, Vec<Shelf>>,
    open: Vec<usize>,
}

/// Ranges of about one height. Any of them that takes in a given row starts at most `height` rows above
/// it, so a binary search finds them all.
#[derive(Debug)]
struct Shelf {
    /// None is higher than this.
    height: u32,
    /// For each range: the highest row that it reads for any cell of its strip, the strip's index, and
    /// the range itself. They are sorted by that row.
    ranges: Vec<(u32, usize, Reach)>,
}

impl Reach {
    /// What it is for the formula in this row.
    pub(crate) fn at(self, row: u32) -> Rect {
        let [first, last] = self.rows.map(|edge| match edge {
            Edge::Fixed(row) => row,
            Edge::Below(rows) => row.saturating_add_signed(rows),
        });
        let (rows, cols) = (Span::between(first, last), self.cols);
        Rect { rows, cols }
    }

    /// The rows in which a formula that has this range reads one of `rows`.
    fn readers(self, rows: Span) -> Option<Span> {
        let (first, last) = (i64::from(rows.first), i64::from(rows.last));
        // The range meets `rows` if one of its edges is at or below their first, and one at or above
        // their last. `from` has the formula's row from which each edge does the one, and `to` the row up
        // to which it does the other. A fixed edge does so for all formulas or for none.
        let from = self.rows.map(|edge| match edge {
            Edge::Fixed(row) if row >= rows.first => 0,
            Edge::Fixed(_) => i64::MAX,
            Edge::Below(down) => first - i64::from(down),
        });
        let to = self.rows.map(|edge| match edge {
            Edge::Fixed(row) if row <= rows.last => i64::MAX,
            Edge::Fixed(_) => 0,
            Edge::Below(down) => last - i64::from(down),
        });
        let row = |row: i64| row.clamp(0, i64::from(Size::MAX.rows) + 1) as u32;
        Span::new(row(from[0].min(from[1])), row(to[0].max(to[1])))
    }
}

impl Dependencies {
    pub(crate) fn new(mut strips: Vec<Strip>) -> Dependencies {
        strips.sort_by_key(|strip| (strip.col, strip.rows.first));
        Dependencies {
            strips,
            index: OnceLock::new(),
        }
    }

    pub(crate) fn strips(&self) -> &[Strip] {
        &self.strips
    }

    /// That of the cell's formula, if it has one.
    pub(crate) fn strip_of(&self, cell: Cell) -> Option<&Strip> {
        let before = |strip: &Strip| (strip.col, strip.rows.first) <= (cell.col, cell.row);
        let strip = self.strips[..self.strips.partition_point(before)].last()?;
        (strip.col == cell.col && strip.rows.contains(cell.row)).then_some(strip)
    }

    /// Whether some formula may read the cell.
    pub(crate) fn is_read(&self, cell: Cell) -> bool {
        let mut readers = self.readers(cell.col, Span::one(cell.row));
        !self.index().open.is_empty() || readers.next().is_some()
    }

    /// The formulas that may depend on `changed`, by way of any others but those that are `gone`.
    pub(crate) fn dependents(&self, changed: &CellSet, gone: &CellSet) -> CellSet {
        let (mut seen, mut waiting) = (gone.clone(), Vec::from_iter(changed.strips()));
        let open = self.index().open.iter().filter(|_| !changed.is_empty());
        let mut found =
            Vec::from_iter(open.map(|&index| (self.strips[index].col, self.strips[index].rows)));
        loop {
            for (col, rows) in found.drain(..) {
                waiting.extend(seen.add_strip(col, rows).into_iter().map(|new| (col, new)));
            }
            let Some((col, rows)) = waiting.pop() else {
                return seen.without(gone);
            };
            found.extend(self.readers(col, rows));
        }
    }

    /// The formulas that name one of these cells, as rows of a column.
    fn readers(&self, col: u32, rows: Span) -> impl Iterator<Item = (u32, Span)> {
        let shelves = [col, ANY_COLUMN].map(|col| self.index().by_column.get(&col));
        let near = shelves
            .into_iter()
            .flatten()
            .flatten()
            .flat_map(move |shelf| {
                let up_to = |row: u32| shelf.ranges.partition_point(|range| range.0 < row);
                &shelf.ranges[up_to(rows.first.saturating_sub(shelf.height))..up_to(rows.last + 1)]
            });
        near.filter_map(move |&(_, index, reach)| {
            let strip = &self.strips[index];
            let readers = reach.readers(rows).filter(|_| reach.cols.contains(col))?;
            Some((strip.col, readers.overlap(strip.rows)?))
        })
    }

    fn index(&self) -> &ReachIndex {
        self.index.get_or_init(|| {
            let (mut index, mut shelves) = (ReachIndex::default(), HashMap::<_, Vec<_>>::default());
            for (number, strip) in self.strips.iter().enumerate() {
                index.open.extend(strip.is_open.then_some(number));
                for &reach in &strip.reads {
                    let rows = reach
                        .at(strip.rows.first)
                        .hull(reach.at(strip.rows.last))
                        .rows;
                    let height = (rows.last - rows.first)
                        .min(Size::MAX.rows)
                        .next_power_of_two();
                    let cols = match reach.cols.len() {
                        ..=WIDE => reach.cols,
                        _ => Span::one(ANY_COLUMN),
                    };
                    for col in cols.iter() {
                        shelves
                            .entry((col, height))
                            .or_default()
                            .push((rows.first, number, reach));
                    }
                }
            }
            for ((col, height), mut ranges) in shelves {
                ranges.sort_by_key(|range| range.0);
                index
                    .by_column
                    .entry(col)
                    .or_default()
                    .push(Shelf { height, ranges });
            }
            index
        })
    }
}

/// Collects formulas into strips. Those of each column should come from the top.
#[derive(Default)]
pub(crate) struct Strips {
    all: Vec<Strip>,
    /// The index of the last strip of each column.
    last: HashMap<u32, usize>,
}

impl Strips {
    pub(crate) fn add(&mut self, col: u32, rows: Span, reads: &[Reach], is_open: bool) {
        if let Some(strip) = self.last.get(&col).map(|&index| &mut self.all[index])
            && (strip.rows.last + 1, &*strip.reads, strip.is_open) == (rows.first, reads, is_open)
        {
            strip.rows.last = rows.last;
            return;
        }
        self.last.insert(col, self.all.len());
        let reads = reads.into();
        self.all.push(Strip {
            col,
            rows,
            reads,
            is_open,
        });
    }

    pub(crate) fn finish(self) -> Dependencies {
        Dependencies::new(self.all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dependents_are_those_that_a_search_cell_by_cell_finds() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let mut strips = Strips::default();
            for (col, first) in [(2, 3), (2, 12), (3, 5), (4, 1)] {
                let rows = [(); 2].map(|()| match random.bool() {
                    true => Edge::Fixed(random.u32(1..20)),
                    false => Edge::Below(random.i32(-2..3)),
                });
                let cols =
                    Span::between(random.u32(1..5), random.choice([1, 2, 3, 4, 90]).unwrap());
                let own = Span::between(first, first + random.u32(..8));
                strips.add(col, own, &[Reach { cols, rows }], false);
            }
            let dependencies = strips.finish();
            let mut cell = || Cell {
                row: random.u32(1..20),
                col: random.u32(1..5),
            };
            let (changed, gone) = (CellSet::from_iter([cell()]), CellSet::from_iter([cell()]));
            let all = Rect {
                rows: Span::between(1, 20),
                cols: Span::between(1, 4),
            };
            let mut wanted = CellSet::default();
            for cell in (0..40)
                .flat_map(|_| all.cells())
                .filter(|&cell| !gone.contains(cell))
            {
                let read = dependencies
                    .strip_of(cell)
                    .map(|strip| strip.reads[0].at(cell.row));
                if read.is_some_and(|read| {
                    changed
                        .cells_in(read)
                        .chain(wanted.cells_in(read))
                        .next()
                        .is_some()
                }) {
                    wanted.add(cell);
                }
            }
            assert_eq!(dependencies.dependents(&changed, &gone), wanted);
        }
    }
}
