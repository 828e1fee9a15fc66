//! What a table knows of the import that it came from: the file, the sheet as it was, and the looks.
//!
//! None of that changes after the import, so all later snapshots share it. An imported line keeps
//! its id, which is its position in the file. That is how a look stays with its cell through any
//! edit, and why the cells of a new line have none.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::Table;
use super::address::{Cell, Dimension, Rect, Span};
use super::dependencies::Dependencies;
use super::grid::GroupId;
use super::layout::Key;
use super::look::Look;
use super::looks::{Looks, Paint, Present};
use super::pool::Style;
use super::source::Source;
use crate::values::raised_after_edit;

pub(super) struct FileOrigin {
    pub(super) source: Source,
    /// As it was imported. It has no origin itself.
    pub(super) table: Table,
    /// `None` if the sheet had no look at all.
    pub(super) looks: Option<Looks>,
    pub(super) present: Present,
    pub(super) dependencies: Dependencies,
    /// For each merged group, the cell that gave it its value. All its members look like that one.
    pub(super) shown: HashMap<GroupId, Cell>,
}

/// Imported lines whose cells an edit has made anew, as `HEADER` does. They are named as in the file.
pub(super) type Remade = Option<Rc<Vec<(Dimension, Span)>>>;

impl Table {
    /// The file that the table was imported from, if it was.
    pub(crate) fn source(&self) -> Option<&Source> {
        Some(&self.origin.as_ref()?.source)
    }

    /// The sheet as it was imported, whatever has been done to it since. It shares this table's pool.
    pub(crate) fn as_imported(&self) -> Option<&Table> {
        Some(&self.origin.as_ref()?.table)
    }

    /// False for a table that was typed, read from a CSV file, or read from a plain workbook.
    pub(crate) fn has_look(&self) -> bool {
        self.present().look
    }

    /// If the table has no look, a warning that says so, with the `outcome` of that for a command.
    pub(crate) fn without_look(&self, outcome: &str) -> Option<String> {
        (!self.has_look()).then(|| {
            format!(
                "this table has no look, so {outcome}; a look comes with a formatted workbook or web page, and not with a CSV file or an import by an older cellog"
            )
        })
    }

    /// It costs two binary searches, and nothing in a table that has no look.
    pub(crate) fn look(&self, cell: Cell) -> Look {
        self.paint_of(cell).unwrap_or_default().look
    }

    /// The code of the number format that the cell had in its file, unless that was General.
    pub(crate) fn number_format(&self, cell: Cell) -> Option<String> {
        let (origin, place) = self.place_in_file(cell)?;
        let styles = self.pool.styles();
        // A format that depends on the locale has its number in front, as in `[#31]yyyy-mm-dd`.
        let bare = |code: &str| match code
            .strip_prefix("[#")
            .and_then(|rest| rest.split_once(']'))
        {
            Some((_, rest)) => rest.to_owned(),
            None => code.to_owned(),
        };
        let code_of = |style: super::StyleId| match &styles.list()[usize::from(style.0)] {
            Style::Number(code) | Style::Moment(code) if !code.is_empty() => Some(bare(code)),
            _ => None,
        };
        code_of(self.paint_of(cell).unwrap_or_default().format)
            .or_else(|| code_of(origin.table.content(place).style))
    }

    /// The bytes of the cell's present text that were raised in its file, from left to right.
    /// [`raised_after_edit`] says which of them outlast an edit of the text.
    pub(crate) fn raised(&self, cell: Cell) -> Vec<Range<usize>> {
        let (Some(looks), Some((origin, place))) = (self.looks(), self.place_in_file(cell)) else {
            return Vec::new();
        };
        let runs = looks.raised_in(place).iter();
        let mut runs: Vec<Range<usize>> = runs
            .map(|run| run.bytes.start as usize..run.bytes.end as usize)
            .collect();
        let is_all_raised = looks
            .paint(place)
            .is_some_and(|paint| paint.look.font.raised);
        if runs.is_empty() && !is_all_raised {
            return runs;
        }
        let texts = self.pool.texts();
        let imported = texts.of(origin.table.content(place).value);
        if is_all_raised {
            runs.clear();
            runs.push(0..imported.len());
        }
        raised_after_edit(imported, &runs, texts.of(self.content(cell).value))
    }

