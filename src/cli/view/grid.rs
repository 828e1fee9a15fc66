//! Drawing the table, a row to a line. A merge is a frame with its value as the title.
//!
//! ```text
//!     A            B       C
//! 1  [Sales in November ───────────]
//! 2  ╭Seoul ─────╮  04711 │ 403000
//! 3  ╰───────────╯* 05948 │ 224000        * marks a cell that the step changed
//! ```

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect as Area;
use ratatui_core::style::Style;

use super::state::View;
use super::viewport::Sight;
use super::widths::label;
use crate::base::text::{cut_middle, escape, width};
use crate::cleaning::tidy::Offer;
use crate::render::{GUTTER, GridPatch, is_number, room_across};
use crate::table::{Cell, Dimension, Size, Span, Texts};

/// Where the cells in sight are on the screen. Whatever falls outside its area is left out.
struct Canvas<'a> {
    buffer: &'a mut Buffer,
    area: Area,
    sight: &'a Sight,
}

impl Canvas<'_> {
    /// Where the rule before `cols` is, and the room for text across them.
    fn across(&self, cols: Span) -> (usize, usize) {
        let skipped = self.sight.patches.window.columns_of(cols).start;
        let (before, rest) = self.sight.widths.split_at(skipped);
        let rule = self.sight.margin + before.iter().sum::<usize>() + GUTTER * skipped;
        (rule, room_across(&rest[..cols.len() as usize]))
    }

    /// The column letters are on line 0.
    fn line_of(&self, row: u32) -> usize {
        self.sight
            .patches
            .window
            .line_of(row)
            .map_or(0, |line| line + 1)
    }

    fn spot(&self, x: usize, line: usize, columns: usize) -> Area {
        let small = |n: usize| u16::try_from(n).unwrap_or(u16::MAX);
        Area::new(small(x), small(line), small(columns), 1).intersection(self.area)
    }

    fn put(&mut self, x: usize, line: usize, text: &str, style: Style) {
        let spot = self.spot(x, line, usize::from(self.area.width));
        if !spot.is_empty() {
            self.buffer
                .set_stringn(spot.x, spot.y, text, spot.width.into(), style);
        }
    }

    /// As [`Canvas::put`], but leaves the spaces of an indent without the style, such as a line through them.
    fn put_value(&mut self, x: usize, line: usize, text: &str, style: Style) {
        let words = text.trim_start_matches(' ');
        self.put(x + text.len() - words.len(), line, words, style);
    }

    /// Lays `style` over all of a patch.
    fn fill(&mut self, patch: &GridPatch, style: Style) {
        let (rule, room) = self.across(patch.seen.cols);
        for row in patch.seen.rows.iter() {
            let spot = self.spot(rule + 1, self.line_of(row), room + 2);
            self.buffer.set_style(spot, style);
        }
    }

    /// Lays `style` over a cell and the spaces beside its text.
    fn tint(&mut self, cell: Cell, style: Style) {
        let (rule, room) = self.across(Span::one(cell.col));
        let spot = self.spot(rule + 1, self.line_of(cell.row), room + 2);
        self.buffer.set_style(spot, style);
    }
}

