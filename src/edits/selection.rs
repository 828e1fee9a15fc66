//! The ways to say which rows or columns to delete: by a list, by a condition, or by what they are.

use std::fmt;

use super::equal_lines::{first_equals, repeats};
use super::place::Place;
use super::plan::Plan;
use crate::base::error::Result;
use crate::syntax::{Arguments, Condition, Letters, Lines, Matches, look_doubt, look_warning};
use crate::table::{Dimension, EditError, Meter, Rect, Shape, Span, Table};
use crate::values::is_blank;

#[derive(Clone)]
pub(crate) enum Selection {
    Listed(Lines),
    Where(Condition),
    /// Before the first match.
    Before(Condition),
    /// The first match and all after it.
    From(Condition),
    /// After the last match.
    After(Condition),
    Blank,
    /// Those that were hidden in the imported file.
    Hidden,
    /// Equal to an earlier one: in all their cells, or in those of the listed columns or rows.
    Duplicate(Option<Lines>),
}

impl Selection {
    pub(super) fn read(args: &mut Arguments, dimension: Dimension) -> Result<Selection> {
        Ok(if args.keyword("WHERE")? {
            Selection::Where(args.condition(dimension)?)
        } else if args.keyword("BEFORE")? {
            Selection::Before(args.condition(dimension)?)
        } else if args.keyword("FROM")? {
            Selection::From(args.condition(dimension)?)
        } else if args.keyword("AFTER")? {
            Selection::After(args.condition(dimension)?)
        } else if args.keyword("BLANK")? {
            Selection::Blank
        } else if args.keyword("HIDDEN")? {
            Selection::Hidden
        } else if args.keyword("DUPLICATE")? {
            let is_listed = !args.is_done()?;
            Selection::Duplicate(
                is_listed
                    .then(|| args.lines(dimension.across()))
                    .transpose()?,
            )
        } else {
            Selection::Listed(args.lines(dimension)?.or_numbers())
        })
    }

    /// What it means if it picks no line.
    pub(super) fn why_none(&self, dimension: Dimension) -> String {
        let noun = dimension.noun();
        match self {
            Selection::Listed(lines) => format!("no {noun} in {lines} is in use"),
            Selection::Where(condition) | Selection::From(condition) => {
                format!("no {noun} matches {condition}")
            }
            Selection::Before(condition) => {
                format!("there is no {noun} before the first that matches {condition}")
            }
            Selection::After(condition) => {
                format!("there is no {noun} after the last that matches {condition}")
            }
            Selection::Blank => format!("no {noun} is blank"),
            Selection::Hidden => format!("no {noun} was hidden in the file"),
            Selection::Duplicate(_) => format!("no {noun} repeats an earlier one"),
        }
    }

    /// The condition of a `BEFORE`, a `FROM` or an `AFTER`, if no line meets it.
    pub(crate) fn missing_landmark(
        &self,
        table: &Table,
        meter: &mut Meter,
    ) -> Result<Option<&Condition>, EditError> {
        let (Selection::Before(landmark) | Selection::From(landmark) | Selection::After(landmark)) =
            self
        else {
            return Ok(None);
        };
        let matches = landmark.matches(table, meter)?;
        Ok(matches.found.is_empty().then_some(landmark))
    }

    /// The lines that it picks, in any order.
    pub(super) fn resolve(
        &self,
        plan: &mut Plan,
        dimension: Dimension,
    ) -> Result<Vec<Span>, EditError> {
        let span = match self {
            Selection::Listed(lines) => {
                let table = plan.table;
                // `DELETE COL ID` may mean `[ID]`. Stored steps took it for the unused column ID, and must
                // still do so, which is why this is a doubt and no error.
                plan.doubt_if_refused(|| lines.resolve(table, Letters::DoubtedIfPlain));
                return lines.resolve(table, Letters::AsTyped);
            }
            Selection::Where(condition) => return Ok(plan.matches(condition, dimension)?.found),
            Selection::Blank => return blank(plan, dimension),
            Selection::Hidden => {
                let table = plan.table;
                plan.doubt(|| look_doubt(table, "nothing in it is hidden"));
                plan.warn(|| look_warning(table, "nothing in it is hidden"));
                return Ok(table.hidden(dimension));
            }
            Selection::Duplicate(across) => return duplicates(plan, dimension, across.as_ref()),
            Selection::Before(condition) => {
                let (tried, found) = landmark(plan, condition, Condition::first_match)?;
                Span::new(tried.first, found.first - 1)
            }
            Selection::From(condition) => {
                let (tried, found) = landmark(plan, condition, Condition::first_match)?;
                Span::new(found.first, tried.last)
            }
            Selection::After(condition) => {
                let (tried, found) = landmark(plan, condition, Condition::matches)?;
                Span::new(found.last + 1, tried.last)
            }
        };
        Ok(span.into_iter().collect())
    }

