//! Which rows and columns are on the screen.

use std::rc::Rc;

use super::moment::Moment;
use super::widths::{NARROWEST, Widths, most_frozen, narrow, room_for_frozen, taken_by};
use crate::base::error::{Error, Result};
use crate::render::{GUTTER, LineSet, Patches, Window, fitting};
use crate::table::{Cell, Dimension, Span};

/// Rows are counted by their [position](Moment::position) among those that are shown.
pub(super) struct Viewport {
    /// The first row under the header, and the first column after the frozen ones.
    top: u32,
    left: u32,
    /// How many columns from A on are to stay in sight.
    frozen: u32,
    widths: Widths,
    /// What was drawn last.
    sight: Option<Rc<Sight>>,
    /// How many rows there was room for under the header, and how much room the columns had.
    rows: u32,
    room: usize,
    /// The rows that were in sight before a pane took some of their room.
    crowded_out: Option<Span>,
    /// The room for marks beside the row numbers.
    pub(super) row_marks: usize,
}

/// What is in sight. The last column may have less room than it would like.
pub(super) struct Sight {
    pub(super) patches: Patches,
    pub(super) widths: Vec<usize>,
    /// The width of the row numbers, with their marks.
    pub(super) margin: usize,
    /// How many of the columns are frozen.
    pub(super) frozen: u32,
}

impl Sight {
    /// Whether the table goes down to line `y` of the screen. The column letters are on line 0.
    pub(super) fn reaches(&self, y: usize) -> bool {
        y <= self.patches.window.rows.len() as usize
    }

    pub(super) fn row_at(&self, y: usize) -> Option<u32> {
        self.patches.window.rows.get(y.checked_sub(1)? as u32)
    }

    /// It is the last column for any place to the right of that, and none for the row numbers.
    pub(super) fn col_at(&self, x: usize) -> Option<u32> {
        let before = fitting(&self.widths, GUTTER, x.checked_sub(self.margin)?);
        let index = before.min(self.widths.len().checked_sub(1)?);
        self.patches.window.cols.get(index as u32)
    }
}

impl Viewport {
    pub(super) fn new() -> Viewport {
        Viewport {
            top: 2,
            left: 1,
            frozen: 0,
            widths: Widths::default(),
            sight: None,
            rows: 1,
            room: 0,
            crowded_out: None,
            row_marks: 0,
        }
    }

    pub(super) fn sight(&self) -> Option<&Sight> {
        self.sight.as_deref()
    }

    pub(super) fn page(&self) -> u32 {
        self.rows
    }

    /// Whether some rows have gone up under the header.
    pub(super) fn has_scrolled(&self) -> bool {
        self.top > 2
    }

    pub(super) fn forget_widths(&mut self) {
        self.widths = Widths::default();
    }

    /// Scrolls by as many rows as the cursor moves.
    pub(super) fn shift(&mut self, from: u32, to: u32) {
        if self.top > 2 || to > self.rows {
            self.top = (self.top + to).saturating_sub(from).max(2);
        }
    }

    /// Scrolls by as many columns as the cursor moves.
    pub(super) fn shift_across(&mut self, from: u32, to: u32) {
        self.left = (self.left + to).saturating_sub(from).max(1);
    }

    pub(super) fn scroll_home(&mut self) {
        self.left = 1;
    }

    /// Scrolls, but not past row `last`, and returns the rows that are then under the header.
    pub(super) fn scroll_down(&mut self, rows: i32, last: u32) -> Span {
        let lowest = (last + 1).saturating_sub(self.rows).max(self.top);
        self.top = self.top.saturating_add_signed(rows).min(lowest).max(2);
        Span::between(self.top, self.top + self.rows - 1)
    }

    /// Keeps the columns up to `last` in sight.
    pub(super) fn freeze(&mut self, last: u32) -> Result<()> {
        let most = most_frozen(self.room);
        if last > most {
            let cause = "so many columns would leave no room for the others";
            let hint = match Dimension::Col.label(most) {
                letter if most > 0 => format!("in this window, F works up to column {letter}"),
                _ => "make the window wider".into(),
            };
            return Err(Error::new(cause).with_hint(hint));
        }
        self.frozen = last;
        Ok(())
    }

    /// Returns whether any column was frozen.
    pub(super) fn thaw(&mut self) -> bool {
        std::mem::take(&mut self.frozen) > 0
    }

    /// Freezes fewer columns if frozen ones were deleted, so that no others take their place.
    pub(super) fn columns_deleted(&mut self, cols: Span) {
        let gone = Span::new(cols.first, cols.last.min(self.frozen));
        self.frozen -= gone.map_or(0, Span::len);
    }