impl View<'_> {
    /// `area` starts at the top left of the screen.
    pub(super) fn draw_grid(&mut self, buffer: &mut Buffer, area: Area) {
        let lines = u32::from(area.height).saturating_sub(1);
        let sight = self
            .viewport
            .look(&mut self.moment, self.cursor, area.width.into(), lines);
        let mut canvas = Canvas {
            buffer,
            area,
            sight: &sight,
        };
        self.draw_margins(&mut canvas);

        let texts = self.moment.table.pool().texts();
        let patches = &sight.patches;
        let own_group = patches
            .owner(self.cursor)
            .and_then(|owner| patches.list[owner].group);
        for patch in &patches.list {
            let lettering = self.theme.lettering(patch);
            match patch.group {
                None => self.draw_lone_cell(&mut canvas, patch, &texts, lettering),
                group if group == own_group => {
                    draw_frame(&mut canvas, patch, &texts, self.theme.own_group, lettering)
                }
                _ => draw_frame(&mut canvas, patch, &texts, self.theme.merged, lettering),
            }
            if let Some(fill) = self.theme.fill(patch) {
                canvas.fill(patch, fill);
            }
            self.draw_marks(&mut canvas, patch);
        }
        if self.viewport.has_scrolled() {
            underline_header(&mut canvas);
        }
        canvas.tint(self.cursor, self.theme.cursor);
    }

    fn draw_margins(&self, canvas: &mut Canvas) {
        let sight = canvas.sight;
        let (window, margin) = (&sight.patches.window, sight.margin);
        let style = |is_own| {
            if is_own {
                self.theme.strong
            } else {
                self.theme.faint
            }
        };
        for col in window.cols.iter() {
            let (rule, room) = canvas.across(Span::one(col));
            let letter = Dimension::Col.label(col);
            canvas.put(rule + 2, 0, &letter, style(col == self.cursor.col));
            let mark = self.mark_of_column(col, (room + 1).saturating_sub(letter.len()));
            canvas.put(rule + 3 + letter.len(), 0, &mark, self.theme.merged);
        }
        for row in window.rows.iter() {
            let digits = margin - self.viewport.row_marks - 1;
            let (number, mark) = (format!("{row:>digits$}"), self.mark_of_row(row));
            canvas.put(digits + 1, canvas.line_of(row), &mark, self.theme.merged);
            canvas.put(
                0,
                canvas.line_of(row),
                &number,
                style(row == self.cursor.row),
            );
        }
        if let Some(first_scrolled) = window.cols.get(sight.frozen) {
            let (rule, _) = canvas.across(Span::one(first_scrolled));
            if sight.frozen > 0 {
                for line in 0..=window.rows.len() as usize {
                    canvas.put(rule, line, "┃", self.theme.faint);
                }
            }
            if first_scrolled > sight.frozen + 1 {
                let x = if sight.frozen > 0 { rule } else { 0 };
                canvas.put(x, 0, "‹", self.theme.strong);
            }
        }
        if window
            .cols
            .hull()
            .is_some_and(|cols| cols.last < self.moment.used.cols)
        {
            let edge = usize::from(canvas.area.width).saturating_sub(1);
            canvas.put(edge, 0, "›", self.theme.strong);
        }
    }

    fn draw_lone_cell(
        &self,
        canvas: &mut Canvas,
        patch: &GridPatch,
        texts: &Texts,
        lettering: Style,
    ) {
        let Cell { row, col } = patch.seen.top_left();
        let ((rule, room), line) = (canvas.across(patch.seen.cols), canvas.line_of(row));
        let patches = &canvas.sight.patches;
        let left = patches.owner(Cell { row, col: col - 1 });
        let frozen = canvas.sight.frozen;
        let follows_frozen = frozen > 0 && patches.window.cols.get(frozen) == Some(col);
        // A frame needs no rule beside it, and the frozen columns have their own.
        if !follows_frozen && left.is_none_or(|left| patches.list[left].group.is_none()) {
            canvas.put(rule, line, "│", self.theme.faint);
        }
        if row == 1 {
            let (header, style) = (patch.text(texts), self.theme.strong.patch(lettering));
            return canvas.put_value(rule + 2, line, &cut_middle(&escape(&header), room), style);
        }
        let text = label(patch, texts, room);
        let indent = match is_number(texts.of(patch.value)) {
            true => room.saturating_sub(width(&text)),
            false => 0,
        };
        canvas.put_value(rule + 2 + indent, line, &text, lettering);
    }

    fn draw_marks(&self, canvas: &mut Canvas, patch: &GridPatch) {
        let sought = self.sought.as_ref().zip(patch.value);
        let is_found = sought.is_some_and(|((_, needle), text)| needle.matches(text));
        let (selection, offer) = (self.selection(), self.selected_offer());
        for cell in patch.seen.cells() {
            if is_found {
                canvas.tint(cell, self.theme.found);
            }
            if self.moment.old_value(cell).is_some() {
                canvas.tint(cell, self.theme.changed);
                let (rule, _) = canvas.across(Span::one(patch.seen.cols.first));
                canvas.put(
                    rule,
                    canvas.line_of(cell.row),
                    "*",
                    self.theme.past.not_dim(),
                );
            }
            if offer.is_some_and(|offer| concerns(offer, cell, self.moment.used)) {
                canvas.tint(cell, self.theme.offered);
            }
            if selection.is_some_and(|rect| rect.overlap(cell.into()).is_some()) {
                canvas.tint(cell, self.theme.selected);
            }
        }
    }
}

/// Whether `cell` is marked for this offer. An offer that names only rows covers all their columns
/// in use, and one that names only columns covers all their rows.
fn concerns(offer: &Offer, cell: Cell, used: Size) -> bool {
    let has = |lines: &[u32], line| lines.is_empty() || lines.binary_search(&line).is_ok();
    let names_lines = !offer.rows.is_empty() || !offer.cols.is_empty();
    names_lines && used.holds(cell) && has(&offer.rows, cell.row) && has(&offer.cols, cell.col)
}

fn underline_header(canvas: &mut Canvas) {
    let header = canvas.spot(0, 1, canvas.area.width.into());
    canvas.buffer.set_style(header, Style::new().underlined());
}

/// A side that is out of sight stays open.
fn draw_frame(
    canvas: &mut Canvas,
    patch: &GridPatch,
    texts: &Texts,
    style: Style,
    lettering: Style,
) {
    let (whole, seen) = (patch.whole, patch.seen);
    let (rule, room) = canvas.across(seen.cols);
    for row in seen.rows.iter() {
        let [left, fill, right] = match (row == whole.rows.first, row == whole.rows.last) {
            (true, true) => ["[", "─", "]"],
            (true, false) => ["╭", "─", "╮"],
            (false, false) => ["│", " ", "│"],
            (false, true) => ["╰", "─", "╯"],
        };
        let left = if seen.cols.first == whole.cols.first {
            left
        } else {
            fill
        };
        let right = if seen.cols.last == whole.cols.last {
            right
        } else {
            fill
        };
        let mut title = match row == seen.rows.first {
            true => label(patch, texts, room),
            false => String::new(),
        };
        if !title.is_empty() && width(&title) < room {
            title.push(' ');
        }
        let fill = fill.repeat(room.saturating_sub(width(&title)));
        canvas.put(
            rule + 1,
            canvas.line_of(row),
            &format!("{left}{title}{fill}{right}"),
            style,
        );
        let title = title.trim_end_matches(' ');
        canvas.put_value(rule + 2, canvas.line_of(row), title, lettering);
    }
}
