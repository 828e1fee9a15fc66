//! What `EXPECT` asks of whole rows and columns: how many there are, and of what kind.

use std::fmt;

use super::refusal::{line, lines, refused};
use super::sums::Sums;
use super::survey;
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::edits::plan::Plan;
use crate::edits::selection::Selection;
use crate::syntax::{Arguments, Condition};
use crate::table::{Dimension, EditError, Span, Table};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Amount {
    Some,
    Just(u32),
}

/// What rows must look like to be taken for a title or for notes.
#[derive(Clone, Copy)]
pub(super) struct Notes {
    /// The most values that one has.
    width: u32,
    /// How many rows may have more.
    except: u32,
    /// Whether the first must be more than a bare label.
    apart: bool,
}

/// A kind of row that is no data.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stray {
    Note,
    Header,
    Total,
    Sum,
}

impl Notes {
    pub(super) fn read(args: &mut Arguments) -> Result<Notes> {
        let mut number = |keyword, what, default| match args.keyword(keyword)? {
            true => args.number(what),
            false => Ok(default),
        };
        Ok(Notes {
            width: number("WIDTH", "the most values that a note has", 1)?,
            except: number("EXCEPT", "a number of rows", 0)?,
            apart: args.keyword("APART")?,
        })
    }
}

impl Stray {
    pub(super) fn take(args: &mut Arguments) -> Result<Option<Stray>> {
        for stray in [Stray::Note, Stray::Header, Stray::Total, Stray::Sum] {
            if args.keyword(stray.keyword())? {
                return Ok(Some(stray));
            }
        }
        Ok(None)
    }

    pub(super) fn keyword(self) -> &'static str {
        match self {
            Stray::Note => "NOTES",
            Stray::Header => "HEADERS",
            Stray::Total => "TOTALS",
            Stray::Sum => "SUMS",
        }
    }
}

/// The lines that `selection` picks, ascending.
fn picked(
    plan: &mut Plan,
    dimension: Dimension,
    selection: &Selection,
) -> Result<Vec<u32>, EditError> {
    match selection.resolve(plan, dimension) {
        Ok(spans) => Ok(Span::union(spans)
            .into_iter()
            .flat_map(Span::iter)
            .collect()),
        Err(error) => Err(match missing_landmark(plan, selection)? {
            Some(landmark) => no_landmark(plan.table, dimension, landmark, selection),
            None => error,
        }),
    }
}

/// The condition of a `BEFORE`, `FROM` or `AFTER`, if no line meets it.
fn missing_landmark<'a>(
    plan: &mut Plan,
    selection: &'a Selection,
) -> Result<Option<&'a Condition>, EditError> {
    let (Selection::Before(landmark) | Selection::From(landmark) | Selection::After(landmark)) =
        selection
    else {
        return Ok(None);
    };
    let matches = landmark.matches(plan.table, &mut plan.meter)?;
    Ok(matches.found.is_empty().then_some(landmark))
}

/// Shows the row that stands where the header or the total was to be.
fn no_landmark(
    table: &Table,
    dimension: Dimension,
    landmark: &Condition,
    selection: &Selection,
) -> EditError {
    let mut cause = format!(
        "expected a {} where {landmark}, but there is none",
        dimension.noun()
    );
    if dimension == Dimension::Row {
        let widths = survey::widths(table);
        let widest = widths.iter().copied().max().unwrap_or(0);
        let mut full = (1..widths.len()).filter(|&row| 2 * widths[row] > widest);
        let (end, row) = match selection {
            Selection::Before(_) => ("starts", full.next()),
            _ => ("ends", full.next_back()),
        };
        if let Some(row) = row {
            cause += &format!(
                "; where the table {end}, {}",
                line(table, dimension, row as u32)
            );
        }
    }
    EditError::refused(
        cause,
        "if this is the right file and a name in it has changed, change it in the script too",
    )
}

