//! One step as a story holds it: where its lines came from, and the cells that it changed.
//!
//! `tables.js` reads these. Rows and columns count from 0 there.

use foldhash::HashMap;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::frame::StoryFrame;
use crate::base::error::Result;
use crate::base::progress::Progress;
use crate::edits::Edit;
use crate::history::{Reason, explain_cells};
use crate::table::{Cell, Dimension, InputCell, Table, Value};

/// These stand for a line's earlier position if the step made the line, or if it was not shown before.
const NEW: i64 = -1;
const OUT_OF_SIGHT: i64 = -2;

#[derive(Serialize)]
pub(super) struct ChapterHeading {
    pub(super) step: u32,
    pub(super) command: String,
    pub(super) answer: String,
    pub(super) note: String,
    pub(super) time: String,
}

#[derive(Serialize)]
pub(super) struct Chapter {
    #[serde(flatten)]
    heading: ChapterHeading,
    /// The rows and the columns that are in use.
    used: [u32; 2],
    /// For the shown rows and then the columns, where each stood before. A run is `[first, count]`.
    lines: [Vec<Json>; 2],
    /// The rows and the columns of the table before that it deleted, in such runs.
    deleted: [Vec<Json>; 2],
    turned: bool,
    /// Runs down a column: the column, the first row, the index of an origin, and the values. A text
    /// is written out the first time, and later given by its number. The empty one is 0.
    cells: Vec<Vec<Json>>,
    /// `None` if they are as before.
    merges: Option<Vec<Vec<[u32; 4]>>>,
    #[serde(skip)]
    pub(super) is_partial: bool,
}

/// How a cell got its value.
#[derive(Serialize, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(rename_all = "lowercase")]
enum How {
    Imported,
    /// It has not changed, and only now comes among the cells that are shown.
    Unseen,
    Written,
    /// It was made of the cell's own earlier value.
    Turned,
    /// It is the value of one other cell, or was made of that.
    Copied,
    Computed,
}

/// The same for most cells of a column, so it is stored once.
#[derive(Serialize, Clone, PartialEq, Eq, Hash)]
pub(super) struct CellOrigin {
    how: How,
    /// The cells of the table before that it came from, each by its distance in rows and columns.
    from: Vec<[i64; 2]>,
    /// Those of the imported sheet that it was worked out from, by their positions.
    imported: Vec<[u32; 2]>,
}

pub(super) struct Chapters {
    pub(super) list: Vec<Chapter>,
    /// The table after the last of them, and its merges.
    frame: StoryFrame,
    merges: Vec<Vec<[u32; 4]>>,
    texts: HashMap<Value, usize>,
    origins: HashMap<CellOrigin, usize>,
}

impl CellOrigin {
    fn plain(how: How) -> CellOrigin {
        CellOrigin {
            how,
            from: Vec::new(),
            imported: Vec::new(),
        }
    }

    fn of(cell: Cell, reason: Reason, inputs: &[InputCell]) -> CellOrigin {
        let distance = |to: Cell| {
            [(to.row, cell.row), (to.col, cell.col)].map(|(a, b)| i64::from(a) - i64::from(b))
        };
        let mut origin = CellOrigin::plain(match reason {
            Reason::Replaced { .. } => How::Turned,
            _ if !inputs.is_empty() => How::Computed,
            _ => How::Written,
        });
        if let Reason::Copied { from, .. }
        | Reason::Merged {
            carried: Some((from, _)),
            ..
        } = reason
        {
            (origin.how, origin.from) = (How::Copied, vec![distance(from)]);
        }
        for input in inputs {
            match *input {
                InputCell::Cell(from) => origin.from.push(distance(from)),
                InputCell::Imported(from) => origin.imported.push([from.row - 1, from.col - 1]),
            }
        }
        origin
    }
}

impl Chapters {
    /// The first has the whole of `table`.
    pub(super) fn new(heading: ChapterHeading, table: &Table) -> Chapters {
        let frame = StoryFrame::of(table);
        let cells = cells_of(&frame).filter(|&cell| frame.value(cell).is_some());
        let cells = cells
            .map(|cell| (cell, CellOrigin::plain(How::Imported)))
            .collect();
        let lines = Dimension::BOTH.map(|it| runs(vec![NEW; frame.shown.along(it) as usize]));
        let mut chapters = Chapters {
            list: Vec::new(),
            frame,
            merges: Vec::new(),
            texts: [(None, 0)].into_iter().collect(),
            origins: HashMap::default(),
        };
        chapters.push(heading, lines, Default::default(), false, cells);
        chapters
    }

