//! Reading words as cells, ranges, values, steps, paths and options.

use super::catalog::Spec;
use super::step::StepName;
use super::words::Word;
use crate::error::{Error, Result};
use crate::phrase::nearest;
use crate::table::{Cell, Dimension, Pool, Range, Rect, Span, Value, column_number};
use crate::text::EMPTY;

/// The words after a command's name.
pub(super) struct Arguments<'a> {
    pub(super) spec: &'static Spec,
    pub(super) words: &'a [Word<'a>],
    pub(super) pool: &'a Pool,
}

/// The options of a command, with the values of those that take one.
pub(super) struct Options(Vec<(&'static str, String)>);

impl Options {
    pub(super) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(given, _)| *given == name)
    }

    pub(super) fn get<T>(
        &self,
        name: &str,
        parse: impl Fn(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        self.0
            .iter()
            .rfind(|(given, _)| *given == name)
            .map(|(_, value)| parse(value))
            .transpose()
    }
}

impl<'a> Arguments<'a> {
    /// The error for a wrong number of words.
    #[cold]
    pub(super) fn misuse(&self) -> Error {
        let problem = if self.words.is_empty() {
            "needs more"
        } else {
            "does not take these"
        };
        self.with_usage(Error::new(format!("{} {problem} words", self.spec.name)))
    }

    /// The error for more words than a command with a value or a path takes.
    #[cold]
    pub(super) fn too_many(&self, noun: &str) -> Error {
        self.suggest_quotes(
            Error::new(format!("too many words for {}", self.spec.name)),
            noun,
        )
    }

    pub(super) fn suggest_quotes(&self, error: Error, noun: &str) -> Error {
        if self
            .words
            .iter()
            .any(|word| word.raw.starts_with(['“', '\'']))
        {
            return error.with_hint(format!(
                "quote the {noun} with straight double quotes, as in \"two words\""
            ));
        }
        error.with_hint(format!(
            "quote the {noun} if it has spaces, as in \"two words\"\nusage: {}",
            self.spec.usage()
        ))
    }

    #[cold]
    pub(super) fn expected(&self, what: &str, word: Word) -> Error {
        let shown: String = word.raw.chars().take(40).collect();
        self.with_usage(Error::new(format!("expected {what}, found `{shown}`")))
    }

    fn with_usage(&self, error: Error) -> Error {
        error.with_hint(format!("usage: {}", self.spec.usage()))
    }

    #[inline]
    pub(super) fn value(&self, word: Word) -> Result<Value> {
        if word.raw == EMPTY {
            Ok(None)
        } else {
            Ok(self.pool.intern(&word.text())?)
        }
    }

    /// A whole number. One too large for any table saturates.
    #[inline]
    pub(super) fn number(&self, word: Word, what: &str) -> Result<u32> {
        digits(word.raw).ok_or_else(|| self.expected(what, word))
    }

    pub(super) fn count(&self, word: Word) -> Result<u32> {
        digits(word.raw)
            .filter(|&count| count > 0)
            .ok_or_else(|| self.expected("a count from 1", word))
    }

    /// A count that may be left out.
    pub(super) fn optional_count(&self, words: &[Word]) -> Result<Option<u32>> {
        match *words {
            [] => Ok(None),
            [count] => self.count(count).map(Some),
            _ => Err(self.misuse()),
        }
    }

    #[inline]
    pub(super) fn row_col(&self, row: Word, col: Word) -> Result<Cell> {
        Ok(Cell {
            row: self.number(row, "a row number")?,
            col: self.number(col, "a column number")?,
        })
    }

    /// `B2`, or `2 2`.
    #[inline]
    pub(super) fn cell(&self, words: &[Word]) -> Result<Cell> {
        match *words {
            [row, col] => self.row_col(row, col),
            [name] => {
                let rect = Range::parse(name.raw)
                    .and_then(Range::closed)
                    .filter(|rect| rect.area() == 1);
                rect.map(Rect::top_left)
                    .ok_or_else(|| self.expected("a cell such as B2 or `2 2`", name))
            }
            _ => Err(self.misuse()),
        }
    }

    /// A range, or a cell as `2 2`.
    pub(super) fn range(&self, words: &[Word]) -> Result<Range> {
        match *words {
            [range] => Range::parse(range.raw).ok_or_else(|| {
                self.expected("a range such as B2, B2:D5, B:D, 2:5, B4:B or all", range)
            }),
            [row, _] if digits(row.raw).is_some() => Ok(Rect::from(self.cell(words)?).into()),
            _ => Err(self.misuse()),
        }
    }

    pub(super) fn optional_range(&self, words: &[Word]) -> Result<Option<Range>> {
        (!words.is_empty()).then(|| self.range(words)).transpose()
    }

    pub(super) fn dimension(&self, word: Word) -> Result<Dimension> {
        match word.raw.to_ascii_lowercase().as_str() {
            "row" | "rows" => Ok(Dimension::Row),
            "col" | "cols" | "column" | "columns" => Ok(Dimension::Col),
            _ => Err(self.expected("ROW or COL", word)),
        }
    }

    /// `3` or `3:5`; columns also as `C` or `C:E`.
    pub(super) fn lines(&self, dimension: Dimension, word: Word) -> Result<Span> {
        let line = |text| digits(text).or_else(|| dimension.pick(None, column_number(text)));
        let (first, last) = word.raw.split_once(':').unwrap_or((word.raw, word.raw));
        let span = line(first)
            .zip(line(last))
            .map(|(first, last)| Span::between(first, last));
        span.ok_or_else(|| {
            self.expected(
                dimension.pick("rows such as 3 or 3:5", "columns such as C or C:E"),
                word,
            )
        })
    }

    /// One step. A time may go without its quotes.
    pub(super) fn step(&self, words: &[Word]) -> Result<StepName> {
        let text = words
            .iter()
            .map(|word| word.text())
            .collect::<Vec<_>>()
            .join(" ");
        let name = text
            .strip_prefix('@')
            .map_or(&*text, |name| name.trim_matches('"'));
        if name.is_empty() {
            Err(self.misuse())
        } else {
            Ok(StepName::parse(name))
        }
    }

    /// The words before `@STEP`, and that step.
    #[inline]
    pub(super) fn before_step(&self) -> Result<(&'a [Word<'a>], Option<StepName>)> {
        match self
            .words
            .iter()
            .position(|word| matches!(word.raw.as_bytes(), [b'@', ..] | [b'"', b'@', ..]))
        {
            None => Ok((self.words, None)),
            Some(at) => Ok((&self.words[..at], Some(self.step(&self.words[at..])?))),
        }
    }

    /// One path, in which a leading `~/` is the home folder.
    pub(super) fn path(&self, words: &[Word]) -> Result<String> {
        match *words {
            [path] if path.raw != "\"\"" => {
                let path = path.text();
                let at_home = path
                    .strip_prefix("~/")
                    .and_then(|rest| std::env::home_dir()?.join(rest).to_str().map(String::from));
                Ok(at_home.unwrap_or_else(|| path.into()))
            }
            [] | [_] => Err(self.misuse()),
            _ => Err(self.too_many("path")),
        }
    }

    pub(super) fn optional_path(&self, words: &[Word]) -> Result<Option<String>> {
        (!words.is_empty()).then(|| self.path(words)).transpose()
    }

    /// Takes out the options that the catalog gives this command, as `--name value` or `--name=value`.
    pub(super) fn options(&self) -> Result<(Vec<Word<'a>>, Options)> {
        let (mut plain, mut options) = (Vec::new(), Vec::new());
        let mut words = self.words.iter().copied();
        while let Some(word) = words.next() {
            if !word.raw.starts_with("--") {
                plain.push(word);
                continue;
            }
            let (typed, attached) = word
                .raw
                .split_once('=')
                .map_or((word.raw, None), |(name, value)| (name, Some(value)));
            let known = self
                .spec
                .options()
                .find(|(name, _)| name.eq_ignore_ascii_case(typed));
            let (name, takes_value) = known.ok_or_else(|| self.unknown_option(typed))?;
            let value = match (takes_value, attached) {
                (false, None) => Some(String::new()),
                (false, Some(_)) => {
                    return Err(self.with_usage(Error::new(format!("{name} takes no value"))));
                }
                (true, Some(value)) => Some(value.trim_matches('"').into()),
                (true, None) => words.next().map(|value| value.text().into()),
            };
            options.push((
                name,
                value
                    .ok_or_else(|| self.with_usage(Error::new(format!("{name} needs a value"))))?,
            ));
        }
        Ok((plain, Options(options)))
    }

    fn unknown_option(&self, typed: &str) -> Error {
        let error = Error::new(format!("{} has no option {typed}", self.spec.name));
        match nearest(typed, self.spec.options().map(|(name, _)| name)) {
            Some(name) => error.with_hint(format!("did you mean {name}?")),
            None => self.with_usage(error),
        }
    }
}

#[inline]
fn digits(text: &str) -> Option<u32> {
    // One digit or two, without a branch on which.
    if let (Some(first), Some(last), ..=2) = (text.bytes().next(), text.bytes().last(), text.len())
    {
        let (tens, ones) = (
            u32::from(first.wrapping_sub(b'0')),
            u32::from(last.wrapping_sub(b'0')),
        );
        return (tens.max(ones) <= 9).then_some(tens * 10 * (text.len() as u32 - 1) + ones);
    }
    let digit = |number: u32, byte: u8| {
        byte.is_ascii_digit().then(|| {
            number
                .saturating_mul(10)
                .saturating_add(u32::from(byte - b'0'))
        })
    };
    text.bytes().try_fold(0, digit).filter(|_| !text.is_empty())
}
