//! Saying columns by names that will still mean them in another edition.

use foldhash::{HashMap, HashSet};

use crate::edits::{joined_names, name_key};
use crate::syntax::{UNNAMED, bracketed, unnamed_columns};
use crate::table::{Rect, Span, Table};
use crate::values::period::{is_changing, outline};

/// How each column from A can be named.
pub(super) struct Names(Vec<Name>);

enum Name {
    None,
    /// It has this one to itself.
    Own(String),
    /// `[LIKE name]` takes it along with others: `count` in all, of which `first` is the leftmost.
    Like {
        name: String,
        first: usize,
        count: usize,
    },
}

impl Names {
    /// Only a header that starts in row 1 gives names.
    pub(super) fn of(table: &Table, head: Option<Span>) -> Names {
        let Some(head) = head.filter(|head| head.first == 1) else {
            return Names(Vec::new());
        };
        let (names, joined) = (joined_names(table, Span::one(1)), joined_names(table, head));
        let mut same: HashMap<String, usize> = HashMap::default();
        let mut alike: HashMap<String, (usize, usize)> = HashMap::default();
        for (index, name) in names.iter().enumerate() {
            *same.entry(name_key(name)).or_default() += 1;
            alike.entry(outline(name)).or_insert((index, 0)).1 += 1;
        }
        let say = |(name, joined): (String, String)| {
            let (is_unique, (first, count)) = (same[&name_key(&name)] == 1, alike[&outline(&name)]);
            match is_unique {
                _ if name.is_empty() => Name::None,
                // A heading that is not merged over its columns does not name the first of them.
                true if name != joined => Name::None,
                true if !is_changing(&name) => Name::Own(name),
                _ => Name::Like { name, first, count },
            }
        };
        let unnamed = unnamed(table)
            .filter(|&index| joined[index].is_empty() && !same.contains_key(&name_key(UNNAMED)));
        let mut names: Vec<Name> = names.into_iter().zip(joined).map(say).collect();
        if let Some(index) = unnamed {
            names[index] = Name::Own(UNNAMED.into());
        }
        Names(names)
    }

    /// These columns as COLS. Those that are alike are named all together or not at all.
    pub(super) fn say(&self, cols: &[u32]) -> Option<String> {
        let (mut words, mut said) = (Vec::new(), HashSet::default());
        let mut missing = 0;
        for &col in cols {
            match self.0.get(col as usize - 1)? {
                Name::None => return None,
                Name::Own(name) => words.push(bracketed(name)),
                Name::Like { name, first, count } => {
                    if said.insert(first) {
                        words.push(bracketed(&format!("LIKE {name}")));
                        missing += count;
                    }
                    missing = missing.checked_sub(1)?;
                }
            }
        }
        (missing == 0 && !words.is_empty()).then(|| words.join(","))
    }
}

/// The index of the one column that has values but no header. If it has only a few, such as the
/// marks of footnotes, it may have none next time.
fn unnamed(table: &Table) -> Option<usize> {
    let [col] = unnamed_columns(table)[..] else {
        return None;
    };
    let rows = Span::new(2, table.used().rows)?;
    let values = table.values(Rect {
        rows,
        cols: Span::one(col),
    });
    let filled: u64 = values.map(|(piece, _)| piece.area()).sum();
    (4 * filled >= u64::from(rows.len())).then_some(col as usize - 1)
}
