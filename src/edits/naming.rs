//! One name for a column from several header rows, as `HEADER` and `UNPIVOT` make it.

use foldhash::{HashMap, HashSet};

use crate::table::{Cell, Content, EditError, Rect, Span, Table};
use crate::values::is_blank;

/// What to do with a header cell that has nothing but white space.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum BlankParts {
    LeftOut,
    /// As the steps of format 1 do.
    Kept,
}

/// A name for each of `cols`, with the cell of its last part: the column's values in `rows` from the
/// top, without repeats, joined by ` / `. A name that is taken gets ` (2)`, ` (3)`.
pub(super) fn column_names(
    table: &Table,
    rows: Span,
    cols: impl Iterator<Item = u32>,
    blanks: BlankParts,
) -> Result<Vec<(Content, Option<Cell>)>, EditError> {
    let pool = table.pool();
    let (mut names, mut taken) = (Vec::new(), HashSet::default());
    let mut last_suffix: HashMap<String, u32> = HashMap::default();
    for col in cols {
        let (plain, source) = joined_parts(table, Rect::column(col, rows), blanks)?;
        let mut name = pool.intern(&plain)?;
        while name.is_some() && !taken.insert(name) {
            let suffix = last_suffix.entry(plain.clone()).or_insert(1);
            *suffix += 1;
            name = pool.intern(&format!("{plain} ({suffix})"))?;
        }
        names.push((name.into(), source));
    }
    Ok(names)
}

fn joined_parts(
    table: &Table,
    column: Rect,
    blanks: BlankParts,
) -> Result<(String, Option<Cell>), EditError> {
    let texts = table.pool().texts();
    let (mut name, mut source, mut seen) = (String::new(), None, HashSet::default());
    for (piece, text) in table.values(column) {
        if seen.insert(text) && (blanks == BlankParts::Kept || !is_blank(texts.get(text))) {
            name += if source.is_some() { " / " } else { "" };
            name += texts.get(text);
            source = Some(piece.top_left());
            EditError::check_length(&name)?;
        }
    }
    Ok((name, source))
}
