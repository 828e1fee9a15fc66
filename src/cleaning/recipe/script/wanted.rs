//! What a recipe says of the table in the first file: where it was, and which columns it had.

use std::fmt;

use foldhash::HashSet;

use crate::base::error::Result;
use crate::base::text::quoted;
use crate::edits::{Roles, join_parts, name_parts};
use crate::pairing::lasting_key;
use crate::reading::{ColumnRole, Prior};
use crate::syntax::{Arguments, Lines, spell_name};
use crate::table::{Dimension, Size, Span};

#[derive(Clone, Default)]
pub(crate) struct Wanted {
    /// All that were in use, from column A.
    pub(crate) columns: Vec<Column>,
    /// The rows of its header, if it had one.
    pub(crate) rows: Option<Span>,
    /// Whether the header must be in those rows again, since an earlier line has put it there.
    pub(crate) is_pinned: bool,
    /// How many tables with the same header came first.
    pub(crate) skipped: u32,
    /// The last line of its title, if that tells it from those tables.
    pub(crate) caption: Option<String>,
    /// The columns that were read as labels, and those that were read as figures.
    pub(crate) labels: Vec<u32>,
    pub(crate) figures: Vec<u32>,
}

#[derive(Clone)]
pub(crate) struct Column {
    /// Its texts in the header, from the top.
    pub(crate) parts: Vec<String>,
    pub(crate) need: Need,
}

/// What the session's result needs of a column.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    /// Its values, under a name that means the same.
    Kept,
    /// It is unpivoted, so its name is data and may be any.
    Values,
    /// Nothing, since a later line deletes it.
    Unused,
    /// It had no values: it is a gap between columns, or a month that was yet to come.
    Vacant,
    /// As `Unused` and `Vacant`, but `fit header` deletes it.
    Dropped,
    Blank,
}

const NEEDS: [(Need, &str); 7] = [
    (Need::Kept, "KEPT"),
    (Need::Values, "VALUES"),
    (Need::Unused, "UNUSED"),
    (Need::Vacant, "VACANT"),
    (Need::Dropped, "DROPPED"),
    (Need::Blank, "BLANK"),
    (Need::Kept, "RENAMED"),
];

impl Wanted {
    /// The end of a line, as in `--skip 1 Region VALUES Sales / Qty`. A keyword holds until the next.
    pub(super) fn read(args: &mut Arguments) -> Result<Wanted> {
        let mut wanted = Wanted {
            skipped: number_after(args, "--skip")?.unwrap_or(0),
            caption: text_after(args, "--below")?,
            labels: columns_after(args, "--labels")?,
            figures: columns_after(args, "--figures")?,
            ..Wanted::default()
        };
        let mut need = Need::Kept;
        while let Some(word) = args.optional_literal()? {
            if let Some(&(next, _)) = NEEDS.iter().find(|(_, keyword)| word.raw == *keyword) {
                need = next;
            } else if let ("/", Some(column)) = (word.raw, wanted.columns.last_mut()) {
                let part = args.literal("a name after /")?;
                column.parts.push(part.value().into());
            } else {
                let parts = vec![word.value().into()];
                wanted.columns.push(Column { parts, need });
            }
        }
        let depth = wanted.columns.iter().map(|it| it.parts.len() as u32).max();
        wanted.rows = depth.map(|depth| Span::between(1, depth));
        Ok(wanted)
    }

    /// What a sheet itself is like, with every column kept.
    pub(crate) fn of(roles: &Roles) -> Wanted {
        let (names, need) = (names(roles, roles.header).into_iter(), Need::Kept);
        Wanted {
            columns: names.map(|parts| Column { parts, need }).collect(),
            rows: roles.header,
            ..Wanted::default()
        }
    }

    pub(super) fn prior(&self) -> Prior {
        let mut columns = Vec::new();
        for (col, column) in (1..).zip(&self.columns) {
            let is_in = |cols: &[u32]| cols.binary_search(&col).is_ok();
            let labels = is_in(&self.labels).then_some(ColumnRole::Labels);
            let role = labels.or(is_in(&self.figures).then_some(ColumnRole::Figures));
            let mut names = column.parts.clone();
            // Another year will do for a year, so any figure would pass for such a name.
            names.retain(|name| name.contains(char::is_alphabetic));
            columns.extend((!names.is_empty() || role.is_some()).then_some((names, role)));
        }
        Prior { columns }
    }

