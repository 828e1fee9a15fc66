//! What differs between two tables that have no lines in common, such as two editions of a report.
//! It is pure, and takes time and memory in proportion to the cells.
//!
//! ```text
//! side  ->  parts (header, body, texts)  ->  columns, by name  ->  rows, by content  ->  changes
//! ```
//!
//! Cells are compared by their fingerprints, so that `1,200` equals `1200.0` whichever file has it.

mod changes;
mod columns;
mod dates;
mod fingerprint;
mod merges;
mod parts;
mod rows;
mod side;
mod similar;
mod texts;

pub(crate) use changes::{ChangeKind, SheetChanges, ToldChange};
pub(crate) use side::FileSide;

use crate::base::error::{Error, Result};
use crate::base::progress::Progress;
use crate::syntax::loosely;

/// The changes in each sheet that has any: those of the new file in its order, and then those that are gone.
pub(crate) struct FileChanges {
    pub(crate) sheets: Vec<SheetChanges>,
    /// Whether either file has several sheets.
    pub(crate) has_sheets: bool,
}

impl FileChanges {
    /// Rows are matched by the columns that `keys` names, in each table that has them all.
    pub(crate) fn between(
        old: Vec<FileSide>,
        new: Vec<FileSide>,
        keys: &[String],
        progress: &Progress,
    ) -> Result<FileChanges> {
        let has_sheets = old.len() > 1 || new.len() > 1;
        let (mut sheets, mut is_keyed) = (Vec::new(), keys.is_empty());
        let pairs = paired(old, new);
        let is_any_compared = pairs
            .iter()
            .any(|(old, new)| old.is_some() && new.is_some());
        for (old, new) in pairs {
            let changes = SheetChanges::between(old, new, keys, progress)?;
            is_keyed |= changes.is_keyed;
            sheets.extend(Some(changes).filter(|it| it.len() > 0));
        }
        if is_any_compared && !is_keyed {
            let error = Error::new(format!(
                "no table has the key {} in both files",
                keys.join(", ")
            ));
            return Err(error.with_hint("give a column's name with each --key, or leave --key out"));
        }
        Ok(FileChanges { sheets, has_sheets })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.sheets.is_empty()
    }
}

/// Sheets go by their names. A file's only sheet stands for the other's only one, whatever its name,
/// and a file without sheets for the other's first.
fn paired(old: Vec<FileSide>, new: Vec<FileSide>) -> Vec<(Option<FileSide>, Option<FileSide>)> {
    let is_nameless = |sides: &[FileSide]| matches!(sides, [side] if side.name.is_empty());
    let by_place = (old.len() == 1 && new.len() == 1) || is_nameless(&old) || is_nameless(&new);
    let names: Vec<String> = old.iter().map(|side| loosely(&side.name)).collect();
    let mut old: Vec<Option<FileSide>> = old.into_iter().map(Some).collect();
    let mut pairs = Vec::new();
    for (index, side) in new.into_iter().enumerate() {
        let name = loosely(&side.name);
        let is_partner = |&at: &usize| {
            old[at].is_some()
                && if by_place {
                    at == index
                } else {
                    names[at] == name
                }
        };
        let partner = (0..old.len()).find(is_partner);
        pairs.push((partner.and_then(|at| old[at].take()), Some(side)));
    }
    pairs.extend(old.into_iter().flatten().map(|side| (Some(side), None)));
    pairs
}
