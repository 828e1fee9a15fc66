//! Matching the columns of a table with those of a stack or of an output, by name.

use foldhash::HashMap;

use crate::base::error::{Error, Result};
use crate::base::phrase::listed;
use crate::base::text::{cut, cut_middle};
use crate::syntax::{bracketed, loosely};
use crate::table::Dimension;

/// The most names that an error lists.
const MOST_NAMED: usize = 6;

#[derive(Clone, Default)]
pub(crate) struct NamedColumn {
    pub(crate) name: String,
    pub(crate) has_values: bool,
}

/// The columns that later tables go under.
#[derive(Clone)]
pub(crate) struct Lineup {
    pub(crate) columns: Vec<NamedColumn>,
    /// The name of the first input, or of the output.
    pub(crate) origin: String,
}

/// How the columns of an input compare with those of the header. A column that has neither a name
/// nor a value is in none of the lists.
struct HeaderMatch {
    /// For each column of the input, the index of the header's column that it goes under.
    places: Vec<Option<usize>>,
    /// The indices of the header's columns that the input lacks.
    missing: Vec<usize>,
    /// The indices of the input's columns that the header lacks.
    new: Vec<usize>,
    /// A name that several columns have, so that it is unclear which is which.
    unclear: Option<String>,
}

impl Lineup {
    /// For each of `columns`, the index of the one here that it goes under; `None` for a blank one.
    /// With `union`, columns may be missing, and new ones are added to the header. Without it, the
    /// refusal of such columns has no hint.
    pub(crate) fn place(
        &mut self,
        columns: &[NamedColumn],
        union: bool,
    ) -> Result<Vec<Option<usize>>> {
        if self.is_in_order(columns) {
            let place = |index| (index < self.columns.len()).then_some(index);
            return Ok((0..columns.len()).map(place).collect());
        }
        let mut matching = self.compare(columns);
        let has_the_same = matching.missing.is_empty() && matching.new.is_empty();
        if !union && !has_the_same {
            return Err(self.differs(columns, &matching));
        }
        if let Some(name) = matching.unclear {
            let name = if name.is_empty() {
                "have no name".into()
            } else {
                format!("are named {}", bracketed(&cut(&name, 40)))
            };
            let cause = format!(
                "its columns are not in the order of {}, and several {name}",
                self.origin
            );
            return Err(Error::new(cause)
                .with_hint("give each column a name of its own, with RENAME or HEADER"));
        }
        for index in matching.new {
            matching.places[index] = Some(self.columns.len());
            self.columns.push(columns[index].clone());
        }
        Ok(matching.places)
    }

    /// Whether the names are the same from the left. Then a name may be there twice, or be missing.
    fn is_in_order(&self, columns: &[NamedColumn]) -> bool {
        let shared = columns.len().min(self.columns.len());
        self.same_from_the_left(columns) == shared
            && columns[shared..].iter().all(is_blank)
            && self.columns[shared..]
                .iter()
                .all(|column| column.name.is_empty())
    }

    fn same_from_the_left(&self, columns: &[NamedColumn]) -> usize {
        let pairs = columns.iter().zip(&self.columns);
        pairs.take_while(|(a, b)| a.name == b.name).count()
    }

    /// Pairs the names that are spelled alike, and then those that differ in letter case or spacing.
    fn compare(&self, columns: &[NamedColumn]) -> HeaderMatch {
        let not_blank = |columns: &[NamedColumn]| {
            let indices = 0..columns.len();
            indices
                .filter(|&index| !is_blank(&columns[index]))
                .collect()
        };
        let mut matching = HeaderMatch {
            places: vec![None; columns.len()],
            missing: not_blank(&self.columns),
            new: not_blank(columns),
            unclear: None,
        };
        let in_order = self.same_from_the_left(columns);
        for key in [str::to_owned, loosely] {
            let wanted = by_name(&self.columns, &matching.missing, key);
            let found = by_name(columns, &matching.new, key);
            matching
                .missing
                .retain(|&index| !found.contains_key(&key(&self.columns[index].name)));
            for index in std::mem::take(&mut matching.new) {
                let name = &columns[index].name;
                let namesakes = &found[&key(name)];
                match wanted.get(&key(name)).map(Vec::as_slice) {
                    None => matching.new.push(index),
                    Some(&[only]) if namesakes.len() == 1 => matching.places[index] = Some(only),
                    // Columns of one name are known by their places, if nothing before them has moved.
                    Some(all @ &[.., last]) if last < in_order && all == namesakes => {
                        matching.places[index] = Some(index);
                    }
                    Some(_) => matching.unclear = Some(name.clone()),
                }
            }
        }
        matching
    }

    fn differs(&self, columns: &[NamedColumn], matching: &HeaderMatch) -> Error {
        let mut differences = Vec::new();
        for (verb, columns, indices) in [
            ("it lacks", &self.columns[..], &matching.missing),
            ("it adds", columns, &matching.new),
        ] {
            let name = |&index: &usize| shown(index as u32 + 1, &columns[index]);
            let names: Vec<String> = indices.iter().map(name).collect();
            if !names.is_empty() {
                differences.push(format!("{verb} {}", listed(&names, MOST_NAMED)));
            }
        }
        let cause = format!(
            "its header differs from that of {}: {}",
            self.origin,
            differences.join(", and ")
        );
        Error::new(cause)
    }
}

fn is_blank(column: &NamedColumn) -> bool {
    column.name.is_empty() && !column.has_values
}

/// Those of `indices` that have each name.
fn by_name(
    columns: &[NamedColumn],
    indices: &[usize],
    key: fn(&str) -> String,
) -> HashMap<String, Vec<usize>> {
    let mut named: HashMap<String, Vec<usize>> = HashMap::default();
    for &index in indices {
        named
            .entry(key(&columns[index].name))
            .or_default()
            .push(index);
    }
    named
}

fn shown(col: u32, column: &NamedColumn) -> String {
    match column.name.as_str() {
        "" => format!("the unnamed column {}", Dimension::Col.label(col)),
        // Joined headers often differ only near their ends.
        name => bracketed(&cut_middle(name, 70)),
    }
}
