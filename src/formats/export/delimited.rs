//! Writing csv and tsv, so that a spreadsheet runs nothing and `import` reads back the same.

use std::io::{self, Write};

use super::job::ExportJob;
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
    let cols = job.used.cols as usize;
    let mut lines = LineWriter::new(delimiter, "\n", cols, job.options.verbatim);
    job.visit_plain_rows(|row, cells| lines.write(row, cells, out))?;
    warnings.extend(lines.warning());
    Ok(())
}

/// Writes rows in one dialect, and counts the values that it guards with a `'`.
pub(super) struct LineWriter {
    delimiter: u8,
    line_end: &'static str,
    is_lone_column: bool,
    is_verbatim: bool,
    /// For each byte, whether a value that has it is quoted.
    needs_quotes: [bool; 256],
    guarded: u64,
    first_guarded: Option<Cell>,
    /// Scratch space.
    line: Vec<u8>,
}

impl LineWriter {
    pub(super) fn new(delimiter: u8, line_end: &'static str, cols: usize, verbatim: bool) -> Self {
        // Another dialect's delimiter is quoted wherever a reader that has to guess could split at it.
        let others: &[u8] = match delimiter {
            _ if cols == 1 => b",;|",
            b'\t' => b"",
            b';' => b";",
            _ => b",;",
        };
        let is_special =
            |byte| byte == delimiter || b"\"\r\n\t".contains(&byte) || others.contains(&byte);
        LineWriter {
            delimiter,
            line_end,
            is_lone_column: cols == 1,
            is_verbatim: verbatim,
            needs_quotes: std::array::from_fn(|byte| is_special(byte as u8)),
            guarded: 0,
            first_guarded: None,
            line: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn write(
        &mut self,
        row: u32,
        texts: &[impl AsRef<str>],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let has_own_rules = row == 1 || self.is_lone_column;
        if !has_own_rules && self.join_if_plain(texts) {
            return out.write_all(&self.line);
        }
        for (col, text) in (1..).zip(texts) {
            let text = text.as_ref();
            let is_guarded = !self.is_verbatim && is_formula(text);
            if is_guarded {
                self.guarded += 1;
                self.first_guarded.get_or_insert(Cell { row, col });
            }
            // A blank line would be no row to most readers.
            let is_quoted = text.bytes().fold(false, |any, byte| {
                any | self.needs_quotes[usize::from(byte)]
            }) || (self.is_lone_column && text.is_empty())
                || ((row, col) == (1, 1) && misleads_at_start(text));
            if col > 1 {
                out.write_all(&[self.delimiter])?;
            }
            write_field(out, text, is_guarded, is_quoted)?;
        }
        out.write_all(self.line_end.as_bytes())
    }

    pub(super) fn warning(&self) -> Option<String> {
        let (values, cell) = (count(self.guarded, "value"), self.first_guarded?);
        Some(format!(
            "put ' before {values} that a spreadsheet would run as a formula (the first at {cell}); --verbatim turns that off"
        ))
    }

    /// Makes the line of a row in which no value needs quotes or a guard, as in most, and says if it is one.
    #[inline]
    fn join_if_plain(&mut self, texts: &[impl AsRef<str>]) -> bool {
        self.line.clear();
        let mut has_formula = false;
        for text in texts {
            self.line.extend_from_slice(text.as_ref().as_bytes());
            self.line.push(self.delimiter);
            has_formula |= is_formula(text.as_ref());
        }
        let special = self
            .line
            .iter()
            .map(|&it| usize::from(self.needs_quotes[usize::from(it)]));
        let has_only_delimiters = special.sum::<usize>() == texts.len();
        self.line.pop();
        self.line.extend_from_slice(self.line_end.as_bytes());
        has_only_delimiters && !has_formula
    }
}

/// The value that a field stands for, if an export has put a `'` before it.
pub(super) fn without_guard(field: &str) -> &str {
    let value = field.strip_prefix('\'');
    value.filter(|value| is_formula(value)).unwrap_or(field)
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
