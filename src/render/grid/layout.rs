//! What of a table fits a screen, and how wide and tall each part of it is.
//!
//! Only cells that could be on the screen are read.

use crate::render::Screen;
use crate::table::{Cell, Dimension, GroupId, Rect, Shape, Span, Table};
use crate::text::{cut, escape, width};

/// A space on each side of a value, and a rule.
pub(super) const GUTTER: usize = 3;
const WIDEST: usize = 40;
/// Columns are squeezed as far as this to get them all on the screen.
const NARROWEST: usize = 10;
/// How wide a column may be if they do not all fit anyway.
const USUAL: usize = 20;
const MOST_LINES: usize = 3;
/// The labels, the top rule, the closing remark and the prompt.
const OTHER_LINES: usize = 5;

/// A lone cell, or a rectangle of a group: something with one text.
pub(super) struct Piece {
    pub(super) rect: Rect,
    pub(super) group: Option<GroupId>,
    pub(super) lines: Vec<String>,
    pub(super) is_number: bool,
}

/// A group that is no rectangle. Its pieces all carry its mark.
pub(super) struct Tie {
    pub(super) mark: String,
    pub(super) shape: Shape,
}

pub(super) struct Layout {
    pub(super) visible: Rect,
    /// The width of the row numbers.
    pub(super) margin: usize,
    pub(super) ties: Vec<Tie>,
    /// The cells that were read; `visible` is its top left part.
    read: Rect,
    pieces: Vec<Piece>,
    /// For each cell that was read, in reading order, its piece.
    owners: Vec<usize>,
    widths: Vec<usize>,
    heights: Vec<usize>,
}

/// Both ways to name a column: `B (2)`.
pub(super) fn column_label(col: u32) -> String {
    format!("{} ({col})", Dimension::Col.label(col))
}

impl Layout {
    pub(super) fn new(table: &Table, wanted: Rect, screen: Screen) -> Layout {
        let first = |span: Span, most: usize| {
            Span::between(
                span.first,
                span.last.min(span.first + most.max(1) as u32 - 1),
            )
        };
        let lines = screen.height.saturating_sub(OTHER_LINES);
        let read = Rect {
            rows: first(wanted.rows, lines / 2),
            cols: first(wanted.cols, screen.width / 8),
        };
        let margin = read.rows.last.to_string().len();
        let (pieces, ties) = read_pieces(table, read);
        let mut layout = Layout {
            visible: read,
            margin,
            ties,
            read,
            pieces,
            owners: Vec::new(),
            widths: Vec::new(),
            heights: Vec::new(),
        };
        layout.owners = vec![0; read.area() as usize];
        layout.heights = vec![1; read.rows.len() as usize];
        for (index, piece) in layout.pieces.iter().enumerate() {
            piece
                .rect
                .cells()
                .for_each(|cell| layout.owners[offset(read, cell)] = index);
            let height = &mut layout.heights[(piece.rect.rows.first - read.rows.first) as usize];
            *height = piece.lines.len().max(*height);
        }
        layout.visible.rows = first(read.rows, fitting(&layout.heights, 1, lines));

        let room = screen.width.saturating_sub(margin + 2);
        let all_fit =
            |widths: &Vec<usize>| fitting(widths, GUTTER, room) == wanted.cols.len() as usize;
        let squeezed = (NARROWEST..=WIDEST)
            .rev()
            .step_by(2)
            .map(|most| layout.widths_up_to(most))
            .find(all_fit);
        layout.widths =
            squeezed.unwrap_or_else(|| layout.widths_up_to(USUAL.min(room.saturating_sub(GUTTER))));
        layout.visible.cols = first(read.cols, fitting(&layout.widths, GUTTER, room));
        let visible = layout.visible;
        layout.ties.retain(|tie| {
            tie.shape
                .rects()
                .iter()
                .any(|rect| rect.overlap(visible).is_some())
        });
        layout
    }

    /// The piece at a cell, if the cell is visible.
    pub(super) fn piece(&self, cell: Cell) -> Option<&Piece> {
        self.visible
            .overlap(cell.into())
            .map(|_| &self.pieces[self.owners[offset(self.read, cell)]])
    }

