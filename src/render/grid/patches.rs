//! The cells in a window on a table, grouped into the patches that each hold one text.
//!
//! `show` and `view` both draw from these. Only the cells in the window are read.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::appearance::Appearance;
use super::line_set::LineSet;
use crate::table::{Cell, Dimension, GroupId, Rect, Shape, Span, Table, Texts, Value};

/// A space on each side of a value, and a rule.
pub(crate) const GUTTER: usize = 3;

/// The cells where some rows cross some columns. Lines may be left out between them: the rows under
/// the header that have scrolled away or that a filter hides, and the columns after the frozen ones.
#[derive(Clone)]
pub(crate) struct Window {
    pub(crate) rows: LineSet,
    pub(crate) cols: LineSet,
}

/// A lone cell, or one rectangle of a group.
pub(crate) struct GridPatch {
    pub(crate) whole: Rect,
    /// The part of it that is in the window. Each side of a gap in the window is a patch of its own.
    pub(crate) seen: Rect,
    pub(crate) group: Option<GroupId>,
    pub(crate) value: Value,
    /// In a group, that of its first cell.
    pub(crate) appearance: Appearance,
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
    pub(crate) list: Vec<GridPatch>,
    pub(crate) ties: Vec<Tie>,
    /// For each cell of the window, in reading order, the index of its patch.
    owners: Vec<usize>,
}

impl Window {
    /// In reading order.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let row_of_cells = |row| self.cols.iter().map(move |col| Cell { row, col });
        self.rows.iter().flat_map(row_of_cells)
    }

    /// What of `rect` is in the window.
    fn parts_of(&self, rect: Rect) -> Vec<Rect> {
        let band = |rows| {
            let cols = self.cols.within(rect.cols);
            cols.map(move |cols| Rect { rows, cols })
        };
        self.rows.within(rect.rows).flat_map(band).collect()
    }

    /// How many of the window's rows are above `row`, if that is one of them.
    pub(crate) fn line_of(&self, row: u32) -> Option<usize> {
        Some(self.rows.index_of(row)? as usize)
    }

    /// Where `cols` are among the window's columns. They must all be in it.
    pub(crate) fn columns_of(&self, cols: Span) -> Range<usize> {
        let start = self.cols.count_before(cols.first) as usize;
        start..start + cols.len() as usize
    }

    /// How many of the window's cells come before `cell`, if that is one of them.
    pub(crate) fn index_of(&self, cell: Cell) -> Option<usize> {
        let (line, column) = (self.line_of(cell.row)?, self.cols.index_of(cell.col)?);
        Some(line * self.cols.len() as usize + column as usize)
    }
}

impl GridPatch {
    /// Its value as it is drawn, with its indent and its raised characters.
    pub(crate) fn text<'a>(&self, texts: &'a Texts) -> Cow<'a, str> {
        let value = texts.of(self.value);
        self.appearance.text(value, is_number(value))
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
        let cells = window.rows.len() as usize * window.cols.len() as usize;
        let mut patches = Patches {
            window: window.clone(),
            list: Vec::new(),
            ties: Vec::new(),
            owners: vec![usize::MAX; cells],
        };
        for (index, cell) in window.cells().enumerate() {
            if patches.owners[index] != usize::MAX {
                continue;
            }
            let key = table.key(cell).ok();
            let value = key.and_then(|key| table.value(key));
            let group = key.and_then(|key| table.group(key));
            match group.and_then(|group| shapes.of(table, group)) {
                Some(shape) => patches.add_group(table, group, shape, value, cell),
                None => patches.add(GridPatch {
                    whole: cell.into(),
                    seen: cell.into(),
                    group: None,
                    value,
                    appearance: Appearance::of(table, cell),
                    mark: None,
                    is_first: true,
                }),
            }
        }
        patches
    }

    fn add_group(
        &mut self,
        table: &Table,
        group: Option<GroupId>,
        shape: Rc<Shape>,
        value: Value,
        first: Cell,
    ) {
        let appearance = Appearance::of(table, shape.first_cell());
        let letter = Dimension::Col.label(self.ties.len() as u32 + 1);
        let mark = (shape.rects().len() > 1).then(|| letter.to_lowercase());
        for &whole in shape.rects() {
            for seen in self.window.parts_of(whole) {
                self.add(GridPatch {
                    whole,
                    seen,
                    group,
                    value,
                    appearance: appearance.clone(),
                    mark: mark.clone(),
                    is_first: seen.top_left() == first,
                });
            }
        }
        self.ties.extend(mark.map(|mark| Tie { mark, shape }));
    }

    fn add(&mut self, patch: GridPatch) {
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
        let mut patches: Vec<_> = self.list.iter().zip(needs).collect();
        // A wide patch takes only what the narrow ones have not made room for already.
        patches.sort_by_key(|(patch, _)| patch.seen.cols.len());
        for (patch, need) in patches {
            let cols = patch.seen.cols;
            let widths = &mut widths[self.window.columns_of(cols)];
            let short = need.saturating_sub(room_across(widths));
            for (n, width) in widths.iter_mut().enumerate() {
                // The shares add up to `short`, and differ by at most one.
                let share = (short + n) / cols.len() as usize;
                *width = (*width + share).min(most.max(*width));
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
