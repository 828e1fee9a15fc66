//! A set of cells, kept as strips down their columns, since formulas are mostly filled down.

use std::collections::BTreeMap;

use super::address::{Cell, Rect, Span};

/// The last row of each strip, by its column and its first row. No two strips touch.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct CellSet(BTreeMap<(u32, u32), u32>);

impl CellSet {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        let above = self.0.range(..=(cell.col, cell.row)).next_back();
        above.is_some_and(|(&(col, _), &last)| col == cell.col && cell.row <= last)
    }

    /// Adds some rows of a column, and gives the parts of them that are new.
    pub(crate) fn add_strip(&mut self, col: u32, rows: Span) -> Vec<Span> {
        let near = Span::between(rows.first.saturating_sub(1), rows.last.saturating_add(1));
        let touched: Vec<Span> = self.strips_meeting(col, near).collect();
        let mut joined = rows;
        for strip in &touched {
            self.0.remove(&(col, strip.first));
            joined = joined.hull(*strip);
        }
        self.0.insert((col, joined.first), joined.last);
        rows.gaps(touched.iter().filter_map(|strip| strip.overlap(rows)))
    }

    pub(crate) fn add(&mut self, cell: Cell) {
        match self.0.range_mut(..=(cell.col, cell.row + 1)).next_back() {
            Some((&(col, _), last)) if col == cell.col && *last + 1 == cell.row => *last = cell.row,
            _ => drop(self.add_strip(cell.col, Span::one(cell.row))),
        }
    }

    pub(crate) fn add_rect(&mut self, rect: Rect) {
        for col in rect.cols.iter() {
            self.add_strip(col, rect.rows);
        }
    }

    pub(crate) fn add_all(&mut self, other: &CellSet) {
        for (col, rows) in other.strips() {
            self.add_strip(col, rows);
        }
    }

    pub(crate) fn without(&self, other: &CellSet) -> CellSet {
        let mut rest = CellSet::default();
        for (col, rows) in self.strips() {
            let holes = other.strips_meeting(col, rows);
            for left in rows.gaps(holes.filter_map(|hole| hole.overlap(rows))) {
                rest.0.insert((col, left.first), left.last);
            }
        }
        rest
    }

    pub(crate) fn also_in(&self, other: &CellSet) -> CellSet {
        self.without(&self.without(other))
    }

    /// Each with its column, from left to right and then from the top.
    pub(crate) fn strips(&self) -> impl Iterator<Item = (u32, Span)> {
        let strips = self.0.iter();
        strips.map(|(&(col, first), &last)| (col, Span { first, last }))
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let strips = self.strips();
        strips.flat_map(|(col, rows)| rows.iter().map(move |row| Cell { row, col }))
    }

    pub(crate) fn cells_in(&self, rect: Rect) -> impl Iterator<Item = Cell> {
        let first_from = |col: u32| Some(self.0.range((col, 0)..).next()?.0.0);
        let cols =
            std::iter::successors(first_from(rect.cols.first), move |col| first_from(col + 1));
        cols.take_while(move |&col| col <= rect.cols.last)
            .flat_map(move |col| {
                let strips = self.strips_meeting(col, rect.rows);
                let rows = strips.filter_map(move |strip| strip.overlap(rect.rows));
                rows.flat_map(Span::iter).map(move |row| Cell { row, col })
            })
    }

    /// The whole strips of a column that have one of `rows`, from the top.
    fn strips_meeting(&self, col: u32, rows: Span) -> impl Iterator<Item = Span> {
        let above = self.0.range((col, 0)..(col, rows.first)).next_back();
        let above = above.filter(|&(_, &last)| last >= rows.first);
        let within = self.0.range((col, rows.first)..=(col, rows.last));
        let strips = above.into_iter().chain(within);
        strips.map(|(&(_, first), &last)| Span { first, last })
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> CellSet {
        let mut set = CellSet::default();
        cells.into_iter().for_each(|cell| set.add(cell));
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_has_the_cells_that_a_plain_set_has() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut both = || {
            let (mut set, mut plain) = (CellSet::default(), BTreeSet::new());
            for _ in 0..random.usize(..12) {
                let (col, row) = (random.u32(1..4), random.u32(1..20));
                let rows = Span::between(row, row + random.u32(..3));
                let fresh = rows.iter().filter(|&row| plain.insert((col, row))).count();
                match rows.len() {
                    1 => set.add(Cell { row, col }),
                    _ => assert_eq!(
                        set.add_strip(col, rows)
                            .into_iter()
                            .flat_map(Span::iter)
                            .count(),
                        fresh
                    ),
                }
            }
            (set, plain)
        };
        let pair = |cell: Cell| (cell.col, cell.row);
        let rect = Rect {
            rows: Span::between(5, 9),
            cols: Span::between(2, 3),
        };
        for _ in 0..300 {
            let ((a, plain_a), (b, plain_b)) = (both(), both());
            assert_eq!(a, a.cells().collect());
            assert!(
                a.without(&b)
                    .cells()
                    .map(pair)
                    .eq(plain_a.difference(&plain_b).copied())
            );
            let inside = plain_a
                .iter()
                .filter(|(col, row)| *col > 1 && rect.rows.contains(*row));
            assert!(a.cells_in(rect).map(pair).eq(inside.copied()));
            assert!(
                rect.cells()
                    .all(|cell| a.contains(cell) == plain_a.contains(&pair(cell)))
            );
        }
    }
}
