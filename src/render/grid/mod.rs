//! `show`: the grid. Rules part the columns, and part rows only beside a merge that spans rows.
//!
//! ```text
//!     A (1)      B (2)   C (3)
//!   ┌──────────────────┬───────┐
//! 1 │ [a] rice         │ tea   │
//!   │          ┌───────┼───────┤
//! 2 │ [a]      │ soup  │ [a]   │
//!   └──────────┴───────┴───────┘
//! ```

mod appearance;
mod layout;
pub(super) mod line_set;
pub(super) mod patches;

use anstyle::{Ansi256Color, Effects, Style};

use super::{DIM, MERGED, Page, Screen};
use crate::base::phrase::{count, thousands};
use crate::base::text::{cut, escape, pad, width};
use crate::history::StepId;
use crate::session::Filter;
use crate::table::{Cell, Dimension, Rect, Span, Table};
use layout::{GridLayout, column_label};
use line_set::LineSet;
use patches::{GUTTER, GridPatch, is_number};

/// The width and the most rows in a pipe: without a range, and with one.
const PAGE: (usize, usize) = (160, 50);
const POSTER: (usize, usize) = (1000, 1000);
const MOST_TIES: usize = 4;
/// By the rules that meet there: 1 up, 2 down, 4 left, 8 right.
const JOINTS: [char; 16] = [
    ' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼',
];

