//! A sheet as a file gives it, and the table that it becomes.

use std::rc::Rc;

use foldhash::HashMap;

use super::Table;
use super::address::{Cell, Rect, Size};
use super::calculated::{Calculated, Formulas};
use super::change::Content;
use super::error::EditError;
use super::grid::{GroupId, Slot};
use super::looks::Looks;
use super::meter::Meter;
use super::origin::FileOrigin;
use super::pool::{Pool, StyleId, Styles};
use super::source::Source;
use super::texts::{TextId, Texts};
use crate::base::progress::Interrupted;

/// Cells and merged ranges, with texts and styles of their own, apart from any session's.
#[derive(Default)]
pub(crate) struct Sheet {
    pub(crate) texts: Texts,
    pub(crate) styles: Styles,
    pub(crate) cells: Vec<SheetCell>,
    /// They may overlap.
    pub(crate) merges: Vec<Rect>,
    /// Cells to merge after that, as `MERGE` would: the way to a group that is in several pieces.
    pub(crate) links: Vec<[Cell; 2]>,
    pub(crate) looks: Looks,
    pub(crate) formulas: Formulas,
}

/// Kept to 12 bytes: a sheet may have 50 million.
#[derive(Clone, Copy)]
pub(crate) struct SheetCell {
    pub(crate) row: u32,
    pub(crate) col: u16,
    pub(crate) text: TextId,
    pub(crate) style: StyleId,
}

impl SheetCell {
    pub(crate) fn cell(self) -> Cell {
        Cell {
            row: self.row,
            col: self.col.into(),
        }
    }
}

impl Sheet {
    /// Adds a cell whose text is in `self.texts`.
    pub(crate) fn push_known(
        &mut self,
        cell: Cell,
        text: TextId,
        style: StyleId,
    ) -> Result<(), EditError> {
        EditError::check_inside(cell, Size::MAX)?;
        EditError::check_cells(self.cells.len() as u64 + 1)?;
        self.cells.push(SheetCell {
            row: cell.row,
            col: cell.col as u16,
            text,
            style,
        });
        Ok(())
    }

    /// From A1 to the last row and column with a value.
    pub(crate) fn filled(&self) -> Size {
        self.cells
            .iter()
            .fold(Size::default(), |size, cell| size.reaching(cell.cell()))
    }
}

/// An import as an edit: it carries the whole table, so it outlives its file.
pub(crate) struct Import {
    pub(crate) source: Source,
    pub(crate) table: Table,
    /// How many values a merged range covered with a different one.
    pub(crate) hidden: u64,
}

impl Import {
    pub(crate) fn new(source: Source, sheet: Sheet, pool: &Pool) -> Result<Import, EditError> {
        Ok(ImportDraft::of(&sheet, pool, &mut Meter::default())?.finish(source, sheet))
    }
}

/// An import that is half made. [`ImportDraft::of`] only borrows the sheet, so another thread can
/// encode it for the log meanwhile. Nothing may be interned before [`ImportDraft::finish`].
pub(crate) struct ImportDraft {
    table: Table,
    hidden: u64,
    /// The pool was empty, so it will take the sheet's texts as they are, and none is interned twice.
    takes_texts: bool,
    /// See [`FileOrigin::shown`]. It stays empty for a sheet with no look.
    shown: HashMap<GroupId, Cell>,
}

impl ImportDraft {
    pub(crate) fn of(
        sheet: &Sheet,
        pool: &Pool,
        meter: &mut Meter,
    ) -> Result<ImportDraft, EditError> {
        let merged = sheet.merges.iter().map(|rect| rect.area());
        EditError::check_cells(merged.fold(0, u64::saturating_add))?;
        let mut size = sheet.filled().reaching(Cell { row: 1, col: 1 });
        let corners = sheet.merges.iter().map(|rect| rect.bottom_right());
        for corner in corners.chain(sheet.links.iter().flatten().copied()) {
            size = size.reaching(corner);
        }
        let mut draft = ImportDraft {
            table: Table {
                pool: pool.clone(),
                ..Table::new(size)?
            },
            hidden: 0,
            takes_texts: pool.texts().len() == 0,
            shown: HashMap::default(),
        };
        draft.table.layout.origin = pool.next_import();
        pool.or_forget(|| draft.write_cells(sheet, meter))?;
        let has_look = !sheet.looks.is_empty();
        for &rect in &sheet.merges {
            let shown = has_look.then(|| draft.table.first_value(rect));
            draft.merge(rect, meter)?;
            let corner = rect.top_left();
            if let (Some(shown), Some(group)) = (shown, draft.table.slot(corner).group()) {
                draft.shown.insert(group, shown.unwrap_or(corner));
            }
        }
        for &link in &sheet.links {
            meter.add(1u32)?;
            draft.link(link);
        }
        Ok(draft)
    }

