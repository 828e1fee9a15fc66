//! What the step of a `LOOKUP` keeps: the rows that it took, as a sheet of its own.
//!
//! Row 1 has the names. Each further row has a key as the table has it, and then the taken values.
//! The keys that the file lacked follow after an empty row. So the step holds nothing of the file
//! that is not in the table, and knows when a revert has brought a key that it never looked up.
//! A step with the first rules has every row of its file instead.

use foldhash::HashMap;

use super::file::{LookupFile, Match};
use super::keys::{BETWEEN, LookupKeys};
use crate::table::{Cell, EditError, Sheet, Style};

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
    let mut add_row = |row: u32, cells: &mut dyn Iterator<Item = (&str, &Style)>| {
        for (col, (text, style)) in (1..).zip(cells) {
            if let Some(text) = taken.texts.intern(text)? {
                let style = taken.styles.intern(style);
                taken.push_known(Cell { row, col }, text, style)?;
            }
        }
        Ok::<(), EditError>(())
    };
    add_row(1, &mut parts(&file.key_names).chain(file.row(0)))?;
    let mut row = 1;
    for (index, (key, _)) in keys.distinct.iter().enumerate() {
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
        add_row(row, &mut parts(&keys.distinct[index].0))?;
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

/// The row of each key, which has `width` columns.
pub(super) fn rows_by_key(taken: &Sheet, width: usize) -> HashMap<String, u32> {
    let mut rows = HashMap::default();
    for cells in taken.cells.chunk_by(|a, b| a.row == b.row) {
        let mut parts = vec![""; width];
        for cell in cells
            .iter()
            .take_while(|cell| usize::from(cell.col) <= width)
        {
            parts[usize::from(cell.col) - 1] = taken.texts.get(cell.text);
        }
        if cells[0].row > 1 {
            rows.insert(parts.join(BETWEEN), cells[0].row);
        }
    }
    rows
}
