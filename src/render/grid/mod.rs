//! `show`: the grid. A rule is drawn between two cells unless they are merged.
//!
//! ```text
//!     A (1)      B (2)   C (3)
//!   ┌──────────────────┬───────┐
//! 1 │ [a] rice         │ tea   │
//!   │          ┌───────┼───────┤
//! 2 │ [a]      │ soup  │ [a]   │
//!   └──────────┴───────┴───────┘
//! ```

mod layout;

use super::{DIM, MERGED, Page, Screen};
use crate::history::StepId;
use crate::phrase::thousands;
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::text::{cut, pad, width};
use layout::{GUTTER, Layout, column_label};

/// What stands for the screen in a pipe: without a range, and with one.
const PAGE: Screen = Screen {
    width: 160,
    height: 105,
};
const POSTER: Screen = Screen {
    width: 1000,
    height: 2005,
};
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
    ) {
        let Some(wanted) = wanted else {
            return self.line(if asked {
                "that range is outside the used area".into()
            } else {
                format!("the table is empty ({})", table.size())
            });
        };
        let mut screen = self
            .look
            .screen
            .unwrap_or(if asked { POSTER } else { PAGE });
        if asked {
            // Rows that were asked for may scroll, but columns cannot.
            screen.height = screen.height.max(PAGE.height);
        }
        let layout = Layout::new(table, wanted, screen);
        let Rect { rows, cols } = layout.visible;

        let labels: String = cols
            .iter()
            .map(|col| pad(&column_label(col), layout.width(Span::one(col)) + GUTTER))
            .collect();
        self.aside(format!(
            "{}{}",
            " ".repeat(layout.margin + GUTTER),
            labels.trim_end()
        ));
        for row in rows.iter() {
            self.rule(&layout, row);
            (0..layout.height(row)).for_each(|line| self.cells(&layout, row, line));
        }
        self.rule(&layout, rows.last + 1);

        for tie in layout.ties.iter().take(MOST_TIES) {
            let rects: Vec<String> = tie
                .shape
                .rects()
                .iter()
                .take(screen.width)
                .map(Rect::to_string)
                .collect();
            self.aside(cut(
                &format!("{} is one group: {}", tie.mark, rects.join(" + ")),
                screen.width,
            ));
        }
        self.left_out(layout.ties.len() as u64, MOST_TIES, "`merges` lists them");
        self.way_to_the_rest(layout.visible, wanted, step);
    }

    /// The rule above `row`.
    fn rule(&mut self, layout: &Layout, row: u32) {
        let parted = |a: Cell, b: Cell| match (layout.piece(a), layout.piece(b)) {
            (Some(a), Some(b)) => a.group.is_none() || a.group != b.group,
            (a, b) => a.is_some() || b.is_some(),
        };
        let mut rule = " ".repeat(layout.margin + 1);
        let cols = layout.visible.cols;
        for col in cols.first..=cols.last + 1 {
            let [nw, ne, sw, se] = [(1, 1), (1, 0), (0, 1), (0, 0)].map(|(up, left)| Cell {
                row: row - up,
                col: col - left,
            });
            let arms = [
                parted(nw, ne),
                parted(sw, se),
                parted(nw, sw),
                parted(ne, se),
            ];
            rule.push(
                JOINTS[arms
                    .iter()
                    .rev()
                    .fold(0, |bits, &arm| bits * 2 + usize::from(arm))],
            );
            if col <= cols.last {
                rule += &(if parted(ne, se) { "─" } else { " " })
                    .repeat(layout.width(Span::one(col)) + GUTTER - 1);
            }
        }
        self.aside(rule);
    }

    /// One line of text across `row`.
    fn cells(&mut self, layout: &Layout, row: u32, line: usize) {
        let number = if line == 0 {
            row.to_string()
        } else {
            String::new()
        };
        let mut text = self
            .look
            .paint(DIM, format!("{number:>0$} │", layout.margin));
        let mut col = layout.visible.cols.first;
        while let Some(piece) = layout.piece(Cell { row, col }) {
            let cols = Span::between(col, piece.rect.cols.last.min(layout.visible.cols.last));
            let room = layout.width(cols);
            let value = piece
                .lines
                .get(line)
                .filter(|_| piece.rect.rows.first == row)
                .map_or("".into(), |value| cut(value, room));
            let value = if piece.is_number {
                " ".repeat(room.saturating_sub(width(&value))) + &value
            } else {
                pad(&value, room)
            };
            let value = if piece.group.is_some() {
                self.look.paint(MERGED, value)
            } else {
                value
            };
            text += &format!(" {value} {}", self.look.paint(DIM, "│"));
            col = cols.last + 1;
        }
        self.row(&text);
    }

    fn way_to_the_rest(&mut self, visible: Rect, wanted: Rect, step: Option<StepId>) {
        let at = step.map(|step| format!(" @{step}")).unwrap_or_default();
        for dimension in Dimension::BOTH {
            let (shown, all) = (visible.along(dimension), wanted.along(dimension));
            let Some(rest) = Span::new(shown.last + 1, all.last) else {
                continue;
            };
            let next = dimension.pick(
                shown.moved_to(rest.first).overlap(rest).unwrap_or(rest),
                rest,
            );
            let (noun, plural) = (dimension.noun(), if rest.len() == 1 { "" } else { "s" });
            let next = visible.with(dimension, next);
            self.aside(format!(
                "… {} more {noun}{plural}: show {next}{at}",
                thousands(rest.len().into())
            ));
        }
    }
}
