//! The steps, in order. One that would change nothing is left out.
//!
//! The order lets each be reverted alone: no later step needs a name that an earlier one makes.

use super::columns::Columns;
use super::landmarks;
use super::numbers::{self, Verdict};
use super::sheet::{Row, Sheet};
use super::spelling::{by_letter, by_name, columns_named, number_line};
use super::survey::Survey;
use super::trial::Trial;
use super::{Tidying, advice, spread, wrapped};
use crate::base::error::Result;
use crate::base::phrase::count;
use crate::base::progress::Progress;
use crate::base::text::brief;
use crate::table::{Dimension, Span, Table, TextMap};
use crate::values::trim;

/// A tidied table is looked at again, so that a second `tidy` finds nothing. One round is usual.
const MOST_ROUNDS: usize = 3;

pub(super) fn write(table: &Table, progress: &Progress) -> Result<Tidying> {
    let mut trial = Trial::new(table, progress);
    let mut survey = Survey::of(table, progress)?;
    let (mut verdicts, mut beside) = (Vec::new(), None);
    for _ in 0..MOST_ROUNDS {
        let filled = survey.filled_columns();
        beside = survey.first_beside(&filled);
        let steps_before = trial.steps.len();
        let may_name = steps_before == 0 && survey.is_bare();
        reshape(&mut trial, &survey, &filled)?;
        verdicts = numbers::judge(&trial.table, progress)?;
        make_numbers(&mut trial, &verdicts, may_name)?;
        if trial.steps.len() == steps_before {
            break;
        }
        survey = Survey::of(&trial.table, progress)?;
        if survey.is_bare() {
            break;
        }
    }
    Ok(Tidying {
        advice: advice::on(&trial, &survey, &verdicts, beside)?,
        steps: trial.steps,
    })
}

/// Every step but those for numbers. `filled` are the columns that are not blank.
fn reshape(trial: &mut Trial, survey: &Survey, filled: &[u32]) -> Result<()> {
    let (sheet, header) = (&survey.sheet, survey.header);
    let mut rows =
        sheet.between(header.last + 1, survey.last).count() as u32 + u32::from(!filled.is_empty());
    let mut labels = None;
    if let Some(columns) = &survey.columns {
        delete_title(trial, sheet, header.first)?;
        delete_notes(trial, sheet, columns, header, survey.last)?;
        if let Some(body) = Span::new(header.last + 1, survey.last) {
            rows -= wrapped::join_labels(trial, sheet, body, header.first - 1)?;
        }
        if !survey.has_flat_header() {
            labels = Some(filled.partition_point(|&col| col < columns.first_value) as u32);
        }
    }
    delete_blank(trial, Dimension::Col, filled.len() as u32)?;
    trim_values(trial)?;
    if let Some(labels) = labels {
        flatten_header(trial, header.len(), labels)?;
    }
    delete_blank(trial, Dimension::Row, rows)?;
    fill_merges(trial)
}

fn delete_title(trial: &mut Trial, sheet: &Sheet, top: u32) -> Result<()> {
    let Some(rows) = Span::new(1, top - 1) else {
        return Ok(());
    };
    let conditions = landmarks::of_row(sheet, sheet.row(top));
    delete_by(
        trial,
        rows,
        "BEFORE",
        &conditions,
        deletion(sheet, rows, "above the header"),
    )
}

fn delete_notes(
    trial: &mut Trial,
    sheet: &Sheet,
    columns: &Columns,
    header: Span,
    last: u32,
) -> Result<()> {
    let Some(first_note) = sheet.below(last).next() else {
        return Ok(());
    };
    // The rows from `first` on, as they stand without the title, and their summary.
    let from = |first: u32| {
        let rows = Span::between(first, sheet.height());
        (
            rows.moved_to(first + 1 - header.first),
            deletion(sheet, rows, "below the table"),
        )
    };
    let (rows, summary) = from(last + 1);
    let lines = landmarks::of_notes(sheet, columns, Span::between(header.last + 1, last));
    if trial.delete_rows(rows, lines, &summary)? {
        return Ok(());
    }
    let (rows, summary) = from(first_note.number);
    delete_by(
        trial,
        rows,
        "FROM",
        &landmarks::of_first_note(sheet, first_note),
        summary,
    )
}

