//! The one way to write a set of cells as rectangles.

use std::fmt;

use super::address::{Cell, Rect, Span};

/// Disjoint rectangles in reading order, each as wide as it can be and then as tall.
/// Equal sets of cells have equal shapes. Never empty.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape(Vec<Rect>);

impl Shape {
    /// The shape of disjoint rectangles; `None` if there are none.
    pub(crate) fn of(mut parts: Vec<Rect>) -> Option<Shape> {
        let hull = parts.iter().copied().reduce(Rect::hull)?;
        if parts.iter().map(|part| part.area()).sum::<u64>() == hull.area() {
            return Some(Shape(vec![hull]));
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
            crossing.sort_by_key(|part| part.cols.first);
            let place = |cols: Span| {
                let continued = above.binary_search_by_key(&cols, |&(cols, _)| cols).ok();
                let index = continued.map_or(rects.len(), |found| above[found].1);
                match rects.get_mut(index) {
                    Some(rect) => rect.rows.last = rows.last,
                    None => rects.push(Rect { rows, cols }),
                }
                (cols, index)
            };
            above = Span::coalesce(crossing.iter().map(|part| part.cols))
                .into_iter()
                .map(place)
                .collect();
        }
        Some(Shape(rects))
    }

    pub(crate) fn rects(&self) -> &[Rect] {
        &self.0
    }

    pub(crate) fn first_cell(&self) -> Cell {
        self.0[0].top_left()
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
