//! The mouse: a click moves the cursor, a drag selects, and the wheel scrolls.

use crossterm::event::{KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::pane::Listing;
use super::state::{Mode, View};
use crate::base::error::Result;
use crate::table::Cell;

/// How many lines one notch of the wheel scrolls.
const NOTCH: i32 = 3;

impl View<'_> {
    pub(super) fn on_mouse(&mut self, mouse: MouseEvent) -> Result<()> {
        let (x, y) = (usize::from(mouse.column), usize::from(mouse.row));
        let has_shift = mouse.modifiers.contains(KeyModifiers::SHIFT);
        let pane_line = self.pane.as_ref().and_then(|pane| pane.line_at(y));
        // In a list, the wheel takes the view to each entry in turn.
        let is_text = self
            .pane
            .as_ref()
            .is_some_and(|pane| pane.listing == Listing::Text);
        let in_pane = if is_text { NOTCH as isize } else { 1 };
        match mouse.kind {
            MouseEventKind::ScrollUp if pane_line.is_some() => self.scroll_pane(-in_pane)?,
            MouseEventKind::ScrollDown if pane_line.is_some() => self.scroll_pane(in_pane)?,
            // What is being typed or confirmed is about the cell under the cursor.
            _ if !matches!(self.mode, Mode::Moving) => {}
            MouseEventKind::ScrollLeft => self.scroll_across(-1),
            MouseEventKind::ScrollRight => self.scroll_across(1),
            MouseEventKind::ScrollUp if has_shift => self.scroll_across(-1),
            MouseEventKind::ScrollDown if has_shift => self.scroll_across(1),
            MouseEventKind::ScrollUp => self.scroll_down(-NOTCH),
            MouseEventKind::ScrollDown => self.scroll_down(NOTCH),
            MouseEventKind::Down(MouseButton::Left) => match pane_line {
                Some(line) => self.select_in_pane(line)?,
                None => self.click(x, y, has_shift),
            },
            MouseEventKind::Drag(MouseButton::Left) => self.drag(x, y),
            MouseEventKind::Up(_) => self.dragged_from = None,
            _ => {}
        }
        Ok(())
    }

    /// With Shift, it selects from the cursor. A click on a row's number keeps the cursor's column,
    /// and one on a column's letter keeps its row.
    fn click(&mut self, x: usize, y: usize, has_shift: bool) {
        let Some(sight) = self.viewport.sight().filter(|sight| sight.reaches(y)) else {
            return;
        };
        let cell = Cell {
            row: sight.row_at(y).unwrap_or(self.cursor.row),
            col: sight.col_at(x).unwrap_or(self.cursor.col),
        };
        self.clear_message();
        self.player.stop();
        self.selected_from = has_shift.then(|| self.selected_from.unwrap_or(self.cursor));
        self.dragged_from = Some(self.selected_from.unwrap_or(cell));
        self.go_to(cell);
    }

    /// Past the top or the foot of the table it goes on by a row at each move, which scrolls.
    fn drag(&mut self, x: usize, y: usize) {
        let (Some(from), Some(sight)) = (self.dragged_from, self.viewport.sight()) else {
            return;
        };
        let row = match sight.row_at(y) {
            Some(row) if row > 1 || !self.viewport.has_scrolled() => row,
            _ if from.row == self.cursor.row && y == 0 => self.cursor.row,
            _ if y <= 1 => self.moment.row_after(self.cursor.row, -1),
            _ => self.moment.row_after(self.cursor.row, 1),
        };
        let col = sight.col_at(x).unwrap_or(self.cursor.col);
        self.go_to(Cell { row, col });
        self.selected_from = (self.cursor != from).then_some(from);
    }

    /// The cursor stays on its cell as long as that is in sight.
    fn scroll_down(&mut self, rows: i32) {
        let last = self.moment.position(self.moment.used.rows);
        let in_sight = self.viewport.scroll_down(rows, last);
        let position = self.moment.position(self.cursor.row);
        if position > 1 || self.viewport.has_scrolled() {
            let position = position.clamp(in_sight.first, in_sight.last);
            let row = self.moment.row_at(position);
            self.go_to(Cell { row, ..self.cursor });
        }
    }

    fn scroll_across(&mut self, cols: i32) {
        let last = self.moment.used.cols.max(self.cursor.col);
        let col = self.cursor.col.saturating_add_signed(cols).clamp(1, last);
        self.viewport.shift_across(self.cursor.col, col);
        self.go_to(Cell { col, ..self.cursor });
    }
}
