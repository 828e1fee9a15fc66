//! What `EXPECT` asks of the columns and their names.

use std::cmp::Ordering;

use foldhash::HashMap;

use super::roles::Roles;
use super::verdict::{
    Difference, Differences, Objection, Verdict, describe_cell, describe_lines, describe_name,
    expected, listed,
};
use crate::base::text::cut;
use crate::edits::plan::Plan;
use crate::reading::ColumnRole;
use crate::syntax::{Letters, Lines, headers, loosely};
use crate::table::{Cell, Dimension, Rect, Span, Table};
use crate::values::period::{is_changing, outline, year};
use crate::values::{is_blank, trim};

/// The name of each column in use: its values in `rows` from the top, trimmed and joined by ` / `.
pub(crate) fn joined_names(table: &Table, rows: Span) -> Vec<String> {
    let name = |col| join_parts(name_parts(table, rows, col).iter().map(String::as_str));
    (1..=table.used().cols).map(name).collect()
}

/// The values of a column in `rows`, trimmed. No header is deep, so they are at most a few.
pub(crate) fn name_parts(table: &Table, rows: Span, col: u32) -> Vec<String> {
    let (texts, cols) = (table.pool().texts(), Span::one(col));
    let parts = table.values(Rect { rows, cols }).take(16);
    let mut parts = Vec::from_iter(parts.map(|it| trim(texts.get(it.1)).into_owned()));
    parts.retain(|part| !part.is_empty());
    parts.dedup();
    parts
}

/// The name that the texts above a column make, without blanks and repeats.
pub(crate) fn join_parts<'a>(texts: impl Iterator<Item = &'a str>) -> String {
    let mut parts = Vec::new();
    for part in texts.map(trim) {
        if !part.is_empty() && !parts.contains(&part) {
            parts.push(part);
        }
    }
    let name = parts.join(" / ");
    match name.len() {
        ..=1000 => name,
        _ => cut(&name, 500).into(),
    }
}

/// Names with the same key stand for the same column, or for one of another period.
pub(crate) fn name_key(name: &str) -> String {
    match is_changing(name) {
        true => outline(name),
        false => loosely(name),
    }
}

/// The columns that have values below the header, but no name in it.
fn nameless_columns(table: &Table, header: Span) -> Vec<u32> {
    let Some(rows) = Span::new(header.last.saturating_add(1), table.used().rows) else {
        return Vec::new();
    };
    let texts = table.pool().texts();
    let has_values = |col: u32| {
        let cols = Span::one(col);
        let mut values = table.values(Rect { rows, cols });
        values.any(|(_, text)| !is_blank(texts.get(text)))
    };
    let names = (1..).zip(joined_names(table, header));
    let nameless = names.filter(|(col, name)| name.is_empty() && has_values(*col));
    nameless.map(|(col, _)| col).collect()
}

pub(super) fn check_named(
    table: &Table,
    (header, except): (Span, u32),
    differences: &mut Differences,
) -> Verdict {
    let cols = nameless_columns(table, header);
    let key = format!("{} nameless", cols.len());
    if cols.len() <= except as usize || !differences.is_new(Difference::Other(&key)) {
        return Ok(());
    }
    let new = describe_lines(table, Dimension::Col, &cols[except as usize..]);
    expected("a name for each column", new)
}

pub(super) fn check_just(table: &Table, names: &[String]) -> Verdict {
    let texts = table.pool().texts();
    let mut missing: Vec<&String> = names.iter().filter(|name| !name.is_empty()).collect();
    let mut new = Vec::new();
    for (col, name) in headers(table) {
        match missing.iter().position(|other| *other == texts.get(name)) {
            Some(index) => drop(missing.remove(index)),
            None => new.push(found(table, texts.get(name), Cell { row: 1, col })),
        }
    }
    if missing.is_empty() && new.is_empty() {
        return Ok(());
    }
    let missing: Vec<String> = missing.iter().map(|name| describe_name(name)).collect();
    mismatch(Span::one(1), &missing, &new)
}

