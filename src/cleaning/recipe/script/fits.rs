//! The smaller kinds of `fit`, each of which makes at most a few steps.

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::run::Run;
use super::wanted::{Need, spans, spell_text};
use crate::base::error::{Error, Result};
use crate::edits::{
    Delete, Difference, Edit, Guard, Place, describe_lines, joined_names, read_spelled,
};
use crate::history::StepId;
use crate::pairing::{Named, period_key};
use crate::reading::{Verdict, judge_numbers};
use crate::syntax::{Letters, Lines, Range};
use crate::table::{Dimension, Meter, Rect, Span, Table};

/// In the edit of a `fit others`, this stands for the columns of figures that are not listed.
const OTHERS: &str = "OTHERS";

/// What the cells of an edit held, if no rule explains it. It is made only where they do again.
#[derive(Clone)]
pub(crate) struct ByHand {
    pub(crate) step: StepId,
    pub(crate) cells: Range,
    pub(crate) values: Vec<String>,
}

impl ByHand {
    pub(super) fn guard(&self) -> Edit {
        Edit::new(Guard::Was(self.cells.clone(), self.values.clone()))
    }

    pub(super) fn spell(&self) -> String {
        let values = Vec::from_iter(self.values.iter().map(|it| spell_text(it)));
        format!("hand {} {} WAS {}", self.step, self.cells, values.join(" "))
    }
}

/// Deletes from the first row that meets a condition on, if one does.
pub(super) fn end(run: &mut Run, edit: Edit) -> Result<()> {
    let mut meter = Meter::new(run.tools.progress);
    let is_absent = match edit.as_operation::<Delete>() {
        Some(it) => it
            .selection
            .missing_landmark(run.table(), &mut meter)?
            .is_some(),
        None => false,
    };
    if is_absent { Ok(()) } else { run.make(edit) }
}

/// Judges the new columns that the session's steps have left. An empty one is deleted. One with a
/// name of its own is kept, unless it may be a column that was to be deleted, in another place.
pub(super) fn columns(run: &mut Run) -> Result<()> {
    let (edition, table, mut empty) = (run.edition()?, run.table().clone(), Vec::new());
    let is_lasting = |name: &String| !name.is_empty() && period_key(name).is_none();
    let mut gone = (0..edition.old.len()).filter(|&it| edition.pairing.new_for[it].is_none());
    let gone = gone.find(|&it| {
        edition.wanted.columns[it].need == Need::Unused && is_lasting(&edition.old[it].name)
    });
    let names: HashSet<&String> = edition.old.iter().map(|it| &it.name).collect();
    for &index in &edition.added {
        let (Some(col), Named { name, is_blank }) =
            (edition.position(index, &table), &edition.new[index])
        else {
            continue;
        };
        let cells = Rect::band(Dimension::Col, Span::one(col), table.size());
        let (letters, new) = (
            Dimension::Col.label(index as u32 + 1),
            edition.describe(index),
        );
        if table.values(cells).next().is_none() {
            empty.push(col);
        } else if name.is_empty() && !is_blank {
            let found = describe_lines(&table, Dimension::Col, &[col]);
            let objection = format!("a new column has no name: {found}");
            run.object(Difference::Column("nameless", &letters), objection);
        } else if is_lasting(name) && names.contains(name) {
            let objection = format!("{new} is a second column of that name");
            run.object(Difference::Column("new", name), objection);
        } else if let Some(old) = gone.filter(|_| !is_blank) {
            let objection = format!("{}, and {new} is new", edition.missing(old));
            run.object(Difference::Column("no", &edition.old[old].name), objection);
        }
    }
    empty.sort_unstable();
    run.delete(Dimension::Col, &empty)
}

