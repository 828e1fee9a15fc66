//! Finding a column by its header, which is its value in row 1.

use std::cell::OnceCell;

use foldhash::HashMap;

use crate::base::phrase::{listed, nearest};
use crate::base::text::{cut, is_unsafe, quoted};
use crate::table::{Cell, Dimension, EditError, Rect, Span, Table, TextId};
use crate::values::period::outline;
use crate::values::{compose, is_blank, trim};

/// The most candidates that an error lists.
const MOST_NAMED: usize = 12;

/// `[UNNAMED]` means the one column that has values but no header, unless a column is really so named.
const UNNAMED: &str = "UNNAMED";

/// How to take a word such as `ID` that is some column's header, but as letters is an unused column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Letters {
    /// As that column. Queries do, and so do stored steps of the first release.
    AsTyped,
    /// As forgotten brackets, which is an error.
    Doubted,
    /// The same, except that one letter is doubted only if a header is just that capital. `D` beside a
    /// cell `d` is too common in a grid that has no header.
    DoubtedIfPlain,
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

/// The names in row 1, for finding many columns at the cost of reading them once.
pub(crate) struct Header<'t> {
    pub(super) table: &'t Table,
    /// For each [`NameForm`], the columns by their names in that form, once a search has needed them.
    indexes: [OnceCell<HashMap<String, Vec<u32>>>; 4],
    used_cols: OnceCell<u32>,
    has_searched: std::cell::Cell<bool>,
}

/// A way to write a name, in which two that are spelled differently may be the same.
#[derive(Clone, Copy)]
enum NameForm {
    Exact,
    Caseless,
    Loose,
    /// Without its numbers and months.
    Outline,
}

impl NameForm {
    fn of(self, name: &str) -> String {
        match self {
            NameForm::Exact => name.into(),
            NameForm::Caseless => caseless(name),
            NameForm::Loose => loosely(name),
            NameForm::Outline => outline(name),
        }
    }
}