    pub(super) fn places(&mut self) -> Vec<Place<'_>> {
        match self {
            Selection::Listed(lines) | Selection::Duplicate(Some(lines)) => {
                vec![Place::Lines(lines)]
            }
            Selection::Where(condition)
            | Selection::Before(condition)
            | Selection::From(condition)
            | Selection::After(condition) => vec![Place::Condition(condition)],
            Selection::Blank | Selection::Hidden | Selection::Duplicate(None) => Vec::new(),
        }
    }
}

/// The lines that a condition was tried on, and those from the first match that `search` finds to the last.
fn landmark(
    plan: &mut Plan,
    condition: &Condition,
    search: fn(&Condition, &Table, &mut Meter) -> Result<Matches, EditError>,
) -> Result<(Span, Span), EditError> {
    let matches = search(condition, plan.table, &mut plan.meter)?;
    plan.question(condition);
    let table = plan.table;
    matches
        .tried
        .zip(matches.found.into_iter().reduce(Span::hull))
        .ok_or_else(|| {
            if let Some(doubt) = condition.doubt(table) {
                return EditError::refused(doubt.cause, doubt.remedy);
            }
            let hint = condition.lacks_look(table).unwrap_or_else(|| {
                "= compares the whole value, and ~ looks for a part of it; `help conditions` has more"
                    .into()
            });
            EditError::refused(format!("no {} matches {condition}", condition.dimension().noun()), hint)
        })
}

/// The lines in use with nothing but white space. A merged value counts only at its group's first cell.
fn blank(plan: &mut Plan, dimension: Dimension) -> Result<Vec<Span>, EditError> {
    let table = plan.table;
    let Some(used) = table.used().rect() else {
        return Ok(Vec::new());
    };
    let firsts = table
        .merges(&used.into())
        .iter()
        .map(Shape::first_cell)
        .collect::<Vec<_>>();
    let merged = firsts
        .into_iter()
        .filter_map(|cell| Some((Rect::from(cell), table.content(cell).value?)));

    let texts = table.pool().texts();
    let mut is_filled = vec![false; used.along(dimension).len() as usize + 1];
    for (piece, text) in table.lone_values(used).chain(merged) {
        plan.meter.add(piece.area())?;
        let lines = piece.along(dimension);
        let flags = &mut is_filled[lines.first as usize..=lines.last as usize];
        if flags.contains(&false) && !is_blank(texts.get(text)) {
            flags.fill(true);
        }
    }
    let blank = used
        .along(dimension)
        .iter()
        .filter(|&line| !is_filled[line as usize]);
    Ok(Span::coalesce(blank.map(Span::one)))
}

/// The lines in use that are equal to an earlier one: in all their cells, or at `across`.
/// If that has a name in brackets, row 1 is the header and is left out.
fn duplicates(
    plan: &mut Plan,
    dimension: Dimension,
    across: Option<&Lines>,
) -> Result<Vec<Span>, EditError> {
    let used = plan.table.used();
    let width = used.along(dimension.across());
    let compared = match across {
        Some(listed) => {
            let spans = Span::union(listed.resolve(plan.table, Letters::Doubted)?);
            // Lines that are all empty there would all be equal.
            if spans.first().is_none_or(|span| span.first > width) {
                let noun = dimension.across().noun();
                return Err(EditError::refused(
                    format!("{listed} has no {noun} in use, so there is nothing to compare"),
                    "a column's name goes in brackets, as in [Id]",
                ));
            }
            spans
        }
        None => Span::new(1, width).into_iter().collect(),
    };
    let first = if across.is_some_and(Lines::has_name) {
        2
    } else {
        1
    };
    let Some(lines) = Span::new(first, used.along(dimension)) else {
        return Ok(Vec::new());
    };
    Ok(repeats(
        lines,
        &first_equals(plan, dimension, lines, &compared)?,
    ))
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Selection::Listed(lines) => lines.fmt(f),
            Selection::Where(condition) => write!(f, "WHERE {condition}"),
            Selection::Before(condition) => write!(f, "BEFORE {condition}"),
            Selection::From(condition) => write!(f, "FROM {condition}"),
            Selection::After(condition) => write!(f, "AFTER {condition}"),
            Selection::Blank => f.write_str("BLANK"),
            Selection::Hidden => f.write_str("HIDDEN"),
            Selection::Duplicate(None) => f.write_str("DUPLICATE"),
            Selection::Duplicate(Some(across)) => write!(f, "DUPLICATE {across}"),
        }
    }
}