/// `where A = x`, to go on a sentence.
fn in_words(selection: &Selection) -> String {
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

pub(super) fn check_count(
    plan: &mut Plan,
    amount: Amount,
    dimension: Dimension,
    selection: &Selection,
) -> Result<(), EditError> {
    let (found, noun) = (picked(plan, dimension, selection)?, dimension.noun());
    let wanted = match amount {
        Amount::Some if !found.is_empty() => return Ok(()),
        Amount::Just(n) if found.len() == n as usize => return Ok(()),
        Amount::Some => format!("some {noun}"),
        Amount::Just(0) => format!("no {noun}"),
        Amount::Just(n) => count(n, noun),
    };
    let found = match found.len() {
        0 => "there is none".into(),
        _ if amount == Amount::Just(0) => lines(plan.table, dimension, &found),
        n => format!("found {n}: {}", lines(plan.table, dimension, &found)),
    };
    Err(refused(format!(
        "expected {wanted} {}, but {found}",
        in_words(selection)
    )))
}

pub(super) fn check_notes(
    plan: &mut Plan,
    notes: Notes,
    selection: &Selection,
) -> Result<(), EditError> {
    // Where there is no total, nothing follows it.
    if matches!(selection, Selection::From(_)) && missing_landmark(plan, selection)?.is_some() {
        return Ok(());
    }
    let mut rows = picked(plan, Dimension::Row, selection)?;
    let Some(&first) = rows.first() else {
        return Ok(());
    };
    let widths = survey::widths(plan.table);
    rows.retain(|&row| {
        widths
            .get(row as usize)
            .is_some_and(|&width| width > notes.width)
    });
    let finding = if rows.len() > notes.except as usize {
        "data would be lost"
    } else if notes.apart && !survey::is_no_label(plan.table, first) {
        rows = vec![first];
        "this may be data that lacks its numbers"
    } else {
        return Ok(());
    };
    let besides = match notes.except {
        0 => String::new(),
        except => format!(" and {}", count(except, "full row")),
    };
    Err(refused(format!(
        "expected only notes{besides} in the rows {}, but {finding}: {}",
        in_words(selection),
        lines(plan.table, Dimension::Row, &rows)
    )))
}

pub(super) fn check_sums(plan: &mut Plan, selection: &Selection) -> Result<(), EditError> {
    let mut rows = picked(plan, Dimension::Row, selection)?;
    if !rows.is_empty() {
        let sums = Sums::of(plan.table);
        rows.retain(|&row| !sums.adds_up(row));
    }
    if rows.is_empty() {
        return Ok(());
    }
    Err(refused(format!(
        "expected each row {} to add up the rows beside it, but this looks like data: {}",
        in_words(selection),
        lines(plan.table, Dimension::Row, &rows)
    )))
}

pub(super) fn check_strays(plan: &mut Plan, strays: &[Stray], width: u32) -> Result<(), EditError> {
    let (table, widths) = (plan.table, survey::widths(plan.table));
    let body = || 2..widths.len() as u32;
    for stray in strays {
        plan.meter.add(widths.len() as u64)?;
        let (rows, kind): (Vec<u32>, _) = match stray {
            Stray::Note => {
                let rows = body().filter(|&row| widths[row as usize] <= width);
                (rows.collect(), "a note or a heading")
            }
            Stray::Header => (survey::headers(table), "a header"),
            Stray::Total => (survey::totals(table, &widths), "a total"),
            Stray::Sum => {
                let sums = Sums::of(table);
                let rows = body().filter(|&row| sums.surely_adds_up(row));
                (rows.collect(), "the sum of the rows beside it")
            }
        };
        if !rows.is_empty() {
            let rows = lines(table, Dimension::Row, &rows);
            return Err(EditError::refused(
                format!("expected only data below the header, but this looks like {kind}: {rows}"),
                format!(
                    "DELETE it before this EXPECT or, if it is data, take {} out of the EXPECT",
                    stray.keyword()
                ),
            ));
        }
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
        f.write_str("NOTES")?;
        if self.width != 1 {
            write!(f, " WIDTH {}", self.width)?;
        }
        if self.except != 0 {
            write!(f, " EXCEPT {}", self.except)?;
        }
        f.write_str(if self.apart { " APART" } else { "" })
    }
}
