//! A sheet as a file gives it, and the table that it becomes.

use encoding_rs::Encoding;

use super::Table;
use super::address::{Cell, Rect, Size};
use super::change::Content;
use super::error::EditError;
use super::meter::Meter;
use super::pool::{Pool, Style, StyleId, Styles, TextId, Texts};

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
        if !Size::MAX.holds(cell) {
            return Err(EditError::Outside {
                cell,
                size: Size::MAX,
            });
        }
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

/// The file that an import read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Source {
    /// As it was typed.
    pub(crate) path: String,
    /// The name of the sheet, in a workbook.
    pub(crate) sheet: Option<String>,
    /// The CRC-32 of the file, to know it again from another folder.
    pub(crate) checksum: u32,
    pub(crate) options: ImportOptions,
}

/// How a file was asked to be read. What is `None` is worked out from the file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct ImportOptions {
    /// A name or a number, as it was typed.
    pub(crate) sheet: Option<String>,
    pub(crate) encoding: Option<&'static Encoding>,
    pub(crate) delimiter: Option<u8>,
}

/// An import as an edit: it carries the whole table, so it outlives its file.
pub(crate) struct Import {
    pub(crate) source: Source,
    pub(crate) table: Table,
    /// How many values a merged range covered with a different one.
    pub(crate) hidden: u64,
}

impl Import {
    pub(crate) fn new(source: Source, sheet: &Sheet, pool: &Pool) -> Result<Import, EditError> {
        EditError::check_cells(
            sheet
                .merges
                .iter()
                .fold(0, |cells: u64, rect| cells.saturating_add(rect.area())),
        )?;
        let corners = sheet.merges.iter().map(|rect| rect.bottom_right());
        let corners = corners.chain(sheet.links.iter().flatten().copied());
        let size = corners.fold(
            sheet.filled().reaching(Cell { row: 1, col: 1 }),
            Size::reaching,
        );
        let mut table = Table {
            pool: pool.clone(),
            ..Table::new(size)?
        };
        table.layout.origin = pool.next_import();

        let values = sheet
            .texts
            .iter()
            .map(|text| pool.intern(text))
            .collect::<Result<Vec<_>, _>>()?;
        let styles: Vec<StyleId> = sheet
            .styles
            .list()
            .iter()
            .map(|style: &Style| pool.intern_style(style))
            .collect();
        for cell in &sheet.cells {
            let content = table.slot_for(Content {
                value: values[cell.text.index() as usize],
                style: styles[usize::from(cell.style.0)],
            });
            table.grid.set(table.layout.key(cell.cell()), content);
        }
        let mut hidden = 0;
        for &rect in &sheet.merges {
            let shown = table
                .first_value(rect)
                .and_then(|cell| table.value_in(table.slot(cell)));
            let covered = table
                .scan(rect)
                .filter(|&(_, slot)| slot.group().is_none() && table.value_in(slot) != shown);
            hidden += covered.count() as u64;
            let groups = table
                .groups_in(&rect.into(), &mut Meter::default())?
                .into_iter()
                .filter_map(|(_, cell)| table.value_in(table.slot(cell)));
            hidden += groups.filter(|&text| Some(text) != shown).count() as u64;
            table.join(&rect.into(), &mut Meter::default())?;
        }
        for link in &sheet.links {
            let [first, second] = link.map(|cell| table.layout.key(cell));
            let (kept, other) = (table.value(first), table.value(second));
            hidden += u64::from(kept.is_some() && other.is_some() && kept != other);
            table.merge(first, second);
        }
        Ok(Import {
            source,
            table,
            hidden,
        })
    }
}
