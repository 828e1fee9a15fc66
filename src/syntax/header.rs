//! Finding a column by its header, which is its value in row 1.

use crate::base::phrase::nearest;
use crate::base::text::{cut, is_unsafe, quoted};
use crate::table::{Dimension, EditError, Rect, Span, Table, TextId};
use crate::values::period::outline;
use crate::values::{compose, is_blank, trim};

/// The most candidates that an error lists.
const MOST_NAMED: usize = 12;

/// The name of the one column that has values but no header, unless another has this header.
pub(crate) const UNNAMED: &str = "UNNAMED";

/// How to take letters that are spelled like a header, but stand for an unused column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Letters {
    /// As that column. The forms of the first release do, since scripts may rely on it.
    AsTyped,
    /// As forgotten brackets, which is an error.
    Doubted,
}

/// Each column that has a header, from the left.
pub(crate) fn headers(table: &Table) -> impl Iterator<Item = (u32, TextId)> {
    let row = Rect::band(Dimension::Row, Span::one(1), table.size());
    table
        .values(row)
        .map(|(piece, text)| (piece.cols.first, text))
}

/// A name as it is written in a command.
pub(crate) fn bracketed(name: &str) -> String {
    let needs_quotes = name.starts_with('"') || name.contains(|c| c == ']' || is_unsafe(c));
    if needs_quotes {
        format!("[{}]", quoted(name))
    } else {
        format!("[{name}]")
    }
}

/// The columns that `[LIKE Jan]` stands for: those whose header differs only in numbers and months.
/// There are none for any other name, or if a column has just this one.
pub(super) fn columns_like(table: &Table, name: &str) -> Vec<u32> {
    let Some(wanted) = name.strip_prefix("LIKE ").map(outline) else {
        return Vec::new();
    };
    if header_like(table, name).is_some() {
        return Vec::new();
    }
    let texts = table.pool().texts();
    let alike = headers(table).filter(|&(_, text)| outline(texts.get(text)) == wanted);
    alike.map(|(col, _)| col).collect()
}

/// The one column with just this header or, failing that, with it in another case or spacing.
pub(super) fn find_column(table: &Table, name: &str) -> Result<u32, EditError> {
    let texts = table.pool().texts();
    let all: Vec<(u32, &str)> = headers(table)
        .map(|(col, text)| (col, texts.get(text)))
        .collect();
    let mut found: Vec<(u32, &str)> = all
        .iter()
        .copied()
        .filter(|&(_, header)| header == name)
        .collect();
    // In two rounds, so that a name which fits one column by its case and spacing never fits two.
    for simplified in [caseless, loosely] {
        if found.is_empty() {
            let wanted = simplified(name);
            found.extend(
                all.iter()
                    .filter(|(_, header)| simplified(header) == wanted),
            );
        }
    }
    if found.is_empty() && name == UNNAMED {
        return find_unnamed(table);
    }
    let alike = columns_like(table, name);
    found.extend(all.iter().filter(|(col, _)| alike.contains(col)));
    let shown = shown(name);
    match found[..] {
        [(col, _)] => Ok(col),
        [] => Err(EditError::refused(
            format!("no column is named {shown}"),
            suggest_names(name, &all),
        )),
        _ => {
            let candidates = listed(&found, |&(col, name)| {
                format!("{} {}", Dimension::Col.label(col), self::shown(name))
            });
            let hint = "use its letter, or make the names differ with RENAME or HEADER 1";
            Err(EditError::refused(
                format!("{shown} names {} columns: {candidates}", found.len()),
                hint,
            ))
        }
    }
}

/// The columns that have values, but none in row 1.
pub(crate) fn unnamed_columns(table: &Table) -> Vec<u32> {
    let texts = table.pool().texts();
    let is_unnamed = |column: &Rect| {
        let first = table
            .values(*column)
            .find(|&(_, text)| !is_blank(texts.get(text)));
        first.is_some_and(|(piece, _)| piece.rows.first > 1)
    };
    let columns = table.used().rect().into_iter().flat_map(Rect::columns);
    columns
        .filter(is_unnamed)
        .map(|column| column.cols.first)
        .collect()
}

fn find_unnamed(table: &Table) -> Result<u32, EditError> {
    let found = match &unnamed_columns(table)[..] {
        &[col] => return Ok(col),
        [] => "there is none".into(),
        cols => format!("found {}", listed(cols, |&col| Dimension::Col.label(col))),
    };
    Err(EditError::refused(
        format!("expected one column with values but no header, but {found}"),
        format!("in place of [{UNNAMED}], give the column's letter or its name"),
    ))
}

fn suggest_names(name: &str, all: &[(u32, &str)]) -> String {
    if all.is_empty() {
        return "names are those in row 1, which is empty; delete the rows above the header first"
            .into();
    }
    let names = listed(all, |&(_, header)| shown(header));
    match nearest(
        name,
        all.iter()
            .map(|&(_, header)| header)
            .filter(|header| header.len() <= 200),
    ) {
        Some(near) => format!("did you mean {}? Row 1 has {names}", shown(near)),
        None => format!("row 1 has {names}"),
    }
}

/// Fails unless a column that was given by its letters is inside the table and beyond doubt.
pub(super) fn check_letters(table: &Table, col: u32, letters: Letters) -> Result<(), EditError> {
    let inside = table.check(Dimension::Col.cell(col, 1));
    if (inside.is_ok() && letters == Letters::AsTyped) || col == u32::MAX {
        return inside;
    }
    let label = Dimension::Col.label(col);
    let Some(header) = header_like(table, &label)
        .or_else(|| header_like(table, &col.to_string()).filter(|_| inside.is_err()))
    else {
        return inside;
    };
    let cause = match inside {
        Err(_) => format!("column {label} is outside the table ({})", table.size()),
        Ok(()) if col > table.used().cols => format!("column {label} is not in use"),
        Ok(()) => return Ok(()),
    };
    Err(EditError::refused(
        cause,
        format!("for the column with that name, write {}", shown(&header)),
    ))
}

/// The error for a word that is neither a column's letters nor in brackets.
pub(super) fn not_a_column(table: &Table, word: &str) -> EditError {
    let hint = match header_like(table, word) {
        Some(header) => format!("for the column with that name, write {}", shown(&header)),
        None => format!(
            "a column is its letters, or its header in brackets, as in {}",
            shown(word)
        ),
    };
    EditError::refused(
        format!(
            "`{}` is not a column of the table ({})",
            cut(word, 40),
            table.size()
        ),
        hint,
    )
}

fn header_like(table: &Table, word: &str) -> Option<String> {
    let (texts, wanted) = (table.pool().texts(), loosely(word));
    headers(table)
        .map(|(_, text)| texts.get(text))
        .find(|header| loosely(header) == wanted)
        .map(String::from)
}

/// A name without its letter case and white space, and with its accents joined to their letters.
pub(crate) fn loosely(name: &str) -> String {
    compose(caseless(name).into()).into_owned()
}

fn caseless(name: &str) -> String {
    trim(name).replace(' ', "").to_lowercase()
}

fn shown(name: &str) -> String {
    bracketed(&cut(name, 60))
}

fn listed<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    let list = items
        .iter()
        .take(MOST_NAMED)
        .map(show)
        .collect::<Vec<_>>()
        .join(", ");
    match items.len().saturating_sub(MOST_NAMED) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}
