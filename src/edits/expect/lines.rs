//! What `EXPECT` asks of whole rows and columns: how many there are, and of what kind.

use std::borrow::Cow;
use std::fmt;

use super::roles::Roles;
use super::verdict::{Difference, Differences, Objection, Verdict, describe_lines, expected};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::edits::plan::Plan;
use crate::edits::selection::Selection;
use crate::reading::{RowRole, Sheet};
use crate::syntax::Arguments;
use crate::table::{Dimension, Span, Table};

const ROW_1: Option<Span> = Some(Span { first: 1, last: 1 });

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Amount {
    Some,
    Just(u32),
}

impl Amount {
    /// `no row`, `some row` or `2 rows`.
    pub(crate) fn of(self, noun: &str) -> String {
        match self {
            Amount::Some => format!("some {noun}"),
            Amount::Just(0) => format!("no {noun}"),
            Amount::Just(n) => count(n, noun),
        }
    }
}

/// The first or the last row of figures, where a grand total stands.
#[derive(Clone, Copy)]
pub(crate) enum End {
    First,
    Last,
}

impl End {
    pub(crate) const BOTH: [End; 2] = [End::First, End::Last];

    pub(crate) fn read(args: &mut Arguments) -> Result<Option<End>> {
        let first = args.keyword("FIRST")?.then_some(End::First);
        Ok(first.or(args.keyword("LAST")?.then_some(End::Last)))
    }

    pub(crate) fn keyword(self) -> &'static str {
        ["FIRST", "LAST"][self as usize]
    }

    pub(crate) fn row(self, roles: &Roles) -> u32 {
        [roles.first(), roles.bottom()][self as usize]
    }
}

/// What rows must look like to be taken for a title or for notes.
#[derive(Clone, Copy)]
pub(crate) struct Notes {
    /// The most values that one has. Without it, a row may have several if it reads as a note.
    pub(crate) width: Option<u32>,
    /// How many rows may be otherwise.
    pub(crate) except: u32,
    /// Whether the first must read as a note, and so be more than a label that lacks its numbers.
    pub(crate) apart: bool,
}

/// A kind of row that is no data.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stray {
    /// It has few values, whatever it reads as.
    Note,
    /// It reads as a title, a heading, a note or a part of another table.
    Remark,
    Header,
    Total,
    Sum,
}

impl Stray {
    /// Each with its keyword, and with what such a row looks like.
    pub(super) const ALL: [(Stray, &str, &str); 5] = [
        (Stray::Note, "NOTES", "a note or a heading"),
        (Stray::Remark, "REMARKS", "a note, a heading or a title"),
        (Stray::Header, "HEADERS", "a header"),
        (Stray::Total, "TOTALS", "a total"),
        (Stray::Sum, "SUMS", "the sum of the rows beside it"),
    ];

    pub(super) fn keyword(self) -> &'static str {
        Stray::ALL[self as usize].1
    }

    /// The rows of `now` that the reading takes for this kind.
    pub(crate) fn rows(self, roles: &Roles, now: &Table) -> Vec<u32> {
        use RowRole::{Header, Heading, Note, RepeatedHeader, Title, Total};
        roles.rows(now, |row| match (self, roles.role(row)) {
            (Stray::Remark, None | Some(Title | Heading | Note)) => true,
            (Stray::Header, Some(Header | RepeatedHeader)) => row >= roles.first(),
            (Stray::Total, Some(Total)) => roles.plain_total(row).is_none(),
            (Stray::Sum, Some(Total)) => roles.adds_up(row) && !roles.is_by_chance(row),
            _ => false,
        })
    }
}

/// Whether a row of `now` must not be taken for a title or a note.
pub(crate) fn is_data(roles: &Roles, now: &Table, row: u32) -> bool {
    let has_names = roles.source(now, row) == roles.header.map(|rows| rows.last);
    has_names || matches!(roles.role_in(now, row), None | Some(RowRole::Data))
}