/// Deletes `rows` by the first of `conditions` that picks just them, or else by number.
fn delete_by(
    trial: &mut Trial,
    rows: Span,
    keyword: &str,
    conditions: &[String],
    summary: String,
) -> Result<()> {
    let lines = conditions
        .iter()
        .map(|condition| format!("DELETE ROWS {keyword} {condition}"));
    if trial.delete_rows(rows, lines, &summary)? {
        return Ok(());
    }
    trial.make(
        &format!("DELETE ROW {}", Dimension::Row.span_label(rows)),
        summary,
    )
}

/// `deleted 3 rows above the header, with "Sales" and 1 more value`.
fn deletion(sheet: &Sheet, rows: Span, place: &str) -> String {
    let mut values = sheet.within(rows).flat_map(Row::own);
    let lost = values.next().map(|first| {
        let first = brief(&trim(&sheet.text(first)));
        match values.count() {
            0 => format!(", with {first}"),
            more => format!(", with {first} and {}", count(more, "more value")),
        }
    });
    format!(
        "deleted {} {place}{}",
        count(rows.len(), "row"),
        lost.unwrap_or_default()
    )
}

/// `filled` is how many of the lines are not blank.
fn delete_blank(trial: &mut Trial, dimension: Dimension, filled: u32) -> Result<()> {
    let lines = trial.table.used().along(dimension);
    if lines <= filled {
        return Ok(());
    }
    let blank = count(lines - filled, &format!("blank {}", dimension.noun()));
    let line = format!("DELETE {} BLANK", dimension.pick("ROWS", "COLS"));
    trial.make(&line, format!("deleted {blank}"))
}

fn trim_values(trial: &mut Trial) -> Result<()> {
    let table = &trial.table;
    let (mut is_padded, mut padded) = (TextMap::new(table.pool()), 0);
    for (piece, id) in table
        .used()
        .rect()
        .into_iter()
        .flat_map(|used| table.values(used))
    {
        trial.progress.check()?;
        let texts = table.pool().texts();
        if *is_padded.get_or_insert_with(id, || trim(texts.get(id)) != texts.get(id)) {
            padded += piece.area();
        }
    }
    if padded == 0 {
        return Ok(());
    }
    trial.make("TRIM", format!("trimmed {}", count(padded, "cell")))
}

fn flatten_header(trial: &mut Trial, rows: u32, labels: u32) -> Result<()> {
    let header = Sheet::top(&trial.table, rows, trial.progress)?;
    for range in spread::gaps(&header, labels) {
        let summary = format!("spread the names in {range} over their columns");
        trial.make(&format!("FILL RIGHT {range}"), summary)?;
    }
    let summary = match rows {
        1 => "gave each column a name of its own".into(),
        _ => format!("joined {rows} header rows into one"),
    };
    let rows = Dimension::Row.span_label(Span::between(1, rows));
    trial.make(&format!("HEADER {rows}"), summary)
}

fn fill_merges(trial: &mut Trial) -> Result<()> {
    let used = trial.table.used().rect();
    match used.map_or(0, |used| trial.table.merges(&used.into()).len()) {
        0 => Ok(()),
        merges => trial.make(
            "UNMERGE all fill",
            format!("filled {}", count(merges, "merge")),
        ),
    }
}

/// `may_name` is whether the table was bare all along, so that no revert can take its names away.
fn make_numbers(trial: &mut Trial, verdicts: &[Verdict], may_name: bool) -> Result<()> {
    for point in ['.', ','] {
        let is_sure = |col: u32| verdicts[col as usize - 1] == Verdict::Sure(point);
        let is_harmless =
            |&col: &u32| is_sure(col) || verdicts[col as usize - 1] == Verdict::Native;
        let harmless = (1..=verdicts.len() as u32).filter(is_harmless);
        for run in Span::coalesce(harmless.map(Span::one)) {
            let sure: Vec<u32> = run.iter().filter(|&col| is_sure(col)).collect();
            let Some((&first, &last)) = sure.first().zip(sure.last()) else {
                continue;
            };
            let cols = Span::between(first, last);
            let range = by_name(&trial.table, cols).filter(|_| may_name);
            if range.is_none() && verdicts.contains(&Verdict::Padded) {
                // Next month the letters may stand for the column of codes.
                let guard = format!(r"EXPECT {} !~ ^0\d", by_letter(cols));
                trial.make(
                    &guard,
                    "made sure that no code such as 007 becomes a number".into(),
                )?;
            }
            let line = number_line(&range.unwrap_or_else(|| by_letter(cols)), point, &[]);
            trial.make(&line, format!("made numbers of {}", columns_named(cols)))?;
        }
    }
    Ok(())
}
