//! The part of a table that a story shows, and where its lines stood a step before.

use crate::table::{Cell, Content, Dimension, Rect, Size, Span, Table, Value};

pub(super) const MOST_ROWS: u32 = 10_000;
pub(super) const MOST_COLS: u32 = 200;
pub(super) const MOST_CELLS: u32 = 200_000;

pub(super) struct StoryFrame {
    pub(super) table: Table,
    pub(super) used: Size,
    /// The part from A1 that is shown.
    pub(super) shown: Size,
    columns: Vec<Vec<Content>>,
}

impl StoryFrame {
    pub(super) fn of(table: &Table) -> StoryFrame {
        let used = table.used();
        let cols = used.cols.min(MOST_COLS);
        let rows = used.rows.min(MOST_ROWS).min(MOST_CELLS / cols.max(1));
        StoryFrame {
            table: table.clone(),
            used,
            shown: Size { rows, cols },
            columns: Span::new(1, rows).map_or(Vec::new(), |rows| table.block(1..=cols, rows)),
        }
    }

    /// Of any cell, whether it is shown or not.
    pub(super) fn value(&self, cell: Cell) -> Value {
        match cell {
            _ if self.shown.holds(cell) => {
                self.columns[cell.col as usize - 1][cell.row as usize - 1].value
            }
            _ if self.used.holds(cell) => self.table.content(cell).value,
            _ => None,
        }
    }

    /// Whether its rows are the columns of `other`.
    pub(super) fn is_turned_from(&self, other: &StoryFrame) -> bool {
        self.table.layout().is_transpose_of(other.table.layout())
    }

    /// For each of its shown lines, where that stands in `other`, if it is there.
    pub(super) fn lines_in(&self, other: &StoryFrame, dimension: Dimension) -> Vec<Option<u32>> {
        let Some(shown) = Span::new(1, self.shown.along(dimension)) else {
            return Vec::new();
        };
        let there = other
            .table
            .layout()
            .dimension_for(dimension, self.table.layout());
        let ids = self.table.layout().ids_at(dimension, shown);
        let position = |id| other.table.layout().position(there, id);
        ids.into_iter().flat_map(Span::iter).map(position).collect()
    }

    /// The shown part of each merged group, as rectangles: top, left, bottom and right, from 0.
    pub(super) fn merges(&self) -> Vec<Vec<[u32; 4]>> {
        let Some(shown) = self.shown.rect() else {
            return Vec::new();
        };
        let corners =
            |Rect { rows, cols }| [rows.first, cols.first, rows.last, cols.last].map(|it| it - 1);
        let groups = self.table.merges(&shown.into());
        let pieces = |rects: &[Rect]| {
            rects
                .iter()
                .filter_map(|it| it.overlap(shown))
                .map(corners)
                .collect()
        };
        groups.iter().map(|group| pieces(group.rects())).collect()
    }
}