/// The `roles` that were given, or else those of the table as it is now.
fn or_read<'r>(
    roles: Option<&'r Roles>,
    plan: &Plan,
    header: Option<Span>,
) -> Result<Cow<'r, Roles>> {
    let read = || Roles::read(plan.table, header, plan.progress).map(Cow::Owned);
    roles.map_or_else(read, |roles| Ok(Cow::Borrowed(roles)))
}

/// The lines that `selection` picks, ascending.
fn picked(plan: &mut Plan, dimension: Dimension, which: &Selection) -> Result<Vec<u32>, Objection> {
    if let Some(landmark) = which.missing_landmark(plan.table, &mut plan.meter)? {
        let what = format!("a {} where {landmark}", dimension.noun());
        expected(what, "there is none".into())?;
    }
    let spans = Span::union(which.resolve(plan, dimension)?);
    Ok(spans.into_iter().flat_map(Span::iter).collect())
}

/// `where A = x`, to go on a sentence.
pub(crate) fn in_words(selection: &Selection) -> String {
    match selection {
        Selection::Listed(lines) => format!("at {lines}"),
        Selection::Where(condition) => format!("where {condition}"),
        Selection::Before(condition) => format!("before the first where {condition}"),
        Selection::From(condition) => format!("from the first where {condition}"),
        Selection::After(condition) => format!("after the last where {condition}"),
        Selection::Hidden => "hidden in the file".into(),
        Selection::Blank => "with no value".into(),
        Selection::Duplicate(_) => "equal to an earlier one".into(),
    }
}

/// Objects to those of `rows` that are new differences. `finding` goes before them.
fn object_to(
    plan: &Plan,
    mut rows: Vec<u32>,
    (what, finding): (String, &str),
    differences: &mut Differences,
) -> Verdict {
    differences.retain_new(plan.table, Dimension::Row, &mut rows);
    if rows.is_empty() {
        return Ok(());
    }
    let rows = describe_lines(plan.table, Dimension::Row, &rows);
    expected(what, format!("{finding}: {rows}"))
}

pub(super) fn check_count(
    plan: &mut Plan,
    (amount, dimension, selection): (Amount, Dimension, &Selection),
    differences: &mut Differences,
) -> Verdict {
    let (mut lines, noun) = (picked(plan, dimension, selection)?, dimension.noun());
    let is_met = match amount {
        Amount::Some => !lines.is_empty(),
        Amount::Just(0) => {
            differences.retain_new(plan.table, dimension, &mut lines);
            lines.is_empty()
        }
        Amount::Just(n) => lines.len() == n as usize,
    };
    let key = count(lines.len(), noun);
    if is_met || (amount != Amount::Just(0) && !differences.is_new(Difference::Other(&key))) {
        return Ok(());
    }
    let described = describe_lines(plan.table, dimension, &lines);
    let found = match lines.len() {
        0 => "there is none".into(),
        _ if amount == Amount::Just(0) => described,
        1 => format!("there is 1: {described}"),
        n => format!("there are {n}: {described}"),
    };
    let wanted = amount.of(noun);
    expected(format!("{wanted} {}", in_words(selection)), found)
}

