//! What `EXPECT` asks of the names of the columns.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::refusal::{lines, listed, place, refused};
use super::survey::number_columns;
use crate::base::text::{brief, cut};
use crate::edits::plan::Plan;
use crate::syntax::{Letters, Lines, headers, loosely};
use crate::table::{Cell, Dimension, EditError, Rect, Span, Table, TextId, Value};
use crate::values::period::{is_changing, outline, year};
use crate::values::{is_blank, trim};

const IF_RENAMED: &str = "if a column has only been renamed, RENAME it before this EXPECT";

/// The name of each column in use: its values in `rows` from the top, trimmed and joined by ` / `.
pub(crate) fn joined_names(table: &Table, rows: Span) -> Vec<String> {
    let texts = table.pool().texts();
    let name = |col| {
        let cols = Span::one(col);
        let mut parts = Vec::new();
        // No header is so deep, and a name must stay short of the limit on a value.
        for (_, text) in table.values(Rect { rows, cols }).take(16) {
            let part = trim(texts.get(text));
            if !is_blank(&part) && !parts.contains(&part) {
                parts.push(part);
            }
        }
        let name = parts.join(" / ");
        if name.len() > 1000 {
            cut(&name, 500).into()
        } else {
            name
        }
    };
    (1..=table.used().cols).map(name).collect()
}

/// Names with the same key stand for the same column, or for one of another period.
pub(crate) fn name_key(name: &str) -> String {
    match is_changing(name) {
        true => outline(name),
        false => loosely(name),
    }
}

pub(super) fn check_just(table: &Table, names: &[TextId]) -> Result<(), EditError> {
    let texts = table.pool().texts();
    let (mut missing, mut new) = (names.to_vec(), Vec::new());
    for (col, name) in headers(table) {
        if let Some(index) = missing.iter().position(|&other| other == name) {
            missing.remove(index);
        } else {
            new.push(found(table, texts.get(name), Cell { row: 1, col }));
        }
    }
    let missing: Vec<String> = missing.iter().map(|&name| brief(texts.get(name))).collect();
    if missing.is_empty() && new.is_empty() {
        return Ok(());
    }
    Err(mismatch(Span::one(1), &missing, &new))
}

/// New names are allowed, but not a second column of a name that is asked for, unless it is dated.
pub(super) fn check_has(table: &Table, rows: Span, names: &[Value]) -> Result<(), EditError> {
    table.check(Dimension::Row.cell(rows.last, 1))?;
    let texts = table.pool().texts();
    let mut wanted: HashMap<String, Vec<usize>> = HashMap::default();
    for (index, name) in names.iter().enumerate().filter(|(_, name)| name.is_some()) {
        let key = name_key(texts.of(*name));
        wanted.entry(key).or_default().push(index);
    }
    let (mut new, mut is_repeated) = (Vec::new(), false);
    for (col, name) in (1..).zip(joined_names(table, rows)) {
        match wanted.get_mut(&name_key(&name)).map(Vec::pop) {
            Some(Some(_)) => {}
            _ if name.is_empty() => {}
            known => {
                is_repeated |= known.is_some() && !is_changing(&name);
                new.push(found(table, &name, Dimension::Row.cell(rows.first, col)));
            }
        }
    }
    let mut missing: Vec<usize> = wanted.into_values().flatten().collect();
    missing.sort_unstable();
    let describe = |index: usize| match texts.of(names[index]) {
        name if is_changing(name) => format!("one of the columns like {}", brief(name)),
        name => brief(name),
    };
    let missing: Vec<String> = missing.into_iter().map(describe).collect();
    if missing.is_empty() && !is_repeated {
        return Ok(());
    }
    Err(mismatch(rows, &missing, &new))
}

pub(super) fn check_starts(table: &Table, rows: Span, names: &[Value]) -> Result<(), EditError> {
    table.check(Dimension::Row.cell(rows.last, 1))?;
    let (texts, actual) = (table.pool().texts(), joined_names(table, rows));
    let mut years = Years::default();
    for (col, &name) in (1..).zip(names) {
        let (name, now) = (texts.of(name), actual.get(col as usize - 1));
        let now = now.map_or("", String::as_str);
        let key = name_key(name);
        let wanted = match name {
            _ if key == name_key(now) => match years.wanted_instead(key, name, now) {
                Some(wanted) => wanted,
                None => continue,
            },
            "" => "no header".into(),
            name => format!("the header {}", brief(name)),
        };
        let place = place(table, Dimension::Row.cell(rows.first, col));
        return Err(EditError::refused(
            format!("expected {wanted} in {place}, but it is {}", brief(now)),
            "what follows goes by position; if columns have moved, correct its letters and this EXPECT",
        ));
    }
    Ok(())
}

/// For each kind of name with a year, the last year that was expected and the last that was found.
#[derive(Default)]
struct Years<'a>(HashMap<String, (&'a str, &'a str)>);

impl<'a> Years<'a> {
    /// Notes the next column of the kind `key`, and says what it should be if its year runs the other way.
    fn wanted_instead(&mut self, key: String, expected: &'a str, found: &'a str) -> Option<String> {
        let (expected, found) = (year(expected)?, year(found)?);
        let (left_expected, left_found) = self.0.insert(key, (expected, found))?;
        match (expected.cmp(left_expected), found.cmp(left_found)) {
            (Ordering::Greater, Ordering::Less) => Some(format!("a year after {left_found}")),
            (Ordering::Less, Ordering::Greater) => Some(format!("a year before {left_found}")),
            _ => None,
        }
    }
}

pub(super) fn check_besides(plan: &mut Plan, cols: &Lines, numbers: bool) -> Result<(), EditError> {
    let table = plan.table;
    let allowed = cols.resolve(table, Letters::Doubted)?;
    let Some(used) = table.used().rect() else {
        return Ok(());
    };
    let has_values = |&col: &u32| {
        let column = used.with(Dimension::Col, Span::one(col));
        table.values(column).next().is_some()
    };
    let mut others = match numbers {
        true => number_columns(table, Span::new(2, used.rows.last)),
        false => used.cols.iter().filter(has_values).collect(),
    };
    others.retain(|&col| !allowed.iter().any(|span| span.contains(col)));
    if others.is_empty() {
        return Ok(());
    }
    let what = if numbers {
        "column of numbers"
    } else {
        "column"
    };
    let (cols, others) = (cols.to_string(), lines(table, Dimension::Col, &others));
    Err(refused(format!(
        "expected no {what} besides {}, but {others}",
        cut(&cols, 80)
    )))
}

fn found(table: &Table, name: &str, cell: Cell) -> String {
    format!("{} in {}", brief(name), place(table, cell))
}

fn mismatch(rows: Span, missing: &[String], new: &[String]) -> EditError {
    let mut cause = match rows.len() {
        1 => format!("row {} is not the expected header", rows.first),
        _ => format!(
            "rows {}:{} are not the expected header",
            rows.first, rows.last
        ),
    };
    for (word, names) in [("missing", missing), ("new", new)] {
        if !names.is_empty() {
            cause += &format!("; {word}: {}", listed(names, names.len() as u64));
        }
    }
    EditError::refused(cause, IF_RENAMED)
}
