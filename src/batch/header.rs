//! Matching the columns of an input with those of the first, by name.

use foldhash::HashMap;

use super::part::Column;
use crate::base::error::{Error, Result};
use crate::base::text::cut;
use crate::render::cut_middle;
use crate::syntax::{bracketed, loosely};
use crate::table::Dimension;

/// The most names that an error lists.
const MOST_NAMED: usize = 6;

pub(super) struct Header {
    pub(super) columns: Vec<Column>,
    /// The input that it is from.
    pub(super) origin: String,
}

impl Header {
    /// For each of `columns`, the index of the one here that it goes under; `None` for a blank one.
    pub(super) fn places(&self, columns: &[Column]) -> Result<Vec<Option<usize>>> {
        if self.is_in_order(columns) {
            let place = |index| (index < self.columns.len()).then_some(index);
            return Ok((0..columns.len()).map(place).collect());
        }
        let is_exact = |name: &str| self.columns.iter().any(|column| column.name == name);
        let all_exact = columns
            .iter()
            .all(|column| is_exact(&column.name) || is_blank(column));
        let key = |name: &str| {
            if all_exact {
                name.to_owned()
            } else {
                loosely(name)
            }
        };
        let ((wanted, own_twin), (found, twin)) =
            (by_name(&self.columns, key), by_name(columns, key));

        let unmatched = |columns: &[Column], others: &HashMap<String, usize>| -> Vec<String> {
            let numbered = (1..).zip(columns).filter(|(_, column)| !is_blank(column));
            let alone = numbered.filter(|(_, column)| !others.contains_key(&key(&column.name)));
            alone.map(|(col, column)| shown(col, column)).collect()
        };
        let (missing, new) = (
            unmatched(&self.columns, &found),
            unmatched(columns, &wanted),
        );
        if !missing.is_empty() || !new.is_empty() {
            let differences: Vec<String> = [("it lacks", missing), ("it adds", new)]
                .into_iter()
                .filter(|(_, names)| !names.is_empty())
                .map(|(verb, names)| format!("{verb} {}", listed(&names)))
                .collect();
            let cause = format!(
                "its header differs from that of {}: {}",
                self.origin,
                differences.join(", and ")
            );
            return Err(Error::new(cause).with_hint(
                "row 1 is the header; KEEP COLS keeps the columns that all have, and UNPIVOT turns names that change into values",
            ));
        }
        if let Some(name) = twin.or(own_twin) {
            let name = if name.is_empty() {
                "have no name".into()
            } else {
                format!("are named {}", bracketed(&cut(name, 40)))
            };
            let cause = format!(
                "its columns are not in the order of {}, and several {name}",
                self.origin
            );
            return Err(Error::new(cause)
                .with_hint("give each column a name of its own, with RENAME or HEADER"));
        }
        let place = |column: &Column| {
            wanted
                .get(&key(&column.name))
                .copied()
                .filter(|_| !is_blank(column))
        };
        Ok(columns.iter().map(place).collect())
    }

    /// Whether the names are the same from the left. Then a name may be there twice, or be missing.
    fn is_in_order(&self, columns: &[Column]) -> bool {
        let shared = columns.len().min(self.columns.len());
        columns
            .iter()
            .zip(&self.columns)
            .all(|(a, b)| a.name == b.name)
            && columns[shared..].iter().all(is_blank)
            && self.columns[shared..]
                .iter()
                .all(|column| column.name.is_empty())
    }
}

fn is_blank(column: &Column) -> bool {
    column.name.is_empty() && !column.has_values
}

/// The index of each column that is not blank, and a name that two of them have.
fn by_name(
    columns: &[Column],
    key: impl Fn(&str) -> String,
) -> (HashMap<String, usize>, Option<&str>) {
    let (mut indices, mut twin) = (HashMap::default(), None);
    for (index, column) in columns
        .iter()
        .enumerate()
        .filter(|(_, column)| !is_blank(column))
    {
        if indices.insert(key(&column.name), index).is_some() {
            twin = twin.or(Some(column.name.as_str()));
        }
    }
    (indices, twin)
}

fn shown(col: u32, column: &Column) -> String {
    match column.name.as_str() {
        "" => format!("the unnamed column {}", Dimension::Col.label(col)),
        // Joined headers often differ only near their ends.
        name => bracketed(&cut_middle(name, 70)),
    }
}

fn listed(names: &[String]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((first, more @ [_, ..])) => format!("{} and {} more", first.join(", "), more.len()),
        _ => names.join(", "),
    }
}