    /// The cells of which some characters, but not all, were raised in the file, in reading order.
    pub(crate) fn cells_with_raised(&self) -> Vec<Cell> {
        let (Some(origin), Some(looks)) = (&self.origin, self.looks()) else {
            return Vec::new();
        };
        let mut cells = Vec::new();
        for runs in looks.raised.chunk_by(|a, b| a.cell == b.cell) {
            let place = runs[0].cell;
            let group = origin.table.slot(place).group();
            let merged = group.and_then(|group| origin.table.shape(group));
            for rect in merged.unwrap_or_else(|| Rect::from(place).into()).rects() {
                let keys = rect.cells().map(|Cell { row, col }| Key { row, col });
                cells.extend(keys.filter_map(|key| self.cell(self.turned(key))));
            }
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Where the lines that were hidden in the file stand, in ascending order.
    pub(crate) fn hidden(&self, dimension: Dimension) -> Vec<Span> {
        let Some(looks) = self.looks() else {
            return Vec::new();
        };
        let ids = &looks.lines(self.in_file(dimension)).hidden;
        Span::union(self.layout.positions(dimension, ids))
    }

    /// Whether the file hid any line, though that may have been deleted since.
    pub(crate) fn has_hidden_lines(&self) -> bool {
        let hides = |looks: &Looks| !looks.rows.hidden.is_empty() || !looks.cols.hidden.is_empty();
        self.looks().is_some_and(hides)
    }

    /// Whether the file struck out any cell, though that may have been deleted since.
    pub(crate) fn has_struck_cells(&self) -> bool {
        let mut paints = self.looks().into_iter().flat_map(|looks| &looks.palette);
        paints.any(|paint| paint.look.font.struck)
    }

    /// Whether the cell's row or its column was hidden in the file.
    pub(crate) fn is_hidden(&self, cell: Cell) -> bool {
        let (Some(looks), Ok(key)) = (self.looks(), self.key(cell)) else {
            return false;
        };
        let Key { row, col } = self.turned(key);
        looks.is_hidden(Cell { row, col })
    }

    /// The cells of the rows with these ids lose their looks.
    pub(super) fn forget_looks(&mut self, rows: Span) {
        if self.origin.is_some() {
            let lines = (self.in_file(Dimension::Row), rows);
            let remade = Rc::make_mut(self.remade.get_or_insert_default());
            if !remade.contains(&lines) {
                remade.push(lines);
            }
        }
    }

    pub(super) fn present(&self) -> Present {
        let origin = self.origin.as_ref();
        origin.map(|origin| origin.present).unwrap_or_default()
    }

    pub(super) fn looks(&self) -> Option<&Looks> {
        self.origin.as_ref()?.looks.as_ref()
    }

    pub(super) fn paint_of(&self, cell: Cell) -> Option<Paint> {
        let looks = self.looks()?;
        let (origin, place) = self.place_in_file(cell)?;
        looks.paint(place).or_else(|| {
            let mut paint = Paint::default();
            paint.look.fill = Some(looks.line_fill(place)?);
            origin.table.content(place).value.is_none().then_some(paint)
        })
    }

    /// The cell of the imported sheet whose look this one has.
    fn place_in_file(&self, cell: Cell) -> Option<(&FileOrigin, Cell)> {
        let (origin, place) = self.own_place_in_file(cell)?;
        if origin.shown.is_empty() {
            return Some((origin, place));
        }
        let group = origin.table.slot(place).group();
        let shown = group.and_then(|group| origin.shown.get(&group));
        Some((origin, shown.copied().unwrap_or(place)))
    }

    /// Where the cell itself stood in the imported sheet.
    pub(super) fn own_place_in_file(&self, cell: Cell) -> Option<(&FileOrigin, Cell)> {
        let origin = self.origin.as_deref()?;
        let Key { row, col } = self.turned(self.key(cell).ok()?);
        let place = Cell { row, col };
        let mut remade = self.remade.iter().flat_map(|lines| lines.iter());
        if !origin.table.size.holds(place)
            || remade.any(|(dimension, lines)| lines.contains(dimension.pick(row, col)))
        {
            return None;
        }
        Some((origin, place))
    }

    /// From a key of this table to that of the same cell in the imported one, or the other way.
    pub(super) fn turned(&self, key: Key) -> Key {
        match self.layout.transposed {
            true => key.transposed(),
            false => key,
        }
    }

    /// What the lines of this dimension were in the file.
    pub(super) fn in_file(&self, dimension: Dimension) -> Dimension {
        match self.layout.transposed {
            true => dimension.across(),
            false => dimension,
        }
    }
}
