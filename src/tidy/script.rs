//! The steps, in order. One that would change nothing is left out.
//!
//! The order lets each be reverted alone: no later step needs a name that an earlier one makes.

use super::columns::Columns;
use super::landmarks::{self, letter};
use super::numbers::{self, Verdict};
use super::sheet::{Row, Sheet};
use super::trial::Trial;
use super::{Tidying, advice, header, notes, tiers, wrapped};
use crate::error::Result;
use crate::phrase::count;
use crate::progress::Progress;
use crate::syntax::{bracketed, headers, spell_name};
use crate::table::{Dimension, Span, Table, TextMap};
use crate::text::brief;
use crate::value::trim;

pub(super) fn write(table: &Table, progress: &Progress) -> Result<Tidying> {
    let mut trial = Trial::new(table, progress);
    let sheet = Sheet::of(table, progress)?;
    let columns = Columns::of(&sheet);
    let first = sheet.rows().next().map_or(1, |row| row.number);
    let mut header = Span::one(first);
    let mut kept = Span::between(1, sheet.height().max(1));
    if let Some(columns) = &columns {
        header = header::find(&sheet, columns);
        kept = Span::between(
            header.first,
            notes::last_row(&sheet, columns, header).max(header.last),
        );
        delete_title(&mut trial, &sheet, header.first)?;
        delete_notes(&mut trial, &sheet, columns, header, kept.last)?;
    }
    let filled = filled_columns(&sheet, kept);
    let beside = columns
        .as_ref()
        .and_then(|columns| first_beside(&filled, columns));
    let labels = columns.map_or(1, |columns| {
        filled.partition_point(|&col| col < columns.first_value)
    });
    let height = trial.table.used().rows;
    if let Some(body) = Span::new(header.last + 1, kept.last) {
        wrapped::join_labels(&mut trial, &sheet, body, kept.first - 1)?;
    }
    let joined = height - trial.table.used().rows;
    let body_rows = sheet.between(header.last + 1, kept.last).count() as u32 - joined;
    let has_header_merge = header.iter().any(|row| sheet.row(row).has_merge());
    let has_header = !filled.is_empty();
    drop(sheet);

    delete_blank(&mut trial, Dimension::Col, filled.len() as u32)?;
    trim_values(&mut trial)?;
    let is_flattened = kept.first == header.first && (header.len() > 1 || has_header_merge);
    if is_flattened {
        flatten_header(&mut trial, header.len(), labels as u32)?;
    }
    delete_blank(
        &mut trial,
        Dimension::Row,
        body_rows + u32::from(has_header),
    )?;
    fill_merges(&mut trial)?;
    let verdicts = numbers::judge(&trial.table, progress)?;
    make_numbers(&mut trial, &verdicts, header.last == 1 && !is_flattened)?;
    Ok(Tidying {
        advice: advice::on(&trial, &verdicts, beside)?,
        steps: trial.steps,
    })
}

fn delete_title(trial: &mut Trial, sheet: &Sheet, top: u32) -> Result<()> {
    let Some(rows) = Span::new(1, top - 1) else {
        return Ok(());
    };
    let conditions = landmarks::of_row(sheet, sheet.row(top));
    let lines: Vec<String> = conditions
        .iter()
        .map(|it| format!("DELETE ROWS BEFORE {it}"))
        .collect();
    trial.delete_rows(rows, &lines, deletion(sheet, rows, "above the header"))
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
    let summary = deletion(
        sheet,
        Span::between(last + 1, sheet.height()),
        "below the table",
    );
    let as_now =
        |first: u32| Span::between(first + 1 - header.first, sheet.height() + 1 - header.first);
    for line in landmarks::of_notes(sheet, columns, Span::between(header.last + 1, last)) {
        if trial.deletes(&line, &[as_now(last + 1)])? {
            return trial.make(&line, summary);
        }
    }
    let conditions = landmarks::of_first_note(sheet, first_note);
    let lines: Vec<String> = conditions
        .iter()
        .map(|it| format!("DELETE ROWS FROM {it}"))
        .collect();
    let summary = deletion(
        sheet,
        Span::between(first_note.number, sheet.height()),
        "below the table",
    );
    trial.delete_rows(as_now(first_note.number), &lines, summary)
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

/// The columns that are not blank within `rows`.
fn filled_columns(sheet: &Sheet, rows: Span) -> Vec<u32> {
    let mut is_filled = vec![false; sheet.cols() as usize + 1];
    for entry in sheet.within(rows).flat_map(Row::own) {
        is_filled[entry.col() as usize] = true;
    }
    (1..=sheet.cols())
        .filter(|&col| is_filled[col as usize])
        .collect()
}

/// Where the columns that follow a blank one, and are mostly empty, will start once that is gone.
fn first_beside(filled: &[u32], columns: &Columns) -> Option<u32> {
    let last_usual = filled.iter().rposition(|&col| columns.is_usual(col))?;
    let gap = filled[last_usual..]
        .windows(2)
        .position(|pair| pair[1] > pair[0] + 1)?;
    Some((last_usual + gap + 2) as u32)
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
    for range in tiers::gaps(&header, labels) {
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

/// `may_name` is whether row 1 was the header all along.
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
            let line = number_line(&range.unwrap_or_else(|| by_letter(cols)), point, &[]);
            let plural = if cols.len() == 1 { "" } else { "s" };
            let summary = format!(
                "made numbers of column{plural} {}",
                Dimension::Col.span_label(cols)
            );
            trial.make(&line, summary)?;
        }
    }
    Ok(())
}

pub(super) fn number_line(range: &str, point: char, missing: &[String]) -> String {
    let decimal = if point == ',' { " --decimal ," } else { "" };
    let missing: String = missing
        .iter()
        .map(|it| format!(" --missing {}", spell_name(it)))
        .collect();
    format!("NUMBER {range}{decimal}{missing}")
}

/// The columns below their header.
pub(super) fn by_letter(cols: Span) -> String {
    format!("{}2:{}", letter(cols.first), letter(cols.last))
}

/// `[Apr]:[Dec]`, if both ends have a short name that no other column has.
pub(super) fn by_name(table: &Table, cols: Span) -> Option<String> {
    let name_of = |col| {
        let (_, name) = headers(table).find(|&(other, _)| other == col)?;
        let is_unique = headers(table).filter(|&(_, other)| other == name).count() == 1;
        let name = bracketed(table.pool().texts().get(name));
        (is_unique && name.len() <= 80).then_some(name)
    };
    match cols.len() {
        1 => name_of(cols.first),
        _ => Some(format!("{}:{}", name_of(cols.first)?, name_of(cols.last)?)),
    }
}
