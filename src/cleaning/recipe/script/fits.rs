//! The smaller kinds of `fit`, each of which makes at most a few steps.

use std::fmt;

use foldhash::HashSet;

use super::header::has_words;
use super::names::{period_key, spell_text};
use super::run::{Run, Stop};
use crate::anatomy::{Anatomy, ColumnRole, Verdict, judge_numbers};
use crate::base::error::Error;
use crate::edits::{
    Delete, Edit, Guard, Movement, Objection, Place, Reading, Selection, describe_lines,
    joined_names, read_spelled,
};
use crate::history::StepId;
use crate::syntax::{Condition, Letters, Lines, Range};
use crate::table::{Dimension, Meter, Span, Table};

/// In the edit of a `fit others`, this stands for the columns of figures that are not listed.
pub(crate) const OTHERS: &str = "OTHERS";

/// An edit that no rule explains, with what its cells and their rows held.
#[derive(Clone)]
pub(crate) struct ByHand {
    pub(crate) step: StepId,
    pub(crate) cells: Range,
    pub(crate) values: Vec<String>,
    pub(crate) edit: Edit,
}

impl ByHand {
    /// To accept an edition that it does not fit is to leave the edit out.
    pub(super) fn fit(&self, run: &mut Run) -> Result<(), Stop> {
        let was = Guard::Was(self.cells.clone(), self.values.clone());
        let found = match was.judge(&run.made.table, &mut run.differences, run.progress) {
            Ok(()) => return Ok(run.make(self.edit.clone())?),
            Err(Objection::Differs { found, .. }) => found,
            Err(Objection::Failed(error)) => error.to_string(),
        };
        // A corrected cell is of one edition. Rows that were deleted may be in each, elsewhere.
        let key = match self.edit.movement() {
            Movement::None => "other cells",
            _ => &found,
        };
        let edit = self.edit.spell(&run.table().pool().texts());
        let cause = format!("an edit by hand, `{edit}`, does not fit this file");
        if !run.differences.is_new(key) {
            run.warn(format!("{cause}, and is left out"));
            return Ok(());
        }
        Err(Stop {
            by_hand: Some(self.step),
            ..run.stop(format!("{cause}: {found}"))
        })
    }
}

/// All but its edit.
impl fmt::Display for ByHand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<String> = self.values.iter().map(|it| spell_text(it)).collect();
        write!(f, "{} {} WAS {}", self.step, self.cells, values.join(" "))
    }
}

/// Deletes the notes below the data, if there are any.
pub(super) fn notes(run: &mut Run, header: Option<Span>) -> Result<(), Stop> {
    let reading = Reading::of(run.table(), header, run.progress)?;
    let top = header.map_or(reading.block.top(), |rows| rows.last);
    let body = top.saturating_add(1)..=run.table().used().rows;
    let mut rows: Vec<u32> = body.rev().take_while(|&row| reading.is_note(row)).collect();
    rows.reverse();
    Ok(run.delete(Dimension::Row, &rows)?)
}

/// Deletes the rows that are blank, or were in the file.
pub(super) fn blanks(run: &mut Run) -> Result<(), Stop> {
    let reading = Reading::of(run.table(), Some(Span::one(1)), run.progress)?;
    let rows = (2..=run.table().used().rows).filter(|&row| reading.is_blank(row));
    Ok(run.delete(Dimension::Row, &Vec::from_iter(rows))?)
}

/// Deletes from the first row that meets `condition` on, if one does.
pub(super) fn end(run: &mut Run, condition: &Condition) -> Result<(), Stop> {
    let (dimension, selection) = (Dimension::Row, Selection::From(condition.clone()));
    let absent = selection.missing_landmark(run.table(), &mut Meter::new(run.progress))?;
    if absent.is_none() {
        run.make(Edit::new(Delete {
            dimension,
            selection,
        }))?;
    }
    Ok(())
}