    /// Scrolls as little as brings the cursor into a space of `columns` by `lines`.
    /// On opening, a cursor that is not in sight from A1 is put at the top left.
    pub(super) fn look(
        &mut self,
        moment: &mut Moment,
        cursor: Cell,
        columns: usize,
        lines: u32,
    ) -> Rc<Sight> {
        if self.sight.is_none() {
            self.scroll(moment, cursor, columns, lines);
            if self.top > 2 {
                self.top = moment.position(cursor.row);
            }
            if self.left > 1 {
                self.left = cursor.col;
            }
        }
        let sight = Rc::new(self.scroll(moment, cursor, columns, lines));
        self.sight = Some(sight.clone());
        sight
    }

    fn scroll(&mut self, moment: &mut Moment, cursor: Cell, columns: usize, lines: u32) -> Sight {
        let position = moment.position(cursor.row);
        self.resize(lines.saturating_sub(1).max(1), position);
        self.scroll_to_row(position, moment.position(moment.used.rows).max(position));
        let body = moment.rows().slice(self.top - 1, self.rows);
        let rows = LineSet::new([Span::one(1)].into_iter().chain(body));
        let last_row = rows.hull().map_or(1, |rows| rows.last);
        let margin = moment.used.rows.max(last_row).max(10).to_string().len() + 1 + self.row_marks;
        self.room = columns.saturating_sub(margin).max(NARROWEST + GUTTER);

        let (last_col, used_cols) = (moment.table.size().cols, moment.used.cols);
        let frozen = self.frozen.min(most_frozen(self.room)).min(last_col);
        // No more columns than this can be in sight.
        let most = (self.room / (NARROWEST + GUTTER)) as u32 + 1;
        if cursor.col > frozen {
            self.scroll_near_column(cursor.col, most);
        } else {
            self.left = self.left.min(used_cols);
        }
        self.left = self.left.max(frozen + 1);
        let pool = moment.table.pool().clone();
        let mut read = |first: u32, count: u32| {
            let scrolled = Span::new(first, last_col.min(first + count - 1));
            let window = Window {
                rows: rows.clone(),
                cols: LineSet::new(Span::new(1, frozen).into_iter().chain(scrolled)),
            };
            Patches::read(&moment.table, window, &mut moment.shapes)
        };

        let around = read(self.left, cursor.col.saturating_sub(self.left) + most);
        let mut widths = self.widths.measure(&around, &pool.texts());
        self.widths.squeeze(&mut widths, used_cols, self.room);
        let mut scrolled = widths.split_off(frozen as usize);
        let room = self.room - narrow(&mut widths, room_for_frozen(self.room));
        self.fit_columns(&mut scrolled, cursor.col, room);
        let patches = read(self.left, scrolled.len() as u32);
        widths.append(&mut scrolled);
        Sight {
            patches,
            widths,
            margin,
            frozen,
        }
    }

    /// Sets how many rows fit. When a pane closes, the rows from before it opened are shown again.
    fn resize(&mut self, rows: u32, cursor: u32) {
        if rows < self.rows && self.crowded_out.is_none() {
            self.crowded_out = Some(Span::between(self.top, self.top + self.rows - 1));
        }
        let before = self.crowded_out.take_if(|before| rows >= before.len());
        if let Some(before) = before.filter(|before| before.contains(cursor)) {
            self.top = before.first;
        }
        self.rows = rows;
    }

    fn scroll_to_row(&mut self, row: u32, last: u32) {
        let is_far = row + self.rows < self.top || row >= self.top + 2 * self.rows;
        if is_far {
            self.top = row.saturating_sub(self.rows / 2);
        }
        let ending_at = |row: u32| (row + 1).saturating_sub(self.rows);
        self.top = self
            .top
            .min(ending_at(last))
            .clamp(ending_at(row), row)
            .max(2);
    }

    /// Starts at `col` or at most `most` columns before it. How many of those fit is not known yet.
    fn scroll_near_column(&mut self, col: u32, most: u32) {
        if col + 1 < self.left {
            // After a jump, show what leads up to the cursor.
            self.left = col.saturating_sub(2);
        }
        self.left = self.left.clamp(col.saturating_sub(most).max(1), col);
    }

    /// Scrolls right until column `col` is whole in `room`, and leaves the `widths` of those in sight.
    fn fit_columns(&mut self, widths: &mut Vec<usize>, col: u32, room: usize) {
        for width in widths.iter_mut() {
            *width = (room - GUTTER).min(*width);
        }
        while col > self.left && fitting(widths, GUTTER, room) <= (col - self.left) as usize {
            self.left += 1;
            widths.remove(0);
        }
        let whole = fitting(widths, GUTTER, room);
        let spare = room - taken_by(&widths[..whole]);
        widths.truncate(whole + usize::from(spare >= NARROWEST + GUTTER));
        if let Some(last) = widths.get_mut(whole) {
            *last = spare - GUTTER;
        }
    }
}
