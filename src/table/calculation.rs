//! How the results of a workbook's formulas follow the corrections to a table, and which of them are
//! not known. What counts as a correction here, and its [`Stamp`], are part of the session format.

use std::rc::Rc;

use foldhash::HashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::Table;
use super::address::{Cell, Rect, Size};
use super::calculated::{Calculated, Recalculation};
use super::cell_set::CellSet;
use super::change::{Change, Content, InputCell};
use super::dependencies::Dependencies;
use super::diff::Diff;
use super::error::EditError;
use super::layout::{Key, LineChange};
use super::meter::Work;
use super::pool::Style;
use super::results::{CellCorrection, Results, Stamp};
use super::texts::Value;
use crate::base::progress::Progress;

/// The cells of a table that have what their formulas last gave.
pub(crate) struct LiveResults<'a> {
    table: &'a Table,
    /// Those that differ from the import's.
    last: HashMap<Cell, Value>,
}

/// A result that is stale or missing.
pub(crate) struct UnknownResult {
    /// Where it is now, unless a reshaping has left it out.
    pub(crate) cell: Option<Cell>,
    pub(crate) in_file: Cell,
}

impl Table {
    #[inline]
    pub(crate) fn has_formulas(&self) -> bool {
        self.calculated.is_some()
    }

    pub(crate) fn calculated(&self) -> Option<&Calculated> {
        self.calculated.as_deref()
    }

    /// The same table, in which no result follows an edit.
    pub(crate) fn without_formulas(&self) -> Table {
        Table {
            calculated: None,
            ..self.clone()
        }
    }

    pub(crate) fn dependencies(&self) -> Option<&Dependencies> {
        Some(&self.origin.as_ref()?.dependencies)
    }

    /// The corrections to cells that formulas read or had, from the last to the first.
    pub(crate) fn corrections(&self) -> impl Iterator<Item = Rc<CellCorrection>> {
        let stamp = self.calculated().map(|calculated| calculated.stamp);
        stamp
            .into_iter()
            .flat_map(|stamp| self.pool.results().corrections(stamp))
    }

