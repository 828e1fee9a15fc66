//! What of a table `show` fits on a screen, and how wide and tall each part of it is.

use super::line_set::LineSet;
use super::patches::{GUTTER, GridPatch, Patches, Shapes, Tie, Window, fitting, room_across};
use crate::base::text::{cut, escape, width};
use crate::render::Screen;
use crate::render::wrap::fold;
use crate::table::{Cell, Dimension, Rect, Span, Table, Texts};

const WIDEST: usize = 40;
/// Columns are squeezed as far as this to get them all on the screen.
const NARROWEST: usize = 10;
/// How wide a column may be if they do not all fit anyway.
const USUAL: usize = 20;
const MOST_LINES: usize = 3;
/// The labels, the top and bottom rules, two closing remarks and the prompt.
const OTHER_LINES: usize = 6;

pub(super) struct GridLayout {
    /// The top left part of what was read.
    pub(super) visible: Window,
    /// Its columns, which are side by side.
    pub(super) cols: Span,
    /// The width of the row numbers.
    pub(super) margin: usize,
    patches: Patches,
    /// The lines of each patch's text.
    lines: Vec<Vec<String>>,
    widths: Vec<usize>,
    heights: Vec<usize>,
}

/// Both ways to name a column: `B (2)`.
pub(super) fn column_label(col: u32) -> String {
    format!("{} ({col})", Dimension::Col.label(col))
}

/// The first `most` lines of `span`, and at least one.
fn first(span: Span, most: usize) -> Span {
    Span::between(
        span.first,
        span.last.min(span.first + most.max(1) as u32 - 1),
    )
}

impl GridLayout {
    /// Of the cells where `rows` cross `wanted_cols`, under the header if that has a value there.
    /// It has no more than `most_rows` of them.
    pub(super) fn new(
        table: &Table,
        rows: &LineSet,
        wanted_cols: Span,
        screen: Screen,
        most_rows: usize,
    ) -> GridLayout {
        let height = screen.height.saturating_sub(OTHER_LINES);
        let cols = first(wanted_cols, screen.width / 8);
        let header = Rect::row(1, cols);
        let adds_header = !rows.contains(1) && table.values(header).next().is_some();
        let window = |count: usize, cols: Span| {
            let header = adds_header.then_some(header.rows);
            let body = rows.slice(0, count.max(1) as u32);
            Window {
                rows: LineSet::new(header.into_iter().chain(body)),
                cols: cols.into(),
            }
        };
        let read = window(height.min(most_rows), cols);
        let patches = Patches::read(table, read.clone(), &mut Shapes::default());
        let texts = table.pool().texts();
        let mut layout = GridLayout {
            margin: read
                .rows
                .hull()
                .map_or(1, |rows| rows.last.to_string().len()),
            lines: patches.list.iter().map(|it| lines_of(it, &texts)).collect(),
            patches,
            widths: Vec::new(),
            heights: vec![1; read.rows.len() as usize],
            visible: read,
            cols,
        };

        let room = screen.width.saturating_sub(layout.margin + 2);
        layout.choose_widths(room, wanted_cols);
        layout.cols = first(cols, fitting(&layout.widths, GUTTER, room));
        layout.choose_heights(layout.cols);
        let (mut heights, mut above) = (layout.heights.clone(), 0);
        for (lines, row) in heights.iter_mut().zip(layout.visible.rows.iter()) {
            *lines += usize::from(above > 0 && layout.has_rule_between(above, row));
            above = row;
        }
        let count = fitting(&heights, 0, height).saturating_sub(adds_header.into());
        layout.visible = window(count, layout.cols);
        layout
    }

    /// The patch at a cell and its lines, if the cell is visible.
    pub(super) fn patch(&self, cell: Cell) -> Option<(&GridPatch, &[String])> {
        let owner = self.visible.index_of(cell).and(self.patches.owner(cell))?;
        Some((&self.patches.list[owner], &self.lines[owner]))
    }

    /// Rows have no rules between them, with two exceptions. A merge of several rows needs them, to show
    /// where it ends and that the cells beside it are not merged. And a rule under the header says that
    /// rows are left out there.
    pub(super) fn has_rule_between(&self, above: u32, below: u32) -> bool {
        let has_tall_merge = |row| {
            let mut patches = self
                .cols
                .iter()
                .filter_map(|col| self.patch(Cell { row, col }));
            patches.any(|(patch, _)| patch.whole.rows.len() > 1 || patch.mark.is_some())
        };
        (above == 1 && below > 2) || has_tall_merge(above) || has_tall_merge(below)
    }

    /// The groups in sight that are no rectangles.
    pub(super) fn ties(&self) -> impl Iterator<Item = &Tie> {
        self.patches.ties.iter().filter(|tie| {
            let mut patches = self.patches.list.iter();
            patches.any(|patch| {
                patch.mark.as_ref() == Some(&tie.mark)
                    && self.visible.index_of(patch.seen.top_left()).is_some()
            })
        })
    }

    /// The room for text across these columns.
    pub(super) fn width(&self, cols: Span) -> usize {
        room_across(&self.widths[self.visible.columns_of(cols)])
    }

    pub(super) fn height(&self, row: u32) -> usize {
        self.visible
            .line_of(row)
            .map_or(0, |line| self.heights[line])
    }

    fn choose_widths(&mut self, room: usize, wanted: Span) {
        let widest = |lines: &Vec<String>| lines.iter().map(|line| width(line)).max();
        let needs: Vec<usize> = self
            .lines
            .iter()
            .map(|it| widest(it).unwrap_or(0))
            .collect();
        let up_to = |most| {
            let cols = self.patches.window.cols.iter();
            let mut widths: Vec<usize> = cols.map(|col| column_label(col).len()).collect();
            self.patches.widen(&mut widths, &needs, most);
            widths
        };
        let mut squeezed = (NARROWEST..=WIDEST).rev().step_by(2).map(up_to);
        self.widths = squeezed
            .find(|widths| fitting(widths, GUTTER, room) == wanted.len() as usize)
            .unwrap_or_else(|| up_to(USUAL.min(room.saturating_sub(GUTTER))));
    }

    /// A header is folded and not cut, since headers often differ only at their ends.
    fn choose_heights(&mut self, cols: Span) {
        for (index, patch) in self.patches.list.iter().enumerate() {
            let Some(cols) = patch.seen.cols.overlap(cols) else {
                continue;
            };
            let row = patch.seen.rows.first;
            if let (1, [line]) = (row, &self.lines[index][..]) {
                self.lines[index] = fold(line, self.width(cols), MOST_LINES);
            }
            if let Some(line) = self.visible.line_of(row) {
                self.heights[line] = self.heights[line].max(self.lines[index].len());
            }
        }
    }
}

fn lines_of(patch: &GridPatch, texts: &Texts) -> Vec<String> {
    // No patch is wider than this, and measuring a long value over and over would be slow.
    const LONGEST: usize = 400;
    let text = if patch.is_first {
        patch.text(texts)
    } else {
        "".into()
    };
    let lines = text.lines().take(MOST_LINES + 1);
    let mut lines: Vec<String> = lines
        .map(|line| escape(&cut(line, LONGEST)).into())
        .collect();
    if lines.len() > MOST_LINES {
        lines.pop();
        lines[MOST_LINES - 1].push('…');
    }
    match (&patch.mark, lines.first_mut()) {
        (Some(mark), Some(line)) => *line = format!("[{mark}] {line}"),
        (Some(mark), None) => lines.push(format!("[{mark}]")),
        (None, _) => {}
    }
    lines
}
