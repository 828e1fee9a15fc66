//! Writing a session's values and merges back into the workbook that it imported.
//!
//! `changes` finds what differs from the file, and has the results of that worked out. `sheet`,
//! `tables` and `workbook` then change just those bytes of the parts concerned, by way of `part`.
//! Every other part is copied as it is, without being unpacked.

mod changes;
mod merges;
mod part;
mod sheet;
mod tables;
mod workbook;

use std::collections::BTreeMap;

use super::formulas::FormulaBook;
use super::import::{self, XlsxBook};
use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::table::Table;
use changes::BookChanges;
use merges::MergeChanges;
use part::XmlPart;
use tables::Renaming;
use workbook::DateStyles;

/// The bytes of the new workbook, and what is worth knowing of it.
pub(crate) struct WrittenBack {
    pub(crate) bytes: Vec<u8>,
    pub(crate) has_macros: bool,
    pub(crate) cells: usize,
    pub(crate) results: usize,
    pub(crate) merges: usize,
    pub(crate) warnings: Vec<String>,
}

/// Every cell of `table` must stand where it stood in the file.
pub(crate) fn write_back(table: &Table, progress: &Progress) -> Result<WrittenBack> {
    let (Some(source), Some(imported)) = (table.source(), table.as_imported()) else {
        return Err(
            Error::new("no workbook was imported, so there is none to write back")
                .with_hint("leave out --write-back to export the table alone"),
        );
    };
    let (mut file, sheet) = import::reopen(source, progress)?;
    if file.package().0.is_decrypted() {
        return Err(Error::new(format!(
            "{} is encrypted, and cellog cannot encrypt it again",
            source.path
        ))
        .with_hint("take its protection off in a spreadsheet program, and import it again"));
    }
    let book = file.whole()?;
    let outline = FormulaBook {
        tables: book.tables.clone(),
        sheets: book
            .sheets
            .iter()
            .map(|sheet| sheet.without_cells())
            .collect(),
        ..FormulaBook::default()
    };
    let merges = MergeChanges::between(imported, table, &book, sheet, progress)?;
    let mut changes = BookChanges::of(table, &merges, &book, sheet, progress)?;
    let renamings = Renaming::all(&outline.tables, sheet, &mut changes, table)?;
    changes.work_out(book, progress)?;
    let parts = changed_parts(&mut file, &outline, &changes, &merges, &renamings)?;
    let package = file.package().0;
    Ok(WrittenBack {
        has_macros: package
            .text(workbook::CONTENT_TYPES)
            .is_ok_and(|types| types.contains("macroEnabled.main")),
        bytes: package.copy_with(&parts)?,
        cells: changes.values.len(),
        results: changes
            .results
            .values()
            .filter(|result| result.is_some())
            .count(),
        merges: merges.gone.len() + merges.new.len(),
        warnings: changes.warnings(&outline),
    })
}

/// The new text of each part that changes, or `None` for one that goes.
fn changed_parts(
    file: &mut XlsxBook,
    book: &FormulaBook,
    changes: &BookChanges,
    merges: &MergeChanges,
    renamings: &[Renaming],
) -> Result<BTreeMap<String, Option<String>>> {
    let (mut parts, mut styles) = (BTreeMap::new(), DateStyles::of(file)?);
    for (index, name) in book
        .sheets
        .iter()
        .enumerate()
        .filter_map(|(index, it)| Some((index, it.part.as_ref()?)))
    {
        let (entries, is_own) = (changes.entries_of(index), index == changes.sheet);
        if entries.is_empty() && !is_own && renamings.is_empty() {
            continue;
        }
        let mut part = XmlPart::new(file.package().0.text(name)?);
        let mut style_for = |style, typed: &_| styles.for_value(style, typed, file);
        sheet::rewrite(&mut part, index, &entries, renamings, &mut style_for)?;
        if is_own {
            merges.write(&mut part)?;
        }
        parts.extend(part.finish().map(|text| (name.clone(), Some(text))));
    }
    for table in book.tables.iter().filter(|_| !renamings.is_empty()) {
        let mut part = XmlPart::new(file.package().0.text(&table.part)?);
        tables::rewrite(&mut part, table, renamings)?;
        parts.extend(part.finish().map(|text| (table.part.clone(), Some(text))));
    }
    parts.extend(styles.finish());
    workbook::rewrite(file, renamings, changes.has_removed_formula(), &mut parts)?;
    Ok(parts)
}