/// Makes numbers of the columns that `tidy` would, except for those that are listed.
pub(super) fn numbers(run: &mut Run, besides: Option<&Lines>) -> Result<(), Stop> {
    let spared = resolve(run.table(), besides)?;
    for (col, verdict) in (1..).zip(judge_numbers(run.table(), 2, run.progress)?) {
        if let (Verdict::Sure(point), false) = (verdict, spared.contains(&col)) {
            let col = Dimension::Col.label(col);
            let option = if point == ',' { " --decimal ," } else { "" };
            let edit = read_spelled(
                "NUMBER",
                &format!("{col}2:{col}{option}"),
                run.table().pool(),
            );
            edit.map_or(Ok(()), |edit| run.make(edit))?;
        }
    }
    Ok(())
}

/// Keeps what stands within each group of columns, and any further period of theirs.
pub(super) fn keep(run: &mut Run, groups: &[Lines]) -> Result<(), Stop> {
    let table = run.table().clone();
    let mut spans = Vec::new();
    for group in groups {
        let cols = group.resolve(&table, Letters::AsTyped)?;
        spans.extend(cols.into_iter().reduce(Span::hull));
    }
    let is_within = |col: u32| spans.iter().any(|span| span.contains(col));
    let names = joined_names(&table, Span::one(1));
    let keys: Vec<(u32, Option<String>)> =
        (1..).zip(names.iter().map(|it| period_key(it))).collect();
    let within = keys.iter().filter(|(col, _)| is_within(*col));
    let periods: HashSet<&String> = within.filter_map(|(_, key)| key.as_ref()).collect();
    let mut outside = Vec::new();
    for (col, key) in &keys {
        if !is_within(*col) && !key.as_ref().is_some_and(|key| periods.contains(key)) {
            outside.push(*col);
        }
    }
    let block = Anatomy::read(&table, run.progress)?.under(Span::one(1));
    let mut filled = outside.clone();
    filled.retain(|&col| block.column_role(col) != ColumnRole::Blank);
    if !filled.is_empty() {
        let cols = describe_lines(&table, Dimension::Col, &filled);
        run.warn(format!(
            "left out what is new beside the columns that the session kept: {cols}"
        ));
    }
    Ok(run.delete(Dimension::Col, &outside)?)
}

/// Makes `edit` on the columns of figures that are not among `labels`, however they are named.
pub(super) fn others(
    run: &mut Run,
    (header, labels): (Span, Option<&Lines>),
    edit: &Edit,
) -> Result<(), Stop> {
    let table = run.table().clone();
    let (labels, names) = (resolve(&table, labels)?, joined_names(&table, header));
    let block = Anatomy::read(&table, run.progress)?.under(header);
    let mut cols: Vec<u32> = (1..=table.used().cols).collect();
    cols.retain(|col| !labels.contains(col) && !names[*col as usize - 1].is_empty());
    let (mut words, cols): (Vec<u32>, Vec<u32>) =
        cols.iter().partition(|&&it| has_words(&block, it));
    // A new column of words labels the rows. One among the figures is likely figures gone wrong.
    words.retain(|col| {
        cols.first().is_some_and(|first| col > first) && !labels.iter().any(|it| it + 1 == *col)
    });
    run.differences
        .retain_new(&table, Dimension::Col, &mut words);
    if !words.is_empty() {
        let words = describe_lines(&table, Dimension::Col, &words);
        return Err(run.stop(format!(
            "there are words among the columns of figures: {words}"
        )));
    }
    let spans = Span::coalesce(cols.into_iter().map(Span::one));
    let lines = Lines::of_spans(Dimension::Col, &spans);
    let cells = Range::from_row(header.last + 1, &spans);
    let (lines, cells) = lines
        .zip(cells)
        .ok_or_else(|| Error::new("the file has no column of figures"))?;
    let marker = Lines::named([OTHERS]);
    Ok(run.make(edit.with_places(|place| match place {
        Place::Lines(place) if Some(&*place) == marker.as_ref() => *place = lines.clone(),
        Place::Cells(place) | Place::Along(_, place) if place.columns() == marker.as_ref() => {
            *place = cells.clone();
        }
        _ => {}
    }))?)
}

fn resolve(table: &Table, cols: Option<&Lines>) -> Result<HashSet<u32>, Stop> {
    let spans = cols.map(|cols| cols.resolve(table, Letters::AsTyped));
    let spans = spans.transpose()?.unwrap_or_default();
    Ok(spans.into_iter().flat_map(Span::iter).collect())
}