    pub(crate) fn live_results(&self) -> LiveResults<'_> {
        let mut last = HashMap::default();
        for correction in self.corrections() {
            for &(cell, content) in &correction.results {
                last.entry(cell).or_insert(content.value);
            }
        }
        LiveResults { table: self, last }
    }

    /// The stale or missing results that are in the table, and one that a reshaping has dropped, if any.
    pub(crate) fn unknown_results(&self) -> impl Iterator<Item = UnknownResult> {
        self.calculated().into_iter().flat_map(|calculated| {
            let in_place = calculated.unknown.cells().map(|cell| (cell, cell));
            let copies = calculated.copies.iter().map(|(&at, &from)| (at, from));
            let here = in_place.chain(copies).filter_map(|(at, in_file)| {
                let cell = Some(self.cell_of_line_ids(at)?);
                Some(UnknownResult { cell, in_file })
            });
            here.chain(calculated.lost.map(|in_file| UnknownResult {
                cell: None,
                in_file,
            }))
        })
    }

    /// A quick test that a correction of this one cell concerns no formula. It may say no when it does not.
    pub(super) fn is_apart_from_formulas(&self, key: Key) -> bool {
        let Key { row, col } = self.turned(key);
        self.group(key).is_none()
            && !self.concerns_formulas(Cell { row, col })
            && self.calculated().is_some_and(Calculated::is_all_known)
    }

    /// Brings the results of formulas up to date after an edit has turned `before` into this table. If
    /// that fails, the table becomes `before` again.
    pub(crate) fn follow_formulas(
        &mut self,
        before: Table,
        changes: &[Change],
        is_correction: bool,
        progress: &Progress,
    ) -> Result<Work, EditError> {
        match self.recalculation(&before, changes, is_correction, progress) {
            Ok(Some(Change::Recalculate(recalculation))) => {
                self.recalculate(&recalculation);
                Ok(recalculation.results.len() as Work)
            }
            Ok(_) => Ok(0),
            Err(error) => {
                *self = before;
                Err(error)
            }
        }
    }

    /// The change to the results of formulas, after `changes` have turned `before` into this table.
    pub(crate) fn recalculation(
        &self,
        before: &Table,
        changes: &[Change],
        is_correction: bool,
        progress: &Progress,
    ) -> Result<Option<Change>, EditError> {
        let Some(old) = self
            .calculated()
            .filter(|_| self.layout.is_related_to(&before.layout))
        else {
            return Ok(None);
        };
        if !is_correction && old.is_all_known() {
            return Ok(None);
        }
        let mut new = Recalculation {
            calculated: old.clone(),
            results: Vec::new(),
        };
        if is_correction {
            let corrected = self.corrected_since(before, progress)?;
            self.correct(before, corrected, &mut new)?;
        }
        let copies =
            |change: &Change| matches!(change, Change::Set(_, _, Some(_)) | Change::Write(..));
        if !old.is_all_known() && changes.iter().any(copies) {
            self.follow_unknown(before, changes, &mut new.calculated);
        }
        Ok(Some(Change::Recalculate(new.into())))
    }

    pub(super) fn recalculate(&mut self, recalculation: &Recalculation) {
        for &(in_file, content) in &recalculation.results {
            let Some(cell) = self.cell_of_line_ids(in_file) else {
                continue;
            };
            // A merge may have covered the cell since, and then has another cell's value.
            let key = self.layout.key(cell);
            if self.group(key).is_none() || self.first_of_group(cell) == cell {
                self.update(key, content);
            }
        }
        self.calculated = Some(recalculation.calculated.clone().into());
    }

    /// What the cell would hold in a workbook, where only the first of merged cells has their value.
    pub(crate) fn own_content(&self, cell: Cell) -> Content {
        match self.content(cell) {
            content if content.value.is_some() && self.first_of_group(cell) == cell => content,
            _ => Content::default(),
        }
    }

    fn first_of_group(&self, cell: Cell) -> Cell {
        let shape = self.slot(cell).group().and_then(|group| self.shape(group));
        shape.map_or(cell, |shape| shape.first_cell())
    }

    /// The cells that have another value than in `before`, by the ids of their lines. A merge counts
    /// only if it has thrown a value away.
    fn corrected_since(
        &self,
        before: &Table,
        progress: &Progress,
    ) -> Result<Vec<(Cell, Content)>, EditError> {
        let (mut changed, mut overwritten) = (CellSet::default(), CellSet::default());
        let diff = Diff::visiting(before, self, 0, progress, &mut |range| {
            for col in range.cells.cols.iter().filter(|_| !range.deleted) {
                changed.add_strip(col, range.cells.rows);
                if range.old.is_some() {
                    overwritten.add_strip(col, range.cells.rows);
                }
            }
        })?;
        let mut harmless = CellSet::default();
        for shape in &diff.merged {
            let mut rects = shape.rects().iter();
            let set = match rects.any(|&rect| overwritten.cells_in(rect).next().is_some()) {
                true => &mut changed,
                false => &mut harmless,
            };
            for &rect in shape.rects() {
                set.add_rect(rect);
            }
        }
        let mut corrected = Vec::new();
        for cell in changed.without(&harmless).cells() {
            progress.check()?;
            let old = before.cell(self.layout.key(cell));
            let (old, new) = (
                old.and_then(|old| before.own_content(old).value),
                self.own_content(cell),
            );
            corrected.extend((old != new.value).then(|| (self.line_ids_of(cell), new)));
        }
        corrected.sort_by_key(|&(cell, _)| cell);
        Ok(corrected)
    }

    fn correct(
        &self,
        before: &Table,
        mut cells: Vec<(Cell, Content)>,
        new: &mut Recalculation,
    ) -> Result<(), EditError> {
        let (calculated, store) = (&mut new.calculated, self.pool.results());
        let Some(dependencies) = self.dependencies() else {
            return Ok(());
        };
        for (cell, _) in &cells {
            if calculated.copies.contains_key(cell) {
                Rc::make_mut(&mut calculated.copies).remove(cell);
            }
        }
        // A correction that changes no cell was typed a second time. That asks for the stale results to
        // be worked out again, say because the workbook is now back in its place.
        let is_retry = cells.is_empty() && !calculated.unknown.is_empty();
        cells.retain(|&(cell, _)| self.concerns_formulas(cell));
        if cells.is_empty() && !is_retry {
            return Ok(());
        }
        let stamp = self.stamp_after(calculated.stamp, &cells);
        if is_retry || cells.iter().any(|&(cell, _)| dependencies.is_read(cell)) {
            let results = store.results(stamp, before, &cells);
            let results =
                results.unwrap_or_else(|| before.left_stale(&cells, String::new()).into());
            cells.retain(|&(cell, _)| !results.headers.contains(cell));
            new.results = self.contents_of(&results)?;
            calculated.unknown = results.unknown.clone().into();
            calculated.cause = results.cause.as_str().into();
        }
        let formulas = cells.iter().map(|&(cell, _)| cell);
        let replaced: CellSet = formulas
            .filter(|&cell| dependencies.strip_of(cell).is_some())
            .collect();
        if !replaced.is_empty() {
            Rc::make_mut(&mut calculated.replaced).add_all(&replaced);
            calculated.unknown = calculated.unknown.without(&replaced).into();
        }
        let (after, results) = (
            std::mem::replace(&mut calculated.stamp, stamp),
            new.results.clone(),
        );
        store.note(
            stamp,
            CellCorrection {
                after,
                cells,
                results,
            },
        );
        Ok(())
    }

    /// The outcome of a correction of `cells` when the formulas cannot be worked out, for this `cause`:
    /// every result that depends on them is marked as stale.
    pub(crate) fn left_stale(&self, cells: &[(Cell, Content)], cause: String) -> Results {
        let mut results = Results {
            cause,
            ..Results::default()
        };
        if let (Some(calculated), Some(dependencies)) = (self.calculated(), self.dependencies()) {
            let changed: CellSet = cells.iter().map(|&(cell, _)| cell).collect();
            results.unknown = dependencies
                .dependents(&changed, &calculated.replaced)
                .without(&changed);
            results.unknown.add_all(&calculated.unknown);
        }
        results
    }

    fn concerns_formulas(&self, cell: Cell) -> bool {
        let is_named = |all: &Dependencies| all.strip_of(cell).is_some() || all.is_read(cell);
        Size::MAX.holds(cell) && self.dependencies().is_some_and(is_named)
    }

    fn stamp_after(&self, before: Stamp, cells: &[(Cell, Content)]) -> Stamp {
        let (texts, styles) = (self.pool.texts(), self.pool.styles());
        let mut hash = Xxh3::with_seed(before);
        for &(cell, Content { value, style }) in cells {
            let is_text = styles.list()[usize::from(style.0)] == Style::Text;
            let text = xxh3_64_with_seed(texts.of(value).as_bytes(), is_text.into());
            hash.update(
                &[cell.row.into(), cell.col.into(), text]
                    .map(u64::to_le_bytes)
                    .concat(),
            );
        }
        hash.digest()
    }

    fn contents_of(&self, results: &Results) -> Result<Vec<(Cell, Content)>, EditError> {
        let (values, emptied) = (&results.values, &results.emptied);
        let texts = self.pool.intern_all(values.texts.iter())?;
        let styles = self.pool.intern_styles(&values.styles);
        let filled = values.cells.iter().map(|cell| {
            let value = Some(texts[cell.text.index() as usize]);
            let style = styles[usize::from(cell.style.0)];
            (cell.cell(), Content { value, style })
        });
        Ok(filled
            .chain(emptied.cells().map(|cell| (cell, Content::default())))
            .collect())
    }

    /// Marks each cell that `changes` copy or compute from an unknown result as unknown too. If a
    /// reshaping drops such a result, as `UNPIVOT` drops an empty cell, it is noted as lost.
    fn follow_unknown(&self, before: &Table, changes: &[Change], calculated: &mut Calculated) {
        let unknown = before
            .unknown_results()
            .filter_map(|it| Some((it.cell?, it.in_file)));
        let unknown: HashMap<Cell, Cell> = unknown.collect();
        let mut carried = CellSet::default();
        let mut carry = |from: Cell, to: Cell| {
            if let Some(&in_file) = unknown.get(&from) {
                Rc::make_mut(&mut calculated.copies).insert(self.line_ids_of(to), in_file);
                carried.add(from);
            }
        };
        let (mut writes, mut deletes) = (false, false);
        for change in changes.iter().filter(|_| !unknown.is_empty()) {
            match change {
                Change::Set(area, _, Some(from)) => carry(*from, area.first_cell()),
                Change::Write(area, contents) => {
                    writes = true;
                    for cell in area.rects().iter().copied().flat_map(Rect::cells) {
                        let inputs =
                            contents
                                .inputs(cell)
                                .into_iter()
                                .filter_map(|input| match input {
                                    InputCell::Cell(cell) => Some(cell),
                                    InputCell::Imported(_) => None,
                                });
                        inputs
                            .chain(contents.source(cell))
                            .for_each(|from| carry(from, cell));
                    }
                }
                Change::Lines(LineChange::Delete(..)) => deletes = true,
                _ => {}
            }
        }
        let is_gone = |cell: Cell| self.cell_of_line_ids(before.line_ids_of(cell)).is_none();
        let lost = unknown
            .iter()
            .filter(|&(&cell, _)| writes && deletes && is_gone(cell) && !carried.contains(cell));
        calculated.lost = calculated.lost.or(lost.map(|(_, &in_file)| in_file).min());
    }

    /// The ids of the cell's row and column, turned as in the file. An imported line's id is its position
    /// there, so unless an edit inserted its row or column, this is the cell's address in the file.
    fn line_ids_of(&self, cell: Cell) -> Cell {
        let Key { row, col } = self.turned(self.layout.key(cell));
        Cell { row, col }
    }

    fn cell_of_line_ids(&self, Cell { row, col }: Cell) -> Option<Cell> {
        self.cell(self.turned(Key { row, col }))
    }
}

impl LiveResults<'_> {
    /// Whether the cell has a formula's result, and nothing that an edit put there.
    pub(crate) fn has(&self, cell: Cell) -> bool {
        let (table, in_file) = (self.table, self.table.line_ids_of(cell));
        let (Some(calculated), Some(origin)) = (table.calculated(), &table.origin) else {
            return false;
        };
        let imported = || origin.table.content(in_file).value;
        origin.dependencies.strip_of(in_file).is_some()
            && !calculated.replaced.contains(in_file)
            && table.content(cell).value
                == self.last.get(&in_file).copied().unwrap_or_else(imported)
    }
}
