//! What `EXPECT` asks of whole rows and columns: how many there are, and of what kind.

use std::fmt;

use super::reading::Reading;
use super::verdict::{Differences, Objection, Verdict, describe_lines, expected};
use crate::anatomy::{Block, RowRole};
use crate::base::phrase::count;
use crate::edits::plan::Plan;
use crate::edits::selection::Selection;
use crate::table::{Dimension, Span};
use crate::values::total_word;

const HEADER: Option<Span> = Some(Span { first: 1, last: 1 });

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

    pub(super) fn keyword(self) -> &'static str {
        match self {
            End::First => "FIRST",
            End::Last => "LAST",
        }
    }

    /// The row at this end, if its figures are far larger than those of the others.
    pub(crate) fn towering(self, block: &Block) -> Option<u32> {
        let mut rows = block.rows().filter(|row| row.has_figures());
        let row = match self {
            End::First => rows.next(),
            End::Last => rows.next_back(),
        };
        row.map(|row| row.number).filter(|&row| block.towers(row))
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
    Note,
    Header,
    Total,
    Sum,
}

impl Stray {
    pub(crate) const ALL: [Stray; 4] = [Stray::Note, Stray::Header, Stray::Total, Stray::Sum];

    pub(super) fn keyword(self) -> &'static str {
        match self {
            Stray::Note => "NOTES",
            Stray::Header => "HEADERS",
            Stray::Total => "TOTALS",
            Stray::Sum => "SUMS",
        }
    }

    /// The rows below row 1 that are of this kind. A note has at most `width` values.
    pub(crate) fn rows(self, reading: &Reading, width: u32) -> Vec<u32> {
        let (block, sheet) = (&reading.block, reading.block.sheet());
        let has_word = |row: u32| {
            let mut entries = sheet.row(row).entries();
            entries.any(|entry| total_word(&sheet.text(entry)).is_some())
        };
        let is_of_kind = |&row: &u32| match self {
            Stray::Note => reading.width(row) <= width,
            Stray::Header => matches!(block.role(row), RowRole::Units | RowRole::RepeatedHeader),
            Stray::Total => reading.is_total(row) && (has_word(row) || !reading.adds_up(row)),
            Stray::Sum => {
                (reading.is_total(row) && reading.adds_up(row)) || reading.was_subtotal(row)
            }
        };
        (2..=sheet.bottom()).filter(is_of_kind).collect()
    }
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
    if is_met || (amount != Amount::Just(0) && !differences.is_new(&count(lines.len(), noun))) {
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
    let reading = Reading::of(plan.table, None, plan.progress)?;
    rows.retain(|&row| match notes.width {
        Some(width) => reading.width(row) > width,
        None => reading.own_width(row) > 1 && !reading.is_note(row),
    });
    let besides = match notes.except {
        0 => String::new(),
        except => format!(" and {}", count(except, "full row")),
    };
    let what = format!("only notes{besides} in the rows {}", in_words(selection));
    if rows.len() > notes.except as usize {
        object_to(plan, rows, (what, "data would be lost"), differences)
    } else if notes.apart && !reading.is_note(first) && !rows.contains(&first) {
        let finding = "this may be data that lacks its numbers";
        object_to(plan, vec![first], (what, finding), differences)
    } else {
        Ok(())
    }
}

pub(super) fn check_sums(
    plan: &mut Plan,
    selection: &Selection,
    differences: &mut Differences,
) -> Verdict {
    let mut rows = picked(plan, Dimension::Row, selection)?;
    if !rows.is_empty() {
        let reading = Reading::of(plan.table, HEADER, plan.progress)?;
        let sums = reading.block.adding_up(&rows);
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
    differences: &mut Differences,
) -> Verdict {
    if !picked(plan, Dimension::Row, selection)?.is_empty() {
        return Ok(());
    }
    let reading = Reading::of(plan.table, HEADER, plan.progress)?;
    let block = &reading.block;
    let mut rows: Vec<u32> = block.totals().iter().map(|it| it.row).collect();
    // Where a total is missing, it is enough that the last row adds up, in however few digits.
    if let (true, Some(last)) = (rows.is_empty(), block.rows().next_back()) {
        rows = block.adding_up(&[last.number]);
    }
    if rows.is_empty() {
        rows.extend(end.and_then(|end| end.towering(block)));
    }
    let what = format!("a row {} or no total at all", in_words(selection));
    object_to(plan, rows, (what, "this may be a total"), differences)
}

pub(super) fn check_strays(
    plan: &mut Plan,
    (strays, width): (&[Stray], u32),
    differences: &mut Differences,
) -> Verdict {
    let reading = Reading::of(plan.table, HEADER, plan.progress)?;
    for stray in strays {
        let finding = match stray {
            Stray::Note => "this looks like a note or a heading",
            Stray::Header => "this looks like a header",
            Stray::Total => "this looks like a total",
            Stray::Sum => "this looks like the sum of the rows beside it",
        };
        let (what, rows) = ("only data below the header", stray.rows(&reading, width));
        object_to(plan, rows, (what.into(), finding), differences)?;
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