/// What tells the values of a table from those of any other.
pub(crate) fn digest(table: &Table) -> String {
    let (mut digest, texts) = (0, table.pool().texts());
    for (piece, text) in table
        .used()
        .rect()
        .into_iter()
        .flat_map(|it| table.values(it))
    {
        digest = xxh3_64_with_seed(format!("{piece} {}", texts.get(text)).as_bytes(), digest);
    }
    format!("{digest:016x}")
}

/// Comes before edits that no rule explains, which are therefore as they were typed.
pub(super) fn same(run: &mut Run, wanted: &str) -> Result<()> {
    let digest = digest(run.table());
    if digest != wanted {
        let objection = "cellog cannot tell what the session's edits mean for another file, \
                         and can only make them at the same addresses";
        run.object(Difference::Other(&digest), objection.into());
    }
    Ok(())
}

/// Makes numbers of the columns that `tidy` would, except for those that are listed.
pub(super) fn numbers(run: &mut Run, besides: Option<&Lines>) -> Result<()> {
    let spared = resolve(run.table(), besides)?;
    for (col, verdict) in (1..).zip(judge_numbers(run.table(), 2, run.tools.progress)?) {
        if let (Verdict::Sure(point), false) = (verdict, spared.contains(&col)) {
            let col = Dimension::Col.label(col);
            let words = format!("{col}2:{col} --decimal {point}");
            let edit = read_spelled("NUMBER", &words, run.table().pool());
            edit.map_or(Ok(()), |edit| run.make(edit))?;
        }
    }
    Ok(())
}

/// Keeps what stands within each group of columns, and any further period of theirs.
pub(super) fn keep(run: &mut Run, groups: &[Lines]) -> Result<()> {
    let mut hulls = Vec::new();
    for group in groups {
        let cols = group.resolve(run.table(), Letters::AsTyped)?;
        hulls.extend(cols.into_iter().reduce(Span::hull));
    }
    let names = (1..).zip(joined_names(run.table(), Span::one(1)));
    let (within, outside): (Vec<_>, Vec<_>) = names
        .map(|(col, name)| (col, period_key(&name)))
        .partition(|(col, _)| hulls.iter().any(|span| span.contains(*col)));
    let periods: HashSet<String> = within.into_iter().filter_map(|(_, key)| key).collect();
    let going = outside
        .iter()
        .filter(|(_, key)| key.as_ref().is_none_or(|it| !periods.contains(it)));
    run.delete(Dimension::Col, &Vec::from_iter(going.map(|(col, _)| *col)))
}

/// Makes `edit` on the columns of figures that are not among `labels`, however they are named.
pub(super) fn others(run: &mut Run, labels: Option<&Lines>, edit: &Edit) -> Result<()> {
    let (edition, table) = (run.edition()?, run.table().clone());
    let labels = resolve(&table, labels)?;
    let is_value = |it| edition.need(it) == Some(Need::Values) || edition.has_figures(it);
    let is_wanted =
        |col: &u32| !labels.contains(col) && edition.index(*col, &table).is_none_or(is_value);
    let cols = spans(&Vec::from_iter((1..=table.used().cols).filter(is_wanted)));
    let first_row = edition.head(&table).map_or(1, |rows| rows.last + 1);
    let places = Lines::of_spans(Dimension::Col, &cols).zip(Range::from_row(first_row, &cols));
    let (lines, cells) = places.ok_or_else(|| Error::new("the file has no column of figures"))?;
    let marker = Lines::named([OTHERS]);
    run.make(edit.with_places(|place| match place {
        Place::Lines(place) if Some(&*place) == marker.as_ref() => *place = lines.clone(),
        Place::Cells(place) | Place::Along(_, place) if place.columns() == marker.as_ref() => {
            *place = cells.clone();
        }
        _ => {}
    }))
}

fn resolve(table: &Table, cols: Option<&Lines>) -> Result<HashSet<u32>> {
    let spans = cols.map(|cols| cols.resolve(table, Letters::AsTyped));
    let spans = spans.transpose()?.unwrap_or_default();
    Ok(spans.into_iter().flat_map(Span::iter).collect())
}
