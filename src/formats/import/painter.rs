//! Collecting the looks of a sheet's cells as they are read.
//!
//! The cells of one row are gathered first. Most rows then turn out to look like the row before, at
//! the cost of one comparison, and most others like some earlier row.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;

use crate::table::{
    Band, Dimension, Looks, MAX_CELLS, Paint, Raised, Rect, Rgb, Size, Span, Stroke,
};

/// A sheet with more patterns than this hardly repeats them, so later ones are not looked for again.
const MOST_REMEMBERED: usize = 1 << 14;

#[derive(Default)]
pub(super) struct Painter {
    looks: Looks,
    /// The row that is being read, or the rows if the file repeats it, and its cells so far.
    rows: Option<Span>,
    row: Vec<(Span, Paint)>,
    previous_row: Vec<(Span, Paint)>,
    /// Rows with their patterns, in the order of the file. One row may come in several parts.
    parts: Vec<(Span, u32)>,
    paints: HashMap<Paint, u16>,
    patterns_by_hash: HashMap<u64, u32>,
    strokes: Vec<Stroke>,
}

impl Painter {
    /// Whether some whole line is filled. A plain empty cell is then worth painting, as an exception.
    #[inline]
    pub(super) fn has_line_fills(&self) -> bool {
        !self.looks.rows.fills.is_empty() || !self.looks.cols.fills.is_empty()
    }

    #[inline]
    pub(super) fn paint(&mut self, Rect { rows, cols }: Rect, paint: Paint) {
        match self.row.last_mut() {
            Some((last, same)) if self.rows == Some(rows) && last.last < cols.first => {
                if *same == paint && last.last + 1 == cols.first {
                    last.last = cols.last;
                    return;
                }
            }
            _ => {
                self.end_row();
                self.rows = Some(rows);
            }
        }
        if (1..=Size::MAX.cols).contains(&cols.first) {
            self.row.push((cols, paint));
        }
    }

    pub(super) fn raise(&mut self, cells: Rect, runs: &[Range<u32>]) {
        let raised = &mut self.looks.raised;
        let more = cells.area().saturating_mul(runs.len() as u64);
        if (1..=MAX_CELLS - raised.len() as u64).contains(&more) {
            for cell in cells.cells() {
                raised.extend(runs.iter().cloned().map(|bytes| Raised { cell, bytes }));
            }
        }
    }

    pub(super) fn hide(&mut self, dimension: Dimension, lines: Span) {
        let hidden = &mut self.looks.lines_mut(dimension).hidden;
        if hidden.len() < Size::MAX.along(dimension) as usize {
            hidden.push(lines);
        }
    }

    /// Lines must come in ascending order, as every format has them. Any others are passed over.
    pub(super) fn fill_lines(&mut self, dimension: Dimension, lines: Span, fill: Rgb) {
        let fills = &mut self.looks.lines_mut(dimension).fills;
        add_lines(fills, dimension, lines, fill);
    }

    /// These lines are in so many groups. They too must come in ascending order.
    pub(super) fn group(&mut self, dimension: Dimension, lines: Span, level: u8) {
        if level > 0 {
            let levels = &mut self.looks.lines_mut(dimension).grouping.levels;
            add_lines(levels, dimension, lines, level);
        }
    }

    pub(super) fn put_summaries_first(&mut self, dimension: Dimension) {
        self.looks.lines_mut(dimension).grouping.summary_comes_first = true;
    }

    /// Hidden lines past `filled` are left out: many sheets hide all that they do not use.
    pub(super) fn finish(mut self, filled: impl Fn() -> Size) -> Looks {
        self.end_row();
        let mut parts = std::mem::take(&mut self.parts);
        if !parts.is_sorted_by(|a, b| a.0.last < b.0.first) {
            parts = self.put_in_order(parts);
        }
        let bands = &mut self.looks.bands;
        for (rows, pattern) in parts {
            if bands.last().map_or(0, |band| band.last_row) < rows.first - 1 {
                bands.push(Band {
                    last_row: rows.first - 1,
                    pattern: 0,
                });
            }
            bands.push(Band {
                last_row: rows.last,
                pattern,
            });
        }
        let raised = &mut self.looks.raised;
        raised.sort_by_key(|run| (run.cell, run.bytes.start));
        raised.dedup();
        for dimension in Dimension::BOTH {
            let grouping = &mut self.looks.lines_mut(dimension).grouping;
            grouping.summary_comes_first &= !grouping.levels.is_empty();
            let hidden = &mut self.looks.lines_mut(dimension).hidden;
            if !hidden.is_empty() {
                let used = Span::new(1, filled().along(dimension));
                let within = hidden.iter().filter_map(|lines| lines.overlap(used?));
                *hidden = Span::union(within.collect());
            }
        }
        self.looks
    }