/// New names are allowed, but not a second column of a name that is asked for, unless it is dated.
pub(super) fn check_has(table: &Table, rows: Span, names: &[String]) -> Verdict {
    table.check(Dimension::Row.cell(rows.last, 1))?;
    let mut wanted: HashMap<String, Vec<usize>> = HashMap::default();
    for (index, name) in names.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
        wanted.entry(name_key(name)).or_default().push(index);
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
    let describe = |index: usize| match &names[index] {
        name if is_changing(name) => format!("one of the columns like {}", describe_name(name)),
        name => describe_name(name),
    };
    let missing: Vec<String> = missing.into_iter().map(describe).collect();
    if missing.is_empty() && !is_repeated {
        return Ok(());
    }
    mismatch(rows, &missing, &new)
}

pub(super) fn check_starts(table: &Table, rows: Span, names: &[String]) -> Verdict {
    table.check(Dimension::Row.cell(rows.last, 1))?;
    let actual = joined_names(table, rows);
    // For each kind of name with a year, the last year that was expected and the last that was found.
    let mut years: HashMap<String, (&str, &str)> = HashMap::default();
    for (col, name) in (1..).zip(names) {
        let now = actual.get(col as usize - 1).map_or("", String::as_str);
        let wanted = if name_key(name) != name_key(now) {
            match name.is_empty() {
                true => "no header".into(),
                false => format!("the header {}", describe_name(name)),
            }
        } else if let Some((was, is)) = year(name).zip(year(now))
            && let Some((left_was, left_is)) = years.insert(name_key(name), (was, is))
        {
            match (was.cmp(left_was), is.cmp(left_is)) {
                (Ordering::Greater, Ordering::Less) => format!("a year after {left_is}"),
                (Ordering::Less, Ordering::Greater) => format!("a year before {left_is}"),
                _ => continue,
            }
        } else {
            continue;
        };
        let place = describe_cell(table, Dimension::Row.cell(rows.first, col));
        let now = format!("it is {}", describe_name(now));
        return expected(format!("{wanted} in {place}"), now);
    }
    Ok(())
}

pub(super) fn check_besides(
    plan: &mut Plan,
    (cols, only_numbers): (&Lines, bool),
    differences: &mut Differences,
) -> Verdict {
    let table = plan.table;
    let allowed = cols.resolve(table, Letters::Doubted)?;
    let Some(used) = table.used().rect() else {
        return Ok(());
    };
    let has_values = |&col: &u32| {
        let column = used.with(Dimension::Col, Span::one(col));
        table.values(column).next().is_some()
    };
    let (what, mut others) = if only_numbers {
        let roles = Roles::read(table, Some(Span::one(1)), plan.progress)?;
        let figures = roles.block().columns_that_are(ColumnRole::Figures);
        ("column of numbers", figures)
    } else {
        ("column", used.cols.iter().filter(has_values).collect())
    };
    others.retain(|&col| !allowed.iter().any(|span| span.contains(col)));
    differences.retain_new(table, Dimension::Col, &mut others);
    if others.is_empty() {
        return Ok(());
    }
    expected(
        format!("no {what} besides {}", cut(&cols.to_string(), 80)),
        describe_lines(table, Dimension::Col, &others),
    )
}

fn found(table: &Table, name: &str, cell: Cell) -> String {
    format!("{} in {}", describe_name(name), describe_cell(table, cell))
}

fn mismatch(rows: Span, missing: &[String], new: &[String]) -> Verdict {
    let mut parts = Vec::new();
    for (word, names) in [("missing", missing), ("new", new)] {
        if !names.is_empty() {
            parts.push(format!("{word}: {}", listed(names, names.len() as u64)));
        }
    }
    let (found, label) = (parts.join("; "), Dimension::Row.span_label(rows));
    let cause = match rows.len() {
        1 => format!("row {label} is not the expected header; {found}"),
        _ => format!("rows {label} are not the expected header; {found}"),
    };
    Err(Objection::Differs { cause, found })
}