impl Page<'_> {
    pub(super) fn grid(
        &mut self,
        table: &Table,
        wanted: Option<Rect>,
        asked: bool,
        step: Option<StepId>,
        filter: Option<&Filter>,
    ) {
        let Some(wanted) = wanted else {
            return self.line(if asked {
                "that range is outside the used area".into()
            } else {
                format!("the table is empty ({})", table.size())
            });
        };
        let (columns, most_rows) = match (self.medium.screen, asked) {
            (Some(screen), false) => (screen.width, screen.height),
            // Rows that were asked for may scroll, but columns cannot.
            (Some(screen), true) => (screen.width, screen.height.max(PAGE.1)),
            (None, false) => PAGE,
            (None, true) => POSTER,
        };
        let screen = self.medium.screen.filter(|_| !asked).unwrap_or(Screen {
            width: columns,
            height: usize::MAX,
        });
        let mut all = wanted;
        if self.medium.chatty {
            // A person may want to go on past the range.
            let used = table.used().reaching(wanted.bottom_right());
            (all.rows.last, all.cols.last) = (used.rows, used.cols);
        }
        let passing = match filter {
            Some(filter) => LineSet::new(filter.shown()),
            None => all.rows.into(),
        };
        let mut rows = LineSet::new(passing.within(wanted.rows));
        if rows.len() == 0 {
            rows = Span::one(1).into();
        }
        let layout = GridLayout::new(table, &rows, wanted.cols, screen, most_rows);

        let mut labels = " ".repeat(layout.margin + GUTTER);
        for col in layout.cols.iter() {
            labels += &pad(&column_label(col), layout.width(Span::one(col)) + GUTTER);
        }
        self.row(&self.medium.paint(DIM, labels.trim_end()));
        let mut above = 0;
        for row in layout.visible.rows.iter() {
            if above == 0 || layout.has_rule_between(above, row) {
                self.rule(&layout, above, row);
            }
            for line in 0..layout.height(row) {
                self.cells(&layout, row, line);
            }
            above = row;
        }
        self.rule(&layout, above, above + 1);

        for tie in layout.ties().take(MOST_TIES) {
            let rects = tie.shape.rects().iter().take(screen.width);
            let rects: Vec<String> = rects.map(Rect::to_string).collect();
            let line = format!("[{}] is one group: {}", tie.mark, rects.join(" + "));
            self.aside(cut(&line, screen.width));
        }
        self.left_out(
            layout.ties().count() as u64,
            MOST_TIES,
            "`merges` lists them",
        );

        let mut rest_of_command = String::new();
        if let Some(filter) = filter {
            let matching = thousands((passing.len() - 1).into());
            let below_header = count(table.used().rows.saturating_sub(1), "row");
            self.remark(format!("{matching} of {below_header} below the header"));
            rest_of_command += &format!(" WHERE {}", filter.condition);
        }
        rest_of_command.extend(step.map(|step| format!(" @{step}")));
        let last_seen = layout.visible.rows.hull().map_or(1, |rows| rows.last);
        let seen = Rect {
            rows: Span::between(wanted.rows.first, last_seen.max(wanted.rows.first)),
            cols: layout.cols,
        };
        self.way_to_the_rest(seen, all, &passing, &rest_of_command);
    }

    /// The rule between two rows. It is dashed where rows are left out.
    fn rule(&mut self, layout: &GridLayout, above: u32, below: u32) {
        let parted = |a: Cell, b: Cell| match (layout.patch(a), layout.patch(b)) {
            (Some((a, _)), Some((b, _))) => a.group.is_none() || a.group != b.group,
            (a, b) => a.is_some() || b.is_some(),
        };
        let dash = if above > 0 && below > above + 1 {
            "╌"
        } else {
            "─"
        };
        let mut rule = " ".repeat(layout.margin + 1);
        let cols = layout.cols;
        for col in cols.first..=cols.last + 1 {
            let corners = [
                (above, col - 1),
                (above, col),
                (below, col - 1),
                (below, col),
            ];
            let [nw, ne, sw, se] = corners.map(|(row, col)| Cell { row, col });
            let arms = [
                parted(nw, ne),
                parted(sw, se),
                parted(nw, sw),
                parted(ne, se),
            ];
            let [up, down, left, right] = arms.map(usize::from);
            rule.push(JOINTS[up + 2 * down + 4 * left + 8 * right]);
            if col <= cols.last {
                let length = layout.width(Span::one(col)) + GUTTER - 1;
                rule += &(if right == 1 { dash } else { " " }).repeat(length);
            }
        }
        self.row(&self.medium.paint(DIM, rule));
    }

    /// One line of text across `row`.
    fn cells(&mut self, layout: &GridLayout, row: u32, line: usize) {
        let number = if line == 0 {
            row.to_string()
        } else {
            String::new()
        };
        let mut text = self
            .medium
            .paint(DIM, format!("{number:>0$} │", layout.margin));
        let Span {
            first: mut col,
            last,
        } = layout.cols;
        while let Some((patch, lines)) = layout.patch(Cell { row, col }) {
            let cols = Span::between(col, patch.seen.cols.last.min(last));
            let room = layout.width(cols);
            let value = lines.get(line).filter(|_| patch.seen.rows.first == row);
            let value = cut(value.map_or("", String::as_str), room);
            let spaces = " ".repeat(room.saturating_sub(width(&value)));
            // A line through the text stops where the text does.
            let (style, words) = (style_of(patch), value.trim_start_matches(' '));
            let indent = &value[..value.len() - words.len()];
            let (before, after) = match lines {
                [only] if is_number(only) => (spaces + indent, String::new()),
                _ => (indent.to_owned(), spaces),
            };
            let around = Style::new().bg_color(style.get_bg_color());
            let value = self.medium.paint(around, before)
                + &self.medium.paint(style, words)
                + &self.medium.paint(around, after);
            text += &format!(" {value} {}", self.medium.paint(DIM, "│"));
            col = cols.last + 1;
        }
        self.row(&text);
    }

    /// Names the `show` for the next rows among those `passing`, and for the other columns.
    fn way_to_the_rest(&mut self, seen: Rect, all: Rect, passing: &LineSet, rest_of_command: &str) {
        let done = passing.count_before(seen.rows.last + 1);
        let page = done - passing.count_before(seen.rows.first);
        let more_rows = passing.count_before(all.rows.last + 1).saturating_sub(done);
        let next_rows = passing.slice(done, page.min(more_rows)).reduce(Span::hull);
        let next_cols = Span::new(seen.cols.last + 1, all.cols.last);

        let mut scroll = if self.medium.chatty {
            ", or `view` to scroll"
        } else {
            ""
        };
        for (dimension, next, more) in [
            (Dimension::Row, next_rows, more_rows),
            (Dimension::Col, next_cols, next_cols.map_or(0, Span::len)),
        ] {
            let Some(next) = next else {
                continue;
            };
            self.aside(format!(
                "… {}: `show {}{}`{}",
                count(more, &format!("more {}", dimension.noun())),
                seen.with(dimension, next),
                escape(rest_of_command),
                std::mem::take(&mut scroll)
            ));
        }
    }
}

fn style_of(patch: &GridPatch) -> Style {
    let (appearance, font) = (&patch.appearance, patch.appearance.look.font);
    let effects = Effects::new()
        .set(Effects::BOLD, font.bold)
        .set(Effects::ITALIC, font.italic)
        .set(Effects::STRIKETHROUGH, font.struck)
        .set(Effects::DIMMED, appearance.is_hidden);
    let colours = match appearance.colours() {
        Some((text, fill)) => Ansi256Color(text).on(Ansi256Color(fill)),
        None if patch.group.is_some() => MERGED,
        None => Style::new(),
    };
    colours.effects(effects)
}
