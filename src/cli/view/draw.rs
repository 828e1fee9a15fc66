//! One frame: the table, and under it the pane, the cell's status, the line of steps and a last
//! line for hints, answers and typing.

use ratatui_core::buffer::Buffer;
use ratatui_core::layout::Rect as Area;
use ratatui_core::style::Style;
use ratatui_core::text::{Line, Span};

use super::pane::Listing;
use super::roles::ROW_KEYS;
use super::state::{InputField, Mode, StatusMessage, View, ViewPurpose};
use crate::base::phrase::{count, thousands};
use crate::base::text::{EMPTY, cut, escape, pad, quote, tail, width};
use crate::render::{fold, visibly};
use crate::table::{Cell, Value};

/// The column letters, the header and two rows: what a list in the pane leaves of the table.
const SMALLEST_GRID: u16 = 4;

impl View<'_> {
    /// If something is being typed on the last line, it returns the column of the cursor there.
    pub(super) fn draw(&mut self, buffer: &mut Buffer) -> Option<u16> {
        let mut free = buffer.area;
        let (columns, most_lines) = (usize::from(free.width), usize::from(free.height / 4).max(1));
        let (last_lines, cursor) = self.last_lines(columns, most_lines);
        put_at_foot(buffer, &mut free, &last_lines);
        let keys = self.roles.as_ref().filter(|_| self.pane.is_none());
        let keys = keys.map(|_| Line::styled(ROW_KEYS, self.theme.faint));
        put_at_foot(buffer, &mut free, keys.as_slice());
        put_at_foot(buffer, &mut free, &self.commands_made(columns));
        put_at_foot(buffer, &mut free, &[self.line_of_steps(columns)]);
        put_at_foot(buffer, &mut free, &self.status(columns, most_lines));
        put_at_foot(buffer, &mut free, self.line_of_filter(columns).as_slice());
        let pane = self.pane_lines(free);
        put_at_foot(buffer, &mut free, &pane);
        if let Some(pane) = &mut self.pane {
            pane.drawn_at = usize::from(free.bottom()) + 1;
        }
        self.draw_grid(buffer, free);
        if self.message.is_none() && cursor.is_none() {
            // The hint depends on what is in sight, which is known only now.
            let hint = Line::styled(self.hint(columns), self.hint_style());
            let mut all = buffer.area;
            put_at_foot(buffer, &mut all, &[hint]);
        }
        cursor.map(|x| x as u16)
    }

    /// The commands that the last key made, as they would have been typed.
    fn commands_made(&self, columns: usize) -> Vec<Line<'static>> {
        const MOST_LINES: usize = 2;
        let mut lines = Vec::new();
        for command in &self.made {
            let typed = format!(":{}", escape(&cut(command, MOST_LINES * columns)));
            let folded = fold(&typed, columns, MOST_LINES).into_iter();
            lines.extend(folded.map(|line| Line::styled(line, self.theme.strong)));
        }
        lines
    }

    fn line_of_filter(&self, columns: usize) -> Option<Line<'static>> {
        let condition = self.moment.filter()?.condition.to_string();
        let matching = thousands((self.moment.rows().len() - 1).into());
        let all = count(self.moment.used.rows.saturating_sub(1), "row");
        let (start, end) = (format!("{matching} of {all}, WHERE "), " · Esc shows all");
        let room = columns.saturating_sub(width(&start) + width(end)).max(10);
        let line = format!("{start}{}{end}", escape(&cut(&condition, room)));
        Some(Line::styled(line, self.theme.past))
    }

    /// The cell's address, header, group and value.
    fn status(&mut self, columns: usize, most_lines: usize) -> Vec<Line<'static>> {
        let mut text = self.cursor.to_string();
        let group = self.moment.group(self.cursor);
        let texts = self.moment.table.pool().texts();
        let header = self.moment.value(Cell {
            row: 1,
            ..self.cursor
        });
        if let Some(header) = header.filter(|_| self.cursor.row > 1) {
            text += &format!(" [{}]", escape(&cut(texts.get(header).trim(), 60)));
        }
        match group.as_deref().map(|shape| (shape, shape.rects())) {
            None => {}
            Some((shape, [_] | [_, _] | [_, _, _])) => text += &format!(" in {shape}"),
            Some((_, rects)) => text += &format!(" in {} + {} more", rects[0], rects.len() - 1),
        }
        let shown = |value: Value, most| {
            value.map_or(EMPTY.into(), |text| visibly(&cut(texts.get(text), most)))
        };
        let value = self.moment.value(self.cursor);
        text += &format!("  {}", shown(value, columns * most_lines));
        if let Some(old) = self
            .moment
            .old_value(self.cursor)
            .filter(|&old| old != value)
        {
            text += &format!(", was {}", shown(old, 40));
        }
        let mut lines = fold(&text, columns, usize::MAX);
        if lines.len() > most_lines {
            lines.truncate(most_lines);
            let last = &mut lines[most_lines - 1];
            *last = cut(&format!("{last}…"), columns.saturating_sub(16)).into_owned()
                + " (i shows all)";
        }
        let line = |line: String| Line::styled(pad(&line, columns), self.theme.status);
        lines.into_iter().map(line).collect()
    }

    /// The step that is looked at, where it is on the line, and its command.
    fn line_of_steps(&self, columns: usize) -> Line<'static> {
        let (history, step, head) = (self.runner.session.history(), self.moment.step, self.head());
        let is_now = step == head && matches!(self.mode, Mode::Moving | Mode::Typing(..));
        let style = if is_now {
            self.theme.now
        } else {
            self.theme.past
        };
        let name = match (&self.mode, self.purpose) {
            (Mode::Confirming(_), _) => format!("without step {step}"),
            (_, ViewPurpose::Watch(last)) => format!("step {step} of {last}"),
            _ if is_now => format!("step {step}"),
            _ => format!("step {step} (now {head})"),
        };

        let length = (columns / 6).min(24);
        let position = |step| self.line.position(step).unwrap_or(0) as usize;
        let last = position(self.line.last());
        let done = (position(step) * length).checked_div(last).unwrap_or(0);
        let slider = format!(" {}●", "━".repeat(done));

        let mut notes = String::new();
        for (tag, _) in history.tags().iter().filter(|&(_, &tagged)| tagged == step) {
            notes += &format!(" [{}]", cut(&quote(tag), 20));
        }
        if let Some(by) = self.line.reverted.get(&step) {
            notes += &format!(" ({})", history.fate_by(*by));
        } else if !history.tree().leads_to(step, head) {
            notes += " (not in effect)";
        }
        let room = columns.saturating_sub(name.len() + length + 3);
        let command = history.command_of(step);
        let command = cut(&command, room.saturating_sub(width(&notes)).max(room / 2));
        let time = history.time_of(step).to_string();
        let spare = room.saturating_sub(width(&command) + width(&notes));
        let time = if spare > time.len() {
            format!("{time:>spare$}")
        } else {
            String::new()
        };
        Line::from(vec![
            Span::styled(name + &slider, style),
            Span::styled(
                "─".repeat(length.saturating_sub(done)) + " ",
                self.theme.faint,
            ),
            Span::raw(command.into_owned()),
            Span::styled(notes, self.theme.past),
            Span::styled(time, self.theme.faint),
        ])
    }

    /// The pane with its title. A list leaves half the room to the table that follows it.
    fn pane_lines(&mut self, free: Area) -> Vec<Line<'static>> {
        let is_confirming = matches!(self.mode, Mode::Confirming(_));
        let Some(pane) = &mut self.pane else {
            return Vec::new();
        };
        let most = match pane.listing == Listing::Text && !is_confirming {
            true => free.height,
            false => (free.height / 2).max(free.height.saturating_sub(SMALLEST_GRID).min(6)),
        };
        pane.fold_to(free.width.into());
        let count = pane.lines.len();
        pane.resize(count.min(usize::from(most).saturating_sub(1)));
        let (columns, end) = (usize::from(free.width), count.min(pane.top + pane.height));

        let more = if self.runner.has_unread() { "+" } else { "" };
        let [first, last, all] = [pane.top + 1, end, count].map(|n| thousands(n as u64));
        let place = match pane.height < count {
            true => format!(" {first}-{last} of {all}{more} ─"),
            false => String::new(),
        };
        let room = columns.saturating_sub(width(&place));
        let title = format!("─ {} ", cut(&escape(&pane.title), room.saturating_sub(4)));
        let rule = "─".repeat(room.saturating_sub(width(&title)));
        let mut lines = vec![Line::styled(title + &rule + &place, self.theme.merged)];
        for index in pane.top..end {
            let text = &pane.lines[index].text;
            lines.push(match pane.is_selected(index) {
                true => Line::styled(pad(text, columns), self.theme.selected),
                false => Line::raw(text.clone()),
            });
        }
        lines
    }

    /// With the cursor's column, if something is being typed. A blank line is left for the hint.
    fn last_lines(&self, columns: usize, most_lines: usize) -> (Vec<Line<'static>>, Option<usize>) {
        if let Mode::Typing(field, input) = &self.mode {
            let label = match field {
                InputField::Search => "/".into(),
                InputField::Command(_) => ":".into(),
                InputField::Value => format!("{} = ", self.cursor),
            };
            let text = input.value();
            let split = text
                .char_indices()
                .nth(input.cursor())
                .map_or(text.len(), |(at, _)| at);
            let (before, after) = text.split_at(split);
            let before = escape(before);
            let before = tail(&before, columns.saturating_sub(label.len() + 2));
            let cursor = label.len() + width(&before);
            let typed = format!("{before}{}", escape(&cut(after, columns)));
            let is_at_end = matches!(field, InputField::Command(_)) && after.is_empty();
            let place = self.selection_after(text).filter(|_| is_at_end);
            let offered = place.map(|place| format!("{}  (Tab)", cut(&place, columns)));
            let line = Line::from(vec![
                Span::styled(label, self.theme.strong),
                Span::raw(typed),
                Span::styled(offered.unwrap_or_default(), self.theme.faint),
            ]);
            return (vec![line], Some(cursor));
        }
        let (text, style) = match &self.message {
            Some(StatusMessage::Plain(text)) => (text.as_str(), Style::new()),
            Some(StatusMessage::Failure(text)) => (text.as_str(), self.theme.failure),
            None => ("", Style::new()),
        };
        let lines = fold(&escape(text), columns, most_lines + 1).into_iter();
        (lines.map(|line| Line::styled(line, style)).collect(), None)
    }

    fn hint_style(&self) -> Style {
        match self.mode {
            Mode::Confirming(_) => self.theme.past,
            _ => self.theme.faint,
        }
    }
}

/// Draws `lines` at the foot of `free`, as far as they fit, and takes their room from it.
fn put_at_foot(buffer: &mut Buffer, free: &mut Area, lines: &[Line]) {
    for line in lines.iter().rev() {
        if free.height > 0 {
            free.height -= 1;
            buffer.set_line(free.x, free.bottom(), line, free.width);
        }
    }
}