    /// `sheet` must be the one that it was made of.
    pub(crate) fn finish(mut self, source: Source, mut sheet: Sheet) -> Import {
        let mut looks = std::mem::take(&mut sheet.looks);
        for paint in &mut looks.palette {
            let format = &sheet.styles.list()[usize::from(paint.format.0)];
            paint.format = self.table.pool.intern_style(format);
        }
        let (hidden, shown) = (self.hidden, std::mem::take(&mut self.shown));
        let Formulas {
            dependencies,
            missing,
        } = std::mem::take(&mut sheet.formulas);
        let calculated = (!dependencies.strips().is_empty())
            .then(|| Calculated::of_import(&source, missing).into());
        let mut table = self.into_table(sheet);
        table.origin = Some(Rc::new(FileOrigin {
            source: source.clone(),
            table: table.clone(),
            present: looks.present(),
            looks: Some(looks).filter(|looks| !looks.is_empty()),
            shown,
            dependencies,
        }));
        table.calculated = calculated;
        Import {
            source,
            table,
            hidden,
        }
    }

    /// As [`ImportDraft::finish`], for a sheet that no one file gave.
    pub(crate) fn into_table(self, sheet: Sheet) -> Table {
        if self.takes_texts {
            self.table.pool.start_with(sheet.texts);
        }
        self.table
    }

    /// A sheet comes by rows and the grid is kept by columns, so each column's cells are gathered
    /// into runs, which are written whole.
    fn write_cells(&mut self, sheet: &Sheet, meter: &mut Meter) -> Result<(), EditError> {
        const LONGEST_RUN: usize = 256;
        let (table, mut ids) = (&mut self.table, Vec::new());
        if !self.takes_texts {
            let mut texts = sheet.texts.iter();
            while texts.len() > 0 {
                meter.add(0u32)?;
                ids.extend(table.pool.intern_all(texts.by_ref().take(1 << 12))?);
            }
        }
        let styles = table.pool.intern_styles(&sheet.styles);
        let mut runs = vec![SlotRun::default(); table.size.cols as usize];
        for cell in &sheet.cells {
            let run = &mut runs[usize::from(cell.col) - 1];
            let length = run.slots.len();
            if cell.row != run.first.row + length as u32 || length == LONGEST_RUN {
                meter.add(length as u32)?;
                run.write_to(table);
                run.first = cell.cell();
            }
            let text = ids.get(cell.text.index() as usize).unwrap_or(&cell.text);
            run.slots.push(table.slot_for(Content {
                value: Some(*text),
                style: styles[usize::from(cell.style.0)],
            }));
        }
        for run in &mut runs {
            run.write_to(table);
        }
        Ok(())
    }

    fn merge(&mut self, rect: Rect, meter: &mut Meter) -> Result<(), Interrupted> {
        let (table, area) = (&mut self.table, rect.into());
        // Most ranges have one value or none, and then nothing is hidden.
        if table.values(rect).nth(1).is_some() {
            let value_at = |cell| table.value_in(table.slot(cell));
            let shown = table.first_value(rect).and_then(value_at);
            let plain = table.scan(rect).filter(|(_, slot)| slot.group().is_none());
            let plain = plain.map(|(_, slot)| table.value_in(slot));
            let groups = table.groups_in(&area, meter)?.into_iter();
            let values = plain.chain(groups.map(|(_, cell)| value_at(cell)));
            self.hidden += values
                .filter(|&value| value.is_some() && value != shown)
                .count() as u64;
        }
        table.join(&area, meter)
    }

    fn link(&mut self, cells: [Cell; 2]) {
        let [first, second] = cells.map(|cell| self.table.layout.key(cell));
        let (kept, other) = (self.table.value(first), self.table.value(second));
        self.hidden += u64::from(kept.is_some() && other.is_some() && kept != other);
        self.table.merge(first, second);
    }
}

/// Slots for one column of a new table, from `first` down.
#[derive(Clone)]
struct SlotRun {
    first: Cell,
    slots: Vec<Slot>,
}

impl Default for SlotRun {
    fn default() -> SlotRun {
        SlotRun {
            first: Cell { row: 0, col: 0 },
            slots: Vec::new(),
        }
    }
}

impl SlotRun {
    fn write_to(&mut self, table: &mut Table) {
        match self.slots[..] {
            [] => {}
            // This keeps a lone far cell small.
            [slot] => table.grid.set(table.layout.key(self.first), slot),
            ref slots => {
                let key = table.layout.key(self.first);
                table.grid.column_mut(key.col).write(key.row, slots);
            }
        }
        self.slots.clear();
    }
}
