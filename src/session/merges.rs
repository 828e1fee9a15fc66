//! `merges`: the groups with a member in a range, read a band of rows at a time.

use crate::table::{Dimension, Rect, Shape, Span, Table, Value};

/// About how many cells a band has, which bounds the groups held at once.
const BAND_CELLS: u32 = 1 << 19;
/// Each band visits every column, so a wide table must not have too many.
const FEWEST_ROWS: u32 = 256;

pub(crate) struct MergeList {
    table: Table,
    area: Option<Shape>,
}

impl MergeList {
    pub(super) fn new(table: Table, area: Option<Shape>) -> MergeList {
        let area = area.and_then(|area| part_of(&area, table.used().rect()?));
        MergeList { table, area }
    }

    /// Each group with its value, in the first band where it has a member of the range.
    pub(crate) fn bands(&self) -> impl Iterator<Item = Vec<(Value, Shape)>> {
        self.area.iter().flat_map(move |area| {
            let hull = area.hull();
            let height = (BAND_CELLS / hull.cols.len()).max(FEWEST_ROWS);
            let firsts = hull.rows.iter().step_by(height as usize);
            firsts.map(move |first| self.band(area, Span::between(first, first + height - 1)))
        })
    }

    fn band(&self, area: &Shape, rows: Span) -> Vec<(Value, Shape)> {
        let part = |rows| part_of(area, area.hull().with(Dimension::Row, rows));
        let mut shapes = part(rows)
            .map(|band| self.table.merges(&band))
            .unwrap_or_default();
        let above = Span::new(1, rows.first - 1).and_then(part);
        for &above in above.iter().flat_map(Shape::rects) {
            shapes.retain(|shape| {
                shape
                    .rects()
                    .iter()
                    .all(|rect| rect.overlap(above).is_none())
            });
        }
        let with_value = |shape: Shape| (self.table.content(shape.first_cell()).value, shape);
        shapes.into_iter().map(with_value).collect()
    }
}

fn part_of(area: &Shape, within: Rect) -> Option<Shape> {
    Shape::of(
        area.rects()
            .iter()
            .filter_map(|rect| rect.overlap(within))
            .collect(),
    )
}