    /// Adds the step that leads to `table`. It has no `edit` if it stands for several.
    pub(super) fn add(
        &mut self,
        heading: ChapterHeading,
        edit: Option<&Edit>,
        table: &Table,
        progress: &Progress,
    ) -> Result<()> {
        let old = std::mem::replace(&mut self.frame, StoryFrame::of(table));
        let (new, turned) = (&self.frame, self.frame.is_turned_from(&old));
        let [rows, cols] = Dimension::BOTH.map(|it| new.lines_in(&old, it));
        let (mut changed, mut cells) = (Vec::new(), Vec::new());
        for cell in cells_of(new) {
            let place = rows[cell.row as usize - 1].zip(cols[cell.col as usize - 1]);
            let place = place.map(|(row, col)| {
                if turned {
                    Cell { row: col, col: row }
                } else {
                    Cell { row, col }
                }
            });
            let value = new.value(cell);
            if value != place.and_then(|place| old.value(place)) {
                changed.push(cell);
            } else if value.is_some() && place.is_some_and(|place| !old.shown.holds(place)) {
                cells.push((cell, CellOrigin::plain(How::Unseen)));
            }
        }
        let reasons = match edit.filter(|_| !changed.is_empty()) {
            Some(edit) => explain_cells(&old.table, edit, table, &changed, progress)?,
            None => vec![None; changed.len()],
        };
        for (cell, reason) in changed.into_iter().zip(reasons) {
            let origin = reason.map(|(reason, inputs)| CellOrigin::of(cell, reason, &inputs));
            cells.push((cell, origin.unwrap_or(CellOrigin::plain(How::Written))));
        }
        let lines = [(Dimension::Row, rows), (Dimension::Col, cols)].map(|(dimension, lines)| {
            let shown = old.shown.along(if turned {
                dimension.across()
            } else {
                dimension
            });
            runs(lines.into_iter().map(|line| match line {
                Some(line) if line <= shown => i64::from(line) - 1,
                Some(_) => OUT_OF_SIGHT,
                None => NEW,
            }))
        });
        let deleted = Dimension::BOTH.map(|dimension| {
            let lines = (0..).zip(old.lines_in(new, dimension));
            runs(
                lines
                    .filter(|(_, now)| now.is_none())
                    .map(|(index, _)| index),
            )
        });
        self.push(heading, lines, deleted, turned, cells);
        Ok(())
    }

    fn push(
        &mut self,
        heading: ChapterHeading,
        lines: [Vec<Json>; 2],
        deleted: [Vec<Json>; 2],
        turned: bool,
        cells: Vec<(Cell, CellOrigin)>,
    ) {
        let (frame, mut runs) = (&self.frame, Vec::new());
        let texts = frame.table.pool().texts();
        for run in cells
            .chunk_by(|(a, one), (b, other)| (a.col, a.row + 1) == (b.col, b.row) && one == other)
        {
            let ((first, origin), known) = (&run[0], self.origins.len());
            let origin = *self.origins.entry(origin.clone()).or_insert(known);
            let mut items = vec![json!(first.col - 1), json!(first.row - 1), json!(origin)];
            for &(cell, _) in run {
                let (value, known) = (frame.value(cell), self.texts.len());
                items.push(match *self.texts.entry(value).or_insert(known) {
                    number if number < known => json!(number),
                    _ => json!(texts.of(value)),
                });
            }
            runs.push(items);
        }
        let merges = Some(frame.merges()).filter(|merges| *merges != self.merges);
        if let Some(merges) = &merges {
            self.merges.clone_from(merges);
        }
        self.list.push(Chapter {
            heading,
            used: [frame.used.rows, frame.used.cols],
            lines,
            deleted,
            turned,
            cells: runs,
            merges,
            is_partial: frame.shown != frame.used,
        });
    }

    /// By their indexes.
    pub(super) fn origins(&self) -> Vec<&CellOrigin> {
        let mut origins = Vec::from_iter(self.origins.keys());
        origins.sort_by_key(|origin| self.origins[*origin]);
        origins
    }
}

/// Those that are shown, column by column.
fn cells_of(frame: &StoryFrame) -> impl Iterator<Item = Cell> + use<> {
    let shown = frame.shown;
    (1..=shown.cols).flat_map(move |col| (1..=shown.rows).map(move |row| Cell { row, col }))
}

/// Positions that count up, and negative ones that repeat, become `[first, count]`.
fn runs(positions: impl IntoIterator<Item = i64>) -> Vec<Json> {
    let positions = Vec::from_iter(positions);
    let runs = positions.chunk_by(|&a, &b| b == if a < 0 { a } else { a + 1 });
    let spell = |run: &[i64]| match run {
        [one] => json!(one),
        _ => json!([run[0], run.len()]),
    };
    runs.map(spell).collect()
}