    #[inline(never)]
    fn end_row(&mut self) {
        let every_row = Span::between(1, Size::MAX.rows);
        let rows = self.rows.take().and_then(|rows| rows.overlap(every_row));
        let has_room = ((self.looks.strokes.len() + self.parts.len()) as u64) < MAX_CELLS;
        let Some(rows) = rows.filter(|_| has_room && !self.row.is_empty()) else {
            return self.row.clear();
        };
        let pattern = match self.parts.last() {
            Some(&(_, previous)) if self.row == self.previous_row => previous,
            _ => self.pattern_of_row(),
        };
        match self.parts.last_mut() {
            Some((before, same)) if *same == pattern && before.last + 1 == rows.first => {
                before.last = rows.last;
            }
            _ => self.parts.push((rows, pattern)),
        }
        std::mem::swap(&mut self.row, &mut self.previous_row);
        self.row.clear();
    }

    fn pattern_of_row(&mut self) -> u32 {
        self.strokes.clear();
        for &(cols, paint) in &self.row {
            let palette = &mut self.looks.palette;
            let number = match self.paints.get(&paint) {
                Some(&number) => number,
                // No spreadsheet program allows so many styles. Cells with yet others are plain.
                None if palette.len() == usize::from(u16::MAX) => 0,
                None => {
                    palette.push(paint);
                    self.paints.insert(paint, palette.len() as u16);
                    palette.len() as u16
                }
            };
            add_stroke(&mut self.strokes, cols, number);
        }
        self.pattern_of_strokes()
    }

    fn pattern_of_strokes(&mut self) -> u32 {
        let hash = self.patterns_by_hash.hasher().hash_one(&self.strokes);
        if let Some(&known) = self.patterns_by_hash.get(&hash)
            && self.looks.pattern(known) == self.strokes
        {
            return known;
        }
        let looks = &mut self.looks;
        looks.strokes.extend(&self.strokes);
        looks.pattern_ends.push(looks.strokes.len() as u32);
        let pattern = looks.pattern_ends.len() as u32;
        // The limit counts patterns and not entries of the map. Hashes differ from run to run, and a
        // collision must not change what is stored.
        if looks.pattern_ends.len() <= MOST_REMEMBERED {
            self.patterns_by_hash.insert(hash, pattern);
        }
        pattern
    }

    /// For a file whose cells are not in reading order: gives each row one pattern of all its parts.
    fn put_in_order(&mut self, parts: Vec<(Span, u32)>) -> Vec<(Span, u32)> {
        let each_row = |(rows, pattern): (Span, u32)| rows.iter().map(move |row| (row, pattern));
        let rows = parts.into_iter().flat_map(each_row);
        let mut rows: Vec<(u32, u32)> = rows.take(MAX_CELLS as usize).collect();
        rows.sort_by_key(|&(row, _)| row);
        let mut ordered = Vec::new();
        for parts in rows.chunk_by(|a, b| a.0 == b.0) {
            let mut painted = Vec::new();
            for &(_, pattern) in parts {
                let mut first = 1;
                for &Stroke { last_col, paint } in self.looks.pattern(pattern) {
                    let cols = Span::new(first, last_col.into()).filter(|_| paint != 0);
                    painted.extend(cols.map(|cols| (cols, paint)));
                    first = u32::from(last_col) + 1;
                }
            }
            painted.sort_by_key(|(cols, _)| cols.first);
            self.strokes.clear();
            for (cols, paint) in painted {
                add_stroke(&mut self.strokes, cols, paint);
            }
            ordered.push((Span::one(parts[0].0), self.pattern_of_strokes()));
        }
        ordered
    }
}

/// Adds those of `lines` that come after all in the `list`, as one span with the last if it can.
fn add_lines<T: PartialEq>(list: &mut Vec<(Span, T)>, dimension: Dimension, lines: Span, value: T) {
    let first_free = list.last().map_or(1, |(before, _)| before.last + 1);
    let free = Span::new(first_free, Size::MAX.along(dimension));
    let Some(lines) = free.and_then(|free| lines.overlap(free)) else {
        return;
    };
    match list.last_mut() {
        Some((before, same)) if *same == value && lines.first == first_free => {
            before.last = lines.last;
        }
        _ => list.push((lines, value)),
    }
}

/// Paints those of `cols` that lie to the right of all `strokes`.
fn add_stroke(strokes: &mut Vec<Stroke>, cols: Span, paint: u16) {
    let end = strokes.last().map_or(0, |stroke| stroke.last_col);
    let last_col = cols.last.min(Size::MAX.cols) as u16;
    if last_col <= end {
        return;
    }
    if cols.first > u32::from(end) + 1 {
        strokes.push(Stroke {
            last_col: cols.first as u16 - 1,
            paint: 0,
        });
    }
    strokes.push(Stroke { last_col, paint });
}
