//! The header cells of Excel's tables. A table has its columns' names a second time, and formulas use
//! them, so Excel calls a workbook damaged unless all three agree.

use super::changes::BookChanges;
use super::part::XmlPart;
use crate::base::error::{Error, Result};
use crate::formats::formulas::{BookAddress, BookTable, Entered, Scalar, renamed};
use crate::formats::xlsx_text;
use crate::table::{Cell, Table};

/// Excel allows no longer name for a column.
const LONGEST_NAME: usize = 255;

/// The new names of the columns of one table.
pub(super) struct Renaming {
    table: BookTable,
    /// The old name and the new, of those that change.
    changed: Vec<(String, String)>,
}

impl Renaming {
    /// Those that `changes` call for. A header cell gets its value as text, whatever that looks like.
    pub(super) fn all(
        tables: &[BookTable],
        sheet: usize,
        changes: &mut BookChanges,
        session: &Table,
    ) -> Result<Vec<Renaming>> {
        let mut renamings = Vec::new();
        for table in tables
            .iter()
            .filter(|table| table.sheet == sheet && table.header_rows > 0)
        {
            let (mut names, mut changed) = (table.columns.clone(), Vec::new());
            let cells = table.cells.cols.iter().map(|col| Cell {
                row: table.cells.rows.first,
                col,
            });
            for (cell, name) in cells.clone().zip(&mut names) {
                if let Some(typed) = changes.values.get_mut(&cell) {
                    let new = session
                        .pool()
                        .texts()
                        .of(session.content(cell).value)
                        .to_owned();
                    *typed = Entered {
                        value: Scalar::Text(new.as_str().into()),
                        moment: None,
                    };
                    changed.push((std::mem::replace(name, new.clone()), new));
                }
            }
            for (cell, name) in cells
                .zip(&names)
                .filter(|(cell, _)| changes.values.contains_key(cell))
            {
                let is_taken = names
                    .iter()
                    .filter(|other| other.to_lowercase() == name.to_lowercase())
                    .count()
                    > 1;
                if name.is_empty() || is_taken || name.chars().count() > LONGEST_NAME {
                    return Err(Error::new(format!(
                        "{cell} heads a column of Excel's table {}, which needs a name of its own, of 1 to 255 characters",
                        table.name
                    ))
                    .with_hint(format!("`SET {cell} NAME` gives it one")));
                }
            }
            renamings.extend((!changed.is_empty()).then(|| Renaming {
                table: table.clone(),
                changed,
            }));
        }
        Ok(renamings)
    }

    /// `formula` with the new names. `place` is where it stands, if it is a cell's.
    pub(super) fn apply(
        renamings: &[Renaming],
        formula: String,
        place: Option<BookAddress>,
    ) -> String {
        renamings
            .iter()
            .fold(formula, |formula, Renaming { table, changed }| {
                let is_inside = |place: BookAddress| {
                    place.sheet == table.sheet && table.cells.overlap(place.cell.into()).is_some()
                };
                renamed(&formula, &table.name, place.is_some_and(is_inside), changed)
            })
    }
}

/// Changes the part that describes `table`: its own names, and the formulas of its columns.
pub(super) fn rewrite(part: &mut XmlPart, table: &BookTable, renamings: &[Renaming]) -> Result<()> {
    let Some(list) = part.child(&part.root()?, "tableColumns")? else {
        return Ok(());
    };
    let own = renamings
        .iter()
        .find(|renaming| renaming.table.part == table.part);
    let place = BookAddress {
        sheet: table.sheet,
        cell: table.cells.top_left(),
    };
    for (column, name) in part.all(&list, "tableColumn")?.iter().zip(&table.columns) {
        for formula in part.children(column)? {
            let old = part.text(&formula);
            let new = Renaming::apply(renamings, old.clone(), Some(place));
            if part.name(&formula).ends_with("Formula") && new != old {
                part.set_text(&formula, &new);
            }
        }
        if let Some((_, new)) = own.and_then(|own| own.changed.iter().find(|(old, _)| old == name))
        {
            let written = xlsx_text(new)
                .replace('\n', "_x000a_")
                .replace('\t', "_x0009_");
            part.reopen(
                column,
                &part.tag(column).with("name", written),
                String::new(),
            );
        }
    }
    Ok(())
}
