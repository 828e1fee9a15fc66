//! The one way to write a set of cells as rectangles.

use std::fmt;

use super::address::{Cell, Dimension, Rect, Span};

/// Disjoint rectangles in reading order, each as wide as it can be and then as tall.
/// Equal sets of cells have equal shapes. Never empty.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape(Vec<Rect>);

impl Shape {
    /// The shape of disjoint rectangles; `None` if there are none.
    pub(crate) fn of(parts: Vec<Rect>) -> Option<Shape> {
        let hull = parts.iter().copied().reduce(Rect::hull)?;
        if parts.iter().map(|part| part.area()).sum::<u64>() == hull.area() {
            return Some(hull.into());
        }
        Shape::union(parts)
    }

    /// The shape of rectangles that may overlap; `None` if there are none.
    pub(crate) fn union(mut parts: Vec<Rect>) -> Option<Shape> {
        if parts.len() < 2 {
            return parts.pop().map(Shape::from);
        }
        let mut edges: Vec<u32> = parts
            .iter()
            .flat_map(|part| [part.rows.first, part.rows.last + 1])
            .collect();
        edges.sort_unstable();
        edges.dedup();
        parts.sort_unstable_by_key(|part| part.top_left());
        let mut parts = parts.into_iter().peekable();

        // Sweep down through the bands of rows in which no part starts or ends.
        let (mut rects, mut crossing) = (Vec::<Rect>::new(), Vec::<Rect>::new());
        let mut above: Vec<(Span, usize)> = Vec::new();
        for band in edges.windows(2) {
            let rows = Span::between(band[0], band[1] - 1);
            crossing.retain(|part| part.rows.last >= rows.first);
            crossing.extend(std::iter::from_fn(|| {
                parts.next_if(|part| part.rows.first == rows.first)
            }));

            let place = |cols: Span| {
                let continued = above.binary_search_by_key(&cols, |&(cols, _)| cols).ok();
                let index = continued.map_or(rects.len(), |found| above[found].1);
                match rects.get_mut(index) {
                    Some(rect) => rect.rows.last = rows.last,
                    None => rects.push(Rect { rows, cols }),
                }
                (cols, index)
            };
            above = Span::union(crossing.iter().map(|part| part.cols).collect())
                .into_iter()
                .map(place)
                .collect();
        }
        Some(Shape(rects))
    }

    pub(crate) fn rects(&self) -> &[Rect] {
        &self.0
    }

    /// The same cells as rectangles that each reach as far as they can down the rows, or along the columns.
    pub(crate) fn strips(&self, dimension: Dimension) -> Vec<Rect> {
        if dimension == Dimension::Col {
            return self.0.clone();
        }
        let transposed = Shape::union(self.0.iter().map(|rect| rect.transposed()).collect());
        transposed
            .iter()
            .flat_map(Shape::rects)
            .map(|rect| rect.transposed())
            .collect()
    }

    /// How many cells it has.
    pub(crate) fn area(&self) -> u64 {
        self.0.iter().map(|rect| rect.area()).sum()
    }

    /// The smallest rectangle around it.
    pub(crate) fn hull(&self) -> Rect {
        self.0.iter().copied().fold(self.0[0], Rect::hull)
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        self.0
            .iter()
            .any(|rect| rect.overlap(cell.into()).is_some())
    }

    pub(crate) fn first_cell(&self) -> Cell {
        self.0[0].top_left()
    }
}

impl From<Rect> for Shape {
    fn from(rect: Rect) -> Self {
        Shape(vec![rect])
    }
}

impl From<Cell> for Shape {
    fn from(cell: Cell) -> Self {
        Rect::from(cell).into()
    }
}

/// `A1:B1 + A2`.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(n, rect)| write!(f, "{}{rect}", if n == 0 { "" } else { " + " }))
    }
}
