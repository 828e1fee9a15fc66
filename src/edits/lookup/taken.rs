//! What a `LOOKUP` takes from its file, as a sheet of its own: the keys, and the chosen columns.
//!
//! It takes every key, also those that the table lacks, since a `revert` may bring other values.

use foldhash::{HashMap, HashSet};

use crate::base::text::brief;
use crate::syntax::{Header, bracketed, headers, loosely, unnamed_columns};
use crate::table::{Cell, Content, Dimension, EditError, Sheet, Span, Style, Table};
use crate::values::{is_blank, read_number, trim};

/// Takes the key and the columns from `file`. `own_name` is the header of the table's own column.
pub(super) fn take(
    file: &Table,
    key: Option<&str>,
    own_name: &str,
    names: &[String],
) -> Result<Sheet, EditError> {
    check_header(file)?;
    let header = Header::of(file);
    // A name is often typed in brackets, as it is everywhere else.
    let find = |name: &str| match name.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(inside) if !header.has(name) => header.find(inside),
        _ => header.find(name),
    };
    let key_col = match key {
        Some(name) => find(name)?,
        None if header.has(own_name) => header.find(own_name)?,
        None => filled_columns(file).first().copied().unwrap_or(1),
    };
    let cols: Vec<u32> = match names {
        [] => filled_columns(file)
            .into_iter()
            .filter(|&col| col != key_col)
            .collect(),
        _ => names
            .iter()
            .map(|name| find(name))
            .collect::<Result<_, _>>()?,
    };
    check_columns(file, &cols)?;

    let all_rows = Span::between(1, file.used().rows);
    let read = |&col: &u32| file.column(col, all_rows);
    EditError::check_cells(u64::from(all_rows.len()) * (cols.len() as u64 + 1))?;
    let (keys, columns): (_, Vec<_>) = (read(&key_col), cols.iter().map(read).collect());
    let (texts, styles) = (file.pool().texts(), file.pool().styles());
    let mut sheet = Sheet::default();
    for (row, index) in (1..).zip(distinct_rows(file, &keys, &cols, &columns)?) {
        let key = trim(texts.of(keys[index].value));
        let taken = columns.iter().map(|column| {
            let Content { value, style } = column[index];
            (texts.of(value), &styles.list()[usize::from(style.0)])
        });
        for (col, (text, style)) in (1..).zip([(&*key, &Style::Untyped)].into_iter().chain(taken)) {
            if let Some(text) = sheet.texts.intern(text)? {
                let style = sheet.styles.intern(style);
                sheet.push_known(Cell { row, col }, text, style)?;
            }
        }
    }
    Ok(sheet)
}

/// Fails if row 1 is empty, or looks like a title.
fn check_header(file: &Table) -> Result<(), EditError> {
    let texts = file.pool().texts();
    let names = headers(file).map(|(_, name)| texts.get(name));
    let names: HashSet<&str> = names.filter(|name| !is_blank(name)).collect();
    // One name is enough where only the first column has none, as in a file from pandas.
    let is_enough = file.used().cols == 1 || unnamed_columns(file) == [1] && file.used().cols == 2;
    let found = match names.iter().next() {
        None => "is empty".into(),
        Some(name) if names.len() == 1 && !is_enough => format!("has only {}", brief(name)),
        Some(_) => return Ok(()),
    };
    Err(EditError::refused(
        format!("row 1 must name the columns, but it {found}"),
        "if there is a title above the header, `import` that file, `tidy` it and `export` it first",
    ))
}

/// The columns that have a name or a value.
fn filled_columns(file: &Table) -> Vec<u32> {
    let texts = file.pool().texts();
    let named = headers(file).filter(|&(_, name)| !is_blank(texts.get(name)));
    let mut cols: Vec<u32> = named
        .map(|(col, _)| col)
        .chain(unnamed_columns(file))
        .collect();
    cols.sort_unstable();
    cols
}

/// Fails unless there is something to take, and no two of the columns have one name.
fn check_columns(file: &Table, cols: &[u32]) -> Result<(), EditError> {
    if cols.is_empty() {
        return Err(EditError::refused(
            "it has only the column of keys, so there is nothing to take",
            "if its columns are parted by an unusual character, name that with --delimiter",
        ));
    }
    let (texts, mut seen) = (file.pool().texts(), HashSet::default());
    let mut names = cols
        .iter()
        .filter_map(|&col| file.content(Cell { row: 1, col }).value);
    match names.find(|&name| !seen.insert(name)) {
        None => Ok(()),
        Some(name) => Err(EditError::refused(
            format!(
                "two of the new columns would be named {}",
                bracketed(texts.get(name))
            ),
            "choose the columns with --take, each once",
        )),
    }
}

/// The index of the header, and of the first row with each key. It fails if a later row has the
/// same key, and another value in one of `cols`, whose contents are `columns`.
fn distinct_rows(
    file: &Table,
    keys: &[Content],
    cols: &[u32],
    columns: &[Vec<Content>],
) -> Result<Vec<usize>, EditError> {
    let texts = file.pool().texts();
    let trimmed = |content: Content| trim(texts.of(content.value));
    let (mut firsts, mut rows) = (HashMap::default(), vec![0]);
    for (index, &key) in keys.iter().enumerate().skip(1) {
        let key = trimmed(key);
        if key.is_empty() {
            continue;
        }
        let first = *firsts.entry(key.clone()).or_insert(index);
        if first == index {
            rows.push(index);
            continue;
        }
        for (&col, column) in cols.iter().zip(columns) {
            if trimmed(column[first]) != trimmed(column[index]) {
                let [one, other] = [first, index].map(|index| {
                    let cell = Dimension::Col.cell(col, index as u32 + 1);
                    format!("{cell} {}", brief(texts.of(column[index].value)))
                });
                return Err(EditError::refused(
                    format!(
                        "the key {} is there twice, with {one} and {other}",
                        brief(&key)
                    ),
                    "name a column that tells the rows apart with --key, or --take only columns \
                     in which they agree",
                ));
            }
        }
    }
    Ok(rows)
}

/// The name of the column of keys, and then those of the taken columns, of which there is at least one.
pub(super) fn names(taken: &Sheet) -> Vec<&str> {
    let mut names = vec![""; taken.filled().cols.max(2) as usize];
    for cell in taken.cells.iter().filter(|cell| cell.row == 1) {
        names[usize::from(cell.col) - 1] = taken.texts.get(cell.text);
    }
    names
}

/// Each key, with its row.
pub(super) fn keys(taken: &Sheet) -> impl Iterator<Item = (&str, u32)> {
    let cells = taken.cells.iter();
    cells
        .filter(|cell| cell.col == 1 && cell.row > 1)
        .map(|cell| (taken.texts.get(cell.text), cell.row))
}

/// A key that differs from `value` only in its letter case or spacing, or is the same number, as
/// `7` and `007` are.
pub(super) fn near_key<'a>(taken: &'a Sheet, value: &str) -> Option<&'a str> {
    let (loose, number) = (loosely(value), read_number(value, '.'));
    let is_near =
        |key: &&str| loosely(key) == loose || (number.is_some() && read_number(key, '.') == number);
    keys(taken).map(|(key, _)| key).find(is_near)
}
