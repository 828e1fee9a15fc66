//! Adding records to a csv or tsv file, in the dialect in which it was saved.
//!
//! The old rows and the new ones go into a draft, which then takes the file's place. So a crash
//! leaves the old file. The file is locked meanwhile, so two runs at once take turns.

use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::addition::{Addition, key_column};
use super::delimited::{LineWriter, without_guard};
use super::options::ExportOptions;
use super::records::{Records, WriteFailure};
use super::schema::{self, FieldType, shown};
use super::{Exported, waiting};
use crate::base::atomic::Draft;
use crate::base::error::Error;
use crate::base::files;
use crate::base::text::brief;
use crate::formats::import::{SavedLine, SavedText};

/// Makes the file if there is none.
pub(super) fn append(
    records: &Records,
    path: &Path,
    delimiter: u8,
    options: &ExportOptions,
) -> Result<Exported, WriteFailure> {
    let types = schema::types_of(records)?;
    key_column(&records.names, options)?;
    if records.names.iter().all(String::is_empty) {
        let error = Error::new("row 1 is empty, so there is no header to match the columns by");
        return Err(error.with_hint("`tidy` brings a header there").into());
    }
    loop {
        let mut old = waiting::for_lock(path, records.progress, || try_lock(path))?;
        let mut draft = Draft::new(path)?;
        let saved = old.as_ref();
        let saved = saved.map(|file| SavedText::open(file, path, delimiter, &records.names));
        let outcome = match saved.transpose()?.flatten() {
            Some(saved) => extend(saved, path, records, &types, options, draft.file())?,
            None => Exported {
                warnings: write(records, delimiter, options, draft.file())?,
                ..Exported::default()
            },
        };
        records.progress.check()?;
        let placed = match old {
            Some(_) => draft.replace_open(&mut old),
            None => draft.create(),
        };
        match placed {
            // Another run has made the file meanwhile.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            placed => return Ok(placed.map(|_| outcome)?),
        }
    }
}

/// `None` if another run has the lock, and `Some(None)` if there is no file.
fn try_lock(path: &Path) -> Result<Option<Option<File>>, WriteFailure> {
    // NFS gives an exclusive lock only to a writer.
    let file = match File::options().read(true).write(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(None)),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => File::open(path)?,
        opened => opened?,
    };
    // A lock stays with the old file when another is renamed into its place.
    Ok(match file.try_lock() {
        Err(TryLockError::WouldBlock) => None,
        _ => files::is_at(&file, path).then_some(Some(file)),
    })
}

/// Writes the records alone, under their header. Returns the warnings.
pub(super) fn write(
    records: &Records,
    delimiter: u8,
    options: &ExportOptions,
    out: &mut dyn Write,
) -> Result<Vec<String>, WriteFailure> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    if options.bom {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut lines = LineWriter::new(delimiter, "\n", records.names.len(), options.verbatim);
    let mut row = 1;
    lines.write(row, &records.names, &mut out)?;
    records.visit_rows(|texts| {
        row = row.saturating_add(1);
        Ok(lines.write(row, texts, &mut out)?)
    })?;
    out.flush()?;
    Ok(Vec::from_iter(lines.warning()))
}

/// Writes the rows of `saved` that stay, and then the records.
fn extend(
    mut saved: SavedText<&File>,
    path: &Path,
    records: &Records,
    types: &[FieldType],
    options: &ExportOptions,
    out: &mut File,
) -> Result<Exported, WriteFailure> {
    let mut line = SavedLine::default();
    saved.read_line(&mut line)?;
    let old_names: Vec<String> = line.fields().map(|it| without_guard(it).into()).collect();
    let (old_width, output) = (old_names.len(), path.display().to_string());
    let mut addition = Addition::new(records, types, (output, old_names), options)?;
    let (names, places) = (addition.names.clone(), addition.places.clone());
    let is_decimal = |&(_, &it): &(_, &FieldType)| it == FieldType::Decimal;
    let decimals = places.iter().zip(types).filter(is_decimal);
    let decimal_places: Vec<usize> = decimals.filter_map(|(&place, _)| place).collect();

    let mut out = BufWriter::with_capacity(1 << 16, out);
    let (delimiter, end) = (saved.delimiter, saved.line_end);
    if options.bom && !saved.opening.starts_with('\u{feff}') {
        out.write_all("\u{feff}".as_bytes())?;
    }
    out.write_all(saved.opening.as_bytes())?;
    let mut lines = LineWriter::new(delimiter, end, names.len(), options.verbatim);
    out.write_all(line.spelling().as_bytes())?;
    if names.len() > old_width {
        out.write_all(&[delimiter])?;
        lines.write(1, &names[old_width..], &mut out)?;
    } else {
        out.write_all(end.as_bytes())?;
    }

    let (mut row, mut removed, mut blank_lines) = (1u32, 0, 0);
    while saved.read_line(&mut line)? {
        records.progress.check()?;
        // Blank lines are no rows. Those at the end go, so that the new rows follow the old.
        if line.spelling().is_empty() {
            blank_lines += 1;
            continue;
        }
        if !addition.keeps(|place| without_guard(line.field(place)).into())? {
            removed += 1;
            continue;
        }
        for &place in &decimal_places {
            check_decimal_mark(line.field(place), &names[place], path)?;
        }
        out.write_all(end.repeat(blank_lines).as_bytes())?;
        row = row.saturating_add(std::mem::take(&mut blank_lines) as u32 + 1);
        out.write_all(line.spelling().as_bytes())?;
        if names.len() > old_width {
            if line.fields().skip(old_width).any(|text| !text.is_empty()) {
                let path = path.display();
                let cause = format!("row {row} of {path} has a value where a new column would go");
                return Err(Error::new(cause)
                    .with_hint("give that column a name")
                    .into());
            }
            out.write_all(&vec![delimiter; names.len().saturating_sub(line.width())])?;
        }
        out.write_all(end.as_bytes())?;
    }
    addition.check_is_new(records)?;

    records.visit_rows(|texts| {
        let mut placed = smallvec::SmallVec::<[&str; 32]>::from_elem("", names.len());
        for (text, place) in texts.iter().zip(&places) {
            if let Some(place) = *place {
                placed[place] = text;
            }
        }
        row = row.saturating_add(1);
        Ok(lines.write(row, &placed, &mut out)?)
    })?;
    out.flush()?;
    Ok(Exported {
        warnings: Vec::from_iter(lines.warning()),
        removed,
        ..Exported::default()
    })
}

/// Refuses to put `2.5` under an old value such as `1,5`. Whoever reads that column by its commas
/// would take the new value for a text or a date.
fn check_decimal_mark(old: &str, name: &str, path: &Path) -> Result<(), Error> {
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    match old.trim_start_matches('-').split_once(',') {
        Some((whole, rest)) if is_number(whole) && is_number(rest) && rest.len() != 3 => {
            let (path, old, name) = (path.display(), brief(old), shown(name));
            let cause =
                format!("{path} has {old} in {name}, and the table has decimal points there");
            Err(Error::new(cause).with_hint(format!("`SUB \\. , {name}` makes commas of them")))
        }
        _ => Ok(()),
    }
}
