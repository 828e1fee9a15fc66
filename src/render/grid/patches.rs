//! The cells in a window on a table, grouped into the patches that each hold one text.
//!
//! `show` and `view` both draw from these. Only the cells in the window are read.

use std::rc::Rc;

use foldhash::HashMap;

use crate::table::{Cell, Dimension, GroupId, Rect, Shape, Span, Table, Value};

/// A space on each side of a value, and a rule.
pub(crate) const GUTTER: usize = 3;

/// A rectangle of cells, perhaps with the header row above it.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) body: Rect,
    /// Whether row 1 is shown too, with a gap between it and the body.
    has_far_header: bool,
}

/// A lone cell, or one rectangle of a group.
pub(crate) struct Patch {
    pub(crate) whole: Rect,
    /// The part of it that is in the window.
    pub(crate) seen: Rect,
    pub(crate) group: Option<GroupId>,
    pub(crate) value: Value,
    /// The letter of its [`Tie`].
    pub(crate) mark: Option<String>,
    /// Whether no patch of its group comes before it in the window.
    pub(crate) is_first: bool,
}

/// A group that is no rectangle. Its patches all carry its mark.
pub(crate) struct Tie {
    pub(crate) mark: String,
    pub(crate) shape: Rc<Shape>,
}

/// The shapes of one table's groups, each worked out once.
#[derive(Default)]
pub(crate) struct Shapes(HashMap<GroupId, Option<Rc<Shape>>>);

pub(crate) struct Patches {
    pub(crate) window: Window,
    pub(crate) list: Vec<Patch>,
    pub(crate) ties: Vec<Tie>,
    /// For each cell of the window, in reading order, the index of its patch.
    owners: Vec<usize>,
}

impl Window {
    pub(crate) fn new(mut body: Rect, with_header: bool) -> Window {
        if with_header && body.rows.first == 2 {
            body.rows.first = 1;
        }
        Window {
            body,
            has_far_header: with_header && body.rows.first > 1,
        }
    }

    /// The header, if it stands apart, and the body.
    fn parts(self) -> impl Iterator<Item = Rect> {
        let header = self.body.with(Dimension::Row, Span::one(1));
        let header = self.has_far_header.then_some(header);
        header.into_iter().chain([self.body])
    }

    pub(crate) fn rows(self) -> impl Iterator<Item = u32> {
        self.parts().flat_map(|part| part.rows.iter())
    }

    /// How many of the window's rows are above `row`, if that is one of them.
    pub(crate) fn line_of(self, row: u32) -> Option<usize> {
        match row {
            1 if self.has_far_header => Some(0),
            _ if !self.body.rows.contains(row) => None,
            _ => Some((row - self.body.rows.first) as usize + usize::from(self.has_far_header)),
        }
    }

    /// How many of the window's cells come before `cell`, if that is one of them.
    pub(crate) fn index_of(self, cell: Cell) -> Option<usize> {
        let cols = self.body.cols;
        let line = self.line_of(cell.row).filter(|_| cols.contains(cell.col))?;
        Some(line * cols.len() as usize + (cell.col - cols.first) as usize)
    }
}

impl Shapes {
    pub(crate) fn of(&mut self, table: &Table, group: GroupId) -> Option<Rc<Shape>> {
        let shape = || table.shape(group).map(Rc::new);
        self.0.entry(group).or_insert_with(shape).clone()
    }
}

impl Patches {
    pub(crate) fn read(table: &Table, window: Window, shapes: &mut Shapes) -> Patches {
        let cells = window.rows().count() * window.body.cols.len() as usize;
        let mut patches = Patches {
            window,
            list: Vec::new(),
            ties: Vec::new(),
            owners: vec![usize::MAX; cells],
        };
        for (index, cell) in window.parts().flat_map(Rect::cells).enumerate() {
            if patches.owners[index] != usize::MAX {
                continue;
            }
            let key = table.key(cell).ok();
            let value = key.and_then(|key| table.value(key));
            let group = key.and_then(|key| table.group(key));
            match group.and_then(|group| shapes.of(table, group)) {
                Some(shape) => patches.add_group(group, shape, value, cell),
                None => patches.add(Patch {
                    whole: cell.into(),
                    seen: cell.into(),
                    group: None,
                    value,
                    mark: None,
                    is_first: true,
                }),
            }
        }
        patches
    }

    fn add_group(&mut self, group: Option<GroupId>, shape: Rc<Shape>, value: Value, first: Cell) {
        let letter = Dimension::Col.label(self.ties.len() as u32 + 1);
        let mark = (shape.rects().len() > 1).then(|| letter.to_lowercase());
        for part in self.window.parts() {
            for &whole in shape.rects() {
                if let Some(seen) = whole.overlap(part) {
                    self.add(Patch {
                        whole,
                        seen,
                        group,
                        value,
                        mark: mark.clone(),
                        is_first: seen.top_left() == first,
                    });
                }
            }
        }
        self.ties.extend(mark.map(|mark| Tie { mark, shape }));
    }

    fn add(&mut self, patch: Patch) {
        for index in patch
            .seen
            .cells()
            .flat_map(|cell| self.window.index_of(cell))
        {
            self.owners[index] = self.list.len();
        }
        self.list.push(patch);
    }

    /// The index in the list of the patch at `cell`, if that is in the window.
    pub(crate) fn owner(&self, cell: Cell) -> Option<usize> {
        self.window.index_of(cell).map(|index| self.owners[index])
    }

    /// Widens the window's columns, to at most `most`, until each patch has what it `needs`.
    pub(crate) fn widen(&self, widths: &mut [usize], needs: &[usize], most: usize) {
        let first = self.window.body.cols.first;
        let mut patches: Vec<_> = self.list.iter().zip(needs).collect();
        // A wide patch takes only what the narrow ones have not made room for already.
        patches.sort_by_key(|(patch, _)| patch.seen.cols.len());
        for (patch, need) in patches {
            let cols = patch.seen.cols;
            let widths = &mut widths[(cols.first - first) as usize..][..cols.len() as usize];
            let short = need.saturating_sub(room_across(widths));
            for (n, width) in widths.iter_mut().enumerate() {
                *width = (*width + (short + n) / cols.len() as usize).min(most.max(*width));
            }
        }
    }
}

/// The room for one text across columns of these widths.
pub(crate) fn room_across(widths: &[usize]) -> usize {
    widths.iter().sum::<usize>() + GUTTER * widths.len().saturating_sub(1)
}

/// How many of `sizes`, each with `extra`, fit in `room`.
pub(crate) fn fitting(sizes: &[usize], extra: usize, room: usize) -> usize {
    let mut taken = 0;
    let fits = |&&size: &&usize| {
        taken += size + extra;
        taken <= room
    };
    sizes.iter().take_while(fits).count()
}

/// Whether a text is set to the right of its cell.
pub(crate) fn is_number(text: &str) -> bool {
    text.len() < 40 && text.parse::<f64>().is_ok_and(f64::is_finite)
}