impl<'t> Header<'t> {
    pub(crate) fn of(table: &'t Table) -> Header<'t> {
        Header {
            table,
            indexes: Default::default(),
            used_cols: OnceCell::new(),
            has_searched: Default::default(),
        }
    }

    /// The last column in use.
    fn used_cols(&self) -> u32 {
        *self.used_cols.get_or_init(|| self.table.used().cols)
    }

    /// The columns whose header is the same as `name` in this form, from the left.
    fn columns(&self, form: NameForm, name: &str) -> &[u32] {
        let index = self.indexes[form as usize].get_or_init(|| {
            let texts = self.table.pool().texts();
            let mut index: HashMap<String, Vec<u32>> = HashMap::default();
            for (col, text) in headers(self.table) {
                index.entry(form.of(texts.get(text))).or_default().push(col);
            }
            index
        });
        index.get(&form.of(name)).map_or(&[], Vec::as_slice)
    }

    /// A column's header as a message shows it.
    fn shown(&self, col: u32) -> String {
        let header = self.table.content(Cell::header(col)).value;
        shown(self.table.pool().texts().of(header))
    }

    /// The columns that `[LIKE Jan]` stands for: those whose header differs only in numbers and
    /// months. There are none for any other name, or if a column has just this one.
    pub(super) fn columns_like(&self, name: &str) -> &[u32] {
        match name.strip_prefix("LIKE ") {
            Some(like) if self.columns(NameForm::Loose, name).is_empty() => {
                self.columns(NameForm::Outline, like)
            }
            _ => &[],
        }
    }

    /// The columns with just this header or, failing that, with it in another case or spacing.
    fn candidates(&self, name: &str) -> &[u32] {
        // Form by form, so that a name which fits one column by its case and spacing never fits two.
        let forms = [NameForm::Exact, NameForm::Caseless, NameForm::Loose].into_iter();
        let mut found = forms.map(|form| self.columns(form, name));
        found
            .find(|cols| !cols.is_empty())
            .unwrap_or_else(|| self.columns_like(name))
    }

    /// Whether `[name]` means a column of the table, or several.
    pub(crate) fn has(&self, name: &str) -> bool {
        !self.candidates(name).is_empty()
            || (name == UNNAMED && !unnamed_columns(self.table).is_empty())
    }

    /// The one column that `[name]` means.
    pub(crate) fn find(&self, name: &str) -> Result<u32, EditError> {
        // Most edits look for one name as it is spelled, which the table finds by itself.
        if !self.has_searched.replace(true)
            && let [col] = self.table.columns_named(name)[..]
        {
            return Ok(col);
        }
        match self.candidates(name) {
            &[col] => Ok(col),
            [] if name == UNNAMED => find_unnamed(self.table),
            [] => Err(EditError::refused(
                format!("no column is named {}", shown(name)),
                suggest_names(name, self.table),
            )),
            found => {
                let candidate =
                    |&col: &u32| format!("{} {}", Dimension::Col.label(col), self.shown(col));
                Err(EditError::refused(
                    format!(
                        "{} names {} columns: {}",
                        shown(name),
                        found.len(),
                        list_of(found, candidate)
                    ),
                    "use its letter, or make the names differ with RENAME or HEADER 1",
                ))
            }
        }
    }

    /// Fails unless a column that was given by its letters is inside the table and beyond doubt.
    pub(super) fn check_letters(&self, col: u32, letters: Letters) -> Result<(), EditError> {
        let inside = self.table.check(Cell::header(col));
        let has_header = || (self.table.content(Cell::header(col)).value).is_some();
        if (inside.is_ok() && (letters == Letters::AsTyped || has_header())) || col == u32::MAX {
            return inside;
        }
        let label = Dimension::Col.label(col);
        let is_mere_letter =
            || label.len() == 1 && self.columns(NameForm::Exact, &label).is_empty();
        if inside.is_ok() && letters == Letters::DoubtedIfPlain && is_mere_letter() {
            return inside;
        }
        let by_number = || {
            self.brackets_hint(&col.to_string())
                .filter(|_| inside.is_err())
        };
        let Some(hint) = self.brackets_hint(&label).or_else(by_number) else {
            return inside;
        };
        let cause = match inside {
            Err(_) => format!(
                "column {label} is outside the table ({}); without brackets, a word is a column's letters",
                self.table.size()
            ),
            Ok(()) if col > self.used_cols() => format!(
                "column {label} is not in use; without brackets, a word is a column's letters"
            ),
            Ok(()) => return Ok(()),
        };
        Err(EditError::refused(cause, hint))
    }

    /// The error for a word that is neither a column's letters nor in brackets.
    pub(super) fn not_a_column(&self, word: &str) -> EditError {
        let size = self.table.size();
        let cause = format!("`{}` is not a column of the table ({size})", cut(word, 40));
        let hint = self.brackets_hint(word).unwrap_or_else(|| {
            let example = headers(self.table).next().map_or("A".into(), |(col, _)| {
                format!("{} or {}", Dimension::Col.label(col), self.shown(col))
            });
            format!("a column is its letters, or its header in brackets, as in {example}")
        });
        EditError::refused(cause, hint)
    }

    /// What to type in place of a bare word, if it is some column's header.
    fn brackets_hint(&self, word: &str) -> Option<String> {
        let name = self.shown(*self.columns(NameForm::Loose, word).first()?);
        Some(format!("for the column with that name, write {name}"))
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
        cols => format!("found {}", list_of(cols, |&col| Dimension::Col.label(col))),
    };
    Err(EditError::refused(
        format!("expected one column with values but no header, but {found}"),
        format!("in place of [{UNNAMED}], give the column's letter or its name"),
    ))
}

fn suggest_names(name: &str, table: &Table) -> String {
    let texts = table.pool().texts();
    let all: Vec<&str> = headers(table).map(|(_, text)| texts.get(text)).collect();
    if all.is_empty() {
        return "names are those in row 1, which is empty; delete the rows above the header first"
            .into();
    }
    let names = list_of(&all, |header| shown(header));
    match nearest(
        name,
        all.iter().copied().filter(|header| header.len() <= 200),
    ) {
        Some(near) => format!("did you mean {}? Row 1 has {names}", shown(near)),
        None => format!("row 1 has {names}"),
    }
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

fn list_of<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    listed(&Vec::from_iter(items.iter().map(show)), MOST_NAMED)
}