    /// The share of its names that a table has in the rows of `header`. Among several tables, those of
    /// the columns that the session deletes do not count, since they may be another table's.
    pub(super) fn share_in(&self, roles: &Roles, header: Option<Span>) -> f64 {
        let mut keys = HashSet::default();
        for (col, parts) in (1..).zip(names(roles, header)) {
            let is_inside = roles.block().region.cols.contains(col);
            keys.extend(is_inside.then(|| lasting_key(&joined(&parts))));
        }
        let is_alone = roles.reading.tables.len() == 1;
        let needed = (self.columns.iter()).filter(|it| is_alone || it.need != Need::Unused);
        let mut names = Vec::from_iter(needed.map(|it| joined(&it.parts)));
        names.retain(|name| !name.is_empty());
        let known = names.iter().filter(|it| keys.contains(&lasting_key(it)));
        known.count() as f64 / names.len().max(1) as f64
    }

    /// The tables of a sheet whose headers have the most of its names, if any has one.
    pub(crate) fn tables_in(&self, roles: &Roles) -> Vec<usize> {
        let (mut roles, mut shares) = (roles.clone(), Vec::new());
        for index in 0..roles.reading.tables.len() {
            roles.index = index;
            shares.push(self.share_in(&roles, roles.block().header));
        }
        let most = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        (0..shares.len()).filter(|&it| shares[it] == most).collect()
    }
}

/// The texts above each column in use. They are the reading's, if it has the same `header`.
pub(super) fn names(roles: &Roles, header: Option<Span>) -> Vec<Vec<String>> {
    let (table, block) = (&roles.table, roles.block());
    let names = |col: u32| match block.column(col).filter(|_| header == block.header) {
        Some(column) => column.names.clone(),
        None => header.map_or(Vec::new(), |rows| name_parts(table, rows, col)),
    };
    (1..=table.used().cols).map(names).collect()
}

pub(super) fn joined(parts: &[String]) -> String {
    join_parts(parts.iter().map(String::as_str))
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.skipped > 0 {
            write!(f, " --skip {}", self.skipped)?;
        }
        if let Some(caption) = &self.caption {
            write!(f, " --below {}", spell_text(caption))?;
        }
        for (option, cols) in [("--labels", &self.labels), ("--figures", &self.figures)] {
            if let Some(cols) = Lines::of_spans(Dimension::Col, &spans(cols)) {
                write!(f, " {option} {cols}")?;
            }
        }
        let mut need = Need::Kept;
        for column in &self.columns {
            if std::mem::replace(&mut need, column.need) != column.need {
                write!(f, " {}", NEEDS[need as usize].1)?;
            }
            let parts = Vec::from_iter(column.parts.iter().map(|part| spell_text(part)));
            match parts.is_empty() {
                true => f.write_str(" EMPTY")?,
                false => write!(f, " {}", parts.join(" / "))?,
            }
        }
        Ok(())
    }
}

/// A text as one word, which no line of a recipe can take for a keyword.
pub(super) fn spell_text(text: &str) -> String {
    let is_keyword = NEEDS.iter().any(|it| it.1 == text)
        || matches!(
            &*text.to_ascii_uppercase(),
            "/" | "THEN" | "FIRST" | "LAST" | "UNDER"
        );
    match is_keyword {
        true => quoted(text),
        false => spell_name(text).into(),
    }
}

/// Single lines as spans, in their order.
pub(crate) fn spans(lines: &[u32]) -> Vec<Span> {
    Span::coalesce(lines.iter().copied().map(Span::one))
}

/// The columns that follow `option`, ascending. There are none if that is not the next word.
fn columns_after(args: &mut Arguments, option: &str) -> Result<Vec<u32>> {
    if !args.keyword(option)? {
        return Ok(Vec::new());
    }
    let cols = args.lines(Dimension::Col)?.fixed();
    let cols = cols.ok_or_else(|| args.missing("the letters of some columns, such as B:D,F"))?;
    Ok(Span::union(cols).into_iter().flat_map(Span::iter).collect())
}

pub(super) fn number_after(args: &mut Arguments, option: &str) -> Result<Option<u32>> {
    let is_given = args.keyword(option)?;
    is_given.then(|| args.number("a number")).transpose()
}

pub(super) fn text_after(args: &mut Arguments, option: &str) -> Result<Option<String>> {
    let is_given = args.keyword(option)?;
    let word = is_given.then(|| args.literal("a text")).transpose()?;
    Ok(word.map(|word| word.value().into()))
}

/// Rows that are side by side, or `None` for `any`.
pub(super) fn read_rows(args: &mut Arguments) -> Result<Option<Span>> {
    if args.keyword("any")? {
        return Ok(None);
    }
    let rows = args.lines(Dimension::Row)?.span();
    let rows = rows.filter(|rows| rows.first > 0 && rows.last <= Size::MAX.rows);
    rows.map(Some)
        .ok_or_else(|| args.missing("the rows of the header, such as 1:2"))
}
