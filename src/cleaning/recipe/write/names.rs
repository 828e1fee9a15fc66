//! Saying columns by names that will still mean them in another edition.

use foldhash::{HashMap, HashSet};

use crate::edits::{joined_names, name_key, nameless_columns};
use crate::syntax::{Line, UNNAMED};
use crate::table::{Rect, Span, Table};
use crate::values::period::{is_changing, outline};

/// Each name is sought among all columns, so more than this many are given as a span, or by letter.
pub(super) const MOST_NAMES: usize = 100;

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
    /// Only a header that starts in row 1 gives names. Those of the columns for which `is_data`
    /// holds may be any next time, unless they are periods.
    pub(super) fn of(table: &Table, head: Option<Span>, is_data: impl Fn(u32) -> bool) -> Names {
        let Some(head) = head.filter(|head| head.first == 1) else {
            return Names(Vec::new());
        };
        let (tops, joined) = (joined_names(table, Span::one(1)), joined_names(table, head));
        let mut same: HashMap<String, usize> = HashMap::default();
        let mut alike: HashMap<String, (usize, usize)> = HashMap::default();
        for (index, name) in tops.iter().enumerate() {
            *same.entry(name_key(name)).or_default() += 1;
            alike.entry(outline(name)).or_insert((index, 0)).1 += 1;
        }
        let unnamed = unnamed(table, head).filter(|_| !same.contains_key(&name_key(UNNAMED)));
        let say = |(col, (name, joined)): (u32, (String, String))| {
            let (is_unique, (first, count)) = (same[&name_key(&name)] == 1, alike[&outline(&name)]);
            match is_unique {
                _ if Some(col) == unnamed => Name::Own(UNNAMED.into()),
                _ if name.is_empty() || (is_data(col) && !is_changing(&name)) => Name::None,
                // A heading that is not merged over its columns does not name the first of them.
                true if name != joined => Name::None,
                true if !is_changing(&name) => Name::Own(name),
                _ => Name::Like { name, first, count },
            }
        };
        Names((1..).zip(tops.into_iter().zip(joined)).map(say).collect())
    }

    /// These columns by name. Those that are alike are named all together or not at all.
    pub(super) fn say(&self, cols: &[u32]) -> Option<Vec<Line>> {
        let (mut names, mut said) = (Vec::new(), HashSet::default());
        let mut missing = 0;
        for &col in cols {
            match self.0.get(col as usize - 1)? {
                Name::None => return None,
                Name::Own(name) => names.push(Line::Named(name.as_str().into())),
                Name::Like { name, first, count } => {
                    if said.insert(first) {
                        names.push(Line::Named(format!("LIKE {name}").into()));
                        missing += count;
                    }
                    missing = missing.checked_sub(1)?;
                }
            }
        }
        (missing == 0 && !names.is_empty()).then_some(names)
    }
}

/// The one column that has values but no header, unless it is the first, which stays first. If it
/// has only a few values, such as the marks of footnotes, it may have none next time.
fn unnamed(table: &Table, head: Span) -> Option<u32> {
    let [col @ (2..)] = nameless_columns(table, Span::one(1))[..] else {
        return None;
    };
    let (rows, cols) = (Span::new(head.last + 1, table.used().rows)?, Span::one(col));
    let filled: u64 = table
        .values(Rect { rows, cols })
        .map(|(piece, _)| piece.area())
        .sum();
    (head.len() == 1 && 4 * filled >= u64::from(rows.len())).then_some(col)
}
