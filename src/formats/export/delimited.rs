//! Writing csv and tsv, so that a spreadsheet runs nothing and `import` reads back the same.

use std::io::{self, Write};

use super::job::{ExportCell, ExportJob};
use crate::base::phrase::count;
use crate::table::Cell;

pub(super) fn write(
    job: &ExportJob,
    delimiter: u8,
    out: &mut impl Write,
    warnings: &mut Vec<String>,
) -> io::Result<()> {
    if job.options.bom {
        out.write_all("\u{feff}".as_bytes())?;
    }
    // Another dialect's delimiter is quoted wherever a reader that has to guess could split at it.
    let is_lone_column = job.used.cols == 1;
    let special: &[u8] = match delimiter {
        _ if is_lone_column => b"\"\r\n\t,;|",
        b',' => b"\"\r\n\t,;",
        _ => b"\"\r\n\t",
    };
    let needs_quotes: [bool; 256] = std::array::from_fn(|byte| special.contains(&(byte as u8)));
    let (mut guarded, mut first_guarded) = (0u64, None);
    let mut line = Vec::new();
    job.visit_plain_rows(|row, entries| {
        let has_own_rules = row == 1 || is_lone_column;
        if !has_own_rules && join_if_plain(entries, delimiter, &needs_quotes, &mut line) {
            return out.write_all(&line);
        }
        for (col, entry) in (1..).zip(entries) {
            let text = entry.text;
            let is_guarded = !job.options.verbatim && is_formula(text);
            if is_guarded {
                guarded += 1;
                first_guarded.get_or_insert(Cell { row, col });
            }
            // A blank line would be no row to most readers.
            let is_quoted = text
                .bytes()
                .fold(false, |any, byte| any | needs_quotes[usize::from(byte)])
                || (is_lone_column && text.is_empty())
                || ((row, col) == (1, 1) && misleads_at_start(text));
            write_field(out, text, is_guarded, is_quoted)?;
            out.write_all(&[if col < job.used.cols {
                delimiter
            } else {
                b'\n'
            }])?;
        }
        Ok(())
    })?;
    if let Some(cell) = first_guarded {
        let values = count(guarded, "value");
        warnings.push(format!("put ' before {values} that a spreadsheet would run as a formula (the first at {cell}); --verbatim turns that off"));
    }
    Ok(())
}

/// Makes `line` of a row in which no value needs quotes or a guard, as in most, and says if it is one.
#[inline]
fn join_if_plain(
    entries: &[ExportCell],
    delimiter: u8,
    needs_quotes: &[bool; 256],
    line: &mut Vec<u8>,
) -> bool {
    let length = entries.iter().map(|entry| entry.text.len() + 1).sum();
    line.resize(length, 0);
    let (mut rest, mut is_plain) = (&mut line[..], true);
    for entry in entries {
        let field;
        (field, rest) = rest.split_at_mut(entry.text.len() + 1);
        for (place, byte) in field.iter_mut().zip(entry.text.bytes()) {
            *place = byte;
            is_plain &= !needs_quotes[usize::from(byte)];
        }
        field[entry.text.len()] = if rest.is_empty() { b'\n' } else { delimiter };
        is_plain &= !is_formula(entry.text);
    }
    is_plain
}

#[inline]
fn write_field(
    out: &mut impl Write,
    text: &str,
    is_guarded: bool,
    is_quoted: bool,
) -> io::Result<()> {
    if is_quoted {
        out.write_all(b"\"")?;
    }
    if is_guarded {
        out.write_all(b"'")?;
    }
    if !is_quoted {
        return out.write_all(text.as_bytes());
    }
    if text.bytes().any(|byte| byte == b'"') {
        out.write_all(text.replace('"', "\"\"").as_bytes())?;
    } else {
        out.write_all(text.as_bytes())?;
    }
    out.write_all(b"\"")
}

/// Whether a file that starts with `text` could be taken for something else: one with a byte-order
/// mark or a `sep=` line, a web page, JSON, a PDF or an archive.
fn misleads_at_start(text: &str) -> bool {
    let start = text.trim_start();
    start.starts_with(['\u{feff}', '<', '{'])
        || ["sep=", "[[", "[{", "%PDF-", "PK\u{3}"].iter().any(|mark| {
            start
                .get(..mark.len())
                .is_some_and(|own| own.eq_ignore_ascii_case(mark))
        })
}

/// Whether `text` could make a spreadsheet that opens the file call something. After a sign that
/// takes a name, so `-$4.00` and `+82-10-1234-5678` cannot.
#[inline]
fn is_formula(text: &str) -> bool {
    if text
        .as_bytes()
        .first()
        .is_none_or(u8::is_ascii_alphanumeric)
    {
        return false;
    }
    // A reader drops a byte-order mark, and may drop white space.
    let start = text.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '\u{feff}');
    match start.split_at_checked(1) {
        Some(("=" | "@", rest)) => !rest.is_empty(),
        Some(("+" | "-", rest)) => {
            rest.contains(char::is_alphabetic) && !text.parse::<f64>().is_ok_and(f64::is_finite)
        }
        _ => false,
    }
}
