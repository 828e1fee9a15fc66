//! Where each cell stands among the merges, for a writer that goes through the cells in reading order.

use crate::base::phrase::count;
use crate::table::{Cell, Rect, Shape, Size, Span};

#[derive(Clone, Copy)]
pub(super) enum PlaceInGroup {
    Alone,
    /// The top left of one of a group's rectangles, which may be the group's first.
    Corner {
        rect: Rect,
        is_first: bool,
    },
    Covered,
}

pub(super) struct Cover {
    /// The rectangles still to come, the next one last.
    ahead: Vec<(Rect, bool)>,
    /// For each column from 1, the last row that a rectangle covers.
    covered: Vec<u32>,
}

impl Cover {
    pub(super) fn new(groups: &[Shape], used: Size) -> Cover {
        Cover::of_pieces(groups, used, Size::MAX, &[])
    }

    /// As [`Cover::new`], with each rectangle cut into pieces no larger than `largest`. A piece
    /// has only rows that are among the `hidden`, or none that is.
    pub(super) fn of_pieces(groups: &[Shape], used: Size, largest: Size, hidden: &[Span]) -> Cover {
        let mut ahead = Vec::new();
        for group in groups {
            let first = group.first_cell();
            for rect in group.rects() {
                let mut runs = rect.rows.without(hidden);
                runs.extend(rect.rows.gaps(runs.iter().copied()));
                for rows in runs.into_iter().flat_map(|run| pieces(run, largest.rows)) {
                    for cols in pieces(rect.cols, largest.cols) {
                        let piece = Rect { rows, cols };
                        ahead.push((piece, piece.top_left() == first));
                    }
                }
            }
        }
        ahead.sort_unstable_by_key(|(rect, _)| std::cmp::Reverse(rect.top_left()));
        let covered = vec![0; used.cols as usize + 1];
        Cover { ahead, covered }
    }

    /// It must be asked about every cell, in reading order.
    #[inline]
    pub(super) fn place_of(&mut self, cell: Cell) -> PlaceInGroup {
        if let Some((rect, is_first)) = self.ahead.pop_if(|(rect, _)| rect.top_left() == cell) {
            self.covered[rect.cols.first as usize..=rect.cols.last as usize].fill(rect.rows.last);
            PlaceInGroup::Corner { rect, is_first }
        } else if self.covered[cell.col as usize] >= cell.row {
            PlaceInGroup::Covered
        } else {
            PlaceInGroup::Alone
        }
    }

    /// As [`Cover::place_of`]: whether the cell is in a group, and is not its first.
    #[inline]
    pub(super) fn is_later_member(&mut self, cell: Cell) -> bool {
        match self.place_of(cell) {
            PlaceInGroup::Alone | PlaceInGroup::Corner { is_first: true, .. } => false,
            PlaceInGroup::Corner { .. } | PlaceInGroup::Covered => true,
        }
    }
}

fn pieces(span: Span, longest: u32) -> impl Iterator<Item = Span> {
    let firsts = span.iter().step_by(longest as usize);
    firsts.map(move |first| Span::between(first, span.last.min(first + longest - 1)))
}

/// The warning of a format that merges only rectangles, and none larger than `largest`.
pub(super) fn on_split_groups(groups: &[Shape], largest: Size) -> Vec<String> {
    let is_too_large =
        |rect: &Rect| rect.rows.len() > largest.rows || rect.cols.len() > largest.cols;
    let warning = |is_split: &dyn Fn(&Shape) -> bool, why: &str| {
        let split: Vec<&Shape> = groups.iter().filter(|group| is_split(group)).collect();
        let (groups, cell) = (count(split.len(), "group"), split.first()?.first_cell());
        Some(format!(
            "{groups} {why} (the first at {cell}): written as rectangles that each hold the value"
        ))
    };
    let warnings = [
        warning(&|group| group.rects().len() > 1, "that no rectangle fits"),
        warning(
            &|group| group.rects().iter().any(is_too_large),
            &format!("past this format's limit of {largest}"),
        ),
    ];
    warnings.into_iter().flatten().collect()
}
