//! What `EXPECT` asks of the columns and their names.

use foldhash::HashMap;

use super::describe::{describe_cell, describe_lines, describe_name, is_blank_line};
use super::objections::Difference;
use super::{Judge, Judged};
use crate::base::text::cut;
use crate::reading::ColumnRole;
use crate::syntax::{Letters, Lines, headers, loosely};
use crate::table::{Dimension, Rect, Span, Table};
use crate::values::period::{is_changing, outline, year};
use crate::values::trim;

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

impl Judge<'_> {
    /// With no `header`, row 1 must have just these names, as they are spelled. With one, the names
    /// go by their keys, and the only other column that is refused is a second one of a name.
    pub(super) fn has_names(&mut self, header: Option<Span>, names: &[String]) -> Judged {
        let (table, texts) = (self.table, self.table.pool().texts());
        let row = header.map_or(1, |rows| rows.last);
        table.check(Dimension::Row.cell(row, 1))?;
        let key = header.map_or(str::to_owned as fn(&str) -> String, |_| name_key);
        let found: Vec<(u32, String)> = match header {
            Some(rows) => (1..).zip(joined_names(table, rows)).collect(),
            None => Vec::from_iter(headers(table).map(|(col, id)| (col, texts.get(id).into()))),
        };
        let mut lacking: HashMap<String, Vec<&String>> = HashMap::default();
        for name in names.iter().filter(|name| !name.is_empty()) {
            lacking.entry(key(name)).or_default().push(name);
        }
        for (col, name) in found {
            let is_unwanted = match lacking.get_mut(&key(&name)).map(Vec::pop) {
                Some(Some(_)) => false,
                Some(None) => header.is_none() || !is_changing(&name),
                None => header.is_none(),
            };
            if is_unwanted {
                let place = describe_cell(table, Dimension::Row.cell(row, col));
                let reason = format!("{} in {place} is new", describe_name(&name));
                (self.objections).raise(Difference::Column("new", &name), reason);
            }
        }
        for name in names
            .iter()
            .filter_map(|it| lacking.get_mut(&key(it))?.pop())
        {
            let reason = format!("{} is missing", describe_name(name));
            (self.objections).raise(Difference::Column("no", name), reason);
        }
        Ok(())
    }

    pub(super) fn starts_with(&mut self, header: Span, names: &[String]) -> Judged {
        self.table.check(Dimension::Row.cell(header.last, 1))?;
        let found = joined_names(self.table, header);
        // For each kind of name with a year, the last year that was expected and the last that was found.
        let mut last_years: HashMap<String, (&str, &str)> = HashMap::default();
        for (col, name) in (1..).zip(names) {
            let now = found.get(col as usize - 1).map_or("", String::as_str);
            let is_reversed = year(name).zip(year(now)).is_some_and(|years| {
                let last = last_years.insert(name_key(name), years).unwrap_or(years);
                years.0 != last.0 && years.0.cmp(last.0) == last.1.cmp(years.1)
            });
            if name_key(name) != name_key(now) || is_reversed {
                let place = describe_cell(self.table, Dimension::Row.cell(header.first, col));
                let [was, is] = [name, now].map(describe_name);
                let remark = if is_reversed {
                    ": the years run the other way"
                } else {
                    ""
                };
                let reason = format!("{place} is {is} and not {was}{remark}");
                self.objections
                    .raise(Difference::Renamed(name, now), reason);
            }
        }
        Ok(())
    }

    pub(super) fn all_named(&mut self, header: Span, except: u32) -> Judged {
        let names = (1..).zip(joined_names(self.table, header));
        let nameless = names.filter(|(col, name)| {
            name.is_empty() && !is_blank_line(self.table, Dimension::Col, *col)
        });
        let cols = Vec::from_iter(nameless.map(|(col, _)| col));
        if let Some(extra @ [_, ..]) = cols.get(except as usize..) {
            let key = format!("{} nameless", cols.len());
            let reason = describe_lines(self.table, Dimension::Col, extra);
            self.objections.raise(Difference::Other(&key), reason);
        }
        Ok(())
    }

    pub(super) fn none_besides(&mut self, cols: &Lines, only_figures: bool) -> Judged {
        let allowed = cols.resolve(self.table, Letters::Doubted)?;
        let mut others = Vec::from_iter(1..=self.table.used().cols);
        others.retain(|&col| !is_blank_line(self.table, Dimension::Col, col));
        if only_figures && !others.is_empty() {
            let roles = self.read(Some(Span::one(1)))?;
            others = roles.block().columns_that_are(ColumnRole::Figures);
        }
        others.retain(|&col| !allowed.iter().any(|span| span.contains(col)));
        (self.objections).raise_for_lines(self.table, Dimension::Col, others, "");
        Ok(())
    }
}
