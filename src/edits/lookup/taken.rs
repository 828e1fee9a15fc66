//! What the step of a `LOOKUP` keeps: the rows that it took, as a sheet of its own.
//!
//! Row 1 has the names. Each further row has a key as the table has it, and then the taken values.
//! The keys that the file lacked follow after an empty row. So the step holds nothing of the file
//! that is not in the table, and knows when a revert has brought a key that it never looked up.
//! A step with the first rules has every row of its file instead.

use super::file::{LookupFile, Match};
use super::keys::{BETWEEN, LookupKeys};
use crate::table::{Cell, EditError, Sheet, Style, TextBatch, TextId, Texts};

/// What came of looking up the keys of a table.
pub(super) struct KeySearch {
    pub(super) taken: Sheet,
    /// Of the keys in the table, the indexes of those that the file lacks.
    pub(super) missing: Vec<usize>,
    /// The first that it has only in another letter case or with other zeros, and its own key.
    pub(super) first_loose: Option<(usize, String)>,
}

/// A key that the file has only loosely is taken too, since that is the best guess.
pub(super) fn search(file: &LookupFile, keys: &LookupKeys) -> Result<KeySearch, EditError> {
    let (mut taken, mut missing, mut first_loose) = (Sheet::default(), Vec::new(), None);
    // The texts are interned together at the end, and the cells then get their ids.
    let mut texts = TextBatch::default();
    let mut add_row = |row: u32, cells: &mut dyn Iterator<Item = (&str, &Style)>| {
        for (col, (text, style)) in (1..).zip(cells) {
            if !text.is_empty() {
                EditError::check_length(text)?;
                texts.push(text);
                let style = taken.styles.intern(style);
                taken.push_known(Cell { row, col }, TextId::from_index(0), style)?;
            }
        }
        Ok::<(), EditError>(())
    };
    add_row(1, &mut parts(&file.key_names).chain(file.row(0)))?;
    let mut row = 1;
    for (index, key) in keys.distinct.iter().enumerate() {
        let found = match file.find(key)? {
            Some(Match::Exact(found)) => found,
            Some(Match::Loose(found, own_key)) => {
                first_loose.get_or_insert_with(|| (index, own_key.into()));
                found
            }
            None => {
                missing.push(index);
                continue;
            }
        };
        row += 1;
        add_row(row, &mut parts(key).chain(file.row(found)))?;
    }
    for (row, &index) in (row + 2..).zip(&missing) {
        add_row(row, &mut parts(keys.key(index)))?;
    }
    for (cell, text) in taken.cells.iter_mut().zip(taken.texts.intern_batch(&texts)) {
        cell.text = text;
    }
    Ok(KeySearch {
        taken,
        missing,
        first_loose,
    })
}

fn parts(key: &str) -> impl Iterator<Item = (&str, &Style)> {
    key.split(BETWEEN).map(|part| (part, &Style::Untyped))
}

/// The names of the `width` columns of keys, and then those of the taken columns, of which there is
/// at least one.
pub(super) fn names(taken: &Sheet, width: usize) -> Vec<&str> {
    let mut names = vec![""; (taken.filled().cols as usize).max(width + 1)];
    for cell in taken.cells.iter().filter(|cell| cell.row == 1) {
        names[usize::from(cell.col) - 1] = taken.texts.get(cell.text);
    }
    names
}

/// Each key, which has `width` columns, and by its index its row.
pub(super) fn rows_by_key(taken: &Sheet, width: usize) -> (Texts, Vec<u32>) {
    let (mut batch, mut rows, mut parts) = (TextBatch::default(), Vec::new(), vec![""; width]);
    for cells in taken.cells.chunk_by(|a, b| a.row == b.row) {
        parts.fill("");
        for cell in cells.iter().take_while(|it| usize::from(it.col) <= width) {
            parts[usize::from(cell.col) - 1] = taken.texts.get(cell.text);
        }
        if cells[0].row > 1 && parts.iter().any(|part| !part.is_empty()) {
            batch.push(&parts.join(BETWEEN));
            rows.push(cells[0].row);
        }
    }
    let mut keys = Texts::default();
    let ids = keys.intern_batch(&batch);
    let mut by_key = vec![0; keys.len()];
    for (id, row) in ids.into_iter().zip(rows) {
        by_key[id.index() as usize] = row;
    }
    (keys, by_key)
}