pub(super) fn check_notes(
    plan: &mut Plan,
    (notes, selection): (Notes, &Selection),
    roles: Option<&Roles>,
    differences: &mut Differences,
) -> Verdict {
    // Where there is no total, nothing follows it.
    let is_absent = selection.missing_landmark(plan.table, &mut plan.meter)?;
    if matches!(selection, Selection::From(_)) && is_absent.is_some() {
        return Ok(());
    }
    let mut rows = picked(plan, Dimension::Row, selection)?;
    let Some(&first) = rows.first() else {
        return Ok(());
    };
    let (table, roles) = (plan.table, or_read(roles, plan, None)?);
    if let Some(width) = notes.width {
        let sheet = Sheet::read(table, plan.progress)?;
        rows.retain(|&row| sheet.row(row).width() > width as usize);
    } else {
        rows.retain(|&row| is_data(&roles, table, row));
    }
    let is_note = |row| {
        matches!(
            roles.role_in(table, row),
            Some(RowRole::Note | RowRole::Blank)
        )
    };
    let besides = match notes.except {
        0 => String::new(),
        except => format!(" and {}", count(except, "full row")),
    };
    let what = format!("only notes{besides} in the rows {}", in_words(selection));
    if rows.len() > notes.except as usize {
        object_to(plan, rows, (what, "data would be lost"), differences)
    } else if notes.apart && !is_note(first) && !rows.contains(&first) {
        let finding = "this may be data that lacks its numbers";
        object_to(plan, vec![first], (what, finding), differences)
    } else {
        Ok(())
    }
}

pub(super) fn check_sums(
    plan: &mut Plan,
    selection: &Selection,
    roles: Option<&Roles>,
    differences: &mut Differences,
) -> Verdict {
    let (table, mut rows) = (plan.table, picked(plan, Dimension::Row, selection)?);
    if !rows.is_empty() {
        let roles = or_read(roles, plan, ROW_1)?;
        let sources = Vec::from_iter(rows.iter().filter_map(|&row| roles.source(table, row)));
        let sums = roles.follow(roles.adding_up(&sources, plan.progress)?, table);
        rows.retain(|row| sums.binary_search(row).is_err());
    }
    let which = in_words(selection);
    let what = format!("each row {which} to add up the rows beside it");
    object_to(plan, rows, (what, "this looks like data"), differences)
}

/// If `selection` picks nothing, the totals must be absent, and not just spelled otherwise.
pub(super) fn check_totals(
    plan: &mut Plan,
    (end, selection): (Option<End>, &Selection),
    roles: Option<&Roles>,
    differences: &mut Differences,
) -> Verdict {
    if !picked(plan, Dimension::Row, selection)?.is_empty() {
        return Ok(());
    }
    let roles = or_read(roles, plan, ROW_1)?;
    let end = end.unwrap_or(End::Last).row(&roles);
    let rows = roles.suspects(plan.table, end, plan.progress)?;
    let what = format!("a row {} or no total at all", in_words(selection));
    object_to(plan, rows, (what, "this may be a total"), differences)
}

/// A note has at most `width` values.
pub(super) fn check_strays(
    plan: &mut Plan,
    (strays, width): (&[Stray], u32),
    roles: Option<&Roles>,
    differences: &mut Differences,
) -> Verdict {
    let roles = or_read(roles, plan, ROW_1)?;
    for &stray in strays {
        let mut rows = stray.rows(&roles, plan.table);
        if stray == Stray::Note {
            let sheet = Sheet::read(plan.table, plan.progress)?;
            rows.extend((2..=sheet.bottom()).filter(|&it| sheet.row(it).width() <= width as usize));
        } else if stray == Stray::Remark && rows.is_empty() {
            rows = roles.follow(roles.bare_end(), plan.table);
        }
        let finding = format!("this looks like {}", Stray::ALL[stray as usize].2);
        let what = "only data below the header".into();
        object_to(plan, rows, (what, &finding), differences)?;
    }
    Ok(())
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Amount::Some => f.write_str("SOME"),
            Amount::Just(0) => f.write_str("NO"),
            Amount::Just(n) => n.fmt(f),
        }
    }
}

impl fmt::Display for Notes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.width {
            None => f.write_str("NO DATA")?,
            Some(1) => f.write_str("NOTES")?,
            Some(width) => write!(f, "NOTES WIDTH {width}")?,
        }
        if self.except != 0 {
            write!(f, " EXCEPT {}", self.except)?;
        }
        f.write_str(if self.apart { " APART" } else { "" })
    }
}
