//! Reading a text file line by line with its spelling, so that rows can be added to it in its own
//! dialect. It may have any number of rows.

use std::io::{Chain, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use foldhash::HashSet;

use super::delimiter::declared;
use super::fields::{LOOKAHEAD, Quoting, field, line_end, unclosed_quote};
use crate::base::error::{Error, Result};
use crate::formats::import::input::HEAD;
use crate::formats::import::kind::{self, FileKind};
use crate::formats::import::text::TextWindow;
use crate::syntax::loosely;
use crate::table::{EditError, ImportOptions};
use crate::values::MAX_VALUE;

pub(crate) struct SavedText<R> {
    /// What stands before the header: a byte-order mark, a line such as `sep=;`, or blank lines.
    pub(crate) opening: String,
    pub(crate) delimiter: u8,
    pub(crate) line_end: &'static str,
    name: String,
    window: TextWindow<Chain<Cursor<Vec<u8>>, R>>,
    at: usize,
}

/// One row, which takes several lines if a value does.
#[derive(Default)]
pub(crate) struct SavedLine {
    spelling: String,
    /// The values end to end, and where each ends.
    joined: String,
    ends: Vec<usize>,
}

impl<R: Read> SavedText<R> {
    /// `None` if it has no rows. Its delimiter is the one that finds the most of `names` in its
    /// first row, and `usual` if that is as good as any.
    pub(crate) fn open(
        mut input: R,
        path: &Path,
        usual: u8,
        names: &[String],
    ) -> Result<Option<Self>> {
        let (name, mut head) = (path.display().to_string(), Vec::new());
        let read = input.by_ref().take(HEAD).read_to_end(&mut head);
        read.map_err(|error| Error::io("read", path, &error))?;
        if head.is_empty() {
            return Ok(None);
        }
        let kind = kind::of(&head, &name, &ImportOptions::default());
        let mark = Encoding::for_bom(&head).map(|(encoding, _)| encoding);
        if !matches!(kind, Ok(FileKind::Delimited(_))) {
            let cause = format!("{name} is no csv or tsv file, so rows cannot be added to it");
            return Err(Error::new(cause).with_hint("choose another name"));
        } else if mark.is_some_and(|encoding| encoding != UTF_8) {
            return Err(not_utf_8(Error::new("it is UTF-16 text"), &name));
        }
        let window = TextWindow::new(Cursor::new(head).chain(input), UTF_8);
        let window = window.map_err(|error| not_utf_8(error, &name))?;
        let (declared, rest) = declared(window.text());
        let rest = rest.trim_start_matches(['\r', '\n']);
        if rest.is_empty() && window.is_last() {
            return Ok(None);
        }
        let names: HashSet<String> = names.iter().map(|name| loosely(name)).collect();
        let fit = |&delimiter: &u8| {
            let (fields, _) = first_row(rest, delimiter);
            let found = fields.iter().filter(|it| names.contains(&loosely(it)));
            (
                found.count(),
                delimiter == usual && fields.len() > 1,
                fields.len(),
            )
        };
        // Of equal ones, the last is taken.
        let best = [b'|', b'\t', b';', b',', usual].into_iter().max_by_key(fit);
        let delimiter = declared.or(best).unwrap_or(usual);
        let at = window.text().len() - rest.len();
        let mark = if mark.is_some() { "\u{feff}" } else { "" };
        Ok(Some(SavedText {
            opening: [mark, &window.text()[..at]].concat(),
            delimiter,
            line_end: first_row(rest, delimiter).1,
            name,
            window,
            at,
        }))
    }

    /// Reads the next row into `line`, and says whether there was one.
    pub(crate) fn read_line(&mut self, line: &mut SavedLine) -> Result<bool> {
        line.spelling.clear();
        line.joined.clear();
        line.ends.clear();
        loop {
            if !self.window.is_last() && self.at + LOOKAHEAD >= self.window.text().len() {
                let before = self.at.saturating_sub(MAX_VALUE);
                let dropped = self.window.text().floor_char_boundary(before);
                let advanced = self.window.advance(dropped);
                advanced.map_err(|error| not_utf_8(error, &self.name))?;
                self.at -= dropped;
            }
            let (text, start) = (self.window.text(), self.at);
            if start == text.len() && line.ends.is_empty() {
                return Ok(false);
            }
            let field = field(text, start, self.delimiter);
            if field.quoting == Quoting::Unclosed {
                let error = unclosed_quote(self.window.line_at(start), self.window.is_last());
                return Err(error.at(&self.name));
            } else if field.length >= LOOKAHEAD - 2 {
                return Err(Error::from(EditError::ValueTooLong).at(&self.name));
            }
            line.joined.push_str(&field.value);
            line.ends.push(line.joined.len());
            self.at += field.length;
            let ending = line_end(&text.as_bytes()[self.at..]);
            let is_last = ending > 0 || self.at == text.len();
            self.at += usize::from(!is_last);
            line.spelling.push_str(&text[start..self.at]);
            self.at += ending;
            if is_last {
                return Ok(true);
            }
        }
    }
}

impl SavedLine {
    /// As it stands in the file, without its line end.
    pub(crate) fn spelling(&self) -> &str {
        &self.spelling
    }

    pub(crate) fn width(&self) -> usize {
        self.ends.len()
    }

    /// A row is empty past its last field.
    pub(crate) fn field(&self, index: usize) -> &str {
        self.ends.get(index).map_or("", |&end| {
            let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
            &self.joined[start..end]
        })
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|index| self.field(index))
    }
}

/// The values of the row that `text` starts with, and its line end.
fn first_row(text: &str, delimiter: u8) -> (Vec<String>, &'static str) {
    let (mut values, mut at) = (Vec::new(), 0);
    loop {
        let field = field(text, at, delimiter);
        values.push(field.value.into_owned());
        at += field.length;
        match text.as_bytes()[at..] {
            [b'\r', b'\n', ..] => return (values, "\r\n"),
            [b'\r', ..] => return (values, "\r"),
            [b'\n', ..] | [] => return (values, "\n"),
            _ => at += 1,
        }
    }
}

fn not_utf_8(error: Error, name: &str) -> Error {
    error.at(name).with_hint(
        "rows are added only to UTF-8 text; save it as that, or convert it with cellog and --encoding",
    )
}
