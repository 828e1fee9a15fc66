//! Noticing inputs whose header is not all in row 1, as under a title.
//!
//! ```text
//! Sales,          Sales,          Row 1 is the same in both, so they would be stacked by position:
//! Item,Qty        Qty,Item        the second header as a row of data, and its figures under Item.
//! tea,3           4,rice
//! ```

use crate::base::doubt::{Doubt, DoubtKind};
use crate::base::text::brief;
use crate::formats::NamedColumn;
use crate::syntax::loosely;
use crate::table::{Cell, Table};
use crate::values::{is_numeric, is_year};

/// A header is sought in no later row.
const LAST_ROW: u32 = 12;

/// A row that reads like a header, in a table whose row 1 does not tell its columns apart.
#[derive(Clone)]
pub(super) struct BuriedHeader {
    row: u32,
    /// In the order of the alphabet, since the columns may have changed places.
    names: Vec<String>,
    example: String,
}

impl BuriedHeader {
    /// The first row with a value in each column that lacks a name of its own, if it has no figure.
    pub(super) fn find(table: &Table, columns: &[NamedColumn]) -> Option<BuriedHeader> {
        let follows_namesake =
            |index: usize| index > 0 && columns[index - 1].name == columns[index].name;
        let nameless = (0..columns.len()).filter(|&index| {
            columns[index].has_values && (columns[index].name.is_empty() || follows_namesake(index))
        });
        let nameless: Vec<u32> = nameless.map(|index| index as u32 + 1).collect();
        let texts = table.pool().texts();
        let text = |row, col| texts.of(table.content(Cell { row, col }).value);
        let is_full = |&row: &u32| nameless.iter().all(|&col| !text(row, col).is_empty());
        let row = (2..=table.used().rows.min(LAST_ROW)).find(is_full)?;
        let values = (1..=columns.len() as u32).map(|col| text(row, col));
        let mut names: Vec<String> = values.filter(|it| !it.is_empty()).map(loosely).collect();
        names.sort();
        let example = text(row, *nameless.first()?).into();
        let are_words =
            names.len() > 1 && names.iter().all(|name| is_year(name) || !is_numeric(name));
        are_words.then_some(BuriedHeader {
            row,
            names,
            example,
        })
    }

    /// Two inputs that have the same such row have it for a header. `origin` is the name of the first.
    pub(super) fn doubt(&self, first: &BuriedHeader, origin: &str) -> Option<Doubt> {
        let (row, example) = (self.row, brief(&self.example));
        let cause = format!(
            "row {row} ({example}) looks like its header, since {origin} has that row too, and row 1 does not name every column"
        );
        let remedy = "bring the header into row 1, as -c tidy does";
        let doubt = Doubt::new(DoubtKind::BuriedHeader, cause, remedy)
            .guessing("it is stacked as a row of data");
        (self.names == first.names).then_some(doubt)
    }
}
