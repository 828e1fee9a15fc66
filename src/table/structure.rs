//! What a file says of the structure of its sheet: grouped lines, borders and formulas.
//!
//! These are kept with the looks, and follow their cells in the same way. They are not drawn and no
//! condition tests them: they are signs for reading a sheet, as a rule above a row is one of a total.

use super::Table;
use super::address::{Cell, Dimension};
use super::look::{Borders, Formula, Sum};
use super::looks::Grouping;

impl Table {
    /// Whether the file grouped any of these lines.
    pub(crate) fn has_outline(&self, dimension: Dimension) -> bool {
        self.grouping(dimension)
            .is_some_and(|grouping| !grouping.levels.is_empty())
    }

    /// How many groups the line was in. The details of a group have a higher level than its summary.
    pub(crate) fn outline_level(&self, dimension: Dimension, line: u32) -> u8 {
        let Some(Grouping { levels, .. }) = self.grouping(dimension) else {
            return 0;
        };
        let id = self.layout.axis(dimension).id(line);
        let index = levels.partition_point(|(lines, _)| lines.last < id);
        let found = levels.get(index).filter(|(lines, _)| lines.contains(id));
        found.map_or(0, |&(_, level)| level)
    }

    /// Whether the file says that summaries stand above their groups, or to the left of them.
    /// Spreadsheets take the opposite unless they are told, so false proves little.
    pub(crate) fn summary_comes_first(&self, dimension: Dimension) -> bool {
        self.grouping(dimension)
            .is_some_and(|grouping| grouping.summary_comes_first)
    }

    pub(crate) fn has_borders(&self) -> bool {
        self.present().borders
    }

    /// The cell's own borders, even if it is one of several that are merged.
    pub(crate) fn borders(&self, cell: Cell) -> Borders {
        let paint = || {
            let (origin, place) = self.own_place_in_file(cell)?;
            origin.looks.as_ref()?.paint(place)
        };
        let borders = paint().unwrap_or_default().borders;
        match self.layout.transposed {
            false => borders,
            true => Borders {
                top: borders.left,
                bottom: borders.right,
                left: borders.top,
                right: borders.bottom,
            },
        }
    }

    /// Which way the cell added up in its file, if its formula there was a sum.
    pub(crate) fn sum_in(&self, cell: Cell) -> Option<Sum> {
        let Formula::Sum(sum) = self.paint_of(cell)?.formula? else {
            return None;
        };
        Some(match (sum, self.layout.transposed) {
            (Sum::Down, false) | (Sum::Across, true) => Sum::Down,
            _ => Sum::Across,
        })
    }

    fn grouping(&self, dimension: Dimension) -> Option<&Grouping> {
        Some(&self.looks()?.lines(self.in_file(dimension)).grouping)
    }
}