    /// The room for text across these columns.
    pub(super) fn width(&self, cols: Span) -> usize {
        span_width(&self.widths, self.read.cols, cols)
    }

    pub(super) fn height(&self, row: u32) -> usize {
        self.heights[(row - self.read.rows.first) as usize]
    }

    fn widths_up_to(&self, most: usize) -> Vec<usize> {
        let mut widths: Vec<usize> = self
            .read
            .cols
            .iter()
            .map(|col| column_label(col).len())
            .collect();
        let mut pieces: Vec<&Piece> = self
            .pieces
            .iter()
            .filter(|piece| self.visible.rows.contains(piece.rect.rows.first))
            .collect();
        // A wide piece takes only what the narrow ones below it have not made room for already.
        pieces.sort_by_key(|piece| piece.rect.cols.len());
        for piece in pieces {
            let cols = piece.rect.cols;
            let needed = piece
                .lines
                .iter()
                .map(|line| width(line))
                .max()
                .unwrap_or(0);
            let short = needed.saturating_sub(span_width(&widths, self.read.cols, cols));
            for (n, col) in cols.iter().enumerate() {
                let width = &mut widths[(col - self.read.cols.first) as usize];
                *width = (*width + (short + n) / cols.len() as usize).min(most.max(*width));
            }
        }
        widths
    }
}

fn offset(read: Rect, cell: Cell) -> usize {
    ((cell.row - read.rows.first) * read.cols.len() + (cell.col - read.cols.first)) as usize
}

fn span_width(widths: &[usize], all: Span, cols: Span) -> usize {
    cols.iter()
        .map(|col| widths[(col - all.first) as usize] + GUTTER)
        .sum::<usize>()
        - GUTTER
}

/// How many of `sizes`, each with `extra`, fit in `room`.
fn fitting(sizes: &[usize], extra: usize, room: usize) -> usize {
    sizes
        .iter()
        .scan(room, |left, size| {
            left.checked_sub(size + extra).map(|rest| *left = rest)
        })
        .count()
}

fn read_pieces(table: &Table, read: Rect) -> (Vec<Piece>, Vec<Tie>) {
    let texts = table.pool().texts();
    let text = |cell| table.styled(cell).map_or("", |(text, _)| texts.get(text));
    let (mut pieces, mut ties, mut seen) = (Vec::new(), Vec::new(), foldhash::HashSet::default());
    for cell in read.cells() {
        let is_number = text(cell).parse::<f64>().is_ok_and(f64::is_finite);
        let Some(group) = table.key(cell).ok().and_then(|key| table.group(key)) else {
            pieces.push(Piece {
                rect: cell.into(),
                group: None,
                lines: lines_of(text(cell)),
                is_number,
            });
            continue;
        };
        let Some(shape) = seen.insert(group).then(|| table.shape(group)).flatten() else {
            continue;
        };
        let mark = (shape.rects().len() > 1).then(|| {
            format!(
                "[{}]",
                Dimension::Col.label(ties.len() as u32 + 1).to_lowercase()
            )
        });
        for rect in shape.rects().iter().filter_map(|rect| rect.overlap(read)) {
            let value = if rect.top_left() == cell {
                text(cell)
            } else {
                ""
            };
            let lines = lines_of(&mark.as_ref().map_or(value.into(), |mark| {
                format!("{mark} {value}").trim_end().to_owned()
            }));
            pieces.push(Piece {
                rect,
                group: Some(group),
                lines,
                is_number: is_number && mark.is_none(),
            });
        }
        ties.extend(mark.map(|mark| Tie { mark, shape }));
    }
    (pieces, ties)
}

fn lines_of(text: &str) -> Vec<String> {
    // No piece is wider than this, and measuring a long value over and over would be slow.
    const LONGEST: usize = 400;
    let mut lines: Vec<String> = text
        .lines()
        .take(MOST_LINES + 1)
        .map(|line| escape(&cut(line, LONGEST)).into())
        .collect();
    if lines.len() > MOST_LINES {
        lines.pop();
        lines[MOST_LINES - 1].push('…');
    }
    lines
}
