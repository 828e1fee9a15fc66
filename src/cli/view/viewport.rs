//! Which rows and columns are on the screen, and how wide each column is.

use foldhash::HashMap;

use super::moment::Moment;
use crate::base::text::{cut, escape, width};
use crate::render::{GUTTER, Patch, Patches, Window, fitting};
use crate::table::{Cell, Rect, Span, Texts};

const NARROWEST: usize = 5;
/// How wide a column may be: if the table is wider than the screen, and if it is not.
const USUAL: usize = 24;
const WIDEST: usize = 60;

pub(super) struct Viewport {
    /// The first row under the header, and the first column.
    top: u32,
    left: u32,
    /// The most room that each column has needed so far. It only grows, so that scrolling is calm.
    needs: HashMap<u32, usize>,
    /// What was drawn last.
    pub(super) window: Option<Window>,
    /// How many rows there was room for under the header.
    rows: u32,
    /// The rows that were in sight before a pane took some of their room.
    crowded_out: Option<Span>,
}

/// What is in sight. The last column may have less room than it would like.
pub(super) struct Sight {
    pub(super) patches: Patches,
    pub(super) widths: Vec<usize>,
    /// The width of the row numbers.
    pub(super) margin: usize,
}

impl Viewport {
    pub(super) fn new() -> Viewport {
        Viewport {
            top: 2,
            left: 1,
            needs: HashMap::default(),
            window: None,
            rows: 1,
            crowded_out: None,
        }
    }

    pub(super) fn page(&self) -> u32 {
        self.rows
    }

    pub(super) fn forget_widths(&mut self) {
        self.needs.clear();
    }

    /// Scrolls by as many rows as the cursor moves.
    pub(super) fn shift(&mut self, from: Cell, to: Cell) {
        if self.top > 2 || to.row > self.rows {
            self.top = (self.top + to.row).saturating_sub(from.row).max(2);
        }
    }

    /// Scrolls as little as brings the cursor into a space of `columns` by `lines`.
    /// On opening, a cursor that is not in sight from A1 is put at the top left.
    pub(super) fn look(
        &mut self,
        moment: &mut Moment,
        cursor: Cell,
        columns: usize,
        lines: u32,
    ) -> Sight {
        if self.window.is_none() {
            self.scroll(moment, cursor, columns, lines);
            self.top = if self.top > 2 { cursor.row } else { 2 };
            self.left = if self.left > 1 { cursor.col } else { 1 };
        }
        self.scroll(moment, cursor, columns, lines)
    }

    fn scroll(&mut self, moment: &mut Moment, cursor: Cell, columns: usize, lines: u32) -> Sight {
        let size = moment.table.size();
        self.resize(lines.saturating_sub(1).max(1), cursor);
        self.scroll_to_row(cursor.row, moment.used.rows.max(cursor.row));
        let rows = Span::between(
            self.top.min(size.rows),
            size.rows.min(self.top + self.rows - 1),
        );
        let margin = moment.used.rows.max(rows.last).max(10).to_string().len() + 1;
        let room = columns.saturating_sub(margin).max(NARROWEST + GUTTER);

        // No more columns than this can be in sight.
        let most = (room / (NARROWEST + GUTTER)) as u32 + 1;
        if cursor.col + 1 < self.left {
            // After a jump, show what leads up to the cursor.
            self.left = cursor.col.saturating_sub(2);
        }
        self.left = self
            .left
            .clamp(cursor.col.saturating_sub(most).max(1), cursor.col);
        let mut read = |first: u32, count: u32| {
            let cols = Span::between(first, size.cols.min(first + count - 1));
            let window = Window::new(Rect { rows, cols }, true);
            Patches::read(&moment.table, window, &mut moment.shapes)
        };
        let around = read(self.left, cursor.col - self.left + most);
        let mut widths = self.measure(&around, &moment.table.pool().texts());
        self.squeeze(&mut widths, moment.used.cols, room);

        while fitting(&widths, GUTTER, room) <= (cursor.col - self.left) as usize {
            self.left += 1;
            widths.remove(0);
        }
        let whole = fitting(&widths, GUTTER, room);
        let spare = room
            - widths[..whole]
                .iter()
                .map(|width| width + GUTTER)
                .sum::<usize>();
        widths.truncate(whole + usize::from(spare >= NARROWEST + GUTTER));
        if let Some(last) = widths.get_mut(whole) {
            *last = spare - GUTTER;
        }
        let patches = read(self.left, widths.len() as u32);
        self.window = Some(patches.window);
        Sight {
            patches,
            widths,
            margin,
        }
    }

    /// When the room comes back, so do the rows.
    fn resize(&mut self, rows: u32, cursor: Cell) {
        if rows < self.rows && self.crowded_out.is_none() {
            self.crowded_out = Some(Span::between(self.top, self.top + self.rows - 1));
        }
        let before = self.crowded_out.take_if(|before| rows >= before.len());
        if let Some(before) = before.filter(|before| before.contains(cursor.row)) {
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

    fn measure(&mut self, patches: &Patches, texts: &Texts) -> Vec<usize> {
        let need = |patch: &Patch| {
            // A title over many columns is cut rather than spread them apart.
            let most = if patch.whole.cols.len() > 1 {
                USUAL
            } else {
                WIDEST
            };
            let is_all_seen = patch.seen.cols == patch.whole.cols;
            if is_all_seen {
                width(&label(patch, texts, most))
            } else {
                0
            }
        };
        let needs: Vec<usize> = patches.list.iter().map(need).collect();
        let cols = patches.window.body.cols;
        let known = |col| self.needs.get(&col).copied().unwrap_or(NARROWEST);
        let mut widths: Vec<usize> = cols.iter().map(known).collect();
        patches.widen(&mut widths, &needs, WIDEST);
        self.needs.extend(cols.iter().zip(widths.iter().copied()));
        widths
    }

    /// Narrows the widest columns, down to the usual width, until all that are in use fit.
    fn squeeze(&self, widths: &mut [usize], used: u32, room: usize) {
        let all_fit = |&most: &usize| {
            let need = |col| self.needs.get(&col).map_or(most, |&need| need.min(most));
            used as usize <= room && (1..=used).map(|col| need(col) + GUTTER).sum::<usize>() <= room
        };
        let most = (USUAL..=WIDEST).rev().find(all_fit).unwrap_or(USUAL);
        for width in widths {
            *width = most.min(room - GUTTER).min(*width);
        }
    }
}

/// A patch's text on one line of at most `room`.
pub(super) fn label(patch: &Patch, texts: &Texts, room: usize) -> String {
    let text = cut(texts.of(patch.value), room);
    let text = escape(&text);
    match &patch.mark {
        Some(mark) => cut(format!("({mark}) {text}").trim_end(), room).into(),
        None => cut(&text, room).into(),
    }
}
