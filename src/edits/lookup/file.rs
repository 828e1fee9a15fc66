//! The file of a `LOOKUP`: its chosen columns, by their keys. Several threads may search one.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::keys::{BETWEEN, LookupKeys, loosened, shown};
use crate::base::text::brief;
use crate::edits::rules::RuleVersion;
use crate::syntax::{Header, bracketed, headers, unnamed_columns};
use crate::table::{Cell, Content, Dimension, EditError, Meter, Span, Style, Table, Texts};
use crate::values::{is_blank, trim};

pub(crate) struct LookupFile {
    /// The names of the columns of keys, joined as a key is.
    pub(super) key_names: String,
    /// The chosen columns from row 1 on, each with its position in the file.
    columns: Vec<(u32, Vec<Content>)>,
    texts: Texts,
    styles: Vec<Style>,
    keys: LookupKeys,
    /// For each key as --loose sees it, the indexes of the keys that come to that.
    alike: OnceLock<HashMap<String, Vec<usize>>>,
}

/// A row of the file, by its index.
pub(super) enum Match<'a> {
    Exact(usize),
    /// It has this key, which differs in its letter case or leading zeros.
    Loose(usize, &'a str),
}

impl LookupFile {
    /// `own_names` are the headers of the table's columns of keys. `keys` and `names` are those of
    /// --key and --take, and may be empty.
    pub(super) fn new(
        file: Table,
        own_names: &[String],
        keys: &[String],
        names: &[String],
    ) -> Result<LookupFile, EditError> {
        check_header(&file)?;
        let key_cols = key_columns(&file, own_names, keys)?;
        let cols = match names {
            [] => Vec::from_iter(
                filled_columns(&file)
                    .into_iter()
                    .filter(|col| !key_cols.contains(col)),
            ),
            _ => find_all(&file, names)?,
        };
        check_columns(&file, &cols)?;

        let all_rows = Span::between(1, file.used().rows);
        EditError::check_cells(u64::from(all_rows.len()) * (cols.len() + key_cols.len()) as u64)?;
        let keys = match Span::new(2, all_rows.last) {
            Some(rows) => LookupKeys::of(
                &file,
                (rows, &key_cols),
                RuleVersion::LATEST,
                &mut Meter::default(),
            )?,
            None => LookupKeys::default(),
        };
        let key_names: Vec<String> = key_cols.iter().map(|&col| header_of(&file, col)).collect();
        let styles = file.pool().styles().list().to_vec();
        let keyed = LookupFile {
            key_names: key_names.join(BETWEEN),
            columns: cols
                .iter()
                .map(|&col| (col, file.column(col, all_rows)))
                .collect(),
            styles,
            texts: file.pool().clone().take_texts(),
            keys,
            alike: OnceLock::new(),
        };
        for (index, key) in (1..).zip(&keyed.keys.of_rows) {
            if let Some(key) = key.map(|key| key as usize) {
                keyed.check_agreement(keyed.keys.key(key), keyed.row_of(key), index)?;
            }
        }
        Ok(keyed)
    }

    /// It fails if the key is only found loosely, in several rows that disagree.
    pub(super) fn find(&self, key: &str) -> Result<Option<Match<'_>>, EditError> {
        if let Some(id) = self.keys.distinct.id_of(key) {
            return Ok(Some(Match::Exact(self.row_of(id.index() as usize))));
        }
        let alike = self.alike.get_or_init(|| {
            let mut alike: HashMap<String, Vec<usize>> = HashMap::default();
            for (index, key) in self.keys.distinct.iter().enumerate() {
                alike.entry(loosened(key)).or_default().push(index);
            }
            alike
        });
        let Some(&[first, ref others @ ..]) = alike.get(&loosened(key)).map(Vec::as_slice) else {
            return Ok(None);
        };
        for &other in others {
            self.check_agreement(key, self.row_of(first), self.row_of(other))?;
        }
        Ok(Some(Match::Loose(self.row_of(first), self.keys.key(first))))
    }

    /// The index in the columns of the first row that has the key with this index.
    fn row_of(&self, key: usize) -> usize {
        self.keys.first_rows[key] as usize - 1
    }

    /// The chosen cells of a row. That with the index 0 has their names.
    pub(super) fn row(&self, index: usize) -> impl Iterator<Item = (&str, &Style)> {
        self.columns.iter().map(move |(_, column)| {
            let Content { value, style } = column[index];
            (self.texts.of(value), &self.styles[usize::from(style.0)])
        })
    }

    /// Fails if two rows that `key` finds have different values in a chosen column.
    fn check_agreement(&self, key: &str, one: usize, other: usize) -> Result<(), EditError> {
        for (col, column) in self.columns.iter().filter(|_| one != other) {
            let text = |index: usize| self.texts.of(column[index].value);
            if trim(text(one)) != trim(text(other)) {
                let [one, other] = [one, other].map(|index| {
                    let cell = Dimension::Col.cell(*col, index as u32 + 1);
                    format!("{cell} {}", brief(text(index)))
                });
                return Err(EditError::refused(
                    format!(
                        "the key {} is there twice, with {one} and {other}",
                        shown(key)
                    ),
                    "look up by columns that tell the rows apart, as in [Order],[Item], or --take \
                     only columns in which they agree",
                ));
            }
        }
        Ok(())
    }
}

/// A column's value in row 1, trimmed.
pub(super) fn header_of(table: &Table, col: u32) -> String {
    let name = table.content(Cell::header(col)).value;
    trim(table.pool().texts().of(name)).into()
}

/// Those that --key names, or else those of the same names. One key may also be the first column.
fn key_columns(file: &Table, own_names: &[String], keys: &[String]) -> Result<Vec<u32>, EditError> {
    let header = Header::of(file);
    match (keys, own_names) {
        ([_, ..], _) => find_all(file, keys),
        ([], [name]) if !header.has(name) => {
            Ok(vec![filled_columns(file).first().copied().unwrap_or(1)])
        }
        _ => match own_names.iter().find(|name| !header.has(name)) {
            Some(name) => Err(EditError::refused(
                format!("it has no column {}", bracketed(name)),
                "name its columns of keys, with one --key for each",
            )),
            None => find_all(file, own_names),
        },
    }
}

fn find_all(file: &Table, names: &[String]) -> Result<Vec<u32>, EditError> {
    let header = Header::of(file);
    // A name is often typed in brackets, as it is everywhere else.
    let find = |name: &String| match name.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(inside) if !header.has(name) => header.find(inside),
        _ => header.find(name),
    };
    names.iter().map(find).collect()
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
        .filter_map(|&col| file.content(Cell::header(col)).value);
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
